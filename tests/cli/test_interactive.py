"""--interactive, at a terminal and in a pipe."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

TIMEOUT = 60  # seconds
ARGUMENTS = ["fit", "mtcars", "mpg ~ wt", "--explain", "line", "--interactive"]
needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")


@contextmanager
def start_at_terminal():
    """Yield the process, and a function that types a line and returns the output up to a prompt."""
    controller, terminal = os.openpty()
    command = [sys.executable, "-m", "olsedu", *ARGUMENTS]
    process = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=subprocess.PIPE)
    os.close(terminal)

    def send_keys(keys, prompt=b"help > "):
        os.write(controller, keys.encode())
        output = b""
        while not output.endswith(prompt):
            assert select.select([controller], [], [], TIMEOUT)[0], output
            output += os.read(controller, 4096)
        return output.decode()

    try:
        yield process, send_keys
    finally:
        process.kill()
        process.communicate()
        os.close(controller)


@needs_terminal
def test_a_terminal_shows_one_step_at_a_time_and_opens_substeps():
    with start_at_terminal() as (process, send_keys):
        first = send_keys("")
        assert "Find the centre" in first and "Measure each point" not in first
        assert "[2 of 4] Enter: next, o: open 2 substeps" in send_keys("\n")
        assert "Add up the products" in send_keys("o\n")
        assert "[2.1.1 of 2.1.32]" in send_keys("o\n")
        assert "Row 32" in send_keys("32\n")
        assert "Row 31" in send_keys("b\n")
        assert "Back at step 2.1" in send_keys("u\n")
        assert "numbered 1 to 2" in send_keys("7\n")
        send_keys("\x04", prompt=b"")  # Ctrl-D
        assert process.wait(TIMEOUT) == 0


@needs_terminal
def test_an_interrupt_ends_the_command_without_a_traceback():
    with start_at_terminal() as (process, send_keys):
        send_keys("")
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == 130
        assert b"Traceback" not in process.stderr.read()


def test_a_pipe_supplies_commands_and_its_end_prints_the_rest(cli):
    assert cli(*ARGUMENTS).stdout.split() == cli(*ARGUMENTS[:-1]).stdout.split()
    output = cli(*ARGUMENTS, input="o\nq\n").stdout
    assert "Add up wt" in output and "Measure each point" not in output


def test_interactive_is_refused_with_a_file(cli):
    assert "--output cannot be used with --interactive" in cli(*ARGUMENTS, "-o", "a.md").stderr
