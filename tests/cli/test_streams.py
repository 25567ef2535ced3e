"""Commands with closed or full standard streams, and warnings on stderr."""

import os
import subprocess
import sys

import pytest

from olsedu.cli import COMMANDS

FIT = "fit mtcars mpg~wt"

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture
def run_in_shell(tmp_path):
    def run_command(line, **options):
        command = ["sh", "-c", f'"$0" -m olsedu {line}', sys.executable]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": ""} | options
        return subprocess.run(command, cwd=tmp_path, encoding="utf-8", **options)

    return run_command


@pytest.mark.parametrize("arguments", [*(c for c in COMMANDS if c != "lesson"), "--help", FIT])
def test_a_full_stdout_is_one_line_on_stderr(run_in_shell, arguments):
    result = run_in_shell(f"{arguments} >/dev/full")
    assert result.returncode == 1
    assert result.stderr == "olsedu: Cannot write to standard output: No space left on device.\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{FIT} >&-", "Standard output is closed."),
        ("fit - y~x <&-", "Standard input is closed."),
        ("practice dummies <&-", "Standard input is closed."),
    ],
)
def test_a_closed_stream_is_one_line_on_stderr(run_in_shell, line, message):
    result = run_in_shell(line)
    assert result.returncode == 1
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_a_broken_pipe_is_a_quiet_exit(run_in_shell):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end, "wb") as pipe:
        result = run_in_shell(FIT, stdout=pipe)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.parametrize("redirection", ["<&- 2>&-", "2>/dev/full"])
def test_an_unneeded_stream_does_not_matter(run_in_shell, redirection):
    result = run_in_shell(f"{FIT} {redirection}")
    assert result.returncode == 0 and "wt" in result.stdout
    result = run_in_shell(f"fit absent.csv y~x {redirection}")
    assert (result.returncode, result.stdout) == (1, "")


def test_an_output_file_on_a_full_device_is_a_clear_error(run_in_shell, tmp_path):
    (tmp_path / "s.md").symlink_to("/dev/full")
    result = run_in_shell("worksheet predict -o s.md")
    assert result.stderr == "olsedu: Cannot write s.md: No space left on device.\n"
    assert [path.name for path in tmp_path.iterdir()] == ["s.md"]


def test_only_olsedu_warnings_are_shortened(run_in_shell, tmp_path):
    (tmp_path / "ours.py").write_text(
        "import warnings\n"
        "category = type('GlyphWarning', (UserWarning,), {'__module__': 'olsedu.document'})\n"
        "warnings.warn('No font\\nhas it.', category)\n"
        "warnings.warn('Foreign.')\n"
    )
    first_line, second_line, *_ = run_in_shell("derive ours.py").stderr.splitlines()
    assert first_line == "olsedu: warning: No font has it."
    assert second_line.endswith("ours.py:4: UserWarning: Foreign.")
