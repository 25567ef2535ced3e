"""Compressed files and ZIP archives, unpacked in memory up to a limit."""

import io
import zipfile
from pathlib import PurePosixPath
from typing import IO, NamedTuple
lazy import bz2
lazy import gzip
lazy import lzma
lazy from compression import zstd

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.readers.isolation import translate_parser_errors
from olsedu.readers.selection import find_name, select_name
from olsedu.readers.signatures import PASSWORD_MESSAGE, FileFormat

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_EXPANSION = 200  # text tables unpack to between 3 and 30 times their size
ALWAYS_UNPACKED_BYTES = 50_000_000
CHUNK_SIZE = 1 << 20
ENCRYPTED_FLAG = 1

_TABLE_SUFFIXES = frozenset(
    {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"}
    | {".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt", ".rds", ".rdata", ".rda"}
)
_AMBIGUOUS_SUFFIXES = frozenset({".txt", ".dat", ".data", ".prn", ".asc", ".raw", ""})
_DOCUMENTATION_WORDS = ("readme", "read_me", "license", "licence", "codebook", "metadata")

# A workbook or a document is a ZIP archive too, recognised by one of its members.
_DOCUMENT_MEMBERS = {
    "xl/workbook.bin": "an Excel binary workbook (.xlsb). Save it as .xlsx",
    "word/document.xml": "a Word document. Copy the table into a spreadsheet, and save that",
    "ppt/presentation.xml": "a presentation. Copy the table into a spreadsheet, and save that",
    "index/document.iwa": "an Apple Numbers or Pages document. Export it as Excel or CSV",
}


class ArchiveMember(NamedTuple):
    """The file that was chosen from a ZIP archive."""

    name: str
    content: bytes
    sheet: str | None  # the option, unless it chose this member
    other_names: list[str]  # of members that may be tables too


def decompress_stream(data: bytes, file_format: FileFormat) -> bytes:
    """Return the content of a gzip, bzip2, xz or Zstandard file."""
    codec = {FileFormat.GZIP: gzip, FileFormat.BZIP2: bz2, FileFormat.XZ: lzma}.get(file_format)
    with translate_parser_errors(file_format.value), (codec or zstd).open(io.BytesIO(data)) as file:
        return _read_up_to_limit(file, len(data))


def detect_zip_format(data: bytes) -> FileFormat:
    """Return the kind of workbook that a ZIP archive is, or ZIP if it is a plain archive."""
    with translate_parser_errors("a workbook or a ZIP archive"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = get_members_by_path(archive)
        if "xl/workbook.xml" in members:
            return FileFormat.XLSX
        for member_name, description in _DOCUMENT_MEMBERS.items():
            if member_name in members:
                raise OlseduError(f"It is {description}.")
        if "meta-inf/manifest.xml" in members:
            with archive.open(members["meta-inf/manifest.xml"]) as file:
                return _detect_opendocument_format(file.read(CHUNK_SIZE))
    return FileFormat.XLSX if "[content_types].xml" in members else FileFormat.ZIP


def _detect_opendocument_format(manifest: bytes) -> FileFormat:
    if b"encryption-data" in manifest:
        raise OlseduError(PASSWORD_MESSAGE)
    if b"opendocument.spreadsheet" not in manifest:
        raise OlseduError(
            "It is an OpenDocument file, but not a spreadsheet. Copy the table into one."
        )
    return FileFormat.ODS


def get_members_by_path(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Return the members by lower-case path. Some programs write paths with backslashes."""
    return {info.filename.replace("\\", "/").lower(): info for info in archive.infolist()}


def extract_table(data: bytes, sheet: str | None) -> ArchiveMember:
    """Return the table in a ZIP archive that `sheet` names, or else the only one."""
    with translate_parser_errors(FileFormat.ZIP.value):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [info.filename for info in archive.infolist() if _is_user_file(info)]
        ranks = {name: _compute_member_rank(name) for name in names}
        candidates = [name for name in names if ranks[name] > 0 or len(names) == 1]
        if not candidates:
            contents = f"only {format_list(map(repr, names))}" if names else "no files"
            raise OlseduError(f"It is a ZIP archive with no table: it holds {contents}.")
        if sheet is not None and (name := _find_member(sheet, names)):
            return ArchiveMember(name, _read_member(archive, name, len(data)), None, [])
        best_rank = max(ranks.values())
        tables = [name for name in candidates if ranks[name] == best_rank]
        name = tables[0] if len(tables) == 1 else select_name(tables, sheet)
        other_names = [other for other in candidates if other != name]
        return ArchiveMember(name, _read_member(archive, name, len(data)), sheet, other_names)


def _read_member(archive: zipfile.ZipFile, name: str, archive_size: int) -> bytes:
    if archive.getinfo(name).flag_bits & ENCRYPTED_FLAG:
        raise OlseduError(PASSWORD_MESSAGE)
    try:
        with archive.open(name) as file:
            return _read_up_to_limit(file, archive_size)
    except NotImplementedError:
        raise OlseduError(
            "Its compression method is not supported. Unpack it, and name the table inside."
        ) from None


def _is_user_file(info: zipfile.ZipInfo) -> bool:
    """Return False for directories, and for the files that macOS and Excel leave behind."""
    path = PurePosixPath(info.filename)
    return not (info.is_dir() or "__MACOSX" in path.parts or path.name.startswith((".", "~$")))


def _compute_member_rank(name: str) -> int:
    """Return how surely a member is the table: 3 for a.csv, 2 for a.txt, 1 for README.txt, or 0."""
    path = PurePosixPath(name.lower())
    if path.suffix not in _TABLE_SUFFIXES | _AMBIGUOUS_SUFFIXES:
        return 0
    if path.name.startswith(_DOCUMENTATION_WORDS):
        return 1
    return 3 if path.suffix in _TABLE_SUFFIXES else 2


def _find_member(sheet: str, names: list[str]) -> str | None:
    """Return the member with this path, or the only one with this base name or stem."""
    if exact_match := find_name(sheet, names):
        return exact_match
    paths = {name: PurePosixPath(name) for name in names}
    matches = [name for name, path in paths.items() if find_name(sheet, [path.name, path.stem])]
    return matches[0] if len(matches) == 1 else None


def _read_up_to_limit(file: IO[bytes], compressed_size: int) -> bytes:
    """Read a decompressing stream. The size that its header declares cannot be trusted."""
    limit = min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * compressed_size))
    content = io.BytesIO()
    while chunk := file.read(CHUNK_SIZE):
        content.write(chunk)
        if content.tell() > limit:
            raise OlseduError(
                f"Too many bytes once unpacked: the limit for a file of this size is {limit:,}. "
                "If you trust the file, unpack it or save it without compression."
            )
    return content.getvalue()
