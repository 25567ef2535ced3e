"""One data set at which claims are evaluated and differentiated."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.justification.dual import (
    TOLERANCE,
    Dual,
    Floats,
    collapse_axes,
    compute_key,
    is_negligible,
)
from olsedu.algebra.justification.evaluation import NO_VALUE_MESSAGE, Evaluator
from olsedu.algebra.justification.moves import ErrorTerm
from olsedu.algebra.justification.variables import Variables
from olsedu.algebra.numeric.sample import SATISFYING_SIGNS
from olsedu.algebra.syntax.tree import Chain, Expression, Link, Relation, Setting
from olsedu.algebra.syntax.vocabulary import Vocabulary

MAX_CACHED_NODES = 50_000  # since a whole class's scripts share one point

# For each error term, a row for each entry of an equation and a column for each component.
type Gradient = dict[ErrorTerm, Floats]


class Claim(NamedTuple):
    """One equation or inequality, with what its letters denote."""

    link: Link
    setting: Setting

    def to_chain(self) -> Chain:
        return Chain(self.link.sides, (self.link.relation,), self.setting)


def create_equation(left: Expression, right: Expression, setting: Setting) -> Claim:
    return Claim(Link(left, Relation.EQUAL, right), setting)


class Point:
    """overrides gives some expressions the value of others, as a false line says that they have."""

    def __init__(
        self,
        variables: Variables,
        vocabulary: Vocabulary,
        overrides: Mapping[Expression, Dual] | None = None,
    ) -> None:
        self.variables = variables
        self.vocabulary = vocabulary
        self._overrides = overrides or {}
        self._clear_caches()

    def evaluate_node(self, node: Expression, setting: Setting) -> Dual:
        """Return the value of node. Raise UndecidedError if it has none."""
        if setting not in self._evaluators:
            self._evaluators[setting] = Evaluator(self.variables, self.vocabulary, setting)
            self._evaluators[setting].cache.update(self._overrides)
        evaluate = self._evaluators[setting]
        if node in evaluate.cache:
            return evaluate.cache[node]
        if len(evaluate.cache) > MAX_CACHED_NODES:
            self._clear_caches()
        try:
            with np.errstate(all="ignore"):
                return evaluate(node)
        except (ValueError, OverflowError, UnreadableError) as error:  # such as unequal shapes
            raise UndecidedError(NO_VALUE_MESSAGE) from error

    def satisfies_claim(self, claim: Claim) -> bool:
        if claim not in self._truth_values:
            try:
                difference = self._evaluate_difference(claim).value
            except UndecidedError:
                difference = np.array(np.nan)
            signs = np.where(np.abs(difference) < TOLERANCE, 0, np.sign(difference))
            self._truth_values[claim] = set(signs.flat) <= SATISFYING_SIGNS[claim.link.relation]
        return self._truth_values[claim]

    def get_gradient(self, claim: Claim) -> Gradient:
        """Return the gradient of the difference of claim's sides, without its zero parts."""
        if claim not in self._gradients:
            derivatives = self._evaluate_difference(claim).derivatives
            if not all(np.isfinite(derivative).all() for derivative in derivatives.values()):
                raise UndecidedError(NO_VALUE_MESSAGE)
            self._gradients[claim] = {
                term: derivative.reshape(len(derivative), -1).T
                for term, derivative in derivatives.items()
                if not is_negligible(derivative)
            }
        return self._gradients[claim]

    def get_direction_key(self, claim: Claim) -> Hashable:
        """Return a key that is equal for multiples of one equation; empty if no move proves it."""
        if claim not in self._direction_keys:
            blocks = {
                term: each for term, each in self.get_gradient(claim).items() if not term.is_free
            }
            scale = max((np.abs(block).max() for block in blocks.values()), default=1)
            self._direction_keys[claim] = max(
                (
                    frozenset((term, compute_key(block / factor)) for term, block in blocks.items())
                    for factor in (scale, -scale)
                ),
                key=lambda key: sorted(number for _, number in key),
            )
        return self._direction_keys[claim]

    def get_value_key(self, side: Expression, setting: Setting) -> float:
        """Return a key that is equal for expressions of equal value."""
        value = self.evaluate_node(side, setting).value
        return 0.0 if is_negligible(value) else compute_key(collapse_axes(value))

    def get_side_key(self, side: Expression, setting: Setting) -> Hashable:
        """Return a key that is equal for expressions that plain algebra turns into each other."""
        if (side, setting) not in self._side_keys:
            dual = self.evaluate_node(side, setting)
            value = self.get_value_key(side, setting)
            self._side_keys[side, setting] = (
                value,
                frozenset(
                    (term, compute_key(derivative))
                    for term, derivative in dual.derivatives.items()
                    if not is_negligible(derivative)
                ),
            )
        return self._side_keys[side, setting]

    def _evaluate_difference(self, claim: Claim) -> Dual:
        difference = self.evaluate_node(claim.link.difference, claim.setting)
        if claim.link.assumes_distinct_rows:
            row_count = self.variables.row_count
            is_distinct = 1 - np.eye(row_count).reshape(1, row_count, row_count, 1, 1, 1)
            return difference * Dual(is_distinct)
        return difference

    def _clear_caches(self) -> None:
        self._evaluators: dict[Setting, Evaluator] = {}
        self._truth_values: dict[Claim, bool] = {}
        self._gradients: dict[Claim, Gradient] = {}
        self._direction_keys: dict[Claim, Hashable] = {}
        self._side_keys: dict[tuple[Expression, Setting], Hashable] = {}
