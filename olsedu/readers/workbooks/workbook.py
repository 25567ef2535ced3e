"""A workbook of any format. Its sheet is written as text, so that one set of rules reads both."""

import csv
import io
import zipfile
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.data.cell_numbers import CellConventions
from olsedu.data.literals import count_decimal_marks, is_number
from olsedu.readers.isolation import translate_parser_errors
from olsedu.readers.options import ReadOptions
from olsedu.readers.selection import describe_choice, select_name
from olsedu.readers.signatures import FileFormat, reject_options
from olsedu.readers.text.conversion import parse_sheet
from olsedu.readers.text.sheet import Sheet
from olsedu.readers.workbooks.merged_cells import fill_merged_cells, join_merged_header
from olsedu.readers.workbooks.worksheet import (
    SIZE_ADVICE,
    CellRange,
    Percentage,
    SheetEntry,
    Value,
    Worksheet,
    require_cell_count,
)
from olsedu.table import Table
lazy from olsedu.readers.workbooks.ods import list_ods_sheets
lazy from olsedu.readers.workbooks.xls import list_xls_sheets
lazy from olsedu.readers.workbooks.xlsx import list_xlsx_sheets

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_EXPANSION = 100  # real workbooks unpack to about 10 times their size
ALWAYS_UNPACKED_BYTES = 10_000_000


def read_workbook(data: bytes, file_format: FileFormat, options: ReadOptions) -> Table:
    """Read the sheet that `options` names, or else the first that holds a table of numbers."""
    reject_options(options, file_format, "encoding", "sep")
    with translate_parser_errors(file_format.value):
        entries = {entry.name: entry for entry in _list_sheets(data, file_format)}
        if not entries:
            raise OlseduError("It has no sheet of cells.")
        if options.sheet is not None:
            candidates = [entries[select_name(entries, options.sheet, "sheet")]]
        else:
            visible = [entry for entry in entries.values() if entry.is_visible]
            candidates = visible or list(entries.values())
        name, sheet = _find_data_sheet(candidates)
    try:
        table = _convert_sheet(sheet, options)
    except OlseduError as error:
        if len(candidates) == 1:
            raise
        names = format_list(repr(entry.name) for entry in candidates)
        raise OlseduError(f"{error} That is in sheet {name!r}; the sheets are {names}.") from None
    other_names = [entry.name for entry in candidates if entry.name != name and entry.has_cells]
    table.notes[:0] = describe_choice("sheet", name, other_names)
    return table


def _list_sheets(data: bytes, file_format: FileFormat) -> list[SheetEntry]:
    if file_format is not FileFormat.XLS:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limit = min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_EXPANSION * len(data)))
        limits.enforce_limit(size, limit, "bytes once unpacked", SIZE_ADVICE)
    if file_format is FileFormat.XLSX:
        return list_xlsx_sheets(data)
    if file_format is FileFormat.ODS:
        return list_ods_sheets(data)
    return list_xls_sheets(data)


def _find_data_sheet(entries: list[SheetEntry]) -> tuple[str, Worksheet]:
    """Skip a cover or a sheet of notes, which has few rows with two cells and a number."""
    candidates = []
    for entry in entries:
        sheet = entry.load()
        rows = (row.values() for row in sheet.rows.values() if len(row) > 1)
        data_row_count = sum(any(map(_is_numeric, row)) for row in rows)
        if data_row_count > 1 and 2 * data_row_count >= len(sheet.rows):
            return entry.name, sheet
        candidates.append(((data_row_count, bool(sheet.rows)), entry.name, sheet))
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _is_numeric(value: Value) -> bool:
    if isinstance(value, str):
        return is_number(value)
    return not isinstance(value, bool | date)


def _convert_sheet(sheet: Worksheet, options: ReadOptions) -> Table:
    header_rows = join_merged_header(sheet)
    filled_ranges = fill_merged_cells(sheet)
    columns = sorted({j for row in sheet.rows.values() for j in row})
    require_cell_count(len(sheet.rows) * len(columns))
    _convert_to_percentages(sheet, options.na_values)
    text = _write_text(sheet, columns, options.decimal)
    table = parse_sheet(Sheet(text, "\t", row_noun="row"), options)
    if header_rows:
        first, last = header_rows.start + 1, header_rows.stop
        table.notes.append(f"The merged cells in rows {first} to {last} were read as one header.")
    if filled_ranges:
        references = format_list(map(_format_range, filled_ranges))
        table.notes.append(f"The value of a merged cell was repeated throughout {references}.")
    table.notes += _describe_hidden_cells(sheet, columns, options)
    return table


