"""What the forms "fill", "error" and "order" share: a seed selects the lines that they ask for."""

from abc import abstractmethod
from collections.abc import Iterable
from random import Random

from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.types import JsonObject
from olsedu.practice.exercise import Exercise
from olsedu.practice.proof_grader import LineGrader


class SeededProofExercise(Exercise):
    """A selection, which `serialize_selection` has returned, takes precedence over the seed."""

    def __init__(self, grader: LineGrader, name: str, seed: int, selection: object = None) -> None:
        self.grader = grader
        self.derivation = grader.derivation
        self.name = name
        self.seed = seed
        self._hint_count = 0
        if selection is not None:
            self._restore_selection(selection)
        elif not self._select_lines(Random(f"{self.derivation.title} {seed}")):
            raise OlseduError(f"{name} has no line that suits this form of exercise.")
        self.prompt = f"{self.derivation.title}. {self._describe_task()}"

    def with_seed(self, seed: int) -> Exercise:
        # The grader is reused, since its derivation is slow to prove again.
        return type(self)(self.grader, self.name, seed)

    def submit(self, answer: str, part: str | None = None) -> Verdict:
        if part is not None:
            raise OlseduError(f"This exercise has no parts; got part={part!r}.")
        return self._grade_answer(answer)

    def hint(self) -> str:
        if self.done:
            return "The exercise is complete."
        self._hint_count += 1
        hints = self._list_hints()
        return hints[min(self._hint_count, len(hints)) - 1]

    @abstractmethod
    def serialize_selection(self) -> JsonObject:
        """Return what the seed has selected, as a progress file stores it."""

    @abstractmethod
    def _restore_selection(self, selection: object) -> None:
        """Store selection, which comes from a file. Raise OlseduError if it is invalid."""

    @abstractmethod
    def _select_lines(self, random: Random) -> bool:
        """Store a random selection, and return whether the derivation has one."""

    @abstractmethod
    def _describe_task(self) -> str:
        """Return the prompt, without the title."""

    @abstractmethod
    def _grade_answer(self, answer: str) -> Verdict:
        """Grade answer. An unreadable one must not change the state."""

    @abstractmethod
    def _list_hints(self) -> list[str]:
        """List the hints for the current state, from the least explicit to the most."""


def shuffle_items[Item](items: Iterable[Item], random: Random) -> list[Item]:
    # Unlike shuffle(), random() is guaranteed to be the same in every version of Python.
    return sorted(items, key=lambda _: random.random())
