"""Where the table lies in a sheet: its header and rows, apart from titles, units and footnotes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.data.cells import describe_rows
from olsedu.data.literals import quote_text
from olsedu.readers.options import ReadOptions, format_option
from olsedu.readers.text import headers
from olsedu.readers.text.profile import (
    CAPTION,
    Row,
    RowProfile,
    get_filled_columns,
    is_caption,
    is_word,
)
from olsedu.readers.text.sheet import Sheet

SAMPLE_ROWS, SAMPLE_CELLS = 200, 4000  # of the first rows, from which the layout is inferred
MAX_FOOTNOTES = 200

_FOOTNOTE_MARK = re.compile(r"[*†‡¹²³]|#(?![A-Z/]{3})|//|[(\[]\w[)\]] ")


@dataclass
class Layout:
    """Column j is called names[j], or "" if nothing. `sample` is the cells of the first rows."""

    names: list[str]
    has_header: bool
    rows: Array  # those of the sheet that hold data
    unskipped_rows: Array  # all that are neither blank nor skipped, which footer_rows counts
    sample: list[str]
    notes: list[str]


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout:
    """Find the table, or refuse a sheet that has none or whose rows are ragged."""

    def get_cells(i: int) -> Row:
        return ["NA" if cell and cell in options.na_values else cell for cell in sheet.get_row(i)]

    unskipped, notes = _apply_skip_rows(sheet, options.skip_rows)
    rows, footer_notes = _apply_footer_rows(sheet, unskipped, options.footer_rows or 0)
    preamble, rows = np.split(rows, [0 if options.header else _count_preamble_rows(sheet, rows)])
    sample_size = np.searchsorted(np.cumsum(sheet.widths[rows[:SAMPLE_ROWS]]), SAMPLE_CELLS)
    top = [get_cells(i) for i in rows[: max(int(sample_size), 12)]]
    if not any(map(any, top)):
        raise OlseduError("It is empty. A table needs a row of column names, then rows of data.")
    profile = RowProfile.from_rows(top)

    if options.header is None:
        header = headers.find_header(sheet, rows, top, profile)
    else:
        header = 0 if options.header else None
    if header is None:
        start = _count_title_rows(top, profile) if options.header is None else 0
        names = [f"V{j + 1}" for j in range(profile.width)]
        min_width = min(profile.width, max(max(get_filled_columns(r), default=0) for r in top) + 1)
        excluded = [preamble, rows[:start]]
        if options.header is None:
            notes.append(_describe_missing_header(sheet, rows[start]))
    else:
        start = header + 1 + headers.count_description_rows(top[header:], profile)
        names = headers.get_column_names(sheet, rows[header:], top[header:])
        min_width = max((j + 1 for j, name in enumerate(names) if name), default=0)
        excluded = [preamble, rows[:header], rows[header + 1 : start]]
        if not names[0] and len(names) > len(top[header]):
            notes.append("The header is one name short, so the first column was read as row names.")

    is_footer_given = options.footer_rows is not None
    end = len(rows) - _count_footnotes(sheet, rows[start:], get_cells, profile, is_footer_given)
    body, comments = _split_comments(sheet, rows[start:end], profile)
    if not len(body):
        last_row = _describe_sheet_rows(sheet, rows[max(start - 1, 0) :][:1])
        raise OlseduError(" ".join([f"It has no rows of data below {last_row}.", *footer_notes]))
    limits.enforce_limit(len(body) * len(names), limits.MAX_CELLS, "cells")
    notes += _check_widths(sheet, body, unskipped, len(names), min_width)
    notes += _describe_joined_lines(sheet)
    outside = np.concatenate([*excluded, comments, rows[end:]])
    if len(outside):
        notes.append(f"Left out as not part of the table: {_describe_sheet_rows(sheet, outside)}.")
    sample = [cell for row in top[start:end] for cell in row]
    return Layout(names, header is not None, body, unskipped, sample, notes + footer_notes)


def _apply_skip_rows(
    sheet: Sheet, skip_rows: int | tuple[int, ...] | None
) -> tuple[Array, list[str]]:
    """Return the rows that are neither blank nor skipped, and a note on the skipped ones."""
    rows = np.flatnonzero(sheet.is_filled)
    if not skip_rows or not len(rows):
        return rows, []
    line_numbers = sheet.get_line_numbers(rows)
    if isinstance(skip_rows, int):
        is_skipped = line_numbers <= min(skip_rows, limits.MAX_ROWS + 1)
    elif skip_rows[-1] > int(line_numbers[-1]):
        raise OlseduError(
            f"skip_rows (--skip-rows on the command line) lists {sheet.row_noun} {skip_rows[-1]}, "
            f"but the last that is not blank is {sheet.locate_row(int(rows[-1]))}."
        )
    else:
        is_skipped = np.isin(line_numbers, skip_rows)
    if is_skipped.all():
        raise OlseduError(
            f"No rows are left after {format_option('skip_rows', skip_rows)}. The last that is "
            f"not blank is {sheet.locate_row(int(rows[-1]))}."
        )
    if not is_skipped.any():
        return rows, []
    note = f"Left out by skip_rows: {_describe_sheet_rows(sheet, rows[is_skipped])}."
    return rows[~is_skipped], [note]


def _apply_footer_rows(sheet: Sheet, rows: Array, row_count: int) -> tuple[Array, list[str]]:
    """Return rows without the last row_count, and a note on those."""
    if not row_count or not len(rows):
        return rows, []
    if row_count >= len(rows):
        raise OlseduError(
            f"No rows are left after {format_option('footer_rows', row_count)}: there are only "
            f"{len(rows):,} that are not blank."
        )
    note = f"Left out by footer_rows: {_describe_sheet_rows(sheet, rows[-row_count:])}."
    return rows[:-row_count], [note]


def _count_preamble_rows(sheet: Sheet, rows: Array) -> int:
    """A long preamble must not fill the sample, but its last line may be the header."""
    comments = takewhile(lambda i: re.match(r"#+( |$)", sheet.get_source(i)), rows)
    return max(sum(1 for _ in comments) - 1, 0)


def _count_title_rows(top: Sequence[Row], profile: RowProfile) -> int:
    """Return how many rows precede the first observation, in a sheet that has no header."""
    for k, row in enumerate(top):
        has_values = profile.count_figures(row) > 0 or profile.count_filled(row) > 1
        if has_values and len(row) >= profile.width and not is_caption(row):
            return k
    return 0


def _describe_missing_header(sheet: Sheet, first_row: int) -> str:
    return (
        f"There is no header, since {sheet.locate_row(first_row)} looks like data, so the columns "
        f"were named V1, V2, …. If the first row holds the names, use "
        f"{format_option('header', True)}."
    )


def _count_footnotes(
    sheet: Sheet,
    rows: Array,
    get_cells: Callable[[int], Row],
    profile: RowProfile,
    is_footer_given: bool,
) -> int:
    """Return how many of the last rows are footnotes, counting from the highest that surely is."""
    footnote_count = 0
    for k in range(1, min(len(rows), MAX_FOOTNOTES) + 1):
        row = get_cells(rows[-k])
        is_footnote = _is_footnote(row, profile, sheet.is_after_blank(rows[-k]))
        if is_footer_given:  # then every row that could be an observation is one
            is_footnote = is_footnote and (len(row) < profile.width or is_caption(row))
        if is_footnote:
            footnote_count = k
        elif profile.count_figures(row) or (
            len(row) >= profile.width and profile.count_filled(row) > 1
        ):
            break
    return footnote_count


def _is_footnote(row: Row, profile: RowProfile, is_after_blank: bool) -> bool:
    """A row that may be an observation, even one with every value missing, is not a footnote."""
    first, *others = [cell for cell in row if cell] or [""]
    is_short = len(row) < profile.width
    has_words = profile.count_words(row) > 0
    if CAPTION.match(first) and profile.count_figures(row) < max(len(profile.numeric_columns), 2):
        return bool(profile.numeric_columns) or is_short or not others
    if first == ":" and has_words and not profile.count_figures(row):
        return True  # Eurostat's legend: ':', 'not available'
    if profile.count_figures(row) or not is_word(first):
        return False
    is_prose = bool(_FOOTNOTE_MARK.match(first)) or len(first.split()) > 3 or ": " in first
    if others or len(profile.used_columns) == 1:
        return (is_prose and has_words) or (is_short and (is_prose or is_after_blank))
    return is_prose or is_short or is_after_blank or (" " in first and has_words)


def _split_comments(sheet: Sheet, rows: Array, profile: RowProfile) -> tuple[Array, Array]:
    """Return the rows, and apart from them the lines that start with # and hold no data."""
    starts, _ = sheet.get_row_bounds(rows)
    is_comment = sheet.bytes[starts] == ord("#")
    for k in np.flatnonzero(is_comment):
        row = sheet.get_row(rows[k])
        is_unlike_data = row[0].startswith("# ") or len(row) != profile.width
        is_comment[k] = is_unlike_data and not profile.count_figures(row)
    return rows[~is_comment], rows[is_comment]


