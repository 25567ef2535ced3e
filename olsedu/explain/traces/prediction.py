"""The trace of one new row's prediction and its interval."""

from collections.abc import Iterator
from fractions import Fraction

from olsedu.core.reals import compute_sqrt, to_float
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.distributions import trace_t_interval
from olsedu.explain.traces.kinds import StepKind, create_step, require_defined
from olsedu.explain.traces.new_row import (
    format_row_product,
    get_leverage_symbol,
    trace_new_row_leverage,
)
from olsedu.explain.traces.variation import trace_sigma
from olsedu.maths import format_math, format_sqrt
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel
from olsedu.regression.prediction import IntervalKind, Prediction, compute_new_leverage


def trace_prediction(model: LinearModel, prediction: Prediction, level: float) -> Iterator[Step]:
    require_defined(float(prediction.fitted[0]))
    X, kept = prediction.new_rows.X, model.estimates.kept_columns
    beta, row = [model.estimates.beta[j] for j in kept], [X[j].get_value(0) for j in kept]
    fitted = sum((b * x for b, x in zip(beta, row, strict=True)), Fraction(0))
    formula = model.design.notation.translate_text("ŷ₀ = x₀′β̂")
    yield create_step(
        StepKind.PREDICTION,
        "Multiply each coefficient by its value in the new row, x₀, and add up.",
        format_row_product(formula, beta, row),
        operands={"coefficients": beta, "row": row},
        value=float(prediction.fitted[0]),
    )
    if prediction.interval is None:
        return
    yield from trace_sigma(model)

    leverage = float(compute_new_leverage(model, X)[0])
    require_defined(leverage)
    yield trace_new_row_leverage(model, row, leverage)
    error, step = _trace_error(model, leverage, prediction.interval is IntervalKind.PREDICTION)
    yield step
    bounds = float(prediction.lower[0]), float(prediction.upper[0])
    symbols = "ŷ₀", _get_error_symbol(model, prediction.interval is IntervalKind.PREDICTION)
    yield from trace_t_interval(symbols, fitted, error, bounds, level, model.variation.df_residual)


def _get_error_symbol(model: LinearModel, is_one_case: bool) -> str:
    function = model.design.notation.get_symbol(Role.STANDARD_ERROR)
    return f"{function}(y₀ − ŷ₀)" if is_one_case else f"{function}(ŷ₀)"


def _trace_error(model: LinearModel, leverage: float, is_one_case: bool) -> tuple[Fraction, Step]:
    """Return the standard error to many digits, and its step."""
    sigma = compute_sqrt(require_defined(model.variation.variance))
    h, sigma_symbol = (
        get_leverage_symbol(model),
        model.design.notation.get_symbol(Role.SIGMA_ESTIMATE),
    )
    if is_one_case:
        symbol, radicand, ratio = f"1 + {h}", Arithmetic(1) + leverage, 1 + Fraction(leverage)
        title = "Find the standard error of one new case."
        reason = f"The {h} is doubt about the line. The 1 is the case's own scatter about it."
    else:
        symbol, radicand, ratio = h, Arithmetic(leverage), Fraction(leverage)
        title = "Find the standard error of the mean there."
        reason = f"The {h} is doubt about the line."
    error = sigma * compute_sqrt(ratio)
    template = f"{_get_error_symbol(model, is_one_case)} = {sigma_symbol} {{}}"
    formula = format_math(template, format_sqrt(format_math(symbol)))
    return error, create_step(
        StepKind.STD_ERROR,
        title,
        format_calculation(formula, Arithmetic(sigma) * radicand.to_sqrt(), error),
        operands={"sigma": sigma, "leverage": leverage},
        value=to_float(error),
        reason=reason,
    )
