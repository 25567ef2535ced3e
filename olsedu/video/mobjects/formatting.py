"""Numbers and names as text that is short enough for a video."""

from fractions import Fraction

from olsedu.core.numerals import MINUS, SUPERSCRIPTS, Number, Numeral, round_to_digits, to_numeral
from olsedu.core.text import escape_controls

SIGNIFICANT_DIGITS = 4


def figure(number: Number, digits: int = SIGNIFICANT_DIGITS) -> str:
    """Return `number` rounded for display: 0.7476, 35,904 or 1.235 × 10¹²."""
    return _to_compact_numeral(number, digits).text


def equals(number: Number) -> str:
    """Return `figure(number)` after = if it is exact, and after ≈ if it is rounded."""
    text, _, is_exact = _to_compact_numeral(number)
    return f"= {text}" if is_exact else f"≈ {text}"


def format_operand(number: Number) -> str:
    """Return `figure(number)`, in parentheses if it is negative."""
    return f"({figure(number)})" if number < 0 else figure(number)


def _to_compact_numeral(number: Number, digits: int = SIGNIFICANT_DIGITS) -> Numeral:
    numeral = to_numeral(number, digits, fractions=False)
    _, value, is_exact = numeral
    if not value or Fraction(1, 10_000) <= abs(value) < 10_000:
        return numeral
    if 1 < abs(value) < 10 ** (2 * digits):
        return numeral._replace(text=f"{round(value):,}".replace("-", MINUS))
    rounded = round_to_digits(value, digits)
    mantissa, exponent = f"{rounded:e}".split("e")
    text = f"{mantissa.replace('-', MINUS)} {format_power_of_ten(int(exponent))}"
    return Numeral(text, Fraction(rounded), is_exact and rounded == value)


def format_power_of_ten(exponent: int) -> str:
    """Return a multiplier such as "× 10¹²"."""
    return f"× 10{str(exponent).translate(SUPERSCRIPTS)}"


def unquote_term(term: str) -> str:
    """Return a key of `fit.coef` without a formula's backticks."""
    return escape_controls(term).replace("`", "")


def short(name: str, max_length: int = 30) -> str:
    """Return `unquote_term(name)` truncated to `max_length`. `DisplayNames` never truncates."""
    text = unquote_term(name)
    if len(text) <= max_length:
        return text
    # Both ends are kept, since the names of related columns often differ at the end.
    suffix_length = (max_length - 1) // 3
    prefix_length = max_length - 1 - suffix_length
    return f"{text[:prefix_length]}…{text[len(text) - suffix_length :]}"
