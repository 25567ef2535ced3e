"""How to read a line: its intercept, its slope, a prediction, a residual and extrapolation."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from manim import Mobject

import olsedu as ols
from olsedu.video.one_predictor.flight import fly_from
from olsedu.video.one_predictor.line_plot import dim_dots
from olsedu.video.one_predictor.line_reading import LineReading
from olsedu.video.one_predictor.sliced_rows import SlicedRows
from olsedu.video.parts import Arrow, Dots, Stage, Symbols, figure, format_math

EXAMPLE = "mtcars", "mpg ~ wt"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted"


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    view, symbols = LineReading(fit), Symbols(fit)
    stage.claim("How to read a regression line")
    stage.add(view.plot, stage.legend(view.cloud))
    if view.has_binary_x or view.has_binary_y:
        show_means(stage, view)

    stage.add(view.dots)
    stage.beat("The line gives a prediction, ŷ, for every x. Two numbers fix it.")
    equation = format_math("ŷ = {} + {}x", symbols.intercept, symbols.slope)
    stage.show(view.line, stage.formula(0, equation, colour="fit"), seconds=1.5)

    stage.beat("The intercept is the prediction where x is 0.")
    view.zoom_to(stage, view.origin_plot)
    parts: list[Mobject] = [view.create_point(0), *view.create_lookup_arrows(0)]
    stage.show(*parts)
    intercept = stage.readout(1, symbols.intercept, view.predict(0), "fit")
    fly_from(stage, view.locate_prediction(0), intercept)

    parts = explain_slope(stage, view, symbols, parts)
    x = min(view.plot.x.ticks, key=lambda tick: abs(tick - np.quantile(view.x, 0.7)))
    x = 1 if view.has_binary_x else x
    stage.beat(f"To predict at x = {figure(x)}, go up to the line, and then across.")
    stage.hide(*parts)
    parts = explain_residual(stage, view, symbols, show_prediction(stage, view, symbols, x))
    if not view.has_binary_x:
        explain_extrapolation(stage, view, symbols, parts)


def show_means(stage: Stage, view: LineReading) -> None:
    if view.has_binary_y:
        stage.beat("Each y is 0 or 1, so the mean of a slice is its share of ones.")
    else:
        stage.beat("Each x is 0 or 1, so there are two groups. Find the mean of each.")
    rows = SlicedRows(view.plot, view.x, view.y, at=view.at)
    stage.add(dim_dots(view.dots), rows.dots)
    stage.wait(1)
    rows.collapse_all(stage)


def explain_slope(
    stage: Stage, view: LineReading, symbols: Symbols, outgoing: list[Mobject]
) -> list[Mobject]:
    intervals = list(pairwise(view.data_plot.x.ticks))
    start, end = intervals[0]
    run, rise = Fraction(str(end)) - Fraction(str(start)), view.predict(end) - view.predict(start)
    stage.beat(f"Step {figure(run)} to the right, and the prediction changes by {figure(rise)}.")
    stage.hide(*outgoing)
    view.zoom_to(stage, view.data_plot)
    steps = [view.create_step(*interval) for interval in intervals]
    readouts = [stage.readout(3.5, '"run"', run), stage.readout(4.4, '"rise"', rise, "contrast")]
    for side, readout in zip(steps[0], readouts, strict=True):
        stage.show(side)
        fly_from(stage, side.get_center()[:2], readout)

    if view.has_binary_x:
        stage.beat("The slope is rise over run: here, the difference between the two means.")
    else:
        stage.beat("Every step has the same rise. The slope is rise over run.")
    for step in steps[1:]:
        stage.show(step, seconds=0.5)
    ratio = stage.formula(6, f'{symbols.slope.typst} = "rise" / "run"', colour="fit")
    stage.show(ratio)
    fly_from(stage, ratio.get_center()[:2], stage.readout(2, symbols.slope, view.fit.slope, "fit"))
    return [*steps, *readouts, ratio]


def show_prediction(stage: Stage, view: LineReading, symbols: Symbols, x: float) -> list[Mobject]:
    point, arrows = view.create_point(x), view.create_lookup_arrows(x)
    source = f"hat(y) = {symbols.intercept.typst} + {symbols.slope.typst} times {{}}"
    formula = stage.formula(3.5, source, x, colour="contrast")
    readout = stage.readout(4.4, "hat(y)", view.predict(x), "contrast")
    stage.show(arrows[0], point, formula)
    stage.show(arrows[1])
    fly_from(stage, arrows[1].get_left()[:2], readout)
    return [point, *arrows, formula, readout]


def explain_residual(
    stage: Stage, view: LineReading, symbols: Symbols, outgoing: list[Mobject]
) -> list[Mobject]:
    row = max(view.cloud.few, key=lambda index: abs(view.fit.resid[index]))
    x, y = view.x[row], view.y[row]
    stage.beat("A row's residual is its actual y minus its prediction: how far the line misses.")
    point = view.plot.at(x, y)
    parts = [Dots(point, radius=0.12), stage.readout(3.5, "y", y)]
    stage.swap(outgoing, parts)
    parts += [view.create_point(x), stage.readout(4.4, "hat(y)", view.predict(x), "contrast")]
    stage.show(*parts[2:])
    arrow = Arrow([view.locate_prediction(x), point], "residual", thickness=7)
    name = format_math("{} = y − ŷ", symbols.residual)
    readout = stage.readout(5.5, name, view.fit.resid[row], "residual")
    stage.show(arrow)
    fly_from(stage, arrow.get_center()[:2], readout)
    return [*parts, arrow, readout]


def explain_extrapolation(
    stage: Stage, view: LineReading, symbols: Symbols, outgoing: list[Mobject]
) -> None:
    stage.beat("The line runs on where there are no rows. That is extrapolation: nothing tests it.")
    stage.hide(*outgoing)
    view.zoom_to(stage, view.wide_plot)
    parts: list[Mobject] = [view.create_empty_zones(), stage.note(6.8, "Grey: no rows")]
    stage.show(*parts)
    parts += show_prediction(stage, view, symbols, max(view.plot.x.ticks))
    if view.has_binary_y:
        stage.beat("A share must lie between 0 and 1. A sloping line cannot stay there.")
        count = int(((view.fit.fitted < 0) | (view.fit.fitted > 1)).sum())
        note = stage.note(
            4.3, f"Rows with a prediction below 0 or above 1: {count:,}", "residual", 3
        )
        stage.swap(parts, [view.create_impossible_zones(), note])
