"""Printing results and listings, and writing a result in the format that the options select."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

lazy from rich.console import Console

from olsedu.cli.video_options import VideoOptions, is_video_path
from olsedu.core import content, files
from olsedu.core.errors import OlseduError
from olsedu.document.blocks import Block, BulletList, Grid
from olsedu.document.renderable import Document, Renderable
from olsedu.document.steps import Steps
from olsedu.table import Table
from olsedu.video.backend.settings import VIDEO_SUFFIXES
lazy from olsedu.cli.interactive import TraceBrowser
lazy from olsedu.document.media import FORMAT_BY_SUFFIX
lazy from olsedu.document.serialization import to_json
lazy from olsedu.readers.datasets import CREDITS

NON_TABULAR_FIELDS = {"words", "test", "nested"}  # like a trace, they are printed beside a CSV file


@dataclass(frozen=True)
class CommandResult:
    """The result of a statistical command, in the form that each output format needs."""

    document: Document  # for the terminal and for document files
    table: Table  # for CSV
    json_fields: Mapping[str, object]
    notes: Sequence[str]
    traces: Sequence[Steps] = ()

    def join_traces(self) -> Steps:
        """Return the traces as one, which has the document's title unless it has its own."""
        first, last = self.traces[0], self.traces[-1]
        steps = [step for trace in self.traces for step in trace]
        return Steps(steps, first.title or self.document.title, first.opening, last.conclusion)

    def to_json(self) -> str:
        fields = dict(self.json_fields)
        if self.traces:  # to_json gives each step the tree of Step.to_dict
            fields["steps"] = [step for trace in self.traces for step in trace]
        return to_json(fields)


def validate_result_path(
    output: Path | None, data: str, as_json: bool, has_trace: bool = False
) -> Path | None:
    """Validate the value of --output before any work starts, and return it."""
    if output is None:
        return None
    suffixes = [".json"] if as_json else [*FORMAT_BY_SUFFIX, ".csv", ".json"]
    if has_trace and not as_json:
        suffixes += VIDEO_SUFFIXES
    elif is_video_path(output) and not as_json:
        raise OlseduError(
            "A video shows the steps of a calculation, so add --steps. "
            "For a visual proof, use: olsedu animate"
        )
    input_path = "/dev/stdin" if data == "-" else data
    return files.validate_output_path(output, suffixes, input_path)


def emit_result(
    result: CommandResult,
    output_path: Path | None,
    as_json: bool,
    interactive: bool = False,
    video_options: VideoOptions | None = None,
) -> None:
    """Print `result`, or write it to `output_path` in the format of that file's extension."""
    if output_path is None:
        if as_json:
            print(result.to_json())
        else:
            print_renderable(result.document, interactive)
        return
    if video_options and is_video_path(output_path):
        message = video_options.render_video(result.join_traces(), output_path)
        print_blocks(message, BulletList(result.notes))
        return
    match output_path.suffix.lower():
        case ".json":
            files.write_file(output_path, result.to_json() + "\n")
        case ".csv":
            result.table.save(output_path)
            if result.traces or result.json_fields.keys() & NON_TABULAR_FIELDS:
                print_renderable(result.document)
        case _:
            result.document.save(output_path)
    print_blocks(f"Wrote {output_path}", BulletList(result.notes))


def print_datasets() -> None:
    grid = Grid((), list(CREDITS.items()), align="ll")
    print_renderable(Document("Give a file, or one of the bundled data sets:", [grid]))


def print_derivations(usage: str) -> None:
    rows = list(content.list_summaries("derivation").items())
    print_blocks(Grid(["Name", "Claim"], rows, align="ll"), usage)


def print_blocks(*blocks: Block) -> None:
    print_renderable(Document("", blocks))


def print_renderable(renderable: Renderable, interactive: bool = False) -> None:
    """Print `renderable`, in colour if standard output is a terminal.

    With `interactive` its traces wait for a command after each step, unless the user is at a
    terminal and has redirected the output, where the prompt would be invisible.
    """
    if interactive and (sys.stdout.isatty() or not sys.stdin.isatty()):
        TraceBrowser(print_blocks).browse_trace(renderable)
    elif sys.stdout.isatty():
        Console(soft_wrap=True).print(renderable)
    else:
        print(renderable)
