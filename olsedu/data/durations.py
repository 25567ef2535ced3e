"""Times of day and durations in text, such as 1:30 PM or 26:15:00, as timedelta64 values."""

import re
from collections.abc import Sequence
from decimal import Decimal

from olsedu.data.literals import CellError, is_time

SECOND = 1_000_000  # microseconds
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND
MIN_CLOCK_HOUR = 6  # a column that never reaches 6:00 is unlikely to hold times of day

_CLOCK_TIME = re.compile(
    r"(?P<sign>[-+−])?(?P<first>[0-9]{1,9}):(?P<second>[0-5][0-9])(?::(?P<third>[0-5][0-9]))?"
    r"(?:[.,](?P<fraction>[0-9]{1,12}))?"
)
_DAYS_AND_TIME = re.compile(r"([-+]?[0-9]{1,7}) days?(?:,? \+?([0-9]+:[0-9]{2}:.+))?")
_TWELVE_HOUR = re.compile(
    r"(?i)(0?[0-9]|1[0-2])(?:\.([0-9]{2})|((?::[0-9.,]+){0,2}))\s?([ap])\.?m\.?"
)
_HOURS_AND_MINUTES = re.compile(r"(?i)([0-9]{1,7}) ?h ?([0-9]{2})")  # 9h30
_AMOUNT = r"([0-9]{1,7}(?:\.[0-9]{1,12})?) ?"
_WITH_UNITS = re.compile(
    rf"(?i)(?:PT)?(?:{_AMOUNT}w(?:ks?|eeks?),? ?)?(?:{_AMOUNT}d(?:ays?)?,? ?)?"
    rf"(?:{_AMOUNT}h(?:rs?|ours?)?,? ?)?(?:{_AMOUNT}m(?:ins?|inutes?)?,? ?)?"
    rf"(?:{_AMOUNT}s(?:ecs?|econds?)?)?(?:(?<=[a-z])\.)?"
)
_UNIT_LENGTHS = (7 * DAY, DAY, HOUR, MINUTE, SECOND)  # of the groups of _WITH_UNITS
# 12m may be millions or metres, 2d a code, 1990s a decade, and 9.30 h a time of day.
_UNCERTAIN_UNIT = re.compile(r"(?i)[0-9.]+(?: ?m|[ds])\.?|[0-9]+\.[0-5][0-9] ?h")

# Words in a column's name that show whether 9:58 is h:mm or mm:ss.
_HOUR_NAME = re.compile(r"\b(h+ mm|h|hrs?|hours?)\b")
_MINUTE_NAME = re.compile(r"\b(m+ ss|mins?|minutes?|secs?|seconds?)\b")
_CLOCK_NAME = re.compile(r"\b(clock|start|arriv|depart|bed|wake|sleep|sunrise|sunset|of day)")
_DURATION_NAME = re.compile(
    r"\b(dur|elapsed|length|pace|laps?\b|split|race|run|mile|swim|song|track|finish|wait"
    r"|[0-9]+(k|km|m)\b)"
)


def is_duration(cell: str) -> bool:
    """Return whether cell has the form of a time or a duration, valid or not."""
    if is_time(cell):
        return True
    match = _WITH_UNITS.fullmatch(cell)
    has_several_units = match is not None and len(list(filter(None, match.groups()))) > 1
    return has_several_units or bool(
        _TWELVE_HOUR.fullmatch(cell) or _HOURS_AND_MINUTES.fullmatch(cell)
    )


def has_time_units(cell: str) -> bool:
    """Return whether cell is an amount such as '45m' or '2 days', a duration only among others."""
    return bool(_WITH_UNITS.fullmatch(cell) or _DAYS_AND_TIME.fullmatch(cell))


def is_duration_column(words: Sequence[str]) -> bool:
    """Return whether all of words have time units, and some unit can only be one: '30 min'."""
    return all(map(has_time_units, words)) and not all(map(_UNCERTAIN_UNIT.fullmatch, words))


