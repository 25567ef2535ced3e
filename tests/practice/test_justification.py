from random import Random

import pytest

import olsedu as ols
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.justification import library, search
from olsedu.algebra.syntax.tree import Setting
from olsedu.core import content
from olsedu.practice.proof_grader import load_grader

NAMES = list(content.list_bundled_files("derivation"))
ALPHA_CONDITION = "-2 sum(y_i - alpha - beta x_i) = 0"
BETA_CONDITION = "-2 sum(x_i (y_i - alpha - beta x_i)) = 0"
ALPHA, BETA = "alpha = ybar - beta xbar", "beta = Sxy/Sxx"
IRRELEVANT_LINES = {
    "population": ["E[2 X + 1] = 2 E[X] + 1", "V[X + 3] = V[X]", "V[Y] >= 0", "c + c = 2 c"],
    "matrix": ["(X'X)' = X'X", "y'y >= 0", "(2 y)' = 2 y'", "X'(y + y) = 2 X'y"],
    "other": ["sum(x_i + 1) = sum(x_i) + n", "Sxx > 0", "sum(x_i) = n xbar", "n + n = 2 n"],
}


def submit_lines(name, *lines):
    exercise = ols.exercise(name)
    return exercise, [exercise.submit(line) for line in lines]


def list_model_lines(name, skipped=()):
    grader = load_grader(name)
    lines = [line for line in grader.derivation.lines if line not in skipped]
    return [grader.format_text(line.chain) for line in lines if not line.is_premise]


@pytest.mark.parametrize("name", NAMES)
def test_every_line_of_a_model_solution_is_justified(name):
    assert not load_grader(name).theory.trusts_model
    report = ols.grade(name, "\n".join(list_model_lines(name)))
    assert [verdict.reading for verdict in report.verdicts if not verdict.justified] == []
    assert report.complete and report.score == 1


@pytest.mark.parametrize("name", NAMES)
def test_goals_without_working_or_with_irrelevant_working_do_not_finish(name):
    grader, generator = load_grader(name), Random(name)
    goals = [grader.format_text(goal.statement) for goal in grader.theory.goals]
    fillers = IRRELEVANT_LINES.get(grader.setting, IRRELEVANT_LINES["other"])
    padded = [line for goal in goals for line in (*generator.sample(fillers, 2), goal)]
    for lines in (goals, padded):
        report = ols.grade(name, "\n".join(lines))
        assert all(report.verdicts) and not report.complete


# In these two, the first goal's stage already has the lines that the second goal needs.
@pytest.mark.parametrize("name", sorted({*NAMES} - {"group-means", "rescaling"}))
def test_one_goal_without_its_working_is_not_met(name):
    grader = load_grader(name)
    goal = Random(name).choice([goal for goal in grader.theory.goals if len(goal.working) > 1])
    earlier = grader.derivation.lines[: goal.line.number - 1]
    skipped = [
        line for line in grader.derivation.lines if line not in earlier or line in goal.stage
    ]
    lines = [*list_model_lines(name, skipped), grader.format_text(goal.statement)]
    assert grader.describe_goal(goal) not in ols.grade(name, "\n".join(lines)).goals_met


@pytest.mark.parametrize("setting", [Setting.SAMPLE, Setting.MATRIX])
def test_every_citable_result_is_proved(setting):
    results = library.load_results(setting)
    assert results and all(ProofContext().decide_link(*result).is_proved for result in results)


def test_verdict_says_how_a_line_is_reached():
    _, (first, second) = submit_lines("line", ALPHA_CONDITION, "sum(y) = n a + b sum(x)")
    assert (first.justified, first.uses) == (True, ())
    assert (second.justified, second.uses) == (True, (1,))
    assert second.message == "It splits the sum, using line 1."


def test_true_line_that_does_not_follow_names_the_missing_working():
    exercise, (verdict,) = submit_lines("line", ALPHA)
    assert (verdict.status, verdict.justified, verdict.is_gap) == ("correct", False, True)
    assert "working is missing: differentiate and split the sum" in verdict.message
    assert len(exercise.remaining_goals) == 2


def test_working_may_come_later():
    exercise, verdicts = submit_lines("mean", "c = ybar", "n c = n ybar", "-2 sum(y_i - c) = 0")
    assert "rests on line 1" in verdicts[1].message
    assert "supplies the working for lines 1 and 2" in verdicts[2].message and exercise.done


@pytest.mark.parametrize(
    "bound", ["|r| <= 1", "r^2 <= 1", "1 - r^2 >= 0", "1 >= r >= -1", r"-1 \le r \le 1"]
)
def test_goal_is_recognised_in_any_spelling(bound):
    formula = "r = Sxy/((n-1) s_x s_y) = Sxy/(sqrt(Sxx) sqrt(Syy))"
    exercise, _ = submit_lines("correlation", formula, "Sxy^2 <= Sxx Syy")
    assert not exercise.done
    assert exercise.submit(bound).justified and exercise.done