def _convert_to_percentages(sheet: Worksheet, na_values: tuple[str, ...]) -> None:
    """Mark 0.2 among percentages as 20%. A 20 among them stays, and so makes the column invalid."""
    percent_counts = Counter(
        j for row in sheet.rows.values() for j, value in row.items() if _is_percentage(value)
    )
    na_numbers = CellConventions(na_values=na_values).na_numbers
    fractions = []
    for row in sheet.rows.values():
        for j, value in row.items():
            if j not in percent_counts or value in na_numbers:
                continue
            if isinstance(value, Percentage | bool | str | date | timedelta):
                continue
            if abs(value) <= 1:
                fractions.append((row, j, value))
            else:
                percent_counts[j] -= 1
    for row, j, value in fractions:
        if percent_counts[j] > 0:  # they outnumber the larger numbers, such as a year as heading
            row[j] = Percentage(value)


def _is_percentage(value: Value) -> bool:
    if isinstance(value, str):
        return "%" in value and is_number(value.strip())
    return isinstance(value, Percentage)


def _write_text(sheet: Worksheet, columns: list[int], decimal: str | None) -> bytes:
    """Return the cells as tab-separated UTF-8, with a row for each row of the sheet."""
    texts = {v for row in sheet.rows.values() for v in row.values() if isinstance(v, str)}
    # Numbers take the decimal mark of those that are stored as text.
    mark = decimal or ("," if set(count_decimal_marks(texts)) == {","} else ".")
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for i in range(max(sheet.rows, default=-1) + 1):
        row = sheet.rows.get(i)
        writer.writerow([_format_value(row.get(j, ""), mark) for j in columns] if row else [])
    return text.getvalue().encode(errors="replace")


def _format_value(value: Value, mark: str) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if isinstance(value, Percentage):
        return _format_digits(f"{Decimal(repr(value)).scaleb(2):f}", mark) + "%"
    if isinstance(value, float):
        return _format_digits(repr(value).removesuffix(".0"), mark)
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, timedelta):
        return _format_duration(value)
    return str(value)


def _format_digits(digits: str, mark: str) -> str:
    if digits[-4:-3] == "." and "e" not in digits:
        digits += "0"  # 1.234 might be read as thousands, but not 1.2340
    return digits.replace(".", mark)


def _format_duration(duration: timedelta) -> str:
    """Return H:MM:SS[.ffffff], with as many hours as there are."""
    sign = "-" if duration < timedelta(0) else ""
    hours, remainder = divmod(abs(duration), timedelta(hours=1))
    return f"{sign}{hours}{str(remainder).removeprefix('0')}"


def _describe_hidden_cells(sheet: Worksheet, columns: list[int], options: ReadOptions) -> list[str]:
    notes = []
    row_numbers = [i + 1 for i in _select_hidden(sheet.rows, sheet.hidden_rows)]
    if isinstance(options.skip_rows, int):
        row_numbers = [number for number in row_numbers if number > options.skip_rows]
    else:
        row_numbers = sorted(set(row_numbers).difference(options.skip_rows or ()))
    if row_numbers:
        notes.append(
            "Rows that are hidden or filtered out in the sheet were read like the others: "
            f"{format_list(f'row {number}' for number in row_numbers)}. To leave them out, list "
            "their numbers in skip_rows= (--skip-rows on the command line)."
        )
    if hidden_columns := _select_hidden(columns, sheet.hidden_columns):
        letters = format_list(f"column {_format_column(j)}" for j in hidden_columns)
        notes.append(f"Columns that are hidden in the sheet were read like the others: {letters}.")
    return notes


def _select_hidden(indices: Iterable[int], hidden_spans: list[range]) -> list[int]:
    """Return, in order, those of `indices` that lie in any of the disjoint `hidden_spans`."""
    if not hidden_spans:
        return []
    spans = sorted(hidden_spans, key=lambda span: span.start)
    starts = [span.start for span in spans]
    return sorted(i for i in indices if i in spans[bisect_right(starts, i) - 1])


def _format_range(cells: CellRange) -> str:
    top_left = f"{_format_column(cells.columns[0])}{cells.rows[0] + 1}"
    return f"{top_left}:{_format_column(cells.columns[-1])}{cells.rows[-1] + 1}"


def _format_column(index: int) -> str:
    """Return A for 0, Z for 25 and AA for 26."""
    quotient, remainder = divmod(index, 26)
    prefix = _format_column(quotient - 1) if quotient else ""
    return prefix + chr(ord("A") + remainder)
