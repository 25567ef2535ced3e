"""R's answers, NIST's certified values, and every figure that the two lessons print."""

import json
from decimal import Decimal
from functools import cache

import numpy as np
import pytest

import olsedu as ols

read = cache(ols.read)

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST += [f"Wampler{i}" for i in range(1, 6)]
NIST_ANOVA = ["AtmWtAg", "SiRstv", *(f"SmLs0{i}" for i in range(1, 10))]


def assert_close(ours, theirs, tolerance=1e-9):
    np.testing.assert_allclose(np.array(ours, float), np.array(theirs, float), rtol=tolerance)


def assert_p_values_close(ours, theirs):
    ours, theirs = np.array(ours, float), np.array(theirs, float)
    assert_close(ours[~(theirs < 1e-300)], theirs[~(theirs < 1e-300)], 1e-7)


def assert_agrees_with_r(case, data):
    options = {"weights": case["weights"], "reference": case["reference"]}
    fit = ols.lm(case["formula"], data, **options)
    tidy, glance, anova, augment = fit.tidy(), fit.glance(), fit.anova(), fit.augment()
    assert list(fit.coef) == list(tidy["term"]) == case["terms"]
    for ours, theirs in {"estimate": "coef", "std_error": "se", "statistic": "t"}.items():
        assert_close(tidy[ours], case[theirs])
    for name in ("conf_low", "conf_high"):
        assert_close(tidy[name], case[name])
    assert_p_values_close(tidy["p_value"], case["p"])
    same = ["nobs", "n_dropped", "df_residual", "sigma", "r_squared", "adj_r_squared", "aic", "bic"]
    assert_close([glance[name] for name in same], [case[name] for name in same])
    assert_close([glance["deviance"], glance["log_lik"]], [case["rss"], case["loglik"]])
    f = case["f"] or {"value": None, "p": None}
    assert_close(glance["statistic"], f["value"])
    assert_p_values_close([glance["p_value"]], [f["p"]])
    for kind, errors in case["robust_se"].items():
        assert_close(ols.lm(case["formula"], data, se=kind, **options).tidy()["std_error"], errors)
    assert list(anova["term"]) == case["anova"]["terms"]
    for ours, theirs in {"df": "df", "sum_sq": "sum_sq", "statistic": "f"}.items():
        assert_close(anova[ours], case["anova"][theirs])
    assert_close(anova["mean_sq"], case["anova"]["mean_sq"])
    assert_p_values_close(anova["p_value"], case["anova"]["p"])
    for name, values in case["head"].items():
        assert_close(augment[{"rows": "row", "cooks": "cooksd"}.get(name, name)][:5], values)
    expected = case["prediction"]
    new = [row or {} for row in expected["newdata"]]
    for interval, prefix in {"confidence": "conf", "prediction": "pred"}.items():
        predicted = fit.predict(new, interval, expected["level"])
        assert_close(predicted["fitted"], expected["fit"])
        assert_close(predicted["lower"], expected[f"{prefix}_low"])
        assert_close(predicted["upper"], expected[f"{prefix}_high"])


@pytest.mark.parametrize("number", range(40))
def test_agrees_with_r(shared, number):
    case = json.loads((shared / "reference/answers.json").read_text())["cases"][number]
    assert_agrees_with_r(case, read(shared / "reference" / case["data"]))


def load_nist_cases(shared, directory, name):
    case = json.loads((shared / "reference" / directory / "certified.json").read_text())[name]
    return case, ols.lm(case["formula"], ols.read(shared / "reference" / directory / case["file"]))


@pytest.mark.parametrize("name", NIST)
def test_nist_regressions_to_14_digits(shared, name):
    case, fit = load_nist_cases(shared, "nist", name)
    assert list(fit.coef) == case["terms"]
    assert_close(fit.tidy()["estimate"], case["estimates"], 1e-14)
    assert_close(fit.tidy()["std_error"], case["std_errors"], 1e-14)
    assert fit.hat.sum() == pytest.approx(len(case["terms"]), rel=1e-11)
    assert (fit.resid**2).sum() == pytest.approx(float(case["ss_residual"]), rel=1e-11)


@pytest.mark.parametrize("name", NIST_ANOVA)
def test_nist_anova_to_14_digits(shared, name):
    case, fit = load_nist_cases(shared, "nist_anova", name)
    assert_close(
        [fit.glance()["statistic"], fit.anova()["statistic"][0]], [case["f_statistic"]] * 2, 1e-14
    )


