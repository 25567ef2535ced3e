"""The trace of gradient descent, which ends by saying how near it came to the exact answer."""

from collections.abc import Iterator
from fractions import Fraction

from olsedu.core.numerals import format_rounded, get_digits, to_decimal_numeral
from olsedu.core.reals import to_float
from olsedu.core.text import format_count
from olsedu.document.blocks import Cell, Grid
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation, sum_terms
from olsedu.explain.equations import get_coefficient_subscript, list_coefficient_symbols
from olsedu.explain.tables import build_term_record
from olsedu.explain.traces.columns import TableColumn, build_table, count_printed_rows
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.matrix_format import PRINTED_SIZE, format_array
from olsedu.explain.traces.routes import enforce_route_limit
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_name, format_result
from olsedu.notation.roles import Role
from olsedu.regression.descent import run_descent
from olsedu.regression.model import LinearModel

EXAMPLE_ITERATION_COUNT = 2
LISTED_ITERATIONS = [0, 1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]


def trace_gradient_descent(model: LinearModel) -> Iterator[Step]:
    enforce_route_limit(model)
    tracer = DescentTracer(model)
    yield tracer.trace_standardisation()
    yield tracer.trace_gradient()
    example_count = min(EXAMPLE_ITERATION_COUNT, tracer.descent.iteration_count)
    yield from map(tracer.trace_iteration, range(example_count))
    yield tracer.trace_path()
    yield tracer.trace_original_units()
    yield tracer.trace_comparison()


def _format_decimal(value: Fraction) -> str:
    return to_decimal_numeral(value).text


