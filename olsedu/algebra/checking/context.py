"""A vocabulary and a set of assumptions, under which a link is proved or refuted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import BudgetExceededError, UndecidedError
from olsedu.algebra.numeric.counterexample import CounterexampleSearch
from olsedu.algebra.numeric.generation import (
    TRIAL_COUNT,
    generate_sample,
    satisfy_assumptions,
    widen_samples,
)
from olsedu.algebra.numeric.sample import BETA_VECTOR_KEY, Sample
from olsedu.algebra.prover.inference import (
    add_assumption,
    choose_adjustable_column,
    prove_block_link,
    prove_link,
)
from olsedu.algebra.prover.normal_form import Normalizer, Unknown
from olsedu.algebra.prover.polynomial import AtomKind, MatrixFactor
from olsedu.algebra.syntax.dimensions import is_matrix_valued, to_quadratic_form
from olsedu.algebra.syntax.expansion import MIXED_SETTINGS_MESSAGE, Expander
from olsedu.algebra.syntax.partition import has_selectors
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.syntax.tree import ZERO, Chain, Expression, Link, Operator, Relation, Setting
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary
from olsedu.notation.convention import Notation

# A link that is undefined on this many samples, and defined on none, counts as never defined.
MIN_UNDEFINED_SAMPLES = 8
# These few trials refute nearly every false link, so they run before the prover does.
INITIAL_EQUATION_TRIALS = 3
INITIAL_INEQUALITY_TRIALS = 8
CONDITIONAL_BLOCKS_MESSAGE = "The checker cannot use what is supposed on the blocks of X."
DEFINITE_MESSAGE = (
    "Between matrices, > and ≥ say that the difference is positive definite or semi-definite. "
    "The checker found no proof of that."
)
NO_PROOF_MESSAGE = "No data set that was tried breaks it, but the checker found no proof."


@dataclass(frozen=True)
class Decision:
    """A link is proved, or has a counterexample, or else is undecided for the stated reason."""

    is_proved: bool = False
    counterexample: Sample | None = None
    undecided_reason: str = ""
    is_over_budget: bool = False
    is_defined: bool = True  # False if it fails only because a side never has a value


@dataclass(frozen=True, eq=False)
class ProofContext:
    vocabulary: Vocabulary = CORE_VOCABULARY
    assumptions: tuple[Chain, ...] = ()

    def with_assumptions(self, *assumptions: Chain) -> ProofContext:
        """Return a context with further assumptions; with none, this one and its caches."""
        return replace(self, assumptions=(*self.assumptions, *assumptions)) if assumptions else self

    def with_vocabulary(self, vocabulary: Vocabulary) -> ProofContext:
        return self if vocabulary is self.vocabulary else replace(self, vocabulary=vocabulary)

    def with_notation(self, notation: Notation) -> ProofContext:
        """Return a context that reads lines in notation, with the same names and assumptions."""
        return self.with_vocabulary(self.vocabulary.with_notation(notation))

    def create_expander(self, setting: Setting) -> Expander:
        return Expander(self.vocabulary, setting)

    @cached_property
    def _expanded_assumptions(self) -> list[Link]:
        return [
            link.map_sides(self.create_expander(chain.setting))
            for chain in self.assumptions
            for link in chain.links
        ]

    @cached_property
    def _normalizer(self) -> Normalizer:
        normalizer = Normalizer()
        with limit_operations():
            for link in self._expanded_assumptions:
                add_assumption(link, normalizer)
        return normalizer

    @cached_property
    def _sample_cache(self) -> dict[int, Sample | None]:
        return {}

    @property
    def unknowns(self) -> list[Unknown]:
        """The quantities that the assumed equations determine."""
        return list(self._normalizer.solutions)

    @property
    def unknown_keys(self) -> list[str]:
        """For each unknown, the key in Sample.variables that is adjusted to set it."""
        return [_get_variable_key(unknown) for unknown in self.unknowns]

    def reset_normalizer(self) -> Normalizer:
        """Return the normalizer with an empty cache, so no cost depends on earlier lines."""
        self._normalizer.clear_cache()
        return self._normalizer

    def iter_samples(self) -> Iterator[Sample]:
        """Yield the test samples on which the assumptions hold."""
        for trial in range(TRIAL_COUNT):
            if trial not in self._sample_cache:
                with limit_operations():
                    sample = generate_sample(
                        trial, self.vocabulary, self._normalizer.indicator_columns
                    )
                    self._sample_cache[trial] = self.solve_unknowns(sample) if sample else None
            if sample := self._sample_cache[trial]:
                yield sample.with_variables({})  # a copy, with an empty cache

    def select_samples(self, count: int) -> Iterator[Sample]:
        """Yield the first count samples of more than two rows, which no line fits trivially."""
        return islice((sample for sample in self.iter_samples() if sample.row_count > 2), count)

    def solve_unknowns(self, sample: Sample) -> Sample | None:
        """Return sample with the unknowns set so that the assumptions hold, or None."""
        return satisfy_assumptions(sample, self._expanded_assumptions, self.unknown_keys)

    def prove_link(self, expanded: Link) -> bool:
        if has_selectors(expanded.difference):
            return prove_block_link(expanded)
        return prove_link(expanded, self.reset_normalizer())

    def decide_link(self, link: Link, setting: Setting) -> Decision:
        """Test link on samples and try to prove it. Neither result is inferred from the other."""
        is_population = setting is Setting.POPULATION
        if any(
            (chain.setting is Setting.POPULATION) != is_population for chain in self.assumptions
        ):
            return Decision(undecided_reason=MIXED_SETTINGS_MESSAGE)
        try:
            expanded = link.map_sides(self.create_expander(setting))
        except UndecidedError as error:
            return Decision(undecided_reason=str(error))
        if form := to_quadratic_form(expanded):
            decision = self._decide_expanded(form)
            return decision if decision.is_proved else Decision(undecided_reason=DEFINITE_MESSAGE)
        return self._decide_expanded(expanded)

    def _decide_expanded(self, link: Link) -> Decision:
        search = CounterexampleSearch(link)
        samples = self.iter_samples()
        if has_selectors(link.difference):
            if self.unknowns or any(chain.root.has_array for chain in self.assumptions):
                return Decision(undecided_reason=CONDITIONAL_BLOCKS_MESSAGE)
            samples = widen_samples(samples)
        trial_count = INITIAL_EQUATION_TRIALS if link.is_equation else INITIAL_INEQUALITY_TRIALS
        if counterexample := search.find_counterexample(islice(samples, trial_count)):
            return Decision(counterexample=counterexample)

        proof = self._try_proof(link)
        # A proof counts only once the link has had a value, which checks matrix dimensions.
        needs_search = not (proof.is_proved and search.has_held)
        if needs_search and (counterexample := search.find_counterexample(samples)):
            return Decision(counterexample=counterexample)
        if proof.is_over_budget or (proof.is_proved and search.has_held):
            return proof
        if search.has_held:
            return Decision(undecided_reason=proof.undecided_reason or NO_PROOF_MESSAGE)
        if len(search.undefined_samples) >= MIN_UNDEFINED_SAMPLES:
            return Decision(counterexample=search.undefined_samples[0], is_defined=False)
        return Decision(
            undecided_reason=proof.undecided_reason or search.undecided_reason or NO_PROOF_MESSAGE
        )

    def _try_proof(self, link: Link) -> Decision:
        try:
            with limit_operations():
                return Decision(is_proved=self.prove_link(link))
        except BudgetExceededError as error:
            return Decision(undecided_reason=str(error), is_over_budget=True)
        except UndecidedError as error:
            return Decision(undecided_reason=str(error))

    def list_provisos(self, chain: Chain) -> list[str]:
        """Return, as text, the conditions for chain to be defined that cannot be proved."""
        conditions = [
            link for node in chain.root.iter_nodes() for link in _iter_domain_conditions(node)
        ]
        expand = self.create_expander(chain.setting)
        symbols = SymbolTable(self.vocabulary.notation).bind_line(chain)
        provisos = ["i ≠ j"] if any(link.assumes_distinct_rows for link in chain.links) else []
        with limit_operations():
            return provisos + [
                to_text(link, symbols)
                for link in dict.fromkeys(conditions)
                if not self._is_guaranteed(link, expand)
            ]

    def _is_guaranteed(self, condition: Link, expand: Expander) -> bool:
        try:
            expanded = condition.map_sides(expand)
            return is_matrix_valued(expanded.left) or self.prove_link(expanded)
        except UndecidedError:
            return False


@lru_cache(maxsize=32)
def create_context(notation: Notation) -> ProofContext:
    """Return the context with no assumptions that reads notation. It is shared, for its caches."""
    return ProofContext().with_notation(notation)


def _get_variable_key(unknown: Unknown) -> str:
    """Return the key in Sample.variables that is adjusted to set unknown."""
    if isinstance(unknown, MatrixFactor):
        return BETA_VECTOR_KEY
    if unknown.kind is AtomKind.NUMBER:
        return unknown.label
    return f"{choose_adjustable_column(unknown)}_i"


def _iter_domain_conditions(node: Expression) -> Iterator[Link]:
    """Yield the conditions on its arguments under which node has a value."""
    match node.operator:
        case Operator.DIVIDE:
            yield Link(node.args[1], Relation.NOT_EQUAL, ZERO)
        case Operator.POWER | Operator.SQRT:
            exponent = Fraction(node.label or "1/2")
            if exponent < 0:
                yield Link(node.args[0], Relation.NOT_EQUAL, ZERO)
            if exponent.denominator == 2:
                yield Link(node.args[0], Relation.GREATER_EQUAL, ZERO)
        case Operator.SAMPLE_CORRELATION | Operator.CORRELATION:
            variance = (
                Operator.VARIANCE
                if node.operator is Operator.CORRELATION
                else Operator.SAMPLE_VARIANCE
            )
            for arg in node.args:
                yield Link(Expression(variance, (arg,), index=node.index), Relation.NOT_EQUAL, ZERO)
