"""The three ways to specify a model: two columns, a formula, or a matrix."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.data.frames import as_table, create_table, get_raw_columns, is_frame, is_library_object
from olsedu.data.total_labels import reject_totals_row
from olsedu.data.variable import Variable, extract_variables, wrap_array
from olsedu.formula.coding import INTERCEPT
from olsedu.formula.design import ModelSpec, Weights
from olsedu.formula.parser import parse_source
from olsedu.formula.terms import ModelFormula, read_formula
from olsedu.formula.tree import create_column_node, quote_name
from olsedu.formula.warnings import get_source_notes
from olsedu.linalg.precision import CHUNK_SIZE

WEIGHTS_NAME = "(weights)"


def create_pair_spec(x: Any, y: Any, data: Any) -> ModelSpec:
    """Specify y ~ x, for two sequences or for two names and `data`."""
    has_data = data is not None
    if y is None or isinstance(x, str) != has_data or isinstance(y, str) != has_data:
        raise OlseduError(
            'Give two sequences, or two names and the data: ("wt", "mpg", data=cars).'
        )
    if has_data:
        x_name, y_name, table = x, y, as_table(data, [x, y])
        reject_totals_row(data, table[y])
    else:
        x_name, y_name = _get_series_name(x, "x"), _get_series_name(y, "y")
        if x_name == y_name:
            x_name, y_name = "x", "y"
        table = create_table({x_name: x, y_name: y})
    variables = {name: v.to_numeric() for name, v in extract_variables(table).items()}
    formula = create_line_formula(x_name, y_name)
    return ModelSpec(formula, variables, warnings=get_source_notes(data))


def create_line_formula(x_name: str, y_name: str) -> ModelFormula:
    predictor, response = create_column_node(x_name, x_name), create_column_node(y_name, y_name)
    return ModelFormula(f"{quote_name(y_name)} ~ {quote_name(x_name)}", response, [(predictor,)])


def create_column_spec(variable: Variable) -> ModelSpec:
    """Specify variable ~ 1, whose only coefficient is the mean."""
    response = create_column_node(variable.name, variable.name)
    formula = ModelFormula(f"{quote_name(variable.name)} ~ 1", response, [])
    return ModelSpec(formula, {variable.name: variable})


def _get_series_name(values: Any, default: str) -> str:
    name = getattr(values, "name", None) if is_library_object(values) else None
    return name if name and isinstance(name, str) else default


def create_formula_spec(
    source: str, data: Any, weights: Any, reference: Mapping[str, object] | None
) -> ModelSpec:
    if reference is not None and not isinstance(reference, Mapping):
        raise OlseduError('reference maps a column to its baseline, as in {"sex": "male"}.')
    columns = get_raw_columns(data)
    formula = read_formula(source, columns)
    names = formula.list_columns()
    table, response = as_table(data, names), names[0]
    reject_totals_row(data, table[response])
    if isinstance(weights, str):
        weights = _parse_weights(weights, data, response)
    elif weights is not None:
        weights = _wrap_weights(weights, {response: columns[response]})
    variables = extract_variables(table)
    return ModelSpec(formula, variables, weights, dict(reference or {}), get_source_notes(data))


def derive_spec(
    spec: ModelSpec, source: str | None, reference: Mapping[str, object] | None
) -> ModelSpec:
    """Specify another model of the same columns and rows, keeping the baselines that apply."""
    formula = spec.formula if source is None else read_formula(source, spec.variables)
    names = [*formula.list_predictor_columns(), *(node.label for node in formula.predictors)]
    baselines = {name: level for name, level in spec.reference.items() if name in names}
    return replace(spec, formula=formula, reference={**baselines, **(reference or {})})


def _parse_weights(source: str, data: Any, response: str) -> Weights:
    columns = dict.fromkeys(get_raw_columns(data))
    is_name = source in columns
    node = create_column_node(source, label=source) if is_name else parse_source(source, columns)
    # Reading the response too checks that the rows correspond.
    table = as_table(data, [response, *node.list_columns()])
    return Weights(node, extract_variables(table, node.list_columns()))


def _wrap_weights(values: Any, other_column: Mapping[str, Any]) -> Weights:
    variable = _convert_sequence(WEIGHTS_NAME, values, other_column)
    return Weights(create_column_node(WEIGHTS_NAME, WEIGHTS_NAME), {WEIGHTS_NAME: variable})


def _convert_sequence(name: str, values: Any, other_column: Mapping[str, Any]) -> Variable:
    """Return `values` as numbers, having checked that its rows match the other column's."""
    table = create_table({**other_column, name: values})
    return extract_variables(table, [name])[name].to_numeric()


