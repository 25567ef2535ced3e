import csv
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsedu as ols


def read_lines(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def test_shared_lines_get_expected_status(shared):
    lines = read_lines(shared / "lines.tsv")
    assert len(lines) > 30
    assert [[ols.check(line).status, line] for _, line in lines] == lines


@pytest.mark.parametrize(("status", "line"), read_lines(Path(__file__).with_name("more_lines.tsv")))
def test_lines_as_students_type_them(status, line):
    verdict = ols.check(line)
    assert verdict.status == status, verdict
    assert bool(verdict) == (status == "correct")
    if verdict.reading:  # the printed reading must parse to an equivalent line
        assert ols.check(verdict.reading).status == status


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("sum(x_i)^2", "(Σxᵢ)²"),
        ("sum(x_i - xbar)^2", "Σ(xᵢ − x̄)²"),
        ("sum (x_i)(y_i)", "Σxᵢyᵢ"),
        ("sum(y_i)*x_i", "(Σyᵢ)xᵢ"),
        ("1/n sum(x_i)", "(1 / n) Σxᵢ"),
        ("Σ x_i / y_i", "Σ(xᵢ / yᵢ)"),
        ("Σ x_i + c", "Σxᵢ + c"),
        ("beta(x_i - xbar)", "β(xᵢ − x̄)"),
        ("-xbar + x_i", "−x̄ + xᵢ"),
        ("-2^2", "−2²"),
    ],
)
def test_reading_shows_operator_scope(line, reading):
    assert ols.check(f"{line} = 7").reading == f"{reading} = 7"


def test_wrong_verdict_reports_link_and_counterexample():
    message = ols.check("Sxx = sum((x_i - xbar)^2) = sum(x_i^2) = sum(x_i x_i)").message
    assert "link 2 of 3" in message
    assert "x = (1, 2, 6), the left side is 14 and the right side is 41" in message


def test_nearly_equal_sides_print_with_more_digits():
    message = ols.check("sqrt(2) = 1.41421356237").message
    assert "1.41421 and" not in message and "1.41421356237" in message


def test_possibly_zero_divisor_is_a_proviso():
    assert "provided that x̄ ≠ 0" in ols.check("(ybar - alpha_hat)/xbar = beta_hat").message
    assert "provided" not in ols.check("Sxy/Sxx = r s_y/s_x").message


def test_the_nearest_name_is_suggested():
    assert "'xbar'" in ols.check("sum(x_i - xbarr) = 0").message


@pytest.mark.parametrize(
    ("line", "mistake"),
    [
        ("s_x = sqrt(Sxx/n)", "n-versus-n-minus-1"),
        ("xbar = sum(x_i)/(n - 1)", "n-versus-n-minus-1"),
        ("Sxx = sum(x_i^2) - sum(x_i^2)/n", "square-of-sum"),
        ("Sxy = sum(x_i)*sum(y_i) - n*xbar*ybar", "product-of-sums"),
        ("sum(y_i - alpha) = sum(y_i) - alpha", "sum-of-constant"),
        ("dSSR/dalpha = 2*sum(y_i - alpha - beta*x_i)", "chain-rule-sign"),
        ("dSSR/dbeta = -2*sum(y_i - alpha - beta*x_i)", "chain-rule-factor"),
        ("sum(x_i*y_i) = x_i*sum(y_i)", "taken-out-of-sum"),
        ("sum(x_i*y_i)/sum(x_i^2) = sum(y_i)/sum(x_i)", "cancelled-across-sums"),
        ("beta_hat = sum(y_i - ybar)/sum(x_i - xbar)", "cancelled-across-sums"),
        ("e_i = yhat_i - y_i", "residual-sign"),
        ("beta_hat = Sxy/Syy", "x-on-y"),
        ("alpha_hat = Sxy/Sxx", "swapped-slope-intercept"),
        ("yhat_i = beta_hat + alpha_hat*x_i", "swapped-slope-intercept"),
        ("beta_hat = sum(x_i*y_i)/sum(x_i^2)", "no-column-of-ones"),
        ("X'X = sum(x_i^2)", "no-column-of-ones"),
        ("(X'X)^-1 X'y = X^-1 y", "inverse-of-x"),
        ("beta_hat = X'y (X'X)^-1", "reversed-product"),
        ("(AB)' = A'B'", "reversed-product"),
        ("beta_hat = 7*Sxy", None),
        ("sum(y_i*e_i) = 0", None),
        ("alpha_hat = ybar + beta_hat*xbar", None),
    ],
)
def test_mistake_is_diagnosed(line, mistake):
    verdict = ols.check(line)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


@pytest.mark.parametrize(
    "line",
    [
        "9^9^9^9 = 1",
        "((x_i^50)^50)^50 = 1",
        "(" * 400 + "1" + ")" * 400 + " = 1",
        "√" * 900 + "2 = 1",
        "1/" * 400 + "1 = 1",
        "1 + " * 1000 + "1 = 1",
        "1e999999 = 1",
        "(10^300)^1000 = 1",
        "(x + y + z + a + b + c)^50 = (a + b + c + x + y + z)^50",
        "(A + B)^50 = (B + A)^50",
        "var(" * 30 + "x" + ")" * 30 + " = 1",
    ],
    ids=lambda line: line[:20],
)
def test_oversized_line_is_rejected_with_its_limit(line):
    verdict = ols.check(line)
    assert verdict.status in ("unreadable", "undecided") and "limit" in verdict.message


def test_text_is_never_executed(tmp_path):
    marker = tmp_path / "ran"
    assert ols.check(f"open({str(marker)!r}, 'w') = 1").status == "unreadable"
    assert not marker.exists()


def test_non_string_line_is_rejected():
    with pytest.raises(ols.OlseduError, match="as text"):
        ols.check(3)


TOKENS = r"""x_i y X H e beta beta_hat a n 0 2 sum Σ E V sqrt SSR d/dbeta \frac \bar { } ( ) [ ]
| ' ^ + - * / , ; _ = = >= ² ̂"""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_text_gets_a_verdict(line):
    assert ols.check(f"{line} = 1").message


@pytest.mark.parametrize(
    ("line", "status", "message_prefix"),
    [
        ("b1 = Sxy/Sxx", "wrong", "It needs hats"),
        ("R^2 = SSR/SST", "wrong", "Here SSR sums the squared residuals"),
        ("sum(z^2) = n - 1", "wrong", "Here z is a second predictor"),
        ("R^2 = 1 - SSE/SST", "unreadable", "Books differ on SSE"),
        ("beta-hat_beta = beta - beta_hat", "correct", "Proved"),
        ("intercept = y-bar - slope * x-bar", "correct", "Proved"),
    ],
)
def test_other_notations_are_parsed_or_explained(line, status, message_prefix):
    verdict = ols.check(line, "default")
    assert verdict.status == status and verdict.message.startswith(message_prefix)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("zx_i^2 <= (n - 1)^2 / n", "correct"),
        ("n (x_i - xbar)^2 < (n - 1) Sxx", "wrong"),
        ("h_i < 1", "wrong"),
        ("r = ±R2", "wrong"),
        ("A = ±A'", "unreadable"),
    ],
)
def test_bound_on_one_row_and_equality_up_to_sign(line, expected):
    assert ols.check(line, notation="default").status == expected
