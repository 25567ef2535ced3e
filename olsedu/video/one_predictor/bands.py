"""The confidence band and the prediction band of a line."""

import numpy as np
from manim import Animation

from olsedu.core.types import Array
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Lines, Patch
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.line_plot import clip_to_plot, locate_fit, locate_line
from olsedu.video.one_predictor.samples import compute_band
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.stage import Stage

GRID_SIZE = 61
TANGENT_STRIDE = 4  # in grid points


class Bands:
    """The line of `fit` and its 95% bands across `plot`. `fit` must come from `fit_points`."""

    def __init__(self, plot: Plot, fit: Fit) -> None:
        self.plot, self._x = plot, np.linspace(plot.x.low, plot.x.high, GRID_SIZE)
        self._confidence_edges = Dial(compute_band(fit, self._x, "confidence"))
        self._prediction_edges = Dial(self._confidence_edges())
        self._line_ends = Dial(locate_fit(plot, fit))
        self.line = fitted_line(self._line_ends)
        self.confidence = Patch(lambda: self._locate_band(self._confidence_edges()), "fit", 0.35)
        self.prediction = Patch(
            lambda: self._locate_band(self._prediction_edges()), "residual", 0.2
        )

    def _locate_band(self, edges: Array) -> Array:
        lower, upper = clip_to_plot(self.plot, self.plot.at(self._x, edges))
        return np.concatenate([lower, upper[::-1]])

    def sweep_confidence_band(self, stage: Stage) -> None:
        """Draw lines that touch the confidence band's edges, and then replace them with it."""
        endpoints = []
        for edge in self._confidence_edges():
            slopes = np.diff(edge) / np.diff(self._x)
            intercepts = edge[:-1] - slopes * self._x[:-1]
            lines = np.column_stack([intercepts, slopes])[::TANGENT_STRIDE]
            endpoints += [locate_line(self.plot, *line) for line in lines]
        paths, count = np.array(endpoints), Dial()
        tangents = Lines(lambda: paths[: int(count())], "fit", 0.55, 2)
        stage.add(tangents)
        stage.play(count.to(len(paths), 3))
        stage.show(self.confidence)
        stage.hide(tangents)

    def move_to(self, fit: Fit, seconds: float) -> list[Animation]:
        """Return the animations of the line and both bands to those of `fit`."""
        return [
            self._line_ends.to(locate_fit(self.plot, fit), seconds),
            self._confidence_edges.to(compute_band(fit, self._x, "confidence"), seconds),
            self._prediction_edges.to(compute_band(fit, self._x, "prediction"), seconds),
        ]
