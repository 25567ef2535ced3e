"""Grading, diagnosis and hints of the calculations."""

import re
import subprocess
import sys
from fractions import Fraction
from functools import cache
from hashlib import sha256
from itertools import combinations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import olsedu as ols
from olsedu.core.mistakes import MistakeId, MistakeScope
from olsedu.practice.answers import parse_number
from olsedu.practice.calculation import Calculation
from olsedu.practice.catalogue import CALCULATIONS
from olsedu.practice.recipe import Dice, Mistake, Part, Recipe

SEEDS = range(25)
parametrize_calculations = pytest.mark.parametrize("name", CALCULATIONS)


@cache
def generate_exercises(name):
    return [ols.exercise(name, seed) for seed in range(300)]


def extract_answers(exercise):
    """Return the answer to each part, from the values of the steps of the worked solution."""
    steps = exercise.solution()
    values = [step.value for step in steps]
    x, y = exercise.given.get("x"), exercise.given["y"]
    match exercise.name:
        case "correlation-by-hand":
            return [
                *values[0],
                *values[1],
                (x[0] - values[0][0]) / values[1][0],
                values[2],
                values[4],
            ]
        case "line-by-hand":
            return [*values[0], *values[1], values[2], values[3]]
        case "matrix-by-hand":
            upper = np.triu_indices(2)
            return [*values[1][upper], *values[-3][upper], *values[-2], *values[-1].values()]
        case "r-squared-by-hand":
            residual = ols.fit_line(x, y).resid[exercise.given["row"] - 1]
            return [values[0], residual, values[1], values[2]]
        case "predict":
            return values[2:]
        case "dummies":
            return [len(values[2]) - 1, *values[2].values(), values[3], values[4]]


@parametrize_calculations
def test_the_solution_completes_the_exercise_in_any_order(name):
    for seed in SEEDS:
        exercise = ols.exercise(name, seed)
        answers = list(zip(exercise.parts, extract_answers(exercise), strict=True))
        Random(seed).shuffle(answers)
        for part, value in answers:
            assert not exercise.done
            assert exercise.submit(str(value), part=part).status == "correct", (seed, part)
        assert exercise.done


@parametrize_calculations
@pytest.mark.parametrize("number_format", ["{:.3g}", "{:.4f}", "{!r}", "{:.3e}"])
def test_answers_rounded_to_enough_digits_are_correct(name, number_format):
    for seed in range(8):
        exercise = ols.exercise(name, seed)
        for part, value in exercise.answers.items():
            assert exercise.submit(number_format.format(float(value)), part), (seed, part)


def test_predictions_agree_with_numpy():
    for exercise in generate_exercises("predict")[:25]:
        x, y, row = exercise.data["x"], exercise.data["y"], exercise.given["row"] - 1
        line = np.poly1d(np.polyfit(x, y, 1))
        difference = line(exercise.given["gap"]) - line(0)
        expected = [*line.coef, line(exercise.given["new_x"]), y[row] - line(x[row]), difference]
        assert [float(value) for value in exercise.answers.values()] == pytest.approx(expected)


def list_line_mistakes(x, y):
    n, sx, sy, sxx, sxy = len(x), x.sum(), y.sum(), x @ x, x @ y
    b, a = np.polyfit(x, y, 1)
    numerator, denominator = n * sxy - sx * sy, n * sxx - sx**2
    return [
        ("slope", np.polyfit(y, x, 1)[0], "x-on-y"),
        ("intercept", np.polyfit(y, x, 1)[1], "x-on-y"),
        ("intercept", y.mean() - np.polyfit(y, x, 1)[0] * x.mean(), "x-on-y"),
        ("slope", a, "swapped-slope-intercept"),
        ("intercept", b, "swapped-slope-intercept"),
        ("slope", np.cov(x, y)[0, 1] / x.var(), "n-versus-n-minus-1"),
        ("slope", np.cov(x, y, ddof=0)[0, 1] / x.var(ddof=1), "n-versus-n-minus-1"),
        ("slope", numerator / (n * sxx - sxx), "square-of-sum"),
        ("slope", (n * sx * sy - sx * sy) / denominator, "product-of-sums"),
        ("intercept", sy - b * sx, "sum-of-constant"),
        ("intercept", y.mean() + b * x.mean(), "lost-sign"),
        ("sxy", 0, "taken-out-of-sum"),
        ("slope", sy / sx, "cancelled-across-sums"),
        ("slope", sxy / sxx, "not-centred"),
        ("intercept", y.mean() - round(b, 1) * x.mean(), "rounded-early"),
    ]


