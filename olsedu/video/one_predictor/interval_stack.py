"""Confidence intervals from repeated samples, which are rescaled into a pile of t values."""

import numpy as np
from manim import Animation, VGroup

from olsedu.core.types import Array
from olsedu.video.layout import RIGHT_HALF
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Dashes, Dots, Lines
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import clip_to_plot
from olsedu.video.one_predictor.strip import create_strip_readout
from olsedu.video.one_predictor.t_curve import HEIGHT_PER_DENSITY, T_LIMIT, create_t_plot
lazy from olsedu.video.one_predictor.samples import Samples
lazy from olsedu.video.symbols import Symbols

FIRST_SPACING = 0.12  # of the first few intervals, as a fraction of the plot's height
BINS_PER_CRITICAL_VALUE = 5  # a whole number, so that no bin mixes hits and misses


class IntervalStack:
    """The first `count` intervals of `samples`, from the top down. Misses are thicker."""

    def __init__(self, samples: Samples, symbols: Symbols) -> None:
        self.samples, self.count = samples, Dial()
        distances = np.abs(samples.intervals - samples.true_slope).max(axis=1)
        radius = max(
            np.quantile(distances, 0.97), np.abs(samples.slopes - samples.true_slope).max()
        )
        slope_name = f"slope {symbols.slope} of a simulated sample"
        slope_axis = axis(slope_name, samples.true_slope + np.array([-radius, radius]), most=5)
        self.slope_plot = Plot(slope_axis, AxisScale("samples", 0, 1, {}), RIGHT_HALF)
        t_name = f"t: {symbols.standard_error}s from the true slope"
        self.t_plot = create_t_plot(t_name, T_LIMIT, samples.t_values)
        self.true_slope = Dashes(
            self.slope_plot.at(samples.true_slope, [0, 1]), "mean", thickness=5
        )
        self.true_slope.set_z_index(5)

        # The x in the frame of each interval's lower end, estimate and upper end.
        values = np.insert(samples.intervals, 1, samples.slopes, axis=1)
        self._frame_x = Dial(self.slope_plot.at(values, 0)[..., 0])
        self._heights = Dial(1 - FIRST_SPACING * (np.arange(len(values)) + 0.5))
        hits, misses = samples.is_covering, ~samples.is_covering
        self.bars = VGroup(
            Lines(lambda: self._locate_intervals(hits)[:, ::2], "fit", 0.75, 2.2),
            Lines(lambda: self._locate_intervals(misses)[:, ::2], "residual", thickness=5),
        )
        self.dots = VGroup(
            Dots(lambda: self._locate_intervals(hits)[:, 1], "fit", radius=0.045),
            Dots(lambda: self._locate_intervals(misses)[:, 1], "residual", radius=0.075),
        )
        self.readouts = VGroup(
            create_strip_readout(0, symbols.population_slope, samples.true_slope, "mean"),
            create_strip_readout(1, '"intervals"', lambda: int(self.count())),
            create_strip_readout(2, '"hits"', self.count_hits, "fit"),
        )

    def _locate_intervals(self, is_selected: Array) -> Array:
        frame_y = self.slope_plot.at(0, self._heights())[:, [1]]
        positions = np.stack(np.broadcast_arrays(self._frame_x(), frame_y), axis=-1)
        count = int(self.count())
        return clip_to_plot(self.slope_plot, positions[:count][is_selected[:count]])

    def count_hits(self) -> int:
        """Return the number of visible intervals that contain the true slope."""
        return int(self.samples.is_covering[: int(self.count())].sum())

    def compress(self, seconds: float) -> Animation:
        """Return the animation to a spacing at which every interval fits."""
        return self._heights.to(np.linspace(0.99, 0.02, len(self.samples.fits)), seconds)

    def rescale(self, seconds: float) -> Animation:
        """Return the animation that divides each interval by its own standard error."""
        t_values = self.samples.t_values.clip(-2 * T_LIMIT, 2 * T_LIMIT)
        values = t_values[:, None] + self.samples.t_critical * np.array([-1, 0, 1])
        return self._frame_x.to(self.t_plot.at(values, 0)[..., 0], seconds)

    def drop_dots(self, seconds: float) -> Animation:
        """Return the animation that piles the estimates up, on the scale of the t curve."""
        bin_width = self.samples.t_critical / BINS_PER_CRITICAL_VALUE
        bins = np.floor(self.samples.t_values.clip(-T_LIMIT, T_LIMIT) / bin_width)
        ranks = np.array([np.sum(bins[:index] == bins[index]) for index in range(len(bins))])
        densities = (ranks + 0.5) / (len(bins) * bin_width)
        return self._heights.to(HEIGHT_PER_DENSITY * densities, seconds)

    def create_critical_lines(self) -> Dashes:
        """Return the two values of t beyond which an interval misses."""
        t_values = self.samples.t_critical * np.array([[-1], [1]])
        return Dashes(self.t_plot.at(t_values, [0, 1]), "residual")
