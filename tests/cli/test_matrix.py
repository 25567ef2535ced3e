"""olsedu matrix."""

import json
import shlex

import pytest
from typer.testing import CliRunner

from olsedu import OlseduError
from olsedu.cli import create_app
from olsedu.cli.matrix_operations import OPERATIONS

APP = create_app()
# Each operation's arguments after the matrix "0 1; 2 3", and its exact result.
CASES = {
    "inv": ("--method formula", [["-3/2", "1/2"], ["1", "0"]]),
    "solve": ("'1 5'", [["1"], ["1"]]),
    "rref": ("", [["1", "0"], ["0", "1"]]),
    "det": ("", "-2"),
    "trace": ("", "3"),
    "rank": ("", "2"),
    "nullspace": ("", [[], []]),
    "lu": ("", {"P": [["0", "1"], ["1", "0"]], "U": [["2", "3"], ["0", "1"]]}),
    "gram-schmidt": ("", {"Q": [["0", "1"], ["2", "0"]], "R": [["1", "3/2"], ["0", "1"]]}),
    "project": ("'-1; 5'", [["-1"], ["5"]]),
    "least-squares": ("'1 5'", [["1"], ["1"]]),
    "transpose": ("", [["0", "2"], ["1", "3"]]),
    "multiply": ("'1; 1'", [["1"], ["5"]]),
    "add": ("'1 1; 1 1'", [["1", "2"], ["3", "4"]]),
    "subtract": ("'1 1; 1 1'", [["-1", "0"], ["1", "2"]]),
    "scale": ("-1/2", [["0", "-1/2"], ["-1", "-3/2"]]),
    "power": ("-1", [["-3/2", "1/2"], ["1", "0"]]),
    "swap-rows": ("1 2", [["2", "3"], ["0", "1"]]),
    "scale-row": ("2 -.5", [["0", "1"], ["-1", "-3/2"]]),
    "add-row-multiple": ("2 1 -3", [["0", "1"], ["2", "0"]]),
}


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_matrix(line, input=""):
    arguments = ["matrix", *shlex.split(line)]
    return CliRunner().invoke(APP, arguments, input=input, catch_exceptions=False).stdout


@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_operation_gives_its_result_in_each_form(operation, tmp_path):
    arguments, expected = CASES[operation]
    line = f"{operation} '0 1; 2 3' {arguments}"
    result = json.loads(run_matrix(f"{line} --json"))
    if isinstance(expected, dict):
        expected = result["exact"] | expected
    assert result["exact"] == expected and result["steps"]
    assert "\n1. " in run_matrix(line) and "\n1. " not in run_matrix(f"{line} --no-steps")
    run_matrix(f"{line} -o result.csv")
    assert (tmp_path / "result.csv").exists()


def test_the_command_prints_and_saves_a_trace(cli, tmp_path):
    assert "Swap rows 1 and 2" in cli("matrix", "inv", "0 1; 2 3").stdout
    run_matrix("inv '-1 2; 3 5' -o inverse.md")
    assert r"\frac{5}{11}" in (tmp_path / "inverse.md").read_text("utf-8")


def test_a_system_with_no_solution_shows_its_steps_and_fails(cli):
    process = cli("matrix", "solve", "1 1; 2 2", "1; 3")
    assert process.returncode == 1 and "It says 0 = 1" in process.stderr
    assert "Subtract 2 × row 1 from row 2" in process.stdout


def test_the_options_of_a_trace():
    assert run_matrix("inv 3 --no-steps --digits 2") == "≈ [ 0.33 ]\n"
    assert "⋮" in run_matrix("transpose '1 2 3 4' --max-rows 2")
    line = "least-squares '1 1; 1 2; 1 3' '1 2 2' --notation kutner"
    assert "b = (X′X)⁻¹X′y" in run_matrix(line)
    assert "Divide row 1 by 3" in run_matrix(f"{line} --interactive", input="\no\na\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("invert '1 2; 3 4'", "Did you mean 'inv'"),
        ("inv 1 2", "inv takes 1 argument, A; got 2"),
        ("inv '1 2; 3'", "row 2 has 1"),
        ("inv '1 2; 2 4' -o a.pdf", "singular"),
        ("det 1 --method formula", "--method cannot be used with det"),
        ("det 1 --theme dark", "without a video"),
        ("swap-rows '1; 2' 0 1", "from 1 to 2; got '0'"),
        ("power 2 x", "must be an integer"),
    ],
)
def test_bad_input_is_an_error_and_writes_nothing(line, message, tmp_path):
    with pytest.raises(OlseduError, match=message):
        run_matrix(line)
    assert not list(tmp_path.iterdir())
