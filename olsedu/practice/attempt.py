"""The state of a student's attempt at an exercise, independent of any file or user interface."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypedDict

from olsedu.algebra.verdict import Verdict
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice.catalogue import exercise, resolve_exercise_name
from olsedu.practice.exercise import Exercise


class AnswerMove(TypedDict):
    move: Literal["answer"]
    answer: str
    part: str | None


class HintMove(TypedDict):
    move: Literal["hint"]
    part: str | None


type Move = AnswerMove | HintMove


class Attempt:
    """An exercise, the part that is being asked, and the log of moves: each answer and hint."""

    def __init__(self, name: str, seed: int, form: str, notation: NotationSource = None) -> None:
        self.name = resolve_exercise_name(name)
        self.seed = seed
        self.form = form
        self.notation = load_notation(notation)
        self.moves: list[Move] = []
        self._skip_counts: Counter[str] = Counter()

    @cached_property
    def exercise(self) -> Exercise:
        """Created on first use, so that a saved question can be assigned without running a file."""
        return exercise(self.name, self.seed, self.form, self.notation)

    def get_current_part(self) -> str | None:
        """Return the first of the least-skipped remaining parts, or None if no part remains."""
        remaining_parts = self.exercise.list_remaining_parts()
        return min(remaining_parts, key=lambda part: self._skip_counts[part], default=None)

    def skip_part(self) -> None:
        """Defer the current part until the others have been answered or skipped."""
        part = self.get_current_part()
        if part is not None:
            self._skip_counts[part] += 1

    def submit(self, answer: str, part: str | None = None) -> Verdict:
        """Grade and log `answer`. Without a label or `part`, it answers the current part."""
        # The log names the part, since the current one may differ once logs have been merged.
        if part is None and not self.exercise.has_part_label(str(answer)):
            part = self.get_current_part()
        verdict = self.exercise.submit(answer, part)
        if verdict.status != "unreadable":
            self.moves.append(AnswerMove(move="answer", answer=answer, part=part))
        return verdict

    def hint(self, part: str | None = None) -> str:
        """Return and log the next hint. `part` defaults to the current part."""
        if part is None:
            part = self.get_current_part()
        hint = self.exercise.hint() if part is None else self.exercise.get_part_hint(part)
        self.moves.append(HintMove(move="hint", part=part))
        return hint

    def restore_state(self, given: object, moves: Sequence[Move]) -> None:
        """Replay `moves` on a new attempt, with the values that the student saw, `given`.

        The values are not drawn again, because a later release may draw others from the same seed.
        """
        self.exercise = self.exercise.with_given(given)
        for move in moves:
            if move["move"] == "hint":
                self.hint(move["part"])
            else:
                self.submit(move["answer"], move["part"])
        self.moves = list(moves)  # including any answer that this release cannot parse
