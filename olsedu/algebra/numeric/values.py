"""Exact arithmetic on values: scalars, columns and matrices.

An entry is a Fraction or, for an irrational root, a narrow interval that contains it. Two values
are therefore reported as different only when they certainly are.

A value is an object array, and its ndim gives its kind. A scalar or a column has one axis for each
index i, j and k. A matrix has two axes. A multiple of the identity, of unspecified size, has one.
"""

from fractions import Fraction
from functools import reduce
from math import isqrt
from typing import Any

import numpy as np
import sympy
from mpmath.ctx_iv import MPIntervalContext  # type: ignore[import-untyped]
from numpy.typing import NDArray

from olsedu.algebra.budget import consume_budget, estimate_operation_cost
from olsedu.algebra.errors import UndecidedError, UndefinedValueError

type Entry = Any  # a Fraction, or one of mpmath's untyped intervals
type Value = NDArray[Entry]

SCALAR_NDIM, MATRIX_NDIM, IDENTITY_NDIM = 3, 2, 1
LITERAL_ZERO = np.array([[[Fraction(0)]]], object)  # compatible with any size; compared by identity
INTERVAL_OPERATION_COST = 4


class _FractionIntervalContext(MPIntervalContext):  # type: ignore[misc]
    """mpmath's interval arithmetic, extended to Fraction operands."""

    def convert(self, x: Entry) -> Entry:
        if isinstance(x, Fraction):
            return super().convert(x.numerator) / x.denominator
        return super().convert(x)


INTERVALS = _FractionIntervalContext()
INTERVALS.dps = 120


def create_scalar(entry: Entry) -> Value:
    return np.array([[[entry]]], object)


def create_identity() -> Value:
    return np.array([Fraction(1)], object)


def compute_sign(entry: Entry) -> int | None:
    """Return −1, 0 or 1; or None for an interval that contains zero and other numbers."""
    if isinstance(entry, Fraction):
        return 0 if entry == 0 else 1 if entry > 0 else -1
    if entry.a > 0:
        return 1
    if entry.b < 0:
        return -1
    return 0 if entry.a == entry.b else None


def to_fraction(entry: Entry) -> Fraction:
    """Return entry as a Fraction: for an interval its midpoint, or zero if it contains zero."""
    if isinstance(entry, Fraction):
        return entry
    if entry.a <= 0 <= entry.b:
        return Fraction(0)
    is_negative, mantissa, exponent, _ = entry.mid._mpi_[0]
    magnitude = int(mantissa) * Fraction(2) ** int(exponent)
    return -magnitude if is_negative else magnitude


def from_sympy(rational: Any) -> Fraction:
    return Fraction(rational.p, rational.q)


def require_elementwise(value: Value, action: str) -> Value:
    """Return value if it is a scalar or a column. action is the verb for the error message."""
    if value.ndim != SCALAR_NDIM:
        raise UndefinedValueError(f"{action} {_describe_kind(value)}")
    return value


def extract_scalar(value: Value) -> Entry:
    if value.ndim != SCALAR_NDIM or value.size > 1:
        raise UndecidedError("A matrix can be written or scaled only with single numbers.")
    return value.item()


def negate_value(value: Value) -> Value:
    return value if value is LITERAL_ZERO else -value


def add_values(left: Value, right: Value) -> Value:
    if left is LITERAL_ZERO:
        return right
    if right is LITERAL_ZERO:
        return left
    left, right = sorted((left, right), key=np.ndim)
    if left.ndim == IDENTITY_NDIM and right.ndim == MATRIX_NDIM and len(right) == len(right.T):
        left = np.identity(len(right), object) * left
    if left.ndim != right.ndim or (left.ndim == MATRIX_NDIM and left.shape != right.shape):
        raise UndefinedValueError(f"adds {_describe_kind(left)} and {_describe_kind(right)}")
    _consume_elementwise_cost(left, right)
    return np.asarray(left + right)


def multiply_values(left: Value, right: Value) -> Value:
    if left.ndim == right.ndim == MATRIX_NDIM:
        return _multiply_matrices(left, right)
    if left.ndim != right.ndim:  # the operand that comes first in this order scales the other
        order = (SCALAR_NDIM, IDENTITY_NDIM, MATRIX_NDIM)
        scale, right = sorted((left, right), key=lambda value: order.index(value.ndim))
        left = np.array(
            [extract_scalar(scale) if scale.ndim == SCALAR_NDIM else scale.item()], object
        )
    _consume_elementwise_cost(left, right)
    return np.asarray(left * right)


