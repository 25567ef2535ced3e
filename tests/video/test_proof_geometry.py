"""The geometry behind the scenes zscores, springs, bowl and projection."""

import numpy as np
import pytest
from matplotlib.path import Path
from video.panel_inspection import list_bars
from video.scene_inspection import find_visible, fit_case, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.video.mobjects.bowl import Bowl
from olsedu.video.mobjects.half_squares import fold_half_squares
from olsedu.video.mobjects.right_triangle import compute_side_squares
from olsedu.video.mobjects.row_space import RowSpace
from olsedu.video.mobjects.springs import Rod
from olsedu.video.mobjects.standardization import Standardization
from olsedu.video.paired_layout import FIGURE, SMALL_PLOT
from olsedu.video.parts import Arrow, DisplayNames, Scatter
from olsedu.video.row_vectors import choose_baseline, extract_three_rows
from olsedu.video.sums_panel import SUMS_PLOT


def measure_area(vertices):
    x, y = vertices.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def list_final_bar_lengths(scene, fit, directory):
    stage = inspect_storyboard(load_storyboard(scene, fit), lambda stage: None, directory, 0)
    return np.array([bar.width for bar in list_bars(stage)])


@pytest.mark.parametrize("size", [(2, 0.7), (0.3, 1.1), (1, 1)])
def test_the_half_squares_cover_the_rectangle(size):
    triangles = fold_half_squares(*size, fold=1)
    assert [measure_area(t) for t in triangles] == pytest.approx(np.square(size) / 2)
    points = np.random.default_rng(0).uniform(0, size, (500, 2))
    assert (sum(Path(t).contains_points(points) for t in triangles) == 1).all()


@pytest.mark.parametrize("case", ["negative", "long"])
def test_rectangles_and_squares_of_z_scores_share_one_scale(case):
    fit = fit_case("{y} ~ {x}", case)
    columns, names, rows = np.array([fit.X[:, 1], fit.y]), DisplayNames(fit), np.arange(fit.nobs)
    z = (columns - columns.mean(axis=1, keepdims=True)) / columns.std(axis=1, ddof=1)[:, None]
    figure = Standardization(columns, z, (names.terms[1], names.response), SUMS_PLOT)
    unit = (figure.plots[2].at(1, 0) - figure.plots[2].at(0, 0))[0]
    for boxes, sides in [
        (figure.locate_rectangles(rows), z),
        (figure.locate_squares(rows, 0), z[[0, 0]]),
        (figure.locate_squares(rows, 1), z[[1, 1]]),
    ]:
        np.testing.assert_allclose(abs(boxes[:, 2:] - boxes[:, :2]), unit * abs(sides.T))


@pytest.mark.parametrize("case", ["negative", "duplicates"])
def test_the_net_bar_is_r_times_the_half_squares(case, tmp_path):
    fit = fit_case("{y} ~ {x}", case)
    positive, negative, half_x, half_y, net = list_final_bar_lengths("zscores", fit, tmp_path)
    r = np.corrcoef(fit.X[:, 1], fit.y)[0, 1]
    assert half_x == pytest.approx(half_y)
    assert (positive - negative) / (half_x + half_y) == pytest.approx(r)
    assert net == pytest.approx(abs(positive - negative))


def test_the_springs_end_in_balance(tmp_path):
    fit = fit_case("{y} ~ {x}", "outlier")
    _, up, down, anticlockwise, clockwise = list_final_bar_lengths("springs", fit, tmp_path)
    assert (up, anticlockwise) == pytest.approx((down, clockwise))


def test_without_a_lift_the_pivot_is_the_centre_and_the_torque_is_the_normal_equation():
    fit = fit_case("{y} ~ {x}", "negative")
    scatter = Scatter(fit)
    scatter.put(1, 0.5)
    rod = Rod(scatter)
    scatter.put(0, 0.5)
    centre = scatter.plot.at(fit.X[:, 1].mean(), fit.y.mean())
    np.testing.assert_allclose(rod.locate_pivot(), centre)
    assert rod.compute_torques().sum() == pytest.approx(float(scatter.pulls()[1]))


@pytest.mark.parametrize("case", ["outlier", "perfect", "millions"])
def test_the_bowl_and_its_contours_have_the_engines_ssr(case):
    fit = fit_case("{y} ~ {x}", case)
    scatter = Scatter(fit, SMALL_PLOT)
    bowl = Bowl(scatter, FIGURE)
    for level, angle in zip(bowl.compute_contour_levels(), (0.3, 2, 4), strict=True):
        point = bowl.compute_radius(level) * np.array([np.cos(angle), np.sin(angle)])
        scatter.put(*(bowl.units * point))
        ssr = float(fit.ssr_of([scatter.alpha(), scatter.beta()]))
        assert ssr == pytest.approx(float(level))
        expected = bowl.space.at(float(scatter.compute_height()), float(scatter.beta()), ssr)
        np.testing.assert_allclose(bowl.locate_points(point), expected)


@pytest.mark.parametrize("case", ["five", "duplicates", "negative", "outlier", "thousandths"])
def test_three_real_rows_make_a_right_triangle_with_any_line(case):
    fit = fit_case("{y} ~ {x}", case)
    data = extract_three_rows(fit)
    assert set(zip(data.x, data.y, strict=True)) <= set(zip(fit.X[:, 1], fit.y, strict=True))
    scatter = Scatter(fit, SMALL_PLOT, data=data)
    space = RowSpace(scatter, float(choose_baseline(data.y)), FIGURE)
    scatter.put(*space.convert_to_offsets(0.4, -0.3))
    np.testing.assert_allclose(space.get_prediction(), space.compute_vector(0.4, -0.3))
    step, residual = space.get_prediction() - space.foot, space.y - space.foot
    assert step @ residual == pytest.approx(0, abs=1e-9)
    assert space.unit**2 * ((residual - step) ** 2).sum() == pytest.approx(float(scatter.ssr()))
    space.turn.value = np.asarray(1.0)
    (foot_x, foot_y), (tip_x, tip_y) = space.locate_points([space.foot, space.y])
    assert tip_x == pytest.approx(foot_x)
    assert tip_y > foot_y


def test_three_rows_with_a_binary_predictor_include_both_values():
    fit = ols.lm("y ~ x", {"x": [0] * 30 + [1], "y": [*range(30), 4]})
    assert extract_three_rows(fit).x.tolist() == [0, 0, 1]


@pytest.mark.parametrize("width", [3, -3])
def test_the_squares_of_a_right_triangle_lie_outside_it(width):
    vertices = np.array([(width, 0), (0, 0), (0, 4)], float)
    squares = compute_side_squares(vertices)
    assert [measure_area(square) for square in squares] == pytest.approx([9, 16, 25])
    assert not any(Path(square).contains_point(vertices.mean(axis=0)) for square in squares)


@pytest.mark.parametrize("case", ["negative", "five"])
def test_the_angle_on_the_screen_has_r_for_its_cosine(case, tmp_path):
    fit = fit_case("{y} ~ {x}", case)
    stage = inspect_storyboard(load_storyboard("projection", fit), lambda stage: None, tmp_path, 0)
    arrows = find_visible(stage, Arrow)
    x, _, e, y = (complex(*(arrow.points[3] - arrow.points[0])[:2]) for arrow in arrows)
    assert np.cos(np.angle(y / x)) == pytest.approx(np.corrcoef(fit.X[:, 1], fit.y)[0, 1])
    assert np.angle(e / x) == pytest.approx(np.pi / 2)
