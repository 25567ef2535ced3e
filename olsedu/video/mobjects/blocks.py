"""The blocks of a document as rows of text that fit the width of the frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from olsedu.document.blocks import (
    Block,
    BlockSource,
    BulletList,
    Cell,
    Grid,
    SectionBlock,
    StepList,
)
from olsedu.maths import Math, format_math, quote_typst
from olsedu.video.layout import BODY, CAPTION_FONT_SIZE, NOTE_FONT_SIZE, Region
from olsedu.video.mobjects.matrix_source import abridge_items, abridge_matrices
from olsedu.video.mobjects.morphing import measure_bounds
from olsedu.video.mobjects.text import Formula, Label, TextShape
from olsedu.video.mobjects.typeset import typeset_markup

CONTENT = BODY.inset(left=0.3, right=0.3)
MATH_FONT_SIZE, TABLE_FONT_SIZE = 0.52, 0.44
ROW_GAP = 0.35
MAX_PARAGRAPH_LINES = 10
MAX_CELL_LENGTH, WRAPPED_CELL_EMS = 18, 8  # text with more characters wraps


class WrappedFormula(TextShape):
    """A formula that breaks at its operators if it would be smaller than a note on one line."""

    def __init__(self, source: str, colour: str, size: float, room: float) -> None:
        self.text = source
        markup = f"$display({abridge_matrices(source)})$"
        layout = typeset_markup(markup)
        if layout.width * NOTE_FONT_SIZE > room:
            size = NOTE_FONT_SIZE
            wrapped = typeset_markup(
                f"#box(width: {room / size:.2f}em, par(leading: 1.2em, {markup}))"
            )
            # A matrix, or anything in brackets, does not break, and so may overflow.
            layout = wrapped._replace(width=measure_bounds(wrapped.points).right)
        super().__init__(layout, colour=colour, size=size, room=room)


def iter_leaf_blocks(blocks: Iterable[Block]) -> Iterator[str | Math | Grid]:
    """Yield the paragraphs, formulas and tables in `blocks`, with each long table abridged."""
    for block in blocks:
        match block:
            case BlockSource():
                yield from iter_leaf_blocks(block.to_blocks())
            case str() | Math() if block:
                yield block
            case Grid() if block.rows:
                yield _abridge_grid(block)
            case BulletList():
                yield from iter_leaf_blocks(block.items)
            case SectionBlock():
                yield from iter_leaf_blocks([block.title, *block.body])
            case StepList():
                for step in block.steps:
                    yield from iter_leaf_blocks([step.title, step.reason, *step.work])


def _abridge_grid(grid: Grid) -> Grid:
    gap = [format_math("⋮")] * len(grid.rows[0])
    return replace(grid, rows=abridge_items(list(grid.rows), gap))


def create_row(block: str | Math | Grid, colour: str = "ink") -> TextShape:
    """Return `block` as text that is at most as large as CONTENT."""
    row: TextShape
    if isinstance(block, str):
        size, lines = CAPTION_FONT_SIZE, MAX_PARAGRAPH_LINES
        row = Label(block, colour=colour, size=size, room=CONTENT.width, lines=lines)
    elif isinstance(block, Math):
        row = WrappedFormula(block.typst, colour, MATH_FONT_SIZE, CONTENT.width)
    else:
        row = Formula(_format_table(block), colour=colour, size=TABLE_FONT_SIZE, room=CONTENT.width)
    return row.scale(min(1, CONTENT.height / max(row.height, 1e-9)))


def _format_table(grid: Grid) -> str:
    """Return Typst for `grid`, with a rule below its header and one above its footer."""
    rows = [*grid.rows, *grid.footer]
    if grid.header:
        rows.insert(0, grid.header)
    rule_indices = set()
    if grid.header:
        rule_indices.add(1)
    if grid.footer:
        rule_indices.add(len(rows) - len(grid.footer))
    rules = "".join(f"{index}," for index in sorted(rule_indices))
    body = ";".join(_format_table_row(row, grid.align) for row in rows)
    options = f"delim: #none, column-gap: #1em, row-gap: #0.35em, augment: #(hline: ({rules}))"
    return f"mat({options}, {body})"


def _format_table_row(row: Sequence[Cell], align: str) -> str:
    """In a Typst matrix, the cells of a column are aligned at their &."""
    cells = []
    for cell, side in zip(row, align.ljust(len(row), "r"), strict=False):
        source = _format_cell(cell)
        cells.append(f"& {source}" if side == "l" else f'{source} & ""')
    return ",".join(cells)


def _format_cell(cell: Cell) -> str:
    if isinstance(cell, Math) and cell.names != (cell.text,):  # otherwise it is only a name
        return cell.typst
    text = str(cell)
    if len(text) > MAX_CELL_LENGTH:
        return f"#box(width: {WRAPPED_CELL_EMS}em, {quote_typst(text)})"
    return quote_typst(text)


def measure_stack(rows: Sequence[TextShape]) -> float:
    """Return the height of `rows` when they are stacked."""
    return sum(float(row.height) + ROW_GAP for row in rows) - ROW_GAP


def stack_rows(rows: Sequence[TextShape], region: Region = CONTENT) -> None:
    """Centre `rows` in `region`, one below another, and shrink them if they are too high."""
    height = measure_stack(rows)
    scale = min(1, region.height / height)
    x, y = region.centre
    top = y + scale * height / 2
    for row in rows:
        row.scale(scale).move_to((x, top - row.height / 2, 0))
        top -= row.height + scale * ROW_GAP
