"""A model's coefficients, and the fitted values and residuals that follow from them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.formula.design import Design
from olsedu.linalg.column import ONE, Column
from olsedu.linalg.combination import combine_columns
from olsedu.linalg.conversion import convert_to_fractions, copy_upper_triangle
from olsedu.linalg.elimination import RowOperation
from olsedu.linalg.gram import compute_gram_matrix
from olsedu.regression.normal_equations import NormalEquations, compute_ssr
from olsedu.regression.simple import PairSums, compute_intercept, compute_slope
from olsedu.regression.solver import Solution, Solver

MAX_DETAILED_COLUMNS = 12


class Estimates:
    """Everything here comes from one exact pass over the rows, made at the start."""

    def __init__(self, design: Design, is_closed_form: bool = False) -> None:
        self.design, self.is_closed_form = design, is_closed_form

        # A column of ones leads, whether or not X has one: its products are the plain sums.
        ones = [] if design.spec.formula.intercept else [Column.from_constant(ONE, design.n)]
        if design.summary is None:
            self.gram = compute_gram_matrix([*ones, *design.X, design.y], design.weights)
        else:
            self.gram = design.summary.gram
        x = slice(len(ones), -1)
        self.total_weight: Fraction = self.gram[0, 0]
        self.x_totals: Array = self.gram[0, x]
        self.y_total: Fraction = self.gram[0, -1]

        self.equations = NormalEquations(self.gram[x, x], self.gram[x, -1], self.gram[-1, -1])
        self.solver = Solver(self.equations, [column.noise for column in (*design.X, design.y)])
        self.solution = self.solver.solution
        self.beta = self._get_beta(self.solution)
        self.kept_columns = list(self.solution.inversion.pivots)  # those that are not redundant

    def _get_beta(self, solution: Solution) -> list[Fraction]:
        if not self.is_closed_form:
            return solution.beta
        sums = self.get_pair_sums()
        if solution.relations:  # x does not vary, so the best line is level
            return [sums.mean_y, Fraction(0)]
        return [compute_intercept(sums), compute_slope(sums)]

    def get_pair_sums(self) -> PairSums:
        """Return the sums of a model that has an intercept and one other column."""
        return PairSums.from_gram_matrix(self.gram[-3:, -3:])

    def mask_redundant(self, values: Iterable[float]) -> list[float]:
        """Return a value for each column, with nan in place of a redundant one's."""
        return [math.nan if j in self.solution.relations else v for j, v in enumerate(values)]

    @cached_property
    def coefficients(self) -> list[float]:
        """β, rounded to floats."""
        return self.mask_redundant(map(to_float, self.beta))

    @property
    def exact_beta(self) -> list[Fraction]:
        return self._get_beta(self.solver.exact_solution)

    @cached_property
    def constant_column(self) -> int | None:
        """The index of the column of X that serves as the intercept."""
        if self.design.column_parts[0] == ():
            return 0
        if self.design.spec.formula.is_design_matrix:
            return next(
                (j for j in self.kept_columns if self.compute_centred_squares(j) == 0), None
            )
        return None

    @property
    def slope_columns(self) -> list[int]:
        """The indexes of the columns that have a coefficient other than the intercept."""
        return [j for j in self.kept_columns if j != self.constant_column]

    @property
    def intercept(self) -> Fraction:
        """The predicted y when every predictor is zero."""
        j = self.constant_column
        if j is None:
            return Fraction(0)
        return self.beta[j] * Fraction(self.x_totals[j] / self.total_weight)

    def compute_centred_squares(self, j: int) -> Fraction:
        """Return Σ(x − x̄)² for column j."""
        return Fraction(self.equations.xtx[j, j] - self.x_totals[j] ** 2 / self.total_weight)

    @property
    def detailed_solution(self) -> Solution:
        """The solution from which matrices and tests are built: exact, unless X is wide."""
        if len(self.beta) <= MAX_DETAILED_COLUMNS:
            return self.solver.high_precision_solution
        return self.solution

    @cached_property
    def inverse(self) -> Array:
        """(X′X)⁻¹ as Fractions, with zeros in the row and column of a redundant term."""
        return copy_upper_triangle(convert_to_fractions(self.detailed_solution.inversion.inverse))

    def get_inverse_diagonal(self, j: int) -> Fraction:
        """Return entry (j, j) of (X′X)⁻¹."""
        return Fraction(self.solution.inversion.inverse[j, j])

    def compute_ssr(self, b: Sequence[Fraction]) -> Fraction:
        """Return the sum of squared residuals for any coefficients b."""
        self.design.require_y_squares()
        return Fraction(compute_ssr(self.equations, np.array(b, object)))

    def compute_residuals(self, b: Sequence[Fraction]) -> Array:
        """Return y − Xb."""
        multipliers = [ONE, *(-coefficient for coefficient in b)]
        return np.asarray(combine_columns([self.design.y, *self.design.X], [multipliers])[0])

    def get_row(self, row: int) -> Array:
        """Return a row of X as Fractions, without the redundant columns."""
        return np.array([self.design.X[j].get_value(row) for j in self.kept_columns], object)

    def compute_exact_fitted(self, row: int) -> Fraction:
        if not self.solution.ssr:  # a perfect fit, perhaps apart from rounding
            return self.design.y.get_value(row)
        pairs = zip(self.kept_columns, self.get_row(row), strict=True)
        return sum((self.beta[j] * x for j, x in pairs), Fraction(0))

    def compute_exact_residual(self, row: int) -> Fraction:
        return self.design.y.get_value(row) - self.compute_exact_fitted(row)

    def iter_row_operations(self) -> Iterator[RowOperation]:
        """Yield each operation of the elimination, with a copy of the matrix as it leaves it."""
        for operation in self.solver.replay_elimination(self.solver.high_precision_solution):
            yield operation._replace(after=operation.after.copy())

    @cached_property
    def residuals(self) -> Array:
        if not self.solution.ssr and self.design.has_rows:
            return _make_read_only(np.zeros(self.design.n))
        return _make_read_only(self.compute_residuals(self.beta))

    @cached_property
    def fitted(self) -> Array:
        return _make_read_only(combine_columns(self.design.X, [self.beta])[0])

    @cached_property
    def X(self) -> Array:
        return _make_read_only(np.array([column.to_floats() for column in self.design.X]).T)

    @cached_property
    def y(self) -> Array:
        return _make_read_only(self.design.y.to_floats())

    @cached_property
    def weights(self) -> Array | None:
        column = self.design.weights
        return None if column is None else _make_read_only(column.to_floats())

    def apply_weights(self, values: Array) -> Array:
        """Multiply the value of each row by √w, which makes a weighted fit an ordinary one."""
        return values if self.weights is None else values * np.sqrt(self.weights)


def _make_read_only(values: Array) -> Array:
    """Later results are built on these arrays, so a caller must not change them."""
    values.flags.writeable = False
    return values
