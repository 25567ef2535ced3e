"""Exercises, worksheets and quizzes in each notation."""

import re
import zipfile

import pytest

import olsedu as ols
from olsedu.notation.loading import BUNDLED_NAMES
from olsedu.practice.attempt import Attempt
from olsedu.practice.calculation import Calculation
from olsedu.practice.catalogue import CALCULATIONS
from olsedu.practice.recipe import Part, Recipe

# The slope is a and the intercept is b, which is the reverse of the parts' aliases.
TEACHER_NOTATION = """
[symbols]
intercept = "theta_0"
slope = "theta_1"
intercept_trial = "theta_0"
slope_trial = "theta_1"
intercept_estimate = "b"
slope_estimate = "a"
coefficients = "theta"
coefficients_trial = "theta"
coefficients_estimate = "w"
residual = "d"
total_squares = "SCT"
explained_squares = "SCE"
residual_squares = "SCR"
x_squares = "SCX"
"""


@pytest.fixture
def teacher_path(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text(TEACHER_NOTATION)
    return path


def collect_text(exercise):
    """Return the question, the solution, and every hint, verdict and explanation of a mistake."""
    texts = [str(exercise), str(exercise.solution())]
    for part in exercise.parts:
        texts += [exercise.hint(part) for _ in range(3)]
        texts += [mistake.why for mistake, _ in exercise.wrong_values(part)]
        texts += [str(exercise.submit(value, part)) for value in (987654, exercise.answers[part])]
    return "\n".join(texts)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_a_notation_changes_no_number_or_part_name(name):
    expected = ols.exercise(name, 3)
    for notation in BUNDLED_NAMES:
        exercise = ols.exercise(name, 3, notation=notation)
        assert (exercise.given, exercise.answers) == (expected.given, expected.answers)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_no_default_symbol_remains(name, teacher_path):
    text = collect_text(ols.exercise(name, 3, notation=teacher_path))
    assert not re.findall(r"[αβ]|\b(?:e|TSS|ESS|SSR|Sxx|tss|ssr|sxx)\b", text)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_estimates_have_hats_in_the_default_notation(name):
    assert not re.findall("[αβ](?!\u0302)", collect_text(ols.exercise(name, 3)))


@pytest.mark.parametrize(
    ("name", "notation", "label", "part"),
    [
        ("line-by-hand", "kutner", "b1", "slope"),
        ("line-by-hand", "kutner", "b₀", "intercept"),
        ("line-by-hand", "kutner", "b_{1}", "slope"),
        ("line-by-hand", "wooldridge", "β̂₁", "slope"),
        ("line-by-hand", "wooldridge", "beta0hat", "intercept"),
        ("line-by-hand", "wooldridge", r"\hat{\beta}_1", "slope"),
        ("line-by-hand", "wooldridge", "SST_x", "sxx"),
        ("matrix-by-hand", "intro", "a", "intercept"),
        ("predict", "stock-watson", "û", "residual"),
        ("predict", "stock-watson", "u_hat", "residual"),
        ("r-squared-by-hand", "kutner", "SSE", "ssr"),
        ("r-squared-by-hand", "kutner", "ssr", "ssr"),
        ("r-squared-by-hand", "kutner", "SSTO", "tss"),
        ("r-squared-by-hand", "wooldridge", "SSR", "ssr"),
        ("r-squared-by-hand", None, "SSE", "ssr"),
        ("dummies", "kutner", "b2", "group_c"),
        ("dummies", "islr", "beta_hat_1", "group_b"),
        ("dummies", "intro", "B", "group_b"),
    ],
)
def test_a_symbol_labels_its_part(name, notation, label, part):
    attempt = Attempt(name, 3, "derive", notation)
    assert attempt.submit(f"{label} = {attempt.exercise.answers[part]}").status == "correct"
    assert set(attempt.exercise.parts) - set(attempt.exercise.remaining) == {part}


def test_a_teachers_symbol_takes_priority_over_an_alias(teacher_path):
    exercise = ols.exercise("line-by-hand", 7, notation=teacher_path)
    assert exercise.submit("a = 1.05").message == "a = Sxy / SCX = 1.05."
    assert exercise.submit("b = 4.6").status == "correct"


def test_latex_work_is_not_a_label():
    assert Attempt("line-by-hand", 7, "derive").submit(r"\frac{40}{5} = 8").status == "correct"


@pytest.mark.parametrize(
    ("notation", "label"), [("wooldridge", "SSE"), ("wooldridge", "sse"), ("kutner", "SSR")]
)
def test_the_explained_sum_does_not_label_the_residual_sum(notation, label):
    exercise = ols.exercise("r-squared-by-hand", 3, notation=notation)
    verdict = exercise.submit(f"{label} = {exercise.answers['ssr']}")
    assert verdict.status == "unreadable" and "explained sum of squares" in verdict.message
    assert "ssr" in exercise.remaining


def test_a_teachers_recipe_is_printed_as_written():
    part = Part("ess", "SST, or β", "Use e.", "SST", aliases=("ESS",))
    recipe = Recipe("Sums", "Find SST.", dict, {"ess": lambda w: 2}, [part], [], ols.Steps)
    exercise = Calculation("sums", 0, recipe, {"x": [1]}, "stock-watson")
    assert (exercise.prompt, exercise.part_descriptions) == ("Find SST.", {"ess": "SST, or β"})
    assert exercise.submit("ESS = 2").status == "correct"


def test_a_worksheet_and_its_key_follow_the_notation(tmp_path):
    names = ["r-squared-by-hand", "predict", "dummies"]
    sheet, key = ols.worksheet(names, tmp_path / "sheet.txt", notation="kutner")
    assert "SSE, the sum of squared residuals" in sheet.read_text()
    for expected in ("(c) SSE", "ŷ = b₀ + b₁ x", "b₂ − b₁"):
        assert expected in key.read_text()


def test_quizzes_follow_the_notation(tmp_path):
    (moodle,) = ols.worksheet("r-squared-by-hand", tmp_path / "q.xml", notation="wooldridge")
    assert "explained sum of squares, SSE." in moodle.read_text()
    (canvas,) = ols.worksheet("r-squared-by-hand", tmp_path / "q.zip", notation="islr")
    with zipfile.ZipFile(canvas) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert "Find RSS, the sum of squared residuals" in text
