"""The standard streams: errors when one is closed, full or a broken pipe, and warnings."""

import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Never, TextIO

from olsedu.core.errors import OlseduError
from olsedu.core.text import escape_controls

BROKEN_PIPE_STATUS = 141  # what a shell reports for a process ended by SIGPIPE


class GuardedOutput:
    """A proxy for an output stream, which passes a failed write to `on_error`."""

    def __init__(self, stream: TextIO, on_error: Callable[[OSError], None]) -> None:
        self._stream = stream
        self._on_error = on_error

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        """Write and flush, so that an error is raised here and not when the interpreter exits."""
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # The buffer still holds the text, and Python flushes it again on exit.
            with open(os.devnull, "wb") as null_device:
                os.dup2(null_device.fileno(), self._stream.fileno())
            self._on_error(error)
        return len(text)


class ClosedInput(io.TextIOBase):
    """A closed standard input, which is an error only for a command that reads it."""

    def read(self, size: int | None = -1) -> Never:
        raise OlseduError("Standard input is closed.")

    readline = read


@contextmanager
def guard_standard_streams() -> Iterator[None]:
    """Within the block, a failure of stdin or stdout is an OlseduError; stderr's is ignored."""
    if sys.stdout is None:
        raise OlseduError("Standard output is closed. To discard it, redirect it to a null device.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows has no α or Σ otherwise
    original_streams = sys.stdin, sys.stdout, sys.stderr
    # Opening these also occupies a closed descriptor 0 or 2, which an output file would get.
    with open(os.devnull), open(os.devnull, "w", encoding="utf-8") as null_output:
        sys.stdin = sys.stdin or ClosedInput()
        sys.stdout = GuardedOutput(sys.stdout, _raise_output_error)
        sys.stderr = GuardedOutput(sys.stderr or null_output, lambda error: None)
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = original_streams


def _raise_output_error(error: OSError) -> Never:
    if isinstance(error, BrokenPipeError):  # as after `| head`: the reader has what it needs
        sys.exit(BROKEN_PIPE_STATUS)
    raise OlseduError(f"Cannot write to standard output: {error.strerror}.")


def install_warning_handler() -> None:
    """Print each distinct warning of an olsedu category as one line, with no source location."""
    default_handler = warnings.showwarning
    printed_texts: set[str] = set()  # a lesson raises the same warning for several plots

    def show_warning(
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: TextIO | None = None,
        line: str | None = None,
    ) -> None:
        if category.__module__.partition(".")[0] != "olsedu":
            default_handler(message, category, filename, lineno, file, line)
            return
        text = escape_controls(" ".join(str(message).split()))
        if text not in printed_texts:
            printed_texts.add(text)
            print(f"olsedu: warning: {text}", file=sys.stderr)

    warnings.showwarning = show_warning
