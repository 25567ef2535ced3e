"""A dot for each row, which can be coloured by group and moved from one plot to another."""

from functools import partial

import numpy as np
from manim import Animation, VGroup

from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.video.layout import TOP_STRIP, Region
from olsedu.video.mobjects.plot_sequence import replace_parts
from olsedu.video.mobjects.shapes import Dots, Shape
from olsedu.video.mobjects.transitions import Dial, Fade
from olsedu.video.several_predictors.grouping import Grouping
from olsedu.video.several_predictors.markers import GROUP_COLOURS, Markers, create_group_legend

MAX_DRAWN_ROWS = 1000
MAX_MARKER_ROWS = 400  # with more, the dots are too small for their shape to show
MAX_GAP_FRACTION = 0.3  # of the gap between x values, that a cluster may reach across
OPACITY = 0.75
GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
MAX_CLUSTER_HALF_HEIGHT, MAX_CLUSTER_HALF_WIDTH = 0.24, 0.8


class Swarm:
    """`positions` has a frame position for every row, whether or not the row is drawn.

    `rows` holds the indices of the drawn rows: a random sample, with the extremes.
    Rows at one position are drawn around it, in a cluster whose area shows their number.
    """

    def __init__(self, positions: Array) -> None:
        self.row_count = len(positions)
        shuffled_rows = np.random.default_rng(0).permutation(self.row_count)
        is_extreme = np.isin(shuffled_rows, [positions.argmin(axis=0), positions.argmax(axis=0)])
        self.rows = np.r_[shuffled_rows[is_extreme], shuffled_rows[~is_extreme]][:MAX_DRAWN_ROWS]
        self.radius = min(0.09, 0.21 * len(self.rows) ** -0.27)
        self.positions = Dial(positions)
        self.offsets = Dial(compute_tie_offsets(positions[self.rows], self.radius))
        self.dots = VGroup(
            Dots(partial(self.locate_dots, slice(None)), "faint", OPACITY, self.radius)
        )
        self.legend = VGroup()

    def move_to(self, positions: Array, seconds: float = 2) -> list[Animation]:
        """Return the animations that move the rows to `positions`, and form new clusters."""
        offsets = compute_tie_offsets(positions[self.rows], self.radius)
        return [self.positions.to(positions, seconds), self.offsets.to(offsets, seconds)]

    def locate_dots(self, mask: Array | slice) -> Array:
        """Return the centres of the dots of `rows[mask]`."""
        return np.asarray(self.positions()[self.rows[mask]] + self.offsets()[mask])

    def colour_by(self, grouping: Grouping, region: Region = TOP_STRIP) -> list[Animation]:
        """Return the animations that recolour `dots`, and show their `legend` in `region`."""
        old_dots, self.dots = self.dots, self.create_group_dots(grouping)
        old_legend, self.legend = self.legend, create_group_legend(grouping, region)
        return [
            Fade(old_dots, out=True, seconds=1.2),
            Fade(self.dots, seconds=1.2),
            *replace_parts(old_legend, self.legend, 1.2),
        ]

    def create_group_dots(self, grouping: Grouping) -> VGroup:
        """Return the dots of each group, in its colour."""
        masks = grouping.masks
        order = np.argsort([-mask.sum() for mask in masks])  # small groups on top
        return VGroup(*(self.create_markers(masks[index][self.rows], index) for index in order))

    def create_markers(self, mask: Array, index: int) -> Shape:
        """Return the dots of `rows[mask]` in the style of group `index`."""
        centres = partial(self.locate_dots, mask)
        if self.row_count <= MAX_MARKER_ROWS:
            return Markers(centres, index, self.radius, OPACITY)
        return Dots(centres, GROUP_COLOURS[index], OPACITY, self.radius)

    def predict_heights(self, frame_x: Array) -> Array:
        """Return the heights at `frame_x` of the least-squares line of all the current positions.

        A plot only shifts and stretches each axis, so this is the line of the plotted data.
        """
        x, y = self.positions().T
        x_deviations = x - x.mean()
        slope = x_deviations @ y / (x_deviations @ x_deviations)
        return np.asarray(y.mean() + slope * (frame_x - x.mean()))

    def locate_trend(self) -> Array:
        """Return the ends of that line, at the least and the greatest x."""
        x = self.positions()[:, 0]
        x_ends = np.array([x.min(), x.max()])
        return np.column_stack([x_ends, self.predict_heights(x_ends)])

    def format_legend(self) -> str:
        """Return the row count, and say if the dots are a sample or have been spread out."""
        legend = format_count(self.row_count, "row")
        if self.row_count > len(self.rows):
            legend = f"{len(self.rows):,} of {legend}"
        if self.offsets().any():
            legend += ", ties spread out"
        return legend


def compute_axis_padding(values: Array) -> float:
    """Return the `pad` of a horizontal axis that has space for the clusters at its ends."""
    return max(0.07, MAX_GAP_FRACTION / max(1, len(np.unique(values)) - 1))


def compute_tie_offsets(positions: Array, radius: float) -> Array:
    """Return offsets that pack the dots at each position into a spiral around it."""
    points = positions.round(6)
    _, cluster_indices, counts = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    ranks = np.empty(len(points))
    cluster_starts = np.repeat(np.cumsum(counts) - counts, counts)
    ranks[np.argsort(cluster_indices, kind="stable")] = np.arange(len(points)) - cluster_starts

    # The largest cluster is flattened, and widened as far as the gaps between x values allow.
    cluster_radius = 1.15 * radius * counts.max() ** 0.5
    half_height = min(cluster_radius, MAX_CLUSTER_HALF_HEIGHT)
    min_gap = np.diff(np.unique(points[:, 0])).min(initial=np.inf)
    max_half_width = np.clip(
        MAX_GAP_FRACTION * min_gap, MAX_CLUSTER_HALF_HEIGHT, MAX_CLUSTER_HALF_WIDTH
    )
    half_width = min(cluster_radius**2 / half_height, max_half_width)
    distances, angles = np.sqrt(ranks / counts.max()), GOLDEN_ANGLE * ranks
    return np.column_stack(
        [half_width * distances * np.cos(angles), half_height * distances * np.sin(angles)]
    )
