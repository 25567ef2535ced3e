"""The scatter plot of two columns, with their line."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, override

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.transforms import IdentityTransform

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.formula.design import build_design
from olsedu.formula.new_data import encode_new_data
from olsedu.formula.specs import create_pair_spec
from olsedu.linalg.combination import combine_columns
from olsedu.notation.roles import Role
from olsedu.plots import style
from olsedu.plots.correlation import find_pair_model
from olsedu.plots.fonts import with_fallback_fonts
from olsedu.plots.predictors import Predictors
from olsedu.plots.smoothing import draw_smoother
from olsedu.plots.style import GREY, VERMILION
from olsedu.regression.comparison import find_model
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.model import LinearModel
from olsedu.regression.prediction import Prediction, compute_prediction, parse_interval

GRID_SIZE = 100


@with_fallback_fonts
def scatter(
    fit: Any,
    y: Any = None,
    data: Any = None,
    ax: Axes | None = None,
    *,
    line: bool = True,
    band: bool | str = False,
    level: float = DEFAULT_LEVEL,
    residuals: bool = False,
    squares: bool = False,
    jitter: bool | float = False,
    alpha: float | None = None,
    smooth: bool = False,
    guesses: Sequence[Sequence[float]] = (),
) -> Axes:
    """Draw the points and the line, from a fit with one predictor or from x, y and `data`.

    `band` is True or "confidence" for the line's band, or "prediction". `jitter` and `alpha` reveal
    points that coincide, `smooth` adds a local fit, and `guesses` are (intercept, slope) pairs.
    """
    if isinstance(y, Axes):
        y, ax = None, y
    if level != DEFAULT_LEVEL and not band:
        raise OlseduError(f"level={level!r} needs a band. Add band=True.")
    model = _resolve_model(fit, y, data)
    predictors = Predictors(model)
    if len(predictors.names) != 1 or predictors.get_values(predictors.names[0]).dtype == object:
        raise OlseduError("A scatter plot needs one numeric predictor. Try ols.plots.interaction.")

    ax, (name,) = style.ensure_axes(ax), predictors.names
    rows = style.sample_rows(model.design.n, ax)
    x, observed = predictors.get_values(name)[rows], model.estimates.y[rows]
    if residuals or squares:
        _draw_residuals(ax, x, observed, model.estimates.fitted[rows], squares)
    jittered = style.add_jitter(x, 0, jitter), style.add_jitter(observed, 1, jitter)
    style.draw_points(ax, *jittered, alpha=alpha)

    grid = _create_grid(predictors, name)
    new_data, entries = predictors.create_new_data(name, grid), dict[str, Artist]()
    if line:
        interval = parse_interval("confidence" if band is True else band or None, level)
        label = "least squares"
        if guesses:
            label += f": {_format_ssr(model, model.variation.ssr)}"
        prediction = compute_prediction(model, new_data, interval, level)
        entries |= _draw_line(ax, grid, prediction, label, level)
    entries |= _draw_guesses(ax, model, grid, new_data, guesses)
    if smooth:
        entries["smoother"] = draw_smoother(ax, x, observed, grid)
    if len(entries) > 1:
        style.add_legend(ax, entries)
    labels = predictors.labels
    return style.label_axes(ax, labels.format_column_axis(name), labels.format_response_axis())


def _format_ssr(model: LinearModel, ssr: Fraction) -> str:
    return f"{model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)} {format_rounded(ssr)}"


def _resolve_model(source: Any, y: Any, data: Any) -> LinearModel:
    """Accept a fit, a correlation, or the arguments of `fit_line`."""
    model, pairs = find_model(source), find_pair_model(source)
    if (model or pairs) and not (y is None and data is None):
        raise OlseduError("A fit or a correlation has its own data, so omit y and data.")
    if model:
        return model
    design = pairs.design if pairs else build_design(create_pair_spec(source, y, data))
    return LinearModel(design, is_closed_form=True)


def _create_grid(predictors: Predictors, name: str) -> Array:
    values = predictors.get_values(name)
    if predictors.is_category(name):
        return np.unique(values)
    return np.linspace(np.nanmin(values), np.nanmax(values), GRID_SIZE)


def _draw_residuals(ax: Axes, x: Array, y: Array, fitted: Array, has_squares: bool) -> None:
    alpha = float(np.clip(5 / len(x) ** 0.5, 0.02, 1))
    if has_squares:
        ax.add_collection(ResidualSquares(x, y, fitted, alpha / 4), autolim=False)
    ax.vlines(x, fitted, y, color=VERMILION, linewidth=1, alpha=alpha)


def _draw_line(
    ax: Axes, grid: Array, prediction: Prediction, label: str, level: float
) -> dict[str, Artist]:
    """Return the legend's entries for the line and its band."""
    entries: dict[str, Artist] = {}
    entries[label] = ax.plot(grid, prediction.fitted, color="black", linewidth=2)[0]
    if prediction.interval:
        band = ax.fill_between(
            grid, prediction.lower, prediction.upper, color=GREY, alpha=0.25, linewidth=0
        )
        entries[f"{format_rounded(100 * level)}% {prediction.interval} band"] = band
    return entries


def _draw_guesses(
    ax: Axes, model: LinearModel, grid: Array, new_data: object, guesses: Sequence[Sequence[float]]
) -> dict[str, Artist]:
    entries: dict[str, Artist] = {}
    for index, guess in enumerate(map(model.parse_guess, guesses)):
        (heights,) = combine_columns(encode_new_data(model.design, new_data).X, [guess])
        label = f"guess {index + 1}: {_format_ssr(model, model.estimates.compute_ssr(guess))}"
        colour = style.get_series_style(index + 1).colour
        entries[label] = ax.plot(grid, heights, style.DASHES[1 + index % 3], color=colour)[0]
    return entries


class ResidualSquares(PolyCollection):
    """A square on each residual. It is sized as it is drawn, so it is square at any figure size."""

    def __init__(self, x: Array, y: Array, fitted: Array, alpha: float) -> None:
        super().__init__([], color=VERMILION, alpha=alpha, transform=IdentityTransform())
        self.points, self.fitted_points = np.column_stack([x, y]), np.column_stack([x, fitted])
        self.directions = np.where(x > x.min() / 2 + x.max() / 2, -1, 1)  # towards the middle

    @override
    def draw(self, renderer: RendererBase) -> None:
        assert self.axes is not None
        points, fitted = map(self.axes.transData.transform, (self.points, self.fitted_points))
        sides = np.outer(np.abs(points - fitted)[:, 1] * self.directions, [1, 0])
        corners = np.stack([points, fitted, fitted + sides, points + sides], axis=1)
        self.set_verts(corners)  # type: ignore[arg-type]
        super().draw(renderer)
