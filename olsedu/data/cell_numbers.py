"""A column of numerals: its decimal mark, its values, and notes on how it was parsed."""

import math
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from olsedu.core import limits
from olsedu.core.types import Array
from olsedu.data.literals import (
    CellError,
    Number,
    count_decimal_marks,
    is_number,
    parse_number,
    quote_text,
)

MAX_EXACT_INTEGER = 2**53  # float64 holds every integer up to this
MAX_SCANNED_CELLS = 5000  # distinct ones; past this, a sample represents the column

_NOTED_MARKERS = ("none", "*", ":")
_INFINITY = re.compile(r"[-+−]?(inf|infinity|∞)", re.IGNORECASE)


@dataclass(frozen=True)
class CellConventions:
    """How a file writes decimals and missing values, as far as is known beyond one column."""

    explicit_mark: str | None = None  # the decimal mark that the caller gave
    inferred_mark: str | None = None  # the decimal mark of the other columns
    points_are_decimal: bool = True  # the default, where there is no evidence
    has_flags: bool = False  # the file has Eurostat's ':', so 12.3 p is a number with a flag
    na_values: tuple[str, ...] = ()

    @cached_property
    def na_numbers(self) -> dict[float, str]:
        """Those of na_values that are numbers, by value, so that -99 matches -99.0."""
        na_numbers = {}
        for text in self.na_values:
            mark = (self.explicit_mark or self.inferred_mark or ".") if "," in text else "."
            number = parse_number(text, mark) or parse_number(text, ",")
            if number:
                na_numbers[float(number.digits)] = text
        return na_numbers


def infer_decimal_mark(texts: Collection[str], conventions: CellConventions) -> str | None:
    """Return the decimal mark of texts, or else of the file. None means that it is ambiguous."""
    if conventions.explicit_mark:
        return conventions.explicit_mark
    sample = list(islice(texts, MAX_SCANNED_CELLS))
    if mark_counts := count_decimal_marks(sample):
        mark, other_mark = sorted(".,", key=mark_counts.__getitem__, reverse=True)
        # Among 1.234 and 2.345, one 3,5 is a typing error. It does not make thousands of the rest.
        other_count = sum(other_mark in text for text in sample)
        if conventions.inferred_mark == other_mark:
            other_count += 1
        is_outlier = mark_counts[mark] == 1 and mark != conventions.inferred_mark
        return other_mark if is_outlier and other_count > 1 else mark
    if conventions.inferred_mark:
        return conventions.inferred_mark
    ambiguous = [text for text in texts if "," in text and is_number(text)]
    if not ambiguous:
        return "." if conventions.points_are_decimal else None
    # Whoever writes 950 and not 950,000 would write 1,2 and not 1,200.
    if any(text.endswith("0") for text in ambiguous) and any(map(str.isdigit, texts)):
        return "."
    return None


def create_number_array(
    texts: Sequence[str], numbers: Mapping[str, Number], mark: str | None
) -> Array:
    """Return the value of each text; raise CellError for mixed units or an ambiguous mark."""
    # A bare 0 is the same in every unit.
    units = {n.unit: text for text, n in list(numbers.items())[::-1] if text != "0"}
    if len(units.keys() - {""}) > 1 or {"", "%"} <= units.keys():
        first, second = sorted(units, reverse=True)[:2]
        advice = "Write the whole column in one unit."
        raise CellError(units[first], f"but also {quote_text(units[second])}. {advice}")
    floats = {}
    for text, (digits, _) in numbers.items():
        other = parse_number(text, ",") if mark is None else None
        if other and other.digits != digits:
            raise CellError(
                text,
                f"which is {digits} if the decimal mark is a point and {other.digits} if it is a "
                "comma. Say which, with decimal='.' or decimal=',' when reading the file "
                "(--decimal on the command line).",
            )
        floats[text] = _parse_float(text, digits)
    values = np.array([floats.get(text, math.nan) for text in texts])
    if (np.abs(values) >= MAX_EXACT_INTEGER).any():
        integers = _create_integer_array(texts, numbers)
        return values if integers is None else integers
    return values


def _create_integer_array(texts: Sequence[str], numbers: Mapping[str, Number]) -> Array | None:
    """Return texts as exact integers, or None if any of numbers is not an integer."""
    integers = {}
    for text, number in numbers.items():
        match = re.fullmatch(r"([-+]?\d+)(\.0*)?", number.digits)
        if not match:
            return None
        integers[text] = int(match[1])
    values = [integers.get(text) for text in texts]
    fits_int64 = all(value is not None and -(2**63) <= value < 2**63 for value in values)
    return np.array(values, np.int64 if fits_int64 else object)


def _parse_float(text: str, digits: str) -> float:
    value = float(digits)
    if len(digits) > limits.MAX_DIGITS and sum(map(str.isdigit, digits)) > limits.MAX_DIGITS:
        raise CellError(text, f"which is past the limit of {limits.MAX_DIGITS} digits. Round it.")
    underflows = abs(value) < sys.float_info.min and re.match(r"[^eE]*[1-9]", digits)
    if math.isinf(value) or underflows:
        raise CellError(
            text,
            f"which is past the limit on exponents, ±{limits.MAX_EXPONENT}. Use other units.",
        )
    return value


def describe_number_parsing(
    numbers: Mapping[str, Number],
    markers: Sequence[str],
    mark: str | None,
    conventions: CellConventions,
) -> list[str]:
    """Return notes on the interpretations of a numeric column that a user might not expect."""
    symbols = dict.fromkeys(":" if text.startswith(":") else text for text in markers)
    notes = [f"{s!r} was read as missing" for s in symbols if s.lower() in _NOTED_MARKERS]
    if any(n.unit == "%" for n in numbers.values()):
        notes.append("percentages were read as fractions, so that 12% is 0.12")
    if not conventions.explicit_mark:
        grouping_mark = "." if mark == "," else ","
        grouped = list(
            islice((text for text in numbers if grouping_mark in text), MAX_SCANNED_CELLS)
        )
        if grouped and not count_decimal_marks(grouped):
            notes.append(f"{grouping_mark!r} was read as separating thousands")
        if mark == "," and conventions.inferred_mark == ".":
            notes.append("',' was read as the decimal mark")
    return notes


def describe_non_number(words: Sequence[str], mark: str | None) -> str:
    """Return the clause of a CellError for words in a numeric column."""
    if _INFINITY.fullmatch(words[0]):
        return "and no line passes through infinity. Correct it, or empty the cell."
    if is_number(words[0]):
        return f"but its decimal mark is {mark or '.'!r}. Write every number with the same mark."
    others = f" (nor is {quote_text(words[1])})" if len(words) > 1 else ""
    return (
        f"which is not a number{others}. Correct it or, if it means a missing value, list it in "
        "na_values= (--na-values on the command line). If the column is a category, put it inside "
        "factor() in the formula."
    )
