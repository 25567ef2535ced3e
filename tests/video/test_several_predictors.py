"""The geometry behind the plane, adjust, confounding, groups and interaction scenes."""

import numpy as np
import pytest
from video.layout_check import LONG_LABEL_FONT_SIZE, find_layout_errors
from video.scene_inspection import find_visible, fit_case, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.video.layout import Region
from olsedu.video.mobjects.plot_lines import clip_curve, clip_segments
from olsedu.video.model_terms import find_interaction, list_terms
from olsedu.video.parts import Figure, Lines, Plot, colour_of
from olsedu.video.render import unsuitable
from olsedu.video.several_predictors.controls import (
    list_adjustments,
    list_omitted_columns,
    split_controls,
)
from olsedu.video.several_predictors.dummies import DummyFit
from olsedu.video.several_predictors.grouping import group_rows
from olsedu.video.several_predictors.moderation import ModeratedLines
from olsedu.video.several_predictors.plane import TrialPlane
from olsedu.video.several_predictors.swarm import MAX_DRAWN_ROWS, Swarm, compute_tie_offsets

CARS, PENGUINS = ols.dataset("mtcars"), ols.dataset("penguins")
CONTROLLED_FORMULAS = ["mpg ~ hp + wt", "mpg ~ hp + factor(cyl)", "mpg ~ am + wt + poly(hp, 2)"]


@pytest.fixture
def read_survey(shared):
    return lambda year: ols.read(shared / "reference" / "data" / f"anes_{year}.csv")


@pytest.fixture
def inspect_pauses(tmp_path):
    """Return a function that lists the result of `inspect(stage)` at each pause of a scene."""

    def collect(scene, fit, inspect):
        results = []
        storyboard = load_storyboard(scene, fit)
        inspect_storyboard(storyboard, lambda stage: results.append(inspect(stage)), tmp_path, 0)
        return results

    return collect


def list_figures(stage):
    return [figure.text for figure in find_visible(stage, Figure)]


def measure_slopes(stage, colour="fit"):
    """Return the slope of each thick line of `colour`, in the units of the plot on the stage."""
    plots = [part for part in stage.get_mobject_family_members() if isinstance(part, Plot)]
    if not plots:
        return []
    (plot,) = plots
    x_unit, y_unit = plot.at(1, 1) - plot.at(0, 0)
    steps = [
        line.points[-1] - line.points[0]
        for line in find_visible(stage, Lines)
        if line.stroke_width == 5.5 and line.stroke_color == colour_of(colour)
    ]
    return [(step[1] / y_unit) / (step[0] / x_unit) for step in steps]


def compute_slope(x, y):
    return np.polyfit(x, y, 1)[0]


def test_the_plane_reaches_the_one_predictor_optimum_first(inspect_pauses):
    pauses = inspect_pauses("plane", ols.lm("mpg ~ hp + wt", CARS), list_figures)
    assert pauses[2][:4] == ["≈ 30.1", "≈ −0.06823", "= 0", "≈ 447.7"]
    assert pauses[3][:4] == ["≈ 37.23", "≈ −0.03177", "≈ −3.878", "≈ 195"]


@pytest.mark.parametrize("z_progress", [0, 0.25, 0.8, 1])
def test_the_plane_is_the_best_for_its_second_slope(z_progress):
    fit = ols.lm("mpg ~ hp + wt", CARS)
    plane = TrialPlane(fit)
    plane.x_progress.value, plane.z_progress.value = np.array(1.0), np.array(z_progress, float)
    # The first two normal equations hold exactly.
    assert list(fit.xty - fit.xtx @ plane.compute_coefficients())[:2] == [0, 0]


def test_a_slice_of_the_plane_has_the_first_coefficient(inspect_pauses):
    fit = ols.lm("mpg ~ hp + wt", CARS)
    *_, slopes = inspect_pauses("plane", fit, lambda stage: measure_slopes(stage, "mean"))
    assert slopes == pytest.approx([fit.coef["hp"]])


@pytest.mark.parametrize(
    "formula", [*CONTROLLED_FORMULAS, "mpg ~ wt + hp + am + vs + qsec + cyl + gear"]
)
def test_each_adjustment_has_the_slope_of_its_residuals(formula):
    fit = ols.lm(formula, CARS)
    adjustments = list_adjustments(fit)
    for adjustment in adjustments:
        assert compute_slope(*adjustment.residuals.T) == pytest.approx(float(adjustment.slope))
    assert adjustments[0].slope == pytest.approx(compute_slope(fit.X[:, 1], fit.y))
    assert adjustments[-1].slope == fit.exact[fit.terms[1]]


