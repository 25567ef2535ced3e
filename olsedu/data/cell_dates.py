"""Dates in text, such as 2024-01-31 or 31 Jan 2024, as datetime64 values."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import numpy as np

from olsedu.core.types import Array
from olsedu.data.literals import CellError, is_date

_DATE_FORMATS = ["%Y/%m/%d", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y"]
_DATE_FORMATS += ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d%b%Y", "%b %d, %Y", "%B %d, %Y"]
_TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def parse_dates(texts: Sequence[str], cells: Sequence[str]) -> Array:
    """Return texts as dates; raise CellError unless all of cells parse in exactly one way."""
    advice = "Write dates as year-month-day, such as 2024-01-31."
    if non_dates := [cell for cell in cells if not is_date(cell)]:
        raise CellError(non_dates[0], f"which is not a date like the others. {advice}")
    best, *others = sorted(_parse_in_each_format(cells), key=len, reverse=True)
    if len(best) < len(cells):
        raise CellError(cells[len(best)], f"which cannot be read as a date for certain. {advice}")
    for other in others:
        if len(other) == len(best) and other != best:
            cell = next(c for c, a, b in zip(cells, best, other, strict=True) if a != b)
            raise CellError(cell, f"which could have the day or the month first. {advice}")
    by_text = dict(zip(cells, best, strict=True))
    return narrow_to_days(np.array([by_text.get(text) for text in texts], "datetime64[us]"))


def narrow_to_days(timestamps: Array) -> Array:
    """Return timestamps as datetime64[D] if none has a time of day, and otherwise unchanged."""
    days = timestamps.astype("datetime64[D]")
    return days if np.array_equal(days, timestamps, equal_nan=True) else timestamps


def _parse_in_each_format(cells: Sequence[str]) -> list[list[datetime]]:
    """For each candidate format, return the dates of the cells before the first that fails."""
    with suppress(ValueError, OverflowError):
        _parse_iso_date(cells[0])
        return [_parse_until_error(_parse_iso_date, cells)]
    formats = (partial(_parse_date, day + time) for day in _DATE_FORMATS for time in _TIME_FORMATS)
    return [_parse_until_error(parse, cells) for parse in formats]


def _parse_until_error(parse: Callable[[str], datetime], cells: Sequence[str]) -> list[datetime]:
    dates = []
    with suppress(ValueError, OverflowError):
        for cell in cells:
            dates.append(parse(cell))
    return dates


def _parse_date(date_format: str, cell: str) -> datetime:
    return datetime.strptime(cell, date_format)


def _parse_iso_date(cell: str) -> datetime:
    """Parse an ISO 8601 date or timestamp. One with an offset is converted to UTC."""
    timestamp = datetime.fromisoformat(cell)
    return timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp
