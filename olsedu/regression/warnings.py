"""What is unusual about a fit, as typed records. `explain/notes.py` words them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from olsedu.core.reals import to_float
from olsedu.formula.warnings import ResultWarning
from olsedu.regression.covariance import RobustKind
from olsedu.regression.model import LinearModel
from olsedu.regression.variation import compute_variance_inflation

MAX_VARIANCE_INFLATION = 1000  # the other columns then explain 99.9% of a column


@dataclass(frozen=True)
class ColumnRelation:
    """term = Σ multiplier × other term. The column of ones has the name None."""

    term: str
    combination: Sequence[tuple[Fraction, str | None]]


@dataclass(frozen=True)
class RedundantColumn(ResultWarning):
    relation: ColumnRelation
    constant_value: Fraction | None  # if the column does not vary


@dataclass(frozen=True)
class NearCollinearity(ResultWarning):
    terms: Sequence[str]
    variance_inflation: Fraction  # the largest among the terms


class NoResidualDegrees(ResultWarning):
    """There are as many coefficients as rows."""


class PerfectFit(ResultWarning):
    """Every residual is zero, or only rounding."""


@dataclass(frozen=True)
class UndefinedRobustErrors(ResultWarning):
    robust_kind: RobustKind


class ZeroRobustError(ResultWarning):
    """Every row that bears on some coefficient has a zero residual."""


@dataclass(frozen=True)
class ConstantResponse(ResultWarning):
    response: str


@dataclass(frozen=True)
class UncentredRSquared(ResultWarning):
    response: str


@dataclass(frozen=True)
class CoefficientOutOfRange(ResultWarning):
    term: str
    value: Fraction


class NoSlopes(ResultWarning):
    """The model has nothing for F to test."""


@dataclass(frozen=True)
class SingularRobustCovariance(ResultWarning):
    robust_kind: RobustKind


class DevianceOutOfRange(ResultWarning):
    """SSR is too large or too small for a float."""


@dataclass(frozen=True)
class FullLeverageRows(ResultWarning):
    row_count: int


class UndefinedLeaveOneOut(ResultWarning):
    """Without any one row, no degrees of freedom are left."""


@dataclass(frozen=True)
class ClassicalAnova(ResultWarning):
    robust_kind: RobustKind


@dataclass(frozen=True)
class ImpliedRestrictions(ResultWarning):
    restriction_count: int


@dataclass(frozen=True)
class RoundedStatistics(ResultWarning):
    """The statistics as given are impossible, but those of a perfect fit round to them."""

    r: Fraction


@dataclass(frozen=True)
class OmittedStatistic(ResultWarning):
    """A summary lacks the sum of squares of y."""

    name: str


def get_relation(model: LinearModel, k: int) -> ColumnRelation:
    """Return redundant column k in terms of the earlier ones."""
    combination = [
        (multiplier, model.terms[j] if model.design.column_parts[j] else None)
        for j, multiplier in enumerate(model.estimates.solution.relations[k])
        if multiplier
    ]
    return ColumnRelation(model.terms[k], combination)


def get_redundant_column(model: LinearModel, k: int) -> RedundantColumn:
    multipliers = model.estimates.solution.relations[k]
    is_constant = all(j == model.constant_column for j, c in enumerate(multipliers) if c)
    constant_value = model.design.X[k].get_value(0) if is_constant else None
    return RedundantColumn(get_relation(model, k), constant_value)


def list_model_warnings(model: LinearModel) -> list[ResultWarning]:
    """Return the warnings that accompany every result: the data's, and then the fit's."""
    return [*model.design.warnings, *iter_fit_warnings(model)]


def iter_fit_warnings(model: LinearModel) -> Iterator[ResultWarning]:
    if not model.design.has_y_squares:
        return
    for k in model.estimates.solution.relations:
        yield get_redundant_column(model, k)
    yield from _check_collinearity(model)
    yield from _check_standard_errors(model)
    if not model.variation.tss:
        yield ConstantResponse(model.response)
    elif not model.has_intercept:
        yield UncentredRSquared(model.response)
    for term, coefficient in zip(model.terms, model.estimates.beta, strict=True):
        if _is_out_of_range(coefficient):
            yield CoefficientOutOfRange(term, coefficient)


def _check_collinearity(model: LinearModel) -> Iterator[ResultWarning]:
    if model.variation.df_model < 2:
        return
    estimates = model.estimates
    factors = {j: compute_variance_inflation(estimates, j) for j in estimates.kept_columns}
    terms = [model.terms[j] for j, factor in factors.items() if factor >= MAX_VARIANCE_INFLATION]
    if terms:
        yield NearCollinearity(terms, max(factors.values()))


def _check_standard_errors(model: LinearModel) -> Iterator[ResultWarning]:
    if not model.variation.df_residual:
        yield NoResidualDegrees()
    elif not model.variation.ssr:
        yield PerfectFit()
    elif model.robust_kind:
        errors = model.covariance.standard_errors
        if errors is None:
            yield UndefinedRobustErrors(model.robust_kind)
        elif not all(errors[j] for j in model.estimates.kept_columns):
            yield ZeroRobustError()


def _is_out_of_range(value: Fraction) -> bool:
    return value != 0 and not 0 < abs(to_float(value)) < math.inf


def list_overall_warnings(model: LinearModel) -> list[ResultWarning]:
    """Return the model's warnings, and those about F and the deviance."""
    warnings = list_model_warnings(model)
    if not model.design.has_y_squares:
        return warnings
    variation = model.variation
    if not variation.df_model:
        warnings.append(NoSlopes())
    elif model.robust_kind and _has_errors_but_no_f(model):
        warnings.append(SingularRobustCovariance(model.robust_kind))
    if _is_out_of_range(variation.ssr):
        warnings.append(DevianceOutOfRange())
    return warnings


def _has_errors_but_no_f(model: LinearModel) -> bool:
    has_errors = model.variation.ssr != 0 and model.covariance.standard_errors is not None
    return has_errors and math.isnan(model.inference.f_statistic)


def list_influence_warnings(model: LinearModel) -> list[ResultWarning]:
    """Return the model's warnings, and those about the figures for each row."""
    warnings, df_residual = list_model_warnings(model), model.variation.df_residual
    full_leverage_count = int((model.influence.leverage == 1).sum())
    if df_residual and full_leverage_count:
        warnings.append(FullLeverageRows(full_leverage_count))
    if df_residual == 1:
        warnings.append(UndefinedLeaveOneOut())
    return warnings


def list_anova_warnings(model: LinearModel) -> list[ResultWarning]:
    warnings = list_model_warnings(model)
    if model.robust_kind:
        warnings.append(ClassicalAnova(model.robust_kind))
    return warnings
