"""Blocks as LaTeX source, which pdflatex, XeLaTeX and LuaLaTeX all compile."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import batched
from math import ceil

from olsedu import maths
from olsedu.core.text import escape_controls
from olsedu.document.blocks import Cell, Grid
from olsedu.document.renderers import latex_fonts, latex_text, layout
from olsedu.document.renderers.base import Renderer
from olsedu.maths import NAME_PLACEHOLDER, Math

MAX_TABULAR_LINES = 40  # a taller table is a longtable, which breaks across pages
MAX_DISPLAY_LINES = 25  # a display cannot break across pages
LINE_WIDTH = 45  # ems; this also fits on the page of a standard article
MAX_COLUMN_WIDTH = 20  # ems, in a table that is too wide
MAX_NAME_WIDTH = 35  # ems, on one line of a formula
COLUMN_PADDING = 1.2  # ems
FOOTNOTE_SCALE = 0.85  # the width of \footnotesize text, relative to normal text
CODE_POINT_WIDTH = 4.2  # ems, of [U+8EAB] for a character that no font has
NARROW_CHARACTERS = (
    "fijlrst.,:;!'()[]- " + maths.SUPERSCRIPT_CHARACTERS + maths.SUBSCRIPT_CHARACTERS
)

LONG_WORD = re.compile(r"(\S{40,})")
# Text up to the next separator in snake_case or a path, or to the middle of a very long word.
UNBREAKABLE_TEXT = re.compile(r".+?(?:(?<=[^\W_][_/.])(?=[^\W\d])|[^\W_]{18}(?=\w)|\Z)", re.DOTALL)

PREAMBLE = r"""\documentclass{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\fi
\usepackage{lmodern,amsmath,amssymb,booktabs,longtable,graphicx,parskip}
\usepackage[margin=2cm]{geometry}
\newcommand{\FitWidth}{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}}
\sloppy\emergencystretch=20em
"""
# A fragment cannot assume graphicx, so it tries successively smaller font sizes instead.
FRAGMENT_FIT_WIDTH = r"""\providecommand{\FitWidth}[1]{{\sbox0{#1}%
  \def\TrySize##1{\ifdim\wd0>\linewidth\sbox0{##1#1}\fi}%
  \TrySize\small\TrySize\footnotesize\TrySize\scriptsize\arraycolsep=2pt \TrySize\tiny\usebox0}}
"""


class LatexRenderer(Renderer):
    def escape_text(self, text: str) -> str:
        if not LONG_WORD.search(text):
            return latex_text.escape_text(text)
        return "".join(
            _escape_breakable(part) if LONG_WORD.fullmatch(part) else latex_text.escape_text(part)
            for part in LONG_WORD.split(text)
        )

    def format_heading(self, text: str) -> str:
        return rf"\{'sub' * min(self.section_depth - 1, 2)}section*{{{text}}}"

    def format_strong(self, text: str) -> str:
        return rf"\textbf{{{text}}}\nopagebreak"

    def format_items(self, items: list[str]) -> str:
        lines = [rf"\item {item}" for item in items]
        return "\n".join([r"\begin{itemize}", *lines, r"\end{itemize}"])

    def format_gap(self, lines: int | None) -> str:
        return r"\newpage" if lines is None else rf"\vspace{{{lines}\baselineskip}}"

    def format_inline_math(self, math: Math) -> str:
        return rf"\({format_latex(math, _wrap_name)}\)"

    def format_display_math(self, math: Math) -> str:
        left_side, *lines = (format_latex(line, _wrap_name) for line in layout.split_latex(math))
        bodies = [_align_lines(left_side, lines[:MAX_DISPLAY_LINES])]
        for batch in batched(lines[MAX_DISPLAY_LINES:], MAX_DISPLAY_LINES, strict=False):
            bodies.append(_align_lines("", batch))
        if estimate_width(math) > LINE_WIDTH:
            bodies = [rf"\FitWidth{{\(\displaystyle {body}\)}}" for body in bodies]
        return "\n".join(rf"\[{body}\]" for body in bodies)

    def format_grid(self, grid: Grid) -> str:
        widths = [max(map(estimate_width, column)) for column in layout.get_columns(grid)]
        if sum(width + COLUMN_PADDING for width in widths) <= LINE_WIDTH:
            return self.format_table(grid, max(widths))
        small_widths = [FOOTNOTE_SCALE * width + COLUMN_PADDING for width in widths]
        max_width = max(widths) if sum(small_widths) <= LINE_WIDTH else MAX_COLUMN_WIDTH
        wrapped_widths = [
            FOOTNOTE_SCALE * min(width, max_width) + COLUMN_PADDING for width in widths
        ]
        tables = (
            self.format_table(layout.select_columns(grid, group), max_width)
            for group in layout.group_columns(wrapped_widths, LINE_WIDTH)
        )
        return "\\begingroup\\footnotesize\n" + "\n\n".join(tables) + "\n\\endgroup"

    def format_table(self, grid: Grid, max_width: float) -> str:
        """Return one tabular or longtable, in which a cell wider than `max_width` ems wraps."""

        def format_rows(rows: Sequence[Sequence[Cell]]) -> str:
            lines = (" & ".join(self.format_cell(cell, max_width) for cell in row) for row in rows)
            return "".join(line + " \\\\\n" for line in lines)

        line_count = sum(ceil(max(1, *map(estimate_width, row)) / max_width) for row in grid.rows)
        environment = "longtable" if line_count > MAX_TABULAR_LINES else "tabular"
        body = "\\toprule\n"
        if grid.header:
            body += format_rows([grid.header]) + "\\midrule\n"
            if environment == "longtable":
                body += "\\endhead\n"
        body += "\\midrule\n".join(format_rows(rows) for rows in (grid.rows, grid.footer) if rows)
        opening = rf"\begin{{{environment}}}{{{layout.get_alignments(grid)}}}"
        return f"{opening}\n{body}\\bottomrule\n\\end{{{environment}}}"

    def format_cell(self, cell: Cell, max_width: float) -> str:
        if estimate_width(cell) <= max_width:
            return self.format_cells([cell])[0]
        if layout.is_formula(cell):
            content = rf"\FitWidth{{{self.format_cells([cell])[0]}}}"
            return rf"\parbox[t]{{{MAX_COLUMN_WIDTH}em}}{{{content}}}"
        return _wrap_text(str(cell), position="t")

    def format_fragment(self, body: str) -> str:
        latex_fonts.warn_undeclared_characters(body)
        return FRAGMENT_FIT_WIDTH + body if r"\FitWidth" in body else body

    def format_page(self, body: str, title: str) -> str:
        preamble = PREAMBLE + latex_fonts.declare_characters(body)
        return f"{preamble}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def format_latex(math: Math, format_name: Callable[[str], str] = latex_text.escape_name) -> str:
    """Return the LaTeX of `math`, with each placeholder replaced by `format_name(name)`."""
    names = map(format_name, math.names)
    return re.sub(re.escape(NAME_PLACEHOLDER), lambda _: next(names), math.latex)


def format_aligned(math: Math) -> str:
    """Return the LaTeX of `math`, in an aligned environment if it needs several lines."""
    left_side, *lines = map(format_latex, layout.split_latex(math))
    return _align_lines(left_side, lines)


def _wrap_name(name: str) -> str:
    """Escape `name` for math mode, in a box that wraps if it exceeds MAX_NAME_WIDTH."""
    if estimate_width(name) <= MAX_NAME_WIDTH:
        return latex_text.escape_name(name)
    return rf"\text{{{_wrap_text(name, position='c')}}}"


def _wrap_text(text: str, position: str) -> str:
    content = rf"\raggedright {_escape_breakable(escape_controls(text))}\strut"
    return rf"\parbox[{position}]{{{MAX_COLUMN_WIDTH}em}}{{{content}}}"


def _escape_breakable(text: str) -> str:
    """Escape `text`, and let a line end inside its words."""
    return r"\allowbreak{}".join(map(latex_text.escape_text, UNBREAKABLE_TEXT.findall(text)))


def _align_lines(left_side: str, lines: Sequence[str]) -> str:
    if len(lines) < 2:
        return left_side + "".join(lines)
    return rf"\begin{{aligned}} {left_side} &" + r" \\ &".join(lines) + r" \end{aligned}"


@lru_cache(maxsize=4096)
def estimate_width(cell: Cell) -> float:
    """Return a slight overestimate of the width in ems of Computer Modern, at least 1."""
    lines = cell.text.split("\n") if isinstance(cell, Math) else [escape_controls(cell)]
    return max(1, *(sum(map(_estimate_character_width, line)) for line in lines))


@cache
def _estimate_character_width(character: str) -> float:
    if character in NARROW_CHARACTERS:
        return 0.4
    if character in "0123456789acegovxyz":
        return 0.53
    if character in "mwMW":
        return 0.85 if character.islower() else 1.03
    if character.isascii():
        return 0.56 if character.islower() else 0.8
    if character in maths.LATEX_ACCENTS:
        return 0
    if not latex_fonts.has_fallback(character):
        return CODE_POINT_WIDTH
    return 1.05 if character.isupper() else 0.8
