"""Traces are data, they open into finer steps, and each printed line can be redone by hand."""

import math
from fractions import Fraction

import numpy as np
import pytest
from explain.recomputation import assert_recomputable, evaluate_printed_text
from hypothesis import assume, given
from hypothesis import strategies as st

import olsedu as ols
from olsedu.core.numerals import format_number

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]
CARS = ols.dataset("mtcars")
NEW = {"hp": 100, "wt": 3}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(35, 4), "8.75"),
        (Fraction(24, 23), "24/23"),
        (Fraction(-135999991, 6), "−22666665"),
        (Fraction(1000, 7001), "0.142837"),
        (Fraction(3, 10**20), "3 × 10⁻²⁰"),
        (2**63 + 1, "9223372036854775809"),
    ],
)
def test_a_value_is_a_short_decimal_or_a_short_fraction_or_rounded(value, text):
    assert format_number(value) == text


def test_the_line_reads_as_on_a_blackboard():
    steps = ols.fit_line(X, Y).steps()
    assert [step.value for step in steps] == [(2.5, 3.5), (4, 5), Fraction(4, 5), 1.5]
    assert "α̂ = ȳ − β̂ x̄ = 3.5 − 0.8 × 2.5 = 1.5" in repr(steps[3])
    assert repr(steps).endswith("ŷ = 1.5 + 0.8 x")
    assert repr(steps[2:]).startswith("3. The slope")


def test_an_entry_of_xtx_opens_into_its_dot_product():
    steps = ols.lm("mpg ~ hp + wt", CARS, weights="carb").steps()
    entry = steps[1].steps()[5]
    assert entry.value == steps[1].value[1, 2] == sum(term.value for term in entry.steps())
    assert "4 × 110 × 2.62 = 1152.8" in repr(entry.steps()[0])
    assert (steps[-3].value @ steps[1].value == np.identity(3)).all()


def test_a_trace_of_many_rows_is_short_and_opens_anywhere():
    x = np.arange(300_000)
    steps = ols.correlation(x, x % 7).steps()
    terms = steps[2].steps()
    assert (len(terms), terms[-1].title) == (300_000, "Row 300,000")
    assert len(repr(steps).splitlines()) < 70
    assert "more steps" in repr(terms)


@pytest.mark.parametrize("options", [{}, {"weights": "carb"}, {"se": "HC3", "weights": "carb"}])
def test_each_figure_has_a_trace_that_ends_in_it(options):
    fit = ols.lm("mpg ~ hp + wt", CARS, **options)
    row, glance = fit.tidy(0.9).rows()[2], fit.glance()
    expected = {"std_error": row["std_error"], "t": row["statistic"], "p_value": row["p_value"]}
    expected |= {"interval": (row["conf_low"], row["conf_high"]), "f": glance["statistic"]}
    expected |= {name: glance[name] for name in ("sigma", "r_squared", "adj_r_squared", "aic")}
    for figure, value in expected.items():
        term = "wt" if figure in ("std_error", "t", "p_value", "interval") else None
        steps = fit.steps(figure, term, level=0.9 if figure == "interval" else 0.95)
        assert steps[-1].value == value
        assert_recomputable(steps, depth=1)
    for interval in ("confidence", "prediction"):
        (row,) = fit.predict(NEW, interval).rows()
        steps = fit.steps(interval, NEW)
        assert steps[-1].value == (row["lower"], row["upper"])
        assert evaluate_printed_text(steps[-1].work[1].text.split()[-1]) == pytest.approx(
            row["upper"], 1e-5
        )
    for step in [*fit.steps("r_squared")[:2], *fit.steps("se", "wt")[4:-1]]:
        assert float(sum(term.value for term in step.steps())) == pytest.approx(float(step.value))


def test_an_undefined_figure_says_why():
    steps = ols.fit_line([1, 3], [2, 5]).steps("p_value")
    assert math.isnan(steps[-1].value)
    assert "as many rows as coefficients" in repr(steps[-1])


@given(
    st.lists(st.tuples(*[st.integers(-999, 999)] * 2), min_size=3, max_size=7),
    st.sampled_from([0, 2000, 1_700_000_000]),
    st.sampled_from([1, 7, 100]),
)
def test_each_line_can_be_redone_from_its_printed_numbers(points, offset, unit):
    x, y = [offset + Fraction(a, unit) for a, _ in points], [b for _, b in points]
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    fit = ols.fit_line(x, y)
    for steps in (fit.steps(), fit.steps("matrix"), ols.correlation(x, y).steps()):
        assert assert_recomputable(steps, depth=1)["lines"] >= 4


def test_a_wide_model_groups_its_row_operations():
    fit = ols.lm("mpg ~ . - model", CARS)
    steps = fit.steps()
    assert len(steps) == 6 + len(fit.terms)
    assert len(steps[4].steps()) == len(fit.terms)
    assert "row 2" in steps[4].steps()[1].title
    assert steps[-1].value == fit.coef
