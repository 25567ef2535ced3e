"""The requirements that a scene lists in NEEDS."""

import pytest

import olsedu as ols
from olsedu.video.model_terms import find_interaction
from olsedu.video.requirements import find_unmet_requirement

CARS = ols.dataset("mtcars")


@pytest.mark.parametrize(
    ("requirement", "accepted", "rejected", "message"),
    [
        ("imperfect fit", "mpg ~ wt", "I(2 * wt) ~ wt", "perfect"),
        ("three values", "mpg ~ cyl", "mpg ~ am", "3 values or more, and am has 2"),
        ("five values", "mpg ~ carb", "mpg ~ cyl", "5 values or more, and cyl has 3"),
        ("few controls", "mpg ~ wt + factor(carb)", "mpg ~ wt + factor(carb) + am", "not 6"),
        ("interaction", "mpg ~ wt * am", "mpg ~ wt + am", "their product"),
        ("interaction", "mpg ~ wt * hp", "mpg ~ wt + wt:hp", "their product"),
        ("interaction", "mpg ~ log(wt) * hp", "mpg ~ wt * log(wt)", "their product"),
        ("interaction", "mpg ~ am * vs", "mpg ~ am + vs + am:wt", "their product"),
        ("interaction", "mpg ~ factor(cyl) * am", "mpg ~ factor(cyl) * factor(gear)", "two levels"),
        ("interaction", "mpg ~ wt * factor(cyl)", "mpg ~ wt * poly(hp, 2)", "their product"),
        ("interaction", "mpg ~ wt * factor(carb)", "mpg ~ wt * factor(round(qsec))", "at most 6"),
    ],
)
def test_a_requirement_separates_two_models(requirement, accepted, rejected, message):
    assert find_unmet_requirement(ols.lm(accepted, CARS), [requirement]) is None
    assert message in find_unmet_requirement(ols.lm(rejected, CARS), [requirement])


@pytest.mark.parametrize(("requirement", "count"), [("three rows", 3), ("ten rows", 10)])
def test_the_least_row_count(requirement, count):
    enough, too_few = (ols.fit_line(range(n), range(n)) for n in (count, count - 1))
    assert find_unmet_requirement(enough, [requirement]) is None
    assert f"has {count - 1}" in find_unmet_requirement(too_few, [requirement])


def test_a_robust_standard_error_may_be_undefined():
    data = {"x": [0, 0, 0, 1], "y": [1, 2, 4, 7]}  # the last row has a leverage of 1
    assert find_unmet_requirement(ols.lm("y ~ x", data), ["standard error"]) is None
    robust_fit = ols.lm("y ~ x", data, se="HC3")
    assert "of x is undefined" in find_unmet_requirement(robust_fit, ["standard error"])


def test_a_nearly_constant_column_is_not_sampled():
    rare = [1] + [0] * 99
    for fit in ols.fit_line(rare, range(100)), ols.fit_line(range(100), rare):
        assert "99 of the 100 rows" in find_unmet_requirement(fit, ["small samples"])
    assert find_unmet_requirement(ols.lm("am ~ wt", CARS), ["small samples"]) is None


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("mpg ~ wt * hp", "wt"),
        ("mpg ~ am * wt", "wt"),
        ("mpg ~ am * vs", "am"),
        ("mpg ~ factor(cyl) * am", "am"),
    ],
)
def test_the_horizontal_axis_of_an_interaction(formula, expected):
    fit = ols.lm(formula, CARS)
    assert fit.terms[find_interaction(fit).x_column] == expected
