"""Inexact operations on exact numbers. Each rounds once, and none overflows."""

import math
from decimal import Context
from fractions import Fraction

HIGH_PRECISION = Context(prec=40)


def to_float(value: Fraction | float) -> float:
    """Return the nearest float, or ±inf if `value` is beyond the range of a float."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def compute_sqrt(value: Fraction) -> Fraction:
    """Return the square root: exact if it is rational, and otherwise to 40 significant digits."""
    root_numerator = math.isqrt(value.numerator)
    root_denominator = math.isqrt(value.denominator)
    if root_numerator**2 == value.numerator and root_denominator**2 == value.denominator:
        return Fraction(root_numerator, root_denominator)
    return Fraction(HIGH_PRECISION.sqrt(HIGH_PRECISION.divide(value.numerator, value.denominator)))


def compute_log(value: Fraction) -> float:
    """Return the natural logarithm, even if `value` is too large or too small for a float."""
    return float(HIGH_PRECISION.ln(HIGH_PRECISION.divide(value.numerator, value.denominator)))


def divide_or_nan(numerator: Fraction | float, denominator: Fraction | float) -> float:
    """Return the quotient as a float, or nan if `denominator` is zero."""
    return to_float(numerator / denominator) if denominator else math.nan
