"""A polynomial that gains one power after another, and the chart of its errors."""

from functools import partial

import numpy as np
from manim import VGroup

from olsedu.core.types import Array
from olsedu.video.layout import BODY, TOP_STRIP
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.plot_lines import clip_curve, clip_segments
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Boxes, Dashes, Lines, Shape
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.names import DisplayNames
from olsedu.video.row_selection import select_spanning_rows
from olsedu.video.several_predictors.group_plot import create_row_name, create_row_value
from olsedu.video.several_predictors.markers import GROUP_COLOURS, Markers, create_mean_markers
from olsedu.video.several_predictors.polynomials import PolynomialFits
from olsedu.video.several_predictors.swarm import Swarm
lazy from olsedu.api.fit import Fit

CURVE_AREA, CHART_AREA = BODY.split_columns(8.6, 5)
FITTED, HELD_OUT = 0, 1  # the columns of `PolynomialFits.errors`, and the indices of the markers
GRID_SIZE, MAX_STEM_COUNT = 240, 12
CHART_HEADROOM = 3  # the top of the chart, as a multiple of the straight line's error


class CurvePlot:
    """The rows, and the polynomial at the dial `degree`, which blends two between whole numbers."""

    def __init__(self, fit: Fit, polynomials: PolynomialFits) -> None:
        self.polynomials, self.degree = polynomials, Dial(1)
        x, y, names = polynomials.x, polynomials.y, DisplayNames(fit)
        x_axis, y_axis = axis(names.terms[-1], x, pad=0.12), axis(names.response, y, pad=0.14)
        self.plot = Plot(x_axis, y_axis, CURVE_AREA.reserve_axis_margins())
        self.swarm = Swarm(self.plot.at(x, y))
        self._grid = np.union1d(
            np.linspace(x_axis.low, x_axis.high, GRID_SIZE), x[polynomials.fitted_rows]
        )
        self._curves = self._predict_all(self._grid)

    def _predict_all(self, x: Array) -> Array:
        return np.array([self.polynomials.predict(k, x) for k in self.polynomials.degrees])

    def _blend(self, heights: Array) -> Array:
        """Interpolate `heights`, which has a row for each degree, at the current degree."""
        weights = np.maximum(0, 1 - np.abs(self.degree() - np.array(self.polynomials.degrees)))
        return np.asarray(weights @ heights)

    def _clip(self, heights: Array) -> Array:
        return clip_curve(self.plot.at(self._grid, heights), self.plot.region)

    def create_curve(self) -> Lines:
        """Return the current polynomial."""
        return fitted_line(lambda: self._clip(self._blend(self._curves)))

    def create_line(self) -> Dashes:
        """Return the straight line, dashed."""
        return Dashes(self.plot.across(*self._curves[0, [0, -1]]), thickness=4).set_z_index(4)

    def create_fitted_markers(self) -> VGroup:
        """Return a marker for each row that is fitted."""
        rows = self.polynomials.fitted_rows
        return create_mean_markers(self.swarm.positions()[rows], FITTED, 0.12)

    def create_held_out_dots(self) -> Shape:
        """Return the dots of the other rows."""
        is_held_out = ~np.isin(self.swarm.rows, self.polynomials.fitted_rows)
        return self.swarm.create_markers(is_held_out, HELD_OUT)

    def create_stems(self, kind: int) -> Lines:
        """Return the misses of the FITTED rows, or of some HELD_OUT rows that span the rest."""
        rows = self.polynomials.fitted_rows
        if kind == HELD_OUT:
            rows = np.setdiff1d(self.swarm.rows, rows)
            rows = rows[select_spanning_rows(self.swarm.positions()[rows], MAX_STEM_COUNT)]
        x, points = self.polynomials.x[rows], self.swarm.positions()[rows]
        predictions = self._predict_all(x)

        def locate_stems() -> Array:
            ends = np.stack([points, self.plot.at(x, self._blend(predictions))], axis=1)
            return clip_segments(ends, self.plot.region)

        return Lines(locate_stems, GROUP_COLOURS[kind], thickness=2.5)

    def shade_extrapolation(self) -> Boxes:
        """Return a tint on each side of the fitted rows."""
        fitted_xs = self.swarm.positions()[self.polynomials.fitted_rows, 0]
        region = self.plot.region
        sides = [region._replace(right=fitted_xs.min()), region._replace(left=fitted_xs.max())]
        return Boxes(sides, "residual", 0.14)


class ErrorChart:
    """The errors against the degree. One that is too large for the chart runs off its top."""

    def __init__(self, polynomials: PolynomialFits, degree: Dial) -> None:
        self.polynomials, self.degree = polynomials, degree
        degrees, errors = polynomials.degrees, polynomials.errors
        ticks = {float(k): str(k) for k in degrees}
        degree_axis = AxisScale("Highest power", 0.5, degrees[-1] + 0.5, ticks)
        top = min(errors.max(), CHART_HEADROOM * errors[0].max())
        error_axis = axis("Typical miss", 0, top, most=5)
        self._legend_rows = CHART_AREA._replace(bottom=TOP_STRIP.bottom - 0.5).split_rows(1, 1)
        region = CHART_AREA._replace(top=self._legend_rows[1].bottom - 0.2)
        self.plot = Plot(degree_axis, error_axis, region.reserve_axis_margins())

    def create_series(self, kind: int, last_degree: Dial) -> VGroup:
        """Return the line and the markers of the FITTED or HELD_OUT errors, up to `last_degree`."""
        degrees, errors = np.array(self.polynomials.degrees), self.polynomials.errors[:, kind]

        def locate_line() -> Array:
            reached = np.minimum(np.r_[degrees, degrees[-1]], last_degree())
            points = self.plot.at(reached, np.interp(reached, degrees, errors))
            return clip_curve(points, self.plot.region)

        def locate_markers() -> Array:
            is_shown = (degrees <= last_degree()) & (errors <= self.plot.y.high)
            return self.plot.at(degrees[is_shown], errors[is_shown])

        line = Lines(locate_line, GROUP_COLOURS[kind], thickness=4)
        return VGroup(line, Markers(locate_markers, kind, 0.09))

    def create_readout(self, kind: int) -> VGroup:
        """Return the legend of a series, with its error at the nearest whole degree."""
        rows = (self.polynomials.fitted_rows, self.polynomials.held_out_rows)[kind]
        text = f"{len(rows):,} {('fitted', 'held out')[kind]}"
        row, colour = self._legend_rows[kind].inset(left=0.3), GROUP_COLOURS[kind]
        return VGroup(
            Markers(row.locate_point(0, 0.5), kind, 0.12),
            create_row_name(text, row.inset(left=0.3), colour),
            create_row_value(partial(self._get_error, kind), row, colour),
        )

    def _get_error(self, kind: int) -> float:
        return float(self.polynomials.errors[round(float(self.degree())) - 1, kind])

    def create_cursor(self) -> Lines:
        """Return a vertical band at the current degree."""
        plot = self.plot
        return Lines(lambda: plot.at(self.degree(), [plot.y.low, plot.y.high]), "fit", 0.25, 14)

    def mark_error(self, degree: int) -> VGroup:
        """Return a large marker on the held-out error at `degree`."""
        error = self.polynomials.errors[degree - 1, HELD_OUT]
        return create_mean_markers(self.plot.at(degree, error), HELD_OUT)
