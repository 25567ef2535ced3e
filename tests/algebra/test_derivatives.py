"""Derivatives as students write them, and the other lines of a second-order argument."""

import pytest

import olsedu as ols

HESSIAN = "[2n, 2Σx_i; 2Σx_i, 2Σx_i²]"
TRUE_LINES = [
    r"\frac{\partial e'e}{\partial \hat\beta} = -2X'y + 2X'X\hat\beta = 0",
    r"\frac{\partial y'y}{\partial \hat\beta} = 0",
    r"\frac{\partial^2 e'e}{\partial \hat\beta' \partial \hat\beta} = 2X'X",
    r"\frac{\partial SSR}{\partial \beta'} = -2y'X + 2\beta'X'X",
    r"\frac{\partial X\beta}{\partial \beta'} = X",
    r"\frac{\partial}{\partial \beta}(-2X'y + 2X'X\beta) = 2X'X",
    r"\frac{\partial^2}{\partial\alpha\partial\beta} SSR = 2 n \bar x",
    r"\frac{\partial}{\partial b}\sum (y_i - \hat y_i)^2 = -2\sum x_i(y_i - a - b x_i)",
    r"\frac{\partial \sum \epsilon_i^2}{\partial \beta} = -2\sum x_i(y_i - \alpha - \beta x_i)",
    "∂e'e/∂β = -2X'y + 2X'Xβ",
    "∂(Xβ)'/∂β = X'",
    "∂Σe_i²/∂b = -2Σx_i(y_i - a - b x_i)",
    "∂²Σe_i²/∂b² = 2Σx_i²",
    "∂e_i/∂b = -x_i",
    "d/db sum((e_i + yhat_i - a - b x_i)^2) = -2 sum(x_i (y_i - a - b x_i))",
    "SSR'(c) = -2 sum(y_i - c)",
    "SSR''(c) = 2n",
    f"H = {HESSIAN}",
    "det H = 4n Sxx > 0",
    "|H| > 0",
    "0 ≤ Σ((y_i - ȳ) - t(x_i - x̄))² = Syy - 2t Sxy + t² Sxx",
    "Var(tX + Y) = t^2 Var(X) + 2t Cov(X, Y) + Var(Y)",
    "∂²SSR/∂β∂β′ = 2X′X > 0",
    "Δ = 4Sxy² - 4 Sxx Syy ≤ 0",
]
FALSE_LINES = [
    "∂e'e/∂β = 2X'y - 2X'Xβ",
    "∂SSR/∂β' = -2X'y + 2X'Xβ",
    "∂(Xβ)/∂β' = X'",
    "∂Σe_i²/∂b = -2Σ(y_i - a - b x_i)",
    "∂Σε_i²/∂β = 2Σx_i ε_i",
    "∂²/∂α² SSR = n",
    "SSR''(c) = -2n",
    "H = [2n, 2Σx_i; 2Σx_i, 2(Σx_i)²]",
    "det(H) = 2n Sxx",
    "Syy - 2t Sxy - t² Sxx ≥ 0",
    "Σ((y_i - ȳ) - t(x_i - x̄))² = Syy - t Sxy + t² Sxx",
]


@pytest.mark.parametrize("line", TRUE_LINES)
def test_true_line_is_correct(line):
    assert ols.check(line, notation="default").status == "correct"


@pytest.mark.parametrize("line", FALSE_LINES)
def test_false_line_is_wrong(line):
    assert ols.check(line, notation="default").status == "wrong"


@pytest.mark.parametrize("line", ["∂(Xβ)/∂β = X", "∂(Xβ)/∂β = X'"])
def test_derivative_that_depends_on_the_layout_is_undecided(line):
    verdict = ols.check(line)
    assert verdict.status == "undecided"
    assert "Books differ" in verdict.message


@pytest.mark.parametrize("line", ["d/db = 1", "SSR'(a, b) = 0", "sqrt d/db = 1"])
def test_incomplete_derivative_is_unreadable(line):
    assert ols.check(line).status == "unreadable"


@pytest.mark.parametrize("line", ["X'X < 0", "X'X > 2X'X", "X'X ≥ I", "X'y y'X > 0"])
def test_matrix_that_need_not_be_positive_definite_is_not_proved_so(line):
    assert ols.check(line).status == "undecided"


def test_singular_h_is_still_the_hat_matrix():
    assert ols.check("det(H) = 0").status != "wrong"


def test_every_line_of_a_complete_script_is_true(shared):
    paths = sorted((shared / "proofs").glob("*--complete--*.txt"))
    assert paths
    for path in paths:
        name, notation, *_ = path.stem.split("--")
        exercise = ols.exercise(name, notation=None if notation == "none" else notation)
        for line in path.read_text("utf-8").splitlines():
            assert exercise.submit(line).status in ("correct", "prose"), (path.name, line)
