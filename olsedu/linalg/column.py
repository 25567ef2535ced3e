"""A column of exact numbers, whose sums, products and powers are never rounded.

A column is a vector times one fraction: 0.1, 0.25 is (10, 25) × 1/100. Any column can hold its
vector as Python integers (`to_big_integers`), and arithmetic on those is the general case. For
speed, the vector stays in a float or boolean array wherever that gives the same result.
"""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import Self

import numpy as np

from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.linalg.exact_arithmetic import (
    compute_common_unit,
    convert_to_common_denominator,
    decompose_floats,
    enforce_digit_limits,
    multiply_with_remainders,
)
from olsedu.linalg.precision import (
    DOUBLE,
    EXACT_INTEGER_LIMIT,
    SINGLE,
    SINGLE_EXACT_INTEGER_LIMIT,
    recover_decimals,
)

ONE = Fraction(1)
SAFE_FLOAT_LIMIT = 2.0**400  # products of floats between its reciprocal and it stay in range


@dataclass(frozen=True, eq=False)
class Column:
    """Row i is exactly (values[i] + remainders[i]) × scale. One row stands for a constant."""

    values: Array  # booleans, floats or Python integers
    scale: Fraction = ONE
    noise: float = 0.0  # the relative rounding error that the input may already have had
    is_integer: bool = True  # whether `values` are known to be integers
    remainders: Array | None = None  # of a product of floats: the part that `values` cannot hold

    @classmethod
    def from_array(cls, values: Array) -> Column:
        """Convert an array with no missing value. An infinity makes `max_value` infinite."""
        match values.dtype.kind:
            case "b":
                return cls(values)
            case "i" | "u":
                return _convert_integers(values)
            case "f" if values.itemsize < 8:
                return _convert_floats(values).with_single_precision()
            case "f":
                return _convert_floats(values)
            case "M" | "m":
                return _convert_to_days(values)
        return _convert_objects(values)

    @classmethod
    def from_constant(cls, value: Fraction, row_count: int = 1) -> Column:
        return cls(np.broadcast_to(np.True_, row_count), value)

    def with_single_precision(self) -> Column:
        """Allow for the rounding of values that were stored as 32-bit floats.

        Even a literal 51.3 needs it: a column derived from it was computed from 51.299999.
        """
        if self.is_integer and self.scale == 1 and self.max_value <= SINGLE_EXACT_INTEGER_LIMIT:
            return self
        return replace(self, noise=SINGLE.noise)

    def __len__(self) -> int:
        return len(self.values)

    def __neg__(self) -> Column:
        return self * -ONE

    def __sub__(self, other: Column | Fraction) -> Column:
        return self + -other

    def __add__(self, other: Column | Fraction) -> Column:
        if not isinstance(other, Column):
            other = Column.from_constant(other)
        return _propagate_noise(_add_columns(self, other), self, other)

    def __mul__(self, other: Column | Fraction) -> Column:
        if not isinstance(other, Column):
            return replace(self, scale=self.scale * other)
        return _multiply_columns(self, other)

    def __pow__(self, power: int) -> Column:
        if power <= 2:
            return reduce(Column.__mul__, [self] * power, Column.from_constant(ONE, len(self)))
        fits_in_floats = self.is_small and int(self.max_value) ** power < EXACT_INTEGER_LIMIT
        base = self if fits_in_floats else self.to_big_integers()
        enforce_digit_limits(int(base.max_value).bit_length() * power, len(base))
        return Column(reduce(np.multiply, [base.values] * power), base.scale**power, base.noise)

    def select_rows(self, rows: Array | slice) -> Self:
        remainders = None if self.remainders is None else self.remainders[rows]
        return replace(self, values=self.values[rows], remainders=remainders)

    def append_rows(self, other: Column) -> Column:
        """Return this column's rows followed by those of `other`."""
        return self._pad_with_zeros(0, len(other)) + other._pad_with_zeros(len(self), 0)

    def _pad_with_zeros(self, before: int, after: int) -> Column:
        def pad_array(values: Array) -> Array:
            zeros = np.zeros(max(before, after), values.dtype)
            return np.concatenate([zeros[:before], values, zeros[:after]])

        remainders = None if self.remainders is None else pad_array(self.remainders)
        return replace(self, values=pad_array(self.values), remainders=remainders)

    def get_value(self, row: int) -> Fraction:
        return self.select_rows(slice(row, row + 1)).to_fractions()[0]

    def get_signs(self) -> Array:
        """Return −1, 0 or 1 for each row."""
        signs: Array = np.subtract(self.values > 0, self.values < 0, dtype=np.int8)
        if self.scale == 0:
            return np.zeros_like(signs)
        return signs if self.scale > 0 else -signs

    @cached_property
    def max_value(self) -> float:
        """The largest absolute value in `values`, before scaling."""
        if self.values.dtype == bool or not len(self):
            return 1
        extremes = np.array([self.values.max(), self.values.min()], self.values.dtype)
        python_numbers: list[float] = extremes.tolist()  # abs() of an int64 can overflow
        return max(map(abs, python_numbers))

    @property
    def max_magnitude(self) -> Fraction:
        """The largest absolute value in the column."""
        return Fraction(self.max_value) * abs(self.scale)

    @property
    def is_small(self) -> bool:
        """Whether `values` are integers that a float holds exactly."""
        return self.is_integer and self.max_value < EXACT_INTEGER_LIMIT

    @cached_property
    def is_in_safe_range(self) -> bool:
        """Whether `values` are floats whose products can neither overflow nor underflow."""
        if self.values.dtype == object:
            return False
        if self.is_integer:
            return True
        is_tiny = (self.values > -1 / SAFE_FLOAT_LIMIT) & (self.values < 1 / SAFE_FLOAT_LIMIT)
        return self.max_value < SAFE_FLOAT_LIMIT and not self.values[is_tiny].any()

    def to_big_integers(self) -> Column:
        """Return the same numbers, with Python integers as `values`."""
        if self.values.dtype == object:
            return self
        if self.is_integer:
            return replace(self, values=self.values.astype(np.int64).astype(object))
        if self.remainders is not None:
            high = replace(self, remainders=None)
            low = replace(high, values=self.remainders)
            return replace(_add_columns(high, low), noise=self.noise)
        integers, exponent = decompose_floats(self.values)
        return Column(integers, self.scale * Fraction(2) ** exponent, self.noise)

    def to_fractions(self) -> list[Fraction]:
        column = self.to_big_integers()
        return [value * column.scale for value in column.values.tolist()]

    def to_floats(self) -> Array:
        """Return the rows as floats: correctly rounded for decimals and big integers."""
        numerator, denominator = self.scale.as_integer_ratio()
        if self.values.dtype == object:
            if self.max_magnitude < 1e308:
                return np.array(self.values * numerator / denominator, float)
            return np.array([to_float(value) for value in self.to_fractions()])
        with np.errstate(over="ignore", under="ignore"):
            if abs(numerator) == 1 and denominator < 10**23:  # a division rounds only once
                divisor = float(numerator * denominator)
                return np.asarray(np.divide(self.values, divisor, dtype=float))
            # The scale alone may be outside the range of floats, so its exponent is applied last.
            exponent = numerator.bit_length() - denominator.bit_length() + 1
            return np.ldexp(self.values * float(self.scale / Fraction(2) ** exponent), exponent)


