"""Intervals from repeated samples, the t curve behind them and p, and the two bands of a line."""

from manim import Mobject, rate_functions

import olsedu as ols
from olsedu.video.model_terms import is_binary
from olsedu.video.one_predictor.bands import Bands
from olsedu.video.one_predictor.interval_stack import IntervalStack
from olsedu.video.one_predictor.line_plot import create_data_plot, create_dots, dim_dots
from olsedu.video.one_predictor.population import Population, create_sample_lines
from olsedu.video.one_predictor.samples import (
    choose_sample_size,
    compute_band,
    compute_band_coverage,
    draw_samples,
    fit_points,
    get_standard_error,
)
from olsedu.video.one_predictor.t_curve import TCurve
from olsedu.video.parts import MAIN, Stage, Symbols, figure

EXAMPLE = "galton", "child ~ parent"
NEEDS = (
    "one predictor",
    "coefficients",
    "intercept",
    "unweighted",
    "imperfect fit",
    "standard error",
    "ten rows",
    "small samples",
)

SAMPLE_COUNT, SINGLE_SAMPLE_COUNT = 100, 3
USUAL_HIT_COUNTS = range(92, 99)  # a true rate of 95% gives one of these 9 times in 10


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    population = Population(fit)
    samples = draw_samples(fit, choose_sample_size(fit), SAMPLE_COUNT)
    stack = IntervalStack(samples, Symbols(fit))
    full_fit = fit_points(fit.X[:, -1], fit.y, fit.se)
    study = full_fit
    if 2 * samples.size <= fit.nobs:  # otherwise a sample is too like the whole to compare
        study = samples.find_typical_fit() or full_fit

    stage.claim("What 95% and p mean")
    stage.add(population.plot, population.dots, stage.legend(population.cloud))
    parts = count_hits(stage, population, stack)
    curve = TCurve(stack.t_plot, samples.fits[0].df_residual)
    parts += pile_t_values(stage, stack, curve)

    stage.beat(
        "Take one study. If the true slope is 0, theory gives t this curve. "
        "p is the area beyond its t."
    )
    stage.hide(*parts)
    population.show_sample(stage, study)
    parts = curve.show_p_value(stage, study, Symbols(fit))
    if study is not full_fit:
        stage.beat(f"Now treat all {fit.nobs:,} rows as one sample, and ask the same question.")
        stage.hide(*parts)
        population.show_sample(stage, full_fit)
        curve.show_p_value(stage, full_fit, Symbols(fit))
    show_bands(stage, fit, study, full_fit)


def count_hits(stage: Stage, population: Population, stack: IntervalStack) -> list[Mobject]:
    samples = stack.samples
    stage.beat(
        f"Treat the rows as a population. Simulate studies of {samples.size} rows, repeats allowed."
    )
    lines = create_sample_lines(population.plot, samples, stack.count, "fit")
    parts: list[Mobject] = [population.true_line, lines, stack.true_slope, stack.dots]
    parts.append(stack.readouts)
    stage.show(stack.slope_plot, stack.bars, *parts)
    for index, sample in enumerate(samples.fits[:SINGLE_SAMPLE_COUNT]):
        if index == 1:
            stage.beat(
                f"Each gives a 95% interval: its slope ± {figure(samples.t_critical)} "
                "standard errors. A hit contains the true slope."
            )
        population.show_sample(stage, sample)
        stage.play(stack.count.to(index + 1, 0.1))
        stage.wait(1)

    hit_count = int(samples.is_covering.sum())
    comment = "That is what 95% promises: the method's long-run rate."
    if hit_count not in USUAL_HIT_COUNTS:
        comment = "Chance aside, 95% in small samples needs even scatter and no outliers."
    stage.beat(f"Of {SAMPLE_COUNT} intervals, {hit_count} hit. {comment}")
    stage.hide(*population.release_sample(), stack.compress(1))
    stage.play(stack.count.to(SAMPLE_COUNT, 4, rate_func=rate_functions.ease_in_quad))
    return parts


def pile_t_values(stage: Stage, stack: IntervalStack, curve: TCurve) -> list[Mobject]:
    stage.beat(
        "Measure each in its own standard errors: that is t. "
        f"An interval misses just when its t is beyond ±{figure(stack.samples.t_critical)}."
    )
    stage.swap([stack.slope_plot], [stack.t_plot], stack.rescale(2.5))
    critical_lines = stack.create_critical_lines()
    stage.show(critical_lines)
    stage.beat("Pile the t values up. Theory's curve has 95% of its area between the marks.")
    stage.hide(stack.bars)
    stage.play(stack.drop_dots(2))
    stage.show(curve.curve)
    return [critical_lines]


def show_bands(stage: Stage, fit: ols.Fit, study: ols.Fit, full_fit: ols.Fit) -> None:
    x, y = fit.X[:, -1], fit.y
    interval = "confidence" if is_binary(y) else "prediction"
    plot = create_data_plot(fit, MAIN, *(compute_band(f, x, interval) for f in (study, full_fit)))
    bands, dots = Bands(plot, study), create_dots(plot, study.X[:, -1], study.y, "fit")
    stage.beat("Many lines suit one small sample. They sweep out the confidence band.")
    stage.wipe()
    stage.show(plot, dim_dots(create_dots(plot, x, y)), dots, bands.line)
    bands.sweep_confidence_band(stage)
    stage.show(stage.note(0.3, "Confidence band: where the mean may lie", "fit", lines=2))
    parts: list[Mobject] = [dots]
    if not is_binary(y):  # a 0/1 response has no bell-shaped scatter
        stage.beat("One new row also scatters about the line. Add that: the prediction band.")
        note = stage.note(2.4, "Prediction band: where one row may lie", "residual", lines=2)
        stage.show(bands.prediction, note, *bands.move_to(study, 2))
        parts.append(show_coverage(stage, study, full_fit))
    if study is not full_fit:
        outcome = "The line is surer, but rows scatter as before."
        if get_standard_error(full_fit) > get_standard_error(study):
            outcome = "The line is less sure: that sample missed some unusual rows."
        stage.beat(f"Use all {fit.nobs:,} rows. {outcome}")
        stage.hide(*parts, *bands.move_to(full_fit, 3))
        if not is_binary(y):
            show_coverage(stage, full_fit, full_fit)


def show_coverage(stage: Stage, band_fit: ols.Fit, full_fit: ols.Fit) -> Mobject:
    share = compute_band_coverage(band_fit, full_fit.X[:, -1], full_fit.y)
    note = stage.note(4.2, f"It holds {100 * share:.3g}% of the rows", "residual", lines=2)
    stage.show(note)
    return note
