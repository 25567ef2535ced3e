"""Parsing a student's numeric answer, and comparing it with an exact value up to rounding."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.numerals import MINUS, format_rounded, to_numeral
from olsedu.core.reals import to_float
from olsedu.core.trace_options import DEFAULT_OPTIONS

MAX_DECIMAL_PLACES = 9  # later digits are ignored, as a calculator's floating-point error
FLOAT_TOLERANCE = Decimal(5).scaleb(-MAX_DECIMAL_PLACES - 1)  # half a unit in the last of them
DECIMAL_PATTERN = r"[-+]? *(?:[0-9]+\.?[0-9]*|[0-9]*[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
NUMBER_PATTERN = re.compile(
    r"(?P<sign>-?) *"
    r"(?:(?P<integer_part>[0-9]+) +(?=[0-9]+/[0-9]+$))?"  # of a mixed number, such as 1 1/2
    rf"(?P<numerator>{DECIMAL_PATTERN}) *"
    rf"(?:/ *(?P<denominator>{DECIMAL_PATTERN})|(?P<percent>%))?"
)
LABEL_PATTERN = re.compile(r"^\s*([^\W\d][\w^\u0300-\u036f]{0,30})\s*[=≈:]")
LATEX_LABEL_PATTERN = re.compile(r"^\s*((?:\\|[^\W\d])[\w^{}\\ ]{0,30}?)\s*[=≈]")
# Substitutions that are applied in order before NUMBER_PATTERN is matched.
NORMALIZATIONS = {
    r"[−–]": "-",
    r"÷": "/",
    r"\s+": " ",
    r"^\$(.*)\$$": r"\1",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"\1/\2",
    r"^(-?) ?\(([^()]*)\)$": r"\1\2",
}


@dataclass(frozen=True)
class NumericAnswer:
    """A parsed number and its precision."""

    value: Fraction
    decimal_places: int | None  # None for a fraction, which must be exact
    text: str  # the normalised form, for display

    def matches_value(self, expected: Fraction) -> bool:
        """Return whether this is `expected`: exact, or rounded or truncated to enough digits."""
        if self.decimal_places is None:
            return self.value == expected
        min_decimal_places = get_min_decimal_places(expected)
        decimal_places = max(self.decimal_places, min_decimal_places)  # 0.8 may mean 0.80
        unit = Fraction(1, 10 ** min(decimal_places, MAX_DECIMAL_PLACES))
        if abs(self.value - expected) <= unit / 2:
            return True
        truncation_error = expected - self.value if expected > 0 else self.value - expected
        return self.decimal_places > min_decimal_places and 0 < truncation_error < unit

    def is_rounding_of(self, expected: Fraction) -> bool:
        """Return whether this is `expected` rounded to one or more decimal places."""
        if not self.decimal_places:
            return False
        return abs(self.value - expected) <= Fraction(1, 2 * 10**self.decimal_places)


def parse_number(source: str) -> NumericAnswer:
    """Parse a number such as 0.8, 4/5, 1 1/2, 80% or 0,8. `source` is never evaluated."""
    limits.enforce_limit(len(source), limits.MAX_DIGITS, "characters in a number")
    text = source.strip()
    for pattern, replacement in NORMALIZATIONS.items():
        text = re.sub(pattern, replacement, text)
    match = NUMBER_PATTERN.fullmatch(text)
    if not match:
        cause = (
            f"{source.strip()!r} is not a single number." if text else "There is no number here."
        )
        raise OlseduError(f"{cause} Give a decimal such as 1.25 or a fraction such as 5/4.")

    numerator = _parse_decimal(match["numerator"])
    denominator = _parse_decimal(match["denominator"] or "1")
    if denominator == 0:
        raise OlseduError(f"{text} divides by zero.")
    if match["percent"]:
        numerator = numerator.scaleb(-2)
    value = int(match["integer_part"] or 0) + Fraction(numerator) / Fraction(denominator)
    if match["sign"]:
        value = -value

    if match["denominator"]:
        return NumericAnswer(value, None, str(value).replace("-", MINUS))
    decimal_places = max(-int(numerator.as_tuple().exponent), 0)
    sign = MINUS if value < 0 else ""
    return NumericAnswer(value, decimal_places, f"{sign}{numerator.copy_abs():f}")


def _parse_decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", ".").replace(" ", ""))


def find_label(answer: str) -> str | None:
    """Return the label at the start of `answer`: "slope" in "slope = 4/5"."""
    match = LABEL_PATTERN.match(answer)
    return match[1] if match else None


def find_latex_label(answer: str) -> str | None:
    r"""Return the LaTeX left side of `answer`, which may be a label, b_{1}, or work, \sqrt{4}."""
    match = LATEX_LABEL_PATTERN.match(answer)
    return match[1] if match else None


def extract_result(answer: str) -> str:
    """Return the last side of `answer`, without its label: " 0.8" in "β = 4 / 5 = 0.8"."""
    return re.split("[=≈]", LABEL_PATTERN.sub("", answer))[-1]


@DEFAULT_OPTIONS.activate()  # an answer key stays exact, whatever the digits of its solutions
def format_answer(value: Fraction) -> str:
    """Format `value` as a short exact decimal, or else as a fraction and its rounded decimal."""
    text, _, is_exact = to_numeral(value)
    if is_exact and "/" not in text:
        return text
    return f"{value} ≈ {format_rounded(value)}".replace("-", MINUS)


def get_min_decimal_places(value: Fraction) -> int:
    """Return how many decimal places a rounding of `value` must keep.

    It is two, except that three significant figures always suffice and one does not.
    """
    magnitude = abs(to_float(value))
    if magnitude >= 100:
        return 0
    if magnitude >= 10:
        return 1
    if 0 < magnitude < 0.1:
        return 3
    return 2


def compute_tolerance(value: Fraction) -> Fraction:
    """Return the largest error of an accepted rounding of `value`."""
    return Fraction(1, 2 * 10 ** get_min_decimal_places(value))


def list_accepted_roundings(value: Fraction) -> list[Decimal]:
    """List the decimals that `matches_value` accepts for `value`, the most precise first.

    Any other decimal that it accepts is within FLOAT_TOLERANCE of one of these.
    """
    min_decimal_places = get_min_decimal_places(value)
    decimals = _list_nearest_decimals(value, MAX_DECIMAL_PLACES + 3)[:1]
    for decimal_places in range(MAX_DECIMAL_PLACES, min_decimal_places, -1):
        decimals += _list_nearest_decimals(value, decimal_places)
        decimals.append(_truncate_decimal(value, decimal_places))
    decimals += _list_nearest_decimals(value, min_decimal_places)
    return [decimal.normalize() for decimal in dict.fromkeys(decimals)]


def list_imprecise_roundings(value: Fraction) -> list[Decimal]:
    """List the roundings of `value` that have at least one decimal place, but too few."""
    return [
        decimal.normalize()
        for decimal_places in range(1, get_min_decimal_places(value))
        for decimal in _list_nearest_decimals(value, decimal_places)
        if decimal.normalize().as_tuple().exponent == -decimal_places  # 2.0 equals the integer 2
    ]


def _list_nearest_decimals(value: Fraction, decimal_places: int) -> list[Decimal]:
    """List the nearest decimal with `decimal_places`, or both neighbours in a tie."""
    lower, remainder = divmod(value.numerator * 10**decimal_places, value.denominator)
    nearest = []
    if 2 * remainder <= value.denominator:
        nearest.append(Decimal(lower).scaleb(-decimal_places))
    if 2 * remainder >= value.denominator:
        nearest.append(Decimal(lower + 1).scaleb(-decimal_places))
    return nearest


def _truncate_decimal(value: Fraction, decimal_places: int) -> Decimal:
    digits = abs(value.numerator) * 10**decimal_places // value.denominator
    return Decimal(-digits if value.numerator < 0 else digits).scaleb(-decimal_places)
