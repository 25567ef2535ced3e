"""Codes and their value labels stay together, and a non-answer is never a number."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import olsedu as ols
from olsedu import OlseduError
from olsedu.data.non_answers import find_non_answers

X = [1, 2, 3, 4, 5, 9, 1, 2, 3, 4, 5, 9]
Y = [2, 3, 5, 4, 7, 1, 3, 3, 6, 6, 8, 2]
FREQUENCY = {1: "Never", 2: "Rarely", 3: "Sometimes", 4: "Often", 5: "Always", 9: "Refused"}
SCALE_ENDS = {1: "Low", 5: "High", 9: "Don’t know"}


@pytest.fixture
def read_survey(tmp_path):
    def read_survey(labels, x=X, measure="ordinal"):
        pyreadstat.write_sav(
            pd.DataFrame({"x": x, "y": Y[: len(x)]}),
            path := tmp_path / "survey.sav",
            variable_value_labels={"x": labels},
            variable_measure={"x": measure},
        )
        return ols.read(path)

    return read_survey


def test_value_labels_become_levels_in_order(read_survey):
    labels = {1: "Low", 2: "High", 3: "Other", 4: "Other", 9: "Unused"}
    table = read_survey(labels, [2, 1, None, 3, 4, 5])
    assert table["x"].tolist() == ["High", "Low", None, "Other (3)", "Other (4)", "5"]
    assert table.levels["x"] == ["Low", "High", "Other (3)", "Other (4)", "5"]
    assert ols.mutate(table, z="x + 0")["z"] == pytest.approx([2, 1, np.nan, 3, 4, 5], nan_ok=True)


def test_labels_on_text(read_survey):
    table = read_survey({"1": "Yes", "2": "No"}, ["2", "1", ""])
    assert table["x"].tolist() == ["No", "Yes", None]
    assert len(ols.subset(table, 'x == "1"')) == len(ols.subset(table, 'x == "Yes"')) == 1
    assert ols.declare_missing(table, {"x": "2"})["x"].tolist() == [None, "Yes", None]


@pytest.mark.parametrize(
    ("labels", "measure"),
    [
        ({1: "Poor", 3: "Fair", 5: "Good", 9: "Refused"}, "nominal"),
        (FREQUENCY, "scale"),
        ({1: "1", 2: "2", 3: "3", 4: "4", 5: "5 or more", 9: "No answer"}, "nominal"),
    ],
)
def test_a_predictor_that_is_a_number(read_survey, labels, measure):
    table = read_survey(labels, measure=measure)
    assert table["x"].tolist() == X
    assert ols.lm("y ~ x", ols.declare_missing(table, 9, "x")).slope == pytest.approx(1.2)


def test_numerals_that_differ_from_their_codes_are_the_amounts(read_survey):
    table = read_survey({1: "8", 2: "12", 3: "16.5"}, [1, 2, 3, 2])
    assert table["x"].tolist() == [8, 12, 16.5, 12] and "not the codes" in table.notes[0]


def test_a_category_points_to_as_numeric_and_takes_either_baseline(read_survey):
    table = read_survey(FREQUENCY)
    fit = ols.lm("y ~ x", table, reference={"x": 4})
    assert fit.levels["x"][0] == "Often" and "as.numeric(x)" in fit.notes[0]
    assert fit.coef == ols.lm("y ~ x", table, reference={"x": "Often"}).coef
    assert ols.lm("y ~ relevel(x, 4)", table).intercept == fit.intercept == 5
    assert fit.predict({"x": [1, "Never", "5"]})["fitted"].tolist() == [2.5, 2.5, 7.5]


@pytest.mark.parametrize("measure", ["ordinal", "scale"])
@pytest.mark.parametrize("code", [9, "9", 9.0, "Refused", "refused"])
def test_codes_serve_where_a_number_is_needed(read_survey, measure, code):
    table = ols.declare_missing(read_survey(FREQUENCY, measure=measure), {"x": code})
    unlabelled = ols.subset({"x": X, "y": Y}, "x != 9")
    r = ols.correlation("x", "y", unlabelled).r
    assert ols.correlation("x", "y", table).r == ols.correlations(table)["y"][0] == r
    assert ols.lm("x ~ y", table).slope == ols.lm("x ~ y", unlabelled).slope
    assert ols.lm("y ~ I(2 * x)", table).slope == pytest.approx(0.6)
    fit = ols.lm("y ~ as.numeric(x)", table)
    assert fit.predict({"x": ["Often"]})["fitted"] == fit.predict({"x": [4]})["fitted"]
    assert ols.group_means("x", "y", table)["mean"][0] == 1
    assert "Followed on 10 rows" in repr(ols.derive("line", table, x="x", y="y"))


@pytest.mark.parametrize("measure", ["ordinal", "scale"])
@pytest.mark.parametrize(
    "condition",
    ["x >= 4", 'x >= "Often"', 'x == 4 | "Always" == x', 'x %in% c(4, "Always")', "x > 3 & x != 9"],
)
def test_comparisons_take_codes_or_labels(read_survey, measure, condition):
    table = ols.declare_missing(read_survey(FREQUENCY, measure=measure), 9, "x")
    assert ols.subset(table, condition)["y"].tolist() == [4, 7, 6, 8]


def test_nominal_codes_are_not_amounts(read_survey):
    labels = {1: "North", 2: "East", 3: "West"}
    table = read_survey(labels, [1, 2, 3, 1], "nominal")
    for formula in ("x ~ y", "y ~ log(x)", "y ~ I(x > 1)"):
        with pytest.raises(OlseduError, match="nominal"):
            ols.lm(formula, table)
    assert ols.correlations(table)["column"].tolist() == ["y"]
    assert ols.lm("y ~ I(x == 1)", table).slope == -1
    assert ols.lm("y ~ as.numeric(x)", table).nobs == 4
    fit = ols.lm("x ~ y", ols.subset(table, "x != 3"))
    assert "from 1 ('North') to 2 ('East')" in fit.notes[0]


@pytest.mark.parametrize("labels", [FREQUENCY, SCALE_ENDS])
@pytest.mark.parametrize(
    "use",
    [
        lambda table: ols.lm("x ~ y", table),
        lambda table: ols.lm("y ~ as.numeric(x)", table),
        lambda table: ols.lm("y ~ as.numeric(factor(x))", table),
        lambda table: ols.lm("y ~ as.integer(relevel((as.factor(x)), 2))", table),
        lambda table: ols.lm("y ~ I(x > 3)", table),
        lambda table: ols.lm("y ~ 1", table, weights="x"),
        lambda table: ols.fit_line("x", "y", table),
        lambda table: ols.least_squares(table, Y),
        lambda table: ols.correlation("x", "y", table),
        lambda table: ols.correlations(table, ["x", "y"]),
        lambda table: ols.group_means("x", "y", table),
        lambda table: ols.mutate(table, z="x - 1"),
        lambda table: ols.mutate(table, z="y - mean(x)"),
        lambda table: ols.lm("z ~ y", ols.mutate(table, z="x")),
        lambda table: ols.subset(table, "x > 3"),
        lambda table: ols.derive("line", table, x="x", y="y"),
    ],
)
def test_a_non_answer_is_not_a_number_until_it_is_declared(read_survey, labels, use):
    table = read_survey(labels)
    with pytest.raises(OlseduError, match=rf"9 \('{labels[9]}'\) in 2 rows.*declare_missing"):
        use(table)
    use(ols.declare_missing(table, 9, "x"))
    use(ols.declare_valid(table, 9, "x"))


def test_a_non_answer_can_be_named_and_excluded(read_survey):
    table = read_survey(SCALE_ENDS)
    for data in (
        ols.subset(table, "x < 9"),
        ols.subset(table, "x != 9"),
        ols.mutate(table, x="ifelse(x > 5, NA, x)"),
    ):
        assert ols.lm("y ~ x", data).slope == pytest.approx(1.2)
    assert ols.lm("y ~ factor(x)", table).nobs == 12
    overview = ols.describe(table)
    assert np.isnan(overview["mean"][0]) and "Don’t know" in overview.notes[-1]
    assert ols.correlations(table)["column"].tolist() == ["y"]


@pytest.mark.parametrize(
    ("code", "text", "is_non_answer"),
    [
        (8, "DK", True),
        (0, "IAP", True),
        (-1, "-1. Inapplicable", True),
        (6, "Prefer not to say", True),
        (6, "N/A", True),
        (3, "Don't know", True),
        (99, "Ei osaa sanoa", True),
        (-7, "Interview breakoff", True),
        (3, "Not sure", False),
        (6, "Declined", True),
        (99, "99 or more", False),
        (0, "None", False),
    ],
)
def test_which_labels_are_non_answers(read_survey, code, text, is_non_answer):
    table = read_survey({code: text}, [1, 2, 4, 5, code])
    assert np.isnan(ols.describe(table)["mean"][0]) == is_non_answer


def test_a_declared_code_that_matches_nothing_is_reported(read_survey):
    table = ols.declare_missing(read_survey(FREQUENCY), {"x": [9, 99, "Refusd"]})
    assert "No value of x matches 99 or Refusd" in ols.lm("y ~ x", table).notes[1]
    assert "any column matches -8" in ols.declare_missing(table, [-8, 7]).notes[-1]


def test_the_command_line_declares_codes(read_survey, cli):
    read_survey(SCALE_ENDS)
    assert "--missing x=9" in cli("fit", "survey.sav", "y ~ x").stderr
    assert '"nobs": 10' in cli("fit", "survey.sav", "y ~ x", "--missing", "x=9", "--json").stdout
    assert '"nobs": 12' in cli("fit", "survey.sav", "y ~ x", "--valid", "x=9", "--json").stdout


AGREEMENT = {1: "Disagree fully", 2: "Disagree", 3: "Neither", 4: "Agree", 5: "Agree fully"}
NON_ANSWER_LABELS = """NAP; Declined; Did not answer; Wouldn't say; REF; RF; Not interviewed;
    Uncodeable; Can't remember; Hard to say; Not specified; Omitted; Not administered;
    Not available; Suppressed; Haven't thought much about this; Cannot recall; N.A.; Unspecified;
    Not sure (vol.)"""


@pytest.mark.parametrize("code", [-1, 0, 6, 7])
def test_an_extra_code_beside_a_scale_is_a_non_answer(code):
    for text in map(str.strip, NON_ANSWER_LABELS.split(";")):
        assert find_non_answers(AGREEMENT | {code: text}, [*AGREEMENT, code]) == {code}, text


@pytest.mark.parametrize(
    ("labels", "codes", "expected"),
    [
        ({-1: "Declined", 0: "Low", 10: "High"}, range(-1, 11), {-1}),
        ({99: "NA"}, range(80, 130), {99}),
        ({99: "Not sure"}, range(80, 130), {99}),
        (AGREEMENT | {6: "Declined", 99: "Ei osaa sanoa"}, [*range(1, 7), 99], {6, 99}),
        ({1: "Improved", 2: "Same", 3: "Declined"}, [1, 2, 3], set()),
        ({0: "Approved", 1: "Declined"}, [0, 1], set()),
        ({0: "Not available", 1: "Available"}, [0, 1], set()),
        ({0: "Not suppressed", 1: "Suppressed"}, [0, 1], set()),
        ({0: "Did not apply", 1: "Applied"}, [0, 1], set()),
        ({0: "Did not respond", 1: "Responded"}, [0, 1], set()),
        ({1: "Very sure", 2: "Fairly sure", 3: "Not sure"}, [1, 2, 3], set()),
        ({1: "Yes", 2: "Hard to say", 3: "No"}, [1, 2, 3], set()),
        ({1: "EU", 2: "NA", 3: "Asia"}, [1, 2, 3], set()),
    ],
)
def test_an_ambiguous_label_depends_on_the_other_codes(labels, codes, expected):
    assert find_non_answers(labels, codes) == expected


def test_a_real_answer_is_declared_valid_by_its_label(read_survey):
    table = read_survey({0: "Treated", 1: "Refused treatment"}, [0, 1, 1, 0])
    with pytest.raises(OlseduError, match=r"declare_valid\(data, \{'x': \[1\]\}\), or --valid x=1"):
        ols.lm("x ~ y", table)
    assert ols.lm("x ~ 1", ols.declare_valid(table, "refused treatment")).intercept == 0.5


def test_a_factor_keeps_its_non_answers_until_they_are_excluded(read_survey):
    table = ols.mutate(read_survey(SCALE_ENDS), f="factor(x)")
    for term in ("as.numeric(f)", "as.numeric(as.character(x))"):
        with pytest.raises(OlseduError, match="non-answer"):
            ols.lm(f"y ~ {term}", table)
    assert ols.lm("y ~ f", table).nobs == 12
    assert ols.lm("y ~ as.numeric(factor(x, levels = 1:5))", table).slope == pytest.approx(1.2)
    declared = ols.declare_missing(table, 9, "f")
    assert ols.lm("y ~ as.numeric(f)", declared).slope == pytest.approx(1.2)


UNEVEN_GROUPS = [1, 1, 1, 1, 2, 2, 3, 3, 5, 5, 4, 5]


@pytest.mark.parametrize(
    ("labels", "is_category"),
    [
        ({1: "White", 2: "Black", 3: "Asian"}, True),
        ({1: "White", 2: "Black", 5: "Other"}, True),
        ({1: "Poor", 3: "Fair", 5: "Good"}, False),
        ({1: "Poor", 5: "Good"}, False),
        ({1: "One", 2: "Two", 5: "5 or more"}, False),
    ],
)
def test_a_partly_labelled_nominal_column(read_survey, labels, is_category):
    table = read_survey(labels, UNEVEN_GROUPS, "nominal")
    assert ("x" in ols.lm("y ~ x", table).levels) == is_category
    assert table.notes == []


@pytest.mark.parametrize(
    ("labels", "x", "expected"),
    [
        ({1: "White", 2: "Black", 3: "Asian"}, UNEVEN_GROUPS, None),
        ({0: "Cold", 100: "Warm"}, [0, 15, 30, 50, 70, 85, 100], None),
        ({0: "None"}, [0, 500, 510, 520], None),
        ({1: "Low", 2: "Modest", 8: "Other"}, [1, 2, 3, 4, 5, 8], "8 (Other)"),
    ],
)
def test_the_note_names_only_outlying_codes(read_survey, labels, x, expected):
    notes = read_survey(labels, x).notes
    assert notes == [] if expected is None else expected in notes[0]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["1,000", "2,500", "10,000"], [1000, 2500, 10000]),
        (["$10", "$20", "$50"], [10, 20, 50]),
        (["1%", "5%", "10%"], [0.01, 0.05, 0.1]),
        (["0,5", "1,5", "4"], [0.5, 1.5, 4]),
        (["1", "2", "4"], [1, 2, 4]),
        (["(1)", "(2)", "(3)"], ["(1)", "(2)", "(3)"]),
    ],
)
def test_formatted_numerals_are_amounts(read_survey, texts, expected):
    assert read_survey(dict(enumerate(texts, 1)), [1, 2, 3])["x"].tolist() == expected


def test_a_column_of_label_numbers_takes_its_codes_too(read_survey):
    table = read_survey({1: "8", 2: "12", 3: "16"}, [1, 2, 3, 1])
    for condition in ("x == 1", "8 == x", 'x == "8"', 'x == "1"', "!(x %in% c(2, 16))", "x < 9"):
        assert ols.subset(table, condition)["x"].tolist() == [8, 8]
    assert ols.subset(table, "x %in% 1:12")["x"].tolist() == [8, 12, 8]
    for code in (1, 8, "8"):
        assert ols.lm("y ~ x", ols.declare_missing(table, {"x": code})).nobs == 2
    assert ols.lm("y ~ factor(x)", table, reference={"x": 2}).intercept == 3
    assert ols.lm("y ~ I(x == 1)", table).predict({"x": [8, 12]})["fitted"].tolist() == [3, 4]


def test_where_codes_and_label_numbers_overlap_the_numbers_apply(read_survey):
    table = read_survey({1: "0", 2: "1", 3: "2"}, [1, 2, 3])
    assert ols.subset(table, "x == 1")["x"].tolist() == [1]
    assert len(ols.subset(table, "x == 3")) == 0
