"""The steps that use a distribution: a p-value, and an interval."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from olsedu.core.numerals import format_rounded
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.maths import Math, format_math, format_result
from olsedu.regression.distributions import MIN_P_VALUE, compute_t_critical
from olsedu.table import format_p_value


def format_tail_area(formula: Math, p_value: float) -> Math:
    if p_value < MIN_P_VALUE:
        return format_math("{} " + format_p_value(p_value), formula)
    return format_result(formula, p_value)


def trace_tail_area(
    formula: Math, p_value: float, operands: Mapping[str, object], reason: str
) -> Step:
    line = format_tail_area(formula, p_value)
    title = "The p-value is the chance of a result this extreme by luck alone."
    return create_step(
        StepKind.P_VALUE, title, line, operands=operands, value=p_value, reason=reason
    )


def trace_t_interval(
    symbols: tuple[str, str],
    centre: Fraction,
    error: Fraction,
    bounds: tuple[float, float],
    level: float,
    df: int,
) -> Iterator[Step]:
    """Trace centre ± t* × error, where `symbols` name the centre and the error."""
    critical, percentage = compute_t_critical(level, df), format_rounded(100 * level, 6)
    yield create_step(
        StepKind.CRITICAL_VALUE,
        "Look up t*.",
        format_result(format_math("t*"), critical),
        operands={"level": level, "df": df},
        value=critical,
        reason=f"{percentage}% of Student's distribution with {df:,} degrees of freedom lies "
        "between −t* and t*.",
    )
    symbol, error_symbol = symbols
    product, margin = Arithmetic(critical) * error, Fraction(critical) * error
    lower, upper = Arithmetic(centre) - product, Arithmetic(centre) + product
    yield create_step(
        StepKind.INTERVAL,
        f"The {percentage}% interval goes t* standard errors each way.",
        format_calculation(f"lower = {symbol} − t* × {error_symbol}", lower, centre - margin),
        format_calculation(f"upper = {symbol} + t* × {error_symbol}", upper, centre + margin),
        operands={"centre": centre, "critical_value": critical, "std_error": error},
        value=bounds,
    )