def test_adjusting_for_groups_slides_each_rigidly_to_the_origin():
    fit = ols.lm("bill_depth_mm ~ bill_length_mm + species", PENGUINS)
    centred, adjusted = list_adjustments(fit)
    for mask in group_rows(fit, adjusted.terms).masks:
        expected = centred.residuals[mask] - centred.residuals[mask].mean(axis=0)
        np.testing.assert_allclose(adjusted.residuals[mask], expected, atol=1e-12)


@pytest.mark.parametrize("formula", [*CONTROLLED_FORMULAS, "mpg ~ hp + I(hp^2) + wt"])
def test_adjust_turns_the_line_from_the_simple_slope_to_the_coefficient(formula, inspect_pauses):
    fit = ols.lm(formula, CARS)
    j, _ = split_controls(fit)
    slopes = inspect_pauses("adjust", fit, measure_slopes)
    assert slopes[0] == pytest.approx([compute_slope(fit.X[:, j], fit.y)])
    assert slopes[-1] == pytest.approx([fit.coef[fit.terms[j]]])


def test_adjust_selects_a_term_that_can_vary_independently():
    assert split_controls(ols.lm("mpg ~ hp + I(hp^2) + wt", CARS))[0] == 3


@pytest.mark.parametrize("formula", CONTROLLED_FORMULAS)
def test_the_biases_add_up_exactly_to_the_change_in_slope(formula):
    fit = ols.lm(formula, CARS)
    term = fit.terms[1]
    bias = sum(column.bias for column in list_omitted_columns(fit))
    assert fit.exact[term] + bias == fit.refit(f"mpg ~ {term}").exact[term]


def test_confounding_draws_each_slope_of_the_identity(inspect_pauses):
    fit = ols.lm("mpg ~ hp + wt", CARS)
    simple, auxiliary = compute_slope(fit.X[:, 1], fit.y), compute_slope(*fit.X[:, 1:].T)
    expected = [*[simple] * 4, auxiliary, fit.coef["wt"] * auxiliary, simple, simple]
    assert np.ravel(inspect_pauses("confounding", fit, measure_slopes)) == pytest.approx(expected)


def test_each_dummy_moves_only_its_own_group_onto_its_mean():
    fit = ols.lm("y ~ g", {"y": [2, 3, 5, 4, 9], "g": list("aabbc")})
    model = DummyFit(fit, np.array([0, 0, 1, 1, 2]), baseline=0, guess=2)
    assert list(model.predict_groups()) == [2, 2, 2]
    for progress, expected in ([1, 0, 0], [2.5] * 3), ([1, 1, 0], [2.5, 4.5, 2.5]):
        model.progress.value = np.array(progress, float)
        assert list(model.predict_groups()) == expected
    model.progress.value = np.ones(3)
    assert list(model.predict_groups()) == [2.5, 4.5, 9]
    assert model.compute_ssr() == fit.ssr


def test_groups_ends_on_the_lessons_second_baseline(read_survey, inspect_pauses):
    fit = ols.lm("therm_trump ~ education", read_survey(2020))
    *_, first_baseline, second_baseline = inspect_pauses("groups", fit, list_figures)
    assert {"≈ 35.55", "≈ −7.308", "≈ 14.35", "≈ 10.5", "≈ 10.31"} <= set(first_baseline)
    assert {"≈ 49.91", "≈ −14.35", "35.55", "28.25"} <= set(second_baseline)


@pytest.mark.parametrize("moderator", ["am", "factor(cyl)", "hp"])
def test_the_lines_fan_from_the_additive_fit_to_the_interaction(moderator):
    fit = ols.lm(f"mpg ~ wt * {moderator}", CARS)
    additive = fit.refit(f"mpg ~ wt + {moderator}")
    lines = ModeratedLines(fit, find_interaction(fit))
    assert set(lines.compute_slopes(0)) == {additive.exact["wt"]}
    assert lines.compute_ssr(0) == additive.ssr > lines.compute_ssr(0.5) > fit.ssr
    rows = lines.grouping.median_rows
    for row, span, heights in zip(rows, lines.spans, lines.predict_ends(), strict=True):
        assert np.interp(lines.x[row], span, heights) == pytest.approx(fit.fitted[row])

    x, own, first, copied = lines.compute_gaps()
    np.testing.assert_allclose(np.diff(copied), np.diff(first))
    rates = (own - copied)[:, 1] / np.diff(x)[:, 0]
    if moderator == "hp":
        rates /= float(lines.z[-1, 0] - lines.z[0, 0])
    assert rates == pytest.approx([fit.coef[term] for term in fit.terms if ":" in term])


