"""Small inputs that established tools get wrong, and others of each kind."""

import math
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import olsedu as ols

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]
DATA = {"x": X, "y": Y}
rng = np.random.default_rng(1)
A, B, NOISE = rng.normal(size=(3, 30))


def get_exact_coefficients(formula, **columns):
    return list(ols.lm(formula, DATA | columns).exact.values())


def join_notes(fit):
    return " ".join(fit.notes)


def test_without_an_intercept_r_squared_is_from_zero():
    fit = ols.lm("y ~ 0 + x", {"x": X, "y": [5, 6, 5, 7]})
    assert (fit.slope, fit.r_squared) == (2, 8 / 9)
    assert "from zero" in join_notes(fit)


def test_a_redundant_column_gets_nan_and_its_relation():
    fit = ols.lm("y ~ x + z", DATA | {"z": [2, 4, 6, 8]})
    assert fit.exact["x"] == F(4, 5)
    assert math.isnan(fit.coef["z"])
    assert "z = 2·x" in join_notes(fit)
    assert "pivot in row 3 is zero" in repr(fit.steps())


def test_the_dummy_trap_shows_its_zero_pivot():
    fit = ols.lm("y ~ a + b", {"y": Y, "a": [1, 1, 0, 0], "b": [0, 0, 1, 1]})
    assert "b = 1 − a" in join_notes(fit)
    (zero,) = [step for step in fit.steps() if "singular" in step.title]
    assert zero.value[2, 2] == 0


@pytest.mark.parametrize(
    "columns",
    [
        {"a": A, "b": B, "c": A + B},
        {"a": A * 1e6 + B, "b": A * 1e6, "c": B},
        {"a": A, "b": B, "c": [float(f"{v:.15g}") for v in A / 3]},
        {"a": A.round(2), "b": B.round(2), "c": A.round(2) * 2.54 + 0.1},
        {"a": A.astype("f4"), "b": B.astype("f4"), "c": (A + B).astype("f4")},
        {"a": A, "b": B, "c": [0.3, 0.1 + 0.2] * 15},
    ],
)
def test_rounded_copies_and_sums_are_redundant(columns):
    fit = ols.lm("y ~ a + b + c", columns | {"y": NOISE})
    assert math.isnan(fit.coef["c"])
    assert fit.coef["a"] == ols.lm("y ~ a + b", columns | {"y": NOISE}).coef["a"]


def test_logs_that_add_up_are_redundant():
    data = {"a": rng.integers(1, 99, 30), "b": rng.integers(1, 99, 30), "y": NOISE}
    assert "I(a * b)) = log(a) + log(b)" in join_notes(
        ols.lm("y ~ log(a) + log(b) + log(I(a*b))", data)
    )


def test_timestamps_and_powers_of_years_are_kept():
    t = [1_700_000_000 + 60 * x for x in X]
    assert get_exact_coefficients("y ~ t", t=t) == [F(-135999991, 6), F(1, 75)]
    nanoseconds = np.array([1_700_000_000 * 10**9 + x for x in X])
    fit = ols.fit_line(nanoseconds, Y)
    assert fit.slope == 0.8
    assert fit.resid.tolist() == [-0.3, -0.1, 1.1, -0.7]
    powers = " + ".join(f"I(year^{k})" for k in range(1, 9))
    fit = ols.lm(f"y ~ {powers}", {"year": range(1991, 2021), "y": NOISE})
    centred = ols.lm(f"y ~ {powers}", {"year": range(-15, 15), "y": NOISE})
    assert fit.rank == 9
    assert fit.fitted == pytest.approx(centred.fitted, abs=1e-11)
    assert fit.hat == pytest.approx(centred.hat, abs=1e-11)


