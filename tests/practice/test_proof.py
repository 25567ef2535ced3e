import csv

import pytest

import olsedu as ols
from olsedu.algebra.checking.diagnosis import DETECTORS
from olsedu.algebra.syntax.printer import to_text
from olsedu.core import content
from olsedu.core.mistakes import DERIVATION, INJECTED, MistakeId
from olsedu.practice.class_report import grade_files
from olsedu.practice.false_lines import INJECTED_REWRITES
from olsedu.practice.proof_forms import create_proof_exercise
from olsedu.practice.proof_grader import load_grader

NAMES = list(content.list_bundled_files("derivation"))
ALPHA_EQUATION, BETA_EQUATION = (
    "-2*sum(y_i - alpha - beta*x_i) = 0",
    "-2*sum(x_i*(y_i - alpha - beta*x_i)) = 0",
)
SUBSTITUTED = "sum(x_i (y_i - ybar)) - beta sum(x_i (x_i - xbar)) = 0"
ALPHA, BETA = "alpha = ybar - beta*xbar", "beta = Sxy/Sxx"


def submit_lines(name, *lines):
    exercise = create_proof_exercise(name)
    for line in lines:
        verdict = exercise.submit(line)
        assert verdict, verdict
    return exercise


@pytest.mark.parametrize("name", NAMES)
def test_model_solution_completes_the_exercise(name):
    assert submit_lines(name, *(step.work[0].latex for step in submit_lines(name).solution())).done


@pytest.mark.parametrize("name", NAMES)
def test_restating_goals_is_incomplete_and_hints_complete_it(name):
    statements = [line.chain for line in load_grader(name).theory.premises] + [
        g.statement for g in load_grader(name).theory.goals
    ]
    exercise = submit_lines(
        name,
        "0 = 0",
        "n + 1 = 1 + n" if "predictor" not in name else "c = c",
        *map(to_text, statements * 2),
    )
    assert not exercise.done
    for _ in range(20):
        if not exercise.done:
            hints = [exercise.hint() for _ in range(3)]
            assert len(set(hints)) == 3 and exercise.submit(hints[-1].removeprefix("Write: "))
    assert exercise.done


