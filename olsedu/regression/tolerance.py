"""Telling a column that is redundant, apart from rounding, from one that is merely similar."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.elimination import Scalar

NEGLIGIBLE_FACTOR = 100  # a term within this multiple of the rounding is dropped from a relation


class RoundingTolerance:
    """The sum of squares that rounding alone may leave of each column of X, and then of y.

    `noise` is the relative rounding of each column's values. `minimum` is the share of a sum of
    squares that the arithmetic itself may get wrong; it is zero for fractions.
    """

    def __init__(self, squares: Array, noise: Sequence[float], minimum: Fraction | Decimal) -> None:
        number_type = type(minimum)
        shares = [max(number_type(repr(value)) ** 2, minimum) for value in noise]
        self.squares = squares
        self.allowances = squares * np.array(shares)

    def compute_inherited_allowance(self, combination: Array) -> Scalar:
        """Return the rounding that a combination of the first columns carries."""
        allowance: Scalar = (combination**2).dot(self.allowances[: len(combination)])
        return allowance

    def is_rounding(self, k: int, remainder: Scalar, combination: Array) -> bool:
        """Return whether `remainder`, the part of column k that `combination` misses, is noise."""
        return bool(remainder <= self.allowances[k] + self.compute_inherited_allowance(combination))

    def simplify_dependency(self, k: int, combination: Array) -> list[Fraction]:
        """Return the combination without the columns whose part in it is only rounding."""
        allowance = max(self.allowances[k], self.compute_inherited_allowance(combination))
        is_real = combination**2 * self.squares[:k] > allowance * NEGLIGIBLE_FACTOR
        return [Fraction(c) for c in np.where(is_real, combination, 0)]
