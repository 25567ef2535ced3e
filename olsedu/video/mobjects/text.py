"""Labels, formulas and live numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from manim import LEFT, ORIGIN, VGroup
from numpy.typing import ArrayLike

from olsedu.core.numerals import Number
from olsedu.core.types import Array
from olsedu.maths import Math, quote_typst
from olsedu.video.missing_glyphs import report_missing_glyphs
from olsedu.video.mobjects.formatting import equals, figure
from olsedu.video.mobjects.shapes import Live, Shape, get_current_value
from olsedu.video.mobjects.typeset import TextLayout, typeset_markup, typeset_number
from olsedu.video.mobjects.wrapping import LINE_HEIGHT, fit_text

FONT_SIZE = 0.38  # in Manim's units: a twentieth of the frame's height
MAX_WIDTH = 13.2  # the width of the frame, less its margins
NAME_GAP_EMS = 0.3  # between a readout's name and its value
LIVE_VALUE_EMS = 4.2  # reserved for a value that changes, such as ≈ −0.1234
ALIGNMENT_BY_ANCHOR_X = {-1: "left", 0: "center", 1: "right"}


class GlyphShape(Shape):
    """Filled glyph outlines. The geometry is their Bézier control points."""

    default_z_index = 5
    is_polygonal = False

    def build_curves(self, geometry: Array) -> Array:
        return geometry


class TextShape(GlyphShape):
    """Typeset text, scaled down if it is wider than `room`.

    `anchor`, a Manim direction such as LEFT or UP, is the side of the text that lies at `at`.
    """

    def __init__(
        self,
        layout: Live[TextLayout],
        at: Live[ArrayLike] = ORIGIN,
        anchor: ArrayLike = ORIGIN,
        colour: str = "ink",
        size: float = FONT_SIZE,
        room: float = MAX_WIDTH,
    ) -> None:
        anchor_fractions = (np.asarray(anchor)[:2] + 1) / 2

        def fit_font_size(current: TextLayout) -> float:
            return min(size, room / max(current.width, 1e-9))

        def compute_points() -> Array:
            current = self.layout = get_current_value(layout)
            anchored = current.points - anchor_fractions * (current.width, current.height)
            position = np.asarray(get_current_value(at))[:2]
            return np.asarray(anchored * fit_font_size(current) + position)

        self.layout = get_current_value(layout)
        self.font_size = fit_font_size(self.layout)
        report_missing_glyphs(self.layout.missing_characters)
        is_live = callable(layout) or callable(at)
        super().__init__(compute_points if is_live else compute_points(), colour)

    def measure_font_size(self) -> float:
        """Return the size in the frame. Unlike `font_size`, it follows any scaling since."""
        if len(self.points) != len(self.layout.points):  # Manim's Transform adds points
            return self.font_size
        variance_ratio = self.points.var(axis=0).sum() / self.layout.points.var(axis=0).sum()
        return math.sqrt(variance_ratio)


class Label(TextShape):
    """`text` and then `suffix`, never read as markup, wrapped and shrunk to fit in a box.

    The box is `room` wide. Its height is `max_height`, or by default that of `lines` lines.
    """

    def __init__(
        self,
        text: str,
        at: Live[ArrayLike] = ORIGIN,
        anchor: ArrayLike = ORIGIN,
        colour: str = "ink",
        size: float = FONT_SIZE,
        room: float = MAX_WIDTH,
        lines: int = 1,
        bold: bool = False,
        suffix: str = "",
        max_height: float | None = None,
    ) -> None:
        self.text = text + suffix
        alignment = ALIGNMENT_BY_ANCHOR_X[int(np.asarray(anchor)[0])]
        height_ems = lines * LINE_HEIGHT if max_height is None else max_height / size
        layout, scale = fit_text(self.text, room / size, height_ems, alignment, bold)
        super().__init__(layout, at, anchor, colour, size * scale, room)

    @property
    def line_span(self) -> float:
        """The distance from the top of the first line to the baseline of the last."""
        return self.layout.height * self.font_size


class Formula(TextShape):
    """Typst mathematics. Each {} in `source` takes one of `values`: a number, or literal text."""

    def __init__(
        self,
        source: str | Math,
        at: Live[ArrayLike] = ORIGIN,
        anchor: ArrayLike = ORIGIN,
        colour: str = "ink",
        size: float = FONT_SIZE,
        room: float = MAX_WIDTH,
        *,
        values: Sequence[Number | str] = (),
    ) -> None:
        if isinstance(source, Math):
            source = source.typst
        texts = [value if isinstance(value, str) else figure(value) for value in values]
        self.text = source.format(*map(quote_typst, texts)) if texts else source
        super().__init__(typeset_markup(f"$display({self.text})$"), at, anchor, colour, size, room)


class Figure(TextShape):
    """A number, which may be live. `formatter` converts it to text."""

    def __init__(
        self,
        value: Live[Number],
        at: Live[ArrayLike] = ORIGIN,
        anchor: ArrayLike = ORIGIN,
        colour: str = "ink",
        size: float = FONT_SIZE,
        room: float = MAX_WIDTH,
        *,
        formatter: Callable[[Number], str] = figure,
    ) -> None:
        def typeset_value() -> TextLayout:
            self.text = formatter(value() if callable(value) else value)
            return typeset_number(self.text)

        layout = typeset_value if callable(value) else typeset_value()
        super().__init__(layout, at, anchor, colour, size, room)


class Readout(VGroup):
    """`name` in Typst mathematics, then = or ≈, then `value`, which may be live."""

    def __init__(
        self,
        name: str | Math,
        value: Live[Number],
        at: ArrayLike = ORIGIN,
        colour: str = "ink",
        size: float = 0.44,
        room: float = 3.9,
    ) -> None:
        # A long number and its name shrink together, so that neither becomes illegible.
        value_ems = typeset_number(equals(value() if callable(value) else value)).width
        if callable(value):
            value_ems = max(value_ems, LIVE_VALUE_EMS)
        size = min(size, room / (Formula(name).layout.width + NAME_GAP_EMS + value_ems))
        symbol = Formula(name, at, LEFT, colour, size)
        symbol_width = (symbol.layout.width + NAME_GAP_EMS) * size
        offset = np.add(np.asarray(at)[:2], (symbol_width, 0)) - symbol.points[0, :2]

        def get_value_position() -> Array:
            """The position is relative to the symbol, so that moving the readout moves both."""
            return np.asarray(symbol.points[0, :2] + offset)

        self.figure = Figure(
            value, get_value_position, LEFT, colour, size, room - symbol_width, formatter=equals
        )
        super().__init__(symbol, self.figure)
