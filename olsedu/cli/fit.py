"""olsedu fit: a least-squares model."""

import re
from typing import Annotated

from typer import Context, Option

from olsedu.cli.data_options import DATA_OPTION_NAMES, add_data_options
from olsedu.cli.fitting import FittingOptions
from olsedu.cli.inference_options import HypothesisOptions, SummaryOption, fit_summary
from olsedu.cli.option_groups import Command, expand_option_group
from olsedu.cli.options import (
    DataArgument,
    DigitsOption,
    FormulaArgument,
    InteractiveOption,
    JsonOption,
    MaxRowsOption,
    NotationOption,
    OutputOption,
    StepsOption,
    parse_column_entries,
    parse_max_rows,
    require_formula,
    validate_trace_options,
)
from olsedu.cli.output import CommandResult, emit_result, print_datasets, validate_result_path
from olsedu.cli.reading import ReadingOptions
from olsedu.cli.validation import is_passed, reject_all_options, reject_options
from olsedu.cli.video_options import VideoOptions, add_video_options, reject_unused_video_options
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import use_trace_options
from olsedu.document.blocks import Block, BulletList
from olsedu.document.renderable import Document
from olsedu.document.steps import Steps
from olsedu.notation.loading import load_notation
from olsedu.table import Table
lazy from olsedu.api.fit import Fit
lazy from olsedu.explain.traces.registry import LEVEL_FIGURES, ROW_FIGURES

NEW_ROW_EXAMPLE = "prediction:wt=3,hp=110"
TEST_TITLES = {"test": "Test of the hypothesis", "nested": "Test of nested models"}
TEST_FIELDS = ("statistic", "df", "p_value", "notes")


def _add_hypothesis_options(command: Command) -> Command:
    return expand_option_group(command, "hypothesis_options", HypothesisOptions)


@add_data_options
@add_video_options
@_add_hypothesis_options
def run_fit(
    context: Context,
    data: DataArgument = None,
    formula: FormulaArgument = None,
    steps: StepsOption = False,
    explain: Annotated[
        str | None,
        Option(
            metavar="FIGURE[:TERM]",
            help="Show where a figure comes from, such as t:wt, vif or prediction:wt=3.",
        ),
    ] = None,
    digits: DigitsOption = None,
    max_rows: MaxRowsOption = None,
    interactive: InteractiveOption = False,
    words: Annotated[bool, Option("--words", help="Say the results in plain words.")] = False,
    as_json: JsonOption = False,
    output: OutputOption = None,
    level: Annotated[
        float, Option(help="Show the coefficients' confidence intervals at this level.")
    ] = 0.95,
    notation: NotationOption = None,
    summary: SummaryOption = None,
    *,
    hypothesis_options: HypothesisOptions,
    video_options: VideoOptions,
    fitting_options: FittingOptions,
    reading_options: ReadingOptions,
) -> None:
    """Fit a model by least squares.

    \b
    Examples:
      olsedu fit mtcars "mpg ~ hp + wt" --steps
      olsedu fit penguins "body_mass_g ~ species" --reference species=Gentoo -o fit.pdf
      olsedu fit mtcars "mpg ~ hp + wt" --test "hp = 0" --test "wt = -3" --steps
      olsedu fit --summary "n=4 sum_x=10 sum_y=14 sum_xx=30 sum_xy=39 sum_yy=54" --steps
    """
    if summary is not None:
        if data is not None:
            raise OlseduError(f"--summary takes the place of DATA and FORMULA; got {data!r} too.")
        reject_options(
            context, [*DATA_OPTION_NAMES, "nested"], "with --summary, which has no data."
        )
    elif data is None:
        reject_all_options(context, "DATA")
        print_datasets()
        return
    else:
        formula = require_formula(formula)
    steps = steps or (interactive and explain is None)
    has_trace = steps or explain is not None
    validate_trace_options(context, has_trace, "Add --steps or --explain.")
    output_path = validate_result_path(output, data or "", as_json, has_trace)
    reject_unused_video_options(context, output_path)
    convention = load_notation(notation)
    if data is None or formula is None:
        table, fit = None, fit_summary(summary or "", convention)
    else:
        table = reading_options.read_table(data)
        fit = fitting_options.fit_model(formula, table, convention)
    has_tests = fit.model.design.has_y_squares or is_passed(context, "level")
    coefficients = fit.tidy(level) if has_tests else _build_estimate_table(fit)
    tests = hypothesis_options.run_tests(fit, table, fitting_options)

    traces = []
    with use_trace_options(digits, parse_max_rows(max_rows)):
        if steps:  # of the tests, if there are any
            traces += [test.steps() for test in tests.values()] or [fit.steps()]
        if explain is not None:
            traces.append(_trace_figure(fit, explain, level))

    summary_blocks = fit.summary().body
    body: list[Block] = [*traces]
    body += [block for block in summary_blocks if not isinstance(block, BulletList)]
    if is_passed(context, "level"):
        body.append(_build_interval_table(fit, coefficients, level))

    json_fields = _collect_json_fields(fit, coefficients)
    if words:
        interpretation = fit.interpret()  # it ends with the notes
        json_fields["words"] = str(interpretation)
        body.append(interpretation)
    else:
        body += [block for block in summary_blocks if isinstance(block, BulletList)]  # the notes
    for name, test in tests.items():
        body.append(Document(TEST_TITLES[name], [test]))
        json_fields[name] = {key: getattr(test, key) for key in TEST_FIELDS}

    document = Document(fit.formula, body)
    result = CommandResult(document, coefficients, json_fields, fit.notes, traces)
    emit_result(result, output_path, as_json, interactive, video_options)


