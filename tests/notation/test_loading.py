from pathlib import Path

import pytest

import olsedu as ols
from olsedu.notation.loading import BUNDLED_NAMES, MAX_FILE_BYTES, load_notation
from olsedu.notation.roles import CoefficientUse, Role

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]


@pytest.fixture
def write_notation(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "course.toml"
        path.write_text(text, encoding=encoding)
        return path

    return write


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("default", "α̂ β̂ ε e TSS ESS SSR"),
        ("wooldridge", "β̂₀ β̂₁ u û SST SSE SSR"),
        ("stock-watson", "β̂₀ β̂₁ u û TSS ESS SSR"),
        ("kutner", "b₀ b₁ ε e SSTO SSR SSE"),
        ("islr", "β̂₀ β̂₁ ε e TSS (TSS − RSS) RSS"),
        ("intro", "b₀ b₁ ε e SST SSR SSE"),
    ],
)
def test_each_bundled_notation_has_its_textbook_symbols(name, expected):
    notation = load_notation(name)
    assert set(notation.symbols) == set(Role)
    translated = notation.translate_text("α̂ β̂ ε e TSS ESS SSR")
    assert translated == expected


def test_trial_values_differ_from_parameters():
    wooldridge = load_notation("wooldridge")
    assert wooldridge.translate_text("α + β x") == "β₀ + β₁ x"
    assert wooldridge.translate_text("SSR(α, β)", CoefficientUse.TRIAL) == "SSR(b₀, b₁)"


def test_an_interpolated_name_is_not_translated():
    name = "SSR"
    assert load_notation("kutner").translate_text(t"SSR of {name}") == "SSE of SSR"


def test_an_unknown_notation_lists_the_known_ones():
    with pytest.raises(ols.OlseduError) as raised:
        ols.fit_line(X, Y, notation="woolridge")
    assert all(name in str(raised.value) for name in BUNDLED_NAMES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_extends_a_bundled_notation(write_notation, encoding):
    text = 'extends = "kutner"\n[symbols]\nslope_estimate = "m"\nresidual_squares = "SSRes"'
    fit = ols.fit_line(X, Y, notation=write_notation(text, encoding))
    assert "b₀ = ȳ − m x̄" in repr(fit.steps())
    assert "R² = 1 − SSRes / SSTO" in repr(fit.steps("r_squared"))


@pytest.mark.parametrize(
    "spelling",
    ["γ̂₁", "gamma_hat_1", "gamma1_hat", "gamma_1_hat", r"\hat\gamma_1", r"\hat{\gamma}_{1}"],
)
def test_a_symbol_can_be_typed_in_ascii(write_notation, spelling):
    notation = load_notation(write_notation(f"[symbols]\nslope_estimate = '{spelling}'"))
    assert notation.get_symbol(Role.SLOPE_ESTIMATE) == "γ̂₁"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[symbols]\nslop = 'm'", "'slop'.*slope"),
        ("symbol = 1", "'symbol'.*symbols"),
        ("symbols = 1", "symbols must be a table"),
        ("extends = 'greene'", "extends must be .*kutner"),
        ("extends = ['kutner']", "extends must be"),
        ("format = 2", "format must be 1"),
        ("title = 3", "title must be text"),
        ("[symbols]\nslope = 3", "symbols.slope must be"),
        ("[symbols]\nslope = []", "symbols.slope must be"),
        ("[symbols]\nslope = '\\input{a}'", "symbols.slope must be"),
        ("[symbols]\nslope = '<b>'", "symbols.slope must be"),
        ("[symbols]\nslope = '__import__(1)'", "symbols.slope must be"),
        ("[symbols]\nslope = 'x'", "symbols.slope cannot be"),
        ("[symbols]\nvariance = 'Var'", "symbols.variance must be"),
        ("[symbols]\nexplained_squares = 'SSR'", "explained_squares and symbols.residual_squares"),
        ("[options]\nstandard_error_may_use_sigma = 1", "options.standard_error_may_use_sigma"),
        ("import os", "not valid TOML.*line 1"),
        ("#" * (MAX_FILE_BYTES + 1), "bytes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_names_the_key_at_fault(write_notation, text, message):
    with pytest.raises(ols.OlseduError, match=f"course.toml.*{message}"):
        load_notation(write_notation(text))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ols.OlseduError, match=r"absent\.toml.*No such file"):
        load_notation(tmp_path / "absent.toml")


def test_the_manual_has_every_symbol_of_every_notation():
    page = (Path(__file__).parents[2] / "docs/notation.md").read_text(encoding="utf-8")
    for role in Role:
        cells = (", ".join(load_notation(name).symbols[role]) for name in BUNDLED_NAMES)
        assert f"| `{role}` | {' | '.join(cells)} |" in page
