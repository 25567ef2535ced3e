"""New data for a fitted model, typed and coded as the fitted data were."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.data.category import format_level
from olsedu.data.frames import as_table, create_table, is_frame
from olsedu.data.label_lookup import find_level
from olsedu.data.variable import ALL_ROWS, Rows, Variable, extract_variables
from olsedu.formula.design import Design
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.rows import select_defined_rows
from olsedu.formula.warnings import ResultWarning, UnpredictedRows, get_source_notes
from olsedu.linalg.column import Column
from olsedu.table import ColumnMetadata, Table, as_array


@dataclass(frozen=True)
class NewRows:
    """New data, and the rows of X for those of them that are complete."""

    table: Table  # as given
    variables: Mapping[str, Variable]
    n: int
    rows: Rows
    X: list[Column]
    warnings: list[ResultWarning]


def encode_new_data(design: Design, new: Any) -> NewRows:
    """Code new data, or the fitted data if `new` is None, as rows of X."""
    formula = design.spec.formula
    names = formula.list_predictor_columns()
    if new is None:
        new = design.to_table()
    table = _convert_to_table(new, names)
    row_count = len(table) if table.columns else max(len(new), 1)
    given, fitted = extract_variables(table, names), design.spec.variables
    variables = {name: _align_variable(given[name], fitted[name]) for name in names}

    evaluator = Evaluator(variables, row_count, ALL_ROWS, design.evaluator.fitted_state)
    rows, warnings = select_defined_rows(evaluator, formula.predictors, UnpredictedRows)
    evaluator = evaluator.with_rows(rows)
    X = design.encode_rows(evaluator) if evaluator.selected_row_count else []
    given_table = Table({name: variable.to_array() for name, variable in given.items()})
    for name in names:
        given_table.metadata[name] = ColumnMetadata().with_label_of(fitted[name].metadata)
    return NewRows(
        given_table, variables, row_count, rows, X, [*get_source_notes(table), *warnings]
    )


def _convert_to_table(new: Any, names: list[str]) -> Table:
    """Accept a frame, values of the only predictor, or rows of all the predictors in order."""
    if is_frame(new):
        try:
            return as_table(new, names or None)
        except OlseduError as error:
            message = f"In the new data: {error} The model needs {format_list(names)}."
            raise OlseduError(message) from None
    if len(names) == 1:
        return create_table({names[0]: new})
    matrix = np.atleast_2d(as_array(new) if hasattr(new, "shape") else np.array(new, object))
    if matrix.shape[1:] != (len(names),):
        raise OlseduError(f"Give the new data as a dict or a frame, with {format_list(names)}.")
    return create_table(dict(zip(names, matrix.T, strict=True)))


def _align_variable(new: Variable, fitted: Variable) -> Variable:
    """Return a column of new data, typed as the fitted column was."""
    if fitted.levels is not None:
        return _align_levels(new, fitted, list(fitted.levels))
    if new.levels is not None and fitted.has_numeric_codes:
        labels = list(fitted.metadata.value_labels.values())
        return _align_levels(new, fitted, labels).to_codes()
    if new.levels is None and fitted.values.dtype == bool:
        if not np.isin(new.values[~new.missing], (0, 1)).all():
            raise OlseduError(f"{new.name} was TRUE or FALSE in the fit, so it must be here too.")
        return replace(new, values=new.values == 1)
    if fitted.has_numeric_codes:
        return replace(new.to_numeric(), metadata=fitted.metadata)
    return new.to_numeric()


def _align_levels(new: Variable, fitted: Variable, known_levels: list[str]) -> Variable:
    """Return a category that has the known levels first. A code stands for its value label."""
    texts = [format_level(value) for value in new.to_array()[~new.missing].tolist()]
    value_labels = fitted.metadata.value_labels
    level_by_text = {t: find_level(value_labels, known_levels, t) for t in dict.fromkeys(texts)}
    levels = list(dict.fromkeys([*known_levels, *level_by_text.values()]))
    index_by_level = {level: index for index, level in enumerate(levels)}
    codes = np.full(len(new), -1)
    codes[~new.missing] = [index_by_level[level_by_text[text]] for text in texts]
    return replace(fitted, values=codes, missing=new.missing, levels=levels)
