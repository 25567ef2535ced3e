"""Tests, diagnostics and summary statistics on the command line."""

import json
import shlex

import pytest
from typer.testing import CliRunner

import olsedu as ols
from olsedu.cli import create_app

APP = create_app()
CARS = ols.dataset("mtcars")
SUMMARY = "--summary 'n=4, sum_x = 10; sum_y=14 sum_xx=30,sum_xy=39 sum_yy=54'"


def run_command(line):
    result = CliRunner().invoke(APP, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def run_json(line):
    return json.loads(run_command(f"{line} --json"))


def test_a_hypothesis_is_tested_and_traced():
    line = "fit mtcars 'mpg ~ hp + wt' --test 'hp = 0' --test 'wt = -3' --se HC1"
    expected = ols.lm("mpg ~ hp + wt", CARS, se="HC1").test_hypothesis("hp = 0", "wt = -3")
    test = run_json(line)["test"]
    assert (test["statistic"], test["df"]) == (expected.statistic, [2, 29])
    assert "F = W / q" in run_command(f"{line} --steps")


def test_a_smaller_model_is_fitted_on_the_same_rows():
    result = run_json("fit penguins 'body_mass_g ~ species + sex' --nested 'body_mass_g ~ species'")
    assert result["nested"]["df"] == [1, 329]
    assert "F is 12.38 on 1 and 29" in run_command("fit mtcars mpg~wt --nested mpg~wt+hp")


def test_a_line_is_fitted_from_summary_statistics(tmp_path):
    assert run_json(f"fit {SUMMARY}")["coef"] == {"(Intercept)": 1.5, "x": 0.8}
    assert "4 × 39 − 10 × 14 = 16" in run_command(f"fit {SUMMARY} --steps")
    run_command(f"fit {SUMMARY} --explain t -o {tmp_path / 'line.md'}")
    assert "0.424264" in (tmp_path / "line.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("fit mtcars mpg~wt+hp --explain leverage:31", "row 31"),
        ("fit mtcars mpg~wt+hp --explain vif:wt", "1.76662"),
        ("fit mtcars mpg~wt+hp --explain gram-schmidt --max-rows 2", "from the last row up"),
        ("cor mtcars wt mpg --explain interval --level 0.9", "90% interval for ρ"),
        ("cor mtcars wt mpg --explain t --level 0.9", "−9.55904"),
        ("describe mtcars wt --explain sd --digits 3", "≈ 0.978"),
        ("describe mtcars wt --steps", "Z-score"),
        ("describe penguins", "body_mass_g"),
    ],
)
def test_each_figure_is_reachable(line, text):
    assert text in run_command(line)


def test_the_test_of_r_is_in_the_json():
    result, r = run_json("cor mtcars wt mpg --test"), ols.correlation("wt", "mpg", CARS)
    assert (result["p_value"], result["conf_low"], result["conf_high"]) == (
        r.p_value,
        *r.conf_int(),
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"fit mtcars {SUMMARY}", "takes the place of DATA"),
        (f"fit {SUMMARY} --se HC1 --nested y~1", "cannot be used with --summary"),
        ("fit --summary 4", "NAME=VALUE"),
        ("fit --summary 'n=4 sumx=3'", "Did you mean 'sum_x'"),
        ("fit --summary 'n=4 n=5'", "each statistic once"),
        ("fit penguins body_mass_g~species --nested body_mass_g~species+sex", "different rows"),
        ("cor mtcars --test", "Name two columns"),
        ("describe penguins species --steps", "needs a numeric column"),
    ],
)
def test_an_invalid_option_is_an_error(line, message):
    with pytest.raises(ols.OlseduError, match=message):
        run_command(line)


def test_a_summary_without_the_squares_of_y_gives_the_line():
    line = "fit --summary 'n=4 sum_x=10 sum_y=14 sum_xx=30 sum_xy=39'"
    assert run_command(f"{line} --steps --words").count("ŷ = 1.5 + 0.8 x") == 2
    fields = run_json(line)
    assert fields["coef"] == {"(Intercept)": 1.5, "x": 0.8} and "r_squared" not in fields


@pytest.mark.parametrize(
    ("formula", "text", "row"),
    [("mpg ~ wt", "3", {"wt": 3}), ("mpg ~ hp + wt", "wt=3, hp=110", {"wt": 3, "hp": 110})],
)
def test_a_prediction_is_traced_for_the_row_given(formula, text, row):
    steps = run_json(f"fit mtcars '{formula}' --explain 'prediction:{text}'")["steps"]
    assert steps[0]["value"] == ols.lm(formula, CARS).predict(row)["fitted"][0]
