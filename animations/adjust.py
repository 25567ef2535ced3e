"""Holding fixed: take the controls out of both variables, and the slope left is the coefficient."""

import numpy as np
from manim import VGroup, VMobject

from olsedu import Fit
from olsedu.video.parts import DisplayNames, Region, Stage, Symbols, figure
from olsedu.video.several_predictors.controls import Adjustment, list_adjustments, split_controls
from olsedu.video.several_predictors.group_plot import (
    SLOPE_TABLE,
    create_row_name,
    create_row_value,
)
from olsedu.video.several_predictors.grouping import (
    format_term_names,
    group_rows,
)
from olsedu.video.several_predictors.leftovers import LeftoverPlot

EXAMPLE = "penguins", "bill_depth_mm ~ bill_length_mm + species"
NEEDS = "control", "coefficients", "intercept", "unweighted"


def storyboard(stage: Stage, fit: Fit) -> None:
    j, controls = split_controls(fit)
    centred, first, *others = list_adjustments(fit)
    x_name = DisplayNames(fit).terms[j]
    picture = LeftoverPlot(fit, j, [centred, first, *others])
    alone_row, first_row, *other_rows, last_row = split_table(1 + len(others))
    stage.claim(f"What it means to hold {format_term_names(fit, controls)} fixed")
    stage.add(picture.plot, picture.swarm.dots, stage.legend(picture.swarm))

    stage.beat(f"Alone, {x_name} has a slope of {figure(centred.slope)}.")
    alone = create_row_name("Slope alone", alone_row), create_row_value(centred.slope, alone_row)
    stage.show(picture.create_trend(), *alone, seconds=1.2)

    stems = show_control(stage, picture, first)

    stage.beat("Measure both from their means. A dashed copy of the line keeps the old slope.")
    stage.hide(stems)
    stage.play(*picture.rename_axes("centred", "centred", 2), picture.move_to(centred.residuals))
    guides = picture.create_guides()
    stage.show(guides)

    if picture.needs_close_up(first):
        show_close_up(stage, picture, first, first_row, guides)
    else:
        show_first_adjustment(stage, picture, first, first_row)
    for adjustment, row in zip(others, other_rows, strict=True):
        show_next_adjustment(stage, picture, adjustment, row)

    stage.beat(f"That slope is the coefficient of {x_name} in the full model.")
    name, value = f"{Symbols(fit).format_coefficient(j)} in the model", fit.exact[fit.terms[j]]
    stage.show(create_row_name(name, last_row, "fit"), create_row_value(value, last_row, "fit"))


def show_control(stage: Stage, picture: LeftoverPlot, adjustment: Adjustment) -> VMobject:
    """Colour the rows by the control. If it is a number, predict x and y, and return the stems."""
    fit, names = picture.fit, DisplayNames(picture.fit)
    grouping = group_rows(fit, adjustment.terms)
    control = format_term_names(fit, adjustment.terms)
    stage.beat(f"But the rows also differ in {control}.")
    stage.play(*picture.swarm.colour_by(grouping))
    z_column, *other_columns = adjustment.terms[0].columns
    stems = VMobject()
    if grouping.is_dummy_coded or other_columns:
        return stems
    for name, values in (names.terms[picture.j], fit.X[:, picture.j]), (names.response, fit.y):
        stage.beat(f"Predict {name} from {control}. The residuals are what is left over.")
        stage.hide(stems)
        stage.play(*picture.plot_against(z_column, name, values))
        stems = picture.create_stems()
        stage.show(stems, seconds=1.5)
    return stems


def show_close_up(
    stage: Stage, picture: LeftoverPlot, adjustment: Adjustment, row: Region, guides: VGroup
) -> None:
    """Show the first adjustment without the rows, on axes that span only the groups' centres."""
    grouping = group_rows(picture.fit, adjustment.terms)
    centres = picture.create_centres(grouping)
    stage.beat("The groups' centres are close together. Hide the rows, and zoom in on them.")
    stage.show(centres)
    stage.hide(picture.swarm.dots, guides, seconds=1)
    stage.play(*picture.zoom_in(grouping))
    guides = picture.create_guides()
    stage.show(guides)
    show_first_adjustment(stage, picture, adjustment, row)

    stage.beat("Zoom out. Every row has moved with the centre of its group.")
    stage.hide(centres, guides)
    stage.play(*picture.zoom_out(adjustment.residuals))
    stage.show(picture.swarm.dots, picture.create_guides())


def show_first_adjustment(
    stage: Stage, picture: LeftoverPlot, adjustment: Adjustment, row: Region
) -> None:
    grouping = group_rows(picture.fit, adjustment.terms)
    control = format_term_names(picture.fit, adjustment.terms)
    marks = picture.mark_predictions(adjustment, grouping)
    if grouping.is_dummy_coded:
        stage.beat("Each group has its own centre. The model gives them all one slope.")
    else:
        stage.beat(
            f"Join a few rows to what {control} predicts for them. The markers are averages."
        )
    stage.show(marks[0], create_row_name(f"Given {control}", row), seconds=1.5)
    stage.show(marks[1], seconds=1.5)

    stage.beat(f"Take {control} out of the predictor: slide each centre across to zero.")
    halfway = np.column_stack([adjustment.residuals[:, 0], picture.adjustments[0].residuals[:, 1]])
    stage.play(picture.move_to(halfway, 3))
    stage.play(*picture.rename_axes("leftover", "centred"))

    outcome = "Their lines merge into the line of all the rows."
    if not grouping.is_dummy_coded:
        outcome = "Only what is left over remains."
    stage.beat(f"Take it out of the response too. {outcome}")
    stage.play(picture.move_to(adjustment.residuals, 3))
    stage.play(*picture.rename_axes("leftover", "leftover"))
    stage.swap([marks], [create_row_value(adjustment.slope, row, "fit")])


def show_next_adjustment(
    stage: Stage, picture: LeftoverPlot, adjustment: Adjustment, row: Region
) -> None:
    grouping = group_rows(picture.fit, adjustment.terms)
    control = format_term_names(picture.fit, adjustment.terms, "the next control")
    stage.beat(f"Now take {control} out of what is left.")
    stage.show(create_row_name(f"and {control}", row), *picture.swarm.colour_by(grouping))
    marks = picture.mark_predictions(adjustment, grouping)
    stage.show(marks, seconds=1.5)
    stage.play(picture.move_to(adjustment.residuals, 3))
    stage.swap([marks], [create_row_value(adjustment.slope, row, "fit")])


def split_table(adjustment_count: int) -> list[Region]:
    """Return a row for the slope alone, one for each adjustment, and one for the coefficient."""
    weights = [1, *[1.6] * adjustment_count, 1]
    table = SLOPE_TABLE.inset(bottom=max(0, SLOPE_TABLE.height - 0.8 * sum(weights)))
    return table.split_rows(*weights, gap=0.05)
