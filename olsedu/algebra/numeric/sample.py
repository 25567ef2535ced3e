"""A data set, and the evaluation of expanded trees on it."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from math import inf, isqrt

import numpy as np

from olsedu.algebra.budget import consume_budget
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.numeric import values
from olsedu.algebra.numeric.values import Value, create_scalar
from olsedu.algebra.syntax.model import HIGHER_MOMENTS_MESSAGE, compute_error_degree
from olsedu.algebra.syntax.names import (
    COEFFICIENT_COUNT,
    FREE_MATRICES,
    FREE_VECTORS,
    SELECTOR_LABELS,
)
from olsedu.algebra.syntax.tree import INDICES, ZERO, Expression, Link, Operator, Relation

BETA_VECTOR_KEY = "vector beta"
# The signs of a link's difference for which the link is true.
SATISFYING_SIGNS = {
    Relation.EQUAL: {0},
    Relation.NOT_EQUAL: {-1, 1},
    Relation.LESS: {1},
    Relation.GREATER: {1},
    Relation.LESS_EQUAL: {0, 1},
    Relation.GREATER_EQUAL: {0, 1},
}


@dataclass(frozen=True, eq=False)
class Sample:
    """A value for every variable: the columns, the free numbers and the free matrices."""

    row_count: int
    variables: dict[str, list[Fraction]]  # keys: "x_i", "alpha", "vector beta", "matrix A"
    predictors: tuple[str, ...] = ("x",)  # the columns of X, after its column of ones
    _cache: dict[Expression, Value] = field(default_factory=dict, init=False)

    def with_variables(self, changes: dict[str, list[Fraction]]) -> Sample:
        """Return a copy with changes applied and an empty cache."""
        return replace(self, variables=self.variables | changes)

    def get_array(self, key: str) -> Value:
        return np.array(self.variables[key], object)

    def find_violations(self, link: Link) -> list[int]:
        """Return the flat positions at which link is certainly false."""
        signs = map(values.compute_sign, self.evaluate_node(link.difference).flat)
        allowed = {*SATISFYING_SIGNS[link.relation], None}
        positions = [position for position, sign in enumerate(signs) if sign not in allowed]
        if positions and link.assumes_distinct_rows:
            shape = self.evaluate_node(link.difference).shape
            return [position for position in positions if _has_distinct_rows(position, shape)]
        return positions

    def satisfies_link(self, link: Link) -> bool:
        """Whether link is certainly true at every position."""
        signs = map(values.compute_sign, self.evaluate_node(link.difference).flat)
        return all(sign in SATISFYING_SIGNS[link.relation] for sign in signs)

    def evaluate_node(self, node: Expression) -> Value:
        if node not in self._cache:
            self._cache[node] = self._compute_value(node)
        return self._cache[node]

    def _compute_value(self, node: Expression) -> Value:
        if node.operator is Operator.ERROR_EXPECTATION:
            return self._compute_expectation(node.args[0])
        args = [self.evaluate_node(arg) for arg in node.args]
        match node.operator:
            case Operator.NUMBER:
                return values.LITERAL_ZERO if node == ZERO else create_scalar(Fraction(node.label))
            case Operator.NAME if node.index:
                shape = [self.row_count if index == node.index else 1 for index in INDICES]
                return self.get_array(f"{node.label}_i").reshape(shape)
            case Operator.NAME if node.label == "n":
                return create_scalar(Fraction(self.row_count))
            case Operator.NAME if node == COEFFICIENT_COUNT:
                return create_scalar(Fraction(1 + len(self.predictors)))
            case Operator.NAME:
                return create_scalar(self.variables[node.label][0])
            case Operator.ARRAY | Operator.DATA_VECTOR:
                return self._build_matrix(node.label)
            case Operator.MATRIX:
                entries = [values.extract_scalar(arg) for arg in args]
                return np.array(entries, object).reshape(-1, int(node.label))
            case Operator.ADD:
                return reduce(values.add_values, args)
            case Operator.NEGATE:
                return values.negate_value(args[0])
            case Operator.MULTIPLY:
                return reduce(values.multiply_values, args)
            case Operator.DIVIDE:
                divisor = values.require_elementwise(args[1], "divides by")
                return values.multiply_values(args[0], values.compute_power(divisor, Fraction(-1)))
            case Operator.POWER | Operator.SQRT:
                return values.compute_power(args[0], Fraction(node.label or "1/2"))
            case Operator.TRANSPOSE:
                return args[0].T if args[0].ndim == values.MATRIX_NDIM else args[0]
            case Operator.DETERMINANT:
                return values.compute_determinant(args[0])
            case Operator.TRACE:
                return values.compute_trace(*args)
        # The only other operator in an expanded tree is SUM.
        return values.sum_rows(args[0], INDICES.index(node.index), self.row_count)

    def _build_matrix(self, label: str) -> Value:
        ones = np.full(self.row_count, Fraction(1), object)
        match label:
            case "I":
                return values.create_identity()
            case "1":
                return ones.reshape(-1, 1)
            case "X":
                return np.column_stack(
                    [ones, *(self.get_array(f"{column}_i") for column in self.predictors)]
                )
            case _ if label in SELECTOR_LABELS:
                identity: Value = np.identity(1 + len(self.predictors), object) * Fraction(1)
                return np.array_split(identity, 2, axis=1)[SELECTOR_LABELS.index(label)]
            case _ if label in FREE_MATRICES:
                entries = self.get_array(f"matrix {label}")
                return entries.reshape(-1, isqrt(len(entries)))
        is_coefficients = label == "beta" or label in FREE_VECTORS
        return self.get_array(f"vector {label}" if is_coefficients else f"{label}_i").reshape(-1, 1)

    def _compute_expectation(self, operand: Expression) -> Value:
        """Average operand over equally likely patterns of errors ±σ, with uncorrelated rows."""
        if not operand.is_random:
            return self.evaluate_node(operand)
        if 2 < compute_error_degree(operand) < inf:  # it would depend on the errors' distribution
            raise UndecidedError(HIGHER_MOMENTS_MESSAGE)
        pattern_count = 2 ** self.row_count.bit_length()
        (sigma,) = self.variables["sigma"]
        consume_budget(pattern_count * self.row_count // 8)
        results = []
        for pattern in range(pattern_count):  # the rows of a Hadamard matrix
            errors = [
                sigma * (-1) ** (pattern & row).bit_count() for row in range(1, self.row_count + 1)
            ]
            outcome = self.with_variables({"epsilon_i": errors})
            outcome._cache.update(self._get_nonrandom_values())
            results.append(outcome.evaluate_node(operand))
            self._cache.update(outcome._get_nonrandom_values())
        total = reduce(values.add_values, results)
        return values.multiply_values(total, create_scalar(Fraction(1, pattern_count)))

    def _get_nonrandom_values(self) -> dict[Expression, Value]:
        return {node: value for node, value in self._cache.items() if not node.is_random}


def _has_distinct_rows(position: int, shape: tuple[int, ...]) -> bool:
    """Whether the free indices all differ at a flat position."""
    axes = zip(np.unravel_index(position, shape), shape, strict=True)
    rows = [row for row, size in axes if size > 1]
    return len(set(rows)) == len(rows)