def _check_widths(
    sheet: Sheet, rows: Array, unskipped_rows: Array, column_count: int, min_width: int
) -> list[str]:
    """Refuse a row whose cells do not line up with the names. Empty ones at the end may vary."""
    widths = sheet.widths[rows]
    is_ragged = widths < min_width
    too_wide = np.flatnonzero(widths > column_count)
    if len(too_wide):
        starts = sheet.bounds[sheet.first_cells[rows[too_wide]] + min_width].tolist()
        spans = zip(starts, sheet.get_row_bounds(rows[too_wide])[1].tolist(), strict=True)
        is_ragged[too_wide] = [
            bool(sheet.text[a:b].strip(f' "{sheet.sep}'.encode())) for a, b in spans
        ]
    if is_ragged.any():
        row = rows[is_ragged.argmax()]
        if sheet.widths[row] < min_width:
            advice = "Look for a lost separator, and write NA for a missing value."
        else:
            advice = "Look for a stray separator, and put quotes round any value that contains one."
        if is_ragged[is_ragged.argmax() :].all() and not is_ragged[0]:
            option = format_option("footer_rows", int((unskipped_rows >= row).sum()))
            advice += f" If the table ends above it, use {option}."
        elif is_ragged.all() and (widths == column_count + 1).all():
            advice += (
                " If the first column holds row names, start the header with a separator. If the "
                "header is further down, count the lines above it in skip_rows= (--skip-rows)."
            )
        else:
            advice += f" To leave out a {sheet.row_noun}, list it in skip_rows= (--skip-rows)."
        raise OlseduError(
            f"The table has {format_count(min_width, 'column')}, but {sheet.locate_row(row)} has "
            f"{format_count(int(sheet.widths[row]), 'value')}: "
            f"{quote_text(sheet.get_source(row))}. {advice}"
        )
    if 0 < len(too_wide) < len(rows) / 2:
        return [
            f"A spare separator was ignored at the end of {sheet.locate_row(rows[too_wide[0]])}."
        ]
    return []


def _describe_joined_lines(sheet: Sheet) -> list[str]:
    """Two stray quotes, such as ditto marks, make one cell of all the lines between them."""
    if sheet.row_noun != "line":
        return []
    for row in sheet.find_multiline_rows().tolist():
        lines = sheet.get_source(row).split("\n")
        if len(lines) > 1 and {x.count(sheet.sep) + 1 for x in lines} == {sheet.widths[row]}:
            return [
                f"The quotes in {sheet.locate_row(row)} join {len(lines)} lines into one row. "
                "If each line is a row of its own, remove the quotes."
            ]
    return []


def _describe_sheet_rows(sheet: Sheet, rows: Array) -> str:
    return describe_rows(rows.tolist(), sheet.locate_row, sheet.join_cells)
