"""Models as journals and R print them: one model's summary, and several side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_rounded
from olsedu.document.blocks import Block, BulletList, Grid
from olsedu.document.renderable import Document
from olsedu.explain.equations import list_fitted_equations
from olsedu.explain.labelled_table import LabelledTable
from olsedu.explain.notes import format_warnings
from olsedu.explain.tables import get_term_labels
from olsedu.formula.labels import DesignLabels
from olsedu.regression.comparison import ModelCollection, NamedModels, align_terms
from olsedu.regression.model import LinearModel
from olsedu.regression.warnings import list_model_warnings, list_overall_warnings
from olsedu.table import format_cell, format_p_value

STAR_THRESHOLDS = (0.05, 0.01, 0.001)
FOOTER_LABELS = ["n", "R²", "Adjusted R²", "Response"]
MAX_DIGITS = 17  # all that a float has


def format_stars(p_value: float, thresholds: Sequence[float]) -> str:
    return "".join("*" for threshold in thresholds if p_value < threshold)


def format_star_key(thresholds: Sequence[float]) -> str:
    if not all(isinstance(t, float) and 0 < t < 1 for t in thresholds):
        raise OlseduError("stars must be p-values between 0 and 1, such as (0.1, 0.05, 0.01).")
    descending = enumerate(sorted(thresholds, reverse=True), start=1)
    return ", ".join(f"{'*' * count} p < {format_rounded(t)}" for count, t in descending)


def build_brief(model: LinearModel) -> list[Block]:
    """Return what a fit displays by itself."""
    size = f"n = {model.design.n:,}"
    if model.design.has_y_squares:
        size += f", R² = {format_rounded(model.variation.r_squared)}"
    notes = BulletList(format_warnings(list_model_warnings(model)))
    return [*list_fitted_equations(model), size, notes]


def build_summary(model: LinearModel) -> Document:
    if not model.design.has_y_squares:
        return Document(model.design.spec.formula.text, build_brief(model))
    warnings = list_overall_warnings(model) if model.robust_kind else list_model_warnings(model)
    body: list[Block] = [
        _build_coefficient_grid(model),
        format_star_key(STAR_THRESHOLDS),
        _build_overall_grid(model),
        BulletList(format_warnings(warnings)),
    ]
    if model.design.has_rows:
        body.insert(0, _build_residual_grid(model))
    response = DesignLabels(model.design).format_response_axis()
    if response != model.response:
        body.insert(0, f"Response: {response}")
    return Document(model.design.spec.formula.text, body)


def _build_residual_grid(model: LinearModel) -> Grid:
    residuals = model.estimates.apply_weights(model.estimates.residuals)
    quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1]).tolist()
    label = "Residuals" if model.design.weights is None else "Weighted residuals"
    row = [label, *(format_cell(quartile, 6) for quartile in quartiles)]
    return Grid(["", "Min", "1Q", "Median", "3Q", "Max"], [row], align="lrrrrr")


def _build_coefficient_grid(model: LinearModel) -> Grid:
    inference = model.inference
    rows = [
        [
            label,
            format_cell(model.estimates.coefficients[j], 7),
            format_cell(inference.standard_errors[j], 5),
            format_cell(inference.t_values[j], 4),
            format_p_value(inference.p_values[j]),
            format_stars(inference.p_values[j], STAR_THRESHOLDS),
        ]
        for j, label in enumerate(get_term_labels(model).values())
    ]
    error_label = f"{model.robust_kind} std. error" if model.robust_kind else "Std. error"
    return Grid(["Term", "Estimate", error_label, "t", "p-value", ""], rows, align="lrrrrl")


def _build_overall_grid(model: LinearModel) -> Grid:
    variation, inference = model.variation, model.inference
    degrees = f"{variation.df_residual:,} degrees of freedom"
    rows = [
        ["Rows used", f"{model.design.n:,}", ""],
        ["Residual standard deviation", format_cell(variation.sigma, 4), f"on {degrees}"],
        ["R²", format_cell(variation.r_squared, 4), ""],
        ["Adjusted R²", format_cell(variation.adj_r_squared, 4), ""],
    ]
    if variation.df_model:
        label = f"F ({model.robust_kind} Wald test)" if model.robust_kind else "F"
        p_value = format_p_value(inference.f_p_value)
        test = f"on {variation.df_model} and {degrees}, p-value {p_value}"
        rows.append([label, format_cell(inference.f_statistic, 4), test])
    return Grid((), rows, align="lrl")


class Comparison(LabelledTable, ModelCollection):
    """A table of text, with a column for each model."""

    def to_grid(self, rows: int | None = None, columns: int | None = None) -> Grid:
        """Return every cell, however many there are, with the models' own figures as a footer."""
        grid, footer_start = super().to_grid(), -len(FOOTER_LABELS)
        body, footer = grid.rows[:footer_start], grid.rows[footer_start:]
        return replace(grid, rows=body, footer=footer, align="l" + "r" * len(self.models))


def build_comparison(models: NamedModels, thresholds: Sequence[float], digits: int) -> Comparison:
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise OlseduError(f"digits must be a whole number from 1 to {MAX_DIGITS}; got {digits!r}.")
    legend = ["Standard errors are in brackets."]
    if thresholds:
        legend.append(format_star_key(thresholds))
    notes, terms = [" ".join(legend)], align_terms(models)
    columns = {"term": [*(label for term in terms for label in (term, "")), *FOOTER_LABELS]}
    for name, model in models.items():
        columns[name] = []
        for indexes in terms.values():
            columns[name] += _format_estimate(model, indexes.get(name), thresholds, digits)
        columns[name] += _format_footer(model)
        if model.robust_kind:
            notes.append(f"{name} has {model.robust_kind} standard errors.")
        notes += [f"{name}: {note}" for note in format_warnings(list_model_warnings(model))]
    row_labels = {t: label for m in models.values() for t, label in get_term_labels(m).items()}
    table = Comparison(columns, notes, row_labels=row_labels)
    table.models = models
    return table


def _format_estimate(
    model: LinearModel, j: int | None, thresholds: Sequence[float], digits: int
) -> list[str]:
    """Return the cell of coefficient j with its stars, and that of its standard error."""
    if j is None:
        return ["", ""]
    inference = model.inference
    stars = format_stars(inference.p_values[j], thresholds)
    error = format_cell(inference.standard_errors[j], digits)
    return [format_cell(model.estimates.coefficients[j], digits) + stars, f"({error})"]


def _format_footer(model: LinearModel) -> list[str]:
    r_squared, adjusted = model.variation.r_squared, model.variation.adj_r_squared
    row_count = f"{model.design.n:,}"
    response = DesignLabels(model.design).format_response_axis()
    return [row_count, format_cell(r_squared, 3), format_cell(adjusted, 3), response]
