"""Finding a labelled value from what a user typed: its code or its label."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from olsedu.data.category import format_level
from olsedu.table import ColumnMetadata, ValueCode

_DECIMAL = re.compile(r"[-+]?([0-9]{1,15}\.?[0-9]{0,15}|\.[0-9]{1,15})")


@dataclass(frozen=True)
class RecodedMetadata(ColumnMetadata):
    """For a column that holds its labels' numbers, such as 8 and 12, instead of the file's codes.

    `value_by_file_code` is empty if some number is both a value and the code of another value.
    """

    value_by_file_code: Mapping[float, float] = field(default_factory=dict)


def parse_decimal(text: str) -> float | None:
    text = text.strip().replace("−", "-")
    return float(text) if _DECIMAL.fullmatch(text) else None


def translate_file_code(metadata: ColumnMetadata, text: str) -> str:
    """Return the value that replaced the code `text` when the file was read, or else `text`."""
    if isinstance(metadata, RecodedMetadata):
        code = parse_decimal(text)
        if code is not None and code in metadata.value_by_file_code:
            return format_level(metadata.value_by_file_code[code])
    return text


def find_code(labels: Mapping[ValueCode, str], text: str) -> ValueCode | None:
    """Return the labelled code that `text` gives, by its label or as itself."""
    for code, label in labels.items():
        if label == text:
            return code
    for code, label in labels.items():
        if code in (text, parse_decimal(text)) or _normalize_label(label) == _normalize_label(text):
            return code
    return None


def _normalize_label(text: str) -> str:
    return text.strip().casefold().replace("’", "'")


def find_level(labels: Mapping[ValueCode, str], levels: Collection[str], text: str) -> str:
    """Return the level that `text` gives by a code or a label, or else `text` itself."""
    code = None if text in levels else find_code(labels, text)
    if code is None:
        return text
    if labels[code] not in levels and format_level(code) in levels:
        return format_level(code)
    return labels[code]


def format_code(labels: Mapping[ValueCode, str], code: ValueCode) -> str:
    """Return a code with its label: 8 ("Don't know")."""
    return f"{format_level(code)} ({labels[code]!r})"
