"""The trace of the correlation by Z-scores."""

import operator
from fractions import Fraction

import numpy as np

from olsedu.document.blocks import Block, BulletList, Cell, Grid
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.notes import format_warnings
from olsedu.explain.traces.columns import (
    TableColumn,
    build_table,
    create_constant,
    derive_column,
    format_summands,
)
from olsedu.explain.traces.kinds import StepKind, create_step, create_undefined_step, format_ratio
from olsedu.explain.traces.pairs import LetteredColumn, PairTracer, ProductSum
from olsedu.explain.traces.rows import RowTerm, defer_row_steps
from olsedu.maths import Math, format_math, format_sqrt
from olsedu.regression.correlation import PairModel
from olsedu.regression.simple import compute_correlation, sum_z_products

QUADRANT_SIGNS = {
    "upper right": (1, 1),
    "lower left": (-1, -1),
    "upper left": (-1, 1),
    "lower right": (1, -1),
}


def trace_correlation(pairs: PairModel) -> Steps:
    tracer = PairTracer(pairs)
    steps = [tracer.trace_means(), _trace_standard_deviations(tracer)]
    if pairs.x.sd and pairs.y.sd:
        steps += [_trace_z_products(tracer), _trace_quadrants(pairs), _trace_average(tracer)]
    else:
        reason = "A Z-score divides by the standard deviation, and here that is 0."
        title = "There are no Z-scores, so r is undefined."
        steps.append(create_undefined_step(title, reason=reason))
    return Steps(steps, conclusion=[BulletList(format_warnings(pairs.warnings))])


def _trace_standard_deviations(tracer: PairTracer) -> Step:
    def format_sd(squares: ProductSum) -> Math:
        letter, column = squares.first.letter, squares.first.column
        variance = format_ratio("", squares.symbol, "(n − 1)")
        formula = format_math(f"s_{letter} = {{}}", format_sqrt(variance))
        arithmetic = (Arithmetic(column.centred_squares) / (tracer.sums.n - 1)).to_sqrt()
        return format_calculation(formula, arithmetic, column.sd)

    squares = [tracer.sxx, tracer.syy]
    return create_step(
        StepKind.STANDARD_DEVIATIONS,
        "Find the standard deviations: how far the points typically lie from the centre.",
        *tracer.build_deviation_table(squares),
        format_sd(tracer.sxx),
        format_sd(tracer.syy),
        operands={"sxx": tracer.sums.sxx, "syy": tracer.sums.syy, "n": tracer.design.n},
        value=(tracer.x.column.sd, tracer.y.column.sd),
        substeps=lambda: list(map(tracer.trace_product_sum, squares)),
    )


def _trace_z_products(tracer: PairTracer) -> Step:
    x, y = tracer.x.column, tracer.y.column

    def get_term(i: int) -> RowTerm:
        zx, zy = x.get_deviation(i) / x.sd, y.get_deviation(i) / y.sd
        product = (tracer.x.express_deviation(i) / x.sd) * (tracer.y.express_deviation(i) / y.sd)
        return RowTerm(product, zx * zy, {"factors": [zx, zy]})

    total = sum_z_products(tracer.sums)
    return create_step(
        StepKind.Z_PRODUCTS,
        "Turn each deviation into a Z-score, and multiply each pair.",
        format_ratio("zx = ", "(x − x̄)", "s_x"),
        format_ratio("zy = ", "(y − ȳ)", "s_y"),
        *_build_z_table(tracer, total),
        operands={"mean_x": x.mean, "sd_x": x.sd, "mean_y": y.mean, "sd_y": y.sd},
        value=total,
        reason="A Z-score counts standard deviations from the mean, so it has no units.",
        substeps=defer_row_steps(tracer.design, get_term),
    )


def _build_z_table(tracer: PairTracer, total: Fraction) -> list[Block]:
    sd_x, x_deviations, zx = _create_z_columns(tracer.x)
    sd_y, y_deviations, zy = _create_z_columns(tracer.y)
    products = derive_column(format_math("zx·zy"), operator.mul, zx, zy, total=total)
    return build_table(tracer.design.n, [sd_x, sd_y, x_deviations, y_deviations, zx, zy, products])


def _create_z_columns(lettered: LetteredColumn) -> tuple[TableColumn, TableColumn, TableColumn]:
    """Return the table's columns for the standard deviation, the deviations and the Z-scores."""
    letter, column = lettered.letter, lettered.column
    sd = create_constant(f"s_{letter}", column.sd)
    deviations = TableColumn(
        format_math(f"{letter} − {lettered.mean_symbol}"), column.get_deviation
    )
    heading = format_math(f"z{letter}")
    z_scores = derive_column(heading, operator.truediv, deviations, sd, total=Fraction(0))
    return sd, deviations, z_scores


def _trace_quadrants(pairs: PairModel) -> Step:
    x_signs, y_signs = pairs.x.compute_deviation_signs(), pairs.y.compute_deviation_signs()
    rows: list[list[Cell]] = []
    totals = {}
    for name, (x_sign, y_sign) in QUADRANT_SIGNS.items():
        members = np.flatnonzero((x_signs == x_sign) & (y_signs == y_sign))
        totals[name] = pairs.sum_z_products(members)
        signs = ["+" if sign > 0 else "−" for sign in (x_sign, y_sign, x_sign * y_sign)]
        rows.append([name, *signs, f"{len(members):,}"])
    summands = list(totals.values())
    boundary_count = int((x_signs * y_signs == 0).sum())
    if boundary_count:
        rows.append(["at a mean", "", "", "0", f"{boundary_count:,}"])
        summands.append(Fraction(0))
    cells, total_cell = format_summands(summands, sum_z_products(pairs.sums))
    rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
    footer: list[Cell] = [format_math("Σ"), "", "", "", f"{pairs.design.n:,}", total_cell]
    symbols = map(format_math, ["zx", "zy", "zx·zy"])
    header: list[Cell] = ["Quadrant", *symbols, "Points", format_math("Σ zx·zy")]
    return create_step(
        StepKind.QUADRANTS,
        "See which way each point pulls.",
        Grid(header, rows, [footer], align="lrrrrr"),
        operands={"mean_x": pairs.x.mean, "mean_y": pairs.y.mean},
        value=totals,
        reason="A point on the same side of both means pulls r up. "
        "One on opposite sides pulls it down.",
    )


def _trace_average(tracer: PairTracer) -> Step:
    sums = tracer.sums
    total, r = sum_z_products(sums), compute_correlation(sums)
    quotient = Arithmetic(sums.sxy) / (Arithmetic(tracer.x.column.sd) * tracer.y.column.sd)
    average = Arithmetic(total) / (sums.n - 1)
    return create_step(
        StepKind.CORRELATION,
        "Add up the products, and divide by n − 1.",
        format_calculation(format_ratio("Σ zx·zy = ", "Sxy", "(s_x·s_y)"), quotient, total),
        format_calculation(format_ratio("r = ", "Σ zx·zy", "(n − 1)"), average, r),
        operands={"z_products": total, "n": tracer.design.n},
        value=float(r),
        reason="Every product divides by the same two standard deviations, so they come outside "
        "the sum. What is left, Sxy = Σ(x − x̄)(y − ȳ), adds up with no rounding.",
        substeps=lambda: [tracer.trace_product_sum(tracer.sxy)],
    )
