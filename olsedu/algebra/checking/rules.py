"""A line of a derivation, and the verification that its rule requires."""

from dataclasses import dataclass
from enum import StrEnum, auto

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.feedback import explain_failure
from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.prover.inference import solve_equation
from olsedu.algebra.prover.polynomial import is_zero
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.tree import ZERO, Chain, Operator


class DerivationRule(StrEnum):
    """The `Derivation` method that added a line, and the `kind` of the line's step."""

    LET = auto()
    SUPPOSE = auto()
    RECALL = auto()
    REWRITE = auto()
    DIFFERENTIATE = auto()
    REARRANGE = auto()
    SOLVE = auto()


@dataclass(frozen=True, eq=False)
class DerivationLine:
    number: int
    rule: DerivationRule
    reason: str
    chain: Chain
    start: DerivationLine | None = None  # the equation that it rearranges or solves
    using: tuple[DerivationLine, ...] = ()
    goal: str = ""  # its description, if an exercise asks for this line
    previous: DerivationLine | None = None  # the line that it continues, if written as "= ..."

    @property
    def is_premise(self) -> bool:
        """Whether an exercise gives this line to the student."""
        return self.rule in (DerivationRule.LET, DerivationRule.SUPPOSE, DerivationRule.RECALL)

    @property
    def is_first_order_condition(self) -> bool:
        """Whether it supposes that a derivative is zero."""
        derivative, *others = self.chain.sides
        is_level = derivative.operator is Operator.DERIVATIVE and others == [ZERO]
        return self.rule is DerivationRule.SUPPOSE and self.chain.is_equation and is_level

    @property
    def citations(self) -> tuple[DerivationLine, ...]:
        return (*self.using, self.start) if self.start else self.using

    @property
    def dependencies(self) -> tuple[DerivationLine, ...]:
        """The lines that its proof may assume besides start: using, and all that previous did."""
        if self.previous is None:
            return self.using
        inherited = list(self.previous.dependencies)
        if self.previous.start:
            inherited.append(self.previous.start)
        return (*inherited, *self.using)

    @property
    def is_conditional(self) -> bool:
        """Whether it is, or depends on, a supposition."""
        return self.rule is DerivationRule.SUPPOSE or any(
            line.is_conditional for line in (*self.citations, *self.dependencies)
        )


def find_line_error(line: DerivationLine, context: ProofContext) -> str:
    """Return why line does not follow by its rule, or "" if it does."""
    try:
        return _check_rule(line, context)
    except (UndecidedError, UnreadableError) as error:
        return str(error)


def _check_rule(line: DerivationLine, context: ProofContext) -> str:
    chain = line.chain
    if line.rule is DerivationRule.LET:
        return ""
    if line.rule is DerivationRule.SUPPOSE:
        is_satisfiable = any(context.with_assumptions(chain).iter_samples())
        return "" if is_satisfiable else "No data were found on which it holds."
    if line.rule is DerivationRule.DIFFERENTIATE:
        left, right, *_ = chain.sides
        if not left.has_derivative or right.has_derivative:
            return "It must have a derivative on the left, and its value on the right."
    # Any other cited line holds for all data, so assuming it would only cost new samples.
    conditions = [other.chain for other in line.dependencies if other.is_conditional]
    context = context.with_assumptions(*conditions)
    if line.start is None:
        return _check_chain(chain, context)
    if error := _check_chain(chain, context.with_assumptions(line.start.chain)):
        return error
    if line.rule is DerivationRule.SOLVE:
        return _check_solution(line.start.chain, chain, context)
    if _check_chain(line.start.chain, context.with_assumptions(chain)):  # the converse
        return f"It is true, but it is not a rearrangement of line {line.start.number}."
    return ""


def _check_chain(chain: Chain, context: ProofContext) -> str:
    """Return the message for the first link that is not proved, or "" if all are."""
    for position, link in enumerate(chain.links):
        decision = context.decide_link(link, chain.setting)
        if not decision.is_proved:
            return explain_failure(chain, position, decision, context).message
    return ""


def _check_solution(equation: Chain, solution: Chain, context: ProofContext) -> str:
    """Solve equation independently. Return a message unless the result equals solution."""
    unknown, claimed, *_ = solution.sides
    if unknown.args or not unknown.names or unknown.label in claimed.names:
        return "It must have the unknown alone on the left, and not on the right."
    expand = context.create_expander(solution.setting)
    with limit_operations():
        normalize = context.reset_normalizer()
        difference = normalize(expand(equation.sides[0] - equation.sides[-1]))
        _, expected = solve_equation(difference, normalize, unknown.label)
        if is_zero(expected - normalize(expand(claimed))):
            return ""
    return f"Solving for {to_text(unknown)} gives something else."
