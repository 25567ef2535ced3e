"""The trace of the elimination that inverts X′X."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from olsedu.core.types import Array
from olsedu.document.blocks import Block
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.notes import format_warning
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.row_operations import (
    MAX_DETAILED_ROWS,
    is_identity_operation,
    trace_identity_augmentation,
    trace_operation,
    trace_operation_in_full,
)
from olsedu.explain.traces.matrix_format import PRINTED_SIZE, format_array, get_transpose_symbol
from olsedu.linalg.elimination import OperationKind, RowOperation, append_identity
from olsedu.maths import format_math, format_result
from olsedu.regression.model import LinearModel
from olsedu.regression.warnings import get_redundant_column


class EliminationTracer:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.size = model, len(model.terms)
        self.solver, self.solution = model.estimates.solver, model.estimates.solution
        self.gram_symbol = f"{get_transpose_symbol(model)}X"

    def iter_steps(self) -> Iterator[Step]:
        xtx = self.model.estimates.equations.xtx
        M = append_identity(xtx)
        is_detailed = self.size <= MAX_DETAILED_ROWS
        outline = format_math(f"[{self.gram_symbol} | I]")
        work = format_array(M, bar=self.size) if is_detailed else outline
        yield trace_identity_augmentation(self.gram_symbol, xtx.copy(), work)
        if is_detailed:
            yield from self._trace_each_operation(M)
        else:
            yield from map(self._trace_column, range(self.size))

    def _trace_each_operation(self, before: Array) -> Iterator[Step]:
        for operation in self.solver.replay_elimination(self.solution):
            after = operation.after.copy()
            if operation.kind is OperationKind.SKIP:
                work = [format_array(after, bar=self.size)]
                yield self._trace_zero_pivot(operation.row, work, after)
            elif not is_identity_operation(operation):
                yield trace_operation_in_full(operation, before, after, self.size)
            before = after

    def _trace_zero_pivot(self, k: int, work: Sequence[Block], value: object) -> Step:
        has_noise = any(column.noise for column in self.model.design.X[: k + 1])
        pivot = "zero, or only rounding" if has_noise else "zero"
        redundancy = format_warning(get_redundant_column(self.model, k))
        return create_step(
            StepKind.ZERO_PIVOT,
            f"The pivot in row {k + 1} is {pivot}, so {self.gram_symbol} is singular: "
            "it has no inverse.",
            *work,
            operands={"row": k},
            value=value,
            reason=f"{redundancy} Leave out row {k + 1} and column {k + 1}, and go on.",
        )

    @cached_property
    def _operations_by_column(self) -> dict[int, list[RowOperation]]:
        """Every operation of a large elimination, each keeping only a few entries of its row."""
        operations: dict[int, list[RowOperation]] = {}
        for operation in self.solver.replay_elimination(self.solution):
            k = operation.pivot_row
            entries = operation.after[[operation.row], k : k + PRINTED_SIZE + 2]
            operations.setdefault(k, []).append(operation._replace(after=entries))
        return operations

    def _trace_column(self, k: int) -> Step:
        if k in self.solution.relations:
            return self._trace_zero_pivot(k, (), 0)

        def trace_substep(index: int) -> Step:
            operation = self._operations_by_column[k][index]
            lead = f"From column {k + 1} on, row {operation.row + 1} becomes"
            work: list[Block] = [lead, format_array(operation.after)]
            return trace_operation(operation, work, Fraction(operation.factor))

        pivot = Fraction(self.solution.inversion.pivots[k])
        return create_step(
            StepKind.ELIMINATE_COLUMN,
            f"Divide row {k + 1} by its pivot, and use it to clear the rest of column {k + 1}.",
            format_result(format_math("pivot"), pivot),
            operands={"column": k},
            value=pivot,
            substeps=lambda: LazySteps(trace_substep, range(len(self._operations_by_column[k]))),
        )
