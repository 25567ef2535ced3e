"""Why a matrix has no inverse, or a system has no single solution, in words."""

from olsedu.core.numerals import format_number
from olsedu.core.text import MAX_LISTED_ITEMS, format_list
from olsedu.explain.traces.matrices.equations import format_solved_rows, list_unknowns
from olsedu.linalg.systems import ReducedSystem


def describe_singularity(system: ReducedSystem) -> str:
    """Name the first column that is a combination of the earlier ones."""
    j = system.free_columns[0]
    terms = [
        f"{format_number(system.left[i, j])} × column {i + 1}"
        for i in range(j)
        if system.left[i, j]
    ]
    if not terms:
        cause = f"Column {j + 1} is all zeros"
    elif len(terms) == 1:
        cause = f"Column {j + 1} is {terms[0]}"
    else:
        cause = f"Column {j + 1} is the sum of {format_list(terms)}"
    return f"{cause}, so it has no pivot. The rank is {system.rank}, not {len(system.left)}."


def describe_contradiction(system: ReducedSystem, row: int, column: int) -> str:
    column_count, constant = system.left.shape[1], format_number(system.right[row, column])
    zeros = "0 ⋯ 0" if column_count > MAX_LISTED_ITEMS else " ".join(["0"] * column_count)
    scope = f", for column {column + 1} of the right side" if system.right.shape[1] > 1 else ""
    return (
        f"After elimination, row {row + 1} is [{zeros} | {constant}]{scope}. "
        f"It says 0 = {constant}, which is a contradiction."
    )


def describe_general_solution(system: ReducedSystem) -> str:
    scope = ", for column 1 of the right side," if system.right.shape[1] > 1 else ""
    equations = format_solved_rows(system, system.right[:, 0].tolist())
    freedom = describe_free_unknowns(system)
    if not equations:
        return f"In the general solution, {freedom}."
    return f"The general solution{scope} is {format_list(equations)}, where {freedom}."


def describe_free_unknowns(system: ReducedSystem) -> str:
    free_columns = system.free_columns
    predicate = "is free: it" if len(free_columns) == 1 else "are free: each"
    return f"{list_unknowns(free_columns)} {predicate} can be any number"
