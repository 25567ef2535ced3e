"""A derivation is parsed in the default notation, and printed in the chosen one."""

import re

import pytest
from pypdf import PdfReader

import olsedu as ols
from olsedu.core import content
from olsedu.notation.loading import BUNDLED_NAMES

NAMES = list(content.list_bundled_files("derivation"))
X, Y = [1, 2, 3, 4], [2, 3, 5, 4]
TEACHER_SYMBOLS = """
intercept = "θ₀"
slope = "θ₁"
intercept_estimate = "w₀"
slope_estimate = "w₁"
intercept_trial = "c"
slope_trial = "q"
coefficients = "θ"
coefficients_estimate = "w"
coefficients_trial = "θ"
error = "k"
residual = "e_r"
total_squares = "SCT"
explained_squares = "SCE"
residual_squares = "SCR"
objective = "J"
x_squares = "SC_x"
expectation = "E{}"
variance = "D²()"
"""


@pytest.fixture
def teacher_notation(tmp_path):
    path = tmp_path / "course.toml"
    path.write_text(f"[symbols]{TEACHER_SYMBOLS}", encoding="utf-8")
    return path


def derive_source(tmp_path, notation, *statements, givens=()):
    path = tmp_path / "custom.py"
    header = ["from olsedu import Derivation", f"proof = Derivation('On β̂', *{givens!r})"]
    path.write_text("\n".join([*header, *statements]), encoding="utf-8")
    return ols.derive(path, notation=notation)


def list_lines(derivation):
    return [step.operands["line"] for step in derivation]


@pytest.mark.parametrize(
    ("notation", "name", "number", "expected"),
    [
        (None, "line", 4, "∂SSR/∂α = 0"),
        (None, "line", 9, "α̂ = ȳ − β̂ x̄"),
        (None, "matrix", 10, "β̂ = (X′X)⁻¹X′y"),
        (None, "best-linear-predictor", 18, "β = Cov(X, Y) / V[X]"),
        (None, "omitted-variable", 11, "β̂ = γ̂₁ + γ̂₂ δ̂"),
        ("wooldridge", "line", 1, "SSR(b₀, b₁) = Σ(yᵢ − b₀ − b₁ xᵢ)²"),
        ("wooldridge", "line", 9, "β̂₀ = ȳ − β̂₁ x̄"),
        ("wooldridge", "matrix", 1, "SSR(b) = (y − Xb)′(y − Xb)"),
        ("wooldridge", "gauss-markov", 6, "β̂₁ = β₁ + Σkᵢuᵢ"),
        ("wooldridge", "gauss-markov", 20, "Var(β̃₁) ≥ Var(β̂₁)"),
        ("wooldridge", "rescaling", 9, "Sww = q² SST_x"),
        ("stock-watson", "omitted-variable", 2, "Σvᵢ = 0"),
        ("stock-watson", "projection", 12, "X′û = 0"),
        ("kutner", "line", 4, "∂Q/∂β₀ = 0"),
        ("kutner", "line", 9, "b₀ = ȳ − b₁ x̄"),
        ("kutner", "matrix", 10, "b = (X′X)⁻¹X′y"),
        ("kutner", "gauss-markov", 9, "σ²{b₁} = σ² Σkᵢ²"),
        ("islr", "mean", 1, "RSS(c) = Σ(yᵢ − c)²"),
        ("intro", "gauss-markov", 8, "E(b₁) = β₁"),
    ],
)
def test_line_has_the_symbols_of_the_book(notation, name, number, expected):
    step = ols.derive(name, notation=notation).to_dict()["steps"][number - 1]
    assert step["operands"]["line"] == expected


@pytest.mark.parametrize(
    ("notation", "name", "expected"),
    [
        ("kutner", "line", "At the minimum, Q is level as β₀ changes."),
        ("kutner", "r-squared", "SSTO = SSR + SSE"),
        ("kutner", "best-linear-predictor", "σ²{X} > 0"),
        ("wooldridge", "r-squared", "SST = SSE + SSR"),
        ("wooldridge", "omitted-variable", "SST_x Szz − Sxz² > 0"),
        ("wooldridge", "matrix", "Differentiate by b,"),
        ("islr", "r-squared", "TSS = Σ(ŷᵢ − ȳ)² + RSS"),
    ],
)
def test_prose_has_the_symbols_of_the_book(notation, name, expected):
    assert expected in " ".join(repr(ols.derive(name, notation=notation)).split())


@pytest.mark.parametrize("name", NAMES)
def test_no_default_symbol_is_left_in_a_teachers_notation(name, teacher_notation):
    derivation = ols.derive(name, notation=teacher_notation)
    assert derivation.verify()
    text = repr(derivation) + " ".join(line.goal for line in derivation.lines)
    assert re.findall(r"[αβε]|\be[ᵢ ]|SSR|TSS|ESS|Sxx|[EV]\[", text) == []


def test_colliding_names_are_renamed_in_lines_and_prose(teacher_notation):
    derivation = ols.derive("gauss-markov", notation=teacher_notation)
    assert derivation.givens[0].startswith("The data come from yᵢ = θ₀ + θ₁ xᵢ + kᵢ,")
    assert list_lines(derivation)[5] == "w₁ = θ₁ + Σgᵢkᵢ"
    assert list_lines(derivation)[10] == "θ̃₁ = Σvᵢyᵢ"
    assert derivation[10].title.endswith("with fixed weights vᵢ.")
    assert derivation[16].title.endswith("Add and subtract gᵢ.")
    mean = ols.derive("mean", notation=teacher_notation)
    assert (mean[5].title, list_lines(mean)[5]) == (
        "Solve for v: it is the mean.",
        "v = Σyᵢ / n = ȳ",
    )


