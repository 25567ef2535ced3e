"""Conversion of a sheet of text to a table of typed columns."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from olsedu.core.limits import MAX_LEVELS
from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.data.cell_numbers import CellConventions
from olsedu.data.cells import ParsedColumn, narrow_to_integers, parse_factorized
from olsedu.data.literals import NA_STRINGS, count_decimal_marks, is_missing_marker, quote_text
from olsedu.readers.options import ReadOptions
from olsedu.readers.text.layout import Layout, find_layout
from olsedu.readers.text.numerals import parse_simple_numerals
from olsedu.readers.text.sheet import Sheet, iterate_blocks
from olsedu.readers.text.summaries.detection import find_summary_rows
from olsedu.table import Table

ROW_NAMES = "rownames"


def parse_sheet(sheet: Sheet, options: ReadOptions) -> Table:
    """Return the table in sheet, with notes on whatever was left out or inferred."""
    layout = find_layout(sheet, options)
    conventions = _infer_conventions(options, sheet.sep, layout.sample)
    rows, names = layout.rows, _fill_missing_names(layout.names)

    def locate_row(row: int) -> str:
        return sheet.locate_row(rows[row])

    columns = _parse_columns(sheet, rows, names, conventions, locate_row)
    summaries, summary_notes = find_summary_rows(sheet, layout, list(columns.values()), options)
    if summaries:  # their labels may have made text of a column of numbers
        rows = np.delete(rows, summaries)
        columns = _parse_columns(sheet, rows, names, conventions, locate_row)

    na_notes = describe_unmatched_na_values(options.na_values, columns)
    columns = _drop_unnamed_columns(columns, layout)
    for name, column in columns.items():
        _check_level_variants(name, column, locate_row)
    return Table(
        {name: column.values for name, column in columns.items()},
        notes=[*layout.notes, *summary_notes, *merge_column_notes(columns), *na_notes],
        doubts={
            name: column.error_message for name, column in columns.items() if column.error_message
        },
    )


def _infer_conventions(options: ReadOptions, sep: str, sample: Sequence[str]) -> CellConventions:
    """Return how the file writes its values. Its separator is evidence of the decimal mark."""
    votes = count_decimal_marks(set(sample))
    # 1,2 and 1,3 may be lists of the boxes ticked, where commas are separators too.
    has_option_lists = sep == "," and all(len(cell) == 3 for cell in sample if "," in cell)
    inferred_mark, points_are_decimal = None, True
    if sep == "," and (votes["."] or votes[","] < 2):
        inferred_mark = "."
    elif len(votes) == 1 and votes.total() > 1 and not has_option_lists:
        inferred_mark = next(iter(votes))
    else:
        points_are_decimal = sep != ";" and votes["."] >= votes[","]
    has_flags = any(cell.startswith(":") and is_missing_marker(cell) for cell in sample)
    return CellConventions(
        options.decimal, inferred_mark, points_are_decimal, has_flags, options.na_values
    )


def _fill_missing_names(headings: Sequence[str]) -> list[str]:
    names, used_names = [], set(headings)
    for j, heading in enumerate(headings):
        name = heading or (f"column{j + 1}" if j else ROW_NAMES)
        while not heading and name in used_names:
            name += "_"
        names.append(name)
    return names


def _parse_columns(
    sheet: Sheet,
    rows: Array,
    names: Sequence[str],
    conventions: CellConventions,
    locate_row: Callable[[int], str],
) -> dict[str, ParsedColumn]:
    """Simple numerals are converted in bulk. `parse_factorized` decides about everything else."""
    default_mark = "." if conventions.points_are_decimal else ""
    mark = conventions.explicit_mark or conventions.inferred_mark or default_mark
    values = {j: np.empty(len(rows)) for j in range(len(names))}
    for block in iterate_blocks(len(rows)):
        for j in list(values):
            spans = sheet.get_cell_spans(rows[block], j)
            numbers, is_simple = parse_simple_numerals(sheet, *spans, mark)
            remaining = np.flatnonzero(~is_simple)
            if len(remaining):
                texts, codes = sheet.factorize_column(rows[block][remaining], j)
                parsed = [_parse_long_numeral(text, mark) for text in texts]
                if None in parsed:
                    del values[j]
                    continue
                numbers[remaining] = np.array(parsed)[codes]
            values[j][block] = numbers
    return {
        name: _create_numeric_column(values.pop(j), conventions)
        if j in values
        else parse_factorized(name, *sheet.factorize_column(rows, j), conventions, locate_row)
        for j, name in enumerate(names)
    }


def _parse_long_numeral(text: str, mark: str) -> float | None:
    """Return the value of a cell that bulk conversion skipped, or None if it needs more checks."""
    if text in NA_STRINGS:
        return np.nan
    pattern = rf"-?[0-9]{{1,15}}([{mark}][0-9]{{1,40}})?([eE][-+]?[0-9]{{1,2}})?"
    if mark and re.fullmatch(pattern, text):
        return float(text.replace(mark, "."))
    return None


def _create_numeric_column(values: Array, conventions: CellConventions) -> ParsedColumn:
    matched_na_values = []
    for number, na_value in conventions.na_numbers.items():
        is_match = values == number
        if is_match.any():
            values[is_match] = np.nan
            matched_na_values.append(na_value)
    values = narrow_to_integers(values)
    return ParsedColumn(values, numbers=values, matched_na_values=matched_na_values)


def describe_unmatched_na_values(
    na_values: Sequence[str], columns: dict[str, ParsedColumn]
) -> list[str]:
    """Return a note that names those of na_values that match no cell, if any."""
    matched = {value for column in columns.values() for value in column.matched_na_values}
    unmatched = [v for v in na_values if v not in matched and v not in NA_STRINGS]
    if not unmatched:
        return []
    return [f"No cell matches {format_list(map(quote_text, unmatched), 'or')} in na_values."]


def _drop_unnamed_columns(
    columns: dict[str, ParsedColumn], layout: Layout
) -> dict[str, ParsedColumn]:
    """Return columns without those that the file does not name and that hold no data."""
    kept: dict[str, ParsedColumn] = {}
    is_first = True
    for (name, column), heading in zip(columns.items(), layout.names, strict=True):
        is_unnamed = not heading or not layout.has_header
        if is_unnamed and column.values.dtype.kind == "f" and np.isnan(column.values).all():
            continue
        if heading or not (is_first and _is_row_numbering(column.values)):
            kept[name] = column
            if not heading and (name != ROW_NAMES or not column.words):
                column.notes.append("the header gave no name")
        is_first = False
    return kept or columns


def _is_row_numbering(values: Array) -> bool:
    """R and pandas count from 1 or 0. Sorting reorders the numbers, and filtering leaves gaps."""
    if values.dtype.kind != "i":
        return False
    ordered = np.sort(values)
    steps = np.diff(ordered)
    if ordered[0] < 0 or not steps.all():
        return False
    if (steps == steps[:1]).all():  # even steps are data, such as ages, unless they count rows
        return bool(ordered[0] <= 1 and (steps == 1).all())
    # A filter that kept most rows kept one of the first, and left only small gaps.
    return bool(ordered[0] <= min(len(values) // 2, 10) and ordered[-1] < 2 * len(values))


def _check_level_variants(
    name: str, column: ParsedColumn, locate_row: Callable[[int], str]
) -> None:
    """Set error_message if levels differ as Male and male do. A and a, or AA and aa, may."""
    if column.error_message or len(column.words) > MAX_LEVELS:
        return
    seen: dict[str, str] = {}
    for word in column.words:
        key = unicodedata.normalize("NFKC", word).casefold().removesuffix(".").replace("’", "'")
        if len(set(key)) > 1 and len(key) > 1 and seen.setdefault(key, word) != word:
            rare, usual = sorted([word, seen[key]], key=column.values.tolist().count)
            row = int((column.values == rare).argmax())
            column.error_message = (
                f"Column {name!r} has {quote_text(rare)} in {locate_row(row)}, "
                f"and {quote_text(usual)} elsewhere. Spell them alike. If they are different "
                "levels, put the column inside factor() in the formula."
            )
            return


def merge_column_notes(columns: dict[str, ParsedColumn]) -> list[str]:
    """Return one note for each distinct column note, however many columns it concerns."""
    names_by_note: dict[str, list[str]] = {}
    for name, column in columns.items():
        na_notes = [f"{quote_text(v)} was read as missing" for v in column.matched_na_values]
        for note in column.notes + na_notes:
            names_by_note.setdefault(note, []).append(repr(name))
    return [f"In {format_list(names)}, {note}." for note, names in names_by_note.items()]
