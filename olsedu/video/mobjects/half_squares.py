"""A rectangle, covered by folding over it half of the square on each of two sides."""

import numpy as np
from manim import LEFT, RIGHT, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import FORMULA_FONT_SIZE, Region
from olsedu.video.mobjects.shapes import Lines, Patch
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.tiles import Tiles
from olsedu.video.mobjects.transitions import Dial

LABEL_WIDTH = 0.7


def fold_half_squares(width: float, height: float, fold: float) -> Array:
    """Return two triangles, of areas width²/2 and height²/2, on the sides of a rectangle.

    The rectangle's bottom left corner is the origin. With `fold` −1 the triangles lie outside it,
    below and to the left. With `fold` 1 they meet along the line y = x, and cover it.
    """
    return np.array(
        [
            [(0, 0), (width, 0), (width, fold * width)],
            [(0, 0), (0, height), (fold * height, height)],
        ]
    )


class HalfSquares:
    """The figure for a `width` × `height` rectangle, scaled to fill `region`."""

    def __init__(self, width: float, height: float, region: Region) -> None:
        self._width, self._height, self.fold = width, height, Dial(-1)
        longer = max(width, height)
        low, high = np.array([-height, -width]), np.array([longer, longer])
        self._scale = min(np.array(region.inset(LABEL_WIDTH, 0, LABEL_WIDTH).size) / (high - low))
        self._origin = np.array(region.centre) - self._scale * (low + high) / 2

    def _locate_points(self, points: ArrayLike) -> Array:
        return np.asarray(self._origin + self._scale * np.asarray(points))

    def locate_rectangle(self) -> Array:
        return self._locate_points([(0, 0), (self._width, self._height)]).ravel()

    def create_squares(self, names: tuple[str, str], colours: tuple[str, str]) -> VGroup:
        """Return the square on the width and that on the height, with their `names` in Typst."""
        width, height = self._width, self._height
        below, beside = self._locate_points(
            [[(0, 0), (width, -width)], [(0, 0), (-height, height)]]
        )
        right_side = self._locate_points((width, -width / 2)) + np.array([0.12, 0])
        left_side = self._locate_points((-height, height / 2)) - np.array([0.12, 0])
        return VGroup(
            Tiles(below, colours[0], 0.1),
            Tiles(beside, colours[1], 0.1),
            Formula(names[0], right_side, LEFT, colours[0], FORMULA_FONT_SIZE),
            Formula(names[1], left_side, RIGHT, colours[1], FORMULA_FONT_SIZE),
        )

    def create_triangle(self, index: int, colour: str) -> VGroup:
        """Return the half of the square on the width (`index` 0) or on the height (1)."""

        def locate_vertices() -> Array:
            triangles = fold_half_squares(self._width, self._height, float(self.fold()))
            return self._locate_points(triangles[index, [0, 1, 2, 0]])

        return VGroup(Patch(locate_vertices, colour, 0.45), Lines(locate_vertices, colour))
