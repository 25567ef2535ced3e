"""A simulated cloud whose correlation and standard deviations are dials."""

import numpy as np
from manim import VGroup

from olsedu.core.types import Array
from olsedu.video.layout import TICK_FONT_SIZE, Region
from olsedu.video.mobjects.plot_lines import create_zero_lines
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Boxes, Dots, Lines, outlines
from olsedu.video.mobjects.text import Label
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import locate_line
from olsedu.video.one_predictor.simulations import mix_to_correlation, simulate_round_cloud
from olsedu.video.one_predictor.z_score_plot import create_z_plot


class AdjustableCloud:
    """The same rows have correlation `r` and standard deviations `sd_x` and `sd_y` at any time."""

    def __init__(self, r: float) -> None:
        self._zx, self._z_noise = simulate_round_cloud()
        self.r, self.sd_x, self.sd_y = Dial(r), Dial(1), Dial(1)
        max_z = np.hypot(self._zx, self._z_noise).max()  # over every r
        self.plot = create_z_plot("simulated x", "simulated y", np.outer([-max_z, max_z], (1, 1)))
        self.zero_lines = create_zero_lines(self.plot)
        self.dots = Dots(lambda: self.plot.at(*self.compute_points()), opacity=0.7, radius=0.055)
        self.line = fitted_line(lambda: locate_line(self.plot, 0, self.compute_slope()))
        self.line.set_z_index(2)  # below the dots, which lie on it when r is ±1

    def compute_slope(self) -> float:
        """Return the least-squares slope of the cloud as it is now."""
        return round(float(self.r() * self.sd_y() / self.sd_x()), 12)  # 0.8 × 0.4 is 0.32

    def compute_points(self) -> tuple[Array, Array]:
        """Return the current x and y of the rows."""
        zy = mix_to_correlation(self._zx, self._z_noise, float(self.r()))
        return self.sd_x() * self._zx, self.sd_y() * zy

    def create_gauge(self, region: Region) -> VGroup:
        """Return a scale from −1 to 1 in `region`, with a marker at r."""

        def locate_value(r: float, height: float = 0.75) -> tuple[float, float]:
            return region.locate_point(0.5 + 0.44 * r, height)

        ticks = {-1: "−1", 0: "0", 1: "1"}
        return VGroup(
            Lines([locate_value(-1), locate_value(1)], "faint"),
            Lines([[locate_value(r, 0.65), locate_value(r, 0.85)] for r in ticks], "faint"),
            *(Label(text, locate_value(r, 0.25), size=TICK_FONT_SIZE) for r, text in ticks.items()),
            Dots(lambda: locate_value(float(self.r())), "residual", radius=0.13),
        )

    def create_sd_box(self) -> VGroup:
        """Return a box of two standard deviations each way. The line rises by r of its half."""

        def locate_box() -> Array:
            sides = np.array([-2, 2])
            return self.plot.at(sides * self.sd_x(), sides * self.sd_y())

        def locate_rise() -> Array:
            return self.plot.at(2 * self.sd_x(), [0, 2 * self.r() * self.sd_y()])

        return VGroup(
            Boxes(locate_box, "contrast", 0.08),
            Lines(lambda: outlines(locate_box()), "contrast", thickness=3),
            Lines(locate_rise, "residual", thickness=10).set_z_index(5),
        )