def list_matrix_mistakes(x, y):
    X = np.column_stack([np.ones(len(x)), x])
    first_two = np.linalg.solve(X[:2], y[:2])
    return [
        ("slope", x @ y / (x @ x), "no-column-of-ones"),
        ("xtx_11", x @ x, "no-column-of-ones"),
        ("xtx_12", (X @ X.T)[0, 1], "reversed-product"),
        ("intercept", first_two[0], "inverse-of-x"),
        ("slope", first_two[1], "inverse-of-x"),
        ("xtx_22", x.sum() ** 2, "square-of-sum"),
        ("xty_2", x.sum() * y.sum(), "product-of-sums"),
        ("slope", (1 / (X.T @ X) @ X.T @ y)[1], "inverted-each-entry"),
    ]


def list_correlation_mistakes(x, y):
    n, r = len(x), np.corrcoef(x, y)[0, 1]
    return [
        ("sd_x", x.std(), "n-versus-n-minus-1"),
        ("r", r * (n - 1) / n, "n-versus-n-minus-1"),
        ("r", r * n / (n - 1), "n-versus-n-minus-1"),
        ("sd_y", y.var(ddof=1), "variance-for-sd"),
        ("r", np.cov(x, y)[0, 1], "not-standardised"),
    ]


@pytest.mark.parametrize(
    ("name", "list_mistakes"),
    [
        ("line-by-hand", list_line_mistakes),
        ("matrix-by-hand", list_matrix_mistakes),
        ("correlation-by-hand", list_correlation_mistakes),
    ],
)
def test_independently_computed_mistakes_are_diagnosed(name, list_mistakes):
    for exercise in generate_exercises(name)[:12]:
        for part, value, mistake in list_mistakes(exercise.data["x"], exercise.data["y"]):
            verdict = ols.exercise(name, exercise.seed).submit(f"{value:.4f}", part=part)
            assert (verdict.status, verdict.mistake) == ("wrong", mistake), (exercise.seed, part)


@pytest.mark.parametrize("name", ["predict", "r-squared-by-hand"])
def test_predicted_minus_actual(name):
    exercise = ols.exercise(name, 3)
    residual = ols.fit_line(exercise.data["x"], exercise.data["y"]).resid[exercise.given["row"] - 1]
    assert exercise.submit(-residual, "residual").mistake == "residual-sign"


@parametrize_calculations
def test_every_mistake_is_reachable_and_unambiguous(name):
    for exercise in generate_exercises(name)[:40]:
        diagnosed = set()
        for part, expected in exercise.answers.items():
            values = [(mistake.name, value) for mistake, value in exercise.wrong_values(part)]
            diagnosed |= {mistake for mistake, _ in values}
            for (first_name, first), (second_name, second) in combinations(
                [("correct", expected), *values], 2
            ):
                assert first_name == second_name or not parse_number(
                    f"{float(first):.3g}"
                ).matches_value(second)
        assert diagnosed == {mistake.name for mistake in CALCULATIONS[name].mistakes}


@parametrize_calculations
def test_feedback_does_not_contain_the_answer(name):
    exercise = ols.exercise(name, 1)
    for part in exercise.parts:
        for mistake, value in exercise.wrong_values(part):
            verdict = ols.exercise(name, 1).submit(f"{float(value):.5f}", part)
            assert verdict.mistake == mistake.name
            assert not re.search(r"\d", verdict.message.replace("n − 1", ""))


@parametrize_calculations
def test_an_unknown_wrong_value_has_no_diagnosis(name):
    for part, expected in ols.exercise(name).answers.items():
        verdict = ols.exercise(name).submit(expected + Fraction(377, 1009), part)
        assert (verdict.status, verdict.mistake) == ("wrong", None)


def test_follow_through():
    exercise = ols.exercise("line-by-hand", 7)
    follow_through_value = exercise.data["y"].mean() - 2.37 * exercise.data["x"].mean()
    assert exercise.submit(follow_through_value, "intercept").mistake is None
    exercise.submit("2.37", "slope")
    verdict = exercise.submit(follow_through_value, "intercept")
    assert (verdict.status, verdict.mistake) == ("wrong", "follow-through")
    assert "slope = 2.37" in verdict.message
    assert exercise.submit(exercise.answers["slope"], "slope")
    assert (
        exercise.submit(follow_through_value, "intercept").mistake == "follow-through"
    )  # the old slope, still
    assert exercise.submit(exercise.answers["intercept"], "intercept")


