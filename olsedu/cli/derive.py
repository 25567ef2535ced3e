"""olsedu derive: a proof, line by line."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

import olsedu as ols
from olsedu.cli.data_options import add_data_options
from olsedu.cli.fitting import reject_fitting_options
from olsedu.cli.options import (
    DATA_HELP,
    DerivationArgument,
    DigitsOption,
    InteractiveOption,
    MaxRowsOption,
    NotationOption,
    OutputOption,
    parse_max_rows,
    validate_trace_options,
)
from olsedu.cli.output import print_blocks, print_derivations, print_renderable
from olsedu.cli.reading import READING_OPTION_NAMES, ReadingOptions
from olsedu.cli.validation import reject_all_options, reject_options
from olsedu.cli.video_options import (
    VideoOptions,
    add_video_options,
    is_video_path,
    reject_unused_video_options,
)
from olsedu.core import content, files
from olsedu.notation.loading import load_notation
from olsedu.video.backend.settings import VIDEO_SUFFIXES
lazy from olsedu.document.media import FORMAT_BY_SUFFIX

ColumnOption = Annotated[
    str | None, Option(metavar="COLUMN", help="The column that this letter stands for.")
]


@add_data_options
@add_video_options
def run_derive(
    context: Context,
    name: DerivationArgument = None,
    output: OutputOption = None,
    data: Annotated[str | None, Option(help="Follow it with numbers. " + DATA_HELP)] = None,
    x: ColumnOption = None,
    y: ColumnOption = None,
    z: ColumnOption = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
    interactive: InteractiveOption = False,
    notation: NotationOption = None,
    *,
    video_options: VideoOptions,
    reading_options: ReadingOptions,
) -> None:
    """Show a derivation, once each line of it has been proved.

    With no name, lists them. -o takes .md, .tex, .html, .pdf, .txt, .mp4, .gif or .png.

    \b
    Examples:
      olsedu derive line -o line.pdf
      olsedu derive r-squared --data mtcars --x wt --y mpg
    """
    if name is None:
        reject_all_options(context, "NAME")
        print_derivations("Show one with: olsedu derive NAME")
        return
    content.locate_file("derivation", name)  # report an unknown name before reading any data
    reject_fitting_options(context)
    convention = load_notation(notation)
    output_path = _validate_output(output, data)
    if data is None:
        reason = "without data. Add it, as in: --data mtcars"
        reject_options(
            context, ["x", "y", "z", "digits", "max_rows", *READING_OPTION_NAMES], reason
        )
    reject_unused_video_options(context, output_path)
    validate_trace_options(context, has_trace=True)

    table = None if data is None else reading_options.read_table(data)
    column_options = {"x": x, "y": y, "z": z}
    columns = {letter: column for letter, column in column_options.items() if column is not None}
    derivation = ols.derive(
        name,
        table,
        notation=convention,
        digits=digits,
        max_rows=parse_max_rows(max_rows),
        **columns,
    )
    derivation.verify()
    if output_path is None:
        print_renderable(derivation, interactive)
    elif is_video_path(output_path):
        print_blocks(video_options.render_video(derivation, output_path))
    else:
        print_blocks(f"Wrote {derivation.save(output_path)}")


def _validate_output(output: Path | None, data: str | None) -> Path | None:
    if output is None:
        return None
    input_paths = [data] if data else []
    return files.validate_output_path(output, [*FORMAT_BY_SUFFIX, *VIDEO_SUFFIXES], *input_paths)
