"""Laying the line flat makes the residual plot, in which a curve and a fan stand out."""

import olsedu as ols
from olsedu.video.model_terms import is_binary
from olsedu.video.one_predictor.line_plot import create_data_plot
from olsedu.video.one_predictor.population import SlopeHistogram, create_sample_lines
from olsedu.video.one_predictor.residual_plots import ResidualPlots
from olsedu.video.one_predictor.samples import Samples, fit_points, get_standard_error
from olsedu.video.one_predictor.simulations import simulate_curve, simulate_fan
from olsedu.video.one_predictor.strip import create_strip_note, create_strip_readout
from olsedu.video.parts import LEFT_HALF, Cloud, Dial, Plot, Stage, Symbols, axis

EXAMPLE = "mtcars", "mpg ~ hp"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted", "imperfect fit"

SAMPLE_COUNT = 200
MEAN_NOTE, SPREAD_NOTE = "Line: each slice's mean", "Band: each slice's spread"
MIN_SPREAD_ROW_COUNT = 80  # with fewer rows, a slice's spread is mostly noise


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    stage.claim("The residual plot shows what the line misses")
    show_own_residuals(stage, fit)
    show_curve(stage)
    samples = simulate_fan(SAMPLE_COUNT)
    plots = show_fan(stage, samples.find_typical_fit() or samples.fits[0])
    compare_standard_errors(stage, plots, samples, Symbols(fit))


def show_own_residuals(stage: Stage, fit: ols.Fit) -> None:
    plots = ResidualPlots(fit, create_data_plot(fit, LEFT_HALF))
    stage.add(plots.plot, plots.data, stage.legend(Cloud(plots.x, fit.y)))
    stage.beat("Copy the rows and their line. Each row keeps its residual, its miss from the line.")
    stage.wait(1.5)
    plots.slide_copy(stage, 2)
    stage.beat("Lay the line flat, and stretch the picture to fit. This is the residual plot.")
    plots.lay_flat(stage, 3)
    if is_binary(plots.x):
        stage.beat("With two groups, both means are exactly 0. Only their spreads can differ.")
    elif is_binary(fit.y):
        stage.beat("A 0/1 response always makes two stripes. Watch the slices' means instead.")
    else:
        stage.beat("If a line suits the data, each slice has a mean near 0 and a similar spread.")
    stage.show(plots.create_mean_path(), create_strip_note(2, MEAN_NOTE, "mean"))
    if fit.nobs >= MIN_SPREAD_ROW_COUNT:
        stage.show(plots.create_spread_band(), create_strip_note(1, SPREAD_NOTE, "contrast"))


def create_simulated_plots(fit: ols.Fit, y_name: str = "simulated y") -> ResidualPlots:
    x_axis, y_axis = axis("simulated x", fit.X[:, -1], most=5), axis(y_name, fit.y, fit.fitted)
    return ResidualPlots(fit, Plot(x_axis, y_axis, LEFT_HALF))


def make_residual_plot(stage: Stage, plots: ResidualPlots) -> None:
    stage.wipe()
    stage.show(plots.plot, plots.data)
    plots.slide_copy(stage, 1)
    plots.lay_flat(stage, 1.5)


def show_curve(stage: Stage) -> None:
    fit, log_fit = simulate_curve()
    plots = create_simulated_plots(fit)
    stage.beat("Two patterns to know, in simulated data. A curve: the line is wrong in stretches.")
    make_residual_plot(stage, plots)
    mean_path = plots.create_mean_path()
    stage.show(mean_path, create_strip_note(2, MEAN_NOTE, "mean"))

    stage.beat(
        "This y grows by a steady percentage. A log pulls in its large values: no more bend."
    )
    log_plots = create_simulated_plots(log_fit, "log of simulated y")
    stage.hide(mean_path)
    plots.morph_to(stage, log_plots, 3.5)
    stage.show(log_plots.create_mean_path())


def show_fan(stage: Stage, fit: ols.Fit) -> ResidualPlots:
    plots = create_simulated_plots(fit)
    stage.beat("A fan: the line is right on average, but the spread grows with x.")
    make_residual_plot(stage, plots)
    band, constant_spread = plots.create_spread_band(), plots.create_constant_spread()
    band_note = create_strip_note(1, SPREAD_NOTE, "contrast")
    constant_note = create_strip_note(2, "Dashed: assumed spread", "ink")
    stage.show(band, band_note)
    stage.beat(
        "The usual standard error assumes one spread, dashed. "
        "It is too small for the far rows, which steer the slope."
    )
    stage.show(constant_spread, constant_note)
    plots.residuals.add(band, constant_spread, band_note, constant_note)
    return plots


def compare_standard_errors(
    stage: Stage, plots: ResidualPlots, samples: Samples, symbols: Symbols
) -> None:
    stage.beat("Simulate many such samples, to see how much the slope really varies.")
    histogram, count = SlopeHistogram(f"slope {symbols.slope}", samples), Dial()
    stage.swap([plots.residual_plot, plots.residuals], [histogram.parts])
    stage.add(create_sample_lines(plots.plot, samples, count, "fit"))
    stage.add(histogram.create_bars(samples, count, "fit"))
    stage.play(count.to(SAMPLE_COUNT, 3))

    def show_spread(index: int, name: str, spread: float, colour: str) -> None:
        readout = create_strip_readout(index, name, spread, colour)
        stage.show(readout, histogram.create_bracket(spread, index, colour))

    show_spread(0, '"SD of slopes"', samples.slope_sd, "fit")
    stage.beat("The usual standard error, from our one sample, falls short of that.")
    symbol = symbols.standard_error.typst
    show_spread(1, f'"usual" {symbol}', get_standard_error(plots.fit), "ink")
    stage.beat(
        "A robust one uses each row's own residual, and comes closer. The line is unchanged."
    )
    robust_fit = fit_points(plots.x, plots.fit.y, "HC3")
    show_spread(2, f'"robust" {symbol}', get_standard_error(robust_fit), "contrast")
