"""Tables that describe data before any fit: columns, groups and correlations."""

import math
from collections.abc import Sequence

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.data.variable import Variable, extract_variables
from olsedu.explain.notes import format_warnings
from olsedu.explain.tables import join_columns
from olsedu.formula.labels import ColumnLabels, append_unit
from olsedu.formula.warnings import get_source_notes, list_conversions
from olsedu.regression.correlation import compute_correlation_matrix
from olsedu.regression.descriptive import (
    QUANTILES,
    check_non_answers,
    compute_group_means,
    compute_statistics,
    count_rows,
)
from olsedu.table import ColumnMetadata, Record, Table


def describe_column(table: Table, variable: Variable, is_named: bool) -> Record | Table:
    """Describe `variable`, which is the only column of `table`."""
    title = ColumnLabels(table.metadata).format_column_axis(variable.name) if is_named else ""
    if variable.levels is None:
        notes = [*table.notes, *format_warnings(list_conversions([variable]))]
        return Record(compute_statistics(variable), title, notes)

    counts = np.bincount(variable.values[~variable.missing], minlength=len(variable.levels))
    shares = counts / max(int(counts.sum()), 1)
    columns: dict[str, object] = {"level": list(variable.levels), "n": counts, "share": shares}
    if variable.has_numeric_codes:
        code_by_level = {text: code for code, text in variable.metadata.value_labels.items()}
        columns["code"] = [code_by_level.get(level) for level in variable.levels]
    notes = [*table.notes, f"Missing: {variable.missing.sum():,}."]
    if variable.parse_error:
        notes.append(variable.parse_error)
    return Table(columns, title, notes)


def describe_table(table: Table) -> Table:
    variables = list(extract_variables(table).values())
    rows = [count_rows(v) if v.find_non_answers() else compute_statistics(v) for v in variables]
    columns: dict[str, object] = {"column": [variable.name for variable in variables]}
    labels = ColumnLabels(table.metadata)
    headings = [labels.format_column_axis(name) for name in table]
    if headings != table.columns:  # this overview is where a user finds the names to type
        columns["label"] = [h if h != name else "" for name, h in zip(table, headings, strict=True)]
    for key in ("n", "missing", "mean", "sd", *QUANTILES):
        columns[key] = [row.get(key, math.nan) for row in rows]
    if any(variable.levels for variable in variables):
        columns["levels"] = [float(len(v.levels)) if v.levels else math.nan for v in variables]
    numeric = [variable for variable in variables if variable.levels is None]
    warnings = [*list_conversions(variables), *check_non_answers(numeric)]
    doubts = [variable.parse_error for variable in variables if variable.parse_error]
    return Table(columns, notes=[*table.notes, *format_warnings(warnings), *doubts])


def build_group_table(table: Table, response: str, group_names: Sequence[str]) -> Table:
    variables = extract_variables(table)
    means = compute_group_means(variables, response, group_names)
    keys = Table({name: variables[name].to_array(means.first_rows) for name in group_names})
    for name in group_names:
        keys.metadata[name] = ColumnMetadata().with_label_of(variables[name].metadata)
    columns = {key: [row[key] for row in means.statistics] for key in means.statistics[0]}
    result = join_columns({}, keys, columns, [*get_source_notes(table), *means.warnings])
    labels = ColumnLabels(table.metadata)
    heading = append_unit(
        labels.format_column(response, in_sentence=True), labels.get_unit(response)
    )
    result.title = f"Mean of {heading} in each group"
    return result


def build_correlation_table(table: Table, skip_categories: bool, shows_counts: bool) -> Table:
    variables, warnings = list(extract_variables(table).values()), get_source_notes(table)
    if skip_categories:
        numeric = list(filter(_may_be_numeric, variables))
        warnings += check_non_answers(numeric)
        variables = [variable for variable in numeric if not variable.find_non_answers()]
    if not variables:
        message = "The data have no numeric columns to correlate."
        raise OlseduError(" ".join([message, *format_warnings(warnings)]))
    matrix = compute_correlation_matrix([variable.to_numeric() for variable in variables])
    names = [variable.name for variable in variables]
    values = Table(dict(zip(names, matrix.row_counts if shows_counts else matrix.r, strict=True)))
    result = join_columns({"column": names}, values, {}, warnings + matrix.warnings)
    labels = ColumnLabels(table.metadata)
    result.row_labels = {name: labels.format_column(name) for name in names}
    result.column_labels = dict(zip(result.columns[1:], result.row_labels.values(), strict=True))
    return result


def _may_be_numeric(variable: Variable) -> bool:
    """A column with a doubt is included, so that the doubt is raised."""
    has_ordered_codes = variable.has_numeric_codes and not variable.is_nominal
    return variable.levels is None or variable.parse_error is not None or has_ordered_codes
