"""A scatter plot with a movable trial line and its residuals."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from manim import Animation, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import MAIN, Region
from olsedu.video.line_data import LineData, extract_line, round_within
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.cloud import (
    DETAILED_SAMPLE_SIZE,
    MAX_UNSAMPLED_ROWS,
    Cloud,
    highlight_points,
    locate_squares,
)
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import (
    Boxes,
    Dashes,
    Dots,
    Lines,
    Live,
    get_current_value,
    outlines,
)
from olsedu.video.mobjects.transitions import Dial
lazy from olsedu.api.fit import Fit

ROUNDING_TOLERANCE = 0.2  # of a guess's distance from the least-squares line
STEM_WIDTH = 0.045
MIN_SAMPLE_SIZE = 5
MAX_SQUARE_COVERAGE = 0.45  # the total area of the sample's squares, over the plot's area


class Scatter:
    """The plot and the dots of a fit on one predictor, and a trial line.

    The trial line is the least-squares line with the dial `lift` added to its height and the dial
    `tilt` to its slope. It pivots at (`centre`, `height`): the means of x and y, or the origin if
    the model has no intercept. `data`, if given, replaces the points and the line of `fit`.
    The y axis extends to include any `y_limits`.
    """

    def __init__(
        self,
        fit: Fit,
        region: Region = MAIN,
        pad: float = 0.1,
        data: LineData | None = None,
        y_limits: Sequence[float] = (),
    ) -> None:
        self.fit, self.data = fit, data or extract_line(fit)
        data = self.data
        self.x, self.y = data.x, data.y
        self.slope, self.centre, self.height = data.slope, data.centre, data.height
        self.lift, self.tilt = Dial(), Dial()
        self._exact_offsets: dict[float, Fraction] = {}  # by their values on a dial
        origin = [] if data.has_intercept else [0]
        x_axis = axis(data.x_name, self.x, *origin, most=7 if region == MAIN else 5)
        y_axis = axis(data.y_name, self.y, data.fitted, *origin, *y_limits, pad=pad)
        self.plot = Plot(x_axis, y_axis, region)
        self.cloud = Cloud(self.x, self.y)
        self.dots = self.cloud.dots(self._locate_points)

    def _locate_points(self, rows: Array) -> Array:
        return self.plot.at(self.x[rows], self.y[rows])

    def create_faded_dots(self) -> Dots:
        return self.cloud.create_faded_dots(self._locate_points)

    def highlight_rows(self, rows: Array) -> Dots:
        return highlight_points(self._locate_points(rows))

    def predict(self, x: ArrayLike) -> Array:
        """Return the height of the trial line at `x`."""
        height, slope = float(self.height) + self.lift(), float(self.slope) + self.tilt()
        return np.asarray(height + slope * (np.asarray(x) - float(self.centre)))

    def ends(self, rows: Array) -> tuple[Array, Array]:
        """Return the frame positions of the points in `rows`, and of their predictions."""
        return self._locate_points(rows), self.plot.at(self.x[rows], self.predict(self.x[rows]))

    def _get_exact_offset(self, offset: ArrayLike) -> Fraction:
        value = float(np.asarray(offset))
        return self._exact_offsets.get(value) or Fraction(value)

    def beta(self) -> Fraction:
        """Return the slope of the trial line."""
        return self.slope + self._get_exact_offset(self.tilt())

    def compute_height(self) -> Fraction:
        """Return the height of the trial line at `centre`."""
        return self.height + self._get_exact_offset(self.lift())

    def alpha(self) -> Fraction:
        """Return the intercept of the trial line."""
        return self.compute_height() - self.beta() * self.centre

    def compute_ssr(self, lift: ArrayLike, tilt: ArrayLike) -> Fraction:
        """Return the sum of squared residuals of the line with offsets `lift` and `tilt`."""
        return self.data.compute_ssr(self._get_exact_offset(lift), self._get_exact_offset(tilt))

    def ssr(self) -> Fraction:
        """Return the sum of squared residuals of the trial line."""
        return self.compute_ssr(self.lift(), self.tilt())

    def pulls(self) -> Array:
        """Return Σe and Σxe for the trial line, which are X′y − X′Xβ."""
        return np.asarray(self.fit.xty - self.fit.xtx @ np.array([self.alpha(), self.beta()]))

    def guess(self, lift: float, tilt: float) -> tuple[float, float]:
        """Convert `lift` and `tilt` from collections.abc import Sequence
        from fractions of the plot's height to arguments for `put`.

                Both are scaled down if the line would leave the plot, with or without its lift.
        """
        x_axis, y_axis = self.plot.x, self.plot.y
        y_range = y_axis.high - y_axis.low
        lift = lift * y_range if self.data.has_intercept else 0.0
        return self.limit_offsets(lift, tilt * y_range / (x_axis.high - x_axis.low))

    def limit_offsets(self, lift: float, tilt: float) -> tuple[float, float]:
        """Return `lift` and `tilt`, scaled down until the line is within the plot at every x."""
        y_axis = self.plot.y
        x_deviations = np.array([self.x.min(), self.x.max()]) - float(self.centre)
        fitted = float(self.height) + float(self.slope) * x_deviations
        offsets = np.array([[lift], [0]]) + tilt * x_deviations
        max_offsets = np.where(offsets > 0, y_axis.high - fitted, fitted - y_axis.low)
        is_nonzero = offsets != 0
        scale = min([1.0, *(max_offsets[is_nonzero] / np.abs(offsets[is_nonzero]))])
        return scale * lift, scale * tilt

    def convert_to_offsets(self, intercept: Fraction, slope: Fraction) -> tuple[float, float]:
        """Return the arguments for `put` that give exactly the line `intercept` + `slope` × x."""
        lift, tilt = intercept + slope * self.centre - self.height, slope - self.slope
        self._exact_offsets |= {float(lift): lift, float(tilt): tilt}
        return float(lift), float(tilt)

    def round_guess(self, lift: float, tilt: float) -> tuple[float, float]:
        """Return `guess(lift, tilt)`, moved slightly so that the line has round coefficients."""
        margin = 1 + ROUNDING_TOLERANCE  # so that the rounded line is also within the plot
        lift, tilt = self.guess(margin * lift, margin * tilt)
        return self.round_offsets(lift / margin, tilt / margin)

    def round_offsets(self, lift: float, tilt: float) -> tuple[float, float]:
        """Return offsets near `lift` and `tilt` at which the line has round coefficients."""
        slope, intercept = self.slope, Fraction(0)
        if tilt:
            slope = round_within(slope + Fraction(tilt), ROUNDING_TOLERANCE * abs(tilt))
        if lift:
            intercept = self.height + Fraction(lift) - slope * self.centre
            intercept = round_within(intercept, ROUNDING_TOLERANCE * abs(lift))
        return self.convert_to_offsets(intercept, slope)

    def put(self, lift: float, tilt: float) -> None:
        """Set the trial line immediately."""
        self.lift.value, self.tilt.value = np.asarray(lift, float), np.asarray(tilt, float)

    def to(self, lift: float, tilt: float, seconds: float = 2) -> list[Animation]:
        """Return the animations that move the trial line."""
        return [self.lift.to(lift, seconds), self.tilt.to(tilt, seconds)]

    def locate_line(self, lift: ArrayLike, tilt: ArrayLike) -> Array:
        """Return the frame positions of the ends of the line with offsets `lift` and `tilt`."""
        x_deviations = np.array([self.plot.x.low, self.plot.x.high]) - float(self.centre)
        height, slope = np.add(float(self.height), lift), np.add(float(self.slope), tilt)
        return self.plot.across(*(height + slope * x_deviations))

    def line(self) -> Lines:
        """Return the trial line as a live shape."""
        return fitted_line(self.locate_trial_line)

    def compute_misses(self) -> Array:
        """Return y minus the trial line, for every row."""
        gaps = self.data.compute_gaps(float(self.lift()), float(self.tilt()))
        return np.asarray(self.data.residuals + gaps)

    def locate_stems(self, rows: Array) -> Array:
        """Return the corners of a thin box along the residual of each of `rows`."""
        points, predictions = self.ends(rows)
        _, bottom, _, top = self.plot.region
        predictions[:, 1] = np.clip(predictions[:, 1], bottom, top)
        return _widen_stems(points, predictions)

    def locate_residuals(self, rows: Array) -> Array:
        """Return the corners of a thin box along the least-squares residual of each of `rows`."""
        fitted = self.plot.at(self.x[rows], self.data.fitted[rows])
        return _widen_stems(self._locate_points(rows), fitted)

    def locate_moments(self, rows: Array) -> Array:
        """Return the rectangle of each least-squares residual × its distance from `centre`."""
        corners = self.plot.at(float(self.centre), self.data.fitted[rows])
        return np.hstack([self._locate_points(rows), corners])

    def locate_squares(self, rows: Array) -> Array:
        """Return the corners of the square on the residual of each of `rows`."""
        return locate_squares(self.plot, *self.ends(rows))

    def limit_square_overlap(self) -> None:
        """Reduce the detailed rows, if they are many and their squares would hide each other."""
        few = self.cloud.few
        if self.cloud.row_count <= MAX_UNSAMPLED_ROWS:
            return
        left, _, right, _ = self.locate_squares(few).T
        mean_area = float(np.mean((right - left) ** 2))
        max_area = MAX_SQUARE_COVERAGE * self.plot.region.width * self.plot.region.height
        count = np.clip(max_area / (mean_area or 1), MIN_SAMPLE_SIZE, DETAILED_SAMPLE_SIZE)
        self.cloud.sample_detailed_rows(int(count))

    def locate_trial_line(self) -> Array:
        return self.locate_line(self.lift(), self.tilt())

    def create_dashed_line(self, colour: str = "ink") -> Dashes:
        """Return the trial line in dashes, for comparison with the least-squares line."""
        return Dashes(self.locate_trial_line, colour, thickness=4.5).set_z_index(4)

    def stems(self) -> VGroup:
        """Return the residuals of the trial line as vertical stems."""
        return self.cloud.stems(self.ends)

    def squares(self, colour: str = "residual") -> VGroup:
        """Return the squares on the residuals of the trial line."""
        return self.cloud.squares(self.plot, self.ends, colour)


def _widen_stems(start: Array, end: Array) -> Array:
    half_width = np.array([STEM_WIDTH / 2, 0])
    return np.hstack([start - half_width, end + half_width])


def fitted_line(endpoints: Live[ArrayLike], colour: str = "fit") -> Lines:
    """Return a thick line that is drawn above the dots, so that they cannot hide it."""
    return Lines(endpoints, colour, thickness=5.5).set_z_index(4)


def area(
    total: Live[float], max_total: float, corner: ArrayLike, max_side: float, colour: str
) -> VGroup:
    """Return a square with area proportional to `total`. Its side is `max_side` at `max_total`."""

    def compute_corners() -> Array:
        side: float = max_side * float(get_current_value(total) / (max_total or 1)) ** 0.5
        return np.array([corner, np.asarray(corner) + side])

    border = Lines(lambda: outlines(compute_corners()), colour)
    return VGroup(Boxes(compute_corners, colour, 0.3), border)
