"""--notation, --label, --unit and --sep, and saved progress in a notation."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from olsedu import OlseduError
from olsedu.cli import COMMANDS, create_app
from olsedu.cli.data_options import DATA_OPTION_NAMES
from olsedu.practice.attempt import Attempt
from olsedu.practice.progress import ProgressFile

APP = create_app()
PRACTICE = "practice line-by-hand --seed 7"
VERSION_1_PATH = Path(__file__).parents[1] / "practice" / "saved" / "calculation-v1.json"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def teacher_path():
    path = Path("ours.toml")
    path.write_text('extends = "islr"\n[symbols]\nslope_estimate = ["w_1", "m"]\n')
    return path


@pytest.fixture
def animate_calls(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "olsedu.cli.video_options.animate",
        lambda *values, **keywords: calls.append((values, keywords)),
    )
    return calls


def capture_output(line, input=""):
    result = CliRunner().invoke(APP, shlex.split(line), input=input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_share_their_options(command):
    names = {option.name for option in get_command(APP).commands[command].params}
    assert "notation" in names
    assert "data" not in names or names >= set(DATA_OPTION_NAMES)


@pytest.mark.parametrize(
    "line",
    [
        "fit mtcars mpg~wt",
        "cor mtcars",
        "derive line",
        "animate squares",
        "lesson -o out",
        "practice predict",
        "check 1=1",
        "worksheet predict -o a.md",
    ],
)
def test_an_unknown_notation_lists_the_known_ones(line, tmp_path):
    with pytest.raises(OlseduError, match="wooldridge, stock-watson"):
        capture_output(f"{line} --notation woolridge")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["fit mtcars mpg~wt", "cor mtcars wt mpg", "cor mtcars"])
def test_json_adds_only_the_notations_name(line):
    default = json.loads(capture_output(f"{line} --json"))
    kutner = json.loads(capture_output(f"{line} --json --notation kutner"))
    assert default["notation"] == "default"
    assert kutner == default | {"notation": "kutner"}


def test_animate_passes_on_every_option(animate_calls):
    capture_output("animate squares --notation kutner")
    capture_output(
        "animate groups penguins body_mass_g~species --reference species=Gentoo --se HC1 "
        "--label body_mass_g=Mass=m --unit body_mass_g=g --notation islr"
    )
    (example_values, example_keywords), (values, _) = animate_calls
    assert example_values[1] is None and example_keywords["notation"].name == "kutner"
    fit = values[1]
    assert (fit.se, fit.notation.name) == ("HC1", "islr")
    assert "speciesAdelie" in fit.coef
    assert fit.labels.format_response_axis() == "Mass=m (g)"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cor mtcars wt mpg --weights hp", "--weights cannot be used with .*cor, which fits no"),
        ("derive line --data mtcars --se HC1", "--se cannot be used with .*derive, which fits no"),
        ("animate squares --reference g=a", "--reference cannot be used without data"),
        ("fit mtcars mpg~wt --label Weight", "--label takes COLUMN=TEXT"),
        ("fit mtcars mpg~wt --unit wt=kg --unit wt=lb", "got 'kg' and 'lb' for 'wt'"),
        ("fit mtcars mpg~wt --label wtt=Weight", "Did you mean.*wt"),
    ],
)
def test_an_unusable_option_is_refused(line, message):
    with pytest.raises(OlseduError, match=message):
        capture_output(line)


def test_help_omits_the_options_that_a_command_refuses():
    assert "--weights" not in capture_output("cor --help")
    assert "--weights" in capture_output("animate --help")


@pytest.mark.parametrize(("separator", "option"), [(":", ":"), ("\t", r"'\t'")])
def test_sep(separator, option):
    Path("data.txt").write_text("x y\n1 2\n2 4\n3 6\n".replace(" ", separator))
    assert json.loads(capture_output(f"cor data.txt x y --json --sep {option}"))["r"] == 1


def test_each_notation_has_its_own_progress_file(tmp_path):
    capture_output(PRACTICE, "8\n")
    assert "Resumed" not in capture_output(f"{PRACTICE} --notation kutner", "b1 = 1.05\n")
    assert "the slope, b₁  ✓" in capture_output("practice olsedu-line-by-hand-kutner-7.json")
    saved = json.loads((tmp_path / "olsedu-line-by-hand-7.json").read_text())
    assert saved["notation"] == {"name": "default"} and len(saved["moves"]) == 1


def test_progress_resumes_after_the_notation_file_has_moved(teacher_path):
    capture_output(f"{PRACTICE} --notation ours.toml", "m = 1.05\n")
    moved_path = teacher_path.rename("moved.toml")
    saved_name = "olsedu-line-by-hand-ours.toml-7.json"
    for line in (
        f"{PRACTICE} --notation ours.toml",
        f"{PRACTICE} --save {saved_name}",
        f"practice {saved_name}",
        f"practice {saved_name} --notation {moved_path}",
    ):
        assert "the slope, w₁  ✓" in capture_output(line, "hint\n")


def test_a_progress_file_refuses_another_notation():
    path = Path(shutil.copy(VERSION_1_PATH, "p.json"))
    with pytest.raises(OlseduError, match="in another notation: default"):
        capture_output(f"{PRACTICE} --save p.json --notation kutner", "8\n")
    with pytest.raises(OlseduError, match="--notation cannot be used with a progress file"):
        capture_output("practice p.json --notation kutner", "8\n")
    assert path.read_bytes() == VERSION_1_PATH.read_bytes()
    assert "the mean of y  ✓ 13" in capture_output("practice p.json")


def test_concurrent_attempts_in_two_notations_do_not_merge():
    first, second = (
        ProgressFile(Path("p.json"), Attempt("line-by-hand", 7, "derive", notation))
        for notation in ("kutner", "intro")
    )
    first.attempt.submit("8")
    second.attempt.submit("9")
    first.save_moves()
    with pytest.raises(OlseduError, match="in another notation: kutner"):
        second.save_moves()
    assert json.loads(first.path.read_text())["moves"] == first.attempt.moves


def test_a_restart_replaces_the_notation():
    capture_output(f"{PRACTICE} --save p.json --notation kutner", "8\n")
    assert "the slope, b₁" in capture_output("practice p.json --restart", "8\n")
    capture_output(f"{PRACTICE} --save p.json --restart", "8\n")
    assert json.loads(Path("p.json").read_text())["notation"] == {"name": "default"}


@pytest.mark.parametrize(
    "notation",
    [None, {"name": "ours.toml"}, {"name": "a", "definition": {"symbols": {"error": "<b>"}}}],
)
def test_a_damaged_notation_is_refused(notation, teacher_path):
    fields = json.loads(VERSION_1_PATH.read_text()) | {"version": 2, "notation": notation}
    Path("p.json").write_text(json.dumps(fields))
    with pytest.raises(OlseduError, match="damaged"):
        capture_output("practice p.json")