def _trace_figure(fit: Fit, specification: str, level: float) -> Steps:
    """Return the steps for the value of --explain, which is FIGURE or FIGURE:TERM."""
    figure, _, term = specification.partition(":")
    if not figure:
        raise OlseduError(f"--explain takes FIGURE[:TERM], such as t:wt; got {specification!r}.")
    if figure.lower() in ROW_FIGURES:
        return fit.steps(figure, _read_new_row(term), level)
    if figure.lower() in LEVEL_FIGURES:
        return fit.steps(figure, term or None, level)
    return fit.steps(figure, term or None)  # --level then applies only to the coefficients


def _read_new_row(text: str) -> dict[str, str] | str:
    """Read "wt=3,hp=110" or, for a model with one predictor, its value alone."""
    if not text:
        raise OlseduError(f"--explain needs the new row too, as in {NEW_ROW_EXAMPLE}.")
    if "=" not in text:
        return text
    return parse_column_entries(re.split(r",\s*", text), "--explain", "value", NEW_ROW_EXAMPLE)


def _build_estimate_table(fit: Fit) -> Table:
    return Table({"term": fit.terms, "estimate": list(fit.coef.values())})


def _build_interval_table(fit: Fit, coefficients: Table, level: float) -> Table:
    columns = {
        "Term": [fit.labels.format_term_axis(j) for j in range(len(coefficients))],
        "Estimate": coefficients["estimate"],
        "Lower": coefficients["conf_low"],
        "Upper": coefficients["conf_high"],
    }
    return Table(columns, f"{100 * level:.12g}% confidence intervals")


def _collect_json_fields(fit: Fit, coefficients: Table) -> dict[str, object]:
    statistics: dict[str, object] = {"nobs": fit.nobs}
    if fit.model.design.has_y_squares:
        statistics = {"se": fit.se or "classical", "std_error": fit.std_error, **fit.glance()}
    return {
        "formula": fit.formula,
        "coef": fit.coef,
        **statistics,
        "tidy": coefficients.rows(),
        "notes": fit.notes,
        "notation": fit.notation.name,
    }
