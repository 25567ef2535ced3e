"""Formulas as R scripts write them: names, coefficients and predictions are R's."""

import json
import math

import numpy as np
import pytest

import olsedu as ols

CARS = ols.mutate(
    ols.dataset("mtcars"),
    g='ifelse(carb == 1, "a", ifelse(carb == 2, "b", "c"))',
    m="ifelse(gear == 5, NA, drat)",
)


def test_the_reference_formulas(shared):
    cases = json.loads((shared / "reference/formulas.json").read_text("utf-8"))
    assert len(cases) == 14
    for case in cases:
        data = ols.read(shared / "reference" / case["data"])
        fit = ols.lm(case["formula"], data)
        assert fit.terms == case["terms"]
        assert list(fit.coef.values()) == pytest.approx(case["coef"], rel=1e-9)
        if case["predicted"]:
            new = {name: data[name][[1, 4, 6]] for name in data}
            assert fit.predict(new)["fitted"] == pytest.approx(case["predicted"], rel=1e-9)


@pytest.mark.parametrize(
    ("term", "suffixes"),
    [
        ("poly(hp, 1)", [""]),
        ("poly(hp, degree = 2)", ["1", "2"]),
        ("relevel(factor(cyl), ref = 2)", ["4", "8"]),
        ('factor(am, labels = c("auto", "manual"))', ["manual"]),
        ('factor(cyl, c(8, 6, 4), c("big", "small", "small"))', ["small"]),
        ("factor(gear, levels = 5:3)", ["4", "3"]),
        ('ifelse(hp > 120, "strong", "Weak")', ["Weak"]),
        ("ifelse(hp > 120, TRUE, FALSE)", ["TRUE"]),
        ("cut(hp, 3)", ["(146,241]", "(241,335]"]),
        ("cut(hp, c(-Inf, 100, Inf))", ["(100, Inf]"]),
        ("cut(hp, c(0, 110, Inf), right = FALSE)", ["[110,Inf)"]),
        ("cut(hp, quantile(hp, seq(0, 1, 0.5)), include.lowest = TRUE)", ["(123,335]"]),
        ("cut(disp * 10, c(0, 1500, 5000))", ["(1.5e+03,5e+03]"]),
        ("I(carb%%2)", [""]),
    ],
)
def test_coefficient_names(term, suffixes):
    assert ols.lm(f"mpg ~ {term}", CARS).terms[1:] == [term + suffix for suffix in suffixes]


@pytest.mark.parametrize(
    ("short", "expanded"),
    [
        ("g/wt", "g + g:wt"),
        ("am/wt", "am + am:wt"),
        ("(g + am)/wt", "g + am + g:am:wt"),
        ("g/(wt + hp)", "g + g:wt + g:hp"),
        ("g + wt %in% g", "g + g:wt"),
    ],
)
def test_nesting(short, expanded):
    assert ols.lm(f"mpg ~ {short}", CARS).coef == ols.lm(f"mpg ~ {expanded}", CARS).coef


NAN = math.nan


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("ifelse(x > 0, log(x, base = 2), 0)", [0, 0, 0, 2, NAN]),
        ("ifelse(is.na(x), z, x)", [-2.5, 0, 1, 4, 5]),
        ("ifelse(z > 3, z, x)", [-2.5, 0, 1, 4, 5]),
        ("ifelse(x < 0, NA, x)", [NAN, 0, 1, 4, NAN]),
        ("is.na(x) | x > 1", [0, 0, 0, 1, 1]),
        ("!is.na(x) & x > 1", [0, 0, 0, 1, 0]),
        ("z > 4 | x > 1", [0, 0, 0, 1, NAN]),
        ("x %in% c(0:1, 9)", [0, 1, 1, 0, NAN]),
        ("cut(x, c(0, 1, 4), labels = FALSE)", [NAN, NAN, 1, 2, NAN]),
        ("pmin(pmax(x, 0), z, 3)", [0, 0, 1, 3, NAN]),
        ("x %% 2 + 10 * (x %/% 2)", [-18.5, 0, 1, 20, NAN]),
        ("round(x) + round(z / 4, 1)", [-1.8, 0.5, 1.8, 5, NAN]),
        ("x - median(x, na.rm = T)", [-3, -0.5, 0.5, 3.5, NAN]),
        ("scale(z, center = 1, scale = 2)", [0, 0.5, 1, 1.5, 2]),
        ("as.numeric(factor(z * 10, levels = c(50, 10)))", [2, NAN, NAN, NAN, 1]),
        ("as.numeric(as.character(factor(z * 10)))", [10, 20, 30, 40, 50]),
        ('z == "3" | z %in% c("1", "9")', [1, 0, 1, 0, 0]),
        ("as.integer(d$x)", [-2, 0, 1, 4, NAN]),
    ],
)
def test_values_in_mutate(expression, expected):
    data = {"x": [-2.5, 0, 1, 4, None], "z": [1, 2, 3, 4, 5]}
    assert ols.mutate(data, new=expression)["new"] == pytest.approx(expected, nan_ok=True)


