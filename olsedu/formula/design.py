"""From a formula and data to the exact columns of X and y."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.category import Category
from olsedu.data.variable import ALL_ROWS, Rows, Variable, build_table
from olsedu.formula.coding import ColumnParts, format_column_name, list_column_parts
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.functions.factors import convert_to_category
from olsedu.formula.levels import list_levels, require_known_levels, set_baselines
from olsedu.formula.operand import Value
from olsedu.formula.rows import select_defined_rows, select_weighted_rows
from olsedu.formula.terms import ModelFormula
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.formula.warnings import LabelledPredictor, ResultWarning, list_conversions
from olsedu.linalg.column import ONE, Column
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation
from olsedu.table import Table

# One value for each node, or several for poly().
PredictorValues = Mapping[FormulaNode, Sequence[Value]]


class TooFewRowsError(OlseduError):
    """`warnings` account for the rows that were dropped."""

    def __init__(self, message: str, warnings: Sequence[ResultWarning] = ()) -> None:
        super().__init__(message)
        self.warnings = warnings


@dataclass(frozen=True)
class Weights:
    """An expression for the weights, and the columns that it reads."""

    node: FormulaNode
    variables: Mapping[str, Variable]

    @property
    def name(self) -> str:
        return self.node.label


@dataclass(frozen=True)
class ModelSpec:
    """A model as the caller specified it."""

    formula: ModelFormula
    variables: Mapping[str, Variable]
    weights: Weights | None = None
    reference: Mapping[str, object] = field(default_factory=dict)
    warnings: Sequence[ResultWarning] = ()
    rows: Rows | None = None  # to fit again on the rows of an earlier fit
    notation: Notation = field(default_factory=load_notation)


@dataclass(frozen=True)
class GivenSummary:
    """The statistics that stand in for a line's data, by name, and the sums that they imply."""

    statistics: Mapping[str, Fraction]
    gram: Array  # of the columns 1, x and y
    omitted_name: str | None = None  # "sum_yy" or "syy"; `gram` then has the least possible Σy²


@dataclass(frozen=True)
class Design:
    """X and y on the rows that can be used, with all that is needed to code new rows alike."""

    spec: ModelSpec  # with its rows chosen, and the warnings that account for them
    evaluator: Evaluator
    levels: dict[FormulaNode, list[str]]  # of each category, the baseline first
    column_parts: list[ColumnParts]
    names: list[str]
    X: list[Column]
    y: Column
    weights: Column | None
    warnings: list[ResultWarning]
    summary: GivenSummary | None = None  # if the rows of X and y are unknown

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def has_rows(self) -> bool:
        return self.summary is None

    @property
    def has_y_squares(self) -> bool:
        """Whether Σy² is known. The line does not need it, but SSR and TSS do."""
        return self.summary is None or self.summary.omitted_name is None

    def require_y_squares(self) -> None:
        if self.summary is not None and (name := self.summary.omitted_name):
            raise OlseduError(
                f"This needs {name}, which was not given. The other statistics determine the line "
                "and its predictions, but not how far the points lie from it."
            )

    @property
    def notation(self) -> Notation:
        return self.spec.notation

    @property
    def input_row_count(self) -> int:
        return self.evaluator.row_count

    def get_row_numbers(self) -> Array:
        """Return the number in the data, from 1, of each row that is used."""
        return self.evaluator.row_indexes + 1

    def to_table(self) -> Table:
        """Return the columns that the model reads, on the rows used."""
        return build_table(self.evaluator.variables.values(), self.evaluator.rows)

    def encode_rows(self, evaluator: Evaluator) -> list[Column]:
        """Return X for new rows. `evaluator` has their data, and all that the fit learned."""
        predictors = self.spec.formula.predictors
        values = {n: _evaluate_predictor(evaluator, n, n in self.levels) for n in predictors}
        for node, (value, *_) in values.items():
            if isinstance(value, Category):
                require_known_levels(node, value, self.levels[node])
        row_count = len(evaluator.row_indexes)
        return [_build_column(parts, values, row_count) for parts in self.column_parts]


