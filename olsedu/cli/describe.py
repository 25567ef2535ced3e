"""olsedu describe: the statistics of one column, or of every column."""

from typing import Annotated

from typer import Context, Option

import olsedu as ols
from olsedu.cli import options
from olsedu.cli.data_options import add_data_options
from olsedu.cli.fitting import reject_fitting_options
from olsedu.cli.output import CommandResult, emit_result, print_datasets, validate_result_path
from olsedu.cli.reading import ReadingOptions
from olsedu.cli.validation import reject_all_options
from olsedu.cli.video_options import VideoOptions, add_video_options, reject_unused_video_options
from olsedu.core.errors import OlseduError
from olsedu.document.renderable import Document
from olsedu.document.steps import Steps
from olsedu.table import Record, Table
lazy from olsedu.api.describe import ColumnSummary


@add_data_options
@add_video_options
def run_describe(
    context: Context,
    data: options.DataArgument = None,
    column: options.ColumnArgument = None,
    steps: options.StepsOption = False,
    explain: Annotated[
        str | None, Option(metavar="FIGURE", help="Show the work for mean, sd or z_scores.")
    ] = None,
    digits: options.DigitsOption = None,
    max_rows: options.MaxRowsOption = None,
    interactive: options.InteractiveOption = False,
    as_json: options.JsonOption = False,
    output: options.OutputOption = None,
    notation: options.NotationOption = None,
    *,
    video_options: VideoOptions,
    reading_options: ReadingOptions,
) -> None:
    """Describe a column or, with none named, every column.

    \b
    Example:
      olsedu describe mtcars wt --steps
    """
    if data is None:
        reject_all_options(context, "DATA")
        print_datasets()
        return
    reject_fitting_options(context)
    has_trace = steps or interactive or explain is not None
    options.validate_trace_options(context, has_trace, "Add --steps or --explain.")
    output_path = validate_result_path(output, data, as_json, has_trace)
    reject_unused_video_options(context, output_path)
    table = reading_options.read_table(data)
    description = ols.describe(table, column, notation)
    traces = []
    if has_trace:
        if not isinstance(description, ColumnSummary):
            raise OlseduError("The work needs a numeric column, as in: olsedu describe mtcars wt")
        row_limit = options.parse_max_rows(max_rows)
        traces.append(
            description.steps(None if steps else explain, digits=digits, max_rows=row_limit)
        )
    emit_result(
        _build_result(description, traces), output_path, as_json, interactive, video_options
    )


def _build_result(description: Record | Table, traces: list[Steps]) -> CommandResult:
    json_fields: dict[str, object]
    if isinstance(description, Record):
        table, json_fields = description.to_table(), dict(description)
    else:
        table, json_fields = description, {"rows": description.rows()}
    json_fields["notes"] = description.notes
    document = Document("", [*traces, description])
    return CommandResult(document, table, json_fields, description.notes, traces)
