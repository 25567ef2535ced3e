"""The top of a table: the row of column names, and any rows of units or descriptions below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.data.literals import is_date, is_figure, is_number, is_time, quote_text
from olsedu.readers.options import format_option
from olsedu.readers.text.profile import Row, RowProfile, get_filled_columns, is_caption, is_word
from olsedu.readers.text.sheet import Sheet

MAX_DESCRIPTION_ROWS = 3

_YEAR = re.compile(r"(1[5-9]|2[0-2])\d\d")
_LABEL_COLUMN_NAME = re.compile(
    r"(?i)#|(.*[ _.])?(id|name|label|no|nr|obs|case|row|index|item|subject|student|pupil|person"
    r"|patient|participant|player|team|group|firm|company|country|region|state|city)\.?"
)
# 5o, <5 and 12k are values, though not numbers. 1-5 and 1000 USD are units.
_MALFORMED_NUMBER = re.compile(r"[<>≤≥~$€£ ]*[-+−]?[\d.,]*\d[\d.,]*( ?[^\W\d]{1,2}|[^\w\s])?\d*")
_RANGE = re.compile(r"[01] ?[-–/] ?\d+")
_QUALTRICS_ID = re.compile(r"""\{\s*["']ImportId["']""")
_SURVEY_MONKEY_PLACEHOLDERS = ("Response", "Open-Ended Response")


def find_header(sheet: Sheet, rows: Array, top: Sequence[Row], profile: RowProfile) -> int | None:
    """Return the index in top of the row that best names the columns, or None if none does."""
    if _is_pandas_default_header(sheet, rows, top):
        return 0
    first_data = next((k for k, row in enumerate(top) if profile.is_data(row)), len(top))
    for k, (row, next_row) in enumerate(pairwise(top[: first_data + 1])):
        if _is_survey_monkey_subheader(row, next_row):
            return k
    usual_comma_count = sheet.get_source(rows[len(top) // 2]).count(", ")
    used = profile.used_columns

    def compute_named_share(k: int) -> float:
        """Return the share of columns that row k names. A column of row names needs none."""
        filled = get_filled_columns(top[k])
        if _has_row_names(sheet, rows[k:], top[k:]):
            filled = {j + 1 for j in filled}
        if len(filled) > 1 or filled == used - {min(used)}:
            filled.add(min(used))
        return len(used & filled) / len(used)

    def compute_rank(k: int) -> tuple[float, ...]:
        is_words = profile.count_words(top[k]) > 0 and not profile.count_figures(top[k])
        penalty = 2 if is_caption(top[k]) else 0
        if profile.numeric_columns:
            is_prose = sheet.get_source(rows[k]).count(", ") > usual_comma_count
            is_separated = k + 1 < len(rows) and sheet.is_after_blank(rows[k + 1])
            is_too_wide = any(top[k][profile.width :])
            penalty += [is_prose, is_separated, is_too_wide].count(True)
        is_later_better = is_caption(top[k]) or (len(used) == 1 and profile.numeric_columns)
        share = compute_named_share(k)
        # In order of weight. Of two comments, the one next to the data is the header.
        return share > 0.5, is_words, share, -penalty, k if is_later_better else -k

    def is_candidate(k: int) -> bool:
        if profile.is_partial_data(top[k]):
            return _has_period_names(top[k], top[k + 1 :])
        return True

    best = max(filter(is_candidate, range(first_data)), key=compute_rank, default=None)
    best_share = 0 if best is None else compute_named_share(best)
    if first_data == len(top):
        return best
    is_best_a_header = best is not None and best_share == 1 and not is_caption(top[best])
    if not is_best_a_header and _has_period_names(top[first_data], top[first_data + 1 :]):
        return first_data
    return best if best_share > 0.5 else None


def _is_pandas_default_header(sheet: Sheet, rows: Array, top: Sequence[Row]) -> bool:
    """Return whether top[0] is ',0,1,…' above an index. Refuse '0,1,…' if it may be either."""
    first_row, *below = top
    column_numbers = [str(j) for j in range(len(first_row))]
    if len(first_row) > 1 and list(first_row) == ["", *column_numbers[:-1]]:
        return all(row[0] for row in below)
    if list(first_row) != column_numbers or not below:
        return False
    # In one or two columns of integers, 0 or 0,1 is an ordinary observation.
    if len(first_row) < 3 and any(row[0].lstrip("-").isdecimal() for row in below):
        return False
    raise OlseduError(
        f"The first row, {sheet.locate_row(rows[0])} ({quote_text(sheet.join_cells(rows[0]))}), "
        "may be the column numbers that pandas writes. If it is, use "
        f"{format_option('header', True)}. If it is an observation, use "
        f"{format_option('header', False)}."
    )


def get_column_names(sheet: Sheet, rows: Array, top: Sequence[Row]) -> list[str]:
    """Return the names in the header, which is the first of rows and of top; "" for no name."""
    names = [" ".join(name.split()) for name in sheet.get_row(rows[0])]
    if len(top) > 1 and _is_survey_monkey_subheader(top[0], top[1]):
        names = _join_subheader(names, top[1])
    if _has_row_names(sheet, rows, top):
        names.insert(0, "")
    if not sheet.get_source(rows[0]).startswith('"'):  # numpy writes its header as a comment
        names[0] = re.sub(r"^# (?!of )", "", names[0])
    for name, occurrences in Counter(filter(None, names)).items():
        if occurrences > 1:
            columns = format_list(j + 1 for j, other in enumerate(names) if other == name)
            raise OlseduError(
                f"Columns {columns} are {'both' if occurrences == 2 else 'all'} named "
                f"{quote_text(name)} in {sheet.locate_row(rows[0])}. Give each column a name of "
                f"its own or, if that row is data, use {format_option('header', False)}."
            )
    return names


def count_description_rows(top: Sequence[Row], profile: RowProfile) -> int:
    """Return how many rows of units or descriptions follow the header, which is top[0]."""
    header, candidates = top[0], top[1 : MAX_DESCRIPTION_ROWS + 1]
    for row_count, row in enumerate(candidates, 1):
        if any(map(_QUALTRICS_ID.match, row)):
            return row_count
    if candidates and _is_survey_monkey_subheader(header, candidates[0]):
        return 1
    for k, row in enumerate(candidates, 1):
        if not _is_description_row(header, row, top[k + 1 :], profile):
            return k - 1
    return len(candidates)


def _is_description_row(header: Row, row: Row, below: Sequence[Row], profile: RowProfile) -> bool:
    """Return whether row has units or descriptions. Such a row holds no figure at all."""
    if not below or any(map(is_figure, row)):
        return False
    if all(re.fullmatch(r":?--+:?|", cell) for cell in row):  # the rule of a Markdown table
        return True
    if not profile.numeric_columns:
        is_question = [cell.endswith("?") for cell in row]
        return 2 * sum(is_question) > len(row) and not any("?" in "".join(other) for other in below)
    start = next((k for k, other in enumerate(below) if profile.count_figures(other)), 0)
    observations = [other for other in below[start:] if len(get_filled_columns(other)) > 1]

    def get_cells_below(j: int) -> list[str]:
        return [other[j] for other in observations if j < len(other)]

    def is_description(j: int) -> bool:
        """Return whether cell j has more words than those below, or has the column's name."""
        word_count = max((len(cell.split()) for cell in get_cells_below(j)), default=1)
        has_name = j < len(header) and len(header[j]) > 1 and header[j].lower() in row[j].lower()
        return has_name or row[j].endswith("?") or len(row[j].split()) > word_count

    filled = get_filled_columns(row)
    words = {j: row[j] for j in filled & profile.numeric_columns if is_word(row[j])}
    # A word is a value if others occur in its column, or if it is a mistyped number.
    are_values = (
        any(map(is_word, get_cells_below(j)))
        or (_MALFORMED_NUMBER.fullmatch(word) and not _RANGE.fullmatch(word))
        for j, word in words.items()
    )
    if all(are_values):
        return False
    is_bracketed = any(word.startswith(("(", "[")) for word in words.values())
    has_no_labels = bool(profile.used_columns - profile.numeric_columns) and filled <= set(words)
    is_prose = len(filled) > 1 and all(map(is_description, filled))
    return len(words) > 1 or is_bracketed or has_no_labels or is_prose


def _is_survey_monkey_subheader(header: Row, row: Row) -> bool:
    """SurveyMonkey puts each question in the header, and its items or 'Response' in a second."""
    if row[0] or not header[0] or not any(row):
        return False
    if any(cell in _SURVEY_MONKEY_PLACEHOLDERS for cell in row):
        return not any(map(is_date, row))
    return bool(re.fullmatch(r"(?i)respondent[ _]?id", header[0])) and "" in header


def _join_subheader(names: Sequence[str], subheader: Row) -> list[str]:
    """Return 'question - item' for each item. A question is written above its first item only."""
    joined, question = [], ""
    for name, item in zip_longest(names, subheader, fillvalue=""):
        question = name or question
        if item and item not in _SURVEY_MONKEY_PLACEHOLDERS:
            joined.append(f"{question} - {' '.join(item.split())}")
        else:
            joined.append(name)
    return joined


def _has_period_names(row: Row, below: Sequence[Row]) -> bool:
    """A header may be figures, if they are years in order, dates or times above other values."""
    periods = {j: cell for j, cell in enumerate(row) if is_figure(cell)}
    values = [other[j] for other in below for j in periods if j < len(other) and other[j]]
    for is_period in is_date, is_time:
        if all(map(is_period, periods.values())):
            return len(periods) > 1 and not any(map(is_period, values))
    if not all(map(_YEAR.fullmatch, periods.values())):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(periods.values())]
    are_values_years = 2 * sum(bool(_YEAR.fullmatch(value)) for value in values) > len(values)
    if _LABEL_COLUMN_NAME.fullmatch(row[0]):
        return True
    if not steps:  # one year is a name only beside names, and above values unlike it
        is_like_year = (re.fullmatch(r"\d{3,4}", value) for value in values)
        return is_word(row[0]) and not any(is_like_year)
    is_ordered = min(steps) > 0 or max(steps) < 0
    is_evenly_spaced = len(steps) > 1 and len(set(steps)) == 1
    return is_ordered and (is_evenly_spaced or not are_values_years)


def _has_row_names(sheet: Sheet, rows: Array, top: Sequence[Row]) -> bool:
    """R's write.table starts each row with a name, and leaves that column out of the header."""
    header, *below = top
    longer = [row for row in below if len(row) == len(header) + 1]
    labels = [row[0] for row in longer]
    if len(header) < 2 or not any(row[-1] for row in longer):
        return False
    if not len(set(labels)) == len(labels) > len(below) / 2:
        return False
    is_first_quoted = sheet.get_source(rows[1]).startswith('"')
    if is_first_quoted and sheet.get_source(rows[0]).startswith('"'):
        return True
    is_numbered = labels == [str(k + 1) for k in range(len(labels))]
    if is_numbered and sheet.sep != ",":
        return True
    # Otherwise this may be a title, or a header that lacks a name, or commas may split numbers.
    if _LABEL_COLUMN_NAME.fullmatch(header[0]) or not all(map(is_word, header)) or len(longer) < 2:
        return False
    is_above_data = any(map(is_figure, longer[0])) and not _has_period_names(longer[0], longer[1:])
    if not is_above_data or is_caption(header):
        return False
    if sheet.sep == "," and _has_decimal_commas(longer):
        return False
    are_quoted_numbers = is_first_quoted and all(map(str.isdigit, labels))
    return is_numbered or are_quoted_numbers or all(map(is_word, labels))


def _has_decimal_commas(rows: Sequence[Row]) -> bool:
    """Return whether a column of digits looks like the decimals of the column before it."""
    if any("." in cell and is_number(cell) for row in rows for cell in row):
        return False
    for whole_parts, decimals in pairwise(zip(*rows, strict=True)):
        if all(cell.lstrip("-").isdigit() for cell in whole_parts + decimals):
            has_leading_zero = any(len(cell) > 1 and cell[0] == "0" for cell in decimals)
            if has_leading_zero or {"0"} != set(decimals) <= {"0", "5", "25", "50", "75"}:
                return True
    return False
