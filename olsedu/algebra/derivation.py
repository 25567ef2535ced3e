"""A derivation: a claim, its assumptions, and lines that each have a rule and a reason."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.rules import DerivationLine, DerivationRule, find_line_error
from olsedu.algebra.derivation_steps import create_step, describe_unproved, format_line_numbers
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.lines.statements import parse_statement
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.reading import is_continuation, parse_readings
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.syntax.tree import Chain, Relation, Setting
from olsedu.algebra.translation import DerivationTranslator
from olsedu.algebra.verdict import Verdict
from olsedu.algebra.worked_example import WorkedExample
from olsedu.core import content
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_count
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import JsonObject, PathLike
from olsedu.document.blocks import Block, BulletList
from olsedu.document.steps import Step, Steps
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation


class Derivation(Steps):
    """A proof that is written one line at a time, and verified before it is displayed.

    Each rule is a method that adds a line and returns it, so that a later line can cite it in
    `using` or `start`. A line that starts with = continues the previous line. A line with a
    `goal`, which describes its result, is one that an exercise asks for.

    Parameters
    ----------
    title : str
        The claim.
    *givens : str
        Sentences that are listed as assumptions. Use `assume` for one that the prover needs.
    setting : str
        What the letters denote by default: "sample", "population", "model", "matrix" or "design".
    """

    def __init__(self, title: str, *givens: str, setting: str = "sample") -> None:
        if setting not in Setting:
            raise create_unknown_name_error(
                "setting", setting, [option.value for option in Setting]
            )
        self.title = title
        self.first = 1
        self.givens = list(givens)
        self.setting = Setting(setting)
        self.symbols = SymbolTable()
        self.context = ProofContext()
        self.lines: list[DerivationLine] = []
        self.calls: list[JsonObject] = []  # the method calls that built it; see derivation_data
        self.original = self  # as its file wrote it, in the default notation
        self._renames: dict[str, str] = {}  # a label in the file to the one that is printed
        self._aliases: dict[str, str] = {}
        self._steps: list[Step] = []
        self._data_notes: list[Block] = []
        self._line_errors: dict[DerivationLine, str] = {}

    @property
    def notation(self) -> Notation:
        """The notation that the derivation is printed in."""
        return self.symbols.notation

    def declare(self, *names: str) -> None:
        """Add names that can take any value: 'k' is a number, and 'w_i' is a column."""
        for name in names:
            self.context = replace(self.context, vocabulary=self.context.vocabulary.with_name(name))
            self.calls.append({"method": "declare", "name": name})

    def add_aliases(self, **names: str) -> None:
        """Accept each keyword as another spelling of the number it maps to, as in g="gamma_1"."""
        self._aliases |= names
        for alias, name in names.items():
            if not self.context.vocabulary.lookup_word(alias):
                self.declare(alias)
            left, right = parse_statement(f"{alias} = {name}", self.context, self.setting).sides
            vocabulary = self.context.vocabulary.with_definition(left, right)
            self.context = replace(self.context, vocabulary=vocabulary)
        self.calls.append({"method": "add_aliases", "names": dict(names)})

    def assume(self, reason: str, line: str) -> None:
        """Assume line throughout the derivation, and list it with the givens."""
        chain = parse_statement(line, self.context, self.setting)
        self.context = self.context.with_assumptions(chain)
        if not any(self.context.iter_samples()):
            raise OlseduError(f"No data were found on which {to_text(chain)} holds.")
        self.givens.append(f"{reason.rstrip('.')}: {to_text(chain)}.")
        self.calls.append({"method": "assume", "reason": reason, "line": line})

    def let(self, reason: str, line: str) -> DerivationLine:
        """Define a new name, as in 'u_i = 2 x_i + 1'."""
        name, _, definition = line.partition("=")
        # Parsing before the name is declared rejects a recursive definition.
        parse_readings(definition, self.context.vocabulary, self.setting)
        is_array = self.setting is Setting.MATRIX and name.strip()[:1].isupper()
        vocabulary = self.context.vocabulary.with_name(name, is_array)
        chain = parse_statement(line, replace(self.context, vocabulary=vocabulary), self.setting)
        left, right, *_ = chain.sides
        if chain.relations != (Relation.EQUAL,) or not right.free_indices <= left.free_indices:
            raise UnreadableError(
                "A definition is 'name = meaning', with _i on both sides or neither."
            )
        self.context = replace(self.context, vocabulary=vocabulary.with_definition(left, right))
        return self._add_line(DerivationRule.LET, reason, line, chain=chain)

    def suppose(self, reason: str, line: str) -> DerivationLine:
        """Add a condition. Only the lines that cite it may depend on it."""
        return self._add_line(DerivationRule.SUPPOSE, reason, line)

    def recall(self, reason: str, line: str) -> DerivationLine:
        """Add a known result. It is proved like any line, but an exercise gives it."""
        return self._add_line(DerivationRule.RECALL, reason, line)

    def rewrite(
        self, reason: str, line: str, using: Sequence[DerivationLine] = (), goal: str = ""
    ) -> DerivationLine:
        """Add a line that holds for all data, assuming only the lines in `using`."""
        return self._add_line(DerivationRule.REWRITE, reason, line, using=using, goal=goal)

    def differentiate(self, reason: str, line: str, goal: str = "") -> DerivationLine:
        """Add a derivative and its value, which is verified against sympy's."""
        return self._add_line(DerivationRule.DIFFERENTIATE, reason, line, goal=goal)

    def rearrange(
        self,
        reason: str,
        line: str,
        start: DerivationLine | None = None,
        using: Sequence[DerivationLine] = (),
        goal: str = "",
    ) -> DerivationLine:
        """Add an equation that is equivalent to `start`, by default the previous line."""
        start = start or self._get_last_line()
        return self._add_line(DerivationRule.REARRANGE, reason, line, start, using, goal)

    def solve(
        self,
        reason: str,
        line: str,
        start: DerivationLine | None = None,
        using: Sequence[DerivationLine] = (),
        goal: str = "",
    ) -> DerivationLine:
        """Add the solution of `start`, by default the previous line, for the name on the left."""
        start = start or self._get_last_line()
        return self._add_line(DerivationRule.SOLVE, reason, line, start, using, goal)

    def verify(self) -> Verdict:
        """Prove every line by its rule. Raise OlseduError at the first line that fails."""
        self._line_errors = {}
        if error := self._find_first_error():
            raise OlseduError(error)
        return Verdict("correct", self._summarize_proof())

    def follow(
        self,
        data: Any = None,
        *,
        digits: int | None = None,
        max_rows: MaxRows = "auto",
        **values: object,
    ) -> Derivation:
        """Return a copy that also shows each line's value on data. See `derive`."""
        values = {self._aliases.get(name, name): value for name, value in values.items()}
        followed = copy(self)
        followed.givens, followed.lines = list(self.givens), list(self.lines)
        followed.calls = list(self.calls)
        with use_trace_options(digits, max_rows):
            example = WorkedExample(
                self.context, self.lines, data, values, self.symbols, self._renames
            )
            followed._steps = [
                example.add_values(create_step(line, self.symbols), line) for line in self.lines
            ]
        followed._data_notes = example.notes
        return followed

    @property
    def opening(self) -> Sequence[Block]:  # type: ignore[override]
        """The assumptions, and a description of the data, if any."""
        if not self.givens:
            return list(self._data_notes)
        return ["Assumed:", BulletList(self.givens), *self._data_notes]

    @property
    def conclusion(self) -> Sequence[Block]:  # type: ignore[override]
        """The result of verification, which runs on first access."""
        return [self._find_first_error() or self._summarize_proof()]

    def with_notation(self, notation: Notation) -> Derivation:
        """Return a copy whose names, prose and steps are in notation."""
        translator = DerivationTranslator(self.context, self.lines, notation)
        headings = [
            translator.translate_heading(text, self.setting) for text in (self.title, *self.givens)
        ]
        translated = Derivation(*headings, setting=self.setting)
        translated.symbols, translated._renames = translator.symbols, translator.renames
        translated._aliases = self._aliases
        translated.calls, translated.original = list(self.calls), self
        translated.context, translated.lines = translator.context, translator.translate_lines()
        translated._steps = [create_step(line, translator.symbols) for line in translated.lines]
        return translated

    def _get_last_line(self) -> DerivationLine:
        if not self.lines:
            raise OlseduError("The first line has no line above it to continue from.")
        return self.lines[-1]

    def _add_line(
        self,
        rule: DerivationRule,
        reason: str,
        source: str,
        start: DerivationLine | None = None,
        using: Sequence[DerivationLine] = (),
        goal: str = "",
        chain: Chain | None = None,  # source, if it has been parsed
    ) -> DerivationLine:
        call: JsonObject = {"method": rule.value, "reason": reason, "line": source}
        previous = None
        if chain is None and isinstance(source, str) and is_continuation(source):
            previous = self._get_last_line()
            sides = previous.chain.sides
            source = f"{to_text(sides[0] if previous.chain.is_equation else sides[-1])} {source}"
        if any(cited not in self.lines for cited in using) or (start and start not in self.lines):
            raise OlseduError(
                "start and using must be lines that this derivation's methods returned."
            )
        chain = chain or parse_statement(source, self.context, self.setting)
        line = DerivationLine(
            len(self.lines) + 1, rule, reason, chain, start, tuple(using), goal, previous
        )
        self.lines.append(line)
        self.calls.append(call | _serialize_options(line))
        self._steps.append(create_step(line, self.symbols))
        return line

    def _find_first_error(self) -> str:
        context = replace(self.context)  # a copy, with empty caches
        for line in self.lines:
            if line not in self._line_errors:
                self._line_errors[line] = find_line_error(line, context)
            if error := self._line_errors[line]:
                printed = to_text(line.chain, self.symbols)
                return f"Line {line.number} is not proved: {printed}. {error}"
        return ""

    def _summarize_proof(self) -> str:
        unproved = [line for line in self.lines if describe_unproved(line)]
        summary = f"{format_count(len(self.lines) - len(unproved), 'line')} proved"
        if self.setting is not Setting.POPULATION:
            summary += " for every n"
        if unproved:
            basis = "what is defined or assumed"
            if all(line.is_first_order_condition for line in unproved):
                basis = f"the {'conditions' if len(unproved) > 1 else 'condition'} for a minimum"
            summary += (
                f", from {basis} in {format_line_numbers([line.number for line in unproved])}"
            )
        return f"{summary}."


