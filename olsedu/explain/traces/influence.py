"""The traces of the hat matrix, of leverage and of Cook's distance."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from olsedu.core.types import Array
from olsedu.document.blocks import Block
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import get_coefficient_subscript
from olsedu.explain.traces.columns import TableColumn, build_table, create_constant, derive_column
from olsedu.explain.traces.covariance import trace_collapsed_inverse
from olsedu.explain.traces.kinds import (
    StepKind,
    UndefinedFigureError,
    create_step,
    format_ratio,
    require_defined,
)
from olsedu.explain.traces.line import has_closed_form
from olsedu.explain.traces.matrices.products import create_product_step
from olsedu.explain.traces.matrix_format import (
    PRINTED_SIZE,
    get_inverse_symbol,
    get_transpose_symbol,
)
from olsedu.explain.traces.new_row import (
    MAX_INLINE_ENTRIES,
    format_line_leverage,
    format_row_product,
)
from olsedu.explain.traces.pairs import PairTracer
from olsedu.explain.traces.row_tables import (
    create_predictor_columns,
    create_row_number_column,
    create_weight_columns,
)
from olsedu.explain.traces.variation import trace_sigma
from olsedu.maths import Math, format_math
from olsedu.notation.roles import Role
from olsedu.regression.correlation import PairModel
from olsedu.regression.hat_matrix import compute_hat_matrix
from olsedu.regression.model import LinearModel


def trace_hat_matrix(model: LinearModel) -> Iterator[Step]:
    hat = compute_hat_matrix(model.estimates)
    estimator = get_inverse_symbol(model) + get_transpose_symbol(model)
    yield trace_collapsed_inverse(model)
    yield create_product_step(
        f"Multiply it by {get_transpose_symbol(model)}. This matrix turns y into the coefficients.",
        format_math(estimator),
        hat.inverse,
        hat.weighted_transpose,
        hat.estimator,
    )
    step = create_product_step(
        "Multiply X by that. H turns y into the fitted values, ŷ = Hy: it puts the hat on y.",
        format_math(f"H = X{estimator}"),
        hat.X,
        hat.estimator,
        hat.H,
    )
    rank = len(model.estimates.kept_columns)
    yield replace(step, reason=f"Its diagonal holds the leverages, which add up to p = {rank}.")


class LeverageTracer:
    """`row` is an index among the rows used."""

    def __init__(self, model: LinearModel) -> None:
        self.model, self.design = model, model.design
        self.get_leverage = cache(model.influence.compute_exact_leverage)
        self.leverage, self.row_numbers = model.influence.leverage, model.design.get_row_numbers()
        self.symbol = model.design.notation.get_symbol(Role.LEVERAGE)

    def iter_steps(self, row: int | None) -> Iterator[Step]:
        """Trace one row or, if `row` is None, the most extreme row and then all of them."""
        if has_closed_form(self.model):
            yield from self._trace_mean_and_sxx()
        else:
            yield trace_collapsed_inverse(self.model)
        if row is not None:
            yield self.trace_row(row)
            return
        step = self.trace_row(int(self.leverage.argmax()))
        yield replace(step, reason=f"{step.reason} No row has a higher leverage.")
        yield self.trace_all_rows()

    def _trace_mean_and_sxx(self) -> Iterator[Step]:
        tracer = PairTracer(PairModel(self.design, self.model.estimates.get_pair_sums()))
        yield tracer.trace_means()
        yield tracer.trace_product_sum(tracer.sxx)

    def trace_row(self, row: int) -> Step:
        values = self.model.estimates.get_row(row)
        if has_closed_form(self.model):
            lines, reason = (
                [format_line_leverage(self.model, values[1], "ᵢ")],
                "xᵢ is its value of x.",
            )
        else:
            lines, reason = self._format_quadratic_form(row), "xᵢ is its row of X."
        return create_step(
            StepKind.LEVERAGE,
            f"Measure how far row {self.row_numbers[row]:,} lies from the middle of the data.",
            *lines,
            operands={"row": list(values), "row_number": self.row_numbers[row]},
            value=float(self.leverage[row]),
            reason=f"Here {reason}",
        )

    def _format_quadratic_form(self, row: int) -> list[Math]:
        """Return the lines of hᵢ = xᵢ′v, where v = (X′X)⁻¹xᵢ."""
        estimates, inverse_symbol = self.model.estimates, get_inverse_symbol(self.model)
        kept, x = estimates.kept_columns, estimates.get_row(row)
        inverse = estimates.inverse[np.ix_(kept, kept)]
        nonzero = np.flatnonzero(x)
        v = inverse[:, nonzero] @ x[nonzero]
        lines = [format_math(f"v = {inverse_symbol}xᵢ")]
        if len(kept) <= MAX_INLINE_ENTRIES:
            for j, inverse_row in zip(kept, inverse, strict=True):
                name = f"v{get_coefficient_subscript(self.model, j)}"
                lines.append(format_row_product(name, list(inverse_row), list(x)))
        if self.design.weights is None:
            return [*lines, format_row_product(f"{self.symbol}ᵢ = v′xᵢ", list(v), list(x))]
        arithmetic = Arithmetic(self.design.weights.get_value(row)) * Fraction(v @ x)
        return [
            *lines,
            format_row_product("v′xᵢ", list(v), list(x)),
            format_calculation(f"{self.symbol}ᵢ = wᵢ v′xᵢ", arithmetic, self.get_leverage(row)),
        ]

    def trace_all_rows(self) -> Step:
        design, estimates = self.design, self.model.estimates
        rank = len(estimates.kept_columns)
        columns = [
            create_row_number_column(self.row_numbers),
            *create_predictor_columns(design, estimates.slope_columns[:PRINTED_SIZE]),
            *create_weight_columns(design),
            TableColumn(format_math(f"{self.symbol}ᵢ"), self.get_leverage, Fraction(rank)),
        ]
        return create_step(
            StepKind.LEVERAGES,
            "Do the same for every row. A row's leverage is how strongly it pulls its own ŷ.",
            *build_table(design.n, columns),
            operands={"n": design.n, "p": rank},
            value=self.leverage.copy(),
            reason=f"The leverages add up to p = {rank}, the number of coefficients. As a rule of "
            "thumb, one above twice their mean is high.",
            substeps=lambda: LazySteps(self.trace_row, range(design.n)),
        )


def trace_leverage(model: LinearModel, row: int | None) -> Iterator[Step]:
    return LeverageTracer(model).iter_steps(row)


def trace_cooks_distance(model: LinearModel, row: int | None) -> Iterator[Step]:
    """Trace one row or, if `row` is None, the most influential row and then all of them."""
    leverage, distances = LeverageTracer(model), model.influence.cooks_distance
    yield from trace_sigma(model)
    if not model.estimates.kept_columns:
        raise UndefinedFigureError
    example_row = int(np.nan_to_num(distances, nan=-1).argmax()) if row is None else row
    step = leverage.trace_row(example_row)
    yield replace(step, create_substeps=lambda: list(leverage.iter_steps(row)))
    require_defined(float(distances[example_row]))
    tracer = CooksDistanceTracer(leverage, distances)
    yield tracer.trace_row(example_row)
    if row is None:
        yield tracer.trace_rows(np.flatnonzero(~np.isnan(distances)))


def _compute_distance(
    p: Fraction, variance: Fraction, e: Fraction, h: Fraction, w: Fraction = Fraction(1)
) -> Fraction:
    """A leverage or a variance that was rounded to 1 or 0 gives 0, which then gets more digits."""
    denominator = p * variance * (1 - h) ** 2
    return w * e**2 * h / denominator if denominator else Fraction(0)


class CooksDistanceTracer:
    def __init__(self, leverage: LeverageTracer, distances: Array) -> None:
        self.model, self.design = leverage.model, leverage.design
        self.leverage, self.distances = leverage, distances
        self.rank = Fraction(len(self.model.estimates.kept_columns))
        self.variance = require_defined(self.model.variation.variance)
        self.translate = self.design.notation.translate_text

    def trace_row(self, row: int) -> Step:
        e, h = self.model.estimates.compute_exact_residual(row), self.leverage.get_leverage(row)
        operands = {"p": self.rank, "variance": self.variance, "residual": e, "leverage": h}
        numerator, squared_residual = "eᵢ² hᵢ", Arithmetic(e).to_square()
        if self.design.weights is not None:
            operands["weight"] = weight = self.design.weights.get_value(row)
            numerator, squared_residual = "wᵢ eᵢ² hᵢ", Arithmetic(weight) * squared_residual
        denominator = Arithmetic(self.rank) * self.variance * (Arithmetic(1) - h).to_square()
        formula = format_ratio(
            "Dᵢ = ", *map(self.translate, [f"({numerator})", "(p σ̂² (1 − hᵢ)²)"])
        )
        return create_step(
            StepKind.COOKS_DISTANCE,
            f"Find how far the fitted values move without row {self.leverage.row_numbers[row]:,}.",
            format_calculation(
                formula, squared_residual * h / denominator, _compute_distance(*operands.values())
            ),
            operands=operands,
            value=float(self.distances[row]),
            reason="A row is influential when it has both a large residual and a high leverage.",
        )

    def trace_rows(self, rows: Array) -> Step:
        return create_step(
            StepKind.COOKS_DISTANCES,
            "Do the same for every row. That one had the largest Cook's distance.",
            *self._build_table(rows),
            operands={"p": self.rank, "variance": self.variance},
            value=self.distances,
            reason="As a rule of thumb, look again at a row whose distance is near 1 or above.",
            substeps=lambda: LazySteps(lambda k: self.trace_row(int(rows[k])), range(len(rows))),
        )

    def _build_table(self, rows: Array) -> list[Block]:
        def select_rows(heading: str, get_value: Callable[[int], Fraction]) -> TableColumn:
            symbol = format_math(self.translate(heading))
            return TableColumn(symbol, lambda k: get_value(int(rows[k])), is_data=heading == "wᵢ")

        variance = create_constant(self.translate("σ̂²"), self.variance)
        inputs = [
            select_rows("eᵢ", self.model.estimates.compute_exact_residual),
            select_rows("hᵢ", self.leverage.get_leverage),
        ]
        if self.design.weights is not None:
            inputs.append(select_rows("wᵢ", self.design.weights.get_value))
        formula = partial(_compute_distance, self.rank)
        distances = derive_column(format_math("Dᵢ"), formula, variance, *inputs)
        row_numbers = create_row_number_column(self.leverage.row_numbers[rows])
        return build_table(len(rows), [variance, row_numbers, *inputs, distances])
