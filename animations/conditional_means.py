"""Slices collapse to their means, and the least-squares line is the best line through those."""

from manim import Mobject

import olsedu as ols
from olsedu.video.one_predictor.line_plot import create_data_plot, create_dots, dim_dots, locate_fit
from olsedu.video.one_predictor.mean_gaps import MeanGaps
from olsedu.video.one_predictor.sliced_rows import SlicedRows
from olsedu.video.parts import (
    Cloud,
    Dashes,
    DisplayNames,
    Stage,
    Symbols,
    figure,
    get_panel_rows,
)

EXAMPLE = "galton", "child ~ parent"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted", "varying response"

WITHIN_BAR, GAP_BAR = get_panel_rows(1.7, 1.2), get_panel_rows(4.3, 3.8)


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    x, y, plot = fit.X[:, -1], fit.y, create_data_plot(fit)
    rows = SlicedRows(plot, x, y)
    stage.claim("The line is a straight summary of the means")
    stage.add(plot, dim_dots(create_dots(plot, x, y)), rows.dots, stage.legend(Cloud(x, y)))
    bands = collapse_slices(stage, rows, DisplayNames(fit))

    gaps = MeanGaps(rows, GAP_BAR)
    totals = split_miss(stage, rows, gaps)

    stage.beat("Tilt the line. The scatter within slices cannot change: only the gaps can.")
    stage.play(gaps.move_to_steep_guess(seconds=3))
    stage.beat("So the best line for these slices is the line that comes closest to the means.")
    stage.play(gaps.move_to_best(seconds=3))
    stage.show(stage.readout(5.6, '"means: slope"', gaps.get_slope, "fit"))

    if rows.slices.is_exact:
        stage.beat("Least squares on all the rows gives exactly this line.")
    else:
        stage.beat("Least squares on all the rows, dashed, also uses how x varies within a slice.")
    stage.show(
        Dashes(locate_fit(plot, fit), "ink", thickness=4).set_z_index(4.5),
        stage.readout(6.7, f'"all rows:" {Symbols(fit).slope.typst}', fit.slope),
    )
    if not rows.slices.is_exact:
        stage.beat("Thin the slices to one value of x each, and the two lines are the same.")
        means, animations = gaps.refine_slices(seconds=4)
        stage.swap([bands, rows.means, *totals], [means])
        stage.play(*animations)


def collapse_slices(stage: Stage, rows: SlicedRows, names: DisplayNames) -> Mobject:
    """Collapse one slice and then all of them. Return their bands."""
    slices, bands = rows.slices, rows.create_bands()
    stage.beat(f"Cut the rows into slices by {names.terms[-1]}.")
    stage.show(bands, seconds=1.5)

    index = int(slices.counts.argmax())
    stage.beat(
        f"The best single prediction for the rows in this slice is their mean, "
        f"{figure(slices.mean_y[index])}."
    )
    band, mean = rows.create_bands(index), rows.create_mean(index)
    readouts = [
        stage.readout(0, '"rows"', int(slices.counts[index]), "mean"),
        stage.readout(1, '"mean"', slices.mean_y[index], "mean"),
    ]
    stage.show(band, readouts[0])
    stage.play(rows.collapse_slice(index))
    stage.show(mean, readouts[1])

    stage.beat("Do it in every slice. These are the conditional means; a bigger dot has more rows.")
    stage.hide(band, *readouts)
    rows.collapse_all(stage)
    stage.remove(mean)
    return bands


def split_miss(stage: Stage, rows: SlicedRows, gaps: MeanGaps) -> list[Mobject]:
    """Split one row's miss at its slice's mean, and return the totals of the two parts."""
    stage.beat("Guess a level line. It misses a row in two steps: to the mean, then to the row.")
    stage.show(gaps.line)
    row_parts = gaps.create_row_example()
    for part in row_parts:
        stage.show(part)

    opening = "Square and add." if rows.slices.is_exact else "Give each slice one x, and square."
    stage.beat(f"{opening} Steps from a mean balance out, so the total has two parts.")
    within_parts = [
        stage.note(0, "Rows to their means", "faint"),
        stage.readout(0.7, '"squares"', gaps.within_squares, "faint"),
        *gaps.create_within_parts(WITHIN_BAR),
    ]
    gap_parts = [
        stage.note(2.6, "Means to the line", "residual"),
        stage.readout(3.3, '"squares"', lambda: gaps.compute_squares().sum(), "residual"),
        gaps.stems,
        gaps.bar,
    ]
    stage.show(*within_parts, seconds=1.2)
    stage.swap(row_parts, gap_parts, seconds=1.5)
    return [*within_parts, *gap_parts]
