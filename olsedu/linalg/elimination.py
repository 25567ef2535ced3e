"""Gaussian elimination, one row operation at a time. Every fit and every Matrix uses it.

It works on any kind of number that can divide: Fractions, Decimals or floats.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array

Scalar = Fraction | Decimal | float

# Given M, a row and a column: the row, at or below that one, that has the pivot; or None.
PivotRule = Callable[[Array, int, int], int | None]


class OperationKind(StrEnum):
    SWAP = "swap"  # exchange the row and the pivot row
    SCALE = "scale"  # divide the row by `factor`
    SUBTRACT = "subtract"  # subtract `factor` × the pivot row from the row
    SKIP = "skip"  # the column has no pivot, and nothing changes


class RowOperation(NamedTuple):
    kind: OperationKind
    row: int
    pivot_row: int
    factor: Scalar
    after: Array  # the whole matrix, which the next operation will change
    column: int  # the column that is being cleared


def append_identity(A: Array) -> Array:
    """Return [A | I], in A's kind of number."""
    number_type = type(A[0, 0])
    return np.hstack([A, np.identity(len(A), A.dtype) * number_type(1)])


def find_simplest_pivot(M: Array, row: int, column: int) -> int | None:
    """Choose as one does by hand: swap only to avoid a zero, and then for ±1 if there is one."""
    if M[row, column] != 0:
        return row
    candidates = [i for i in range(row + 1, len(M)) if M[i, column] != 0]
    return min(candidates, key=lambda i: abs(M[i, column]) != 1, default=None)


def eliminate_columns(
    M: Array,
    column_count: int,
    find_pivot: PivotRule = find_simplest_pivot,
    *,
    is_reduced: bool = True,
    is_symmetric: bool = False,
) -> Iterator[RowOperation]:
    """Clear the first `column_count` columns of M in place, and yield each operation.

    With `is_reduced`, this is Gauss–Jordan elimination: each pivot becomes 1, with zeros above and
    below it, which turns [A | I] into [I | A⁻¹]. Without it, only the entries below are cleared.

    `is_symmetric` is for X′X, where a column with no pivot has a row of zeros to match. That row is
    skipped too, so that pivot k stays in row k.
    """
    row = 0  # the row that takes the next pivot
    for column in range(column_count):
        if row == len(M):
            return

        source = find_pivot(M, row, column)
        if source is None:
            yield RowOperation(OperationKind.SKIP, row, row, M[row, column], M, column)
            if is_symmetric:
                row += 1
            continue

        # Bring the pivot up to its row.
        pivot = M[source, column]
        if source != row:
            M[[row, source]] = M[[source, row]]
            yield RowOperation(OperationKind.SWAP, source, row, pivot, M, column)
        span = slice(column, M[row].nonzero()[0][-1] + 1)  # the pivot row is zero outside it

        # Make the pivot 1.
        if is_reduced:
            M[row, span] /= pivot
            yield RowOperation(OperationKind.SCALE, row, row, pivot, M, column)

        # Make the other entries of the column zero.
        for i in range(0 if is_reduced else row + 1, len(M)):
            entry = M[i, column]
            if i != row and entry != 0:
                factor = entry if is_reduced else entry / pivot
                M[i, span] -= factor * M[row, span]
                yield RowOperation(OperationKind.SUBTRACT, i, row, factor, M, column)
        row += 1
