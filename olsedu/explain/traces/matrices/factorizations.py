"""The traces of a determinant, of PA = LU and of Gram–Schmidt."""

from collections.abc import Iterator
from functools import partial, reduce

from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.matrices.inverse_formula import trace_cross_difference
from olsedu.explain.traces.matrices.products import trace_dot_product
from olsedu.explain.traces.matrices.results import create_result_step, format_stage
from olsedu.explain.traces.matrices.row_operations import EliminationRecord
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_result_array
from olsedu.linalg.elimination import OperationKind
from olsedu.linalg.product import sum_products
from olsedu.maths import format_math, join_math, subscript

MAX_PRINTED_TERMS = 12  # the pivots of a determinant, or the projections of one column


def trace_determinant(stage: Stage) -> Iterator[Step]:
    (A,), determinant = stage.arrays, stage.computation.value[0, 0]
    if len(A) == 2:
        yield trace_cross_difference(A)
        return
    record = EliminationRecord(A, len(A), is_reduced=False)
    yield from record.steps
    swap_count = sum(operation.kind is OperationKind.SWAP for operation in record.operations)
    factors = list(record.result.diagonal())
    reason = "Only zeros lie below it. Adding a multiple of a row leaves a determinant as it is."
    if swap_count:
        reason += f" A swap changes its sign, and this took {format_count(swap_count, 'swap')}."
    if swap_count % 2:
        factors.insert(0, -1)
    work = format_stage(stage)
    if len(A) <= MAX_PRINTED_TERMS:
        product = reduce(Arithmetic.__mul__, map(Arithmetic, factors))
        work = [format_calculation(stage.definition, product, determinant, fractions=True)]
    yield create_result_step(stage, "Multiply down the diagonal.", *work, reason=reason)


def trace_lu(stage: Stage) -> Iterator[Step]:
    (A,), (symbol,) = stage.arrays, stage.operand_symbols
    yield from EliminationRecord(A, A.shape[1], is_reduced=False).steps
    yield create_result_step(
        stage,
        f"Collect the factors, for which P{symbol} = LU.",
        reason="U is what the elimination left. L has 1s on its diagonal, and below them each "
        "multiple that was subtracted, which moves with its row in a swap. P is the identity "
        "after the same swaps.",
    )


def trace_gram_schmidt(stage: Stage) -> Iterator[Step]:
    (A,), (symbol,) = stage.arrays, stage.operand_symbols
    Q, R = stage.computation.factors.values()
    for j in range(A.shape[1]):
        yield _trace_orthogonal_column(A, Q, R, j)
    yield create_result_step(
        stage,
        f"Collect the factors, for which {symbol} = QR.",
        reason="The new columns make Q, and are at right angles to each other. R has 1s on its "
        "diagonal, and above them the multiples that were subtracted.",
    )


def _trace_orthogonal_column(A: Array, Q: Array, R: Array, j: int) -> Step:
    a, q = f"a{subscript(j + 1)}", f"q{subscript(j + 1)}"
    earlier = [k for k in range(j) if Q[:, k].any()]
    title = f"From column {j + 1}, {a}, subtract its projection on each earlier q."
    if not earlier:
        title = f"Keep column {j + 1}, {a}, as it is."
    terms = [format_math(f"{q} = {a}")]
    terms += [format_math(f"{_get_multiple(k, j)} q{subscript(k + 1)}") for k in earlier]
    if len(earlier) > MAX_PRINTED_TERMS // 2:
        terms[2:-1] = [format_math("⋯")]
    reason = ""
    if not Q[:, j].any():
        reason = "Nothing is left, so this column adds no new direction to the earlier ones."
    multiples = [_trace_multiple(A, Q, R, k, j) for k in earlier[: MAX_PRINTED_TERMS // 2]]

    def trace_substep(index: int) -> Step:
        if index < len(earlier):
            return _trace_multiple(A, Q, R, earlier[index], j)
        return _trace_remainder(A, Q, R, earlier, j, index - len(earlier))

    return create_step(
        StepKind.ORTHOGONAL_COLUMN,
        title,
        *(step.work[0] for step in multiples),
        *format_result_array(Q[:, [j]], join_math(" − ", terms)),
        operands={"column": A[:, j], "earlier": Q[:, :j], "multiples": R[:j, j]},
        value=Q[:, j],
        reason=reason,
        substeps=partial(LazySteps, trace_substep, range(len(earlier) + len(A) if earlier else 0)),
    )


def _get_multiple(k: int, j: int) -> str:
    return f"r{subscript(k + 1)}{subscript(j + 1)}"


def _trace_multiple(A: Array, Q: Array, R: Array, k: int, j: int) -> Step:
    """Trace entry (k, j) of R, the multiple of q_k that is the projection of a_j on it."""
    q, a = f"q{subscript(k + 1)}", f"a{subscript(j + 1)}"
    squared_length = sum_products(Q[:, k], Q[:, k])
    overlap = R[k, j] * squared_length
    formula = format_ratio(f"{_get_multiple(k, j)} = ", f"({q} · {a})", f"({q} · {q})")
    return create_step(
        StepKind.MATRIX_ENTRY,
        f"Find the multiple of {q} that is nearest to {a}.",
        format_calculation(formula, Arithmetic(overlap) / squared_length, R[k, j], fractions=True),
        operands={"entry": overlap, "divisor": squared_length},
        value=R[k, j],
        substeps=lambda: [
            trace_dot_product(f"{q} · {a}", "", Q[:, k], A[:, j], overlap),
            trace_dot_product(f"{q} · {q}", "", Q[:, k], Q[:, k], squared_length),
        ],
    )


def _trace_remainder(A: Array, Q: Array, R: Array, earlier: list[int], j: int, i: int) -> Step:
    """Trace entry i of q_j."""
    arithmetic = Arithmetic(A[i, j])
    for k in earlier:
        arithmetic -= Arithmetic(R[k, j]) * Q[i, k]
    return create_step(
        StepKind.MATRIX_ENTRY,
        f"Row {i + 1:,}",
        format_calculation("", arithmetic, Q[i, j], fractions=True),
        operands={"entry": A[i, j], "multiples": R[earlier, j], "earlier": Q[i, earlier]},
        value=Q[i, j],
    )
