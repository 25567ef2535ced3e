"""Counting rows into bars on a stage: one row, then a few, then all."""

from collections.abc import Sequence

import numpy as np
from manim import LEFT, Animation, Mobject
from numpy.typing import ArrayLike

from olsedu.core.numerals import Number
from olsedu.core.types import Array
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.shapes import Boxes
from olsedu.video.mobjects.text import Figure
from olsedu.video.mobjects.tiles import Tiles, sort_corners
from olsedu.video.mobjects.totals import BoxFunction, Total
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.stage import Stage
from olsedu.video.sums_panel import locate_row

SQUARE_OPACITY = 0.14
SAMPLE_BAR_FRACTION = 0.8  # of the final length, for the bar of a large data set's sample


class RowCounter:
    """Pours the rows of `cloud` into `totals`, from the boxes that `locate_boxes` returns.

    `first_row` is the row of `cloud.few` with the highest of `scores`. On large data the bars are
    magnified until `pour_rest`, since a dozen rows would be invisible at the scale of all.
    """

    def __init__(
        self,
        stage: Stage,
        cloud: Cloud,
        totals: Sequence[Total],
        locate_boxes: BoxFunction,
        scores: Array,
    ) -> None:
        self._stage, self._cloud = stage, cloud
        self._totals, self._locate_boxes = totals, locate_boxes
        self.first_row, self.other_detailed_rows, self._rest = cloud.split_rows(scores)
        full_sum = max(total.get_amounts().sum() for total in totals)
        sample_sum = max(total.get_amounts()[cloud.few].sum() for total in totals)
        if sample_sum:
            for total in totals:
                total.zoom.value = np.maximum(1, SAMPLE_BAR_FRACTION * full_sum / sample_sum)

    def create_label(self, at: ArrayLike) -> Figure:
        """Return a live count, such as "12 of 7,190 rows"."""

        def format_count(count: Number) -> str:
            return f"{count:,} of {self._cloud.row_count:,} rows"

        return Figure(self._totals[0].count_rows, at, LEFT, "faint", formatter=format_count)

    def pour_first(self) -> None:
        self._stage.play(*self._pour(self.first_row, 1.2))

    def pour_rest(self) -> None:
        """Pour the other detailed rows and then, at the final scale, all that remain."""
        if not len(self._rest):
            self._stage.play(*self._pour(self.other_detailed_rows, 3))
            return
        self._stage.play(*self._pour(self.other_detailed_rows, 1.6))
        self._stage.play(*(total.zoom.to(1, 0.8) for total in self._totals))
        self._stage.play(*self._pour(self._rest, 2.4))

    def _pour(self, rows: Array, seconds: float) -> list[Animation]:
        return [total.pour(rows, self._locate_boxes, seconds) for total in self._totals]


def count_squares(
    stage: Stage, scatter: Scatter, total: Total, colour: str
) -> tuple[list[Mobject], list[Mobject]]:
    """Play two beats that pour the trial line's squares into `total`.

    Return the squares that are drawn, and the dots that highlight their rows.
    """
    cloud = scatter.cloud
    scatter.limit_square_overlap()
    scores = abs(scatter.compute_misses())
    counter = RowCounter(stage, cloud, [total], scatter.locate_squares, scores)
    growth, count = Dial(), counter.create_label(locate_row(0))

    def locate_first_square() -> Array:
        """The square grows sideways from its stem."""
        stem = scatter.locate_stems(counter.first_row)
        corners = sort_corners([stem, scatter.locate_squares(counter.first_row)])
        return np.asarray((1 - growth()) * corners[0] + growth() * corners[1])

    stage.beat("The line misses this point. Square the miss, and count its area.")
    stem = Boxes(scatter.locate_stems(counter.first_row), colour).set_z_index(2)
    first_square = Tiles(locate_first_square, colour, SQUARE_OPACITY)
    first_dot = scatter.highlight_rows(counter.first_row)
    stage.show(stem, first_dot, seconds=0.5)
    stage.add(first_square, total)
    stage.show(count, growth.to(1, 1))
    counter.pour_first()

    rows = counter.other_detailed_rows
    squares = Tiles(lambda: scatter.locate_squares(rows), colour, SQUARE_OPACITY)
    dots = scatter.highlight_rows(rows)
    if len(cloud.few) == cloud.row_count:
        stage.beat("Do the same for every point, and add up the areas.")
        stage.swap([stem], [squares], seconds=0.7)
    else:
        stage.beat(f"Do the same for a sample of {len(cloud.few)} points, and then for all.")
        stage.swap([stem, scatter.dots], [squares, dots, scatter.create_faded_dots()], seconds=0.7)
    counter.pour_rest()
    stage.hide(count, seconds=0.3)
    return [first_square, squares], [first_dot, dots]
