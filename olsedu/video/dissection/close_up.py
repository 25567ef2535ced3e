"""One row's square, enlarged beside the plot, above an equation whose terms are its pieces."""

import numpy as np
from manim import DOWN, LEFT, RIGHT, VGroup

from olsedu.core.types import Array
from olsedu.maths import Math, format_math, parse_notation
from olsedu.video.dissection.figure import (
    GAP_COLOUR,
    MISS_COLOUR,
    RECTANGLE_COLOUR,
    RESIDUAL_COLOUR,
    Dissection,
)
from olsedu.video.dissection.pieces import GAP_SQUARE, MISS_SQUARE, RECTANGLES, RESIDUAL_SQUARE
from olsedu.video.layout import Region
from olsedu.video.mobjects.shapes import Dots, Lines, outlines
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.tiles import Tiles, sort_corners
from olsedu.video.mobjects.transitions import Dial

FONT_SIZE = 0.5
OPERATOR_WIDTH, MIN_TERM_WIDTH, RECTANGLE_GAP = 0.55, 0.55, 0.08
LABEL_HEIGHT, ROW_GAP = 0.6, 0.3
SIDE_OFFSET = 0.12  # from a square to the segment that marks its side


class CloseUp:
    """The shapes for `row` of `dissection` in `region`. `e` and `d` are the symbols of its parts.

    As `zoom` goes from 0 to 1, the miss's square moves from the plot to the top of `region`.
    `square_spread` and `rectangle_spread` likewise move copies of the pieces into the equation.
    """

    def __init__(self, dissection: Dissection, row: int, region: Region, e: Math, d: Math) -> None:
        self.e, self.d = e, d
        self.is_difference = bool(dissection.get_areas().rectangles[row] < 0)
        self.stem = dissection.locate_stem(row)
        self.zoom, self.square_spread, self.rectangle_spread = Dial(), Dial(), Dial()
        self._on_plot = sort_corners(dissection.locate_pieces(np.array([row])))
        self._enlarged, self._in_equation = _arrange_pieces(self._on_plot, region)
        self._label_y = self._in_equation[1:, 1].min() - LABEL_HEIGHT

    def create_stem(self) -> VGroup:
        """Return the segments e and d on the plot, side by side where they overlap."""
        point, fitted, trial = self.stem
        offset = np.array([0.05 if self.is_difference else 0, 0])
        return VGroup(
            self._create_side(np.array([point, fitted]) - offset, self.e, RESIDUAL_COLOUR, -1),
            self._create_side(np.array([fitted, trial]) + offset, self.d, GAP_COLOUR, 1),
            Dots(point, radius=0.11).set_z_index(6),
        )

    def create_source_square(self) -> Tiles:
        return Tiles(self._on_plot[MISS_SQUARE], MISS_COLOUR, 0.2)

    def create_miss_square(self) -> VGroup:
        def locate_square() -> Array:
            start, end = self._on_plot[MISS_SQUARE], self._enlarged[MISS_SQUARE]
            return np.asarray(start + self.zoom() * (end - start))

        border = Lines(lambda: outlines(locate_square()), thickness=5).set_z_index(4)
        return VGroup(Tiles(locate_square, MISS_COLOUR, 0.12), border)

    def create_sides(self) -> VGroup:
        """Return the segments e and d on the outer sides of the enlarged figure, and its name."""
        left, right = self._enlarged[:, 0].min(), self._enlarged[:, 2].max()
        residual_square, gap_square = self._enlarged[[RESIDUAL_SQUARE, GAP_SQUARE]]
        directions = [-1, -1]
        if self.is_difference:
            directions = [-1, 1] if residual_square[0] < gap_square[0] else [1, -1]
        miss_left, _, miss_right, _ = self._enlarged[MISS_SQUARE]
        position = (miss_left + miss_right) / 2, self._enlarged[:, 3].max() + 0.25
        name = format_math("({} + {})²", self.e, self.d)
        sides = VGroup(Formula(name, position, DOWN, size=FONT_SIZE))
        parts = (residual_square, self.e, RESIDUAL_COLOUR), (gap_square, self.d, GAP_COLOUR)
        for (square, symbol, colour), direction in zip(parts, directions, strict=True):
            x = (left if direction < 0 else right) + SIDE_OFFSET * direction
            ends = np.array([(x, square[1]), (x, square[3])])
            sides.add(self._create_side(ends, symbol, colour, direction))
        return sides

    def create_squares(self) -> VGroup:
        """Return e² and d², each with a copy that moves into the equation."""
        return VGroup(
            self._create_piece(RESIDUAL_SQUARE, RESIDUAL_COLOUR, self.square_spread),
            self._create_piece(GAP_SQUARE, GAP_COLOUR, self.square_spread),
        )

    def create_rectangles(self) -> VGroup:
        """Return the two rectangles, each with a copy that moves into the equation."""
        rectangles = self._create_piece(RECTANGLES, RECTANGLE_COLOUR, self.rectangle_spread)
        if self.is_difference:  # they cover the parts of e² and d² that they take away
            rectangles.add_to_back(Tiles(self._enlarged[RECTANGLES], "paper", 0.85, thickness=0.1))
        return rectangles

    def create_square_terms(self) -> VGroup:
        return VGroup(
            self._create_term(RESIDUAL_SQUARE, "=", format_math("{}²", self.e), RESIDUAL_COLOUR),
            self._create_term(GAP_SQUARE, "+", format_math("{}²", self.d), GAP_COLOUR),
        )

    def create_rectangle_term(self) -> VGroup:
        operator, template = ("−", "2|{}{}|") if self.is_difference else ("+", "2{}{}")
        name = format_math(template, self.e, self.d)
        return self._create_term(RECTANGLES, operator, name, RECTANGLE_COLOUR)

    def _create_piece(self, index: int | slice, colour: str, spread: Dial) -> VGroup:
        start, end = self._enlarged[index], self._in_equation[index]
        is_hatched = self.is_difference and index == RECTANGLES
        copy = Tiles(lambda: start + spread() * (end - start), colour, 0.4, is_hatched)
        return VGroup(Tiles(start, colour, 0.4, is_hatched), copy)

    def _create_term(self, index: int | slice, operator: str, name: Math, colour: str) -> VGroup:
        corners = self._in_equation[index].reshape(-1, 2)
        (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)
        middle = (left + right) / 2
        operator_x = middle - (max(right - left, MIN_TERM_WIDTH) + OPERATOR_WIDTH) / 2
        return VGroup(
            Formula(parse_notation(operator), (operator_x, (bottom + top) / 2), size=FONT_SIZE),
            Formula(name, (middle, self._label_y), DOWN, colour, FONT_SIZE),
        )

    def _create_side(self, ends: Array, symbol: Math, colour: str, direction: int) -> VGroup:
        """Return a vertical segment, labelled on its left (`direction` −1) or its right (1)."""
        position = np.add(ends.mean(axis=0), (0.1 * direction, 0))
        label = Formula(symbol, position, RIGHT if direction < 0 else LEFT, colour, FONT_SIZE)
        return VGroup(Lines(ends, colour, thickness=8).set_z_index(5), label)


