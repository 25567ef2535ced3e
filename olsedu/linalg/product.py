"""The product of two matrices of Fractions."""

import math
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.cost import (
    count_digits,
    enforce_cost_limit,
    enforce_digit_limit,
    enforce_entry_limit,
)

INTEGER_SPEEDUP = 20  # products of integers that take the time of one product of Fractions
MAX_COMMON_DENOMINATOR = 10**600  # past it, scaling to integers saves no time

to_fractions = np.frompyfunc(Fraction, 2, 1)  # from arrays of numerators and denominators


def multiply_matrices(A: Array, B: Array) -> Array:
    """Return AB, whose entry (i, j) is row i of A times column j of B."""
    (row_count, term_count), column_count = A.shape, B.shape[1]
    enforce_entry_limit(row_count, column_count)
    entry_count = row_count * column_count
    rows, columns = scale_to_integers(A), scale_to_integers(B.T)
    if rows is None or columns is None:
        enforce_cost_limit(entry_count * term_count, max(map(count_digits, (A.flat, B.flat))))
        return _multiply_fractions(A, B)

    # Integer sums need no reduction to lowest terms until the end.
    (left, left_denominators), (right, right_denominators) = rows, columns
    digit_count = max(count_digits(part.flat) for part in (*rows, *columns))
    enforce_cost_limit(entry_count * (1 + term_count / INTEGER_SPEEDUP), digit_count)
    product: Array = to_fractions(left @ right.T, np.outer(left_denominators, right_denominators))
    return product


def _multiply_fractions(A: Array, B: Array) -> Array:
    product = np.empty((len(A), B.shape[1]), object)
    for i, j in np.ndindex(product.shape):
        product[i, j] = sum_products(A[i], B[:, j])
    return product


def sum_products(a: Array, b: Array) -> Fraction:
    """Return Σ aᵢbᵢ."""
    return sum_fractions(a * b)


def sum_fractions(terms: Array) -> Fraction:
    """Add up `terms`. Unrelated denominators multiply, so a long sum can exceed the digit limit."""
    total = Fraction(0)
    for term in terms:
        total += term
        if total.denominator > MAX_COMMON_DENOMINATOR:
            enforce_digit_limit(count_digits([total]))
    return total


def scale_to_integers(A: Array) -> tuple[Array, Array] | None:
    """Return each row's numerators over its common denominator, and those denominators."""
    numerators, denominators = np.empty(A.shape, object), np.empty(len(A), object)
    for i, row in enumerate(A.tolist()):
        common = 1
        for denominator in {entry.denominator for entry in row}:
            common = math.lcm(common, denominator)
            if common > MAX_COMMON_DENOMINATOR:
                return None
        numerators[i] = [entry.numerator * (common // entry.denominator) for entry in row]
        denominators[i] = common
    return numerators, denominators
