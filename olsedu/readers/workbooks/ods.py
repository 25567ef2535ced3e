"""OpenDocument spreadsheets.

The XML is read directly: for this format calamine reports no merged cells, hidden rows or
percentages, and gives an error such as #DIV/0! as an empty cell.
"""

import io
import re
import zipfile
from datetime import timedelta
from xml.etree.ElementTree import Element, iterparse

from olsedu.data.cells import UNCALCULATED
from olsedu.readers.workbooks.worksheet import (
    CellRange,
    Percentage,
    Row,
    SheetEntry,
    Value,
    Worksheet,
    require_cell_count,
)

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)

_DURATION = re.compile(r"(-?)P(?:0+Y)?(?:0+M)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_WHITESPACE = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}


def list_ods_sheets(data: bytes) -> list[SheetEntry]:
    """Return the sheets of a spreadsheet, in order. One XML document holds them all."""
    entries: list[SheetEntry] = []
    hidden_styles = set()
    sheet, row_index, column_index = Worksheet(), 0, 0
    earlier_cell_count = 0
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as file:
        for _, element in iterparse(file):
            if element.tag == f"{TABLE}table-row":
                repeat_count = _get_count(element, "number-rows-repeated")
                row = _parse_row(element, range(row_index, row_index + repeat_count), sheet)
                sheet.add_row(row_index, row, repeat_count)
                require_cell_count(earlier_cell_count + sheet.cell_count)
                if _is_hidden(element):
                    sheet.hidden_rows.append(range(row_index, row_index + repeat_count))
                row_index += repeat_count
                element.clear()
            elif element.tag == f"{TABLE}table-column":
                repeat_count = _get_count(element, "number-columns-repeated")
                if _is_hidden(element):
                    sheet.hidden_columns.append(range(column_index, column_index + repeat_count))
                column_index += repeat_count
            elif element.tag == f"{STYLE}style":
                if any(child.get(f"{TABLE}display") == "false" for child in element):
                    hidden_styles.add(element.attrib[f"{STYLE}name"])
            elif element.tag == f"{TABLE}table":
                name = element.get(f"{TABLE}name", f"Sheet{len(entries) + 1}")
                is_visible = element.get(f"{TABLE}style-name") not in hidden_styles
                entries.append(SheetEntry.from_worksheet(name, is_visible, sheet))
                earlier_cell_count += sheet.cell_count
                sheet, row_index, column_index = Worksheet(), 0, 0
    return entries


def _get_count(element: Element, attribute: str) -> int:
    return max(int(element.get(TABLE + attribute, 1)), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility") in ("collapse", "filter")


def _parse_row(element: Element, indices: range, sheet: Worksheet) -> Row:
    """Return the cells of the row that is repeated at `indices`, and add its merges to `sheet`."""
    row: Row = {}
    column = 0
    for cell in element:
        end = column + _get_count(cell, "number-columns-repeated")
        if (value := _parse_cell(cell)) != "":
            require_cell_count(end)
            row.update(dict.fromkeys(range(column, end), value))
            height = _get_count(cell, "number-rows-spanned")
            width = _get_count(cell, "number-columns-spanned")
            if height > 1 or width > 1:
                rows = range(indices.start, indices.stop + height - 1)
                sheet.merged_ranges.append(CellRange(rows, range(column, column + width)))
        column = end
    return row


def _parse_cell(cell: Element) -> Value:
    """Return a cell's value, or "" if it is empty. A formula gives its saved result."""
    value_type = cell.get(f"{OFFICE}value-type")
    paragraphs = [_join_text(child) for child in cell if child.tag == f"{TEXT}p"]
    text = "\n".join(paragraphs)
    if f"{TABLE}formula" in cell.attrib:
        if value_type is None and not paragraphs:
            return UNCALCULATED
        if text.startswith(("#", "Err:")):  # some programs store an error with the value 0
            return text
    match value_type:
        case "float" | "currency":
            number = cell.attrib[f"{OFFICE}value"]
            return int(number) if number.lstrip("-").isdecimal() else float(number)
        case "percentage":
            return Percentage(cell.attrib[f"{OFFICE}value"])
        case "boolean":
            return cell.attrib[f"{OFFICE}boolean-value"].lower() in ("true", "1")
        case "date":
            return cell.attrib[f"{OFFICE}date-value"].removesuffix("T00:00:00")
        case "time":
            return _parse_duration(cell.attrib[f"{OFFICE}time-value"])
    return cell.get(f"{OFFICE}string-value") or text


def _join_text(element: Element) -> str:
    parts = [_WHITESPACE.get(element.tag) or element.text or ""]
    if element.tag == f"{TEXT}s":
        parts = [" " * min(int(element.get(f"{TEXT}c", 1)), 100)]
    for child in element:
        parts += [_join_text(child), child.tail or ""]
    return "".join(parts)


def _parse_duration(text: str) -> timedelta | str:
    """Parse an ISO 8601 duration such as PT25H30M00S, or return any other text as it is."""
    if not (match := _DURATION.fullmatch(text)):
        return text
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    duration = timedelta(days=days, hours=hours, minutes=minutes, seconds=round(seconds, 3))
    return -duration if match[1] else duration
