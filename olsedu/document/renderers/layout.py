"""Page layout: splitting long formulas into lines, and wide grids into groups of columns."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from olsedu.document.blocks import Cell, Grid
from olsedu.maths import NAME_PLACEHOLDER, Math, format_name

MAX_LINE_LENGTH = 78  # characters of a formula's text
SUM_BREAK_RATIO = 0.7  # of the maximum length; past it, a sum breaks at its next sign
PADDING = "\0"

LATEX_TOKEN = re.compile(
    r"(?P<open>[{(]|\\left\b)|(?P<close>[})]|\\right\b)|(?P<relation>=|\\approx\b)"
    r"|(?P<sign>(?<= )[-+](?= ))|\\."
)
TYPST_TOKEN = re.compile(
    r'(?P<open>[(\[])|(?P<close>[)\]])|(?P<relation>[=≈])|\\.|"(?:\\.|[^"\\])*"'
    r"|(?P<sign>(?<![=≈×+−] )[−+](?= ))"
)


def split_latex(math: Math, max_length: int = MAX_LINE_LENGTH) -> list[Math]:
    """Return the lines of `math`, in which only `latex` and `names` are set."""
    # Each placeholder is padded by the length of its name, which then counts towards its line.
    paddings = (PADDING * len(name) for name in math.names)
    source = re.sub(
        re.escape(NAME_PLACEHOLDER), lambda match: match[0] + next(paddings), math.latex
    )
    names = iter(math.names)
    lines = []
    for line in _split_source(source, LATEX_TOKEN, math.text, max_length):
        line_names = tuple(islice(names, line.count(NAME_PLACEHOLDER)))
        lines.append(Math("", line.replace(PADDING, ""), "", line_names))
    return lines


def split_typst(math: Math) -> list[str]:
    """Return the Typst source of each line of `math`."""
    return _split_source(math.typst, TYPST_TOKEN, math.text, MAX_LINE_LENGTH)


def _split_source(
    source: str, token_pattern: re.Pattern[str], text: str, max_length: int
) -> list[str]:
    """If `text` exceeds `max_length`, split `source` before each = and within a long sum."""
    text_length = max(map(len, text.split("\n")))
    if text_length <= max_length:
        return [source]
    text_to_source_ratio = text_length / len(source)
    line_starts = [0]
    bracket_depth = 0
    for token in token_pattern.finditer(source):
        line_length = (token.start() - line_starts[-1]) * text_to_source_ratio
        match token.lastgroup:
            case "open":
                bracket_depth += 1
            case "close":
                bracket_depth -= 1
            case "relation" if bracket_depth == 0:
                line_starts.append(token.start())
            case "sign" if bracket_depth == 0 and line_length > SUM_BREAK_RATIO * max_length:
                line_starts.append(token.start())
    return [source[start:end] for start, end in pairwise([*line_starts, len(source)])]


def is_formula(cell: Cell) -> bool:
    """Return whether `cell` is mathematics, as opposed to text or a user's name alone."""
    return isinstance(cell, Math) and cell != format_name(cell.text)


def get_alignments(grid: Grid) -> str:
    """Return an l or an r for each column of `grid`."""
    return grid.align or "r" * len(grid.header or grid.rows[0])


def get_columns(grid: Grid) -> list[Sequence[Cell]]:
    """Return the cells of each column, including its header and footer."""
    return list(zip(*filter(None, [grid.header, *grid.rows, *grid.footer]), strict=True))


def group_columns(widths: Sequence[float], max_width: float) -> list[list[int]]:
    """Return groups of column indices that fit `max_width`. Each repeats column 0, the labels."""

    def split_columns(indices: list[int]) -> list[list[int]]:
        if len(indices) < 2 or widths[0] + sum(widths[index] for index in indices) <= max_width:
            return [[0, *indices]]
        middle = (len(indices) + 1) // 2
        return split_columns(indices[:middle]) + split_columns(indices[middle:])

    return split_columns(list(range(1, len(widths))))


def select_columns(grid: Grid, indices: Sequence[int]) -> Grid:
    """Return a grid of only the columns at `indices`."""

    def select_cells(row: Sequence[Cell]) -> list[Cell]:
        return [row[index] for index in indices]

    alignments = get_alignments(grid)
    return Grid(
        select_cells(grid.header) if grid.header else (),
        list(map(select_cells, grid.rows)),
        list(map(select_cells, grid.footer)),
        "".join(alignments[index] for index in indices),
    )