def _add_columns(a: Column, b: Column) -> Column:
    """Express both columns as integer multiples of one unit, and add the integers."""
    if not (a.is_integer and b.is_integer):
        a, b = a.to_big_integers(), b.to_big_integers()
    unit = compute_common_unit(a.scale, b.scale)
    a_factor, b_factor = int(a.scale / unit), int(b.scale / unit)
    bound = (int(a.max_value) + 1) * abs(a_factor) + (int(b.max_value) + 1) * abs(b_factor)
    if bound < EXACT_INTEGER_LIMIT and a.is_in_safe_range and b.is_in_safe_range:
        return Column(a.values * float(a_factor) + b.values * float(b_factor), unit)
    enforce_digit_limits(bound.bit_length(), max(len(a), len(b)))
    a, b = a.to_big_integers(), b.to_big_integers()
    return Column(a.values * a_factor + b.values * b_factor, unit)


def _propagate_noise(total: Column, a: Column, b: Column) -> Column:
    """Absolute errors add, so the relative error of `total` grows if `a` and `b` nearly cancel."""
    absolute_error = sum(Fraction(term.noise) * term.max_magnitude for term in (a, b) if term.noise)
    if not absolute_error or not total.max_magnitude:
        return total
    return replace(total, noise=float(min(absolute_error / total.max_magnitude, ONE)))


