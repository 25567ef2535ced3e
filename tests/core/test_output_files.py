"""Atomic writes, and the checksums that identify olsedu's own outputs."""

import errno
import io
import os
import stat
from pathlib import Path

import av
import pytest
from PIL import Image

from olsedu import OlseduError
from olsedu.core import files, outputs
from olsedu.core.checksums import add_checksum, has_valid_checksum


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_file_gets_the_umask_and_a_rewrite_keeps_the_mode(tmp_path):
    original_umask = os.umask(0o027)
    try:
        path = files.write_file(tmp_path / "a.md", "old")
    finally:
        os.umask(original_umask)
    assert get_mode(path) == 0o640
    path.chmod(0o604)
    assert get_mode(files.write_file(path, "new")) == 0o604


@pytest.mark.parametrize("is_dangling", [False, True])
def test_a_symlink_is_followed_without_a_rename_across_directories(
    tmp_path, monkeypatch, is_dangling
):
    target = tmp_path / "volume/target.md"
    target.parent.mkdir()
    if not is_dangling:
        target.write_text("old")
    link = tmp_path / "link.md"
    link.symlink_to("volume/target.md")
    original_replace = os.replace

    def replace_within_volume(source, destination):
        assert Path(source).is_relative_to(target.parent)
        original_replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_within_volume)
    files.write_file(files.validate_output_path(link, [".md"]), "new")
    assert link.is_symlink() and target.read_text() == "new"
    assert list(target.parent.iterdir()) == [target]


@pytest.mark.parametrize(("target", "message"), [("a.md", "symbolic"), ("no/b.md", "there is no")])
def test_an_unusable_symlink_is_rejected(tmp_path, target, message):
    link = tmp_path / "a.md"
    link.symlink_to(target)
    with pytest.raises(OlseduError, match=message):
        files.validate_output_path(link, [".md"])


@pytest.mark.parametrize("read_only_name", ["a.md", "."])
def test_a_read_only_file_or_directory_is_rejected(tmp_path, monkeypatch, read_only_name):
    path = tmp_path / "a.md"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda name, mode: name != tmp_path / read_only_name)
    with pytest.raises(OlseduError, match="read-only"):
        files.validate_output_path(path, [".md"])


def test_a_named_pipe_is_written_in_place_and_is_protected(tmp_path):
    path = tmp_path / "a.md"
    os.mkfifo(path)
    assert outputs.is_protected(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.write_file(path, "text")
        assert reader.read() == b"text"
    assert path.is_fifo()


def test_a_failed_rename_restores_the_earlier_files(tmp_path, monkeypatch):
    old, new, locked = (tmp_path / name for name in ("old", "new", "locked"))
    old.write_text("old")
    original_replace = os.replace

    def replace_unless_locked(source, destination):
        if destination == locked:
            raise PermissionError(errno.EACCES, "The file is open in another program")
        original_replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_unless_locked)
    with pytest.raises(OlseduError, match="locked: The file is open"):
        files.write_files({old: b"1", new: b"2", locked: b"3"})
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "old")]


@pytest.mark.parametrize(
    "suffix", [".html", ".pdf", ".txt", ".srt", ".vtt", ".MP4", ".png", ".gif"]
)
def test_any_changed_or_removed_byte_invalidates_the_checksum(suffix):
    content = add_checksum(b"some content\n", suffix)
    assert has_valid_checksum(content, suffix) and add_checksum(content, suffix) == content
    for index, byte in enumerate(content):
        before, after = content[:index], content[index + 1 :]
        assert not has_valid_checksum(before + bytes([byte ^ 1]) + after, suffix)
        assert not has_valid_checksum(before, suffix)


@pytest.mark.parametrize("image_format", ["png", "gif"])
def test_the_checksum_of_an_image_is_a_valid_comment(image_format):
    buffer = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(buffer, image_format)
    content = add_checksum(buffer.getvalue(), f".{image_format}")
    Image.open(io.BytesIO(content)).verify()
    image = Image.open(io.BytesIO(content))
    assert image.convert("RGB").getpixel((1, 1)) == (255, 0, 0)
    assert getattr(image, "n_frames", 1) == 1


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n"),
        (".vtt", "WEBVTT\n\n00:00:00.000 --> 00:00:01.000\nHello\n"),
    ],
)
def test_the_checksum_of_subtitles_is_not_displayed(tmp_path, suffix, text):
    path = tmp_path / f"a{suffix}"
    path.write_bytes(add_checksum(text.encode(), suffix))
    with av.open(path) as container:
        assert [bytes(packet) for packet in container.demux() if packet.size] == [b"Hello"]
