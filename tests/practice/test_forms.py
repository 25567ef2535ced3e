"""The forms "fill", "error" and "order"."""

import zipfile
from itertools import permutations

import pytest

import olsedu as ols
from olsedu.algebra.syntax.printer import to_text
from olsedu.core import content
from olsedu.practice.bridging import has_unique_shape
from olsedu.practice.line_dependencies import compute_dependencies
from olsedu.practice.proof_gaps import FillInExercise
from olsedu.practice.proof_grader import load_grader

NAMES = list(content.list_bundled_files("derivation"))


def create_fill(name, number):
    return FillInExercise(load_grader(name), name, 0, {"number": number})


def find_order(name, number):
    """Return an "order" exercise that has the line with `number`, and its labels by number."""
    for exercise in map(ols.exercise(name, form="order").with_seed, range(30)):
        labels = {each.line.number: each.label for each in exercise.true_lines}
        if number in labels:
            return exercise, labels
    raise AssertionError(f"No seed selects line {number}.")


def check_gaps(grader, name):
    lines = grader.derivation.lines
    for missing in lines[::-5]:
        if missing.is_premise or not has_unique_shape(missing, lines):
            continue
        exercise = create_fill(name, missing.number)
        goal = next((line for line in lines[missing.number :] if line.goal), None)
        verdict = exercise.submit(grader.format_text((goal or lines[missing.number - 2]).chain))
        assert verdict and verdict.justified is False, missing.number
        assert exercise.submit(grader.format_text(missing.chain)).justified and exercise.done


def check_order(name):
    exercise = ols.exercise(name, 0, "order")
    labels = [each.label for each in exercise.true_lines]
    assert 3 <= len(labels) <= 8
    assert exercise.false_line.refutation.status == "wrong"
    for order in (sorted(labels), labels[::-1], [*labels, exercise.false_label]):
        assert exercise.submit(" ".join(order)).status == "wrong" and not exercise.done
    assert exercise.submit(" ".join(labels)) and exercise.done


@pytest.mark.parametrize("name", ["deviations", "correlation", "matrix-line"])
def test_the_printed_solution_corrects_the_error(name):
    exercise = ols.exercise(name, 0, "error")
    (step,) = exercise.solution()
    assert step.work[0] not in [each.work[0] for each in exercise.question()[-1]]
    assert exercise.submit(step.work[0].latex) and exercise.done


@pytest.mark.parametrize("name", NAMES)
def test_fill_and_order_accept_the_solution_and_no_near_miss(name):
    check_gaps(load_grader(name), name)
    check_order(name)


@pytest.mark.parametrize(
    ("name", "number", "answer"),
    [
        ("line", 2, "dSSR/dalpha = -2 (sum(y_i) - n alpha - beta sum(x_i))"),
        ("line", 6, "-2 sum(y - a - b x) = 0"),
        ("line", 7, "sum(y_i) = n alpha + beta sum(x_i)"),
        ("line", 7, "n ybar - n alpha - n beta xbar = 0"),
        ("line", 7, "sum(y_i - alpha) - beta sum(x_i) = 0"),
        ("line", 11, "sum(x_i (y_i - (ybar - beta xbar) - beta x_i)) = 0"),
        ("line", 11, "sum(x_i y_i - x_i ybar + beta xbar x_i - beta x_i^2) = 0"),
        ("line", 13, "sum(x_i (y_i - ybar)) = beta_hat sum(x_i (x_i - xbar))"),
        ("line", 18, "beta = sum((x_i - xbar)(y_i - ybar)) / sum((x_i - xbar)^2)"),
        ("deviations", 3, "sum(x_i) - n xbar"),
        ("deviations", 3, "sum(x_i) - sum(xbar) = sum(x_i) - xbar n"),
        ("deviations", 7, "= sum(x_i x_i - xbar x_i - x_i xbar + xbar xbar)"),
        ("deviations", 7, "Sxx = sum(x_i^2) - sum(2 xbar x_i) + sum(xbar^2)"),
        ("deviations", 8, "Sxx = sum(x_i^2) - sum(2 xbar x_i) + sum(xbar^2)"),
        ("deviations", 8, "Sxx = sum(x_i^2 - 2 xbar x_i) + n xbar^2"),
        ("deviations", 12, "Sxy = sum(x_i (y_i - ybar) - xbar (y_i - ybar))"),
        ("correlation", 4, "r = sum(((x_i - xbar) / s_x) zy_i) / (n - 1)"),
        ("correlation", 7, "r = Sxy / (sqrt(Sxx) sqrt(Syy))"),
        ("correlation", 12, "r <= 1"),
        ("correlation", 15, "|r| <= 1"),
        (
            "mean",
            9,
            "SSR(c) = sum((y_i - ybar)^2) + 2 (ybar - c)(sum(y_i) - n ybar) + n (ybar - c)^2",
        ),
        ("matrix", 5, "dSSR/dbeta = -2 X'(y - X beta)"),
        ("matrix", 2, "SSR(beta) = y'(y - X beta) - (X beta)'(y - X beta)"),
        ("residuals", 11, "sum(yhat_i e_i) = sum(alpha_hat e_i + beta_hat x_i e_i)"),
        ("best-linear-predictor", 14, "E[X Y] = alpha E[X] + beta E[X^2]"),
    ],
)
def test_a_line_that_bridges_the_gap_fills_it(name, number, answer):
    exercise = create_fill(name, number)
    verdict = exercise.submit(answer)
    assert verdict.justified and exercise.done, verdict


