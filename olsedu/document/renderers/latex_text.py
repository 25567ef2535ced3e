"""Users' text as LaTeX, in prose and inside mathematics."""

import re
import unicodedata

from olsedu import maths
from olsedu.core.text import escape_controls
from olsedu.document.glyphs import needs_glyph
from olsedu.maths import LATEX_ACCENTS, LATEX_SYMBOLS, SUBSCRIPT_CHARACTERS, SUPERSCRIPT_CHARACTERS

BACKSLASH_ESCAPES = {character: "\\" + character for character in "&%$#_{}"}
# fmt: off
TEXT_ESCAPES = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}", "*": "{*}", **BACKSLASH_ESCAPES,
}
# MathJax, KaTeX and LaTeX disagree about escapes inside \text, but agree on these outside it.
MATH_ESCAPES = {
    "\\": r"\backslash ", "~": r"{\sim}", "^": r"{}^{\wedge}", "<": "{<}", ">": "{>}",
    "|": r"\vert ", "`": r"{}^{\backprime}", "[": "{[}", "]": "{]}", "*": r"{\ast}",
    **BACKSLASH_ESCAPES,
}
# Math mode has these in every engine, with amssymb at most. Text fonts have few of them.
MATH_COMMANDS = {
    "ζ": r"\zeta", "η": r"\eta", "θ": r"\theta", "ι": r"\iota", "κ": r"\kappa", "λ": r"\lambda",
    "ν": r"\nu", "ξ": r"\xi", "ο": "o", "ς": r"\varsigma", "τ": r"\tau", "υ": r"\upsilon",
    "φ": r"\varphi", "χ": r"\chi", "ψ": r"\psi", "ϑ": r"\vartheta", "ϕ": r"\phi", "ϖ": r"\varpi",
    "ϱ": r"\varrho", "ϵ": r"\epsilon", "ϰ": r"\varkappa", "Γ": r"\Gamma", "Δ": r"\Delta",
    "Θ": r"\Theta", "Λ": r"\Lambda", "Ξ": r"\Xi", "Π": r"\Pi", "Υ": r"\Upsilon", "Φ": r"\Phi",
    "Ψ": r"\Psi", "Ω": r"\Omega",
    **{
        greek: rf"\mathrm{{{latin}}}"
        for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
    },
    "∆": r"\Delta", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∇": r"\nabla", "∈": r"\in",
    "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq", "∩": r"\cap", "∪": r"\cup",
    "∅": r"\emptyset", "∀": r"\forall", "∃": r"\exists", "∧": r"\wedge", "∨": r"\vee",
    "≡": r"\equiv", "∝": r"\propto", "∼": r"\sim", "≃": r"\simeq", "≅": r"\cong", "≪": r"\ll",
    "≫": r"\gg", "⩽": r"\leqslant", "⩾": r"\geqslant", "∓": r"\mp", "⋅": r"\cdot", "∗": r"\ast",
    "∘": r"\circ", "⊗": r"\otimes", "⊕": r"\oplus", "⊥": r"\perp", "⊤": r"\top", "∠": r"\angle",
    "‖": r"\Vert", "↑": r"\uparrow", "↓": r"\downarrow", "↔": r"\leftrightarrow",
    "⇒": r"\Rightarrow", "⇐": r"\Leftarrow", "⇔": r"\Leftrightarrow", "∴": r"\therefore",
    "ℓ": r"\ell", "ℏ": r"\hbar", "ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}",
    "″": "{}''", "✓": r"\checkmark", "★": r"\bigstar", "□": r"\square", "■": r"\blacksquare",
}
# fmt: on
GREEK_ACCENTS = {"\u0301": r"\acute", "\u0300": r"\grave", "\u0308": r"\ddot"}
ACCENTED_GREEK = "άέήίόύώϊϋΐΰΆΈΉΊΌΎΏΪΫὰὲὴὶὸὺὼ"
GREEK_LETTER = f"[Α-ω{ACCENTED_GREEK}]"
MATH_CHARACTERS = "".join([*LATEX_SYMBOLS, *MATH_COMMANDS, ACCENTED_GREEK])
MATH_TOKEN = (
    rf"(?P<sigma>Σ(?={GREEK_LETTER}{{2}})|(?<={GREEK_LETTER})Σ)"  # in a word, and so not a sum
    rf"|(?P<math>[A-Za-z{MATH_CHARACTERS}][{''.join(LATEX_ACCENTS)}]|[{MATH_CHARACTERS}])"
    rf"|(?P<script>[{SUPERSCRIPT_CHARACTERS}]+|[{SUBSCRIPT_CHARACTERS}]+)"
)
TEXT_TOKEN = re.compile(rf"{MATH_TOKEN}|(?P<reserved>[{re.escape(''.join(TEXT_ESCAPES))}]|-(?=-))")
NAME_TOKEN = re.compile(rf"{MATH_TOKEN}|(?P<reserved>[{re.escape(''.join(MATH_ESCAPES))}])")


def escape_text(text: str) -> str:
    """Escape `text` for LaTeX text mode."""

    def format_token(token: re.Match[str]) -> str:
        if token["reserved"]:
            return TEXT_ESCAPES.get(token[0], "-{}")  # "--" would become a dash
        return rf"\({_format_math_token(token)}\)"

    return TEXT_TOKEN.sub(format_token, _normalize_text(text))


def escape_name(name: str) -> str:
    """Escape `name` for math mode, in LaTeX, MathJax and KaTeX alike."""
    name = _normalize_text(escape_controls(name))
    pieces = []
    end = 0
    for token in NAME_TOKEN.finditer(name):
        if token.start() > end:
            pieces.append(rf"\text{{{name[end : token.start()]}}}")
        if token["script"] or token[0] == "′":
            pieces.append("{}")  # its own base: a second script on one base is an error
        pieces.append(MATH_ESCAPES[token[0]] if token["reserved"] else _format_math_token(token))
        end = token.end()
    if end < len(name):
        pieces.append(rf"\text{{{name[end:]}}}")
    return "{" + "".join(pieces) + "}"


def _normalize_text(text: str) -> str:
    """Compose accents, make every space an ordinary one, and drop invisible formatting."""
    if text.isascii():
        return text
    composed = re.sub(r"\s", " ", unicodedata.normalize("NFC", text))
    return "".join(
        character for character in composed if character == " " or needs_glyph(character)
    )


def _format_math_token(token: re.Match[str]) -> str:
    if token["sigma"]:
        return r"\Sigma "
    if token["script"]:
        return maths.to_latex(token[0])
    characters = token[0]
    if characters[0] in ACCENTED_GREEK:
        characters = unicodedata.normalize("NFD", characters)
    base, accents = characters[0], characters[1:]
    latex = MATH_COMMANDS[base] + " " if base in MATH_COMMANDS else maths.to_latex(base)
    for accent in accents:
        latex = f"{(LATEX_ACCENTS | GREEK_ACCENTS)[accent]}{{{latex}}}"
    return latex
