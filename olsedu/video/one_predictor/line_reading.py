"""A fitted line in plots of three widths, and the shapes with which it is read."""

from fractions import Fraction

import numpy as np
from manim import VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.plot_sequence import PlotSequence
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Arrow, Boxes, Dots, Lines
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.model_terms import is_binary
from olsedu.video.one_predictor.line_plot import (
    clip_to_plot,
    create_x_axis,
    create_y_axis,
    locate_fit,
)
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.stage import Stage

ZOOM_SECONDS = 2
EXTRAPOLATION_DISTANCE = 0.8  # beyond each end of the data, as a fraction of the range of x


class LineReading:
    """`data_plot` spans the rows, `origin_plot` also x = 0, and `wide_plot` x beyond the rows."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.x, self.y = fit, fit.X[:, -1], fit.y
        self.plot = self.data_plot = self.origin_plot = self._create_plot(self.x)
        if not self.plot.x.low < 0 < self.plot.x.high:
            self.origin_plot = self._create_plot([0])
        distance = EXTRAPOLATION_DISTANCE * np.ptp(self.x)
        limits = np.array([self.x.min() - distance, self.x.max() + distance])
        # A column with no negative value is not extended below zero.
        self.wide_plot = self._create_plot(limits.clip(min=0) if self.x.min() >= 0 else limits)
        self._plots = PlotSequence(self.data_plot, self.origin_plot, self.wide_plot)
        self.at = self._plots.at
        self.cloud = Cloud(self.x, self.y)
        self.dots = self.cloud.dots(lambda rows: self.at(self.x[rows], self.y[rows]), live=True)
        self._line_ends = Dial(locate_fit(self.plot, fit))
        self.line = fitted_line(self._line_ends)

    def _create_plot(self, other_x: ArrayLike) -> Plot:
        """Return a plot that spans `other_x` too, and contains the line at every tick."""
        x_axis = create_x_axis(self.fit, other_x)
        heights = [float(self.predict(tick)) for tick in x_axis.ticks]
        return Plot(x_axis, create_y_axis(self.fit, heights))

    def zoom_to(self, stage: Stage, plot: Plot) -> None:
        """Replace the current plot with `plot`, and move the rows and the line to its scale."""
        if plot is not self.plot:
            line_movement = self._line_ends.to(locate_fit(plot, self.fit), ZOOM_SECONDS)
            stage.play(*self._plots.zoom_to(plot, ZOOM_SECONDS), line_movement)
            self.plot = plot

    def predict(self, x: float) -> Fraction:
        """Return the exact height of the line at `x`, which is read as a decimal."""
        intercept, slope = (Fraction(self.fit.exact[term]) for term in self.fit.terms)
        return intercept + slope * Fraction(str(x))

    def locate_prediction(self, x: float) -> Array:
        """Return the frame position of the line at `x`."""
        return clip_to_plot(self.plot, self.plot.at(x, float(self.predict(x))))

    def create_point(self, x: float) -> Dots:
        """Return a marker on the line at `x`."""
        return Dots(self.locate_prediction(x), "contrast", radius=0.13).set_z_index(6)

    def create_lookup_arrows(self, x: float) -> list[Arrow]:
        """Return an arrow from `x` on its axis up to the line, and one across to the y axis."""
        point, region = self.locate_prediction(x), self.plot.region
        paths = np.array([[(point[0], region.bottom), point], [point, (region.left, point[1])]])
        return [Arrow(path, "contrast", thickness=5) for path in paths]

    def create_step(self, start: float, end: float) -> VGroup:
        """Return the run from x = `start` to `end`, and then the rise back to the line."""
        first, last = self.locate_prediction(start), self.locate_prediction(end)
        corner = np.array([last[0], first[1]])
        run = Lines([first, corner], "ink", thickness=6).set_z_index(4)
        return VGroup(run, Arrow([corner, last], "contrast", thickness=7))

    def create_empty_zones(self) -> Boxes:
        """Return boxes over the values of x that are beyond the rows."""
        x, y = self.plot.x, self.plot.y
        corners = self.plot.at([[x.low, self.x.min()], [self.x.max(), x.high]], [y.low, y.high])
        return Boxes(corners, "faint", 0.16)

    def create_impossible_zones(self) -> VGroup:
        """Return boxes over y below 0 and above 1, and the parts of the line that lie in them."""
        x, y = self.plot.x, self.plot.y
        y_ranges = np.array([[y.low, 0], [1, y.high]])
        zones = VGroup(Boxes(self.plot.at([x.low, x.high], y_ranges), "residual", 0.16))
        if self.fit.slope:
            crossings = ((y_ranges - self.fit.intercept) / self.fit.slope).clip(x.low, x.high)
            paths = [list(map(self.locate_prediction, ends)) for ends in crossings if np.ptp(ends)]
            zones.add(Lines(np.reshape(paths, (-1, 2, 2)), "residual", thickness=9).set_z_index(5))
        return zones

    @property
    def has_binary_x(self) -> bool:
        return is_binary(self.x)

    @property
    def has_binary_y(self) -> bool:
        return is_binary(self.y)
