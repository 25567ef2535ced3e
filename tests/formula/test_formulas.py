"""R's notation: names, order and coding; the state of a transform; and errors that point."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsedu as ols
from olsedu.formula.functions.registry import FUNCTIONS

rng = np.random.default_rng(2)
DATA = {
    "y": rng.normal(size=36),
    "x": rng.integers(1, 20, 36),
    "z": rng.normal(size=36),
    "g": ["b", "A", "C"] * 12,
    "ok": [True, True, False, False] * 9,
    "study hours": rng.random(36),
}


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("x:z + z + x", "(Intercept); z; x; x:z"),
        ("(x + z + ok)^2 - x:z", "(Intercept); x; z; okTRUE; x:okTRUE; z:okTRUE"),
        ("g * ok", "(Intercept); gb; gC; okTRUE; gb:okTRUE; gC:okTRUE"),
        ("g:x", "(Intercept); gA:x; gb:x; gC:x"),
        ("x + g + ok - 1", "x; gA; gb; gC; okTRUE"),
        ("0 + x:g + g:ok", "x:gA; x:gb; x:gC; gA:okTRUE; gb:okTRUE; gC:okTRUE"),
        ("-1 + x + 1", "(Intercept); x"),
        (". - g - ok", "(Intercept); x; z; `study hours`"),
        ("I(x>=5&z<.50) + I(2*x/100000)", "(Intercept); I(x >= 5 & z < 0.5)TRUE; I(2 * x/1e+05)"),
        ("I(g=='b') + abs( z ) + sqrt(x)", '(Intercept); I(g == "b")TRUE; abs(z); sqrt(x)'),
    ],
)
def test_terms_are_named_and_ordered_as_in_r(right, terms):
    assert ols.lm(f"y ~ {right}", DATA).terms == terms.split("; ")


def test_numbers_as_levels_sort_by_value_and_take_a_baseline():
    data = {"y": range(6), "k": [10, 9, 2.5] * 2}
    assert ols.lm("y ~ factor(k)", data).terms[1:] == ["factor(k)9", "factor(k)10"]
    fit = ols.lm("y ~ factor(k)", data, reference={"k": 9})
    assert fit.terms[1:] == ["factor(k)2.5", "factor(k)10"]
    assert fit.predict({"k": [10.0]})["fitted"].tolist() == [1.5]


@pytest.mark.parametrize(
    "right",
    ["scale(x) * g", "I((x - mean(x))/sd(x)) + I(g == 'C')", "factor(ok) + log(x)", "ok + I(z^x)"],
)
def test_predict_reuses_the_fitted_state(right):
    fit = ols.lm(f"y ~ {right}", DATA)
    for rows in (slice(0, 1), slice(3, 5)):
        new = {name: column[rows] for name, column in DATA.items()}
        assert fit.predict(new)["fitted"] == pytest.approx(fit.fitted[rows])


@pytest.mark.parametrize(
    ("formula", "message", "token"),
    [
        ("y ~ x + x^2", "I(x^2)", "^2"),
        ("y ~ 2*x", "I(2 * x)", "*x"),
        ("y ~ x/z", "I(x/z)", "/z"),
        ("y ~ study hours", "backticks: `study hours`", "study hours"),
        ("y ~ sleep hours", "backticks, as `sleep hours`", "hours"),
        ("y ~ x + zz", "Did you mean 'z'", "zz"),
        ("y ~ lgo(x)", "Did you mean 'log'", "lgo(x)"),
        ("y ~ log(x", "not closed", ""),
        ("y ~ x +", "stops too soon", ""),
        ("y = x", "needs one ~", "= x"),
        ("y ~ I(g == 'B')", "never 'B'", "'B')"),
        ("y ~ log(g)", "holds text", "g)"),
        ("y ~ I(x^99)", "limit is 50", "^99)"),
        ("y ~ __import__('os')", "no function", "__import__('os')"),
    ],
)
def test_an_error_points_at_its_token(formula, message, token):
    with pytest.raises(ols.OlseduError) as error:
        ols.lm(formula, DATA)
    summary, source, caret = str(error.value).split("\n")
    assert message in summary
    assert source[caret.index("^") :] == token


@pytest.mark.parametrize(
    "right",
    [
        "(" * 3000 + "x" + ")" * 3000,
        "x" + " + x" * 5000,
        "I(((x^50)^50)^50)",
        "I(x * 1e99999999999999999999)",
        "*".join(f"I(x + {k})" for k in range(40)),
    ],
)
def test_a_formula_past_a_limit_is_rejected(right):
    with pytest.raises(ols.OlseduError, match="the limit is"):
        ols.lm(f"y ~ {right}", DATA)


ATOMS = st.sampled_from(
    ["x", "z", "g", "ok", "y", ".", "0", "1", "2", "0.5", "1e300", "'b'", "TRUE", "NA", "Inf"]
)
OPERATORS = st.sampled_from([*"+-*/:^<&|", "==", "%in%", "%%", "%/%"])
CALLS = st.sampled_from(["", "-", "!", "I", "poly", "c", "quantile", *FUNCTIONS])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.tuples(inner, OPERATORS, inner).map("".join),
        st.builds("{}({})".format, CALLS, st.lists(inner, min_size=1, max_size=3).map(", ".join)),
    ),
    max_leaves=6,
)
TEMPLATES = st.sampled_from(["y ~ {}", "y ~ I({})", "{} ~ x"])


@settings(max_examples=300)
@given(st.text() | st.builds(str.format, TEMPLATES, EXPRESSIONS))
def test_any_text_gives_a_result_or_an_olsedu_error(formula):
    with contextlib.suppress(ols.OlseduError):
        fit = ols.lm(formula, DATA)
        assert fit.formula in repr(fit.summary()).replace("\n", " ")
        assert fit.interpret()
        assert len(fit.predict(DATA, "confidence")) == 36
        assert len(fit.steps()) > 4
