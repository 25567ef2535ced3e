"""Excel stores dates, times and percentages as numbers. A cell's number format says which."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from enum import Enum, auto

from olsedu.readers.workbooks.worksheet import Percentage, Value

EPOCH_1900, EPOCH_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
FICTITIOUS_LEAP_DAY = 60  # Excel counts a 29 February 1900
MAX_DURATION_DAYS = 10_000  # a larger number in a time format is a date, with only its time shown
MILLISECONDS_PER_DAY = 86_400_000

# Quoted and escaped text, padding, brackets other than [h], [m] and [s], and a second's fraction.
_IGNORED = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|(?<=s)\]?[.,]0+')


class NumberKind(Enum):
    """What a number format makes of a number."""

    NUMBER = auto()
    PERCENTAGE = auto()
    DATE = auto()
    TIME = auto()  # h:mm, which Excel displays modulo 24 hours
    DURATION = auto()  # [h]:mm


# The formats that a workbook uses without defining them, including the East Asian dates.
_BUILT_IN_FORMATS = {
    NumberKind.PERCENTAGE: {9, 10},
    NumberKind.DATE: {*range(14, 18), 22, *range(27, 32), 36, *range(50, 59)},
    NumberKind.TIME: {*range(18, 22), *range(32, 36), 45, 47},
    NumberKind.DURATION: {46},
}


def classify_format(format_id: int, format_codes: Mapping[int, str]) -> NumberKind:
    """Return the kind of a number format. `format_codes` has those that the workbook defines."""
    if format_id not in format_codes:
        kinds = (kind for kind, ids in _BUILT_IN_FORMATS.items() if format_id in ids)
        return next(kinds, NumberKind.NUMBER)
    code = _IGNORED.sub("", format_codes[format_id].lower()).partition(";")[0]
    if re.search("[0#?]|general|standard", code):  # so the m of "0 km" is not a month
        return NumberKind.PERCENTAGE if "%" in code else NumberKind.NUMBER
    if "[" in code:
        return NumberKind.DURATION
    if re.search("[hs]", code) and not re.search("y|mmm", code):
        return NumberKind.TIME
    return NumberKind.DATE if re.search("[ymd]", code) else NumberKind.NUMBER


def convert_number(number: float, kind: NumberKind, epoch: datetime) -> Value:
    """Return the value that `number` stands for in a format of this `kind`."""
    if kind is NumberKind.NUMBER:
        return number
    if kind is NumberKind.PERCENTAGE:
        return Percentage(number)
    try:
        elapsed = timedelta(milliseconds=round(number * MILLISECONDS_PER_DAY))
        is_time = kind is NumberKind.TIME and abs(number) < MAX_DURATION_DAYS
        if is_time or kind is NumberKind.DURATION or 0 <= number < 1:
            return elapsed
        if epoch == EPOCH_1900 and 0 < number < FICTITIOUS_LEAP_DAY:
            elapsed += timedelta(days=1)
        return epoch + elapsed
    except OverflowError, ValueError:
        return "#####"  # as Excel displays a number that is no date
