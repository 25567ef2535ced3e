"""The trace of the variance inflation factors."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_rounded, get_digits, to_decimal_numeral
from olsedu.core.reals import compute_sqrt, to_float
from olsedu.document.blocks import Grid
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import get_coefficient_subscript
from olsedu.explain.tables import build_vif_record
from olsedu.explain.traces.auxiliary import ResidualTracer
from olsedu.explain.traces.kinds import StepKind, UndefinedFigureError, create_step, format_ratio
from olsedu.explain.traces.row_tables import get_sum_symbol
from olsedu.explain.traces.rows import RowTerm, create_squared_term, defer_row_steps
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_result
from olsedu.regression.model import LinearModel
from olsedu.regression.partialling import (
    VarianceInflation,
    compute_inflation_factors,
    regress_column,
)


def trace_vif(model: LinearModel, j: int | None) -> Iterator[Step]:
    """Trace the VIF of column j or, if that is None, of each slope."""
    has_only_intercept = len(model.terms) == 1 and model.has_intercept
    if has_only_intercept or (j is not None and j == model.constant_column):
        raise OlseduError("Only a predictor has a VIF, and the intercept is not one.")
    factors = compute_inflation_factors(model.estimates)
    if not factors or (j is not None and j not in factors):
        raise UndefinedFigureError
    if j is not None:
        yield from _trace_column(model, j, factors[j])
        return
    labels = DesignLabels(model.design)
    for column, inflation in factors.items():
        yield _trace_collapsed_step(model, column, inflation)
    rows = [
        [labels.format_term(k), format_rounded(v.factor, get_digits())] for k, v in factors.items()
    ]
    yield create_step(
        StepKind.VIF_TABLE,
        "Compare the factors.",
        Grid(["Term", "VIF"], rows, align="lr"),
        operands={"terms": [model.terms[k] for k in factors]},
        value=build_vif_record(model),
        reason="1 means that a column has nothing in common with the others. As a rule of thumb, "
        "above 10 they overlap so much that their separate coefficients are hard to estimate.",
    )


def _trace_collapsed_step(model: LinearModel, j: int, inflation: VarianceInflation) -> Step:
    label = DesignLabels(model.design).format_term(j, in_sentence=True)
    return replace(
        _trace_factor(model, j, inflation),
        title=f"Regress {label} on the other columns, and see how well they predict it.",
        create_substeps=lambda: list(_trace_column(model, j, inflation)),
    )


def _trace_column(model: LinearModel, j: int, inflation: VarianceInflation) -> Iterator[Step]:
    design, estimates = model.design, model.estimates
    tracer = ResidualTracer(model, regress_column(estimates, j), j)
    if design.has_rows:
        yield tracer.trace_regression(with_squares=True)
    centre = estimates.x_totals[j] / estimates.total_weight if inflation.is_centred else 0

    def get_term(i: int) -> RowTerm:
        x = design.X[j].get_value(i)
        return create_squared_term(design, i, x, Fraction(centre), {"x": x, "centre": centre})

    origin = f"its mean, {to_decimal_numeral(centre).text}"
    yield create_step(
        StepKind.TSS,
        f"Find the total sum of squares of {tracer.label}.",
        format_result(format_math(_get_total_symbol(model, inflation)), inflation.tss),
        operands={"centre": centre},
        value=inflation.tss,
        reason=f"It is measured from {origin if inflation.is_centred else '0: no intercept'}.",
        substeps=defer_row_steps(design, get_term) if design.has_rows else None,
    )
    yield _trace_factor(model, j, inflation)


def _get_total_symbol(model: LinearModel, inflation: VarianceInflation) -> str:
    return get_sum_symbol(model.design, "(x − x̄)²" if inflation.is_centred else "x²")


def _trace_factor(model: LinearModel, j: int, inflation: VarianceInflation) -> Step:
    label = DesignLabels(model.design).format_term(j, in_sentence=True)
    index = get_coefficient_subscript(model, j)
    residual_symbol = get_sum_symbol(model.design, "x̃²")
    ratio = format_rounded(compute_sqrt(inflation.factor), 3)
    return create_step(
        StepKind.VIF,
        "The VIF grows as the other columns explain more of this one.",
        format_calculation(
            format_ratio(f"R{index}² = 1 − ", residual_symbol, _get_total_symbol(model, inflation)),
            Arithmetic(1) - Arithmetic(inflation.ssr) / inflation.tss,
            inflation.r_squared,
        ),
        format_calculation(
            format_ratio(f"VIF{index} = ", "1", f"(1 − R{index}²)"),
            Arithmetic(1) / (Arithmetic(1) - inflation.r_squared),
            inflation.factor,
        ),
        operands={"ssr": inflation.ssr, "tss": inflation.tss},
        value=to_float(inflation.factor),
        reason=f"Here x̃ is the residual of {label}. The overlap multiplies its classical standard "
        f"error by √VIF, which is about {ratio}.",
    )
