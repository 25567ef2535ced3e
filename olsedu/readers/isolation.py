"""Containment of parser failures: exceptions, crashes and infinite loops become an OlseduError."""

import faulthandler
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
lazy import subprocess

from olsedu.core.errors import OlseduError

BASE_TIMEOUT = 10  # seconds, counted from the end of the child's imports
MIN_BYTES_PER_SECOND = 20_000  # far below any parser's rate, even on a well compressed file
KILLED_STATUS = -9  # SIGKILL, with which the system ends a process when memory runs out

# A new interpreter, because multiprocessing would run the caller's script again and forking is
# unsafe on macOS and absent on Windows.
_CHILD_SOURCE = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import handle_request; handle_request()"
)
_READY = b"\0olsedu parser ready\0"


def create_damage_error(format_name: str) -> OlseduError:
    """Return the error for a file that starts as `format_name` and then fails to parse."""
    return OlseduError(
        f"It starts as {format_name}, but is damaged or incomplete. Download or save it again."
    )


@contextmanager
def translate_parser_errors(format_name: str) -> Iterator[None]:
    """Replace the arbitrary exception that a parser raises on malformed input by OlseduError."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except OlseduError, MemoryError:
            raise
        except Exception:
            raise create_damage_error(format_name) from None


def parse_in_subprocess[Result](
    format_name: str, parse: Callable[..., Result], data: bytes, *arguments: object, preload: str
) -> Result:
    """Return parse(data, *arguments), computed in a child process that native code may crash.

    `preload` is the parser's library. It is imported first, so that a slow or broken installation
    is not mistaken for a damaged file.
    """
    timeout = BASE_TIMEOUT + len(data) / MIN_BYTES_PER_SECOND
    request = (preload, format_name, timeout, parse, data, arguments)
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD_SOURCE],
            input=pickle.dumps(sys.path) + pickle.dumps(request),
            capture_output=True,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # numpy loads faster with no threads
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError, TypeError:  # sys.executable is empty or None in some embedded interpreters
        raise _create_startup_error(format_name) from None
    if child.returncode == KILLED_STATUS:
        raise MemoryError
    _, is_ready, response = child.stdout.partition(_READY)
    if not is_ready:
        raise _create_startup_error(format_name)
    try:
        result: Result | OlseduError | MemoryError = pickle.loads(response)
    except EOFError, pickle.UnpicklingError:  # the child crashed or timed out
        raise create_damage_error(format_name) from None
    if isinstance(result, OlseduError | MemoryError):
        raise result
    return result


def _create_startup_error(format_name: str) -> OlseduError:
    return OlseduError(
        f"The Python process that parses {format_name} could not start ({sys.executable}). "
        "Install olsedu again, or save the table as CSV."
    )


def handle_request() -> None:
    """Run one request of parse_in_subprocess. This is the child's entry point."""
    response = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the parser prints must not corrupt the response
    preload, format_name, timeout, parse, data, arguments = pickle.load(sys.stdin.buffer)
    import_module(preload)
    response.write(_READY)
    response.flush()
    # This watchdog is a native thread, so it also ends a loop that never returns to Python.
    faulthandler.dump_traceback_later(timeout, exit=True)
    try:
        with translate_parser_errors(format_name):
            result = parse(data, *arguments)
    except (OlseduError, MemoryError) as error:
        result = error
    pickle.dump(result, response)
    response.flush()
    os._exit(0)  # finalisation would only cost time
