"""Excel's binary .xls workbooks, through xlrd."""

import io

import xlrd

from olsedu.core.errors import OlseduError
from olsedu.readers.isolation import parse_in_subprocess
from olsedu.readers.signatures import PASSWORD_MESSAGE, FileFormat
from olsedu.readers.workbooks.excel_numbers import (
    EPOCH_1900,
    EPOCH_1904,
    classify_format,
    convert_number,
)
from olsedu.readers.workbooks.worksheet import CellRange, SheetEntry, Value, Worksheet

# Other Office files use the same container, whose directory names its streams in UTF-16.
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def list_xls_sheets(data: bytes) -> list[SheetEntry]:
    """Return the worksheets of a workbook, in order."""
    # A damaged container can make xlrd follow a cycle of sectors for ever.
    sheets = parse_in_subprocess(FileFormat.XLS.value, _parse_workbook, data, preload="xlrd")
    return [SheetEntry.from_worksheet(*sheet) for sheet in sheets]


def _parse_workbook(data: bytes) -> list[tuple[str, bool, Worksheet]]:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error) or _ENCRYPTED_STREAM in data:
            raise OlseduError(PASSWORD_MESSAGE) from None
        if "Can't find workbook" in str(error):
            raise OlseduError(
                "It is a Word or other Office document, not a workbook. Copy the table into one."
            ) from None
        raise
    return [(s.name, s.visibility == 0, _convert_sheet(book, s)) for s in book.sheets()]


def _convert_sheet(book: xlrd.Book, source: xlrd.sheet.Sheet) -> Worksheet:
    format_codes = {key: f.format_str for key, f in book.format_map.items() if f.format_str}
    kinds = [classify_format(style.format_key, format_codes) for style in book.xf_list]
    epoch = EPOCH_1904 if book.datemode else EPOCH_1900

    def convert_cell(cell: xlrd.sheet.Cell) -> Value:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_TEXT:
            return str(cell.value)
        return convert_number(cell.value, kinds[cell.xf_index], epoch)

    sheet = Worksheet(
        merged_ranges=[
            CellRange(range(top, bottom), range(left, right))
            for top, bottom, left, right in source.merged_cells
        ],
        hidden_rows=[
            range(i, i + 1)
            for i, row in source.rowinfo_map.items()
            if row.hidden or (row.height == 0 and not row.has_default_height)
        ],
        hidden_columns=[
            range(j, j + 1)
            for j, column in source.colinfo_map.items()
            if column.hidden or column.width == 0
        ],
    )
    for i, cells in enumerate(source.get_rows()):
        sheet.add_row(i, {j: convert_cell(c) for j, c in enumerate(cells) if c.value != ""})
    return sheet
