"""The trace of a Matrix: its one operation in full, or a step for each of several."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from olsedu.core.numerals import format_number
from olsedu.document.blocks import Block
from olsedu.document.steps import LazySteps, Step, Steps
from olsedu.explain.traces.matrices import factorizations, products, systems
from olsedu.explain.traces.matrices.history import Computation, Operation, sort_history
from olsedu.explain.traces.matrices.inverse_formula import trace_inverse_by_formula
from olsedu.explain.traces.matrices.results import create_result_step
from olsedu.explain.traces.matrices.row_operations import trace_manual_operation
from olsedu.explain.traces.matrices.symbols import Stage, assign_symbols
from olsedu.explain.traces.matrix_format import format_array

MAX_PRINTED_INPUTS = 8

# Each operation's tracer, and its title as one step of several. {0} and {1} are its operands.
TRACERS: dict[Operation, tuple[Callable[[Stage], Iterable[Step]], str]] = {
    Operation.PRODUCT: (products.trace_product, "Multiply {0} by {1}."),
    Operation.SUM: (products.trace_entrywise, "Add {0} and {1}, entry by entry."),
    Operation.DIFFERENCE: (products.trace_entrywise, "Subtract {1} from {0}, entry by entry."),
    Operation.MULTIPLE: (products.trace_entrywise, "Multiply each entry of {0} by {factor}."),
    Operation.RREF: (systems.trace_rref, "Reduce {0} by row operations."),
    Operation.RANK: (systems.trace_rank, "Count the pivots of {0}."),
    Operation.INVERSE: (systems.trace_inverse, "Invert {0} by row operations."),
    Operation.INVERSE_BY_FORMULA: (trace_inverse_by_formula, "Invert {0} with ad − bc."),
    Operation.SOLVE: (systems.trace_solution, "Solve {0} {result} = {1}."),
    Operation.NULLSPACE: (systems.trace_nullspace, "Find a basis of the null space of {0}."),
    Operation.PROJECTION: (systems.trace_projection, "Project {1} on the columns of {0}."),
    Operation.DETERMINANT: (factorizations.trace_determinant, "Find the determinant of {0}."),
    Operation.LU: (factorizations.trace_lu, "Factorise {0} by elimination."),
    Operation.GRAM_SCHMIDT: (factorizations.trace_gram_schmidt, "Orthogonalise {0}."),
}
# The operations that take one step, whether alone or among several.
SINGLE_STEP_TRACERS: dict[Operation, Callable[[Stage], Step]] = {
    Operation.TRACE: products.trace_diagonal_sum,
    Operation.TRANSPOSE: products.trace_transpose,
    Operation.AUGMENT: products.trace_augmentation,
    Operation.SWAP_ROWS: trace_manual_operation,
    Operation.SCALE_ROW: trace_manual_operation,
    Operation.ADD_ROW_MULTIPLE: trace_manual_operation,
}


def trace_computation(root: Computation, has_failed: bool = False) -> Steps:
    """Return the work behind `root`. If it `has_failed`, return only that of its last operation."""
    stages = assign_symbols(sort_history(root))
    if not root.operands:
        return Steps([create_result_step(stages[0], "This matrix was given, not computed.")])
    if has_failed:
        inputs = [stage for stage in stages if stage.computation in root.operands]
        return Steps(_trace_in_full(stages[-1]), opening=_format_inputs(inputs))

    inputs = [stage for stage in stages if not stage.computation.operands]
    stages = _select_printed_stages(stages)
    if len(stages) == 1:
        steps = _trace_in_full(stages[0])
    else:
        steps = LazySteps(cache(lambda index: _summarize_stage(stages[index])), range(len(stages)))
    return Steps(steps, opening=_format_inputs(inputs))


def _select_printed_stages(stages: Sequence[Stage]) -> list[Stage]:
    """Leave out the inputs, the naming of a factor, and a transpose that is only multiplied."""
    consumed_otherwise = {stages[-1].computation}
    for stage in stages:
        if stage.computation.operation is not Operation.PRODUCT:
            consumed_otherwise.update(stage.computation.operands)

    def is_printed(stage: Stage) -> bool:
        computation = stage.computation
        if computation.operation is Operation.TRANSPOSE:
            return computation in consumed_otherwise or stage.symbol != stage.definition
        return bool(computation.operands) and computation.operation is not Operation.FACTOR

    return list(filter(is_printed, stages))


def _trace_in_full(stage: Stage) -> Sequence[Step]:
    operation = stage.computation.operation
    if operation in SINGLE_STEP_TRACERS:
        return [SINGLE_STEP_TRACERS[operation](stage)]
    steps = TRACERS[operation][0](stage)
    return steps if isinstance(steps, LazySteps) else list(steps)


def _summarize_stage(stage: Stage) -> Step:
    """Return one step that shows the result of `stage`, and opens into its work."""
    computation = stage.computation
    if computation.operation in SINGLE_STEP_TRACERS:
        return SINGLE_STEP_TRACERS[computation.operation](stage)
    template = TRACERS[computation.operation][1]
    factor = format_number(computation.factor)
    title = template.format(*stage.operand_expressions, factor=factor, result=stage.symbol)
    if computation.operation is Operation.PRODUCT:
        A, B = stage.arrays
        return products.create_product_step(title, stage.definition, A, B, computation.value)
    return create_result_step(stage, title, substeps=lambda: _trace_in_full(stage))


def _format_inputs(inputs: Sequence[Stage]) -> list[Block]:
    blocks: list[Block] = []
    if any(stage.computation.operation is Operation.TRUNCATED for stage in inputs):
        blocks.append(
            "The history is long, so its earlier operations were not kept. It goes on from:"
        )
    for stage in inputs[:MAX_PRINTED_INPUTS]:
        blocks.append(format_array(stage.computation.value, stage.symbol, stage.computation.bar))
    if len(inputs) > MAX_PRINTED_INPUTS:
        blocks.append(
            f"Not shown: {len(inputs) - MAX_PRINTED_INPUTS:,} more of the given matrices."
        )
    return blocks