ROUTES = [
    ("line", ALPHA_EQUATION, BETA_EQUATION, ALPHA, SUBSTITUTED, BETA),
    (
        "line",
        BETA_EQUATION,
        ALPHA_EQUATION,
        "sum((x_i - xbar)(y_i - alpha - beta x_i)) = 0",
        "Sxy - beta Sxx = 0",
        BETA,
        "alpha = ybar - (Sxy/Sxx)*xbar",
    ),
    (
        "line",
        "sum(e_i) = 0",
        "sum(x_i e_i) = 0",
        r"\hat\beta_0 = \bar y - \hat\beta_1 \bar x",
        r"\sum x_i (y_i - \bar y) = \hat\beta_1 \sum x_i (x_i - \bar x)",
        r"\hat\beta_1 = S_{xy}/S_{xx}",
    ),
    (
        "line",
        "dSSR/dalpha = -2 sum(y_i - alpha - beta x_i) = 0 => " + ALPHA,
        "sum(x_i ((y_i - ybar) - beta (x_i - xbar))) = 0",
        "so " + BETA,
    ),
    (
        "line",
        "SSR = sum(((y_i - ybar) - beta (x_i - xbar))^2) + n (ybar - alpha - beta xbar)^2",
        "= Syy - Sxy^2/Sxx + Sxx (beta - Sxy/Sxx)^2 + n (ybar - alpha - beta xbar)^2",
        ALPHA,
        BETA,
    ),
    ("mean", "sum((y_i - c)^2) = Syy + n*(ybar - c)^2", "c = ybar"),
    ("mean", "-2*sum(y_i - c) = 0", "c = mean(y)"),
    (
        "deviations",
        "sum(x_i - xbar) = sum(x_i) - n*xbar = 0",
        "sum((x_i - xbar)^2) = sum(x_i (x_i - xbar)) = sum(x_i^2) - n xbar^2",
        "Sxy = sum(x_i (y_i - ybar))",
        "= sum(x_i y_i) - n xbar ybar",
    ),
    (
        "residuals",
        "sum(y_i - yhat_i) = n ybar - n alpha_hat - n beta_hat xbar = 0",
        "sum(x_i e_i) = Sxy - beta_hat Sxx = 0",
        "sum(e_i yhat_i) = alpha_hat sum(e_i) + beta_hat sum(x_i e_i) = 0",
    ),
    (
        "correlation",
        "r = Sxy/((n - 1) s_x s_y) = Sxy/sqrt(Sxx Syy)",
        "Sxy^2 <= Sxx Syy",
        "|r| <= 1",
    ),
    (
        "minimum",
        "sum(e_i (yhat_i - a - b x_i)) = 0",
        "SSR(a, b) = sum(e_i^2) + sum((yhat_i - a - b x_i)^2)",
        ">= sum(e_i^2)",
    ),
    ("matrix", "X'(y - X b) = 0", "b = (X^T X)^{-1} X^T y"),
    ("matrix", "-2X'y + 2X'X beta_hat = 0", "beta_hat = (X'X)^-1 X'y"),
    (
        "projection",
        "H' = (X(X'X)^-1X')' = X(X'X)^-1X' = H",
        "H^2 = X (X'X)^-1 X'X (X'X)^-1 X' = H",
        "X'e = X'y - X'X beta_hat = 0",
    ),
]


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route[0])
def test_alternative_proof_completes_at_its_last_line(route):
    exercise = submit_lines(*route[:-1])
    assert not exercise.done
    assert exercise.submit(route[-1]) and exercise.done


@pytest.mark.parametrize(
    "lines",
    [
        [ALPHA, BETA, "beta = cov(x, y)/var(x)", "beta = beta_hat", "alpha + beta xbar = ybar"],
        [ALPHA_EQUATION, "sum(y_i - alpha - beta*x_i) = 0", ALPHA, BETA],
        [ALPHA_EQUATION, BETA_EQUATION, ALPHA, BETA],
        [ALPHA_EQUATION, BETA_EQUATION, ALPHA, "beta Sxx = Sxy", BETA],
        [ALPHA_EQUATION, BETA_EQUATION, "alpha = alpha_hat", "beta = beta_hat"],
        ["sum(y_i) = n ybar", "Sxy = sum(x_i y_i) - n xbar ybar", ALPHA, BETA],
    ],
)
def test_a_stage_cannot_be_skipped(lines):
    assert not submit_lines("line", *lines).done


@pytest.mark.parametrize(
    ("name", "line", "mistake"),
    [
        ("line", "sum(y_i) - alpha - beta*sum(x_i) = 0", "sum-of-constant"),
        ("line", "alpha = sum(y_i) - beta*sum(x_i)", "sum-of-constant"),
        ("line", "dSSR/dalpha = 2*sum(y_i - alpha - beta*x_i)", "chain-rule-sign"),
        ("line", "dSSR/dbeta = -2*sum(y_i - alpha - beta*x_i) = 0", "chain-rule-factor"),
        ("line", "dSSR/dbeta_hat = 2*sum(x_i*e_i)", "chain-rule-sign"),
        ("line", "sum(x_i)*sum(y_i) - alpha*sum(x_i) - beta*sum(x_i^2) = 0", "product-of-sums"),
        ("line", "sum(x_i*y_i) = alpha*sum(x_i) + beta*sum(x_i)^2", "square-of-sum"),
        ("line", "beta = sum(y_i - ybar)/sum(x_i - xbar)", "cancelled-across-sums"),
        ("line", "beta = Sxy/Syy", "x-on-y"),
        ("line", "beta = ybar - alpha*xbar", "swapped-slope-intercept"),
        ("line", "beta = sum(x_i*y_i)/sum(x_i^2)", "no-column-of-ones"),
        ("line", "alpha = ybar + beta*xbar", None),
        ("mean", "sum((y_i - c)^2) = Syy + (ybar - c)^2", "sum-of-constant"),
        ("correlation", "r = sum(zx_i*zy_i)/n", "n-versus-n-minus-1"),
        ("residuals", "e_i = yhat_i - y_i", "residual-sign"),
        ("matrix", "beta = X^-1 y", "inverse-of-x"),
        ("matrix", "beta = X'y (X'X)^-1", "reversed-product"),
    ],
)
def test_mistake_is_diagnosed(name, line, mistake):
    verdict = submit_lines(name).submit(line)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)


