"""The lines that a student has written, each checked for truth and then for whether it follows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from olsedu.algebra.derivation_steps import format_line_numbers
from olsedu.algebra.justification import wording
from olsedu.algebra.justification.facts import Fact, Standing
from olsedu.algebra.justification.ledger import Ledger
from olsedu.algebra.lines.line_checker import CheckedLine, LineScope, check_line
from olsedu.algebra.lines.other_notations import recheck_line
from olsedu.algebra.syntax.reading import is_continuation
from olsedu.algebra.syntax.tree import Chain
from olsedu.algebra.verdict import Verdict
from olsedu.practice.proof_grader import LineGrader

CAUCHY_SCHWARZ = re.compile(r"(?i)cauchy|schwar[tz]|\bC[-–]?S\b")
PLAIN_PROOF_MESSAGES = ("Proved.", "Proved, given the conditions.")
DETACHED_MESSAGE = "It continues a line that could not be read. Write its left side too."
UNDECIDED_STEP_MESSAGE = (
    "It is true, but whether it follows from the lines before it is undecided. "
    "A smaller step is easier to check."
)


@dataclass(frozen=True)
class WrittenLine:
    verdict: Verdict  # on its truth alone
    chains: Sequence[Chain]  # what it proves, with the student's own names written out
    is_definition: bool


class WrittenProof:
    """With tries_other_notations, a line that fails in the default is also read in the others."""

    def __init__(self, grader: LineGrader, tries_other_notations: bool = False) -> None:
        self.grader = grader
        self.ledger = Ledger(grader.theory)
        self.lines: dict[int, WrittenLine] = {}  # by number
        self.newly_justified: list[int] = []  # the earlier lines that the last one has justified
        self._tries_other_notations = tries_other_notations
        self._scope = LineScope(grader.context.vocabulary)
        self._is_detached = False  # whether a line that starts with = has lost its left side
        self._cites_cauchy_schwarz = False  # in the words since the last formula

    def add_line(self, text: str, number: int | None = None) -> Verdict:
        """Check and record text. By default, it is numbered after the last line with a formula."""
        checked = self._check_truth(text)
        verdict = checked.verdict
        if verdict.status != "unreadable":  # which a progress file does not record
            self._cites_cauchy_schwarz |= bool(CAUCHY_SCHWARZ.search(text))
        self.newly_justified = []
        if verdict.status in ("prose", "unreadable"):
            return replace(verdict, justified=False, line_number=number)
        number = number or max(self.lines, default=0) + 1
        is_definition = all(statement.is_definition for statement in checked.statements)
        self.lines[number] = WrittenLine(verdict, checked.proved if verdict else (), is_definition)
        if verdict:
            self.newly_justified = self.ledger.add_true_line(
                number, checked.proved, self._cites_cauchy_schwarz
            )
        elif verdict.status == "wrong":
            self.ledger.add_false_line(number, self._list_claimed_chains(checked))
        self._cites_cauchy_schwarz = False
        return self.get_verdict(number)

    def get_verdict(self, number: int) -> Verdict:
        """Return the verdict on a line as it stands now, after any working that came later."""
        line = self.lines[number]
        verdict = replace(line.verdict, justified=False, line_number=number)
        facts = self.ledger.written.get(number)
        if not facts:  # it is undecided, or only defines or supposes
            return replace(verdict, justified=bool(verdict) and line.is_definition)
        standing = self.ledger.get_standing(number)
        steps = [fact.step for fact in facts if fact.step and fact.standing is standing]
        uses = tuple(wording.list_used_lines(steps, number))
        if standing is Standing.CARRIED:
            source = format_line_numbers([*uses] or [number])
            message = f"It is carried forward from the slip in {source}, and is not a new error."
            return replace(verdict, message=message, mistake=None, uses=uses, is_carried=True)
        if not verdict:
            return verdict
        if standing is Standing.JUSTIFIED:
            message = wording.describe_steps(steps, number, self.grader.symbols)
            if verdict.message not in PLAIN_PROOF_MESSAGES:  # it has a proviso or a definition
                message = f"{verdict.message} {message}"
            return replace(verdict, message=message, justified=True, uses=uses)
        if standing is Standing.UNDECIDED:
            return replace(verdict, message=UNDECIDED_STEP_MESSAGE, justified=None)
        unjustified = [fact for fact in facts if fact.standing is standing]
        return replace(
            verdict,
            message=self._describe_gap(unjustified[0], len(facts)),
            uses=uses,
            is_gap=standing is Standing.GAP,
        )

    def _check_truth(self, text: str) -> CheckedLine:
        continues = isinstance(text, str) and bool(is_continuation(text))
        if continues and self._is_detached:
            return CheckedLine(Verdict("unreadable", DETACHED_MESSAGE), self._scope)
        checked = check_line(text, self.grader, self._scope)
        if self._tries_other_notations:
            checked = recheck_line(text, checked, self.grader, self._scope)
        if checked.verdict.status != "prose" and not continues:
            self._is_detached = not checked.statements
        self._scope = checked.scope
        return checked

    def _list_claimed_chains(self, checked: CheckedLine) -> list[Chain]:
        return [
            self.grader.inline_names(statement.chain, statement.vocabulary)
            for statement in checked.statements
            if not statement.is_definition or len(statement.chain.relations) > 1
        ]

    def _describe_gap(self, fact: Fact, link_count: int) -> str:
        if fact.standing is Standing.DEPENDENT and fact.step:
            sources = [source for source in fact.step.sources if not source.is_established]
            numbers = sorted({source.line_number for source in sources})
            if numbers:
                source = format_line_numbers(numbers)
                return f"It is true, but it rests on {source}, where working is missing."
        location = (
            f" for {self.grader.format_text(fact.claim.to_chain())}" if link_count > 1 else ""
        )
        working = wording.MISSING_COMPARISON
        if fact.claim.link.is_equation:
            working = f"{self._describe_working(fact)}, a line at a time"
        return f"It is true, but working is missing{location}: {working}."

    def _describe_working(self, fact: Fact) -> str:
        moves = wording.format_instructions(
            self.ledger.list_missing_moves(fact.claim), self.grader.symbols
        )
        if self.grader.theory.is_elimination(fact.claim):
            return ", then ".join(filter(None, ["eliminate the other unknown", moves]))
        return moves or "show how the earlier equations combine to give it"
