"""Rows that collapse to the mean of their slice."""

from collections.abc import Callable

import numpy as np
from manim import Animation
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Boxes, Dots
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import clip_to_plot
from olsedu.video.one_predictor.slices import divide_into_slices
lazy from olsedu.video.stage import Stage

type PositionFunction = Callable[[ArrayLike, ArrayLike], Array]

MIN_MEAN_RADIUS, MAX_MEAN_RADIUS = 0.06, 0.2
BAND_INSET = 0.03  # the gap at each side of a band, as a fraction of its width


class SlicedRows:
    """The slices of `x` in `plot`. `at` replaces `plot.at`, as for horizontal slices.

    `dots` are the rows, which move to `means`. The area of a mean is proportional to its row count.
    """

    def __init__(
        self,
        plot: Plot,
        x: Array,
        y: Array,
        colour: str = "mean",
        at: PositionFunction | None = None,
    ) -> None:
        self.plot, self.x, self.y, self.colour = plot, x, y, colour
        self.at = at or plot.at
        self.slices = divide_into_slices(x, y)
        self._progress = Dial(np.zeros(len(self.slices.counts)))  # of each slice's collapse
        self._cloud = Cloud(x, y)
        self.dots = self._cloud.dots(self._locate_rows, live=True)
        radii = MAX_MEAN_RADIUS * np.sqrt(self.slices.counts / self.slices.counts.max())
        self._radii = np.maximum(radii, MIN_MEAN_RADIUS)
        self.means = Dots(self.locate_means, colour, radius=self._radii).set_z_index(5)

    def locate_means(self) -> Array:
        """Return the frame position of each slice's mean."""
        return self.at(self.slices.mean_x, self.slices.mean_y)

    def _locate_rows(self, rows: Array) -> Array:
        indices = self.slices.indices[rows]
        start, end = self.at(self.x[rows], self.y[rows]), self.locate_means()[indices]
        return np.asarray(start + self._progress()[indices, None] * (end - start))

    def create_mean(self, index: int) -> Dots:
        """Return the mean of slice `index` alone."""
        position = self.locate_means()[index]
        return Dots(position, self.colour, radius=self._radii[index]).set_z_index(5)

    def create_bands(self, index: int | None = None) -> Boxes:
        """Return a pale band for each slice, or a stronger one for slice `index` alone."""
        bounds = self.slices.bounds if index is None else self.slices.bounds[[index]]
        bounds = bounds + BAND_INSET * np.diff(bounds) * (1, -1)
        limits = [min(self.plot.x.low, self.plot.y.low), max(self.plot.x.high, self.plot.y.high)]
        corners = clip_to_plot(self.plot, self.at(bounds, limits))
        return Boxes(corners, self.colour, 0.09 if index is None else 0.2).set_z_index(0)

    def collapse_slice(self, index: int, seconds: float = 2) -> Animation:
        """Return the animation of the rows of slice `index` to their mean."""
        return self._progress.to(np.eye(len(self.slices.counts))[index], seconds)

    def collapse_all(self, stage: Stage, seconds: float = 2) -> None:
        """Move every row to its mean, and replace `dots` with `means`."""
        stage.play(self._progress.to(np.ones(len(self.slices.counts)), seconds))
        stage.show(self.means)
        stage.hide(self.dots)
