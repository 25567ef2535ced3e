"""Repeated samples and simulations, and the scenes that draw them."""

import numpy as np
import pytest
from scipy import stats
from video.scene_inspection import find_visible, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.video.layout import MAIN
from olsedu.video.one_predictor.adjustable_cloud import AdjustableCloud
from olsedu.video.one_predictor.bands import Bands
from olsedu.video.one_predictor.interval_stack import IntervalStack
from olsedu.video.one_predictor.line_plot import create_data_plot
from olsedu.video.one_predictor.samples import (
    choose_sample_size,
    compute_t_density,
    draw_samples,
    fit_points,
    get_standard_error,
)
from olsedu.video.one_predictor.simulations import simulate_curve, simulate_fan
from olsedu.video.one_predictor.slices import divide_into_slices
from olsedu.video.one_predictor.t_curve import HEIGHT_PER_DENSITY, TCurve, create_t_plot
from olsedu.video.parts import Dots, Figure, Formula, Patch, Plot, Symbols, equals
from olsedu.video.render import unsuitable


@pytest.fixture
def play(tmp_path):
    """Return a function that plays a storyboard, and calls `inspect_frame` at each pause."""
    return lambda storyboard, inspect_frame=lambda stage: None: inspect_storyboard(
        storyboard, inspect_frame, tmp_path, 0
    )


@pytest.fixture
def votes(shared):
    return ols.lm(
        "voted_for_trump ~ therm_police", ols.read(shared / "reference/data/anes_2020.csv")
    )


@pytest.fixture(scope="module")
def heights():
    return ols.lm("child ~ parent", ols.dataset("galton"))


@pytest.fixture(scope="module")
def height_samples(heights):
    return draw_samples(heights, 20, 100)


def locate_centres(dots):
    return dots.points[:, :2].reshape(-1, 16, 2).mean(axis=1)


def test_sampling_draws_only_real_rows_and_ends_on_the_standard_error(votes, play):
    checked_counts = []

    def inspect_frame(stage):
        plot = min(find_plots(stage), key=lambda plot: plot.region.left)
        real_points = np.unique(plot.at(votes.X[:, 1], votes.y), axis=0)
        for dots in find_visible(stage, Dots):
            centres = locate_centres(dots)
            if centres[:, 0].max() <= plot.region.right:
                distances = np.abs(centres[:, None] - real_points).sum(axis=2).min(axis=1)
                assert distances.max() < 1e-9
                checked_counts.append(len(centres))

    def find_plots(stage):
        return [part for part in stage.get_mobject_family_members() if isinstance(part, Plot)]

    stage = play(load_storyboard("sampling", votes), inspect_frame)
    assert min(checked_counts) <= 20
    displayed = [figure.text for figure in find_visible(stage, Figure)]
    assert equals(votes.std_error["therm_police"]) in displayed


def test_four_times_the_rows_halves_the_spread_that_the_standard_error_estimates(heights):
    small, large = draw_samples(heights, 40, 200), draw_samples(heights, 160, 200)
    assert large.slope_sd / small.slope_sd == pytest.approx(0.5, abs=0.08)
    assert get_standard_error(small.find_typical_fit()) == pytest.approx(small.slope_sd, rel=0.15)


def test_a_rare_value_enlarges_the_sample(heights):
    rare = ols.fit_line(np.arange(1000) < 30, np.arange(1000) % 7)
    assert (choose_sample_size(heights), choose_sample_size(rare)) == (20, 200)


def test_an_interval_contains_the_true_slope_exactly_when_it_counts_as_a_hit(height_samples):
    tables = [fit.tidy() for fit in height_samples.fits]
    intervals = np.array([(table["conf_low"][1], table["conf_high"][1]) for table in tables])
    np.testing.assert_allclose(height_samples.intervals, intervals)
    slope = height_samples.true_slope
    contains_slope = (intervals[:, 0] <= slope) & (slope <= intervals[:, 1])
    assert height_samples.is_covering.tolist() == contains_slope.tolist()
    assert 0 < (~contains_slope).sum() < 10


def test_a_sample_with_no_standard_error_is_a_miss():
    samples = draw_samples(ols.fit_line(range(40), [*range(39), 100]), 10, 20)
    is_perfect = np.array([fit.ssr == 0 for fit in samples.fits])
    assert is_perfect.any()
    assert not samples.is_covering[is_perfect].any()
    assert samples.find_typical_fit().ssr > 0


def test_rescaled_hits_lie_between_the_critical_values(heights, height_samples, play):
    def storyboard(stage):
        stack = IntervalStack(height_samples, Symbols(heights))
        stage.add(stack.dots)
        stage.play(stack.count.to(100), stack.rescale(1), stack.drop_dots(1))
        stage.update_mobjects(0)
        low, high = stack.t_plot.at(stats.t.ppf([0.025, 0.975], 18), 0)[:, 0]
        hits, misses = (locate_centres(dots)[:, 0] for dots in stack.dots)
        assert len(hits) == stack.count_hits() == 100 - len(misses)
        assert ((low < hits) & (hits < high)).all()
        assert ((misses < low) | (high < misses)).all()

    play(storyboard)


