"""Each trace of a fit by its name. The help and the errors that list them are made from FIGURES."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from olsedu.core.errors import MAX_MATCHED_LENGTH, OlseduError, create_unknown_name_error
from olsedu.core.text import format_list
from olsedu.document.steps import Step, Steps
from olsedu.formula.labels import DesignLabels
from olsedu.formula.warnings import ResultWarning
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.model import LinearModel
from olsedu.regression.prediction import IntervalKind, compute_prediction
from olsedu.regression.warnings import (
    list_anova_warnings,
    list_influence_warnings,
    list_model_warnings,
    list_overall_warnings,
)
lazy from olsedu.explain.equations import format_fitted_equation
lazy from olsedu.explain.traces import coefficients, f_test, variation
lazy from olsedu.explain.traces.anova import trace_anova
lazy from olsedu.explain.traces.conclusion import collect_steps
lazy from olsedu.explain.traces.covariance import trace_vcov
lazy from olsedu.explain.traces.descent import trace_gradient_descent
lazy from olsedu.explain.traces.gram_schmidt import trace_gram_schmidt
lazy from olsedu.explain.traces.influence import (
    trace_cooks_distance,
    trace_hat_matrix,
    trace_leverage,
)
lazy from olsedu.explain.traces.line import trace_line
lazy from olsedu.explain.traces.matrix import trace_matrix_form
lazy from olsedu.explain.traces.partial import trace_partial
lazy from olsedu.explain.traces.prediction import trace_prediction
lazy from olsedu.explain.traces.raw_sums import trace_raw_sums
lazy from olsedu.explain.traces.row_tables import find_row
lazy from olsedu.explain.traces.summary_statistics import trace_summary_line
lazy from olsedu.explain.traces.vif import trace_vif


class ArgumentKind(StrEnum):
    """What a figure takes as `of`. The value heads its group in the list of figures."""

    NONE = "For the whole model"
    TERM = 'For one term, as in steps("t", "wt")'
    OPTIONAL_TERM = 'For every term, or for one, as in steps("vif", "wt")'
    OPTIONAL_ROW = 'For every row, or for one by its number, as in steps("leverage", 3)'
    NEW_ROW = 'For one new row, as in steps("prediction", {"wt": 3})'


@dataclass(frozen=True)
class TraceRequest:
    """The arguments of `Fit.steps`."""

    model: LinearModel
    of: object
    level: float

    @property
    def term_index(self) -> int:
        return _find_term(self.model, self.of)

    @property
    def optional_term_index(self) -> int | None:
        return None if self.of is None else self.term_index

    @property
    def optional_row_index(self) -> int | None:
        return None if self.of is None else find_row(self.model.design, self.of)


@dataclass(frozen=True)
class Figure:
    """A figure that can be traced. `trace` is a lambda, so that its module loads on first use."""

    description: str
    trace: Callable[[TraceRequest], Iterator[Step] | Steps]  # a Steps has its own conclusion
    argument: ArgumentKind = ArgumentKind.NONE
    takes_level: bool = False


FIGURES = {
    "line": Figure(
        "the slope and the intercept, from the deviations",
        lambda r: _conclude_with_equation(r.model, _trace_line(r.model)),
    ),
    "matrix": Figure(
        "the coefficients, from the normal equations",
        lambda r: _conclude_with_equation(r.model, trace_matrix_form(r.model)),
    ),
    "raw_sums": Figure(
        "the slope and the intercept, from Σx, Σy, Σx² and Σxy",
        lambda r: _conclude_with_equation(r.model, trace_raw_sums(r.model)),
    ),
    "gram_schmidt": Figure(
        "the coefficients, from orthogonal columns",
        lambda r: _conclude_with_equation(r.model, trace_gram_schmidt(r.model)),
    ),
    "gradient_descent": Figure(
        "the coefficients, by iteration",
        lambda r: _conclude_with_equation(r.model, trace_gradient_descent(r.model)),
    ),
    "ssr": Figure("the sum of squared residuals", lambda r: variation.trace_ssr(r.model)),
    "sigma": Figure("the residual standard deviation", lambda r: variation.trace_sigma(r.model)),
    "r_squared": Figure("R²", lambda r: variation.trace_r_squared(r.model)),
    "adj_r_squared": Figure("adjusted R²", lambda r: variation.trace_adj_r_squared(r.model)),
    "f": Figure("F, for all the slopes together", lambda r: f_test.trace_f_statistic(r.model)),
    "f_p_value": Figure("the p-value of that F", lambda r: f_test.trace_f_p_value(r.model)),
    "log_lik": Figure("the log-likelihood", lambda r: variation.trace_log_likelihood(r.model)),
    "aic": Figure("Akaike's information criterion", lambda r: variation.trace_aic(r.model)),
    "bic": Figure("the Bayesian information criterion", lambda r: variation.trace_bic(r.model)),
    "anova": Figure(
        "the ANOVA table",
        lambda r: _conclude_with_notes(trace_anova(r.model), list_anova_warnings(r.model)),
    ),
    "vcov": Figure("the covariance matrix of the coefficients", lambda r: trace_vcov(r.model)),
    "hat_matrix": Figure("H, which turns y into ŷ", lambda r: trace_hat_matrix(r.model)),
    "std_error": Figure(
        "the coefficient's standard error",
        lambda r: coefficients.trace_std_error(r.model, r.term_index),
        ArgumentKind.TERM,
    ),
    "t": Figure(
        "its t statistic",
        lambda r: coefficients.trace_t_value(r.model, r.term_index),
        ArgumentKind.TERM,
    ),
    "p_value": Figure(
        "its two-sided p-value",
        lambda r: coefficients.trace_p_value(r.model, r.term_index),
        ArgumentKind.TERM,
    ),
    "interval": Figure(
        "its confidence interval",
        lambda r: coefficients.trace_interval(r.model, r.term_index, r.level),
        ArgumentKind.TERM,
        takes_level=True,
    ),
    "partial": Figure(
        "the coefficient, by partialling out the other columns",
        lambda r: _conclude_with_equation(r.model, trace_partial(r.model, r.optional_term_index)),
        ArgumentKind.OPTIONAL_TERM,
    ),
    "vif": Figure(
        "the variance inflation factor",
        lambda r: trace_vif(r.model, r.optional_term_index),
        ArgumentKind.OPTIONAL_TERM,
    ),
    "leverage": Figure(
        "the leverage",
        lambda r: trace_leverage(r.model, r.optional_row_index),
        ArgumentKind.OPTIONAL_ROW,
    ),
    "cooks_distance": Figure(
        "Cook's distance",
        lambda r: _conclude_with_notes(
            trace_cooks_distance(r.model, r.optional_row_index), list_influence_warnings(r.model)
        ),
        ArgumentKind.OPTIONAL_ROW,
    ),
    "prediction": Figure(
        "the prediction, with the interval for one new case",
        lambda r: _trace_new_row(r, IntervalKind.PREDICTION),
        ArgumentKind.NEW_ROW,
        takes_level=True,
    ),
    "confidence": Figure(
        "the prediction, with the interval for the mean there",
        lambda r: _trace_new_row(r, IntervalKind.CONFIDENCE),
        ArgumentKind.NEW_ROW,
        takes_level=True,
    ),
}
ROW_FIGURES = [name for name, figure in FIGURES.items() if figure.argument is ArgumentKind.NEW_ROW]
LEVEL_FIGURES = [name for name, figure in FIGURES.items() if figure.takes_level]
TERM_ARGUMENTS = (ArgumentKind.TERM, ArgumentKind.OPTIONAL_TERM)
COEFFICIENT_NAMES = ("slope", "intercept", "coef")
SYNONYMS = {"se": "std_error", "p": "p_value", "r2": "r_squared", "deviance": "ssr"}
SYNONYMS |= {"hat": "leverage", "cooksd": "cooks_distance", "fwl": "partial", "qr": "gram_schmidt"}
# Names that could mean either of two figures.
AMBIGUOUS_NAMES = dict.fromkeys(["ci", "confint", "conf_int"], ("interval", "confidence"))


def trace_figure(model: LinearModel, figure: str | None, of: object, level: float) -> Steps:
    """Trace `figure`, or the model's own method. `of` is a term or a new row."""
    name = _resolve_name(model, figure)
    _validate_arguments(name, of, level)
    steps = FIGURES[name].trace(TraceRequest(model, of, level))
    if isinstance(steps, Steps):
        return steps
    return collect_steps(steps, list_model_warnings(model), list_overall_warnings(model))


