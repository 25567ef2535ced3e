"""The steps on two columns that the traces of the line and of the correlation share."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from olsedu.core.numerals import count_total_digits, get_digits, round_to_digits, to_decimal_numeral
from olsedu.document.blocks import Block
from olsedu.document.steps import Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import format_symbol
from olsedu.explain.traces.columns import TableColumn, build_table, create_constant, derive_column
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.rows import (
    RowTerm,
    defer_product_steps,
    defer_row_steps,
)
from olsedu.formula.labels import DesignLabels
from olsedu.maths import Math, format_math, format_result
from olsedu.notation.roles import Role
from olsedu.regression.correlation import PairColumn, PairModel


@dataclass(frozen=True)
class LetteredColumn:
    """One of the two columns, with the symbols that stand for it and for its mean."""

    column: PairColumn
    letter: str
    mean_symbol: str
    label: str
    heading: str  # the label with its unit

    @cached_property
    def digits(self) -> int:
        """Enough digits of the mean that deviations from it keep some of their own."""
        mean, sd = self.column.mean, self.column.sd
        cancelled_digits = round_to_digits(mean / sd, 1).adjusted() if sd else 0
        return get_digits() + max(cancelled_digits, 0)

    def express_deviation(self, row: int) -> Arithmetic:
        return Arithmetic(self.column.values.get_value(row)) - self.column.mean

    def create_deviation_columns(self) -> tuple[TableColumn, TableColumn, TableColumn]:
        """Return the table's columns for the mean, the values and the deviations."""
        is_exact = to_decimal_numeral(self.column.mean, self.digits).is_exact
        mean = create_constant(
            self.mean_symbol, self.column.mean, None if is_exact else self.digits
        )
        values = TableColumn(
            format_symbol(self.heading), self.column.values.get_value, is_data=True
        )
        heading = format_math(f"{self.letter} − {self.mean_symbol}")
        return mean, values, derive_column(heading, operator.sub, values, mean, total=Fraction(0))


class ProductSum(NamedTuple):
    """Sxx, Sxy or Syy."""

    first: LetteredColumn
    second: LetteredColumn
    value: Fraction
    symbol: str

    def format_term(self, index: str = "") -> str:
        first, second = (
            f"({c.letter}{index} − {c.mean_symbol})" for c in (self.first, self.second)
        )
        return f"{first}²" if self.first is self.second else first + second


class PairTracer:
    def __init__(self, pairs: PairModel) -> None:
        self.design, self.sums = pairs.design, pairs.sums
        labels = DesignLabels(pairs.design)
        x_labels = labels.format_term(1, in_sentence=True), labels.format_term_axis(1)
        y_labels = labels.format_response(in_sentence=True), labels.format_response_axis()
        self.x = LetteredColumn(pairs.x, "x", "x̄", *x_labels)
        self.y = LetteredColumn(pairs.y, "y", "ȳ", *y_labels)
        sxx_symbol = pairs.design.notation.get_symbol(Role.X_SQUARES)
        self.sxx = ProductSum(self.x, self.x, self.sums.sxx, sxx_symbol)
        self.sxy = ProductSum(self.x, self.y, self.sums.sxy, "Sxy")
        self.syy = ProductSum(self.y, self.y, self.sums.syy, "Syy")

    def trace_means(self) -> Step:
        x, y = self.x.column, self.y.column
        has_own_names = (self.x.label, self.y.label) != ("x", "y")
        return create_step(
            StepKind.MEANS,
            "Find the centre of the data.",
            self._format_mean(self.x),
            self._format_mean(self.y),
            operands={"sum_x": x.total, "sum_y": y.total, "n": self.design.n},
            value=(x.mean, y.mean),
            reason=f"Here x is {self.x.label} and y is {self.y.label}." if has_own_names else "",
            substeps=lambda: [self._trace_total(self.x), self._trace_total(self.y)],
        )

    def _format_mean(self, lettered: LetteredColumn) -> Math:
        column = lettered.column
        formula = format_ratio(f"{lettered.mean_symbol} = ", f"Σ{lettered.letter}ᵢ", "n")
        arithmetic = Arithmetic(column.total) / self.sums.n
        return format_calculation(formula, arithmetic, column.mean, lettered.digits)

    def _trace_total(self, lettered: LetteredColumn) -> Step:
        column = lettered.column
        return create_step(
            StepKind.SUM,
            f"Add up {lettered.label}.",
            format_result(
                format_math(f"Σ{lettered.letter}ᵢ"), column.total, count_total_digits(column.total)
            ),
            operands={"column": column.name},
            value=column.total,
            substeps=defer_product_steps(self.design, column.values),
        )

    def trace_product_sum(self, product_sum: ProductSum) -> Step:
        first, second, value, _ = product_sum

        def get_term(i: int) -> RowTerm:
            deviations = [first.column.get_deviation(i), second.column.get_deviation(i)]
            factor = first.express_deviation(i)
            product = (
                factor.to_square() if first is second else factor * second.express_deviation(i)
            )
            return RowTerm(product, deviations[0] * deviations[1], {"factors": deviations})

        formula = format_math(f"{product_sum.symbol} = Σ{product_sum.format_term('ᵢ')}")
        terms = f"squared deviations of {first.label}" if first is second else "products"
        return create_step(
            StepKind.SUM_OF_PRODUCTS,
            f"Add up the {terms}.",
            format_result(formula, value, count_total_digits(value)),
            operands={"columns": [first.column.name, second.column.name]},
            value=value,
            substeps=defer_row_steps(self.design, get_term),
        )

    def build_deviation_table(self, product_sums: Sequence[ProductSum]) -> list[Block]:
        """Return each point's deviations from the means, and their products."""
        mean_x, x, x_deviations = self.x.create_deviation_columns()
        mean_y, y, y_deviations = self.y.create_deviation_columns()
        deviations = {"x": x_deviations, "y": y_deviations}
        products = [
            derive_column(
                format_math(product_sum.format_term()),
                operator.mul,
                deviations[product_sum.first.letter],
                deviations[product_sum.second.letter],
                total=product_sum.value,
                total_symbol=product_sum.symbol,
            )
            for product_sum in product_sums
        ]
        columns = [mean_x, mean_y, x, y, x_deviations, y_deviations, *products]
        return build_table(self.design.n, columns)
