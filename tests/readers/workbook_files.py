"""Writers of small workbooks in each format, from one description."""

import io
import struct
import zipfile
from dataclasses import dataclass
from datetime import date, timedelta
from xml.sax.saxutils import escape

import openpyxl
from openpyxl.utils import get_column_letter, range_boundaries


@dataclass
class Formatted:
    """A number, with its Excel number format and its OpenDocument type."""

    number: float
    code: str
    ods_type: str


def create_percentage(number):
    return Formatted(number, "0.0%", "percentage")


def create_duration(days, code="[h]:mm:ss"):
    return Formatted(days, code, "time")


def create_date(day):
    return Formatted((day - date(1899, 12, 30)).days, "dd/mm/yyyy", "date")


def write_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def replace_in_member(data, name, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    assert old in members[name]
    return write_zip(members | {name: members[name].replace(old, new)})


def iterate_cells(rows):
    for i, row in enumerate(rows):
        yield from ((i, j, value) for j, value in enumerate(row) if value is not None)


def write_xlsx(rows, merged=(), hidden_rows=(), hidden_columns=()):
    """Row and column numbers start from 1."""
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    sheet = workbook.active
    for i, j, value in iterate_cells(rows):
        if isinstance(value, Formatted):
            sheet.cell(i + 1, j + 1, value.number).number_format = value.code
        else:
            sheet.cell(i + 1, j + 1, value)
    for reference in merged:
        sheet.merge_cells(reference)
    for number in hidden_rows:
        sheet.row_dimensions[number].hidden = True
    for number in hidden_columns:
        sheet.column_dimensions[get_column_letter(number)].hidden = True
    workbook.save(file)
    return file.getvalue()


def wrap_ods(tables, styles=""):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    content = (
        f"<office:document-content {namespaces}>{styles}<office:body><office:spreadsheet>{tables}"
        "</office:spreadsheet></office:body></office:document-content>"
    )
    manifest = '<manifest media-type="application/vnd.oasis.opendocument.spreadsheet"/>'
    return write_zip({"content.xml": content, "META-INF/manifest.xml": manifest})


def format_ods_cell(value, attributes=""):
    text = ""
    if value == "#DIV/0!":
        attributes += ' table:formula="of:=1/0" office:value-type="string" office:string-value=""'
    if isinstance(value, str):
        text = f"<text:p>{escape(value)}</text:p>"
    elif isinstance(value, Formatted) and value.ods_type == "time":
        hours, seconds = divmod(round(abs(value.number) * 86400), 3600)
        sign = "-" if value.number < 0 else ""
        attributes += f' office:value-type="time" office:time-value="{sign}PT{hours}H0M{seconds}S"'
    elif isinstance(value, Formatted) and value.ods_type == "date":
        day = date(1899, 12, 30) + timedelta(value.number)
        attributes += f' office:value-type="date" office:date-value="{day}"'
    elif isinstance(value, Formatted):
        attributes += f' office:value-type="{value.ods_type}" office:value="{value.number}"'
    elif value is not None:
        attributes += f' office:value-type="float" office:value="{value}"'
    return f"<table:table-cell{attributes}>{text}</table:table-cell>"


def write_ods(rows, merged=(), hidden_rows=(), hidden_columns=()):
    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for left, top, right, bottom in map(range_boundaries, merged)
    }
    parts = []
    for j in range(1, max(map(len, rows)) + 1):
        visibility = "collapse" if j in hidden_columns else "visible"
        parts.append(f'<table:table-column table:visibility="{visibility}"/>')
    for i, row in enumerate(rows, 1):
        visibility = "filter" if i in hidden_rows else "visible"
        cells = "".join(format_ods_cell(v, spans.get((i, j), "")) for j, v in enumerate(row, 1))
        parts.append(f'<table:table-row table:visibility="{visibility}">{cells}</table:table-row>')
    return wrap_ods(f'<table:table table:name="Sheet">{"".join(parts)}</table:table>')


def pack_record(record_type, layout="", *values, text=None):
    body = struct.pack("<" + layout, *values)
    if text is not None:
        body += b"\1" + text.encode("utf-16-le")
    return struct.pack("<HH", record_type, len(body)) + body


def wrap_compound_file(name, stream):
    """Sector 0 is the allocation table, sector 1 the directory, and the stream follows."""
    end, stream = 0xFFFFFFFE, stream.ljust(8192, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x2I4x6I", 62, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0, 0
    )
    links = struct.pack("<18I", 0xFFFFFFFD, end, *range(3, 18), end)
    directory = b"".join(
        struct.pack("<64sHBB3i36xIQ", n.encode("utf-16-le"), 2 * len(n) + 2, kind, 1, -1, -1, *rest)
        for n, kind, *rest in [("Root Entry", 5, 1, end, 0), (name, 2, -1, 2, len(stream))]
    )
    sectors = header.ljust(512, b"\xff") + links.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    return sectors + stream


def pack_xls_cell(i, j, value, codes):
    if value == "#DIV/0!":
        return pack_record(0x205, "3H2B", i, j, 0, 7, 1)
    if isinstance(value, str):
        return pack_record(0x204, "4H", i, j, 0, len(value), text=value)
    style, number = 0, value
    if isinstance(value, Formatted):
        style, number = codes.index(value.code) + 1, value.number
    if round(number * 100) / 100 == number:  # Excel's short form, here in hundredths
        return pack_record(0x27E, "3Hi", i, j, style, round(number * 100) << 2 | 3)
    return pack_record(0x203, "3Hd", i, j, style, number)


def write_xls(rows, merged=(), hidden_rows=(), hidden_columns=()):
    cells = list(iterate_cells(rows))
    codes = sorted({value.code for _, _, value in cells if isinstance(value, Formatted)})
    records = [pack_record(0x809, "2H12x", 0x600, 5), pack_record(0x42, "H", 1200)]
    records += [pack_record(0x41E, "2H", i, len(c), text=c) for i, c in enumerate(codes, 164)]
    records += [pack_record(0xE0, "2H16x", 0, i) for i in [0, *range(164, 164 + len(codes))]]
    sheet_offset = sum(map(len, records)) + 26
    records += [pack_record(0x85, "I3B", sheet_offset, 0, 0, 5, text="Sheet"), pack_record(0x0A)]
    records.append(pack_record(0x809, "2H12x", 0x600, 16))
    records += [pack_record(0x7D, "5H2x", j - 1, j - 1, 0, 0, 1) for j in hidden_columns]
    records += [pack_record(0x208, "H10xI", i - 1, 0x120) for i in hidden_rows]
    records += [pack_xls_cell(*cell, codes) for cell in cells]
    for left, top, right, bottom in map(range_boundaries, merged):
        records.append(pack_record(0xE5, "5H", 1, top - 1, bottom - 1, left - 1, right - 1))
    return wrap_compound_file("Workbook", b"".join(records) + pack_record(0x0A))