def describe_figures() -> str:
    """Return a line for each figure, grouped by the argument that it takes."""
    width = max(map(len, FIGURES))
    lines = []
    for argument in ArgumentKind:
        lines.append(f"{argument}:")
        for name, figure in FIGURES.items():
            if figure.argument is argument:
                suffix = " (takes a level)" if figure.takes_level else ""
                lines.append(f"  {name:{width}}  {figure.description}{suffix}")
    return "\n".join(lines)


def _resolve_name(model: LinearModel, figure: str | None) -> str:
    if not figure:
        return "line" if model.estimates.is_closed_form else "matrix"
    name = str(figure).lower().replace("-", "_")
    if name in COEFFICIENT_NAMES:
        return "line" if model.is_line else "matrix"
    if SYNONYMS.get(name, name) not in FIGURES:
        raise _create_unknown_figure_error(name)
    return SYNONYMS.get(name, name)


def _create_unknown_figure_error(name: str) -> OlseduError:
    message = f"There is no figure named {name!r}."
    matches = AMBIGUOUS_NAMES.get(name) or get_close_matches(name[:MAX_MATCHED_LENGTH], FIGURES, 1)
    if matches:
        message += f" Did you mean {format_list(map(repr, matches), 'or')}?"
    return OlseduError(f"{message}\n{describe_figures()}")