def assert_prints_as(values, figures):
    """Within one unit of the last digit that the lesson prints."""
    for value, figure in zip(values, figures.split(), strict=True):
        assert abs(value - float(figure)) <= 10.0 ** Decimal(figure).as_tuple().exponent, figure


def test_lesson_on_correlation_and_regression(shared):
    anes = read(shared / "reference/data/anes_2020.csv")
    means = [ols.describe(name, anes)["mean"] for name in ("therm_trump", "therm_police")]
    assert_prints_as(means, "40.44061 70.57485")
    r = ols.correlation("therm_police", "therm_trump", data=anes)
    assert_prints_as([r.r, r.zx @ r.zy / (r.n - 1)], "0.467033 0.467033")

    fit = ols.lm("therm_trump ~ therm_police", anes)
    glance = fit.glance()
    assert_prints_as(fit.coef.values(), "-12.7889017 0.7476096")
    assert (glance["nobs"], glance["n_dropped"], glance["df_residual"]) == (7190, 1090, 7188)
    assert "1,090 of 8,280" in fit.notes[0]
    summary = repr(fit.summary())
    for figure in ("35.69", "7,188", "2005"):
        assert figure in summary
    quartiles = summary.split("Residuals")[1].replace("−", "-").split()[:5]
    assert_prints_as(map(float, quartiles), "-61.972 -32.068 -1.972 34.242 112.789")
    assert_prints_as(fit.std_error.values(), "1.2503 0.0167")
    assert_prints_as([glance["log_lik"], glance["aic"]], "-35904 71813")
    (row,) = fit.predict({"therm_police": [70]}, "prediction", level=0.5).rows()
    assert_prints_as([row["fitted"], row["lower"], row["upper"]], "39.5 15.5 63.6")
    three_ways = [fit.r_squared, r.r**2, ols.correlation(fit.y, fit.fitted).r ** 2]
    assert_prints_as(three_ways, "0.2181198 " * 3)
    assert_prints_as([fit.ssr / 7190, fit.tss / 7190, fit.ssr / fit.tss], "1273 1628 0.782")

    assert_prints_as(ols.lm("therm_trump ~ female", anes).coef.values(), "43.8969 -6.3494")
    education = ols.lm("therm_trump ~ education", anes)
    assert_prints_as(education.coef.values(), "35.555 -7.308 14.351 10.498 10.306")
    assert_prints_as([education.refit(reference={"education": "High school"}).intercept], "49.906")
    vote = ols.lm("voted_for_trump ~ therm_police", anes)
    assert_prints_as(vote.coef.values(), "-0.2577404 0.0094115")
    assert "outside 0 to 1" in vote.predict({"therm_police": [10]}).notes[0]
    race = ols.lm("therm_trump ~ therm_police + race", anes)
    assert_prints_as(
        [race.intercept, race.coef["therm_police"], race.r_squared], "-10.76435 0.70982 0.2283"
    )


def test_lesson_on_regression(shared):
    cookies = read(shared / "reference/data/cookies.csv")
    fit = ols.lm("happiness ~ cookies", cookies)
    assert_prints_as([*fit.coef.values(), *fit.std_error.values()], "1.100 0.164 0.470 0.076")
    assert_prints_as(
        [fit.r_squared, ols.correlation("cookies", "happiness", cookies).r], "0.368 0.61"
    )

    anes = read(shared / "reference/data/anes_2016.csv")
    fit = ols.lm("ft_trump_post ~ obamamuslim", anes)
    assert_prints_as(fit.coef.values(), "32.16788 35.03717")
    assert fit.nobs == 3632
    low, high = ols.group_means("ft_trump_post", "obamamuslim", anes)["mean"]
    assert (low, high - low) == pytest.approx((fit.intercept, fit.slope))
    age, age0 = (ols.lm(f"obamamuslim ~ {name}", anes) for name in ("age", "age0"))
    assert age.slope == age0.slope
    assert age0.exact["(Intercept)"] == age.exact["(Intercept)"] + 18 * age.exact["age"]
    both = ols.lm("ft_trump_post ~ obamamuslim * women_at_home", anes)
    assert_prints_as(both.coef.values(), "27.7 34.9 14.2 -4.74")
    cells = ols.group_means("ft_trump_post", ["obamamuslim", "women_at_home"], anes)
    assert both.predict(cells)["fitted"] == pytest.approx(cells["mean"])
    cars = ols.lm("mpg ~ hp + wt", ols.dataset("mtcars"))
    assert_prints_as(cars.coef.values(), "37.22727012 -0.03177295 -3.87783074")