@pytest.mark.parametrize(
    ("name", "number", "answer", "reason"),
    [
        ("line", 7, "alpha = ybar - beta xbar", "line"),
        ("line", 7, "n (ybar - alpha - beta xbar) = 0", "says again what line 8"),
        ("line", 7, "sum(alpha + beta x_i - y_i) = 0", "says again what line 6"),
        ("line", 7, "sum(x_i + y_i) = sum(x_i) + sum(y_i)", "from line 6 to line 8"),
        ("line", 7, "sum(x_i y_i) = alpha sum(x_i) + beta sum(x_i^2)", "from line 6 to line 8"),
        ("line", 11, "sum(x_i ((y_i - ybar) + beta (xbar - x_i))) = 0", "what line 12"),
        ("line", 13, "beta = Sxy / Sxx", "the result in line 18"),
        ("line", 14, "beta = r s_y / s_x", "line 18"),
        ("line", 14, "beta = cov(x, y) / var(x)", "line 18"),
        ("line", 14, "beta = Sxy / Sxx + sum(x_i - xbar)", "add up to zero"),
        ("deviations", 3, "sum(x_i - xbar) = sum(y_i - ybar)", "from line 2 to line 4"),
        ("deviations", 3, "= sum(x_i) - sum(xbar) + sum(x_i - xbar)", "add up to zero"),
        ("omitted-variable", 7, "= sum((x_i - xbar) y_i) / sum((x_i - xbar)^2)", "line 6"),
        ("deviations", 7, "Sxx = Sxx + 1 - 1", "two sides are the same"),
        ("deviations", 7, "Sxx = sum((xbar - x_i)^2)", "line 6"),
        ("deviations", 8, "Sxx = sum(x_i^2) - sum(x_i)^2 / n", "line"),
        ("deviations", 8, "Sxx = (n - 1) var(x)", "from line 7 to line 9"),
        ("deviations", 8, "Sxx >= 0", "is an equation"),
        ("correlation", 5, "r = cov(x, y) / (s_x s_y)", "line"),
        ("correlation", 12, "|r| <= 1", "the result in line 15"),
        ("correlation", 12, "r <= 2", "step that is described"),
        ("correlation", 15, "0 < 1", "step that is described"),
        ("correlation", 15, "r <= 1", "line 12"),
        ("matrix", 9, "beta = (X'X)^-1 (y'X)'", "line"),
        ("gauss-markov", 7, "E[beta_hat] = beta + sum(y_i) - n ybar", "add up to zero"),
    ],
)
def test_any_other_true_line_is_refused_with_a_reason(name, number, answer, reason):
    exercise = create_fill(name, number)
    verdict = exercise.submit(answer)
    assert verdict.status == "correct" and verdict.justified is False and not exercise.done
    assert reason in verdict.message


def test_prose_does_not_fill_a_gap():
    exercise = ols.exercise("line", 1, "fill")
    assert exercise.submit("I am not sure").status == "prose" and not exercise.done


@pytest.mark.parametrize("form", ["fill", "error"])
def test_question_operands_omit_the_answer(form):
    exercise = ols.exercise("line", 3, form)
    (answer,) = exercise.solution()
    step = exercise.question()[-1][exercise.line.number - 1]
    assert step.kind == answer.kind == exercise.line.rule
    assert answer.operands["line"] == to_text(exercise.line.chain) != step.operands["line"]


def test_finding_the_error_by_number():
    exercise, duplicate = (ols.exercise("line", 3, "error") for _ in range(2))
    assert repr(exercise) == repr(duplicate)
    assert exercise.submit("99").status == "unreadable"
    statuses = [exercise.submit(f"line {number}").status for number in range(1, 20)]
    assert statuses.count("correct") == 1 and exercise.done


@pytest.mark.parametrize("answer", ["2", "dSSR/da = 2 sum(a + b x_i - y_i)"])
def test_the_repaired_line_is_shown_however_the_error_is_found(answer):
    exercise = ols.exercise("line", 2, "error")
    repaired = "∂SSR/∂α = −2 Σ(yᵢ − α − β xᵢ)"
    refusal = exercise.submit("ybar = alpha + beta xbar")
    assert not any(map(str.isdigit, refusal.message)) and repaired not in repr(exercise)
    assert exercise.submit(answer).message.endswith(f"It should be: {repaired}")
    assert repaired in repr(exercise)


