"""Labelled axes in two and three dimensions, which convert data to positions in the frame."""

import math

import numpy as np
from manim import DOWN, LEFT, PI, RIGHT, UP, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import MAIN, NAME_FONT_SIZE, TICK_FONT_SIZE, Region
from olsedu.video.mobjects.axes import AxisScale
from olsedu.video.mobjects.shapes import Lines
from olsedu.video.mobjects.text import Label
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.mobjects.typeset import CAP_HEIGHT
from olsedu.video.mobjects.wrapping import LINE_HEIGHT

NAME_LINE_SPAN = CAP_HEIGHT * NAME_FONT_SIZE  # of a name on one line
MAX_NAME_LINES = MAX_TICK_LINES = 3
MAX_TICK_WIDTH, MAX_TICK_SPAN = 0.8, 0.55  # larger tick labels take space from the plot
SPACE_TICK_FONT_SIZE = 0.33


def measure_name_margins(x: AxisScale, y: AxisScale, region: Region = MAIN) -> tuple[float, float]:
    """Return the space that wrapped names and wide ticks take from `region`: left, then bottom."""

    def measure_margin(scale: AxisScale, axis_length: float) -> float:
        label = Label(scale.title, size=NAME_FONT_SIZE, room=axis_length, lines=MAX_NAME_LINES)
        return max(0, label.line_span - NAME_LINE_SPAN)

    left, bottom, right, top = region
    # Each axis may be shortened by the other's name.
    left_margin = measure_margin(y, top - bottom - measure_margin(x, right - left))
    left_margin += _measure_tick_overflow(y)
    return left_margin, measure_margin(x, right - left - left_margin)


def _measure_tick_overflow(y: AxisScale) -> float:
    widths = [Label(text, size=TICK_FONT_SIZE).width for text in y.ticks.values()]
    return max([MAX_TICK_WIDTH, *widths]) - MAX_TICK_WIDTH


