"""Predictions along one predictor, for several values of another."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.plots import style
from olsedu.plots.fonts import with_fallback_fonts
from olsedu.plots.intervals import compute_series_offset, draw_prediction_intervals
from olsedu.plots.predictors import Predictors, Setting, format_setting, require_model
from olsedu.plots.style import GREY, SeriesStyle
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.model import LinearModel
from olsedu.regression.prediction import IntervalKind, Prediction, compute_prediction

MAX_SERIES = 8
GRID_SIZE = 60
CONTINUOUS_QUANTILES = [0.1, 0.5, 0.9]  # at which a continuous `by` is held


@with_fallback_fonts
def interaction(
    fit: object,
    x: str | None = None,
    by: str | None = None,
    ax: Axes | None = None,
    level: float = DEFAULT_LEVEL,
) -> Axes:
    """Draw predictions along x for each value of `by`: lines, or group means if x is discrete."""
    model = require_model(fit)
    predictors = Predictors(model)
    x, by = _choose_variables(predictors, x, by)
    ax = style.ensure_axes(ax)
    plot = _InteractionPlot(ax, model, predictors, x, by, level)
    settings, legend_title = _choose_settings(predictors, by)
    rows, ticks = style.sample_rows(model.design.n, ax), _list_ticks(predictors, x)
    response = predictors.labels.format_response_axis()
    if ticks:
        lines = plot.draw_group_means(ticks, settings)
        y_label, marks = f"predicted {response}", "Bars"
    else:
        lines = plot.draw_curves(rows, settings)
        y_label, marks = response, "Bands"
    if by:
        entries = dict(zip(map(format_setting, settings), lines, strict=True))
        style.add_legend(ax, entries, legend_title)
    subtitle = f"{marks} are {format_rounded(100 * level)}% confidence intervals"
    x_label = predictors.labels.format_column_axis(x)
    return style.label_axes(ax, x_label, y_label, predictors.describe_fixed_values(x, by), subtitle)


@dataclass(frozen=True)
class _InteractionPlot:
    """Each method draws one series for each setting of `by`, and returns their legend lines."""

    ax: Axes
    model: LinearModel
    predictors: Predictors
    x: str
    by: str | None
    level: float

    def predict_series(self, x_values: Array, setting: Setting) -> Prediction:
        settings = {self.by: setting} if self.by else {}
        new_data = self.predictors.create_new_data(self.x, x_values, settings)
        return compute_prediction(self.model, new_data, IntervalKind.CONFIDENCE, self.level)

    def draw_group_means(self, ticks: list[Setting], settings: list[Setting]) -> list[Line2D]:
        lines = []
        for index, setting in enumerate(settings):
            positions = np.arange(len(ticks)) + compute_series_offset(index, len(settings))
            prediction = self.predict_series(np.array(ticks, object), setting)
            lines.append(draw_prediction_intervals(self.ax, positions, prediction, index))
        style.label_ticks(self.ax, list(map(format_setting, ticks)))
        self.ax.set_xlim(-0.5, len(ticks) - 0.5)
        return lines

    def draw_curves(self, rows: Array, settings: list[Setting]) -> list[Line2D]:
        x, y = self.predictors.get_values(self.x), self.model.estimates.y
        is_continuous = self.by is not None and self.predictors.list_groups(self.by) is None
        if is_continuous:
            style.draw_points(self.ax, x[rows], y[rows], SeriesStyle(GREY, "o"))
        lines = []
        for index, setting in enumerate(settings):
            members = rows if is_continuous else self.select_group(rows, setting)
            if not is_continuous:
                series = style.get_series_style(index)
                style.draw_points(self.ax, x[members], y[members], series, None, 3 * len(rows))
            grid = np.linspace(np.nanmin(x[members]), np.nanmax(x[members]), GRID_SIZE)
            lines.append(self.draw_curve(grid, self.predict_series(grid, setting), index))
        return lines

    def select_group(self, rows: Array, setting: Setting) -> Array:
        if self.by is None:
            return rows
        is_member = self.predictors.get_values(self.by) == setting
        members: Array = rows[is_member[rows]]
        return members if len(members) else np.flatnonzero(is_member)  # the sample missed them

    def draw_curve(self, grid: Array, prediction: Prediction, index: int) -> Line2D:
        colour = style.get_series_style(index).colour
        dashes = style.DASHES[index % len(style.DASHES)]
        self.ax.fill_between(
            grid, prediction.lower, prediction.upper, color=colour, alpha=0.15, linewidth=0
        )
        return self.ax.plot(grid, prediction.fitted, dashes, color=colour, linewidth=2)[0]


def _list_ticks(predictors: Predictors, x: str) -> list[Setting] | None:
    """Return the values of x if it is a category or has only two; None if it suits a curve."""
    groups = predictors.list_groups(x)
    return groups if groups and (len(groups) <= 2 or predictors.is_category(x)) else None


def _choose_settings(predictors: Predictors, by: str | None) -> tuple[list[Setting], str]:
    """Return the value of `by` for each series, and the legend's title."""
    if by is None:
        return [""], ""
    values, groups = predictors.get_values(by), predictors.list_groups(by)
    title = predictors.labels.format_column_axis(by)
    if groups is None:
        quantiles = np.nanquantile(values, CONTINUOUS_QUANTILES, method="nearest")
        return sorted(set(quantiles.tolist())), title
    if len(groups) <= MAX_SERIES:
        return groups, title
    largest = dict(Counter(values.tolist()).most_common(MAX_SERIES))
    title += f": largest {MAX_SERIES} of {len(groups)}"
    return [group for group in groups if group in largest], title


def _choose_variables(
    predictors: Predictors, x: str | None, by: str | None
) -> tuple[str, str | None]:
    """By default, take those of the widest interaction, with a continuous one along the axis."""
    widest_term = max(predictors.design.spec.formula.terms, key=len, default=())
    names = predictors.names
    if len(widest_term) > 1:
        names = list(dict.fromkeys(name for node in widest_term for name in node.list_columns()))
    if not names:
        raise OlseduError("This model has no predictor to plot.")
    if x is None:
        x = min(names, key=lambda name: (name == by, predictors.list_groups(name) is not None))
    if by is None:
        by = max((name for name in names if name != x), key=predictors.is_category, default=None)
    return predictors.validate_name(x), by and predictors.validate_name(by)
