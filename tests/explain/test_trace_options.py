"""digits and max_rows reach every trace, its substeps, and every command that prints one."""

import inspect

import numpy as np
import pytest
from explain.recomputation import assert_recomputable

import olsedu as ols
from olsedu.document.blocks import Grid
from olsedu.explain.traces.registry import FIGURES

HOURS, SCORES = [2, 3, 5, 7, 9, 11], [65, 70, 74, 83, 88, 97]


def fit_rows(row_count):
    x = np.arange(row_count)
    return ols.fit_line(x, x**2 % 11)


def count_table_rows(steps):
    grid = next(block for step in steps for block in step.work if isinstance(block, Grid))
    return sum(str(row[0]) != "⋮" for row in grid.rows)


def test_digits_rounds_results_and_reaches_substeps_opened_later():
    fit = ols.fit_line(HOURS, SCORES)
    steps = fit.steps(digits=3)
    assert repr(steps).endswith("ŷ ≈ 58.4 + 3.43 x")
    assert repr(steps[1].steps()[1]).endswith("≈ 60.8")
    assert repr(steps[1].steps()[1].steps()[:1]).endswith("≈ 17.36")  # terms add up to 60.8
    assert repr(fit.steps(digits=10)).endswith("ŷ ≈ 58.36438356 + 3.42739726 x")
    assert repr(fit.steps()).endswith("ŷ ≈ 58.3644 + 3.4274 x")
    assert [step.value for step in steps] == [step.value for step in fit.steps()]


def test_digits_never_rounds_the_data():
    assert "1.2345" in repr(ols.correlation([1.2345, 2, 4], [1, 3, 4]).steps(digits=2)[1])
    assert "x = (1.2345, 2, 4)" in repr(ols.derive("line", x=[1.2345, 2, 4], y=[1, 3, 4], digits=2))


@pytest.mark.parametrize("figure", ["line", "ssr", "matrix"])
@pytest.mark.parametrize(
    ("row_count", "options", "expected"),
    [(40, {}, 40), (41, {}, 6), (41, {"max_rows": None}, 41), (41, {"max_rows": 9}, 9)],
)
def test_max_rows_sets_the_length_of_each_table(figure, row_count, options, expected):
    assert count_table_rows(fit_rows(row_count).steps(figure, **options)) == expected


def test_max_rows_lists_every_term_of_a_long_sum():
    fit = fit_rows(160)
    assert "more steps" in repr(fit.steps("ssr")[0].steps())
    assert "Row 80\n" in repr(fit.steps("ssr", max_rows=None)[0].steps())


def test_a_derivation_takes_both_options():
    derivation = ols.derive("projection", x=HOURS, y=SCORES, digits=3, max_rows=None)
    assert "96.1" in repr(derivation) and "⋮" not in repr(derivation)
    with pytest.raises(ols.OlseduError, match="only to a derivation with data"):
        ols.derive("line", digits=3)


def test_a_worked_solution_takes_both_options():
    exercise = ols.exercise("line-by-hand", seed=3)
    solution = exercise.solution(digits=1, max_rows=2)
    assert count_table_rows(solution) == 2
    assert assert_recomputable(solution, digits=1)["totals"] == 4
    assert count_table_rows(exercise.solution()) == len(exercise.data)


@pytest.mark.parametrize(
    "options",
    [{"digits": d} for d in (0, 16, 2.5, "3", True)] + [{"max_rows": m} for m in (0, -1, "all")],
)
def test_an_invalid_option_is_named_with_its_value(options):
    ((name, value),) = options.items()
    with pytest.raises(ols.OlseduError, match=f"{name} must be .*; got {value!r}"):
        fit_rows(5).steps(**options)


def test_too_many_rows_to_print_are_refused():
    with pytest.raises(ols.OlseduError, match="10,001, and the limit is 10,000"):
        fit_rows(10_001).steps(max_rows=None)


def test_the_help_and_an_unknown_name_list_every_figure():
    fit = fit_rows(5)
    with pytest.raises(ols.OlseduError, match="Did you mean 'interval'") as error:
        fit.steps("ci")
    for text in (str(error.value), inspect.getdoc(fit.steps)):
        assert [name for name in FIGURES if f"\n  {name} " not in text] == []


def test_the_leverage_of_a_new_row_shows_its_numbers():
    steps = ols.fit_line(HOURS, SCORES).steps("prediction", {"x": 4})
    assert "≈ 1 / 6 + (4 − 6.16667)² / 60.8333 ≈ 0.243836" in repr(steps)
    for se in (None, "HC3"):
        fit = ols.lm("mpg ~ hp + wt", ols.dataset("mtcars"), se=se)
        steps = fit.steps("prediction", {"hp": 100, "wt": 3})
        (step,) = [step for step in steps if step.kind == "leverage"]
        assert assert_recomputable(ols.Steps([step]), depth=0)["lines"] == 4
        assert float(step.work[-1].text.split()[-1]) == pytest.approx(step.value, rel=1e-5)


def test_the_commands_pass_the_options_on(cli, tmp_path):
    options = "--digits", 3, "--max-rows", 2
    assert "30 more" in cli("cor", "mtcars", "wt", "mpg", "--steps", *options).stdout
    output = cli("fit", "mtcars", "mpg ~ wt", "--explain", "ssr", "--json", *options).stdout
    assert "30 more" in output and "278.322" not in output
    assert " more " in cli("practice", "line-by-hand", *options, input="solution\n").stdout
    cli("worksheet", "line-by-hand", "-o", "sheet.txt", *options)
    assert " more " in (tmp_path / "sheet-key.txt").read_text("utf-8")
    assert "Add --steps" in cli("fit", "mtcars", "mpg ~ wt", *options).stderr
