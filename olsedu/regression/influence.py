"""What each row does to the fit: its leverage and its influence."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.types import Array
from olsedu.regression.basis import OrthonormalBasis
from olsedu.regression.estimates import Estimates
from olsedu.regression.variation import Variation

FULL_LEVERAGE = 1 - 1e-11  # such a row is fitted exactly whatever its y


@dataclass(frozen=True)
class Influence:
    estimates: Estimates
    variation: Variation
    basis: OrthonormalBasis

    @cached_property
    def leverage(self) -> Array:
        """hᵢ = xᵢ′(X′X)⁻¹xᵢ: how strongly yᵢ pulls its own fitted value."""
        coordinates = self.basis.coordinates
        leverage = np.einsum("ki,ki->i", coordinates, coordinates)
        return np.asarray(np.where(leverage > FULL_LEVERAGE, 1.0, leverage))

    def compute_exact_leverage(self, row: int) -> Fraction:
        """Return one row's leverage as a Fraction. With weights it is wᵢxᵢ′(X′WX)⁻¹xᵢ."""
        estimates, weights = self.estimates, self.estimates.design.weights
        x = estimates.get_row(row)
        nonzero = np.flatnonzero(x)
        columns = np.array(estimates.kept_columns, int)[nonzero]
        leverage = Fraction(x[nonzero] @ estimates.inverse[np.ix_(columns, columns)] @ x[nonzero])
        return leverage if weights is None else weights.get_value(row) * leverage

    @cached_property
    def leverage_complement(self) -> Array:
        """1 − hᵢ, or nan where that is zero and so cannot divide."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def scaled_residuals(self) -> Array:
        """eᵢ / σ."""
        residuals = self.estimates.apply_weights(self.estimates.residuals)
        sigma = self.variation.sigma
        return residuals / sigma if sigma > 0 else np.full(len(residuals), np.nan)

    @property
    def standardized_residuals(self) -> Array:
        """eᵢ / (σ √(1 − hᵢ))."""
        return np.asarray(self.scaled_residuals / np.sqrt(self.leverage_complement))

    @property
    def cooks_distance(self) -> Array:
        """How far all the fitted values move when a row is left out."""
        rank = len(self.estimates.kept_columns) or np.nan
        numerator = self.standardized_residuals**2 * self.leverage
        return np.asarray(numerator / (self.leverage_complement * rank))

    @property
    def leave_one_out_sigma(self) -> Array:
        """σ with each row left out in turn."""
        df = self.variation.df_residual
        if df < 2:
            return np.full(self.estimates.design.n, np.nan)
        remaining = np.maximum(df - np.nan_to_num(self.standardized_residuals**2), 0)
        return np.asarray(self.variation.sigma * np.sqrt(remaining / (df - 1)))
