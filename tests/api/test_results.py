"""Words, predictions, comparisons and descriptions."""

import math

import numpy as np
import pandas as pd
import pytest

import olsedu as ols

CARS, PENGUINS = ols.dataset("mtcars"), ols.dataset("penguins")
LINE = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4])


@pytest.mark.parametrize(
    ("formula", "sentence"),
    [
        ("mpg ~ wt + hp", "wt is one unit higher, predicted mpg is 3.878 lower, holding hp fixed."),
        ("mpg ~ am", "When am is 1 rather than 0, predicted mpg is 7.245 higher."),
        ("mpg ~ factor(cyl)", "factor(cyl) is 8 rather than 4, predicted mpg is 11.56 lower"),
        ("mpg ~ 0 + factor(cyl)", "where factor(cyl) is 8, predicted mpg is 15.1."),
        (
            "mpg ~ wt * am",
            "Where am is 0, when wt is one unit higher, predicted mpg is 3.786 lower",
        ),
        ("mpg ~ wt * am", "The slope of wt is 5.298 lower when am is 1 rather than 0."),
        ("mpg ~ wt:factor(am)", "Where factor(am) is 1, when wt is one unit higher"),
        ("log(mpg) ~ wt", "predicted mpg is 23.8% lower"),
        ("mpg ~ log(wt)", "When wt is 1% higher, predicted mpg is 0.17 lower"),
        ("log(mpg) ~ log(wt)", "When wt is 1% higher, predicted mpg is 0.834% lower"),
        ("am ~ wt", "probability that am is 1 is 35.3 percentage points lower"),
        ("mpg ~ scale(wt)", "where wt is at its mean, predicted mpg is 20.09"),
        ("mpg ~ hp + I(hp^2)", "the curve is lowest where hp is 253.4"),
        ("qsec ~ mpg + I(mpg^2)", "The intercept: where mpg is 0, predicted qsec"),
        ("disp ~ wt + I(wt^2)", "That lies outside the data"),
        ("vs ~ am * wt", "is 21.7 percentage points lower when wt is one unit higher"),
        ("log(mpg) ~ log(wt)", "misses by about 0.133 in log(mpg)"),
        ("mpg ~ wt + I(wt - 1)", "The intercept: where wt is 0, predicted"),
        ("mpg ~ wt + I(2 * wt)", "cannot tell it apart from I(2 * wt)"),
    ],
)
def test_interpretation(formula, sentence):
    assert sentence in ols.lm(formula, CARS).interpret()


def test_equation_in_symbols_and_numbers():
    assert LINE.equation() == "y = α + β x + ε\n\nŷ = 1.5 + 0.8 x"


def test_a_fraction_comes_with_its_decimal():
    fit = ols.fit_line([1, 2, 4], [1, 3, 4])
    assert fit.equation().endswith("ŷ = 1/2 + 13/14 × x\n\nŷ ≈ 0.5 + 0.928571 x")
    assert str(fit.steps("slope")).endswith("ŷ ≈ 0.5 + 0.928571 x")


def test_no_table_prints_a_p_value_of_zero():
    x = np.arange(500)
    fit = ols.fit_line(x, x + x % 2)
    for table in fit.tidy(), fit.glance(), fit.anova():
        assert "< 10⁻³⁰⁰" in str(table)


def test_a_name_with_spaces_needs_backticks_only_in_a_formula():
    data = {"Score (%)": [2, 3, 5, 4], "study hours": [1, 2, 3, 4]}
    with pytest.raises(ols.OlseduError, match=r"backticks: `Score \(%\)`"):
        ols.lm("Score (%) ~ .", data)
    fit = ols.lm("`Score (%)` ~ .", data)
    assert fit.coef["study hours"] == 0.8
    assert str(fit.steps("t", "study hours")) == str(fit.steps("t"))


