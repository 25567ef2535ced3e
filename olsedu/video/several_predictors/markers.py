"""A colour and a marker shape for each group of rows, and the legend that names them."""

import numpy as np
from manim import LEFT, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import TICK_FONT_SIZE, TOP_STRIP, Region
from olsedu.video.mobjects.shapes import Live, Shape, convert_complex_to_points
from olsedu.video.mobjects.text import Label
from olsedu.video.several_predictors.grouping import Grouping

# Neither "fit" nor "residual" is among these, and each is legible on both backgrounds.
GROUP_COLOURS = "mean", "contrast", "#B58300", "#1C9DB8", "#D9537F", "#87796B"
# The corner count, the angle of the first corner in turns, and the radii at which corners lie.
GROUP_POLYGONS = (
    (14, 0, [1]),
    (3, 1 / 4, [1.35]),
    (4, 1 / 8, [1.25]),
    (4, 0, [1.25]),
    (3, 3 / 4, [1.35]),
    (10, 1 / 4, [1.45, 0.7]),
)


class Markers(Shape):
    """The polygon of group `index` at each of `centres`, about as large as a disc of `radius`."""

    default_z_index = 3

    def __init__(
        self,
        centres: Live[ArrayLike],
        index: int,
        radius: float,
        opacity: float = 1,
        colour: str | None = None,
    ) -> None:
        corner_count, first_angle, radii = GROUP_POLYGONS[index]
        angles = 2 * np.pi * (first_angle + np.arange(corner_count + 1) / corner_count)
        corners = radius * np.resize(radii, corner_count + 1) * np.exp(1j * angles)
        self.outline = convert_complex_to_points(corners)
        super().__init__(centres, colour or GROUP_COLOURS[index], opacity)

    def build_curves(self, geometry: Array) -> Array:
        return super().build_curves(geometry.reshape(-1, 1, 2) + self.outline)


def create_mean_markers(centres: Live[ArrayLike], index: int, size: float = 0.18) -> VGroup:
    """Return large markers for group `index`, with borders that separate them from the dots."""
    layers = [(size, "ink"), (0.75 * size, None)]
    markers = [Markers(centres, index, radius, colour=colour) for radius, colour in layers]
    return VGroup(*markers).set_z_index(4.5)


def create_group_legend(grouping: Grouping, region: Region = TOP_STRIP) -> VGroup:
    """Return the title of `grouping`, and each group's marker and label, in a row."""

    def create_label(text: str, cell: Region, colour: str) -> Label:
        position = cell.locate_point(0, 0.5)
        return Label(
            text, position, LEFT, colour, TICK_FONT_SIZE, cell.width, max_height=cell.height
        )

    # Each cell's width follows its text's, up to the width of a long text on two lines.
    texts = [grouping.title, *grouping.labels]
    weights = [min(len(text), 14 + len(text) / 4) + 4 for text in texts]
    region = region._replace(right=min(region.right, region.left + 0.21 * sum(weights)))
    title_cell, *cells = region.inset(left=0.2).split_columns(*weights, gap=0.15)
    legend = VGroup(create_label(grouping.title, title_cell, "ink"))
    for index, (text, cell) in enumerate(zip(grouping.labels, cells, strict=True)):
        legend.add(Markers(cell.inset(left=0.15).locate_point(0, 0.5), index, 0.12))
        legend.add(create_label(text, cell.inset(left=0.4), GROUP_COLOURS[index]))
    return legend
