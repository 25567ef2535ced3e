"""The traces of the sums of squares, and of σ, R² and the likelihood, which follow from them."""

import math
import operator
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

import numpy as np

from olsedu.core.numerals import Number, count_total_digits, get_digits, to_decimal_numeral
from olsedu.core.reals import compute_sqrt
from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import format_fitted_equation, list_coefficient_symbols
from olsedu.explain.traces.columns import TableColumn, build_table, create_constant, derive_column
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio, require_defined
from olsedu.explain.traces.row_tables import (
    create_predictor_columns,
    create_response_column,
    create_weight_columns,
)
from olsedu.explain.traces.rows import RowTerm, create_squared_term, defer_row_steps
from olsedu.explain.traces.summary_statistics import trace_summary_ssr, trace_summary_tss
from olsedu.formula.design import Design
from olsedu.maths import Math, format_math, format_name, format_result, format_sqrt
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel

MAX_PRINTED_COEFFICIENTS = 6  # above the table of residuals
MAX_PRINTED_PREDICTORS = 2  # in it, so that ŷ can be redone from its own row


def get_tss_symbol(model: LinearModel) -> str:
    """With no intercept the total is measured from zero, which a subscript marks."""
    symbol = model.design.notation.get_symbol(Role.TOTAL_SQUARES)
    return symbol if model.has_intercept else f"{symbol}₀"


def _get_squared_error(design: Design, row: int, predicted: Fraction) -> RowTerm:
    y = design.y.get_value(row)
    return create_squared_term(design, row, y, predicted, {"y": y, "predicted": predicted})


def format_residual_df(model: LinearModel) -> Math:
    n, df = model.design.n, model.variation.df_residual
    return format_calculation("df = n − p", Arithmetic(n) - (n - df), df)


def format_error_variance(model: LinearModel) -> Math:
    variation, translate = model.variation, model.design.notation.translate_text
    return format_calculation(
        format_ratio(translate("σ̂² = "), translate("SSR"), "df"),
        Arithmetic(variation.ssr) / variation.df_residual,
        require_defined(variation.variance),
    )


def _shows_equation(model: LinearModel) -> bool:
    """Return whether ŷ is to be redone from the coefficients. In a perfect fit it is just y."""
    coefficient_count = len(model.estimates.kept_columns)
    return bool(model.variation.ssr) and 0 < coefficient_count <= MAX_PRINTED_COEFFICIENTS


def _create_fitted_columns(model: LinearModel) -> list[TableColumn]:
    """Return the coefficients that ŷ is computed from, if they are printed, and then ŷ."""
    estimates, heading = model.estimates, format_math("ŷ")
    if not _shows_equation(model):
        return [TableColumn(heading, cache(estimates.compute_exact_fitted))]
    symbols, kept = list_coefficient_symbols(model), estimates.kept_columns
    beta = [create_constant(symbols[j], estimates.beta[j], get_digits()) for j in kept]
    predictors = [TableColumn("", cache(model.design.X[j].get_value)) for j in kept]

    def predict(*values: Fraction) -> Fraction:
        coefficients, row = values[: len(kept)], values[len(kept) :]
        return sum(map(operator.mul, coefficients, row, strict=True), Fraction(0))

    return [*beta, derive_column(heading, predict, *beta, *predictors)]


def _build_residual_table(model: LinearModel) -> list[Block]:
    design, ssr = model.design, model.variation.ssr
    e, symbol = map(design.notation.get_symbol, (Role.RESIDUAL, Role.RESIDUAL_SQUARES))
    y, weights = create_response_column(design), create_weight_columns(design)
    *beta, fitted = _create_fitted_columns(model)
    residuals = derive_column(format_math(f"{e} = y − ŷ"), operator.sub, y, fitted)

    def square_residual(residual: Fraction, weight: Fraction = Fraction(1)) -> Fraction:
        return weight * residual**2

    heading = format_math(f"w {e}²" if weights else f"{e}²")
    squares = derive_column(
        heading, square_residual, residuals, *weights, total=ssr, total_symbol=symbol
    )
    slope_columns, predictors = model.estimates.slope_columns, []
    if beta and len(slope_columns) <= MAX_PRINTED_PREDICTORS:
        predictors = create_predictor_columns(design, slope_columns)
    return build_table(design.n, [*beta, *predictors, y, fitted, residuals, *weights, squares])


def trace_ssr(model: LinearModel) -> Iterator[Step]:
    if not model.design.has_rows:
        yield trace_summary_ssr(model)
        return
    design, ssr = model.design, model.variation.ssr
    symbol = design.notation.get_symbol(Role.RESIDUAL_SQUARES)
    reason = ""
    if _shows_equation(model):
        reason = f"Each ŷ comes from the fit: {format_fitted_equation(model, fractions=False)}."
    yield create_step(
        StepKind.SSR,
        f"Square each residual and add up. {symbol} is the sum of squared residuals.",
        *_build_residual_table(model),
        operands={"coefficients": list(model.estimates.beta)},
        value=ssr,
        reason=reason,
        substeps=defer_row_steps(
            design, lambda i: _get_squared_error(design, i, model.estimates.compute_exact_fitted(i))
        ),
    )


