"""Models of every kind, each with the same fit by statsmodels."""

from functools import cache

import numpy as np
import statsmodels.api as sm

import olsedu as ols

ROW_COUNT = 36
MODELS = {
    "line": ("y ~ x", {}),
    "two predictors": ("y ~ x + z", {}),
    "weights": ("y ~ x + z", {"weights": "w"}),
    "HC0": ("y ~ x + z", {"se": "HC0"}),
    "HC1 and weights": ("y ~ x + z", {"se": "HC1", "weights": "w"}),
    "HC2 and a category": ("y ~ x + g", {"se": "HC2"}),
    "HC3 and six coefficients": ("y ~ x * g", {"se": "HC3", "weights": "w"}),
    "no intercept": ("y ~ 0 + x + z", {}),
    "a dummy for each level": ("y ~ 0 + g + x", {}),
    "redundant column": ("y ~ x + double_x + z", {}),
    "dropped rows": ("y ~ x + incomplete + g", {"weights": "w_with_zeros"}),
}


@cache
def create_data(row_count=ROW_COUNT):
    generator = np.random.default_rng(15)
    x, noise, other = generator.normal(size=(3, row_count))
    x, z = (10 + 3 * x).round(1), (x + other).round(2)
    w = generator.integers(1, 5, row_count)
    index = np.arange(row_count)
    return {
        "x": x,
        "z": z,
        "g": np.array(["a", "b", "c"], object)[index % 3],
        "y": (2 + 0.5 * x - z + index % 3 + noise * (1 + np.abs(z))).round(2),
        "w": w,
        "double_x": 2 * x,
        "incomplete": np.where(index % 7 == 1, np.nan, z),
        "w_with_zeros": np.where(index % 9 == 4, 0, w),
    }


def fit_model(name):
    formula, options = MODELS[name]
    return ols.lm(formula, create_data(), **options)


def list_kept_terms(fit):
    return [term for term in fit.terms if not np.isnan(fit.coef[term])]


def get_kept_columns(fit):
    return fit.X[:, [fit.terms.index(term) for term in list_kept_terms(fit)]]


def fit_reference(fit):
    """Return statsmodels' fit of the same rows, with each multiplied by the root of its weight."""
    roots = np.ones(fit.nobs) if fit.weights is None else np.sqrt(fit.weights)
    model = sm.OLS(fit.y * roots, get_kept_columns(fit) * roots[:, None])
    return model.fit(cov_type=fit.se or "nonrobust", use_t=True)


def assert_close(actual, expected, tolerance=1e-9):
    actual, expected = np.array(actual, float), np.array(expected, float)
    np.testing.assert_allclose(actual, expected, tolerance, atol=1e-13 * np.abs(expected).max())
