"""The interface of every exercise, whether its answers are numbers or lines of algebra."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction

from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import create_unknown_name_error
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.document.blocks import Block
from olsedu.document.renderable import Renderable
from olsedu.document.steps import Steps
from olsedu.practice.recipe import Given, Mistake
from olsedu.table import Table

DEFAULT_FORM = "derive"
FORMS = (DEFAULT_FORM, "fill", "error", "order")


def validate_form(form: str) -> None:
    if form not in FORMS:
        raise create_unknown_name_error("form", form, FORMS)


class Exercise(Renderable, ABC):
    """A question that grades its own answers.

    Its state depends only on its question, and on the readable answers and the hints since its
    creation, so replaying those on a new instance restores a student's progress.

    An exercise with `parts` takes one number for each part. One without takes text, such as
    lines of algebra, and needs to implement only the abstract methods.
    """

    name: str
    seed: int
    prompt: str  # the task, in words
    title: str = ""  # the heading on a worksheet, if any
    data: Table | None = None  # the table that the student sees
    given: Given | None = None  # every drawn value, as a progress file stores it
    parts: tuple[str, ...] = ()  # the values of `part` that `submit` accepts
    answers: Mapping[str, Fraction] = {}  # the correct value of each part
    part_descriptions: Mapping[str, str] = {}  # what each part asks for, such as "the mean of x"

    @property
    @abstractmethod
    def done(self) -> bool:
        """Whether every part is correct, or every goal is met."""

    @abstractmethod
    def submit(self, answer: str, part: str | None = None) -> Verdict:
        """Grade `answer`. An unreadable answer does not change the state."""

    @abstractmethod
    def hint(self) -> str:
        """Return a hint for the current state. Each further call returns a more explicit one."""

    def solution(self, *, digits: int | None = None, max_rows: MaxRows = "auto") -> Steps:
        """Return the worked solution. `digits` and `max_rows` are those of `Fit.steps`."""
        with use_trace_options(digits, max_rows):
            return self.build_solution()

    @abstractmethod
    def build_solution(self) -> Steps:
        """Return the worked solution, under the active trace options."""

    @abstractmethod
    def question(self) -> Sequence[Block]:
        """Return the blocks that a worksheet prints, without title, answers or progress."""

    def to_blocks(self) -> Sequence[Block]:
        return self.question()

    def with_seed(self, seed: int) -> Exercise:
        """Return the version for `seed`. By default the question does not depend on it."""
        return self

    def with_given(self, given: object) -> Exercise:
        """Return this exercise with `given`, read from a progress file, as its drawn values."""
        return self

    def list_remaining_parts(self) -> list[str]:
        """List the parts that have no correct answer yet."""
        return []

    def has_part_label(self, answer: str) -> bool:
        """Return whether `answer` starts with a label that selects its part."""
        return False

    def format_part_label(self, part: str) -> str:
        """Return the label that is displayed for `part`, which an answer may also use."""
        return part

    def get_part_hint(self, part: str) -> str:
        """Return the next hint for `part`."""
        raise create_unknown_name_error("part", part, self.parts)

    def format_part_solution(self, part: str) -> str:
        """Return the formula of `part` and its value."""
        raise create_unknown_name_error("part", part, self.parts)

    def wrong_values(self, part: str) -> list[tuple[Mistake, Fraction]]:
        """List each known mistake that affects `part`, with the value that it produces."""
        raise create_unknown_name_error("part", part, self.parts)
