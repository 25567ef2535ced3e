"""The content of a worksheet, in the form that the reader of every workbook format produces."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from olsedu.core import limits

MAX_ROWS = 1_048_576  # as in Excel
MAX_CELLS = 30_000_000  # counting the empty ones to the left of a filled one
SIZE_ADVICE = "Copy the table alone to a new workbook, or save it as CSV."


class Percentage(float):
    """A number that is displayed as a percentage: Percentage(0.12) is 12%."""


type Value = str | bool | float | date | timedelta  # an error such as #DIV/0! is its text
type Row = dict[int, Value]  # the non-empty cells, by column index


class CellRange(NamedTuple):
    """A rectangle of cells, by index from 0."""

    rows: range
    columns: range


@dataclass
class Worksheet:
    """The non-empty rows by index from 0, and the formatting that affects their meaning."""

    rows: dict[int, Row] = field(default_factory=dict)
    merged_ranges: list[CellRange] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    cell_count: int = 0

    def add_row(self, index: int, row: Row, repeat_count: int = 1) -> None:
        """Store `row` at `repeat_count` consecutive indices, or refuse a sheet past the limits."""
        if not row:
            return
        self.cell_count += (max(row) + 1) * repeat_count
        limits.enforce_limit(index + repeat_count, MAX_ROWS, "rows in a sheet", SIZE_ADVICE)
        require_cell_count(self.cell_count)
        for row_index in range(index, index + repeat_count):
            self.rows.setdefault(row_index, {}).update(row)


@dataclass
class SheetEntry:
    """A sheet in a workbook's table of contents. Its cells are parsed only if `load` is called."""

    name: str
    is_visible: bool
    has_cells: bool
    load: Callable[[], Worksheet]

    @classmethod
    def from_worksheet(cls, name: str, is_visible: bool, sheet: Worksheet) -> SheetEntry:
        """Return the entry of a sheet that is already parsed."""
        return cls(name, is_visible, bool(sheet.rows), lambda: sheet)


def require_cell_count(cell_count: int) -> None:
    """Refuse a sheet with more than MAX_CELLS cells."""
    limits.enforce_limit(cell_count, MAX_CELLS, "cells in a sheet", SIZE_ADVICE)
