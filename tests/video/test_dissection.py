"""The dissection of a residual's square: its geometry, and what the scenes draw of it."""

from fractions import Fraction

import numpy as np
import pytest
from video.panel_inspection import list_bars, parse_figure, read_readouts
from video.scene_inspection import find_visible, fit_case, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.maths import parse_notation
from olsedu.video.dissection.close_up import CloseUp
from olsedu.video.dissection.figure import Dissection
from olsedu.video.dissection.pieces import compute_areas, cut_squares, select_disjoint_boxes
from olsedu.video.line_data import extract_prediction_line, round_within
from olsedu.video.parts import Boxes, Plot, Scatter, figure
from olsedu.video.sums_panel import SUMS, SUMS_PLOT

LENGTHS = [-3, -1.25, 0, 1.25, 2]


def measure_sides(boxes):
    """Return the width and the height of each box that a `Boxes` draws."""
    return np.ptp(boxes.points[:, :2].reshape(-1, 16, 2), axis=1)


def measure_areas(boxes):
    return measure_sides(boxes).prod(axis=1)


def create_dissection(formula, case):
    """Return a dissection, and e and d computed from the engine's coefficients."""
    fit = fit_case(formula, case)
    scatter = Scatter(fit, SUMS_PLOT)
    scatter.put(*scatter.round_guess(0.13, -0.4))
    trial = float(scatter.alpha()) + float(scatter.beta()) * scatter.x
    return Dissection(scatter), fit.y - fit.fitted, fit.fitted - trial


@pytest.mark.parametrize("d", LENGTHS)
@pytest.mark.parametrize("e", LENGTHS)
def test_the_signed_pieces_cover_exactly_the_square(e, d):
    (boxes,) = cut_squares(np.array([e], float), np.array([d], float))
    corners = np.sort(boxes.reshape(5, 2, 2), axis=1)
    points = np.random.default_rng(0).uniform(-6.5, 6.5, (4000, 1, 2))
    is_inside = ((corners[:, 0] < points) & (points < corners[:, 1])).all(axis=2)
    sign = np.sign(e * d)
    np.testing.assert_array_equal(is_inside[:, 1:] @ [1, 1, sign, sign], is_inside[:, 0])
    sides = np.sort(corners[:, 1] - corners[:, 0])
    rectangle = sorted([abs(e), abs(d)])
    expected = [[abs(e + d)] * 2, [abs(e)] * 2, [abs(d)] * 2, rectangle, rectangle]
    np.testing.assert_allclose(sides, expected)


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ 0 + x"])
def test_the_rectangles_cancel_exactly_for_any_line(formula):
    generator = np.random.default_rng(1)
    for _ in range(10):
        x, y = generator.integers(-20, 20, (2, 9))
        fit = ols.lm(formula, {"x": x, "y": y})
        design = fit.X.astype(int).astype(object)
        trial = [Fraction(int(k), 7) for k in generator.integers(-30, 30, len(fit.terms))]
        fitted = design @ list(fit.exact.values())
        areas = compute_areas(y.astype(object) - fitted, fitted - design @ trial)
        assert areas.rectangles.any()
        assert areas.rectangles.sum() == 0
        assert areas.miss_squares.sum() == fit.ssr_of(trial) == fit.ssr + areas.gap_squares.sum()
        scatter = Scatter(fit)
        scatter.put(*scatter.convert_to_offsets(trial[0] if fit.has_intercept else 0, trial[-1]))
        assert scatter.ssr() == fit.ssr_of(trial)


