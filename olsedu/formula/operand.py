"""The value of an expression, with the rows on which it is not missing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.data.category import Category
from olsedu.data.variable import Rows, Variable, describe_text_column
from olsedu.formula.tree import FormulaNode
from olsedu.linalg.column import Column

Value = Column | Category


@dataclass(frozen=True, eq=False)
class Operand:
    """`value` has an entry for each of `rows`. A constant has one entry, and its rows are None."""

    node: FormulaNode
    value: Value
    rows: Rows | None
    variable: Variable | None = None  # the source of the values, if they are unchanged

    @property
    def row_indexes(self) -> Array:
        """The index in the table of each entry."""
        return self.rows if isinstance(self.rows, np.ndarray) else np.arange(len(self.value))

    @property
    def is_logical(self) -> bool:
        return isinstance(self.value, Category) and self.value.is_logical

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, Category) and not self.value.is_logical

    def with_value(self, node: FormulaNode, value: Value) -> Operand:
        """Return the result of an operation that keeps every row."""
        return Operand(node, value, self.rows)

    def select_rows(self, indexes: Array) -> Operand:
        """Return the entries at these indexes of the table. A constant is repeated."""
        if self.rows is None:
            entries = np.zeros(len(indexes), int)
        else:
            entries = np.searchsorted(self.row_indexes, indexes)
        return replace(self, value=self.value.select_rows(entries), rows=indexes)

    def filter_entries(self, is_kept: Array) -> Operand:
        """Return the same operand, missing wherever `is_kept` is false."""
        if is_kept.all():
            return self
        return self.select_rows(self.row_indexes[is_kept])

    def to_numbers(self) -> Column:
        """Return the value as numbers: TRUE is 1, and a value label is its code."""
        if self.variable and self.rows is not None:
            if isinstance(self.value, Column):
                self.variable.reject_non_answers(self.rows)
                return self.value
            if self.variable.has_numeric_codes:
                return self.variable.to_column(self.rows)
        if isinstance(self.value, Column):
            return self.value
        if not self.value.is_logical:
            raise self.node.create_error(describe_text_column(self.node.label, self.value.levels))
        return Column(self.value.codes)

    def to_booleans(self) -> Array:
        """Return whether each entry is TRUE, or a number other than zero."""
        return np.asarray(self.to_numbers().get_signs() != 0)

    def require_entries(self, is_valid: Array, problem: str) -> None:
        """Raise an error that names the first row in which `is_valid` is false."""
        if is_valid.all():
            return
        if self.rows is None:
            raise self.node.create_error(problem + ".")
        first = int(np.argmin(is_valid))
        raise self.node.create_error(
            f"{problem} in row {self.row_indexes[first] + 1}, where {self.node.label} is "
            f"{format_rounded(self.to_numbers().get_value(first), 6)}. "
            "Correct that row, leave it out, or use another transform."
        )


def align_operands(operands: Sequence[Operand]) -> tuple[list[Operand], Rows | None]:
    """Restrict the operands to the rows on which all have a value, and return those rows too."""
    varying = [operand for operand in operands if operand.rows is not None]
    if not varying:
        return list(operands), None
    if all(operand.rows is varying[0].rows for operand in varying):
        return list(operands), varying[0].rows
    common = reduce(intersect_rows, (operand.row_indexes for operand in varying))
    return [o if o.rows is None else o.select_rows(common) for o in operands], common


def intersect_rows(left: Array, right: Array) -> Array:
    """Return the indexes that are in both sorted arrays."""
    return np.asarray(left[np.isin(left, right, kind="table")])
