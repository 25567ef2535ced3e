"""The format of a file, from its first bytes: a name may mislead, and a pipe has none."""

import re
from dataclasses import asdict
from enum import Enum

from olsedu.core.errors import OlseduError
from olsedu.readers.options import ReadOptions

HEADER_BYTES = 1000


class FileFormat(Enum):
    """A format that can be read. The value is its name in a message."""

    TEXT = "a text file"
    ZIP = "a ZIP archive"
    GZIP = "a gzip file"
    BZIP2 = "a bzip2 file"
    XZ = "an xz file"
    ZSTD = "a Zstandard file"
    XLSX = "an Excel workbook"
    XLS = "an Excel 97-2003 workbook"
    ODS = "an OpenDocument spreadsheet"
    SAV = "an SPSS file"
    POR = "an SPSS portable file"
    DTA = "a Stata file"
    SAS7BDAT = "a SAS data set"
    XPORT = "a SAS transport file"
    PARQUET = "a Parquet file"
    R_DATA = "an R data file"


PASSWORD_MESSAGE = "It is protected by a password. Open it, and save a copy without one."

_SIGNATURES = {
    rb"PK(\x03\x04|\x05\x06)": FileFormat.ZIP,
    rb"\x1f\x8b": FileFormat.GZIP,
    rb"BZh\d(1AY|\x17rE)": FileFormat.BZIP2,
    rb"\xfd7zXZ": FileFormat.XZ,
    rb"\x28\xb5\x2f\xfd": FileFormat.ZSTD,
    rb"\xd0\xcf\x11\xe0": FileFormat.XLS,
    rb"\$FL[23]": FileFormat.SAV,
    rb"(?s).{450,480}S[\r\n]*P[\r\n]*S[\r\n]*S[\r\n]*P[\r\n]*O[\r\n]*R[\r\n]*T": FileFormat.POR,
    rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01": FileFormat.DTA,
    rb"\x00{12}\xc2\xea\x81\x60": FileFormat.SAS7BDAT,
    rb"HEADER RECORD\*{7}LIB": FileFormat.XPORT,
    rb"PAR1[\x15\x26]": FileFormat.PARQUET,  # PAR1 alone may be a column's name
    rb"RD[XAB][23]\r?\n[XAB]\r?\n|X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0": FileFormat.R_DATA,
    rb"A\r?\n[23]\r?\n\d{6}\r?\n(131840|197888)\r?\n": FileFormat.R_DATA,
}

# Valid files of unsupported formats, with the error message for each.
_UNSUPPORTED_SIGNATURES = {
    rb"7z\xbc\xaf|Rar!\x1a": "It is a 7z or RAR archive. Unpack it, and name the table inside.",
    rb"(?s).{257}ustar[\0 ][0 ]": "It is a tar archive. Unpack it, and name the table inside.",
    rb"%PDF-": "It is a PDF. Copy the table into a spreadsheet, and save that.",
    rb"\x89PNG|\xff\xd8\xff": "It is an image. Type the table into a spreadsheet, and save that.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table\b|\?xml)": (
        "It is a web page or XML. Download the data as CSV, or open it in a spreadsheet program "
        "and save it as .xlsx."
    ),
    rb'\s*(\[\s*)?\{\s*"': "It is JSON. Save the table as CSV.",
    rb"(?s).{8}ENCRYPTEDSAV|PARE.*\0": PASSWORD_MESSAGE,
    rb"\x00{12}\xc2\xea\x81\x63": "It is a SAS catalog of formats. Name the .sas7bdat file.",
    rb"\*\*COMPRESSED\*\*": "It is a SAS CPORT file, which only SAS reads. Export it as CSV.",
    rb"ARROW1\0|FEA1.*\0": "It is an Arrow (Feather) file. Save the table as Parquet or CSV.",
    rb"SQLite format 3\0": "It is an SQLite database. Export the table as CSV.",
    rb"\x09[\0\2\4][\4\6]\0": "It is a worksheet of Excel 4 or older. Save it as .xlsx.",
}


def detect_format(data: bytes) -> FileFormat:
    """Return the format whose signature `data` starts with, and TEXT if there is none."""
    header = data[:HEADER_BYTES]
    for signature, file_format in _SIGNATURES.items():
        if re.match(signature, header):
            return file_format
    for signature, message in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, header):
            raise OlseduError(message)
    return FileFormat.TEXT


def reject_options(options: ReadOptions, file_format: FileFormat, *names: str) -> None:
    """Raise if any of the options in `names`, which cannot apply to `file_format`, was given."""
    values = asdict(options)
    for name in names:
        value = values[name]
        if value is None:
            continue
        if name == "sheet":
            raise OlseduError(f"It is {file_format.value}, so it has no sheet {value!r}.")
        raise OlseduError(
            f"It is {file_format.value}, to which {name}={value!r} does not apply. Omit {name}."
        )