def test_wrong_or_unreadable_line_preserves_progress():
    exercise = submit_lines("deviations", "sum(x_i - xbar) = sum(x_i) - sum(xbar)")
    assert exercise.submit("= sum(x_i) - xbar").status == "wrong"
    assert exercise.submit("= sum(x_i").status == "unreadable"
    assert "You have shown" in exercise.submit("= 0").message


def test_hints_start_from_where_the_student_is():
    exercise = submit_lines("line", ALPHA_EQUATION, ALPHA, BETA_EQUATION)
    start_hint, detail, line = (exercise.hint() for _ in range(3))
    assert "slope" in start_hint and "your line 3" in start_hint and "Put in α̂" in start_hint
    assert detail.endswith("= …")
    assert line == "Write: Σxᵢ(yᵢ − ȳ + β̂ x̄ − β̂ xᵢ) = 0"
    assert "ȳ − β̂ x̄" not in repr(submit_lines("line"))


def test_every_registered_algebra_mistake_has_a_rewrite():
    diagnosed = {detector.mistake for detector in DETECTORS}
    assert diagnosed == {mistake for mistake in MistakeId if DERIVATION in mistake.scope}
    assert set(INJECTED_REWRITES) == {mistake for mistake in MistakeId if INJECTED in mistake.scope}


def test_a_teachers_file_becomes_an_exercise(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from olsedu import Derivation\nproof = Derivation('Mine')\n"
        "proof.rewrite('Split.', 'sum(x_i + c) = sum(x_i) + sum(c)')\n"
        "proof.rewrite('Count.', '= n (xbar + c)')\n"
    )
    exercise = create_proof_exercise(path)
    assert exercise.submit("sum(x_i + c) = n (xbar + c)") and not exercise.done
    assert exercise.submit("sum(x_i + c) = sum(x_i) + n c") and exercise.done
    with pytest.raises(ols.OlseduError, match="Did you mean 'fill'"):
        create_proof_exercise(path, form="fil")


def test_grading_continues_after_an_unreadable_file(cli, tmp_path):
    good = f"# mine\n1. {ALPHA_EQUATION}\n\n{BETA_EQUATION}\nα = ȳ − βx̄\n{SUBSTITUTED}\n{BETA}\n"
    (tmp_path / "good.txt").write_text(good, encoding="utf-16")
    (tmp_path / "poor.txt").write_text("beta = Sxy/Syy\n<script>\x1b[2J\n")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\0\0\0")
    names = ["photo.png", "good.txt", "absent.txt", "poor.txt"]
    result = cli("check", "line", *names, "-o", "marks.csv")
    assert result.returncode == 1 and "photo.png and absent.txt" in result.stderr
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [row["complete"] for row in rows] == ["not read", "yes", "not read", "no"]
    assert [rows[3][key] for key in ("wrong", "unreadable", "mistakes")] == ["1", "1", "x-on-y"]
    marks = grade_files("line", [tmp_path / "poor.txt"])
    assert "Line 1: ✗" in repr(marks) and "\x1b" not in repr(marks)
    assert "<script>" not in marks.to_html()
    assert "also the input" in cli("check", "line", "good.txt", "-o", "good.txt").stderr
