"""The traces that rest on Gauss–Jordan elimination, from rref to a projection."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.document.steps import Step
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices import failures
from olsedu.explain.traces.matrices.equations import format_solved_rows
from olsedu.explain.traces.matrices.inverse_formula import trace_inverse_by_formula
from olsedu.explain.traces.matrices.products import create_product_step
from olsedu.explain.traces.matrices.results import create_result_step
from olsedu.explain.traces.matrices.row_operations import (
    EliminationRecord,
    trace_identity_augmentation,
)
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_array, format_result_array
from olsedu.linalg.elimination import append_identity
from olsedu.linalg.systems import ReducedSystem, project_onto_columns
from olsedu.maths import Math, format_math


def trace_rref(stage: Stage) -> Iterator[Step]:
    (A,) = stage.arrays
    yield from EliminationRecord(A, A.shape[1], bar=stage.computation.bar).steps
    yield create_result_step(
        stage,
        "This is the reduced row echelon form.",
        reason="Each pivot is 1, is alone in its column, and lies to the right of the one above.",
    )


def trace_rank(stage: Stage) -> Iterator[Step]:
    (A,) = stage.arrays
    record = EliminationRecord(A, A.shape[1], is_reduced=False)
    yield from record.steps
    numbers = [column + 1 for column in record.to_system().pivot_columns]
    reason = "Every entry is zero, so there are none."
    if len(numbers) == 1:
        reason = f"Only column {numbers[0]} has one."
    elif numbers:
        reason = f"Columns {format_list(numbers)} have one, so those columns are independent."
    yield create_result_step(stage, "The rank is the number of pivots.", reason=reason)


def trace_inverse(stage: Stage) -> Iterator[Step]:
    (A,), (symbol,) = stage.arrays, map(str, stage.operand_expressions)
    size, M = len(A), append_identity(A)
    yield trace_identity_augmentation(symbol, A, format_array(M, bar=size))
    record = EliminationRecord(M, size, bar=size)
    yield from record.steps
    system = record.to_system()
    if system.rank < size:
        yield create_step(
            StepKind.SINGULAR,
            f"The left half cannot become the identity, so {symbol} is singular: "
            "it has no inverse.",
            operands={"matrix": A},
            value=None,
            reason=failures.describe_singularity(system),
        )
    elif size == 2:
        yield create_result_step(
            stage,
            "Read off the inverse from the right half.",
            reason="For a 2 × 2 matrix, the shortcut with ad − bc gives the same.",
            substeps=lambda: list(trace_inverse_by_formula(stage)),
        )
    else:
        yield create_result_step(stage, "Read off the inverse from the right half.")


def trace_solution(stage: Stage) -> Iterator[Step]:
    (A, b), (left, right) = stage.arrays, stage.operand_symbols
    steps, system = _trace_system(A, b, left, right)
    yield from steps
    operands = {"left": system.left, "right": system.right}
    if contradiction := system.find_contradiction():
        yield create_step(
            StepKind.CONTRADICTION,
            "The system has no solution.",
            operands={**operands, "row": contradiction[0]},
            value=None,
            reason=failures.describe_contradiction(system, *contradiction),
        )
    elif system.free_columns:
        particular = system.get_particular_solution()
        scope = " These are for the first right side." if particular.shape[1] > 1 else ""
        yield create_step(
            StepKind.GENERAL_SOLUTION,
            "The system has infinitely many solutions.",
            *format_solved_rows(system, system.right[:, 0].tolist()),
            operands=operands,
            value={"particular": particular, "nullspace": system.get_null_basis()},
            reason=f"With no pivot, {failures.describe_free_unknowns(system)}.{scope}",
        )
    else:
        yield create_result_step(stage, "Read off the solution to the right of the bar.")


def _trace_system(
    A: Array, b: Array, left_symbol: Math, right_symbol: Math
) -> tuple[list[Step], ReducedSystem]:
    M, bar = np.hstack([A, b]), A.shape[1]
    augmentation = create_step(
        StepKind.AUGMENT,
        f"Write {right_symbol} beside {left_symbol}, so that each row is one equation.",
        format_array(M, bar=bar),
        operands={"left": A, "right": b},
        value=M,
        reason="A row operation changes the equations, but not their solutions.",
    )
    record = EliminationRecord(M, bar, bar=bar)
    return [augmentation, *record.steps], record.to_system()


def trace_nullspace(stage: Stage) -> Iterator[Step]:
    (A,), (symbol,) = stage.arrays, stage.operand_symbols
    record = EliminationRecord(A, A.shape[1])
    yield from record.steps
    system = record.to_system()
    if not system.free_columns:
        yield create_result_step(
            stage,
            "The null space holds only the zero vector, so its basis has no columns.",
            reason=f"Every column has a pivot, so only x = 0 solves {symbol}x = 0.",
        )
        return
    yield create_step(
        StepKind.GENERAL_SOLUTION,
        f"Read each row as an equation of {symbol}x = 0, and solve it for its pivot's unknown.",
        *format_solved_rows(system, [Fraction(0)] * system.rank),
        operands={"matrix": system.left},
        value={"nullspace": stage.computation.value},
        reason=f"With no pivot, {failures.describe_free_unknowns(system)}.",
    )
    yield create_result_step(
        stage,
        "Set each free unknown to 1 in turn, with any others at 0.",
        reason=f"That gives a basis of {format_count(len(system.free_columns), 'column')}. "
        "Every solution is a combination of the basis.",
    )


def trace_projection(stage: Stage) -> Iterator[Step]:
    (A, b), (left, right) = stage.arrays, stage.operand_symbols
    projection = project_onto_columns(A, b)
    x = next(letter for letter in "xbc" if letter not in (left.text.lower(), right.text))
    gram, cross = format_math("{}′{}", left, left), format_math("{}′{}", left, right)
    title = f"Multiply each column of {left} by each column: {gram}."
    yield create_product_step(title, gram, A.T, A, projection.gram)
    title = f"Multiply each column of {left} by {right}: {cross}."
    yield create_product_step(title, cross, A.T, b, projection.cross_products)

    reason = f"They say that {right} − {left}{x} is at right angles to every column of {left}."
    steps, system = _trace_system(projection.gram, projection.cross_products, gram, cross)
    if system.free_columns:
        reason += " The columns are dependent, so any solution will do: free unknowns are 0."
    yield create_step(
        StepKind.SOLUTION,
        f"Solve the normal equations, {gram}{x} = {cross}.",
        *format_result_array(projection.x, format_math(x)),
        operands={"left": projection.gram, "right": projection.cross_products},
        value=projection.x,
        reason=reason,
        substeps=lambda: steps,
    )
    product = create_product_step(
        "", format_math("{} = {}" + x, stage.symbol, left), A, projection.x, projection.p
    )
    yield create_result_step(
        stage,
        f"The projection is {left}{x}: the combination of the columns that is nearest to {right}.",
        *product.work,
        substeps=product.create_substeps,
    )
