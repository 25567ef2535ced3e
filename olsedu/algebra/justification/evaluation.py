"""The value of an expression at one data set, with an error term for each move inside it."""

from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from operator import add, mul

import numpy as np

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.dual import (
    COLUMN_AXIS,
    INDEX_AXES,
    OUTCOME_AXIS,
    ROW_AXIS,
    TOLERANCE,
    Dual,
    Floats,
    collapse_axes,
    compute_key,
    create_dual,
    draw_weights,
    is_negligible,
    transpose_array,
)
from olsedu.algebra.justification.moves import ErrorTerm, Move
from olsedu.algebra.justification.variables import Variables
from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.expansion import Expander
from olsedu.algebra.syntax.model import build_model_mean
from olsedu.algebra.syntax.names import DATA_COLUMNS
from olsedu.algebra.syntax.tree import Expression, N, Operator, Setting, create_name, create_sum
from olsedu.algebra.syntax.vocabulary import Vocabulary

# Writing out any other name or operator is only a change of spelling.
MOVE_BY_NAME = {
    "alpha_hat": Move.INTERCEPT,
    "beta_hat": Move.SLOPE,
    "beta_hat_2": Move.SLOPE,
    "rho": Move.CORRELATION,
    "R2": Move.R_SQUARED,
}
MOVE_BY_OPERATOR = {
    Operator.SAMPLE_VARIANCE: Move.SAMPLE_MOMENT,
    Operator.SAMPLE_COVARIANCE: Move.SAMPLE_MOMENT,
    Operator.SAMPLE_CORRELATION: Move.CORRELATION,
    Operator.CORRELATION: Move.CORRELATION,
    Operator.Z_SCORE: Move.Z_SCORE,
}
SAMPLE_CORRELATION = Expression(
    Operator.SAMPLE_CORRELATION, (create_name("x", "i"), create_name("y", "i")), index="i"
)
MAX_MATRIX_SIZE = 4  # of an inverse or a determinant
NO_VALUE_MESSAGE = "The check of steps has no rule for this line."


