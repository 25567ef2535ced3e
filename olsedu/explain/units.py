"""A lecturer's units inside sentences."""

import re

from olsedu.core.numerals import format_rounded

PERCENT_UNITS = ("%", "percent", "per cent")
CURRENCY_SIGNS = ("$", "£", "€", "¥", "₹")
IRREGULAR_SINGULARS = {"inches": "inch", "feet": "foot", "people": "person", "lbs": "lb"}
# These count in multiples, so that one of them is not their singular.
_MULTIPLE = re.compile(r"\b(hundreds|thousands|millions|billions)\b|0s\b", re.IGNORECASE)


def format_one_unit(unit: str) -> str:
    """Return what follows "each extra": "1,000 lb", "year" or "$1"."""
    if unit in PERCENT_UNITS:
        return "percentage point"
    if unit in CURRENCY_SIGNS:
        return f"{unit}1"
    if _MULTIPLE.search(unit):
        return f"unit ({unit})"
    first_word, separator, rest = unit.partition(" ")
    if re.fullmatch(r"[a-z]{2,}[^su]s", first_word) or first_word in IRREGULAR_SINGULARS:
        first_word = IRREGULAR_SINGULARS.get(first_word, first_word.removesuffix("s"))
    return first_word + separator + rest


def format_amount(
    value: float, unit: str | None, digits: int = 4, is_difference: bool = False
) -> str:
    """Return "5.3 mpg", "$5.3" or "5.3 × 1,000 lb"."""
    number = format_rounded(value, digits)
    if unit is None:
        return number
    if unit in PERCENT_UNITS:
        return f"{number} percentage points" if is_difference else f"{number}%"
    if unit in CURRENCY_SIGNS and value >= 0:
        return unit + number
    if _MULTIPLE.search(unit) or unit in CURRENCY_SIGNS:
        return f"{number} ({unit})"
    is_quantity = unit[0].isdigit() or unit[0] in CURRENCY_SIGNS
    return f"{number} × {unit}" if is_quantity else f"{number} {unit}"
