"""A file to a table: loading its bytes, and choosing the reader for its format."""

import io
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import PathLike
from olsedu.readers.decoding import normalize_text_file
from olsedu.readers.options import ReadOptions, create_read_options
from olsedu.readers.selection import describe_choice
from olsedu.readers.signatures import FileFormat, detect_format, reject_options
from olsedu.readers.text.conversion import parse_sheet
from olsedu.readers.text.separators import split_delimited_text
from olsedu.table import Table
lazy from olsedu.readers.archive import decompress_stream, detect_zip_format, extract_table
lazy from olsedu.readers.typed.labelled import read_labelled
lazy from olsedu.readers.typed.parquet import read_parquet
lazy from olsedu.readers.typed.r_data import read_r_data
lazy from olsedu.readers.workbooks.workbook import read_workbook

MAX_FILE_BYTES = 2_000_000_000
CHUNK_SIZE = 1 << 20

_COMPRESSED_FORMATS = (FileFormat.GZIP, FileFormat.BZIP2, FileFormat.XZ, FileFormat.ZSTD)
_WORKBOOK_FORMATS = (FileFormat.XLSX, FileFormat.XLS, FileFormat.ODS)
_OPTIONAL_LIBRARIES = {FileFormat.PARQUET: "pyarrow", FileFormat.R_DATA: "rdata"}
_R_SUFFIXES = (".rds", ".rdata", ".rda")
# Not .xls, which many programs give to tab-separated text.
_BINARY_SUFFIXES = (".xlsx", ".ods", ".dta", ".sav", ".sas7bdat", ".parquet", *_R_SUFFIXES)


def read(
    path: PathLike | IO[Any],
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    sep: str | None = None,
    header: bool | None = None,
    skip_rows: int | Iterable[int] | None = None,
    footer_rows: int | None = None,
    na_values: str | float | Iterable[str | float] | None = None,
) -> Table:
    """Read a table from a file, an open file, or "-" for standard input.

    The file may be delimited text, a workbook, a file of SPSS, Stata, SAS or R, or Parquet, and it
    may be compressed. The table's `notes` say what was left out, such as a title.

    `sheet` chooses a sheet of a workbook, an object in an .RData file or a file in a ZIP archive.
    `na_values` lists further values that mean missing. The rest are needed only when a message
    asks for them: `encoding` if it is not UTF-8, UTF-16 or Windows-1252; `decimal` ("." or ",");
    `sep`; `header`, whether a row holds the column names; `skip_rows`, a count of top lines or a
    list of line numbers; and `footer_rows`, a count of last rows to leave out.
    """
    options = create_read_options(
        sheet, encoding, decimal, sep, header, skip_rows, footer_rows, na_values
    )
    if not isinstance(path, str | os.PathLike) and not hasattr(path, "read"):
        raise OlseduError(f"read() takes a file's name or an open file, not {type(path).__name__}.")
    name = "standard input" if path == "-" else _get_file_name(path)
    try:
        data = _load_content(path)
        if isinstance(data, str):
            data, options = data.encode(errors="replace"), replace(options, encoding="utf-8")
        return _read_content(data, name, options)
    except OlseduError as error:
        raise OlseduError(f"Cannot read {name}. {error}") from None
    except MemoryError:
        raise OlseduError(f"Cannot read {name}. It does not fit in memory.") from None


def _get_file_name(path: PathLike | IO[Any]) -> str:
    return str(path if isinstance(path, str | os.PathLike) else getattr(path, "name", "the file"))