def _validate_arguments(name: str, of: object, level: float) -> None:
    if of is not None and FIGURES[name].argument is ArgumentKind.NONE:
        names = [other for other in FIGURES if FIGURES[other].argument in TERM_ARGUMENTS]
        raise OlseduError(
            f"{name!r} is traced for the whole model, so it takes no term; got {of!r}. "
            f"These take one: {format_list(names)}."
        )
    if level != DEFAULT_LEVEL and name not in LEVEL_FIGURES:
        raise OlseduError(
            f"{name!r} is not an interval, so it takes no level; got {level!r}. "
            f"These take one: {format_list(LEVEL_FIGURES)}."
        )


def _find_term(model: LinearModel, term: object) -> int:
    """Return the index of `term`, which may be omitted if there is only one predictor."""
    if term is None:
        slopes = [j for j in range(len(model.terms)) if j != model.constant_column]
        if len(slopes) > 1:
            raise OlseduError(f"Say which term: {format_list(map(repr, model.terms), 'or')}.")
        return slopes[0] if slopes else 0
    for spelling in (str(term), f"`{term}`"):
        if spelling in model.terms:
            return model.terms.index(spelling)
    labels = list(map(DesignLabels(model.design).format_term, range(len(model.terms))))
    if term in labels:
        return labels.index(str(term))
    raise create_unknown_name_error("term", term, model.terms)


def _conclude_with_equation(model: LinearModel, steps: Iterator[Step]) -> Steps:
    trace = _conclude_with_notes(steps, list_model_warnings(model))
    trace.conclusion = [format_fitted_equation(model, fractions=False), *trace.conclusion]
    return trace


def _conclude_with_notes(steps: Iterator[Step], warnings: Sequence[ResultWarning]) -> Steps:
    return collect_steps(steps, warnings, warnings)


def _trace_line(model: LinearModel) -> Iterator[Step]:
    return trace_line(model) if model.design.has_rows else trace_summary_line(model)


def _trace_new_row(request: TraceRequest, interval: IntervalKind) -> Steps:
    model, row, level = request.model, request.of, request.level
    kind = interval if model.design.has_y_squares else None
    prediction = None if row is None else compute_prediction(model, row, kind, level)
    if prediction is None or prediction.new_rows.n != 1:
        raise OlseduError('Give one new row to trace, as in steps("prediction", {"x": 3}).')
    warnings = [*list_model_warnings(model), *prediction.warnings]
    return _conclude_with_notes(trace_prediction(model, prediction, level), warnings)
