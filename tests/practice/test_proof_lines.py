import re

import pytest

import olsedu as ols
from olsedu.notation.loading import BUNDLED_NAMES
from olsedu.practice.attempt import Attempt
from olsedu.practice.class_report import grade_files

# The only false lines in the shared scripts, by the end of the file's name.
FALSE_LINE_NUMBERS = {
    "one-slip-carried": {2, 3, 6, 7},
    "wrong-working": {1, 2},
    "false-step": {2, 4, 6},
}


def test_no_true_line_of_a_shared_script_is_rejected(shared):
    paths = sorted((shared / "proofs").glob("*.txt"))
    assert len(paths) > 15
    for path in paths:
        name, notation, _, description = path.stem.split("--")
        (script,) = grade_files(name, [path], None if notation == "none" else notation).scripts
        rejected = {
            verdict.line_number
            for verdict in script.verdicts
            if verdict.status in ("wrong", "unreadable")
        }
        assert rejected == FALSE_LINE_NUMBERS.get(description, set()), path.name


def test_own_names_last_for_later_lines_and_survive_a_replay():
    attempt = Attempt("minimum", 0, "derive")
    assert attempt.submit("Let g_i = yhat_i - alpha - beta*x_i")
    assert attempt.submit("Now split each residual in two.").status == "prose"
    restored = Attempt("minimum", 0, "derive")
    restored.restore_state(None, attempt.moves)
    assert restored.submit("sum(e_i g_i) = 0")
    assert restored.submit("SSR(alpha, beta) = sum(e_i^2) + sum(g_i^2)")
    assert restored.submit("sum(g_i) = 0").status == "wrong"
    assert restored.submit("SSR(alpha, beta) >= SSR(alpha_hat, beta_hat)")
    assert restored.exercise.done


def test_definition_in_an_unreadable_line_is_discarded():
    exercise = ols.exercise("deviations")
    assert exercise.submit("Let g_i = x_i - xbar, so sum(g_i = 0").status == "unreadable"
    assert exercise.submit("sum(g_i) = 0").status == "unreadable"


def test_supposing_the_goal_does_not_meet_it():
    exercise = ols.exercise("minimum")
    exercise.submit("Suppose alpha = alpha_hat and beta = beta_hat")
    assert "supposing" in exercise.submit("SSR(alpha, beta) = sum(e_i^2)").message
    assert not exercise.proof.ledger.facts


def test_false_step_before_an_arrow_is_wrong_under_the_conditions():
    verdict = ols.exercise("line").submit("sum(y_i) = a + b sum(x_i) => a = sum(y_i) - b sum(x_i)")
    assert (verdict.status, verdict.mistake) == ("wrong", "sum-of-constant")


def test_align_block_over_several_lines_of_a_script(tmp_path):
    (path := tmp_path / "script.txt").write_text(r"""First expand the square.
\begin{align*}
S_{xx} &= \sum (x_i - \bar x)^2 \\
  &= \sum x_i^2 - 2 \bar x \sum x_i \\
  &\quad + n \bar x^2 && \text{(split the sum)} \\
  &= \sum x_i^2 - \bar x^2 \tag{2}
\end{align*}
""")
    report = grade_files("deviations", [path])
    statuses = {each.line_number: each.status for each in report.scripts[0].verdicts}
    assert statuses == {1: "prose", 3: "correct", 4: "correct", 6: "wrong"}
    assert list(report.summary()["unreadable"]) == [0]


@pytest.mark.parametrize("notation", BUNDLED_NAMES[1:])
@pytest.mark.parametrize("name", ["line", "r-squared", "gauss-markov", "matrix"])
def test_hints_complete_the_exercise_in_each_notation(name, notation):
    exercise = ols.exercise(name, notation=notation)
    texts = [repr(exercise)]
    for _ in range(25):
        if not exercise.done:
            hints = [exercise.hint() for _ in range(3)]
            verdict = exercise.submit(hints[-1].removeprefix("Write: "))
            assert verdict, verdict
            texts += [*hints, repr(verdict)]
    assert exercise.done
    assert not re.search("α", " ".join(texts))


def test_script_without_a_notation_is_also_read_in_the_others(tmp_path):
    (path := tmp_path / "script.txt").write_text("SST = SSE + SSR\nR^2 = SSR/SST\nR^2 = 2\n")

    def list_statuses(notation):
        (script,) = grade_files("r-squared", [path], notation).scripts
        return [verdict.status for verdict in script.verdicts]

    assert list_statuses(None) == ["correct", "undecided", "wrong"]
    assert list_statuses("default") == ["unreadable", "wrong", "wrong"]