def test_mutate_keeps_the_order_of_intervals():
    data = ols.mutate(CARS, band="cut(hp, c(50, 100, 200))")
    assert ols.lm("mpg ~ band", data).levels == {"band": ["(50,100]", "(100,200]"]}


def test_poly_is_orthonormal_even_on_timestamps():
    data = ols.mutate({"t": 1_700_000_000 + np.arange(30) ** 2}, p="poly(t, 4)")
    columns = np.array([np.full(30, 30**-0.5), *(data[f"p{k}"] for k in range(1, 5))])
    assert columns @ columns.T == pytest.approx(np.identity(5), abs=1e-12)


@pytest.mark.parametrize(
    "right",
    [
        "poly(hp, 3) * g",
        "cut(hp, 3) + as.numeric(factor(cyl))",
        'factor(am, labels = c("auto", "manual")) + relevel(factor(gear), 2)',
        "ifelse(is.na(m), mean(m), m) + I(wt > median(wt)) + I(factor(cyl) == 6)",
    ],
)
def test_one_new_row_is_coded_as_the_fitted_rows_were(right):
    fit = ols.lm(f"mpg ~ {right}", CARS)
    predicted = [fit.predict([row])["fitted"][0] for row in CARS.rows()]
    assert predicted == pytest.approx(fit.fitted)


def test_rows_that_a_function_makes_missing_are_dropped_with_a_note():
    fit = ols.lm("mpg ~ cut(hp, c(0, 100, 200))", CARS)
    assert fit.nobs == fit.refit("mpg ~ hp").nobs == 25
    assert fit.notes == fit.refit("mpg ~ hp").notes
    assert "7 of 32 rows" in fit.notes[0] and "cut(hp, c(0, 100, 200)) (7)" in fit.notes[0]
    assert np.isnan(fit.predict({"hp": [90, 300]})["fitted"]).tolist() == [False, True]
    with pytest.raises(ols.OlseduError, match="missing in row 7"):
        ols.lm("mpg ~ hp", CARS).refit("mpg ~ cut(hp, c(0, 100, 200))")


def test_weights_take_an_expression():
    fit = ols.lm("mpg ~ wt", CARS, weights="1/carb^2")
    assert fit.coef == pytest.approx(ols.lm("mpg ~ wt", CARS, weights=CARS["carb"] ** -2.0).coef)
    assert fit.refit("mpg ~ .").terms == fit.terms
    assert ols.lm("mpg ~ wt", CARS, weights="m * (am == 1)").nobs == 8
    with pytest.raises(ols.OlseduError, match="negative in row 1"):
        ols.lm("mpg ~ wt", CARS, weights="wt - 3")


