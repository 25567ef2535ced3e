"""Parsing each clause of a line, with the names that earlier clauses and lines have defined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from olsedu.algebra.budget import require_link_count
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.lines import names
from olsedu.algebra.lines.approximation import find_approximate_links
from olsedu.algebra.lines.clauses import Clause, SplitLine
from olsedu.algebra.lines.connectives import Connective
from olsedu.algebra.lines.sums import replace_dotted_sums, replace_restricted_sums
from olsedu.algebra.syntax.implicit import AMBIGUOUS_COUNT
from olsedu.algebra.syntax.names import COEFFICIENT_COUNT, PREDICTOR_COUNT_P, Z_SCORE_NAMES
from olsedu.algebra.syntax.reading import parse_readings
from olsedu.algebra.syntax.settings import has_terms
from olsedu.algebra.syntax.tree import Chain, N, Setting, mark_ambiguous
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.core.errors import OlseduError

_DEDUCTIONS = (Connective.THEREFORE, Connective.IMPLIES, Connective.EQUIVALENT)
_INHERITED = (Setting.MATRIX, Setting.POPULATION)


@dataclass(frozen=True)
class Statement:
    """A parsed clause."""

    clause: Clause
    readings: tuple[Chain, ...]  # several only if it continues a line with several sides
    vocabulary: Vocabulary  # in which it is read
    text: str  # of its first reading
    is_definition: bool = False  # of its first link; any others are claims
    is_implicit_shadowing: bool = False  # it defines a built-in name without saying so
    approximate_links: frozenset[int] = frozenset()  # the positions written with ≈

    @property
    def chain(self) -> Chain:
        return self.readings[0]


def require_text(line: object) -> None:
    if not isinstance(line, str):
        raise OlseduError(
            f"Give the line as text, such as 'sum(e_i) = 0', not as {type(line).__name__}."
        )


def parse_statement(
    line: str, context: ProofContext, default_setting: Setting = Setting.SAMPLE
) -> Chain:
    """Parse line, which must have a relation. Of two readings, take the one that is defined."""
    require_text(line)
    first, *others = parse_readings(line, context.vocabulary, default_setting)
    if not first.relations:
        raise UnreadableError("It makes no claim. Write two sides with = between them, or ≤ or ≥.")
    require_link_count(len(first.relations))
    if others and not all(
        context.decide_link(link, first.setting).is_defined for link in first.links
    ):
        return others[0]
    return first


def parse_clauses(
    line: SplitLine, context: ProofContext, default_setting: Setting, left_sides: Sequence[str] = ()
) -> tuple[list[Statement], Vocabulary]:
    """Return the statements of line in the order written, and the vocabulary after them.

    left_sides are the texts that the first clause may continue, if it starts with a relation.
    """
    require_link_count(len(line.clauses))
    context = context.with_vocabulary(
        names.declare_letters(context.vocabulary, line.declared_letters)
    )
    statements: dict[int, Statement] = {}
    for position in _order_definitions_first(line.clauses):
        clause = line.clauses[position]
        setting = default_setting
        # In "X′Xb = X′y ⇒ b = β̂", b is still a vector.
        previous = statements.get(position - 1)
        if previous and clause.connective in _DEDUCTIONS and previous.chain.setting in _INHERITED:
            setting = previous.chain.setting
        prefixes = left_sides if position == 0 else ()
        statements[position] = _parse_clause(
            clause, _find_introduction(line.clauses[: position + 1]), context, setting, prefixes
        )
        context = context.with_vocabulary(statements[position].vocabulary)
    require_link_count(sum(len(statement.chain.relations) for statement in statements.values()))
    ordered = [statements[position] for position in sorted(statements)]
    return _unify_p(ordered), context.vocabulary


def _unify_p(statements: list[Statement]) -> list[Statement]:
    """Give p one meaning in a line, as in "RSE² = RSS/(n − p − 1), where p = 1"."""
    roots = [statement.chain.root for statement in statements]
    if not any(PREDICTOR_COUNT_P.label in root.names for root in roots):
        return statements
    replacements = {COEFFICIENT_COUNT: PREDICTOR_COUNT_P}
    if any(has_terms(root, N, -COEFFICIENT_COUNT) for root in roots):  # both n − p and n − p − 1
        ambiguous = mark_ambiguous(COEFFICIENT_COUNT, AMBIGUOUS_COUNT.format("p"))
        replacements = {PREDICTOR_COUNT_P: ambiguous}

    def substitute_p(chain: Chain) -> Chain:
        return chain.map_sides(lambda side: side.substitute_nodes(replacements))

    return [replace(each, readings=tuple(map(substitute_p, each.readings))) for each in statements]


def _order_definitions_first(clauses: Sequence[Clause]) -> list[int]:
    """Return the positions of clauses, with a trailing 'where' before the clause that it serves."""
    groups: list[tuple[list[int], list[int]]] = [([], [])]  # each 'where', then the other clauses
    is_in_where = False
    for position, clause in enumerate(clauses):
        if clause.connective is not Connective.AND:
            is_in_where = clause.is_trailing and clause.connective is Connective.WHERE
        if not clause.is_trailing:
            groups.append(([], []))
        groups[-1][0 if is_in_where else 1].append(position)
    return [
        position
        for definitions, others in groups
        for position in (*_sort_by_dependency(definitions, clauses), *others)
    ]


def _sort_by_dependency(positions: list[int], clauses: Sequence[Clause]) -> list[int]:
    """Order positions so that a name is defined before another definition uses it."""
    formulas = {position: clauses[position].formula for position in positions}
    graph = {
        position: [
            other
            for other in positions
            if other != position and names.uses_defined_name(formulas[position], formulas[other])
        ]
        for position in positions
    }
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError:
        return positions


def _find_introduction(clauses: Sequence[Clause]) -> Connective:
    """Return the connective that introduces the last clause: 'let' for B in 'let A and B'."""
    connectives = (clause.connective for clause in reversed(clauses))
    return next((each for each in connectives if each is not Connective.AND), Connective.NONE)


def _parse_clause(
    clause: Clause,
    introduction: Connective,
    context: ProofContext,
    setting: Setting,
    left_sides: Sequence[str],
) -> Statement:
    formula = replace_restricted_sums(replace_dotted_sums(clause.formula))
    exact = formula.replace("≈", "=")
    if definition := names.find_definition(exact, context.vocabulary, setting, introduction):
        left = definition.chain.sides[0]
        is_customary = f"{left.label}_{left.index}" in (*names.CUSTOMARY_NAMES, *Z_SCORE_NAMES)
        statement = Statement(
            clause,
            (definition.chain,),
            definition.vocabulary,
            exact,
            is_definition=True,
            is_implicit_shadowing=is_customary
            and introduction not in (Connective.LET, Connective.WHERE),
        )
    else:
        texts = [f"{side} {exact}" for side in left_sides] or [exact]
        readings = tuple(parse_statement(text, context, setting) for text in texts)
        statement = Statement(clause, readings, context.vocabulary, texts[0])
    return replace(
        statement, approximate_links=find_approximate_links(formula, statement.vocabulary)
    )
