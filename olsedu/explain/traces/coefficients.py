"""The traces of one coefficient's standard error, t, p-value and interval."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from olsedu.core.reals import compute_sqrt, to_float
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import get_coefficient_subscript, list_coefficient_symbols
from olsedu.explain.traces.distributions import trace_t_interval, trace_tail_area
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio, require_defined
from olsedu.explain.traces.line import has_closed_form
from olsedu.explain.traces.matrix import trace_inversion
from olsedu.explain.traces.matrix_format import get_inverse_symbol, get_transpose_symbol
from olsedu.explain.traces.rows import RowTerm, defer_row_steps
from olsedu.explain.traces.variation import trace_sigma
from olsedu.formula.labels import DesignLabels
from olsedu.maths import Math, format_math, format_result, format_sqrt
from olsedu.notation.roles import Role
from olsedu.regression.covariance import RobustKind
from olsedu.regression.model import LinearModel

ROW_VARIANCE_FORMULAS = {
    RobustKind.HC0: "eᵢ²",
    RobustKind.HC1: "eᵢ² × n / df",
    RobustKind.HC2: "eᵢ² / (1 − hᵢ)",
    RobustKind.HC3: "eᵢ² / (1 − hᵢ)²",
}


def _get_exact_error(model: LinearModel, j: int) -> Fraction:
    require_defined(model.inference.standard_errors[j])
    errors = model.covariance.standard_errors
    return require_defined(errors[j] if errors else None)


def _get_symbols(model: LinearModel, j: int) -> tuple[str, str]:
    """Return the symbols of estimate j and of its standard error, such as β̂ and SE(β̂)."""
    estimate = list_coefficient_symbols(model)[j]
    return estimate, f"{model.design.notation.get_symbol(Role.STANDARD_ERROR)}({estimate})"


def _format_inverse_diagonal(model: LinearModel, j: int) -> Math:
    """Return entry (j, j) of (X′X)⁻¹: its closed form for a line, and otherwise a name."""
    if not has_closed_form(model):
        return format_math("c" + 2 * get_coefficient_subscript(model, j))
    sxx = model.design.notation.get_symbol(Role.X_SQUARES)
    if j == 1:
        return format_ratio("", "1", sxx)
    return format_math("{} + {}", format_ratio("", "1", "n"), format_ratio("", "x̄²", sxx))


def _format_diagonal_calculation(model: LinearModel, j: int, diagonal: Fraction) -> Math:
    formula = _format_inverse_diagonal(model, j)
    if not has_closed_form(model):
        return format_result(formula, diagonal)
    sums = model.estimates.get_pair_sums()
    if j == 1:
        return format_calculation(formula, Arithmetic(1) / sums.sxx, diagonal)
    arithmetic = Arithmetic(1) / sums.n + Arithmetic(sums.mean_x).to_square() / sums.sxx
    return format_calculation(formula, arithmetic, diagonal)


def trace_std_error(model: LinearModel, j: int) -> Iterator[Step]:
    yield from trace_sigma(model)
    term = DesignLabels(model.design).format_term(j, in_sentence=True)
    error, (_, error_symbol) = _get_exact_error(model, j), _get_symbols(model, j)
    diagonal, translate = (
        model.estimates.get_inverse_diagonal(j),
        model.design.notation.translate_text,
    )
    yield create_step(
        StepKind.MATRIX_ENTRY,
        f"Take the entry for {term} on the diagonal of {get_inverse_symbol(model)}.",
        _format_diagonal_calculation(model, j, diagonal),
        operands={"row": j, "column": j},
        value=diagonal,
        reason="It is small when there are many rows and this column varies a lot, apart from the "
        "others.",
        substeps=(lambda: list(trace_inversion(model))) if model.design.has_rows else None,
    )
    sigma = compute_sqrt(require_defined(model.variation.variance))
    if model.robust_kind and sigma:
        yield _trace_robust_variance(model, model.robust_kind, j, error**2)
        right = format_sqrt(format_math("V"))
        arithmetic, operands = Arithmetic(error**2).to_sqrt(), {"variance": error**2}
    else:
        right = format_math(translate("σ̂ {}"), format_sqrt(_format_inverse_diagonal(model, j)))
        arithmetic = Arithmetic(sigma) * Arithmetic(diagonal).to_sqrt()
        operands = {"sigma": sigma, "inverse_diagonal": diagonal}
    yield create_step(
        StepKind.STD_ERROR,
        f"The standard error: how much the estimate for {term} varies from sample to sample.",
        format_calculation(format_math(error_symbol + " = {}", right), arithmetic, error),
        operands=operands,
        value=model.inference.standard_errors[j],
    )


def _trace_robust_variance(
    model: LinearModel, kind: RobustKind, j: int, variance: Fraction
) -> Step:
    translate = model.design.notation.translate_text
    estimator = get_inverse_symbol(model) + get_transpose_symbol(model)
    return create_step(
        StepKind.ROBUST_VARIANCE,
        f"{kind} lets each row have its own variance, estimated from its own residual.",
        format_result(format_math(f"V = Σ aᵢ² {translate(ROW_VARIANCE_FORMULAS[kind])}"), variance),
        operands={"term": model.terms[j], "se": kind},
        value=to_float(variance),
        reason=translate(
            t"The estimate is Σ aᵢyᵢ, where a is this term's row of {estimator}, and hᵢ is row i's "
            t"leverage."
        ),
        substeps=lambda: _trace_row_variances(model, j),
    )


def _trace_row_variances(model: LinearModel, j: int) -> Sequence[Step]:
    direction = np.array([to_float(row[j]) for row in model.basis.T])
    multipliers = model.estimates.apply_weights(direction @ model.basis.coordinates)
    corrections = np.broadcast_to(model.covariance.residual_corrections, model.design.n)

    def get_term(i: int) -> RowTerm:
        a, e = Fraction(multipliers[i]), Fraction(model.estimates.residuals[i])
        correction = Fraction(corrections[i])
        arithmetic = Arithmetic(a).to_square() * Arithmetic(e).to_square() * correction
        operands = {"multiplier": a, "residual": e, "correction": correction}
        return RowTerm(arithmetic, (a * e) ** 2 * correction, operands)

    return defer_row_steps(model.design, get_term)()


def trace_t_value(model: LinearModel, j: int) -> Iterator[Step]:
    yield from trace_std_error(model, j)
    estimate, error = model.estimates.beta[j], _get_exact_error(model, j)
    t = model.inference.t_values[j]
    # A bare t is that of a line's slope.
    index = "" if model.is_line and j == 1 else get_coefficient_subscript(model, j)
    formula, exact_t = format_ratio(f"t{index} = ", *_get_symbols(model, j)), require_defined(t)
    yield create_step(
        StepKind.T_STATISTIC,
        "t counts how many standard errors the estimate lies from zero.",
        format_calculation(formula, Arithmetic(estimate) / error, exact_t),
        operands={"estimate": estimate, "std_error": error},
        value=t,
    )


def trace_p_value(model: LinearModel, j: int) -> Iterator[Step]:
    yield from trace_t_value(model, j)
    t, df = model.inference.t_values[j], model.variation.df_residual
    yield trace_tail_area(
        format_math("p = P(|T| ≥ {})", abs(t)),
        model.inference.p_values[j],
        {"t": t, "df": df},
        f"If the true coefficient were zero, t would follow Student's distribution with {df:,} "
        "degrees of freedom. p is the area in both tails beyond this t.",
    )


def trace_interval(model: LinearModel, j: int, level: float) -> Iterator[Step]:
    lower, upper = model.inference.compute_intervals(level)
    yield from trace_std_error(model, j)
    estimate, error = model.estimates.beta[j], _get_exact_error(model, j)
    bounds = float(lower[j]), float(upper[j])
    symbols, df = _get_symbols(model, j), model.variation.df_residual
    yield from trace_t_interval(symbols, estimate, error, bounds, level, df)