@pytest.mark.parametrize("formula", ["{y} ~ {x}", "{y} ~ 0 + {x}"])
@pytest.mark.parametrize("case", ["five", "duplicates", "outlier", "millions"])
def test_the_pieces_on_the_plot_have_the_rows_areas(formula, case):
    dissection, e, d = create_dissection(formula, case)
    rows, plot = dissection.select_drawn_rows(), dissection.plot
    unit_area = (plot.at(0, 1e6) - plot.at(0, 0))[1] ** 2 / 1e12
    squares, (added, taken_away) = dissection.create_pieces(rows)
    products = np.repeat((e * d)[rows], 2)
    for tiles, expected in [
        (squares[0], e[rows] ** 2),
        (squares[1], d[rows] ** 2),
        (added, products[products > 0]),
        (taken_away, -products[products < 0]),
    ]:
        np.testing.assert_allclose(measure_areas(tiles.fills) / unit_area, expected, rtol=1e-6)
    upright = np.ptp(dissection.locate_upright_rectangles(rows).reshape(-1, 2, 2), axis=1)
    np.testing.assert_allclose(upright**2 / unit_area, np.c_[d[rows], e[rows]] ** 2, rtol=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("case", ["five", "duplicates", "outlier"])
def test_the_close_up_is_a_true_equation_of_areas(case, sign):
    dissection, e, d = create_dissection("{y} ~ {x}", case)
    row = dissection.select_example(sign)
    assert np.sign(e[row] * d[row]) == sign
    close_up = CloseUp(dissection, row, SUMS, parse_notation("e"), parse_notation("d"))
    for dial in close_up.zoom, close_up.square_spread, close_up.rectangle_spread:
        dial.value = np.asarray(1.0)
    (whole,) = measure_areas(close_up.create_miss_square()[0].fills)
    pieces = [*close_up.create_squares(), close_up.create_rectangles()]
    e_area, d_area, both = (measure_areas(piece[-1].fills).sum() for piece in pieces)
    assert e_area + d_area + sign * both == pytest.approx(whole)
    assert e_area / d_area == pytest.approx((e[row] / d[row]) ** 2)


@pytest.mark.parametrize(
    ("scene", "formula", "case"),
    [
        ("squares", "{y} ~ {x}", "duplicates"),
        ("squares", "{y} ~ 0 + {x}", "five"),
        ("mean", "{y} ~ {x}", "outlier"),
        ("r-squared", "{y} ~ {x}", "negative"),
        ("r-squared", "{y} ~ {x} + {g}", "duplicates"),
    ],
)
def test_the_bars_cancel_and_join_to_the_total(scene, formula, case, tmp_path):
    fit, sorted_frames, joined_frames = fit_case(formula, case), [], []
    min_ssr = float(fit.tss if scene == "mean" else fit.ssr)

    def inspect_frame(stage):
        bars, readouts = list_bars(stage), read_readouts(stage)
        if '"added"' in readouts:
            sorted_frames.append(([bar.width for bar in bars], readouts['"added"']))
        elif sorted_frames and len(bars) == 3:
            joined_frames.append([(bar.get_left()[0], bar.get_right()[0]) for bar in bars])

    inspect_storyboard(load_storyboard(scene, fit), inspect_frame, tmp_path, 0)
    assert sorted_frames
    assert joined_frames
    for (total, residuals, gaps, added, taken_away), added_value in sorted_frames:
        assert added == pytest.approx(taken_away)
        assert total == pytest.approx(residuals + gaps)
        assert added / residuals == pytest.approx(added_value / min_ssr, rel=1e-3)
    for total, residuals, gaps in joined_frames:
        assert (residuals[0], residuals[1], gaps[1]) == pytest.approx((total[0], gaps[0], total[1]))


class SearchFinishedError(Exception):
    """Stops a storyboard once the beats under test have played."""


@pytest.mark.parametrize("case", ["five", "duplicates"])
def test_the_search_draws_its_total_and_marks_the_best_so_far(case, tmp_path):
    fit, frames = fit_case("{y} ~ {x}", case), []

    def inspect_frame(stage):
        if stage.recorder.beat_count > 5:
            raise SearchFinishedError
        readouts = read_readouts(stage)
        if '"bestsofar"' not in readouts:
            return
        ssr = readouts["upright(SSR)"]
        frames.append((readouts["β"], ssr, readouts['"bestsofar"'], list_bars(stage)[0].width))
        assert ssr == pytest.approx(fit.ssr_of([readouts["α"], readouts["β"]]), rel=5e-3)
        squares = [boxes for boxes in find_visible(stage, Boxes) if boxes.full_opacity < 0.2]
        width, height = np.vstack([measure_sides(boxes) for boxes in squares]).T
        np.testing.assert_allclose(width, height, atol=1e-9)
        if case == "five":
            (plot,) = (mobject for mobject in stage.mobjects if isinstance(mobject, Plot))
            unit = (plot.at(0, 1) - plot.at(0, 0))[1]
            assert width @ height / unit**2 == pytest.approx(ssr, rel=1e-3)

    with pytest.raises(SearchFinishedError):
        inspect_storyboard(load_storyboard("squares", fit), inspect_frame, tmp_path, 3)
    slopes, ssr, best, bar_lengths = np.array(frames).T
    np.testing.assert_allclose(bar_lengths / ssr, bar_lengths[0] / ssr[0], rtol=2e-3)
    np.testing.assert_array_equal(best, np.minimum.accumulate(ssr))
    assert (ssr > 1.02 * best).any()
    best_shift = ols.least_squares(np.ones((fit.nobs, 1)), fit.y - slopes[0] * fit.X[:, 1])
    assert best[slopes == slopes[0]][-1] == parse_figure("= " + figure(best_shift.ssr))
    assert best[-1] == parse_figure("= " + figure(fit.ssr))


def test_several_predictors_become_a_line_with_the_same_sums():
    fit = ols.lm("mpg ~ wt + factor(cyl)", ols.dataset("mtcars"))
    line = extract_prediction_line(fit)
    np.testing.assert_allclose(line.residuals, fit.y - fit.fitted, atol=1e-9)
    assert line.compute_ssr(Fraction(0), -line.slope) == fit.tss


@pytest.mark.parametrize(
    ("value", "tolerance", "expected"),
    [("37.28", 3, 40), ("37.28", 2.5, 35), ("-0.0317", 0.002, "-0.03"), ("0.2", 1, 0), (0, 1, 0)],
)
def test_a_guess_is_rounded_as_far_as_the_tolerance_allows(value, tolerance, expected):
    assert round_within(Fraction(value), tolerance) == Fraction(expected)


@pytest.mark.parametrize("case", ["five", "duplicates", "negative"])
def test_rows_of_both_kinds_are_drawn(case):
    dissection, e, d = create_dissection("{y} ~ {x}", case)
    assert set(np.sign(e * d)[dissection.select_drawn_rows()]) == {-1, 1}


def test_overlapping_boxes_are_skipped_and_kinds_alternate():
    boxes = np.array([(0, 0, 2, 2), (1, 1, 3, 3), (2, 0, 4, 1), (5, 5, 6, 6)])
    assert select_disjoint_boxes(boxes, np.zeros(4), 9) == [0, 2, 3]
    assert select_disjoint_boxes(boxes, np.array([0, 1, 0, 1]), 2) == [0, 3]
