"""Notes reach every result, the robust F is robust, and no argument is ignored."""

import io
import json
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import olsedu as ols
from olsedu.explain.traces.registry import FIGURES, ROW_FIGURES

CARS = ols.dataset("mtcars")
MARKS = ols.read(io.StringIO("g,x,y\na,1,2\na,2,3\nb,3,5\nb,4,4\nb,5,\nTotal,15,14\n"))


def test_rows_left_out_are_reported_by_every_result():
    fit, r = ols.lm("y ~ x", MARKS), ols.correlation("x", "y", MARKS)
    figures = FIGURES
    traces = [fit.steps(figure, {"x": 2} if figure in ROW_FIGURES else None) for figure in figures]
    results = [*traces, fit.predict({"x": 2}), fit.interpret(), fit.guesses((1, 1))]
    results += [r.steps(), r.interpret(), ols.group_means("y", "g", MARKS)]
    for result in results:
        assert "'Total'" in repr(result) and "1 of 5 rows was dropped" in repr(result)
    overviews = [ols.describe(MARKS), ols.describe("x", MARKS), ols.describe("g", MARKS)]
    for result in [*overviews, ols.correlations(MARKS), ols.derive("line", MARKS)]:
        assert "'Total'" in repr(result)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: fit.steps("f", "nonsense"), "takes no term"),
        (lambda fit: fit.steps(of="wt"), "takes no term"),
        (lambda fit: fit.steps("t", "wt", level=0.9), "takes no level"),
        (lambda fit: fit.predict({"wt": 3}, level=0.9), "needs an interval"),
        (lambda fit: ols.compare({"a": fit}, names=["b"]), "omit names"),
        (lambda fit: ols.describe([1, 2], CARS), "one column's name"),
        (lambda fit: ols.declare_missing(CARS, {"wt": 9}, "hp"), "omit columns"),
        (lambda fit: ols.plots.scatter(fit, data=CARS), "omit y and data"),
        (lambda fit: fit.plot(level=0.5), "needs a band"),
        (lambda fit: fit.plot(colour="red"), "no option named 'colour'"),
    ],
)
def test_an_argument_that_cannot_be_used_is_an_error(call, message):
    with pytest.raises(ols.OlseduError, match=message):
        call(ols.lm("mpg ~ wt", CARS))


@pytest.mark.parametrize("se", ["HC0", "HC1", "HC2", "HC3"])
@pytest.mark.parametrize("weights", [None, "carb"])
@pytest.mark.parametrize("right", ["wt", "hp * wt + factor(cyl)", "0 + hp + wt"])
def test_the_robust_f_is_the_wald_test(right, weights, se):
    fit = ols.lm(f"mpg ~ {right}", CARS, weights=weights, se=se)
    expected = sm.WLS(fit.y, fit.X, weights=CARS[weights] if weights else 1).fit(cov_type=se)
    glance = fit.glance()
    assert [glance["statistic"], glance["p_value"]] == pytest.approx(
        [expected.fvalue, expected.f_pvalue], rel=1e-8
    )
    b, V, W, _ = (np.array(step.value, float) for step in fit.steps("f"))
    assert (b.T @ np.linalg.solve(V, b)).item() == pytest.approx(float(W), rel=1e-8)


def test_the_robust_f_does_not_depend_on_the_origin_or_the_order_of_columns():
    expected = ols.lm("mpg ~ hp + wt", CARS, se="HC3").glance()["statistic"]
    X = np.column_stack([CARS["hp"] + 10**12, np.ones(32), CARS["wt"], 2 * CARS["wt"]])
    fit = ols.least_squares(X, CARS["mpg"], se="HC3")
    assert fit.glance()["statistic"] == pytest.approx(expected, rel=1e-9)


def test_a_singular_robust_covariance_leaves_f_undefined():
    data = {"g": list("aaabc"), "y": [1, 2, 4, 7, 9]}
    glance = ols.lm("y ~ factor(g)", data, se="HC1").glance()
    assert math.isnan(glance["statistic"]) and "no inverse" in glance.notes[-1]


def test_anova_stays_classical_and_says_so(cli):
    robust = ols.lm("mpg ~ wt", CARS, se="HC3").anova()
    assert robust["statistic"][0] == ols.lm("mpg ~ wt", CARS).glance()["statistic"]
    assert "classical" in robust.notes[-1]
    for options, kind in [([], "classical"), (["--se", "hc3"], "HC3")]:
        assert json.loads(cli("fit", "mtcars", "mpg ~ wt", "--json", *options).stdout)["se"] == kind


@pytest.mark.parametrize(
    "derive", [lambda x: x / 12, lambda x: x - 50.1, lambda x: x * 1_234_567], ids=range(3)
)
def test_a_column_derived_in_single_precision_is_redundant(derive):
    rng = np.random.default_rng(0)
    x = rng.normal(50, 1, 40).round(1).astype(np.float32)
    z = derive(x.astype(float)).astype(np.float32)
    frame, file = pd.DataFrame({"x": x, "z": z, "y": rng.normal(size=40)}), io.BytesIO()
    frame.to_stata(file, write_index=False)
    table = ols.read(io.BytesIO(file.getvalue()))
    for data in (frame, table, ols.mutate(ols.subset(table, "x > 0"), z="2 * z")):
        fit = ols.lm("y ~ x + z", data)
        assert math.isnan(fit.coef["z"]) and "z is redundant" in fit.notes[0]


def test_nearly_collinear_columns_get_a_note():
    data = ols.mutate(CARS, kg="round(wt * 453.6)")
    (note,) = ols.lm("mpg ~ wt + hp + kg", data).notes
    assert note.startswith("wt and kg are nearly collinear")
    assert ols.lm("mpg ~ wt * hp + disp + factor(cyl) + I(qsec + 2000)", data).notes == []