def test_powers_neither_overflow_nor_mean_exclusive_or():
    assert get_exact_coefficients("y ~ I(x^2)", x=np.array([10, 20, 30, 40], np.int8)) == [
        F(211, 86),
        F(3, 2150),
    ]
    assert (
        get_exact_coefficients("y ~ I(x^2)")
        == get_exact_coefficients("y ~ I(x**2)")
        == [F(211, 86), F(6, 43)]
    )
    assert get_exact_coefficients("y ~ x + I(x^2)") == [-1, F(33, 10), F(-1, 2)]


def test_a_constant_has_no_correlation_and_no_slope():
    correlation = ols.correlation([0.1] * 3, [0.7] * 3)
    assert math.isnan(correlation.r)
    assert "do not vary" in join_notes(correlation)
    assert math.isnan(correlation.steps()[-1].value)
    line = ols.fit_line([2] * 4, Y)
    assert math.isnan(line.slope)
    assert line.intercept == 3.5
    assert "x does not vary" in join_notes(line)
    assert "no slope" in repr(line.steps())


def test_an_unknown_level_is_not_the_baseline():
    fit = ols.lm("y ~ g", {"y": Y, "g": list("abab")})
    with pytest.raises(ols.OlseduError, match=r"'c'.*'a' and 'b'"):
        fit.predict({"g": ["c"]})


def test_none_is_a_level():
    fit = ols.lm("y ~ g", {"y": Y, "g": ["None", "Low", "High", "None"]})
    assert (fit.terms, fit.nobs) == (["(Intercept)", "gLow", "gNone"], 4)


def test_series_with_different_indexes_are_refused():
    x, y = pd.Series(X), pd.Series(Y, index=[3, 2, 1, 0])
    for call in (
        lambda: ols.correlation(x, y),
        lambda: ols.fit_line(x, y),
        lambda: ols.least_squares(x.to_frame("x"), y),
        lambda: ols.lm("y ~ x", {"x": x, "y": y}),
        lambda: ols.lm("y ~ x", pd.DataFrame(DATA), weights=y),
    ):
        with pytest.raises(ols.OlseduError, match="different indexes"):
            call()


def test_two_points_leave_nothing_to_measure_error_with():
    fit = ols.fit_line([1, 3], [2, 5])
    assert list(fit.exact.values()) == [F(1, 2), F(3, 2)]
    assert np.isnan([*fit.tidy()["std_error"], *fit.tidy()["p_value"]]).all()
    assert "undefined" in join_notes(fit)


@pytest.mark.parametrize(
    ("x", "y"), [(X, [0.3, 0.6, 0.9, 1.2]), (X, np.array(X) * 0.3), (A, A * 0.3)]
)
def test_a_perfect_fit_has_no_t(x, y):
    fit = ols.fit_line(x, y)
    assert (fit.intercept, fit.slope) == pytest.approx((0, 0.3), abs=1e-15)
    assert np.isnan([*fit.tidy()["statistic"], fit.glance()["p_value"]]).all()
    assert "perfect fit" in join_notes(fit)


@pytest.mark.parametrize("power", [-300, -160, 160, 300])
def test_extreme_sizes_neither_overflow_nor_vanish(power):
    unit = float(f"1e{power}")
    for x, y in ((A * unit, B * unit), ([float(f"{v}e{power}") for v in X], np.array(Y) * unit)):
        fit = ols.lm("y ~ x", {"x": x, "y": y}, se="HC3")
        plain = ols.lm("y ~ x", {"x": np.array(x) / unit, "y": y / unit}, se="HC3")
        assert ols.correlation(x, y).r ** 2 == pytest.approx(plain.r_squared)
        assert (fit.slope, fit.sigma / unit) == pytest.approx((plain.slope, plain.sigma))
        assert fit.tidy()["statistic"] == pytest.approx(plain.tidy()["statistic"])
        assert fit.augment()["cooksd"] == pytest.approx(plain.augment()["cooksd"])
        upper = [model.predict(interval="prediction")["upper"] for model in (fit, plain)]
        assert upper[0] / unit == pytest.approx(upper[1])
        assert "10" in repr(fit.steps("interval")) + repr(ols.correlation(x, y).steps())


