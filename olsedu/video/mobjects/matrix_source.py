"""Finding the matrices in a formula's Typst, as `format_matrix` writes them, and abridging them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The start of a matrix with its options, a string, an escape, or any other character.
TOKEN = re.compile(r' mat\((?:[a-z -]+: [^,]+,)+|"(?:\\.|[^"\\])*"|\\.|.', re.DOTALL)
MAX_ITEM_COUNT, LEADING_ITEM_COUNT = 10, 4  # of rows, or of columns


class MatrixSource(NamedTuple):
    """`start` is everything up to the first cell."""

    start: str
    cells: list[list[str]]

    def __str__(self) -> str:
        return f"{self.start}{';'.join(map(','.join, self.cells))})"


def split_source(source: str) -> list[str | MatrixSource]:
    """Return each matrix in `source`, and the tokens around them."""
    tokens = iter(TOKEN.findall(source))
    return [
        MatrixSource(token, _read_cells(tokens)) if token.startswith(" mat(") else token
        for token in tokens
    ]


def _read_cells(tokens: Iterator[str]) -> list[list[str]]:
    """Consume `tokens` up to the parenthesis that closes the matrix."""
    rows, depth = [[""]], 0
    for token in tokens:
        if depth == 0 and token == ")":
            break
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth == 0 and token == ";":
            rows.append([""])
        elif depth == 0 and token == ",":
            rows[-1].append("")
        else:
            rows[-1][-1] += token
    return rows


def abridge_items[T](items: list[T], gap: T) -> list[T]:
    """Return `items` or, if there are too many to read, the first few, `gap` and the last."""
    if len(items) <= MAX_ITEM_COUNT:
        return items
    return [*items[:LEADING_ITEM_COUNT], gap, items[-1]]


def abridge_matrices(source: str) -> str:
    """Return `source` with the rows and columns of each large matrix abridged."""
    parts = split_source(source)
    return "".join(part if isinstance(part, str) else str(_abridge_matrix(part)) for part in parts)


def _abridge_matrix(matrix: MatrixSource) -> MatrixSource:
    rows = matrix.cells
    if "augment" not in matrix.start:  # a vertical rule is placed by its column's index
        rows = [abridge_items(row, " ⋯") for row in rows]
    return matrix._replace(cells=abridge_items(rows, [" ⋮"] * len(rows[0])))
