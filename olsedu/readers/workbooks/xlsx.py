"""Excel's .xlsx and .xlsm workbooks.

Only the XML elements that bear on values are read, so an unknown attribute cannot fail a file.
(openpyxl validates them all, and calamine reports neither number formats nor hidden rows.)
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache, cached_property, partial
from xml.etree.ElementTree import Element, iterparse

from olsedu.data.cells import UNCALCULATED
from olsedu.readers.archive import get_members_by_path
from olsedu.readers.workbooks.excel_numbers import (
    EPOCH_1900,
    EPOCH_1904,
    NumberKind,
    classify_format,
    convert_number,
)
from olsedu.readers.workbooks.worksheet import CellRange, Row, SheetEntry, Value, Worksheet

PREVIEW_BYTES = 1 << 18  # of a sheet's XML, searched for a value to tell whether it is empty

_VALUE_TAG = re.compile(rb"<(\w+:)?(v|is|f)[ >]")
_ESCAPED_CHARACTER = re.compile(r"_x(00[0-9A-F]{2})_")
_ZERO = re.compile(r"0(\.0*)?")
_TRUE = ("1", "true")


def list_xlsx_sheets(data: bytes) -> list[SheetEntry]:
    """Return the worksheets of a workbook, in order."""
    return _Workbook(data).list_sheets()


class _Workbook:
    """The parts of the package that all its sheets share."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = get_members_by_path(self.archive)
        self.path = next(self.find_related("", "officeDocument"), ("", "xl/workbook.xml"))[1]
        properties = self.iterate_elements(self.path, "workbookPr")
        is_1904 = any(element.get("date1904") in _TRUE for element in properties)
        self.epoch = EPOCH_1904 if is_1904 else EPOCH_1900

    def iterate_elements(self, path: str, *tags: str) -> Iterator[Element]:
        """Yield the elements with these tags, in any namespace, and free each after use."""
        with self.archive.open(self.members[path.lower()]) as file:
            for _, element in iterparse(file):
                element.tag = _get_local_name(element.tag)
                if element.tag in tags:
                    yield element
                    element.clear()

    def find_related(self, path: str, relationship_type: str) -> Iterator[tuple[str, str]]:
        """Yield the id and path of each part of this type that the part at `path` refers to."""
        directory, name = posixpath.split(path)
        index_path = posixpath.join(directory, "_rels", f"{name}.rels")
        for element in self.iterate_elements(index_path, "Relationship"):
            target = posixpath.normpath(posixpath.join(directory, element.attrib["Target"]))
            is_present = target.lstrip("/").lower() in self.members
            if is_present and element.attrib["Type"].endswith(f"/{relationship_type}"):
                yield element.attrib["Id"], target.lstrip("/").lower()

    def list_sheets(self) -> list[SheetEntry]:
        paths = dict(self.find_related(self.path, "worksheet"))
        entries = []
        for element in self.iterate_elements(self.path, "sheet"):
            attributes = {_get_local_name(key): value for key, value in element.items()}
            if path := paths.get(attributes.get("id", "")):  # a chart sheet has none
                with self.archive.open(self.members[path]) as file:
                    has_cells = bool(_VALUE_TAG.search(file.read(PREVIEW_BYTES)))
                is_visible = attributes.get("state", "visible") == "visible"
                load = partial(self.load_sheet, path)
                entries.append(SheetEntry(attributes["name"], is_visible, has_cells, load))
        return entries

    @cached_property
    def shared_strings(self) -> list[str]:
        return [
            _join_text(element)
            for _, path in self.find_related(self.path, "sharedStrings")
            for element in self.iterate_elements(path, "si")
        ]

    @cached_property
    def number_kinds(self) -> dict[str, NumberKind]:
        """The kind of each cell style, by the index that a cell's attribute `s` holds."""
        format_codes: dict[int, str] = {}
        format_ids: list[int] = []
        for _, path in self.find_related(self.path, "styles"):
            for element in self.iterate_elements(path, "numFmts", "cellXfs"):
                ids = [int(child.get("numFmtId") or 0) for child in element]
                if element.tag == "cellXfs":
                    format_ids = ids
                else:
                    codes = (child.get("formatCode", "") for child in element)
                    format_codes = dict(zip(ids, codes, strict=True))
        return {str(i): classify_format(id_, format_codes) for i, id_ in enumerate(format_ids)}

    def load_sheet(self, path: str) -> Worksheet:
        sheet, row_number = Worksheet(), 0
        for element in self.iterate_elements(path, "row", "col", "mergeCell"):
            is_hidden = _is_hidden(element)
            if element.tag == "row":
                row_number = int(float(element.get("r", row_number + 1)))
                sheet.add_row(row_number - 1, self.parse_row(element))
                if is_hidden:
                    sheet.hidden_rows.append(range(row_number - 1, row_number))
            elif element.tag == "mergeCell":
                sheet.merged_ranges.append(_parse_range(element.attrib["ref"]))
            elif is_hidden:
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                sheet.hidden_columns.append(range(first - 1, last))
        return sheet

    def parse_row(self, element: Element) -> Row:
        row, column = {}, -1
        for cell in element:
            reference = cell.get("r")
            column = _parse_column(reference.rstrip("0123456789")) if reference else column + 1
            if (value := self.parse_cell(cell)) != "":
                row[column] = value
        return row

    def parse_cell(self, cell: Element) -> Value:
        """Return a cell's value, or "" if it is empty. A formula gives its saved result."""
        cell_type, text = cell.get("t", "n"), cell.findtext("v")
        if (inline_string := cell.find("is")) is not None:
            return _join_text(inline_string)
        if not text:
            return UNCALCULATED if cell_type == "n" and cell.find("f") is not None else ""
        if cell_type == "s":
            return self.shared_strings[int(text)]
        if cell_type == "b":
            return text in _TRUE
        if cell_type != "n":  # an error, a formula's text or an ISO date
            return text
        number = int(text) if text.lstrip("-").isdecimal() else float(text)
        kind = self.number_kinds.get(cell.get("s", "0"), NumberKind.NUMBER)
        return convert_number(number, kind, self.epoch)


def _is_hidden(element: Element) -> bool:
    """Return whether a row or a column is marked as hidden, or has a height or width of 0."""
    size = element.get("ht") or element.get("width") or ""
    return element.get("hidden") in _TRUE or bool(_ZERO.fullmatch(size))


@cache
def _get_local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _join_text(element: Element) -> str:
    """Return the text of a string, whose runs may differ in font, without any phonetic guide."""
    parts = [*element.iterfind("t"), *element.iterfind("r/t")]
    text = "".join(part.text or "" for part in parts)
    return _ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), text)


@cache
def _parse_column(letters: str) -> int:
    """Return 0 for A, 25 for Z and 26 for AA."""
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _parse_range(reference: str) -> CellRange:
    """Parse a reference such as A2:B4."""
    corners = re.findall(r"([A-Za-z]+)\$?(\d+)", reference)
    (left, top), (right, bottom) = corners[0], corners[-1]
    columns = range(_parse_column(left), _parse_column(right) + 1)
    return CellRange(range(int(top) - 1, int(bottom)), columns)
