"""The resolution, frame rate, theme and presentation options of a recording."""

from enum import StrEnum, auto
from numbers import Real
from typing import NamedTuple

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.video.theme import THEMES

# Each quality's width, height and frame rate.
QUALITIES = {"low": (854, 480, 15), "medium": (1280, 720, 30), "high": (1920, 1080, 60)}
DEFAULT_QUALITY, DEFAULT_THEME = "medium", "light"
MAX_GIF_FRAME_RATE = 25  # a GIF measures time in hundredths of a second
MIN_SPEED, MAX_SPEED = 0.25, 4
MAX_TITLE_LENGTH = 200  # in characters
VIDEO_SUFFIXES = (".mp4", ".gif", ".png")


class Captions(StrEnum):
    """Where the captions go. Unless it is NONE, an MP4 also gets subtitle files."""

    BURNED = auto()  # drawn in the picture
    TRACK = auto()  # a subtitle track in the MP4
    NONE = auto()


class VideoSettings(NamedTuple):
    """`width` and `height` are in pixels, and `theme` is a key of THEMES.

    `speed` is the seconds of storyboard in a second of video. `title` replaces the heading.
    """

    width: int
    height: int
    frame_rate: int
    theme: str
    captions: Captions = Captions.BURNED
    speed: float = 1
    title: str | None = None


def resolve_settings(
    quality: str,
    theme: str = DEFAULT_THEME,
    captions: str = Captions.BURNED,
    speed: float = 1,
    title: str | None = None,
) -> VideoSettings:
    """Return the settings for a user's arguments; raise OlseduError if one is invalid."""
    if quality not in QUALITIES:
        raise create_unknown_name_error("quality", quality, QUALITIES)
    if theme not in THEMES:
        raise create_unknown_name_error("theme", theme, THEMES)
    if captions not in Captions:
        raise OlseduError(f"captions must be 'burned', 'track' or 'none'; got {captions!r}.")
    if not isinstance(speed, Real) or not MIN_SPEED <= speed <= MAX_SPEED:
        raise OlseduError(
            f"speed must be a number from {MIN_SPEED} to {MAX_SPEED}; got {speed!r}. "
            "For a video that lasts twice as long, use 0.5."
        )
    _validate_title(title)
    return VideoSettings(*QUALITIES[quality], theme, Captions(captions), float(speed), title)


def _validate_title(title: object) -> None:
    if title is None:
        return
    if not isinstance(title, str):
        raise OlseduError(f'title must be text, or "" for no heading; got {title!r}.')
    if len(title) > MAX_TITLE_LENGTH:
        raise OlseduError(
            f"title must have at most {MAX_TITLE_LENGTH} characters; got {len(title):,}."
        )
