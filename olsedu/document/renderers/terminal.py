"""Blocks as plain text for a REPL, or in colour for a terminal."""

import re
import textwrap
from itertools import chain, repeat, zip_longest

from olsedu.core.text import measure_width, pad_text, wrap_words
from olsedu.document.blocks import Grid, StepNode
from olsedu.document.renderers.base import Renderer, format_step_title
from olsedu.document.renderers.layout import get_alignments
from olsedu.maths import Math

MAX_LINE_WIDTH = 88
MAX_CONTINUATION_INDENT = 12  # of the later lines of a wrapped equation
MAX_HEADING_WIDTH, MAX_ROW_LABEL_WIDTH, MAX_CELL_WIDTH = 24, 40, 60  # longer text in a grid wraps
STEP_BODY_INDENT = " " * 5

BOLD_BLUE = "\x1b[1;38;2;0;114;178m"
BOLD_VERMILION = "\x1b[1;38;2;213;94;0m"
RESET_STYLE = "\x1b[0m"
# The result of a line of arithmetic: the number after its last = or ≈.
RESULT_PATTERN = re.compile(r"(?<= [=≈] )[−\d][^=≈\n⎥]*$", re.MULTILINE)


class PlainTextRenderer(Renderer):
    def escape_text(self, text: str) -> str:
        return text

    def format_paragraph(self, text: str, first_indent: str = "", later_indent: str = "") -> str:
        lines = textwrap.wrap(
            text,
            MAX_LINE_WIDTH,
            initial_indent=first_indent,
            subsequent_indent=later_indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(lines)

    def format_heading(self, text: str) -> str:
        return self.format_strong(self.format_paragraph(text))

    def format_strong(self, text: str) -> str:
        return text

    def format_items(self, items: list[str]) -> str:
        return "\n".join(self.format_paragraph(item, "- ", "  ") for item in items)

    def format_step(self, number: int | None, step: StepNode) -> str:
        title = self.format_text(format_step_title(number, step))
        heading = self.format_strong(self.format_paragraph(title, later_indent="   "))
        body = ""
        for block in filter(None, [step.reason, *step.work]):
            text = self.format_block(block)
            if "\n" in text and not isinstance(block, str):  # blank lines around a matrix or table
                text = f"\n{text}\n" if body else f"{text}\n"
            body += text + "\n"
        body = re.sub(r"\n{3,}", "\n\n", body)
        return f"{heading}\n{textwrap.indent(body, STEP_BODY_INDENT)}".rstrip()

    def format_inline_math(self, math: Math) -> str:
        return math.text

    def format_display_math(self, math: Math) -> str:
        lines = [line.rstrip() for line in math.text.split("\n")]
        if len(lines) == 1 and measure_width(lines[0]) > MAX_LINE_WIDTH:
            lines = _wrap_equation(lines[0])
        return "\n".join(lines)

    def format_grid(self, grid: Grid) -> str:
        header = _wrap_header(self.format_cells(grid.header))
        rows = [*header]
        for row in map(self.format_cells, (*grid.rows, *grid.footer)):
            rows += _wrap_row(row)
        widths = [max(map(measure_width, column)) for column in zip(*rows, strict=True)]
        alignments = get_alignments(grid)
        padded_rows = (map(pad_text, row, widths, alignments, strict=True) for row in rows)
        lines = ["   ".join(cells).rstrip() for cells in padded_rows]
        lines[: len(header)] = map(self.format_strong, lines[: len(header)])
        return "\n".join(lines)


class AnsiRenderer(PlainTextRenderer):
    """Plain text with ANSI styles, which rich adapts to the terminal's capabilities."""

    def format_strong(self, text: str) -> str:
        return "\n".join(BOLD_BLUE + line + RESET_STYLE for line in text.split("\n"))

    def format_display_math(self, math: Math) -> str:
        text = super().format_display_math(math)
        return RESULT_PATTERN.sub(lambda match: BOLD_VERMILION + match[0] + RESET_STYLE, text)


def _wrap_header(cells: list[str]) -> list[list[str]]:
    """Return a header as lines of cells, with each heading ending on the last line."""
    columns = [wrap_words(cell, MAX_HEADING_WIDTH)[::-1] for cell in cells]
    return [list(line) for line in zip_longest(*columns, fillvalue="")][::-1]


def _wrap_row(cells: list[str]) -> list[list[str]]:
    """Return a row as lines of cells, with each cell starting on the first line."""
    widths = chain([MAX_ROW_LABEL_WIDTH], repeat(MAX_CELL_WIDTH))
    columns = map(wrap_words, cells, widths, repeat("  "))
    return [list(line) for line in zip_longest(*columns, fillvalue="")]


def _wrap_equation(equation: str) -> list[str]:
    """Split 'a = b = c' before each relation after the first, and a long sum before a sign."""
    left_side, *right_sides = re.split(r" (?=[=≈] )", equation)
    indent = " " * min(measure_width(left_side) + 1, MAX_CONTINUATION_INDENT)
    segments = [" ".join([left_side, *right_sides[:1]])]
    segments += [indent + right_side for right_side in right_sides[1:]]
    lines = []
    for segment in segments:
        first_term, *terms = re.split(r" (?=[+−] )", segment)
        lines.append(first_term)
        for term in terms:
            if measure_width(lines[-1] + term) < MAX_LINE_WIDTH:
                lines[-1] += " " + term
            else:
                lines.append(f"{indent}  {term}")
    # One term with a long label can exceed the width by itself.
    return [part for line in lines for part in wrap_words(line, MAX_LINE_WIDTH, indent + "    ")]