def test_follow_through_propagates_across_unanswered_parts():
    exercise = ols.exercise("line-by-hand", 2)
    exercise.submit("33", "sxy")
    exercise.submit("70", "mean_y")
    verdict = exercise.submit(
        70 - 33 / exercise.answers["sxx"] * exercise.answers["mean_x"], "intercept"
    )
    assert verdict.mistake == "follow-through"
    assert "sxy = 33 and mean_y = 70" in verdict.message


def test_a_propagated_rounding_error_is_accepted_only_within_tolerance():
    exercise = ols.exercise("r-squared-by-hand", 0)
    assert exercise.answers["ssr"] != (ssr := round(exercise.answers["ssr"]))
    assert exercise.submit(ssr, "ssr")
    assert exercise.submit(1 - ssr / exercise.answers["tss"], "r_squared")

    seed = next(
        candidate.seed
        for candidate in generate_exercises("matrix-by-hand")
        if candidate.answers["inverse_12"] == Fraction(-1, 8)
    )
    exercise = ols.exercise("matrix-by-hand", seed)
    assert exercise.submit("-0.13", "inverse_12")
    slope = (
        Fraction("-0.13") * exercise.answers["xty_1"]
        + exercise.answers["inverse_22"] * exercise.answers["xty_2"]
    )
    assert exercise.submit(slope, "slope").mistake == "rounded-early"


@parametrize_calculations
@pytest.mark.parametrize("extreme_answer", ["0", "-1", "9" * 90 + "e99"])
def test_extreme_earlier_answers_do_not_break_later_parts(name, extreme_answer):
    exercise = ols.exercise(name, 4)
    for part in exercise.parts:
        exercise.submit(extreme_answer, part)
        assert exercise.submit("123.456", part).status == "wrong"
    assert all(exercise.submit(value, part) for part, value in exercise.answers.items())


def test_a_finished_part_stays_finished():
    exercise = ols.exercise("dummies")
    exercise.submit("2", "dummies")
    assert not exercise.submit("3", "dummies")
    assert "dummies" not in exercise.remaining


def test_too_few_digits_are_diagnosed():
    exercise = next(
        candidate
        for candidate in generate_exercises("r-squared-by-hand")
        if candidate.answers["r_squared"].denominator > 100
    )
    verdict = ols.exercise(exercise.name, exercise.seed).submit(
        f"{float(exercise.answers['r_squared']):.1f}", "R²"
    )
    assert verdict.mistake == "rounded-too-far"


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "abc",
        "1/0",
        "nan",
        "inf",
        "1e999999999",
        "9" * 5000,
        "2**3",
        "1:2",
        "1 2",
        "slpoe = 1",
        None,
    ],
)
def test_an_unreadable_answer_does_not_change_the_state(answer):
    exercise = ols.exercise("line-by-hand")
    before = repr(exercise)
    assert exercise.submit(answer, "slope").status == "unreadable"
    assert repr(exercise) == before


def test_answers_are_not_executed(tmp_path):
    verdict = ols.exercise("predict").submit(f"open({str(tmp_path / 'created')!r}, 'w')", "slope")
    assert verdict.status == "unreadable"
    assert not list(tmp_path.iterdir())


@given(st.text("0123456789.,/-−+e% =:()slopeβ\\{}$\n\x1b", max_size=14))
def test_any_text_gets_a_verdict(answer):
    verdict = ols.exercise("dummies").submit(answer)
    assert verdict.status in ("correct", "wrong", "unreadable")
    assert "\x1b" not in repr(verdict)


def test_an_answer_may_name_its_part():
    exercise = ols.exercise("line-by-hand", 7)
    assert exercise.submit(f"β = Sxy / Sxx = {exercise.answers['slope']}").reading.startswith(
        "slope = "
    )
    assert exercise.submit("intercept: 1", part="slope").status == "unreadable"
    assert exercise.submit(exercise.answers["mean_x"])
    assert exercise.remaining == ["mean_y", "sxy", "sxx", "intercept"]


