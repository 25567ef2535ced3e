"""The fits and the errors that the overfitting scene shows."""

import numpy as np
import pytest
from video.scene_inspection import fit_case

import olsedu as ols
from olsedu.video.several_predictors.polynomials import PolynomialFits


@pytest.mark.parametrize("case", ["ordinary", "duplicates", "outlier", "millions"])
def test_each_curve_is_the_optimum_of_the_fitted_rows_alone(case):
    polynomials = PolynomialFits(fit_case("{y} ~ {x}", case))
    x, y = polynomials.x, polynomials.y
    row_sets = polynomials.fitted_rows, polynomials.held_out_rows
    assert sorted(np.concatenate(row_sets)) == list(range(len(x)))
    for degree, errors in zip(polynomials.degrees, polynomials.errors, strict=True):
        curve = np.polynomial.Polynomial.fit(x[row_sets[0]], y[row_sets[0]], degree)
        np.testing.assert_allclose(polynomials.predict(degree, x), curve(x), atol=1e-6 * y.max())
        expected = [np.mean((y[rows] - curve(x[rows])) ** 2) ** 0.5 for rows in row_sets]
        np.testing.assert_allclose(errors, expected, atol=1e-6 * y.max())
    assert (np.diff(polynomials.errors[:, 0]) <= 0).all()
    assert polynomials.errors[-1, 0] == 0


def test_the_held_out_error_rises_on_the_example():
    errors = PolynomialFits(ols.lm("mpg ~ wt", ols.dataset("mtcars"))).errors[:, 1]
    assert errors[-1] > 2 * errors[0]


def test_a_predictor_with_five_values_has_at_most_five_coefficients():
    polynomials = PolynomialFits(ols.fit_line([1, 2, 3, 4, 5] * 20, range(100)))
    assert list(polynomials.degrees) == [1, 2, 3, 4]


def test_the_fitted_rows_resemble_a_heaped_survey(shared):
    survey = ols.read(shared / "reference" / "data" / "anes_2020.csv")
    fit = ols.lm("therm_trump ~ therm_police", survey)
    rows = PolynomialFits(fit).fitted_rows
    assert np.mean(fit.y[rows] == 0) <= 0.5
    assert ols.fit_line(fit.X[rows, 1], fit.y[rows]).slope == pytest.approx(fit.slope, rel=0.25)