@pytest.mark.parametrize("df", [1, 8, 7188])
def test_the_t_density_matches_scipy(df):
    t = np.linspace(-6, 6, 25)
    np.testing.assert_allclose(compute_t_density(t, df), stats.t.pdf(t, df), rtol=1e-9)


def test_the_shaded_tails_have_area_p(height_samples, play):
    fit = height_samples.find_typical_fit()

    def storyboard(stage):
        curve = TCurve(create_t_plot("t", 5), fit.df_residual)
        curve.show_p_value(stage, fit, Symbols(fit))
        outlines = [patch.points[::4, :2].T for patch in find_visible(stage, Patch)]
        area = sum(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 for x, y in outlines)
        unit_area = np.prod(curve.plot.at(1, HEIGHT_PER_DENSITY) - curve.plot.at(0, 0))
        assert area / unit_area == pytest.approx(fit.p_value["x"], abs=2e-4)

    play(storyboard)


def test_an_underflowed_p_is_shown_as_a_bound(votes, play):
    def storyboard(stage):
        TCurve(create_t_plot("t", 5), 18).show_p_value(stage, votes, Symbols(votes))

    assert 'p "< 10⁻³⁰⁰"' in [text.text for text in find_visible(play(storyboard), Formula)]


def test_the_bands_are_the_fits_intervals(play):
    cars = ols.lm("mpg ~ wt", ols.dataset("mtcars"))

    def storyboard(stage):
        plot = create_data_plot(cars, MAIN, [-10, 50])
        fit = fit_points(cars.X[:, 1], cars.y)
        bands = Bands(plot, fit)
        stage.add(bands.confidence, bands.prediction).play(*bands.move_to(fit, 1))
        stage.update_mobjects(0)
        for patch, kind in [(bands.confidence, "confidence"), (bands.prediction, "prediction")]:
            expected = cars.predict({"wt": [plot.x.low]}, kind)
            corners = plot.at(plot.x.low, [expected["lower"][0], expected["upper"][0]])
            np.testing.assert_allclose(patch.points[[0, -4], :2], corners)

    play(storyboard)


@pytest.mark.parametrize(
    ("r", "sd_x", "sd_y"), [(-1, 1, 1), (-0.3, 1, 1), (0, 1, 1), (0.8, 1, 0.4), (0.8, 0.4, 1)]
)
def test_the_simulated_cloud_has_the_r_and_slope_shown(r, sd_x, sd_y, play):
    def storyboard(stage):
        cloud = AdjustableCloud(0.5)
        stage.play(cloud.r.to(r), cloud.sd_x.to(sd_x), cloud.sd_y.to(sd_y))
        x, y = cloud.compute_points()
        assert np.corrcoef(x, y)[0, 1] == pytest.approx(r, abs=1e-12)
        assert (x.std(ddof=1), y.std(ddof=1)) == pytest.approx((sd_x, sd_y))
        assert np.polyfit(x, y, 1)[0] == pytest.approx(cloud.compute_slope(), abs=1e-12)

    play(storyboard)


def test_a_log_removes_the_simulated_curve():
    def measure_curvature(fit):
        return np.abs(divide_into_slices(fit.X[:, 1], fit.resid).mean_y).mean() / fit.sigma

    fit, log_fit = simulate_curve()
    np.testing.assert_allclose(log_fit.y, np.log(fit.y))
    assert measure_curvature(fit) > 0.7
    assert measure_curvature(log_fit) < 0.35


def test_in_the_fan_the_robust_error_is_nearer_to_the_true_spread():
    samples = simulate_fan(200)
    fit = samples.find_typical_fit()
    robust_error = get_standard_error(fit_points(fit.X[:, 1], fit.y, "HC3"))
    assert get_standard_error(fit) < 0.7 * samples.slope_sd
    assert robust_error == pytest.approx(samples.slope_sd, rel=0.15)


@pytest.mark.parametrize(
    ("scene", "x", "y", "expected"),
    [
        ("sampling", [1, 2, 3], [2, 4, 6], "perfect"),
        ("sampling", [0] * 199 + [1], range(200), "199 of the 200"),
        ("intervals", [1, 2, 3, 4], [2, 3, 5, 4], "10 rows"),
    ],
)
def test_data_that_cannot_be_sampled_are_refused(scene, x, y, expected):
    assert expected in unsuitable(scene, ols.fit_line(x, y))


def test_the_axis_says_when_t_values_lie_beyond_it():
    assert list(create_t_plot("t", 5, [-4.9, 3]).x.ticks) == [-4, -2, 0, 2, 4]
    assert create_t_plot("t", 5, [-4.9, np.inf]).x.ticks[5] == "≥\xa05"
