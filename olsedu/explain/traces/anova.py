"""The trace of the ANOVA table: what each term adds to those before it."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from olsedu.core.numerals import get_digits, get_exponent
from olsedu.document.blocks import Cell, Grid
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.tables import build_anova_table, get_anova_labels
from olsedu.explain.traces.columns import format_summands
from olsedu.explain.traces.distributions import format_tail_area
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.variation import (
    format_error_variance,
    format_residual_df,
    trace_ssr,
    trace_sums_of_squares,
)
from olsedu.maths import format_math, format_name
from olsedu.notation.roles import Role
from olsedu.regression.inference import AnovaRow
from olsedu.regression.model import LinearModel
from olsedu.table import format_cell, format_p_value

MAX_EXTRA_DIGITS = 8  # in the column of sums of squares


def trace_anova(model: LinearModel) -> Iterator[Step]:
    variation, labels = model.variation, get_anova_labels(model)
    rows = [
        row._replace(term=labels.get(row.term, row.term)) for row in model.inference.compute_anova()
    ]
    # If the constant is not X's first column it is one more term, and the total is from zero.
    yield from trace_ssr(model) if model.constant_column else trace_sums_of_squares(model)
    if variation.variance is not None:
        yield _trace_mean_square(model, variation.variance)
    total = before = sum((row.sum_of_squares for row in rows), variation.ssr)
    for index, row in enumerate(rows):
        yield _trace_term(model, row, before, is_first=index == 0)
        before -= row.sum_of_squares
    table = build_anova_table(model)
    yield create_step(
        StepKind.ANOVA_TABLE,
        "Collect them in the table. The sums of squares add up to the total, and so do the df.",
        _build_grid(model, rows, total),
        operands={"terms": list(table["term"])},
        value={name: table[name] for name in table},
        reason="Each term is tested after those above it, so another order can give other figures."
        if len(rows) > 1
        else "",
    )


def _trace_mean_square(model: LinearModel, variance: Fraction) -> Step:
    ssr, df = model.variation.ssr, model.variation.df_residual
    return create_step(
        StepKind.MEAN_SQUARE,
        "Find the residual mean square, which measures the noise.",
        format_residual_df(model),
        format_error_variance(model),
        operands={"sum_of_squares": ssr, "df": df},
        value=variance,
    )


def _trace_term(model: LinearModel, row: AnovaRow, before: Fraction, is_first: bool) -> Step:
    variation, notation = model.variation, model.design.notation
    squares, mean_square = row.sum_of_squares, row.sum_of_squares / row.df
    after, symbol = before - squares, notation.get_symbol(Role.RESIDUAL_SQUARES)
    lines = [
        format_calculation(format_name("sum of squares"), Arithmetic(before) - after, squares),
        format_calculation(format_name("mean square"), Arithmetic(squares) / row.df, mean_square),
    ]
    if variation.variance:
        f = mean_square / variation.variance
        lines.append(format_calculation("F", Arithmetic(mean_square) / variation.variance, f))
        lines.append(format_tail_area(format_math("p = P(F ≥ {})", row.f), row.p_value))
    start = "the total" if is_first else f"the {symbol} of the terms before it"
    return create_step(
        StepKind.ANOVA_TERM,
        f"Add {row.term}, and see how far {symbol} falls.",
        *lines,
        operands={"ssr_before": before, "ssr_after": after, "df": row.df},
        value=squares,
        reason=f"Its sum of squares is {start}, less the {symbol} of a fit that has it too. Its df "
        f"is {row.df}: one for each coefficient that it adds.",
    )


def _count_extra_digits(values: Sequence[Fraction]) -> int:
    """Return the digits to add to the largest value, so that the smallest keeps all of its own."""
    exponents = [get_exponent(value) for value in values if value] or [0]
    return min(max(exponents) - min(exponents), MAX_EXTRA_DIGITS)


def _build_grid(model: LinearModel, rows: Sequence[AnovaRow], total: Fraction) -> Grid:
    variation, digits = model.variation, get_digits()
    rows = [*rows, AnovaRow("Residuals", variation.df_residual, variation.ssr, math.nan, math.nan)]
    values = [row.sum_of_squares for row in rows]
    squares, total_cell = format_summands(values, total, digits + _count_extra_digits(values))
    body: list[list[Cell]] = []
    for row, squares_cell in zip(rows, squares, strict=True):
        mean_square = format_cell(row.sum_of_squares / row.df, digits) if row.df else ""
        test = (
            ["", ""]
            if math.isnan(row.f)
            else [format_cell(row.f, digits), format_p_value(row.p_value, digits)]
        )
        body.append([row.term, f"{row.df:,}", squares_cell, mean_square, *test])
    header: list[Cell] = ["Source", format_math("df"), "Sum of squares", "Mean square"]
    header += [format_math("F"), "p-value"]
    footer = ["Total", f"{sum(row.df for row in rows):,}", total_cell, "", "", ""]
    return Grid(header, body, [footer], align="lrrrrr")
