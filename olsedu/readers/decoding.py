"""Bytes to text."""

import codecs

lazy from bs4 import UnicodeDammit

from olsedu.core.errors import OlseduError

ENCODING_ADVICE = "with encoding= (--encoding on the command line)"


def normalize_encoding(encoding: str) -> str:
    """Return the canonical name of a text encoding, or refuse an unknown one."""
    try:
        "".encode(encoding)  # unlike a lookup, this rejects codecs such as base64
    except LookupError, TypeError, ValueError:
        raise OlseduError(f"There is no encoding named {encoding!r}. Try 'utf-8'.") from None
    return codecs.lookup(encoding).name


def decode_text(data: bytes, encoding: str | None) -> str:
    """Decode `data`. With no `encoding`, it is UTF-8, Windows-1252 or has a byte-order mark."""
    if encoding is not None:
        try:
            return data.decode(normalize_encoding(encoding)).removeprefix("\ufeff")
        except UnicodeError:
            raise OlseduError(f"It is not in {encoding}. Name another encoding.") from None
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    if decoded.contains_replacement_characters:
        raise _create_binary_error()
    return decoded.unicode_markup or ""


def normalize_text_file(data: bytes, encoding: str | None) -> bytes:
    """Return the text in UTF-8, with no byte-order mark and with \\n for every line ending."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if encoding is not None or is_utf16 or not (data.isascii() or b"\0" in data):
        data = decode_text(data, encoding).encode(errors="replace")
    if (nul_index := data.find(b"\0")) >= 0:
        line_number = data.count(b"\n", 0, nul_index) + 1
        if line_number == 1 or not data[:nul_index].isascii():
            raise _create_binary_error()
        raise OlseduError(f"It has a NUL character in line {line_number}. Remove it.")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removesuffix(b"\x1a")


def _create_binary_error() -> OlseduError:
    return OlseduError(
        "It is not text in UTF-8, UTF-16 or Windows-1252. Save the table as CSV or .xlsx, or "
        f"name its encoding {ENCODING_ADVICE}."
    )