def parse_durations(name: str, cells: Sequence[str], notes: list[str]) -> dict[str, int]:
    """Return each cell in microseconds; raise CellError for one that is invalid or ambiguous."""
    leading_unit = _infer_leading_unit(name, cells, notes)
    durations = {}
    for cell in cells:
        if (duration := _parse_duration(cell, leading_unit)) is None:
            raise CellError(
                cell,
                "which is not a valid time. Write times as h:mm:ss, such as 9:58:00. If the column "
                "is a category, put it inside factor() in the formula.",
            )
        durations[cell] = duration
    return durations


def _infer_leading_unit(name: str, cells: Sequence[str], notes: list[str]) -> int:
    """Return the unit of the 9 in 9:58, which is HOUR or MINUTE."""
    times = [match for cell in cells if (match := _CLOCK_TIME.fullmatch(cell))]
    short_times = [time for time in times if not time["third"]]
    if not short_times:
        return HOUR
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
    leading_fields = [int(time["first"]) for time in short_times]
    if any(time["fraction"] for time in short_times):
        unit = MINUTE
    elif _HOUR_NAME.search(words) or any(map(_TWELVE_HOUR.fullmatch, cells)):
        unit = HOUR
    elif _MINUTE_NAME.search(words):
        unit = MINUTE
    elif _is_time_of_day(words, leading_fields, [int(t["first"]) for t in times if t["third"]]):
        unit = HOUR
    else:
        raise CellError(
            short_times[0].string,
            "which could be hours and minutes, or minutes and seconds. Add (h:mm) or (mm:ss) to "
            "the column's name, or write times as h:mm:ss. If the column is a category, put it "
            "inside factor() in the formula.",
        )
    if unit == HOUR:
        notes.append(
            "times such as 9:58 were read as hours and minutes; for minutes and seconds, "
            "add (mm:ss) to the column's name"
        )
    else:
        notes.append("times such as 9:58 were read as minutes and seconds")
    return unit


def _is_time_of_day(name_words: str, leading_fields: Sequence[int], hours: Sequence[int]) -> bool:
    """Return whether a column reads as a 24-hour clock. `hours` come from its h:mm:ss cells."""
    if max(leading_fields) > 24:
        return False
    if _CLOCK_NAME.search(name_words):
        return True
    # Race results write 21:30 for minutes and seconds beside 1:02:10.
    if hours and max(hours) < MIN_CLOCK_HOUR:
        return False
    return max(leading_fields) >= MIN_CLOCK_HOUR and not _DURATION_NAME.search(name_words)


def _parse_duration(cell: str, leading_unit: int) -> int | None:
    if match := _DAYS_AND_TIME.fullmatch(cell):  # the sign belongs to the days alone
        time = _parse_clock_time(match[2] or "0:00", HOUR)
        return None if time is None else int(match[1]) * DAY + time
    if match := _TWELVE_HOUR.fullmatch(cell):
        hour = int(match[1]) % 12 + (12 if match[4].lower() == "p" else 0)
        minutes = match[3] or f":{match[2] or '00'}"
        return _parse_clock_time(f"{hour}{minutes}", HOUR)
    if match := _HOURS_AND_MINUTES.fullmatch(cell):
        return _parse_clock_time(f"{match[1]}:{match[2]}", HOUR)
    if match := _WITH_UNITS.fullmatch(cell):
        amounts = zip(match.groups("0"), _UNIT_LENGTHS, strict=True)
        return round(sum(Decimal(amount) * unit for amount, unit in amounts))
    return _parse_clock_time(cell, leading_unit)


def _parse_clock_time(cell: str, leading_unit: int) -> int | None:
    if not (match := _CLOCK_TIME.fullmatch(cell)):
        return None
    unit = HOUR if match["third"] else leading_unit
    duration = int(match["first"]) * unit + int(match["second"]) * unit // 60
    duration += int(match["third"] or 0) * SECOND
    duration += round(Decimal(f"0.{match['fraction'] or 0}") * SECOND)
    return -duration if match["sign"] in ("-", "−") else duration