def trace_sigma(model: LinearModel) -> Iterator[Step]:
    yield from trace_ssr(model)
    variation, n, rank = model.variation, model.design.n, len(model.estimates.kept_columns)
    df = variation.df_residual
    yield create_step(
        StepKind.DEGREES_OF_FREEDOM,
        "Count the degrees of freedom.",
        format_residual_df(model),
        operands={"n": n, "p": rank},
        value=df,
        reason="Each of the p coefficients uses up one of the n rows.",
    )
    sigma = compute_sqrt(require_defined(variation.variance))
    translate = model.design.notation.translate_text
    formula = format_math(
        translate("σ̂ = {}"), format_sqrt(format_ratio("", translate("SSR"), "df"))
    )
    yield create_step(
        StepKind.SIGMA,
        translate("Find σ̂, the residual standard deviation: the size of a typical miss."),
        format_calculation(formula, (Arithmetic(variation.ssr) / df).to_sqrt(), sigma),
        operands={"ssr": variation.ssr, "df": df},
        value=variation.sigma,
    )


def trace_sums_of_squares(model: LinearModel) -> Iterator[Step]:
    yield _trace_tss(model) if model.design.has_rows else trace_summary_tss(model)
    yield from trace_ssr(model)


def _trace_tss(model: LinearModel) -> Step:
    design, tss = model.design, model.variation.tss
    if model.has_intercept:
        centre = model.estimates.y_total / model.estimates.total_weight
        mean, name = ("ȳ", "mean") if design.weights is None else ("ȳ_w", "weighted mean")
        square, baseline = f"(yᵢ − {mean})²", f"the {name}, {to_decimal_numeral(centre).text}"
    else:
        centre, square, baseline = Fraction(0), "yᵢ²", "0, as there is no intercept"
    weight = "" if design.weights is None else "wᵢ"
    return create_step(
        StepKind.TSS,
        f"Find the total sum of squares, {get_tss_symbol(model)}.",
        format_result(
            format_math(f"{get_tss_symbol(model)} = Σ{weight}{square}"),
            tss,
            count_total_digits(tss),
        ),
        operands={"centre": centre},
        value=tss,
        reason=f"It is the squared error of always predicting {baseline}.",
        substeps=defer_row_steps(design, lambda i: _get_squared_error(design, i, centre)),
    )


def trace_r_squared(model: LinearModel) -> Iterator[Step]:
    yield from trace_sums_of_squares(model)
    variation = model.variation
    require_defined(variation.r_squared)
    ssr_symbol = model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)
    formula = format_ratio("R² = 1 − ", ssr_symbol, get_tss_symbol(model))
    arithmetic = Arithmetic(1) - Arithmetic(variation.ssr) / variation.tss
    yield create_step(
        StepKind.R_SQUARED,
        "R² is the share of that squared error which the model removes.",
        format_calculation(formula, arithmetic, variation.ess / variation.tss),
        operands={"ssr": variation.ssr, "tss": variation.tss},
        value=variation.r_squared,
    )


def trace_adj_r_squared(model: LinearModel) -> Iterator[Step]:
    yield from trace_r_squared(model)
    variation = model.variation
    value, r_squared = require_defined(variation.adj_r_squared), variation.ess / variation.tss
    df_total, df_residual = variation.df_total, variation.df_residual
    numerator = "(1 − R²)(n − 1)" if model.has_intercept else "(1 − R²)n"
    right = format_ratio("1 − ", numerator, "(n − p)")
    arithmetic = Arithmetic(1) - (Arithmetic(1) - r_squared) * df_total / df_residual
    yield create_step(
        StepKind.ADJ_R_SQUARED,
        "Adjust for the p coefficients, since any added term raises R² a little.",
        format_calculation(
            format_math("{} = {}", format_name("adjusted R²"), right), arithmetic, value
        ),
        operands={"r_squared": r_squared, "df_total": df_total, "df_residual": df_residual},
        value=variation.adj_r_squared,
    )


def trace_log_likelihood(model: LinearModel) -> Iterator[Step]:
    yield from trace_ssr(model)
    value = model.inference.log_likelihood
    require_defined(value)
    formula = model.design.notation.translate_text("ln(L) = −(n / 2) × (ln(2π × SSR / n) + 1)")
    n, weights = model.design.n, model.design.weights
    logarithm = (Arithmetic(2) * math.pi * model.variation.ssr / n).to_log()
    arithmetic = -(Arithmetic(n) / 2).to_group() * (logarithm + 1)
    if weights is not None:
        formula += " + Σ ln(wᵢ) / 2"
        arithmetic += Arithmetic(float(np.log(weights.to_floats()).sum())) / 2
    yield create_step(
        StepKind.LOG_LIKELIHOOD,
        "The log-likelihood: how probable the data are if the errors are normal.",
        format_calculation(formula, arithmetic, value),
        operands={"ssr": model.variation.ssr, "n": model.design.n},
        value=value,
    )


def trace_aic(model: LinearModel) -> Iterator[Step]:
    return _trace_criterion(model, "AIC", model.inference.aic, "2", 2)


def trace_bic(model: LinearModel) -> Iterator[Step]:
    return _trace_criterion(model, "BIC", model.inference.bic, "ln(n)", math.log(model.design.n))


def _trace_criterion(
    model: LinearModel, name: str, value: float, penalty_symbol: str, penalty: Number
) -> Iterator[Step]:
    yield from trace_log_likelihood(model)
    count, log_likelihood = model.inference.parameter_count, model.inference.log_likelihood
    arithmetic = Arithmetic(penalty) * count - Arithmetic(2) * log_likelihood
    yield create_step(
        StepKind.INFORMATION_CRITERION,
        f"{name} charges {penalty_symbol} for each coefficient and for σ. Smaller is better.",
        format_calculation(f"{name} = {penalty_symbol} × (p + 1) − 2 ln(L)", arithmetic, value),
        operands={"penalty": penalty, "parameter_count": count, "log_likelihood": log_likelihood},
        value=value,
    )
