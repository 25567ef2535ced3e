"""One render and its output files. Nothing is replaced until the recording has finished."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from olsedu.core import files, outputs
from olsedu.core.errors import OlseduError
from olsedu.video.backend.manim_config import import_manim
from olsedu.video.backend.settings import (
    MAX_GIF_FRAME_RATE,
    Captions,
    VideoSettings,
    resolve_settings,
)
from olsedu.video.backend.subtitles import SUBTITLE_SUFFIXES
lazy from olsedu.video.recording import record_storyboard
lazy from olsedu.video.stage import Storyboard

DISK_PROBE_BYTES = 1 << 16


@dataclass(frozen=True)
class RenderJob:
    """`is_path_explicit` says whether the user gave `path`, which may then be overwritten."""

    path: Path
    is_path_explicit: bool
    settings: VideoSettings
    split_beats: bool
    force: bool

    def render_storyboard(
        self, load_storyboard: Callable[[], Storyboard], show_progress: bool
    ) -> None:
        """Check the outputs, then load Manim and the storyboard, record, and publish."""
        needs_beat_count = self.split_beats and self._has_protected_beat_file()
        if not needs_beat_count:
            outputs.require_replaceable(self._list_implicit_paths(beat_count=0), self.force)
        import_manim()
        storyboard = load_storyboard()
        if needs_beat_count:
            beat_count = self._count_beats(storyboard)
            outputs.require_replaceable(self._list_implicit_paths(beat_count), self.force)
        explicit_path = self.path if self.is_path_explicit else None
        with files.create_scratch_directory(self.path.parent) as scratch_directory:
            scratch_path = scratch_directory / self.path.name
            self._record_file(storyboard, scratch_path, self.settings, show_progress)
            outputs.publish_files(scratch_directory, self.path.parent, self.force, explicit_path)

    def _record_file(
        self, storyboard: Storyboard, path: Path, settings: VideoSettings, show_progress: bool
    ) -> None:
        if path.suffix.lower() == ".gif":
            settings = settings._replace(frame_rate=min(settings.frame_rate, MAX_GIF_FRAME_RATE))
        try:
            record_storyboard(storyboard, path, settings, self.split_beats, show_progress)
        except OlseduError:
            # On a full disk Pango leaves a truncated SVG, and the scene fails on parsing it.
            # Then this write fails too, with the real cause.
            path.with_name("probe").write_bytes(bytes(DISK_PROBE_BYTES))
            raise

    def _list_implicit_paths(self, beat_count: int) -> list[Path]:
        """Return the output paths that the user did not give."""
        stem = self.path.stem
        paths = [self.path]
        paths += [self.path.with_stem(f"{stem}-{beat:02}") for beat in range(1, beat_count + 1)]
        if self.path.suffix.lower() == ".mp4" and self.settings.captions is not Captions.NONE:
            paths += [path.with_suffix(suffix) for path in paths for suffix in SUBTITLE_SUFFIXES]
        return paths[1:] if self.is_path_explicit else paths

    def _has_protected_beat_file(self) -> bool:
        """Return whether a protected file has a name like a beat's, such as NAME-07.srt."""
        pattern = re.compile(re.escape(self.path.stem) + r"-[0-9]{2,}", re.IGNORECASE)
        siblings = self.path.parent.glob("*")
        return any(pattern.fullmatch(path.stem) and outputs.is_protected(path) for path in siblings)

    def _count_beats(self, storyboard: Storyboard) -> int:
        """Record `storyboard` as low-quality stills, which is fast, and count them."""
        settings = resolve_settings("low", self.settings.theme)
        with files.create_scratch_directory(self.path.parent) as scratch_directory:
            self._record_file(
                storyboard, scratch_directory / "beat.png", settings, show_progress=False
            )
            return len(list(scratch_directory.glob("beat-*.png")))
