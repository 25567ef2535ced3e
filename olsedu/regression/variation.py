"""How the variation in y divides into what the model explains and what it does not."""

import math
from dataclasses import dataclass
from fractions import Fraction

from olsedu.core.reals import compute_sqrt, divide_or_nan, to_float
from olsedu.regression.estimates import Estimates


@dataclass(frozen=True)
class Variation:
    """TSS = ESS + SSR, with their degrees of freedom."""

    tss: Fraction  # about the mean or, with no intercept, about zero
    ssr: Fraction
    df_model: int
    df_residual: int

    @property
    def ess(self) -> Fraction:
        """The explained sum of squares."""
        return max(self.tss - self.ssr, Fraction(0)) if self.df_model else Fraction(0)

    @property
    def df_total(self) -> int:
        return self.df_model + self.df_residual

    @property
    def r_squared(self) -> float:
        return divide_or_nan(self.ess, self.tss)

    @property
    def variance(self) -> Fraction | None:
        """σ² = SSR / (n − p), if any degrees of freedom are left to estimate it."""
        return self.ssr / self.df_residual if self.df_residual else None

    @property
    def sigma(self) -> float:
        """The residual standard deviation."""
        return math.nan if self.variance is None else to_float(compute_sqrt(self.variance))

    @property
    def adj_r_squared(self) -> float:
        """1 − σ² / s_y²: R² with each sum of squares over its degrees of freedom."""
        if self.variance is None or not self.tss:
            return math.nan
        if not self.df_model:
            return 0.0
        return to_float(1 - self.variance / (self.tss / self.df_total))

    def compute_f(self, sum_of_squares: Fraction, df: int) -> float:
        """Return F = (SS / df) / σ²: what some terms explain, against what noise would."""
        return divide_or_nan(sum_of_squares, df * (self.variance or 0))


def decompose_variation(estimates: Estimates) -> Variation:
    estimates.design.require_y_squares()
    squares, ssr = Fraction(estimates.equations.yty), estimates.solution.ssr
    tss = squares
    if estimates.constant_column is not None:
        tss -= estimates.y_total**2 / estimates.total_weight
    if not ssr and tss <= Fraction(estimates.design.y.noise) ** 2 * squares:
        tss = Fraction(0)  # y varies only by rounding
    df_residual = estimates.design.n - len(estimates.kept_columns)
    return Variation(tss, ssr, len(estimates.slope_columns), df_residual)


def compute_sequential_squares(estimates: Estimates, k: int) -> Fraction:
    """Return the fall in SSR when column k joins the columns before it."""
    inversion = estimates.solution.inversion
    pairs = zip(inversion.orthogonalizers[k][: k + 1], estimates.equations.xty, strict=False)
    coefficient = sum(Fraction(multiplier) * product for multiplier, product in pairs)
    return Fraction(coefficient**2 * Fraction(inversion.pivots[k]))


def compute_variance_inflation(estimates: Estimates, j: int) -> Fraction:
    """Return the factor by which the other columns multiply the variance of coefficient j."""
    return estimates.get_inverse_diagonal(j) * estimates.compute_centred_squares(j)
