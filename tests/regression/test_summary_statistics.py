"""A line from summary statistics is the line from the data, and impossible ones are refused."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from explain.recomputation import assert_recomputable
from regression.inference_cases import assert_close
from scipy.stats import linregress

import olsedu as ols
from olsedu.explain.traces.registry import FIGURES, ROW_FIGURES

X, Y = np.array([2, 3, 5, 7, 9, 11]), np.array([65, 70, 74, 83, 88, 97])
SUMS = {"n": 4, "sum_x": 10, "sum_y": 14, "sum_xx": 30, "sum_xy": 39, "sum_yy": 54}
MOMENTS = {"n": 20, "mean_x": 5, "mean_y": 70, "sd_x": 2, "sd_y": 8, "r": 0.6}
CENTRED = {"n": 4, "mean_x": 2.5, "mean_y": 3.5, "sxx": 5, "sxy": 4, "syy": 5}
FIGURES_OF_ROWS = {"matrix", "gram_schmidt", "partial", "leverage", "cooks_distance", "hat_matrix"}


def compute_sums(x, y):
    return {"sum_x": x.sum(), "sum_y": y.sum(), "sum_xx": x @ x, "sum_xy": x @ y, "sum_yy": y @ y}


def list_statistics(x, y):
    means, (dx, dy) = {"mean_x": x.mean(), "mean_y": y.mean()}, (x - x.mean(), y - y.mean())
    moments = {"sd_x": x.std(ddof=1), "sd_y": y.std(ddof=1), "r": np.corrcoef(x, y)[0, 1]}
    centred = {"sxx": dx @ dx, "sxy": dx @ dy, "syy": dy @ dy}
    return [compute_sums(x, y), means | moments, means | centred]


@pytest.mark.parametrize("statistics", list_statistics(X, Y))
def test_each_form_gives_the_fit_of_the_data(statistics):
    fit, expected = ols.fit_line_from_summary(n=6, **statistics), linregress(X, Y)
    assert_close([fit.slope, fit.intercept], [expected.slope, expected.intercept])
    assert_close(list(fit.std_error.values()), [expected.intercept_stderr, expected.stderr])
    assert_close([fit.r_squared, fit.p_value["x"]], [expected.rvalue**2, expected.pvalue])
    data_fit = ols.fit_line(X, Y)
    assert_close(list(fit.glance().values()), list(data_fit.glance().values()))
    assert_close(*(f.predict([6], "prediction")["upper"] for f in (fit, data_fit)))
    assert_close(*(f.test_hypothesis("slope = 3").p_value for f in (fit, data_fit)))
    assert [step.value for step in fit.steps()[1:]] == [fit.exact["x"], fit.exact["(Intercept)"]]


@pytest.mark.parametrize("statistics", [SUMS, MOMENTS, CENTRED])
def test_every_trace_that_needs_no_rows_works(statistics):
    fit = ols.fit_line_from_summary(**statistics)
    for figure in FIGURES.keys() - FIGURES_OF_ROWS:
        steps = fit.steps(figure, {"x": 3} if figure in ROW_FIGURES else None)
        assert steps[-1].kind != "undefined"
        assert_recomputable(steps, depth=0)
        json.dumps(steps.to_dict(max_substeps=2))


@pytest.mark.parametrize(("statistics", "name"), [(SUMS, "sum_yy"), (CENTRED, "syy")])
def test_the_line_needs_no_squares_of_y(statistics, name):
    fit = ols.fit_line_from_summary(**statistics | {name: None})
    assert (fit.intercept, fit.slope, fit.df_residual) == (1.5, 0.8, 2)
    assert fit.predict([5])["fitted"][0] == fit.steps("prediction", {"x": 5})[-1].value == 5.5
    for output in (fit, fit.summary(), fit.interpret(), fit.steps()):
        assert "0.8" in str(output) and f"{name} was not given" in str(output)
    for attribute in ("ssr", "tss", "r_squared", "sigma", "std_error", "p_value", "vcov"):
        with pytest.raises(ols.OlseduError, match=f"needs {name}"):
            getattr(fit, attribute)
    with pytest.raises(ols.OlseduError, match=f"needs {name}"):
        fit.ssr_of((1, 1))
    needs_no_squares = {"line", "raw_sums", "vif", *ROW_FIGURES}
    for figure in FIGURES.keys() - FIGURES_OF_ROWS - needs_no_squares:
        with pytest.raises(ols.OlseduError, match=f"needs {name}"):
            fit.steps(figure)


def test_names_and_notation_reach_the_output():
    fit = ols.fit_line_from_summary(**MOMENTS, x_name="hours", y_name="score", notation="kutner")
    assert "b₁ = r × s_y / s_x = (0.6 × 8) / 2 = 2.4" in repr(fit.steps())
    assert "SSE = Syy − Sxy² / Sxx" in repr(fit.steps("sigma"))
    assert "When hours is one unit higher, predicted score is 2.4 higher" in fit.interpret()
    assert "on 18 degrees of freedom" in repr(fit.summary())


def test_what_needs_the_rows_is_an_error():
    fit = ols.fit_line_from_summary(**SUMS)
    calls = [fit.augment, fit.plot, fit.predict, fit.refit, lambda: fit.guesses((1, 1))]
    calls += [
        lambda name=name: getattr(fit, name) for name in ("X", "y", "resid", "fitted", "data")
    ]
    calls += [lambda name=name: fit.steps(name) for name in FIGURES_OF_ROWS]
    calls.append(lambda: ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4]).anova(fit))
    calls.append(lambda: ols.fit_line_from_summary(**MOMENTS | {"n": 10**12}).steps("leverage", 3))
    for call in calls:
        with pytest.raises(ols.OlseduError, match="summary statistics alone"):
            call()


def test_a_statistic_may_be_any_kind_of_number():
    statistics = {"n": 4.0, "sum_x": "10", "sum_y": Decimal(14), "sum_xx": Fraction(30)}
    fit = ols.fit_line_from_summary(**statistics, sum_xy=np.float32(39), sum_yy=np.int8(54))
    assert list(fit.exact.values()) == [Fraction(3, 2), Fraction(4, 5)]


@pytest.mark.parametrize(
    ("statistics", "message"),
    [
        (SUMS | {"sum_xx": 20}, "is −5, and a sum of squared deviations cannot be negative"),
        (SUMS | {"sum_yy": 48}, "sum_yy − sum_y² / n is −1"),
        (SUMS | {"sum_xy": 41}, "r = 1.2,"),
        (SUMS | {"sum_xy": 29.9}, "r = −1.02,"),
        (SUMS | {"sum_xy": 40.06}, "r = 1.012,"),
        (SUMS | {"sum_yy": 49}, "Syy = 0, so Sxy must be 0"),
        (SUMS | {"sum_xx": 25}, "x does not vary"),
        (SUMS | {"n": 2, "sum_xx": 52, "sum_xy": 71, "sum_yy": 100}, "two points always give"),
        (SUMS | {"n": 1}, "at least 2; got 1"),
        (SUMS | {"n": 4.5}, "an integer"),
        (SUMS | {"n": 10**20}, "Too many rows"),
        (SUMS | {"sum_x": math.nan}, "sum_x must be a finite number"),
        (SUMS | {"sum_x": True}, "sum_x must be a finite number"),
        (SUMS | {"sum_x": [1, 2]}, "got type list"),
        (SUMS | {"sum_xy": None}, "Missing: sum_xy"),
        (SUMS | {"sum_xx": 20, "sum_yy": None}, "sum_xx − sum_x² / n is −5"),
        (SUMS | {"r": 0.8}, "Not in the same set: r"),
        (SUMS | {"y_name": "x"}, "two different names"),
        (MOMENTS | {"r": 1.001}, "between −1 and 1; got 1.001"),
        (MOMENTS | {"sd_x": -2}, "sd_x must be positive"),
        (MOMENTS | {"sd_y": 0}, "sd_y must be positive"),
        (MOMENTS | {"n": 2}, "1 or −1 when n is 2"),
        (CENTRED | {"syy": -5}, "syy cannot be negative"),
        (CENTRED | {"sxy": 6}, "r = 1.2,"),
    ],
)
def test_statistics_that_no_data_have_are_refused(statistics, message):
    with pytest.raises(ols.OlseduError, match=message):
        ols.fit_line_from_summary(**statistics)


@pytest.mark.parametrize("template", ["{:.2f}", "{:.1f}", "{:.5g}", "{:.17g}"])
def test_the_rounded_sums_of_a_near_perfect_line_are_accepted(template):
    generator, impossible_count = random.Random(template), 0
    for _ in range(25):
        x = np.array([generator.uniform(0, 90) for _ in range(generator.randint(3, 12))])
        y = 3.1 - 1.7 * x + np.array([generator.gauss(0, 1e-9) for _ in x])
        sums = {name: float(template.format(value)) for name, value in compute_sums(x, y).items()}
        fit = ols.fit_line_from_summary(n=len(x), **sums)
        assert fit.slope == pytest.approx(-1.7, 0.02) and 0.99 < fit.r_squared <= 1
        impossible_count += any("perfect fit round to them" in note for note in fit.notes)
    assert impossible_count >= 5