class Plot(VGroup):
    """Two labelled axes and a grid, in `region` of the frame.

    A name that wraps takes space from `region`. Plots with equal `margins` have equal sizes.
    """

    def __init__(
        self,
        x: AxisScale,
        y: AxisScale,
        region: Region = MAIN,
        margins: tuple[float, float] | None = None,
    ) -> None:
        super().__init__()
        self.x, self.y = x, y
        left, bottom, right, top = region
        left_margin, bottom_margin = margins or measure_name_margins(x, y, region)
        left += left_margin
        x_labels = self._create_x_tick_labels(right - left)
        tick_span = max([0.25, *(label.line_span for label in x_labels)])
        bottom += bottom_margin + max(0, tick_span - MAX_TICK_SPAN)
        self.axis_lines = Lines(
            [(left, top), (left, bottom), (right, bottom)], "faint", thickness=2
        )
        grid = [self.at(tick, [y.low, y.high]) for tick in x.ticks]
        grid += [self.at([x.low, x.high], tick) for tick in y.ticks]
        self.add(Lines(grid, "faint", 0.16, thickness=1.2).set_z_index(0), self.axis_lines)

        for tick, label in zip(x.ticks, x_labels, strict=True):
            label.shift(np.append(self.at(tick, y.low), 0))
        y_labels = self._create_y_tick_labels()
        tick_width = max((label.width for label in y_labels), default=0)
        x_name = _create_axis_name(x.title, right - left, bottom_margin)
        x_name.shift(((left + right) / 2, bottom - 0.43 - tick_span - bottom_margin / 2, 0))
        name_margin = max(0, left_margin - _measure_tick_overflow(y))
        y_name = _create_axis_name(y.title, top - bottom, name_margin).rotate(PI / 2)
        y_name.move_to((left - tick_width - 0.46 - name_margin / 2, (bottom + top) / 2, 0))
        self.add(*x_labels, *y_labels, x_name, y_name)

    def _create_x_tick_labels(self, plot_width: float) -> list[Label]:
        """Return each label, positioned for a tick at the origin of the frame."""
        max_width = 0.92 * plot_width / max(len(self.x.ticks), 1)
        return [
            Label(text, (0, -0.15), UP, "faint", TICK_FONT_SIZE, max_width, MAX_TICK_LINES)
            for text in self.x.ticks.values()
        ]

    def _create_y_tick_labels(self) -> list[Label]:
        return [
            Label(text, self.at(self.x.low, tick) - (0.12, 0), RIGHT, "faint", TICK_FONT_SIZE)
            for tick, text in self.y.ticks.items()
        ]

    @property
    def region(self) -> Region:
        """The current region, which changes if the plot is moved or scaled."""
        (left, top, _), (right, bottom, _) = self.axis_lines.points[[0, -1]]
        return Region(left, bottom, right, top)

    def at(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Return the frame positions of data points, with shape (..., 2)."""
        left, bottom, right, top = self.region
        frame_x = left + self.x.share(x) * (right - left)
        frame_y = bottom + self.y.share(y) * (top - bottom)
        positions = np.empty((*np.broadcast(frame_x, frame_y).shape, 2))
        positions[..., 0], positions[..., 1] = frame_x, frame_y
        return positions

    def across(self, left_y: float, right_y: float) -> Array:
        """Return the endpoints of the line from `left_y` to `right_y`, clipped to the plot."""
        rise = right_y - left_y
        fractions = np.array([0.0, 1.0])  # of the plot's width
        if rise:
            crossings = (np.array([self.y.low, self.y.high]) - left_y) / rise
            fractions = np.clip(np.sort(crossings), 0, 1)
        x = self.x.low + fractions * (self.x.high - self.x.low)
        y = np.clip(left_y + fractions * rise, self.y.low, self.y.high)
        return self.at(x, y)


def _create_axis_name(title: str, axis_length: float, margin: float) -> Label:
    max_height = LINE_HEIGHT * NAME_FONT_SIZE + margin
    return Label(title, size=NAME_FONT_SIZE, room=axis_length, max_height=max_height)


class View:
    """An orthographic projection. `turn` (azimuth) and `tilt` (elevation) are dials, in degrees.

    With both at zero, x points right, y away from the viewer and z up.
    """

    def __init__(self, centre: ArrayLike, scale: ArrayLike, turn: float, tilt: float) -> None:
        self.centre, self.scale = np.asarray(centre), np.asarray(scale)
        self.turn, self.tilt = Dial(turn), Dial(tilt)

    def __call__(self, points: ArrayLike) -> Array:
        """Return the frame positions of `points`, which has shape (..., 3)."""
        turn, tilt = math.radians(self.turn()), math.radians(self.tilt())
        right = math.cos(turn), math.sin(turn), 0
        up = -math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)
        return np.asarray((np.asarray(points) * self.scale) @ np.array([right, up]).T + self.centre)


class Space(VGroup):
    """Three labelled axes on the cube [−1, 1]³. Keep `view.turn` between 25 and 60 degrees.

    `name_room` is the maximum width of an axis's name.
    """

    def __init__(
        self, x: AxisScale, y: AxisScale, z: AxisScale, view: View, name_room: float = 2.3
    ) -> None:
        super().__init__()
        self.x, self.y, self.z, self.view = x, y, z, view
        self._max_name_width = name_room
        x_ticks, y_ticks, z_ticks = map(_locate_ticks_on_cube, (x, y, z))
        grid = np.array(
            [[(u, -1, -1), (u, 1, -1), (u, 1, 1)] for u, _ in x_ticks]
            + [[(1, v, -1), (-1, v, -1), (-1, v, 1)] for v, _ in y_ticks]
            + [[(-1, -1, w), (-1, 1, w), (1, 1, w)] for w, _ in z_ticks]
        )
        edges = [(-1, -1, 1), (-1, -1, -1), (1, -1, -1), (1, 1, -1)]
        self.add(Lines(lambda: view(grid), "faint", 0.22, thickness=1.2).set_z_index(0))
        self.add(Lines(lambda: view(edges), "faint", thickness=2).set_z_index(0))

        # Ticks near a corner have no label, since it would overlap one of the adjacent axis.
        for u, text in x_ticks:
            if abs(u) < 0.9:
                self._add_tick_label(text, (u, -1, -1), (-0.04, -0.1), UP + RIGHT)
        for v, text in y_ticks:
            if abs(v) < 0.9:
                self._add_tick_label(text, (1, v, -1), (0.08, -0.08), UP + LEFT)
        for w, text in z_ticks:
            if w > -0.9:
                self._add_tick_label(text, (-1, -1, w), (-0.12, 0), RIGHT)
        self._add_axis_name(x, (0, -1, -1), (-0.6, -0.55), UP + RIGHT)
        self._add_axis_name(y, (1, 0, -1), (0.65, -0.5), UP + LEFT)
        self._add_axis_name(z, (-1, -1, 1), (0, 0.25), DOWN)

    def _add_tick_label(
        self, text: str, point: ArrayLike, offset: ArrayLike, anchor: Array
    ) -> None:
        self.add(
            Label(text, lambda: self.view(point) + offset, anchor, "faint", SPACE_TICK_FONT_SIZE)
        )

    def _add_axis_name(
        self, scale: AxisScale, point: ArrayLike, offset: ArrayLike, anchor: Array
    ) -> None:
        label = Label(
            scale.name,
            lambda: self.view(point) + offset,
            anchor,
            size=NAME_FONT_SIZE,
            room=self._max_name_width,
            max_height=0.85,
            suffix=scale.unit,
        )
        self.add(label)

    def at(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
        """Return the frame positions of data points, with shape (..., 2)."""
        fractions = np.broadcast_arrays(self.x.share(x), self.y.share(y), self.z.share(z))
        return self.view(2 * np.stack(fractions, axis=-1) - 1)


def _locate_ticks_on_cube(scale: AxisScale) -> list[tuple[float, str]]:
    """Return each tick's coordinate between −1 and 1, with its label."""
    return [(2 * float(scale.share(tick)) - 1, text) for tick, text in scale.ticks.items()]