def test_the_gap_between_four_means_is_the_difference_of_differences(read_survey):
    fit = ols.lm("ft_trump_post ~ obamamuslim * women_at_home", read_survey(2016))
    lines = ModeratedLines(fit, find_interaction(fit))
    np.testing.assert_allclose(lines.predict_ends(), lines.compute_cell_means())
    gaps = lines.compute_gaps()
    assert (gaps.own - gaps.copied)[0] == pytest.approx([0, -4.738437])


@pytest.mark.parametrize(
    ("z", "labels"),
    [
        ([1, 2, 3, 4, 5, 6], ["1 to 2", "3 to 4", "5 to 6"]),
        ([0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3], ["0", "1 to 3"]),
        ([4, 8, 6, 4, 8, 6], ["4", "6", "8"]),
        (list("bcabca"), ["a", "b", "c"]),
    ],
)
def test_equal_values_share_a_group(z, labels):
    fit = ols.lm("y ~ z", {"y": range(len(z)), "z": z})
    grouping = group_rows(fit, list_terms(fit))
    assert grouping.labels == labels
    assert len(set(zip(z, grouping.indices, strict=True))) == len(set(z))
    assert list(grouping.indices[grouping.median_rows]) == list(range(len(labels)))


def test_a_clusters_area_is_proportional_to_its_rows():
    offsets = compute_tie_offsets(
        np.repeat([(0.0, 0), (5, 0), (9, 1)], [400, 100, 1], axis=0), 0.03
    )
    large, small = (np.ptp(cluster, axis=0).prod() for cluster in (offsets[:400], offsets[400:500]))
    assert large / small == pytest.approx(4, rel=0.1)
    assert not offsets[500].any()


def test_a_swarm_draws_its_outlier_and_fits_every_row():
    positions = np.random.default_rng(0).normal(size=(20 * MAX_DRAWN_ROWS, 2))
    positions[77] = 50, 50
    swarm = Swarm(positions)
    assert len(swarm.rows) == MAX_DRAWN_ROWS
    assert 77 in swarm.rows
    assert compute_slope(*swarm.locate_trend().T) == pytest.approx(compute_slope(*positions.T))


def test_clipping_keeps_a_lines_direction():
    region = Region(0, 0, 9, 2)
    assert clip_segments(np.array([(0.0, -2), (3, 4)]), region).tolist() == [[1, 0], [2, 2]]
    curve = np.array([(0.0, 1), (1, 1), (2, 3), (3, 5)])
    assert clip_segments(np.array([(-10.0, 0), (30, 2)]), region)[:, 0].tolist() == [0, 9]
    assert clip_curve(curve, region).tolist() == [[[0, 1], [1, 1]], [[1, 1], [1.5, 2]]]


@pytest.mark.parametrize(
    ("scene", "year", "formula"),
    [
        ("groups", 2020, "therm_trump ~ education"),
        ("adjust", 2020, "therm_trump ~ therm_police + race"),
        ("confounding", 2020, "therm_trump ~ therm_police + race"),
        ("adjust", 2016, "ft_trump_post ~ obamamuslim + educ_hs + age + republican"),
        ("confounding", 2016, "ft_trump_post ~ obamamuslim + educ_hs + age + republican"),
        ("plane", 2016, "ft_trump_post ~ obamamuslim + age"),
        ("interaction", 2016, "ft_trump_post ~ obamamuslim * women_at_home"),
    ],
)
def test_the_lessons_models_keep_the_layout_rules(scene, year, formula, read_survey, tmp_path):
    fit = ols.lm(formula, read_survey(year))
    assert unsuitable(scene, fit) is None
    assert find_layout_errors(load_storyboard(scene, fit), tmp_path) == []


@pytest.mark.parametrize(("scene", "operator"), [("confounding", "+"), ("interaction", "*")])
def test_long_levels_keep_the_layout_rules(scene, operator, tmp_path):
    storyboard = load_storyboard(scene, fit_case(f"{{y}} ~ {{x}} {operator} {{g}}", "long"))
    assert find_layout_errors(storyboard, tmp_path, LONG_LABEL_FONT_SIZE) == []


@pytest.mark.parametrize("scene", ["adjust", "confounding"])
def test_crowded_groups_get_a_close_up_that_keeps_the_layout_rules(scene, shared, tmp_path):
    survey = ols.read(shared / "reference" / "data" / "anes_2020.csv")
    storyboard = load_storyboard(scene, ols.lm("therm_trump ~ therm_police + race", survey))
    assert find_layout_errors(storyboard, tmp_path) == []
    y_ranges = []

    def collect_y_ranges(stage):
        for part in stage.get_mobject_family_members():
            if isinstance(part, Plot) and part.y.name.endswith("therm_trump"):
                y_ranges.append(part.y.high - part.y.low)

    inspect_storyboard(storyboard, collect_y_ranges, tmp_path, 0)
    assert min(y_ranges) < 50
    assert y_ranges[-1] > 100
