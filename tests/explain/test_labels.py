import matplotlib.pyplot as plt
import pytest

import olsedu as ols
from olsedu.explain.units import format_amount, format_one_unit

CARS = ols.set_labels(
    ols.dataset("mtcars"),
    {"wt": "Weight", "mpg": "Fuel economy", "cyl": "Cylinders"},
    units={"wt": "1,000 lb", "mpg": "mpg"},
)
LONG_LABEL = (
    "How warmly the respondent feels towards the candidate, on a thermometer from 0 to 100, "
    "as asked in the second wave of the panel"
)


def normalize_space(value):
    return " ".join(str(value).split())


def test_labels_reach_tables_equations_and_sentences_but_not_keys():
    fit = ols.lm("mpg ~ wt + factor(cyl)", CARS)
    assert fit.terms == ["(Intercept)", "wt", "factor(cyl)6", "factor(cyl)8"]
    assert list(fit.tidy()["term"]) == fit.terms
    assert fit.coef["wt"] == ols.lm("mpg ~ wt + factor(cyl)", ols.dataset("mtcars")).coef["wt"]
    for table in (fit.summary(), fit.tidy(), ols.compare(fit)):
        assert "Weight (1,000 lb)" in repr(table)
        assert "Cylinders: 6" in repr(table)
    assert "Weight (1,000 lb)" in repr(fit.predict({"wt": [3], "cyl": [4]}))
    assert "× Weight" in repr(fit.equation())
    assert "each extra 1,000 lb of weight" in normalize_space(fit.interpret()).lower()


def test_labels_reach_the_axes():
    for result in (ols.lm("mpg ~ wt", CARS), ols.correlation("wt", "mpg", CARS)):
        ax = plt.subplots()[1]
        result.plot(ax)
        assert "weight" in ax.get_xlabel().lower()
        assert "fuel economy" in ax.get_ylabel().lower()
        plt.close(ax.figure)


def test_set_labels_copies_and_an_empty_text_removes_a_label():
    unlabelled = ols.set_labels(CARS, {"wt": ""}, units={"wt": ""})
    assert "Weight" not in repr(ols.lm("mpg ~ wt", unlabelled).summary())
    assert "Weight" in repr(ols.lm("mpg ~ wt", CARS).summary())


def test_a_label_survives_preparation_unless_the_values_change():
    data = ols.subset(ols.declare_missing(CARS, {"wt": 2.62, "cyl": 5}), "hp > 60")
    data = ols.mutate(data, cyl="factor(cyl)", mpg="235 / mpg")
    summary = repr(ols.lm("mpg ~ wt + cyl", data).summary())
    assert "Weight (1,000 lb)" in summary
    assert "Cylinders: 6" in summary
    assert "Fuel economy" not in summary


def test_two_columns_with_one_label_stay_distinct():
    data = ols.set_labels(CARS, {"wt": "Size", "disp": "Size"})
    summary = repr(ols.lm("mpg ~ wt + disp", data).summary())
    assert "Size [wt]" in summary
    assert "Size [disp]" in summary


def test_a_long_label_wraps_between_words_and_loses_none():
    fit = ols.lm("mpg ~ wt", ols.set_labels(CARS, {"wt": LONG_LABEL}))
    for text in map(repr, (fit.summary(), fit.equation(), fit.tidy(), fit.interpret())):
        assert LONG_LABEL not in text
        assert set(LONG_LABEL.split()) <= {*text.split(), "panel"}
        assert "panel" in text
    ax = plt.subplots()[1]
    fit.plot(ax)
    assert "\n" in ax.get_xlabel()
    assert normalize_space(ax.get_xlabel()) == f"{LONG_LABEL} (1,000 lb)"
    plt.close(ax.figure)


@pytest.mark.parametrize(
    ("suffix", "markup"),
    [(".html", "<b>"), (".md", "<b>"), (".md", "*a*"), (".tex", r"\input{c}"), (".txt", "\x1b")],
)
def test_a_label_stays_text(tmp_path, suffix, markup):
    label = "<b> *a* \\input{c} $x$ #d \x1b[31m"
    fit = ols.lm("mpg ~ wt", ols.set_labels(CARS, {"wt": label}, units={"mpg": label}))
    path = tmp_path / f"report{suffix}"
    ols.Document("Report", [fit.summary(), fit.steps(), fit.interpret()]).save(path)
    text = path.read_text()
    assert "31m" in text
    assert markup not in text


def test_a_label_is_not_translated_as_notation():
    data = ols.set_labels(CARS, {"wt": "SSR e β"})
    fit = ols.lm("mpg ~ wt", data, notation="kutner")
    for result in (fit.steps("line"), fit.steps("t"), fit.summary(), fit.interpret()):
        assert "SSR e β" in normalize_space(result)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"wgt": "Weight"}, "'wgt'.*wt"),
        ({"wt": 3}, "must be text"),
        (["Weight"], "must map columns"),
        ({"wt": "x" * 257}, "256"),
    ],
)
def test_a_faulty_label_is_explained(labels, message):
    with pytest.raises(ols.OlseduError, match=message):
        ols.set_labels(CARS, labels)


@pytest.mark.parametrize(
    ("unit", "one", "amount"),
    [
        ("1,000 lb", "1,000 lb", "2.5 × 1,000 lb"),
        ("years", "year", "2.5 years"),
        ("inches", "inch", "2.5 inches"),
        ("%", "percentage point", "2.5 percentage points"),
        ("$", "$1", "$2.5"),
        ("thousands of dollars", "unit (thousands of dollars)", "2.5 (thousands of dollars)"),
    ],
)
def test_a_unit_fits_into_a_sentence(unit, one, amount):
    assert format_one_unit(unit) == one
    assert format_amount(2.5, unit, is_difference=True) == amount
