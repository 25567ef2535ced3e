"""olsedu practice: choose an exercise and its progress file, and start the prompt."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from olsedu.cli.options import (
    DigitsOption,
    FormOption,
    MaxRowsOption,
    NotationOption,
    parse_max_rows,
)
from olsedu.cli.practice_prompt import PracticePrompt, print_paragraphs
from olsedu.cli.validation import reject_all_options, reject_options
from olsedu.core import files
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import parse_trace_options
from olsedu.notation.convention import Notation
from olsedu.notation.loading import BUNDLED_NAMES, load_notation
lazy from olsedu.practice import catalogue
lazy from olsedu.practice.attempt import Attempt
lazy from olsedu.practice.exercise import DEFAULT_FORM
lazy from olsedu.practice.progress import (
    ProgressFile,
    get_saved_question,
    parse_saved_notation,
    read_progress,
)
lazy from olsedu.practice.saved_notation import is_same_notation


def run_practice(
    context: Context,
    name: Annotated[
        str | None,
        Argument(
            help="An exercise, a derivation's .py file, or saved progress.", show_default=False
        ),
    ] = None,
    seed: Annotated[int, Option(help="Another seed gives other numbers.")] = 0,
    form: FormOption = "derive",
    save: Annotated[
        Path | None,
        Option(metavar="FILE.json", help="Keep progress here, not in the current directory."),
    ] = None,
    restart: Annotated[bool, Option("--restart", help="Start again from the beginning.")] = False,
    force: Annotated[
        bool, Option("--force", help="Replace a progress file that cannot be resumed.")
    ] = False,
    notation: NotationOption = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
) -> None:
    """Work through an exercise, with a verdict on each answer.

    Progress is saved as you go: run the same command again to carry on.

    \b
    Example:
      olsedu practice line-by-hand --seed 7
    """
    if name is None:
        reject_all_options(context, "NAME")
        print_paragraphs("Start one with: olsedu practice NAME", catalogue.describe_exercises())
        return
    solution_options = parse_trace_options(digits, parse_max_rows(max_rows))
    is_progress_file = name.lower().endswith(".json")
    if is_progress_file:
        save = Path(name)
        name, seed, form = _read_saved_exercise(context, save)
    name = catalogue.resolve_exercise_name(name)
    if save is None:
        path = _get_default_path(name, seed, form, notation)
    else:
        path = _validate_save_path(save.expanduser())
    if restart and not is_progress_file:
        convention = load_notation(notation)
    else:
        convention = _select_notation(path, name, notation)
    if is_progress_file and name.endswith(".py"):
        force = False  # replacing the question would execute a file that the command does not name
    create_attempt = partial(Attempt, name, seed, form, convention)
    progress = _open_progress(path, create_attempt, restart, force, keeps_question=is_progress_file)
    PracticePrompt(progress, solution_options).run_loop()


def _read_saved_exercise(context: Context, path: Path) -> tuple[str, int, str]:
    """Return the name, seed and form in the progress file `path`; reject options that differ."""
    fields = read_progress(path)
    name, seed, form = fields["name"], fields["seed"], fields["form"]
    arguments = [name, "--seed", str(seed), "--form", form, "--save", str(path)]
    saved_notation = parse_saved_notation(fields, path)
    if saved_notation != load_notation():
        arguments += ["--notation", saved_notation.name]
    command = shlex.join(["olsedu", "practice", *arguments])
    # A Python file is executed only if the command line names it.
    if name.endswith(".py") and get_saved_question(fields) is None:
        raise OlseduError(f"This needs a derivation file. Run: {command}")
    saved_values = {"seed": str(seed), "form": form, "save": str(path)}
    conflicting = [key for key, value in saved_values.items() if str(context.params[key]) != value]
    notation = _select_notation(path, name, context.params["notation"])
    if not is_same_notation(notation, saved_notation):
        conflicting.append("notation")
    reject_options(context, conflicting, f"with a progress file, which stands for: {command}")
    return name, seed, form


def _select_notation(path: Path, name: str, source: str | None) -> Notation:
    """Return the notation that `path` saved for the exercise `name`, unless `source` is another.

    `source` is the value of --notation. A teacher's file is not read again, since it may have been
    moved or edited.
    """
    with suppress(OlseduError):  # `path` is absent, or `_open_progress` reports its fault
        fields = read_progress(path)
        saved_notation = parse_saved_notation(fields, path)
        if fields["name"] == name and source in (None, saved_notation.name):
            return saved_notation
    return load_notation(source)


def _get_default_path(name: str, seed: int, form: str, notation: str | None) -> Path:
    segments = ["olsedu", Path(name).name]
    if form != DEFAULT_FORM:
        segments.append(form)
    if notation is not None and notation.lower() != load_notation().name:
        is_bundled = notation.lower() in BUNDLED_NAMES
        segments.append(notation.lower() if is_bundled else Path(notation).name)
    segments.append(str(catalogue.validate_seed(seed)))
    return Path("-".join(segments) + ".json")


def _validate_save_path(path: Path) -> Path:
    # An existing progress file can be opened even if it is read-only.
    if not (path.suffix.lower() == ".json" and os.path.isfile(path)):
        files.validate_output_path(path, [".json"])
    return path


def _open_progress(
    path: Path,
    create_attempt: Callable[[], Attempt],
    restart: bool,
    force: bool,
    keeps_question: bool,
) -> ProgressFile:
    """Resume the attempt in `path`, or start one. The file changes only at the first move.

    With `keeps_question`, a restart uses the derivation in `path`, and not the current one.
    """
    progress = ProgressFile(path, create_attempt())
    if not path.exists():
        return progress
    try:
        if not restart:
            progress.load_moves()
            return progress
        if keeps_question:
            progress.load_question()
        else:
            read_progress(path)  # without --force, --restart replaces only a progress file
    except OlseduError:
        if not force:
            raise
        progress = ProgressFile(path, create_attempt())  # discard a partial replay
    progress.mark_superseded()
    return progress
