"""A scatter plot, and the residual plot that is made by laying its line flat."""

import numpy as np
from manim import VGroup

from olsedu.core.types import Array
from olsedu.video.layout import RIGHT_HALF
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Dashes, Dots, Lines, Patch
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import locate_line
from olsedu.video.one_predictor.slices import divide_into_slices
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.stage import Stage


def create_residual_plot(x_axis: AxisScale, residuals: Array) -> Plot:
    """Return a plot in the right half whose y axis spans `residuals` and is centred on zero."""
    limit = np.abs(residuals).max()
    return Plot(x_axis, axis("residual", -limit, limit, most=5), RIGHT_HALF)


class RowsAndLine(VGroup):
    """Dots, stems and a line. `positions` holds the rows' points, and then those on the line."""

    def __init__(self, fit: Fit, positions: Array) -> None:
        x = fit.X[:, -1]
        self.positions, cloud = Dial(positions), Cloud(x, fit.y)
        extreme_rows = [x.argmin(), x.argmax()]
        stem_rows = cloud.distinct_rows if cloud.is_small else cloud.few
        self.stems = Lines(lambda: self.positions()[:, stem_rows].swapaxes(0, 1), "residual")
        self.dots = cloud.dots(lambda rows: self.positions()[0, rows], live=True)
        line = fitted_line(lambda: self.positions()[1, extreme_rows])
        super().__init__(self.stems, self.dots, line)


class ResidualPlots:
    """`fit` in `plot`, which is in the left half, and its residuals in the right half."""

    def __init__(self, fit: Fit, plot: Plot) -> None:
        self.fit, self.plot, self.x = fit, plot, fit.X[:, -1]
        self.residual_plot = create_residual_plot(plot.x, fit.resid)
        self._tilted = plot.at(self.x, [fit.y, fit.fitted])
        self._flat = self.residual_plot.at(self.x, [fit.resid, np.zeros(fit.nobs)])
        self.data, self.residuals = RowsAndLine(fit, self._tilted), RowsAndLine(fit, self._tilted)

    def slide_copy(self, stage: Stage, seconds: float) -> None:
        """Move a copy of the rows and the line to the right half, without turning it."""
        positions = self._tilted.copy()
        positions[..., 0] = self._flat[..., 0]
        stage.add(self.residuals)
        stage.play(self.residuals.positions.to(positions, seconds))

    def lay_flat(self, stage: Stage, seconds: float) -> None:
        """Turn the copy until its line is level, and then show the residual plot's axes."""
        stage.play(self.residuals.positions.to(self._flat, seconds))
        stage.show(self.residual_plot)

    def morph_to(self, stage: Stage, other: ResidualPlots, seconds: float) -> None:
        """Move the rows in both halves to those of `other`, which must have the same x."""
        stage.swap(
            [self.plot, self.residual_plot],
            [other.plot, other.residual_plot],
            self.data.positions.to(other._tilted, seconds),
            self.residuals.positions.to(other._flat, seconds),
        )

    def create_mean_path(self) -> VGroup:
        """Return the mean residual of each slice of x, joined by lines."""
        slices = divide_into_slices(self.x, self.fit.resid)
        means = self.residual_plot.at(slices.mean_x, slices.mean_y)
        return VGroup(
            Lines(means, "mean", thickness=6), Dots(means, "mean", radius=0.1)
        ).set_z_index(5)

    def create_spread_band(self) -> Patch:
        """Return a band of one standard deviation about the mean residual of each slice."""
        slices = divide_into_slices(self.x, self.fit.resid)
        spreads = np.sqrt(slices.compute_within_squares(self.fit.resid) / slices.counts)
        edges = [slices.mean_y + spreads, slices.mean_y - spreads]
        upper, lower = self.residual_plot.at(slices.mean_x, edges)
        return Patch(np.concatenate([upper, lower[::-1]]), "contrast", 0.3)

    def create_constant_spread(self) -> Dashes:
        """Return level lines at ± the residual standard deviation."""
        heights = (-self.fit.sigma, self.fit.sigma)
        return Dashes([locate_line(self.residual_plot, y, 0) for y in heights], thickness=4)
