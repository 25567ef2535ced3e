"""Subtitle files, as FFmpeg and the lesson's transcript read them."""

import av
import pytest

from olsedu.core.checksums import add_checksum, has_valid_checksum
from olsedu.video.backend.subtitles import Cue, read_transcript, write_subtitles

CUES = [
    Cue(0, 2 / 3, "β̂ <b>rises</b>"),
    Cue(2 / 3, 1, " "),
    Cue(1, 1, "Never visible"),
    Cue(1, 3661.5, "Two\n\nparagraphs"),
]


@pytest.fixture
def video_path(tmp_path):
    """Return the path of a video whose subtitles are written, with their checksums."""
    write_subtitles(CUES, tmp_path / "a.mp4")
    for path in list(tmp_path.iterdir()):
        path.write_bytes(add_checksum(path.read_bytes(), path.suffix))
    return tmp_path / "a.mp4"


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_ffmpeg_reads_each_visible_cue_whole(video_path, suffix):
    with av.open(video_path.with_suffix(suffix)) as container:
        packets = [packet for packet in container.demux() if packet.size]
        assert [(packet.pts, packet.duration) for packet in packets] == [(0, 667), (1000, 3660500)]
        assert bytes(packets[1]) == b"Two\nparagraphs"


def test_the_transcript_omits_the_checksum(video_path):
    assert has_valid_checksum(video_path.with_suffix(".vtt").read_bytes(), ".vtt")
    assert read_transcript(video_path) == ["β̂ <b>rises</b>", "Two paragraphs"]


def test_subrip_alters_only_what_a_player_would_take_for_a_tag(tmp_path):
    write_subtitles([Cue(0, 1, r"<b>a</b> {\an8} {c} age < 30")], tmp_path / "a.mp4")
    assert r"‹b›a‹/b› (\an8) {c} age < 30" in (tmp_path / "a.srt").read_text("utf-8")
