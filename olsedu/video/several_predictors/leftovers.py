"""A scatter plot from which one control after another is taken out."""

from functools import partial

import numpy as np
from manim import Animation, VGroup

from olsedu.core.types import Array
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.plot import Plot, measure_name_margins
from olsedu.video.mobjects.plot_lines import clip_segments, create_zero_lines
from olsedu.video.mobjects.shapes import Dashes, Dots, Lines
from olsedu.video.names import DisplayName, DisplayNames
from olsedu.video.row_selection import select_spanning_rows
from olsedu.video.several_predictors.controls import Adjustment
from olsedu.video.several_predictors.group_plot import (
    GROUP_PLOT,
    GroupPlot,
    create_group_lines,
    create_predictor_axis,
)
from olsedu.video.several_predictors.grouping import Grouping, are_lines_crowded, group_rows
from olsedu.video.several_predictors.markers import create_mean_markers
lazy from olsedu.api.fit import Fit

MAX_STEM_COUNT, MAX_SPOKE_COUNT = 32, 5


class LeftoverPlot(GroupPlot):
    """After `rename_axes`, the axes have space for the residuals of all of `adjustments`."""

    def __init__(self, fit: Fit, j: int, adjustments: list[Adjustment]) -> None:
        super().__init__(fit, j)
        self.adjustments = adjustments
        self._offsets = self.swarm.offsets()
        residuals = np.array([adjustment.residuals for adjustment in adjustments])
        self._all_points = np.concatenate([*residuals, *-np.diff(residuals, axis=0)])
        self._centres: Array | None = None  # which the axes span during a close-up

    def plot_against(self, z_column: int, name: DisplayName, values: Array) -> list[Animation]:
        """Return the animations to a plot of `values` against a control."""
        plot = Plot(create_predictor_axis(self.fit, z_column), axis(name, values), GROUP_PLOT)
        return self.replot(plot, self.fit.X[:, z_column], values)

    def create_stems(self) -> Lines:
        """Return the residuals of some rows from the current line."""
        points = self.swarm.positions()[self._select_rows(MAX_STEM_COUNT)]
        feet = np.column_stack([points[:, 0], self.swarm.predict_heights(points[:, 0])])
        stems = clip_segments(np.stack([points, feet], axis=1), self.plot.region)
        return Lines(stems, "residual").set_z_index(3.3)

    def _select_rows(self, max_count: int) -> Array:
        rows = self.swarm.rows
        return np.asarray(rows[select_spanning_rows(self.swarm.positions()[rows], max_count)])

    def rename_axes(self, x_prefix: str, y_prefix: str, seconds: float = 0.6) -> list[Animation]:
        """Return the animations to axes around zero, whose scales do not depend on the prefixes."""
        margins = measure_name_margins(*self._create_axes("leftover", "leftover"), GROUP_PLOT)
        plot = Plot(*self._create_axes(x_prefix, y_prefix), GROUP_PLOT, margins)
        # The clusters of tied rows are those of the data, so that a group slides rigidly.
        return [*self.replace_axes(plot, seconds), self.swarm.offsets.to(self._offsets, seconds)]

    def _create_axes(self, x_prefix: str, y_prefix: str) -> tuple[AxisScale, AxisScale]:
        names = DisplayNames(self.fit)
        points, y_pad = self._all_points, 0.04
        if self._centres is not None:
            points, y_pad = self._centres, 0.25
        return (
            axis(names.terms[self.j].add_prefix(x_prefix), points[:, 0], most=6, pad=0.1),
            axis(names.response.add_prefix(y_prefix), points[:, 1], pad=y_pad),
        )

    def needs_close_up(self, adjustment: Adjustment) -> bool:
        """Return whether `adjustment` has groups whose lines are too close to tell apart."""
        grouping, x, y = group_rows(self.fit, adjustment.terms), self.fit.X[:, self.j], self.fit.y
        heights = grouping.compute_means(y - float(adjustment.slope) * x)
        return grouping.is_dummy_coded and are_lines_crowded(heights, x, y)

    def zoom_in(self, grouping: Grouping) -> list[Animation]:
        """Return the animations from the centred rows to axes that span their groups' centres."""
        centred = self.adjustments[0].residuals
        self._centres = grouping.compute_means(centred)
        return [*self.rename_axes("centred", "centred", 3), self.move_to(centred, 3)]

    def zoom_out(self, residuals: Array) -> list[Animation]:
        """Return the animations back to axes that span all the rows, which lie at `residuals`."""
        self._centres = None
        return [*self.rename_axes("leftover", "leftover", 2), self.move_to(residuals, 2)]

    def move_to(self, values: Array, seconds: float = 2) -> Animation:
        """Return the animation that moves each row to its (x, y) in `values`."""
        return self.swarm.positions.to(self.plot.at(*values.T), seconds)

    def create_guides(self) -> VGroup:
        """Return the lines x = 0 and y = 0, and the line of the centred rows, dashed."""
        centred = self.adjustments[0]
        x = np.array([centred.residuals[:, 0].min(), centred.residuals[:, 0].max()])
        ends = clip_segments(self.plot.at(x, float(centred.slope) * x), self.plot.region)
        ghost = Dashes(ends, thickness=4).set_z_index(4.1)
        return VGroup(create_zero_lines(self.plot, "faint"), ghost)

    def create_centres(self, grouping: Grouping) -> VGroup:
        """Return a marker that follows the mean position of each group."""

        def locate_centre(mask: Array) -> Array:
            return np.asarray(self.swarm.positions()[mask].mean(axis=0))

        markers = VGroup()
        for index, mask in enumerate(grouping.masks):
            markers.add(create_mean_markers(partial(locate_centre, mask), index))
        return markers

    def mark_predictions(self, adjustment: Adjustment, grouping: Grouping) -> VGroup:
        """Return what the control predicts for x and y, and then lines or spokes to that.

        A row's prediction is its position less its residuals, so the marks follow the rows.
        """
        plot = self.plot
        origin = plot.at(0, 0)
        residuals = plot.at(*adjustment.residuals.T) - origin
        spans = grouping.compute_spans(adjustment.residuals[:, 0])
        line_offsets = plot.at(spans, float(adjustment.slope) * spans) - origin
        mean_weights = np.array([mask / mask.sum() for mask in grouping.masks])
        mean_residuals = mean_weights @ residuals

        def locate_centres(groups: int | slice) -> Array:
            return np.asarray(
                mean_weights[groups] @ self.swarm.positions() - mean_residuals[groups]
            )

        def locate_lines() -> Array:
            return clip_segments(locate_centres(slice(None))[:, None] + line_offsets, plot.region)

        predictions = VGroup()
        for index in range(len(grouping.labels)):
            predictions.add(create_mean_markers(partial(locate_centres, index), index))
        if grouping.is_dummy_coded:  # each row's prediction is its group's centre
            return VGroup(predictions, create_group_lines(locate_lines))
        return VGroup(predictions, self._create_spokes(residuals))

    def _create_spokes(self, residuals: Array) -> VGroup:
        """Join a few rows to their predictions, by the leftover x and then the leftover y."""
        rows = self._select_rows(MAX_SPOKE_COUNT)

        def locate_spokes() -> Array:
            points = self.swarm.positions()[rows]
            predictions = points - residuals[rows]
            corners = np.column_stack([points[:, 0], predictions[:, 1]])
            return np.stack([predictions, corners, points], axis=1)

        spokes = Lines(locate_spokes, "residual", thickness=2.5)
        return VGroup(spokes, Dots(lambda: locate_spokes()[:, 0], "residual", radius=0.055))