@pytest.mark.parametrize("notation", ["wooldridge", "kutner"])
@pytest.mark.parametrize("form", ["fill", "error", "order"])
def test_the_hints_solve_each_form_in_a_notation(form, notation):
    for exercise in map(ols.exercise("line", 0, form, notation).with_seed, range(2)):
        texts = [repr(exercise), repr(exercise.solution())]
        for _ in range(8):
            if not exercise.done:
                texts += [exercise.hint() for _ in range(3)]
                texts.append(exercise.submit(texts[-1].partition("Write: ")[2]).message)
        assert exercise.done and "α" not in " ".join(texts)


@pytest.mark.parametrize(
    ("name", "number", "expected"),
    [
        ("line", 6, [2, 4]),  # the value of the derivative, which it does not cite
        ("line", 17, []),
        ("matrix", 7, [5, 6]),
        ("gauss-markov", 6, [3, 4, 5]),
        ("gauss-markov", 7, [6]),
        ("correlation", 13, [3, 8]),  # and not the sum of squared differences
        ("r-squared", 13, []),
    ],
)
def test_a_line_depends_on_what_it_uses_and_nothing_else(name, number, expected):
    theory = load_grader(name).theory
    needed = compute_dependencies(theory)[theory.lines[number - 1]]
    assert [line.number for line in needed] == expected


def test_exactly_the_orders_that_respect_the_dependencies_are_accepted():
    exercise, labels = find_order("line", 18)
    selection = exercise.serialize_selection()
    for order in permutations([14, 15, 16, 17, 18]):
        fresh = type(exercise)(exercise.grader, "line", 0, selection)
        fresh.submit([labels[number] for number in order])
        assert fresh.done == (order.index(15) < order.index(16) and order[-1] == 18)


def test_an_order_can_be_given_a_few_lines_at_a_time():
    exercise, labels = find_order("line", 18)
    assert "3 lines to go" in exercise.submit(labels[17] + labels[15]).message
    assert exercise.submit(f"{labels[14]} {labels[18]}").status == "wrong"
    assert f"Your order so far: {labels[17]}, {labels[15]}." in repr(exercise)
    # A line that is given again no longer counts at its earlier position.
    assert exercise.submit([labels[number] for number in (14, 16, 18, 15)]).status == "wrong"
    assert exercise.submit([labels[number] for number in (14, 16, 18)]) and exercise.done


def test_feedback_names_the_first_fault_and_no_other_label():
    exercise, labels = find_order("line", 18)
    early = exercise.submit([labels[14], labels[16], labels[18]]).message
    assert early.startswith(
        f"{labels[16]} comes too early: it needs the expression for Σxᵢ(yᵢ − ȳ) that it rewrites."
    )
    assert set(early.split()) & set(exercise.labels) == {labels[16]}
    false = exercise.submit([labels[14], exercise.false_label, labels[18]]).message
    assert false.startswith(f"{exercise.false_label} is false")


@pytest.mark.parametrize(
    "answer",
    ["C A B", "c,a,b", "cab", "C -> A → B.", "(c); (a); (b)", "3 1 2", "line 3, then 1 and 2", 312],
)
def test_labels_are_read_in_any_spelling(answer):
    assert ols.exercise("line", 1, "order").submit(answer).reading == "C, A, B"


@pytest.mark.parametrize(
    "answer", ["", "A Z", "A A", "0", "1. C, 2. A", "no idea", None, "," * 10**4 + "A"]
)
def test_anything_but_distinct_labels_is_unreadable(answer):
    assert ols.exercise("line", 1, "order").submit(answer).status == "unreadable"


def test_a_derivation_of_one_line_has_no_order(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        "from olsedu import Derivation\nproof = Derivation('Mine')\n"
        "proof.rewrite('Split.', 'sum(x_i + c) = sum(x_i) + n c')\n"
    )
    with pytest.raises(ols.OlseduError, match="no line that suits"):
        ols.exercise(path, form="order")


def test_order_goes_on_paper_and_into_quizzes(tmp_path):
    sheet, key = ols.worksheet("line", tmp_path / "sheet.md", form="order", versions=2)
    assert "shuffled" in sheet.read_text() and "must come after" not in sheet.read_text()
    assert key.read_text().count("One order is") == 2
    (moodle,) = ols.worksheet("line", tmp_path / "quiz.xml", form="order")
    assert "must come after" in moodle.read_text()
    (canvas,) = ols.worksheet("line", tmp_path / "quiz.zip", form="order")
    with zipfile.ZipFile(canvas) as archive:
        assert any(b"shuffled" in archive.read(name) for name in archive.namelist())
