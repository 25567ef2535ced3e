"""Number formatting: an exact short decimal, else a short fraction, else a rounded decimal."""

import math
from collections.abc import Iterable
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from olsedu.core.trace_options import get_trace_options

Number = int | float | Fraction | Decimal

DEFAULT_DIGITS = 6  # significant digits of a rounded value
MAX_EXACT_DECIMAL_DIGITS = 10  # significant digits of a decimal that is printed unrounded
MAX_EXACT_INTEGER_DIGITS = 20
MAX_TERMINATING_DIGITS = 60  # a longer decimal is treated as one that never ends
MAX_FRACTION_TERM = 999  # the largest numerator or denominator of a printed fraction
MIN_POSITIONAL_EXPONENT = -6  # a smaller number is printed in scientific notation
MAX_POSITIONAL_DIGITS = 15  # and so is one with more digits before the decimal point
TIE_TOLERANCE = Fraction(1, 10**6)  # in units of the last printed place
MINUS = "−"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Numeral(NamedTuple):
    """A formatted number."""

    text: str
    value: Fraction | None  # the number that `text` denotes; None for nan and infinity
    is_exact: bool  # whether `value` equals the original number

    @property
    def is_fraction(self) -> bool:
        return "/" in self.text


def get_digits() -> int:
    """Return the significant digits of a result in the trace that is being built."""
    return get_trace_options().digits or DEFAULT_DIGITS


def to_fraction(number: Number) -> Fraction:
    """Return the finite `number` as a Fraction. A float is taken as the decimal of its repr."""
    value = Fraction(str(number) if isinstance(number, float) else number)
    return Fraction(int(value.numerator), int(value.denominator))  # numpy's integers overflow


