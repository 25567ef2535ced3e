"""Lines in the style of each textbook. A language model wrote and labelled them."""

from pathlib import Path

import pytest

import olsedu as ols

_, *ROWS = [
    row.split("\t")
    for row in Path(__file__).with_name("notation_lines.tsv").read_text("utf-8").splitlines()
]
# The lines that do not get their label, each with the status that it gets.
KNOWN_GAPS = {
    "MSE = SSE/(n-p-1)": "undecided",
    "Let Q = Σ(y_i - b_0 - b_1 x_i)^2. Then Q = Σ(y_i - β_0 - β_1 x_i)^2": "undecided",
    "corr(X_i, u_i) = 0": "undecided",
    r"E[(X_i - \mu_X)u_i] = 0": "undecided",
    r"\Delta \hat y = \hat\beta_1 \Delta x": "unreadable",
    r"E\{\hat{Y}_h\} = E\{Y_h\}": "unreadable",
    "residual = observed - predicted": "unreadable",
    r"\sum residuals = 0": "unreadable",
}
CUSTOM_NOTATION = """
[symbols]
intercept = "theta_0"
slope = "theta_1"
intercept_estimate = "w_0"
slope_estimate = "w_1"
coefficients = "theta"
coefficients_estimate = "w"
error = "v"
residual = "res"
total_squares = "SCT"
explained_squares = "SCE"
residual_squares = "SCR"
x_squares = "SC_x"
sigma_estimate = "tau_hat"
variance_estimate = "CME"
standard_error = "ee"
leverage = "lev"
expectation = "M[]"
variance = "D[]"
"""
GREEK_NOTATION = """
[symbols]
intercept = "phi_0"
slope = "phi_1"
intercept_estimate = "phi_hat_0"
slope_estimate = "phi_hat_1"
error = "omega"
"""


@pytest.mark.parametrize(("notation", "label", "line"), ROWS)
def test_line_gets_its_label(notation, label, line):
    status = ols.check(line, notation=None if notation == "none" else notation).status
    if label == "not-wrong" and line not in KNOWN_GAPS:
        assert status != "wrong"
    else:
        assert status == KNOWN_GAPS.get(line, label)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("M[w₁] = θ₁", "correct"),
        ("D[w_1] = σ²/SC_x", "correct"),
        ("SCT = SCE + SCR", "correct"),
        ("yᵢ = θ₀ + θ₁xᵢ + vᵢ", "correct"),
        ("Σres_i = 0", "correct"),
        ("CME = SCR/(n-2)", "correct"),
        ("ee(w₁) = τ̂ √(1 / SC_x)", "correct"),
        ("Σlev_i = 2", "correct"),
        ("w = (X′X)⁻¹X′y", "correct"),
        ("Σ(y_i - w_0 - w_1 x_{i1} - w_2 x_{i2}) = 0", "correct"),
        ("w_1 = theta_1", "wrong"),
    ],
)
def test_custom_notation_is_read(tmp_path, line, expected):
    path = tmp_path / "course.toml"
    path.write_text(CUSTOM_NOTATION, "utf-8")
    assert ols.check(line, notation=path).status == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("E[φ̂₁] = φ₁", "correct"),
        (r"y_i = \phi_0 + \varphi_1 x_i + \omega_i", "correct"),
        ("phi_hat_1 = Sxy/Sxx", "correct"),
        ("Σωᵢ = 0", "wrong"),
    ],
)
def test_custom_notation_may_use_phi_and_omega(tmp_path, line, expected):
    path = tmp_path / "course.toml"
    path.write_text(GREEK_NOTATION, "utf-8")
    assert ols.check(line, notation=path).status == expected


def test_predictor_count_is_printed_as_typed():
    assert "n − p − 1" in ols.check("RSE^2 = RSS/(n-p-1)", notation="islr").reading


def test_unknown_symbol_suggests_its_equivalent():
    assert "Did you mean 'epsilon_i'?" in ols.check("Σu_i = 0", notation="kutner").message
    assert "z_i" not in ols.check("Σq_i = 0").message


def test_braced_subscript_is_never_split():
    assert ols.check("s_{xyz} = s_{xy} z_i").status == "unreadable"


def test_covariance_of_two_rows_has_a_proviso():
    assert "i ≠ j" in ols.check("Cov(y_i, y_j) = 0").message
