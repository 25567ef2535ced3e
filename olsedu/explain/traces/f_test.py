"""The trace of the test that every slope is zero."""

from collections.abc import Iterator

import numpy as np

from olsedu.core.reals import to_float
from olsedu.core.text import format_list
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.coefficients import ROW_VARIANCE_FORMULAS
from olsedu.explain.traces.distributions import trace_tail_area
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio, require_defined
from olsedu.explain.traces.matrix_format import format_array, get_inverse_symbol
from olsedu.explain.traces.variation import get_tss_symbol, trace_sums_of_squares
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_result
from olsedu.notation.roles import Role
from olsedu.regression.covariance import RobustKind
from olsedu.regression.model import LinearModel


def trace_f_statistic(model: LinearModel) -> Iterator[Step]:
    if model.robust_kind:
        return _trace_wald_test(model, model.robust_kind)
    return _trace_classical_test(model)


def _trace_classical_test(model: LinearModel) -> Iterator[Step]:
    yield from trace_sums_of_squares(model)
    require_defined(model.inference.f_statistic)
    variation = model.variation
    tss, ssr, k, df = variation.tss, variation.ssr, variation.df_model, variation.df_residual
    tss_symbol = get_tss_symbol(model)
    ssr_symbol = model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)
    k_symbol = "(p − 1)" if model.has_intercept else "p"
    explained = f"(({tss_symbol} − {ssr_symbol}) / {k_symbol})"
    formula = format_ratio("F = ", explained, f"({ssr_symbol} / df)")
    arithmetic = ((Arithmetic(tss) - ssr) / k) / (Arithmetic(ssr) / df)
    yield create_step(
        StepKind.F_STATISTIC,
        "F sets what each predictor explains against what noise alone would.",
        format_calculation(formula, arithmetic, (variation.ess / k) / (ssr / df)),
        operands={"tss": tss, "ssr": ssr, "k": k, "df": df},
        value=model.inference.f_statistic,
        reason=f"Of the p = {len(model.estimates.kept_columns)} coefficients this tests {k}, and "
        f"df = n − p = {df:,}.",
    )


def _trace_wald_test(model: LinearModel, kind: RobustKind) -> Iterator[Step]:
    f, slopes = require_defined(model.inference.f_statistic), model.estimates.slope_columns
    k, terms = len(slopes), [model.terms[j] for j in slopes]
    notation, labels = model.design.notation, DesignLabels(model.design)
    symbol = notation.get_symbol(Role.COEFFICIENTS_ESTIMATE) + "_s"
    b = np.array([[model.estimates.beta[j]] for j in slopes], object)
    yield create_step(
        StepKind.SLOPES,
        f"Collect the k = {k} slopes to test in a column.",
        format_array(b, symbol),
        operands={"terms": terms},
        value=b,
        reason=f"They are for {format_list(map(labels.format_term, slopes))}.",
    )
    V, inverse = model.covariance.compute_matrix(slopes), get_inverse_symbol(model)
    row_variance = notation.translate_text(ROW_VARIANCE_FORMULAS[kind])
    weight = "" if model.design.weights is None else "wᵢ² "
    yield create_step(
        StepKind.COVARIANCE,
        f"Estimate V, their {kind} covariance.",
        format_array(V, "V"),
        operands={"terms": terms, "se": kind},
        value=V,
        reason=f"It is the slopes' part of {inverse}(Σ ωᵢxᵢxᵢ′){inverse}, where xᵢ is row i of X "
        f"and ωᵢ = {weight}{row_variance}. Its diagonal holds the squares of the "
        "standard errors.",
    )
    yield create_step(
        StepKind.WALD_STATISTIC,
        "Measure how far the slopes lie from zero, in units of their own uncertainty.",
        format_result(format_math(f"W = {symbol}′V⁻¹{symbol}"), f * k),
        operands={"slopes": b, "covariance": V},
        value=to_float(f * k),
        reason="With one slope this is t². V is inverted for uncorrelated combinations of the "
        "columns, which gives the same W with less rounding.",
    )
    yield create_step(
        StepKind.F_STATISTIC,
        "The robust F is this Wald statistic for each slope tested.",
        format_calculation(format_ratio("F = ", "W", "k"), Arithmetic(f * k) / k, f),
        operands={"wald_statistic": f * k, "k": k},
        value=model.inference.f_statistic,
    )


def trace_f_p_value(model: LinearModel) -> Iterator[Step]:
    yield from trace_f_statistic(model)
    f, k, df = model.inference.f_statistic, model.variation.df_model, model.variation.df_residual
    yield trace_tail_area(
        format_math("p = P(F ≥ {})", f),
        model.inference.f_p_value,
        {"f": f, "k": k, "df": df},
        f"If no predictor mattered, F would follow its distribution on {k} and {df:,} degrees of "
        "freedom. p is the area beyond this F.",
    )
