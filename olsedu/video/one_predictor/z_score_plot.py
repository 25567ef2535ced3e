"""A plot of Z-scores, and the move to it from the data's own units."""

import numpy as np
from manim import Mobject

from olsedu.api.correlation import correlation
from olsedu.core.types import Array
from olsedu.video.layout import MAIN
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot, measure_name_margins
from olsedu.video.mobjects.plot_lines import create_zero_lines
from olsedu.video.mobjects.shapes import Dots
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.names import DisplayName, DisplayNames
from olsedu.video.one_predictor.line_plot import create_data_plot
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.stage import Stage


class ZScorePlot:
    """The Z-scores `zx` and `zy` of `fit`, their correlation `r`, and a `plot` for them.

    With `spans_diagonal`, the plot includes the diagonal at each row's x and at each row's y.
    """

    def __init__(self, fit: Fit, spans_diagonal: bool = False) -> None:
        self.fit = fit
        pair, names = correlation(fit.X[:, -1], fit.y), DisplayNames(fit)
        self.zx, self.zy, self.r = np.asarray(pair.zx), np.asarray(pair.zy), pair.r
        self.sign = -1 if self.r < 0 else 1
        points = np.column_stack([self.zx, self.zy])
        if spans_diagonal:
            diagonal_x = np.r_[self.zx, self.sign * self.zy]
            points = np.r_[points, np.outer(diagonal_x, (1, self.sign))]
        self.plot = create_z_plot(
            names.terms[-1].add_prefix("Z-score of", keep_unit=False),
            names.response.add_prefix("Z-score of", keep_unit=False),
            points,
        )
        self.zero_lines = create_zero_lines(self.plot)

    def standardise_rows(self, stage: Stage, dots: Dots) -> list[Mobject]:
        """Play a beat that moves the rows from their own units into `plot`.

        `dots` replace the rows at the end. Return the parts that remain on the stage.
        """
        x, y, data_plot = self.fit.X[:, -1], self.fit.y, create_data_plot(self.fit)
        cloud, positions = Cloud(x, y), Dial(data_plot.at(x, y))
        moving_dots = cloud.dots(lambda rows: positions()[rows], live=True)
        legend = stage.legend(cloud)
        stage.add(data_plot, moving_dots, legend)
        stage.beat("Measure both variables in standard deviations from their means: Z-scores.")
        stage.wait(1.5)
        movement = positions.to(self.plot.at(self.zx, self.zy), 2.5)
        stage.swap([data_plot], [self.plot, self.zero_lines], movement)
        stage.remove(moving_dots).add(dots)
        return [self.plot, self.zero_lines, dots, legend]


def create_z_plot(x_name: str | DisplayName, y_name: str | DisplayName, points: Array) -> Plot:
    """Return a plot in MAIN whose axes have one scale, and span `points`, with rows (x, y)."""
    x_axis, y_axis = axis(x_name, points[:, 0]), axis(y_name, points[:, 1])
    margins = measure_name_margins(x_axis, y_axis)
    size = np.array(Plot(x_axis, y_axis, MAIN, margins).region.size)
    limits = np.array([(x_axis.low, x_axis.high), (y_axis.low, y_axis.high)])
    half_ranges = size * (np.ptp(limits, axis=1) / size).max() / 2
    x_limits, y_limits = limits.mean(axis=1)[:, None] + np.outer(half_ranges, (-1, 1))
    return Plot(axis(x_name, x_limits, pad=0), axis(y_name, y_limits, pad=0), MAIN, margins)
