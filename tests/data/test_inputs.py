"""Every kind of column in memory gives the same fit, and is left as it was."""

import datetime as dt
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import olsedu as ols

Y = [2, 3, 9, 5, 4]
TENTHS = [0.1, 0.2, None, 0.3, 0.4]
BIG = [None if v is None else 2**62 + round(10 * v) for v in TENTHS]
DECIMALS = [v and Decimal(str(v)) for v in TENTHS]


@pytest.mark.parametrize(
    "x",
    [
        TENTHS,
        tuple(TENTHS),
        DECIMALS,
        [v and Fraction(str(v)) for v in TENTHS],
        [Fraction(1, 10), 0.2, pd.NA, Decimal("0.3"), np.float32(0.4)],
        ["0.1", "0.2", "NA", "0.3", "0.4"],
        np.array(TENTHS, float),
        np.array(TENTHS, np.float32),
        np.array(TENTHS, float)[:, None],
        np.ma.masked_equal([0.1, 0.2, -8, 0.3, 0.4], -8),
        pd.Series(TENTHS),
        pd.Series(TENTHS, dtype="Float64"),
        pd.Series(TENTHS, dtype="Float32"),
        pd.Series(TENTHS, dtype="double[pyarrow]"),
        pd.Series(DECIMALS),
        pd.array(TENTHS),
        nw.from_native(pl.Series(TENTHS), series_only=True),
        [pd.NaT if v is None else pd.Timedelta(minutes=round(1440 * v)) for v in TENTHS],
        pd.Index(TENTHS, dtype="Float64"),
        pd.DataFrame({"x": TENTHS}),
        pl.Series(TENTHS),
        pl.Series(np.array(TENTHS, float)),
        pl.Series(DECIMALS),
        pa.array(TENTHS),
        pa.chunked_array([DECIMALS[:2], DECIMALS[2:]]),
    ],
)
def test_a_tenth_is_a_tenth(x):
    fit = ols.fit_line(x, Y)
    assert (list(fit.exact.values()), fit.nobs) == ([Fraction(3, 2), 8], 4)


@pytest.mark.parametrize(
    "x",
    [
        BIG,
        pd.Series(BIG, dtype="Int64"),
        pd.Series(BIG, dtype="UInt64"),
        pl.Series(BIG),
        pa.array(BIG),
        np.ma.masked_equal([v or 0 for v in BIG], 0),
    ],
)
def test_64_bit_integers_stay_exact(x):
    assert ols.fit_line(x, Y).slope == 0.8


DAYS = [v and dt.date(1970, 1, 1 + round(10 * v)) for v in TENTHS]


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        np.array(DAYS, "datetime64[D]"),
        pd.Series(pd.to_datetime(DAYS)),
        pd.Series(pd.to_datetime(DAYS, utc=True)).dt.tz_convert("Asia/Tokyo"),
        pl.Series(DAYS),
        pa.array(DAYS),
    ],
)
def test_a_date_is_days_since_1970(x):
    fit = ols.fit_line(x, Y)
    assert (fit.intercept, fit.slope) == (1.5, 0.8)
    assert "days since 1970-01-01" in fit.notes[-1]
    assert fit.predict([dt.date(1970, 1, 11)])["fitted"].tolist() == [9.5]


ROWS = {"y": Y, "g": ["lo", "hi", None, "lo", "hi"], "ok": [True, None, False, False, False]}


@pytest.mark.parametrize(
    "frame",
    [
        dict,
        ols.Table,
        pd.DataFrame,
        lambda d: pd.DataFrame(d).convert_dtypes(),
        pl.DataFrame,
        pl.LazyFrame,
        pa.table,
        pa.record_batch,
        lambda d: nw.from_native(pl.LazyFrame(d)),
        lambda d: ols.Table(d).rows(),
    ],
)
def test_text_and_booleans_become_dummies(frame):
    assert ols.lm("y ~ g", frame(ROWS)).coef == {"(Intercept)": 3.5, "glo": 0}
    assert ols.lm("y ~ ok", frame(ROWS)).coef == {"(Intercept)": 6, "okTRUE": -4}


