"""PA = LU, the determinant that follows from it, and A = QR by Gram–Schmidt."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from olsedu.core.types import Array
from olsedu.linalg.cost import (
    count_digits,
    eliminate_within_limits,
    enforce_cost_limit,
    enforce_pivot_limit,
)
from olsedu.linalg.elimination import OperationKind
from olsedu.linalg.product import sum_products
from olsedu.linalg.systems import create_identity, create_zeros


@dataclass(frozen=True)
class LUFactors:
    """PA = LU: P reorders the rows, L is unit lower triangular, and U is in row echelon form."""

    P: Array
    L: Array
    U: Array
    swap_count: int


def factorize_lu(A: Array) -> LUFactors:
    """Clear below each pivot. P records the swaps, and L the multiples that were subtracted."""
    size, swap_count = len(A), 0
    P, multipliers, U = create_identity(size), create_zeros(size, size), A.copy()
    for operation in eliminate_within_limits(U, A.shape[1], is_reduced=False):
        i, k = operation.row, operation.pivot_row
        if operation.kind is OperationKind.SUBTRACT:
            multipliers[i, k] = operation.factor
        elif operation.kind is OperationKind.SWAP:
            P[[i, k]] = P[[k, i]]
            multipliers[[i, k]] = multipliers[[k, i]]
            swap_count += 1
    for k in range(size):
        multipliers[k, k] = Fraction(1)
    return LUFactors(P, multipliers, U, swap_count)


def compute_determinant(factors: LUFactors) -> Fraction:
    """Return the product of U's diagonal, with the sign changed once for each swap."""
    sign = -1 if factors.swap_count % 2 else 1
    return Fraction(sign * math.prod(factors.U.diagonal()))


def orthogonalize_columns(
    A: Array, inner_product: Callable[[Array, Array], Fraction] = sum_products
) -> tuple[Array, Array]:
    """Return Q and R with A = QR, by Gram–Schmidt. R is unit upper triangular.

    Column j of Q is what is left of column j of A once its projection on each earlier column of Q
    is subtracted: zero, if it depends on them. No column is scaled to length 1, which takes a root.
    """
    row_count, column_count = A.shape
    enforce_pivot_limit(row_count, column_count)
    Q, R = A.copy(), create_identity(column_count)
    for k in range(column_count):
        q = Q[:, k]
        remaining_count = min(row_count, column_count - k) * (column_count - k)
        enforce_cost_limit(remaining_count * row_count, count_digits(q))
        squared_length = inner_product(q, q)
        if squared_length == 0:
            continue
        for j in range(k + 1, column_count):
            R[k, j] = inner_product(q, A[:, j]) / squared_length
            Q[:, j] -= R[k, j] * q
    return Q, R
