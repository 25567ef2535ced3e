"""What follows from working on the objective: at its minimum, derivatives and squares vanish."""

from collections.abc import Iterator
from contextlib import suppress

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.moves import ErrorTerm
from olsedu.algebra.justification.point import Claim, create_equation
from olsedu.algebra.justification.search import is_in_span
from olsedu.algebra.justification.squares import (
    is_plainly_nonnegative,
    list_squared_bases,
    list_terms,
)
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.lines.chain_grader import ESTIMATE_BY_PARAMETER
from olsedu.algebra.syntax.tree import ZERO, Expression, Operator, apply_operator

LEAST_SQUARE = "sets a square to zero, where it is least"
LEVEL_AT_MINIMUM = "sets a derivative to zero"


def list_minimum_conditions(fact: Fact, theory: Theory) -> list[Fact]:
    """Return the equations that hold at the minimum, if fact is working on the objective."""
    point = theory.domains.conditional.point
    with suppress(UndecidedError):
        return [
            Fact(
                claim,
                Standing.JUSTIFIED,
                fact.line_number,
                Step((fact,), rule=rule),
                is_implied=True,
            )
            for form in _iter_objective_forms(fact, theory)
            for claim, rule in _iter_conditions(form, fact.claim, theory)
            if point.satisfies_claim(claim)
        ]
    return []


def list_normal_equations(fact: Fact, theory: Theory) -> list[Fact]:
    """If fact works out a derivative of SSR, return that it is zero at the estimates."""
    (derivative, _, value), setting = fact.claim
    is_worked_out = derivative.operator is Operator.DERIVATIVE and not value.has_derivative
    if theory.conditions or not is_worked_out or not value.names or not fact.claim.link.is_equation:
        return []
    claim = create_equation(value.substitute_nodes(ESTIMATE_BY_PARAMETER), ZERO, setting)
    if derivative.args[1].label != "SSR" or not theory.domains.general.point.satisfies_claim(claim):
        return []
    step = Step((fact,), rule=LEVEL_AT_MINIMUM)
    return [Fact(claim, Standing.JUSTIFIED, fact.line_number, step, is_implied=True)]


def _iter_objective_forms(fact: Fact, theory: Theory) -> Iterator[Expression]:
    link, setting = fact.claim
    if not link.is_equation or not theory.objectives or not fact.is_working:
        return
    point = theory.domains.general.point
    for side, other in (link.sides, link.sides[::-1]):
        gradient = point.get_gradient(create_equation(side, ZERO, setting))
        for objective in theory.objectives:
            expected = point.get_gradient(create_equation(objective, ZERO, theory.setting))
            # A constant that is added to the objective, or multiplies it, leaves the same minimum.
            if is_in_span(expected, [gradient], _is_constant_term):
                yield other


def _is_constant_term(term: ErrorTerm) -> bool:
    return term.move is not None and not term.has_unknown


def _iter_conditions(form: Expression, claim: Claim, theory: Theory) -> Iterator[tuple[Claim, str]]:
    terms = [term for term in list_terms(form) if term.names & theory.unknowns]
    if all(is_plainly_nonnegative(term, theory.vocabulary) for term in terms):
        for term in terms:
            for base in list_squared_bases(term):
                yield create_equation(base, ZERO, claim.setting), LEAST_SQUARE
    for node in dict.fromkeys(form.iter_nodes()):
        if not node.args and node.label in theory.unknowns:
            derivative = apply_operator(Operator.DERIVATIVE, node, form)
            yield create_equation(derivative, ZERO, claim.setting), LEVEL_AT_MINIMUM
