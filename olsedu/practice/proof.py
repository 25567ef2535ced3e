"""The exercise in which the student writes a whole derivation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from olsedu.algebra.checking.rules import DerivationRule
from olsedu.algebra.derivation_steps import format_line_numbers
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.syntax.printer import to_math
from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.document.blocks import Block, BulletList, Gap
from olsedu.document.steps import Steps
from olsedu.practice.exercise import Exercise
from olsedu.practice.proof_grader import LineGrader
from olsedu.practice.proof_hints import HintWriter
from olsedu.practice.written_proof import WrittenProof

BLANK_LINES_PER_GOAL = 5  # on a worksheet


class DerivationExercise(Exercise):
    """The student submits one line at a time, by any route, until every goal is met."""

    def __init__(self, grader: LineGrader, name: str, seed: int = 0) -> None:
        self.grader = grader
        self.name = name
        self.seed = seed
        self.proof = WrittenProof(grader)
        self._hints: list[str] = []
        self._hint_count = 0  # of _hints, that have been given
        tasks = "; then ".join(map(grader.describe_task, grader.theory.goals))
        self.prompt = (
            f"{grader.derivation.title}. {tasks[0].upper()}{tasks[1:]}. "
            "Show your working, one line at a time."
        )

    @property
    def remaining_goals(self) -> list[Goal]:
        return self.proof.ledger.goals.list_unmet()

    @property
    def done(self) -> bool:
        return not self.remaining_goals

    def submit(self, answer: str, part: str | None = None) -> Verdict:
        if part is not None:
            raise OlseduError("This exercise takes lines of algebra, and has no parts.")
        previously_remaining = self.remaining_goals
        verdict = self.proof.add_line(answer)
        if not verdict:
            return verdict
        message = verdict.message
        if numbers := self.proof.newly_justified:
            message += f" That supplies the working for {format_line_numbers(numbers)}."
        return replace(verdict, message=message + self._describe_progress(previously_remaining))

    def _describe_progress(self, previously_remaining: list[Goal]) -> str:
        """Describe the goals that the last answer met."""
        remaining = self.remaining_goals
        met = [
            self.grader.describe_goal(goal)
            for goal in previously_remaining
            if goal not in remaining
        ]
        if not met:
            return ""
        if not remaining:
            return " That completes the derivation."
        return (
            f" You have shown {format_list(met)}. Next: {self.grader.describe_task(remaining[0])}."
        )

    def hint(self) -> str:
        """Return what to do next; on later calls more detail, and then the line itself."""
        if self.done:
            return "The derivation is complete."
        hints = HintWriter(self.proof).list_hints()
        self._hint_count = self._hint_count + 1 if hints == self._hints else 1
        self._hints = hints
        return hints[min(self._hint_count, len(hints)) - 1]

    def build_solution(self) -> Steps:
        return self.grader.derivation

    def question(self) -> Sequence[Block]:
        return [*self._build_statement(), Gap(BLANK_LINES_PER_GOAL * len(self.grader.theory.goals))]

    def to_blocks(self) -> Sequence[Block]:
        blocks = self._build_statement()
        if lines := list(self._iter_written_lines()):
            goals = self.remaining_goals
            status = f"Next: {self.grader.describe_task(goals[0])}." if goals else "Complete."
            blocks += ["Your lines so far:", BulletList(lines), status]
        return blocks

    def _iter_written_lines(self) -> Iterator[str]:
        for number, line in self.proof.lines.items():
            if line.verdict:
                note = "" if self.proof.get_verdict(number).justified else "   (needs working)"
                yield f"Line {number}: {line.verdict.reading}{note}"

    def _build_statement(self) -> list[Block]:
        blocks: list[Block] = [self.prompt, BulletList(self.grader.derivation.givens)]
        for heading, rules in [
            ("You may use:", (DerivationRule.LET, DerivationRule.RECALL)),
            ("Conditions:", (DerivationRule.SUPPOSE,)),
        ]:
            if chains := [line.chain for line in self.grader.theory.premises if line.rule in rules]:
                blocks += [
                    heading,
                    *(to_math(chain, notation=self.grader.symbols) for chain in chains),
                ]
        return blocks
