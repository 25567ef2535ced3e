"""Loading a user's columns and numbers as exact values, to evaluate a derivation on."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from olsedu.algebra.syntax.names import DATA_COLUMNS
from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.numerals import to_numerals
from olsedu.core.text import format_count, format_list
from olsedu.core.trace_options import DEFAULT_OPTIONS
from olsedu.core.types import Array
from olsedu.data.frames import as_table, create_table, get_raw_columns
from olsedu.data.variable import extract_variables
from olsedu.document.blocks import Block
from olsedu.explain.traces.columns import count_printed_rows
from olsedu.formula.labels import ColumnLabels, append_unit
from olsedu.linalg.column import Column
from olsedu.table import Table

MAX_ROWS = 10_000


def load_columns(
    labels: list[str], data: Any, arguments: Mapping[str, object]
) -> tuple[dict[str, list[Fraction]], list[Block]]:
    """Return the complete rows of each column in labels, and notes that describe them.

    arguments maps a label to a sequence, or to the name of a column in data.
    """
    sources = _choose_sources(labels, data, arguments)
    arrays = {
        label: _read_column(data, source) if isinstance(source, str) else source
        for label, source in sources.items()
    }
    table = create_table(arrays)
    limits.enforce_limit(
        len(table), MAX_ROWS, "rows to follow a derivation with", "Take a few of them."
    )
    is_complete = ~np.any([_find_missing(label, table[label]) for label in labels], axis=0)
    columns = {
        label: Column.from_array(table[label][is_complete]).to_fractions() for label in labels
    }
    for label, column in columns.items():
        if label in DATA_COLUMNS and len(set(column)) < 2:
            raise OlseduError(f"{label} must take at least two different values, in complete rows.")

    row_count = int(is_complete.sum())
    column_labels = ColumnLabels(data.metadata if isinstance(data, Table) else {})
    descriptions = [
        _describe_column(label, sources[label], columns[label], column_labels) for label in labels
    ]
    note = f"Followed on {format_count(row_count, 'row')}, where {format_list(descriptions)}."
    if row_count < len(table):
        note += f" Left out for a missing value: {format_count(len(table) - row_count, 'row')}."
    return columns, [note, *(data.notes if isinstance(data, Table) else [])]


def load_number(label: str, value: object) -> Fraction:
    """Return value, which must be one finite number, as a Fraction."""
    values = create_table({label: value})[label]
    if len(values) != 1 or any(_find_missing(label, values)):
        raise OlseduError(f"{label} must be one number.")
    return Column.from_array(values).to_fractions()[0]


def _choose_sources(
    labels: list[str], data: Any, arguments: Mapping[str, object]
) -> dict[str, object]:
    """Return, for each label, a sequence or the name of a column in data."""
    column_names = list(get_raw_columns(data)) if data is not None else []
    available = {*arguments, *column_names}
    sources = {label: arguments.get(label, label) for label in labels}
    if len(labels) == 1 and labels[0] not in available:  # one column may be called x or y
        alternatives = [arguments.get(label, label) for label in "xy" if label in available]
        sources = {labels[0]: alternatives[0] if alternatives else ""}
    if len(column_names) == len(labels) and available.isdisjoint(DATA_COLUMNS):  # match by position
        sources = dict(zip(labels, column_names, strict=True))
    for label, source in sources.items():
        if not isinstance(source, str):
            continue
        if data is None or (label not in arguments and source not in column_names):
            expected = (
                "a sequence" if data is None else f'the name of a column, as in {label}="..."'
            )
            raise OlseduError(
                f"This derivation needs {format_list(labels)}. Give {label}= {expected}."
            )
    return sources


def _read_column(data: Any, name: str) -> Array:
    """Return a column's values or, if it has value labels, its codes."""
    table = as_table(data, [name])
    if name not in table.metadata or not table.metadata[name].value_labels:
        return table[name]
    variable = extract_variables(table)[name].to_numeric()
    variable.reject_non_answers()
    return variable.to_array()


def _find_missing(label: str, values: Array) -> list[bool]:
    """Return whether each cell is None or NaN. Every other cell must be a finite number."""
    mask = []
    for cell in values.tolist():
        is_missing = cell is None or cell != cell
        if not is_missing and not (hasattr(cell, "as_integer_ratio") and abs(cell) != float("inf")):
            raise OlseduError(f"{label} must hold finite numbers, but it has {str(cell)[:40]!r}.")
        mask.append(is_missing)
    return mask


def _describe_column(
    label: str, source: object, column: Sequence[Fraction], column_labels: ColumnLabels
) -> str:
    if isinstance(source, str):
        name = column_labels.format_column(source, in_sentence=True)
        if (description := append_unit(name, column_labels.get_unit(source))) != label:
            return f"{label} is {description}"
    printed_values = column[: count_printed_rows(len(column))]
    with DEFAULT_OPTIONS.activate():  # digits rounds results, and never the data
        entries = [numeral.text for numeral in to_numerals(printed_values)]
    if len(entries) < len(column):
        entries.append("…")
    return f"{label} = ({', '.join(entries)})"