class Evaluator:
    """Evaluates the trees of one setting. Expressions of equal value share an error term."""

    def __init__(self, variables: Variables, vocabulary: Vocabulary, setting: Setting) -> None:
        self.variables = variables
        self.vocabulary = vocabulary
        self.setting = setting
        self.cache: dict[Expression, Dual] = {}
        self._expand = Expander(vocabulary, setting)

    def __call__(self, node: Expression) -> Dual:
        if node not in self.cache:
            self.cache[node] = self._evaluate_node(node)
        return self.cache[node]

    def _evaluate_node(self, node: Expression) -> Dual:
        match node.operator:
            case Operator.NUMBER:
                return create_dual(float(Fraction(node.label)))
            case Operator.NAME:
                return self._evaluate_name(node)
            case Operator.ARRAY | Operator.DATA_VECTOR:
                return self._evaluate_array(node)
            case Operator.MATRIX:
                return self._evaluate_literal(node)
            case Operator.ADD:
                return reduce(add, map(self, node.args))
            case Operator.NEGATE:
                return -self(node.args[0])
            case Operator.MULTIPLY:
                return reduce(mul, map(self._evaluate_factor, node.args))
            case Operator.DIVIDE:
                return self(node.args[0]) * self(node.args[1]).compute_power(-1)
            case Operator.SQRT:
                return self(node.args[0]).compute_power(0.5)
            case Operator.POWER if node.args[0].operator is not Operator.NORM:
                return self._evaluate_power(node)
            case Operator.TRANSPOSE:
                transpose = self._evaluate_factor(node.args[0]).map_linear(transpose_array)
                return self._add_error(transpose, Move.TRANSPOSE)
            case Operator.DETERMINANT:
                return _require_small(self(node.args[0])).compute_determinant()
            case Operator.TRACE:
                return self._evaluate_trace(node)
            case Operator.SUM | Operator.MEAN:
                return self._evaluate_sum(node)
            case Operator.EXPECTATION | Operator.ERROR_EXPECTATION:
                return self._evaluate_expectation(node)
            case Operator.DERIVATIVE:
                return self._evaluate_derivative(node)
            case Operator.ESTIMATED_COVARIANCE:
                return self._add_error(self(self._expand(node)), Move.STANDARD_ERROR)
        definition = expand_once(node, self.vocabulary, self.setting)
        if definition is None:
            raise UndecidedError(NO_VALUE_MESSAGE)
        if node.operator not in MOVE_BY_OPERATOR:
            return self(definition)
        # The arguments identify it, since cor(y, ŷ) and r may be equal in value.
        key = frozenset(self._compute_value_key(self(arg)) for arg in node.args)
        return self._add_error(self(definition), MOVE_BY_OPERATOR[node.operator], key)

    def _evaluate_name(self, node: Expression) -> Dual:
        if node.index not in ("", "i"):
            column = self(create_name(node.label, "i"))
            axes = INDEX_AXES["i"], INDEX_AXES[node.index]
            return column.map_linear(lambda array: array.swapaxes(*axes))
        if node.label == "r" and not node.index:
            return self(SAMPLE_CORRELATION)
        if definition := expand_once(node, self.vocabulary, self.setting):
            is_given_column = bool(node.index) and node in self.vocabulary.definitions
            is_weight = bool(node.index) and node.label in ("k_", "w_")
            move = Move.GIVEN_COLUMN if is_given_column or is_weight else None
            return self._add_error(self(definition), MOVE_BY_NAME.get(node.label, move))
        if node.index and node.label.lower() in DATA_COLUMNS:
            return self.variables.get_column(node.label.lower())
        if node.label == "epsilon" and self.setting is not Setting.POPULATION:
            return self(create_name("y", "i") - build_model_mean(self.setting, "i"))
        if node.label == "n":
            return create_dual(self.variables.row_count)
        if (meaning := self._expand(node)) != node:
            return self(meaning)
        if node.index:
            return self.variables.get_column(node.label)
        return self.variables.get_number(node.label)

    def _evaluate_array(self, node: Expression) -> Dual:
        if definition := expand_once(node, self.vocabulary, self.setting):
            return self._add_error(self(definition), MOVE_BY_NAME.get(node.label))
        if node.label == "beta" and self.setting.is_design:
            return self(self._expand(node))
        array = self.variables.get_array(node.label, self.setting.has_two_predictors)
        return self._add_error(array, Move.WRITE_ENTRIES if node.label in ("X", "y") else None)

    def _evaluate_literal(self, node: Expression) -> Dual:
        column_count = int(node.label)
        shape = len(node.args) // column_count, column_count
        units = np.eye(len(node.args)).reshape(-1, 1, 1, 1, 1, *shape)
        return reduce(
            add, (self(arg) * Dual(unit) for arg, unit in zip(node.args, units, strict=True))
        )

    def _evaluate_factor(self, node: Expression) -> Dual:
        """Evaluate a factor of a product. A sum of matrices there is a bracket to multiply out."""
        value = self(node)
        if not value.is_matrix:
            return value
        if node.operator is Operator.ARRAY and node.label != "epsilon":
            node = expand_once(node, self.vocabulary, self.setting) or node
        return self._add_error(value, Move.MULTIPLY_OUT if node.operator is Operator.ADD else None)

    def _evaluate_power(self, node: Expression) -> Dual:
        base, exponent = self._evaluate_factor(node.args[0]), Fraction(node.label)
        if not base.is_matrix:
            return base.compute_power(float(exponent))
        if exponent < 0:
            base = self._invert_matrix(base)
        return reduce(mul, [base] * abs(int(exponent)), create_dual(1))

    def _invert_matrix(self, matrix: Dual) -> Dual:
        """The error in a symmetric inverse is symmetric, so that transposing it is no move."""
        inverse = _require_small(matrix).compute_inverse()
        error = self._add_error(inverse, Move.INVERT) + -inverse
        if is_negligible(inverse.value - transpose_array(inverse.value)):
            error += error.map_linear(transpose_array)
        return inverse + error

    def _evaluate_trace(self, node: Expression) -> Dual:
        matrix = self(node.args[0])
        if matrix.is_matrix:
            return self._add_error(
                matrix.compute_trace(), Move.TRACE, self._compute_value_key(matrix)
            )
        row_count = node.args[1] if len(node.args) > 1 else self._expand(node).args[1]
        return matrix * self(row_count)

    def _evaluate_sum(self, node: Expression) -> Dual:
        axis, row_count = INDEX_AXES[node.index], self.variables.row_count
        summand = self(node.args[0]) * create_dual([1] * row_count, axis)
        total = summand.map_linear(lambda array: array.sum(axis, keepdims=True))
        if not self._is_plain_product(summand):
            is_population = self.setting is Setting.POPULATION
            move = Move.SPLIT_EXPECTATION if is_population else Move.SPLIT_SUM
            total = self._add_linearity_error(total, summand, axis, move)
        if node.operator is Operator.SUM:
            return total
        mean = total * create_dual(1 / row_count)
        if node.args[0].args:  # mean(xy) is only a spelling of Σxy / n
            return mean
        return self._add_linearity_error(mean, summand, axis, Move.MEAN)

    def _evaluate_expectation(self, node: Expression) -> Dual:
        if self.setting is Setting.POPULATION:  # a table of equally likely cases
            return self(create_sum(node.args[0]) / N)
        if not self.variables.is_random:
            raise UndecidedError(NO_VALUE_MESSAGE)
        outcomes = create_dual([1] * (self.variables.row_count + 1), OUTCOME_AXIS)
        operand = self(node.args[0]) * outcomes
        mean = operand.map_linear(lambda array: array.mean(OUTCOME_AXIS, keepdims=True))
        return self._add_linearity_error(mean, operand, OUTCOME_AXIS, Move.SPLIT_EXPECTATION)

    def _evaluate_derivative(self, node: Expression) -> Dual:
        variable, operand = node.args
        key = variable.names, self._compute_value_key(self(operand))
        return self._add_error(self(self._expand(node)), Move.DIFFERENTIATE, key)

    def _add_error(self, dual: Dual, move: Move | None, key: object = None) -> Dual:
        """Add the error term of move. key identifies it, and defaults to the value of dual."""
        if move is None or not self.variables.has_derivatives:
            return dual
        if move in (Move.TRANSPOSE, Move.WRITE_ENTRIES) and not dual.is_matrix:
            return dual
        shape = collapse_axes(dual.value).shape
        term = ErrorTerm(move, (key or self._compute_value_key(dual), shape), dual.has_unknown)
        return dual.add_error(term, shape)

    def _add_linearity_error(self, total: Dual, operand: Dual, axis: int, move: Move) -> Dual:
        """Add the error of a sum along axis. It scales with the operand, so Σcu = cΣu is free."""
        if not self.variables.has_derivatives or is_negligible(operand.value):
            return total
        pattern, scale = _normalize_along(operand.value, axis)
        key = compute_key(pattern)
        if move is Move.SPLIT_SUM and key in self._deviation_product_keys:
            move = Move.EXPAND_DEVIATIONS
        shape = pattern.sum(axis, keepdims=True).shape
        # A factor that is the same in every row, as β is in Σβxᵢ, is outside the sum in effect.
        has_unknown = any(
            term.move is None and not _is_multiple(derivative, operand.value, axis)
            for term, derivative in operand.derivatives.items()
        )
        return total.add_error(ErrorTerm(move, (key, shape), has_unknown), shape, scale)

    def _is_plain_product(self, summand: Dual) -> bool:
        """Whether summand is a multiple of xᵢ, xᵢyᵢ or the like, whose sum cannot be split."""
        if not self.variables.has_derivatives:
            return True
        pattern, _ = _normalize_along(summand.value, INDEX_AXES["i"])
        return compute_key(pattern) in self._plain_product_keys

    @cached_property
    def _plain_product_keys(self) -> set[float]:
        columns = [self.variables.get_column(label).value for label in DATA_COLUMNS]
        return _collect_product_keys(columns) | {_compute_column_key(each) for each in columns}

    @cached_property
    def _deviation_product_keys(self) -> set[float]:
        columns = [self.variables.get_column(label).value for label in DATA_COLUMNS]
        return _collect_product_keys(
            [column - column.mean(INDEX_AXES["i"], keepdims=True) for column in columns]
        )

    @staticmethod
    def _compute_value_key(dual: Dual) -> tuple[float, ...]:
        value = collapse_axes(dual.value)
        return compute_key(value), *value.shape


