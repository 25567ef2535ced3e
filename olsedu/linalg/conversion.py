"""Arrays converted between Fractions and Decimals."""

from decimal import Decimal
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array


def convert_to_fractions(values: Array) -> Array:
    """Return an array of Fractions that equal these floats or Decimals."""
    return np.asarray(np.frompyfunc(Fraction, 1, 1)(values), object)


def convert_to_decimals(fractions: Array) -> Array:
    """Return an array of Decimals, rounded to the precision of the current context."""
    convert = np.frompyfunc(lambda value: Decimal(value.numerator) / value.denominator, 1, 1)
    return np.asarray(convert(fractions), object)


def copy_upper_triangle(matrix: Array) -> Array:
    """Return `matrix` made symmetric again, after decimals have rounded its two halves apart."""
    return np.where(np.tri(len(matrix), dtype=bool), matrix.T, matrix)
