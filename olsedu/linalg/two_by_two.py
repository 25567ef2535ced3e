"""The shortcuts for the matrix whose rows are (a, b) and (c, d)."""

from fractions import Fraction

import numpy as np

from olsedu.core.types import Array


def compute_cross_difference(A: Array) -> Fraction:
    """Return the determinant, ad − bc."""
    (a, b), (c, d) = A
    return Fraction(a * d - b * c)


def compute_adjugate(A: Array) -> Array:
    """Return the matrix that gives A⁻¹ when it is divided by ad − bc."""
    (a, b), (c, d) = A
    return np.array([[d, -b], [-c, a]])
