"""Fonts for the characters in users' names that matplotlib's default font lacks."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, wraps

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from olsedu.document.glyphs import needs_glyph, warn_missing_glyphs

# matplotlib's font of placeholders. It warns of each glyph only if a text does not ask for it.
LAST_RESORT_FAMILY = "Last Resort High-Efficiency"
# TeX's fonts put symbols at the code points of letters, and colour fonts have no outlines.
UNUSABLE_FAMILY = re.compile(rf"^cm|NonUnicode|Color|{LAST_RESORT_FAMILY}")


def with_fallback_fonts[**P](plot: Callable[P, Axes]) -> Callable[P, Axes]:
    """Give a plot's texts any installed fonts that they need, and warn once if there is none."""

    @wraps(plot)
    def draw_plot(*args: P.args, **kwargs: P.kwargs) -> Axes:
        ax = plot(*args, **kwargs)
        missing: set[str] = set()
        for text in _list_texts(ax):
            missing |= _add_fallback_families(text)
        warn_missing_glyphs(filter(needs_glyph, missing), "the plot shows boxes instead")
        return ax

    return draw_plot


def _list_texts(ax: Axes) -> list[Text]:
    """Unlike `ax.findobj`, this does not lay out the numeric ticks, which is slow."""
    texts = [child for child in ax.get_children() if isinstance(child, Text)]
    for axis in (ax.xaxis, ax.yaxis):
        texts += [axis.label, *(tick.label1 for tick in axis.majorTicks)]
    if legend := ax.get_legend():
        texts += [legend.get_title(), *legend.get_texts()]
    return texts


def _add_fallback_families(text: Text) -> frozenset[str]:
    """Return the characters of `text` for which no family was found."""
    families = list(text.get_fontfamily())
    missing = frozenset(character for character in text.get_text() if not character.isascii())
    if not missing or LAST_RESORT_FAMILY in families:
        return frozenset()
    for family in families:
        missing -= _find_covered(missing, family)
    for family in _list_installed_families() if missing else ():
        if covered := _find_covered(missing, family):
            families.append(family)
            missing -= covered
        if not missing:
            break
    text.set_fontfamily([*families, LAST_RESORT_FAMILY] if missing else families)
    return missing


@lru_cache(maxsize=4096)
def _find_covered(characters: frozenset[str], family: str) -> frozenset[str]:
    path = findfont(FontProperties(family=[family]))
    font = FT2Font(path.path, face_index=path.face_index)
    return frozenset(character for character in characters if font.get_char_index(ord(character)))


@cache
def _list_installed_families() -> list[str]:
    """The families that have a regular face, sans-serif first."""
    families = {
        font.name
        for font in fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and not UNUSABLE_FAMILY.search(font.name)
    }
    return sorted(families, key=lambda family: ("Sans" not in family, family))
