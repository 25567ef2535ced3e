"""olsedu cor: the correlation of two columns, or of every pair."""

from typing import Annotated

from typer import Context, Option

import olsedu as ols
from olsedu.cli.data_options import add_data_options
from olsedu.cli.fitting import reject_fitting_options
from olsedu.cli.options import (
    ColumnArgument,
    DataArgument,
    DigitsOption,
    InteractiveOption,
    JsonOption,
    MaxRowsOption,
    NotationOption,
    OutputOption,
    StepsOption,
    parse_max_rows,
    validate_trace_options,
)
from olsedu.cli.output import CommandResult, emit_result, print_datasets, validate_result_path
from olsedu.cli.reading import ReadingOptions
from olsedu.cli.validation import is_passed, reject_all_options
from olsedu.cli.video_options import VideoOptions, add_video_options, reject_unused_video_options
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import use_trace_options
from olsedu.document.blocks import Block
from olsedu.document.renderable import Document
from olsedu.document.steps import Steps
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation
from olsedu.table import Record, Table
lazy from olsedu.api.correlation import Correlation
lazy from olsedu.explain.traces.correlation_inference import resolve_figure


@add_data_options
@add_video_options
def run_cor(
    context: Context,
    data: DataArgument = None,
    x: ColumnArgument = None,
    y: ColumnArgument = None,
    steps: StepsOption = False,
    test: Annotated[
        bool, Option("--test", help="Give the p-value of r, and its confidence interval.")
    ] = False,
    explain: Annotated[
        str | None, Option(metavar="FIGURE", help="Show the work for t, p_value or interval.")
    ] = None,
    level: Annotated[float, Option(help="The level of the confidence interval.")] = 0.95,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
    interactive: InteractiveOption = False,
    as_json: JsonOption = False,
    output: OutputOption = None,
    notation: NotationOption = None,
    *,
    video_options: VideoOptions,
    reading_options: ReadingOptions,
) -> None:
    """Correlate two columns or, with none named, every pair.

    \b
    Example:
      olsedu cor mtcars wt mpg --steps
    """
    if data is None:
        reject_all_options(context, "DATA")
        print_datasets()
        return
    reject_fitting_options(context)
    convention = load_notation(notation)
    steps = steps or (interactive and explain is None)
    has_trace = steps or explain is not None
    test = test or explain is not None or is_passed(context, "level")
    validate_trace_options(context, has_trace, "Add --steps or --explain.")
    if y is None and (x is not None or steps or test):
        raise OlseduError("Name two columns after the data, as in: olsedu cor mtcars wt mpg")
    output_path = validate_result_path(output, data, as_json, has_trace)
    reject_unused_video_options(context, output_path)
    table = reading_options.read_table(data)
    if x is None or y is None:
        result = _compute_matrix_result(table, convention)
    else:
        correlation = ols.correlation(x, y, table, convention)
        traces = []
        with use_trace_options(digits, parse_max_rows(max_rows)):
            if steps:
                traces.append(correlation.steps())
            if explain is not None:
                traces.append(_trace_figure(correlation, explain, level))
        result = _build_pair_result(correlation, x, y, traces, level if test else None)
    emit_result(result, output_path, as_json, interactive, video_options)


def _compute_matrix_result(table: Table, notation: Notation) -> CommandResult:
    matrix = ols.correlations(table)
    json_fields = {"r": matrix.rows(), "notes": matrix.notes, "notation": notation.name}
    return CommandResult(Document("", matrix.to_blocks()), matrix, json_fields, matrix.notes)


def _trace_figure(correlation: Correlation, figure: str, level: float) -> Steps:
    if resolve_figure(figure) == "interval":
        return correlation.steps(figure, level)
    return correlation.steps(figure)  # --level then applies only to the interval below the work


def _build_pair_result(
    correlation: Correlation, x: str, y: str, traces: list[Steps], level: float | None
) -> CommandResult:
    """With a `level`, the result includes the test and the interval."""
    row = {"x": x, "y": y, "r": correlation.r, "n": correlation.n}
    body: list[Block] = [*traces, correlation]
    if level is not None:
        lower, upper = correlation.conf_int(level)
        test = {"statistic": correlation.t_value, "df": correlation.n - 2}
        test |= {"p_value": correlation.p_value, "conf_low": lower, "conf_high": upper}
        body.append(Record(test, f"The t test of r, and its {100 * level:.12g}% interval"))
        row |= test
    return CommandResult(
        document=Document("", [*body, correlation.interpret()]),
        table=Table({name: [value] for name, value in row.items()}),
        json_fields={**row, "notes": correlation.notes, "notation": correlation.notation.name},
        notes=correlation.notes,
        traces=traces,
    )
