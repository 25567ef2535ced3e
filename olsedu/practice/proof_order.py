"""The exercise that prints one stage of a derivation shuffled, with a false line among it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.derivation_data import get_numbered_line
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.printer import to_math
from olsedu.algebra.syntax.tree import ZERO, Chain
from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count, format_list
from olsedu.core.types import JsonObject
from olsedu.document.blocks import Block, BulletList, Gap
from olsedu.document.steps import Steps
from olsedu.maths import Math, join_math
from olsedu.practice.false_lines import (
    INJECTED_REWRITES,
    FalseLine,
    deserialize_false_line,
    find_false_line,
    serialize_false_line,
)
from olsedu.practice.label_sequence import parse_labels
from olsedu.practice.line_dependencies import compute_dependencies
from olsedu.practice.proof_grader import LineGrader
from olsedu.practice.proof_stages import list_stages
from olsedu.practice.seeded_proof import SeededProofExercise, shuffle_items

LABELS = "ABCDEFGHI"  # for MAX_STAGE_LINES true lines and the false one


@dataclass(frozen=True)
class LabelledLine:
    """A true line of the question."""

    label: str
    line: DerivationLine
    needs: Sequence[DerivationLine]  # those that are not labelled are given


class OrderExercise(SeededProofExercise):
    """The answer is the labels of the true lines, each after all that it rests on."""

    true_lines: list[LabelledLine]  # in the order of the derivation
    false_line: FalseLine
    false_label: str

    def __init__(self, grader: LineGrader, name: str, seed: int, selection: object = None) -> None:
        super().__init__(grader, name, seed, selection)
        self.accepted_labels: list[str] = []

    @property
    def done(self) -> bool:
        return len(self.accepted_labels) == len(self.true_lines)

    @property
    def labels(self) -> list[str]:
        """Every label, including the false line's, in alphabetical order."""
        return sorted([self.false_label, *(each.label for each in self.true_lines)])

    def question(self) -> Sequence[Block]:
        return [*self._build_statement(), "Order:", Gap(1)]

    def to_blocks(self) -> Sequence[Block]:
        blocks = self._build_statement()
        if self.accepted_labels:
            blocks.append(f"Your order so far: {', '.join(self.accepted_labels)}.")
        if self.done:
            blocks.append(f"Complete. {self._explain_false_line()}")
        return blocks

    def build_solution(self) -> Steps:
        steps = []
        for each in self.true_lines:
            step = self.derivation[each.line.number - 1]
            required = [other.label for other in self._list_required(each)]
            reason = f"It must come after {format_list(required)}." if required else ""
            operands = {"line": step.operands["line"], "label": each.label, "needs": required}
            title = f"{each.label}: {step.title}"
            steps.append(replace(step, title=title, reason=reason, operands=operands))
        order = ", ".join(each.label for each in self.true_lines)
        opening = (
            f"One order is {order}. Any order is right if no line is before one that it needs."
        )
        return Steps(steps, opening=[opening], conclusion=[self._explain_false_line()])

    def serialize_selection(self) -> JsonObject:
        true_lines: list[JsonObject] = [
            {
                "label": each.label,
                "number": each.line.number,
                "needs": [line.number for line in each.needs],
            }
            for each in self.true_lines
        ]
        false_line = {"label": self.false_label, **serialize_false_line(self.false_line)}
        return {"true_lines": true_lines, "false_line": false_line}

    def _restore_selection(self, selection: object) -> None:
        match selection:
            case {"true_lines": list(true_lines), "false_line": {"label": str(label)} as fields}:
                self.true_lines = list(map(self._parse_true_line, true_lines))
                self.false_line = deserialize_false_line(fields, self.grader)
                self.false_label = label
                lines = [each.line for each in self.true_lines]
                is_ascending = lines == [line for line in self.derivation.lines if line in lines]
                has_labels = self.labels == list(LABELS[: len(lines) + 1])
                if is_ascending and has_labels and self.false_line.original in lines:
                    return
        raise OlseduError("selection must have true_lines and a false_line, with distinct labels.")

    def _parse_true_line(self, fields: object) -> LabelledLine:
        match fields:
            case {"label": str(label), "number": number, "needs": list(numbers)}:
                line, *needs = (get_numbered_line(self.derivation, n) for n in (number, *numbers))
                if all(other.number < line.number for other in needs):
                    return LabelledLine(label, line, needs)
        raise OlseduError("A true line must have a label, a number, and needs that precede it.")

    def _select_lines(self, random: Random) -> bool:
        dependencies = compute_dependencies(self.grader.theory)
        for stage in shuffle_items(list_stages(self.grader.theory), random):
            is_constrained = any(other in stage for line in stage for other in dependencies[line])
            if is_constrained and (false_line := self._find_false_line(stage, random)):
                *labels, self.false_label = shuffle_items(LABELS[: len(stage) + 1], random)
                self.false_line = false_line
                self.true_lines = [
                    LabelledLine(label, line, dependencies[line])
                    for label, line in zip(labels, stage, strict=True)
                ]
                if not self._find_fault(sorted(labels), ()):
                    self._reverse_labels()
                return True
        return False

    def _find_false_line(self, stage: Sequence[DerivationLine], random: Random) -> FalseLine | None:
        for line in shuffle_items(stage, random):
            mistakes = shuffle_items(INJECTED_REWRITES.values(), random)
            if false_line := find_false_line(line, mistakes, self.grader, random):
                return false_line
        return None

    def _reverse_labels(self) -> None:
        """Reverse the printed order of the true lines, which is by chance a solution."""
        labels = sorted(each.label for each in self.true_lines)
        reversal = dict(zip(labels, reversed(labels), strict=True))
        self.true_lines = [replace(each, label=reversal[each.label]) for each in self.true_lines]

    def _grade_answer(self, answer: str) -> Verdict:
        try:
            labels = parse_labels(answer, self.labels)
        except UnreadableError as error:
            return Verdict("unreadable", str(error))
        reading = ", ".join(labels)
        # A label that is given again is judged at its new position.
        earlier = [label for label in self.accepted_labels if label not in labels]
        if fault := self._find_fault(labels, earlier):
            mistake = self.false_line.refutation.mistake if fault == self.false_label else None
            message = self._explain_fault(fault, [*earlier, *labels[: labels.index(fault)]])
            return Verdict("wrong", f"{message} {self._describe_kept_lines()}", reading, mistake)
        self._accept_labels(labels, earlier)
        if self.done:
            return Verdict("correct", f"That order works. {self._explain_false_line()}", reading)
        remaining = format_count(len(self.true_lines) - len(self.accepted_labels), "line")
        so_far = ", ".join(self.accepted_labels)
        return Verdict("correct", f"So far: {so_far}. {remaining} to go.", reading)

    def _accept_labels(self, labels: list[str], earlier: list[str]) -> None:
        new_labels = [label for label in labels if label not in self.accepted_labels]
        if new_labels:
            self._hint_count = 0
        self.accepted_labels = self.accepted_labels + new_labels if earlier else labels

    def _find_fault(self, labels: Sequence[str], earlier: Collection[str]) -> str | None:
        """Return the first of labels that is false or lacks a line, if they follow earlier."""
        for index, label in enumerate(labels):
            if label == self.false_label or self._list_lacking(label, [*earlier, *labels[:index]]):
                return label
        return None

    def _get_true_line(self, label: str) -> LabelledLine:
        return next(each for each in self.true_lines if each.label == label)

    def _list_required(self, labelled: LabelledLine) -> list[LabelledLine]:
        return [each for each in self.true_lines if each.line in labelled.needs]

    def _list_lacking(self, label: str, earlier: Collection[str]) -> list[DerivationLine]:
        required = self._list_required(self._get_true_line(label))
        return [each.line for each in required if each.label not in earlier]

    def _explain_fault(self, label: str, earlier: Collection[str]) -> str:
        if label == self.false_label:
            return f"{label} is false, so leave it out. {self.false_line.refutation.message}"
        line = self._get_true_line(label).line
        lacking = (self._describe_need(line, other) for other in self._list_lacking(label, earlier))
        return f"{label} comes too early: it needs {format_list(list(dict.fromkeys(lacking)))}."

    def _describe_need(self, line: DerivationLine, needed: DerivationLine) -> str:
        """Say what needed gives to line, without its label or its whole formula."""
        chain = needed.chain
        subject = self.grader.format_side(chain, 0)
        if needed is line.start:
            action = "solves" if line.rule is DerivationRule.SOLVE else "rearranges"
            return f"the equation that it {action}"
        if not chain.is_equation:
            return "an inequality that it follows from"
        if chain.sides[0] == line.chain.sides[0]:
            return f"the expression for {subject} that it rewrites"
        if needed.rule is DerivationRule.REARRANGE and chain.sides[-1] == ZERO:
            return "an equation that it uses"
        return f"a result for {subject}"

    def _describe_kept_lines(self) -> str:
        if self.accepted_labels:
            return f"Your order so far is still {', '.join(self.accepted_labels)}."
        return "Try again from the first line."

    def _explain_false_line(self) -> str:
        return f"{self.false_label} is false. {self.false_line.refutation.message}"

    def _list_hints(self) -> list[str]:
        following = next(each for each in self.true_lines if each.label not in self.accepted_labels)
        (twin,) = (each for each in self.true_lines if each.line is self.false_line.original)
        pair = format_list(sorted([twin.label, self.false_label]))
        left_side = self.grader.format_side(following.line.chain, 0)
        return [
            f"Look for the line that makes this step: {following.line.reason}",
            f"Try {pair} on three small numbers: one of them is false."
            if following is twin
            else f"It begins {left_side}, and needs only what is given or already in your order.",
            f"Write: {following.label}",
        ]

    def _describe_task(self) -> str:
        goals = self.grader.theory.goals
        lines = [each.line for each in self.true_lines]
        tasks = [self.grader.describe_task(goal) for goal in goals if goal.line in lines]
        purpose = f" Use them to {'; then '.join(tasks)}." if tasks else ""
        return (
            f"These lines from the derivation are shuffled.{purpose} One is false: leave it out. "
            f"Give the labels of the other {len(lines)} in order, so that each line follows from "
            "what is given and from the lines before it."
        )

    def _build_statement(self) -> list[Block]:
        chains = {each.label: each.line.chain for each in self.true_lines}
        chains[self.false_label] = self.false_line.chain
        formulas = [_add_label(label, self._format_chain(chains[label])) for label in self.labels]
        blocks: list[Block] = [self.prompt, BulletList(self.derivation.givens)]
        if given_lines := self._list_given_lines():
            blocks += ["Given:", *(self._format_chain(line.chain) for line in given_lines)]
        return [*blocks, "The lines:", *formulas]

    def _list_given_lines(self) -> list[DerivationLine]:
        """List the earlier premises, and the other unlabelled lines that a labelled one needs."""
        labelled = [each.line for each in self.true_lines]
        needed = {line for each in self.true_lines for line in each.needs}
        return [
            line
            for line in self.derivation.lines[: labelled[-1].number]
            if line not in labelled and (line.is_premise or line in needed)
        ]

    def _format_chain(self, chain: Chain) -> Math:
        return to_math(chain, notation=self.grader.symbols)


def _add_label(label: str, formula: Math) -> Math:
    prefix = Math(f"({label})  ", rf"\text{{({label})}}\quad ", f' "({label})" quad')
    return join_math("", [prefix, formula])
