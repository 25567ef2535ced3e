"""A right triangle drawn flat, for Pythagoras' theorem and for r as a cosine."""

from functools import partial

import numpy as np
from manim import DOWN, LEFT, UP, VGroup

from olsedu.core.types import Array
from olsedu.maths import Math
from olsedu.video.layout import FORMULA_FONT_SIZE, Region
from olsedu.video.mobjects.shapes import Arrow, Lines, Live, Patch, get_current_value
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.transitions import Dial

SIDE_COLOURS = "fit", "residual", "faint"  # the two legs, and the hypotenuse


def fit_points(points: Array, region: Region) -> tuple[Array, float]:
    """Return the origin and the scale that centre `points` in `region` and fill it."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = float(1 / ((high - low) / region.size).max())
    return region.centre - scale * (low + high) / 2, scale


def compute_side_squares(vertices: Array) -> Array:
    """Return the closed outline of the outward square on each side of a triangle in the plane.

    Side i runs from vertex i to vertex i + 1. The result has shape (3, 5, 2).
    """
    starts, ends = vertices, np.roll(vertices, -1, axis=0)
    sides = ends - starts
    is_anticlockwise = sides[0, 0] * sides[1, 1] >= sides[0, 1] * sides[1, 0]
    normals = sides[:, ::-1] * ((1, -1) if is_anticlockwise else (-1, 1))
    return np.stack([starts, ends, ends + normals, starts + normals, starts], axis=1)


class Pythagoras:
    """A triangle that moves from `source` to lie flat in `region`, with a square on each side.

    The vertices are the end of the horizontal leg, the right angle and the end of the vertical leg.
    The legs have lengths `width`, which may be live but must not grow, and `height`.
    """

    def __init__(self, source: Array, width: Live[float], height: float, region: Region) -> None:
        self._source, self._width, self._height, self.flatness = source, width, height, Dial()
        corners = compute_side_squares(self._compute_vertices()).reshape(-1, 2)
        self._origin, self._scale = fit_points(corners, region)

    def _compute_vertices(self) -> Array:
        return np.array([(get_current_value(self._width), 0), (0, 0), (0, self._height)])

    def locate_vertices(self) -> Array:
        flat = self._origin + self._scale * self._compute_vertices()
        return np.asarray(self._source + self.flatness() * (flat - self._source))

    def create_sides(self) -> VGroup:
        def locate_side(index: int) -> Array:
            return self.locate_vertices()[[index, (index + 1) % 3]]

        return VGroup(
            *(
                Lines(partial(locate_side, i), colour, thickness=6).set_z_index(4)
                for i, colour in enumerate(SIDE_COLOURS)
            )
        )

    def create_squares(self) -> VGroup:
        def locate_square(index: int) -> Array:
            return np.asarray(
                self._origin + self._scale * compute_side_squares(self._compute_vertices())[index]
            )

        squares = VGroup()
        for index, colour in enumerate(SIDE_COLOURS):
            outline = partial(locate_square, index)
            squares.add(Patch(outline, colour, 0.3), Lines(outline, colour, thickness=2))
        return squares


def create_cosine_figure(
    cosine: float, sine: float, residual: Math, shows_x: bool, region: Region
) -> VGroup:
    """Return the triangle of y − ȳ, ŷ − ȳ and the `residual` vector, with x − x̄ if `shows_x`."""
    points = np.array([(0, 0), (cosine, sine), (cosine, 0), (1.15, 0)])
    origin, scale = fit_points(np.vstack([points, (0, 0.5)]), region.inset(0.7, 0.7, 0.7, 0.7))
    _, tip, foot, end = origin + scale * points
    side = 1 if cosine >= 0 else -1
    angles = np.linspace(0, np.arctan2(sine, cosine), 31)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    marker_size = min(0.25, scale * sine / 2, scale * abs(cosine) / 2)
    figure = VGroup(
        Arrow([origin, foot], "fit", thickness=7),
        Arrow([foot, tip], "residual", thickness=6),
        Arrow([origin, tip], thickness=6),
        Lines(foot + marker_size * np.array([(-side, 0), (-side, 1), (0, 1)])),
        Lines(origin + 0.7 * arc, "mean", thickness=5),
        Formula("y - macron(y)", np.add(tip, (0, 0.2)), DOWN, size=FORMULA_FONT_SIZE),
        Formula(
            "hat(y) - macron(y)", (origin + foot) / 2 - (0, 0.25), UP, "fit", FORMULA_FONT_SIZE
        ),
    )
    if shows_x:
        name = Formula("x - macron(x)", end - (0, 0.25), UP, "faint", FORMULA_FONT_SIZE)
        figure.add(Arrow([origin, end], "faint", thickness=3).set_z_index(2), name)
    if scale * sine > 0.8:  # a flatter triangle has no space for these
        position = (foot + tip) / 2 + (0.18 * side, 0)
        figure.add(Formula(residual, position, side * LEFT, "residual", FORMULA_FONT_SIZE))
    if angles[-1] > 0.45:
        figure.add(Formula("theta", origin + 1.05 * arc[15], colour="mean", size=FORMULA_FONT_SIZE))
    return figure
