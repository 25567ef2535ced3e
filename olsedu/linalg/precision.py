"""Recovering decimals from floats.

The float 0.1 is not exactly 1/10, but it is the float nearest to 1/10. If every value in a column
is the float nearest to a short decimal, the column is taken to hold those decimals.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array

EXACT_INTEGER_LIMIT = 2**53  # a 64-bit float holds every integer below this
SINGLE_EXACT_INTEGER_LIMIT = 2**24  # and a 32-bit float, up to this
MAX_EXACT_POWER_OF_TEN = 22  # that a 64-bit float holds
CHUNK_SIZE = 2**15  # values that fit in the processor's cache
SAMPLE_SIZE = 4  # values from which the number of decimals is estimated


class FloatPrecision(NamedTuple):
    round_trip_digits: int  # a decimal of this many digits is recoverable from its float
    literal_digits: int  # a decimal of this many digits is taken as typed, not as rounded
    noise: float  # the relative rounding error allowed for any other value


DOUBLE = FloatPrecision(round_trip_digits=15, literal_digits=12, noise=1e-14)
SINGLE = FloatPrecision(round_trip_digits=7, literal_digits=6, noise=2e-7)


def recover_decimals(values: Array, max_value: float, max_digits: int) -> tuple[Array, int] | None:
    """Return integers m and the least k such that `values` are the floats nearest to m / 10ᵏ.

    `max_value` is the largest magnitude. Return None if m would need more than `max_digits` digits.
    """
    integer_digits = Decimal(repr(max_value)).adjusted() + 1
    is_large = max_value >= EXACT_INTEGER_LIMIT
    decimal_count = -integer_digits if is_large else 0
    sample = values[:SAMPLE_SIZE]
    while True:
        decimal_count = max(decimal_count, _count_decimals([*sample, max_value]))
        is_exact_integer = decimal_count == 0 and not is_large
        if not is_exact_integer and integer_digits + decimal_count > max_digits:
            return None
        integers, sample = _scale_to_integers(values, decimal_count)
        if integers is not None:
            return integers, decimal_count
        decimal_count += 1


def _count_decimals(values: Iterable[float]) -> int:
    """Return the most digits after the decimal point: 2 for 0.25, and −2 for 300."""
    return max(-int(Decimal(str(value)).normalize().as_tuple().exponent) for value in values)


def _scale_to_integers(values: Array, decimal_count: int) -> tuple[Array | None, Array]:
    """Return `values` × 10^decimal_count; or None, and a sample of those that are not integers."""
    chunks = []
    for start in range(0, len(values), CHUNK_SIZE):
        chunk = values[start : start + CHUNK_SIZE]
        integers, restored = _round_to_decimals(chunk, decimal_count)
        mismatches = chunk[restored.astype(chunk.dtype, copy=False) != chunk]
        if len(mismatches):
            return None, mismatches[:SAMPLE_SIZE]
        if decimal_count != 0:  # otherwise `values` is the result, and needs no copy
            chunks.append(integers)
    return np.concatenate(chunks) if chunks else values.astype(float, copy=False), values[:0]


def _round_to_decimals(values: Array, decimal_count: int) -> tuple[Array, Array]:
    """Return m = round(values × 10ᵏ) and the floats nearest to m / 10ᵏ, for k = decimal_count."""
    if decimal_count == 0:
        integers = np.rint(values, dtype=float)
        return integers, integers
    if 0 < decimal_count <= MAX_EXACT_POWER_OF_TEN:
        integers = np.rint(np.multiply(values, 10.0**decimal_count, dtype=float))
        return integers, integers / 10.0**decimal_count
    half = decimal_count // 2  # 10ᵏ in one factor could overflow
    integers = np.rint(values.astype(float) * 10.0**half * 10.0 ** (decimal_count - half))
    return integers, np.array([float(f"{m:.0f}e{-decimal_count}") for m in integers.tolist()])