def test_hints_for_the_next_part_become_more_explicit():
    exercise = ols.exercise("line-by-hand", 7)
    for part in exercise.parts[:4]:
        exercise.submit(exercise.answers[part], part)
    nudge, formula, value = exercise.hint(), exercise.hint(), exercise.hint()
    assert "slope" in nudge and "Sxy / Sxx" in formula
    assert not re.search(r"\d", nudge + formula)
    assert exercise.submit(value.rstrip(".").split("=")[-1], "slope")
    assert "intercept" in exercise.hint()


def test_a_notebook_shows_progress_and_a_worksheet_does_not():
    exercise = ols.exercise("dummies")
    exercise.submit(2)
    assert "✓ 2" in exercise._repr_markdown_()
    assert "✓" not in repr(ols.Document("", exercise.question()))


@parametrize_calculations
def test_different_seeds_differ(name):
    exercises = [*generate_exercises(name), ols.exercise(name, -1)]
    assert len({str(exercise.data.rows()) for exercise in exercises}) == len(exercises)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("correlation-by-hand", "0ba4aae4316d"),
        ("line-by-hand", "4e7e15e89528"),
        ("matrix-by-hand", "11d4844021e5"),
        ("r-squared-by-hand", "df23c74debec"),
        ("predict", "a7987e02b5a4"),
        ("dummies", "af3b2b07bbd1"),
    ],
)
def test_seeds_keep_their_numbers(name, digest):
    """A printed worksheet and a later key agree only if a seed's data never change."""
    numbers = str([exercise.given for exercise in generate_exercises(name)])
    assert sha256(numbers.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ols.exercise("line-by-hnad"), "Did you mean 'line-by-hand'"),
        (lambda: ols.exercise("predict", seed=1.5), "whole number"),
        (lambda: ols.exercise("predict", form="fill"), "only a derivation"),
        (lambda: ols.exercise("line", form="fil"), "Did you mean 'fill'"),
        (lambda: ols.exercise("absent.py"), "no derivation file"),
        (lambda: ols.exercise("predict").submit("1", part="slop"), "Did you mean 'slope'"),
    ],
)
def test_invalid_arguments_raise_an_error(call, message):
    with pytest.raises(ols.OlseduError, match=message):
        call()


def test_calculations_import_no_heavy_library():
    program = (
        f"import sys, olsedu as ols\nfor name in {list(CALCULATIONS)}:\n"
        "    exercise = ols.exercise(name)\n"
        "    repr((exercise, exercise.submit('1'), exercise.hint(), exercise.solution()))\n"
        "print([m for m in ('sympy', 'scipy', 'matplotlib') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_the_calculations_use_the_mistakes_that_the_registry_lists():
    used = {mistake.name for recipe in CALCULATIONS.values() for mistake in recipe.mistakes}
    used |= {MistakeId.FOLLOW_THROUGH, MistakeId.ROUNDED_TOO_FAR}  # diagnosed for every recipe
    assert used == {mistake for mistake in MistakeId if MistakeScope.CALCULATION in mistake.scope}


def test_a_verdict_holds_its_mistake_as_a_plain_string():
    mistake = ols.exercise("line-by-hand", 7).submit("4.6", "slope").mistake
    assert (type(mistake), mistake) == (str, "swapped-slope-intercept")


def test_a_custom_recipe_may_name_its_own_mistake():
    recipe = Recipe(
        title="Find a total",
        prompt="Here are three numbers.",
        draw=lambda dice: {"x": dice.column(3, range(1, 20), suits=lambda x: True)},
        rules={"total": lambda w: sum(w.x)},
        parts=[Part("total", asks="their total", nudge="Add them up.", formula="Σx")],
        mistakes=[Mistake("own-name", "You left one out.", {"total": lambda w: sum(w.x[1:])})],
        solution=lambda w: ols.Steps([]),
    )
    given = recipe.fair_data(Dice("total", 0))
    verdict = Calculation("total", 0, recipe, given).submit(sum(given["x"][1:]))
    assert (verdict.mistake, verdict.message) == ("own-name", "You left one out.")


def test_the_steps_of_a_prediction_record_their_operands():
    prediction, residual, difference = ols.exercise("predict", 3).solution()[-3:]
    kinds = [prediction.kind, residual.kind, difference.kind]
    assert kinds == ["prediction", "residual", "predicted_difference"]
    intercept, slope = prediction.operands["intercept"], prediction.operands["slope"]
    assert prediction.value == intercept + slope * prediction.operands["x"]
    assert residual.value == residual.operands["y"] - intercept - slope * residual.operands["x"]
    assert difference.value == slope * difference.operands["x_difference"]