def build_design(spec: ModelSpec) -> Design:
    formula, weights = spec.formula, spec.weights
    variables = {**spec.variables, **(weights.variables if weights else {})}
    evaluator = Evaluator(variables, len(next(iter(variables.values()))), ALL_ROWS)
    if spec.rows is None:
        spec = _select_rows(spec, evaluator)
    evaluator = evaluator.with_rows(ALL_ROWS if spec.rows is None else spec.rows)
    n = evaluator.selected_row_count
    if n == 0:
        raise TooFewRowsError("Too few rows: there are none to use.", spec.warnings)

    values = {
        node: _evaluate_predictor(evaluator, node, _has_reference(node, spec))
        for node in formula.predictors
    }
    _reject_numeric_nesting(formula, values)
    levels = {
        node: list_levels(node, value, variables)
        for node, (value, *_) in values.items()
        if isinstance(value, Category)
    }
    set_baselines(levels, spec.reference, variables)
    degrees = {node: len(columns) for node, columns in values.items() if len(columns) > 1}
    column_parts = list_column_parts(formula, levels, degrees)
    names = list(map(format_column_name, column_parts))
    _validate_shape(names, n, spec.warnings)

    X = [_build_column(parts, values, n) for parts in column_parts]
    y = evaluator.evaluate_numbers(formula.response)
    w = evaluator.evaluate_numbers(weights.node) if weights else None
    warnings = [*spec.warnings, *_list_variable_warnings(formula, variables, levels)]
    return Design(spec, evaluator, levels, column_parts, names, X, y, w, warnings)


def _select_rows(spec: ModelSpec, evaluator: Evaluator) -> ModelSpec:
    """Keep the rows that have no missing value and a weight above zero."""
    nodes = [spec.formula.response, *spec.formula.predictors]
    if spec.weights:
        nodes.append(spec.weights.node)
    rows, warnings = select_defined_rows(evaluator, nodes)
    if spec.weights:
        rows, weight_warnings = select_weighted_rows(evaluator.with_rows(rows), spec.weights.node)
        warnings += weight_warnings
    return replace(spec, rows=rows, warnings=[*spec.warnings, *warnings])


def _has_reference(node: FormulaNode, spec: ModelSpec) -> bool:
    return node.kind is NodeKind.NAME and node.text in spec.reference


def _evaluate_predictor(evaluator: Evaluator, node: FormulaNode, as_category: bool) -> list[Value]:
    operands = [evaluator.require_all_rows(o) for o in evaluator.evaluate_term(node)]
    if as_category or isinstance(operands[0].value, Category):
        return [convert_to_category(operands[0])]
    return [operand.to_numbers() for operand in operands]


def _reject_numeric_nesting(formula: ModelFormula, values: PredictorValues) -> None:
    """With a numeric x, R reads x/z as x + x:z, but whoever types it usually means a ratio."""

    def is_grouping(node: FormulaNode) -> bool:
        value = values[node][0]
        return isinstance(value, Category) or len(np.unique(value.to_floats())) <= 2

    for chain in formula.nestings:
        outer = chain.args[: chain.operators.index("/") + 1]
        nodes = [node for arg in outer for node in arg.iter_nodes() if node in values]
        if nodes and not any(map(is_grouping, nodes)):
            left, right = nodes[0].label, chain.args[len(outer)].label
            raise chain.create_error(
                f"To divide, write I({chain.label}). Outside I(), / nests a term within groups, "
                f"and {left} is a number: for that write factor({left})/{right}, or "
                f"{left} + {left}:{right}."
            )


def _validate_shape(names: list[str], row_count: int, warnings: Sequence[ResultWarning]) -> None:
    limits.enforce_limit(row_count * len(names), limits.MAX_CELLS, "cells in the design matrix")
    if row_count < len(names):
        message = f"Too few rows: this needs at least {len(names)}, and has {row_count}."
        raise TooFewRowsError(message, warnings)
    if len(set(names)) < len(names):
        duplicate = next(name for name in names if names.count(name) > 1)
        raise OlseduError(
            f"Two coefficients would be named {duplicate}. Rename a column or a level."
        )


def _build_column(parts: ColumnParts, values: PredictorValues, row_count: int) -> Column:
    factors = []
    for part in parts:
        value = values[part.node][part.degree - 1 if part.degree else 0]
        factors.append(value if isinstance(value, Column) else value.get_dummy(part.level))
    return reduce(Column.__mul__, factors) if factors else Column.from_constant(ONE, row_count)


def _list_variable_warnings(
    formula: ModelFormula,
    variables: Mapping[str, Variable],
    levels: Mapping[FormulaNode, list[str]],
) -> list[ResultWarning]:
    """Record how each column was converted, and how each labelled predictor was treated."""
    warnings = list_conversions(variables.values())
    for node in formula.predictors:
        if node.kind is NodeKind.NAME and _has_two_readings(variables[node.text], node in levels):
            warnings.append(LabelledPredictor(node.label, is_category=node in levels))
    if formula.response.kind is NodeKind.NAME and variables[formula.response.text].levels:
        warnings += list_conversions([variables[formula.response.text].to_numeric()])
    return warnings


def _has_two_readings(variable: Variable, is_category: bool) -> bool:
    """Return whether the file's labels, not the caller, made it a category or a number."""
    is_labelled = variable.has_numeric_codes and variable.metadata.is_mostly_labelled
    return is_labelled and not variable.was_labels and is_category == bool(variable.levels)
