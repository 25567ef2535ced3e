"""The options of every command that can write a video."""

import sys
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from olsedu.cli.option_groups import Command, expand_option_group
from olsedu.cli.options import ForceOption
from olsedu.cli.validation import reject_options
from olsedu.document.steps import Steps
from olsedu.notation.loading import NotationSource
from olsedu.video.backend.settings import DEFAULT_QUALITY, DEFAULT_THEME, VIDEO_SUFFIXES, Captions
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.render import animate


@dataclass(frozen=True)
class VideoOptions:
    """Each field is a parameter of `animate`."""

    quality: Annotated[
        str, Option(help="Video: low (480p15), medium (720p30) or high (1080p60).")
    ] = DEFAULT_QUALITY
    theme: Annotated[str, Option(help="Video: light or dark.")] = DEFAULT_THEME
    captions: Annotated[
        str,
        Option(metavar="burned|track|none", help="Video: in the picture, as subtitles, or none."),
    ] = Captions.BURNED.value
    speed: Annotated[float, Option(help="Video: from 0.25 (slower) to 4 (faster).")] = 1
    title: Annotated[str | None, Option(help="Video: your own heading.")] = None
    beats: Annotated[bool, Option("--beats", help="Video: also one file a beat.")] = False
    force: ForceOption = False

    def render_video(
        self,
        scene: str | Steps,
        path: Path | None,
        fit: Fit | None = None,
        notation: NotationSource = None,
    ) -> str:
        """Render `scene`, and return the message that names what was written."""
        progress = sys.stderr.isatty()
        path = animate(scene, fit, path, progress=progress, notation=notation, **asdict(self))
        if self.beats:
            return f"Wrote {path}, and one file a beat beside it"
        return f"Wrote {path}"


def add_video_options(command: Command) -> Command:
    """Expand the parameter `video_options`."""
    return expand_option_group(command, "video_options", VideoOptions)


def is_video_path(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in VIDEO_SUFFIXES


def reject_unused_video_options(context: Context, output_path: Path | None) -> None:
    """Raise OlseduError if a video option was passed, and `output_path` is not a video."""
    if output_path is None:
        reject_options(context, ["force"], "without --output.")
    if not is_video_path(output_path):
        names = [field.name for field in fields(VideoOptions) if field.name != "force"]
        reject_options(context, names, "without a video. Add -o clip.mp4")
