"""Dummies: the fit passes through the group means, and a new baseline changes no prediction."""

import numpy as np
from manim import VGroup

from olsedu import Fit
from olsedu.video.parts import TOP_STRIP, Dial, Readout, Stage, Symbols, figure
from olsedu.video.several_predictors.dummies import DummyChart, DummyFit

EXAMPLE = "penguins", "body_mass_g ~ species"
NEEDS = "predictor", "intercept", "groups", "coefficients", "unweighted"


def storyboard(stage: Stage, fit: Fit) -> None:
    chart = DummyChart(fit)
    model = DummyFit(fit, chart.grouping.indices, baseline=0, guess=min(chart.plot.x.ticks))
    stage.claim("A fit on groups passes through their means")
    legend, means = stage.legend(chart.swarm), chart.list_means()
    stage.add(chart.plot, chart.swarm.dots, chart.create_names(), legend)
    stage.beat(
        "Mark each group's mean: the one number with the least squared misses in that group."
    )
    stage.show(chart.create_means(), means, seconds=2)

    columns = show_dummies(stage, chart)

    stage.beat("The intercept multiplies the column of ones, so it moves every group's prediction.")
    ssr_position = chart.plot.region.left, TOP_STRIP.centre[1]
    trial = VGroup(
        chart.create_coefficients(model, is_trial=True),
        chart.create_stems(model),
        Readout(Symbols(fit, is_trial=True).ssr, model.compute_ssr, ssr_position, "residual"),
    )
    shift = Dial()  # of the intercept, to another baseline
    steps = chart.create_steps(lambda: model.predict_groups()[0] + shift(), model)
    stage.swap([means], [trial, chart.create_predictions(model), steps])
    show_fitting(stage, chart, model)

    stage.beat("Every prediction is on its group's mean, so this is the fit. Look more closely.")
    coefficients = chart.create_coefficients(model, is_trial=False)
    ssr = Readout(Symbols(fit).ssr, fit.ssr, ssr_position, "residual")
    stage.swap([trial, chart.swarm.dots, legend], [coefficients, ssr])
    stage.play(*chart.view.zoom_to(chart.means_plot))
    stage.show(chart.label_means())

    baseline = 1 + int(np.abs(chart.means[1:] - chart.means[0]).argmax())
    stage.beat("Leave out another dummy instead. The coefficients change, and no prediction moves.")
    other_model = DummyFit(fit, chart.grouping.indices, baseline)
    stage.swap(
        [coefficients, columns[baseline + 1]],
        [chart.create_coefficients(other_model, is_trial=False), columns[1]],
        shift.to(chart.means[baseline] - chart.means[0], 4),
    )


def show_dummies(stage: Stage, chart: DummyChart) -> list[VGroup]:
    """Show why one dummy is left out, and return all the columns."""
    ones, *dummies = (chart.create_column(index) for index in range(chart.group_count + 1))
    stage.beat("A group's dummy column is 1 in its own rows, and 0 in all the others.")
    for dummy in dummies:
        stage.show(dummy, seconds=min(1, 4 / len(dummies)))

    stage.beat("Together the dummies add up to the intercept's column of ones. One is redundant.")
    copies, merge = chart.copy_ones()
    stage.add(copies).play(merge)
    stage.remove(copies).add(ones)
    signs = chart.create_sum_signs()
    stage.show(signs)
    stage.wait(1)

    stage.beat("So leave one out. Its group is the baseline.")
    stage.hide(dummies[0], signs, seconds=1.5)
    return [ones, *dummies]


def show_fitting(stage: Stage, chart: DummyChart, model: DummyFit) -> None:
    """Move one coefficient at a time, until every prediction is on its mean."""
    groups = np.arange(chart.group_count)
    highlight = chart.highlight_column(0, "fit")
    stage.show(highlight)
    stage.play(model.progress.to(groups == 0, 3))

    intercept = figure(model.coefficients[0])
    stage.beat(f"Each dummy moves just its own group, by a step from the baseline's {intercept}.")
    for group in range(1, len(groups)):
        previous, highlight = highlight, chart.highlight_column(group + 1, "contrast")
        stage.swap([previous], [highlight], seconds=0.5)
        stage.play(model.progress.to(groups <= group, min(3, 12 / len(groups))))
    stage.hide(highlight)
