"""The test and the interval for r, and one column's statistics, against scipy."""

import math

import numpy as np
import pytest
from explain.recomputation import assert_recomputable
from regression.inference_cases import assert_close, create_data
from scipy import stats

import olsedu as ols


@pytest.mark.parametrize("row_count", [4, 5, 36, 2000])
@pytest.mark.parametrize("digits", [None, 3])
def test_the_test_and_the_interval_agree_with_scipy(row_count, digits):
    data = create_data(row_count)
    r, expected = ols.correlation("z", "y", data), stats.pearsonr(data["z"], data["y"])
    assert_close(r.p_value, expected.pvalue)
    assert_close(r.t_value, ols.fit_line("z", "y", data).t_value["z"], 1e-14)
    assert_close(r.conf_int(level=0.9), expected.confidence_interval(0.9))
    test, interval = r.steps("p_value", digits=digits), r.steps("interval", 0.9, digits=digits)
    assert (test[-1].value, interval[-1].value) == (r.p_value, r.conf_int(0.9))
    assert assert_recomputable(test, digits, depth=0)["lines"] == 1
    assert assert_recomputable(interval, digits, depth=0)["lines"] == 5


def test_dropped_rows_do_not_count():
    r = ols.correlation("incomplete", "y", create_data())
    assert_close(r.conf_int(), stats.pearsonr(r.x, r.y).confidence_interval())


@pytest.mark.parametrize(
    ("x", "y", "interval", "note"),
    [
        ([1, 2, 3, 4], [8, 6, 4, 2], (-1, -1), "lie on a line"),
        (np.arange(9) / 7, 0.3 * (np.arange(9) / 7), (1, 1), "lie on a line"),
        ([1, 3], [2, 5], (-1, 1), "lie on a line"),
        ([1, 2, 3, 4], [5, 5, 5, 5], (math.nan, math.nan), "does not vary"),
    ],
)
def test_an_undefined_test_says_why(x, y, interval, note):
    r = ols.correlation(x, y)
    assert math.isnan(r.p_value) and note in r.notes[0] and note in repr(r.steps("p_value")[-1])
    np.testing.assert_equal(r.conf_int(), interval)
    assert r.steps("interval")


def test_three_pairs_have_a_test_and_the_widest_interval():
    r, expected = ols.correlation([1, 2, 3], [2, 3, 5]), stats.pearsonr([1, 2, 3], [2, 3, 5])
    assert_close(r.p_value, expected.pvalue)
    assert r.conf_int() == tuple(expected.confidence_interval()) == (-1, 1)


def test_an_invalid_argument_is_an_error():
    r = ols.correlation([1, 2, 3], [2, 3, 5])
    with pytest.raises(ols.OlseduError, match="level must lie between 0 and 1"):
        r.conf_int(95)
    with pytest.raises(ols.OlseduError, match="Only 'interval' takes a level"):
        r.steps("t", 0.9)
    with pytest.raises(ols.OlseduError, match="no figure named 'slope'"):
        r.steps("slope")
    with pytest.raises(ols.OlseduError, match="no figure named 'median'"):
        ols.describe([1, 2]).steps("median")


@pytest.mark.parametrize("row_count", [3, 36, 2000])
def test_a_column_agrees_with_scipy(row_count):
    values = create_data(row_count)["incomplete"]
    description = ols.describe(values)
    expected = stats.zscore(values, ddof=1, nan_policy="omit")
    np.testing.assert_allclose(description.z_scores, expected, 1e-9)
    assert_close(description.steps("mean")[-1].value, np.nanmean(values))
    assert_close(description.steps("sd")[-1].value, np.nanstd(values, ddof=1))
    steps = description.steps()
    assert_close(steps[-1].value, expected[~np.isnan(values)])
    assert assert_recomputable(steps, depth=1)["totals"] >= 4 and "dropped" in repr(steps)


@pytest.mark.parametrize(
    ("values", "title"), [([7], "no standard deviation"), ([7, 7], "no Z-scores")]
)
def test_a_column_that_does_not_vary_has_no_z_scores(values, title):
    description = ols.describe(values)
    assert np.isnan(description.z_scores).all() and title in description.steps()[-1].title


def test_a_column_is_traced_in_its_notation_and_label():
    cars = ols.set_labels(ols.dataset("mtcars"), {"wt": "Weight"}, units={"wt": "1,000 lb"})
    text = repr(ols.describe("wt", cars, notation="wooldridge").steps())
    assert "Weight (1,000 lb)" in text and "SST_x" in text and "Sxx" not in text
