"""Columns that come with types, from a statistics program, Parquet or R, as a table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.data.cell_dates import narrow_to_days
from olsedu.data.cell_numbers import CellConventions
from olsedu.data.cells import ParsedColumn, factorize, narrow_to_integers, parse_factorized
from olsedu.data.column_labels import normalize_label
from olsedu.data.frames import insert_missing_values
from olsedu.data.literals import is_number
from olsedu.data.value_labels import apply_value_labels
from olsedu.readers.options import ReadOptions
from olsedu.readers.signatures import FileFormat, reject_options
from olsedu.readers.text.conversion import (
    ROW_NAMES,
    describe_unmatched_na_values,
    merge_column_notes,
)
from olsedu.table import ColumnMetadata, Table

MICROSECONDS_PER_SECOND = 1_000_000
SECONDS_PER_DAY = 86_400
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799  # of years 1 and 9999, in Unix time
FIRST_YEAR, LAST_YEAR = 1500, 2100  # of row names that are kept as data


@dataclass
class TypedColumn:
    """A column as stored. Text is an object array of str and None, and may still hold numerals."""

    name: str
    values: Array
    levels: Sequence[str] | None = None  # of a factor, in order
    metadata: ColumnMetadata = field(default_factory=ColumnMetadata)
    error_message: str | None = None
    label: str | None = None  # the variable label, as the file has it


def reject_text_options(options: ReadOptions, file_format: FileFormat) -> None:
    """Raise if an option was given that describes the layout of a text file."""
    reject_options(options, file_format, "sep", "header", "skip_rows")


def require_table_size(row_count: int, column_count: int) -> None:
    """Refuse a table past the limits, given the size that its file declares."""
    limits.enforce_limit(row_count, limits.MAX_ROWS, "rows")
    limits.enforce_limit(column_count, limits.MAX_COLUMNS, "columns")
    limits.enforce_limit(row_count * column_count, limits.MAX_CELLS, "cells")


def create_time_column(name: str, seconds: Array, is_date: bool) -> TypedColumn:
    """Return dates from seconds since 1970, or durations from seconds. nan becomes NaT."""
    is_invalid = (seconds < FIRST_SECOND) | (seconds > LAST_SECOND)
    is_missing = np.isnan(seconds) | is_invalid
    # Split first: a float cannot count the microseconds of a remote date exactly.
    fraction, whole = np.modf(seconds[~is_missing])
    microseconds = whole.astype(np.int64) * MICROSECONDS_PER_SECOND
    microseconds += np.rint(fraction * MICROSECONDS_PER_SECOND).astype(np.int64)
    values = insert_missing_values(
        microseconds.astype("M8[us]" if is_date else "m8[us]"), is_missing
    )
    column = TypedColumn(name, narrow_to_days(values) if is_date else values)
    if is_invalid.any():
        column.error_message = (
            f"Column {name!r} has a date or time format, but its value in row "
            f"{is_invalid.argmax() + 1} is outside the years 1 to 9999. Correct the value, or "
            "give the column a numeric format."
        )
    return column


def insert_row_names(columns: list[TypedColumn], row_names: Array) -> list[TypedColumn]:
    """Return `columns` after a column of `row_names`, unless those are mere row numbers."""
    if _is_row_numbering(row_names):
        return columns
    name = ROW_NAMES
    while any(column.name == name for column in columns):
        name += "_"
    return [TypedColumn(name, row_names), *columns]


def _is_row_numbering(row_names: Array) -> bool:
    """Return whether `row_names` are counts other than years. Any subset of rows keeps its own."""
    if row_names.dtype == object and all(str(name).isdecimal() for name in row_names):
        row_names = np.array([float(name) for name in row_names])
    elif row_names.dtype.kind not in "iu":
        return False
    return not ((row_names >= FIRST_YEAR) & (row_names <= LAST_YEAR)).all()


def describe_omitted_columns(names: Sequence[str]) -> list[str]:
    """Return a note that names the columns of a type that a table cannot hold, if any."""
    if not names:
        return []
    columns = format_list(map(repr, names))
    return [f"Left out, since the values are not numbers, dates or text: {columns}."]


def build_table(
    columns: Sequence[TypedColumn], options: ReadOptions, notes: Sequence[str] = ()
) -> Table:
    """Return the table of `columns`, after applying footer_rows and na_values."""
    row_count = _count_kept_rows(columns, options.footer_rows or 0)
    if options.decimal and not any(map(_has_numbers_as_text, columns)):
        raise OlseduError(
            f"It stores no numbers as text, so decimal={options.decimal!r} does not apply. "
            "Omit decimal."
        )
    for name, use_count in Counter(column.name for column in columns).items():
        if use_count > 1:
            raise OlseduError(f"{use_count} columns are named {name!r}. Give each its own name.")
    table = Table({}, notes=notes)
    if options.footer_rows:
        omitted_rows = format_count(options.footer_rows, "row")
        table.notes.append(f"Left out by footer_rows: the last {omitted_rows}.")
    conventions = CellConventions(options.decimal, na_values=options.na_values)
    parsed_columns = {}
    for column in columns:
        column.values = column.values[:row_count]
        parsed = parsed_columns[column.name] = _parse_column(column, conventions)
        table[column.name] = parsed.values
        table.metadata[column.name] = column.metadata
        if column.levels is not None:
            table.levels[column.name] = [
                level for level in column.levels if level.strip() not in options.na_values
            ]
        if message := column.error_message or parsed.error_message:
            table.doubts[column.name] = message
    table.notes += merge_column_notes(parsed_columns)
    table.notes += describe_unmatched_na_values(options.na_values, parsed_columns)
    apply_value_labels(table)
    _apply_variable_labels(table, columns)
    return table


def _apply_variable_labels(table: Table, columns: Sequence[TypedColumn]) -> None:
    """Set each column's label, unless it only repeats the column's name."""
    for column in columns:
        label = normalize_label(column.label)
        if label not in (None, normalize_label(column.name)):
            table.metadata[column.name] = replace(table.metadata[column.name], label=label)


def _count_kept_rows(columns: Sequence[TypedColumn], footer_rows: int) -> int:
    if not columns:
        raise OlseduError("It has no columns of numbers, dates or text.")
    row_count = len(columns[0].values)
    require_table_size(row_count, len(columns))
    if not row_count:
        raise OlseduError("It has no rows of data.")
    if footer_rows >= row_count:
        raise OlseduError(
            f"It has {format_count(row_count, 'row')}, so footer_rows={footer_rows} leaves none."
        )
    return row_count - footer_rows


def _convert_to_float64(values: Array) -> Array:
    """Return float64 values. 0.1 in 32 bits is 0.10000000149, and its shortest decimal is 0.1."""
    distinct, codes = np.unique(values, return_inverse=True)
    is_whole = (distinct == np.rint(distinct)) & (np.abs(distinct) < 2**31)
    return np.where(is_whole, distinct, distinct.astype(str).astype(float))[codes]


def _parse_column(column: TypedColumn, conventions: CellConventions) -> ParsedColumn:
    """Type text as a CSV file's is, and make the values in conventions.na_values missing."""
    if _is_untyped_text(column):
        distinct, codes = factorize(column.values.tolist())
        texts = [text or "" for text in distinct]
        return parse_factorized(
            column.name, texts, codes, conventions, lambda index: f"row {index + 1}"
        )
    values, matched_na_values = column.values, []
    if values.dtype == np.float32:
        values = _convert_to_float64(values)
    for text in conventions.na_values:
        is_match = _match_na_value(values, column.metadata.value_labels, text)
        if is_match.any():
            matched_na_values.append(text)
            values = insert_missing_values(values[~is_match], is_match)
    if values.dtype.kind == "f":
        values = narrow_to_integers(values)
    return ParsedColumn(values, matched_na_values=matched_na_values)


