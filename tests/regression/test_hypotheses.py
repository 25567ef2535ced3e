"""F tests of linear hypotheses and of nested models, against statsmodels."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from explain.recomputation import assert_recomputable
from regression.inference_cases import (
    MODELS,
    assert_close,
    create_data,
    fit_model,
    fit_reference,
    list_kept_terms,
)

import olsedu as ols

CARS = ols.dataset("mtcars")
LABELLED_CARS = ols.set_labels(CARS, {"wt": "Kerb weight", "cyl": "Cylinders"})
CAR_FIT = ols.lm("mpg ~ hp * wt + I(hp^2) + factor(cyl)", LABELLED_CARS)
INTERCEPT, HP, WT, SQUARE, SIX, EIGHT, PRODUCT, _ = np.identity(8)[:, :7]


def assert_same_test(test, expected, depth=1):
    assert_close([test.statistic, test.p_value], [expected.fvalue, expected.pvalue], 1e-8)
    assert test.df == (expected.df_num, expected.df_denom)
    steps = test.steps()
    assert (steps[-2].value, steps[-1].value) == (test.statistic, test.p_value)
    assert assert_recomputable(steps, depth=depth)["lines"] >= 2


@pytest.mark.parametrize("name", MODELS)
def test_a_hypothesis_agrees_with_statsmodels(name):
    fit = fit_model(name)
    terms, reference = list_kept_terms(fit), fit_reference(fit)
    R = np.zeros((2, len(terms)))
    R[0, [0, -1]], R[1, -1] = (2, -1 / 3), 1
    first, second = f"2 * {terms[0]} - {terms[-1]} / 3 = 1.5", f"{terms[-1]} = -1/7"
    assert_same_test(fit.test_hypothesis(first), reference.f_test((R[:1], [1.5])))
    assert_same_test(fit.test_hypothesis(first, second), reference.f_test((R, [1.5, -1 / 7])), 0)
    assert_close(fit.test_hypothesis("x = 0").statistic, fit.t_value["x"] ** 2)
    slopes = [term for term in terms if term != "(Intercept)"]
    assert_close(fit.test_hypothesis(slopes).statistic, fit.glance()["statistic"])


@pytest.mark.parametrize(
    ("text", "rows", "values"),
    [
        ("hp", [HP], [0]),
        ("H0: hp == −0.1", [HP], [-0.1]),
        ("hp=wt", [HP - WT], [0]),
        ("hp = wt = 0", [HP, WT], [0, 0]),
        ("0 = hp, wt = -3; I(hp^2) = 1e-4", [HP, WT, SQUARE], [0, -3, 1e-4]),
        ("hp = 0 and wt = 0\n", [HP, WT], [0, 0]),
        ("100hp - .5 wt + 2 = 3(wt + 1)", [100 * HP - 3.5 * WT], [1]),
        ("(hp + wt)/2 = -1", [HP + WT], [-2]),
        ("-hp × 10 = wt", [10 * HP + WT], [0]),
        ("(Intercept) = 30", [INTERCEPT], [30]),
        ("Intercept + 3*`wt` = 20", [INTERCEPT + 3 * WT], [20]),
        ("I(hp ** 2) = wt:hp", [SQUARE - PRODUCT], [0]),
        ("factor(cyl)6 = factor(cyl)8", [SIX - EIGHT], [0]),
        ("factor(cyl) = 0", [SIX, EIGHT], [0, 0]),
        ("cyl", [SIX, EIGHT], [0, 0]),
        ("Kerb weight = -3, Cylinders: 6 = 0", [WT, SIX], [-3, 0]),
        ("β₁ = 0, beta_2 = b3", [HP, WT - SQUARE], [0, 0]),
    ],
)
def test_a_hypothesis_is_read_as_users_type_it(text, rows, values):
    expected, test = fit_reference(CAR_FIT).f_test((rows, values)), CAR_FIT.test_hypothesis(text)
    assert_close(test.statistic, expected.fvalue, 1e-7)
    assert test.df == (len(rows), 25)


def test_a_name_may_hold_spaces_digits_and_operators():
    data = create_data()
    levels = np.array(["18-24", "25 + over", "0-17"], object)[np.arange(len(data["y"])) % 3]
    columns = {"y": data["y"], "age": levels, "study hours": data["x"], "2020": data["z"]}
    fit = ols.lm("y ~ age + `study hours` + `2020`", columns)
    expected = fit_reference(fit).f_test(([[0, 1, -1, 0, 0], [0, 0, 0, 2020, -1]], [0, 0]))
    test = fit.test_hypothesis("age18-24 - age25 + over = 0", "2020 study hours = `2020`")
    assert_close(test.statistic, expected.fvalue)


@pytest.mark.parametrize(
    ("hypotheses", "message"),
    [
        ([], "at least one hypothesis"),
        ([" "], "at least one hypothesis"),
        ([3], "is text"),
        (["weight = 0"], "no term named 'weight'"),
        (["hp2 = 0"], "no term named 'hp2'. Did you mean 'hp'?"),
        (["__import__('os') = 0"], "no term named"),
        (["hp * wt = 0"], "must be linear"),
        (["hp / wt = 1"], "must be linear"),
        (["hp^2 = 0"], "must be linear"),
        (["hp > 0"], "two-sided"),
        (["hp != 0"], "two-sided"),
        (["hp ="], "Expected a term or a number"),
        (["hp wt = 0"], "Expected +"),
        (["(hp = 0"], "not closed"),
        (["hp = 1/0"], "divides by zero"),
        (["hp = 0,5"], "its own ="),
        (["hp, wt = 1"], "its own ="),
        (["hp - hp = 0"], "restricts no coefficient"),
        (["cyl = 1"], "can only equal 0"),
        (["cyl + hp = 0"], "has 2 coefficients"),
        (["hp = 0", "wt = 1", "hp + wt = 2"], "Restriction 3 contradicts"),
        (["hp = 1e999"], "powers of ten"),
        (["(" * 50 + "hp" + ")" * 50], "nesting"),
        (["hp + " * 3000 + "wt"], "characters"),
    ],
)
def test_an_invalid_hypothesis_is_an_error(hypotheses, message):
    with pytest.raises(ols.OlseduError, match=re.escape(message)):
        CAR_FIT.test_hypothesis(*hypotheses)


def test_a_symbol_is_not_taken_for_a_column_that_the_model_lacks():
    data = create_data()
    fit = ols.lm("y ~ b1 + b3", {"y": data["y"], "b1": data["x"], "b2": data["w"], "b3": data["z"]})
    with pytest.raises(ols.OlseduError, match="no term named 'b2'"):
        fit.test_hypothesis("b2 = 0")


def test_an_implied_restriction_is_not_counted():
    test = CAR_FIT.test_hypothesis("hp = 0", "wt = 1", "2 hp + wt = 1")
    assert (test.df, test.statistic) == (
        (2, 25),
        CAR_FIT.test_hypothesis("hp = 0, wt = 1").statistic,
    )
    assert test.notes[-1].startswith("1 restriction was left out")


def test_a_redundant_term_cannot_be_tested():
    with pytest.raises(ols.OlseduError, match="double_x is redundant"):
        fit_model("redundant column").test_hypothesis("double_x = 0")


@pytest.mark.parametrize(("se", "row_count"), [(None, 36), ("HC1", 36), ("HC1", 10_001)])
def test_timestamps_lose_no_digits(se, row_count):
    data = create_data(row_count)
    shifted = {**data, "x": [1_700_000_000 + Fraction(str(x)) for x in data["x"]]}
    test = ols.lm("y ~ x", shifted, se=se).test_hypothesis("x = 1", "Intercept + 1700000000 x = 0")
    expected = ols.lm("y ~ x", data, se=se).test_hypothesis("x = 1", "Intercept = 0")
    assert_close(test.statistic, expected.statistic, 1e-12)


@pytest.mark.parametrize(
    ("y", "se", "note"),
    [
        ([2, 2, 4, 4, 6], None, "perfect fit"),
        ([1, 3, 4, 4, 6], "HC3", "leverage 1"),
        ([1, 3, 4, 4, 6], "HC0", "has no inverse"),
    ],
)
def test_an_undefined_f_says_why(y, se, note):
    test = ols.lm("y ~ g", {"y": y, "g": list("aabbc")}, se=se).test_hypothesis("g = 0")
    assert math.isnan(test.statistic) and math.isnan(test.p_value)
    assert note in " ".join(test.notes) and note in " ".join(repr(test.steps()[-1]).split())
    assert "F is undefined" in repr(test)


@pytest.mark.parametrize(
    ("small", "large", "options"),
    [
        ("y ~ 1", "y ~ x + z", {}),
        ("y ~ x", "y ~ x * g", {"weights": "w_with_zeros"}),
        ("y ~ 0 + x", "y ~ x + double_x + z", {}),
        ("y ~ I(x + z)", "y ~ x + z", {}),
        ("y ~ x + I(x^2)", "y ~ poly(x, 4)", {}),
        ("y ~ g", "y ~ 0 + g + z", {}),
    ],
)
def test_nested_models_agree_with_statsmodels(small, large, options):
    small, large = (ols.lm(formula, create_data(), **options) for formula in (small, large))
    f, p_value, df = fit_reference(large).compare_f_test(fit_reference(small))
    for test in (small.anova(large), large.anova(small)):
        assert_close([test.statistic, test.p_value], [f, p_value], 1e-8)
        assert test.df == (df, large.df_residual)
    assert test.steps()[-2].value == test.statistic
    assert assert_recomputable(test.steps(), depth=0)["totals"] == 2


def test_a_nested_test_is_classical_and_says_so():
    large = ols.lm("mpg ~ hp + wt", CARS, se="HC3")
    test = large.refit("mpg ~ wt").anova(large)
    assert test.statistic == pytest.approx(12.3813, 1e-5)  # R's anova(small, large)
    assert "ignore HC3" in test.notes[0]


def test_a_cleaned_copy_has_the_same_rows():
    large = ols.lm("y ~ x + incomplete", create_data())
    assert ols.lm("y ~ x", large.data).anova(large).df == (1, large.df_residual)


def test_models_that_cannot_be_compared_are_refused():
    data = create_data()
    large = ols.lm("y ~ x + incomplete", data)
    other_missing_rows = {**data, "x": np.where(np.arange(36) % 7 == 2, np.nan, data["x"])}
    cases = [
        (ols.lm("y ~ x", data), r"different rows: y ~ x has 36, and y ~ x \+ incomplete has 31"),
        (
            ols.lm("y ~ x", other_missing_rows),
            "different rows, or the same rows in a different order",
        ),
        (large.refit("I(2 * y) ~ x"), "different responses"),
        (ols.lm("y ~ x", large.data, weights=np.arange(1, 32)), "different weights"),
        (large.refit("y ~ log(x)"), r"not nested.*log\(x\)"),
        (large.refit("y ~ incomplete + I(2 * x)"), "nothing to test"),
        ("y ~ x", "other must be a fit"),
    ]
    for other, message in cases:
        with pytest.raises(ols.OlseduError, match=message):
            large.anova(other)


def test_a_test_is_written_in_the_fits_notation_and_labels():
    large = ols.lm("mpg ~ hp + wt", LABELLED_CARS, notation="kutner")
    text = repr(large.refit("mpg ~ wt").anova(large).steps())
    assert "SSE_R − SSE_F" in text and "mpg ~ Kerb weight" in text and "SSR" not in text
    text = repr(large.test_hypothesis("wt = -3").steps())
    assert "H₀: β₂ = −3" in text and "d = b₂ + 3" in text and "Kerb weight" in text