def _serialize_options(line: DerivationLine) -> JsonObject:
    """Return start, using and goal, where line has them, with each cited line as its number."""
    options = {
        "start": line.start.number if line.start else None,
        "using": [cited.number for cited in line.using],
        "goal": line.goal,
    }
    return {key: value for key, value in options.items() if value}


def derive(
    name: PathLike,
    data: Any = None,
    *,
    notation: NotationSource = None,
    digits: int | None = None,
    max_rows: MaxRows = "auto",
    **values: object,
) -> Derivation:
    """Load a derivation, and optionally evaluate each of its lines on data.

    Parameters
    ----------
    name : str or path
        A bundled derivation, such as 'line', or the path of a .py file, which is executed.
    data : table or data frame, optional
        The columns that `values` names.
    notation : str or path, optional
        The textbook notation to print in. The file itself is always in the default notation.
    digits : int, optional
        The significant digits of each value on the data.
    max_rows : int or None, optional
        The most entries of a column or a matrix to list along each axis, or None for all.
    **values
        x, y and z (a second predictor), each a sequence or the name of a column in `data`; and
        any free number, as in c=3.
    """
    loaded_notation = load_notation(notation)
    variables = content.load_script("derivation", name).values()
    derivations = [value for value in variables if isinstance(value, Derivation)]
    if len(set(map(id, derivations))) != 1 or not derivations[0].lines:
        raise OlseduError(f"{name} must make one Derivation, with at least one line.")
    derivation = derivations[0].with_notation(loaded_notation)
    if values or data is not None:
        return derivation.follow(data, digits=digits, max_rows=max_rows, **values)
    if digits is not None or max_rows != "auto":
        raise OlseduError(
            "digits and max_rows apply only to a derivation with data. Add x=[…] and y=[…]."
        )
    return derivation
