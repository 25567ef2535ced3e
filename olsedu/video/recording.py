"""Playing a storyboard on a stage, and recording it to files."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tqdm import tqdm  # type: ignore[import-untyped]

from olsedu.video.backend.manim_config import configure_manim
from olsedu.video.backend.recorder import Recorder
from olsedu.video.backend.settings import Captions, VideoSettings
from olsedu.video.backend.writers import WRITERS_BY_SUFFIX, FrameWriter
from olsedu.video.missing_glyphs import collect_missing_glyphs, report_missing_glyphs
from olsedu.video.stage import Stage, Storyboard

FINAL_PAUSE_SECONDS = 2
PROGRESS_FORMAT = "{desc} {percentage:3.0f}% {bar} {remaining} left"


def play_storyboard(
    storyboard: Storyboard,
    recorder: Recorder,
    captions: Captions = Captions.BURNED,
    title: str | None = None,
) -> Stage:
    """Play `storyboard` on a new stage, hold its last frame, and return the stage."""
    stage = Stage(recorder, captions is Captions.BURNED, title)
    storyboard(stage)
    stage.wait_for_caption(FINAL_PAUSE_SECONDS)
    return stage


def record_storyboard(
    storyboard: Storyboard,
    path: Path,
    settings: VideoSettings,
    split_beats: bool,
    show_progress: bool,
) -> None:
    """Record `storyboard` to `path`, in a scratch directory. `split_beats` adds a file a beat."""
    writer_class = WRITERS_BY_SUFFIX[path.suffix.lower()]

    def create_beat_writer(beat_number: int) -> FrameWriter:
        return writer_class(path.with_stem(f"{path.stem}-{beat_number:02}"), settings)

    with ExitStack() as stack:
        stack.enter_context(configure_manim(settings, path.parent))
        missing_characters = stack.enter_context(collect_missing_glyphs())
        recorder = Recorder(
            writer_class(path, settings), create_beat_writer if split_beats else None
        )
        stack.callback(recorder.close)
        if show_progress and writer_class.is_animated:
            total_seconds = play_storyboard(storyboard, Recorder()).time  # a dry run draws nothing
            stack.enter_context(_show_progress_bar(recorder, path.name, total_seconds))
        play_storyboard(storyboard, recorder, settings.captions, settings.title)
    report_missing_glyphs(missing_characters)


@contextmanager
def _show_progress_bar(recorder: Recorder, title: str, total_seconds: float) -> Iterator[None]:
    with tqdm(desc=title, total=total_seconds, leave=False, bar_format=PROGRESS_FORMAT) as bar:
        # Rounding to whole frames can exceed total_seconds, and tqdm would then warn.
        max_seconds = 0.999 * total_seconds
        recorder.on_progress = lambda seconds: bar.update(min(seconds, max_seconds - bar.n))
        yield