def compute_power(base: Value, exponent: Fraction) -> Value:
    """Return base**exponent, where exponent is a multiple of 1/2."""
    if base.ndim == MATRIX_NDIM and exponent.is_integer():
        return _compute_matrix_power(base, int(exponent))
    if exponent.denominator == 2:
        consume_budget(INTERVAL_OPERATION_COST * base.size)
        base = np.frompyfunc(_compute_root, 1, 1)(require_elementwise(base, "takes the root of"))
    if exponent < 0:
        signs = {compute_sign(entry) for entry in base.flat}
        if 0 in signs:
            raise UndefinedValueError("divides by zero")
        if None in signs:
            raise UndecidedError("A divisor is nearly zero.")
    _consume_elementwise_cost(base, power=exponent.numerator)
    return np.asarray(base**exponent.numerator)


def compute_determinant(matrix: Value) -> Value:
    return create_scalar(from_sympy(_to_square_matrix(matrix, "takes the determinant of").det()))


def compute_trace(matrix: Value, row_count: Value) -> Value:
    """Return the trace. row_count is used only for a multiple of the identity."""
    if matrix.ndim == IDENTITY_NDIM:
        return create_scalar(matrix.item() * row_count.item())
    if matrix.ndim == SCALAR_NDIM:
        return matrix
    if len(matrix) != len(matrix.T):
        raise UndefinedValueError(
            f"takes the trace of {_describe_kind(matrix)}, which is not square"
        )
    return create_scalar(sum(matrix.diagonal()))


def sum_rows(summand: Value, axis: int, row_count: int) -> Value:
    """Sum along axis. A summand that is constant along axis is counted row_count times."""
    _consume_elementwise_cost(require_elementwise(summand, "sums"))
    total: Value = summand.sum(axis, keepdims=True)
    return total * row_count if summand.shape[axis] == 1 else total


def _multiply_matrices(left: Value, right: Value) -> Value:
    if len(left.T) != len(right):
        raise UndefinedValueError(f"multiplies {_describe_kind(left)} by {_describe_kind(right)}")
    consume_budget(left.size * len(right.T) // 4)
    _consume_elementwise_cost(left)
    _consume_elementwise_cost(right)
    product = left @ right
    return create_scalar(product.item()) if product.size == 1 else product


def _compute_matrix_power(base: Value, exponent: int) -> Value:
    matrix = _to_square_matrix(base, "inverts" if exponent < 0 else "takes a power of")
    if exponent < 0:
        if matrix.rank() < len(base):
            raise UndefinedValueError("inverts a matrix that has no inverse")
        base = np.frompyfunc(from_sympy, 1, 1)(np.array(matrix.inv(), object))
    return reduce(multiply_values, [base] * abs(exponent), create_identity())


def _compute_root(entry: Entry) -> Entry:
    if compute_sign(entry) in (None, -1):
        raise UndecidedError("It takes the root of a negative number.")
    if isinstance(entry, Fraction):
        root = Fraction(isqrt(entry.numerator), isqrt(entry.denominator))
        if root**2 == entry:
            return root
    return INTERVALS.sqrt(INTERVALS.convert(entry))


def _to_square_matrix(value: Value, action: str) -> Any:
    """Return value as a sympy matrix. action is the verb for the error message."""
    if value.ndim != MATRIX_NDIM or not all(isinstance(entry, Fraction) for entry in value.flat):
        raise UndecidedError("The checker works only with matrices of fractions here.")
    if len(value) != len(value.T):
        raise UndefinedValueError(f"{action} {_describe_kind(value)}, which is not square")
    _consume_elementwise_cost(value, power=len(value))
    consume_budget(20 * len(value) ** 3)
    return sympy.Matrix(value)


def _consume_elementwise_cost(*operands: Value, power: int = 1) -> None:
    """Estimate the cost per entry from each operand's first and last entries, and consume it."""
    cost = max(
        estimate_operation_cost(entry, power)
        if isinstance(entry, Fraction)
        else INTERVAL_OPERATION_COST
        for value in operands
        for entry in (value.flat[0], value.flat[-1])
    )
    consume_budget(1 + cost * np.broadcast(*operands).size // 4)


def _describe_kind(value: Value) -> str:
    if value.ndim == MATRIX_NDIM:
        return f"a {len(value)} × {len(value.T)} matrix"
    return "a number" if value.ndim == SCALAR_NDIM else "the identity matrix"
