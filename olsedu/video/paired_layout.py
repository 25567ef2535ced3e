"""A layout that pairs a small plot of a line, under three readouts, with a large figure."""

from collections.abc import Sequence

from manim import LEFT

from olsedu.core.numerals import Number
from olsedu.maths import Math
from olsedu.video.layout import BODY, FORMULA_FONT_SIZE, Point
from olsedu.video.mobjects.formatting import equals
from olsedu.video.mobjects.shapes import Live
from olsedu.video.mobjects.text import Formula, Readout
from olsedu.video.sums_panel import use_inline_sums

_LINE_SIDE, FIGURE = BODY.split_columns(5.9, 7.6, gap=0.3)
_READOUT_AREA, _PLOT_AREA = _LINE_SIDE.split_rows(1.65, 4.05, gap=0.2)
READOUTS, SMALL_PLOT = _READOUT_AREA.inset(left=0.2), _PLOT_AREA.reserve_axis_margins()


def _locate_row(row: int) -> Point:
    return READOUTS.locate_point(0, 1 - (row + 0.5) / 3)


def create_line_readout(
    row: int, name: str | Math, value: Live[Number], colour: str = "ink"
) -> Readout:
    """Return `name = value` for `row` 0, 1 or 2 above the plot."""
    return Readout(use_inline_sums(name), value, _locate_row(row), colour, room=READOUTS.width)


def create_vector_readout(row: int, name: str, values: Sequence[Number], colour: str) -> Formula:
    """Return `name = (values)` for `row`, with ≈ if any entry is rounded."""
    is_exact = all(equals(value).startswith("=") for value in values)
    entries = ", ".join("{}" for _ in values)
    source = f"{name} {'=' if is_exact else '≈'} ({entries})"
    return Formula(
        source, _locate_row(row), LEFT, colour, FORMULA_FONT_SIZE, READOUTS.width, values=values
    )
