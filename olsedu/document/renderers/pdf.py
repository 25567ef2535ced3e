"""Blocks as Typst source, from which a PDF is compiled with no LaTeX install."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched

from olsedu.core import limits
from olsedu.core.text import measure_width, wrap_words
from olsedu.document.blocks import Block, Cell, Grid, TableSource
from olsedu.document.renderers import layout
from olsedu.document.renderers.base import Renderer
from olsedu.document.renderers.typst_compiler import PAGE_BREAK
from olsedu.document.renderers.typst_fonts import FONT_FAMILIES
from olsedu.maths import Math, quote_typst

MAX_CELLS = 1_000_000  # in all the tables of one PDF
MAX_UNMEASURED_WIDTH = 42  # ems, by estimate_width: this much always fits across the page
MAX_TABLE_WIDTH = 120  # ems: a wider table would be illegible once shrunk to the page
CELL_PADDING = 1.1  # ems
MAX_CELL_LENGTH = 52  # characters: longer text in a table wraps
LINE_BREAK = "#linebreak();"
MIN_LONG_TABLE_CELLS = 2_000
LONG_TABLE_PART_SIZE = 100_000  # rows × ems
BATCH_SIZE = 50  # rows
ALIGNMENT_NAMES = {"l": "left", "r": "right"}
DIGITS_TO_ZERO = str.maketrans("123456789", "000000000")

PREAMBLE = f"""#set page(margin: 2cm, numbering: "1")
#set text(font: {FONT_FAMILIES}, size: 11pt)
#set table(stroke: none, inset: (x: 0.55em, y: 0.36em))
#show heading: set block(below: 0.9em)
// The text font sets a combining hat too low on a Greek letter.
#show regex("[α-ω]\\u{{302}}"): it => $hat(#symbol(it.text.codepoints().first()))$
// A wide matrix or table shrinks to the page instead of running off it.
#let fit-width(body, sample: none) = layout(available => {{
  let width = measure(if sample == none {{ body }} else {{ sample }}).width
  set text(size: 11pt * calc.min(1, 0.99 * available.width / width))
  body
}})
// Every line has the same height in any font, so that lines in adjacent cells form rows.
#let align-lines(body) = {{
  set text(top-edge: 0.66em, bottom-edge: 0em, costs: (widow: 0%, orphan: 0%))
  set par(leading: 0.72em)
  body
}}
"""


class TypstRenderer(Renderer):
    cell_count = 0

    def format_block(self, block: Block) -> str:
        if isinstance(block, TableSource):  # before its cells are formatted
            _enforce_cell_limit(self.cell_count + block.count_cells())
        return super().format_block(block)

    def escape_text(self, text: str) -> str:
        return f"#{quote_typst(text)};"

    def format_heading(self, text: str) -> str:
        return f"{'=' * self.section_depth} {text}"

    def format_strong(self, text: str) -> str:
        return f"#block(sticky: true, above: 1.5em, strong[{text}])"

    def format_gap(self, lines: int | None) -> str:
        return PAGE_BREAK if lines is None else f"#v({lines * 1.5}em)"

    def format_inline_math(self, math: Math) -> str:
        return f"${math.typst.strip()}$"

    def format_display_math(self, math: Math) -> str:
        body, *later_lines = layout.split_typst(math)
        if later_lines:
            body += " &" + r" \ &".join(later_lines)
        box = _fit_width(f"box($ {body} $)", estimate_width(math))
        return f"#pad(left: 1.5em, {box})"

    def format_grid(self, grid: Grid) -> str:
        self.cell_count += len(grid.rows) * len(layout.get_alignments(grid))
        _enforce_cell_limit(self.cell_count)
        columns = layout.get_columns(grid)
        widths = [max(map(_estimate_cell_width, column)) + CELL_PADDING for column in columns]
        tables = []
        for group in layout.group_columns(widths, MAX_TABLE_WIDTH):
            narrow_grid = layout.select_columns(grid, group)
            estimated_width = sum(widths[index] for index in group)
            if len(grid.rows) * len(columns) >= MIN_LONG_TABLE_CELLS and _is_all_text(grid.rows):
                tables.append(self.format_long_table(narrow_grid, estimated_width))
            else:
                table = self.format_table(narrow_grid, map(self.format_row, narrow_grid.rows))
                tables.append("#" + _fit_width(table, estimated_width))
        return "\n\n".join(tables)

    def format_table(self, grid: Grid, body_lines: Iterable[str]) -> str:
        alignments = [ALIGNMENT_NAMES[code] for code in layout.get_alignments(grid)]
        thin_rule, thick_rule = "table.hline(stroke: 0.4pt),", "table.hline(stroke: 0.8pt),"
        lines = [f"table(columns: {len(alignments)}, align: ({', '.join(alignments)},),"]
        lines.append(thick_rule)
        if grid.header:
            lines.append(f"table.header({self.format_row(grid.header)}), {thin_rule}")
        lines += body_lines
        if grid.footer:
            lines += [thin_rule, *map(self.format_row, grid.footer)]
        return "\n".join([*lines, thick_rule, ")"])

    def format_long_table(self, grid: Grid, estimated_width: float) -> str:
        """Return a table of text in parts that start new pages, to be compiled separately."""
        rows_per_part = max(1, int(LONG_TABLE_PART_SIZE / estimated_width))
        parts = []
        for start in range(0, len(grid.rows), rows_per_part):
            rows = grid.rows[start : start + rows_per_part]
            is_last = start + rows_per_part >= len(grid.rows)
            part = grid if is_last else replace(grid, footer=())
            table = self.format_table(part, _format_batches(rows))
            # Digits have one width, so few of the cells need to be measured.
            patterns = (
                dict.fromkeys(str(cell).translate(DIGITS_TO_ZERO) for cell in column)
                for column in zip(*rows, strict=True)
            )
            sample = self.format_table(part, map(_format_multiline_cell, patterns))
            parts.append(f"#fit-width(align-lines({table}), sample: {sample})")
        return f"\n\n{PAGE_BREAK}\n\n".join(parts)

    def format_row(self, row: Sequence[Cell]) -> str:
        cells = (self.format_cells(_wrap_cell(cell)) for cell in row)
        return "".join(f"[{LINE_BREAK.join(lines)}], " for lines in cells)

    def format_page(self, body: str, title: str) -> str:
        return f"#set document(title: {quote_typst(title)})\n{PREAMBLE}\n{body}\n"


def estimate_width(cell: Cell) -> float:
    """Return an upper bound on the width in ems: 1 for each character, and 0.5 for a space."""
    return max(measure_width(line) - line.count(" ") / 2 for line in str(cell).split("\n"))


def _wrap_cell(cell: Cell) -> Sequence[Cell]:
    return wrap_words(cell, MAX_CELL_LENGTH) if isinstance(cell, str) else [cell]


def _estimate_cell_width(cell: Cell) -> float:
    return max(map(estimate_width, _wrap_cell(cell)))


def _enforce_cell_limit(cell_count: int) -> None:
    advice = "Save fewer rows or columns, or save as .csv or .html."
    limits.enforce_limit(cell_count, MAX_CELLS, "table cells for a PDF", advice)


def _is_all_text(rows: Sequence[Sequence[Cell]]) -> bool:
    return all(isinstance(cell, str) for row in rows for cell in row)


def _format_batches(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """Yield one Typst cell for each column of each batch: lines compile much faster than cells."""
    for batch in batched(rows, BATCH_SIZE, strict=False):
        yield from map(_format_multiline_cell, zip(*batch, strict=True))


def _format_multiline_cell(cells: Iterable[Cell]) -> str:
    lines = (quote_typst(str(cell) or "\N{NO-BREAK SPACE}") for cell in cells)
    return f'({", ".join(lines)},).join("\\n"),'


def _fit_width(body: str, estimated_width: float) -> str:
    """Shrink `body` to the page width if it may exceed it. Measuring doubles the compile time."""
    return body if estimated_width <= MAX_UNMEASURED_WIDTH else f"fit-width({body})"
