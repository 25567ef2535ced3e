"""Confounding: leaving out z adds its coefficient × its slope on x to the slope of x."""

from manim import VGroup

from olsedu import Fit, fit_line
from olsedu.video.parts import DisplayNames, Stage, figure
from olsedu.video.several_predictors.controls import get_exact_slope
from olsedu.video.several_predictors.grouping import format_term_names
from olsedu.video.several_predictors.omitted import BiasTable, OmittedVariablePlot

EXAMPLE = "penguins", "bill_depth_mm ~ bill_length_mm + species"
NEEDS = "control", "few controls", "coefficients", "intercept", "unweighted"


def storyboard(stage: Stage, fit: Fit) -> None:
    picture = OmittedVariablePlot(fit)
    table = BiasTable(picture)
    x_name, control = DisplayNames(fit).terms[picture.j], format_term_names(fit, picture.controls)
    simple_slope = get_exact_slope(fit_line(picture.x, fit.y))
    stage.claim(f"What leaving out {control} does to a slope")
    stage.add(picture.plot, picture.swarm.dots, stage.legend(picture.swarm))

    stage.beat(f"Alone, {x_name} has a slope of {figure(simple_slope)}.")
    stage.show(picture.create_trend(), table.create_total(simple_slope), seconds=1.2)

    parallel_lines, steps = show_group_lines(stage, picture, table, control)

    stage.beat("Where does the gap between the slopes come from? Rebuild the data part by part.")
    stage.hide(steps)
    if picture.is_crowded or not picture.grouping.is_dummy_coded:
        stage.hide(parallel_lines)  # which would cover the gap
        parallel_lines = VGroup()
    if picture.is_crowded:
        stage.play(*picture.replot(picture.data_plot, picture.x, fit.y))
        stage.show(picture.swarm.dots)
    wedge = picture.create_wedge()
    stage.show(wedge, seconds=1.5)

    show_auxiliary_slopes(stage, picture, table, VGroup(wedge, parallel_lines))

    if len(picture.columns) == 1:
        stage.beat("Multiply each height by its coefficient. That multiplies the slope too.")
    else:
        stage.beat("Multiply each by its coefficient, and add the heights. The slopes add too.")
    stage.play(*picture.plot_shifts(is_magnified=picture.has_small_shifts))
    stage.show(wedge, *map(table.create_product, picture.columns), seconds=1.5)

    stage.beat(f"Add the part from {x_name}. It tilts everything alike, so the gap stays.")
    if picture.has_small_shifts:
        stage.play(*picture.plot_shifts())
    stage.play(*picture.plot_predictions())
    stage.show(parallel_lines)

    stage.beat("Add the residuals. They have no slope, so the line stays: it is the one we had.")
    stage.play(*picture.replot(picture.data_plot, picture.x, fit.y, 4))


def show_group_lines(
    stage: Stage, picture: OmittedVariablePlot, table: BiasTable, control: str
) -> tuple[VGroup, VGroup]:
    """Show the model's parallel lines and the steps between them, and return both."""
    stage.beat(f"Among rows that are alike in {control}, the slope is {figure(picture.slope)}.")
    stage.play(*picture.swarm.colour_by(picture.grouping))
    lines = picture.create_parallel_lines()
    stage.show(lines, table.create_first_row(), seconds=1.5)

    if picture.is_crowded:
        stage.beat("The lines are close together. Hide the rows, and zoom in.")
        stage.hide(picture.swarm.dots, lines, seconds=1)
        stage.play(*picture.zoom_in())
        lines = picture.create_parallel_lines()
        stage.show(lines)

    stage.beat("The lines lie at different heights, which the other coefficients set.")
    steps = picture.create_steps()
    stage.show(steps, table.create_coefficients(), seconds=1.5)
    return lines, steps


def show_auxiliary_slopes(
    stage: Stage, picture: OmittedVariablePlot, table: BiasTable, outgoing: VGroup
) -> None:
    names = DisplayNames(picture.fit)
    for column in picture.columns:
        slope = get_exact_slope(column.auxiliary_fit)
        name = names.terms[column.j]
        stage.beat(f"Plot {name} in place of the response. Its slope is {figure(slope)}.")
        if column is picture.columns[0]:
            stage.hide(outgoing)
        stage.play(*picture.plot_column(column))
        number, flight = table.copy_slope(column, slope)
        stage.show(number)
        stage.play(flight)
