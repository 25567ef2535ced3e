"""A few rows that are pushed in turn, beside a plot of their residuals or of their leverage."""

import numpy as np
from manim import Animation, VGroup

from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.video.layout import LEFT_HALF, RIGHT_HALF
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Arrow, Boxes, Dashes, Dots, Lines
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import create_data_plot, locate_fit, locate_line
from olsedu.video.one_predictor.pushes import Pushes
from olsedu.video.one_predictor.residual_plots import create_residual_plot
lazy from olsedu.api.fit import Fit

DOT_RADIUS = 0.085


class PushedRows:
    """`changes` holds what is now added to each y. The line and the residuals follow it."""

    def __init__(self, fit: Fit) -> None:
        self.pushes = pushes = Pushes(fit)
        self.row_count = fit.nobs
        self.changes = Dial(np.zeros(len(pushes.x)))
        main_changes = [pushes.create_changes(row) for row in (pushes.central_row, pushes.far_row)]
        residuals = [pushes.fit.resid, *map(pushes.compute_residuals, main_changes)]
        fitted = [pushes.y + c - pushes.compute_residuals(c) for c in main_changes]
        self.plot = create_data_plot(fit, LEFT_HALF, pushes.fit.fitted, *fitted)
        self.dots = Dots(self._locate_rows, radius=DOT_RADIUS)
        self.line = fitted_line(
            lambda: locate_line(self.plot, *pushes.compute_coefficients(self.changes()))
        )
        self.original_line = Dashes(locate_fit(self.plot, pushes.fit), "faint")

        self.residual_plot = create_residual_plot(self.plot.x, np.array(residuals))
        self.residual_parts = VGroup(
            self.residual_plot,
            fitted_line(locate_line(self.residual_plot, 0, 0)),
            Dots(self._locate_residuals, radius=DOT_RADIUS),
        )
        share_axis = axis("line's move ÷ push", -0.2, 1.15 * pushes.fit.hat.max(), pad=0.03)
        self.leverage_plot = Plot(self.plot.x, share_axis, RIGHT_HALF)

    def format_legend(self) -> str:
        """Return the row count, and say if the rows are a sample."""
        legend = format_count(self.row_count, "row")
        if len(self.pushes.x) < self.row_count:
            return f"{len(self.pushes.x)} of {legend}"
        return legend

    def _locate_rows(self) -> Array:
        return self.plot.at(self.pushes.x, self.pushes.y + self.changes())

    def _locate_residuals(self) -> Array:
        return self.residual_plot.at(self.pushes.x, self.pushes.compute_residuals(self.changes()))

    def push(self, row: int, seconds: float) -> Animation:
        """Return the animation that pushes `row`, and releases any other."""
        return self.changes.to(self.pushes.create_changes(row), seconds)

    def release(self, seconds: float) -> Animation:
        """Return the animation back to the real values."""
        return self.changes.to(np.zeros(len(self.pushes.x)), seconds)

    def compute_line_move(self, row: int) -> float:
        """Return how far the line has moved at the x of `row`, when only that row is pushed."""
        return float(abs(self.changes()[row]) * self.pushes.fit.hat[row])

    def create_push_marks(self, row: int) -> VGroup:
        """Return arrows for the moves of `row` and its residual, and a bar for the line's move."""
        x, fitted = self.pushes.x[row], self.pushes.fit.fitted[row]
        start, residual_start = self._locate_rows()[row], self._locate_residuals()[row]

        def locate_line_move() -> Array:
            move = self.changes()[row] * self.pushes.fit.hat[row]
            return self.plot.at(x, [fitted, fitted + move]) + np.array([[-0.1, 0], [0.1, 0]])

        return VGroup(
            Boxes(locate_line_move, "fit", 0.6),
            Arrow(lambda: [start, self._locate_rows()[row]], "contrast", thickness=5),
            Dots(lambda: self._locate_rows()[row], "contrast", 0.35, 2 * DOT_RADIUS),
            Arrow(lambda: [residual_start, self._locate_residuals()[row]], "residual", thickness=5),
        )

    def create_push_trails(self) -> Lines:
        """Return a line from the real position of each pushed row to its current one."""

        def locate_trails() -> Array:
            starts = self.plot.at(self.pushes.x, self.pushes.y)
            return np.stack([starts, self._locate_rows()], axis=1)[self.changes() != 0]

        return Lines(locate_trails, "contrast", thickness=6)

    def create_response(self, row: Dial) -> VGroup:
        """Return the line's move per unit of push on `row`, with a dot at that row's own x."""
        pushes, plot = self.pushes, self.leverage_plot

        def interpolate(values: Array) -> float:
            return float(np.interp(row(), np.arange(len(values)), values))

        def locate_dot() -> Array:
            intercept, slope = map(interpolate, pushes.responses.T)
            return plot.at(interpolate(pushes.x), intercept + slope * interpolate(pushes.x))

        return VGroup(
            fitted_line(lambda: locate_line(plot, *map(interpolate, pushes.responses.T))),
            Dots(locate_dot, "contrast", radius=0.13).set_z_index(5),
        )

    def create_pivot(self) -> VGroup:
        """Return the mean of x and the level of no move, in the plot of leverage."""
        plot = self.leverage_plot
        mean_line = Dashes(plot.at(self.pushes.x.mean(), [plot.y.low, plot.y.high]), "mean")
        return VGroup(mean_line, Dashes(locate_line(plot, 0, 0), "faint"))

    def create_leverage_curve(self, fit: Fit, colour: str) -> Lines:
        """Return the leverage that a row of `fit` has at each x in its range."""
        x = fit.X[:, -1]
        grid = np.linspace(x.min(), x.max(), 60)
        leverage = (1 + (grid - x.mean()) ** 2 / x.var()) / len(x)
        return Lines(self.leverage_plot.at(grid, leverage), colour, thickness=4)
