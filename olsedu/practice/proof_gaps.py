"""The exercises that print a derivation with one line missing, or with one line false."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from olsedu.algebra.checking.rules import DerivationLine
from olsedu.algebra.derivation_data import get_numbered_line
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.lines.line_checker import LineScope, check_line, is_prose
from olsedu.algebra.syntax.printer import to_math
from olsedu.algebra.syntax.reading import is_continuation
from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.types import JsonObject
from olsedu.document.blocks import Block, BulletList, Gap
from olsedu.document.steps import Step, Steps
from olsedu.practice.bridging import BridgeChecker, has_unique_shape
from olsedu.practice.false_lines import (
    INJECTED_REWRITES,
    deserialize_false_line,
    find_false_line,
    serialize_false_line,
)
from olsedu.practice.proof_grader import LineGrader
from olsedu.practice.seeded_proof import SeededProofExercise, shuffle_items

RELATION = re.compile(r"[=<>≤≥]|\\[lg]e")
LINE_NUMBER = re.compile(r"(?i)\s*(?:line|step)?\s*(\d{1,6})\.?\s*")
UNDECIDED_MESSAGE = "It is true, but whether it is the line that is needed is undecided."


class FillInExercise(SeededProofExercise):
    """One line is missing. Any line that leads from those above to those below fills it."""

    line: DerivationLine

    def __init__(self, grader: LineGrader, name: str, seed: int, selection: object = None) -> None:
        super().__init__(grader, name, seed, selection)
        self._scope = LineScope(grader.context.vocabulary)
        self._is_solved = False

    @property
    def done(self) -> bool:
        return self._is_solved

    def build_solution(self) -> Steps:
        return self.derivation[self.line.number - 1 : self.line.number]

    def question(self) -> Sequence[Block]:
        steps = list(self.derivation)
        steps[self.line.number - 1] = self._replace_step(steps[self.line.number - 1])
        return [self.prompt, BulletList(self.derivation.givens), Steps(steps)]

    def to_blocks(self) -> Sequence[Block]:
        if self.done:
            return [*self.question(), "Solved.", self.build_solution()]
        return self.question()

    def serialize_selection(self) -> JsonObject:
        return {"number": self.line.number}

    def _restore_selection(self, selection: object) -> None:
        if not isinstance(selection, dict):
            raise OlseduError("selection must have the number of the missing line.")
        self.line = get_numbered_line(self.derivation, selection.get("number"))

    def _select_lines(self, random: Random) -> bool:
        candidates = (line for line in self.derivation.lines if not line.is_premise)
        for line in shuffle_items(candidates, random):
            if self._try_line(line, random):
                self.line = line
                return True
        return False

    def _try_line(self, line: DerivationLine, random: Random) -> bool:
        """Return whether line can be the subject of this exercise."""
        return has_unique_shape(line, self.derivation.lines)

    @cached_property
    def _bridge_checker(self) -> BridgeChecker:
        return BridgeChecker(self.line, self.grader.theory)

    def _grade_answer(self, answer: str) -> Verdict:
        if isinstance(answer, str) and not is_prose(answer, self._scope.vocabulary):
            answer = self._add_left_side(answer)
        checked = check_line(answer, self.grader, self._scope)
        verdict = checked.verdict
        if verdict.status != "unreadable":
            self._scope = replace(self._scope, vocabulary=checked.scope.vocabulary)
        if not verdict or (not checked.proved and checked.statements[-1].is_definition):
            return verdict
        try:
            fault = self._bridge_checker.find_fault(checked.proved)
        except UndecidedError:
            return replace(verdict, message=UNDECIDED_MESSAGE, justified=None)
        if fault:
            return replace(verdict, message=self._describe_fault(fault), justified=False)
        self._is_solved = True
        return replace(verdict, message=self._describe_success(), justified=True)

    def _add_left_side(self, answer: str) -> str:
        """Complete an answer that has only a right side, with or without a relation."""
        if answer.strip() and not RELATION.search(answer):
            answer = f"{self.line.chain.relations[0]} {answer}"
        if is_continuation(answer):
            answer = f"{self.grader.format_side(self.line.chain, 0)} {answer}"
        return answer

    def _describe_task(self) -> str:
        return f"Fill in line {self.line.number}, which is missing."

    def _describe_fault(self, fault: str) -> str:
        return f"It is true, but it does not fill the gap: {fault}."

    def _describe_success(self) -> str:
        return f"That is what line {self.line.number} needs."

    def _list_hints(self) -> list[str]:
        chain, start = self.line.chain, self.line.start or self.line.previous
        return [
            f"Start from line {start.number}. {self.line.reason}" if start else self.line.reason,
            f"The line begins {self.grader.format_side(chain, 0)} {chain.relations[0]} …",
            f"Write: {self.grader.format_text(chain)}",
        ]

    def _replace_step(self, step: Step) -> Step:
        """Return the step to print in the question. Its operands must not reveal the answer."""
        return replace(step, work=["?", Gap(2)], operands={**step.operands, "line": "?"})


class FindErrorExercise(FillInExercise):
    """One line has an injected mistake. The answer is its number, or the corrected line."""

    def build_solution(self) -> Steps:
        corrected = super().build_solution()
        return Steps(list(corrected), opening=[self._explain_mistake()], first=corrected.first)

    def serialize_selection(self) -> JsonObject:
        return serialize_false_line(self.false_line)

    def _restore_selection(self, selection: object) -> None:
        self.false_line = deserialize_false_line(selection, self.grader)
        self.line = self.false_line.original

    def _try_line(self, line: DerivationLine, random: Random) -> bool:
        """Search for a mistake that makes line false; store it, and return whether one exists."""
        # Shuffle first: every candidate line must consume the same random numbers.
        mistakes = shuffle_items(INJECTED_REWRITES.values(), random)
        if not super()._try_line(line, random):
            return False
        if false_line := find_false_line(line, mistakes, self.grader, random):
            self.false_line = false_line
        return false_line is not None

    def _grade_answer(self, answer: str) -> Verdict:
        if match := LINE_NUMBER.fullmatch(str(answer)):
            return self._grade_line_number(int(match[1]))
        if isinstance(answer, str) and (not RELATION.search(answer) or is_continuation(answer)):
            return Verdict("unreadable", "Give the number of a line, or write a whole line.")
        return super()._grade_answer(answer)

    def _grade_line_number(self, number: int) -> Verdict:
        line_count = len(self.derivation.lines)
        if not 1 <= number <= line_count:
            return Verdict("unreadable", f"The lines run from 1 to {line_count}.")
        if number != self.line.number:
            return Verdict("wrong", f"Line {number} is sound.", f"line {number}")
        self._is_solved = True
        return Verdict("correct", self._describe_success(), f"line {number}")

    def _describe_task(self) -> str:
        return "One line is false. Give its number, or write that line correctly."

    def _describe_fault(self, fault: str) -> str:
        # fault is omitted, since it names the lines around the false one.
        return "It is true, but it does not correct the false line."

    def _describe_success(self) -> str:
        return f"{self._explain_mistake()} {self.grader.format_text(self.line.chain)}"

    def _explain_mistake(self) -> str:
        refutation = self.false_line.refutation
        return f"Line {self.line.number} is false. {refutation.message} It should be:"

    def _list_hints(self) -> list[str]:
        number, line_count = self.line.number, len(self.derivation.lines)
        first = max(1, min(number - self.seed % 3, line_count - 2))
        return [
            "Check that each line does what its reason says. Try it on three small numbers.",
            f"It is among lines {first} to {min(first + 2, line_count)}.",
            f"It is line {number}. Write: {self.grader.format_text(self.line.chain)}",
        ]

    def _replace_step(self, step: Step) -> Step:
        chain = self.false_line.chain
        operands = {**step.operands, "line": self.grader.format_text(chain)}
        return replace(step, work=[to_math(chain, notation=self.grader.symbols)], operands=operands)
