"""Operations on arrays and fractions that never round. Column is built on them."""

import math
from fractions import Fraction

import numpy as np

from olsedu.core import limits
from olsedu.core.types import Array

MANTISSA_BITS = 53


def compute_common_unit(a: Fraction, b: Fraction) -> Fraction:
    """Return the largest number of which `a` and `b` are both integer multiples."""
    return Fraction(math.gcd(a.numerator, b.numerator) or 1, math.lcm(a.denominator, b.denominator))


def convert_to_common_denominator(fractions: list[Fraction]) -> tuple[Array, int]:
    """Return the numerators, as Python integers, and the least common denominator."""
    common = 1
    for denominator in {fraction.denominator for fraction in fractions}:
        common = math.lcm(common, denominator)
        enforce_digit_limits(common.bit_length(), len(fractions))
    return np.array([f.numerator * (common // f.denominator) for f in fractions], object), common


def decompose_floats(values: Array) -> tuple[Array, int]:
    """Return Python integers m and one exponent e such that `values` is m × 2ᵉ."""
    mantissas, exponents = np.frexp(values)
    lowest_exponent = int(exponents[values != 0].min(initial=exponents.max(initial=0)))
    integers = np.ldexp(mantissas, MANTISSA_BITS).astype(np.int64).astype(object)
    shifts = np.maximum(exponents - lowest_exponent, 0).astype(object)
    return integers << shifts, lowest_exponent - MANTISSA_BITS


def multiply_with_remainders(a: Array, b: Array) -> tuple[Array, Array]:
    """Return the rounded products, and the exact error of each (Dekker, 1971)."""
    a_high, a_low = _split_mantissas(a)
    b_high, b_low = _split_mantissas(b)
    products = a * b
    remainders = a_high * b_high - products + a_high * b_low + a_low * b_high + a_low * b_low
    return products, remainders


def _split_mantissas(values: Array) -> tuple[Array, Array]:
    """Return two arrays that add up to `values`, with 26 bits each, so their products are exact."""
    scaled = values * (2.0**27 + 1)
    high = scaled - (scaled - values)
    return high, values - high


def enforce_digit_limits(bit_count: int, row_count: int) -> None:
    """Raise an error if `row_count` integers of `bit_count` bits would exceed a limit."""
    digit_count = int(bit_count * math.log10(2))
    advice = "Use lower powers, or round the values first."
    limits.enforce_limit(
        digit_count, limits.MAX_WORKING_DIGITS, "digits in a column's exact values", advice
    )
    limits.enforce_limit(
        digit_count * row_count, limits.MAX_COLUMN_DIGITS, "digits in one column", advice
    )
