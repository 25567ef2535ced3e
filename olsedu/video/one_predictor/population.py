"""A fit's rows as a population, samples drawn from it, and a histogram of their slopes."""

import numpy as np
from manim import Mobject, VGroup

from olsedu.core.types import Array
from olsedu.video.layout import LEFT_HALF, RIGHT_HALF
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Boxes, Dashes, Lines
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import create_data_plot, create_dots, dim_dots, locate_fit
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.one_predictor.samples import Samples
lazy from olsedu.video.stage import Stage

MAX_DRAWN_LINES = 40
BIN_COUNT = 31
BAR_INSET = 0.06  # the gap at each side of a bar, as a fraction of its bin


class Population:
    """The rows of `fit` in the left half of the frame, with its line as the true line."""

    def __init__(self, fit: Fit) -> None:
        x, y = fit.X[:, -1], fit.y
        self.plot = create_data_plot(fit, LEFT_HALF)
        self.cloud = Cloud(x, y)
        self.dots = create_dots(self.plot, x, y)
        self.background = dim_dots(create_dots(self.plot, x, y))
        self.true_line = Dashes(locate_fit(self.plot, fit), "mean", thickness=5).set_z_index(5)
        self._highlighted: list[Mobject] = [self.dots]

    def release_sample(self) -> list[Mobject]:
        """Return the highlighted rows and their line, which the caller must hide."""
        parts, self._highlighted = self._highlighted, []
        return parts

    def show_sample(self, stage: Stage, sample: Fit, seconds: float = 0.6) -> None:
        """Replace the highlighted rows with those of `sample`, and then draw its line."""
        dots = create_dots(self.plot, sample.X[:, -1], sample.y, "fit")
        line = fitted_line(locate_fit(self.plot, sample))
        stage.add(self.background)
        stage.swap(self.release_sample(), [dots], seconds=seconds)
        stage.show(line, seconds=seconds)
        self._highlighted = [dots, line]


def create_sample_lines(plot: Plot, samples: Samples, count: Dial, colour: str) -> Lines:
    """Return the lines of the first `count` of `samples`, up to MAX_DRAWN_LINES."""
    endpoints = np.array([locate_fit(plot, fit) for fit in samples.fits[:MAX_DRAWN_LINES]])
    return Lines(lambda: endpoints[: int(count())], colour, 0.3, 2).set_z_index(4)


class SlopeHistogram:
    """A plot in the right half for the slopes of each of `batches`, which share one true slope."""

    def __init__(self, name: str, *batches: Samples) -> None:
        self.true_slope = batches[0].true_slope
        radius = 1.03 * max(np.abs(batch.slopes - self.true_slope).max() for batch in batches)
        radius = radius or 1.0  # zero if every sample has the true slope
        self.edges = self.true_slope + radius * np.linspace(-1, 1, BIN_COUNT + 1)
        max_count = max(np.histogram(batch.slopes, self.edges)[0].max() for batch in batches)
        count_axis = AxisScale("samples", 0, 1.3 * max_count, {})
        self.plot = Plot(axis(name, self.edges, pad=0, most=5), count_axis, RIGHT_HALF)
        marker_ends = self.plot.at(self.true_slope, [0, count_axis.high])
        self.parts = VGroup(self.plot, Dashes(marker_ends, "mean", thickness=5))

    def create_bars(self, samples: Samples, count: Dial, colour: str) -> Boxes:
        """Return the bars of the first `count` slopes of `samples`."""
        inset = BAR_INSET * (self.edges[1] - self.edges[0])

        def compute_corners() -> Array:
            counts = np.histogram(samples.slopes[: int(count())], self.edges)[0]
            bottom_left = self.plot.at(self.edges[:-1] + inset, 0)
            return np.hstack([bottom_left, self.plot.at(self.edges[1:] - inset, counts)])

        return Boxes(compute_corners, colour, 0.55)

    def create_bracket(self, spread: float, row: int, colour: str) -> Lines:
        """Return a bracket of ±`spread` about the true slope, in `row` 0 to 2 above the bars."""
        x = self.true_slope + spread * np.array([-1, -1, 1, 1])
        x = np.clip(x, self.edges[0], self.edges[-1])
        heights = 0.83 + 0.075 * row - np.array([0.035, 0, 0, 0.035])
        return Lines(self.plot.at(x, heights * self.plot.y.high), colour, thickness=6)