class DescentTracer:
    """j and k index the columns that were kept."""

    def __init__(self, model: LinearModel) -> None:
        self.model, self.descent = model, run_descent(model.estimates)
        self.kept = model.estimates.kept_columns
        self.labels = list(map(DesignLabels(model.design).format_term, self.kept))
        self.subscripts = [get_coefficient_subscript(model, j) for j in self.kept]
        self.symbols = [list_coefficient_symbols(model)[j] for j in self.kept]
        self.ssr_symbol = model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)
        self.coefficients = self.descent.compute_coefficients(self.descent.iteration_count)

    def trace_standardisation(self) -> Step:
        centres, scales = self.descent.standardisation.centres, self.descent.standardisation.scales
        rows: list[list[Cell]] = [
            [label, format_math(f"z{index}"), _format_decimal(centre), _format_decimal(scale)]
            for label, index, centre, scale in zip(
                self.labels, self.subscripts, centres, scales, strict=True
            )
        ]
        centre = "A predictor's centre is its mean" if self.model.has_intercept else "Centres are 0"
        return create_step(
            StepKind.STANDARDISE,
            "Put the columns of X on one scale, so that one learning rate suits them all.",
            format_ratio("z = ", "(x − centre)", "scale"),
            Grid(["Term", "Column", "Centre", "Scale"], rows, align="llrr"),
            operands={"terms": [self.model.terms[j] for j in self.kept]},
            value={"centres": centres, "scales": scales},
            reason=f"{centre}, and a scale is the root of the mean of (x − centre)².",
        )

    def trace_gradient(self) -> Step:
        descent, is_weighted = self.descent, self.model.design.weights is not None
        transpose, n = ("Z′W", "Σw") if is_weighted else ("Z′", "n")
        return create_step(
            StepKind.GRADIENT,
            f"Find the gradient of {self.ssr_symbol} / {n}, for trial coefficients c of the z.",
            format_math("g = 2(Ac − m)"),
            format_array(descent.A, format_ratio("A = ", f"{transpose}Z", n)),
            format_array(descent.m[:, None], format_ratio("m = ", f"{transpose}y", n)),
            format_result(format_math("λ"), descent.learning_rate),
            operands={"A": descent.A, "m": descent.m},
            value=descent.learning_rate,
            reason="The gradient g points uphill, so each iteration moves c by −λg. The learning "
            "rate λ is small enough never to overshoot.",
        )

    def trace_iteration(self, iteration: int) -> Step:
        """Trace the move from the position after `iteration` iterations."""
        descent, rate = self.descent, self.descent.learning_rate
        c, gradient = descent.get_position(iteration), descent.compute_gradient(iteration)
        lines = []
        for j, index in enumerate(self.subscripts):
            products = sum_terms(Arithmetic(a) * c[k] for k, a in enumerate(descent.A[j]) if a)
            arithmetic = Arithmetic(2) * (products - descent.m[j])
            lines.append(format_calculation(f"g{index}", arithmetic, gradient[j]))
        for j, index in enumerate(self.subscripts):
            arithmetic = Arithmetic(c[j]) - Arithmetic(rate) * gradient[j]
            name = format_math(f"{{}}c{index}", format_name("new "))
            lines.append(format_calculation(name, arithmetic, c[j] - rate * gradient[j]))
        start = "start with every c at 0, and " if iteration == 0 else ""
        return create_step(
            StepKind.DESCENT_ITERATION,
            f"Iteration {iteration + 1:,}: {start}step against the gradient.",
            *lines,
            operands={"position": c, "gradient": gradient, "learning_rate": rate},
            value=descent.get_position(iteration + 1),
        )

    def _compute_ssr(self, iteration: int) -> Fraction:
        found = dict(zip(self.kept, self.descent.compute_coefficients(iteration), strict=True))
        b = [found.get(j, Fraction(0)) for j in range(len(self.model.terms))]
        return self.model.estimates.compute_ssr(b)

    def trace_path(self) -> Step:
        descent, count = self.descent, self.descent.iteration_count
        listed = [iteration for iteration in LISTED_ITERATIONS if iteration < count]
        listed = [*listed[: count_printed_rows(len(listed) + 1) - 1], count]

        def create_position_column(j: int) -> TableColumn:
            heading = format_math(f"c{self.subscripts[j]}")
            return TableColumn(heading, lambda row: descent.get_position(listed[row])[j])

        columns = [
            TableColumn("Iteration", lambda row: Fraction(listed[row]), is_data=True),
            *map(create_position_column, range(min(len(self.kept), PRINTED_SIZE))),
            TableColumn(format_math(self.ssr_symbol), lambda row: self._compute_ssr(listed[row])),
        ]
        return create_step(
            StepKind.DESCENT_PATH,
            "Repeat until the gradient is all but zero.",
            *build_table(len(listed), columns),
            operands={"iteration_count": count, "learning_rate": descent.learning_rate},
            value=descent.get_position(count),
            reason=f"{self.ssr_symbol} falls at each iteration, by less as the bowl flattens.",
            substeps=lambda: LazySteps(self.trace_iteration, range(count)),
        )

    def trace_original_units(self) -> Step:
        standardisation = self.descent.standardisation
        c, constant = self.descent.get_position(-1), self.model.constant_column
        slopes = [j for j, column in enumerate(self.kept) if column != constant]
        lines = [
            format_calculation(
                self.symbols[j], Arithmetic(c[j]) / standardisation.scales[j], self.coefficients[j]
            )
            for j in slopes
        ]
        reason = "A slope is its c over its scale."
        if constant is not None:
            k, estimates = self.kept.index(constant), self.model.estimates
            value = estimates.x_totals[constant] / estimates.total_weight  # 1, for a column of ones
            arithmetic = Arithmetic(c[k] if value > 0 else -c[k])
            for j in slopes:
                arithmetic -= Arithmetic(self.coefficients[j]) * standardisation.centres[j]
            arithmetic = arithmetic if value == 1 else arithmetic / value
            lines.append(format_calculation(self.symbols[k], arithmetic, self.coefficients[k]))
            reason += " The intercept is its c, less each slope times its centre."
        return create_step(
            StepKind.UNSTANDARDISE,
            "Convert back to the units of the data.",
            *lines,
            operands={"position": c, "centres": standardisation.centres}
            | {"scales": standardisation.scales},
            value=self.coefficients,
            reason=reason,
        )

    def trace_comparison(self) -> Step:
        exact = [self.model.estimates.beta[j] for j in self.kept]
        differences = self.coefficients - exact
        rows = [
            [label, *(format_rounded(v, get_digits()) for v in (found, b)), format_rounded(d, 2)]
            for label, found, b, d in zip(
                self.labels, self.coefficients, exact, differences, strict=True
            )
        ]
        iterations = format_count(self.descent.iteration_count, "iteration")
        largest = format_rounded(max(abs(differences)), 2)
        if self.descent.is_converged:
            title = f"After {iterations}, each coefficient is within {largest} of the exact one."
            reason = (
                "A descent only approaches the answer, which the normal equations give exactly."
            )
        else:
            title = (
                f"After {iterations} the descent has not converged: it is off by up to {largest}."
            )
            reason = (
                "The columns are nearly collinear, so the bowl is almost flat in one direction. "
                "The normal equations give the exact answer in any case."
            )
        found = dict(zip(self.kept, map(to_float, self.coefficients), strict=True))
        return create_step(
            StepKind.DESCENT_COMPARISON,
            title,
            Grid(["Term", "By descent", "Exact", "Difference"], rows, align="lrrr"),
            operands={"exact": exact, "iteration_count": self.descent.iteration_count},
            value=build_term_record(
                self.model, [found.get(j) for j in range(len(self.model.terms))]
            ),
            reason=reason,
        )
