"""Pearson's r on data: for two columns, or for every pair of many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement, product

import numpy as np

from olsedu.core import limits
from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.data.variable import Variable, find_complete_rows
from olsedu.formula.design import Design
from olsedu.formula.warnings import ResultWarning, list_conversions
from olsedu.linalg.column import ONE, Column
from olsedu.linalg.combination import combine_columns
from olsedu.linalg.gram import compute_gram_matrix
from olsedu.regression.normal_equations import NormalEquations
from olsedu.regression.simple import PairSums, compute_correlation, compute_standard_deviation
from olsedu.regression.solver import Solver


@dataclass(frozen=True)
class ConstantColumns(ResultWarning):
    columns: Sequence[str]


@dataclass(frozen=True)
class PairwiseDeletion(ResultWarning):
    minimum_row_count: int
    maximum_row_count: int


class PerfectCorrelation(ResultWarning):
    """The points lie on a line, exactly or apart from rounding."""


class UndefinedCorrelations(ResultWarning):
    """Some column does not vary on its complete pairs."""


@dataclass(frozen=True)
class PairColumn:
    """One of two paired columns, with its sums."""

    name: str
    values: Column
    total: Fraction
    centred_squares: Fraction

    @property
    def mean(self) -> Fraction:
        return self.total / len(self.values)

    @cached_property
    def sd(self) -> Fraction:
        if not self.centred_squares:  # as for a single value, where n − 1 is 0
            return Fraction(0)
        return compute_standard_deviation(self.centred_squares, Fraction(len(self.values)))

    def get_deviation(self, row: int) -> Fraction:
        return self.values.get_value(row) - self.mean

    def compute_z_scores(self) -> Array:
        """Return z = (x − x̄) / s for each row."""
        if not self.sd:
            return np.full(len(self.values), np.nan)
        columns = [self.values, Column.from_constant(ONE, len(self.values))]
        return np.asarray(combine_columns(columns, [[1 / self.sd, -self.mean / self.sd]])[0])

    def compute_deviation_signs(self) -> Array:
        """Return −1, 0 or 1 for each row that is below, at or above the mean."""
        values, mean = self.values.to_floats(), to_float(self.mean)
        signs = (values > mean).astype(np.int8) - (values < mean)
        close_rows = np.flatnonzero(np.isclose(values, mean, rtol=1e-14, atol=0))
        signs[close_rows] = (self.values.select_rows(close_rows) - self.mean).get_signs()
        return np.asarray(signs)


class PairModel:
    """The pairs (x, y) of a design that has an intercept and one other column."""

    def __init__(self, design: Design, sums: PairSums | None = None) -> None:
        self.design = design
        self.sums = sums or PairSums.from_gram_matrix(compute_gram_matrix([*design.X, design.y]))
        response = design.spec.formula.response.label
        self.x = PairColumn(design.names[1], design.X[1], self.sums.x, self.sums.sxx)
        self.y = PairColumn(response, design.y, self.sums.y, self.sums.syy)

    @property
    def r(self) -> float:
        return compute_r_or_nan(self.sums)

    @cached_property
    def is_perfect(self) -> bool:
        """Whether r is ±1 by the rule that makes a line's fit perfect."""
        gram, columns = self.sums.to_gram_matrix(), [*self.design.X, self.design.y]
        equations = NormalEquations(gram[:2, :2], gram[:2, 2], gram[2, 2])
        solution = Solver(equations, [column.noise for column in columns]).solution
        return not math.isnan(self.r) and not solution.ssr

    @property
    def warnings(self) -> list[ResultWarning]:
        constant_names = [column.name for column in (self.x, self.y) if not column.sd]
        if constant_names:
            return [*self.design.warnings, ConstantColumns(constant_names)]
        return list(self.design.warnings)

    def sum_z_products(self, rows: Array) -> Fraction:
        """Return Σ zx·zy over some of the rows."""
        if not len(rows):
            return Fraction(0)
        x, y = self.x, self.y
        ones = Column.from_constant(ONE, len(rows))
        columns = [ones, x.values.select_rows(rows), y.values.select_rows(rows)]
        part = PairSums.from_gram_matrix(compute_gram_matrix(columns))
        products = part.sxy + part.n * (part.mean_x - x.mean) * (part.mean_y - y.mean)
        return products / (x.sd * y.sd)


def compute_r_or_nan(sums: PairSums) -> float:
    """Return r, or nan if a column does not vary."""
    return to_float(compute_correlation(sums)) if sums.sxx and sums.syy else math.nan


@dataclass(frozen=True)
class CorrelationMatrix:
    r: Array
    row_counts: Array
    warnings: list[ResultWarning]


def compute_correlation_matrix(variables: Sequence[Variable]) -> CorrelationMatrix:
    """Return r for each pair of numeric variables, on that pair's own complete rows."""
    size = len(variables)
    limits.enforce_limit(size, limits.MAX_COEFFICIENTS, "columns to correlate")
    r, row_counts = np.full((size, size), np.nan), np.zeros((size, size), int)
    for left, right in combinations_with_replacement(_group_by_missing_rows(variables), 2):
        members = list(dict.fromkeys(left + right))
        rows = find_complete_rows(variables[j] for j in members)
        columns = [variables[j].to_column(rows) for j in members]
        row_count = len(columns[0])
        if not row_count:
            continue
        gram = compute_gram_matrix([Column.from_constant(ONE, row_count), *columns])
        pairs = combinations_with_replacement(left, 2) if left is right else product(left, right)
        for j, k in pairs:
            indexes = [0, members.index(j) + 1, members.index(k) + 1]
            sums = PairSums.from_gram_matrix(gram[np.ix_(indexes, indexes)])
            r[j, k] = r[k, j] = compute_r_or_nan(sums)
            row_counts[j, k] = row_counts[k, j] = row_count

    warnings = list_conversions(variables)
    if row_counts.min() < len(variables[0]):
        warnings.append(PairwiseDeletion(int(row_counts.min()), int(row_counts.max())))
    if np.isnan(r).any():
        warnings.append(UndefinedCorrelations())
    return CorrelationMatrix(r, row_counts, warnings)


def _group_by_missing_rows(variables: Sequence[Variable]) -> list[list[int]]:
    """Variables that are missing in the same rows can share one pass over the data."""
    groups: dict[bytes, list[int]] = {}
    for j, variable in enumerate(variables):
        groups.setdefault(np.packbits(variable.missing).tobytes(), []).append(j)
    return list(groups.values())
