"""Blocks as HTML, with MathML, so that a page needs no script and no network."""

import base64
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files
from itertools import count

from latex2mathml.converter import convert as latex_to_mathml

from olsedu.document.blocks import Cell, Grid, StepList, StepNode
from olsedu.document.renderers.base import Renderer, format_step_title
from olsedu.document.renderers.layout import get_alignments, is_formula, split_latex
from olsedu.maths import NAME_PLACEHOLDER, Math

MAX_SUBSTEPS = 12  # per step; they are embedded in the page even while collapsed
MAX_SUBSTEP_DEPTH = 2
MAX_HEADING_LEVEL = 6
MAX_UNSPLIT_FORMULA_LENGTH = 30  # characters

# The positions between the words of snake_case, a:b and camelCase.
WORD_BOUNDARY = re.compile(r"(?<=[_:])|(?<=[a-z])(?=[A-Z][a-z])")
# In MathML, a minus that follows =, ≈, × or an opening parenthesis.
UNARY_MINUS = re.compile(r"(&#x0(?:003D|2248|00D7|0028);</m[oi]>)<mo>(?=&#x02212;)")


class HtmlRenderer(Renderer):
    substep_depth = 0

    def escape_text(self, text: str) -> str:
        return escape(text)

    def format_paragraph(self, text: str) -> str:
        return f"<p>{text}</p>"

    def format_heading(self, text: str) -> str:
        level = min(self.section_depth, MAX_HEADING_LEVEL)
        return f"<h{level}>{text}</h{level}>"

    def format_strong(self, text: str) -> str:
        return f'<p class="title">{text}</p>'

    def format_items(self, items: list[str]) -> str:
        return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"

    def format_gap(self, lines: int | None) -> str:
        return "<hr>" if lines is None else "<br>" * lines

    def format_step(self, number: int | None, step: StepNode) -> str:
        content = super().format_step(number, step) + self.format_substeps(number, step)
        return f'<div class="step">{content}</div>'

    def format_substeps(self, number: int | None, step: StepNode) -> str:
        """Return the first substeps of `step` in a collapsed <details> element."""
        if self.substep_depth == MAX_SUBSTEP_DEPTH or not step.substeps:
            return ""
        self.substep_depth += 1
        content = self.format_steps(StepList(step.substeps[:MAX_SUBSTEPS]))
        self.substep_depth -= 1
        omitted_count = len(step.substeps) - MAX_SUBSTEPS
        if omitted_count > 0:
            content += self.format_block(f"… and {omitted_count:,} more like these.")
        label = self.format_text(f"Finer steps of {format_step_title(number, step)}")
        return f'<details><summary aria-label="{label}">Finer steps</summary>{content}</details>'

    def format_inline_math(self, math: Math) -> str:
        # The users' names go in after the conversion, so that the converter never reads them.
        indices = count()
        latex = re.sub(
            re.escape(NAME_PLACEHOLDER), lambda _: rf"\text{{NAME{next(indices)}X}}", math.latex
        )
        names = list(map(self.format_text, math.names))
        return re.sub(r"NAME(\d+)X", lambda match: names[int(match[1])], _convert_to_mathml(latex))

    def format_display_math(self, math: Math) -> str:
        # One element for each segment of an equation, so that a narrow screen can wrap it.
        segments = split_latex(math, MAX_UNSPLIT_FORMULA_LENGTH)
        mathml = "".join(map(self.format_inline_math, segments))
        mathml = mathml.replace('display="inline"', 'displaystyle="true"')
        return f'<div class="math">{mathml}</div>'

    def format_grid(self, grid: Grid) -> str:
        alignments = get_alignments(grid)
        content = ""
        if grid.header:
            header = [self._format_header_cell(cell) for cell in grid.header]
            content += _format_row_group("thead", [header], alignments)
        content += _format_row_group("tbody", map(self.format_cells, grid.rows), alignments)
        if grid.footer:
            content += _format_row_group("tfoot", map(self.format_cells, grid.footer), alignments)
        return f'<div class="grid"><table>{content}</table></div>'

    def _format_header_cell(self, cell: Cell) -> str:
        """Return a plain name as text, which unlike MathML can wrap between its words."""
        if is_formula(cell):
            return self.format_cells([cell])[0]
        return WORD_BOUNDARY.sub("<wbr>", self.format_text(str(cell)))

    def format_page(self, body: str, title: str) -> str:
        # Roots and brackets stretch only in a font made for mathematics, which many phones lack.
        bundled_directory = files("olsedu.document.renderers") / "bundled"
        font_url = to_data_url("font/woff2", (bundled_directory / "math.woff2").read_bytes())
        style = (bundled_directory / "page.css").read_text(encoding="utf-8")
        style = style.replace("math.woff2", font_url)
        return (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<title>{self.format_text(title)}</title>\n<link rel="icon" href="data:,">\n'
            f"<style>\n{style}</style>\n</head>\n<body>\n<main>\n{body}\n</main>\n</body>\n</html>\n"
        )


def to_data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _format_row_group(group_tag: str, rows: Iterable[Sequence[str]], alignments: str) -> str:
    """Return a <thead>, <tbody> or <tfoot> element whose cells are already HTML."""
    cell_tag, attributes = ("th", ' scope="col"') if group_tag == "thead" else ("td", "")
    lines = []
    for row in rows:
        cells = (
            f'<{cell_tag}{attributes} class="{alignment}">{cell}</{cell_tag}>'
            for cell, alignment in zip(row, alignments, strict=True)
        )
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<{group_tag}>" + "\n".join(lines) + f"</{group_tag}>"


@lru_cache(maxsize=4096)
def _convert_to_mathml(latex: str) -> str:
    """Convert with latex2mathml, and correct its spacing and choice of glyphs."""
    latex = re.sub(r"^(?=[-+] )", "{}", latex)  # a leading sign continues a sum, so it is binary
    latex = latex.replace("'", r"{\prime}")  # the font's prime is a superscript already
    mathml = UNARY_MINUS.sub(r'\1<mo form="prefix">', latex_to_mathml(latex))
    mathml = mathml.replace("<mi>&#x02248;</mi>", "<mo>&#x02248;</mo>")
    mathml = mathml.replace("&#x0005E;</mo>", "&#x002C6;</mo>")  # a hat, not a caret
    return mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
