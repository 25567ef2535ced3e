"""The options that say how to read DATA, defined once for every command that takes it."""

import os
import re
from dataclasses import dataclass, fields
from typing import Annotated

from typer import Option

import olsedu as ols
from olsedu.cli.options import parse_column_entries
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.table import Table
lazy from olsedu.readers.datasets import CREDITS, get_dataset_path


@dataclass(frozen=True)
class ReadingOptions:
    """The options for reading DATA. Each field becomes a command-line option."""

    missing: Annotated[
        list[str] | None,
        Option(metavar="[COLUMN=]CODE", help="Treat a code or a label as missing. Repeatable."),
    ] = None
    valid: Annotated[
        list[str] | None,
        Option(
            metavar="[COLUMN=]CODE",
            help="Use a code labelled as a non-answer as a number. Repeatable.",
        ),
    ] = None
    na_values: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help="Read cells that hold this text as missing. Repeatable."),
    ] = None
    header: Annotated[
        bool | None,
        Option(help="Whether the first row holds the column names.", show_default=False),
    ] = None
    skip_rows: Annotated[
        str | None,
        Option(metavar="N|[LINE,...]", help="Skip the top N lines, or lines such as '[2,5]'."),
    ] = None
    footer_rows: Annotated[
        int | None, Option(metavar="N", help="Leave out the last N rows; 0 keeps them all.")
    ] = None
    sheet: Annotated[
        str | None, Option(help="The sheet of a workbook, or the table in a .zip or .RData file.")
    ] = None
    encoding: Annotated[
        str | None, Option(help="The encoding, if not UTF-8, UTF-16 or Windows-1252.")
    ] = None
    decimal: Annotated[
        str | None, Option(help="The decimal mark, . or , where it is ambiguous.")
    ] = None
    sep: Annotated[
        str | None,
        Option(metavar="CHARACTER", help=r"The separator, if it is not detected; '\t' is a tab."),
    ] = None
    label: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=TEXT", help="Show this text for a column's name. Repeatable."),
    ] = None
    unit: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=TEXT", help="A column's unit, as in wt='1,000 lb'. Repeatable."),
    ] = None

    def __post_init__(self) -> None:
        for entry in self.missing or []:
            if entry in (self.valid or []):
                raise OlseduError(f"--missing and --valid must differ; got {entry!r} for both.")

    def read_table(self, data: str) -> Table:
        """Read a path or a bundled data set, and apply --missing, --valid, --label and --unit."""
        labels = parse_column_entries(self.label, "--label", "text", example="wt=Weight")
        units = parse_column_entries(self.unit, "--unit", "text", example="wt=kg")
        table = ols.read(
            _resolve_data_path(data),
            sheet=self.sheet,
            encoding=self.encoding,
            decimal=self.decimal,
            sep="\t" if self.sep == r"\t" else self.sep,
            header=self.header,
            skip_rows=_parse_skip_rows(self.skip_rows),
            footer_rows=self.footer_rows,
            na_values=self.na_values,
        )
        for entry in self.missing or []:
            column, code = _parse_code_entry(entry)
            table = ols.declare_missing(table, code, column)
        for entry in self.valid or []:
            column, code = _parse_code_entry(entry)
            table = ols.declare_valid(table, code, column)
        if labels or units:
            table = ols.set_labels(table, labels, units)
        return table


READING_OPTION_NAMES = [field.name for field in fields(ReadingOptions)]


def _parse_code_entry(entry: str) -> tuple[str | None, str]:
    """Split [COLUMN=]CODE into the column, which is None for every column, and the code."""
    column, _, code = entry.rpartition("=")
    return column or None, code


def _resolve_data_path(data: str) -> str:
    """Return the path for DATA. A file, but not a directory, shadows a bundled data set."""
    is_file = os.path.lexists(data) and not os.path.isdir(data)
    if data in CREDITS and not is_file:
        return str(get_dataset_path(data))
    if data.isalpha() and not os.path.lexists(data):
        raise create_unknown_name_error("file or bundled data set", data, CREDITS)
    return data


def _parse_skip_rows(text: str | None) -> int | list[int] | None:
    """Parse --skip-rows: '3' is a count of lines, and '[2,5]' is a list of line numbers."""
    if text is None:
        return None
    if re.fullmatch(r"[0-9]{1,9}", text):
        return int(text)
    if re.fullmatch(r"\[ *([0-9]{1,9} *(, *[0-9]{1,9} *)*)?\]", text):
        return [int(number) for number in re.findall(r"[0-9]+", text)]
    raise OlseduError(
        f"--skip-rows must be a count such as 3, or line numbers such as '[2,5]'; got {text!r}."
    )
