"""The preamble that lets every LaTeX engine print a document's non-ASCII characters.

XeLaTeX and LuaLaTeX look for an installed font that has the character. Without one, and in
pdflatex, it is built from fonts that every TeX distribution has, or else shown as its code point.
"""

import unicodedata
from importlib.resources import files

from olsedu.document.glyphs import warn_missing_glyphs
from olsedu.document.renderers.latex_text import escape_text

# fmt: off
# What pdflatex reads in the T1 encoding. Latin Modern has these in the other engines too.
NATIVE_CHARACTERS = (
    {chr(code) for code in range(0x180)} | set("ȘșȚț–—‘’‚“”„†‡•‰‹›€™№⁄")
) - set("ĦħĸĿŀŉŦŧſ")
ACCENT_COMMANDS = {
    "\u0300": r"\`", "\u0301": r"\'", "\u0302": r"\^", "\u0303": r"\~", "\u0304": r"\=",
    "\u0306": r"\u", "\u0307": r"\.", "\u0308": r"\"", "\u030a": r"\r", "\u030b": r"\H",
    "\u030c": r"\v", "\u0323": r"\d", "\u0326": r"\textcommabelow", "\u0327": r"\c",
    "\u0328": r"\k", "\u0331": r"\b", "\u0309": r"\HookAbove", "\u031b": r"\Horn",
}
SCRIPT_COMMANDS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
# Ukrainian Ґ and ґ, which Unicode does not decompose, are Г and г with a horn.
DECOMPOSITIONS = {"Ґ": "0413 031B", "ґ": "0433 031B"}
# The positions of the letters in wncyr10, the Cyrillic font that comes with amssymb.
CYRILLIC_SLOTS = {
    letter: slot
    for first_slot, letters in {
        0: "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя",
        65: "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ", 94: "ЬЪ",
        97: "абцдефгхијклмнопчрстувщшыз", 126: "ьъ",
    }.items()
    for slot, letter in enumerate(letters, first_slot)
}
# fmt: on


def declare_characters(source: str) -> str:
    """Return the preamble for the characters of `source`, and warn of any that pdflatex lacks."""
    characters = sorted(set(source) - NATIVE_CHARACTERS)
    fallbacks = {character: build_fallback(character) for character in characters}
    if not fallbacks:
        return ""
    warn_missing_glyphs(
        (character for character, fallback in fallbacks.items() if fallback is None),
        "pdflatex will print code points instead",
        "Compile with XeLaTeX or LuaLaTeX, which use an installed font that has them.",
    )
    lines = [
        (files("olsedu.document.renderers") / "bundled/unicode.tex").read_text(encoding="utf-8")
    ]
    for character, fallback in fallbacks.items():
        code = f"{ord(character):04X}"
        replacement = fallback or rf"\CodePoint{{{code}}}"
        lines.append(rf"\DeclareFallback{{{code}}}{{{replacement}}}" + "\n")
    return "".join(lines)


def warn_undeclared_characters(fragment: str) -> None:
    """Warn of the characters in `fragment` that the enclosing document must declare."""
    warn_missing_glyphs(
        set(fragment) - NATIVE_CHARACTERS,
        "LaTeX will stop or omit them unless your document loads one",
        "The preamble of a file from save('name.tex') shows how.",
    )


def build_fallback(character: str) -> str | None:
    """Return LaTeX that draws `character` with a basic installation's fonts, or None."""
    if character in NATIVE_CHARACTERS or escape_text(character) != character:
        return escape_text(character)
    if character in CYRILLIC_SLOTS:
        return rf"\CyrillicLetter{{{CYRILLIC_SLOTS[character]}}}{{{ord(character):04X}}}"
    tag, parts = _decompose_character(character)
    if not tag and parts and parts[-1] in ACCENT_COMMANDS:
        command, parts = ACCENT_COMMANDS[parts[-1]], parts[:-1]
    else:
        command = SCRIPT_COMMANDS.get(tag, "")
    fallbacks = list(filter(None, map(build_fallback, parts)))
    if not parts or len(fallbacks) < len(parts):
        return None
    if not tag and parts[0] in CYRILLIC_SLOTS and command != r"\Horn":
        # TeX's own accents need a letter of the current font.
        return rf"\AccentOver{{{command}{{}}}}{{{fallbacks[0]}}}"
    return f"{command}{{{''.join(fallbacks)}}}"


def _decompose_character(character: str) -> tuple[str, list[str]]:
    """Return the Unicode compatibility tag, such as "<super>" or "", and the components."""
    fields = (DECOMPOSITIONS.get(character) or unicodedata.decomposition(character)).split()
    tag = ""
    if fields and fields[0].startswith("<"):
        tag = fields.pop(0)
    return tag, [chr(int(code, 16)) for code in fields]


def has_fallback(character: str) -> bool:
    return build_fallback(character) is not None
