"""The elimination and the sums that the matrix scene draws."""

import numpy as np
import pytest
from video.layout_check import find_layout_errors
from video.scene_inspection import find_visible, inspect_storyboard, load_storyboard

import olsedu as ols
from olsedu.video.layout import MIN_FONT_SIZE
from olsedu.video.mobjects.matrix import create_entry
from olsedu.video.mobjects.totals import Balance
from olsedu.video.parts import Figure, Label
from olsedu.video.several_predictors.tableau import iter_operations

CARS = ols.dataset("mtcars")


@pytest.mark.parametrize("weights", [None, "cyl"])
def test_the_row_operations_are_those_of_the_fit(weights):
    fit = ols.lm("mpg ~ hp + wt", CARS, weights=weights)
    steps = list(iter_operations(fit.xtx))
    for (before, operation), expected in zip(steps, fit.row_operations(), strict=True):
        assert operation[:3] == expected[:3]
        assert float(operation.factor) == pytest.approx(float(expected.factor))
        if operation.kind == "subtract":
            change = operation.after[operation.row] - before[operation.row]
            assert (change == -operation.factor * before[operation.pivot_row]).all()
    assert (operation.after == np.hstack([np.eye(3), fit.inverse])).all()


@pytest.mark.parametrize(("formula", "weights"), [("mpg ~ wt", None), ("mpg ~ 0 + wt + hp", "cyl")])
def test_each_columns_products_with_the_residuals_cancel(formula, weights, tmp_path):
    fit, sums = ols.lm(formula, CARS, weights=weights), []

    def collect_sums(stage):
        for part in stage.get_mobject_family_members():
            if isinstance(part, Balance):
                sums.append((part.positive.compute_sum(), part.negative.compute_sum()))

    inspect_storyboard(load_storyboard("matrix", fit), collect_sums, tmp_path, 0)
    assert len(set(sums)) == len(fit.terms)
    for positive, negative in sums:
        assert positive == pytest.approx(negative)
        assert positive > 0


def test_the_scene_ends_on_the_lessons_coefficients(tmp_path):
    storyboard = load_storyboard("matrix", ols.lm("mpg ~ hp + wt", CARS))
    stage = inspect_storyboard(storyboard, lambda stage: None, tmp_path, 0)
    assert {"642.9", "84,363", "1910"} <= {number.text for number in find_visible(stage, Figure)}
    equation = "predicted mpg ≈ 37.23 − 0.03177 × hp − 3.878 × wt"
    assert equation in {label.text.replace("\xa0", " ") for label in find_visible(stage, Label)}


def test_five_coefficients_keep_the_layout_rules(shared, tmp_path):
    survey = ols.read(shared / "reference" / "data" / "anes_2016.csv")
    fit = ols.lm("ft_trump_post ~ obamamuslim + educ_hs + age + republican", survey)
    assert find_layout_errors(load_storyboard("matrix", fit), tmp_path) == []


def test_an_entry_loses_digits_before_it_becomes_illegible():
    assert create_entry(-4.4567e-5, (0, 0), "ink", 0.37, 3).text == "−4.457 × 10⁻⁵"
    assert create_entry(38_085_579, (0, 0), "ink", 0.37, 1.25).text == "3.8 × 10⁷"
    narrow_entry = create_entry(-4.4567e-5, (0, 0), "ink", 0.37, 1.6)
    assert narrow_entry.text == "−4.5 × 10⁻⁵"
    assert narrow_entry.font_size >= MIN_FONT_SIZE
