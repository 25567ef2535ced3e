"""The mark for one typed derivation, with the reasons that a teacher would give."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from olsedu.algebra.verdict import STATUS_SYMBOLS, Status, Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count, format_list
from olsedu.core.types import PathLike
from olsedu.document.blocks import Block, BulletList
from olsedu.document.renderable import Document, Renderable
from olsedu.notation.loading import NotationSource
from olsedu.practice.proof_grader import LineGrader, load_grader
from olsedu.practice.scoring import GoalResult, assess_goal, compute_score
from olsedu.practice.scripts import split_script
from olsedu.practice.written_proof import WrittenProof

MAX_QUOTED_LENGTH = 80  # characters of a line that has no reading
GAP_SYMBOL, CARRIED_SYMBOL = "△", "↳"


@dataclass(frozen=True, repr=False)
class ScriptReport(Renderable):
    """The result of grading one script.

    Attributes
    ----------
    title : str
        The derivation's title, or the name of the file.
    verdicts : list of Verdict
        One for each line, in order, as it stands once the whole script is read.
    goals : dict
        The result for each goal, by its description: "met", "carried", "started" or "missing".
    read_error : str
        Why the file could not be read, if it could not.
    """

    title: str
    verdicts: Sequence[Verdict]
    goals: dict[str, GoalResult]
    read_error: str = ""

    @property
    def complete(self) -> bool:
        """Whether every goal is met, through justified lines."""
        return len(self.goals_met) == len(self.goals)

    @property
    def goals_met(self) -> list[str]:
        return [goal for goal, result in self.goals.items() if result is GoalResult.MET]

    @property
    def score(self) -> float:
        """The mark, from 0 to 1."""
        return compute_score(list(self.goals.values()), self.error_count)

    @property
    def errors(self) -> list[Verdict]:
        """The false lines, apart from those that only carry an earlier slip forward."""
        return [each for each in self.verdicts if each.status == "wrong" and not each.is_carried]

    @property
    def error_count(self) -> int:
        return len(self.errors)

    @property
    def gaps(self) -> list[Verdict]:
        """The true lines at which working is missing."""
        return [verdict for verdict in self.verdicts if verdict.is_gap]

    @property
    def first_error(self) -> Verdict | None:
        return next(iter(self.errors), None)

    @property
    def first_gap(self) -> Verdict | None:
        return next(iter(self.gaps), None)

    @property
    def unchecked_lines(self) -> list[Verdict]:
        """The lines that could not be read or decided, which a person should look at."""
        return [
            verdict
            for verdict in self.verdicts
            if verdict.status in ("undecided", "unreadable") or verdict.justified is None
        ]

    def count_status(self, status: Status) -> int:
        return [verdict.status for verdict in self.verdicts].count(status)

    def list_mistakes(self) -> list[str]:
        """Return the distinct mistakes, in order of first occurrence."""
        return list(dict.fromkeys(error.mistake for error in self.errors if error.mistake))

    def to_blocks(self) -> Sequence[Block]:
        if self.read_error:
            return [Document(self.title, [f"Not marked. {self.read_error}"])]
        lines = BulletList([_format_verdict(verdict) for verdict in self.verdicts])
        return [Document(self.title, [lines, *self._summarize_mark()])]

    def _summarize_mark(self) -> list[str]:
        findings = []
        if self.first_error is not None:
            count = format_count(self.error_count, "error")
            findings.append(f"First error: line {self.first_error.line_number} ({count} in all).")
        if self.first_gap is not None:
            findings.append(f"First gap: line {self.first_gap.line_number}.")
        if self.unchecked_lines:
            findings.append(f"{format_count(len(self.unchecked_lines), 'line')} not checked.")
        goals = [
            f"{result.heading}: {format_list(descriptions)}."
            for result in GoalResult
            if (descriptions := [goal for goal in self.goals if self.goals[goal] is result])
        ]
        conclusion = "Complete." if self.complete else "Not complete."
        return [" ".join(findings), " ".join(goals), f"{conclusion} Score: {self.score:.2f}."]


def _format_verdict(verdict: Verdict) -> str:
    symbol, comment = STATUS_SYMBOLS[verdict.status], verdict.message
    if verdict.is_carried:
        symbol = CARRIED_SYMBOL
    elif verdict.status == "prose":
        comment = ""
    elif not verdict:
        comment = f"{verdict.status.capitalize()}. {comment}"
    elif not verdict.justified:
        symbol = GAP_SYMBOL
    return f"Line {verdict.line_number}: {symbol} {verdict.reading}   {comment}".rstrip()


def grade(name: PathLike, text: str, notation: NotationSource = None) -> ScriptReport:
    """Grade a whole typed derivation: whether each line is true, and whether it follows.

    Parameters
    ----------
    name : str or path
        A bundled derivation, such as 'line', or the path of a .py file, which is executed.
    text : str
        The script, one step a line, as plain text, Markdown or LaTeX.
    notation : str or path, optional
        The textbook notation that it is in. With none, a line that fails in the default is also
        read in the other bundled notations.

    Returns
    -------
    ScriptReport
        It has `complete`, `score`, `error_count` and `verdicts`.
    """
    if not isinstance(text, str):
        raise OlseduError(
            f"text must be the script as one string; got {type(text).__name__}. "
            "For a file, use Path(...).read_text(), or run olsedu check."
        )
    grader = load_grader(name, notation)
    return grade_script(grader, grader.derivation.title, text, notation is None)


def grade_script(
    grader: LineGrader, title: str, text: str, tries_other_notations: bool
) -> ScriptReport:
    lines = split_script(text)
    proof = WrittenProof(grader, tries_other_notations)
    initial = {number: proof.add_line(line, number) for number, line in lines.items()}
    verdicts = []
    for number, line in lines.items():
        verdict = proof.get_verdict(number) if number in proof.lines else initial[number]
        quoted = line.strip()[:MAX_QUOTED_LENGTH]
        verdicts.append(replace(verdict, reading=verdict.reading or quoted))
    goals = {
        grader.describe_goal(goal): assess_goal(goal, proof.ledger) for goal in grader.theory.goals
    }
    return ScriptReport(title, verdicts, goals)
