"""The step that regresses one column of X, or y, on the other columns."""

import operator
from fractions import Fraction
from functools import cache

from olsedu.core.text import format_list
from olsedu.document.steps import Step
from olsedu.explain.equations import format_linear_combination, format_symbol
from olsedu.explain.traces.columns import TableColumn, build_table, derive_column
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.products import trace_dot_product
from olsedu.explain.traces.matrix_format import format_array
from olsedu.explain.traces.row_tables import create_product_column, create_weight_columns
from olsedu.formula.labels import DesignLabels
from olsedu.maths import Math, format_math, format_name
from olsedu.regression.model import LinearModel
from olsedu.regression.partialling import AuxiliaryRegression


class ResidualTracer:
    """One auxiliary regression: of column `j` of X or, if `j` is None, of y."""

    def __init__(self, model: LinearModel, regression: AuxiliaryRegression, j: int | None) -> None:
        self.model, self.regression, self.labels = model, regression, DesignLabels(model.design)
        if j is None:
            self.letter, self.values = "y", model.design.y
            self.label = self.labels.format_response(in_sentence=True)
            self.heading = self.labels.format_response_axis()
        else:
            self.letter, self.values = "x", model.design.X[j]
            self.label = self.labels.format_term(j, in_sentence=True)
            self.heading = self.labels.format_term_axis(j)
        self.symbol = f"{self.letter}\N{COMBINING TILDE}"
        self.get_prediction = cache(self._compute_prediction)

    def _compute_prediction(self, row: int) -> Fraction:
        X, coefficients = self.model.design.X, self.regression.coefficients
        return sum((g * X[k].get_value(row) for k, g in coefficients.items()), Fraction(0))

    def get_residual(self, row: int) -> Fraction:
        return self.values.get_value(row) - self.get_prediction(row)

    def format_equation(self) -> Math:
        left = format_name(f"predictable part of {self.label}")
        return format_linear_combination(left, self.model, self.regression.coefficients)

    def trace_regression(self, with_squares: bool = False) -> Step:
        design, coefficients = self.model.design, self.regression.coefficients
        observed = TableColumn(format_symbol(self.heading), self.values.get_value, is_data=True)
        predicted = TableColumn("predictable part", self.get_prediction)
        residuals = derive_column(format_math(self.symbol), operator.sub, observed, predicted)
        columns = [observed, predicted, residuals]
        if with_squares:
            weights, total = create_weight_columns(design), self.regression.ssr
            term = f"{self.symbol}²"
            columns += [*weights, create_product_column(term, total, weights, residuals, residuals)]
        return create_step(
            StepKind.AUXILIARY_REGRESSION,
            f"Regress {self.label} on {self._describe_others()}, and keep the residuals, "
            f"{self.symbol}.",
            self.format_equation(),
            *build_table(design.n, columns),
            operands={"terms": [self.model.terms[k] for k in coefficients]},
            value={self.model.terms[k]: g for k, g in coefficients.items()},
            reason=f"They are the part of {self.label} that the other columns cannot predict.",
            substeps=self._trace_coefficients if coefficients else None,
        )

    def _describe_others(self) -> str:
        others = [k for k in self.regression.coefficients if k != self.model.constant_column]
        if others:
            return format_list(self.labels.format_term(k, in_sentence=True) for k in others)
        return "the intercept alone" if self.regression.coefficients else "no other column"

    def _trace_coefficients(self) -> list[Step]:
        inverse, products = self.regression.inverse, self.regression.products
        transpose = "Z′" if self.model.design.weights is None else "Z′W"
        right_side = transpose + self.letter
        steps = [
            create_step(
                StepKind.INVERSE,
                "Set up the normal equations with the other columns as Z, and invert.",
                format_array(inverse, f"({transpose}Z)⁻¹"),
                format_array(products[:, None], right_side),
                operands={"matrix": self.regression.ztz},
                value=inverse,
            )
        ]
        for row, (k, coefficient) in enumerate(self.regression.coefficients.items()):
            label = self.labels.format_term(k)
            title = f"{label}: row {row + 1} of the inverse, times {right_side}."
            steps.append(trace_dot_product(title, "", inverse[row], products, coefficient))
        return steps
