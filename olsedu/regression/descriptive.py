"""Descriptive statistics: one column's, and a mean for each group."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.data.variable import ALL_ROWS, Variable, find_complete_rows
from olsedu.formula.design import Design
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.functions.factors import convert_to_category
from olsedu.formula.rows import select_defined_rows
from olsedu.formula.tree import create_column_node
from olsedu.formula.warnings import ResultWarning, list_conversions
from olsedu.linalg.column import ONE, Column
from olsedu.linalg.gram import compute_gram_matrix
from olsedu.regression.correlation import PairColumn

QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}


@dataclass(frozen=True)
class UndeclaredNonAnswers(ResultWarning):
    """An overview has no figures for these variables."""

    variables: Sequence[Variable]


@dataclass(frozen=True)
class GroupMeans:
    first_rows: Array  # the index in the table of one row of each group
    statistics: list[dict[str, float]]  # n, mean and sd
    warnings: list[ResultWarning]


def summarise_column(x: Column, name: str = "") -> PairColumn:
    (n, total), (_, squares) = compute_gram_matrix([Column.from_constant(ONE, len(x)), x])
    return PairColumn(name, x, total, squares - total**2 / n)


def summarise_response(design: Design) -> PairColumn:
    return summarise_column(design.y, design.spec.formula.response.label)


def compute_mean_and_sd(x: Column) -> dict[str, float]:
    column = summarise_column(x)
    return {"mean": to_float(column.mean), "sd": to_float(column.sd) if len(x) > 1 else math.nan}


def compute_z_scores(design: Design) -> Array:
    """Return the response's Z-score in each row of the data, with nan where there is none."""
    z_scores = np.full(design.input_row_count, np.nan)
    if design.n > 1:
        z_scores[design.evaluator.rows] = summarise_response(design).compute_z_scores()
    return z_scores


def count_rows(variable: Variable) -> dict[str, float]:
    missing_count = int(variable.missing.sum())
    return {"n": len(variable) - missing_count, "missing": missing_count}


def compute_statistics(variable: Variable) -> dict[str, float]:
    """Return the row counts and, for numbers, the mean, sd and quartiles."""
    statistics = count_rows(variable)
    if variable.levels is None and statistics["n"]:
        x = variable.to_column(find_complete_rows([variable]))
        quantiles = np.quantile(x.to_floats(), list(QUANTILES.values())).tolist()
        statistics |= compute_mean_and_sd(x) | dict(zip(QUANTILES, quantiles, strict=True))
    return statistics


def check_non_answers(variables: Iterable[Variable]) -> list[ResultWarning]:
    affected = [variable for variable in variables if variable.find_non_answers()]
    return [UndeclaredNonAnswers(affected)] if affected else []


def compute_group_means(
    variables: Mapping[str, Variable], response: str, group_names: Sequence[str]
) -> GroupMeans:
    evaluator = Evaluator(variables, len(variables[response]), ALL_ROWS)
    group_nodes = [create_column_node(name) for name in group_names]
    rows, warnings = select_defined_rows(evaluator, [create_column_node(response), *group_nodes])
    evaluator, values = evaluator.with_rows(rows), variables[response].to_column(rows)
    if not group_names or not len(values):
        raise OlseduError("Means by group need a column to group by, and a complete row.")

    operands = (evaluator.evaluate_node(node, ignore_parse_error=True) for node in group_nodes)
    groups = _split_into_groups([convert_to_category(operand).codes for operand in operands])
    return GroupMeans(
        evaluator.row_indexes[[group[0] for group in groups]],
        [{"n": len(group)} | compute_mean_and_sd(values.select_rows(group)) for group in groups],
        warnings + list_conversions([variables[response].to_numeric()]),
    )


def _split_into_groups(codes: Sequence[Array]) -> list[Array]:
    """Return the rows of each combination of codes, in sorted order."""
    order = np.lexsort(codes[::-1])
    is_boundary = np.logical_or.reduce([c[order][1:] != c[order][:-1] for c in codes])
    limits.enforce_limit(int(is_boundary.sum()) + 1, limits.MAX_LEVELS**2, "groups")
    return np.split(order, np.flatnonzero(is_boundary) + 1)
