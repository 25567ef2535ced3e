"""Plots of correlation: Z-scores by quadrant, and clouds at several values of r."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.formula.design import Design, build_design
from olsedu.formula.labels import DesignLabels
from olsedu.formula.specs import create_pair_spec
from olsedu.plots import style
from olsedu.plots.fonts import with_fallback_fonts
from olsedu.plots.style import BLUE, GREY, VERMILION, SeriesStyle
from olsedu.regression.correlation import PairModel
from olsedu.regression.estimates import Estimates

NEGATIVE_STYLE = SeriesStyle(VERMILION, "v")
MAX_GALLERY_COLUMNS = 4


def find_pair_model(result: object) -> PairModel | None:
    """Return the model behind a caller's `Correlation`, whose class is in a higher layer."""
    model = getattr(result, "model", None)
    return model if isinstance(model, PairModel) else None


@with_fallback_fonts
def quadrants(
    result: object,
    ax: Axes | None = None,
    *,
    jitter: bool | float = False,
    alpha: float | None = None,
) -> Axes:
    """Draw the Z-scores of a correlation, marked by whether their product raises or lowers r."""
    pairs = find_pair_model(result)
    if pairs is None:
        raise OlseduError("This plot needs the result of ols.correlation.")
    if constant := next((column for column in (pairs.x, pairs.y) if not column.sd), None):
        raise OlseduError(f"{constant.name} does not vary, so it has no Z-scores to plot.")
    ax = style.ensure_axes(ax)
    zx, zy = pairs.x.compute_z_scores(), pairs.y.compute_z_scores()
    rows = style.sample_rows(pairs.design.n, ax)
    x, y = style.add_jitter(zx[rows], 0, jitter), style.add_jitter(zy[rows], 1, jitter)
    is_negative = (zx * zy)[rows] < 0
    style.draw_points(ax, x[~is_negative], y[~is_negative], style.DEFAULT_STYLE, alpha, len(rows))
    style.draw_points(ax, x[is_negative], y[is_negative], NEGATIVE_STYLE, alpha, len(rows))
    ax.axhline(0, color=GREY, linewidth=1)
    ax.axvline(0, color=GREY, linewidth=1)
    _label_quadrants(ax, zx, zy)
    ax.margins(0.08, 0.14)
    title = f"r = {format_rounded(pairs.r, 3)}"
    labels = DesignLabels(pairs.design)
    x_label = labels.format_term(1, in_sentence=True)
    y_label = labels.format_response(in_sentence=True)
    return style.label_axes(ax, f"Z-score of {x_label}", f"Z-score of {y_label}", title)


def _label_quadrants(ax: Axes, zx: Array, zy: Array) -> None:
    for x_sign, y_sign in ((1, 1), (-1, -1), (-1, 1), (1, -1)):
        point_count = int(((x_sign * zx > 0) & (y_sign * zy > 0)).sum())
        sign, colour = ("+", BLUE) if x_sign == y_sign else ("−", VERMILION)
        ax.text(
            0.5 + 0.48 * x_sign,
            0.5 + 0.48 * y_sign,
            f"{sign} products: {point_count:,}",
            transform=ax.transAxes,
            color=colour,
            ha="right" if x_sign > 0 else "left",
            va="top" if y_sign > 0 else "bottom",
        )


def gallery(
    rs: Sequence[float] = (-1, -0.8, -0.4, 0, 0.2, 0.5, 0.9, 1), axes: object = None, n: int = 150
) -> list[Axes]:
    """Draw a cloud of n points for each r, made so that r is its correlation exactly."""
    if not len(rs) or not all(-1 <= r <= 1 for r in rs) or n < 3:
        raise OlseduError("A gallery needs values of r from −1 to 1, and at least 3 points.")
    column_count = min(len(rs), MAX_GALLERY_COLUMNS)
    row_count = math.ceil(len(rs) / column_count)
    figure_size = 2.2 * column_count, 2.3 * row_count
    panels = style.ensure_panels(axes, (row_count, column_count), figure_size, len(rs))
    generator = np.random.default_rng(0)
    for ax, r in zip(panels, rs, strict=True):
        x, noise = _generate_uncorrelated_scores(generator, n)
        style.draw_points(ax, x, r * x + np.sqrt(1 - r**2) * noise)
        ax.set(xticks=[], yticks=[], xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect=1)
        style.label_axes(ax, title=f"r = {format_rounded(r)}")
    return panels


def _generate_uncorrelated_scores(generator: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Return two columns of Z-scores with r = 0: residuals are uncorrelated with x."""
    x, noise = generator.normal(size=(2, n))
    residuals = Estimates(_build_pair_design(x, noise)).residuals
    pairs = PairModel(_build_pair_design(x, residuals))
    return pairs.x.compute_z_scores(), pairs.y.compute_z_scores()


def _build_pair_design(x: Array, y: Array) -> Design:
    return build_design(create_pair_spec(x, y, None))
