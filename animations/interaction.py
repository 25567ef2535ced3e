"""Interaction: parallel lines fan apart, and the product's coefficient is the gap in slopes."""

from olsedu import Fit
from olsedu.video.model_terms import find_interaction
from olsedu.video.parts import DisplayNames, Label, Stage
from olsedu.video.several_predictors.fan import FanPlot, SlopeTable
from olsedu.video.several_predictors.grouping import format_term_names
from olsedu.video.several_predictors.moderation import ModeratedLines

EXAMPLE = "penguins", "bill_length_mm ~ bill_depth_mm * species"
NEEDS = "intercept", "interaction", "coefficients", "unweighted"


def storyboard(stage: Stage, fit: Fit) -> None:
    roles = find_interaction(fit)
    assert roles  # by NEEDS
    lines = ModeratedLines(fit, roles)
    picture = FanPlot(lines)
    table = SlopeTable(lines, picture.progress)
    x_name = DisplayNames(fit).terms[roles.x_column]
    z_name = format_term_names(fit, [roles.moderator], "the second variable")
    stage.claim(f"An interaction lets a slope depend on {z_name}")
    legend = stage.legend(picture.swarm)
    stage.add(picture.plot, picture.swarm.dots, legend)
    stage.beat(f"Does the slope of {x_name} differ with {z_name}?")
    stage.play(*picture.swarm.colour_by(lines.grouping))

    if lines.has_cell_means:
        show_cell_means(stage, picture, legend)

    stage.beat("Without a product term, the lines must be parallel. These are the best such lines.")
    trial_ssr = table.create_ssr(is_trial=True)
    stage.show(picture.create_lines(), table.create_slopes(), trial_ssr, seconds=1.5)

    ending = "each lands on its means" if lines.has_cell_means else "the squares fall"
    if fit.ssr == lines.compute_ssr(0):
        ending = "here they have no need to"
    stage.beat(f"Add the product of the two. The lines can fan apart, and {ending}.")
    stage.play(picture.progress.to(1, 5))
    stage.swap([trial_ssr], [table.create_ssr(is_trial=False)])

    stage.beat("Copy the first slope to the start of another line. Does it follow that line?")
    copies, slide = picture.copy_first_slope()
    stage.show(copies)
    stage.play(slide)

    if lines.has_cell_means:
        stage.beat("The gap is a difference of differences. It is the coefficient of the product.")
    elif lines.grouping.is_dummy_coded:
        stage.beat("The gap opens at the difference in slopes: the coefficient of the product.")
    else:
        stage.beat("The gap opens at the difference in slopes.")
    stage.show(picture.create_gaps(), table.create_differences(), seconds=1.5)

    if lines.has_cell_means:
        stage.show(table.create_difference_of_differences())
    elif not lines.grouping.is_dummy_coded:
        stage.beat(f"The product's coefficient is the change in slope for each unit of {z_name}.")
        stage.show(table.create_rate(), seconds=1.5)


def show_cell_means(stage: Stage, picture: FanPlot, legend: Label) -> None:
    stage.beat("Each combination of the two has its own mean.")
    stage.show(picture.create_cell_markers(), seconds=1.5)

    stage.beat("Keep the means, and look more closely.")
    stage.hide(picture.swarm.dots, legend, seconds=0.8)
    stage.play(*picture.view.zoom_to(picture.means_plot))
    stage.show(picture.label_cell_means())
