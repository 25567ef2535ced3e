"""The traces of a line and of its sums of squares, when only summary statistics are known."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.line import trace_intercept, trace_slope
from olsedu.explain.traces.raw_sums import trace_line_from_sums
from olsedu.maths import Math, format_math, format_result
from olsedu.regression.model import LinearModel
from olsedu.regression.simple import PairSums
from olsedu.regression.summary_statistics import SummaryForm, find_form

# In the default notation.
SYMBOLS = {
    **{"n": "n", "sum_x": "Σx", "sum_y": "Σy", "sum_xx": "Σx²", "sum_xy": "Σxy", "sum_yy": "Σy²"},
    **{"mean_x": "x̄", "mean_y": "ȳ", "sd_x": "s_x", "sd_y": "s_y", "r": "r"},
    **{"sxx": "Sxx", "sxy": "Sxy", "syy": "Syy"},
}
MAX_GIVEN_DIGITS = 15  # a given statistic is printed whole, whatever `digits` is


def trace_summary_line(model: LinearModel) -> Iterator[Step]:
    """Use the formula that a textbook gives for this set of statistics."""
    given, sums = _get_statistics(model), model.estimates.get_pair_sums()
    yield _trace_given_statistics(model)
    match find_form(given):
        case SummaryForm.RAW_SUMS:
            yield from trace_line_from_sums(model, sums)
        case SummaryForm.CORRELATION:
            yield _trace_slope_from_correlation(model)
            yield trace_intercept(model, sums)
        case SummaryForm.CENTRED_SUMS:
            yield trace_slope(model, sums)
            yield trace_intercept(model, sums)


def _get_statistics(model: LinearModel) -> Mapping[str, Fraction]:
    assert model.design.summary is not None
    return model.design.summary.statistics


def _trace_given_statistics(model: LinearModel) -> Step:
    given, translate = _get_statistics(model), model.design.notation.translate_text
    x_name, y_name = model.terms[1], model.response
    return create_step(
        StepKind.GIVEN_STATISTICS,
        "Start from the summary statistics.",
        *(
            format_result(format_math(translate(SYMBOLS[name])), value, MAX_GIVEN_DIGITS)
            for name, value in given.items()
        ),
        operands=given,
        value=dict(given),
        reason=f"Here x is {x_name} and y is {y_name}." if (x_name, y_name) != ("x", "y") else "",
    )


def _trace_slope_from_correlation(model: LinearModel) -> Step:
    r, sd_x, sd_y = (_get_statistics(model)[name] for name in ("r", "sd_x", "sd_y"))
    slope = r * sd_y / sd_x
    formula = format_ratio(model.design.notation.translate_text("β̂ = r × "), "s_y", "s_x")
    return create_step(
        StepKind.SLOPE_FROM_CORRELATION,
        "The slope is r, converted from standard deviations to the units of y and x.",
        format_calculation(formula, Arithmetic(r) * sd_y / sd_x, slope),
        operands={"r": r, "sd_x": sd_x, "sd_y": sd_y},
        value=slope,
    )


def _format_centred_sum(model: LinearModel, sums: PairSums, letters: str) -> Math:
    """Return the line for Sxx, Sxy or Syy, whose subscript is `letters`."""
    given, a, b = _get_statistics(model), letters[0], letters[1]
    symbol = model.design.notation.translate_text(f"S{letters}")
    value = {"xx": sums.sxx, "xy": sums.sxy, "yy": sums.syy}[letters]
    match find_form(given):
        case SummaryForm.RAW_SUMS if a == b:
            formula = format_ratio(f"{symbol} = Σ{a}² − ", f"(Σ{a})²", "n")
            arithmetic = (
                Arithmetic(given[f"sum_{letters}"]) - Arithmetic(given[f"sum_{a}"]) ** 2 / sums.n
            )
        case SummaryForm.RAW_SUMS:
            formula = format_ratio(f"{symbol} = Σxy − ", "Σx × Σy", "n")
            arithmetic = Arithmetic(sums.xy) - Arithmetic(sums.x) * sums.y / sums.n
        case SummaryForm.CORRELATION if a == b:
            formula = format_math(f"{symbol} = (n − 1) × s_{a}²")
            arithmetic = Arithmetic(sums.n - 1) * Arithmetic(given[f"sd_{a}"]) ** 2
        case SummaryForm.CORRELATION:
            formula = format_math(f"{symbol} = (n − 1) × r × s_x × s_y")
            arithmetic = Arithmetic(sums.n - 1) * given["r"] * given["sd_x"] * given["sd_y"]
        case SummaryForm.CENTRED_SUMS:
            return format_result(format_math(symbol), value)
    return format_calculation(formula, arithmetic, value)


def trace_summary_tss(model: LinearModel) -> Step:
    model.design.require_y_squares()
    sums, translate = model.estimates.get_pair_sums(), model.design.notation.translate_text
    return create_step(
        StepKind.TSS,
        translate("Find the total sum of squares, TSS, which is Syy."),
        _format_centred_sum(model, sums, "yy"),
        operands={"centre": sums.mean_y},
        value=model.variation.tss,
        reason="It is the squared error of always predicting the mean.",
    )


def trace_summary_ssr(model: LinearModel) -> Step:
    model.design.require_y_squares()
    sums, translate = model.estimates.get_pair_sums(), model.design.notation.translate_text
    difference = sums.syy - sums.sxy**2 / sums.sxx
    reason = "The line explains Sxy² / Sxx of the variation in y, and the residuals hold the rest."
    if difference < 0:
        reason += " Only rounding makes this negative, so it is taken as 0."
    return create_step(
        StepKind.SSR,
        translate("Find SSR, the sum of squared residuals, without the residuals themselves."),
        *(_format_centred_sum(model, sums, letters) for letters in ("xx", "xy", "yy")),
        format_calculation(
            format_ratio(translate("SSR = Syy − "), "Sxy²", translate("Sxx")),
            Arithmetic(sums.syy) - Arithmetic(sums.sxy) ** 2 / sums.sxx,
            difference,
        ),
        operands={"sxx": sums.sxx, "sxy": sums.sxy, "syy": sums.syy},
        value=max(difference, Fraction(0)),
        reason=translate(reason),
    )
