"""What an exercise on one derivation supplies and asks for. It is shared by every attempt."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.derivation import Derivation
from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.justification.claims import get_overall_claim, split_chain
from olsedu.algebra.justification.domains import Domains
from olsedu.algebra.justification.facts import Fact, Standing
from olsedu.algebra.justification.goals import (
    Goal,
    is_same_equation,
    is_solution,
    is_statement,
    list_goals,
)
from olsedu.algebra.justification.library import load_results
from olsedu.algebra.justification.moves import Move, MoveKind
from olsedu.algebra.justification.point import Claim, create_equation
from olsedu.algebra.justification.search import is_in_span
from olsedu.algebra.lines.chain_grader import ESTIMATE_BY_PARAMETER, is_identity_required
from olsedu.algebra.prover.shapes import RESULT_NAMES
from olsedu.algebra.syntax.tree import (
    POPULATION_OPERATORS,
    ZERO,
    Chain,
    Expression,
    Link,
    Operator,
    Relation,
    Setting,
)
from olsedu.algebra.syntax.trial_line import to_trial_line, varies_fitted_line


class Theory:
    """context has the derivation's names and assumptions. conditional_context adds its conditions,
    which are the lines that it supposes.
    """

    def __init__(self, derivation: Derivation, trusts_model: bool) -> None:
        """With trusts_model, the model solution's own steps are accepted, whatever their size."""
        self.trusts_model = trusts_model
        self.lines = lines = derivation.lines
        self.setting = derivation.setting
        self.context: ProofContext = derivation.context.with_notation(derivation.notation)
        self.vocabulary = self.context.vocabulary
        self.conditions = [line.chain for line in lines if line.rule is DerivationRule.SUPPOSE]
        self.conditional_context = self.context.with_assumptions(*self.conditions)
        self.unknowns = {unknown.label for unknown in self.conditional_context.unknowns} - {""}
        self.premises = [line for line in lines if line.is_premise and not line.goal]
        self.goals = list_goals(lines)
        moments = set(POPULATION_OPERATORS.values())
        is_random = self.setting is not Setting.POPULATION and any(
            line.chain.setting.is_model or line.chain.root.operators & moments for line in lines
        )
        self.domains = Domains(self.context, self.conditional_context, is_random)

    @cached_property
    def objectives(self) -> list[Expression]:
        """The functions that the conditions minimise: SSR or MSE."""
        nodes = (node for condition in self.conditions for node in condition.root.iter_nodes())
        return list(
            dict.fromkeys(node.args[1] for node in nodes if node.operator is Operator.DERIVATIVE)
        )

    @cached_property
    def facts(self) -> list[Fact]:
        """The conditions, the premises and the earlier results."""
        recalled = [line.chain for line in self.premises if line.rule is DerivationRule.RECALL]
        given = [claim for chain in recalled for claim in _list_premise_claims(chain)]
        given += [claim for chain in self.context.assumptions for claim in split_chain(chain)]
        conditions = [claim for chain in self.conditions for claim in split_chain(chain)]
        return [
            *(Fact(claim, Standing.CONDITION) for claim in conditions),
            *(Fact(claim, Standing.GIVEN) for claim in given),
            *(Fact(claim, Standing.RESULT) for claim in self._iter_earlier_results()),
        ]

    @cached_property
    def moves(self) -> list[Move]:
        """The moves that a step may make: all but a definition that is itself a goal."""
        return [move for move in Move if not self._is_goal_by_definition(move)]

    def is_goal_statement(self, claim: Claim, goal: Goal, expected: Claim) -> bool:
        """Whether claim, which is true, states expected, which is one of the claims of goal."""
        if goal.is_solution:
            return is_solution(claim, expected, self.unknowns, self.vocabulary)
        with suppress(UndecidedError):
            domain = self.domains.find_domain(expected)
            if domain and expected.link.is_equation and not self.needs_working(goal):
                return is_same_equation(claim, expected, domain.point, ignores_free_moves=True)
            return domain is not None and is_statement(claim, expected, domain)
        return claim == expected

    def is_true(self, claim: Claim) -> bool:
        """Whether claim is proved. The value of a derivative must hold without the conditions."""
        is_identity = is_identity_required(claim.to_chain(), 0)
        context = self.context if is_identity else self.conditional_context
        if self.domains.find_domain(claim) is None:
            return False
        try:
            return context.decide_link(*claim).is_proved
        except UndecidedError, UnreadableError, KeyError:  # it has a student's own free letter
            return True

    def needs_working(self, goal: Goal) -> bool:
        """False if the model solution simply states goal, in one spelling or another."""
        return goal not in self._immediate_goals

    @cached_property
    def _immediate_goals(self) -> list[Goal]:
        def is_immediate(goal: Goal) -> bool:
            first = [*goal.working, goal.line][0].chain
            claim, (expected, *others) = split_chain(first)[0], goal.claims
            if goal.is_solution or others or len(first.relations) > 1:
                return False
            domain = self.domains.find_domain(expected)
            return claim == expected or bool(domain and is_statement(claim, expected, domain))

        with suppress(UndecidedError):
            return list(filter(is_immediate, self.goals))
        return []

    def is_informative(self, claim: Claim) -> bool:
        """Whether claim says something of the unknowns, and is not true whatever they are."""
        return not self.domains.general.point.satisfies_claim(claim)

    def is_elimination(self, claim: Claim) -> bool:
        """Whether claim determines one of several unknowns by itself."""
        names = claim.link.difference.names & self.unknowns
        return len(names) == 1 < len(self.unknowns) and self.is_informative(claim)

    def is_objective(self, node: Expression, setting: Setting) -> bool:
        """Whether node equals a function that the conditions minimise."""
        equations = (create_equation(node, objective, setting) for objective in self.objectives)
        return any(map(self.domains.general.point.satisfies_claim, equations))

    def is_model_line(self, claim: Claim, line: DerivationLine) -> bool:
        """Whether claim is line, up to plain algebra. Of an equation, only the ends count."""
        expected = get_overall_claim(line.chain)
        with suppress(UndecidedError):
            domain = self.domains.find_domain(expected)
            if domain and expected.link.is_equation:
                return is_same_equation(claim, expected, domain.point)
            if domain:
                return is_statement(claim, expected, domain)
        return claim == expected

    def remove_hats(self, chain: Chain) -> Chain:
        """Read α̂ and β̂ as α and β where the conditions equate them, or they are varied."""
        if not self._are_estimates_unknown and not varies_fitted_line(chain.root):
            return chain
        return chain.map_sides(lambda side: to_trial_line(side, self.vocabulary, chain.setting))

    def normalize_chain(self, chain: Chain) -> Chain:
        """Return chain without hats, unless it is an identity that compares β with β̂."""
        point = self.domains.general.point
        is_comparison = bool(chain.root.names & self.unknowns) and not chain.root.has_derivative
        if is_comparison and all(map(point.satisfies_claim, split_chain(chain))):
            return chain
        without_hats = self.remove_hats(chain)
        if self._are_estimates_unknown or all(
            map(point.satisfies_claim, split_chain(without_hats))
        ):
            return without_hats
        return chain

    def name_derivative(self, chain: Chain) -> Chain:
        """Read −2Σ(…) = 0 as ∂SSR/∂α = −2Σ(…) = 0, if its left side is exactly that derivative."""
        value, *others = chain.sides
        if not chain.is_equation or others != [ZERO] or value.has_derivative:
            return chain
        for derivative, *_ in (condition.sides for condition in self.conditions):
            equation = create_equation(derivative, value, chain.setting)
            if derivative.has_derivative and self.domains.general.point.satisfies_claim(equation):
                return Chain((derivative, value, ZERO), chain.relations * 2, chain.setting)
        return chain

    @cached_property
    def _are_estimates_unknown(self) -> bool:
        setting = Setting.MATRIX if self.setting is Setting.MATRIX else Setting.SAMPLE
        links = [
            Link(estimate, Relation.EQUAL, parameter)
            for parameter, estimate in ESTIMATE_BY_PARAMETER.items()
            if parameter.label in self.unknowns and parameter.has_array == setting.has_matrices
        ]
        return bool(links) and all(
            self.conditional_context.decide_link(link, setting).is_proved for link in links
        )

    def _iter_earlier_results(self) -> Iterator[Claim]:
        for result in load_results(self.setting):
            if self.domains.general.point.satisfies_claim(result):
                if any(self._gives_goal(result, claim) for claim in self._list_goal_equations()):
                    return
                yield result

    def _gives_goal(self, result: Claim, goal: Claim) -> bool:
        point = self.domains.general.point
        gradient = point.get_gradient(goal)
        return bool(gradient) and is_in_span(
            gradient, [point.get_gradient(result)], lambda term: term.is_free
        )

    def _is_goal_by_definition(self, move: Move) -> bool:
        """Whether a goal is the formula that move puts in, as β̂ = Sxy / Sxx is."""
        point = self.domains.general.point
        return move.kind is MoveKind.DEFINITION and any(
            [term.move for term in point.get_gradient(claim)] == [move]
            for claim in self._list_goal_equations()
            if claim.link.left.label in RESULT_NAMES
        )

    def _list_goal_equations(self) -> list[Claim]:
        """Return the goals that are identities and need working."""
        claims = (claim for goal in self.goals if self.needs_working(goal) for claim in goal.claims)
        point = self.domains.general.point
        return [each for each in claims if each.link.is_equation and point.satisfies_claim(each)]


def _list_premise_claims(chain: Chain) -> list[Claim]:
    """Return a = c and b = c for the equation a = b = c, and otherwise the links of chain."""
    if not chain.is_equation:
        return split_chain(chain)
    *sides, last = chain.sides
    return [Claim(Link(side, Relation.EQUAL, last), chain.setting) for side in sides]
