"""Dates and times in SPSS, Stata and SAS, which are counts that a display format interprets."""

import re

import numpy as np

from olsedu.core.types import Array
from olsedu.readers.typed.columns import SECONDS_PER_DAY, TypedColumn, create_time_column

# Each epoch is in seconds since 1970. Stata and SAS both count from 1960.
SPSS_EPOCH = int(np.datetime64("1582-10-14", "s").astype(int))
EPOCH_1960 = int(np.datetime64("1960-01-01", "s").astype(int))
MAX_TIME_SECONDS = 366 * SECONDS_PER_DAY  # a larger count is a date, with only its time shown
MAX_MONTHS = 120_000  # beyond year 9999 in both directions, and far from any overflow

# WKDAY and MONTH hold 1 to 7 and 1 to 12, and are not dates.
_SPSS_DATE = re.compile(r"[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR")
_SPSS_DURATION = re.compile(r"[DM]?TIME")

_SAS_DATETIME = re.compile(
    r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|WEEKV|YEAR|YYQC)|NLDATM.*|[A-Z]{3}DFDT"
    r"|(B|E|IS)8601(DN|DT|DX|DZ|LX)"
)
_SAS_DATE = re.compile(
    r"DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|YEAR|YYMON|NENGO|MINGUO"
    r"|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|WEEK(DAT[EX]|DAY|[UVW])|YYWEEK[UVW]"
    r"|WORDDAT[EX]|HE?B?DATE|PDJUL[GI]|NLDATE.*|[A-Z]{3}DF(DD|DE|DN|DWN|MN|MY|WDX|WKX)"
    r"|(B|E|IS)8601DA"
)
_SAS_DURATION = re.compile(r"TIME|TIMEAMPM|HHMM|HOUR|MMSS|NLTIM.*|(B|E|IS)8601(TM|TX|TZ|LZ)")

_STATA_FORMAT = re.compile(r"%-?(?:t([cCdwmqh])|(d))(.*)")  # %ty is a year, and stays one
_STATA_TIME_ONLY = re.compile(r"([Hh][Hh]|MM|mm|SS|ss+|\.s+|[AaPp]\.?[Mm]\.?|[-:._ ,])+")
_STATA_MONTHS_PER_PERIOD = {"m": 1, "q": 3, "h": 6}
_STATA_WEEKS_PER_YEAR = 52  # the last week takes the spare days

# A leap second preceded the first day of each of these months.
_LEAP_MONTHS = """
    1972-07 1973-01 1974-01 1975-01 1976-01 1977-01 1978-01 1979-01 1980-01 1981-07 1982-07 1983-07
    1985-07 1988-01 1990-01 1991-01 1992-07 1993-07 1994-07 1996-01 1997-07 1999-01 2006-01 2009-01
    2012-07 2015-07 2017-01
"""


def convert_spss_times(name: str, counts: Array, display_format: str) -> TypedColumn | None:
    """Return the dates or durations that `counts` stand for, or None for any other format."""
    format_name = _remove_width(display_format)
    if _SPSS_DATE.fullmatch(format_name):
        # Near 1.4e10 seconds a float resolves only 2 microseconds.
        return create_time_column(name, np.round(counts + SPSS_EPOCH, 5), is_date=True)
    if _SPSS_DURATION.fullmatch(format_name):
        return create_time_column(name, counts, is_date=False)
    return None


def convert_sas_times(name: str, counts: Array, display_format: str) -> TypedColumn | None:
    """Return the dates or durations that `counts` stand for, or None for any other format."""
    format_name = _remove_width(display_format)
    if _SAS_DATETIME.fullmatch(format_name):
        return create_time_column(name, counts + EPOCH_1960, is_date=True)
    if _SAS_DATE.fullmatch(format_name):
        return create_time_column(name, counts * SECONDS_PER_DAY + EPOCH_1960, is_date=True)
    if _SAS_DURATION.fullmatch(format_name):
        return create_time_column(name, counts, is_date=False)
    return _convert_time_of_day(name, counts) if format_name == "TOD" else None


def convert_stata_times(name: str, counts: Array, display_format: str) -> TypedColumn | None:
    """Return the dates or durations that `counts` stand for, or None for any other format.

    A week, month, quarter or half-year becomes its first day.
    """
    if not (match := _STATA_FORMAT.fullmatch(display_format)):
        return None
    unit, details = match[1] or match[2], match[3]
    if unit in "cC":
        seconds = _remove_leap_seconds(counts / 1000) if unit == "C" else counts / 1000
        if _STATA_TIME_ONLY.fullmatch(details):
            return _convert_time_of_day(name, seconds)
        seconds = seconds + EPOCH_1960
    elif unit == "d":
        seconds = counts * SECONDS_PER_DAY + EPOCH_1960
    elif unit == "w":
        years, weeks = np.divmod(np.floor(counts), _STATA_WEEKS_PER_YEAR)
        seconds = _convert_months(12 * years) + 7 * weeks * SECONDS_PER_DAY
    else:
        seconds = _convert_months(np.floor(counts) * _STATA_MONTHS_PER_PERIOD[unit])
    return create_time_column(name, seconds, is_date=True)


def _remove_width(display_format: str) -> str:
    """Return DATETIME for DATETIME23.2."""
    return display_format.upper().rstrip("0123456789.")


def _convert_time_of_day(name: str, seconds: Array) -> TypedColumn:
    if (np.abs(seconds) > MAX_TIME_SECONDS).any():
        return create_time_column(name, seconds + EPOCH_1960, is_date=True)
    return create_time_column(name, seconds, is_date=False)


def _convert_months(months: Array) -> Array:
    """Return, in seconds since 1970, the start of each month counted from January 1960."""
    offsets = np.nan_to_num(months).clip(-MAX_MONTHS, MAX_MONTHS).astype(np.int64).astype("m8[M]")
    seconds = (np.datetime64("1960-01") + offsets).astype("M8[s]").astype(np.int64)
    return np.where(np.isnan(months), np.nan, seconds)


def _remove_leap_seconds(seconds: Array) -> Array:
    """Convert seconds since 1960 that include leap seconds to seconds that do not."""
    midnights = np.array(_LEAP_MONTHS.split(), "M8[s]").astype(np.int64) - EPOCH_1960
    leap_seconds = midnights + np.arange(len(midnights))  # on the clock that counts them
    return np.asarray(seconds - np.searchsorted(leap_seconds, seconds, side="right"))