def test_one_bound_does_not_give_the_other():
    lines = list_model_lines("correlation")
    exercise, _ = submit_lines("correlation", *lines[:-3])
    assert exercise.submit("r <= 1").justified and not exercise.submit("r >= -1").justified
    assert not exercise.done


def test_exhausted_search_is_undecided_and_not_a_gap(monkeypatch):
    monkeypatch.setattr(search, "NODE_COST", 10**6)
    report = ols.grade("line", ALPHA_CONDITION)
    (verdict,) = report.verdicts
    assert (verdict.status, verdict.justified, verdict.is_gap) == ("correct", None, False)
    assert "undecided" in verdict.message
    assert report.first_gap is None and report.unchecked_lines == [verdict]


def test_continuation_does_not_attach_past_an_unreadable_line():
    _, verdicts = submit_lines(
        "deviations", "sum(x_i - xbar) = sum(x_i) - n xbar", "Sxx = sum((x_i - xbar)^2", "= 0"
    )
    assert [verdict.status for verdict in verdicts] == ["correct", "unreadable", "unreadable"]


def test_continuation_keeps_the_letters_a_and_b():
    _, (_, verdict) = submit_lines(
        "matrix", "SSR(b) = (y - Xb)'(y - Xb)", "= y'y - 2b'X'y + b'X'Xb"
    )
    assert verdict.justified


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        (
            "deviations",
            ["Sxx = sum(x^2) - 2 xbar sum(x) + xbar^2", "Sxx = sum(x^2) - 2 n xbar^2 + xbar^2"],
        ),
        ("line", ["dSSR/db = -2 sum(x^2 (y - a - b x))", "sum(x^2 (y - a - b x)) = 0"]),
        ("matrix", ["dSSR/dbeta = -X'y + X'X beta", "X'X beta = X'y"]),
    ],
)
def test_line_that_follows_from_a_slip_is_carried_forward(name, lines):
    report = ols.grade(name, "\n".join(lines))
    assert report.error_count == 1 and report.first_gap is None
    assert (report.verdicts[1].is_carried, report.verdicts[1].uses) == (True, (1,))


def test_second_slip_is_a_second_error():
    lines = [ALPHA_CONDITION, "sum(y) - a - b sum(x) = 0", "a = sum(y) + b sum(x)"]
    assert ols.grade("line", "\n".join(lines)).error_count == 2


@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        (
            "line",
            [ALPHA_CONDITION, ALPHA, BETA_CONDITION, "sum(xy) = a sum(x) + b sum(x^2)"],
            "Start from your line 4, Σxᵢyᵢ = α Σxᵢ + β Σxᵢ². Put in α from line 2",
        ),
        (
            "correlation",
            [
                "r = Sxy/((n-1) s_x s_y) = Sxy/sqrt(Sxx Syy)",
                "0 <= sum((y_i - ybar - t (x_i - xbar))^2) = Syy - 2 t Sxy + t^2 Sxx",
            ],
            "take its discriminant",
        ),
        ("minimum", ["d^2SSR/dalpha^2 = 2n"], "needs every second derivative"),
    ],
)
def test_hint_stays_on_the_students_route(name, lines, expected):
    exercise, _ = submit_lines(name, *lines)
    assert expected in exercise.hint()


def test_hint_ignores_lines_that_are_not_justified():
    exercise, _ = submit_lines("line", ALPHA_CONDITION, BETA)
    assert "Start from your line 1," in exercise.hint()


def test_a_teachers_own_large_step_is_accepted_after_its_earlier_lines(tmp_path):
    (path := tmp_path / "terse.py").write_text(
        "from olsedu import Derivation\nproof = Derivation('Terse')\n"
        "proof.rewrite('Expand.', 'SSR = Syy (1 - r^2)')\n"
        "proof.rewrite('Divide.', 'R^2 = r^2')\n"
    )
    assert not ols.grade(path, "R^2 = r^2").complete
    assert ols.grade(path, "SSR = Syy (1 - r^2)\nR^2 = r^2").complete


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("group-means", [r"t_{\hat\beta_1} = \hat\beta_1/se(\hat\beta_1)"]),
        ("partialling-out", ["SSR = sum(e_i^2)", "r^2 <= 1"]),
        ("line", ["E[epsilon_i] = 0", "X'e = 0"]),
    ],
)
def test_true_line_from_another_topic_gets_a_verdict(name, lines):
    _, verdicts = submit_lines(name, *lines)
    assert all(verdict.status in ("correct", "undecided") for verdict in verdicts)