def _require_small(matrix: Dual) -> Dual:
    row_count, column_count = matrix.value.shape[ROW_AXIS], matrix.value.shape[COLUMN_AXIS]
    if row_count != column_count or row_count > MAX_MATRIX_SIZE:
        raise UndecidedError(NO_VALUE_MESSAGE)
    return matrix


def _normalize_along(array: Floats, axis: int) -> tuple[Floats, Floats]:
    """Return array as a pattern times a scale that is constant along axis."""
    # With the weights of compute_key, every pattern would get the same key.
    weights = create_dual(draw_weights(array.shape[axis]) ** 3, axis).value
    scale = (array * weights).sum(axis, keepdims=True)
    pattern = array / np.where(np.abs(scale) < TOLERANCE, np.inf, scale)
    collapsed = collapse_axes(pattern)
    return collapsed, scale


def _is_multiple(array: Floats, other: Floats, axis: int) -> bool:
    """Whether array is other times a factor that is constant along axis."""
    cross = array * other.take([0], axis) - other * array.take([0], axis)
    return is_negligible(cross)


def _compute_column_key(column: Floats) -> float:
    pattern, _ = _normalize_along(column, INDEX_AXES["i"])
    return compute_key(pattern)


def _collect_product_keys(columns: list[Floats]) -> set[float]:
    return {_compute_column_key(u * v) for u, v in combinations_with_replacement(columns, 2)}
