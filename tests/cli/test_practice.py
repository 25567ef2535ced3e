"""olsedu practice, in a terminal and through pipes."""

import json
import shutil
import sys

import pexpect
import pytest

import olsedu as ols
from olsedu.algebra.syntax.printer import to_text
from olsedu.core import content

DEFAULT_FILENAME = "olsedu-line-by-hand-7.json"


@pytest.fixture
def spawn_practice(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")

    def start_process(*arguments):
        command = ["-m", "olsedu", "practice", *arguments]
        return pexpect.spawn(sys.executable, command, cwd=tmp_path, encoding="utf-8", timeout=60)

    return start_process


def has_clean_exit(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus == 0 and "Traceback" not in child.before


def test_editing_interrupting_and_resuming_in_a_real_terminal(spawn_practice):
    answers = ols.exercise("line-by-hand", 7).answers
    child = spawn_practice("line-by-hand", "--seed", "7")
    child.expect_exact("mean_x> ")
    child.sendline(f"{answers['mean_x']}0/0\x1b[D1")  # the left arrow makes this 80/10
    child.expect_exact("Correct")
    child.expect_exact("mean_y> ")
    child.sendline("\x1b[A")  # the up arrow brings it back
    child.expect_exact(f"mean_y = {answers['mean_x']}")
    child.expect_exact("mean_y> ")
    child.sendline("hint")
    child.expect_exact("Add up the values of y")
    child.expect_exact("mean_y> ")
    child.sendintr()
    child.expect_exact("progress is saved")
    assert has_clean_exit(child)

    child = spawn_practice(DEFAULT_FILENAME)
    child.expect_exact("mean_y> ")
    child.sendline("hint")
    child.expect_exact("Σy / n")
    for part in list(answers)[1:]:
        child.expect_exact(f"{part}> ")
        child.sendline(str(answers[part]))
    child.expect_exact("Done.")
    assert has_clean_exit(child)


def test_a_derivation_in_a_real_terminal(spawn_practice, cli):
    first, *rest = (to_text(line.chain) for line in ols.derive("deviations").lines)
    child = spawn_practice("deviations")
    child.expect_exact("\n> ")
    child.sendline(first)
    child.expect_exact("Correct")
    child.expect_exact("> ")
    child.sendeof()
    assert has_clean_exit(child)
    output = cli("practice", "deviations", input="\n".join(rest)).stdout
    assert "Resumed" in output and "Done." in output


def test_skipping_naming_and_the_other_commands(cli, tmp_path):
    slope = ols.exercise("line-by-hand", 7).answers["slope"]
    lines = ["skip", f"slope = {slope}", "what?", "show", "solution", "help", "quit", "8"]
    output = cli("practice", "line-by-hand", "--seed", 7, input="\n".join(lines)).stdout
    for expected in ["mean_y> ", "Correct", "'what?'", f"✓ {slope}", "Find the centre", "nudge"]:
        assert expected in output
    assert len(json.loads((tmp_path / DEFAULT_FILENAME).read_text())["moves"]) == 1


def test_a_run_without_moves_writes_no_file(cli, tmp_path):
    output = cli("practice").stdout
    assert "line-by-hand" in output and "gauss-markov" in output
    assert cli("practice", "predict").returncode == 0
    assert not list(tmp_path.iterdir())


def test_restart(cli, tmp_path):
    cli("practice", "dummies", "--save", "mine.json", input="2\n")
    assert "✓ 2" in cli("practice", "mine.json").stdout
    assert "✓ 2" not in cli("practice", "mine.json", "--restart", input="hint\n").stdout
    assert len(json.loads((tmp_path / "mine.json").read_text())["moves"]) == 1


@pytest.mark.parametrize("options", [[], ["--restart"]])
def test_another_file_is_never_replaced(cli, tmp_path, options):
    (path := tmp_path / "notes.json").write_text("[1, 2")
    result = cli("practice", "dummies", "--save", path, *options, input="2\n")
    assert result.returncode and "left as it is" in result.stderr
    assert path.read_text() == "[1, 2"


def test_a_derivation_file_is_executed_only_if_the_command_names_it(cli, tmp_path):
    shutil.copy(content.locate_file("derivation", "deviations"), tmp_path / "ours.py")
    assert "saved" in cli("practice", "ours.py", "--save", "p.json", input="hint\n").stdout
    (tmp_path / "ours.py").write_text("raise SystemError")
    assert "Resumed" in cli("practice", "p.json").stdout  # from the question that it stores
    path = tmp_path / "p.json"
    path.write_text(path.read_text().replace('"version": 2', '"version": 1'))
    result = cli("practice", "p.json")
    assert result.returncode and "olsedu practice ours.py" in result.stderr
