"""The matrix [A | I] during Gauss–Jordan elimination, with a line of working below it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from manim import Animation, VGroup

from olsedu.core.types import Array
from olsedu.linalg.elimination import (
    OperationKind,
    RowOperation,
    append_identity,
    eliminate_columns,
)
from olsedu.video.layout import BODY
from olsedu.video.mobjects.matrix import MAX_CELL_SIZE, create_brackets, create_entry
from olsedu.video.mobjects.shapes import Boxes, Lines
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.transitions import Dial

TABLEAU_AREA, WORKING_ROW, OPERATION_ROW = BODY.inset(0.1, 0, 0.1).split_rows(4, 0.7, 0.8)
UNIT_COLUMN_WIDTH = 0.42  # of a column that holds only 0 and 1


def iter_operations(A: Array) -> Iterator[tuple[Array, RowOperation]]:
    """Yield each operation that inverts the exact Gram matrix `A`, with the state before it."""
    before = append_identity(A)
    for operation in eliminate_columns(before.copy(), len(A), is_symmetric=True):
        if (operation.after != before).any():
            operation = operation._replace(after=operation.after.copy())
            yield before, operation
            before = operation.after


class Tableau:
    """`rows[i]` holds the numbers of row i. They follow their columns when `focus` moves those."""

    def __init__(self, A: Array) -> None:
        self.size = size = len(A)
        self._row_height = min(MAX_CELL_SIZE[1], TABLEAU_AREA.height / size)
        width = min(TABLEAU_AREA.width, 2 * size * MAX_CELL_SIZE[0])
        top = TABLEAU_AREA.bottom + size * self._row_height
        self.region = TABLEAU_AREA._replace(left=-width / 2, right=width / 2, top=top)
        self._row_ys = top - self._row_height * (np.arange(size) + 0.5)
        self._edges = Dial(self._compute_edges(0, size))
        self._max_number_width = 0.92 * np.diff(self._compute_edges(0, size + 1)).max()
        self.rows = [self.create_row(row, i) for i, row in enumerate(append_identity(A))]
        bar = Lines(self._locate_bar, "faint", thickness=2)
        self.frame = VGroup(create_brackets(self.region.inset(left=-0.05, right=-0.05)), bar)

    def _compute_edges(self, first: int, count: int) -> Array:
        """Return the x of each column's edges, when `count` columns from `first` hold numbers.

        The others hold only 0 and 1, and are narrow if space is short.
        """
        column_count, width = 2 * self.size, self.region.width
        widths = np.full(column_count, width / column_count)
        if widths[0] < MAX_CELL_SIZE[0]:
            widths[:] = UNIT_COLUMN_WIDTH
            widths[first : first + count] += (width - widths.sum()) / count
        return np.asarray(self.region.left + np.r_[0, np.cumsum(widths)])

    def focus(self, first: int, count: int, seconds: float) -> Animation:
        """Return the animation that makes space for numbers in `count` columns from `first`."""
        return self._edges.to(self._compute_edges(first, count), seconds)

    def _locate_bar(self) -> Array:
        x = self._edges()[self.size]
        return np.array([(x, self.region.bottom), (x, self.region.top)])

    def _create_numbers(self, values: Array, y: Dial, colour: str) -> VGroup:
        def locate_cell(j: int) -> tuple[float, float]:
            edges = self._edges()
            return (edges[j] + edges[j + 1]) / 2, float(y())

        size, width = 0.44 if self.size < 4 else 0.37, self._max_number_width
        return VGroup(
            *(
                create_entry(value, partial(locate_cell, j), colour, size, width)
                for j, value in enumerate(values)
            )
        )

    def create_row(self, values: Array, i: int) -> VGroup:
        """Return `values` in row i."""
        return self._create_numbers(values, Dial(self._row_ys[i]), "ink")

    def create_working(self, values: Array) -> tuple[VGroup, Dial]:
        """Return `values` below the matrix, and the dial that holds their height."""
        y = Dial(WORKING_ROW.centre[1])
        return self._create_numbers(values, y, "mean"), y

    def get_row_y(self, i: int) -> float:
        """Return the height of the middle of row i."""
        return float(self._row_ys[i])

    def highlight_row(self, i: int, colour: str) -> Boxes:
        """Return a tint for row i."""
        y, half_height = self._row_ys[i], self._row_height / 2
        return Boxes(
            self.region._replace(bottom=y - half_height, top=y + half_height), colour, 0.16
        )

    def highlight_columns(self, first: int, count: int, colour: str) -> Boxes:
        """Return a tint for `count` columns."""
        return Boxes(
            lambda: self.region._replace(
                left=self._edges()[first], right=self._edges()[first + count]
            ),
            colour,
            0.12,
        )


def create_operation_formula(operation: RowOperation) -> Formula:
    """Return a scaling or a subtraction in a textbook's notation."""
    row, pivot_row = f"R_{operation.row + 1}", f"R_{operation.pivot_row + 1}"
    if operation.kind is OperationKind.SCALE:
        source = f"{row} <- {row} div {{}}"
    else:
        source = f"{row} <- {row} {'-' if operation.factor > 0 else '+'} {{}} times {pivot_row}"
    values = [abs(Fraction(operation.factor))]
    return Formula(source, OPERATION_ROW.centre, colour="fit", size=0.5, values=values)
