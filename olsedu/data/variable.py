"""One column of a table as a model sees it: numbers or categories, and where it is missing."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.data.category import Category, format_level
from olsedu.data.frames import insert_missing_values
from olsedu.data.inference import infer_type
from olsedu.data.label_lookup import format_code
from olsedu.linalg.column import Column
from olsedu.table import ColumnMetadata, Table

Rows = Array | slice  # row indexes in the table
ALL_ROWS = slice(None)


@dataclass(frozen=True, eq=False)
class Variable:
    """A private copy of a column. With `levels`, its values are indexes into them."""

    name: str
    values: Array
    missing: Array
    levels: Sequence[str] | None = None
    parse_error: str | None = None  # the parse error to raise on any use outside factor()
    is_declared: bool = False  # the data themselves say that this is a category
    was_text: bool = False  # numbers that came as text
    was_labels: bool = False  # the codes of a labelled category
    metadata: ColumnMetadata = field(default_factory=ColumnMetadata)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def has_missing(self) -> bool:
        is_broadcast = self.missing.strides == (0,)  # a single False, if no value is missing
        return not is_broadcast and bool(self.missing.any())

    @property
    def has_numeric_codes(self) -> bool:
        labels = self.metadata.value_labels
        return bool(labels) and not any(isinstance(code, str) for code in labels)

    def get_values(self, rows: Rows) -> Column | Category:
        """Return the values in `rows`, none of which may be missing."""
        values = self.values[rows]
        if self.levels is not None:
            return Category(values, self.levels, self.is_declared)
        if values.dtype == bool:
            return Category(values)
        column = Column.from_array(values)
        if column.max_value == math.inf:
            row = np.arange(len(self))[rows][np.isinf(values)][0] + 1
            raise OlseduError(
                f"{self.name} is infinite in row {row}. Correct that value or mark it as missing."
            )
        return column.with_single_precision() if self.metadata.is_single_precision else column

    def to_numeric(self) -> Variable:
        """Return this variable as numbers: TRUE is 1, and a value label is its code."""
        if self.levels is None:
            is_logical = self.values.dtype == bool
            return replace(self, values=self.values.astype(float)) if is_logical else self
        if not self.has_numeric_codes:
            raise OlseduError(self.parse_error or describe_text_column(self.name, self.levels))
        if self.is_nominal:
            raise OlseduError(
                f"The file declares {self.name} nominal, so the codes of its levels, such as "
                f"{format_list(map(repr, self.levels[:3]))}, are not amounts. Compare it with one "
                f"level, as in I({self.name} == ...), or use its codes by as.numeric({self.name})."
            )
        return self.to_codes()

    @property
    def is_nominal(self) -> bool:
        """Whether the file says that the codes have no order. Two codes always have one."""
        if self.metadata.measurement_level != "nominal" or self.levels is None:
            return False
        codes = self.to_codes().values[~self.missing]
        return len(set(np.unique(codes).tolist()) - self.metadata.non_answers) > 2

    def to_codes(self) -> Variable:
        """Return a labelled category as its numeric codes."""
        if self.levels is None:
            return self
        code_by_level = {text: code for code, text in self.metadata.value_labels.items()}
        if unlabelled := [level for level in self.levels if level not in code_by_level]:
            raise OlseduError(f"{self.name} has no code for {format_list(map(repr, unlabelled))}.")
        # A missing entry has the index −1, which takes the last element.
        codes = np.array([*map(code_by_level.get, self.levels), math.nan], float)[self.values]
        return replace(self, values=codes, levels=None, is_declared=False, was_labels=True)

    def find_non_answers(self, rows: Rows = ALL_ROWS) -> dict[float, int]:
        """Count the rows that hold each code which is labelled as a non-answer."""
        if not self.metadata.non_answers:
            return {}
        codes = self.to_codes().values[rows]
        counts = {code: int((codes == code).sum()) for code in sorted(self.metadata.non_answers)}
        return {code: row_count for code, row_count in counts.items() if row_count}

    def reject_non_answers(self, rows: Rows = ALL_ROWS) -> None:
        """Raise an error if one of these rows holds a non-answer, which is not a number."""
        counts = self.find_non_answers(rows)
        if not counts:
            return
        occurrences = (
            f"{format_code(self.metadata.value_labels, code)} in {format_count(row_count, 'row')}"
            for code, row_count in counts.items()
        )
        codes = list(map(format_level, counts))
        arguments = f"data, {{{self.name!r}: [{', '.join(codes)}]}}"
        option_value = f"{self.name}={codes[0]}"
        raise OlseduError(
            f"{self.name} has the code {format_list(occurrences)}, and a non-answer is not a "
            f"number. To leave those rows out, use ols.declare_missing({arguments}), or --missing "
            f"{option_value} on the command line. If the code is a real value, use "
            f"ols.declare_valid({arguments}), or --valid {option_value}."
        )

    def allow_non_answers(self) -> Variable:
        return replace(self, metadata=replace(self.metadata, non_answers=frozenset()))

    def to_column(self, rows: Rows) -> Column:
        variable = self.to_numeric()
        variable.reject_non_answers(rows)
        value = variable.get_values(rows)
        assert isinstance(value, Column)
        return value

    def to_floats(self, rows: Rows) -> Array:
        """Return these rows as floats, with nan where missing, for a range or an axis."""
        is_missing = self.missing[rows]
        present_rows = np.arange(len(self))[rows][~is_missing]
        return insert_missing_values(
            self.allow_non_answers().to_column(present_rows).to_floats(), is_missing
        )

    def to_array(self, rows: Rows = ALL_ROWS) -> Array:
        """Return `rows` as a Table stores them."""
        missing = self.missing[rows]
        present = self.values[rows][~missing]
        labels = present if self.levels is None else Category(present, self.levels).to_labels()
        return insert_missing_values(labels, missing)


def describe_text_column(name: str, levels: Iterable[str]) -> str:
    examples = format_list(map(repr, list(levels)[:3]))
    return (
        f"{name} holds text, such as {examples}, but numbers are needed here. Text can be a "
        f"predictor in lm, or be made 0 or 1 by a comparison: I({name} == ...)."
    )


def extract_variables(table: Table, names: Iterable[str] | None = None) -> dict[str, Variable]:
    """Return the columns as copies, so that later changes to `table` change no result."""
    limits.enforce_limit(len(table) * len(table.columns), limits.MAX_CELLS, "cells")
    return {name: _extract_variable(table, name) for name in (table if names is None else names)}


def _extract_variable(table: Table, name: str) -> Variable:
    declared_levels = table.levels.get(name)
    typed = infer_type(name, table[name].copy(), declared_levels, table.doubts.get(name))
    return Variable(
        name,
        typed.values,
        typed.missing,
        typed.levels,
        typed.parse_error,
        is_declared=declared_levels is not None and typed.levels is not None,
        was_text=typed.was_text,
        metadata=table.metadata.get(name) or ColumnMetadata(),
    )


def build_table(variables: Collection[Variable], rows: Rows = ALL_ROWS) -> Table:
    """Return a table of `rows`: the inverse of `extract_variables`."""
    table = Table({variable.name: variable.to_array(rows) for variable in variables})
    table.levels.update((v.name, v.levels or ()) for v in variables if v.is_declared)
    table.metadata.update((variable.name, variable.metadata) for variable in variables)
    return table


def find_complete_rows(variables: Iterable[Variable]) -> Rows:
    """Return the rows in which none of the variables is missing."""
    masks = [variable.missing for variable in variables if variable.has_missing]
    return np.flatnonzero(~np.logical_or.reduce(masks)) if masks else ALL_ROWS


def wrap_array(name: str, values: Array) -> Variable:
    """Return a variable that holds `values` without copying them."""
    typed = infer_type(name, values)
    return Variable(
        name, typed.values, typed.missing, typed.levels, typed.parse_error, was_text=typed.was_text
    )
