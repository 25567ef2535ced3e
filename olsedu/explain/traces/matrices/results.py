"""The step that states the result of a computation."""

from collections.abc import Callable, Sequence

from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.history import NUMBER_OPERATIONS, Operation
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_result_array
from olsedu.maths import Math, format_math

STEP_KINDS = {
    Operation.GIVEN: StepKind.MATRIX,
    Operation.TRUNCATED: StepKind.MATRIX,
    Operation.TRANSPOSE: StepKind.TRANSPOSE,
    Operation.AUGMENT: StepKind.AUGMENT,
    Operation.PRODUCT: StepKind.MATRIX_PRODUCT,
    Operation.SUM: StepKind.MATRIX_SUM,
    Operation.DIFFERENCE: StepKind.MATRIX_DIFFERENCE,
    Operation.MULTIPLE: StepKind.MATRIX_MULTIPLE,
    Operation.TRACE: StepKind.DIAGONAL_SUM,
    Operation.RREF: StepKind.RREF,
    Operation.INVERSE: StepKind.INVERSE,
    Operation.INVERSE_BY_FORMULA: StepKind.INVERSE,
    Operation.SOLVE: StepKind.SOLUTION,
    Operation.NULLSPACE: StepKind.NULLSPACE,
    Operation.PROJECTION: StepKind.PROJECTION,
    Operation.RANK: StepKind.RANK,
    Operation.DETERMINANT: StepKind.DETERMINANT,
    Operation.LU: StepKind.LU,
    Operation.GRAM_SCHMIDT: StepKind.GRAM_SCHMIDT,
}


def format_stage(stage: Stage) -> list[Math]:
    """Return 'symbol = result', in one line or two."""
    computation = stage.computation
    if computation.operation in NUMBER_OPERATIONS:
        value = computation.value[0, 0]
        return [format_calculation(stage.definition, Arithmetic(value), value, fractions=True)]
    if computation.factors:
        factors = computation.factors.items()
        return [line for name, M in factors for line in format_result_array(M, format_math(name))]
    return format_result_array(computation.value, stage.definition, computation.bar)


def create_result_step(
    stage: Stage,
    title: str,
    *work: Block,
    reason: str = "",
    substeps: Callable[[], Sequence[Step]] | None = None,
) -> Step:
    """Return a step whose value is the result of `stage`. By default, its work shows that alone."""
    computation, arrays = stage.computation, stage.arrays
    operands: dict[str, object]
    if len(arrays) == 2:
        operands = {"left": arrays[0], "right": arrays[1]}
    else:
        operands = {"matrix": arrays[0] if arrays else computation.value}
    if computation.operation is Operation.MULTIPLE:
        operands["factor"] = computation.factor
    value: object = computation.value
    if computation.operation in NUMBER_OPERATIONS:
        value = computation.value[0, 0]
    elif computation.factors:
        value = tuple(computation.factors.values())
    return create_step(
        STEP_KINDS[computation.operation],
        title,
        *(work or format_stage(stage)),
        operands=operands,
        value=value,
        reason=reason,
        substeps=substeps,
    )
