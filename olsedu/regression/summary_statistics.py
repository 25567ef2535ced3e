"""A line's sums from the summary statistics that a textbook problem gives.

Some data have given sums exactly when Sxx ≥ 0, Syy ≥ 0 and Sxy² ≤ Sxx·Syy, with equality if n = 2.
"""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import product
from numbers import Integral, Rational, Real
from typing import NamedTuple

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_number, format_rounded
from olsedu.core.text import format_list
from olsedu.data.literals import parse_number, quote_text
from olsedu.formula.design import GivenSummary
from olsedu.formula.parser import validate_number
from olsedu.formula.summary_design import build_summary_design
from olsedu.formula.warnings import ResultWarning
from olsedu.notation.convention import Notation
from olsedu.regression.model import LinearModel
from olsedu.regression.simple import PairSums, compute_correlation
from olsedu.regression.warnings import OmittedStatistic, RoundedStatistics

OPTIONAL_NAMES = ("sum_yy", "syy")  # the coefficients do not depend on them
MIN_INTEGER_DIGITS = 4  # that an integer is taken to have: 54 is 54.00, and 120000 is 1.200 × 10⁵
MAX_ROUNDING_EFFECT = Fraction(1, 100)  # on r; beyond this the statistics have too few digits
FLOAT_ROUNDING = Fraction(1, 10**12)  # the relative error of a statistic computed in floats


class SummaryForm(Enum):
    """Each value lists the statistics that, with n, determine a line."""

    RAW_SUMS = ("sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy")
    CORRELATION = ("mean_x", "mean_y", "sd_x", "sd_y", "r")
    CENTRED_SUMS = ("mean_x", "mean_y", "sxx", "sxy", "syy")


class Statistic(NamedTuple):
    value: Fraction
    rounding: Fraction  # half a unit in its last digit


def fit_summary_statistics(
    arguments: Mapping[str, object], names: tuple[str, str], notation: Notation
) -> LinearModel:
    """Fit the line that the `arguments` other than None imply. `names` are those of x and y."""
    given = {name: value for name, value in arguments.items() if value is not None}
    form = find_form(given)
    n = _parse_row_count(given["n"])
    statistics: dict[str, Statistic] = {
        name: _parse_statistic(name, given[name]) for name in form.value if name in given
    }
    omitted_name = next((name for name in form.value if name not in given), None)
    values = {name: statistic.value for name, statistic in statistics.items()}
    if "r" in values and abs(abs(values["r"]) - 1) < FLOAT_ROUNDING:
        values["r"] = Fraction(round(values["r"]))
    sums = _compute_sums(form, n, values)
    if omitted_name:
        sums = _minimize_y_squares(sums)
    if form is SummaryForm.CORRELATION:
        _validate_correlation_form(n, values)
    else:
        _validate_squares(form, sums)

    warnings: list[ResultWarning] = []
    if omitted_name:
        warnings.append(OmittedStatistic(omitted_name))
    elif not _is_possible(sums):
        if not _is_rounded_perfect_fit(form, statistics, sums):
            raise _create_correlation_error(sums)
        warnings.append(RoundedStatistics(compute_correlation(sums)))
    summary = GivenSummary({"n": n, **values}, sums.to_gram_matrix(), omitted_name)
    design = build_summary_design(summary, *names, notation, warnings)
    return LinearModel(design, is_closed_form=True)


def find_form(given: Mapping[str, object]) -> SummaryForm:
    form = max(SummaryForm, key=lambda form: len(given.keys() & form.value))
    expected = ["n", *form.value]
    problems = []
    if missing := [name for name in expected if name not in {*given, *OPTIONAL_NAMES}]:
        problems.append(f"Missing: {format_list(missing)}.")
    if unused := [name for name in given if name not in expected]:
        problems.append(f"Not in the same set: {format_list(unused)}.")
    if problems:
        choices = "; or ".join(format_list(form.value) for form in SummaryForm)
        advice = f"Give n and one set: {choices}. For the line alone, omit sum_yy or syy."
        raise OlseduError(" ".join([*problems, advice]))
    return form


def _parse_row_count(argument: object) -> Fraction:
    n = _parse_statistic("n", argument).value
    if n.denominator != 1 or n < 2:
        raise OlseduError(f"n must be an integer of at least 2; got {format_number(n)}.")
    limits.enforce_limit(int(n), limits.MAX_SUMMARISED_ROWS, "rows")
    return n


