"""Predictions for new rows, with their intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.formula.new_data import NewRows, encode_new_data
from olsedu.formula.warnings import ResultWarning
from olsedu.linalg.column import ONE, Column
from olsedu.linalg.combination import combine_columns
from olsedu.regression.distributions import DEFAULT_LEVEL, compute_t_critical
from olsedu.regression.model import LinearModel
from olsedu.regression.warnings import ColumnRelation, get_relation, iter_fit_warnings

RELATION_TOLERANCE = 1e-9  # relative to the size of the relation's terms


class IntervalKind(StrEnum):
    CONFIDENCE = "confidence"  # for the mean of y
    PREDICTION = "prediction"  # for one new case


@dataclass(frozen=True)
class ViolatedRelation(ResultWarning):
    relation: ColumnRelation
    row_count: int


@dataclass(frozen=True)
class Extrapolation(ResultWarning):
    column: str
    minimum: float
    maximum: float
    row_count: int


@dataclass(frozen=True)
class ImpossibleProbabilities(ResultWarning):
    response: str
    row_count: int


@dataclass(frozen=True)
class Prediction:
    """Each array has an entry for every new row. The bounds are nan if there is no interval."""

    new_rows: NewRows
    interval: IntervalKind | None
    fitted: Array
    lower: Array
    upper: Array
    warnings: list[ResultWarning]


def parse_interval(interval: object, level: float) -> IntervalKind | None:
    if interval is None or interval == "none":
        if level != DEFAULT_LEVEL:
            raise OlseduError(
                f"level={level!r} needs an interval. Add interval='confidence' or 'prediction'."
            )
        return None
    if not isinstance(interval, str) or interval not in IntervalKind:
        raise OlseduError(f"interval must be 'confidence' or 'prediction', not {interval!r}.")
    return IntervalKind(interval)


@np.errstate(all="ignore")
def compute_prediction(
    model: LinearModel, new: object, interval: IntervalKind | None, level: float
) -> Prediction:
    """Return ŷ = x′β for each row of `new` and, if there is an interval, ŷ ± t* × SE."""
    new_rows = encode_new_data(model.design, new)
    fitted, margins = np.full((2, new_rows.n), np.nan)
    warnings: list[ResultWarning] = []
    if new_rows.X:
        fitted[new_rows.rows] = combine_columns(new_rows.X, [model.estimates.beta])[0]
        for k, is_violated in _find_violated_relations(model, new_rows.X).items():
            fitted[np.arange(new_rows.n)[new_rows.rows][is_violated]] = np.nan
            warnings.append(ViolatedRelation(get_relation(model, k), int(is_violated.sum())))
    if interval:
        critical = compute_t_critical(level, model.variation.df_residual)
        if new_rows.X:
            margins[new_rows.rows] = critical * _compute_errors(model, new_rows.X, interval)
        if model.covariance.standard_errors is None:
            warnings += iter_fit_warnings(model)

    warnings += new_rows.warnings
    if model.design.has_rows:
        warnings += _check_extrapolation(model, new_rows)
        warnings += _check_probabilities(model, fitted)
    warnings += [warning for warning in model.design.warnings if warning not in warnings]
    return Prediction(new_rows, interval, fitted, fitted - margins, fitted + margins, warnings)


def compute_new_leverage(model: LinearModel, X: list[Column]) -> Array:
    """Return the variance of x′β over σ² for each new row. Classically it is x′(X′X)⁻¹x."""
    return model.covariance.compute_variance_ratios(model.basis.transform_rows(X))


def _compute_errors(model: LinearModel, X: list[Column], interval: IntervalKind) -> Array:
    variance_ratios = compute_new_leverage(model, X)
    if interval is IntervalKind.PREDICTION:
        variance_ratios += 1  # a new case also has its own error, of variance σ²
    return np.asarray(model.variation.sigma * np.sqrt(variance_ratios))


def is_zero_one(column: Column) -> bool:
    """Return whether the column holds both 0 and 1, and nothing else."""
    values = column.to_floats()
    return bool(((values == 0) | (values == 1)).all() and values.min() < values.max())


def _find_violated_relations(model: LinearModel, X: list[Column]) -> dict[int, Array]:
    """The data say nothing about rows where a redundant column stops following the others."""
    violations = {}
    for k, combination in model.estimates.solution.relations.items():
        columns, multipliers = X[: k + 1], [*(-c for c in combination), ONE]
        terms = (x * Fraction(c) for x, c in zip(columns, multipliers, strict=True))
        magnitudes = sum(np.abs(term.to_floats()) for term in terms)
        noise = max(column.noise for column in model.design.X[: k + 1])
        differences = combine_columns(columns, [multipliers])[0]
        is_violated = np.abs(differences) > (RELATION_TOLERANCE + 10 * noise) * magnitudes
        if is_violated.any():
            violations[k] = is_violated
    return violations


def _check_extrapolation(model: LinearModel, new_rows: NewRows) -> Iterator[ResultWarning]:
    for name, variable in new_rows.variables.items():
        fitted_variable = model.design.spec.variables[name]
        if fitted_variable.levels is not None or not new_rows.X:
            continue
        fitted_values = fitted_variable.to_floats(model.design.evaluator.rows)
        minimum, maximum = np.fmin.reduce(fitted_values), np.fmax.reduce(fitted_values)
        values = variable.to_floats(new_rows.rows)
        outside_count = int(((values < minimum) | (values > maximum)).sum())
        if outside_count:
            yield Extrapolation(name, float(minimum), float(maximum), outside_count)


def _check_probabilities(model: LinearModel, fitted: Array) -> Iterator[ResultWarning]:
    outside_count = int(((fitted < 0) | (fitted > 1)).sum())
    if outside_count and is_zero_one(model.design.y):
        yield ImpossibleProbabilities(model.response, outside_count)
