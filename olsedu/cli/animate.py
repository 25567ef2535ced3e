"""olsedu animate: a visual proof, on its own example or on the user's data."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from olsedu.cli.data_options import DATA_OPTION_NAMES, add_data_options
from olsedu.cli.fitting import FittingOptions
from olsedu.cli.options import DataArgument, FormulaArgument, NotationOption
from olsedu.cli.output import print_blocks
from olsedu.cli.reading import ReadingOptions
from olsedu.cli.validation import reject_all_options, reject_options
from olsedu.cli.video_options import VideoOptions, add_video_options
from olsedu.core import content
from olsedu.core.errors import OlseduError
from olsedu.document.blocks import Grid
from olsedu.notation.loading import load_notation


@add_data_options
@add_video_options
def run_animate(
    context: Context,
    scene: Annotated[
        str | None, Argument(help="A scene's name, or your own .py file.", show_default=False)
    ] = None,
    data: DataArgument = None,
    formula: FormulaArgument = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An .mp4, .gif or .png. [default: SCENE.mp4]")
    ] = None,
    notation: NotationOption = None,
    *,
    video_options: VideoOptions,
    fitting_options: FittingOptions,
    reading_options: ReadingOptions,
) -> None:
    """Render a visual proof as a video.

    With no scene, lists them. With no data, a scene uses its own example.

    \b
    Examples:
      olsedu animate squares -o squares.mp4
      olsedu animate zscores penguins "body_mass_g ~ flipper_length_mm" -o r.mp4 --theme dark
    """
    if scene is None:
        reject_all_options(context, "SCENE")
        _print_scenes()
        return
    content.locate_file("scene", scene)  # report an unknown name before reading any data
    convention = load_notation(notation)
    if data is None:
        reason = f'without data. Use: olsedu animate {scene} DATA "y ~ x"'
        reject_options(context, DATA_OPTION_NAMES, reason)
        fit = None
    elif formula is None:
        raise OlseduError(f'Give a model after the data: olsedu animate {scene} {data} "y ~ x"')
    else:
        fit = fitting_options.fit_model(formula, reading_options.read_table(data), convention)
        if fit.notes:
            print_blocks(*fit.notes)

    print_blocks(video_options.render_video(scene, output, fit, convention))


def _print_scenes() -> None:
    rows = list(content.list_summaries("scene").items())
    usage = 'Render one with: olsedu animate SCENE [DATA "y ~ x"] -o clip.mp4'
    print_blocks(Grid(["Scene", "What it shows"], rows, align="ll"), usage)