def test_values_and_keywords_do_not_depend_on_the_notation(teacher_notation):
    for numbers in ({}, {"q": 7}):
        default, translated = (
            ols.derive("rescaling", x=X, y=Y, notation=notation, **numbers)
            for notation in (None, teacher_notation)
        )
        assert [step.value for step in translated] == [step.value for step in default]
    followed = ols.derive("minimum", x=X, y=Y, notation="wooldridge")
    assert "b₀ = 1 and b₁ = 2" in followed.opening[-1]


def test_a_teachers_file_is_parsed_in_the_default_notation(tmp_path):
    derivation = derive_source(
        tmp_path,
        "kutner",
        "proof.let('Call it Q; it\\'s not s.', 'Q = sum(e_i^2)')",
        "proof.let('Halve Q to get s, unlike s_x.', 's = Q / 2')",
        "proof.rewrite('SSR is left over.', 'TSS = ESS + SSR')",
        "proof.differentiate('Differentiate by b.', 'dSSR/db = -2 sum(x_i (y_i - a - b x_i))')",
        givens=("E[V[β̂]] is a number, and β̂ is an estimate.",),
    )
    assert derivation.verify() and derivation.title == "On b₁"
    assert derivation.givens == ["E{σ²{b₁}} is a number, and b₁ is an estimate."]
    assert list_lines(derivation)[:3] == ["W = Σeᵢ²", "v = W / 2", "SSTO = SSR + SSE"]
    assert [step.title for step in derivation] == [
        "Call it W; it's not v.",
        "Halve W to get v, unlike s_x.",
        "SSE is left over.",
        "Differentiate by β₁.",
    ]


def test_the_split_is_no_tautology_where_the_explained_sum_is_a_difference(tmp_path):
    derivation = derive_source(
        tmp_path,
        "islr",
        "proof.rewrite('Split.', 'TSS = ESS + SSR')",
        "proof.rewrite('Name it.', 'ESS = sum((yhat_i - ybar)^2)')",
    )
    assert list_lines(derivation) == ["TSS = Σ(ŷᵢ − ȳ)² + RSS", "(TSS − RSS) = Σ(ŷᵢ − ȳ)²"]


def test_only_the_least_squares_solution_is_printed_as_an_estimate(tmp_path):
    through_origin = derive_source(
        tmp_path,
        None,
        "proof.suppose('Level.', 'd/db SSR(0, b) = 0')",
        "proof.solve('Solve for β.', 'b = sum(x_i y_i) / sum(x_i^2)')",
    )
    assert list_lines(through_origin)[1] == "β = Σxᵢyᵢ / Σxᵢ²"
    moments = derive_source(
        tmp_path,
        "kutner",
        "first = proof.suppose('First.', 'sum(y_i - a - b x_i) = 0')",
        "proof.suppose('Second.', 'sum(x_i (y_i - a - b x_i)) = 0')",
        "proof.solve('Solve for α.', 'a = ybar - b xbar', first)",
    )
    assert (moments[2].title, list_lines(moments)[2]) == ("Solve for b₀.", "b₀ = ȳ − b₁ x̄")


def test_the_opening_names_columns_by_their_labels():
    data = ols.set_labels(
        ols.dataset("mtcars"), {"wt": "Weight", "mpg": "β e SSR"}, units={"wt": "1,000 lb"}
    )
    opening = ols.derive("line", data, x="wt", y="mpg", notation="kutner").opening
    assert "Followed on 32 rows, where x is weight (1,000 lb) and y is β e SSR." in opening


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("rescaling", ["beta_new = q h Sxy / (q^2 Sxx)", "alpha_new = vbar - beta_new ubar"]),
        ("omitted-variable", ["u_i = y_i - alpha - beta x_i - gamma z_i", "delta = Sxz / Sxx"]),
    ],
)
def test_exercises_read_aliases(name, lines):
    exercise = ols.exercise(name)
    assert [exercise.submit(line).status for line in lines] == ["correct", "correct"]


def test_symbols_are_typeset_in_latex(teacher_notation):
    kutner = ols.derive("gauss-markov", notation="kutner")[8].work[0]
    assert kutner.latex.startswith(r"\sigma ^{2}\{b_{1}\} = ")
    teacher = ols.derive("residuals", notation=teacher_notation)
    assert teacher[0].work[0].latex.startswith("e_{ri} = y_{i} - w_{0}")
    assert r"\mathrm{SC}_{x}" in teacher[7].work[0].latex


def test_every_notation_compiles_to_pdf(tmp_path, teacher_notation):
    derivations = [
        ols.derive(name, notation=notation)
        for notation in (*BUNDLED_NAMES[1:], teacher_notation)
        for name in ("gauss-markov", "r-squared", "matrix")
    ]
    path = ols.Document("All", derivations).save(tmp_path / "all.pdf")
    text = "".join(page.extract_text() for page in PdfReader(path).pages)
    assert "SSTO" in text and "SCT" in text and "\\" not in text
