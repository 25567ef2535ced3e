"""A lecturer's names and units for columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.data.frames import as_table
from olsedu.table import ColumnMetadata, Table

MAX_LABEL_LENGTH = 256  # as in SPSS


def set_labels(
    data: Any, labels: Mapping[str, str] | None = None, units: Mapping[str, str] | None = None
) -> Table:
    """Return a copy whose columns have labels, as in {"wt": "Weight"}, and units, as in "1,000 lb".

    They reach axes, tables, equations and sentences. Formulas and keys still use the columns'
    names. An empty text removes a label or a unit.
    """
    table = as_table(data).copy()
    for name, label in _validate_texts(table, "labels", labels).items():
        table.metadata[name] = replace(table.metadata.get(name, ColumnMetadata()), label=label)
    for name, unit in _validate_texts(table, "units", units).items():
        table.metadata[name] = replace(table.metadata.get(name, ColumnMetadata()), unit=unit)
    return table


def normalize_label(text: str | None) -> str | None:
    """Return the text on one line, or None if it is blank."""
    return " ".join((text or "").split()) or None


def _validate_texts(table: Table, parameter: str, texts: object) -> dict[str, str | None]:
    if texts is None:
        return {}
    if not isinstance(texts, Mapping):
        raise OlseduError(
            f'{parameter} must map columns to text, as in {{"wt": "…"}}; '
            f"got a {type(texts).__name__}."
        )
    for name, text in texts.items():
        if name not in table.columns:
            raise create_unknown_name_error("column", name, table.columns)
        if not isinstance(text, str):
            raise OlseduError(f"{parameter}[{name!r}] must be text; got {text!r}.")
        limits.enforce_limit(len(text), MAX_LABEL_LENGTH, f"characters in {parameter}[{name!r}]")
    return {name: normalize_label(text) for name, text in texts.items()}