@pytest.mark.parametrize(
    ("right", "advice"),
    [
        ("lag(wt)", "Compute that column first"),
        ("logit(wt)", "Compute that column first"),
        ("np.log(wt)", "Did you mean 'log'"),
        ("splines::ns(wt, df = 3)", "poly"),
        ("wt + offset(hp)", "Subtract it from the response"),
        ("wt + (1 | g)", "Random effects"),
        ("wt[1:5]", "Indexing"),
        ("wt %*% hp", "operator %*% is not supported"),
        ("wt, data = cars", "separate arguments"),
        ("a$wt + b$hp", "one table"),
        ("hp/wt", "I(hp/wt)"),
        ("log(poly(wt, 2))", "whole term"),
        ("poly(cyl, 3)", "distinct values of cyl, which is 3"),
        ("poly(wt, hp)", "one number"),
        ("log(wt, bass = 2)", "argument bass is not supported"),
        ("relevel(factor(cyl), ref = 6)", "a level in quotes"),
        ("factor(cyl, ordered = TRUE)", "polynomial contrasts"),
        ("I(cyl == c(4, 6))", "use %in%"),
        ('I(g %in% c("a", "B"))', "never 'B'"),
        ("max(wt, 3)", "pmax"),
        ("C(g, contr.sum)", "no function named 'C'"),
        ("I(1/fitted(model)^2)", "no function named 'fitted'"),
        ("factor(g, exclude = NULL)", "argument exclude is not supported"),
        ("cut(hp, 3, labels = NULL)", "Omit the argument"),
        ("poly(wt, hp, degree = 2)", "takes one column"),
        ("poly(wt, hp, qsec, raw = TRUE)", "takes one column"),
        ("case_when(wt > 3 ~ 1, TRUE ~ 0)", "nested ifelse()"),
        ('I(cyl == "six")', "without quotes"),
        ('I(cyl == "6.0")', "without quotes"),
        ('I(cyl > "6")', "without quotes"),
        ("I(g == 3)", "never '3'"),
        ("I(g == cyl)", "cyl holds numbers and g holds text"),
        ("cut(hp, c(1, 1, 2))", "distinct"),
        ("I(carb %in% 1:1e9)", "the limit is"),
    ],
)
def test_what_is_unsupported_gets_accurate_advice(right, advice):
    with pytest.raises(ols.OlseduError) as error:
        ols.lm(f"mpg ~ {right}", CARS)
    assert advice in str(error.value) and "backticks" not in str(error.value)


def test_a_column_takes_precedence_over_a_constant():
    data = {"y": [2, 3, 5, 4], "T": [1, 2, 3, 4], "NA": [0, 1, 1, 0], "Inf": [1, 2, 3, 4]}
    assert ols.lm("y ~ T", data).slope == ols.lm("y ~ Inf", data).slope == 0.8
    assert ols.lm("y ~ NA", data).slope == 1


def test_the_interpretation_follows_the_arguments_of_a_transform():
    def interpret_term(right):
        return str(ols.lm(f"mpg ~ {right}", CARS).interpret())

    assert "hp is 1% higher, predicted mpg is 0.1071 lower" in interpret_term("log(hp, 10)")
    assert "wt is one unit higher" in interpret_term("scale(wt, scale = FALSE)")
    assert "standard deviation" not in interpret_term("scale(wt, center = FALSE)")
    assert "read them together" in interpret_term("poly(hp, 2)")


def test_compare_puts_both_orders_of_an_interaction_on_one_row():
    fits = [ols.lm(f"mpg ~ {right}", CARS) for right in ("wt * g", "g * wt")]
    table = ols.compare(*fits)
    assert table["(1)"].tolist() == table["(2)"].tolist()
    assert "gb:wt" not in table["term"].tolist()
    assert len(ols.plots.coefficients(*fits).get_yticks()) == 5


def test_durations_as_levels_are_named_as_times():
    fit = ols.lm("y ~ factor(t)", {"t": ["9:00:00", "10:30:00"] * 2, "y": [1, 2, 3, 4]})
    assert fit.terms[1] == "factor(t)10:30:00"
    assert fit.predict({"t": ["10:30:00"]})["fitted"].tolist() == [3]


@pytest.mark.parametrize("formula", ["lm(mpg ~ wt, data = d)", "m <- lm(formula = mpg ~ wt)"])
def test_a_pasted_call_is_told_to_give_the_formula_alone(formula):
    with pytest.raises(ols.OlseduError, match="Give the formula alone") as error:
        ols.lm(formula, CARS)
    assert "ifelse" not in str(error.value)


def test_a_date_is_compared_with_a_quoted_date():
    data = {"t": np.array(["2024-01-30", "2024-01-31", "2024-02-01"], "M8[D]"), "y": [1, 2, 3]}
    assert ols.subset(data, 't == "2024-01-31"')["y"].tolist() == [2]
    assert ols.subset(data, 't >= "2024-01-31"')["y"].tolist() == [2, 3]
    with pytest.raises(ols.OlseduError, match="Write a date as in"):
        ols.subset(data, 't > "January"')
