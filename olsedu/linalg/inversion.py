"""The inverse of a Gram matrix X′X, and what its elimination reveals about the columns of X."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.elimination import (
    OperationKind,
    RowOperation,
    Scalar,
    append_identity,
    eliminate_columns,
)

# Given k, the pivot, and the combination of earlier columns that is nearest to column k.
RedundancyTest = Callable[[int, Scalar, Array], bool]


@dataclass(frozen=True)
class Inversion:
    """The keys of each dict are indexes of columns of X.

    Pivot k is the sum of squares of the part of column k that the earlier columns do not explain.
    That part, divided by the pivot, is X @ orthogonalizers[k]. A column with no such part is
    redundant: it equals X[:, :k] @ dependencies[k], and its row and column of `inverse` are zero.
    """

    inverse: Array
    pivots: dict[int, Scalar]
    orthogonalizers: dict[int, Array]
    dependencies: dict[int, Array]


def is_exactly_redundant(k: int, pivot: Scalar, combination: Array) -> bool:
    return pivot == 0


def reduce_gram_matrix(M: Array, is_zero_pivot: Callable[[int], bool]) -> Iterator[RowOperation]:
    """Reduce M = [X′X | I] in place. No rows need swapping: each pivot is on the diagonal."""

    def find_diagonal_pivot(M: Array, row: int, column: int) -> int | None:
        return None if is_zero_pivot(column) else row

    return eliminate_columns(M, len(M), find_diagonal_pivot, is_symmetric=True)


def invert_gram_matrix(gram: Array, is_redundant: RedundancyTest) -> Inversion:
    """Invert `gram` by Gauss–Jordan elimination, leaving out each redundant column."""
    M, size = append_identity(gram), len(gram)
    zero = gram[0, 0] * 0
    pivots: dict[int, Scalar] = {}
    orthogonalizers, dependencies = {}, {}

    def get_combination(k: int) -> Array:
        return np.array([M[i, k] if i in pivots else zero for i in range(k)], gram.dtype)

    for operation in reduce_gram_matrix(M, lambda k: is_redundant(k, M[k, k], get_combination(k))):
        k = operation.pivot_row
        if operation.kind is OperationKind.SCALE:
            pivots[k] = operation.factor
            orthogonalizers[k] = M[k, size:].copy()
        elif operation.kind is OperationKind.SKIP:
            dependencies[k] = get_combination(k)

    inverse = M[:, size:]
    inverse[list(dependencies)] = zero
    return Inversion(inverse, pivots, orthogonalizers, dependencies)
