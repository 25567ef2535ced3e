"""The kind of number in which to solve the normal equations.

Fractions are exact, but their digits grow with the number of columns. A wide model is solved in
decimals, with an error bound that shows each coefficient to round as the exact one does.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.conversion import convert_to_decimals
from olsedu.linalg.elimination import RowOperation, Scalar, append_identity
from olsedu.linalg.inversion import Inversion, reduce_gram_matrix
from olsedu.regression.normal_equations import (
    NormalEquations,
    compute_minimum_ssr,
    solve_normal_equations,
)
from olsedu.regression.tolerance import RoundingTolerance

MAX_ALWAYS_EXACT_COLUMNS = 4
MAX_EXACT_COST = 5e9  # in digit operations: about a second
FAST_DIGITS = 57  # three machine words
GUARD_DIGITS = 24  # that a result must keep, after all cancellation, to be trusted


@dataclass(frozen=True)
class Solution:
    """`beta` covers every column of X, with 0 for a redundant one."""

    beta: list[Fraction]
    ssr: Fraction
    inversion: Inversion
    relations: dict[int, list[Fraction]]  # each redundant column, in terms of the earlier ones
    digits: int | None  # of the decimals; None for fractions


class _InsufficientPrecisionError(Exception):
    """FAST_DIGITS cannot decide a redundancy, a perfect fit or a coefficient's last digit."""


@dataclass(frozen=True)
class Solver:
    """`equations` are exact. `noise` is the rounding that each column of X, then y, may carry."""

    equations: NormalEquations
    noise: Sequence[float]

    @cached_property
    def solution(self) -> Solution:
        """A solution whose coefficients round to the same floats as the exact ones."""
        if len(self.equations.xty) > MAX_ALWAYS_EXACT_COLUMNS:
            with suppress(_InsufficientPrecisionError):
                return self._solve_with_digits(FAST_DIGITS)
        return self.high_precision_solution

    @cached_property
    def high_precision_solution(self) -> Solution:
        """The exact solution if it is cheap enough, and otherwise one in very long decimals."""
        column_count = len(self.equations.xty)
        digits = max(map(_count_digits, _get_squares(self.equations)))
        if column_count**3 * (column_count * digits) ** 2 < MAX_EXACT_COST:
            return self.exact_solution
        return self._solve_with_digits(200 + 2 * digits)

    @cached_property
    def exact_solution(self) -> Solution:
        return self._solve_with_digits(None)

    def replay_elimination(self, solution: Solution) -> Iterator[RowOperation]:
        """Repeat the elimination behind `solution`. Each `after` is the same, changing, array."""
        context = Context(prec=solution.digits)
        with localcontext(context):
            M = append_identity(_convert_equations(self.equations, solution.digits).xtx)
        operations = reduce_gram_matrix(M, lambda k: k in solution.relations)
        while True:
            with localcontext(context):  # entered for each operation, or it would reach the caller
                operation = next(operations, None)
            if operation is None:
                return
            yield operation

    def _solve_with_digits(self, digits: int | None) -> Solution:
        with localcontext(Context(prec=digits)):
            return _solve_converted(_convert_equations(self.equations, digits), self.noise, digits)


def _solve_converted(
    equations: NormalEquations, noise: Sequence[float], digits: int | None
) -> Solution:
    minimum = Decimal(10) ** (GUARD_DIGITS - digits) if digits else Fraction(0)
    tolerance = RoundingTolerance(_get_squares(equations), noise, minimum)

    def is_redundant(k: int, pivot: Scalar, combination: Array) -> bool:
        is_rounding = tolerance.is_rounding(k, pivot, combination)
        if is_rounding and digits == FAST_DIGITS and equations.xtx[k, k] != 0:
            raise _InsufficientPrecisionError
        return is_rounding

    beta, inversion = solve_normal_equations(equations, is_redundant)
    ssr = compute_minimum_ssr(equations, beta)
    is_perfect = tolerance.is_rounding(len(beta), ssr, beta)
    if digits == FAST_DIGITS:
        errors = _compute_error_bounds(equations, inversion.inverse, digits)
        if is_perfect or not all(map(_has_certain_rounding, beta, errors, strict=True)):
            raise _InsufficientPrecisionError
    elif digits:
        errors = _compute_error_bounds(equations, inversion.inverse, digits)
        beta = np.array([_remove_error(b, e, digits) for b, e in zip(beta, errors, strict=True)])

    dependencies = inversion.dependencies.items()
    relations = {k: tolerance.simplify_dependency(k, row) for k, row in dependencies}
    exact_ssr = Fraction(0 if is_perfect else ssr)
    return Solution(list(map(Fraction, beta)), exact_ssr, inversion, relations, digits)


def _compute_error_bounds(equations: NormalEquations, inverse: Array, digits: int) -> list[Decimal]:
    """Return a generous bound on what the decimals' rounding did to each coefficient."""
    condition_number = inverse.diagonal().dot(equations.xtx.diagonal())
    relative_error = Decimal(10) ** (6 - digits) * condition_number
    return [relative_error * (entry * equations.yty).sqrt() for entry in inverse.diagonal()]


def _has_certain_rounding(value: Decimal, error: Decimal) -> bool:
    return float(value - error) == float(value + error)


def _remove_error(value: Decimal, error: Decimal, digits: int) -> Decimal:
    """With so many digits, a value within its error of zero, or of a short decimal, is that."""
    return Context(prec=digits // 2).plus(value) if abs(value) > error else Decimal(0)


def _get_squares(equations: NormalEquations) -> Array:
    """Return the sum of squares of each column of X, and then of y."""
    return np.array([*equations.xtx.diagonal(), equations.yty])


def _convert_equations(equations: NormalEquations, digits: int | None) -> NormalEquations:
    """Convert exact equations to decimals of the current context, unless `digits` is None."""
    if digits is None:
        return equations
    arrays = equations.xtx, equations.xty, np.array([equations.yty])
    xtx, xty, (yty,) = map(convert_to_decimals, arrays)
    return NormalEquations(xtx, xty, yty)


def _count_digits(value: Fraction) -> int:
    """Count the digits of the numerator, without a power of ten that only sets the units."""
    numerator = value.numerator
    while numerator and numerator % 10 == 0:
        numerator //= 10
    return math.ceil(numerator.bit_length() * math.log10(2))
