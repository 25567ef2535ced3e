"""Text and mathematics as glyph outlines. Typst compiles them to SVG in memory, without LaTeX."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
import svgelements  # type: ignore[import-untyped]
import typst

from olsedu.core.types import Array
from olsedu.document.renderers.typst_fonts import (
    FONT_FAMILIES,
    GLYPH_REFERENCE,
    find_missing_glyphs,
    load_fonts,
)
from olsedu.maths import quote_typst
from olsedu.video.mobjects.shapes import convert_complex_to_points

POINTS_PER_EM = 100  # large, because the SVG keeps few decimals
BAR_KEY = "bar"
CAP_HEIGHT, SPACE_WIDTH = 0.66, 0.26  # in ems
# The SVG does not record baselines, so a zero-width glyph in this colour marks the first and last.
MARKER_COLOUR = "#ff0000"
BASELINE_MARKER = f'#box(width: 0pt, text(fill: rgb("{MARKER_COLOUR}"))[.])'
PREAMBLE = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: {FONT_FAMILIES}, size: {POINTS_PER_EM}pt)
#set par(leading: 0.55em)
"""


class Glyph(NamedTuple):
    """The outline of a character or a fraction bar. `key` identifies the character.

    `baseline` is a y in ems. `fill` is the colour in the markup, which can tag part of a formula.
    """

    key: str
    points: Array
    baseline: float
    fill: str


class TextLayout(NamedTuple):
    """Glyphs and their bounding box, in ems from the left end of the last baseline."""

    glyphs: list[Glyph]
    points: Array
    width: float
    height: float
    missing_characters: frozenset[str]  # drawn as boxes


def convert_to_markup(text: str) -> str:
    """Escape `text` for Typst. A Greek letter with a hat needs the mathematics font."""
    pieces = re.split("([α-ω])\u0302", text)  # the letters are at the odd indices
    return "".join(
        f"$hat({piece})$" if index % 2 else f"#{quote_typst(piece)};"
        for index, piece in enumerate(pieces)
    )


@lru_cache(maxsize=2048)
def typeset_markup(
    markup: str, wrap_ems: float | None = None, alignment: str = "center"
) -> TextLayout:
    """Typeset one paragraph of Typst `markup`, wrapped to `wrap_ems` if that is given."""
    missing_characters = frozenset(filter(_is_missing_outline, markup))
    # A colour emoji has no outline, and would otherwise leave only a gap.
    markup = markup.translate(dict.fromkeys(map(ord, missing_characters), "□"))
    body = f"{BASELINE_MARKER};{markup}{BASELINE_MARKER}"
    if wrap_ems:
        body = f"#block(width: {wrap_ems}em, align({alignment})[{body}])"
    svg = _get_compiler().compile((PREAMBLE + body).encode(), format="svg")
    assert isinstance(svg, bytes)  # a list only if there are several pages
    page = fromstring(svg)

    glyphs, baselines = _extract_glyphs(page)
    origin_y = min(baselines)
    glyphs = [
        Glyph(key, points - (0, origin_y), baseline - origin_y, fill)
        for key, points, baseline, fill in glyphs
    ]
    width = float(page.attrib["viewBox"].split()[2]) / POINTS_PER_EM
    height = max(baselines) - min(baselines) + CAP_HEIGHT
    points = np.concatenate([np.empty((0, 2)), *(glyph.points for glyph in glyphs)])
    return TextLayout(glyphs, points, width, height, missing_characters)


@lru_cache(maxsize=256)
def typeset_number(text: str) -> TextLayout:
    """Lay out `text` from cached characters, which is fast enough to do in every frame."""
    outlines, width = [np.empty((0, 2))], 0.0
    for character in text:
        layout = typeset_markup(f"${quote_typst(character)}$")
        outlines.append(layout.points + np.array([width, 0]))
        width += SPACE_WIDTH if character == " " else layout.width
    missing_characters = frozenset(filter(_is_missing_outline, text))
    return TextLayout([], np.concatenate(outlines), width, CAP_HEIGHT, missing_characters)


@cache
def _is_missing_outline(character: str) -> bool:
    return bool(find_missing_glyphs(character, outlines_only=True))


@cache
def _get_compiler() -> typst.Compiler:
    return typst.Compiler(font_paths=load_fonts())


def _extract_glyphs(page: Element) -> tuple[list[Glyph], list[float]]:
    """Return the glyphs of an SVG `page` and the y of each baseline marker, in ems with y up."""
    path_data_by_key = {
        symbol.attrib["id"]: "".join(path.attrib["d"] for path in symbol.iterfind("{*}path"))
        for symbol in page.iterfind(".//{*}symbol")
    }
    glyphs, baselines = [], []
    for element, transform in _iter_drawn_elements(page, np.eye(3)):
        baseline, fill = -transform[1, 2] / POINTS_PER_EM, element.get("fill", "")
        if fill == MARKER_COLOUR:
            baselines.append(baseline)
            continue
        if element.tag.endswith("use"):
            key = element.attrib[GLYPH_REFERENCE].removeprefix("#")
            offset = float(element.get("x", 0)), float(element.get("y", 0))
            points = _parse_path(path_data_by_key.get(key, "")) + offset
        else:
            key, fill = BAR_KEY, element.get("stroke", fill)
            points = _build_bar(element.attrib["d"], float(element.get("stroke-width", 0)))
        if len(points):
            page_points = points @ transform[:2, :2].T + transform[:2, 2]
            glyphs.append(Glyph(key, page_points * (1, -1) / POINTS_PER_EM, baseline, fill))
    return glyphs, baselines


def _iter_drawn_elements(
    parent: Element, parent_transform: Array
) -> Iterator[tuple[Element, Array]]:
    """Yield each <use> and <path> under `parent`, with its cumulative 3 × 3 transform."""
    for element in parent:
        m = svgelements.Matrix(element.get("transform", ""))
        transform = parent_transform @ np.array([[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]])
        if element.tag.endswith("}g"):
            yield from _iter_drawn_elements(element, transform)
        elif element.tag.endswith(("}use", "}path")):
            yield element, transform


@cache
def _parse_path(path_data: str) -> Array:
    """Return the control points of SVG `path_data` as cubic Bézier curves."""
    points = []
    for segment in svgelements.Path(path_data):
        if isinstance(segment, svgelements.Move):
            continue
        start, end = complex(segment.start), complex(segment.end)
        if isinstance(segment, svgelements.CubicBezier):
            points += [start, complex(segment.control1), complex(segment.control2), end]
        else:
            is_quadratic = isinstance(segment, svgelements.QuadraticBezier)
            control = complex(segment.control) if is_quadratic else (start + end) / 2
            points += [start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]
    return convert_complex_to_points(np.array(points, complex))


def _build_bar(path_data: str, thickness: float) -> Array:
    """Return the outline of a stroked horizontal or vertical line, such as a fraction bar."""
    left, top, right, bottom = svgelements.Path(path_data).bbox()
    if right - left > bottom - top:
        top, bottom = top - thickness / 2, bottom + thickness / 2
    else:
        left, right = left - thickness / 2, right + thickness / 2
    return _parse_path(f"M {left} {top} V {bottom} H {right} V {top} Z")
