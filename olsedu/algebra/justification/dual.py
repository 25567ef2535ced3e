"""Dual numbers: arrays of floats that carry their derivatives through each operation.

Every value has six axes: the outcome of the random errors, the row indices i, j and k, and a
matrix's rows and columns. An axis of length 1 broadcasts. A derivative has one more axis in front,
over the components of the error term.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from olsedu.algebra.justification.moves import ErrorTerm

type Floats = NDArray[np.float64]
type Shape = tuple[int, ...]
type LinearMap = Callable[[Floats], Floats]

AXIS_COUNT = 6
OUTCOME_AXIS, ROW_AXIS, COLUMN_AXIS = -6, -2, -1
INDEX_AXES = {"i": -5, "j": -4, "k": -3}
TOLERANCE = 1e-8  # data are of order 1, so rounding errors are far smaller
KEY_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Dual:
    value: Floats
    derivatives: dict[ErrorTerm, Floats] = field(default_factory=dict)

    @property
    def is_matrix(self) -> bool:
        return self.value.shape[ROW_AXIS:] != (1, 1)

    @property
    def has_unknown(self) -> bool:
        """Whether it is written in terms of a constrained variable."""
        return any(term.move is None for term in self.derivatives)

    def map_linear(self, transform: LinearMap) -> Dual:
        return self.apply_chain_rule(transform(self.value), transform)

    def apply_chain_rule(self, value: Floats, differential: LinearMap) -> Dual:
        """Return a function of self, given its value and its differential."""
        return Dual(value, {term: differential(each) for term, each in self.derivatives.items()})

    def add_error(self, term: ErrorTerm, shape: Shape, scale: Floats | float = 1.0) -> Dual:
        """Return self plus scale times term, which is an array of shape."""
        size = prod(shape)
        derivative = np.eye(size).reshape(size, *shape) * scale + np.zeros_like(self.value)
        return self + Dual(np.zeros_like(self.value), {term: derivative})

    def __add__(self, other: Dual) -> Dual:
        left, right = self._match_identity(other), other._match_identity(self)
        value = left.value + right.value
        derivatives = dict(left.derivatives)
        for term, derivative in right.derivatives.items():
            derivatives[term] = (
                derivatives[term] + derivative if term in derivatives else derivative
            )
        if left.value.shape != right.value.shape:
            zero = np.zeros_like(value)
            derivatives = {term: derivative + zero for term, derivative in derivatives.items()}
        return Dual(value, derivatives)

    def __neg__(self) -> Dual:
        return self.map_linear(np.negative)

    def __mul__(self, other: Dual) -> Dual:
        multiply = np.matmul if self.is_matrix and other.is_matrix else np.multiply
        value = multiply(self.value, other.value)
        left = self.apply_chain_rule(value, lambda change: multiply(change, other.value))
        right = other.apply_chain_rule(value, lambda change: multiply(self.value, change))
        return Dual(value, (left + right).derivatives if right.derivatives else left.derivatives)

    def compute_power(self, exponent: float) -> Dual:
        """Return an elementwise power."""
        slope = exponent * self.value ** (exponent - 1)
        return self.apply_chain_rule(self.value**exponent, lambda change: slope * change)

    def compute_inverse(self) -> Dual:
        inverse = _compute_adjugate(self.value) / _compute_determinant(self.value)
        return self.apply_chain_rule(inverse, lambda change: -inverse @ change @ inverse)

    def compute_determinant(self) -> Dual:
        cofactors = transpose_array(_compute_adjugate(self.value))
        return self.apply_chain_rule(
            _compute_determinant(self.value), lambda change: _sum_entries(cofactors * change)
        )

    def compute_trace(self) -> Dual:
        identity = np.eye(self.value.shape[ROW_AXIS])
        return self.map_linear(lambda array: _sum_entries(array * identity))

    def _match_identity(self, other: Dual) -> Dual:
        """I is stored as the number 1, so a number that is added to a square matrix means cI."""
        row_count, column_count = other.value.shape[ROW_AXIS:]
        if self.is_matrix or row_count != column_count or row_count == 1:
            return self
        return self.map_linear(lambda array: array * np.eye(row_count))


def create_dual(values: object, axis: int = COLUMN_AXIS) -> Dual:
    """Return a constant: a number, or a sequence of numbers along axis."""
    shape = [1] * AXIS_COUNT
    shape[axis] = -1
    return Dual(np.array(values, float).reshape(shape))


def transpose_array(array: Floats) -> Floats:
    return array.swapaxes(ROW_AXIS, COLUMN_AXIS)


def is_negligible(array: Floats) -> bool:
    return bool(np.abs(array).max() < TOLERANCE)


@lru_cache(maxsize=256)
def draw_weights(count: int) -> Floats:
    """Return fixed random weights, with which a weighted sum stands for a whole array."""
    return np.random.default_rng(count).uniform(0.5, 1.5, count)


def compute_key(array: Floats) -> float:
    """Return a number that is equal for arrays of equal entries, and otherwise all but never."""
    return round(float(array.ravel() @ draw_weights(array.size)) / array.size, KEY_DECIMALS)


def collapse_axes(array: Floats) -> Floats:
    """Shorten to 1 each axis along which array is constant, except for a matrix's own."""
    for axis in (OUTCOME_AXIS, *INDEX_AXES.values()):
        if array.shape[axis] > 1:
            first = array.take([0], axis)
            if is_negligible(array - first):
                array = first
    return array


def _sum_entries(array: Floats) -> Floats:
    total: Floats = array.sum(axis=(ROW_AXIS, COLUMN_AXIS), keepdims=True)
    return total


def _compute_determinant(matrix: Floats) -> Floats:
    """Expand along the first row. Only matrices of two or three rows occur."""
    if matrix.shape[ROW_AXIS] == 1:
        return matrix
    return _sum_entries(matrix[..., :1, :] * transpose_array(_compute_adjugate(matrix))[..., :1, :])


def _compute_adjugate(matrix: Floats) -> Floats:
    size = matrix.shape[ROW_AXIS]
    adjugate = np.ones_like(matrix)
    if size == 1:
        return adjugate
    for row, column in np.ndindex(size, size):
        minor = np.delete(np.delete(matrix, row, ROW_AXIS), column, COLUMN_AXIS)
        adjugate[..., column, row] = (-1) ** (row + column) * _compute_determinant(minor)[..., 0, 0]
    return adjugate
