"""The warning for characters that an output cannot draw."""

import contextlib
import unicodedata
import warnings
from collections.abc import Iterable
from pathlib import Path

from olsedu.core.text import format_list

PACKAGE_DIRECTORY = str(Path(__file__).parents[1])
CONTEXTLIB_PREFIX = contextlib.__file__.removesuffix(".py")
INSTALL_FONT_ADVICE = "Install a font that has them, such as a Noto font, or rename the text."


class MissingGlyphWarning(UserWarning):
    """Some characters are drawn as placeholders, because no font has a glyph for them."""


def needs_glyph(character: str) -> bool:
    """Return False for an invisible character: a control, space, joiner or variation selector."""
    if unicodedata.category(character) in ("Cc", "Cf", "Zs", "Zl", "Zp"):
        return False
    return "VARIATION SELECTOR" not in unicodedata.name(character, "")


def warn_missing_glyphs(
    characters: Iterable[str], consequence: str, advice: str = INSTALL_FONT_ADVICE
) -> None:
    """Warn once about all of `characters`, if there are any, at the line of the user's call."""
    labels = [f"{character} (U+{ord(character):04X})" for character in sorted(set(characters))]
    if labels:
        warnings.warn(
            f"No font has a glyph for {format_list(labels, 'or')}, so {consequence}. {advice}",
            MissingGlyphWarning,
            skip_file_prefixes=(PACKAGE_DIRECTORY, CONTEXTLIB_PREFIX),
        )
