"""How a trace ends: with the result's notes, or with why a figure is undefined."""

from collections.abc import Iterator, Sequence

from olsedu.document.blocks import BulletList
from olsedu.document.steps import Step, Steps
from olsedu.explain.notes import format_warnings
from olsedu.explain.traces.kinds import UndefinedFigureError, create_undefined_step
from olsedu.formula.warnings import ResultWarning


def collect_steps(
    steps: Iterator[Step], warnings: Sequence[ResultWarning], causes: Sequence[ResultWarning]
) -> Steps:
    """End with the `warnings` or, on reaching an undefined figure, with its possible `causes`."""
    collected = []
    try:
        for step in steps:
            collected.append(step)
    except UndefinedFigureError:
        title = "From here on the figures are undefined."
        return Steps([*collected, create_undefined_step(title, list_notes(causes))])
    return Steps(collected, conclusion=[list_notes(warnings)])


def list_notes(warnings: Sequence[ResultWarning]) -> BulletList:
    return BulletList(list(dict.fromkeys(format_warnings(warnings))))
