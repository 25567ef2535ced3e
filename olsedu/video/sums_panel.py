"""A layout for proofs that count areas: a plot, beside a wide panel of bars and readouts."""

from collections.abc import Sequence

import numpy as np
from manim import LEFT, RIGHT, VGroup

from olsedu.core.numerals import Number
from olsedu.core.types import Array
from olsedu.maths import Math
from olsedu.video.layout import BODY, FORMULA_FONT_SIZE
from olsedu.video.mobjects.shapes import Live
from olsedu.video.mobjects.text import Formula, Label, Readout
from olsedu.video.mobjects.totals import Balance

_PLOT_AREA, SUMS = BODY.inset(top=0.1, right=0.1).split_columns(8, 5.3, gap=0.4)
SUMS_PLOT = _PLOT_AREA.reserve_axis_margins()
ROW_HEIGHT = 0.5
BAR_NAME_GAP = 0.15


def locate_row(row: float) -> Array:
    """Return the left end of `row` of SUMS, which runs from 0 at the top to 10.5."""
    return np.array([SUMS.left, SUMS.top - ROW_HEIGHT * (row + 0.5)])


def create_readout(
    row: float, name: str | Math, value: Live[Number], colour: str = "ink"
) -> Readout:
    return Readout(use_inline_sums(name), value, locate_row(row), colour, room=SUMS.width)


def create_formula(row: float, source: str | Math, colour: str = "ink") -> Formula:
    position = locate_row(row)
    return Formula(use_inline_sums(source), position, LEFT, colour, FORMULA_FONT_SIZE, SUMS.width)


def use_inline_sums(source: str | Math) -> str | Math:
    """Return `source` with small summation signs, since those of display style overflow a row."""
    if isinstance(source, Math) and "Σ" in source.text:
        return source.typst.replace("sum", "inline(sum)")
    return source


def create_balance(
    row: float,
    amounts: Live[Array],
    capacity: float,
    names: Sequence[str],
) -> tuple[Balance, VGroup]:
    """Return bars in `row` and the next, and their `names`. A bar of `capacity` is full width."""
    name_width = max(Label(name).width for name in names)
    start = locate_row(row) + np.array([name_width + BAR_NAME_GAP, 0])
    scale = (SUMS.right - start[0]) / (capacity or 1)
    labels = [
        Label(name, start - (BAR_NAME_GAP, index * ROW_HEIGHT), RIGHT, "residual")
        for index, name in enumerate(names)
    ]
    return Balance(amounts, start, scale, spacing=ROW_HEIGHT), VGroup(*labels)
