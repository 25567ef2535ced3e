"""Small samples of real rows give different lines; the standard error is their slopes' spread."""

from manim import Mobject, rate_functions

import olsedu as ols
from olsedu.video.one_predictor.population import Population, SlopeHistogram, create_sample_lines
from olsedu.video.one_predictor.samples import (
    Samples,
    choose_sample_size,
    draw_samples,
    get_standard_error,
)
from olsedu.video.one_predictor.strip import STRIP_CELLS, create_strip_readout
from olsedu.video.parts import Dial, Dots, Stage, Symbols, figure, format_math

EXAMPLE = "penguins", "body_mass_g ~ bill_length_mm"
NEEDS = (
    "one predictor",
    "coefficients",
    "intercept",
    "unweighted",
    "imperfect fit",
    "small samples",
)

SAMPLE_COUNT = 200
SINGLE_SAMPLE_COUNT = 4  # the first samples, which are shown one at a time
SIZE_FACTOR = 4  # of the second batch of samples, which halves the spread
MAX_USUAL_RATIO = 1.7  # between a standard error and the spread that it estimates


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    symbols, size = Symbols(fit), choose_sample_size(fit)
    small = draw_samples(fit, size, SAMPLE_COUNT)
    large = draw_samples(fit, SIZE_FACTOR * size, SAMPLE_COUNT)
    population = Population(fit)
    histogram = SlopeHistogram(f"slope {symbols.slope} of a simulated sample", small, large)

    stage.claim("The standard error is the spread of the slope")
    stage.add(population.plot, population.dots, stage.legend(population.cloud))
    stage.beat(f"Treat these {fit.nobs:,} rows as a whole population. Their line is the true line.")
    true_slope = create_strip_readout(0, symbols.population_slope, fit.slope, "mean")
    stage.show(population.true_line, true_slope)

    stage.beat(f"Simulate a study: draw {size} rows at random, repeats allowed, and fit a line.")
    stage.show(histogram.parts)
    lines = repeat_samples(stage, population, histogram, small, symbols)
    error_parts = compare_standard_error(stage, population, histogram, small, symbols)

    stage.beat(f"Now draw {large.size:,} rows each time. The lines agree more closely.")
    count = Dial()
    stage.hide(lines, *error_parts)
    stage.add(create_sample_lines(population.plot, large, count, "contrast"))
    stage.add(histogram.create_bars(large, count, "contrast"))
    stage.play(count.to(SAMPLE_COUNT, 4, rate_func=rate_functions.ease_in_quad))

    ratio = large.slope_sd / (small.slope_sd or 1)
    stage.beat(f"With {SIZE_FACTOR} times the rows, the spread is {ratio:.0%} of what it was.")
    stage.show(*create_spread(histogram, large, 2, "contrast"))

    if (error := get_standard_error(fit)) > 0:
        stage.beat(f"Your {fit.nobs:,} rows are one sample too. This is their standard error.")
        name = f'{symbols.standard_error.typst} "({fit.nobs:,} rows)"'
        parts = [create_strip_readout(0, name, error), histogram.create_bracket(error, 2, "ink")]
        stage.swap([true_slope], parts)


def repeat_samples(
    stage: Stage,
    population: Population,
    histogram: SlopeHistogram,
    samples: Samples,
    symbols: Symbols,
) -> Mobject:
    """Drop each slope into the histogram, slowly at first. Return the samples' lines."""
    count = Dial()
    lines = create_sample_lines(population.plot, samples, count, "fit")
    stage.add(lines, histogram.create_bars(samples, count, "fit"))
    markers = []
    for index, sample in enumerate(samples.fits[:SINGLE_SAMPLE_COUNT]):
        if index == 1:
            stage.beat("Another study draws other rows, and finds another slope.")
        population.show_sample(stage, sample)
        readout = create_strip_readout(1, symbols.slope, sample.slope, "fit")
        position = Dial(STRIP_CELLS[1].locate_point(0.5, 0))
        markers.append(Dots(position, "fit", radius=0.1))
        stage.show(readout, markers[-1], seconds=0.4)
        stage.play(position.to(histogram.plot.at(sample.slope, 0), 1))
        stage.hide(readout, count.to(index + 1, 0.3), seconds=0.3)

    stage.beat(f"Repeat it {SAMPLE_COUNT} times. The lines fan out, and their slopes pile up.")
    stage.hide(*population.release_sample(), *markers)
    stage.play(count.to(SAMPLE_COUNT, 5, rate_func=rate_functions.ease_in_cubic))

    stage.beat(
        f"The slopes' standard deviation, {figure(samples.slope_sd)}, "
        "is how far a study typically misses."
    )
    stage.show(*create_spread(histogram, samples, 1, "fit"))
    return lines


def compare_standard_error(
    stage: Stage,
    population: Population,
    histogram: SlopeHistogram,
    samples: Samples,
    symbols: Symbols,
) -> list[Mobject]:
    """Set one sample's standard error beside the spread. Return the parts that show it."""
    sample = samples.find_typical_fit()
    if sample is None:
        return []
    error = get_standard_error(sample)
    outcome = "estimates the spread."
    if not 1 / MAX_USUAL_RATIO < error / (samples.slope_sd or error) < MAX_USUAL_RATIO:
        outcome = "estimates the spread, here poorly: that needs even scatter and no outliers."
    stage.beat(f"A study has one sample, like this typical one. Its standard error {outcome}")
    population.show_sample(stage, sample)
    name = format_math("{}({})", symbols.standard_error, symbols.slope)
    parts = [create_strip_readout(2, name, error), histogram.create_bracket(error, 1, "ink")]
    stage.show(*parts)
    return [*parts, *population.release_sample()]


def create_spread(
    histogram: SlopeHistogram, samples: Samples, column: int, colour: str
) -> list[Mobject]:
    """Return the slopes' standard deviation as a bracket, and as a readout in `column`."""
    name = f'"SD ({samples.size:,} rows)"'
    readout = create_strip_readout(column, name, samples.slope_sd, colour)
    return [readout, histogram.create_bracket(samples.slope_sd, column - 1, colour)]
