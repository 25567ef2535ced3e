"""The trace of the coefficients by Gram–Schmidt: X = QR, y's projections, back substitution."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial

from olsedu.core.text import format_list
from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import (
    format_symbol,
    get_coefficient_subscript,
    list_coefficient_symbols,
)
from olsedu.explain.traces.columns import TableColumn, build_table, create_constant, derive_column
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.matrix_format import PRINTED_SIZE, format_array
from olsedu.explain.traces.routes import create_coefficients_step, enforce_route_limit
from olsedu.explain.traces.rows import RowTerm, create_product_term, defer_row_steps
from olsedu.formula.labels import DesignLabels
from olsedu.maths import Math, format_math, format_result
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel
from olsedu.regression.orthogonalization import orthogonalize_design


def trace_gram_schmidt(model: LinearModel) -> Iterator[Step]:
    enforce_route_limit(model)
    tracer = GramSchmidtTracer(model)
    yield from map(tracer.trace_column, range(tracer.size))
    yield tracer.trace_projections()
    yield tracer.trace_back_substitution()
    coefficients = zip(model.estimates.kept_columns, tracer.result.beta, strict=True)
    yield create_coefficients_step(model, dict(coefficients))


class GramSchmidtTracer:
    """j and k index the columns that were kept. The index `size` is y."""

    def __init__(self, model: LinearModel) -> None:
        self.model, self.design, self.labels = model, model.design, DesignLabels(model.design)
        self.kept, self.result = model.estimates.kept_columns, orthogonalize_design(model.estimates)
        self.size = len(self.kept)
        self.columns = [*(self.design.X[j] for j in self.kept), self.design.y]
        self.subscripts = [get_coefficient_subscript(model, j) for j in self.kept]
        self.get_q = cache(self._compute_q)

    def _compute_q(self, k: int, row: int) -> Fraction:
        pairs = zip(self.result.multipliers[: k + 1, k], self.columns, strict=False)
        return sum((m * column.get_value(row) for m, column in pairs), Fraction(0))

    def _get_column_symbol(self, j: int) -> str:
        return "y" if j == self.size else f"x{self.subscripts[j]}"

    def _get_ratio_symbol(self, k: int, j: int) -> str:
        """Return the symbol of column j's projection on qₖ: an entry of R or, for y, of c."""
        if j == self.size:
            return f"c{self.subscripts[k]}"
        separator = "" if len(self.subscripts[j]) == 1 else " "
        return f"r{self.subscripts[k]}{separator}{self.subscripts[j]}"

    def _get_product_symbol(self, k: int, other: str) -> str:
        return f"q{self.subscripts[k]}′{'' if self.design.weights is None else 'W'}{other}"

    def _format_projection(self, k: int, j: int) -> Math:
        ratio, squares = self.result.R[k, j], self.result.squared_lengths[k]
        formula = format_ratio(
            f"{self._get_ratio_symbol(k, j)} = ",
            f"({self._get_product_symbol(k, self._get_column_symbol(j))})",
            f"({self._get_product_symbol(k, 'q' + self.subscripts[k])})",
        )
        return format_calculation(formula, Arithmetic(ratio * squares) / squares, ratio)

    def _trace_dot_product(self, k: int, j: int | None) -> Step:
        """Trace qₖ times column j or, if that is None, times itself."""
        other = f"q{self.subscripts[k]}" if j is None else self._get_column_symbol(j)
        value = self.result.squared_lengths[k] * (1 if j is None else self.result.R[k, j])

        def get_term(i: int) -> RowTerm:
            q = self.get_q(k, i)
            factors = [q, q if j is None else self.columns[j].get_value(i)]
            if self.design.weights is not None:
                factors.insert(0, self.design.weights.get_value(i))
            return create_product_term(factors)

        return create_step(
            StepKind.DOT_PRODUCT,
            f"Multiply q{self.subscripts[k]} by {other} row by row, and add up.",
            format_result(format_math(self._get_product_symbol(k, other)), value),
            operands={"columns": [f"q{self.subscripts[k]}", other]},
            value=value,
            substeps=defer_row_steps(self.design, get_term),
        )

    def _list_dot_products(self, j: int) -> list[Step]:
        return [self._trace_dot_product(k, other) for k in range(j) for other in (j, None)]

    def trace_column(self, j: int) -> Step:
        label, index = self.labels.format_term(self.kept[j], in_sentence=True), self.subscripts[j]
        formula = f"q{index} = x{index}"
        for k in range(j):
            formula += f" − {self._get_ratio_symbol(k, j)} q{self.subscripts[k]}"
        if j == 0:
            name = label if self.design.column_parts[self.kept[0]] else "ones"
            title, reason = (
                f"Keep x{index}, the column of {name}, as it is.",
                self._describe_design(),
            )
        else:
            title = f"From x{index}, the column of {label}, subtract its projection on each q."
            reason = f"What is left, q{index}, is at right angles to them all."
        return create_step(
            StepKind.ORTHOGONAL_COLUMN,
            title,
            *(self._format_projection(k, j) for k in range(j)),
            format_math(formula),
            *(self._build_column_table(j) if j else []),
            operands={"term": self.model.terms[self.kept[j]]},
            value=list(self.result.R[:j, j]),
            reason=reason,
            substeps=lambda: self._list_dot_products(j),
        )

    def _describe_design(self) -> str:
        sentences = ["Gram–Schmidt turns the columns of X into columns q at right angles."]
        if self.design.weights is not None:
            sentences.append("W has the weights down its diagonal, so every sum is weighted.")
        if redundant := list(map(self.labels.format_term, self.model.estimates.solution.relations)):
            sentences.append(
                f"Nothing would be left of {format_list(redundant)}, so it is omitted."
            )
        return " ".join(sentences)

    def _build_column_table(self, j: int) -> list[Block]:
        heading = format_symbol(self.labels.format_term_axis(self.kept[j]))
        x = TableColumn(heading, self.columns[j].get_value, is_data=True)
        *earlier, result = (
            TableColumn(format_math(f"q{self.subscripts[k]}"), partial(self.get_q, k))
            for k in range(j + 1)
        )
        if j >= PRINTED_SIZE:
            return build_table(self.design.n, [x, result])
        ratios = [
            create_constant(self._get_ratio_symbol(k, j), self.result.R[k, j]) for k in range(j)
        ]

        def subtract_projections(value: Fraction, *factors: Fraction) -> Fraction:
            return value - sum(r * q for r, q in zip(factors[:j], factors[j:], strict=True))

        result = derive_column(result.heading, subtract_projections, x, *ratios, *earlier)
        return build_table(self.design.n, [*ratios, x, *earlier, result])

    def trace_projections(self) -> Step:
        response = self.labels.format_response(in_sentence=True)
        return create_step(
            StepKind.PROJECTIONS,
            f"Project {response} on each q.",
            *(self._format_projection(k, self.size) for k in range(self.size)),
            operands={"response": self.model.response},
            value=list(self.result.R[: self.size, self.size]),
            reason="The q are at right angles, so each c is a slope that needs no other column.",
            substeps=lambda: self._list_dot_products(self.size),
        )

    def trace_back_substitution(self) -> Step:
        R, beta, size = self.result.R, self.result.beta, self.size
        symbols = [list_coefficient_symbols(self.model)[j] for j in self.kept]
        lines = []
        for k in reversed(range(size)):
            formula = f"{symbols[k]} = {self._get_ratio_symbol(k, size)}"
            arithmetic = Arithmetic(R[k, size])
            for j in range(k + 1, size):
                formula += f" − {self._get_ratio_symbol(k, j)} {symbols[j]}"
                arithmetic -= Arithmetic(R[k, j]) * beta[j]
            lines.append(format_calculation(formula, arithmetic, beta[k]))
        vector = self.design.notation.get_symbol(Role.COEFFICIENTS_ESTIMATE)
        return create_step(
            StepKind.BACK_SUBSTITUTION,
            f"Solve R{vector} = c from the last row up.",
            format_array(R[:size, :size], "R"),
            *lines,
            operands={"matrix": R[:size, :size], "right_side": R[:size, size]},
            value=list(beta),
            reason=f"X = QR, so the fitted values Qc equal X{vector} when R{vector} = c.",
        )
