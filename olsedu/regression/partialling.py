"""Regressions on the other columns of X, which give one slope (Frisch–Waugh–Lovell) and its VIF."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.conversion import convert_to_fractions
from olsedu.regression.estimates import MAX_DETAILED_COLUMNS, Estimates
from olsedu.regression.normal_equations import NormalEquations
from olsedu.regression.solver import GUARD_DIGITS, Solver


@dataclass(frozen=True)
class AuxiliaryRegression:
    """The least-squares fit of one column, or of y, on some columns of X."""

    coefficients: dict[int, Fraction]  # by the index of the column
    ssr: Fraction
    ztz: Array  # Z′Z, where Z holds those columns
    inverse: Array
    products: Array  # Z′ times the variable that is fitted


@dataclass(frozen=True)
class PartialRegression:
    """x̃ and ỹ are the residuals of column j and of y on the other columns."""

    x_regression: AuxiliaryRegression
    y_regression: AuxiliaryRegression
    residual_products: Fraction  # Σ x̃ỹ

    @property
    def slope(self) -> Fraction:
        """Σ x̃ỹ / Σ x̃², which is column j's coefficient in the whole model."""
        return self.residual_products / self.x_regression.ssr


def compute_partial_regression(estimates: Estimates, j: int) -> PartialRegression:
    xty, yty = estimates.equations.xty, Fraction(estimates.equations.yty)
    x_regression = regress_column(estimates, j)
    y_regression = _regress_on_others(estimates, j, xty, yty)
    # x̃ is orthogonal to the other columns, so Σ x̃ỹ = Σ x̃y.
    products = xty[j] - sum(g * xty[k] for k, g in x_regression.coefficients.items())
    return PartialRegression(x_regression, y_regression, products)


def regress_column(estimates: Estimates, j: int) -> AuxiliaryRegression:
    xtx = estimates.equations.xtx
    return _regress_on_others(estimates, j, xtx[:, j], xtx[j, j])


def _regress_on_others(
    estimates: Estimates, j: int, products: Array, squares: Fraction
) -> AuxiliaryRegression:
    """Fit, without column j, the variable that has these `products` with X and these `squares`."""
    others = [k for k in estimates.kept_columns if k != j]
    ztz, products = estimates.equations.xtx[np.ix_(others, others)], products[others]
    if not others:
        return AuxiliaryRegression({}, squares, ztz, ztz, products)
    solver = Solver(NormalEquations(ztz, products, squares), [0.0] * (len(others) + 1))
    is_narrow = len(others) < MAX_DETAILED_COLUMNS
    solution = solver.high_precision_solution if is_narrow else solver.solution
    coefficients = dict(zip(others, solution.beta, strict=True))
    inverse = convert_to_fractions(solution.inversion.inverse)
    return AuxiliaryRegression(coefficients, solution.ssr, ztz, inverse, products)


@dataclass(frozen=True)
class VarianceInflation:
    """From the regression of one column on the others."""

    tss: Fraction  # about the mean if the others hold an intercept, and otherwise about zero
    ssr: Fraction
    is_centred: bool

    @property
    def r_squared(self) -> Fraction:
        return 1 - self.ssr / self.tss

    @property
    def factor(self) -> Fraction:
        """1 / (1 − R²)."""
        return self.tss / self.ssr


def compute_inflation_factors(estimates: Estimates) -> dict[int, VarianceInflation]:
    """Return the VIF of each column that has a slope, by its index."""
    centred_columns = _find_centred_columns(estimates)
    factors = {}
    for j in estimates.slope_columns:
        is_centred = j in centred_columns
        tss = estimates.compute_centred_squares(j) if is_centred else estimates.equations.xtx[j, j]
        ssr = 1 / estimates.inverse[j, j]  # (X′X)⁻¹ holds every such regression
        factors[j] = VarianceInflation(tss, min(ssr, tss), is_centred)
    return factors


def _find_centred_columns(estimates: Estimates) -> set[int]:
    """Return the columns whose others can form a constant, as all of a category's dummies do."""
    if estimates.constant_column is not None:
        return set(estimates.slope_columns)
    coefficients = estimates.inverse @ estimates.x_totals  # of a column of ones, regressed on X
    ssr = estimates.total_weight - coefficients @ estimates.x_totals
    tolerance = estimates.total_weight / 10**GUARD_DIGITS
    return {
        j
        for j in estimates.slope_columns
        if ssr + coefficients[j] ** 2 / estimates.inverse[j, j] <= tolerance
    }
