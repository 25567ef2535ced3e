"""Plots that check a fit."""

import numpy as np
from matplotlib.axes import Axes
lazy from scipy.special import ndtri

from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.formula.labels import DesignLabels
from olsedu.plots import style
from olsedu.plots.fonts import with_fallback_fonts
from olsedu.plots.predictors import require_model
from olsedu.plots.smoothing import draw_smoother
from olsedu.plots.style import GREY
from olsedu.regression.model import LinearModel

MIN_VALUES_TO_SMOOTH = 15
LABELLED_ROW_COUNT = 3
MIN_LABELLED_COOKS_DISTANCE = 0.1


@with_fallback_fonts
def observed(fit: object, ax: Axes | None = None) -> Axes:
    """Draw y against ŷ, which suits any number of predictors. A perfect fit is the diagonal."""
    model, ax = require_model(fit), style.ensure_axes(ax)
    fitted, rows = model.estimates.fitted, style.sample_rows(model.design.n, ax)
    style.draw_points(ax, fitted[rows], model.estimates.y[rows])
    ends = [fitted.min(), fitted.max()]
    ax.plot(ends, ends, color="black", linewidth=2)
    title = f"R² = {format_rounded(model.variation.r_squared, 3)}"
    response = DesignLabels(model.design).format_response_axis()
    return style.label_axes(ax, f"predicted {response}", response, title)


def diagnostics(fit: object, axes: object = None) -> list[Axes]:
    """Draw four checks: linearity, normal errors, even spread, and influential rows."""
    model = require_model(fit)
    panels = style.ensure_panels(axes, (2, 2), (8.5, 6.5), panel_count=4)
    rows = style.sample_rows(model.design.n)
    _draw_linearity_panel(panels[0], model, rows)
    _draw_normality_panel(panels[1], model, rows)
    _draw_spread_panel(panels[2], model, rows)
    _draw_influence_panel(panels[3], model, rows)
    return panels


def _draw_linearity_panel(ax: Axes, model: LinearModel, rows: Array) -> None:
    _draw_trend(ax, model.estimates.fitted[rows], model.estimates.residuals[rows])
    ax.axhline(0, color=GREY, linewidth=1)
    style.label_axes(ax, "fitted value", "residual", "Straight? Look for no curve")


def _draw_normality_panel(ax: Axes, model: LinearModel, rows: Array) -> None:
    residuals = model.influence.standardized_residuals[rows]
    ordered = np.sort(residuals[np.isfinite(residuals)])
    quantiles = ndtri((np.arange(len(ordered)) + 0.5) / max(len(ordered), 1))
    style.draw_points(ax, quantiles, ordered)
    ax.axline((0, 0), slope=1, color=GREY, linewidth=1)
    style.label_axes(ax, "normal quantile", "standardised residual", "Normal? Look for a line")


def _draw_spread_panel(ax: Axes, model: LinearModel, rows: Array) -> None:
    spread = np.sqrt(np.abs(model.influence.standardized_residuals[rows]))
    _draw_trend(ax, model.estimates.fitted[rows], spread)
    title = "Even spread? Look for no trend"
    style.label_axes(ax, "fitted value", "√|standardised residual|", title)


def _draw_influence_panel(ax: Axes, model: LinearModel, rows: Array) -> None:
    leverage, residuals = model.influence.leverage, model.influence.standardized_residuals
    distances = np.nan_to_num(model.influence.cooks_distance)
    influential = np.argsort(distances)[::-1][:LABELLED_ROW_COUNT]
    rows = np.union1d(rows, influential)
    style.draw_points(ax, leverage[rows], residuals[rows])
    ax.axhline(0, color=GREY, linewidth=1)
    for i in influential[distances[influential] > MIN_LABELLED_COOKS_DISTANCE]:
        label, position = f"row {model.design.get_row_numbers()[i]}", (leverage[i], residuals[i])
        ax.annotate(label, position, xytext=(-5, 3), textcoords="offset points", ha="right")
    ax.locator_params(axis="x", nbins=5)
    ax.margins(0.1)
    style.label_axes(ax, "leverage", "standardised residual", "Any row too strong? Look far right")


def _draw_trend(ax: Axes, x: Array, y: Array) -> None:
    x, y = x[np.isfinite(y)], y[np.isfinite(y)]
    style.draw_points(ax, x, y)
    if len(np.unique(x)) >= MIN_VALUES_TO_SMOOTH:
        draw_smoother(ax, x, y, np.linspace(x.min(), x.max(), 40))
