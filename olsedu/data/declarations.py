"""Declaring what a column's codes mean. Each function returns a new table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.data.category import format_level
from olsedu.data.cells import parse_column
from olsedu.data.frames import as_table, insert_missing_values
from olsedu.data.label_lookup import find_code, translate_file_code
from olsedu.table import ColumnMetadata, Table

Columns = str | Iterable[str] | None


def declare_missing(data: Any, codes: object, columns: Columns = None) -> Table:
    """Make codes such as −8, or value labels such as "Refused", missing.

    They apply to the named `columns`, or to all; or give `codes` as {column: codes}.
    """
    table = as_table(data).copy()
    for names, texts in _group_declarations(table, codes, columns):
        matched: set[str] = set()
        for name in names:
            matches = _match_codes(table, name, texts)
            matched.update(matches)
            if matches:
                _set_missing(table, name, np.logical_or.reduce(list(matches.values())))
        table.notes += _describe_unmatched(table, names, texts, matched, "declared missing")
    return table


def declare_valid(data: Any, codes: object, columns: Columns = None) -> Table:
    """Let codes whose labels look like non-answers, such as "Don't know", count as numbers.

    The arguments are those of `declare_missing`.
    """
    table = as_table(data).copy()
    for names, texts in _group_declarations(table, codes, columns):
        matched: set[str] = set()
        for name in names:
            matched.update(_match_codes(table, name, texts))
            _set_valid(table, name, texts)
        table.notes += _describe_unmatched(table, names, texts, matched, "declared valid")
    return table


def _group_declarations(
    table: Table, codes: object, columns: Columns
) -> list[tuple[list[str], list[str]]]:
    """Return pairs of some columns' names and the text of the codes that are declared in them."""
    if not isinstance(codes, Mapping):
        names = [columns] if isinstance(columns, str) else list(columns or table)
        return [(names, _format_codes(codes))]
    if columns is not None:
        raise OlseduError(f"codes already names its columns, so omit columns; got {columns!r}.")
    return [([name], _format_codes(listed)) for name, listed in codes.items()]


def _format_codes(codes: object) -> list[str]:
    if isinstance(codes, Iterable) and not isinstance(codes, str):
        return [format_level(code) for code in codes]
    return [format_level(codes)]


def _match_codes(table: Table, name: str, texts: list[str]) -> dict[str, Array]:
    """Return the rows that hold each code, for those that the column has."""
    values = table[name].tolist()
    spellings = {value: format_level(value) for value in set(values) if value == value}
    matches = {}
    for text in texts:
        accepted = _list_spellings(table, name, text)
        if found := {value for value, spelling in spellings.items() if spelling in accepted}:
            matches[text] = np.array([value in found for value in values], bool)
    return matches


def _list_spellings(table: Table, name: str, text: str) -> set[str]:
    """Return how the column may spell the value that `text` gives as a code or a label."""
    metadata = table.metadata.get(name, ColumnMetadata())
    text = translate_file_code(metadata, text)
    code = find_code(metadata.value_labels, text)
    if code is not None:
        return {metadata.value_labels[code] if name in table.levels else format_level(code)}
    parsed, _ = parse_column(name, [text])
    (number,) = parsed.tolist()
    if isinstance(number, int | float):  # "−8.0" is -8
        return {text, format_level(number)}
    return {text}


def _set_valid(table: Table, name: str, texts: list[str]) -> None:
    if metadata := table.metadata.get(name):
        valid_codes = {find_code(metadata.value_labels, text) for text in texts}
        non_answers = metadata.non_answers.difference(valid_codes)
        table.metadata[name] = replace(metadata, non_answers=non_answers)


def _set_missing(table: Table, name: str, is_code: Array) -> None:
    levels, metadata = table.levels.get(name), table.metadata.get(name)
    removed = set(map(format_level, table[name][is_code].tolist()))
    table[name] = insert_missing_values(table[name][~is_code], is_code)
    if levels:
        table.levels[name] = [level for level in levels if level not in removed]
    if metadata:
        table.metadata[name] = metadata
    table.notes.append(f"{format_count(int(is_code.sum()), 'value')} of {name} declared missing.")


def _describe_unmatched(
    table: Table, names: list[str], texts: list[str], matched: set[str], outcome: str
) -> list[str]:
    unmatched = [text for text in texts if text not in matched]
    if not unmatched:
        return []
    scope = "any column" if len(names) == len(table.columns) > 1 else format_list(names, "or")
    return [
        f"No value of {scope} matches {format_list(unmatched, 'or')}, which was {outcome}. "
        "Check the code."
    ]
