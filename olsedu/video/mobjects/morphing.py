"""Moving glyphs from one formula to another, and highlighting runs of them."""

import math
from collections.abc import Iterable, Sequence
from typing import override

import numpy as np
from manim import Mobject, Scene

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.shapes import Boxes, colour_of
from olsedu.video.mobjects.text import GlyphShape, TextShape
from olsedu.video.mobjects.transitions import InPlaceAnimation

type Interval = tuple[float, float]

HIGHLIGHT_STRENGTH, HIGHLIGHT_PADDING = 0.18, 0.06


def concatenate_points(parts: Iterable[Array]) -> Array:
    return np.concatenate([np.empty((0, 2)), *parts])


def measure_bounds(points: Array, padding: float = 0) -> Region:
    """Return the bounding box of `points`, enlarged by `padding` on every side."""
    x, y = points[:, 0], points[:, 1]
    return Region(x.min() - padding, y.min() - padding, x.max() + padding, y.max() + padding)


def create_highlight(runs: Sequence[Array], colour: str) -> Boxes:
    """Return a box behind each run of control points. It is opaque, so overlaps do not show."""
    boxes = [measure_bounds(points, HIGHLIGHT_PADDING) for points in runs]
    tint = colour_of("paper").interpolate(colour_of(colour), HIGHLIGHT_STRENGTH)
    return Boxes(np.reshape(boxes, (-1, 4)), tint.to_hex())


class Slide(InPlaceAnimation):
    """Moves `shape` from the control points `start` to where it is now.

    It moves within `interval`, whose ends are fractions of the run time.
    """

    def __init__(self, shape: Mobject, start: Array, interval: Interval = (0, 1)) -> None:
        super().__init__(shape, introducer=True)
        self.shape, self.interval = shape, interval
        self.start, self.end = start[:, :2].copy(), shape.points[:, :2].copy()

    @override
    def interpolate(self, alpha: float) -> None:
        progress = self.rate_func(float(np.interp(alpha, self.interval, (0, 1))))
        self.shape.points[:, :2] = self.start + progress * (self.end - self.start)


def _conform_points(start: Array, end: Array) -> Array:
    """Return `start` or, if it has another number of points, `end` fitted to its bounding box."""
    if len(start) == len(end):
        return start
    fractions = (end - end.min(axis=0)) / np.ptp(end, axis=0)
    return np.asarray(start.min(axis=0) + fractions * np.ptp(start, axis=0))


class GlyphFlight(Slide):
    """Moves temporary glyphs from the first of each pair of control points to the second."""

    def __init__(
        self, pairs: Sequence[tuple[Array, Array]], colour: str, interval: Interval
    ) -> None:
        glyphs = GlyphShape(concatenate_points(end for _, end in pairs), colour)
        starts = concatenate_points(_conform_points(start, end) for start, end in pairs)
        super().__init__(glyphs, starts, interval)

    @override
    def clean_up_from_scene(self, scene: Scene) -> None:
        scene.remove(self.shape)


class Reveal(InPlaceAnimation):
    """Adds the glyphs of `text` one after another."""

    def __init__(self, text: TextShape, seconds: float) -> None:
        super().__init__(text, run_time=seconds, introducer=True)
        self.all_points = text.points
        self.end_indices = np.cumsum([0, *(len(glyph.points) for glyph in text.layout.glyphs)])

    @override
    def interpolate(self, alpha: float) -> None:
        glyph_count = math.ceil(alpha * (len(self.end_indices) - 1))
        self.mobject.points = self.all_points[: self.end_indices[glyph_count]]
