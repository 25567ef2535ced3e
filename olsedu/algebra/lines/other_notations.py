"""A second look, in the other bundled notations, at a line for which none was chosen."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import lru_cache

from olsedu.algebra.lines.chain_grader import ChainGrader
from olsedu.algebra.lines.clauses import split_ambiguous_number
from olsedu.algebra.lines.line_checker import CheckedLine, LineScope, check_line, list_readings
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict
from olsedu.core.text import format_list
from olsedu.notation.loading import BUNDLED_NAMES, load_notation

CHOOSE_NOTATION = "Choose one with notation= or --notation."


def recheck_line(
    line: str, checked: CheckedLine, grader: ChainGrader, scope: LineScope
) -> CheckedLine:
    """Revise checked, the default notation's result for line, if another reads it better."""
    verdict = checked.verdict
    if verdict.status == "unreadable":
        return _find_agreed_result(line, grader, scope) or checked
    if verdict.status == "wrong" and (
        names := _list_accepting_notations(line, checked, grader, scope)
    ):
        message = (
            f"It is true in {_format_notations(names)}, but not in the default. "
            f"{CHOOSE_NOTATION} In the default: {verdict.message}"
        )
        return replace(checked, verdict=Verdict("undecided", message, verdict.reading))
    return checked


def _iter_other_readers(
    grader: ChainGrader, scope: LineScope
) -> Iterator[tuple[str, ChainGrader, LineScope]]:
    """Yield each other notation's name, with grader and scope changed to read and print it."""
    for name in BUNDLED_NAMES[1:]:
        other = copy(grader)
        other.symbols = replace(grader.symbols, notation=load_notation(name))
        yield name, other, replace(scope, vocabulary=_change_notation(scope.vocabulary, name))


@lru_cache(maxsize=64)
def _change_notation(vocabulary: Vocabulary, name: str) -> Vocabulary:
    """Cached, because a vocabulary builds its table of spellings on first use."""
    return vocabulary.with_notation(load_notation(name))


def _list_accepting_notations(
    line: str, refuted: CheckedLine, grader: ChainGrader, scope: LineScope
) -> list[str]:
    """Return the other notations in which line is true. Each reading is graded once."""
    texts = [line]
    if parts := split_ambiguous_number(line):
        _, without_number = parts
        texts.append(without_number)
    is_correct = {tuple(statement.chain for statement in refuted.statements): False}
    names = []
    for name, other_grader, other_scope in _iter_other_readers(grader, scope):
        for text in texts:
            reading = tuple(list_readings(text, other_grader, other_scope))
            if reading not in is_correct:
                is_correct[reading] = bool(check_line(text, other_grader, other_scope).verdict)
            if is_correct[reading]:
                names.append(name)
                break
    return names


def _find_agreed_result(line: str, grader: ChainGrader, scope: LineScope) -> CheckedLine | None:
    """Return the result on which the notations that can read line agree; None if none can."""
    results: dict[str, dict[str, CheckedLine]] = {}  # by status, then by notation
    for name, other_grader, other_scope in _iter_other_readers(grader, scope):
        checked = check_line(line, other_grader, other_scope)
        if checked.verdict.status not in ("unreadable", "prose"):
            results.setdefault(checked.verdict.status, {})[name] = checked
    if not results:
        return None
    if len(results) > 1:
        outcomes = [
            f"{status} in {_format_notations(list(each))}" for status, each in results.items()
        ]
        message = f"Books differ: it is {'; '.join(outcomes)}. {CHOOSE_NOTATION}"
        return CheckedLine(Verdict("undecided", message), scope)
    (agreed,) = results.values()
    first = next(iter(agreed.values()))
    message = f"{first.verdict.message} It is read in {_format_notations(list(agreed))}."
    vocabulary = _change_notation(first.scope.vocabulary, BUNDLED_NAMES[0])
    return replace(
        first,
        verdict=replace(first.verdict, message=message),
        scope=replace(first.scope, vocabulary=vocabulary),
    )


def _format_notations(names: list[str]) -> str:
    return f"the {format_list(names)} {'notations' if len(names) > 1 else 'notation'}"
