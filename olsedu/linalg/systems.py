"""What the reduced row echelon form tells: rank, inverse, solutions, null space and projection."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import cast

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.cost import eliminate_within_limits, enforce_entry_limit
from olsedu.linalg.product import multiply_matrices, scale_to_integers
from olsedu.linalg.scaled_rows import ScaledRows

MIN_SCALED_SIZE = 20  # for a smaller matrix, an array is faster than ScaledRows


def create_zeros(row_count: int, column_count: int) -> Array:
    enforce_entry_limit(row_count, column_count)
    return np.full((row_count, column_count), Fraction(0), object)


def create_identity(size: int) -> Array:
    identity = create_zeros(size, size)
    np.fill_diagonal(identity, Fraction(1))
    return identity


@dataclass(frozen=True)
class ReducedSystem:
    """Ax = B after Gauss–Jordan elimination."""

    left: Array  # the reduced row echelon form of A
    right: Array  # what the same operations made of B

    @cached_property
    def pivot_columns(self) -> list[int]:
        """The column of each row's first nonzero entry. The rows of zeros come last."""
        return [int(row.nonzero()[0][0]) for row in self.left if row.any()]

    @property
    def rank(self) -> int:
        return len(self.pivot_columns)

    @property
    def free_columns(self) -> list[int]:
        """The columns with no pivot, whose unknowns can take any value."""
        return [j for j in range(self.left.shape[1]) if j not in self.pivot_columns]

    def find_contradiction(self) -> tuple[int, int] | None:
        """Return the row, and the column of B, of an equation that says 0 = c with c ≠ 0."""
        for i in range(self.rank, len(self.right)):
            for j, value in enumerate(self.right[i]):
                if value != 0:
                    return i, j
        return None

    def get_particular_solution(self) -> Array:
        """Return the solution in which every free unknown is 0."""
        x = create_zeros(self.left.shape[1], self.right.shape[1])
        x[self.pivot_columns] = self.right[: self.rank]
        return x

    def get_null_basis(self) -> Array:
        """Return a solution of Ax = 0 for each free unknown: that one is 1, and the others 0."""
        free_columns = self.free_columns
        basis = create_zeros(self.left.shape[1], len(free_columns))
        basis[free_columns] = create_identity(len(free_columns))
        basis[self.pivot_columns] = -self.left[: self.rank, free_columns]
        return basis


def reduce_system(A: Array, B: Array | None = None) -> ReducedSystem:
    """Reduce [A | B], or A alone. With B = I and a pivot in every column, `right` is A⁻¹."""
    M = A.copy() if B is None else np.hstack([A, B])
    column_count = A.shape[1]
    integer_form = scale_to_integers(M) if min(A.shape) >= MIN_SCALED_SIZE else None
    if integer_form is None:
        _run_elimination(M, column_count)
    else:
        rows = ScaledRows(*integer_form)
        _run_elimination(cast(Array, rows), column_count)
        M = rows.to_array()
    return ReducedSystem(M[:, :column_count], M[:, column_count:])


def _run_elimination(M: Array, column_count: int) -> None:
    for _ in eliminate_within_limits(M, column_count):
        pass  # only the result is needed


@dataclass(frozen=True)
class Projection:
    """The point p = Ax nearest to b. Since b − p is orthogonal to A's columns, A′Ax = A′b."""

    gram: Array  # A′A
    cross_products: Array  # A′b
    x: Array
    p: Array


def project_onto_columns(A: Array, b: Array) -> Projection:
    """Project b. If A's columns are dependent there are many x, and all give the same p."""
    gram, cross_products = multiply_matrices(A.T, A), multiply_matrices(A.T, b)
    x = reduce_system(gram, cross_products).get_particular_solution()
    return Projection(gram, cross_products, x, multiply_matrices(A, x))
