"""The requirements that a scene lists in NEEDS. Each check returns why a fit fails, or None."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from math import isnan

import numpy as np

from olsedu.core.text import format_count, format_list
from olsedu.video.model_terms import count_values, find_interaction
lazy from olsedu.api.fit import Fit

MAX_RESAMPLED_ROWS = 100_000
MAX_COEFFICIENTS, MAX_GROUPS = 5, 8  # with more, the text is too small to read
MAX_CONTROL_COLUMNS = 5  # each has a row of a table
MAX_MODAL_SHARE = 0.98  # of the rows that have a column's most frequent value


def predictors(fit: Fit) -> list[str]:
    """Return the terms other than the intercept."""
    return [term for j, term in enumerate(fit.terms) if j != fit.model.constant_column]


def adjustable(fit: Fit) -> str | None:
    """Return the first term that can change while all the others are held fixed."""
    terms = predictors(fit)
    variables = {term: _find_variables(fit, term) for term in terms}
    for term in terms:
        if all(variables[term].isdisjoint(variables[other]) for other in terms if other != term):
            return term
    return None


def _find_variables(fit: Fit, term: str) -> set[str]:
    """Return the columns of the data whose names occur in `term`."""
    variables = set()
    for column in fit.data.columns:
        pattern = rf"(?<![\w.]){re.escape(column)}"
        if column not in fit.levels:  # in a dummy's name, the level follows with no separator
            pattern += r"(?![\w.])"
        if re.search(pattern, term):
            variables.add(column)
    return variables


def find_unmet_requirement(fit: Fit, requirements: Iterable[str]) -> str | None:
    """Return the reason from the first check that `fit` fails, or None if it passes all."""
    for requirement in requirements:
        if reason := REQUIREMENT_CHECKS[requirement](fit):
            return reason
    return _check_float_range(fit)


def _check_float_range(fit: Fit) -> str | None:
    """Every scene requires values that stay distinct as floats, and whose squares are finite."""
    columns = [(fit.response, fit.y, bool(fit.tss))]
    for j, term in enumerate(fit.terms):
        varies = j != fit.model.constant_column and not isnan(fit.coef[term])
        columns.append((term, fit.X[:, j], varies))
    for name, values, varies in columns:
        magnitude = np.abs(values).max()
        if magnitude and not 1e-70 < magnitude < 1e70:
            problem = "too large" if magnitude > 1 else "too small"
            return f"the values of {name} are {problem}; rescale them"
        if varies and fit.has_intercept and np.ptp(values) < 1e-12 * magnitude:
            return f"{name} varies only in its last digits; subtract a constant from it"
    return None


def _describe_predictors(fit: Fit) -> str:
    terms = predictors(fit)
    description = f"this model has {format_count(len(terms), 'predictor')}"
    if terms:
        description += f" ({format_list(terms)})"
    return description


def _check_coefficients_defined(fit: Fit) -> str | None:
    undefined_terms = [term for term in fit.terms if isnan(fit.coef[term])]
    if undefined_terms:
        names = format_list(undefined_terms)
        return f"{names} has no coefficient, being constant or redundant; leave it out"
    return None


def _check_unweighted(fit: Fit) -> str | None:
    return None if fit.weights is None else "it draws every row alike; fit without weights"


def _check_intercept(fit: Fit) -> str | None:
    return (
        _check_constant_column(fit) if fit.has_intercept else "it needs a model with an intercept"
    )


def _check_constant_column(fit: Fit) -> str | None:
    is_valid = not fit.has_intercept or (fit.X[:, 0] == 1).all()
    return None if is_valid else "the constant column of X must come first, and hold ones"


def _check_response_varies(fit: Fit) -> str | None:
    return None if fit.tss and np.ptp(fit.y) else f"{fit.response} does not vary"


def _check_any_predictor(fit: Fit) -> str | None:
    return None if predictors(fit) else 'it needs a predictor, as in "y ~ x"'


def _check_one_predictor(fit: Fit) -> str | None:
    if len(predictors(fit)) != 1:
        return f'it needs one predictor, as in "y ~ x", and {_describe_predictors(fit)}'
    return _check_constant_column(fit)


def _check_two_predictors(fit: Fit) -> str | None:
    if len(predictors(fit)) != 2:
        return f'it needs two predictors, as in "y ~ x + z", and {_describe_predictors(fit)}'
    return None


def _check_control(fit: Fit) -> str | None:
    if len(predictors(fit)) < 2:
        actual = _describe_predictors(fit)
        return f'it needs a predictor and a control, as in "y ~ x + z", and {actual}'
    return None if adjustable(fit) else "no term can change while the others are held fixed"


def _check_control_count(fit: Fit) -> str | None:
    column_count = len(predictors(fit)) - 1
    if column_count > MAX_CONTROL_COLUMNS:
        return f"it shows at most {MAX_CONTROL_COLUMNS} controls or dummies, not {column_count}"
    return None


def _check_interaction(fit: Fit) -> str | None:
    interaction = find_interaction(fit)
    if interaction is None:
        return (
            'it needs two variables and their product, as in "y ~ x * z", '
            "where x is a number or has two levels"
        )
    level_count = len(interaction.moderator.columns) + 1
    if level_count > MAX_CONTROL_COLUMNS + 1:
        return f"it shows at most {MAX_CONTROL_COLUMNS + 1} groups, not {level_count}"
    return None


def _check_groups(fit: Fit) -> str | None:
    dummies = fit.X[:, 1:]
    are_dummies = np.isin(dummies, (0, 1)).all() and dummies.sum(axis=1).max() == 1
    # A numeric 0/1 column is not in fit.levels, and has two levels.
    level_counts = [len(levels) for levels in fit.levels.values()] or [2]
    if not are_dummies or level_counts != [len(fit.terms)]:
        return 'it needs one category and nothing else, as in "y ~ group" or "y ~ factor(x)"'
    if len(fit.terms) > MAX_GROUPS:
        return f"it shows at most {MAX_GROUPS} groups, and this model has {len(fit.terms)}"
    return None


def _check_coefficient_count(fit: Fit) -> str | None:
    if len(fit.terms) > MAX_COEFFICIENTS:
        return f"it shows at most {MAX_COEFFICIENTS} coefficients, not {len(fit.terms)}"
    return None


def _check_resampling(fit: Fit) -> str | None:
    if fit.nobs > MAX_RESAMPLED_ROWS:
        return f"it fits hundreds of samples, so it takes {MAX_RESAMPLED_ROWS:,} rows at most"
    return None if fit.ssr else "the fit is perfect, so every sample would give the same line"


def _check_imperfect_fit(fit: Fit) -> str | None:
    return None if fit.ssr else "the fit is perfect, so it has no residuals to show"


def _check_value_count(min_count: int, fit: Fit) -> str | None:
    value_count = count_values(fit, -1)
    if value_count < min_count:
        actual = f"{fit.terms[-1]} has {value_count}"
        return f"it needs a predictor with {min_count} values or more, and {actual}"
    return None


def _check_row_count(min_count: int, fit: Fit) -> str | None:
    if fit.nobs < min_count:
        return f"it needs {min_count} rows or more, and this model has {fit.nobs}"
    return None


def _check_standard_error(fit: Fit) -> str | None:
    term = fit.terms[-1]
    return f"the standard error of {term} is undefined" if isnan(fit.std_error[term]) else None


def _check_small_samples_vary(fit: Fit) -> str | None:
    for name, values in (fit.terms[-1], fit.X[:, -1]), (fit.response, fit.y):
        modal_count = np.unique_counts(values).counts.max()
        if modal_count > MAX_MODAL_SHARE * fit.nobs:
            return (
                f"{modal_count:,} of the {fit.nobs:,} rows have the same {name}, "
                "so most small samples would not vary"
            )
    return None


REQUIREMENT_CHECKS: dict[str, Callable[[Fit], str | None]] = {
    "predictor": _check_any_predictor,
    "one predictor": _check_one_predictor,
    "two predictors": _check_two_predictors,
    "control": _check_control,
    "few controls": _check_control_count,
    "interaction": _check_interaction,
    "groups": _check_groups,
    "few coefficients": _check_coefficient_count,
    "coefficients": _check_coefficients_defined,
    "intercept": _check_intercept,
    "unweighted": _check_unweighted,
    "varying response": _check_response_varies,
    "resampling": _check_resampling,
    "imperfect fit": _check_imperfect_fit,
    "three values": partial(_check_value_count, 3),
    "five values": partial(_check_value_count, 5),
    "three rows": partial(_check_row_count, 3),
    "ten rows": partial(_check_row_count, 10),
    "standard error": _check_standard_error,
    "small samples": _check_small_samples_vary,
}
