"""Limits on exact matrix arithmetic, whose time depends on the digits as well as on the shape."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.linalg.elimination import RowOperation, eliminate_columns

ADVICE = "Use a smaller matrix or entries with fewer digits, or convert it with .to_numpy()."


def count_digits(values: Iterable[Fraction | int]) -> int:
    """Return the length of the longest numerator or denominator in `values`, to within one."""
    largest = max((abs(value.numerator) | value.denominator for value in values), default=0)
    return math.ceil(largest.bit_length() * math.log10(2))


def enforce_entry_limit(row_count: int, column_count: int) -> None:
    noun = f"entries in a {row_count:,} × {column_count:,} matrix"
    limits.enforce_limit(row_count * column_count, limits.MAX_MATRIX_ENTRIES, noun)


def enforce_digit_limit(digit_count: int) -> None:
    limits.enforce_limit(digit_count, limits.MAX_MATRIX_DIGITS, "digits in an exact entry", ADVICE)


def enforce_pivot_limit(row_count: int, column_count: int) -> None:
    noun = f"possible pivots in a {row_count:,} × {column_count:,} matrix"
    limits.enforce_limit(min(row_count, column_count), limits.MAX_MATRIX_PIVOTS, noun, ADVICE)


def enforce_cost_limit(operation_count: float, digit_count: int) -> None:
    """Raise OlseduError if so many operations on fractions of `digit_count` digits are too slow."""
    enforce_digit_limit(digit_count)
    # Reducing a fraction takes time that is linear in its digits at first, and then quadratic.
    cost = operation_count * (1 + digit_count / 40 + (digit_count / 200) ** 2)
    if cost > limits.MAX_MATRIX_COST:
        raise OlseduError(
            f"The exact arithmetic is too long: with entries of {digit_count:,} digits it equals "
            f"{cost:,.0f} operations on short fractions, and the limit is "
            f"{limits.MAX_MATRIX_COST:,}. {ADVICE}"
        )


def eliminate_within_limits(
    M: Array, column_count: int, is_reduced: bool = True
) -> Iterator[RowOperation]:
    """Run `eliminate_columns` on Fractions, and stop as soon as the rest would exceed a limit."""
    row_count, width = M.shape
    enforce_pivot_limit(row_count, column_count)
    checked_row = None
    for operation in eliminate_columns(M, column_count, is_reduced=is_reduced):
        row = operation.pivot_row
        if row != checked_row:
            checked_row = row
            pivot_count = min(row_count - row, column_count - operation.column)
            entry_count = row_count * (width - operation.column)
            enforce_cost_limit(pivot_count * entry_count / 2, count_digits(M[row]))
        yield operation
