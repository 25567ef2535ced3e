"""A matrix whose entries can be shown and highlighted one at a time."""

from collections.abc import Sequence

import numpy as np
from manim import DOWN, ORIGIN, VGroup
from numpy.typing import ArrayLike

from olsedu.core.numerals import Number
from olsedu.core.types import Array
from olsedu.maths import Math
from olsedu.video.layout import Region
from olsedu.video.mobjects.formatting import figure
from olsedu.video.mobjects.shapes import Boxes, Lines, Live
from olsedu.video.mobjects.text import Figure, Formula, Label
from olsedu.video.mobjects.typeset import typeset_number

MAX_CELL_SIZE = 2.25, 0.95  # width, height
MAX_FONT_SIZE, SHARED_FONT_SIZE = 0.46, 0.34
MIN_ENTRY_FONT_SIZE, REDUCED_DIGITS = 0.31, (3, 2)
TEXT_WIDTH_FRACTION = 0.9  # of a cell's width


class Matrix(VGroup):
    """`entries` in brackets, centred on `at`. `room` is the maximum width and height.

    `heads` are the column headers, and a vertical line precedes column `bar`. The attribute
    `cells[i][j]` is an entry, `heights[i]` is the y of row i, and `frame` is all but the entries.
    """

    def __init__(
        self,
        entries: Sequence[Sequence[Number | str]] | Array,
        at: tuple[float, float],
        room: tuple[float, float],
        title: str | Math = "",
        heads: Sequence[str] = (),
        bar: int | None = None,
        colour: str = "ink",
    ) -> None:
        row_count, column_count = len(entries), len(entries[0])
        self.cell_width = min(MAX_CELL_SIZE[0], room[0] / column_count)
        self.cell_height = min(MAX_CELL_SIZE[1], room[1] / row_count)
        self.column_xs = at[0] + self.cell_width * _compute_centred_indices(column_count)
        self.heights = at[1] - self.cell_height * _compute_centred_indices(row_count)
        self._font_size = self._choose_font_size(entries)
        self.cells = [
            [
                self._create_cell(entry, (x, y), colour)
                for entry, x in zip(row, self.column_xs, strict=True)
            ]
            for row, y in zip(entries, self.heights, strict=True)
        ]

        padding = 0.05 * np.array([-1, -1, 1, 1])
        left, bottom, right, top = self.compute_bounds(0, 0, row_count, column_count) + padding
        self.frame = VGroup(create_brackets(Region(left, bottom, right, top)))
        if bar is not None:
            x = self.column_xs[bar] - self.cell_width / 2
            self.frame.add(Lines([(x, top), (x, bottom)], "faint", thickness=2))
        max_width = self.cell_width * TEXT_WIDTH_FRACTION
        headers = [
            Label(header, (x, top + 0.12), DOWN, "faint", 0.36, max_width, lines=2)
            for header, x in zip(heads, self.column_xs, strict=False)
        ]
        self.frame.add(*headers)
        if title:
            title_gap = max((header.line_span + 0.36 for header in headers), default=0.25)
            title_position = at[0], top + title_gap
            self.frame.add(Formula(title, title_position, DOWN, colour, size=0.5))
        super().__init__(self.frame, *(cell for row in self.cells for cell in row))

    def _choose_font_size(self, entries: Sequence[Sequence[Number | str]] | Array) -> float:
        """Return a size at which the widest number fits. A much wider one shrinks by itself."""
        numbers = [entry for row in entries for entry in row if not isinstance(entry, str)]
        max_ems = max((typeset_number(figure(number)).width for number in numbers), default=1)
        fitting_size = max(SHARED_FONT_SIZE, self.cell_width * TEXT_WIDTH_FRACTION / max_ems)
        return min(MAX_FONT_SIZE, 0.85 * self.cell_height, self.cell_width, fitting_size)

    def _create_cell(
        self, entry: Number | str, position: tuple[float, float], colour: str
    ) -> Label | Figure:
        max_width = self.cell_width * TEXT_WIDTH_FRACTION
        if isinstance(entry, str):
            return Label(entry, position, colour=colour, size=self._font_size, room=max_width)
        return create_entry(entry, position, colour, self._font_size, max_width)

    def compute_bounds(self, i: int, j: int, row_count: int, column_count: int) -> Array:
        """Return (left, bottom, right, top) of the block whose first cell is (i, j)."""
        left = self.column_xs[j] - self.cell_width / 2
        top = self.heights[i] + self.cell_height / 2
        right = left + column_count * self.cell_width
        bottom = top - row_count * self.cell_height
        return np.array([left, bottom, right, top])

    def mark(self, i: int, j: int, colour: str, rows: int = 1, columns: int = 1) -> Boxes:
        """Return a highlight for the block of `rows` × `columns` cells that starts at (i, j)."""
        return Boxes(self.compute_bounds(i, j, rows, columns), colour, 0.16)

    def row(self, i: int, colour: str) -> Boxes:
        """Return a highlight for row i."""
        return self.mark(i, 0, colour, columns=len(self.column_xs))

    def column(self, j: int, colour: str) -> Boxes:
        """Return a highlight for column j."""
        return self.mark(0, j, colour, rows=len(self.heights))


def create_entry(
    value: Number, position: Live[ArrayLike], colour: str, size: float, max_width: float
) -> Figure:
    """Return `value`, with fewer significant digits if it would be illegible in `max_width`."""
    texts = [figure(value), *(figure(value, digits) for digits in REDUCED_DIGITS)]
    max_ems = max(max_width / MIN_ENTRY_FONT_SIZE, min(typeset_number(t).width for t in texts))
    text = next(text for text in texts if typeset_number(text).width <= max_ems)
    return Figure(value, position, ORIGIN, colour, size, max_width, formatter=lambda _: text)


def create_brackets(region: Region) -> Lines:
    """Return square brackets on the left and right sides of `region`."""
    left, bottom, right, top = region
    return Lines(
        [
            [(x + serif, top), (x, top), (x, bottom), (x + serif, bottom)]
            for x, serif in ((left, 0.14), (right, -0.14))
        ]
    )


def _compute_centred_indices(count: int) -> Array:
    return np.arange(count) - (count - 1) / 2
