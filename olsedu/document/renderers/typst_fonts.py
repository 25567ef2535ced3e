"""The fonts of PDFs and videos, and the characters that Typst cannot draw with any font."""

from functools import cache
from typing import cast
from xml.etree import ElementTree

lazy import typst

from olsedu.document.glyphs import needs_glyph
from olsedu.maths import quote_typst

FONT_FAMILIES = '("Libertinus Serif", "New Computer Modern Math")'  # then any installed font
NONCHARACTER = "\U0010ffff"
GLYPH_REFERENCE = "{http://www.w3.org/1999/xlink}href"


@cache
def load_fonts() -> typst.Fonts:
    """Return Typst's embedded fonts and the system's."""
    return typst.Fonts()


def find_missing_glyphs(text: str, outlines_only: bool = False) -> set[str]:
    """Return the characters of `text` that no font has; with `outlines_only`, also emoji."""
    characters = [
        character for character in set(text) if not character.isascii() and needs_glyph(character)
    ]
    if not characters:
        return set()
    # Typst gives no warning, but draws every missing glyph as it draws a noncharacter.
    pages = "#pagebreak()".join(
        f"#{quote_typst(character)};" for character in [NONCHARACTER, *characters]
    )
    source = f"#set text(font: {FONT_FAMILIES})\n{pages}".encode()
    svg_pages = cast(list[bytes], typst.compile(source, format="svg", font_paths=load_fonts()))
    placeholder, *probes = map(ElementTree.fromstring, svg_pages)
    placeholder_ids = _get_glyph_ids(placeholder)
    missing = set()
    for character, probe in zip(characters, probes, strict=True):
        is_outline = probe.find(".//{*}symbol/{*}path") is not None
        if _get_glyph_ids(probe) & placeholder_ids or (outlines_only and not is_outline):
            missing.add(character)
    return missing


def _get_glyph_ids(page: ElementTree.Element) -> set[str]:
    return {element.attrib[GLYPH_REFERENCE] for element in page.iterfind(".//{*}use")}