def _multiply_columns(a: Column, b: Column) -> Column:
    """Multiply the vectors row by row, and multiply the scales."""
    if (product := _multiply_in_floats(a, b)) is not None:
        return product
    a, b = a.to_big_integers(), b.to_big_integers()
    enforce_digit_limits(int(a.max_value * b.max_value).bit_length(), max(len(a), len(b)))
    return Column(a.values * b.values, a.scale * b.scale, max(a.noise, b.noise))


def _multiply_in_floats(a: Column, b: Column) -> Column | None:
    """Return the exact product without converting to big integers, or None if that is needed."""
    scale, noise = a.scale * b.scale, max(a.noise, b.noise)
    if a.values.dtype == bool:
        a, b = b, a
    if b.values.dtype == bool:  # a dummy only selects rows
        remainders = None if a.remainders is None else a.remainders * b.values
        return Column(a.values * b.values, scale, noise, a.is_integer, remainders)
    if not all(factor.remainders is None and factor.is_in_safe_range for factor in (a, b)):
        return None
    if a.is_integer and b.is_integer and a.max_value * b.max_value < EXACT_INTEGER_LIMIT:
        return Column(a.values * b.values, scale, noise)
    products, remainders = multiply_with_remainders(a.values, b.values)
    return Column(products, scale, noise, is_integer=False, remainders=remainders)


def _convert_integers(values: Array) -> Column:
    max_value = Column(values).max_value
    dtype = float if max_value < EXACT_INTEGER_LIMIT else object
    return _cache_max_value(Column(values.astype(dtype)), max_value)


def _convert_floats(values: Array) -> Column:
    """Return the decimals that the floats stand for or, failing that, their binary values."""
    precision = DOUBLE if values.itemsize >= 8 else SINGLE
    binary = Column(values.astype(float, copy=False), noise=precision.noise, is_integer=False)
    if not len(values) or math.isinf(binary.max_value):
        return binary
    max_decimal = float(str(values.dtype.type(binary.max_value)))
    decimals = recover_decimals(values, max_decimal, precision.round_trip_digits)
    if decimals is None:
        return binary
    integers, decimal_count = decimals
    unit = Fraction(10) ** -decimal_count
    max_integer = round(Fraction(binary.max_value) / unit)
    is_literal = decimal_count == 0 or max_integer < 10**precision.literal_digits
    column = Column(integers, unit, noise=0.0 if is_literal else precision.noise)
    return _cache_max_value(column, max_integer)


def _convert_to_days(values: Array) -> Column:
    """Convert durations to days, and dates to days since 1970-01-01."""
    ticks = values.astype(np.result_type(values, f"{values.dtype.kind}8[D]"))
    day = np.array(1, "m8[D]").astype(ticks.dtype.str.replace("M", "m"))
    ticks_per_day = int(day.astype(np.int64))
    return _convert_integers(ticks.astype(np.int64)) * Fraction(1, ticks_per_day)


def _convert_objects(values: Array) -> Column:
    """Convert any mixture of int, float, Fraction and Decimal."""
    is_float = np.array([isinstance(value, float) for value in values], bool)
    floats = _convert_floats(values[is_float].astype(float))
    values = values.copy()
    values[is_float] = floats.to_fractions()
    numerators, denominator = convert_to_common_denominator([Fraction(value) for value in values])
    column = Column(numerators, Fraction(1, denominator), floats.noise if is_float.any() else 0.0)
    return replace(column, values=numerators.astype(float)) if column.is_small else column


def _cache_max_value(column: Column, max_value: float) -> Column:
    """Set the cached property, which saves a pass over the rows."""
    vars(column)["max_value"] = max_value
    return column
