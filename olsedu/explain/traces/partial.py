"""The trace of partialling out: each coefficient as the slope of residuals on residuals."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import get_coefficient_subscript, list_coefficient_symbols
from olsedu.explain.traces.auxiliary import ResidualTracer
from olsedu.explain.traces.columns import TableColumn, build_table
from olsedu.explain.traces.kinds import StepKind, UndefinedFigureError, create_step, format_ratio
from olsedu.explain.traces.routes import create_coefficients_step, enforce_route_limit
from olsedu.explain.traces.row_tables import (
    create_product_column,
    create_weight_columns,
    get_sum_symbol,
)
from olsedu.maths import format_math
from olsedu.regression.model import LinearModel
from olsedu.regression.partialling import compute_partial_regression


def trace_partial(model: LinearModel, j: int | None) -> Iterator[Step]:
    """Trace the coefficient of column j or, if that is None, all the coefficients."""
    if j is not None:
        yield from PartialTracer(model, j).iter_steps()
        return
    enforce_route_limit(model, "Name one term, as in steps('partial', 'x').")
    estimates = model.estimates
    has_ones = model.constant_column == 0 and estimates.x_totals[0] == estimates.total_weight
    columns = estimates.slope_columns if has_ones else estimates.kept_columns
    tracers = [PartialTracer(model, j) for j in columns]
    if len(tracers) == 1:
        yield from tracers[0].iter_steps()
    else:
        yield from (tracer.trace_collapsed_step() for tracer in tracers)
    coefficients = {tracer.j: tracer.partial.slope for tracer in tracers}
    if has_ones:
        step = _trace_intercept(model, coefficients)
        coefficients[0] = step.value
        yield step
    yield create_coefficients_step(model, coefficients)


def _trace_intercept(model: LinearModel, slopes: dict[int, Fraction]) -> Step:
    estimates, symbols = model.estimates, list_coefficient_symbols(model)
    mean_y = estimates.y_total / estimates.total_weight
    formula, arithmetic, intercept = f"{symbols[0]} = ȳ", Arithmetic(mean_y), mean_y
    means = {j: estimates.x_totals[j] / estimates.total_weight for j in slopes}
    for j, slope in slopes.items():
        index = "" if len(model.terms) == 2 else get_coefficient_subscript(model, j)
        formula += f" − {symbols[j]} x̄{index}"
        arithmetic -= Arithmetic(slope) * means[j]
        intercept -= slope * means[j]
    return create_step(
        StepKind.INTERCEPT_FROM_MEANS,
        "The fit passes through the means, which gives the intercept.",
        format_calculation(formula, arithmetic, intercept),
        operands={"mean_y": mean_y, "slopes": [*slopes.values()], "means": [*means.values()]},
        value=intercept,
        reason="" if model.design.weights is None else "Each mean is weighted by w.",
    )


class PartialTracer:
    """The coefficient of column j, as the slope of one set of residuals on another."""

    def __init__(self, model: LinearModel, j: int) -> None:
        if j in model.estimates.solution.relations:
            raise UndefinedFigureError
        self.model, self.j = model, j
        self.partial = compute_partial_regression(model.estimates, j)
        self.x = ResidualTracer(model, self.partial.x_regression, j)
        self.y = ResidualTracer(model, self.partial.y_regression, None)
        self.product_term, self.square_term = self.x.symbol + self.y.symbol, f"{self.x.symbol}²"

    def iter_steps(self) -> Iterator[Step]:
        x, y, partial = self.x, self.y, self.partial
        yield x.trace_regression()
        yield y.trace_regression()
        weights = create_weight_columns(self.model.design)
        x_column, y_column = (TableColumn(format_math(r.symbol), r.get_residual) for r in (x, y))
        products = create_product_column(
            self.product_term, partial.residual_products, weights, x_column, y_column
        )
        squares = create_product_column(
            self.square_term, partial.x_regression.ssr, weights, x_column, x_column
        )
        yield self._create_slope_step(
            f"The slope of {y.symbol} on {x.symbol} is the coefficient of {x.label}.",
            build_table(self.model.design.n, [x_column, y_column, *weights, products, squares]),
            "This is what holding the other columns fixed means: the Frisch–Waugh–Lovell theorem.",
        )

    def trace_collapsed_step(self) -> Step:
        """Return one step without the tables, which opens into the steps that have them."""
        x, y = self.x, self.y
        step = self._create_slope_step(
            f"Partial the other columns out of {x.label} and out of {y.label}.",
            [x.format_equation(), y.format_equation()],
            f"{x.symbol} and {y.symbol} are the residuals of these two regressions. The slope of "
            f"{y.symbol} on {x.symbol} is the coefficient of {x.label}.",
        )
        return replace(step, create_substeps=lambda: list(self.iter_steps()))

    def _create_slope_step(self, title: str, work: Sequence[Block], reason: str) -> Step:
        products, squares = self.partial.residual_products, self.partial.x_regression.ssr
        formula = format_ratio(
            f"{list_coefficient_symbols(self.model)[self.j]} = ",
            get_sum_symbol(self.model.design, self.product_term),
            get_sum_symbol(self.model.design, self.square_term),
        )
        return create_step(
            StepKind.PARTIAL_SLOPE,
            title,
            *work,
            format_calculation(formula, Arithmetic(products) / squares, self.partial.slope),
            operands={"residual_products": products, "residual_squares": squares},
            value=self.partial.slope,
            reason=reason,
        )