def _load_content(path: PathLike | IO[Any]) -> bytes | str:
    try:
        if path == "-":
            return _read_stream(getattr(sys.stdin, "buffer", sys.stdin))
        if not isinstance(path, str | os.PathLike):
            return _read_stream(path)
        with open(os.path.expanduser(path), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.enforce_limit(size, MAX_FILE_BYTES, "bytes")
            return file.read() if size else _read_stream(file)  # a pipe has no size
    except FileNotFoundError:
        raise OlseduError(_describe_missing_file(str(path))) from None
    except IsADirectoryError:
        raise OlseduError("It is a directory. Name a file inside it.") from None
    except UnicodeDecodeError:
        raise OlseduError(
            "It was opened as text, in an encoding that does not fit. Give its name instead."
        ) from None
    except OSError as error:
        raise OlseduError(f"{error.strerror or 'It is not open for reading'}.") from None
    except ValueError:
        if isinstance(path, str | os.PathLike):
            raise OlseduError("Its name has a null or other invalid character.") from None
        raise OlseduError("It is closed. Give its name instead.") from None


def _read_stream(file: IO[Any]) -> bytes | str:
    """Read a stream to its end, or refuse it once it passes MAX_FILE_BYTES."""
    chunks, size = [file.read(io.DEFAULT_BUFFER_SIZE)], 0
    while chunks[-1]:
        size += len(chunks[-1])
        limits.enforce_limit(size, MAX_FILE_BYTES, "bytes")
        chunks.append(file.read(CHUNK_SIZE))
    return "".join(chunks) if isinstance(chunks[0], str) else b"".join(chunks)


def _describe_missing_file(path: str) -> str:
    if re.match(r"https?://", path):
        return "It is a web address. Download the file first."
    directory, name = os.path.split(os.path.expanduser(path))
    if not os.path.isdir(directory or "."):
        return f"There is no directory {directory}."
    names = {other.lower(): other for other in os.listdir(directory or ".")}
    if nearest := get_close_matches(name.lower(), names, n=1):
        return f"There is no such file. Did you mean {os.path.join(directory, names[nearest[0]])}?"
    return f"There is no such file in {os.path.abspath(directory)}. Check its name and directory."


def _detect_file_format(data: bytes) -> FileFormat:
    file_format = detect_format(data)
    return detect_zip_format(data) if file_format is FileFormat.ZIP else file_format


def _read_content(data: bytes, name: str, options: ReadOptions) -> Table:
    """Unpack one layer of compression, if there is one, and read the table."""
    file_format = _detect_file_format(data)
    if file_format is FileFormat.ZIP:
        return _read_zip_archive(data, options)
    if file_format in _COMPRESSED_FORMATS:
        data = decompress_stream(data, file_format)
        file_format = _detect_file_format(data)
    return _read_table(data, file_format, name, options)


def _read_zip_archive(data: bytes, options: ReadOptions) -> Table:
    name, data, sheet, other_names = extract_table(data, options.sheet)
    try:
        file_format = _detect_file_format(data)
        if file_format in _COMPRESSED_FORMATS and name.lower().endswith(_R_SUFFIXES):
            data = decompress_stream(data, file_format)  # R compresses its files itself
            file_format = _detect_file_format(data)
        table = _read_table(data, file_format, name, replace(options, sheet=sheet))
    except OlseduError as error:
        raise OlseduError(f"{error} That is in its file {name!r}.") from None
    table.notes[:0] = describe_choice("file", name, other_names)
    return table


def _read_table(data: bytes, file_format: FileFormat, name: str, options: ReadOptions) -> Table:
    if file_format is FileFormat.ZIP or file_format in _COMPRESSED_FORMATS:
        raise OlseduError(
            "It is a compressed file inside another, and only one layer is unpacked. Unpack it."
        )
    library = _OPTIONAL_LIBRARIES.get(file_format)
    if library and not find_spec(library):
        raise OlseduError(
            f"It is {file_format.value}, which needs the formats extra. "
            'In olsedu\'s directory, run: pip install ".[formats]"'
        )
    if file_format in _WORKBOOK_FORMATS:
        return read_workbook(data, file_format, options)
    if file_format is FileFormat.PARQUET:
        return read_parquet(data, options)
    if file_format is FileFormat.R_DATA:
        return read_r_data(data, options)
    if file_format is not FileFormat.TEXT:
        return read_labelled(data, file_format, options)
    suffix = Path(name).suffix
    if suffix.lower() in _BINARY_SUFFIXES:
        raise OlseduError(f"It is not really a {suffix} file. If it is text, end its name in .csv.")
    reject_options(options, file_format, "sheet")
    text = normalize_text_file(data, options.encoding)
    return parse_sheet(split_delimited_text(text, options.sep, options.skip_rows), options)
