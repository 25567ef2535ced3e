"""The syntax of one cell: a number, a date, a time or a missing-value marker."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NA_STRINGS = frozenset(
    [
        "",
        ".",
        "NA",
        "N/A",
        "n/a",
        "N.A.",
        "n.a.",
        "<NA>",
        "#N/A",
        "#NULL!",
        "NaN",
        "nan",
        "NaT",
        "NULL",
        "null",
    ]
)
# Among words these may be levels (None, Low, High), so they are missing only among numbers.
_MISSING_MARKER = re.compile(
    r"|[-–—.…?]+|\.[a-z]|\\N|[#<]?n[./]? ?a[.>]?|-?nan|null|none|missing"
    r"|\*|:(?: ?@?[bcdefmnprsuz]{1,3})?",  # Minitab; Eurostat, perhaps with flags
    re.IGNORECASE,
)
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹]"
_NUMBER = r"""(?x)
    (?P<bracket>\()? (?P<sign>[-+])? (?:(?P<prefix>CURRENCY)\ *(?(sign)|(?P<late_sign>-)?))?
    (?=MARK?[0-9])
    (?P<integer> [0-9]*+
        | [1-9][0-9]{0,2} (?P<grouping>[GROUPING\ '’]) (?:[0-9]{3}(?P=grouping))* [0-9]{3}
        | [1-9][0-9]? , (?:[0-9]{2},)+ [0-9]{3} )  # lakhs and crores
    (?:MARK(?P<fraction>[0-9]*+))? (?P<exponent>[eE][-+]?[0-9]++)?
    (?(prefix)|(?:\ ?(?P<suffix>CURRENCY|%))?) (?(bracket)\))
""".replace("CURRENCY", _CURRENCY)
_NUMBER_BY_MARK = {
    mark: re.compile(_NUMBER.replace("MARK", re.escape(mark)).replace("GROUPING", grouping))
    for mark, grouping in (".,", ",.")
}
_ACCOUNTING = re.compile(rf"({_CURRENCY}) *(?:-|\((.+)\))|- *({_CURRENCY})")
_SUPERSCRIPT = re.compile("[²³¹⁰-₟①-⓿]")
_DATE = re.compile(
    r"(?i)(\d{1,4}([-/.])\d\d?\2\d{1,4}"
    r"|(\d\d?[- ]?)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
    r"(?(3)[- ]?| \d\d?,? )\d\d(\d\d)?)([T ]\d\d?:\d\d.{0,20})?"
)
_TIME = re.compile(
    r"(?i)[-+−]?([0-9]+ days?,? \+?)?[0-9]+:[0-9]{2}(:[0-9]{2})?([.,][0-9]+)?"
    r"(\s?([ap]\.?m\.?|h|z|utc|gmt|\+[0-9]{2}:?[0-9]{2}))?"
)


class CellError(Exception):
    """A cell cannot be parsed. args is the cell, then a clause with the cause and the remedy."""


class Number(NamedTuple):
    """A number as Python writes it, and the currency or percent sign that came with it."""

    digits: str
    unit: str


def quote_text(text: str, max_length: int = 60) -> str:
    """Return the repr of text for a message, truncated to max_length characters."""
    return repr(text if len(text) <= max_length else text[: max_length - 1] + "…")


def normalize_cell(cell: str) -> str:
    """Return cell in Unicode NFC, without leading and trailing whitespace."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip("\ufeff\u200b")
    return cell.strip()


def normalize_cells(cells: Sequence[str]) -> list[str]:
    """Apply normalize_cell to each of cells, with a fast path for ASCII."""
    return list(map(str.strip if "".join(cells).isascii() else normalize_cell, cells))


def is_missing_marker(cell: str) -> bool:
    """Return whether cell denotes a missing value in a column of numbers or dates."""
    return cell in NA_STRINGS or bool(_MISSING_MARKER.fullmatch(cell))


def parse_number(cell: str, mark: str) -> Number | None:
    """Parse cell with this decimal mark, or return None. '(1,234.5)' is −1234.5; '12%' is 0.12."""
    if not cell.isascii():
        if _SUPERSCRIPT.search(cell):
            return None  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    match = _NUMBER_BY_MARK[mark].fullmatch(cell) or _match_accounting_format(cell, mark)
    if not match:
        return None
    bracket, sign, prefix, late_sign, integer, grouping, fraction, exponent, suffix = match.groups(
        ""
    )
    if bracket and (sign or late_sign):
        return None
    integer = integer.replace(grouping or ",", "")
    if suffix == "%":  # moving the decimal mark is exact, where dividing a float by 100 is not
        integer = integer.zfill(3)
        integer, fraction = integer[:-2], integer[-2:] + fraction
    digits = ("-" if bracket else sign + late_sign) + integer
    if fraction:
        digits += f".{fraction}"
    return Number(digits + exponent, prefix + suffix)


def _match_accounting_format(cell: str, mark: str) -> re.Match[str] | None:
    """Excel's Accounting format writes zero as '$ -', and a loss as '$ (50)'."""
    if match := _ACCOUNTING.fullmatch(cell):
        prefix, loss, suffix = match.groups("")
        numeral = f"({prefix}{loss})" if loss else f"{prefix}0{suffix}"
        return _NUMBER_BY_MARK[mark].fullmatch(numeral)
    return None


def is_number(cell: str) -> bool:
    """Return whether cell is a number with either decimal mark."""
    return bool(parse_number(cell, ".") or parse_number(cell, ","))


def count_decimal_marks(cells: Iterable[str]) -> Counter[str]:
    """Count the evidence for each decimal mark: 0 from 1,234, 1 from 1.5, and 2 from 1,234.5."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in ".," if parse_number(cell, mark)]
            if len(marks) == 1:
                votes[marks[0]] += cell.count(".") + cell.count(",")
    return votes


def is_date(cell: str) -> bool:
    """Return whether cell has the form of a date, valid or not."""
    return bool(_DATE.fullmatch(cell))


def is_time(cell: str) -> bool:
    """Return whether cell has the form of a time such as 9:58, valid or not."""
    return ":" in cell and bool(_TIME.fullmatch(cell))


def is_figure(cell: str) -> bool:
    """Return whether cell is a figure: a number, a date or a time."""
    return cell.isdecimal() or is_number(cell) or is_date(cell) or is_time(cell)
