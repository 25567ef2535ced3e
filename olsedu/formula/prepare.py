"""New columns and subsets, from expressions. Each function returns a new table."""

from typing import Any

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.frames import as_table, insert_missing_values
from olsedu.data.variable import ALL_ROWS, extract_variables
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.functions.factors import FACTOR_FUNCTIONS, unwrap_factor
from olsedu.formula.operand import Operand, Value
from olsedu.formula.parser import parse_source
from olsedu.formula.rows import select_defined_rows
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column
from olsedu.linalg.precision import SINGLE
from olsedu.table import ColumnMetadata, Table

MAX_FLOAT_INTEGER = 10**15  # an exact value with more digits is stored as a Python number


def mutate(data: Any, /, **expressions: str) -> Table:
    """Add columns by R's notation, as in age0="age - 18". A condition gives 1, 0 or missing."""
    table = as_table(data).copy()
    for name, expression in expressions.items():
        tree, evaluator = _prepare_expression(table, expression)
        operands = evaluator.evaluate_term(tree)
        names = [name]
        if len(operands) > 1:
            names = [f"{name}{degree}" for degree in range(1, len(operands) + 1)]
            if existing := [other for other in names if other in table]:
                raise OlseduError(
                    f"{name} would replace the column {existing[0]}. Use another name."
                )
        for column_name, operand in zip(names, operands, strict=True):
            _store_column(table, column_name, evaluator.require_all_rows(operand))
        if tree.is_call(*FACTOR_FUNCTIONS) and len(tree.args) == 1:
            _copy_non_answers(table, name, operands[0], evaluator)
        if (source := unwrap_factor(tree)).kind is NodeKind.NAME:
            _copy_label(table, name, evaluator.variables[source.text].metadata)
    return table


def subset(data: Any, condition: str) -> Table:
    """Return the rows in which a condition, such as "age >= 65", is true."""
    table = as_table(data)
    tree, evaluator = _prepare_expression(table, condition)
    result = evaluator.require_all_rows(evaluator.allow_non_answers().evaluate_node(tree))
    if not result.is_logical:
        raise OlseduError(f"{condition!r} is not a condition. Compare something, as in 'x > 0'.")
    rows = result.row_indexes[result.to_booleans()]
    # "x < 8" may drop the non-answer 8, but "x > 3" must not keep it for its size.
    evaluator.with_rows(rows).evaluate_node(tree)
    return table.copy(rows)


def _prepare_expression(table: Table, expression: str) -> tuple[FormulaNode, Evaluator]:
    """Return the expression's tree, and an evaluator on the rows where it is not missing."""
    tree = parse_source(expression, dict.fromkeys(table))
    evaluator = Evaluator(extract_variables(table, tree.list_columns()), len(table), ALL_ROWS)
    rows, _ = select_defined_rows(evaluator, [tree])
    return tree, evaluator.with_rows(rows)


def _store_column(table: Table, name: str, operand: Operand) -> None:
    is_missing = np.ones(len(table), bool)
    is_missing[operand.row_indexes] = False
    value = operand.value
    table[name] = insert_missing_values(_convert_to_array(value), is_missing)
    if not isinstance(value, Column) and not value.is_logical:
        table.levels[name] = value.levels
    if operand.variable and operand.variable.metadata.value_labels:
        table.metadata[name] = operand.variable.metadata
    elif isinstance(value, Column) and value.noise >= SINGLE.noise:
        table.metadata[name] = ColumnMetadata(is_single_precision=True)


def _copy_non_answers(table: Table, name: str, factor: Operand, evaluator: Evaluator) -> None:
    """If factor(x) has non-answers among its levels, store it with the codes of x."""
    source = evaluator.evaluate_node(unwrap_factor(factor.node), ignore_parse_error=True).variable
    rows = factor.row_indexes
    if source is None or not source.find_non_answers(rows):
        return
    codes = source.to_codes().values[rows].tolist()
    level_by_code = dict(zip(codes, table[name][rows].tolist(), strict=True))
    non_answers = source.metadata.non_answers.intersection(level_by_code)
    table.metadata[name] = ColumnMetadata(value_labels=level_by_code, non_answers=non_answers)


def _copy_label(table: Table, name: str, source: ColumnMetadata) -> None:
    """Keep the label of x on factor(x). Arithmetic changes the meaning, so it drops the label."""
    table.metadata[name] = table.metadata.get(name, ColumnMetadata()).with_label_of(source)


def _convert_to_array(value: Value) -> Array:
    if not isinstance(value, Column):
        return value.codes.astype(int) if value.is_logical else value.to_labels()
    if value.is_integer and not value.noise and value.max_value >= MAX_FLOAT_INTEGER:
        return np.array([int(v) if v.denominator == 1 else v for v in value.to_fractions()], object)
    return value.to_floats()
