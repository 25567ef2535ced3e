"""The verdict on a whole line, and what the line leaves for the lines after it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from olsedu.algebra.budget import MAX_LINE_LENGTH
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.lines.approximation import APPROXIMATELY
from olsedu.algebra.lines.argument import Argument
from olsedu.algebra.lines.chain_grader import ChainGrader
from olsedu.algebra.lines.clauses import ClauseRole, SplitLine, split_ambiguous_number, split_line
from olsedu.algebra.lines.connectives import Connective
from olsedu.algebra.lines.markup import RELATION
from olsedu.algebra.lines.names import list_free_letters
from olsedu.algebra.lines.statements import Statement, parse_clauses, require_text
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.spelling import normalize_spelling
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.syntax.tree import ZERO, Chain
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict

PROSE_VERDICT = Verdict("prose", "It has no equation or inequality, so it is not marked.")


@dataclass(frozen=True)
class LineScope:
    """What earlier lines have defined and supposed."""

    vocabulary: Vocabulary
    suppositions: tuple[Chain, ...] = ()
    previous: Statement | None = None  # which a line that starts with a relation continues


@dataclass(frozen=True)
class CheckedLine:
    verdict: Verdict
    scope: LineScope  # for the next line
    proved: Sequence[Chain] = ()  # with the student's own names written out
    statements: Sequence[Statement] = ()


def check_line(line: str, grader: ChainGrader, scope: LineScope | None = None) -> CheckedLine:
    """Grade every statement of line. An unreadable line leaves scope as it is."""
    require_text(line)
    scope = scope or LineScope(grader.context.vocabulary)
    checked = _check_as_written(line, grader, scope)
    if checked.verdict.status in ("wrong", "unreadable") and len(line) <= MAX_LINE_LENGTH:
        return _check_without_step_number(line, grader, scope) or checked
    return checked


def _check_without_step_number(
    line: str, grader: ChainGrader, scope: LineScope
) -> CheckedLine | None:
    """Return an undecided result if line fails only with its leading number as a factor."""
    parts = split_ambiguous_number(line)
    if parts is None:
        return None
    number, rest = parts
    verdict = _check_as_written(rest, grader, scope).verdict
    if verdict.status not in ("correct", "undecided"):
        return None
    message = (
        f"The leading {number} may be a factor or a step number. Write a step number in brackets, "
        f"as ({number.rstrip('.')}). Without it: {verdict.message}"
    )
    return CheckedLine(Verdict("undecided", message, verdict.reading), scope)


def _check_as_written(line: str, grader: ChainGrader, scope: LineScope) -> CheckedLine:
    try:
        split = split_line(line, scope.vocabulary)
        if not split.clauses:
            return CheckedLine(PROSE_VERDICT, scope)
        try:
            return _check_clauses(split, grader, scope)
        except UnreadableError:
            if checked := _prove_with_free_letters(split, grader, scope):
                return checked
            raise
    except UnreadableError as error:
        return CheckedLine(Verdict("unreadable", str(error)), scope)


def list_readings(line: str, grader: ChainGrader, scope: LineScope) -> list[Chain]:
    """Return the chain of each statement in line without grading it; none if it is unreadable."""
    with suppress(UnreadableError):
        statements, _ = _parse_in_scope(split_line(line, scope.vocabulary), grader, scope)
        return [statement.chain for statement in statements]
    return []


def is_prose(line: str, vocabulary: Vocabulary) -> bool:
    with suppress(UnreadableError):
        return not split_line(line, vocabulary).clauses
    return False


def _prove_with_free_letters(
    split: SplitLine, grader: ChainGrader, scope: LineScope
) -> CheckedLine | None:
    """Return the line if it is true whatever its undeclared letters are, and so is not mistyped."""
    letters = list_free_letters(clause.formula for clause in split.clauses)
    if not letters:
        return None
    declared = replace(split, declared_letters=(*split.declared_letters, *letters))
    try:
        checked = _check_clauses(declared, grader, scope)
    except UnreadableError:
        return None
    return checked if checked.verdict else None


def _parse_in_scope(
    split: SplitLine, grader: ChainGrader, scope: LineScope
) -> tuple[list[Statement], Vocabulary]:
    context = grader.context.with_vocabulary(scope.vocabulary)
    left_sides = []
    if scope.previous and split.clauses and re.match(RELATION, split.clauses[0].formula):
        left_sides = _list_left_sides(scope.previous, grader)
    return parse_clauses(split, context, grader.setting, left_sides)


def _check_clauses(split: SplitLine, grader: ChainGrader, scope: LineScope) -> CheckedLine:
    statements, vocabulary = _parse_in_scope(split, grader, scope)
    argument = Argument(grader, list(scope.suppositions))
    verdict = argument.grade_statements(statements)
    if len(statements) > 1 and verdict.status == "wrong" and verdict.reading:
        verdict = replace(verdict, message=f"It fails at {verdict.reading}. {verdict.message}")
    if verdict.status == "wrong" and split.has_verbal_condition:
        message = "It depends on a condition in words, which is not checked. Without that: "
        verdict = Verdict("undecided", message + verdict.message)
    as_proved = [
        replace(each, readings=(argument.proved_readings.get(each, each.chain),))
        for each in statements
    ]
    verdict = replace(verdict, reading=_format_reading(as_proved, grader.symbols))
    main = [statement for statement in statements if not statement.clause.is_trailing]
    scope = replace(scope, vocabulary=vocabulary, previous=main[-1])
    if all(statement.clause.role is ClauseRole.SUPPOSITION for statement in statements):
        scope = replace(scope, suppositions=tuple(argument.suppositions))
    return CheckedLine(verdict, scope, argument.proved, statements)


def _list_left_sides(previous: Statement, grader: ChainGrader) -> list[str]:
    """An equation's first side is tried first, so that an error in it does not carry over."""
    chain = previous.chain
    positions = [0, -1] if chain.is_equation else [-1]
    if not chain.is_equation and chain.sides[-1] == ZERO:  # Σ(…)² ≥ 0 may be multiplied out
        positions = [-1, -2]
    # The student's own spelling keeps a and b, which would be printed as α and β.
    texts = re.split(RELATION, normalize_spelling(previous.text))
    if len(texts) != len(chain.sides):
        texts = [grader.format_side(chain, position) for position in range(len(chain.sides))]
    return list(dict.fromkeys(texts[position] for position in positions))


def _format_reading(statements: Sequence[Statement], symbols: SymbolTable) -> str:
    parts = []
    for position, statement in enumerate(statements):
        connective = statement.clause.connective
        if position > 0 or connective in (Connective.IF, Connective.LET):
            parts.append(connective.value)
        parts.append(_format_statement(statement, symbols))
    return " ".join(parts).replace(" ; ", "; ")


def _format_statement(statement: Statement, symbols: SymbolTable) -> str:
    chain = statement.chain
    text = to_text(chain, symbols)
    if statement.approximate_links:
        text = to_text(chain.sides[0], symbols)
        for position, link in enumerate(chain.links):
            relation = APPROXIMATELY if position in statement.approximate_links else link.relation
            text += f" {relation} {to_text(link.right, symbols)}"
    condition = statement.clause.index_condition
    return f"{text} for {condition}" if condition else text
