"""The engine against numpy on tame data, against plain Fractions on any, and the laws it obeys."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import olsedu as ols
from olsedu.linalg.column import Column
from olsedu.linalg.gram import compute_gram_matrix

NUMBERS = [
    st.integers(-100, 100),
    st.integers(-(2**63), 2**63 - 1),
    st.fractions(-1000, 1000, max_denominator=50),
    st.decimals(-1000, 1000, places=3),
]
FLOATS = [
    st.floats(-1e3, 1e3),
    st.floats(allow_nan=False, allow_infinity=False),
    st.integers(-9999, 9999).map(lambda k: k / 100),
]


@st.composite
def generate_columns(draw, count, kinds=NUMBERS):
    n = draw(st.integers(count + 1, count + 8))
    lists = (st.lists(draw(st.sampled_from(kinds)), min_size=n, max_size=n) for _ in range(count))
    return [draw(values) for values in lists]


@st.composite
def generate_moderate_data(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(20, 200)), draw(st.integers(1, 8))
    X = rng.normal(size=(n, p)) * 10.0 ** rng.integers(-1, 2, p)
    return X, X @ rng.normal(size=p) + rng.normal(size=n)


def compute_dot_product(a, b):
    return sum(Fraction(u) * Fraction(v) for u, v in zip(a, b, strict=True))


def subtract_mean(values):
    mean = sum(map(Fraction, values)) / len(values)
    return [Fraction(value) - mean for value in values]


def with_ones(*predictors):
    return [[1, *row] for row in zip(*predictors, strict=True)]


@given(generate_moderate_data())
def test_agrees_with_numpy(data):
    X, y = data
    x = X[:, 0]
    line = ols.fit_line(x, y)
    assert ols.correlation(x, y).r == pytest.approx(np.corrcoef(x, y)[0, 1], abs=1e-12)
    assert [line.slope, line.intercept] == pytest.approx(np.polyfit(x, y, 1), abs=1e-9)
    fit = ols.least_squares(X, y)
    assert list(fit.coef.values()) == pytest.approx(np.linalg.lstsq(X, y)[0], abs=1e-10)
    assert fit.hat == pytest.approx((np.linalg.qr(X)[0] ** 2).sum(axis=1), abs=1e-10)


@given(generate_columns(2))
def test_three_routes_give_the_fractions_of_the_definition(data):
    x, y = data
    assume(len(set(x)) > 1)
    slope = compute_dot_product(subtract_mean(x), subtract_mean(y)) / compute_dot_product(
        subtract_mean(x), subtract_mean(x)
    )
    intercept = (sum(map(Fraction, y)) - slope * sum(map(Fraction, x))) / len(x)
    fits = ols.fit_line(x, y), ols.least_squares(with_ones(x), y), ols.lm("y ~ x", {"x": x, "y": y})
    for fit in fits:
        assert list(fit.exact.values()) == [intercept, slope]
        assert (fit.intercept, fit.slope) == (float(intercept), float(slope))


@given(st.integers(2, 8).flatmap(generate_columns))
def test_residuals_are_orthogonal_and_coefficients_are_rounded_once(data):
    y, *predictors = data
    X = with_ones(*predictors)
    fit = ols.least_squares(X, y)
    beta = [b if isinstance(b, Fraction) else 0 for b in fit.exact.values()]
    residuals = [
        Fraction(value) - compute_dot_product(row, beta) for row, value in zip(X, y, strict=True)
    ]
    assert all(compute_dot_product(column, residuals) == 0 for column in zip(*X, strict=True))
    np.testing.assert_array_equal([*fit.coef.values()], [*map(float, fit.exact.values())])
    assert float(fit.ssr) == pytest.approx(
        float(compute_dot_product(residuals, residuals)), rel=1e-15, abs=0
    )


@given(
    generate_columns(2),
    st.fractions(-5, 5, max_denominator=99),
    st.fractions(-5, 5, max_denominator=99),
)
def test_no_other_line_has_a_smaller_ssr(data, shift, tilt):
    x, y = data
    assume(len(set(x)) > 1 and (shift or tilt))
    fit = ols.fit_line(x, y)
    guess = [b + change for b, change in zip(fit.exact.values(), (shift, tilt), strict=True)]
    residuals = [
        Fraction(v) - compute_dot_product(row, guess)
        for row, v in zip(with_ones(x), y, strict=True)
    ]
    assert fit.ssr_of(guess) == compute_dot_product(residuals, residuals) > fit.ssr


@given(generate_columns(2), st.fractions(-9, 9, max_denominator=9), st.integers(1, 10**6))
def test_r_is_symmetric_bounded_and_free_of_units(data, shift, scale):
    x, y = data
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    r = ols.correlation(x, y).r
    assert -1 <= r <= 1
    assert r == ols.correlation(y, x).r
    assert r == ols.correlation([Fraction(v) * scale + shift for v in x], y).r
    assert r**2 == pytest.approx(ols.fit_line(x, y).r_squared, rel=1e-15, abs=0)


@given(generate_columns(2))
def test_a_trace_ends_in_its_result(data):
    x, y = data
    assume(len(set(x)) > 1 and len(set(y)) > 1)
    correlation, line = ols.correlation(x, y), ols.fit_line(x, y)
    steps = correlation.steps()
    assert steps[-1].value == correlation.r
    for products in ([term.value for term in steps[2].steps()], steps[3].value.values()):
        assert float(sum(products)) == pytest.approx((len(x) - 1) * correlation.r, abs=1e-14)
    assert [step.value for step in line.steps()[-2:]][::-1] == list(line.exact.values())
    assert line.steps("matrix")[-1].value == line.exact


@given(
    generate_columns(3, NUMBERS + FLOATS),
    st.sampled_from([operator.add, operator.sub, operator.mul]),
)
def test_columns_and_their_sums_are_exact(data, operation):
    a, b, w = (Column.from_array(ols.Table({"v": values})["v"]) for values in data)
    c = operation(a, b)
    exact = [
        a.to_fractions(),
        b.to_fractions(),
        list(map(operation, a.to_fractions(), b.to_fractions(), strict=True)),
    ]
    assert c.to_fractions() == exact[2]
    assert compute_gram_matrix([a, b, c]).tolist() == [
        [compute_dot_product(u, v) for v in exact] for u in exact
    ]
    weighted = [list(map(operator.mul, w.to_fractions(), u, strict=True)) for u in exact[:2]]
    assert compute_gram_matrix([a, b], w).tolist() == [
        [compute_dot_product(u, v) for v in exact[:2]] for u in weighted
    ]


@given(st.lists(st.one_of(FLOATS), min_size=1, max_size=8))
def test_a_float_means_its_decimal_or_its_binary_value(values):
    meant = Column.from_array(np.array(values)).to_fractions()
    assert meant in ([Fraction(repr(v)) for v in values], [Fraction(v) for v in values])
    assert [float(value) for value in meant] == values


def test_sums_are_exact_across_blocks_threads_and_rows_set_aside():
    rng = np.random.default_rng(0)
    n = 220_001
    arrays = [
        rng.normal(size=n),
        rng.lognormal(0, 4, n),
        np.full(n, 2.0**21 - 1),
        rng.random(n) < 0.5,
    ]
    arrays[0][::1000] *= 1e-40
    columns = [Column.from_array(array) for array in arrays]
    long = [column.to_big_integers() for column in columns]
    expected = [[a.values.dot(b.values) * a.scale * b.scale for b in long] for a in long]
    assert compute_gram_matrix(columns).tolist() == expected


def test_a_wide_model_has_true_zeros_and_finds_its_redundant_column():
    groups = np.repeat(np.arange(40), 3)
    data = {"g": groups, "y": np.tile([0.1, 0.2, 0.4], 40) + (groups == 7), "z": (groups > 37) * 3}
    fit = ols.lm("y ~ factor(g) + z", data)
    assert {t: b for t, b in fit.coef.items() if b and t != "z"} == {
        "(Intercept)": 7 / 30,
        "factor(g)7": 1,
    }
    assert math.isnan(fit.coef["z"])
    assert "z = 3·factor(g)38 + 3·factor(g)39" in fit.notes[0]
