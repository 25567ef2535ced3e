"""In Z-scores the slices' means fall short of the diagonal by the factor r, whichever is sliced."""

import numpy as np
from manim import Mobject

import olsedu as ols
from olsedu.video.mobjects.plot_lines import clip_segments
from olsedu.video.one_predictor.line_plot import create_dots, dim_dots, locate_line
from olsedu.video.one_predictor.sliced_rows import SlicedRows
from olsedu.video.one_predictor.z_score_plot import ZScorePlot
from olsedu.video.parts import (
    Arrow,
    Dashes,
    Dial,
    Lines,
    Stage,
    equals,
    fitted_line,
)

EXAMPLE = "galton", "child ~ parent"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted", "imperfect fit", "ten rows"


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    scores = ZScorePlot(fit, spans_diagonal=True)
    plot, zx, zy, r, sign = scores.plot, scores.zx, scores.zy, scores.r, scores.sign
    by_x = SlicedRows(plot, zx, zy, "fit")
    by_y = SlicedRows(plot, zy, zx, "contrast", at=lambda y, x: plot.at(x, y))

    stage.claim("Regression to the mean")
    scores.standardise_rows(stage, by_x.dots)
    stage.add(dim_dots(create_dots(plot, zx, zy)))
    stage.beat("A row on the diagonal is just as extreme in y as it is in x.")
    stage.show(
        Dashes(locate_line(plot, 0, sign), thickness=4), stage.note(0, "Dashed: equally extreme")
    )

    stage.beat("Take a slice of rows that are extreme in x. How extreme is their mean y?")
    slice_parts = show_one_slice(stage, by_x, sign, "x", "y")
    stage.beat("Collapse every slice to its mean. Each arrow runs from the diagonal to a mean.")
    arrows = show_all_slices(stage, by_x, sign, slice_parts)
    stage.beat(f"Overall, the means keep only part of the diagonal's height: r {equals(r)}.")
    line = tilt_diagonal(stage, by_x, sign, r)
    stage.show(stage.readout(1.3, "r", r), stage.note(2.6, "Predict y from x", "fit"))
    stage.show(stage.formula(3.3, "hat(z)_y = r dot z_x", colour="fit"))

    stage.beat("Is y shrinking, then? Slice the other way: take rows that are extreme in y.")
    stage.swap([*arrows, by_x.means, line], [by_y.dots])
    slice_parts = show_one_slice(stage, by_y, sign, "y", "x")
    stage.beat("Seen from y, it is x that falls short, and by the same factor r.")
    arrows = show_all_slices(stage, by_y, sign, slice_parts)
    tilt_diagonal(stage, by_y, sign, r)
    stage.show(stage.note(4.3, "Predict x from y", "contrast"))
    stage.show(stage.formula(5, "hat(z)_x = r dot z_y", colour="contrast"))

    stage.beat("Nothing pulls rows to the mean. It happens both ways whenever rows scatter.")
    stage.swap(arrows, [by_x.means, line])


def show_one_slice(
    stage: Stage, rows: SlicedRows, sign: int, sliced_name: str, other_name: str
) -> list[Mobject]:
    """Collapse a well-filled slice far from zero, and set its mean against the diagonal."""
    slices = rows.slices
    index = int(((slices.counts - 1) * slices.mean_x**2).argmax())  # one row has no scatter
    band, mean = rows.create_bands(index), rows.create_mean(index)
    arrow = create_arrows(rows, sign)[index]
    readouts = [
        stage.readout(6.2, f'"mean" z_{sliced_name}', slices.mean_x[index], rows.colour),
        stage.readout(7, f'"mean" z_{other_name}', slices.mean_y[index], "residual"),
    ]
    stage.show(band, readouts[0])
    stage.play(rows.collapse_slice(index))
    stage.show(mean, arrow, readouts[1], seconds=1.2)
    stage.wait(1)
    return [band, mean, arrow, *readouts]


def show_all_slices(
    stage: Stage, rows: SlicedRows, sign: int, outgoing: list[Mobject]
) -> list[Arrow]:
    """Collapse every slice in place of `outgoing`, and return the arrows."""
    stage.hide(*outgoing)
    rows.collapse_all(stage)
    arrows = create_arrows(rows, sign)
    stage.show(*arrows, seconds=1.5)
    return arrows


def create_arrows(rows: SlicedRows, sign: int) -> list[Arrow]:
    starts = rows.at(rows.slices.mean_x, sign * rows.slices.mean_x)
    paths = np.stack([starts, rows.locate_means()], axis=1)
    return [Arrow(path, "residual", thickness=5).set_z_index(6) for path in paths]


def tilt_diagonal(stage: Stage, rows: SlicedRows, sign: int, r: float) -> Lines:
    """Turn a copy of the diagonal until its slope is `r`, and return it."""
    plot, slope = rows.plot, Dial(sign)
    ends = np.array([min(plot.x.low, plot.y.low), max(plot.x.high, plot.y.high)])
    line = fitted_line(
        lambda: clip_segments(rows.at(ends, slope() * ends), plot.region), rows.colour
    )
    stage.show(line)
    stage.play(slope.to(r, 2))
    return line
