"""The command line. Each command is a module, which loads its heavy dependencies lazily."""

import signal
import sys
from collections.abc import Callable

import typer

from olsedu.cli.animate import run_animate
from olsedu.cli.check import run_check
from olsedu.cli.cor import run_cor
from olsedu.cli.derive import run_derive
from olsedu.cli.describe import run_describe
from olsedu.cli.fit import run_fit
from olsedu.cli.lesson import run_lesson
from olsedu.cli.matrix import MatrixCommand, run_matrix
from olsedu.cli.practice import run_practice
from olsedu.cli.streams import guard_standard_streams, install_warning_handler
from olsedu.cli.validation import StrictCommand
from olsedu.cli.worksheet import run_worksheet
from olsedu.core.errors import OlseduError
from olsedu.core.text import escape_controls

COMMANDS: dict[str, Callable[..., None]] = {
    "lesson": run_lesson,
    "fit": run_fit,
    "cor": run_cor,
    "matrix": run_matrix,
    "describe": run_describe,
    "derive": run_derive,
    "animate": run_animate,
    "practice": run_practice,
    "check": run_check,
    "worksheet": run_worksheet,
}


def main() -> None:
    """Run a command. An expected error gives a short message and a non-zero exit status."""
    # SIGTERM then raises KeyboardInterrupt, so it runs the same clean-up as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    install_warning_handler()
    try:
        with guard_standard_streams():
            create_app()(prog_name="olsedu")
    except OlseduError as error:
        lines = [escape_controls(line) for line in str(error).split("\n")]
        sys.exit("olsedu: " + "\n".join(lines))
    except MemoryError:
        sys.exit("olsedu: There is not enough memory for this. Use fewer rows or columns.")
    except OSError as error:  # such as a full disk under a library's cache or temporary file
        location = f"{error.filename}: " if error.filename else ""
        sys.exit(escape_controls(f"olsedu: {location}{error.strerror or error}."))


def create_app() -> typer.Typer:
    app = typer.Typer(
        help="Correlation and least squares, computed exactly and shown step by step.",
        epilog='Example: olsedu fit mtcars "mpg ~ hp + wt" --steps',
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, run_command in COMMANDS.items():
        command_class = MatrixCommand if run_command is run_matrix else StrictCommand
        app.command(name, cls=command_class)(run_command)
    return app
