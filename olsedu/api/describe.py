"""Looking at data before fitting."""

from collections.abc import Sequence
from typing import Any

from olsedu.api.designs import build_explained_design
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import Array
from olsedu.data.frames import as_table, create_table, is_frame
from olsedu.data.variable import Variable, extract_variables
from olsedu.document.steps import Steps
from olsedu.explain.overviews import (
    build_correlation_table,
    build_group_table,
    describe_column,
    describe_table,
)
from olsedu.formula.design import Design
from olsedu.formula.specs import create_column_spec
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.regression.descriptive import compute_z_scores
from olsedu.table import Record, Table
lazy from olsedu.explain.traces.column import trace_column


class ColumnSummary(Record):
    """The statistics of one numeric column, by name, with its Z-scores and the work behind them."""

    def __init__(self, record: Record, variable: Variable, notation: Notation) -> None:
        super().__init__(record, record.title, record.notes)
        self._variable, self._notation = variable, notation

    @property
    def z_scores(self) -> Array:
        """(x − x̄) / s for each row of the data, with nan for a missing value."""
        return compute_z_scores(self._build_design())

    def steps(
        self, figure: str | None = None, *, digits: int | None = None, max_rows: MaxRows = "auto"
    ) -> Steps:
        """Return the work as far as `figure`: "mean", "sd" or, by default, "z_scores"."""
        with use_trace_options(digits, max_rows):
            return trace_column(self._build_design(), figure)

    def _build_design(self) -> Design:
        return build_explained_design(create_column_spec(self._variable), self._notation)


def describe(column: Any, data: Any = None, notation: NotationSource = None) -> Record | Table:
    """Return a column's mean, sd and quartiles, or each level's count; or a row for each column.

    Give a sequence, a name and `data`, or a whole table. Missing values are counted and left out.
    The result for a numeric column also has `z_scores` and `steps()`.
    """
    convention = load_notation(notation)
    if is_frame(column) and isinstance(data, str):
        column, data = data, column
    if isinstance(column, str):
        return _describe_column(as_table(data, [column]), convention, is_named=True)
    if data is not None:
        raise OlseduError(
            f"With data, column must be one column's name; got type {type(column).__name__}."
        )
    if is_frame(column):
        return describe_table(as_table(column))
    return _describe_column(create_table({"x": column}), convention, is_named=False)


def _describe_column(table: Table, notation: Notation, is_named: bool) -> ColumnSummary | Table:
    (variable,) = extract_variables(table).values()
    result = describe_column(table, variable, is_named)
    return ColumnSummary(result, variable, notation) if isinstance(result, Record) else result


def group_means(y: str, by: str | Sequence[str], data: Any) -> Table:
    """Return the mean of y, with its n and sd, in each group that the `by` columns define."""
    group_names = [by] if isinstance(by, str) else list(by)
    return build_group_table(as_table(data, [y, *group_names]), y, group_names)


def correlations(data: Any, columns: Sequence[str] | None = None, counts: bool = False) -> Table:
    """Return r for each pair of numeric columns, on its own complete rows; or their `counts`."""
    table = as_table(data, [columns] if isinstance(columns, str) else columns)
    return build_correlation_table(table, skip_categories=columns is None, shows_counts=counts)
