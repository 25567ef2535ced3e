"""A trial line among the means of slices, and bars for the two parts of its squared error."""

import numpy as np
from manim import Animation, Mobject

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Arrow, Boxes, Dashes, Dots, Lines
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import locate_line
from olsedu.video.one_predictor.sliced_rows import SlicedRows
from olsedu.video.one_predictor.slices import slice_by_value

EXTRA_TILT = 0.45  # of the steep guess, in standard deviations of y per standard deviation of x


class MeanGaps:
    """The line starts level. `stems` join it to the means, and `bar` totals their squares."""

    def __init__(self, rows: SlicedRows, bar_region: Region) -> None:
        self.rows, self.slices, plot = rows, rows.slices, rows.plot
        self.best_fit = self.slices.fit_means()
        self._best = np.array([self.best_fit.intercept, self.best_fit.slope])
        level_guess = np.array([min(plot.y.ticks, key=lambda tick: abs(tick - rows.y.mean())), 0])
        tilt = np.copysign(EXTRA_TILT * rows.y.std() / rows.x.std(), self.best_fit.slope)
        self._steep_guess = self._best + tilt * np.array([-rows.x.mean(), 1])
        self._coefficients = Dial(level_guess)

        self.within_squares = self.slices.compute_within_squares(rows.y).sum()
        totals = [self._compute_squares_at(c).sum() for c in (level_guess, self._steep_guess)]
        self._bar_scale = bar_region.width / max(self.within_squares, *totals)
        self.line = fitted_line(lambda: locate_line(plot, *self._coefficients()))
        self.stems = Lines(self._locate_stems, "residual", thickness=7).set_z_index(3)
        self.bar = Boxes(
            lambda: self._locate_bar(bar_region, self.compute_squares().sum()), "residual", 0.8
        )

    def _predict_means(self, coefficients: Array) -> Array:
        return np.asarray(coefficients[0] + coefficients[1] * self.slices.mean_x)

    def _compute_squares_at(self, coefficients: Array) -> Array:
        return self.slices.compute_gap_squares(self._predict_means(coefficients))

    def compute_squares(self) -> Array:
        """Return each mean's squared distance from the trial line, times its row count."""
        squares = self._compute_squares_at(self._coefficients())
        if self.best_fit.ssr == 0 and np.array_equal(self._coefficients(), self._best):
            return np.zeros_like(squares)  # and not rounding noise
        return squares

    def _locate_stems(self) -> Array:
        plot = self.rows.plot
        heights = np.clip(self._predict_means(self._coefficients()), plot.y.low, plot.y.high)
        return np.stack([plot.at(self.slices.mean_x, heights), self.rows.locate_means()], axis=1)

    def _locate_bar(self, region: Region, total: float) -> Region:
        return region._replace(right=region.left + total * self._bar_scale)

    def create_row_example(self) -> list[Mobject]:
        """Return a row, an arrow from the line to its slice's mean, and one from there to it."""
        rows, indices = self.rows, self.slices.indices
        gaps = self.slices.mean_y - self._predict_means(self._coefficients())
        # Both arrows are long and point the same way.
        row = int((gaps[indices] * (rows.y - self.slices.mean_y[indices])).argmax())
        start, mean = self._locate_stems()[indices[row]]
        point = rows.plot.at(rows.x[row], rows.y[row])
        return [
            Dots(point, radius=0.1),
            Arrow([start, mean], "residual", thickness=7),
            Arrow([mean, (mean[0], point[1])], "faint", thickness=7),
            Dashes(np.array([(mean[0], point[1]), point]), "faint"),
        ]

    def create_within_parts(self, region: Region) -> list[Mobject]:
        """Return a line through the rows of each slice, and the bar of their squares."""
        slices, y = self.slices, self.rows.y
        members = [y[slices.indices == index] for index in range(len(slices.counts))]
        ranges = [(values.min(), values.max()) for values in members]
        spans = self.rows.plot.at(slices.mean_x[:, None], ranges)
        bar = Boxes(self._locate_bar(region, self.within_squares), "faint", 0.6)
        return [Lines(spans, "faint", 0.7, 2.5), bar]

    def move_to_steep_guess(self, seconds: float) -> Animation:
        """Return the animation to a line that is too steep."""
        return self._coefficients.to(self._steep_guess, seconds)

    def move_to_best(self, seconds: float) -> Animation:
        """Return the animation to the line of `best_fit`."""
        return self._coefficients.to(self._best, seconds)

    def get_slope(self) -> float:
        """Return the slope of the trial line."""
        return float(self._coefficients()[1])

    def refine_slices(self, seconds: float) -> tuple[Dots, list[Animation]]:
        """Return a mean for each value of x, and the animations of those and of the line.

        Each mean starts on that of its slice. The line ends as the best one for the new means.
        """
        rows, thin_slices = self.rows, slice_by_value(self.rows.x, self.rows.y)
        mean_y = thin_slices.mean_y[thin_slices.indices]
        positions = Dial(rows.locate_means()[self.slices.indices])
        means = Cloud(rows.x, mean_y).dots(lambda drawn: positions()[drawn], "mean", live=True)
        thin_fit = thin_slices.fit_means()
        animations = [
            positions.to(rows.plot.at(rows.x, mean_y), seconds),
            self._coefficients.to([thin_fit.intercept, thin_fit.slope], seconds),
        ]
        return means, animations
