"""The definition of a calculation: its data, its rules, its parts and its known mistakes.

A rule computes one quantity from the data and from other quantities. A mistake overrides some of
the rules, and so does a student's wrong answer. Evaluating the calculation with those overrides
gives the value that each later part would then have.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from olsedu.core.numerals import format_number
from olsedu.core.trace_options import DEFAULT_OPTIONS
from olsedu.document.steps import Steps
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice.answers import compute_tolerance

type Quantity = Any  # whatever a recipe's author draws or computes: a number, a list, a label
type Given = dict[str, Quantity]  # each column as a list, and any scalars that the prompt uses
type Rule = Callable[[Evaluation], Quantity]


class Dice:
    """A seeded source of random data.

    It calls only `Random.random`, the one method whose output is stable across Python versions.
    """

    def __init__(self, name: str, seed: int) -> None:
        # The seed is a string because Random(-1) and Random(1) give the same sequence.
        self._random = Random(f"{name} {seed}").random

    def draw_item[T](self, options: Sequence[T]) -> T:
        """Return one of `options`, each with the same probability."""
        return options[int(self._random() * len(options))]

    def column(self, n: int, values: range, suits: Callable[[list[int]], bool]) -> list[int]:
        """Draw `n` of `values` with replacement, repeating until `suits` accepts the list."""
        while True:
            column = [self.draw_item(values) for _ in range(n)]
            if suits(column):
                return column


class Evaluation:
    """The quantities of one calculation, as attributes that are computed on first access.

    This is the `w` that every rule receives: `w.slope` applies the rule for the slope and caches
    the result. `w.without_mistakes.slope` is the slope with no rule overridden.
    """

    def __init__(
        self,
        given: Given,
        rules: Mapping[str, Rule],
        without_mistakes: Evaluation | None = None,
        notation: NotationSource = None,
    ) -> None:
        self._given = given
        self._rules = rules
        self._notation = notation
        self.without_mistakes = without_mistakes or self

    def __getattr__(self, name: str) -> Quantity:
        if name.startswith("_") or not (name in self._given or name in self._rules):
            raise AttributeError(name)
        return self.get_quantity(name)

    def get_quantity(self, name: str) -> Quantity:
        """Return the given value or the result of the rule called `name`."""
        cache = vars(self)  # so that the next attribute access bypasses __getattr__
        if name not in cache:
            cache[name] = self._given[name] if name in self._given else self._rules[name](self)
        return cache[name]

    def get_notation(self) -> Notation:
        """Return the exercise's notation, in which the worked solution is written."""
        return load_notation(self._notation)

    def try_get_number(self, name: str) -> Fraction | None:
        """Return the quantity `name`, or None if an overridden rule makes it divide by zero."""
        try:
            return Fraction(self.get_quantity(name))
        except ZeroDivisionError:
            return None

    def is_evaluated(self, name: str) -> bool:
        """Return whether the quantity `name` has been accessed, directly or by another rule."""
        return name in vars(self)

    def override_rules(self, rules: Mapping[str, Rule]) -> Evaluation:
        """Return a new evaluation of the same data, in which `rules` take precedence."""
        return Evaluation(
            self._given, {**self._rules, **rules}, self.without_mistakes, self._notation
        )

    @DEFAULT_OPTIONS.activate()  # the digits of a solution never round the question
    def say(self, template: str) -> str:
        """Return `template` with each {name} replaced by the value of that quantity."""
        return re.sub(
            r"\{(\w+)\}", lambda match: format_number(self.get_quantity(match[1])), template
        )


@dataclass(frozen=True)
class Part:
    """A quantity that the student must find. Its hints are `nudge`, `formula`, then the value."""

    name: str  # the name of its rule
    asks: str  # a noun phrase, such as "the mean of x"
    nudge: str  # a hint without a formula
    formula: str
    aliases: tuple[str, ...] = ()  # other labels that an answer may use for it
    symbols: tuple[str, ...] = ()  # labels in the default notation, which follow the chosen one


@dataclass(frozen=True)
class Mistake:
    """Incorrect rules that model one student error."""

    name: str  # the value of `Verdict.mistake`: a MistakeId, or a teacher's own identifier
    why: str  # the feedback to the student
    rules: Mapping[str, Rule]
    carried: bool = True  # whether it is also diagnosed in the parts that depend on `rules`


@dataclass(frozen=True)
class Recipe:
    """Everything that is needed to generate, grade and solve one kind of calculation."""

    title: str
    prompt: str  # a template for `Evaluation.say`
    draw: Callable[[Dice], Given]
    rules: Mapping[str, Rule]
    parts: Sequence[Part]
    mistakes: Sequence[Mistake]
    solution: Callable[[Evaluation], Steps]
    follows_notation: bool = False  # whether its text is in the default notation, to be translated

    def translate_texts(self, notation: Notation) -> Recipe:
        """Return this recipe with its text in `notation`, if `follows_notation` is set."""
        if not self.follows_notation:
            return self
        translate = notation.translate_text
        parts = [
            replace(
                part,
                asks=translate(part.asks),
                nudge=translate(part.nudge),
                formula=translate(part.formula),
            )
            for part in self.parts
        ]
        mistakes = [replace(mistake, why=translate(mistake.why)) for mistake in self.mistakes]
        return replace(
            self,
            title=translate(self.title),
            prompt=translate(self.prompt),
            parts=parts,
            mistakes=mistakes,
        )

    def fair_data(self, dice: Dice) -> Given:
        """Draw data on which each mistake differs from the correct answer and from the others."""
        while True:
            given = self.draw(dice)
            correct = Evaluation(given, self.rules)
            mistaken = self._apply_mistakes(correct)
            if all(_is_unambiguous(part.name, correct, mistaken) for part in reversed(self.parts)):
                return given

    def wrong_values(self, correct: Evaluation, part: str) -> list[tuple[Mistake, Fraction]]:
        """List each mistake that affects `part`, with the value that it produces."""
        return _list_wrong_values(part, correct, self._apply_mistakes(correct))

    def _apply_mistakes(self, correct: Evaluation) -> list[tuple[Mistake, Evaluation]]:
        return [(mistake, correct.override_rules(mistake.rules)) for mistake in self.mistakes]


def _list_wrong_values(
    part: str, correct: Evaluation, mistaken: list[tuple[Mistake, Evaluation]]
) -> list[tuple[Mistake, Fraction]]:
    expected = correct.get_quantity(part)
    wrong_values = []
    for mistake, evaluation in mistaken:
        overrides_part = part in mistake.rules
        if not (overrides_part or mistake.carried):
            continue
        value = evaluation.try_get_number(part)
        # An override that happens to give `expected` is listed, so that fair_data rejects the data.
        if value is not None and (overrides_part or value != expected):
            wrong_values.append((mistake, value))
    return wrong_values


def _is_unambiguous(
    part: str, correct: Evaluation, mistaken: list[tuple[Mistake, Evaluation]]
) -> bool:
    """Return whether every rounded answer to `part` has at most one diagnosis."""
    wrong_values = _list_wrong_values(part, correct, mistaken)
    outcomes = [(value, mistake.name) for mistake, value in wrong_values]
    outcomes.append((correct.get_quantity(part), ""))
    outcomes.sort(key=lambda outcome: float(outcome[0]))
    return all(
        lower_name == upper_name
        or upper - lower > compute_tolerance(lower) + compute_tolerance(upper)
        for (lower, lower_name), (upper, upper_name) in pairwise(outcomes)
    )
