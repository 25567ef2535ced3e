"""The traces of a product, and of the operations that work entry by entry."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

from olsedu.core.numerals import get_digits
from olsedu.core.types import Array
from olsedu.document.blocks import MAX_UNABRIDGED_STEPS
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation, sum_terms
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.history import Operation
from olsedu.explain.traces.matrices.results import create_result_step
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_equation, format_product, format_shape
from olsedu.explain.traces.rows import count_term_digits
from olsedu.maths import Math, format_math, format_result

MAX_PRINTED_TERMS = 40  # of one sum
LEADING_TERM_COUNT = 3  # of a longer one


def format_dot_product(
    symbol: Math | str, left: Array, right: Array, value: Fraction, fractions: bool = True
) -> Math:
    """Return 'symbol = a₁ × b₁ + a₂ × b₂ = value', with a gap if there are too many terms."""
    is_abridged = len(left) > MAX_PRINTED_TERMS
    count = LEADING_TERM_COUNT if is_abridged else len(left)
    products = [Arithmetic(Fraction(left[i])) * Fraction(right[i]) for i in range(count)]
    total = sum_terms(products or [Arithmetic(0)])
    if not is_abridged:
        return format_calculation(symbol, total, value, fractions=fractions)
    leading = total.format_numbers(get_digits())
    line = format_result(format_math("{} + ⋯", leading.math), value)
    return format_equation(symbol, line, leading.is_exact) if symbol else line


def trace_dot_product(
    title: str, symbol: Math | str, left: Array, right: Array, value: Fraction
) -> Step:
    """Return the step of Σ aᵢbᵢ, which opens into its terms."""

    @cache
    def get_term_digits() -> int:
        if len(left) > MAX_UNABRIDGED_STEPS:
            return get_digits()
        return count_term_digits([Fraction(a) * b for a, b in zip(left, right, strict=True)])

    def trace_term(i: int) -> Step:
        a, b = Fraction(left[i]), Fraction(right[i])
        line = format_calculation("", Arithmetic(a) * b, a * b, get_term_digits(), fractions=True)
        operands = {"factors": [a, b]}
        return create_step(StepKind.TERM, f"Term {i + 1:,}", line, operands=operands, value=a * b)

    return create_step(
        StepKind.DOT_PRODUCT,
        title,
        format_dot_product(symbol, left, right, value),
        operands={"left": left, "right": right},
        value=value,
        substeps=lambda: LazySteps(trace_term, range(len(left))),
    )


def trace_product_entry(A: Array, B: Array, product: Array, i: int, j: int) -> Step:
    title = f"Row {i + 1} on the left, times column {j + 1} on the right."
    return trace_dot_product(title, "", A[i], B[:, j], product[i, j])


def create_product_step(title: str, symbol: Math, A: Array, B: Array, product: Array) -> Step:
    """Return one step for `symbol` = AB, which opens into each entry."""

    def trace_entry(index: int) -> Step:
        return trace_product_entry(A, B, product, *divmod(index, product.shape[1]))

    return create_step(
        StepKind.MATRIX_PRODUCT,
        title,
        *format_product(symbol, A, B, product),
        operands={"left": A, "right": B},
        value=product,
        substeps=lambda: LazySteps(trace_entry, range(product.size)),
    )


def trace_product(stage: Stage) -> Sequence[Step]:
    (A, B), product = stage.arrays, stage.computation.value
    result = create_step(
        StepKind.MATRIX_PRODUCT,
        "Put each result in the row and the column that gave it.",
        *format_product(stage.definition, A, B, product),
        operands={"left": A, "right": B},
        value=product,
        reason=f"A {format_shape(A)} matrix times a {format_shape(B)} matrix is "
        f"{format_shape(product)}.",
    )
    return _list_entry_steps(partial(trace_product_entry, A, B, product), product, result)


def trace_entrywise(stage: Stage) -> Sequence[Step]:
    """Trace a sum, a difference or a multiple."""
    computation, A, B = stage.computation, stage.arrays[0], stage.arrays[-1]
    value, operation = computation.value, computation.operation

    def trace_entry(i: int, j: int) -> Step:
        operands = {"left": A[i, j], "right": B[i, j]}
        if operation is Operation.SUM:
            arithmetic = Arithmetic(A[i, j]) + B[i, j]
        elif operation is Operation.DIFFERENCE:
            arithmetic = Arithmetic(A[i, j]) - B[i, j]
        else:
            arithmetic = Arithmetic(computation.factor) * A[i, j]
            operands = {"entry": A[i, j], "factor": computation.factor}
        title = f"Row {i + 1}, column {j + 1}"
        line = format_calculation("", arithmetic, value[i, j], fractions=True)
        return create_step(StepKind.MATRIX_ENTRY, title, line, operands=operands, value=value[i, j])

    title = "Put each result in the row and the column that gave it."
    return _list_entry_steps(trace_entry, value, create_result_step(stage, title))


def _list_entry_steps(
    trace_entry: Callable[[int, int], Step], value: Array, result: Step
) -> LazySteps:
    """Return a step for each entry of `value`, and then `result`."""

    def trace_index(index: int) -> Step:
        return trace_entry(*divmod(index, value.shape[1])) if index < value.size else result

    return LazySteps(trace_index, range(value.size + 1))


def trace_diagonal_sum(stage: Stage) -> Step:
    (A,), (matrix,) = stage.arrays, stage.operand_expressions
    title = f"Add up the diagonal of {matrix}."
    if len(A) > MAX_PRINTED_TERMS:
        return create_result_step(stage, title)
    terms, total = sum_terms(map(Arithmetic, A.diagonal())), stage.computation.value[0, 0]
    line = format_calculation(stage.definition, terms, total, fractions=True)
    return create_result_step(stage, title, line)


def trace_transpose(stage: Stage) -> Step:
    (matrix,) = stage.operand_expressions
    return create_result_step(stage, f"Write each row of {matrix} as a column.")


def trace_augmentation(stage: Stage) -> Step:
    left, right = stage.operand_expressions
    return create_result_step(stage, f"Write {right} beside {left}.")
