"""Beats that show the least-squares line's two balances, on which the dissection rests."""

import numpy as np
from manim import Mobject

from olsedu.core.types import Array
from olsedu.maths import Math, format_math
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.shapes import Boxes, Dashes
from olsedu.video.mobjects.tiles import Tiles
from olsedu.video.mobjects.totals import BoxFunction
from olsedu.video.stage import Stage
from olsedu.video.sums_panel import create_balance, create_formula
from olsedu.video.symbols import Symbols


def show_residual_balance(stage: Stage, scatter: Scatter, row: float) -> list[Mobject]:
    """Stack the residuals above the line against those below, from `row` of the panel."""
    residuals, locate_stems = scatter.data.residuals, scatter.locate_residuals
    stems = Boxes(locate_stems(scatter.cloud.few), "residual")
    equation = format_math("Σ{} = 0", Symbols(scatter.fit).residual)
    return _show_balance(
        stage, scatter, row, residuals, locate_stems, ("above", "below"), equation, [stems]
    )


def show_moment_balance(stage: Stage, scatter: Scatter, row: float, distance: str) -> list[Mobject]:
    """Stack the rectangles of residual × `distance`, the symbol for x minus the line's centre."""
    data, plot, few = scatter.data, scatter.plot, scatter.cloud.few
    moments = data.x_deviations * data.residuals
    locate_rectangles = scatter.locate_moments
    examples: list[Mobject] = [
        Dashes(plot.at(float(data.centre), [plot.y.low, plot.y.high]), "mean")
    ]
    for sign in 1, -1:
        rows = few[sign * moments[few] > 0]
        largest = rows[np.argsort(abs(moments[rows]))[-1:]]
        examples.append(Tiles(locate_rectangles(largest), "residual", is_hatched=sign < 0))
    equation = format_math("Σ" + distance + "{} = 0", Symbols(scatter.fit).residual)
    return _show_balance(
        stage,
        scatter,
        row,
        moments,
        locate_rectangles,
        ("positive", "negative"),
        equation,
        examples,
    )


def _show_balance(
    stage: Stage,
    scatter: Scatter,
    row: float,
    amounts: Array,
    locate_boxes: BoxFunction,
    names: tuple[str, str],
    equation: Math,
    examples: list[Mobject],
) -> list[Mobject]:
    balance, labels = create_balance(row, amounts, abs(amounts).sum() / 2, names)
    formula = create_formula(row + 2.1, equation, "residual")
    stage.add(balance)
    stage.show(*examples, labels, seconds=0.5)
    stage.play(*balance.pour(scatter.data.rows_by_x, locate_boxes, 2.2))
    stage.show(formula, seconds=0.3)
    return [*examples, balance, labels, formula]
