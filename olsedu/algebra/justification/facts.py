"""What a step may cite, and the step itself."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from olsedu.algebra.justification.moves import ErrorTerm, Move, MoveKind, get_move_group
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.syntax.tree import Operator

DEFINED_OPERATORS = {
    Operator.NAME,
    Operator.ARRAY,
    Operator.MEAN,
    Operator.Z_SCORE,
    Operator.SAMPLE_SD,
}


class Standing(Enum):
    GIVEN = auto()  # a premise
    RESULT = auto()  # of an earlier derivation
    CONDITION = auto()  # such as a first-order condition
    JUSTIFIED = auto()
    DEPENDENT = auto()  # it follows, but from a line that is not justified
    GAP = auto()  # it is true, but does not follow in one step
    UNDECIDED = auto()  # the search ended without an answer
    SLIP = auto()  # it is false
    CARRIED = auto()  # it follows from a slip


@dataclass(frozen=True)
class Step:
    """How a claim is reached."""

    facts: tuple[Fact, ...] = ()
    terms: frozenset[ErrorTerm] = frozenset()  # those that its moves set to zero
    rule: str = ""  # the wording of a named result that it applies
    bridge: Fact | None = None  # the equation whose other side it continues from
    link: Claim | None = None  # with a bridge, the equation from that side onward
    is_comparison: bool = False  # whether it reaches an inequality

    @property
    def moves(self) -> list[Move]:
        used = {term.move for term in self.terms}
        return [move for move in Move if move in used]

    @property
    def size(self) -> int:
        """The number of facts that it cites and of moves that it makes."""
        groups = {get_move_group(move) for move in self.moves if move.kind is not MoveKind.FREE}
        return len(self.facts) + len(groups)

    @property
    def sources(self) -> tuple[Fact, ...]:
        return (self.bridge, *self.facts) if self.bridge else self.facts

    @cached_property
    def restated(self) -> frozenset[Fact | Move] | None:
        """The one premise or definition, or nothing, that it comes to; None if it does more."""
        if self.rule or self.list_moves(MoveKind.PROCEDURE):
            return None
        citations: set[Fact | Move] = {*self.list_moves(MoveKind.DEFINITION, MoveKind.ASSUMPTION)}
        for source in self.sources:
            if source.restated is None:
                return None
            citations |= source.restated
        return frozenset(citations) if len(citations) < 2 else None

    def list_moves(self, *kinds: MoveKind) -> list[Move]:
        return [move for move in self.moves if move.kind in kinds]


@dataclass(eq=False)
class Fact:
    """One link of a student's line, or one that an exercise supplies."""

    claim: Claim
    standing: Standing
    line_number: int = 0  # 0 unless it is a student's
    step: Step | None = None
    is_goal: bool = False  # whether it states a goal, which later steps cite as a result
    is_spent: bool = False  # whether a goal that is met rests on its line
    is_total: bool = False  # whether it relates the ends of several links of its line
    is_implied: bool = False  # whether it is a consequence of its line, and not written there

    @property
    def is_established(self) -> bool:
        return not self.line_number or self.standing is Standing.JUSTIFIED

    @property
    def is_working(self) -> bool:
        """Whether it does more than restate one premise, definition or goal."""
        return self.restated is None

    @property
    def is_substitution(self) -> bool:
        """Whether it puts a definition into a larger expression, and does not merely recite it."""
        link = self.claim.link
        is_recital = any(side.operator in DEFINED_OPERATORS for side in link.sides)
        return bool(self.line_number) and link.is_equation and not self.is_goal and not is_recital

    @property
    def restated(self) -> frozenset[Fact | Move] | None:
        """The one thing, or nothing, that it restates; None if it is working."""
        if not self.line_number or self.is_goal:
            return frozenset({self})
        return self.step.restated if self.step else None
