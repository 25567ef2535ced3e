"""Subtitles: a track in an MP4, and SubRip (.srt) and WebVTT (.vtt) files."""

import html
import re
from collections.abc import Sequence
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

lazy import av
lazy import srt

SUBTITLE_SUFFIXES = (".srt", ".vtt")
MILLISECOND = Fraction(1, 1000)
MAX_TRACK_TEXT_LENGTH = 0xFFFF // 4  # in characters, each of up to 4 bytes
# SubRip has no escapes, so what a player would take for a tag gets other delimiters.
SRT_TAG = re.compile(r"<[^<>]*>|\{(?:\\|[A-Za-z]:)[^{}]*\}")
SRT_REPLACEMENTS = str.maketrans("<>{}", "‹›()")


class Cue(NamedTuple):
    """A caption, with its start and end in seconds."""

    start: float
    end: float
    text: str

    @property
    def is_visible(self) -> bool:
        return bool(self.text.strip()) and self.start < self.end


class SubtitleTrack:
    """A 3GPP Timed Text stream in `container`, which must not have any frame yet."""

    def __init__(self, container: av.container.OutputContainer) -> None:
        self.container, self.stream = container, container.add_stream("mov_text")
        self.stream.time_base = self.stream.codec_context.time_base = MILLISECOND
        self.stream.codec_context.subtitle_header = b"[Script Info]\n"  # the default style

    def write_cues(self, cues: Sequence[Cue]) -> None:
        for cue in cues:
            if cue.is_visible:
                self.container.mux(self._create_packet(cue))

    def _create_packet(self, cue: Cue) -> av.Packet[av.stream.Stream]:
        """A sample is the length of the text in two bytes, and then the text in UTF-8."""
        text = cue.text[:MAX_TRACK_TEXT_LENGTH].encode()
        packet = av.Packet(len(text).to_bytes(2) + text)
        packet.stream, packet.time_base = self.stream, MILLISECOND
        start, end = round(cue.start / MILLISECOND), round(cue.end / MILLISECOND)
        packet.pts, packet.dts, packet.duration = start, start, end - start
        return packet


def write_subtitles(cues: Sequence[Cue], video_path: Path) -> None:
    """Write `cues` beside `video_path` in both formats, omitting blank and zero-length ones."""
    cues = [cue for cue in cues if cue.is_visible]
    video_path.with_suffix(".srt").write_text(_format_srt(cues), encoding="utf-8")
    video_path.with_suffix(".vtt").write_text(_format_vtt(cues), encoding="utf-8")


def read_transcript(video_path: Path) -> list[str]:
    """Return each caption of the video at `video_path` as one line."""
    # Unlike SubRip, WebVTT holds any text exactly. A cue is a line of times and then its text.
    blocks = video_path.with_suffix(".vtt").read_text(encoding="utf-8").split("\n\n")
    cues = [block.strip().split("\n") for block in blocks]
    return [html.unescape(" ".join(lines)) for times, *lines in cues if " --> " in times]


def _format_srt(cues: Sequence[Cue]) -> str:
    subtitles = [
        srt.Subtitle(index, _to_timedelta(start), _to_timedelta(end), _neutralize_tags(text))
        for index, (start, end, text) in enumerate(cues, 1)
    ]
    return str(srt.compose(subtitles))


def _neutralize_tags(text: str) -> str:
    return SRT_TAG.sub(lambda match: match[0].translate(SRT_REPLACEMENTS), text)


def _format_vtt(cues: Sequence[Cue]) -> str:
    blocks = ["WEBVTT\n"]
    for start, end, text in cues:
        content = html.escape(srt.make_legal_content(text), quote=False)
        blocks.append(f"{_format_vtt_time(start)} --> {_format_vtt_time(end)}\n{content}\n")
    return "\n".join(blocks)


def _format_vtt_time(seconds: float) -> str:
    return str(srt.timedelta_to_srt_timestamp(_to_timedelta(seconds))).replace(",", ".")


def _to_timedelta(seconds: float) -> timedelta:
    """Round to the nearest millisecond, where `srt` would truncate."""
    return timedelta(milliseconds=round(1000 * seconds))
