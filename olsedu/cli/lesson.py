"""olsedu lesson: a lesson page with videos."""

import os
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from olsedu.cli.data_options import add_data_options
from olsedu.cli.fitting import FittingOptions
from olsedu.cli.options import (
    DataArgument,
    DigitsOption,
    ForceOption,
    FormulaArgument,
    MaxRowsOption,
    NotationOption,
    parse_max_rows,
    require_formula,
)
from olsedu.cli.output import print_blocks
from olsedu.cli.reading import READING_OPTION_NAMES, ReadingOptions
from olsedu.cli.validation import reject_options
from olsedu.core import files
from olsedu.document.blocks import BulletList
from olsedu.notation.loading import load_notation
lazy from olsedu.export.lesson.page import can_render_videos, make_lesson
lazy from olsedu.video.examples import load_labelled_dataset

EXAMPLE_DATA = "mtcars"
EXAMPLE_FORMULA = "mpg ~ wt"


@add_data_options
def run_lesson(
    context: Context,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The directory to write.")
    ],
    data: DataArgument = None,
    formula: FormulaArgument = None,
    video: Annotated[bool, Option(help="Render the videos, which needs Manim.")] = True,
    quality: Annotated[str, Option(help="low (480p), medium (720p) or high (1080p).")] = "medium",
    force: ForceOption = False,
    notation: NotationOption = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
    *,
    fitting_options: FittingOptions,
    reading_options: ReadingOptions,
) -> None:
    """Make a lesson page with videos, from your data or from a bundled example.

    \b
    Examples:
      olsedu lesson -o out
      olsedu lesson survey.csv "income ~ age + region" -o out --no-video
    """
    if not video:
        reject_options(context, ["quality"], "with --no-video.")
    convention = load_notation(notation)
    if data is None:
        reason = 'without data. Use: olsedu lesson DATA "y ~ x" -o DIR'
        reject_options(context, READING_OPTION_NAMES, reason)
        data, formula = EXAMPLE_DATA, EXAMPLE_FORMULA
        table = load_labelled_dataset(data)
    else:
        table = reading_options.read_table(data)
    fit = fitting_options.fit_model(require_formula(formula), table, convention)

    output_directory = output.expanduser()
    with files.create_output_directory(output_directory):
        files.validate_output_path(output_directory / "index.html", [".html"], data)
        # make_lesson imports matplotlib, which would write a font cache to the home directory.
        with files.create_scratch_directory(output_directory) as cache_directory:
            os.environ.update(MPLCONFIGDIR=str(cache_directory), MPL_IGNORE_SYSTEM_FONTS="1")
            page_path = make_lesson(
                fit,
                output_directory,
                video,
                quality,
                force=force,
                digits=digits,
                max_rows=parse_max_rows(max_rows),
            )

    notes = list(fit.notes)
    if video and not can_render_videos():
        notes.append(
            'It has no videos. For those, run pip install ".[video]" in the olsedu checkout.'
        )
    print_blocks(f"Wrote {page_path}", BulletList(notes))
