"""olsedu matrix: one operation on matrices that are typed as text, with its steps."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import Annotated, override

from typer import Argument, Context, Option
lazy from typer._click import Context as ParserContext  # only an annotation, so never loaded

from olsedu.cli.matrix_operations import OPERATIONS, apply_operation, resolve_operation
from olsedu.cli.options import (
    DigitsOption,
    InteractiveOption,
    JsonOption,
    MaxRowsOption,
    NotationOption,
    OutputOption,
    parse_max_rows,
    validate_trace_options,
)
from olsedu.cli.output import (
    CommandResult,
    emit_result,
    print_blocks,
    print_renderable,
    validate_result_path,
)
from olsedu.cli.validation import StrictCommand, reject_all_options, reject_options
from olsedu.cli.video_options import VideoOptions, add_video_options, reject_unused_video_options
from olsedu.core.trace_options import use_trace_options
from olsedu.document.blocks import Block, Grid
from olsedu.document.renderable import Document, Renderable
from olsedu.maths import format_math
from olsedu.notation.loading import load_notation
from olsedu.notation.roles import Role
from olsedu.table import Table
lazy from olsedu.api.matrix import Matrix
lazy from olsedu.api.matrix_results import Factorization, Traceable, UnsolvableError
lazy from olsedu.explain.arithmetic import Arithmetic, format_calculation


class MatrixCommand(StrictCommand):
    """A command whose arguments may start with a minus sign, as "-1 2; 3 4" does."""

    @override
    def parse_args(self, ctx: ParserContext, args: list[str]) -> list[str]:
        # After a space, the parser does not take it for an option.
        return super().parse_args(ctx, [re.sub(r"^(?=-[0-9.])", " ", text) for text in args])


@add_video_options
def run_matrix(
    context: Context,
    operation: Annotated[
        str | None, Argument(help="Such as inv, solve or det.", show_default=False)
    ] = None,
    arguments: Annotated[
        list[str] | None,
        Argument(metavar="MATRIX...", help='In quotes, as in "0 1; 2 1/3".', show_default=False),
    ] = None,
    steps: Annotated[bool, Option(help="Show the work, or only the result.")] = True,
    method: Annotated[
        str | None, Option(metavar="rows|formula", help="For inv: formula is ad − bc, for 2 × 2.")
    ] = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
    interactive: InteractiveOption = False,
    as_json: JsonOption = False,
    output: OutputOption = None,
    notation: NotationOption = None,
    *,
    video_options: VideoOptions,
) -> None:
    """Invert, solve, reduce, factorise or multiply matrices, exactly and step by step.

    With no operation, lists them. -o takes .md, .tex, .html, .pdf, .txt, .csv, .json, .mp4 or .gif.

    \b
    Examples:
      olsedu matrix inv "0 1; 2 3"
      olsedu matrix solve "2 1; 1 3" "5; 10" -o system.pdf
    """
    if operation is None:
        reject_all_options(context, "OPERATION")
        _print_operations()
        return
    name, convention = resolve_operation(operation), load_notation(notation)
    if name != "inv":
        reject_options(context, ["method"], f"with {name}. It selects how inv works.")
    if not steps:
        reject_options(context, ["interactive", "max_rows"], "with --no-steps.")
    validate_trace_options(context, has_trace=True)
    output_path = validate_result_path(output, "", as_json, has_trace=steps)
    reject_unused_video_options(context, output_path)

    with use_trace_options(digits, parse_max_rows(max_rows)):
        try:
            options = {} if method is None else {"method": method}
            result = apply_operation(name, arguments or [], **options)
        except UnsolvableError as error:
            if steps and output_path is None and not as_json:
                print_renderable(error.steps(), interactive)
            raise
        if name == "least-squares" and isinstance(result, Matrix):
            result = result.with_name(
                format_math(convention.get_symbol(Role.COEFFICIENTS_ESTIMATE))
            )
        title = OPERATIONS[name].description if output_path else ""
        command_result = _build_result(name, title, result, steps)
    emit_result(command_result, output_path, as_json, interactive, video_options)


def _print_operations() -> None:
    rows = [[f"{name} {entry.parameters}", entry.description] for name, entry in OPERATIONS.items()]
    usage = 'Rows count from 1. Give each matrix in quotes, as in: olsedu matrix inv "0 1; 2 3"'
    print_blocks(Grid(["Operation", "Result"], rows, align="ll"), usage)


def _build_result(name: str, title: str, result: Traceable, includes_steps: bool) -> CommandResult:
    traces = [result.steps()] if includes_steps else []
    body: Sequence[Block]
    if traces:
        body = traces
    elif isinstance(result, Renderable):
        body = result.to_blocks()
    else:
        assert isinstance(result, int | Fraction)
        body = [format_calculation("", Arithmetic(result), result, fractions=True)]
    json_fields = {"operation": name, **_describe_value(result)}
    return CommandResult(Document(title, body), _tabulate_value(result), json_fields, [], traces)


def _describe_value(result: object) -> dict[str, object]:
    """Return the result as floats, and exactly as text such as "1/3"."""
    if isinstance(result, Factorization):
        parts = {letter: _describe_value(factor) for letter, factor in result.to_dict().items()}
        return {key: {k: part[key] for k, part in parts.items()} for key in ("result", "exact")}
    if isinstance(result, Matrix):
        rows = result.tolist()
        return {"result": rows, "exact": [list(map(str, row)) for row in rows]}
    return {"result": result, "exact": str(result)}


def _tabulate_value(result: object) -> Table:
    """Return a table with a column for each of the result's. Factors are stacked, and named."""
    if isinstance(result, Factorization):
        factors = result.to_dict().items()
        rows = [row for _, factor in factors for row in factor.to_numpy().tolist()]
        letters = [letter for letter, factor in factors for _ in range(len(factor))]
        columns = zip_longest(*rows, fillvalue=math.nan)
        return Table({"matrix": letters, **{str(j): list(c) for j, c in enumerate(columns, 1)}})
    values = (result if isinstance(result, Matrix) else Matrix([result])).to_numpy()
    return Table({str(j): column for j, column in enumerate(values.T, 1)})
