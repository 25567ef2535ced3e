"""The shortcuts for a 2 × 2 matrix: its determinant ad − bc, and its inverse."""

from collections.abc import Iterator

from olsedu.core.types import Array
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.results import create_result_step
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_array
from olsedu.linalg.two_by_two import compute_adjugate, compute_cross_difference
from olsedu.maths import format_math


def trace_cross_difference(A: Array) -> Step:
    (a, b), (c, d) = A
    arithmetic, determinant = Arithmetic(a) * d - Arithmetic(b) * c, compute_cross_difference(A)
    return create_step(
        StepKind.DETERMINANT,
        "Find the determinant: the product down one diagonal, minus the product down the other.",
        format_calculation(format_math("ad − bc"), arithmetic, determinant, fractions=True),
        operands={"matrix": A},
        value=determinant,
        reason="The top row is a and b, and the bottom row is c and d.",
    )


def trace_inverse_by_formula(stage: Stage) -> Iterator[Step]:
    (A,), (symbol,) = stage.arrays, stage.operand_symbols
    yield (determinant := trace_cross_difference(A))
    if determinant.value == 0:
        title = f"Nothing can be divided by 0, so {symbol} is singular: it has no inverse."
        yield create_step(StepKind.SINGULAR, title, operands={"matrix": A}, value=None)
        return
    adjugate, inverse = compute_adjugate(A), stage.computation.value
    yield create_step(
        StepKind.ADJUGATE,
        "Swap a and d, and change the signs of b and c.",
        format_array(adjugate),
        operands={"matrix": A},
        value=adjugate,
    )

    def trace_entry(i: int, j: int) -> Step:
        arithmetic = Arithmetic(adjugate[i, j]) / determinant.value
        return create_step(
            StepKind.MATRIX_ENTRY,
            f"Row {i + 1}, column {j + 1}",
            format_calculation("", arithmetic, inverse[i, j], fractions=True),
            operands={"entry": adjugate[i, j], "divisor": determinant.value},
            value=inverse[i, j],
        )

    yield create_result_step(
        stage,
        "Divide each entry by the determinant, ad − bc.",
        substeps=lambda: [trace_entry(i, j) for i in range(2) for j in range(2)],
    )
