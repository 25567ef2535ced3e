"""The traces of one column's mean, standard deviation and Z-scores."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from olsedu.core.errors import create_unknown_name_error
from olsedu.core.reals import to_float
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import Arithmetic, format_calculation, sum_terms
from olsedu.explain.traces.columns import (
    build_table,
    count_printed_rows,
    create_constant,
    derive_column,
)
from olsedu.explain.traces.conclusion import collect_steps
from olsedu.explain.traces.kinds import StepKind, create_step, create_undefined_step, format_ratio
from olsedu.explain.traces.pairs import LetteredColumn
from olsedu.explain.traces.rows import RowTerm, defer_product_steps, defer_row_steps
from olsedu.formula.design import Design
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_result, format_sqrt
from olsedu.notation.roles import Role
from olsedu.regression.descriptive import summarise_response

MAX_PRINTED_TERMS = 12  # of the sum of the values
STEP_COUNTS = {"mean": 2, "sd": 4, "z_scores": 5}
SYNONYMS = {"z": "z_scores", "z_score": "z_scores", "std": "sd", "standard_deviation": "sd"}


def trace_column(design: Design, figure: str | None) -> Steps:
    """Trace the response of `design` as far as `figure`, which by default is the last."""
    name = "z_scores" if figure is None else str(figure).lower()
    name = SYNONYMS.get(name, name)
    if name not in STEP_COUNTS:
        raise create_unknown_name_error("figure", figure, STEP_COUNTS)
    steps = islice(_iter_steps(design), STEP_COUNTS[name])
    return collect_steps(steps, design.warnings, design.warnings)


def _iter_steps(design: Design) -> Iterator[Step]:
    labels = DesignLabels(design)
    label, heading = labels.format_response(in_sentence=True), labels.format_response_axis()
    x = LetteredColumn(summarise_response(design), "x", "x̄", label, heading)
    yield _trace_total(design, x)
    yield _trace_mean(design, x)
    if design.n == 1:
        reason = "The standard deviation divides by n − 1, and here that is 0."
        yield create_undefined_step("One value has no standard deviation.", reason=reason)
        return
    yield _trace_squares(design, x)
    yield _trace_standard_deviation(design, x)
    if x.column.sd:
        yield _trace_z_scores(design, x)
    else:
        reason = "A Z-score divides by the standard deviation, and here that is 0."
        yield create_undefined_step("There are no Z-scores.", reason=reason)


def _trace_total(design: Design, x: LetteredColumn) -> Step:
    column = x.column
    if count_printed_rows(design.n) == design.n <= MAX_PRINTED_TERMS:
        values = map(Arithmetic, column.values.to_fractions())
        line = format_calculation("Σxᵢ", sum_terms(values), column.total)
    else:
        line = format_result(format_math("Σxᵢ"), column.total)
    return create_step(
        StepKind.SUM,
        "Add up the values.",
        line,
        operands={"column": column.name},
        value=column.total,
        reason="" if x.label == "x" else f"Here x is {x.label}.",
        substeps=defer_product_steps(design, column.values),
    )


def _trace_mean(design: Design, x: LetteredColumn) -> Step:
    column = x.column
    arithmetic = Arithmetic(column.total) / design.n
    return create_step(
        StepKind.MEAN,
        "Divide by their number, to get the mean.",
        format_calculation(format_ratio("x̄ = ", "Σxᵢ", "n"), arithmetic, column.mean, x.digits),
        operands={"total": column.total, "n": design.n},
        value=column.mean,
    )


def _trace_squares(design: Design, x: LetteredColumn) -> Step:
    mean, values, deviations = x.create_deviation_columns()
    symbol, total = design.notation.get_symbol(Role.X_SQUARES), x.column.centred_squares
    squares = derive_column(
        format_math("(x − x̄)²"),
        operator.mul,
        deviations,
        deviations,
        total=total,
        total_symbol=symbol,
    )

    def get_term(i: int) -> RowTerm:
        deviation = x.column.get_deviation(i)
        square = x.express_deviation(i).to_square()
        return RowTerm(square, deviation**2, {"factors": [deviation, deviation]})

    return create_step(
        StepKind.SUM_OF_PRODUCTS,
        "Measure each value from the mean, square that, and add up.",
        *build_table(design.n, [mean, values, deviations, squares]),
        operands={"columns": [x.column.name, x.column.name]},
        value=total,
        reason="The deviations themselves add up to 0. Squaring stops them from cancelling.",
        substeps=defer_row_steps(design, get_term),
    )


def _trace_standard_deviation(design: Design, x: LetteredColumn) -> Step:
    squares, symbol = x.column.centred_squares, design.notation.get_symbol(Role.X_SQUARES)
    formula = format_math("s_x = {}", format_sqrt(format_ratio("", symbol, "(n − 1)")))
    return create_step(
        StepKind.STANDARD_DEVIATION,
        "Find the standard deviation: how far the values typically lie from the mean.",
        format_calculation(formula, (Arithmetic(squares) / (design.n - 1)).to_sqrt(), x.column.sd),
        operands={"sxx": squares, "n": design.n},
        value=to_float(x.column.sd),
        reason="Only n − 1 deviations are free to vary, since they add up to 0.",
    )


def _trace_z_scores(design: Design, x: LetteredColumn) -> Step:
    mean, values, deviations = x.create_deviation_columns()
    sd = create_constant("s_x", x.column.sd)
    z = derive_column(format_math("zx"), operator.truediv, deviations, sd, total=Fraction(0))

    def get_term(i: int) -> RowTerm:
        deviation = x.column.get_deviation(i)
        operands = {"deviation": deviation, "sd": x.column.sd}
        return RowTerm(x.express_deviation(i) / x.column.sd, deviation / x.column.sd, operands)

    return create_step(
        StepKind.Z_SCORES,
        "Divide each deviation by the standard deviation, to get its Z-score.",
        format_ratio("zx = ", "(x − x̄)", "s_x"),
        *build_table(design.n, [mean, sd, values, deviations, z]),
        operands={"mean": x.column.mean, "sd": x.column.sd},
        value=x.column.compute_z_scores(),
        reason="A Z-score counts standard deviations from the mean, so it has no units.",
        substeps=defer_row_steps(design, get_term),
    )
