"""The marks of a whole class: a report on each script, a table, and the commonest mistakes."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from olsedu.algebra.verdict import Status, Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.types import PathLike
from olsedu.document.blocks import Block, Grid
from olsedu.document.renderable import Document, Renderable
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice.proof_grader import LineGrader, load_grader
from olsedu.practice.scoring import GoalResult
from olsedu.practice.script_report import ScriptReport, grade_script
from olsedu.practice.scripts import read_script
from olsedu.table import Table

MARKED_STATUSES: tuple[Status, ...] = ("correct", "wrong", "undecided", "unreadable")
SCORE_DECIMALS = 3
MIN_FILES_PER_WORKER = 15  # fewer are graded in less time than a process takes to start
MAX_COMMON_MISTAKES = 8
SHORT_COLUMNS = ("file", "score", "complete", "goals", "errors", "first_error", "first_gap")


@dataclass(frozen=True, repr=False)
class ClassReport(Renderable):
    title: str
    scripts: Sequence[ScriptReport]

    def summary(self) -> Table:
        """Return a row for each file. One that could not be read has no score."""
        rows = [_build_row(script) for script in self.scripts]
        return Table({key: [row[key] for row in rows] for key in rows[0]}, "Summary")

    def count_mistakes(self) -> Counter[str]:
        """Return the number of scripts that have each mistake, or their first gap at each line."""
        counts: Counter[str] = Counter()
        for script in self.scripts:
            findings = {error.mistake or f"false: {error.reading}" for error in script.errors}
            if script.first_gap is not None and not script.complete:
                findings.add(f"no working for {script.first_gap.reading}")
            counts.update(findings)
        return counts

    def build_summary(self) -> list[Block]:
        """Return the main columns of the table, and the mistakes that most scripts have."""
        rows = [_build_row(script) for script in self.scripts]
        cells = [[_format_cell(row[key]) for key in SHORT_COLUMNS] for row in rows]
        headings = [key.replace("_", " ") for key in SHORT_COLUMNS]
        blocks: list[Block] = [Grid(headings, cells, align="lrllrrr")]
        commonest = sorted(self.count_mistakes().items(), key=lambda item: (-item[1], item[0]))
        if commonest:
            counts = [(text, str(count)) for text, count in commonest[:MAX_COMMON_MISTAKES]]
            blocks.append(Grid(("commonest mistakes", "scripts"), counts, align="lr"))
        return blocks

    def to_blocks(self) -> Sequence[Block]:
        reports = [block for script in self.scripts for block in script.to_blocks()]
        return [Document(self.title, [*reports, Document("Summary", self.build_summary())])]


def _build_row(script: ScriptReport) -> dict[str, object]:
    def get_line_number(verdict: Verdict | None) -> str:
        return "" if verdict is None else str(verdict.line_number)

    completion = "yes" if script.complete else "no"
    return {
        "file": script.title,
        "score": "" if script.read_error else round(script.score, SCORE_DECIMALS),
        "complete": "not read" if script.read_error else completion,
        "goals": f"{len(script.goals_met)} of {len(script.goals)}",
        "errors": script.error_count,
        "first_error": get_line_number(script.first_error),
        "first_gap": get_line_number(script.first_gap),
        "unchecked": len(script.unchecked_lines),
        **{status: script.count_status(status) for status in MARKED_STATUSES},
        "mistakes": ", ".join(script.list_mistakes()),
    }


def _format_cell(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def grade_files(
    name: PathLike,
    paths: Sequence[PathLike],
    notation: NotationSource = None,
    report_progress: Callable[[int], None] = lambda _: None,
) -> ClassReport:
    """Grade each file in paths. One that cannot be read is reported, and does not raise.

    report_progress is called with the number of files that are graded so far.
    """
    loaded = None if notation is None else load_notation(notation)
    _get_grader.cache_clear()  # a teacher's file may have been edited
    title = _get_grader(str(name), loaded).derivation.title  # a bad name fails here, once
    scripts = []
    for script in _map_files(partial(_grade_file, str(name), loaded), paths):
        scripts.append(script)
        report_progress(len(scripts))
    return ClassReport(title, scripts)


def _map_files(
    grade_file: Callable[[PathLike], ScriptReport], paths: Sequence[PathLike]
) -> Iterator[ScriptReport]:
    """Yield the report on each file in order, using as many processes as there is work for."""
    worker_count = min(os.process_cpu_count() or 1, len(paths) // MIN_FILES_PER_WORKER)
    if worker_count < 2:
        yield from map(grade_file, paths)
        return
    with ProcessPoolExecutor(worker_count) as executor:
        try:
            yield from executor.map(grade_file, paths)
        finally:  # so that Ctrl-C does not wait for the files that are queued
            executor.shutdown(cancel_futures=True)


@lru_cache(maxsize=1)
def _get_grader(name: str, notation: Notation | None) -> LineGrader:
    """Load a derivation once in each process, even a teacher's."""
    return load_grader(name, notation)


def _grade_file(name: str, notation: Notation | None, path: PathLike) -> ScriptReport:
    grader = _get_grader(name, notation)
    try:
        text = read_script(Path(path))
        return grade_script(grader, str(path), text, tries_other_notations=notation is None)
    except OlseduError as error:
        goals = dict.fromkeys(map(grader.describe_goal, grader.theory.goals), GoalResult.MISSING)
        return ScriptReport(str(path), [], goals, str(error))
