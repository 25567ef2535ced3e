"""Estimates with their intervals: coefficients and predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from olsedu.core.errors import create_unknown_name_error
from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.formula.coding import INTERCEPT
from olsedu.formula.labels import DesignLabels
from olsedu.plots import style
from olsedu.plots.fonts import with_fallback_fonts
from olsedu.plots.predictors import format_setting, require_model
from olsedu.plots.style import GREY
from olsedu.regression.comparison import NamedModels, align_terms, collect_models
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.prediction import Prediction, compute_prediction, parse_interval


def compute_series_offset(index: int, series_count: int) -> float:
    """Return how far a series stands from its tick, so that several fit side by side."""
    return (index - (series_count - 1) / 2) * min(0.2, 0.7 / series_count)


def draw_prediction_intervals(
    ax: Axes, positions: Array, prediction: Prediction, series_index: int = 0
) -> Line2D:
    colour, marker = style.get_series_style(series_index)
    ax.vlines(positions, prediction.lower, prediction.upper, color=colour, linewidth=2)
    return ax.plot(
        positions, prediction.fitted, linestyle="", markersize=7, color=colour, marker=marker
    )[0]


@with_fallback_fonts
def coefficients(
    *fits: object,
    ax: Axes | None = None,
    names: Sequence[str] | None = None,
    terms: Sequence[str] | None = None,
    level: float = DEFAULT_LEVEL,
) -> Axes:
    """Draw each model's coefficients with their intervals: the named `terms`, or all the slopes."""
    models = collect_models(fits, names)
    indexes_by_term = _select_terms(models, terms)
    ax, entries = style.ensure_axes(ax), {}
    for series_index, (name, model) in enumerate(models.items()):
        rows = [row for row, indexes in enumerate(indexes_by_term.values()) if name in indexes]
        columns = [indexes[name] for indexes in indexes_by_term.values() if name in indexes]
        heights = np.array(rows) + compute_series_offset(series_index, len(models))
        lower, upper = model.inference.compute_intervals(level)
        estimates = np.array(model.estimates.coefficients)[columns]
        colour, marker = style.get_series_style(series_index)
        ax.hlines(heights, lower[columns], upper[columns], color=colour, linewidth=2)
        entries[name] = ax.plot(estimates, heights, linestyle="", color=colour, marker=marker)[0]
    ax.axvline(0, color=GREY, linewidth=1, linestyle=":")
    style.label_ticks(
        ax, [_format_term(models, i) for i in indexes_by_term.values()], is_vertical=True
    )
    ax.set_ylim(len(indexes_by_term) - 0.5, -0.5)
    if len(entries) > 1:
        style.add_legend(ax, entries)
    percentage = format_rounded(100 * level)
    return style.label_axes(ax, f"estimate, with its {percentage}% confidence interval")


def _format_term(models: NamedModels, indexes: dict[str, int]) -> str:
    """Label a term as the first model that has it does."""
    name, j = next(iter(indexes.items()))
    return DesignLabels(models[name].design).format_term_axis(j)


def _select_terms(models: NamedModels, terms: Sequence[str] | None) -> dict[str, dict[str, int]]:
    """Return the index in each model of the `terms`, in any model's spelling, or of the slopes."""
    aligned = align_terms(models)
    if not terms:
        return {term: indexes for term, indexes in aligned.items() if term != INTERCEPT} or aligned
    headings = {
        models[name].terms[j]: heading
        for heading, indexes in aligned.items()
        for name, j in indexes.items()
    }
    for term in terms:
        if term not in headings:
            raise create_unknown_name_error("term", term, headings)
    return {headings[term]: aligned[headings[term]] for term in terms}


@with_fallback_fonts
def predictions(
    fit: object,
    new: Any,
    ax: Axes | None = None,
    *,
    interval: str = "prediction",
    level: float = DEFAULT_LEVEL,
) -> Axes:
    """Draw a point and an interval for each new row."""
    model, kind = require_model(fit), parse_interval(interval or "prediction", level)
    prediction = compute_prediction(model, new, kind, level)
    table, ax = prediction.new_rows.table, style.ensure_axes(ax)
    if len(table.columns) == 1 and table[table.columns[0]].dtype.kind in "iuf":
        draw_prediction_intervals(ax, table[table.columns[0]], prediction)
    else:
        draw_prediction_intervals(ax, np.arange(prediction.new_rows.n), prediction)
        labels = [", ".join(map(format_setting, row.values())) for row in table.rows()]
        style.label_ticks(ax, labels or [""])
    ax.margins(x=0.1)
    title = f"With {format_rounded(100 * level)}% {kind} intervals"
    names = DesignLabels(model.design)
    x_label = ", ".join(map(names.format_column_axis, table.columns))
    return style.label_axes(ax, x_label, f"predicted {names.format_response_axis()}", title)