def round_to_digits(value: Fraction, digits: int) -> Decimal:
    """Round `value` to `digits` significant digits, with ties away from zero."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return context.divide(value.numerator, value.denominator).normalize(context)


def format_decimal(value: Decimal) -> str:
    """Return `value` in positional notation or, if very small or large, in scientific notation."""
    max_digits = max(MAX_POSITIONAL_DIGITS, len(value.as_tuple().digits))
    if not value or MIN_POSITIONAL_EXPONENT <= value.adjusted() < max_digits:
        return f"{value:f}".replace("-", MINUS)
    return _format_scientific(value)


def _format_scientific(value: Decimal) -> str:
    mantissa, exponent = f"{value:e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def to_numeral(number: Number, digits: int | None = None, fractions: bool = True) -> Numeral:
    """Format `number` exactly if it is short, and otherwise round it to `digits` digits.

    With `fractions` False, or in a trace whose user chose its digits, it is always rounded.
    """
    if isinstance(number, float) and not math.isfinite(number):
        return Numeral(_format_non_finite(number), None, is_exact=True)
    value, digits = to_fraction(number), digits or get_digits()
    fractions = fractions and get_trace_options().digits is None
    exact_digits = MAX_EXACT_DECIMAL_DIGITS if value.denominator > 1 else MAX_EXACT_INTEGER_DIGITS
    decimal = round_to_digits(value, max(digits, exact_digits))
    if fractions and decimal == value:
        return Numeral(format_decimal(decimal), value, is_exact=True)
    if fractions and is_short_fraction(value):
        return to_fraction_numeral(value)
    # The integer part keeps all its digits: 35904.2 is never rounded to 35900.
    integer_digits = decimal.adjusted() + 1
    if digits < integer_digits <= MAX_POSITIONAL_DIGITS:
        digits = integer_digits
    rounded = round_to_digits(value, digits)
    return Numeral(format_decimal(rounded), Fraction(rounded), is_exact=rounded == value)


def to_decimal_numeral(number: Number, digits: int | None = None) -> Numeral:
    """Format `number` as `to_numeral` does, but round a short fraction such as 37/6."""
    numeral = to_numeral(number, digits)
    return to_numeral(number, digits, fractions=False) if numeral.is_fraction else numeral


def to_numerals(
    numbers: Iterable[Number], digits: int | None = None, fractions: bool = True
) -> list[Numeral]:
    """Format the numbers of one matrix or equation in one form.

    They are all fractions if one has no exact decimal and each is short, and otherwise all
    decimals. With `fractions` False they are decimals in any case.
    """
    numbers = list(numbers)
    numerals = [to_numeral(number, digits) for number in numbers]
    if not any(numeral.is_fraction for numeral in numerals):
        return numerals
    values = [numeral.value for numeral in numerals if numeral.is_exact]
    short_values = [v for v in values if v is not None and is_short_fraction(v)]
    if fractions and len(short_values) == len(numbers):
        return list(map(to_fraction_numeral, short_values))
    return [to_decimal_numeral(number, digits) for number in numbers]


def is_short_fraction(value: Fraction) -> bool:
    if value.denominator == 1:
        return is_positional(value)
    return max(abs(value.numerator), value.denominator) <= MAX_FRACTION_TERM


def to_fraction_numeral(value: Fraction) -> Numeral:
    return Numeral(str(value).replace("-", MINUS), value, is_exact=True)


def _format_non_finite(number: float) -> str:
    if math.isnan(number):
        return "undefined"
    return "∞" if number > 0 else MINUS + "∞"


def format_number(number: Number, digits: int | None = None) -> str:
    """Return `number` as a trace prints it: 8.75, 24/23 or 0.467033."""
    return to_numeral(number, digits).text


def format_rounded(number: Number, digits: int = 4) -> str:
    """Return `number` as a decimal of `digits` significant digits, never as a fraction."""
    return to_numeral(number, digits, fractions=False).text


def is_reproduced(recomputed: Fraction, number: Number, digits: int) -> bool:
    """Return whether `recomputed` rounds to the decimal that is printed for `number`."""
    printed = to_decimal_numeral(number, digits)
    if not printed.value:  # zero has no significant digits, so decimal places are compared
        return not round_to_places(recomputed, digits)
    places = count_printed_digits(printed.value, digits) - 1 - get_exponent(printed.value)
    places = max(places, int(count_decimal_places(printed.value)))
    return round_to_places(recomputed, places) == printed.value


def count_printed_digits(value: Fraction, digits: int) -> int:
    """Return `digits`, or more if `value` has a longer integer part, which keeps all of its own."""
    return max(digits, get_exponent(value) + 1) if is_positional(value) else digits


def get_exponent(value: Fraction) -> int:
    """Return the power of ten of the first significant digit: 2 for 345, and 0 for zero."""
    context = Context(prec=1, rounding=ROUND_DOWN)
    return context.divide(value.numerator, value.denominator).adjusted()


def is_positional(value: Fraction) -> bool:
    """Return whether a number of this size is printed without a power of ten."""
    return MIN_POSITIONAL_EXPONENT <= get_exponent(value) < MAX_POSITIONAL_DIGITS


def count_decimal_places(value: Fraction) -> float:
    """Return the decimal places of `value`: 2 for 0.25, −2 for 300, and infinity for 1/3."""
    decimal = round_to_digits(value, MAX_TERMINATING_DIGITS)
    return -int(decimal.as_tuple().exponent) if decimal == value else math.inf


def round_to_places(value: Fraction, places: int) -> Fraction:
    """Round `value` to `places` decimal places, with ties away from zero."""
    unit_count = _count_units(value, places)
    if places < 0:
        return Fraction(unit_count * 10**-places)
    return Fraction(unit_count, 10**places)


def _count_units(value: Fraction, places: int) -> int:
    """Return the integer nearest to value × 10^places. Integers are much faster than Fractions."""
    numerator = abs(value.numerator) * 10 ** max(places, 0)
    denominator = value.denominator * 10 ** max(-places, 0)
    magnitude: int = (2 * numerator + denominator) // (2 * denominator)
    return magnitude if value.numerator >= 0 else -magnitude


def is_near_tie(value: Fraction, places: int) -> bool:
    """Return whether `value` lies all but halfway between two numbers of `places` places."""
    return abs(value * Fraction(10) ** places % 1 - Fraction(1, 2)) < TIE_TOLERANCE


def count_total_digits(total: Fraction) -> int:
    """Return the digits to print of a sum. A tie gets one more, since rounded terms may miss it."""
    digits = count_printed_digits(total, get_digits())
    return digits + 1 if is_near_tie(total, digits - 1 - get_exponent(total)) else get_digits()


def format_fixed(value: Fraction, places: int, scientific: bool = False) -> str:
    """Return `value` rounded to `places` decimal places, keeping its trailing zeros."""
    decimal = Decimal(f"{_count_units(value, places)}e{-places}")
    if scientific:
        return _format_scientific(decimal) if decimal else "0"
    return f"{decimal:f}".replace("-", MINUS)