def _match_na_value(values: Array, labels: Mapping[float | str, str], text: str) -> Array:
    """Return which of `values` equal `text`, or have it as their label."""
    targets: set[object] = {code for code, name in labels.items() if name.strip() == text}
    with suppress(ValueError):
        targets.add(float(text))
    if values.dtype.kind in "iuf":
        return np.isin(values, [x for x in targets if isinstance(x, int | float)])
    if values.dtype.kind == "M":
        return np.asarray(np.datetime_as_string(values, "auto") == text)
    if values.dtype.kind != "O":
        return np.zeros(len(values), bool)
    targets.add(text)
    distinct, codes = factorize(values.tolist())
    keys = (x.strip() if isinstance(x, str) else x for x in distinct)
    return np.array([key in targets and not isinstance(key, bool) for key in keys])[codes]


def _is_untyped_text(column: TypedColumn) -> bool:
    """Return whether `column` is text with no levels or labels, which is typed as in a CSV file."""
    if column.values.dtype != object or column.levels is not None or column.metadata.value_labels:
        return False
    # Bools and long integers are objects too, if some are missing.
    return isinstance(next((value for value in column.values if value is not None), ""), str)


def _has_numbers_as_text(column: TypedColumn) -> bool:
    return _is_untyped_text(column) and any(
        is_number((x or "").strip()) for x in set(column.values)
    )
