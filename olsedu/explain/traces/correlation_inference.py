"""The traces of the test and the interval for r, and the choice among a correlation's traces."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.numerals import format_rounded, get_digits, is_reproduced, to_decimal_numeral
from olsedu.core.reals import compute_log
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import MAX_DIGITS, Arithmetic, format_calculation
from olsedu.explain.traces.conclusion import collect_steps
from olsedu.explain.traces.correlation import trace_correlation
from olsedu.explain.traces.distributions import trace_tail_area
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio, require_defined
from olsedu.formula.labels import DesignLabels
from olsedu.maths import (
    Math,
    format_fraction,
    format_math,
    format_name,
    format_numeral,
    format_result,
    format_sqrt,
)
from olsedu.regression.correlation import PairModel
from olsedu.regression.correlation_inference import (
    MIN_INTERVAL_ROWS,
    FisherInterval,
    compute_correlation_bounds,
    compute_correlation_test,
    compute_fisher_interval,
    list_correlation_warnings,
)
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.simple import compute_correlation

CORRELATION_FIGURES = ("r", "t", "p_value", "interval")
SYNONYMS = {"p": "p_value", "test": "p_value", "ci": "interval", "conf_int": "interval"}


def resolve_figure(figure: str | None) -> str:
    name = "r" if figure is None else str(figure).lower()
    name = SYNONYMS.get(name, name)
    if name not in CORRELATION_FIGURES:
        raise create_unknown_name_error("figure", figure, CORRELATION_FIGURES)
    return name


def trace_correlation_figure(pairs: PairModel, figure: str | None, level: float) -> Steps:
    name = resolve_figure(figure)
    if level != DEFAULT_LEVEL and name != "interval":
        raise OlseduError(f"Only 'interval' takes a level; got level={level!r} for {name!r}.")
    if name == "r":
        return trace_correlation(pairs)
    if name == "interval":
        steps = _trace_interval(pairs, level)
    else:
        steps = _trace_test(pairs, with_p_value=name == "p_value")
    warnings = list_correlation_warnings(pairs)
    return collect_steps(steps, warnings, warnings)


def _trace_r(pairs: PairModel) -> Step:
    require_defined(pairs.r)
    labels = DesignLabels(pairs.design)
    x_label, y_label = (
        labels.format_term(1, in_sentence=True),
        labels.format_response(in_sentence=True),
    )
    return create_step(
        StepKind.SAMPLE_CORRELATION,
        f"Find the correlation of {x_label} and {y_label} in the sample.",
        format_result(format_math("r"), compute_correlation(pairs.sums)),
        operands={"n": pairs.design.n},
        value=pairs.r,
        reason=f"It comes from n = {pairs.design.n:,} pairs, and estimates the population's ρ.",
        substeps=lambda: list(trace_correlation(pairs)),
    )


def _trace_test(pairs: PairModel, with_p_value: bool) -> Iterator[Step]:
    yield _trace_r(pairs)
    test, r, n = compute_correlation_test(pairs), compute_correlation(pairs.sums), pairs.design.n
    numerator, denominator = format_sqrt(format_math("n − 2")), format_sqrt(format_math("1 − r²"))
    formula = format_math("t = {}", format_fraction(format_math("r {}", numerator), denominator))
    divisor = (Arithmetic(1) - Arithmetic(r).to_square()).to_sqrt()
    arithmetic = Arithmetic(r) * (Arithmetic(n) - 2).to_sqrt() / divisor
    yield create_step(
        StepKind.CORRELATION_T,
        "t counts how many standard errors r lies from zero.",
        format_calculation(formula, arithmetic, require_defined(test.t)),
        operands={"r": r, "n": n},
        value=test.t,
        reason="It is the same t as that of the line's slope.",
    )
    if with_p_value:
        yield trace_tail_area(
            format_math("p = P(|T| ≥ {})", abs(test.t)),
            test.p_value,
            {"t": test.t, "df": test.df},
            f"If ρ were zero, t would follow Student's distribution with n − 2 = {test.df:,} "
            "degrees of freedom. p is the area in both tails beyond this t.",
        )


def _trace_interval(pairs: PairModel, level: float) -> Iterator[Step]:
    interval, bounds = (
        compute_fisher_interval(pairs, level),
        compute_correlation_bounds(pairs, level),
    )
    yield _trace_r(pairs)
    if interval is None:
        yield _trace_degenerate_interval(pairs, bounds)
        return
    yield _trace_fisher_z(pairs, interval)
    percentage, (lower, upper) = format_rounded(100 * level, 6), interval.z_bounds
    critical = format_name("z*")
    margin = Arithmetic(interval.critical_value) * interval.std_error
    yield create_step(
        StepKind.INTERVAL,
        f"The {percentage}% interval for z goes z* standard errors each way.",
        format_result(critical, interval.critical_value),
        format_calculation(
            format_math("lower = z − {} × SE", critical), Arithmetic(interval.z) - margin, lower
        ),
        format_calculation(
            format_math("upper = z + {} × SE", critical), Arithmetic(interval.z) + margin, upper
        ),
        operands={"centre": interval.z, "critical_value": interval.critical_value}
        | {"std_error": interval.std_error},
        value=(lower, upper),
        reason=f"{percentage}% of the standard normal distribution lies between −z* and z*.",
    )
    yield create_step(
        StepKind.CORRELATION_INTERVAL,
        f"Transform each end back, to get the {percentage}% interval for ρ.",
        _format_function("tanh({})", math.tanh, Fraction(lower), bounds[0]),
        _format_function("tanh({})", math.tanh, Fraction(upper), bounds[1]),
        operands={"lower": lower, "upper": upper},
        value=bounds,
        reason="tanh undoes Fisher's transformation, so the interval stays between −1 and 1.",
    )


def _trace_degenerate_interval(pairs: PairModel, bounds: tuple[float, float]) -> Step:
    if pairs.design.n < MIN_INTERVAL_ROWS:
        title = "With so few pairs, the interval is every value from −1 to 1."
        reason = "The standard error of Fisher's z is 1 / √(n − 3), so it needs at least 4 pairs."
    else:
        title = "The points lie on a line, so the interval is r alone."
        reason = "Fisher's z is infinite, and so is each end of its interval."
    return create_step(
        StepKind.CORRELATION_INTERVAL,
        title,
        operands={"r": pairs.r, "n": pairs.design.n},
        value=bounds,
        reason=reason,
    )


def _trace_fisher_z(pairs: PairModel, interval: FisherInterval) -> Step:
    r, n = compute_correlation(pairs.sums), pairs.design.n
    ratio, ratio_formula = (1 + r) / (1 - r), format_ratio("", "(1 + r)", "(1 − r)")
    z_line = _format_function("ln({}) / 2", lambda v: compute_log(v) / 2, ratio, interval.z)
    error_formula = format_fraction(format_math("1"), format_sqrt(format_math("n − 3")))
    return create_step(
        StepKind.FISHER_Z,
        "Transform r to Fisher's z, whose distribution from sample to sample is nearly normal.",
        format_calculation(ratio_formula, (Arithmetic(1) + r) / (Arithmetic(1) - r), ratio),
        format_math("z = ln({}) / 2 ≈ {}", ratio_formula, z_line),
        format_calculation(
            format_math("SE = {}", error_formula),
            Arithmetic(1) / (Arithmetic(n) - 3).to_sqrt(),
            interval.std_error,
        ),
        operands={"r": r, "n": n},
        value=interval.z,
    )


def _format_function(
    template: str, function: Callable[[Fraction], float], argument: Fraction, value: float
) -> Math:
    """Return 'f(argument) ≈ value', with the digits of `argument` that a calculator needs."""
    for digits in range(get_digits(), MAX_DIGITS):
        numeral = to_decimal_numeral(argument, digits)
        if numeral.value is not None and is_reproduced(
            Fraction(function(numeral.value)), value, get_digits()
        ):
            break
    return format_result(format_math(template, format_numeral(numeral)), value)
