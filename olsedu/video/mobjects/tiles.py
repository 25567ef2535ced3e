"""Outlined rectangles: filled if their area is added, and hatched if it is subtracted."""

from collections.abc import Callable

import numpy as np
from manim import VGroup, VMobject
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.mobjects.shapes import Boxes, Lines, Live, get_current_value, outlines

HATCH_SPACING = 0.16


def sort_corners(boxes: ArrayLike) -> Array:
    """Return (left, bottom, right, top) for each box, which is given by two opposite corners."""
    first, second = np.reshape(boxes, (-1, 2, 2)).transpose(1, 0, 2)
    return np.hstack([np.minimum(first, second), np.maximum(first, second)])


def compute_hatching(boxes: ArrayLike) -> Array:
    """Return the endpoints of the 45° segments that hatch `boxes`."""
    segments = [np.empty((0, 4))]
    for left, bottom, right, top in sort_corners(boxes).tolist():
        width, height = right - left, top - bottom
        offsets = np.arange(HATCH_SPACING / 2 - height, width, HATCH_SPACING)  # along the bottom
        start, end = np.maximum(offsets, 0), np.minimum(offsets + height, width)
        segments.append(
            np.column_stack(
                [left + start, bottom + start - offsets, left + end, bottom + end - offsets]
            )
        )
    return np.concatenate(segments).reshape(-1, 2, 2)


class Tiles(VGroup):
    """Rectangles with borders. `boxes`, which may be live, gives two opposite corners of each."""

    def __init__(
        self,
        boxes: Live[ArrayLike],
        colour: str,
        opacity: float = 0.3,
        is_hatched: bool = False,
        thickness: float = 2,
    ) -> None:
        def update_boxes() -> Array:
            """The fills are updated first, and the other members reuse their geometry."""
            self._boxes = np.asarray(get_current_value(boxes))
            return self._boxes

        def derive_geometry(compute: Callable[[], Array]) -> Live[Array]:
            return compute if callable(boxes) else compute()

        self.fills = Boxes(
            derive_geometry(update_boxes), colour, opacity / 4 if is_hatched else opacity
        )
        self.borders = Lines(derive_geometry(lambda: outlines(self._boxes)), colour, 0.9, thickness)
        super().__init__(self.fills, self.borders)
        if is_hatched:
            hatching = derive_geometry(lambda: compute_hatching(self._boxes))
            self.add(Lines(hatching, colour, 0.8, thickness=2))


def add_backdrop(text: VMobject) -> VGroup:
    """Return the static `text` on a box of the background colour, above lines and dots."""
    margin = np.array([0.06, 0.06])
    points = text.points[:, :2]
    backdrop = Boxes([points.min(axis=0) - margin, points.max(axis=0) + margin], "paper", 0.85)
    return VGroup(backdrop.set_z_index(6), text.set_z_index(7))
