"""The row of readouts and notes above two plots."""

from manim import RIGHT

from olsedu.core.numerals import Number
from olsedu.maths import Math
from olsedu.video.layout import TOP_STRIP, Region
from olsedu.video.mobjects.shapes import Live
from olsedu.video.mobjects.text import Label, Readout

STRIP = TOP_STRIP.inset(left=0.2)
STRIP_CELLS = STRIP.split_columns(1, 1, 1)


def create_strip_readout(
    column: int,
    name: str | Math,
    value: Live[Number],
    colour: str = "ink",
    cells: list[Region] = STRIP_CELLS,
) -> Readout:
    """Return `name = value` in `cells[column]`. By default, `column` runs from 0 to 2."""
    cell = cells[column]
    return Readout(name, value, cell.locate_point(0, 0.5), colour, room=cell.width)


def create_strip_note(column: int, text: str, colour: str) -> Label:
    """Return `text` in `column` of TOP_STRIP, which runs from 0 to 2."""
    cell = STRIP_CELLS[column]
    return Label(text, cell.locate_point(1, 0.5), RIGHT, colour, room=cell.width)
