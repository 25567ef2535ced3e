"""A scatter plot whose points move from their raw values to deviations, and then to Z-scores."""

import numpy as np
from manim import Animation, VGroup

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.cloud import (
    DETAILED_SAMPLE_SIZE,
    MAX_UNSAMPLED_ROWS,
    Cloud,
    highlight_points,
)
from olsedu.video.mobjects.plot import Plot, measure_name_margins
from olsedu.video.mobjects.shapes import Dashes, Lines
from olsedu.video.mobjects.tiles import Tiles
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.names import DisplayName

SIGN_COLOURS = "fit", "residual"  # of a positive and of a negative product
SIDE_COLOURS = "mean", "contrast"  # of zx and of zy


class Standardization:
    """`plots` has the axes of the three steps. `columns` and `z_scores` have rows x and y."""

    def __init__(
        self,
        columns: Array,
        z_scores: Array,
        names: tuple[DisplayName, DisplayName],
        region: Region,
    ) -> None:
        means = columns.mean(axis=1)
        deviations = columns - means[:, None]
        # The first two plots share a scale, so that centring is only a translation.
        raw_axes, centred_axes = [], []
        for name, column, deviation in zip(names, columns, deviations, strict=True):
            half_range = 1.2 * np.abs(deviation).max()
            middle = (column.min() + column.max()) / 2
            raw_axes.append(axis(name, middle - half_range, middle + half_range, pad=0, most=5))
            centred_name = name.add_prefix("centred")
            centred_axes.append(axis(centred_name, -half_range, half_range, pad=0, most=5))
        margins = measure_name_margins(centred_axes[0], centred_axes[1], region)
        self.plots = [Plot(x, y, region, margins) for x, y in (raw_axes, centred_axes)]
        self.plots.append(self._create_z_plot(z_scores, names, region, margins))
        steps = zip(self.plots, (columns, deviations, z_scores), strict=True)
        self._positions = np.array([plot.at(*values) for plot, values in steps])
        self._mean_positions = self._positions.mean(axis=1)
        self._step_weights = Dial([1, 0, 0])  # a point is at this weighted mean of its positions
        self.z_scores, self.cloud = z_scores, Cloud(*columns)
        if self.cloud.row_count > MAX_UNSAMPLED_ROWS:
            self.cloud.sample_detailed_rows(DETAILED_SAMPLE_SIZE)
        self.dots = self.cloud.dots(self.locate_points, live=True)

    def _create_z_plot(
        self,
        z_scores: Array,
        names: tuple[DisplayName, DisplayName],
        region: Region,
        margins: tuple[float, float],
    ) -> Plot:
        """Both axes have the same scale, so that a square is drawn as one."""
        aspect = self.plots[0].region.width / self.plots[0].region.height
        limit = 1.12 * (np.abs(z_scores).max(axis=1) / (aspect, 1)).max()
        x_name, y_name = (name.add_prefix("Z-score of", keep_unit=False) for name in names)
        x_axis = axis(x_name, -limit * aspect, limit * aspect, pad=0)
        return Plot(x_axis, axis(y_name, -limit, limit, pad=0), region, margins)

    def locate_points(self, rows: Array) -> Array:
        return np.tensordot(self._step_weights(), self._positions[:, rows], 1)

    def locate_rectangles(self, rows: Array) -> Array:
        """Return the rectangle between the origin of the Z-scores and each of `rows`."""
        points = self._positions[2, rows]
        return np.hstack([np.broadcast_to(self._mean_positions[2], points.shape), points])

    def locate_squares(self, rows: Array, dimension: int) -> Array:
        """Return the square on the horizontal (`dimension` 0) or vertical (1) side of each."""
        boxes = self.locate_rectangles(rows)
        sides = boxes[:, 2:] - boxes[:, :2]
        boxes[:, 2:] = boxes[:, :2] + np.copysign(sides[:, [dimension]], sides)
        return boxes

    def rate_rows(self) -> Array:
        """Return scores that favour a large rectangle with the sign of r, not nearly square."""
        short, long = np.sort(abs(self.z_scores), axis=0)
        scores = np.minimum(short, 1.5 * (long - short)) + 0.01 * long
        products = self.z_scores.prod(axis=0)
        return np.asarray(np.where(products * products.sum() > 0, scores, 0.3 * scores))

    def create_rectangles(self, rows: Array, opacity: float) -> VGroup:
        boxes, is_negative = self.locate_rectangles(rows), self.z_scores[:, rows].prod(axis=0) < 0
        return VGroup(
            Tiles(boxes[~is_negative], SIGN_COLOURS[0], opacity),
            Tiles(boxes[is_negative], SIGN_COLOURS[1], opacity, is_hatched=True),
            highlight_points(boxes[:, 2:]),
        )

    def create_sides(self, rows: Array) -> VGroup:
        """Return the sides of the rectangles of `rows` that lie along the axes."""
        boxes = self.locate_rectangles(rows)
        horizontal = Lines(boxes[:, [[0, 1], [2, 1]]], SIDE_COLOURS[0], thickness=8)
        vertical = Lines(boxes[:, [[0, 1], [0, 3]]], SIDE_COLOURS[1], thickness=8)
        return VGroup(horizontal, vertical).set_z_index(4)

    def create_mean_lines(self) -> Dashes:
        left, bottom, right, top = self.plots[0].region

        def locate_lines() -> Array:
            x, y = self._step_weights() @ self._mean_positions
            return np.array([[(x, bottom), (x, top)], [(left, y), (right, y)]])

        return Dashes(locate_lines, "mean")

    def move_points(self, step: int, seconds: float = 2) -> Animation:
        """Return the animation that moves the points to their positions on `plots[step]`."""
        return self._step_weights.to(np.eye(3)[step], seconds)
