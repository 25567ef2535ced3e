from fractions import Fraction

import pytest

import olsedu as ols
from olsedu.core import content

NAMES = list(content.list_bundled_files("derivation"))
X, Y = [1, 2, 3, 4], [2, 3, 5, 4]


@pytest.mark.parametrize("name", NAMES)
def test_every_line_can_be_followed_with_numbers(name):
    data = {
        "x": [0, 1, 1, 0, 1] if name == "group-means" else [1, 1, 2, 4, 7.5],
        "y": [2, 3, 5, 4, 9],
        "z": [1, 0, 3, 2, 2],
    }
    for step in ols.derive(name, data):
        assert step.value is not None and "Here" in step.work[1].text


def test_the_values_are_those_of_the_data():
    line = ols.derive("line", x=X, y=Y)
    assert (line[8].value, line[13].value) == (Fraction(3, 2), Fraction(4, 5))
    assert ols.derive("line", x=X, y=Y, alpha=0, beta=1)[0].value == 6
    assert ols.derive("matrix", x=X, y=Y)[-1].value == [Fraction(3, 2), Fraction(4, 5)]
    assert "5 = 30 − 4 × 2.5²" in repr(ols.derive("deviations", x=X, y=Y))
    cars = ols.derive("correlation", ols.dataset("mtcars"), x="wt", y="mpg")
    assert cars[2].value == pytest.approx(-0.8676593765)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-(xbar - ybar) = ybar - xbar", "−(2.5 − 3.5) = 3.5 − 2.5 = 1"),
        ("|xbar - ybar|^3 = |ybar - xbar|^3", "|2.5 − 3.5|³ = |3.5 − 2.5|³ = 1"),
        ("Sxy^-1 = 1/Sxy", "4⁻¹ = 1 / 4 = 0.25"),
        ("(Sxx^2)^2 = Sxx^4", "(5²)² = 5⁴ = 625"),
        ("Sxy^(3/2) = Sxy sqrt(Sxy)", "(√4)³ = 4√4 = 8"),
        ("Sxy / 3 = Sxy / (n - 1)", "4 / 3 = 4 / (4 − 1) ≈ 1.33333"),
    ],
)
def test_each_operator_prints_with_numbers(line, expected):
    derivation = ols.Derivation("Operators")
    derivation.rewrite("Rewrite.", line)
    assert derivation.follow(x=X, y=Y)[0].work[1].text == f"Here: {expected}"


def test_a_leading_minus_is_not_typeset_as_a_subtraction():
    math = ols.derive("correlation", x=X, y=Y)[-1].work[1]
    assert "{-}1" in math.latex and 'class("normal", −) 1' in math.typst


def test_missing_rows_are_dropped_and_counted():
    followed = ols.derive("line", x=[*X, None], y=[*Y, 1.0])
    assert followed[13].value == Fraction(4, 5) and "missing value: 1 row" in followed.opening[2]


@pytest.mark.parametrize(
    ("name", "values", "expected_message"),
    [
        ("line", {"x": X}, "needs x and y"),
        ("line", {"x": X, "y": Y[:3]}, "4 values but y has 3"),
        ("line", {"x": [1, 1, 1, 1], "y": Y}, "two different values"),
        ("line", {"x": [1, 2, 3, float("inf")], "y": Y}, "finite numbers"),
        ("line", {"x": list("abcd"), "y": Y}, "finite numbers"),
        ("line", {"x": X, "y": Y, "betta": 1}, "Did you mean 'beta'"),
        ("line", {"x": range(20_000), "y": range(20_000)}, "limit is 10,000"),
        ("line", {"data": {"wt": X, "mpg": Y}, "x": "wtt", "y": "mpg"}, "Did you mean 'wt'"),
        ("group-means", {"x": X, "y": Y}, "assumes xᵢ² = xᵢ"),
        ("lime", {}, "Did you mean 'line'"),
    ],
)
def test_invalid_data_is_rejected(name, values, expected_message):
    with pytest.raises(ols.OlseduError, match=expected_message):
        ols.derive(name, **values)
