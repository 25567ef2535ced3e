"""SSR over all lines, as a surface and as a contour map."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from manim import Animation, Mobject, UpdateFromAlphaFunc, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import NOTE_FONT_SIZE, Region
from olsedu.video.line_data import round_within
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.plot import Plot, Space, View
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.shapes import Dashes, Dots, Lines, Live, Patch, get_current_value
from olsedu.video.mobjects.text import Figure
from olsedu.video.mobjects.tiles import add_backdrop
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.symbols import Symbols

MAX_LIFT = 0.17  # at the rim, as a fraction of the scatter plot's height
CONTOUR_RADII = 0.4, 0.67, 0.92  # before their levels are rounded
CIRCLE = np.array([f(np.linspace(0, 2 * np.pi, 61)) for f in (np.cos, np.sin)]).T
HEIGHT_NAME = "height at x̄"


class Bowl:
    """The surface of SSR in `region`, for the lines of `scatter`.

    As a function of α and β, SSR can be too ill-conditioned to draw. As a function of the height
    at x̄ and the slope, it is min_ssr + n·lift² + Sxx·tilt². A line is a point (u, v), which is
    (lift, tilt) / `units`. Its SSR is min_ssr + depth·(u² + v²), and the rim is the unit circle.

    As the dial `flatness` goes from 0 to 1, every shape moves from `space` to `contour_map`.
    """

    def __init__(self, scatter: Scatter, region: Region) -> None:
        self.scatter, self.flatness = scatter, Dial()
        row_count, y_axis = len(scatter.y), scatter.plot.y
        max_lift = MAX_LIFT * (y_axis.high - y_axis.low)
        self.units = max_lift * np.array([1, float(row_count / scatter.data.sxx) ** 0.5])
        self.min_ssr, self.depth = float(scatter.data.min_ssr), row_count * max_lift**2
        self._minimum = np.array([scatter.height, scatter.slope], float)
        low, high = self._minimum - self.units, self._minimum + self.units
        trial = Symbols(scatter.fit, is_trial=True)
        height_axis = axis(HEIGHT_NAME, low[0], high[0], pad=0.03, most=4)
        slope_axis = axis(f"slope {trial.slope}", low[1], high[1], pad=0.03, most=4)
        floor = max(self.min_ssr - 0.25 * self.depth, 0)
        ssr_axis = axis(str(trial.ssr), floor, self.min_ssr + self.depth, pad=0, most=4)
        self.view = View(region.locate_point(0.54, 0.53), (1.9, 1.9, 1.55), turn=38, tilt=20)
        self.space = Space(height_axis, slope_axis, ssr_axis, self.view, name_room=2.1)
        map_region = region.reserve_axis_margins().inset(top=0.1).crop_to_square()
        self.contour_map = Plot(height_axis, slope_axis, map_region)

    def get_trial_point(self) -> Array:
        return np.asarray(np.array([self.scatter.lift(), self.scatter.tilt()]) / self.units)

    def move_line(self, point: ArrayLike, seconds: float) -> list[Animation]:
        """Return the animations that move the trial line to `point`."""
        lift, tilt = self.units * point
        return self.scatter.to(lift, tilt, seconds)

    def circle_line(self, seconds: float) -> Animation:
        """Return the animation that moves the trial line once around its contour."""
        start = complex(*self.get_trial_point())

        def update_line(_: Mobject, progress: float) -> None:
            point = start * np.exp(2j * np.pi * progress)
            self.scatter.put(*(self.units * (point.real, point.imag)))

        return UpdateFromAlphaFunc(Mobject(), update_line, run_time=seconds, remover=True)

    def locate_points(self, points: ArrayLike, ssr: ArrayLike | None = None) -> Array:
        """Return the frame positions of `points` (u, v) at height `ssr`, or else on the surface."""
        points = np.asarray(points)
        if ssr is None:
            ssr = self.min_ssr + self.depth * (points**2).sum(axis=-1)
        height, slope = np.moveaxis(self._minimum + self.units * points, -1, 0)
        in_space, on_map = self.space.at(height, slope, ssr), self.contour_map.at(height, slope)
        return np.asarray(in_space + self.flatness() * (on_map - in_space))

    def create_marker(self, point: Live[Array], colour: str, radius: float) -> VGroup:
        """Return a dot on the surface at `point`, with a dashed line down to the floor."""

        def locate_stalk() -> Array:
            current = get_current_value(point)
            return np.array(
                [self.locate_points(current), self.locate_points(current, self.space.z.low)]
            )

        dot = Dots(lambda: self.locate_points(get_current_value(point)), colour, radius=radius)
        return VGroup(Dashes(locate_stalk, colour, thickness=2.2), dot.set_z_index(5))

    def create_trace(self, start: Array, end: Live[Array]) -> Lines:
        """Return the parabola on the surface between the points `start` and `end`."""
        return Lines(
            lambda: self.locate_points(np.linspace(start, get_current_value(end), 25)),
            "residual",
            0.8,
            2.5,
        )

    def create_mesh(self, offsets: Sequence[float]) -> VGroup:
        """Return the rim, and the parabola along u at each of `offsets` in v."""
        ends = np.array([(np.sqrt(1 - v**2), v) for v in offsets])
        parabolas = np.linspace(ends * (-1, 1), ends, 25, axis=1)
        return VGroup(
            Lines(lambda: self.locate_points(parabolas), "residual", 0.35, 1.8),
            Lines(lambda: self.locate_points(CIRCLE), "residual", 0.8, 2.5),
        )

    def compute_contour_levels(self) -> list[Fraction]:
        """Return round values of SSR, from the lowest."""
        levels = (Fraction(self.min_ssr + self.depth * radius**2) for radius in CONTOUR_RADII)
        return [round_within(level, 0.04 * self.depth) for level in levels]

    def compute_radius(self, ssr: Fraction) -> float:
        return float(np.sqrt((float(ssr) - self.min_ssr) / self.depth))

    def create_contours(self) -> VGroup:
        """Return the contours, over translucent discs that darken towards the bottom."""
        rings = [self.compute_radius(level) * CIRCLE for level in self.compute_contour_levels()]
        discs = [Patch(partial(self.locate_points, ring), "residual", 0.09) for ring in rings]
        return VGroup(*discs, Lines(lambda: self.locate_points(rings), "residual", thickness=3.5))

    def create_contour_labels(self) -> VGroup:
        """Return each contour's level, for when `flatness` is 1. They alternate top and bottom."""
        labels = VGroup()
        for index, level in enumerate(self.compute_contour_levels()):
            position = self.locate_points((0, (-1) ** index * self.compute_radius(level)))
            labels.add(
                add_backdrop(Figure(level, position, colour="residual", size=NOTE_FONT_SIZE))
            )
        return labels

    def create_tangent(self, dimension: int, colour: str) -> Lines:
        """Return the tangent at the trial line's point, along u (`dimension` 0) or v (1)."""

        def locate_ends() -> Array:
            point, steps = self.get_trial_point(), np.array([-0.45, 0.45])
            heights = point @ point + 2 * point[dimension] * steps
            ends = point + np.outer(steps, np.eye(2)[dimension])
            return self.locate_points(ends, self.min_ssr + self.depth * heights)

        return Lines(locate_ends, colour, thickness=7).set_z_index(4)
