"""Blocks as Markdown, with mathematics between dollar signs, for notebooks and files."""

import re

from olsedu.document.blocks import Grid
from olsedu.document.renderers.base import Renderer
from olsedu.document.renderers.latex import format_aligned, format_latex
from olsedu.document.renderers.layout import get_alignments
from olsedu.maths import Math

# Entities, not backslashes: notebooks take \( and \[ for the start of mathematics.
MARKUP = re.compile(r"[\\`*\[\]<>&|#~{}@^]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]")
# GitHub reads the two backslashes as one unless they end a line.
ROW_SEPARATOR = r" \\ "
MAX_HEADING_LEVEL = 6


class MarkdownRenderer(Renderer):
    def escape_text(self, text: str) -> str:
        # MathJax also scans the finished page for dollars, but never pairs them across elements.
        escaped = MARKUP.sub(lambda match: f"&#{ord(match[0])};", text)
        return escaped.replace("$", r"<span>\$</span>")

    def format_paragraph(self, text: str) -> str:
        return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text.lstrip())  # or it would start a list

    def format_heading(self, text: str) -> str:
        level = self.section_depth
        if self.on_screen:
            level += 2  # a notebook's own headings rank above those of its outputs
        return f"{'#' * min(level, MAX_HEADING_LEVEL)} {text}"

    def format_strong(self, text: str) -> str:
        return f"**{text.strip()}**"

    def format_gap(self, lines: int | None) -> str:
        return "---" if lines is None else "<br>" * lines

    def format_inline_math(self, math: Math) -> str:
        latex = format_latex(math).strip().replace("|", r"\vert ")
        latex = latex.replace(ROW_SEPARATOR, r" \cr ")  # a table cell has only one line
        return f"${latex.strip()}$" if latex else ""

    def format_display_math(self, math: Math) -> str:
        latex = format_aligned(math).strip()
        if ROW_SEPARATOR not in latex:
            return f"$${latex}$$"
        return "$$\n" + latex.replace(ROW_SEPARATOR, ROW_SEPARATOR.rstrip() + "\n") + "\n$$"

    def format_grid(self, grid: Grid) -> str:
        delimiters = [":--" if alignment == "l" else "--:" for alignment in get_alignments(grid)]
        header = self.format_cells(grid.header) or [""] * len(delimiters)
        rows = [header, delimiters, *map(self.format_cells, [*grid.rows, *grid.footer])]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
