"""The steps of an elimination. A fit's trace and a Matrix's are both made of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import groupby

import numpy as np

from olsedu.core.numerals import format_number, to_numerals
from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.document.blocks import Block
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.history import Operation
from olsedu.explain.traces.matrices.symbols import Stage
from olsedu.explain.traces.matrix_format import format_array
from olsedu.linalg.elimination import (
    OperationKind,
    RowOperation,
    append_identity,
    eliminate_columns,
)
from olsedu.linalg.systems import ReducedSystem
from olsedu.maths import Math

MAX_DETAILED_ROWS = 4  # with more, one step holds all the operations of a column
MAX_COMPARED_ENTRIES = 72  # those of a 6 × 6 matrix beside its identity


def is_identity_operation(operation: RowOperation) -> bool:
    return operation.kind is OperationKind.SCALE and operation.factor == 1


def trace_identity_augmentation(symbol: Math | str, A: Array, work: Block) -> Step:
    return create_step(
        StepKind.AUGMENT,
        f"To invert {symbol}, write the identity matrix beside it.",
        work,
        operands={"matrix": A},
        value=append_identity(A),
        reason="Row operations that turn the left half into the identity turn the right half "
        "into the inverse.",
    )


def trace_operation(
    operation: RowOperation,
    work: Sequence[Block],
    value: object,
    substeps: Callable[[], Sequence[Step]] | None = None,
    before: Array | None = None,
) -> Step:
    """Return the step of one swap, division or subtraction, which was applied to `before`."""
    i, k, factor = operation.row, operation.pivot_row, Fraction(operation.factor)
    column = operation.column + 1
    operands: dict[str, object]
    if operation.kind is OperationKind.SWAP:
        kind, operands = StepKind.SWAP_ROWS, {"row": i, "pivot_row": k}
        title = f"Swap rows {k + 1} and {i + 1}, since a pivot cannot be 0."
    elif operation.kind is OperationKind.SCALE:
        kind, operands = StepKind.SCALE_ROW, {"row": i, "divisor": factor}
        title = f"Divide row {i + 1} by {_format_factor(factor, before)}, to make its pivot 1."
    else:
        kind, operands = StepKind.SUBTRACT_ROW, {"row": i, "pivot_row": k, "factor": factor}
        title = f"{_describe_subtraction(i, k, factor, before)}, to clear column {column}."
    return create_step(kind, title, *work, operands=operands, value=value, substeps=substeps)


def _format_factor(factor: Fraction, M: Array | None) -> str:
    """Return `factor` as 3/2 if M is printed in fractions, and otherwise as 1.5."""
    if M is None or M.size > MAX_COMPARED_ENTRIES:
        return format_number(factor)
    return to_numerals([factor, *M.flat])[0].text


def _describe_subtraction(target: int, source: int, factor: Fraction, before: Array | None) -> str:
    verb, preposition = ("Add", "to") if factor <= 0 else ("Subtract", "from")
    multiple = "" if abs(factor) == 1 else f"{_format_factor(abs(factor), before)} × "
    return f"{verb} {multiple}row {source + 1} {preposition} row {target + 1}"


def trace_operation_in_full(
    operation: RowOperation, before: Array, after: Array, bar: int | None
) -> Step:
    """Return a step that shows the matrix after `operation`, and opens into each entry."""
    i, k, factor = operation.row, operation.pivot_row, Fraction(operation.factor)
    if operation.kind is OperationKind.SCALE:
        substeps = partial(_trace_entries, partial(_divide_entry, before[i], factor), after[i])
    elif operation.kind is OperationKind.SUBTRACT:
        calculate = partial(_subtract_entry, before[i], factor, before[k])
        substeps = partial(_trace_entries, calculate, after[i])
    else:
        substeps = None
    work = [format_array(after, bar=bar, focus=operation.column)]
    return trace_operation(operation, work, after, substeps, before)


type EntryCalculation = tuple[Arithmetic, dict[str, object]]


def _divide_entry(row: Array, divisor: Fraction, j: int) -> EntryCalculation:
    return Arithmetic(row[j]) / divisor, {"entry": row[j], "divisor": divisor}


def _multiply_entry(row: Array, factor: Fraction, j: int) -> EntryCalculation:
    return Arithmetic(factor) * row[j], {"entry": row[j], "factor": factor}


def _subtract_entry(row: Array, factor: Fraction, pivot_row: Array, j: int) -> EntryCalculation:
    entry, multiple = Arithmetic(row[j]), Arithmetic(abs(factor)) * pivot_row[j]
    operands = {"entry": row[j], "factor": factor, "pivot_entry": pivot_row[j]}
    return entry + multiple if factor <= 0 else entry - multiple, operands


def _trace_entries(calculate: Callable[[int], EntryCalculation], row: Array) -> LazySteps:
    def trace_entry(j: int) -> Step:
        arithmetic, operands = calculate(j)
        title, line = f"Column {j + 1}", format_calculation("", arithmetic, row[j], fractions=True)
        return create_step(StepKind.MATRIX_ENTRY, title, line, operands=operands, value=row[j])

    return LazySteps(trace_entry, range(len(row)))


def trace_manual_operation(stage: Stage) -> Step:
    """Trace a row operation that the user chose."""
    computation, (before,) = stage.computation, stage.arrays
    after, factor, i, k = computation.value, computation.factor, *computation.rows
    operands: dict[str, object]
    if computation.operation is Operation.SWAP_ROWS:
        kind, operands, substeps = StepKind.SWAP_ROWS, {"row": i, "pivot_row": k}, None
        title = f"Swap rows {i + 1} and {k + 1}."
    elif computation.operation is Operation.SCALE_ROW:
        kind, operands = StepKind.SCALE_ROW, {"row": i, "divisor": 1 / factor}
        title = f"Multiply row {i + 1} by {_format_factor(factor, before)}."
        substeps = partial(_trace_entries, partial(_multiply_entry, before[i], factor), after[i])
    else:
        kind, operands = StepKind.SUBTRACT_ROW, {"row": i, "pivot_row": k, "factor": -factor}
        title = f"{_describe_subtraction(i, k, -factor, before)}."
        calculate = partial(_subtract_entry, before[i], -factor, before[k])
        substeps = partial(_trace_entries, calculate, after[i])
    matrix = format_array(after, stage.symbol, computation.bar)
    return create_step(kind, title, matrix, operands=operands, value=after, substeps=substeps)


@dataclass(frozen=True)
class ColumnRecord:
    """The operations that cleared one column, and the matrix on either side of them."""

    operations: list[RowOperation]
    before: Array
    after: Array

    def get_matrix(self, operation_count: int) -> Array:
        """Return the matrix after the first `operation_count` operations."""
        M = self.before.copy()
        for kind, i, k, *_ in self.operations[:operation_count]:
            if kind is OperationKind.SWAP:
                M[[i, k]] = M[[k, i]]
            else:
                M[i] = self.after[i]  # no later operation of the column changes that row
        return M


class EliminationRecord:
    """A repeat of the elimination of the first `column_count` columns of `start`, as steps."""

    def __init__(
        self, start: Array, column_count: int, is_reduced: bool = True, bar: int | None = None
    ) -> None:
        self.column_count, self.bar = column_count, bar
        self.result = start
        self.steps: list[Step] = []
        self.operations: list[RowOperation] = []

        # A group ends once the next has begun, so each row is copied as soon as it has changed.
        operations = eliminate_columns(start.copy(), column_count, is_reduced=is_reduced)
        for column, group in groupby(operations, _get_pivot_column):
            if column is None:
                self.steps.append(_trace_skipped_columns(list(group), self.result))
            else:
                self._record_column(group)

    def to_system(self) -> ReducedSystem:
        left, right = np.hsplit(self.result, [self.column_count])
        return ReducedSystem(left, right)

    def _record_column(self, group: Iterable[RowOperation]) -> None:
        operations, after = [], self.result.copy()
        for operation in group:
            changed_rows = [operation.row, operation.pivot_row]
            after[changed_rows] = operation.after[changed_rows]
            if not is_identity_operation(operation):
                operations.append(operation)
        if not operations:
            return
        record = ColumnRecord(operations, self.result, after)
        steps = LazySteps(partial(self._trace_operation, record), range(len(operations)))
        if len(after) <= MAX_DETAILED_ROWS or len(steps) == 1:
            self.steps += steps
        else:
            self.steps.append(self._trace_column(record, steps))
        self.operations += operations
        self.result = after

    def _trace_operation(self, record: ColumnRecord, index: int) -> Step:
        before, after = record.get_matrix(index), record.get_matrix(index + 1)
        return trace_operation_in_full(record.operations[index], before, after, self.bar)

    def _trace_column(self, record: ColumnRecord, substeps: Sequence[Step]) -> Step:
        first = record.operations[0]
        k, column = first.pivot_row, first.column
        clauses = []
        if first.kind is OperationKind.SWAP:
            clauses.append(f"swap rows {k + 1} and {first.row + 1}")
        if any(operation.kind is OperationKind.SCALE for operation in record.operations):
            clauses.append(f"divide row {k + 1} by its pivot")
        if record.operations[-1].kind is OperationKind.SUBTRACT:
            clauses.append(f"use row {k + 1} to clear column {column + 1}")
        return create_step(
            StepKind.ELIMINATE_COLUMN,
            f"{format_list(clauses).capitalize()}.",
            format_array(record.after, bar=self.bar, focus=column),
            operands={"column": column},
            value=record.after,
            substeps=lambda: substeps,
        )


def _get_pivot_column(operation: RowOperation) -> int | None:
    return None if operation.kind is OperationKind.SKIP else operation.column


def _trace_skipped_columns(operations: list[RowOperation], M: Array) -> Step:
    row, first, last = operations[0].row, operations[0].column, operations[-1].column
    if first == last:
        title = f"Column {first + 1} has no pivot."
    else:
        title = f"Columns {format_list(range(first + 1, last + 2))} have no pivot."
    return create_step(
        StepKind.ZERO_PIVOT,
        title,
        operands={"row": row, "columns": range(first, last + 1)},
        value=M,
        reason=f"From row {row + 1} down there are only zeros, so no swap can bring one up.",
    )
