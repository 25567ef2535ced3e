"""A table of results that is indexed by names, and displayed with labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from olsedu.document.blocks import Grid
from olsedu.table import Table


class LabelledTable(Table):
    """`column_labels` replace names in the header, and `row_labels` those in the first column."""

    def __init__(
        self,
        columns: Mapping[str, object],
        notes: Sequence[str] = (),
        column_labels: Mapping[str, str] | None = None,
        row_labels: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(columns, notes=notes)
        self.column_labels, self.row_labels = dict(column_labels or {}), dict(row_labels or {})

    def to_grid(self, rows: int | None = None, columns: int | None = None) -> Grid:
        """Return the formatted cells, with labels in place of names."""
        grid = super().to_grid(rows, columns)
        header = [self.column_labels.get(str(name), name) for name in grid.header]
        body = [[self.row_labels.get(str(first), first), *others] for first, *others in grid.rows]
        return replace(grid, header=header, rows=body)
