"""The geometry of the scenes that slice, read, push and flatten one line."""

import numpy as np
import pytest
from video.layout_check import find_layout_errors
from video.scene_inspection import find_visible, fit_case, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.video.layout import LEFT_HALF, PANEL
from olsedu.video.one_predictor.line_plot import create_data_plot
from olsedu.video.one_predictor.line_reading import LineReading
from olsedu.video.one_predictor.mean_gaps import MeanGaps
from olsedu.video.one_predictor.pushed_rows import PushedRows
from olsedu.video.one_predictor.pushes import Pushes
from olsedu.video.one_predictor.residual_plots import ResidualPlots
from olsedu.video.one_predictor.sliced_rows import SlicedRows
from olsedu.video.one_predictor.slices import divide_into_slices
from olsedu.video.one_predictor.z_score_plot import ZScorePlot
from olsedu.video.parts import Figure, Label
from olsedu.video.render import unsuitable

CASES = ["five", "duplicates", "negative", "outlier", "millions"]


@pytest.fixture(scope="module", params=CASES)
def fit(request):
    return fit_case("{y} ~ {x}", request.param)


@pytest.fixture
def play(tmp_path):
    """Return a function that plays a storyboard, and calls `inspect_frame` at each pause."""
    return lambda storyboard, inspect_frame=lambda stage: None: inspect_storyboard(
        storyboard, inspect_frame, tmp_path, 0
    )


@pytest.fixture
def read_data(shared):
    return lambda name: ols.read(shared / f"reference/data/{name}.csv")


def test_each_row_lies_within_its_slice(fit):
    x = fit.X[:, 1]
    slices = divide_into_slices(x, fit.y)
    low, high = slices.bounds[slices.indices].T
    assert ((low < x) & (x < high)).all()
    expected = [fit.y[slices.indices == index].mean() for index in range(len(slices.counts))]
    np.testing.assert_allclose(slices.mean_y, expected)


def test_ten_rows_make_five_slices_of_two(read_data):
    cookies = ols.lm("happiness ~ cookies", read_data("cookies"))
    slices = divide_into_slices(cookies.X[:, 1], cookies.y)
    assert slices.mean_y.tolist() == [1.25, 1.75, 2.25, 2.25, 2.5]
    assert not slices.is_exact


def test_the_two_bars_add_up_to_the_ssr_and_the_search_ends_on_the_fit(play):
    heights = ols.lm("child ~ parent", ols.dataset("galton"))

    def storyboard(stage):
        rows = SlicedRows(create_data_plot(heights), heights.X[:, 1], heights.y)
        gaps = MeanGaps(rows, PANEL)
        assert rows.slices.is_exact
        total = gaps.within_squares + gaps.compute_squares().sum()
        assert total == pytest.approx(float(heights.ssr_of([68, 0])))
        stage.play(gaps.move_to_best(1))
        total = gaps.within_squares + gaps.compute_squares().sum()
        assert total == pytest.approx(float(heights.ssr))
        assert gaps.best_fit.slope == pytest.approx(heights.slope)

    play(storyboard)


def test_z_scores_share_one_scale_and_the_diagonal_is_in_the_plot(fit, play):
    def storyboard(stage):
        scores = ZScorePlot(fit, spans_diagonal=True)
        plot = scores.plot
        width, height = plot.at(1, 1) - plot.at(0, 0)
        assert width == pytest.approx(height)
        assert np.polyfit(scores.zx, scores.zy, 1)[0] == pytest.approx(scores.r)
        diagonal = scores.sign * scores.zx
        assert plot.y.low < diagonal.min() < diagonal.max() < plot.y.high

    play(storyboard)


def test_the_means_of_two_groups_fall_short_by_exactly_r(read_data):
    pair = ols.correlation("obamamuslim", "ft_trump_post", read_data("anes_2016"))
    slices = divide_into_slices(pair.zx, pair.zy)
    np.testing.assert_allclose(slices.mean_y, pair.r * slices.mean_x)


