"""olsedu worksheet: exercises on paper, or as a quiz for Moodle or Canvas."""

from typing import Annotated

from typer import Argument, Context, Option

import olsedu as ols
from olsedu.cli.options import (
    DigitsOption,
    ForceOption,
    FormOption,
    MaxRowsOption,
    NotationOption,
    OutputOption,
    parse_max_rows,
)
from olsedu.cli.output import print_blocks
from olsedu.cli.validation import reject_all_options
from olsedu.core.errors import OlseduError
lazy from olsedu.practice.catalogue import describe_exercises


def run_worksheet(
    context: Context,
    names: Annotated[
        list[str] | None,
        Argument(metavar="NAME...", help="Exercises, or derivations' files.", show_default=False),
    ] = None,
    versions: Annotated[int, Option(help="How many versions, each with its own numbers.")] = 1,
    seed: Annotated[int, Option(help="The seed of the first version.")] = 0,
    form: FormOption = "derive",
    title: Annotated[str, Option(help="The heading of each sheet.")] = "Worksheet",
    output: OutputOption = None,
    force: ForceOption = False,
    notation: NotationOption = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
) -> None:
    """Make a worksheet and its answer key, or a quiz for Moodle or Canvas.

    A .pdf, .tex, .md or .html sheet comes with a separate key, named like sheet-key.pdf.
    Use .xml for Moodle and .zip for Canvas.

    \b
    Example:
      olsedu worksheet line-by-hand predict --versions 30 --seed 1 -o sheet.pdf
    """
    if not names:
        reject_all_options(context, "NAME")
        print_blocks("Use: olsedu worksheet NAME... -o FILE", describe_exercises())
        return
    if output is None:
        raise OlseduError("--output is required, as in: -o sheet.pdf")
    paths = ols.worksheet(
        names,
        output,
        versions,
        seed,
        form,
        title,
        force=force,
        notation=notation,
        digits=digits,
        max_rows=parse_max_rows(max_rows),
    )
    for path in paths:
        print_blocks(f"Wrote {path}")
