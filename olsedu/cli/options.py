"""The arguments and options that several commands share, and their parsers."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from olsedu.cli.validation import reject_options
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import MaxRows
from olsedu.notation.loading import BUNDLED_NAMES

DATA_HELP = "A data file such as .csv, .xlsx or .sav, a bundled name, or - for standard input."
FORMULA_HELP = 'A model in R\'s notation, such as "y ~ x + z".'

DataArgument = Annotated[str | None, Argument(help=DATA_HELP, show_default=False)]
FormulaArgument = Annotated[str | None, Argument(help=FORMULA_HELP, show_default=False)]
ColumnArgument = Annotated[str | None, Argument(help="A column.", show_default=False)]
DerivationArgument = Annotated[
    str | None, Argument(help="A derivation's name, or your own .py file.", show_default=False)
]

OutputOption = Annotated[
    Path | None, Option("--output", "-o", help="Write a file; its extension selects the format.")
]
ForceOption = Annotated[
    bool, Option("--force", help="Replace files that were edited, or that olsedu did not write.")
]
StepsOption = Annotated[bool, Option("--steps", help="Show the work.")]
DigitsOption = Annotated[
    int | None, Option(metavar="N", help="Round the results of the work to N significant digits.")
]
MaxRowsOption = Annotated[
    str | None,
    Option(metavar="N|all", help="Print at most N rows of each table in the work, or all of them."),
]
InteractiveOption = Annotated[
    bool, Option("--interactive", help="Show the work one step at a time, and open substeps.")
]
JsonOption = Annotated[bool, Option("--json", help="Give JSON, with null for what is undefined.")]

NotationOption = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help=f"A textbook's symbols: {', '.join(BUNDLED_NAMES)}; or your own .toml file.",
    ),
]

FormOption = Annotated[
    str,
    Option(
        metavar="derive|fill|error|order",
        help="For a derivation: derive it, fill in a line, find the error, or order the lines.",
    ),
]


def require_formula(formula: str | None) -> str:
    if formula is None:
        raise OlseduError('Give a formula after the data, in quotes: "y ~ x".')
    return formula


def parse_max_rows(text: str | None) -> MaxRows:
    """Return the value of --max-rows as the `max_rows` of a trace."""
    if text is None:
        return "auto"
    if text.lower() in ("all", "none"):
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,17}", text):
        raise OlseduError(f"--max-rows takes a positive integer, or all; got {text!r}.")
    return int(text)


def validate_trace_options(context: Context, has_trace: bool, advice: str = "") -> None:
    """Reject the options of a trace where they have no effect. `advice` says how to get a trace."""
    if not has_trace:
        reject_options(context, ["digits", "max_rows", "interactive"], f"without a trace. {advice}")
    if context.params.get("interactive"):
        reject_options(context, ["output", "as_json"], "with --interactive.")


def parse_column_entries(
    entries: list[str] | None, flag: str, value_name: str, example: str
) -> dict[str, str]:
    """Parse the COLUMN=VALUE entries of the option `flag` into a value for each column."""
    values: dict[str, str] = {}
    for entry in entries or []:
        column, separator, value = entry.partition("=")
        if not separator:
            raise OlseduError(
                f"{flag} takes COLUMN={value_name.upper()}, as in {flag} {example}; got {entry!r}."
            )
        if column in values and values[column] != value:
            raise OlseduError(
                f"{flag} takes one {value_name} for each column; got {values[column]!r} and "
                f"{value!r} for {column!r}."
            )
        values[column] = value
    return values