def test_r_in_words():
    assert "large negative" in ols.correlation("wt", "mpg", CARS).interpret()
    assert "little or no" in ols.correlation([1, 2, 3], [1, 5, 1]).interpret()


def test_predictions_keep_their_rows_and_say_when_they_extrapolate():
    predicted = LINE.predict({"x": [2, None, 10]}, "confidence")
    np.testing.assert_array_equal(predicted["fitted"], [3.1, np.nan, 9.5])
    assert "not predicted" in predicted.notes[0]
    assert "extrapolates" in predicted.notes[1]
    assert LINE.predict([2]).notes == []


def test_no_prediction_where_a_redundant_column_leaves_its_relation():
    fit = ols.lm("y ~ x + z", {"x": [1, 2, 3, 4], "z": [2, 4, 6, 8], "y": [2, 3, 5, 4]})
    predicted = fit.predict({"x": [2, 2], "z": [4, 5]})
    np.testing.assert_array_equal(predicted["fitted"], [3.1, np.nan])
    assert "z = 2·x" in predicted.notes[0]


def test_a_row_with_leverage_one_gives_nan_and_a_note():
    data = {"y": [1, 2, 4, 9], "g": list("aaab")}
    augmented = ols.lm("y ~ g", data).augment()
    assert np.isnan(augmented["cooksd"]).tolist() == [False, False, False, True]
    assert "leverage 1" in augmented.notes[0]
    robust = ols.lm("y ~ g", data, se="HC3")
    assert math.isnan(robust.std_error["gb"])
    assert "leverage 1" in robust.notes[0]


def test_augment_keeps_a_column_that_has_one_of_its_names():
    table = ols.lm("hat ~ row", {"row": [5, 6, 8], "hat": [1, 3, 2]}).augment()
    assert (table["row_"].tolist(), table["row"].tolist()) == ([5, 6, 8], [1, 2, 3])


def test_guessed_lines_beside_the_best():
    guesses = LINE.guesses((1, 1), (3.5, 0))
    assert guesses.lines["ssr"].tolist() == [2, 5, 1.8]
    assert guesses.residuals["guess 1"].tolist() == [0, 0, 1, -1]


def test_compare_gives_each_model_its_own_n_and_the_chosen_stars():
    fits = [ols.lm(f"body_mass_g ~ year{more}", PENGUINS) for more in ("", " + sex")]
    table = ols.compare(*fits, stars=(0.5, 0.001))
    rows = {row["term"]: [row["(1)"], row["(2)"]] for row in table.rows()}
    assert rows["n"] == ["342", "333"]
    assert rows["sexmale"] == ["", "683.4**"]
    assert "* p < 0.5, ** p < 0.001" in repr(table)


def test_descriptions_agree_with_pandas():
    frame = PENGUINS.to_pandas()
    matrix = ols.correlations(frame.assign(year=frame.year.where(frame.index % 3 > 0)))
    expected = frame.assign(year=frame.year.where(frame.index % 3 > 0)).corr(numeric_only=True)
    assert matrix.to_pandas().set_index("column").to_numpy() == pytest.approx(expected.to_numpy())
    ours = ols.describe("bill_depth_mm", PENGUINS)
    assert [ours[k] for k in ours if k != "missing"] == pytest.approx(
        [*frame.bill_depth_mm.describe()]
    )
    assert ols.describe(PENGUINS["sex"])["n"].tolist() == [165, 168]
    means = ols.group_means("body_mass_g", ["species", "sex"], PENGUINS).to_pandas()
    grouped = frame.groupby(["species", "sex"]).body_mass_g.agg(n="count", mean="mean", sd="std")
    pd.testing.assert_frame_equal(means, grouped.reset_index())


def test_tables_convert_to_frames():
    assert LINE.tidy().to_polars()["estimate"].to_list() == [1.5, 0.8]
    assert LINE.glance().to_pandas()["nobs"].tolist() == [4]
    assert PENGUINS.to_polars()["sex"].null_count() == 11
