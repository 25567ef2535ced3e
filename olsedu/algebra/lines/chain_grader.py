"""The verdict on one chain, printed in the context's notation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from olsedu.algebra.checking.context import Decision, ProofContext
from olsedu.algebra.checking.feedback import explain_failure
from olsedu.algebra.lines.names import inline_definitions
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.syntax.tree import (
    ALPHA,
    BETA,
    ZERO,
    Chain,
    Operator,
    Setting,
    create_array,
    create_name,
)
from olsedu.algebra.syntax.trial_line import to_trial_line, varies_fitted_line
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict
from olsedu.core.text import format_list

ESTIMATE_BY_PARAMETER = {
    ALPHA: create_name("alpha_hat"),
    BETA: create_name("beta_hat"),
    create_array("beta"): create_array("beta_hat"),
}
_ERRORS = "the errors are uncorrelated, with mean 0 and variance σ²"
PROOF_MESSAGES = {
    Setting.SAMPLE: "Proved for every n, and all data in which each column varies",
    Setting.POPULATION: "Proved for all random variables that vary and have these moments",
    Setting.MODEL: "Proved for every n, where y = α + βx + ε, x is fixed and varies, and "
    + _ERRORS,
    Setting.MATRIX: "Proved for every y, and every X for which X′X has an inverse",
    Setting.DESIGN: "Proved for every n, where X is a column of ones beside an x that varies",
    Setting.TWO_PREDICTOR_SAMPLE: "Proved for every n, and any two predictors that are not "
    "collinear",
    Setting.TWO_PREDICTOR_MODEL: "Proved for every n, where two predictors are fixed and not "
    f"collinear, and {_ERRORS}",
    Setting.TWO_PREDICTOR_DESIGN: "Proved for every n, where X is a column of ones beside two "
    "predictors",
}


class ChainGrader:
    """Grades chains that must hold for all data. An exercise's grader adds its conditions."""

    def __init__(
        self, context: ProofContext, symbols: SymbolTable, setting: Setting = Setting.SAMPLE
    ) -> None:
        self.context = context
        self.symbols = symbols
        self.setting = setting  # of a line whose own symbols imply none
        self.unknowns: set[str] = set()  # the labels of the numbers that the conditions determine

    def grade_chain(
        self,
        chain: Chain,
        vocabulary: Vocabulary | None = None,
        suppositions: Sequence[Chain] = (),
    ) -> Verdict:
        """Grade chain, with a student's own names in vocabulary and their own suppositions."""
        context = extend_context(self.context, vocabulary, suppositions)
        failure = select_failure(self._iter_failures(chain, context))
        if failure is not None:
            return failure
        message = self.symbols.notation.translate_text(PROOF_MESSAGES[chain.setting])
        return self.create_proved_verdict(chain, context, message)

    def has_own_names(self, chain: Chain, vocabulary: Vocabulary) -> bool:
        """Whether chain has a name that a student has added to vocabulary."""
        base = self.context.vocabulary
        own_labels = {*vocabulary.numbers, *vocabulary.columns, *vocabulary.arrays}
        own_labels -= {*base.numbers, *base.columns, *base.arrays}
        return not own_labels.isdisjoint(chain.root.names)

    def inline_names(self, chain: Chain, vocabulary: Vocabulary) -> Chain:
        """Return chain with each name that a student has defined in vocabulary written out."""
        base = self.context.vocabulary
        return chain.map_sides(lambda side: inline_definitions(side, vocabulary, base))

    def format_text(self, chain: Chain) -> str:
        return to_text(chain, self.symbols)

    def format_side(self, chain: Chain, position: int = 0) -> str:
        """Print one side of chain, with the symbols that it has there."""
        side = replace(chain, sides=(chain.sides[position],), relations=())
        return to_text(side, self.symbols.bind_line(chain))

    def create_failure_verdict(
        self, chain: Chain, position: int, decision: Decision, context: ProofContext
    ) -> Verdict:
        """Return the verdict for decision, which is not a proof, on the link at position."""
        feedback = explain_failure(chain, position, decision, context, self.symbols)
        return Verdict(
            "wrong" if feedback.is_refuted else "undecided",
            feedback.message,
            to_text(chain, self.symbols),
            feedback.mistake,
        )

    def create_proved_verdict(self, chain: Chain, context: ProofContext, message: str) -> Verdict:
        """Return the verdict for a proved chain: message, followed by any provisos."""
        root = chain.root
        if not root.names and not root.operators & {Operator.SUM, Operator.IMPLICIT_CALL}:
            message = "Proved by exact arithmetic"
        if provisos := context.list_provisos(chain):
            message += f", provided that {format_list(provisos)}"
        return Verdict("correct", f"{message}.", to_text(chain, self.symbols))

    def _iter_failures(
        self, chain: Chain, context: ProofContext
    ) -> Iterator[tuple[Verdict, Decision]]:
        for position in range(len(chain.relations)):
            stated = chain
            if is_identity_required(chain, position) and varies_fitted_line(chain.root):
                stated = chain.map_sides(
                    lambda side: to_trial_line(side, context.vocabulary, chain.setting)
                )
            decision = context.decide_link(stated.links[position], chain.setting)
            if not decision.is_proved:
                yield self.create_failure_verdict(stated, position, decision, context), decision


def extend_context(
    context: ProofContext, vocabulary: Vocabulary | None, suppositions: Sequence[Chain]
) -> ProofContext:
    return context.with_vocabulary(vocabulary or context.vocabulary).with_assumptions(*suppositions)


def select_failure(failures: Iterable[tuple[Verdict, Decision]]) -> Verdict | None:
    """Return the first verdict that is wrong or over budget; otherwise the first, if any."""
    first = None
    for verdict, decision in failures:
        if verdict.status == "wrong" or decision.is_over_budget:
            return verdict
        if first is None:
            first = verdict
    return first


def is_identity_required(chain: Chain, position: int) -> bool:
    """Whether the link evaluates a derivative, where at the minimum a wrong sign would pass."""
    sides = chain.sides[: position + 2]
    if all(side.has_derivative for side in sides):
        return False
    starts_with_derivative = sides[0].has_derivative and ZERO not in sides
    ends_with_derivative = sides[-1].has_derivative and ZERO not in sides[-2:]
    return starts_with_derivative or ends_with_derivative


def add_hats(chain: Chain) -> Chain:
    """Return chain at the least-squares estimates."""
    return chain.map_sides(lambda side: side.substitute_nodes(ESTIMATE_BY_PARAMETER))
