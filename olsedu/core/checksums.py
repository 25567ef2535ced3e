"""A checksum inside a file, which shows that olsedu wrote it and that it is unedited.

It is appended in the format's comment syntax. So it stays with a file that is moved or
copied, and the directory needs no manifest.
"""

import struct
import zlib
from hashlib import sha256

# The bytes that must stay last in a file, after the checksum.
TERMINATORS = {".png": b"\0\0\0\0IEND\xaeB`\x82", ".gif": b";"}


def add_checksum(content: bytes, suffix: str) -> bytes:
    """Return `content`, a file of the format `suffix`, with its checksum embedded once."""
    if has_valid_checksum(content, suffix):
        return content
    body = content.removesuffix(TERMINATORS.get(suffix.lower(), b""))
    return body + _create_trailer(body, suffix)


def has_valid_checksum(content: bytes, suffix: str) -> bool:
    """Return whether `content` is exactly what `add_checksum` returned."""
    body = content[: -len(_create_trailer(b"", suffix))]
    return content == body + _create_trailer(body, suffix)


def _create_trailer(body: bytes, suffix: str) -> bytes:
    """Return the bytes that follow `body`. Their length depends only on `suffix`."""
    checksum = sha256(body).hexdigest()[:16]
    return _encode_comment(checksum, suffix.lower()) + TERMINATORS.get(suffix.lower(), b"")


def _encode_comment(checksum: str, suffix: str) -> bytes:
    text = f"olsedu checksum {checksum}".encode()
    match suffix:
        case ".html" | ".md":
            return b"\n<!-- " + text + b" -->\n"
        case ".tex" | ".pdf":
            return b"\n% " + text + b"\n"
        case ".vtt":
            return b"\nNOTE " + text + b"\n"
        case ".mp4":  # a box that players skip
            return struct.pack(">I4s", 8 + len(text), b"free") + text
        case ".gif":  # a comment extension
            return b"\x21\xfe" + bytes([len(text)]) + text + b"\0"
        case ".png":  # a text chunk: length, type, data and CRC
            data = b"Comment\0" + text
            chunk = b"tEXt" + data
            return struct.pack(">I", len(data)) + chunk + struct.pack(">I", zlib.crc32(chunk))
        case ".srt":
            # SubRip has no comments, and FFmpeg shows even a line of spaces. Players skip empty
            # lines, so each bit is one of two kinds of line ending.
            bits = f"{int(checksum[:8], 16):032b}"
            return bits.replace("0", "\n\n").replace("1", "\r\n").encode()
    return b"\n" + text + b"\n"
