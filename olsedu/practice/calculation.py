"""An exercise whose parts are numbers: grading, diagnosis of mistakes, and hints."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from string import ascii_lowercase
from typing import NamedTuple

from olsedu.algebra.verdict import Status, Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.mistakes import MistakeId
from olsedu.core.text import format_list
from olsedu.document.blocks import Block, BulletList
from olsedu.document.renderable import Document, Prose
from olsedu.document.steps import Steps
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice.answers import (
    NumericAnswer,
    compute_tolerance,
    extract_result,
    find_label,
    find_latex_label,
    format_answer,
    parse_number,
)
from olsedu.practice.exercise import Exercise
from olsedu.practice.part_labels import PartLabels
from olsedu.practice.recipe import Dice, Evaluation, Given, Mistake, Recipe, Rule
from olsedu.table import Table

ROUNDING_INSTRUCTION = "If you round an answer, keep three significant figures."
IMPRECISE_FEEDBACK = f"That is close, but too rough. {ROUNDING_INSTRUCTION}"
PRECISION_ADVICE = "Keep every digit as you work, and round only the last answer."
# Limits on the values in a progress file, which may have been edited.
MAX_SAVED_ROWS = 20
MAX_SAVED_VALUE_LENGTH = 3


class PartGrade(NamedTuple):
    """The result of grading one number."""

    status: Status
    message: str
    mistake: str | None = None


class Calculation(Exercise):
    """An exercise whose parts are answered in any order, as in `submit("4/5", part="slope")`."""

    data: Table
    given: Given

    def __init__(
        self, name: str, seed: int, recipe: Recipe, given: Given, notation: NotationSource = None
    ) -> None:
        self._notation = load_notation(notation)
        self._untranslated_recipe = recipe
        self._recipe = recipe = recipe.translate_texts(self._notation)
        self._correct = Evaluation(given, recipe.rules, notation=self._notation)
        self._labels = PartLabels(recipe.parts, self._notation if recipe.follows_notation else None)
        self._parts_by_name = {part.name: part for part in recipe.parts}
        self._accepted: dict[str, NumericAnswer] = {}
        self._rejected: list[tuple[str, NumericAnswer]] = []  # oldest first
        self._hint_counts: Counter[str] = Counter()

        self.name = name
        self.seed = seed
        self.title = recipe.title
        self.prompt = self._correct.say(recipe.prompt)
        self.given = given
        self.data = Table({key: value for key, value in given.items() if isinstance(value, list)})
        self.parts = tuple(self._parts_by_name)
        self.part_descriptions = {part.name: self._correct.say(part.asks) for part in recipe.parts}
        self.answers = {part: Fraction(self._correct.get_quantity(part)) for part in self.parts}

    @property
    def remaining(self) -> list[str]:
        """The parts that have no correct answer yet."""
        return self.list_remaining_parts()

    @property
    def done(self) -> bool:
        return not self.remaining

    def list_remaining_parts(self) -> list[str]:
        return [part for part in self.parts if part not in self._accepted]

    def with_seed(self, seed: int) -> Calculation:
        recipe = self._untranslated_recipe
        given = recipe.fair_data(Dice(self.name, seed))
        return Calculation(self.name, seed, recipe, given, self._notation)

    def with_given(self, given: object) -> Calculation:
        values = _validate_given(given, self.given)
        return Calculation(self.name, self.seed, self._untranslated_recipe, values, self._notation)

    def has_part_label(self, answer: str) -> bool:
        return self._find_label(answer) is not None

    def format_part_label(self, part: str) -> str:
        return self._labels.format_label(part)

    def wrong_values(self, part: str) -> list[tuple[Mistake, Fraction]]:
        """List each known mistake that affects `part`, with the value that it produces."""
        return self._recipe.wrong_values(self._correct, self._labels.resolve_part(part))

    def submit(self, answer: object, part: str | None = None) -> Verdict:
        """Grade a number. `part` defaults to the label in "slope = 0.8", or else the next part."""
        if part is not None:
            part = self._labels.resolve_part(part)
        try:
            part = self._select_part(self._find_label(str(answer)), part)
            number = parse_number(extract_result(str(answer)))
        except OlseduError as error:
            return Verdict("unreadable", str(error))

        status, message, mistake = self._grade_number(part, number)
        if status == "correct":
            self._accepted[part] = number
            if self.done:
                message += " That finishes the exercise."
        else:
            self._rejected.append((part, number))
        mistake_name = None if mistake is None else str(mistake)
        return Verdict(
            status, message, f"{self.format_part_label(part)} = {number.text}", mistake_name
        )

    def _find_label(self, answer: str) -> str | None:
        """Return the label of `answer`. LaTeX that names no part is work, not a label."""
        latex = find_latex_label(answer)
        return latex if latex and self._labels.find_part(latex) else find_label(answer)

    def _select_part(self, label: str | None, part: str | None) -> str:
        """Return the part that an answer is for, from its `label` and the `part` argument."""
        if label is not None:
            labelled_part = self._labels.resolve_part(label)
            if part is not None and part != labelled_part:
                raise OlseduError(
                    f"This names {self.format_part_label(labelled_part)}, but was given as the "
                    f"answer to {self.format_part_label(part)}."
                )
            return labelled_part
        if part is not None:
            return part
        return self.parts[-1] if self.done else self.remaining[0]

    def _grade_number(self, part: str, number: NumericAnswer) -> PartGrade:
        """Return the first explanation that reproduces `number`, trying the likeliest first."""
        expected = self.answers[part]
        if number.matches_value(expected):
            return PartGrade("correct", f"{self.format_part_solution(part)}.")

        uncorrected = {name: wrong for name, wrong in self._rejected if name not in self._accepted}
        if sources := self._find_error_sources(part, number, uncorrected):
            return _create_follow_through_grade(sources)

        if self._find_error_sources(part, number, self._accepted):  # accepted, but rounded
            if abs(number.value - expected) <= 2 * compute_tolerance(expected):
                return PartGrade(
                    "correct", f"{self.format_part_solution(part)}. {PRECISION_ADVICE}"
                )
            message = f"You worked from a rounded value. {PRECISION_ADVICE}"
            return PartGrade("wrong", message, MistakeId.ROUNDED_EARLY)

        for mistake, wrong_value in self.wrong_values(part):
            if number.matches_value(wrong_value):
                return PartGrade("wrong", mistake.why, mistake.name)

        for name, wrong in reversed(self._rejected):  # including answers replaced since
            if sources := self._find_error_sources(part, number, {name: wrong}):
                return _create_follow_through_grade(sources)

        if number.is_rounding_of(expected):
            return PartGrade("wrong", IMPRECISE_FEEDBACK, MistakeId.ROUNDED_TOO_FAR)
        description = self.part_descriptions[part]
        return PartGrade("wrong", f"That is not {description}. Check your work, or take a hint.")

    def _find_error_sources(
        self, part: str, number: NumericAnswer, earlier_answers: Mapping[str, NumericAnswer]
    ) -> list[str]:
        """List the inexact `earlier_answers` from which the correct rules produce `number`.

        Each is formatted as "slope = 2.37". The list is empty if they do not explain `number`.
        """
        inexact = {
            name: answer
            for name, answer in earlier_answers.items()
            if name != part and answer.value != self.answers[name]
        }
        overrides = {name: _create_constant_rule(answer.value) for name, answer in inexact.items()}
        evaluation = self._correct.override_rules(overrides)
        value = evaluation.try_get_number(part)
        if value is None or value == self.answers[part] or not number.matches_value(value):
            return []
        return [
            f"{self.format_part_label(name)} = {answer.text}"
            for name, answer in inexact.items()
            if evaluation.is_evaluated(name)
        ]

    def hint(self, part: str | None = None) -> Prose:
        """Return a nudge, then the formula, then the value. `part` defaults to the next part."""
        if part is not None:
            return self.get_part_hint(part)
        if self.done:
            return Prose.from_blocks(["Every part is right: there is nothing left to do."])
        return self.get_part_hint(self.remaining[0])

    def get_part_hint(self, part: str) -> Prose:
        name = self._labels.resolve_part(part)
        definition = self._parts_by_name[name]
        hints = [
            definition.nudge,
            f"Use {definition.formula}.",
            f"{self.format_part_solution(name)}.",
        ]
        index = min(self._hint_counts[name], len(hints) - 1)
        self._hint_counts[name] += 1
        label = self.format_part_label(name)
        return Prose.from_blocks([f"For {label}: {self._correct.say(hints[index])}"])

    def format_part_solution(self, part: str) -> str:
        formula = self._correct.say(self._parts_by_name[part].formula)
        return f"{formula} = {format_answer(self.answers[part])}"

    def build_solution(self) -> Steps:
        return self._recipe.solution(self._correct)

    def question(self) -> Sequence[Block]:
        lettered = assign_letters(self.part_descriptions.values())
        items = [f"{letter} {description}" for letter, description in lettered.items()]
        return [*self._build_introduction(), *items]

    def to_blocks(self) -> Sequence[Block]:
        statuses = {part: f"  ✗ {answer.text}" for part, answer in self._rejected}
        statuses |= {part: f"  ✓ {answer.text}" for part, answer in self._accepted.items()}
        items = [
            f"{self.format_part_label(part)}: {description}{statuses.get(part, '')}"
            for part, description in self.part_descriptions.items()
        ]
        return [Document(self.title, [*self._build_introduction(), BulletList(items)])]

    def _build_introduction(self) -> list[Block]:
        instruction = f"Work out each of these. {ROUNDING_INSTRUCTION}"
        return [self.prompt, self.data.to_grid(), instruction]


def assign_letters(items: Iterable[str]) -> dict[str, str]:
    """Key `items` by the labels that parts have on paper: (a), (b) and so on."""
    return {f"({letter})": item for letter, item in zip(ascii_lowercase, items, strict=False)}


def _create_constant_rule(value: Fraction) -> Rule:
    return lambda _: value


def _create_follow_through_grade(sources: list[str]) -> PartGrade:
    verb = "was" if len(sources) == 1 else "were"
    message = (
        f"Your method is right: this follows from your earlier {format_list(sources)}, which "
        f"{verb} wrong. Work it again from the right value."
    )
    return PartGrade("wrong", message, MistakeId.FOLLOW_THROUGH)


def _validate_given(given: object, template: Given) -> Given:
    """Return the entries of `given` for the keys of `template`, which must have the same types."""
    if not isinstance(given, dict):
        raise OlseduError(f"given must be a dict; got {type(given).__name__}.")
    for key, example in template.items():
        if not _matches_example(given.get(key), example):
            raise OlseduError(f"given[{key!r}] must have the type and size of {example!r}.")
    return {key: given[key] for key in template}


def _matches_example(value: object, example: object) -> bool:
    if isinstance(value, list) and isinstance(example, list):
        return len(value) <= MAX_SAVED_ROWS and all(
            _matches_example(item, example[0]) for item in value
        )
    return type(value) is type(example) and len(str(value)) <= MAX_SAVED_VALUE_LENGTH
