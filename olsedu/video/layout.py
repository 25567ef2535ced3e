"""The named regions of the frame and the font sizes, in Manim's units with the origin at centre."""

from typing import NamedTuple

type Point = tuple[float, float]

# A size is the height of an em, and the frame is 8 high. Smaller text is illegible in a large room.
MIN_FONT_SIZE = 0.3
TICK_FONT_SIZE, NOTE_FONT_SIZE, NAME_FONT_SIZE = 0.36, 0.38, 0.4
CAPTION_FONT_SIZE, FORMULA_FONT_SIZE, HEADING_FONT_SIZE = 0.42, 0.44, 0.48
PANEL_FIRST_ROW_Y, PANEL_ROW_HEIGHT = 2.55, 0.68


class Region(NamedTuple):
    """A rectangle in the frame."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @property
    def centre(self) -> Point:
        return self.locate_point(0.5, 0.5)

    def locate_point(self, x_fraction: float, y_fraction: float) -> Point:
        """Return a position: (0, 0) is the bottom left corner, and (1, 1) the top right."""
        return self.left + x_fraction * self.width, self.bottom + y_fraction * self.height

    def inset(self, left: float = 0, bottom: float = 0, right: float = 0, top: float = 0) -> Region:
        """Return the region with each side moved inwards by its argument."""
        return Region(self.left + left, self.bottom + bottom, self.right - right, self.top - top)

    def reserve_axis_margins(self) -> Region:
        """Return the region for a `Plot` whose ticks and axis names must fit in this one."""
        return self.inset(left=1.35, bottom=0.9, right=0.2)

    def crop_to_square(self) -> Region:
        """Return the largest square with the same centre."""
        side = min(self.size)
        x_margin, y_margin = (self.width - side) / 2, (self.height - side) / 2
        return self.inset(x_margin, y_margin, x_margin, y_margin)

    def split_columns(self, *weights: float, gap: float = 0.3) -> list[Region]:
        """Return regions from left to right, with widths in proportion to `weights`."""
        intervals = _split_interval(self.width, weights, gap)
        return [self._replace(left=self.left + a, right=self.left + b) for a, b in intervals]

    def split_rows(self, *weights: float, gap: float = 0.2) -> list[Region]:
        """Return regions from top to bottom, with heights in proportion to `weights`."""
        intervals = _split_interval(self.height, weights, gap)
        return [self._replace(top=self.top - a, bottom=self.top - b) for a, b in intervals]


def _split_interval(
    length: float, weights: tuple[float, ...], gap: float
) -> list[tuple[float, float]]:
    unit_length = (length - gap * (len(weights) - 1)) / sum(weights)
    intervals, start = [], 0.0
    for weight in weights:
        intervals.append((start, start + weight * unit_length))
        start += weight * unit_length + gap
    return intervals


FRAME = Region(-7.05, -3.97, 7.05, 3.97)  # less a thin margin
HEADING = Region(-6.7, 3.2, 4.2, 3.9)
LEGEND = Region(4.3, 3.2, 6.9, 3.9)
CAPTION = Region(-6.6, -3.95, 6.6, -2.95)
BODY = Region(-6.9, -2.85, 6.9, 3.05)  # between the heading and the caption
PANEL = Region(2.9, -2.85, 6.8, 2.9)  # the rows of readouts, formulas and notes
TOP_STRIP = Region(-6.9, 2.3, 6.9, 3.05)  # a row of readouts above the two halves

# These are the interiors of plots. Ticks and axis names lie to the left of them and below them.
MAIN = Region(-5.55, -1.95, 2.4, 2.9)  # to the left of PANEL
WIDE = Region(-5.55, -1.95, 6.6, 2.15)  # below TOP_STRIP, as are both halves
LEFT_HALF = Region(-5.55, -1.95, -0.45, 2.15)
RIGHT_HALF = Region(1.5, -1.95, 6.6, 2.15)


def locate_panel_row(row: float) -> Point:
    """Return the left end of `row` of PANEL, which runs from 0 at the top to 7."""
    return PANEL.left, PANEL_FIRST_ROW_Y - row * PANEL_ROW_HEIGHT


def get_panel_rows(first_row: float, last_row: float) -> Region:
    """Return the part of PANEL from the top of `first_row` to the bottom of `last_row`."""
    (_, top), (_, bottom) = locate_panel_row(first_row - 0.5), locate_panel_row(last_row + 0.5)
    return PANEL._replace(top=top, bottom=bottom)
