"""SPSS, Stata and SAS files, whose columns come with types, value labels and missing codes."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
lazy import pyreadstat

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.readers.decoding import ENCODING_ADVICE, normalize_encoding
from olsedu.readers.isolation import create_damage_error, parse_in_subprocess
from olsedu.readers.options import ReadOptions
from olsedu.readers.signatures import FileFormat, reject_options
from olsedu.readers.typed.columns import (
    TypedColumn,
    build_table,
    reject_text_options,
    require_table_size,
)
from olsedu.readers.typed.program_dates import (
    convert_sas_times,
    convert_spss_times,
    convert_stata_times,
)
from olsedu.table import ColumnMetadata, Table

MAX_CELLS_PER_BYTE = 1100  # more than any of these formats' compression achieves
XPORT_RECORD_SIZE = 80
LAST_STATA_RELEASE = 119  # of the format; Stata 18 writes 120 and 121 for alias variables

_STATA_RELEASE = re.compile(rb"<stata_dta><header><release>(\d{3})<")

# The interpreter of each program's display formats.
_TIME_CONVERTERS = {
    FileFormat.SAV: convert_spss_times,
    FileFormat.POR: convert_spss_times,
    FileFormat.DTA: convert_stata_times,
    FileFormat.SAS7BDAT: convert_sas_times,
    FileFormat.XPORT: convert_sas_times,
}


def read_labelled(data: bytes, file_format: FileFormat, options: ReadOptions) -> Table:
    """Read a file of SPSS, Stata or SAS."""
    reject_text_options(options, file_format)
    reject_options(options, file_format, "sheet")
    if file_format is FileFormat.POR:  # it declares its own character set
        reject_options(options, file_format, "encoding")
    encoding = None if options.encoding is None else normalize_encoding(options.encoding)
    if (release := _STATA_RELEASE.match(data)) and int(release[1]) > LAST_STATA_RELEASE:
        raise _create_version_error(file_format)
    if _is_truncated(data, file_format):
        raise _create_truncation_error()
    # ReadStat is written in C, and one wrong byte can make it crash or loop.
    columns, notes = parse_in_subprocess(
        file_format.value, _parse_columns, data, file_format, encoding, preload="pyreadstat"
    )
    return build_table(columns, options, notes)


def _is_truncated(data: bytes, file_format: FileFormat) -> bool:
    """Return whether the file ends early, in a format where ReadStat would not notice."""
    if file_format is FileFormat.XPORT:
        return len(data) % XPORT_RECORD_SIZE != 0
    if file_format is FileFormat.POR:
        return not data.rstrip(b"\r\n\x1a\0 ").endswith(b"Z")
    return data.startswith(b"<stata_dta>") and data.rfind(b"</stata_dta>") < 0


def _create_truncation_error() -> OlseduError:
    return OlseduError("It is damaged: it is cut short. Download or save it again.")


def _parse_columns(
    data: bytes, file_format: FileFormat, encoding: str | None
) -> tuple[list[TypedColumn], list[str]]:
    """Return the columns and any notes. This runs in the child process."""
    _, header = _call_pyreadstat(data, file_format, encoding, metadataonly=True)
    row_count = header.number_rows or 0  # some files do not say
    if row_count * header.number_columns > MAX_CELLS_PER_BYTE * len(data):
        raise create_damage_error(file_format.value)
    require_table_size(row_count, header.number_columns)
    cells, header = _call_pyreadstat(data, file_format, encoding)
    if None in cells or any(len(column) < row_count for column in cells.values()):
        raise create_damage_error(file_format.value)
    notes = _check_stata_labels(data, encoding, header) if file_format is FileFormat.DTA else []
    columns = []
    for name in list(cells):
        column = _convert_column(name, cells.pop(name), header, file_format)
        columns.append(replace(column, label=header.column_names_to_labels.get(name)))
    return columns, notes


def _call_pyreadstat(
    data: bytes, file_format: FileFormat, encoding: str | None, **arguments: Any
) -> Any:
    readers: dict[FileFormat, Callable[..., Any]] = {
        FileFormat.SAV: pyreadstat.read_sav,
        FileFormat.POR: pyreadstat.read_por,
        FileFormat.DTA: pyreadstat.read_dta,
        FileFormat.SAS7BDAT: pyreadstat.read_sas7bdat,
        FileFormat.XPORT: pyreadstat.read_xport,
    }
    read_file = readers[file_format]
    if encoding is not None:
        arguments["encoding"] = encoding.replace("_", "-")  # as iconv spells it
    try:
        return read_file(
            io.BytesIO(data), output_format="dict", disable_datetime_conversion=True, **arguments
        )
    except UnicodeDecodeError:
        raise _create_encoding_error(encoding) from None
    except pyreadstat.ReadstatError as error:  # only its message tells the cause
        if "character set" in str(error) or "requested encoding" in str(error):
            raise _create_encoding_error(encoding) from None
        if "version" in str(error) or "unsupported compression" in str(error):
            raise _create_version_error(file_format) from None
        raise


def _create_version_error(file_format: FileFormat) -> OlseduError:
    return OlseduError(
        f"It is {file_format.value} of a version that is not supported. Save it in another version "
        "of the format, or export it as CSV."
    )


def _create_encoding_error(encoding: str | None) -> OlseduError:
    return OlseduError(
        f"Its text or labels cannot be read as {encoding or 'the encoding that it declares'}. "
        f"Name the right one, such as 'windows-1252', {ENCODING_ADVICE}."
    )


def _check_stata_labels(data: bytes, encoding: str | None, header: Any) -> list[str]:
    """Refuse a file of Stata 12 or older that ends inside its value labels, which come last.

    These versions have no end marker, and may name a set of labels that was never defined. So a
    file that ends exactly where a set would start may be valid, and gets a note.
    """
    names = [
        n for n, labels in header.variable_to_label.items() if labels not in header.value_labels
    ]
    if not names or data.startswith(b"<stata_dta>"):
        return []
    # The last byte of a complete file belongs to a row or a label, so its removal has an effect.
    try:
        last_row = max(header.number_rows - 1, 0)
        _, shortened = _call_pyreadstat(data[:-1], FileFormat.DTA, encoding, row_offset=last_row)
        if shortened.value_labels == header.value_labels:
            raise _create_truncation_error()
    except pyreadstat.ReadstatError:
        pass
    return [
        f"The file names value labels for {format_list(map(repr, names))} but does not hold "
        "them, so the codes count as numbers. If the file may be incomplete, download it again."
    ]


def _convert_column(
    name: str, cells: list[Any], header: Any, file_format: FileFormat
) -> TypedColumn:
    storage_type = header.readstat_variable_types[name]
    labels = header.variable_value_labels.get(name, {})
    if storage_type == "string":
        values = np.array([cell or None for cell in cells], object)
    else:
        values = np.array(cells, float)
        convert_times = _TIME_CONVERTERS[file_format]
        if times := convert_times(name, values, header.original_variable_types[name] or ""):
            return times
        # Stata's missing values .a to .z can have labels, under the codes "a" to "z".
        labels = {code: label for code, label in labels.items() if not isinstance(code, str)}
    level = header.variable_measure.get(name)
    metadata = ColumnMetadata(
        value_labels=labels,
        measurement_level=level if level in ("nominal", "ordinal", "scale") else None,
        is_single_precision=storage_type == "float",
    )
    if metadata.is_single_precision:
        values = values.astype(np.float32)
    return TypedColumn(name, values, metadata=metadata)
