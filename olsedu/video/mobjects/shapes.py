"""Shapes of one colour, each a single Manim object however many data points it represents.

A shape's geometry is an array of (x, y) positions in Manim's units. It may be live: a function
that returns the array, which is called again in every frame.
"""

import inspect
from collections.abc import Callable

import numpy as np
from manim import ManimColor, Mobject, VMobject, config
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.theme import THEMES

type Live[T] = T | Callable[[], T]

# Manim stores every path as cubic Bézier curves. A box or a circle is four of them.
POINTS_PER_CURVE = 4
POINTS_PER_LOOP = 4 * POINTS_PER_CURVE
SEGMENT_WEIGHTS = np.linspace(0, 1, POINTS_PER_CURVE)[:, None]
CIRCLE_HANDLE_LENGTH = 0.5523  # makes a cubic curve approximate a quarter of the unit circle
DASH_PERIOD = 0.2
ARROWHEAD_LENGTH, ARROWHEAD_ANGLE = 0.2, 0.45  # the angle is in radians


def convert_complex_to_points(numbers: Array) -> Array:
    """Return each x + yi as a row (x, y)."""
    return numbers.view(float).reshape(-1, 2)


def _build_unit_circle() -> Array:
    quarter = np.array([1, 1 + CIRCLE_HANDLE_LENGTH * 1j, CIRCLE_HANDLE_LENGTH + 1j, 1j])
    return convert_complex_to_points(np.concatenate([quarter * 1j**k for k in range(4)]))


def _build_box_weights() -> Array:
    """Return the matrix that maps (left, bottom, right, top) to a box's control points."""
    u = np.array([0, 1, 2, 3, 3, 3, 3, 3, 3, 2, 1, 0, 0, 0, 0, 0]) / 3
    v = np.roll(u, POINTS_PER_CURVE)
    zeros = np.zeros(POINTS_PER_LOOP)
    x_weights = np.column_stack([1 - u, zeros, u, zeros])
    y_weights = np.column_stack([zeros, 1 - v, zeros, v])
    return np.stack([x_weights, y_weights], axis=1).reshape(-1, 4).T


UNIT_CIRCLE = _build_unit_circle()
BOX_WEIGHTS = _build_box_weights()


def get_current_value[T](value: Live[T]) -> T:
    """Return `value`, or the result of calling it if it is live."""
    return value() if callable(value) else value


def colour_of(role: str) -> ManimColor:
    """Return the colour of a role such as "fit" on Manim's background. Others pass through."""
    is_dark = ManimColor(config.background_color).to_rgb().mean() < 0.5
    return ManimColor(THEMES["dark" if is_dark else "light"].get(str(role), role))


def outlines(boxes: ArrayLike) -> Array:
    """Return the closed path around each box, which is given by two opposite corners."""
    return np.reshape(boxes, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]]


class Shape(VMobject):
    """Filled, or stroked if `thickness` is positive. Subclasses override `build_curves`."""

    default_z_index = 2
    is_polygonal = True

    def __init__(
        self,
        geometry: Live[ArrayLike],
        colour: str = "ink",
        opacity: float = 1,
        thickness: float = 0,
    ) -> None:
        manim_colour = colour_of(colour)
        super().__init__(
            fill_color=manim_colour,
            fill_opacity=0 if thickness else opacity,
            stroke_color=manim_colour,
            stroke_opacity=opacity if thickness else 0,
            stroke_width=thickness,
        )
        self.z_index = self.default_z_index
        self.full_opacity = opacity  # the opacity when no fade is in progress
        self.geometry = geometry
        self._geometry_bytes: bytes | None = None
        self.update_points()
        if callable(geometry):
            self.add_updater(_update_shape)

    def update_points(self) -> None:
        """Rebuild `points` if the geometry has changed."""
        geometry = np.asarray(get_current_value(self.geometry), float)
        geometry_bytes = geometry.tobytes()
        if geometry_bytes == self._geometry_bytes:
            return
        self._geometry_bytes = geometry_bytes
        x, y = self.build_curves(geometry).reshape(-1, 2).T
        self.points = np.zeros((len(x), 3))
        self.points[:, 0], self.points[:, 1] = x, y

    def build_curves(self, geometry: Array) -> Array:
        """Return the control points of straight segments along paths of shape (..., n, 2)."""
        start, end = geometry[..., :-1, None, :], geometry[..., 1:, None, :]
        return np.asarray(start * (1 - SEGMENT_WEIGHTS) + end * SEGMENT_WEIGHTS)


def _update_shape(shape: Mobject) -> None:
    assert isinstance(shape, Shape)
    shape.update_points()


# Manim inspects each updater in every frame, which is slow unless it has a signature ready.
vars(_update_shape)["__signature__"] = inspect.signature(_update_shape)


class Lines(Shape):
    """One polyline, or an array of polylines."""

    def __init__(
        self, paths: Live[ArrayLike], colour: str = "ink", opacity: float = 1, thickness: float = 3
    ) -> None:
        super().__init__(paths, colour, opacity, thickness)


class Dashes(Lines):
    """One dashed line between two endpoints, or an array of such lines."""

    def build_curves(self, geometry: Array) -> Array:
        endpoints = [np.empty((0, 2))]
        for start, end in geometry.reshape(-1, 2, 2):
            dash_count = int(np.hypot(*(end - start)) / DASH_PERIOD) + 1
            endpoints.append(np.linspace(start, end, 2 * dash_count))
        return super().build_curves(np.concatenate(endpoints).reshape(-1, 2, 2))


class Arrow(Lines):
    """A polyline with an arrowhead at its last vertex."""

    default_z_index = 4

    def build_curves(self, geometry: Array) -> Array:
        tip = geometry[-1]
        backward_angle = np.angle(complex(*(geometry[-2] - tip)))
        head_angles = backward_angle + np.array([ARROWHEAD_ANGLE, -ARROWHEAD_ANGLE])
        path_length = np.hypot(*np.diff(geometry, axis=0).T).sum()
        head_length = min(ARROWHEAD_LENGTH, path_length / 2)
        left, right = tip + convert_complex_to_points(head_length * np.exp(1j * head_angles))
        head = super().build_curves(np.array([left, tip, right]))
        return np.concatenate([super().build_curves(geometry), head])


class Patch(Shape):
    """A filled polygon."""

    default_z_index = 1

    def build_curves(self, geometry: Array) -> Array:
        return super().build_curves(np.concatenate([geometry, geometry[:1]]))


class Boxes(Shape):
    """Axis-aligned rectangles, each given by two opposite corners. Overlaps are darker."""

    default_z_index = 1

    def build_curves(self, geometry: Array) -> Array:
        first, second = geometry.reshape(-1, 2, 2).transpose(1, 0, 2)
        bounds = np.hstack([np.minimum(first, second), np.maximum(first, second)])
        return np.asarray(bounds @ BOX_WEIGHTS)


class Dots(Shape):
    """Discs at `centres`. `radius` is one number, or one for each disc."""

    default_z_index = 3
    is_polygonal = False

    def __init__(
        self,
        centres: Live[ArrayLike],
        colour: str = "ink",
        opacity: float = 1,
        radius: ArrayLike = 0.07,
    ) -> None:
        self.radius = np.reshape(radius, (-1, 1, 1))
        super().__init__(centres, colour, opacity)

    def build_curves(self, geometry: Array) -> Array:
        return np.asarray(geometry.reshape(-1, 1, 2) + self.radius * UNIT_CIRCLE)
