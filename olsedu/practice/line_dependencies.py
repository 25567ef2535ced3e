"""The earlier lines that each line of a derivation rests on.

They are those that it cites or visibly uses. The route that the check of steps finds is one of
many, and may link independent lines, so its sources count only if they show or are indispensable.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.claims import get_overall_claim, split_chain
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.justification.step_finder import StepFinder
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.syntax.tree import Expression

type Dependencies = Mapping[DerivationLine, Sequence[DerivationLine]]


@lru_cache(maxsize=8)
def compute_dependencies(theory: Theory) -> Dependencies:
    """Return the lines that each line rests on directly. Keys and values are in order."""
    dependencies: dict[DerivationLine, list[DerivationLine]] = {}
    for line in theory.lines:
        above = theory.lines[: line.number - 1]
        needed: set[DerivationLine] = set()
        if not line.is_premise:
            needed.update(_iter_visible_sources(line, above))
            known = collect_ancestors(needed, dependencies)
            with suppress(UndecidedError):
                needed.update(_iter_step_sources(line, known, theory))
        dependencies[line] = [other for other in above if other in needed]
    return dependencies


def collect_ancestors(
    lines: Iterable[DerivationLine], dependencies: Dependencies
) -> set[DerivationLine]:
    """Return lines, and every line that they rest on directly or indirectly."""
    ancestors = set(lines)
    for other in reversed(list(dependencies)):
        if other in ancestors:
            ancestors.update(dependencies[other])
    return ancestors


def find_continued_line(
    line: DerivationLine, above: Sequence[DerivationLine]
) -> DerivationLine | None:
    """Return the equation in above that line rearranges, or whose right side it rewrites."""
    if line.start or line.previous or line.is_premise:
        return line.start or line.previous
    candidates = [
        other
        for other in above
        if other.chain.is_equation and other.chain.sides[0] == line.chain.sides[0]
    ]
    cited = [other for other in candidates if other in line.using]
    return (cited or candidates)[-1] if candidates else None


def create_facts(lines: Iterable[DerivationLine], theory: Theory) -> list[Fact]:
    """Return what lines state, in the same order. Premises are omitted, since theory has them."""
    facts = []
    for line in lines:
        if not line.is_premise:
            chain = theory.normalize_chain(line.chain)
            for claim in dict.fromkeys([get_overall_claim(chain), *split_chain(chain)]):
                facts.append(Fact(claim, Standing.JUSTIFIED, line.number))
    return facts


def find_step(claim: Claim, facts: Sequence[Fact], theory: Theory) -> Step | None:
    """Return the smallest step to claim from facts and the premises, preferring earlier facts."""
    domain = theory.domains.find_domain(claim)
    if domain is None:
        raise UndecidedError("The check of steps cannot evaluate it.")
    with limit_operations():
        return StepFinder(theory, domain, [*facts, *theory.facts], []).find_step(claim)


def _iter_visible_sources(
    line: DerivationLine, above: Sequence[DerivationLine]
) -> Iterator[DerivationLine]:
    """Yield what line cites, continues or differentiates, and the results that it substitutes."""
    yield from line.citations
    if line.rule is DerivationRule.DIFFERENTIATE:
        labels = {node.label for node in line.chain.sides[0].args[1:]} - {""}
        yield from [other for other in above if other.chain.sides[0].label in labels][-1:]
    if continued := find_continued_line(line, above):
        yield continued
        results_by_subject = {
            other.chain.sides[0]: other
            for other in above
            if other.chain.is_equation and not other.is_premise
        }
        replaced_nodes = _collect_nodes(continued) - _collect_nodes(line)
        yield from (results_by_subject[node] for node in replaced_nodes & results_by_subject.keys())


def _iter_step_sources(
    line: DerivationLine, known: set[DerivationLine], theory: Theory
) -> Iterator[DerivationLine]:
    """Yield the sources of line's step whose subject it brings in, or that known cannot replace."""
    above = theory.lines[: line.number - 1]
    new_nodes = _collect_nodes(line)
    if continued := find_continued_line(line, above):
        new_nodes -= _collect_nodes(continued)
    facts = create_facts(above[::-1], theory)
    known_facts = [fact for fact in facts if theory.lines[fact.line_number - 1] in known]
    for claim in split_chain(theory.normalize_chain(line.chain)):
        step = find_step(claim, facts, theory)
        numbers = [fact.line_number for fact in step.sources if fact.line_number] if step else []
        sources = {theory.lines[number - 1] for number in numbers} - known
        if sources and not line.using and not find_step(claim, known_facts, theory):
            yield from sources
        else:
            yield from (source for source in sources if source.chain.sides[0] in new_nodes)


def _collect_nodes(line: DerivationLine) -> set[Expression]:
    return {node for side in line.chain.sides for node in side.iter_nodes()}