@pytest.mark.parametrize(
    "g",
    [
        pd.Categorical(ROWS["g"], ["none", "lo", "hi"]),
        pl.Series(ROWS["g"], dtype=pl.Enum(["none", "lo", "hi"])),
        pa.array(pd.Categorical(ROWS["g"], ["none", "lo", "hi"], ordered=True)),
    ],
)
def test_a_frame_may_give_the_order_of_levels(g):
    assert ols.lm("y ~ g", {"y": Y, "g": g}).terms == ["(Intercept)", "ghi"]


def test_a_category_of_numbers_stays_a_category():
    fit = ols.lm("y ~ k", pd.DataFrame({"y": Y, "k": pd.Categorical([4, 6, 4, 6, 6])}))
    assert fit.predict({"k": [6]})["fitted"].tolist() == [4]


def test_text_with_leading_zeros_is_a_code_and_other_numerals_get_a_note():
    assert ols.lm("y ~ g", {"y": Y, "g": ["01", "02", "01", "02", "02"]}).terms[1] == "g02"
    assert "stored as text" in ols.lm("y ~ g", {"y": Y, "g": list("12122")}).notes[0]


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_a_frame_that_ends_in_its_total_is_rejected(frame):
    rows = {"x": [1, 2, 4, 7], "y": [2, 3, 5, 10]}
    assert ols.lm("y ~ x", frame(rows | {"who": list("abcd")})).nobs == 4
    with pytest.raises(ols.OlseduError, match="'Total', is the total"):
        ols.lm("y ~ x", frame(rows | {"who": [*"abc", "Total"]}))


def test_inputs_and_results_are_independent():
    X, y = np.asfortranarray(np.random.default_rng(0).normal(size=(9, 2))), np.arange(9.0)
    before = X.copy(), y.copy()

    def create_results(X, y):
        line, frame = ols.fit_line(X[:, 0], y), pd.DataFrame({"x": X[:, 0], "y": y}, copy=False)
        return line, ols.least_squares(X, y), ols.lm("y ~ x", frame), ols.correlation(X[:, 0], y)

    results, expected = create_results(X, y), create_results(*before)
    np.testing.assert_array_equal(X, before[0])
    X[:], y[:] = 0, 0
    results[0].data["x"][:] = 0
    assert [repr(fit.steps()) for fit in results] == [repr(fit.steps()) for fit in expected]


def test_least_squares_adds_no_column():
    assert ols.least_squares([[1], [2]], [3, 6]).coef == {"x1": 3}
    fit = ols.least_squares([[1, 2], [2, 2], [3, 2], [4, 2]], [2, 3, 5, 4])
    assert (fit.slope, fit.intercept, fit.r_squared) == (0.8, 1.5, 0.64)
    assert fit.predict([[10, 2]])["fitted"].tolist() == [9.5]
    ones_first = ols.least_squares([[1, 1], [1, 2], [1, 3], [1, 4]], [2, 3, 5, 4])
    assert ones_first.predict(np.array([[1, 10]]))["fitted"].tolist() == [9.5]


def test_preparing_survey_answers():
    raw = {"age": [20, -8, 70, 998], "view": ["yes", "no", "refused", "yes"]}
    clean = ols.declare_missing(raw, {"age": ["−8.0", 998], "view": "refused"})
    table = ols.mutate(clean, age0="age - 18", yes="view == 'yes'")
    np.testing.assert_array_equal(table["age0"], [2, np.nan, 52, np.nan])
    np.testing.assert_array_equal(table["yes"], [1, 0, np.nan, 1])
    assert ols.subset(table, "age > 30")["age"].tolist() == [70]
    assert raw["age"] == [20, -8, 70, 998]
    assert "age0" not in clean


def test_core_types_do_not_import_narwhals():
    script = """
import datetime, sys, numpy, olsedu as ols
ols.fit_line([datetime.date(2024, 1, day) for day in (1, 2, 4)], range(3))
ols.least_squares(numpy.identity(2), (1, 2), weights=[1, 2])
ols.lm("y ~ x", [{"x": 1, "y": 2}, {"x": 2, "y": None}, {"x": 3, "y": 5}])
ols.lm("mpg ~ wt", ols.dataset("mtcars"))
print("narwhals" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
