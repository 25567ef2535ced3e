"""A formula, held as terminal text, as LaTeX and as Typst.

Formulas are built from templates in Unicode notation, such as 'Σ(xᵢ − x̄)²'. Text from a user enters
only through `format_name`, and is never parsed as notation.
"""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from olsedu.core.numerals import Number, Numeral, to_decimal_numeral, to_numeral
from olsedu.core.text import escape_controls, measure_width, pad_text

# Stands for a user's text in `Math.latex`, since LaTeX, MathJax and MathML escape it differently.
NAME_PLACEHOLDER = r"\text{NAME}"

# fmt: off
LATEX_SYMBOLS = {
    "α": r"\alpha", "β": r"\beta", "ε": r"\varepsilon", "σ": r"\sigma", "ρ": r"\rho", "π": r"\pi",
    "γ": r"\gamma", "δ": r"\delta", "μ": r"\mu", "ω": r"\omega", "Σ": r"\sum", "∂": r"\partial",
    "−": "-", "×": r"\times", "·": r"\cdot", "±": r"\pm", "≈": r"\approx", "≤": r"\le",
    "≥": r"\ge", "≠": r"\ne", "←": r"\leftarrow", "→": r"\rightarrow", "∞": r"\infty", "′": "'",
    "…": r"\ldots", "⋯": r"\cdots", "⋮": r"\vdots", "⋱": r"\ddots", "√": r"\surd",
    "θ": r"\theta", "λ": r"\lambda", "τ": r"\tau", "φ": r"\varphi",
    "ȳ": r"\bar{y}", "ŷ": r"\hat{y}",
}
# Typst reads any other character as itself.
TYPST_SYMBOLS = {
    "Σ": "sum", "·": "dot.op", "t*": "t^(*)",
    "|": r'class("normal", \|)',  # as a fence it would keep the spaces that separate the tokens
    **{character: "\\" + character for character in '\\/,;:#$&_^"@√'},
}
# fmt: on
LATEX_ACCENTS = {"\u0304": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde"}
TYPST_ACCENTS = {"\u0304": "macron", "\u0302": "hat", "\u0303": "tilde"}
# Such as û, which Unicode has as one character. β̂ is always a letter and an accent.
PRECOMPOSED_LETTERS = "".join(
    composed
    for letter in string.ascii_letters + "α"
    for accent in LATEX_ACCENTS
    if len(composed := unicodedata.normalize("NFC", letter + accent)) == 1
)
SUPERSCRIPT_CHARACTERS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
SUBSCRIPT_CHARACTERS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ"
TOKEN = re.compile(
    rf"(?P<superscript>[{SUPERSCRIPT_CHARACTERS}]+)|(?P<subscript>[{SUBSCRIPT_CHARACTERS}]+)"
    rf"|(?P<accented>.[{''.join(LATEX_ACCENTS)}]|[{PRECOMPOSED_LETTERS}])"
    r"|(?P<indexed>S[xy][xy]|z[xy]ᵢ?)"
    r"|(?P<letter_subscript>_[A-Za-z]{1,3})|(?P<word>[A-Za-z]{3,}|SE|se|df|ln)"
    r"|(?P<wide_space>  +)|(?P<number>[0-9]+(?:\.[0-9]+)?)"
    r"|(?P<separator> \| )|t\*|."
)
PRIMED_SUBSCRIPT = re.compile(rf"(_[A-Za-z]{{1,3}}|[{SUBSCRIPT_CHARACTERS}]+)′")


@dataclass(frozen=True)
class Math:
    """One formula in three notations, each of which can be concatenated.

    `text` may span lines, as a matrix does. `latex` has a NAME_PLACEHOLDER for each of `names`, in
    order. `typst` starts with a space unless it attaches to what precedes it, as an exponent does.
    """

    text: str
    latex: str
    typst: str
    names: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


def to_latex(text: str) -> str:
    """Convert `text` from Unicode notation to LaTeX math mode."""
    return TOKEN.sub(_format_latex_token, text)


def to_typst(text: str) -> str:
    """Convert `text` from Unicode notation to Typst math mode."""
    # Typst would attach a prime that follows a subscript to that subscript.
    return TOKEN.sub(_format_typst_token, PRIMED_SUBSCRIPT.sub(r"′\1 ", text))


def _format_latex_token(match: re.Match[str]) -> str:
    token = match[0]
    normalized = unicodedata.normalize("NFKC", token).replace("−", "-")
    match match.lastgroup:
        case "superscript":
            return f"^{{{normalized}}}"
        case "subscript":
            return f"_{{{normalized}}}"
        case "letter_subscript":
            return f"_{{{token[1:]}}}"
        case "accented":
            letter, accent = _split_accent(token)
            return f"{LATEX_ACCENTS[accent]}{{{to_latex(letter)}}}"
        case "indexed":
            return f"{normalized[0]}_{{{normalized[1:]}}}"
        case "word":
            return rf"\mathrm{{{token}}}"
        case "wide_space":
            return r"\qquad "
    latex = LATEX_SYMBOLS.get(token, token.replace("t*", "t^{*}"))
    if latex != token and latex[-1].isalpha():
        return latex + " "  # terminates the command name
    return latex


def _format_typst_token(match: re.Match[str]) -> str:
    token = match[0]
    normalized = unicodedata.normalize("NFKC", token)
    match match.lastgroup:
        case "superscript":
            return f"^({normalized})"
        case "subscript":
            return f"_({separate_letters(normalized)})"
        case "letter_subscript":
            return f"_({separate_letters(token[1:])})"
        case "accented":
            letter, accent = _split_accent(token)
            return f" {TYPST_ACCENTS[accent]}({to_typst(letter)})"
        case "indexed":
            return f" {normalized[0]}_({separate_letters(normalized[1:])})"
        case "word":
            return f" upright({separate_letters(token)})"
        case "wide_space":
            return " wide"
        case "separator":
            return r' class("relation", \|)'
    if token == " ":
        return ""
    return "'" if token in "′'" else " " + TYPST_SYMBOLS.get(token, token)


def _split_accent(token: str) -> tuple[str, str]:
    decomposed = unicodedata.normalize("NFD", token)
    return decomposed[:-1], decomposed[-1]


def separate_letters(letters: str) -> str:
    """Return 'xy' as 'x y', since Typst reads adjacent letters as the name of a variable."""
    return letters if letters.isdigit() else " ".join(letters)


def quote_typst(text: str) -> str:
    """Return `text` as a Typst string literal. All user text reaches Typst through here."""
    return '"' + escape_controls(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def format_name(text: str) -> Math:
    """Return a user's `text`, such as a column name, as a formula that is never markup."""
    return Math(escape_controls(text), NAME_PLACEHOLDER, " " + quote_typst(text), (text,))


def format_value(value: Number, digits: int | None = None, fractions: bool = True) -> Math:
    """Return `value` as a formula. `digits` and `fractions` are those of `to_numeral`."""
    return format_numeral(to_numeral(value, digits, fractions))


def format_numeral(numeral: Numeral) -> Math:
    """Return `numeral` as a formula, with a fraction stacked in LaTeX and Typst."""
    text = numeral.text
    match = re.fullmatch(r"(−?)(\d+)/(\d+)", text)
    if not match:
        return parse_notation(text)
    sign, numerator, denominator = map(parse_notation, match.groups())
    fraction = format_fraction(numerator, denominator)
    return Math(text, sign.latex + fraction.latex, sign.typst + fraction.typst)


def format_result(left: Math, value: Number, digits: int | None = None) -> Math:
    """Return 'left = value' with `value` as a decimal, or 'left ≈ value' if that is rounded."""
    numeral = to_decimal_numeral(value, digits)
    return join_math(" = " if numeral.is_exact else " ≈ ", [left, format_numeral(numeral)])


def subscript(index: int) -> str:
    """Return `index` in Unicode subscript digits: 12 is '₁₂'."""
    return str(index).translate(str.maketrans("0123456789", SUBSCRIPT_CHARACTERS[:10]))


def format_math(template: str, *parts: Math | Number) -> Math:
    """Substitute `parts` for the {} fields of `template`: format_math('x̄ = {}', 2.5)."""
    first, *rest = map(parse_notation, template.split("{}"))
    pieces = [first]
    for part, following in zip(parts, rest, strict=True):
        pieces += [part if isinstance(part, Math) else format_value(part), following]
    return join_math("", pieces)


def join_math(separator: str, formulas: Iterable[Math]) -> Math:
    """Concatenate `formulas` horizontally, with `separator` in Unicode notation between them."""
    separator_formula = parse_notation(separator)
    parts: list[Math] = []
    for formula in formulas:
        if parts:
            parts.append(separator_formula)
        parts.append(formula)
    return Math(
        _concatenate_horizontally([part.text for part in parts]),
        "".join([part.latex for part in parts]),
        "".join([part.typst for part in parts]),
        tuple(name for part in parts for name in part.names),
    )


def format_fraction(numerator: Math, denominator: Math) -> Math:
    """Return numerator / denominator. Parentheses around either are kept only in the text."""
    bare_numerator = _strip_parentheses(numerator)
    bare_denominator = _strip_parentheses(denominator)
    return Math(
        f"{numerator} / {denominator}",
        rf"\frac{{{bare_numerator.latex}}}{{{bare_denominator.latex}}}",
        f" frac({bare_numerator.typst},{bare_denominator.typst})",
        numerator.names + denominator.names,
    )


def format_sqrt(radicand: Math) -> Math:
    """Return √radicand. The text has parentheses unless `radicand` is one name or number."""
    text = f"√{radicand}" if re.fullmatch(r"[\w.]+", radicand.text) else f"√({radicand})"
    return Math(text, rf"\sqrt{{{radicand.latex}}}", f" sqrt({radicand.typst})", radicand.names)


def format_matrix(rows: Sequence[Sequence[Math]], bar: int | None = None) -> Math:
    """Return a matrix in square brackets, with a vertical rule before column index `bar`."""
    return Math(
        _format_text_matrix(rows, bar),
        _format_latex_matrix(rows, bar),
        _format_typst_matrix(rows, bar),
        tuple(name for row in rows for cell in row for name in cell.names),
    )


def _format_text_matrix(rows: Sequence[Sequence[Math]], bar: int | None) -> str:
    columns = zip(*rows, strict=True)
    widths = [max(measure_width(cell.text) for cell in column) for column in columns]
    brackets = ["[]"] if len(rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    lines = []
    for row, bracket_pair in zip(rows, brackets, strict=True):
        cells = [pad_text(cell.text, width, "r") for cell, width in zip(row, widths, strict=True)]
        if bar is not None:
            cells.insert(bar, "│")
        lines.append(f"{bracket_pair[0]} {'  '.join(cells)} {bracket_pair[1]}")
    return "\n".join(lines)


def _format_latex_matrix(rows: Sequence[Sequence[Math]], bar: int | None) -> str:
    alignments = ["r"] * len(rows[0])
    if bar is not None:
        alignments.insert(bar, "|")
    body = r" \\ ".join(" & ".join(cell.latex for cell in row) for row in rows)
    return rf"\left[\begin{{array}}{{{''.join(alignments)}}} {body} \end{{array}}\right]"


def _format_typst_matrix(rows: Sequence[Sequence[Math]], bar: int | None) -> str:
    options = 'delim: "[", align: #right, column-gap: #1em, row-gap: #0.5em,'
    if bar is not None:
        options += f" augment: #{bar},"
    body = ";".join(",".join(cell.typst for cell in row) for row in rows)
    return f" mat({options}{body})"


@lru_cache(maxsize=4096)
def parse_notation(text: str) -> Math:
    """Return the formula for `text` in Unicode notation."""
    return Math(text, to_latex(text), to_typst(text))


def _concatenate_horizontally(texts: list[str]) -> str:
    """Join multiline `texts` left to right, each centred vertically on the tallest."""
    height = 1 + max((text.count("\n") for text in texts), default=0)
    if height == 1:
        return "".join(texts)
    columns = []
    for text in texts:
        lines = text.split("\n")
        blank_line = " " * measure_width(lines[0])
        top_padding = (height - len(lines)) // 2
        bottom_padding = height - len(lines) - top_padding
        columns.append([blank_line] * top_padding + lines + [blank_line] * bottom_padding)
    return "\n".join("".join(parts) for parts in zip(*columns, strict=True))


def _strip_parentheses(formula: Math) -> Math:
    """Drop one pair of parentheses from the LaTeX and the Typst if it encloses everything."""
    if not _is_parenthesized(formula.latex):  # the LaTeX holds no user's text
        return formula
    typst = formula.typst.removeprefix(" (").removesuffix(" )")
    return Math(formula.text, formula.latex[1:-1], typst, formula.names)


def _is_parenthesized(source: str) -> bool:
    """Return whether `source` starts with a parenthesis that its last character closes."""
    if not source.startswith("("):
        return False
    depth = 0
    for index, character in enumerate(source):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth == 0:
            return index == len(source) - 1
    return False
