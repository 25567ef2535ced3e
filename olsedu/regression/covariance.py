"""The covariance of the coefficients: classical, σ²(X′X)⁻¹, or robust.

The robust "sandwich" is (X′X)⁻¹(Σ ωᵢxᵢxᵢ′)(X′X)⁻¹, where ωᵢ estimates the variance of row i.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, localcontext
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.reals import compute_sqrt
from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.linalg.column import Column
from olsedu.linalg.conversion import convert_to_decimals, convert_to_fractions, copy_upper_triangle
from olsedu.linalg.gram import compute_gram_matrix
from olsedu.regression.basis import OrthonormalBasis
from olsedu.regression.estimates import Estimates
from olsedu.regression.influence import Influence
from olsedu.regression.variation import Variation

MIN_VARIANCE_RATIO = 1e-14  # a smaller one is what rounding leaves of zero
MAX_EXACT_SANDWICH_ROWS = 10_000
BASIS_DIGITS = 120  # enough to undo the cancellation between nearly collinear columns


class RobustKind(StrEnum):
    HC0 = "HC0"
    HC1 = "HC1"
    HC2 = "HC2"
    HC3 = "HC3"


def parse_robust_kind(se: object) -> RobustKind | None:
    """Return the kind that the argument `se` names, or None for classical standard errors."""
    if se is None or se == "classical":
        return None
    if str(se).upper() not in RobustKind:
        choices = format_list(["classical", *RobustKind], "or")
        raise OlseduError(f"se must be {choices}, not {se!r}.")
    return RobustKind(str(se).upper())


@dataclass(frozen=True)
class Covariance:
    robust_kind: RobustKind | None
    estimates: Estimates
    variation: Variation
    basis: OrthonormalBasis
    influence: Influence

    @property
    def residual_corrections(self) -> Array | float:
        """ωᵢ / eᵢ². It exceeds 1 because residuals are smaller than the errors they estimate."""
        match self.robust_kind:
            case RobustKind.HC1:
                return self.estimates.design.n / self.variation.df_residual
            case RobustKind.HC2:
                return 1 / self.influence.leverage_complement
            case RobustKind.HC3:
                return np.asarray(1 / self.influence.leverage_complement**2)
        return 1.0

    @cached_property
    def basis_covariance(self) -> Array:
        """Σ ωᵢqᵢqᵢ′ / σ², the sandwich for the orthonormal columns. Classically it is I."""
        coordinates = self.basis.coordinates
        row_variances = self.influence.scaled_residuals**2 * self.residual_corrections
        return np.asarray(coordinates * row_variances @ coordinates.T)

    def compute_variance_ratios(self, combinations: Array) -> Array:
        """Return the variance, over σ², of each combination of the orthonormal coefficients."""
        is_classical = self.robust_kind is None or not self.variation.variance
        products = combinations if is_classical else self.basis_covariance @ combinations
        ratios: Array = np.einsum("ki,ki->i", combinations, products)
        return np.maximum(ratios, 0)

    @cached_property
    def row_variances(self) -> Column:
        """ωᵢ, which with weights includes wᵢ²."""
        scaled_residuals = self.estimates.apply_weights(self.influence.scaled_residuals)
        ratios = scaled_residuals**2 * self.residual_corrections
        return Column.from_array(ratios) * (self.variation.variance or Fraction(0))

    @cached_property
    def sandwich_middle(self) -> Array:
        """Σ ωᵢxᵢxᵢ′. For many rows it is converted from the faster sum for the columns Q."""
        estimates = self.estimates
        if estimates.design.n <= MAX_EXACT_SANDWICH_ROWS:
            return compute_gram_matrix(estimates.design.X, self.row_variances)
        with localcontext(Context(prec=BASIS_DIGITS)):
            T = convert_to_decimals(np.array(self.basis.T, object))
            xtq = convert_to_decimals(estimates.equations.xtx) @ T.T
            sandwich = convert_to_decimals(convert_to_fractions(self.basis_covariance))
            middle = convert_to_fractions(xtq @ copy_upper_triangle(sandwich) @ xtq.T)
        return copy_upper_triangle(middle * self.variation.variance)

    def compute_matrix(self, columns: Sequence[int]) -> Array:
        """Return the covariance of these coefficients, whose standard errors must be defined."""
        if not (self.robust_kind and self.variation.variance and self.estimates.kept_columns):
            return self.compute_classical_matrix(columns)
        solution = self.estimates.detailed_solution
        inverse, middle = solution.inversion.inverse[list(columns)], self.sandwich_middle
        with localcontext(Context(prec=solution.digits)):
            V = inverse @ (convert_to_decimals(middle) if solution.digits else middle) @ inverse.T
        return copy_upper_triangle(convert_to_fractions(V))

    def compute_classical_matrix(self, columns: Sequence[int]) -> Array:
        inverse = self.estimates.inverse[np.ix_(columns, columns)]
        variance = self.estimates.detailed_solution.ssr / self.variation.df_residual
        return np.asarray(inverse * variance)

    @cached_property
    def standard_errors(self) -> list[Fraction] | None:
        """SE(βⱼ) = √(σ² [(X′X)⁻¹]ⱼⱼ) or its robust form; None if they are undefined."""
        variance = self.variation.variance
        if variance is None:
            return None
        columns = range(len(self.estimates.beta))
        variances = [variance * self.estimates.get_inverse_diagonal(j) for j in columns]
        if self.robust_kind and self.estimates.kept_columns:
            _, directions = self.basis.compute_directions(columns)
            ratios = self.compute_variance_ratios(directions)
            if np.isnan(ratios).any():
                return None
            ratios[ratios <= MIN_VARIANCE_RATIO] = 0
            variances = [v * Fraction(ratio) for v, ratio in zip(variances, ratios, strict=True)]
        return list(map(compute_sqrt, variances))
