"""Numbers written with more than digits: grades such as 3+, and amounts such as 12k or 170 cm."""

import re
from collections.abc import Mapping, Sequence

from olsedu.data.literals import CellError, Number

MAX_GRADES = 12  # on a scale such as 1, 2, 3+
MAX_DOSE_LEVELS = 6  # 5 mg and 10 mg are levels; more amounts than this are measurements

_INTERVAL = re.compile(
    r"(?i)(?:[<>≤≥]=?|under|over|less than|more than) ?(\d{1,9})"
    r"|(\d{1,9}) ?(?:\+|or (?:more|less|fewer))|(\d{1,9}) ?(?:-|–|to) ?\d+"
)
_AMOUNT = re.compile(r"([-−]?\d[\d.,]*+) ?([^\W\d_]{1,8}|°[CF]?)")
_ABBREVIATED = re.compile(
    r"(?i)[-+−~]?(?:[A-Z]{0,2}\$|[€£¥₹])? ?[-−]?\.?\d[\d.,]*+\s?"
    r"(?:[kmbt]|mm|[mbt]n|[mb]ln|mil|bil|mio|mrd|tsd|thousand|(?:m|b|tr)illion|lakh|crore)"
    r"s?\.?(?: ?[$€£¥₹])?"
)


def is_ordinal_scale(numbers: Mapping[str, Number], words: Sequence[str]) -> bool:
    """Return whether a column is like 0, 1, 2, 3+: a few integers, then intervals beyond them."""
    if not 0 < len(numbers) <= MAX_GRADES or not all(re.fullmatch(r"\d\d?", n) for n in numbers):
        return False
    grades = sorted(map(int, numbers))
    intervals = [_INTERVAL.fullmatch(word) for word in words]
    edges = [int(interval[interval.lastindex or 0]) for interval in intervals if interval]
    is_lone_range = (
        len(intervals) == 1 and intervals[0] and intervals[0][3]
    )  # 4-5 may be a typing error for 4.5
    return (
        len(edges) == len(words)
        and not is_lone_range
        and grades[-1] - grades[0] <= len(grades)
        and not any(grades[0] < edge < grades[-1] for edge in edges)
    )


def find_abbreviated(words: Sequence[str]) -> list[str]:
    """Return the words such as 12k or $1.2M. Among codes such as 1A, 1B is not a billion."""
    if any(re.fullmatch(r"\d+[ACDac]", word) for word in words):
        return []
    return list(filter(_ABBREVIATED.fullmatch, words))


def reject_measurements(words: Sequence[str], row_count: int) -> None:
    """Raise CellError for words such as 170 cm and 165 cm, which are not levels of a category."""
    amounts = [_AMOUNT.fullmatch(word) for word in words[:1000]]
    units = {amount[2] for amount in amounts if amount}
    is_varied = len(words) > min(
        MAX_DOSE_LEVELS, max(row_count / 2, 2)
    )  # a category's levels recur
    # 500 g and 1.2 kg are amounts in two units, where 1a and 2b are codes.
    has_units = len(units) == 1 or (len(units) <= 3 and any(" " in word for word in words))
    if all(amounts) and has_units and is_varied:
        raise CellError(
            words[0],
            "which is not a plain number. Write the numbers alone, with their unit in the column's "
            "name. If the column is a category, put it inside factor() in the formula.",
        )
