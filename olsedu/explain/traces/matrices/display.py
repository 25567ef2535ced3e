"""A Matrix on its own, as a REPL, a notebook or a file shows it."""

from collections.abc import Sequence

from olsedu.core.text import format_list
from olsedu.document.blocks import Block
from olsedu.explain.traces.matrices.history import Computation
from olsedu.explain.traces.matrix_format import PrintedMatrix, format_shape
from olsedu.maths import format_math, join_math


def format_matrix_blocks(
    computation: Computation, row_names: Sequence[str], column_names: Sequence[str]
) -> list[Block]:
    """Return the entries, exactly if they can be read so and otherwise after ≈, with any notes."""
    values, name = computation.value, computation.name
    if not values.size:
        return [f"An empty matrix, {format_shape(values)}."]
    printed = PrintedMatrix(values, computation.bar)
    matrix, is_exact = printed.format_entries()
    if not is_exact and (fractions := printed.format_fractions()):
        matrix, is_exact = fractions, True
    if name:
        matrix = join_math(" = " if is_exact else " ≈ ", [name, matrix])
    elif not is_exact:
        matrix = format_math("≈ {}", matrix)

    notes = []
    if printed.is_abridged:
        notes.append(f"The matrix is {format_shape(values)}; .tolist() gives every entry.")
    if row_names and row_names == column_names:
        notes.append(f"Rows and columns: {format_list(row_names)}.")
    else:
        if row_names:
            notes.append(f"Rows: {format_list(row_names)}.")
        if column_names:
            notes.append(f"Columns: {format_list(column_names)}.")
    return [matrix, " ".join(notes)]
