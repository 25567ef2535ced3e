"""The design of a line whose rows are unknown, because only summary statistics were given."""

from collections.abc import Sequence
from typing import Never, override

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.data.variable import ALL_ROWS, Rows, Variable
from olsedu.formula.coding import INTERCEPT, ColumnPart
from olsedu.formula.design import Design, GivenSummary, ModelSpec
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.specs import create_line_formula
from olsedu.formula.warnings import ResultWarning
from olsedu.linalg.column import Column
from olsedu.notation.convention import Notation


def create_missing_rows_error() -> OlseduError:
    return OlseduError(
        "This needs the rows of the data, but the fit was made from summary statistics alone. "
        "If you have the data, use fit_line(x, y)."
    )


class UnknownColumn(Column):
    """A column that has a length. Reading its values is an error."""

    def __init__(self, row_count: int) -> None:
        self._row_count = row_count

    @override
    def __len__(self) -> int:
        return self._row_count

    @property
    def values(self) -> Never:
        raise create_missing_rows_error()


class UnknownVariable(Variable):
    """A numeric variable that has a name. Reading its rows is an error."""

    @override
    def __len__(self) -> Never:
        raise create_missing_rows_error()

    @override
    def get_values(self, rows: Rows) -> Never:
        raise create_missing_rows_error()

    @override
    def to_array(self, rows: Rows = ALL_ROWS) -> Never:
        raise create_missing_rows_error()


def build_summary_design(
    summary: GivenSummary,
    x_name: str,
    y_name: str,
    notation: Notation,
    warnings: Sequence[ResultWarning],
) -> Design:
    if not all(isinstance(name, str) and name for name in (x_name, y_name)) or x_name == y_name:
        raise OlseduError(
            f"x_name and y_name must be two different names; got {x_name!r} and {y_name!r}."
        )
    formula, row_count = create_line_formula(x_name, y_name), int(summary.statistics["n"])
    variables = {n: UnknownVariable(n, np.zeros(0), np.zeros(0, bool)) for n in (x_name, y_name)}
    column = UnknownColumn(row_count)
    return Design(
        spec=ModelSpec(formula, variables, notation=notation),
        evaluator=Evaluator(variables, row_count, ALL_ROWS),
        levels={},
        column_parts=[(), (ColumnPart(formula.predictors[0]),)],
        names=[INTERCEPT, x_name],
        X=[column, column],
        y=column,
        weights=None,
        warnings=list(warnings),
        summary=summary,
    )
