"""olsedu check: grade students' typed derivations, or one line of algebra."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context
lazy from rich.console import Console
lazy from rich.progress import Progress

import olsedu as ols
from olsedu.cli.options import DerivationArgument, NotationOption, OutputOption
from olsedu.cli.output import print_blocks, print_derivations, print_renderable
from olsedu.cli.validation import reject_all_options, reject_options
from olsedu.core import files
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
lazy from olsedu.algebra.syntax.parser import RELATIONS
lazy from olsedu.document.media import FORMAT_BY_SUFFIX
lazy from olsedu.practice.class_report import grade_files


def run_check(
    context: Context,
    name: DerivationArgument = None,
    submission_paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="FILE...",
            help="Scripts as .txt, .md or .tex, one step a line.",
            show_default=False,
        ),
    ] = None,
    output: OutputOption = None,
    notation: NotationOption = None,
) -> None:
    """Mark typed derivations from 0 to 1, by whether each line follows; or judge one line.

    Lines that start with # or % are comments. With -o marks.csv, the summary alone is written.

    \b
    Examples:
      olsedu check line scripts/*.txt -o marks.pdf
      olsedu check "sum(x_i - xbar) = 0"
    """
    if name is None:
        reject_all_options(context, "NAME")
        print_derivations("Mark attempts at one with: olsedu check NAME FILE...")
    elif submission_paths:
        _grade_submissions(name, submission_paths, output, notation)
    elif any(character in RELATIONS for character in name):  # it is a line, not a name
        reject_options(context, ["output"], "with a single line, whose verdict is printed.")
        print_renderable(ols.check(name, notation))
    else:
        raise OlseduError(f"Give the files to mark, as in: olsedu check {name} attempt.txt")


def _grade_submissions(
    name: str, paths: list[Path], output: Path | None, notation: str | None
) -> None:
    if output is not None:
        output = files.validate_output_path(output, [*FORMAT_BY_SUFFIX, ".csv"], *paths)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Marking", total=len(paths))
        report = grade_files(
            name, paths, notation, lambda count: progress.update(task, completed=count)
        )
    if output is None:
        print_renderable(report)
    else:
        if output.suffix.lower() == ".csv":
            report.summary().save(output)
        else:
            report.save(output)
        print_blocks(*report.build_summary(), f"Wrote {output}")
    unreadable_files = [submission.title for submission in report.scripts if submission.read_error]
    if unreadable_files:
        raise OlseduError(f"Could not read {format_list(unreadable_files)}.")
