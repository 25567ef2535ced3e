"""olsedu fit and olsedu cor, and what all commands share."""

import json
import subprocess
import sys

import pytest

import olsedu as ols
from olsedu.cli import COMMANDS

CSV = "x,y,z,g\n1,2,2,a\n2,3,4,b\n3,5,6,a\n4,4,8,b\n-8,1,1,a\n"


def parse_strict_json(text):
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def test_fit_gives_strict_json_from_standard_input(cli):
    result = parse_strict_json(
        cli("fit", "-", "y ~ x + z", "--json", "--steps", "--missing=-8", input=CSV).stdout
    )
    assert (result["coef"], result["nobs"]) == ({"(Intercept)": 1.5, "x": 0.8, "z": None}, 4)
    assert "z = 2·x" in result["notes"][-1]
    assert any("singular" in step["title"] for step in result["steps"])


def test_json_steps_are_the_tree_of_to_dict(cli):
    options = "--steps", "--explain", "t:wt", "--json"
    steps = parse_strict_json(cli("fit", "mtcars", "mpg ~ wt", *options).stdout)["steps"]
    fit = ols.lm("mpg ~ wt", ols.dataset("mtcars"))
    expected = [*fit.steps().to_dict(0)["steps"], *fit.steps("t", "wt").to_dict(0)["steps"]]
    # How deep the tree goes depends on a timeout, so only its top level is compared.
    assert [step | {"substeps": []} for step in steps] == expected
    assert any(step["substeps"] for step in steps)
    gram_matrix = [[32, pytest.approx(102.952)], pytest.approx([102.952, 360.90107])]
    assert gram_matrix in [step["value"] for step in steps]


def test_fit_takes_the_options_of_lm(cli):
    options = "--reference", "cyl=8", "--weights", "carb", "--se", "HC1", "--explain", "t:wt"
    text = cli("fit", "mtcars", "mpg ~ wt + factor(cyl)", "--words", *options).stdout
    for expected in (
        "factor(cyl): 4",
        "Weighted residuals",
        "HC1 std. error",
        "t₁ = β̂₁ / SE(β̂₁)",
        "holding",
    ):
        assert expected in text


@pytest.mark.parametrize(
    ("level", "heading", "bounds"),
    [("0.5", "50%", [-5.72622, -4.96272]), ("0.95", "95%", [-6.486308, -4.202635])],
)
def test_level_prints_the_confidence_intervals(cli, level, heading, bounds):
    output = cli("fit", "mtcars", "mpg ~ wt", "--level", level).stdout
    intervals = output.partition(f"{heading} confidence intervals")[2]
    term, _, *printed_bounds = intervals.replace("−", "-").split()[-4:]
    assert term == "wt"
    assert list(map(float, printed_bounds)) == pytest.approx(bounds, abs=1e-4)


def test_no_intervals_are_printed_without_level(cli):
    assert "confidence" not in cli("fit", "mtcars", "mpg ~ wt").stdout


def test_check_judges_one_line(cli):
    assert "Correct" in cli("check", "sum(x - x-bar) = 0").stdout


def test_cor(cli):
    assert parse_strict_json(cli("cor", "mtcars", "wt", "mpg", "--json").stdout)[
        "r"
    ] == pytest.approx(-0.8676594)
    assert "Z-score" in cli("cor", "mtcars", "wt", "mpg", "--steps").stdout
    assert "0.816421" in cli("cor", "anscombe").stdout


@pytest.mark.parametrize(
    ("name", "start"), [("a.pdf", b"%PDF"), ("a.csv", b"term,estimate"), ("a.json", b"{")]
)
def test_the_extension_selects_the_format(cli, tmp_path, name, start):
    result = cli("fit", "mtcars", "mpg ~ wt", "--steps", "-o", name)
    assert result.returncode == 0
    assert ("X′X" in result.stdout) == (name == "a.csv")  # steps that the file cannot hold
    assert [file.read_bytes()[: len(start)] for file in tmp_path.iterdir()] == [start]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fit", "absent.csv", "y ~ x"], "absent.csv"),
        (["fit", "mtcar", "y ~ x"], "Did you mean 'mtcars'"),
        (["fit", "d.csv", "y ~ xx"], "Did you mean 'x'"),
        (["fit", "d.csv"], "Give a formula"),
        (["fit", "d.csv", "y ~ x", "-o", "./d.csv"], "also the input"),
        (["fit", "d.csv", "y ~ x", "-o", "a.doc"], ".pdf"),
        (["cor", "d.csv", "x", "g"], "holds text"),
        (["lesson", "d.csv", "y ~ 1", "-o", "new/out"], "needs a response and a predictor"),
        (["lesson", "d.csv", "y ~ x", "-o", "d.csv"], "Cannot create the directory"),
    ],
)
def test_an_error_is_a_short_message_and_changes_nothing(cli, tmp_path, arguments, message):
    (tmp_path / "d.csv").write_text(CSV)
    result = cli(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == [CSV]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    assert f"olsedu {command} " in cli(command, "--help").stdout.partition("\n")[2]


def test_a_fit_and_its_trace_load_no_heavy_library():
    program = (
        "import sys, olsedu as ols; repr(ols.lm('mpg ~ wt', ols.dataset('mtcars')).steps());"
        "print({'sympy', 'scipy', 'matplotlib', 'pandas', 'manim'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