def create_matrix_spec(X: Any, y: Any, weights: Any) -> ModelSpec:
    """Specify y on the columns of X as given, with no intercept added."""
    columns = _convert_matrix(X)
    names = [column.name for column in columns]
    if is_frame(X):
        first_column = {"X": get_raw_columns(X)[names[0]]}
    else:
        first_column = {"X": X if is_library_object(X) else columns[0].values}
    response = "y"
    while response in names:
        response += "_"
    variables = {v.name: v for v in [_convert_sequence(response, y, first_column), *columns]}
    if weights is not None:
        weights = _wrap_weights(weights, first_column)
    terms = [(create_column_node(name, label=name),) for name in names]
    text = f"{response} ~ {' + '.join(['0', *names])}"
    formula = ModelFormula(text, create_column_node(response), terms, False, is_design_matrix=True)
    return ModelSpec(formula, variables, weights, warnings=get_source_notes(X))


def _convert_matrix(X: Any) -> list[Variable]:
    if is_frame(X):
        limits.enforce_limit(len(get_raw_columns(X)), limits.MAX_COEFFICIENTS, "columns in X")
        if variables := extract_variables(as_table(X)):
            return [variable.to_numeric() for variable in variables.values()]
    matrix = _validate_matrix(np.asanyarray(X) if hasattr(X, "shape") else np.array(X, object))
    names = [f"x{number}" for number in range(1, matrix.shape[1] + 1)]
    if isinstance(matrix, np.ma.MaskedArray):
        table = create_table(dict(zip(names, matrix.T, strict=True)))
        columns = list(extract_variables(table).values())
    else:
        columns = list(map(wrap_array, names, _transpose_in_chunks(matrix), strict=True))
    columns = [column.to_numeric() for column in columns]
    # A leading column of ones is the intercept, and the predictors count from 1 after it.
    if columns[0].values.dtype.kind in "iufO" and (columns[0].values == 1).all():
        pairs = zip(columns, [INTERCEPT, *names], strict=False)
        columns = [replace(column, name=name) for column, name in pairs]
    return columns


def _validate_matrix(matrix: Array) -> Array:
    """Return a matrix within the limits. A flat sequence becomes one column."""
    if matrix.ndim == 1 and not any(hasattr(row, "__len__") for row in matrix[:1]):
        matrix = matrix[:, None]
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise OlseduError(
            f"X must be a matrix with at least one column and rows of equal length, "
            f"but it has {format_count(matrix.ndim, 'dimension')} and the shape {matrix.shape}."
        )
    limits.enforce_limit(len(matrix), limits.MAX_ROWS, "rows")
    limits.enforce_limit(matrix.shape[1], limits.MAX_COEFFICIENTS, "columns in X")
    limits.enforce_limit(matrix.size, limits.MAX_CELLS, "cells in X")
    return matrix


def _transpose_in_chunks(matrix: Array) -> Array:
    """Return a copy in which each column is contiguous. Each chunk stays in the cache."""
    transposed = np.empty(matrix.shape[::-1], matrix.dtype)
    chunk_rows = CHUNK_SIZE // matrix.shape[1]
    for start in range(0, len(matrix), chunk_rows):
        transposed[:, start : start + chunk_rows] = matrix[start : start + chunk_rows].T
    return transposed
