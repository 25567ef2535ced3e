"""Writing a lesson: index.html, with its videos in the same directory."""

from pathlib import Path

from olsedu.api.fit import Fit
from olsedu.core import files, outputs
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import PathLike
from olsedu.export.lesson.outline import Outline
from olsedu.export.lesson.renderer import LessonRenderer
from olsedu.export.lesson.workers import list_video_files, render_videos
from olsedu.video.backend.manim_config import is_manim_installed
from olsedu.video.backend.settings import DEFAULT_QUALITY, QUALITIES


def can_render_videos() -> bool:
    """Return whether a lesson can have videos in this installation."""
    return is_manim_installed()


def make_lesson(
    fit: Fit,
    output_directory: PathLike,
    video: bool = True,
    quality: str = DEFAULT_QUALITY,
    progress: bool = True,
    *,
    force: bool = False,
    digits: int | None = None,
    max_rows: MaxRows = "auto",
) -> Path:
    """Write a lesson on `fit` in `output_directory`, and return the path of its index.html.

    It has videos of the given `quality` if `video` is true and Manim is installed. A file that was
    edited, or that olsedu did not write, is replaced only with `force`. `digits` and `max_rows`
    are those of `Fit.steps`, for the traces on the page.
    """
    _validate_arguments(fit, video, quality)
    outline, directory = Outline(fit), Path(output_directory).expanduser()
    index_path = directory / "index.html"
    with files.create_output_directory(directory):
        with use_trace_options(digits, max_rows):
            document = outline.build_document()
        videos = outline.videos if video and can_render_videos() else []
        outputs.require_replaceable([index_path, *list_video_files(videos, directory)], force)
        with files.create_scratch_directory(directory) as scratch_directory:
            with render_videos(videos, scratch_directory, quality, progress) as wait_for_video:
                renderer = LessonRenderer(wait_for_video)
                html = renderer.format_page(renderer.format_block(document), document.title)
            (scratch_directory / index_path.name).write_text(html, encoding="utf-8")
            outputs.publish_files(scratch_directory, directory, force)
    return index_path


def _validate_arguments(fit: object, video: bool, quality: str) -> None:
    if not isinstance(fit, Fit):
        raise OlseduError('A lesson needs a fit: make_lesson(ols.lm("y ~ x", data), "out").')
    if quality not in QUALITIES:
        raise create_unknown_name_error("quality", quality, QUALITIES)
    if not video and quality != DEFAULT_QUALITY:
        raise OlseduError(
            f'quality="{quality}" applies only to videos, and video=False omits them. '
            "Remove one of the two arguments."
        )
