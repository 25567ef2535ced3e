"""Fitting plain text into a box, by wrapping and then by shrinking."""

import math
import re
from collections.abc import Iterator

import numpy as np

from olsedu.video.mobjects.typeset import TextLayout, convert_to_markup, typeset_markup

LINE_HEIGHT, DESCENDER_DEPTH = 1.1, 0.25  # in ems
SCALE_STEP = 0.92
MAX_TEXT_LENGTH = 3000  # in characters: ten labels of the maximum length
ZERO_WIDTH_SPACE, NO_BREAK_SPACE = "\u200b", "\xa0"
SHORT_PARENTHESIS = re.compile(r"\([^()]{1,12}\)")  # such as a unit, which stays on one line
# A name such as weekly_hours may wrap after an underscore, and a very long word anywhere.
INNER_UNDERSCORE = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
LONG_WORD = re.compile(r"[^\W_]{30,}")


def fit_text(
    text: str, max_width: float, max_height: float, alignment: str, is_bold: bool
) -> tuple[TextLayout, float]:
    """Return the layout of `text`, and the scale at which it fits in a box measured in ems."""
    if len(text) > MAX_TEXT_LENGTH:
        text = text[:MAX_TEXT_LENGTH] + "…"
    single_line = typeset_markup(_create_markup(text, is_bold))
    for scale in (1, SCALE_STEP):  # slightly smaller text reads better than a second line
        if _measure_ink_width(single_line) * scale <= max_width:
            return single_line, scale

    markup = _create_markup(_mark_line_breaks(text), is_bold)
    scale = SCALE_STEP
    while single_line.width * scale > max_width:
        width, height = max_width / scale, max_height / scale
        for wrap_width in _iter_wrap_widths(single_line.width, width, height):
            layout = typeset_markup(markup, round(wrap_width, 2), alignment)
            if _measure_ink_width(layout) <= width and layout.height + DESCENDER_DEPTH <= height:
                return layout, scale
        scale *= SCALE_STEP
    return single_line, max_width / single_line.width


def _mark_line_breaks(text: str) -> str:
    text = SHORT_PARENTHESIS.sub(lambda match: match[0].replace(" ", NO_BREAK_SPACE), text)
    text = LONG_WORD.sub(lambda match: ZERO_WIDTH_SPACE.join(match[0]), text)
    return INNER_UNDERSCORE.sub(f"_{ZERO_WIDTH_SPACE}", text)


def _iter_wrap_widths(text_width: float, max_width: float, max_height: float) -> Iterator[float]:
    """Yield the line widths that may fit. The first balances the lines, so none has one word."""
    line_count = math.ceil(text_width / max_width)
    if (line_count - 1) * LINE_HEIGHT < max_height:
        yield min(max_width, text_width / line_count + 3)
        yield max_width


def _create_markup(text: str, is_bold: bool) -> str:
    content = convert_to_markup(text)
    return f"#strong[{content}]" if is_bold else f"#[{content}]"


def _measure_ink_width(layout: TextLayout) -> float:
    return float(np.ptp(layout.points[:, 0])) if layout.glyphs else 0
