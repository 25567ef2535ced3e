"""Whether one line of a student's derivation is true, under the exercise's conditions."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from olsedu.algebra.checking.context import Decision, ProofContext
from olsedu.algebra.derivation import Derivation, derive
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.lines.chain_grader import (
    ChainGrader,
    add_hats,
    extend_context,
    is_identity_required,
    select_failure,
)
from olsedu.algebra.syntax.symbol_table import EstimatedChain
from olsedu.algebra.syntax.tree import Chain
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict
from olsedu.core.types import PathLike
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation


class LineGrader(ChainGrader):
    """Grades lines against a verified derivation. Any number of attempts may share one."""

    def __init__(self, derivation: Derivation, trusts_model: bool = False) -> None:
        derivation.verify()
        self.derivation = derivation
        self.theory = Theory(derivation, trusts_model)
        super().__init__(self.theory.context, derivation.symbols, derivation.setting)
        self.unknowns = self.theory.unknowns

    def grade_chain(
        self,
        chain: Chain,
        vocabulary: Vocabulary | None = None,
        suppositions: Sequence[Chain] = (),
    ) -> Verdict:
        """Grade chain under the conditions, except for links that must be identities."""
        inlined = self.inline_names(chain, vocabulary or self.context.vocabulary)
        if vocabulary and not self.has_own_names(inlined, vocabulary):
            vocabulary = None  # so that the contexts keep their samples between lines
        context = extend_context(self.context, vocabulary, suppositions)
        conditional = extend_context(self.theory.conditional_context, vocabulary, suppositions)
        verdict = select_failure(self._iter_link_failures(inlined, context, conditional))
        if verdict is None:
            message = "Proved, given the conditions" if self.theory.conditions else "Proved"
            return self.create_proved_verdict(inlined, conditional, message)
        return verdict

    def describe_goal(self, goal: Goal) -> str:
        return goal.line.goal or self.format_text(goal.statement)

    def describe_task(self, goal: Goal) -> str:
        """Return the instruction for goal. For a solution, it omits the formula."""
        if goal.is_solution:
            return f"find {goal.line.goal or self.format_side(goal.statement)}"
        return f"show that {self.format_text(goal.statement)}"

    def _iter_link_failures(
        self, chain: Chain, identity_context: ProofContext, conditional_context: ProofContext
    ) -> Iterator[tuple[Verdict, Decision]]:
        """Yield the verdict and the decision for each link that is not accepted."""
        for position in range(len(chain.relations)):
            stated, context = chain, conditional_context
            if is_identity_required(chain, position):
                stated, context = self.theory.remove_hats(chain), identity_context
            decision = context.decide_link(stated.links[position], chain.setting)
            if not decision.is_proved:
                yield self.create_failure_verdict(stated, position, decision, context), decision
            elif identity_context is self.context:
                diagnosis = self._diagnose_objective(chain, position)
                if diagnosis is not None:
                    yield diagnosis, decision

    def _diagnose_objective(self, chain: Chain, position: int) -> Verdict | None:
        """Reject a known mistake in rewriting the objective, even if it vanishes at the minimum."""
        link = chain.links[position]
        if not all(side.names & self.unknowns for side in link.sides):
            return None
        if not any(self.theory.is_objective(side, chain.setting) for side in link.sides):
            return None
        decision = self.context.decide_link(link, chain.setting)
        if decision.is_proved:
            return None
        verdict = self.create_failure_verdict(chain, position, decision, self.context)
        return verdict if verdict.mistake else None


def load_grader(name: PathLike, notation: NotationSource = None) -> LineGrader:
    """Return the grader of a derivation. That of a bundled one is shared, for its caches."""
    if str(name).endswith(".py"):  # the file may have been edited since it was last loaded
        return LineGrader(derive(name, notation=notation), trusts_model=True)
    return _load_bundled_grader(str(name), load_notation(notation))


@lru_cache(maxsize=8)
def _load_bundled_grader(name: str, notation: Notation) -> LineGrader:
    return LineGrader(derive(name, notation=notation))


def list_written_forms(chain: Chain) -> list[Chain]:
    """Return chain, and also what a student copies if it is printed with the estimates."""
    return [chain, add_hats(chain)] if isinstance(chain, EstimatedChain) else [chain]
