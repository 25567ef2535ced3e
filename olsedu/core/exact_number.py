"""`ExactNumber`: a Fraction that a REPL displays as a decimal."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from olsedu.core.numerals import (
    MAX_POSITIONAL_DIGITS,
    MIN_POSITIONAL_EXPONENT,
    is_short_fraction,
    round_to_digits,
)
from olsedu.core.types import Array

REPR_DIGITS = 10
MAX_READABLE_TERM = 999_999  # the largest numerator or denominator that is read at a glance
UNARY_OPERATORS = ("neg", "pos", "abs", "round")
BINARY_OPERATORS = ("add", "sub", "mul", "truediv", "mod", "pow")


class ExactNumber(Fraction):
    """An exact Fraction whose repr is a decimal of 10 significant digits.

    Arithmetic on it is exact, and gives another ExactNumber. `str` gives the fraction.

    Examples
    --------
    >>> third = ExactNumber(1, 3)
    >>> third, 3 * third == 1, str(third)
    (0.3333333333, True, '1/3')
    """

    __slots__ = ()

    def __repr__(self) -> str:
        rounded = round_to_digits(self, REPR_DIGITS)
        if not MIN_POSITIONAL_EXPONENT <= rounded.adjusted() < MAX_POSITIONAL_DIGITS:
            return f"{rounded:e}"
        integer_digits = rounded.adjusted() + 1
        return f"{round_to_digits(self, max(REPR_DIGITS, integer_digits)):f}"


class ExactStatistic(ExactNumber):
    """An ExactNumber that `print` shows as a decimal too, unless it is a short fraction."""

    __slots__ = ()

    def __str__(self) -> str:
        if self.denominator == 1 or is_short_fraction(self):
            return super().__str__()
        return repr(self)

    def __format__(self, format_spec: str) -> str:
        return super().__format__(format_spec) if format_spec else str(self)


def _wrap_operator(operator: Callable[..., object]) -> Callable[..., object]:
    def apply_operator(number: ExactNumber, *others: object) -> object:
        result = operator(Fraction(number), *others)  # __rpow__ would recurse on a subclass
        if not isinstance(result, Fraction):
            return result
        return ExactStatistic(result) if isinstance(number, ExactStatistic) else ExactNumber(result)

    return apply_operator


# Fraction's own operators return a plain Fraction, even for a subclass.
for _name in (*UNARY_OPERATORS, *BINARY_OPERATORS, *(f"r{name}" for name in BINARY_OPERATORS)):
    setattr(ExactNumber, f"__{_name}__", _wrap_operator(getattr(Fraction, f"__{_name}__")))


def is_readable_fraction(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) <= MAX_READABLE_TERM


def to_readable_fraction(value: Fraction) -> Fraction:
    """Return `value` itself if it is short, as 4/5 is, and otherwise as an ExactNumber."""
    return value if is_readable_fraction(value) else ExactNumber(value)


def to_exact_array(values: Array, number_type: type[ExactNumber] = ExactNumber) -> Array:
    """Return a copy of the rational array `values` in which each entry is a `number_type`."""
    return np.fromiter(map(number_type, values.flat), object, values.size).reshape(values.shape)
