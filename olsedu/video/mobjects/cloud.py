"""A dot, a residual stem or a square for each row, styled to suit the number of rows."""

import math
from collections.abc import Callable

import numpy as np
from manim import VGroup

from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Boxes, Dots, Lines, outlines
from olsedu.video.row_selection import select_spanning_rows, split_into_batches

# From row indices to the frame positions of the two ends of each row's stem.
type EndpointFunction = Callable[[Array], tuple[Array, Array]]

MAX_DRAWN_ROWS = 10_000  # the numbers on screen are still computed from every row
MAX_SMALL_ROW_COUNT = 50  # up to this many, every row is drawn in detail
DETAILED_SAMPLE_SIZE = 12  # the rows that are drawn in detail in a larger data set
MAX_UNSAMPLED_ROWS = 16  # with more, a scene that draws an area for each row draws a sample
MAX_STEMS = 400
FADED_OPACITY = 0.5


class Cloud:
    """Selects the rows of `columns` to draw, and their sizes and opacities.

    `rows` holds the indices of the drawn rows, and `few` those that are drawn in detail: all
    the rows of a small data set, or about a dozen that span a large one.
    """

    def __init__(self, *columns: Array) -> None:
        self.row_count = len(columns[0])
        self.is_small = self.row_count <= MAX_SMALL_ROW_COUNT
        shuffled_rows = np.random.default_rng(0).permutation(self.row_count)
        extreme_rows = [row for column in columns for row in (np.argmin(column), np.argmax(column))]
        self.rows = np.union1d(shuffled_rows[:MAX_DRAWN_ROWS], extreme_rows)
        self._first_column = columns[0]
        self._points = np.column_stack([column[self.rows] for column in columns])
        self.few = self.rows
        if not self.is_small:
            self.sample_detailed_rows(DETAILED_SAMPLE_SIZE)
        _, first_indices, self.counts = np.unique(
            self._points, axis=0, return_index=True, return_counts=True
        )
        self.distinct_rows = self.rows[first_indices]  # one for each distinct point

    def sample_detailed_rows(self, max_count: int) -> None:
        """Set `few` to at most `max_count` rows that span the data."""
        self.few = self.rows[select_spanning_rows(self._points, max_count)]

    def split_rows(self, scores: Array) -> list[Array]:
        """Return three batches of row indices: one row, the rest of `few`, and all the others.

        The single row is that of `few` with the highest of `scores`, which has an entry for every
        row. The last batch is empty if `few` holds every row.
        """
        first = int(self.few[scores[self.few].argmax()])
        return split_into_batches(first, self.few, self._first_column)

    def _compute_radii(self) -> Array:
        """Make each dot's area proportional to its row count, down to a visible minimum."""
        preferred_radius = np.clip(0.2 * self.row_count**-0.27, 0.026, 0.1)
        unit_radius = min(preferred_radius, 0.19 / self.counts.max() ** 0.5)
        return np.asarray(np.maximum(unit_radius * self.counts**0.5, 0.017))

    def opacity(self, layer_count: float = 5) -> float:
        """Return an opacity for one shape a row, whose sum over rows is at most `layer_count`."""
        return min(0.22, layer_count / len(self.rows))

    def dots(self, at: Callable[[Array], Array], colour: str = "ink", live: bool = False) -> Dots:
        """Return a dot for each distinct point. `at` maps row indices to frame positions."""
        if self.is_small:
            opacity = 0.9
        elif len(self.distinct_rows) < 1500:
            opacity = 0.65
        else:
            opacity = 0.3

        def compute_centres() -> Array:
            return at(self.distinct_rows)

        centres = compute_centres if live else compute_centres()
        return Dots(centres, colour, opacity, self._compute_radii())

    def create_faded_dots(self, at: Callable[[Array], Array]) -> Dots:
        """Return `dots(at)` as a faint background for the rows that are drawn in detail."""
        dots = self.dots(at, "faint")
        return dots.set_fill(opacity=FADED_OPACITY * dots.full_opacity).set_z_index(0)

    def stems(self, ends: EndpointFunction, colour: str = "residual") -> VGroup:
        """Return a vertical stem between the `ends` of each distinct point, up to MAX_STEMS."""
        stride = math.ceil(len(self.distinct_rows) / MAX_STEMS)
        rows = self.distinct_rows[::stride]
        half_width = np.array([0.016 if self.is_small else 0.008, 0])

        def compute_corners() -> Array:
            start, end = ends(rows)
            return np.stack([start - half_width, end + half_width], axis=1)

        return VGroup(Boxes(compute_corners, colour, 0.95 if self.is_small else 0.45))

    def squares(self, plot: Plot, ends: EndpointFunction, colour: str = "residual") -> VGroup:
        """Return the square on each row's stem, extending towards the middle of `plot`."""

        def compute_corners(rows: Array) -> Array:
            return locate_squares(plot, *ends(rows))

        fills = Boxes(lambda: compute_corners(self.rows), colour, self.opacity())
        borders = Lines(lambda: outlines(compute_corners(self.few)), colour, 0.8, thickness=1.6)
        return VGroup(fills, borders)

    def format_legend(self) -> str:
        """Return the row count, and say if the dots are a sample or vary in size."""
        if self.row_count > len(self.rows):
            return f"{MAX_DRAWN_ROWS:,} of {self.row_count:,} rows are drawn"
        legend = format_count(self.row_count, "row")
        if self.counts.max() > 1:
            legend += ". A bigger dot holds more"
        return legend


def highlight_points(centres: Array) -> Dots:
    """Return prominent dots, for the rows that are drawn in detail."""
    return Dots(centres, radius=0.085).set_z_index(5)


def locate_squares(plot: Plot, start: Array, end: Array) -> Array:
    """Return the corners of the square on each vertical stem, on its side nearer the middle."""
    plot_left, _, plot_right, _ = plot.region
    stem_x, side = start[:, 0], np.abs(start[:, 1] - end[:, 1])
    left = np.where(stem_x < (plot_left + plot_right) / 2, stem_x, stem_x - side)
    left = np.clip(left, plot_left, plot_right - side)
    return np.column_stack([left, end[:, 1], left + side, start[:, 1]])