def test_a_zero_weight_takes_its_row_out():
    fit = ols.lm("y ~ x", {"x": [*X, 9], "y": [*Y, 0], "w": [1, 1, 1, 1, 0]}, weights="w")
    assert (fit.slope, fit.df_residual, fit.glance()["n_dropped"]) == (0.8, 2, 1)
    assert fit.notes == ["1 row was dropped because w is zero."]


def test_dropped_rows_are_counted_by_column():
    data = {"x": [None, *X, 1], "y": [None, *Y, math.nan], "unused": [None] * 6}
    fit = ols.lm("y ~ x", data)
    assert fit.notes == ["2 of 6 rows were dropped for missing values in y (2) and x (1)."]
    assert fit.augment()["row"].tolist() == [2, 3, 4, 5]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ols.fit_line([1], [2]), "Too few rows"),
        (lambda: ols.correlation([], []), "Too few rows"),
        (lambda: ols.fit_line(X, [1, 2, 3]), "4 values but y has 3"),
        (lambda: ols.least_squares([[1], [2]], Y), "2 values but y has 4"),
        (lambda: ols.least_squares([[1, 2], [2]], [1, 2]), "equal length"),
        (lambda: ols.fit_line(X, [1, 2, math.inf, 4]), "y is infinite in row 3"),
        (lambda: ols.fit_line(X, list("abcd")), "y holds text"),
        (lambda: ols.fit_line(X, [1j] * 4), "complex"),
        (lambda: ols.fit_line("x", "y"), "two names and the data"),
        (lambda: ols.correlation("x", "Y", data=DATA), "Did you mean 'y'"),
        (lambda: ols.lm("y ~ x", "file.csv"), "ols.read"),
        (lambda: ols.lm("y ~ log(x)", DATA | {"x": [1, 0, 2, 3]}), "row 2, where x is 0"),
        (lambda: ols.lm("y ~ I(1/x)", DATA | {"x": [1, 2, 0, 3]}), "divide by x in row 3"),
        (lambda: ols.lm("y ~ x", DATA, weights=[1, -1, 1, 1]), "negative in row 2"),
        (lambda: ols.lm("y ~ x", DATA, se="HC9"), "HC3"),
        (lambda: ols.lm("y ~ g", DATA | {"g": list("abcd")}), "like an ID"),
        (lambda: ols.lm("y ~ g", DATA | {"g": list("aaaa")}), "nothing to compare"),
        (lambda: ols.lm("y ~ g", DATA | {"g": list("aabb")}, reference={"g": "c"}), "'a' or 'b'"),
        (lambda: ols.lm("y ~ x", DATA | {"x": ["1", "2", "3o", "4"]}), "3o"),
        (lambda: ols.lm("y ~ x", DATA).tidy(level=95), "between 0 and 1"),
        (lambda: ols.lm("y ~ x", DATA).predict({"z": [1]}), "needs x"),
        (lambda: ols.lm("y ~ x", DATA).predict([1], interval="both"), "confidence"),
        (lambda: ols.lm("y ~ x", DATA).coef["z"], "no entry named 'z'"),
        (lambda: ols.dataset("mtcar"), "Did you mean 'mtcars'"),
        (lambda: ols.fit_line(range(10**9), range(10**9)), "Too many rows"),
        (lambda: ols.least_squares(np.ones((400, 400)), np.ones(400)), "Too many columns"),
        (lambda: ols.lm("y ~ factor(x)", {"x": range(999), "y": range(999)}), "Too many levels"),
        (lambda: ols.fit_line([10**999, 1], [1, 2]), "powers of ten"),
    ],
)
def test_refusals_name_the_cause(call, message):
    with pytest.raises(ols.OlseduError, match=message):
        call()
