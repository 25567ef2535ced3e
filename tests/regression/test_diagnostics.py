"""vcov, VIF, the hat matrix, leverage, Cook's distance and ANOVA, against statsmodels."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from explain.recomputation import assert_recomputable
from regression.inference_cases import (
    MODELS,
    assert_close,
    create_data,
    fit_model,
    fit_reference,
    get_kept_columns,
    list_kept_terms,
)
from statsmodels.stats.outliers_influence import variance_inflation_factor

import olsedu as ols

FIGURES = ["vcov", "vif", "hat_matrix", "leverage", "cooks_distance", "anova"]
each_model = pytest.mark.parametrize("name", MODELS)


@each_model
def test_vcov_agrees_with_statsmodels(name):
    fit = fit_model(name)
    kept = [fit.terms.index(term) for term in list_kept_terms(fit)]
    expected = np.zeros((len(fit.terms),) * 2)
    expected[np.ix_(kept, kept)] = fit_reference(fit).cov_params()
    assert isinstance(fit.vcov, ols.Matrix) and fit.vcov == fit.vcov.T
    assert_close(fit.vcov.to_numpy(), expected)
    assert_close(fit.vcov["x", "x"], fit.std_error["x"] ** 2, 1e-12)
    assert_close(fit.vcov.steps(max_rows=2)[-1].value, expected[np.ix_(kept, kept)])


@each_model
def test_vif_agrees_with_statsmodels(name):
    fit = fit_model(name)
    X, weights = get_kept_columns(fit), 1 if fit.weights is None else fit.weights
    assert list(fit.vif) == [term for term in fit.terms if term != "(Intercept)"]
    for j, term in enumerate(list_kept_terms(fit)):
        if term != "(Intercept)":
            r_squared = sm.WLS(X[:, j], np.delete(X, j, axis=1), weights).fit().rsquared
            assert_close(fit.vif[term], 1 / (1 - r_squared))
    assert fit.steps("vif", "x", max_rows=2)[-1].value == fit.vif["x"]


def test_vif_is_statsmodels_own():
    fit = ols.lm("mpg ~ hp + wt + disp", ols.dataset("mtcars"))
    assert_close(list(fit.vif.values()), [variance_inflation_factor(fit.X, j) for j in (1, 2, 3)])
    assert fit.steps("vif")[-1].value == fit.vif
    assert math.isnan(fit_model("redundant column").vif["double_x"])


@each_model
def test_influence_agrees_with_statsmodels(name):
    fit = fit_model(name)
    influence = (
        sm.OLS(fit_reference(fit).model.endog, fit_reference(fit).model.exog).fit().get_influence()
    )
    H = fit.hat_matrix.to_numpy()
    assert_close(H.diagonal(), influence.hat_matrix_diag)
    assert_close(H @ fit.y, fit.fitted)
    assert_close(H @ H, H)
    assert_close(fit.steps("leverage", max_rows=2)[-1].value, influence.hat_matrix_diag)
    assert_close(fit.steps("cooks_distance", max_rows=2)[-1].value, influence.cooks_distance[0])
    row_number = fit.augment()["row"][5]
    for figure, values in {"leverage": fit.hat, "cooks_distance": fit.cooks_distance}.items():
        step = fit.steps(figure, row_number, max_rows=2)[-1]
        assert step.value == values[5]
        assert_close(float(step.work[-1].text.split()[-1]), values[5], 1e-5)


@pytest.mark.parametrize("name", ["HC3 and six coefficients", "redundant column", "dropped rows"])
@pytest.mark.parametrize("figure", FIGURES)
def test_each_trace_is_recomputable(name, figure):
    assert_recomputable(fit_model(name).steps(figure, max_rows=4), depth=0)


def test_the_anova_trace_agrees_with_statsmodels():
    data = ols.Table(create_data()).to_pandas()
    expected = sm.stats.anova_lm(sm.OLS.from_formula("y ~ g + x + g:x", data).fit())
    steps = ols.lm("y ~ g * x", data).steps("anova")
    grid = steps[-1].work[0]
    assert_close([row[2] for row in grid.rows], expected["sum_sq"], 5e-5)
    assert_close([row[4] for row in grid.rows[:-1]], expected["F"][:-1], 1e-5)
    assert_close(steps[-1].value["p_value"][:-1], expected["PR(>F)"][:-1])
    assert grid.footer[0][:2] == ["Total", "35"]


def test_the_hat_matrix_is_exact():
    H = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4]).hat_matrix
    assert ols.Matrix("7 4 1 -2; 4 3 2 1; 1 2 3 4; -2 1 4 7") / 10 == H
    wide = fit_model("dropped rows").hat_matrix
    assert wide @ wide == wide
    assert (H.steps()[-1].value == np.array(H.tolist())).all()


def test_many_rows_have_short_traces_and_no_hat_matrix():
    fit = ols.lm("y ~ x + z", create_data(20_000), se="HC1")
    with pytest.raises(ols.OlseduError, match=r"20,000, and the limit is 500.*fit\.hat"):
        _ = fit.hat_matrix
    assert_close(fit.vcov.to_numpy(), fit_reference(fit).cov_params())
    for figure in ("vcov", "vif", "leverage", "cooks_distance", "anova", "gram_schmidt", "partial"):
        assert len(repr(fit.steps(figure)).splitlines()) < 100


@pytest.mark.parametrize("se", [None, "HC1"])
def test_a_perfect_fit_has_a_zero_covariance_and_no_distances(se):
    fit = ols.lm("y ~ x", {"x": [1, 2, 3, 5], "y": [2, 4, 6, 10]}, se=se)
    assert fit.vcov.tolist() == [[0, 0], [0, 0]]
    assert "perfect fit" in repr(fit.steps("cooks_distance")[-1])
    assert "perfect fit" in repr(fit.steps("anova"))


def test_vcov_needs_a_degree_of_freedom():
    with pytest.raises(ols.OlseduError, match="as many rows as coefficients"):
        _ = ols.fit_line([1, 3], [2, 5]).vcov


def test_a_row_with_leverage_one_has_no_distance():
    fit = ols.lm("y ~ g", {"y": [1, 3, 4, 7, 6], "g": list("aabbc")})
    steps = fit.steps("cooks_distance")
    assert [row[0] for row in steps[-1].work[-1].rows] == ["1", "2", "3", "4"]
    assert "leverage 1" in repr(steps) and "leverage 1" in repr(fit.steps("cooks_distance", 5)[-1])


@pytest.mark.parametrize(
    ("figure", "of", "message"),
    [
        ("leverage", 0, "from 1 to 36; got 0"),
        ("leverage", "x", "from 1 to 36; got 'x'"),
        ("cooks_distance", 2, "Row 2 is not in the fit"),
        ("vif", "(Intercept)", "Only a predictor"),
        ("anova", "x", "takes no term"),
    ],
)
def test_an_invalid_argument_is_an_error(figure, of, message):
    with pytest.raises(ols.OlseduError, match=message):
        fit_model("dropped rows").steps(figure, of)
