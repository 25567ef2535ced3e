"""Plots that replace each other, while the shapes on them move to the new scale."""

import numpy as np
from manim import Animation, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.transitions import Dial, Fade


class PlotSequence:
    """`current` is one of `plots`, at first the first. `at` follows each zoom between them."""

    def __init__(self, *plots: Plot) -> None:
        self.plots, self.current = plots, plots[0]
        self._weights = Dial(np.eye(len(plots))[0])

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Return the current frame positions of data points."""
        return np.tensordot(self._weights(), [plot.at(x, y) for plot in self.plots], 1)

    def zoom_to(self, plot: Plot, seconds: float = 2.5) -> list[Animation]:
        """Return the animations that replace `current` with `plot`, which is one of `plots`."""
        previous, self.current = self.current, plot
        weights = np.eye(len(self.plots))[self.plots.index(plot)]
        return [*replace_parts(previous, plot, seconds), self._weights.to(weights, seconds)]


def replace_parts(old: VGroup, new: VGroup, seconds: float) -> list[Animation]:
    """Return the animations that fade `old` out and then `new` in."""
    return [
        Fade(old, out=True, seconds=seconds, interval=(0, 0.45)),
        Fade(new, seconds=seconds, interval=(0.45, 1)),
    ]