def _arrange_pieces(boxes: Array, region: Region) -> tuple[Array, Array]:
    """Return `boxes` enlarged at the top of `region`, and at the same scale in a row below."""
    corners = boxes.reshape(-1, 2, 2)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    sizes = np.sort(corners[1:, 1] - corners[1:, 0], axis=1)  # the rectangles stand upright
    term_widths = np.array([sizes[0, 0], sizes[1, 0], 2 * sizes[2, 0]])
    figure_height, row_height = high[1] - low[1], sizes.max()
    text_height = 2 * LABEL_HEIGHT + ROW_GAP
    free_width = region.width - 3 * OPERATOR_WIDTH - RECTANGLE_GAP
    # A term narrower than MIN_TERM_WIDTH still takes that much of free_width.
    widest_sums = np.cumsum(np.sort(term_widths)[::-1])
    scale = min(
        *((free_width - MIN_TERM_WIDTH * np.array([2, 1, 0])) / widest_sums),
        (region.height - text_height) / (figure_height + row_height),
    )
    top = region.centre[1] + (scale * (figure_height + row_height) + ROW_GAP) / 2
    enlarged = scale * (corners - ((low[0] + high[0]) / 2, high[1])) + (region.centre[0], top)
    enlarged = enlarged.reshape(-1, 4)

    slot_widths = np.maximum(scale * term_widths + (0, 0, RECTANGLE_GAP), MIN_TERM_WIDTH)
    slot_ends = np.cumsum(slot_widths + OPERATOR_WIDTH)
    slot_centres = region.centre[0] - slot_ends[-1] / 2 + slot_ends - slot_widths / 2
    rectangle_offset = (scale * sizes[2, 0] + RECTANGLE_GAP) / 2
    x = slot_centres[[0, 1, 2, 2]] + rectangle_offset * np.array([0, 0, -1, 1])
    y = top - scale * (figure_height + row_height / 2) - ROW_GAP
    centres = np.column_stack([x, np.full(len(x), y)])
    terms = np.hstack([centres - scale * sizes / 2, centres + scale * sizes / 2])
    return enlarged, np.vstack([enlarged[MISS_SQUARE], terms])