def _parse_statistic(name: str, argument: object) -> Statistic:
    """Read a number, or its text. A float stands for the decimal that was typed."""
    if isinstance(argument, Rational) and not isinstance(argument, Integral):
        return Statistic(Fraction(argument), Fraction(0))
    if isinstance(argument, Integral):
        limits.enforce_limit(int(argument).bit_length() * 3 // 10, limits.MAX_DIGITS, "digits")
    is_supported = isinstance(argument, str | Real | Decimal)
    number = parse_number(str(argument).strip(), ".") if is_supported else None
    if number is None:
        got = quote_text(str(argument)) if is_supported else f"type {type(argument).__name__}"
        raise OlseduError(f"{name} must be a finite number; got {got}.")
    validate_number(number.digits)
    decimal = Decimal(number.digits)
    value, exponent = Fraction(decimal), int(decimal.as_tuple().exponent)
    if value.denominator == 1 and not (isinstance(argument, str) and exponent < 0):
        digit_count = len(str(abs(value)).rstrip("0"))
        exponent = decimal.adjusted() + 1 - max(digit_count, MIN_INTEGER_DIGITS)
    return Statistic(value, max(Fraction(10) ** exponent / 2, abs(value) * FLOAT_ROUNDING))


def _compute_sums(form: SummaryForm, n: Fraction, values: Mapping[str, Fraction]) -> PairSums:
    numbers = [values.get(name, Fraction(0)) for name in form.value]
    if form is SummaryForm.RAW_SUMS:
        return PairSums(n, *numbers)
    if form is SummaryForm.CORRELATION:
        mean_x, mean_y, sd_x, sd_y, r = numbers
        sxx, sxy, syy = (n - 1) * sd_x**2, (n - 1) * r * sd_x * sd_y, (n - 1) * sd_y**2
    else:
        mean_x, mean_y, sxx, sxy, syy = numbers
    xx, xy, yy = sxx + n * mean_x**2, sxy + n * mean_x * mean_y, syy + n * mean_y**2
    return PairSums(n, n * mean_x, n * mean_y, xx, xy, yy)


def _minimize_y_squares(sums: PairSums) -> PairSums:
    """Return `sums` with the Σy² of a perfect fit, since the solver needs some possible value."""
    syy = sums.sxy**2 / sums.sxx if sums.sxx > 0 else Fraction(0)
    return replace(sums, yy=syy + sums.n * sums.mean_y**2)


def _validate_correlation_form(n: Fraction, values: Mapping[str, Fraction]) -> None:
    r = values["r"]
    if abs(r) > 1:
        raise OlseduError(f"r must be between −1 and 1; got {format_number(r)}.")
    for name in ("sd_x", "sd_y"):
        if values[name] <= 0:
            raise OlseduError(
                f"{name} must be positive; got {format_number(values[name])}. A standard deviation "
                "is never negative, and if it is 0 there is no r."
            )
    if n == 2 and abs(r) != 1:
        raise OlseduError(f"r must be 1 or −1 when n is 2; got {format_number(r)}.")


def _validate_squares(form: SummaryForm, sums: PairSums) -> None:
    for letter, squares in {"x": sums.sxx, "y": sums.syy}.items():
        if squares >= 0:
            continue
        if form is SummaryForm.CENTRED_SUMS:
            raise OlseduError(f"s{2 * letter} cannot be negative; got {format_number(squares)}.")
        raise OlseduError(
            f"No data have these statistics: sum_{2 * letter} − sum_{letter}² / n is "
            f"{format_number(squares)}, and a sum of squared deviations cannot be negative. "
            f"sum_{2 * letter} is Σ{letter}², with no mean subtracted."
        )
    if sums.sxx == 0:
        raise OlseduError("These statistics give Sxx = 0: x does not vary, so there is no slope.")


def _compute_determinant(sums: PairSums) -> Fraction:
    """Return Sxx·Syy − Sxy², which has the sign of 1 − r²."""
    return sums.sxx * sums.syy - sums.sxy**2


def _is_possible(sums: PairSums) -> bool:
    determinant = _compute_determinant(sums)
    return determinant == 0 if sums.n == 2 else determinant >= 0


def _is_rounded_perfect_fit(
    form: SummaryForm, statistics: Mapping[str, Statistic], sums: PairSums
) -> bool:
    """Return whether 1 − r² is small, and changes sign within the rounding of the statistics."""
    if not sums.syy or abs(abs(compute_correlation(sums)) - 1) > MAX_ROUNDING_EFFECT:
        return False
    ranges = [(s.value - s.rounding, s.value + s.rounding) for s in statistics.values()]
    corners = (dict(zip(statistics, corner, strict=True)) for corner in product(*ranges))
    determinants = [_compute_determinant(_compute_sums(form, sums.n, c)) for c in corners]
    determinants.append(_compute_determinant(sums))
    return min(determinants) <= 0 <= max(determinants)


def _create_correlation_error(sums: PairSums) -> OlseduError:
    if not sums.syy:
        reason = f"Syy = 0, so Sxy must be 0 too, but it is {format_number(sums.sxy)}"
    else:
        r = compute_correlation(sums)
        digits = next((d for d in range(4, 30) if format_rounded(abs(r), d) != "1"), 30)
        rule = "r must be between −1 and 1" if abs(r) > 1 else "two points always give 1 or −1"
        reason = f"they give r = {format_rounded(r, digits)}, and {rule}"
    return OlseduError(
        f"No data have these statistics: {reason}. Check each one and, if they were rounded, give "
        "more digits."
    )
