"""Every route to the coefficients ends on the engine's, or says how near it came."""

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

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]
ROUTES = ["gram_schmidt", "partial", "gradient_descent"]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("route", ROUTES)
def test_a_route_ends_on_the_coefficients(name, route):
    fit = fit_model(name)
    steps, terms = fit.steps(route, max_rows=3), list_kept_terms(fit)
    found = [steps[-1].value[term] for term in terms]
    assert_close(found, fit_reference(fit).params)
    if route != "gradient_descent":
        assert found == [fit.exact[term] for term in terms]
    assert assert_recomputable(steps, depth=0)["lines"] >= 2


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("constant", [1, 5, -2])
def test_a_constant_may_be_any_column_of_a_matrix(route, constant):
    fit = ols.least_squares([[x, constant] for x in X], Y)
    steps = fit.steps(route)
    assert_close(list(steps[-1].value.values()), [0.8, 1.5 / constant])
    assert_recomputable(steps, depth=0)


def test_raw_sums_read_as_in_a_textbook():
    steps = ols.fit_line(X, Y).steps("raw_sums")
    assert steps[0].value == {"n": 4, "Σx": 10, "Σy": 14, "Σx²": 30, "Σxy": 39}
    assert "4 × 39 − 10 × 14 = 16" in repr(steps[1])
    assert [step.value for step in steps[1:]] == [Fraction(4, 5), Fraction(3, 2)]


@pytest.mark.parametrize("formula", ["y ~ incomplete", "y ~ 0 + x"])
@pytest.mark.parametrize("weights", [None, "w_with_zeros"])
def test_raw_sums_give_the_exact_coefficients(formula, weights):
    fit = ols.lm(formula, create_data(), weights)
    steps = fit.steps("raw_sums")
    assert [step.value for step in steps[1:]][::-1] == list(fit.exact.values())
    assert assert_recomputable(steps, depth=0)["totals"] >= 2


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ 1", "y ~ 0 + x + z"])
def test_raw_sums_need_one_predictor(formula):
    with pytest.raises(ols.OlseduError, match="needs one predictor"):
        ols.lm(formula, create_data()).steps("raw_sums")


def test_a_constant_predictor_has_no_slope():
    fit = ols.fit_line([3, 3, 3, 3], Y)
    for steps in (fit.steps("raw_sums"), fit.steps("partial", "x"), fit.steps("vif")):
        assert steps[-1].kind == "undefined" and "does not vary" in repr(steps[-1])


def test_partialling_out_one_term_shows_both_regressions():
    cars = ols.dataset("mtcars")
    fit = ols.lm("mpg ~ hp + wt", cars)
    x_step, y_step, slope_step = fit.steps("partial", "wt")
    assert x_step.value == ols.lm("wt ~ hp", cars).exact
    assert y_step.value == ols.lm("mpg ~ hp", cars).exact
    assert slope_step.value == fit.exact["wt"]


def test_gram_schmidt_is_that_of_a_matrix():
    fit = fit_model("two predictors")
    _, R = ols.Matrix(fit.X).gram_schmidt()
    assert fit.steps("gram_schmidt")[-2].operands["matrix"].tolist() == R.tolist()


def test_a_descent_lowers_ssr_and_says_how_near_it_came():
    steps = ols.lm("mpg ~ hp + wt", ols.dataset("mtcars")).steps("gradient_descent")
    ssr = [float(row[-1]) for row in steps[-3].work[-1].rows]
    assert ssr == sorted(ssr, reverse=True) and ssr[-1] == pytest.approx(195.048, abs=0.06)
    assert re.search(r"is within [\d.]+ × 10⁻¹[⁰¹²³⁴] of the exact one", steps[-1].title)


def test_a_descent_that_does_not_converge_says_so():
    data = create_data()
    fit = ols.lm("y ~ x + I(x + z / 10000)", data)
    step = fit.steps("gradient_descent")[-1]
    assert "20,000 iterations the descent has not converged" in step.title
    assert step.value["x"] != pytest.approx(fit.coef["x"], 0.1)


@pytest.mark.parametrize("unit", [Fraction(10) ** 150, Fraction(10) ** -150])
def test_a_descent_does_not_depend_on_the_units(unit):
    fit = ols.fit_line([1_700_000_000 + x for x in X], [float(unit * y) for y in Y])
    assert_close(fit.steps("gradient_descent")[-1].value["x"], fit.slope)


def test_a_wide_model_is_refused():
    matrix = np.random.default_rng(0).integers(0, 9, (60, 32))
    fit = ols.least_squares(matrix[:, 1:], matrix[:, 0])
    for route in ROUTES:
        with pytest.raises(ols.OlseduError, match="31, and the limit is 30"):
            fit.steps(route)
    assert_close(fit.steps("partial", "x1")[-1].value, fit.coef["x1"], 1e-15)