def test_line_shows_the_numbers_of_a_manual_calculation(play):
    frames = []

    def inspect_frame(stage):
        frames.append([text.text.replace("≈", "=") for text in find_visible(stage, Figure)])

    play(load_storyboard("line", ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4])), inspect_frame)
    assert frames[3] == ["= 1.5", "= 0.5", "= 0.4", "= 0.8"]  # intercept, run, rise, slope
    assert frames[4][2:] == ["= 3.9"]  # the prediction at x = 3
    assert frames[5][2:] == ["= 5", "= 3.9", "= 1.1"]
    assert frames[6][2:] == ["= 6.3"]  # at x = 6


def test_every_step_has_the_same_rise_and_the_extrapolation_is_beyond_the_rows(fit, play):
    def storyboard(stage):
        view = LineReading(fit)
        points = np.array([view.locate_prediction(tick) for tick in view.plot.x.ticks])
        np.testing.assert_allclose(np.diff(points, 2, axis=0), 0, atol=1e-9)
        assert max(view.wide_plot.x.ticks) > view.x.max()
        assert view.origin_plot.y.low < fit.intercept < view.origin_plot.y.high

    play(storyboard)


def test_line_counts_the_predictions_outside_zero_to_one(read_data, play):
    votes = ols.lm("voted_for_trump ~ therm_police", read_data("anes_2020"))
    expected_count = (votes.X[:, 1] < 0.2577404 / 0.0094115).sum()
    labels = find_visible(play(load_storyboard("line", votes)), Label)
    assert any(label.text.endswith(f"above 1: {expected_count}") for label in labels)


def test_each_push_gives_the_refitted_line_and_a_value_in_range(fit):
    pushes = Pushes(fit)
    for row in range(len(pushes.x)):
        changes = pushes.create_changes(row)
        refit = ols.fit_line(pushes.x, pushes.y + changes)
        expected = refit.intercept, refit.slope
        assert pushes.compute_coefficients(changes) == pytest.approx(expected)
        line_move = refit.fitted[row] - pushes.fit.fitted[row]
        assert line_move / changes[row] == pytest.approx(pushes.fit.hat[row])
        assert fit.y.min() <= refit.y[row] <= fit.y.max()
    assert pushes.fit.hat[pushes.far_row] > 2 * pushes.fit.hat[pushes.central_row]


def test_a_pushed_vote_is_still_a_vote(read_data):
    pushes = Pushes(ols.lm("voted_for_trump ~ therm_police", read_data("anes_2020")))
    assert (pushes.y + pushes.amounts).tolist() == (1 - pushes.y).tolist()


def test_the_leverage_curve_ends_on_the_hat_values(fit, play):
    def storyboard(stage):
        view, x = PushedRows(fit), fit.X[:, 1]
        rows = [x.argmin(), x.argmax()]
        ends = view.create_leverage_curve(fit, "ink").points[[0, -1], :2]
        np.testing.assert_allclose(ends, view.leverage_plot.at(x[rows], fit.hat[rows]))

    play(storyboard)


def test_leverage_refuses_a_predictor_with_two_values():
    assert "3 values" in unsuitable("leverage", ols.lm("mpg ~ am", ols.dataset("mtcars")))


def test_laying_the_line_flat_keeps_the_residuals_in_proportion(fit, play):
    def storyboard(stage):
        plots = ResidualPlots(fit, create_data_plot(fit, LEFT_HALF))
        plots.slide_copy(stage, 1)
        plots.lay_flat(stage, 1)
        points, feet = plots.residuals.positions()
        zero, unit = plots.residual_plot.at(0, [0, fit.sigma])[:, 1]
        np.testing.assert_allclose(feet[:, 1], zero)
        np.testing.assert_allclose((points[:, 1] - zero) / (unit - zero), fit.resid / fit.sigma)

    play(storyboard)


def test_conditional_means_ends_on_the_slope_of_the_fit(read_data, play):
    fit = ols.lm("happiness ~ cookies", read_data("cookies"))
    numbers = find_visible(play(load_storyboard("conditional-means", fit)), Figure)
    assert [number.text for number in numbers] == ["≈ 0.1636", "≈ 0.1636"]


def test_leverage_is_legible_in_scientific_notation(tmp_path):
    fit = fit_case("{y} ~ {x}", "negative")
    tiny_fit = ols.fit_line(fit.X[:, 1], fit.y * 1e-7)
    assert find_layout_errors(load_storyboard("leverage", tiny_fit), tmp_path) == []
