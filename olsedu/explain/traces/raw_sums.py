"""The trace of a line from raw sums, which needs no means and no deviations."""

from collections.abc import Iterator
from fractions import Fraction

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import format_symbol, list_coefficient_symbols
from olsedu.explain.traces.columns import TableColumn, build_table
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio, require_defined
from olsedu.explain.traces.row_tables import (
    create_product_column,
    create_weight_columns,
    get_sum_symbol,
)
from olsedu.explain.traces.rows import defer_product_steps
from olsedu.formula.coding import INTERCEPT
from olsedu.formula.labels import DesignLabels
from olsedu.linalg.column import Column
from olsedu.maths import format_math, format_name, format_result
from olsedu.regression.model import LinearModel
from olsedu.regression.simple import PairSums, compute_slope_from_raw_sums


def trace_raw_sums(model: LinearModel) -> Iterator[Step]:
    has_intercept = model.terms[0] == INTERCEPT
    if len(model.terms) != (2 if has_intercept else 1):
        raise OlseduError(
            "raw_sums needs one predictor, with or without an intercept; the terms are "
            f"{format_list(model.terms)}. With more, the sums fill X′X: use 'matrix'."
        )
    sums = model.estimates.get_pair_sums()
    yield _trace_sums(model, sums, has_intercept)
    slope = require_defined(
        None if model.estimates.solution.relations else model.estimates.beta[-1]
    )
    if has_intercept:
        yield from trace_line_from_sums(model, sums)
    else:
        yield _trace_slope_through_origin(model, sums, slope)


def _trace_sums(model: LinearModel, sums: PairSums, has_intercept: bool) -> Step:
    design, labels = model.design, DesignLabels(model.design)
    x, y = design.X[-1], design.y
    factors = {"x": [x], "y": [y], "x²": [x, x], "xy": [x, y]}
    totals = {"": sums.n, "x": sums.x, "y": sums.y, "x²": sums.xx, "xy": sums.xy}
    if not has_intercept:
        totals = {term: totals[term] for term in ("x²", "xy")}

    def trace_sum(term: str) -> Step:
        symbol = get_sum_symbol(model.design, term)
        return create_step(
            StepKind.SUM,
            f"Add up {term}.",
            format_result(format_math(symbol), totals[term]),
            operands={"term": term},
            value=totals[term],
            substeps=defer_product_steps(design, *factors[term]),
        )

    results = [
        format_result(format_math(get_sum_symbol(model.design, t)), v) for t, v in totals.items()
    ]
    x_label = labels.format_term(len(model.terms) - 1, in_sentence=True)
    y_label = labels.format_response(in_sentence=True)
    names = "" if (x_label, y_label) == ("x", "y") else f"x is {x_label}, y is {y_label} and "
    return create_step(
        StepKind.RAW_SUMS,
        "Add up the data, their squares and their products.",
        *(_build_sum_table(model, totals) if design.has_rows else results),
        operands={"n": design.n, "term": model.terms[-1], "response": model.response},
        value={get_sum_symbol(model.design, term): total for term, total in totals.items()},
        reason=f"Here {names}n is {design.n:,}.",
        substeps=(lambda: [trace_sum(t) for t in totals if t]) if design.has_rows else None,
    )


def _build_sum_table(model: LinearModel, totals: dict[str, Fraction]) -> list[Block]:
    design, labels = model.design, DesignLabels(model.design)
    weights = create_weight_columns(design, totals.get(""))

    def create_data_column(term: str, heading: str, values: Column) -> TableColumn:
        total = None if weights else totals.get(term)
        return TableColumn(format_symbol(heading), values.get_value, total, f"Σ{term}", True)

    x = create_data_column("x", labels.format_term_axis(len(model.terms) - 1), design.X[-1])
    y = create_data_column("y", labels.format_response_axis(), design.y)
    columns = [x, y, *weights]
    for term, factors in {"x": [x], "y": [y], "x²": [x, x], "xy": [x, y]}.items():
        if term in totals and len(weights) + len(factors) > 1:
            columns.append(create_product_column(term, totals[term], weights, *factors))
    return build_table(design.n, columns)


def trace_line_from_sums(model: LinearModel, sums: PairSums) -> Iterator[Step]:
    n, x, y, xx, xy = (get_sum_symbol(model.design, term) for term in ("", "x", "y", "x²", "xy"))
    intercept_symbol, slope_symbol = list_coefficient_symbols(model)
    numerator, denominator = sums.n * sums.xy - sums.x * sums.y, sums.n * sums.xx - sums.x**2
    slope = compute_slope_from_raw_sums(sums)
    numerator_formula, denominator_formula = f"{n} × {xy} − {x} × {y}", f"{n} × {xx} − ({x})²"
    yield create_step(
        StepKind.SLOPE_FROM_SUMS,
        "Put the sums into the formula for the slope.",
        format_calculation(
            numerator_formula, Arithmetic(sums.n) * sums.xy - Arithmetic(sums.x) * sums.y, numerator
        ),
        format_calculation(
            denominator_formula,
            Arithmetic(sums.n) * sums.xx - Arithmetic(sums.x).to_square(),
            denominator,
        ),
        format_calculation(
            format_ratio(
                f"{slope_symbol} = ", f"({numerator_formula})", f"({denominator_formula})"
            ),
            Arithmetic(numerator) / denominator,
            slope,
        ),
        operands={"n": sums.n, "sum_x": sums.x, "sum_y": sums.y}
        | {"sum_xx": sums.xx, "sum_xy": sums.xy},
        value=slope,
        reason=model.design.notation.translate_text(
            t"This is Sxy / Sxx, with the top and the bottom both multiplied by {n}."
        ),
    )
    intercept = (sums.y - slope * sums.x) / sums.n
    yield create_step(
        StepKind.INTERCEPT_FROM_SUMS,
        "The intercept makes the residuals add up to zero.",
        format_calculation(
            format_ratio(f"{intercept_symbol} = ", f"({y} − {slope_symbol} × {x})", n),
            (Arithmetic(sums.y) - Arithmetic(slope) * sums.x) / sums.n,
            intercept,
        ),
        operands={"sum_y": sums.y, "slope": slope, "sum_x": sums.x, "n": sums.n},
        value=intercept,
    )


def _trace_slope_through_origin(model: LinearModel, sums: PairSums, slope: Fraction) -> Step:
    # The slope's usual symbol would make this a false claim about the line with an intercept.
    ratio = format_ratio("", *(get_sum_symbol(model.design, term) for term in ("xy", "x²")))
    formula = format_math("{} = {}", format_name("slope through the origin"), ratio)
    return create_step(
        StepKind.SLOPE_THROUGH_ORIGIN,
        "With no intercept, the slope is one sum over the other.",
        format_calculation(formula, Arithmetic(sums.xy) / sums.xx, slope),
        operands={"sum_xy": sums.xy, "sum_xx": sums.xx},
        value=slope,
    )
