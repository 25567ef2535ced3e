"""Symbolic differentiation of an expanded tree, through sympy."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from olsedu.algebra.budget import MAX_DERIVATIVE_SIZE
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.syntax.dimensions import infer_dimensions
from olsedu.algebra.syntax.names import FREE_MATRICES, FREE_VECTORS
from olsedu.algebra.syntax.tree import (
    ONE,
    ZERO,
    Expression,
    N,
    Operator,
    add_terms,
    create_array,
    create_number,
    create_sum,
    multiply_factors,
)

type SympyExpression = Any  # sympy has no type annotations

AMBIGUOUS_LAYOUT_MESSAGE = "Books differ on the derivative of a column by β. Differentiate by β′."


@lru_cache(maxsize=256)
def compute_derivative(node: Expression, variable: Expression) -> Expression:
    """Return the derivative of node, which must be a scalar, with respect to variable."""
    if variable.label not in node.names:
        return ZERO
    converter = SympyExpressionConverter(variable)
    try:
        function = converter.to_sympy(node)
        if getattr(function, "shape", (1, 1)) != (1, 1):
            raise UndecidedError("The checker can differentiate a single number, but not a matrix.")
        derivative = sympy.diff(function, converter.to_sympy(variable))
    except ValueError, TypeError, AttributeError, NotImplementedError:
        raise UndecidedError("sympy could not differentiate it. Do the sizes agree?") from None
    return converter.from_sympy(derivative)


def compute_jacobian(function: Expression, variable: Expression, is_gradient: bool) -> Expression:
    """Return J = ∂f′/∂β for a vector f. For any constant vector v, the gradient of f′v is Jv."""
    row_count, column_count = infer_dimensions(function)
    if row_count == ONE:
        row, size = function, column_count
    else:
        row, size = function.to_transpose(), row_count
        # Books write ∂f/∂β for a column f as J or as J′, which agree only if J is symmetric.
        is_symmetric = size != N and function.names.isdisjoint(FREE_MATRICES)
        if not (is_symmetric or is_gradient):
            raise UndecidedError(AMBIGUOUS_LAYOUT_MESSAGE)
    v = create_array("row_direction" if size == N else "direction")
    product = compute_derivative(row * v, variable)
    if any(
        node.operator is Operator.TRANSPOSE and v.label in node.names
        for node in product.iter_nodes()
    ):
        raise UndecidedError("The checker differentiates a vector only if it is linear.")
    return product.substitute_nodes({v: create_array("I")})


class SympyExpressionConverter:
    """Converts trees to sympy and back. A subtree that is constant in variable is one symbol."""

    def __init__(self, variable: Expression) -> None:
        self.variable = variable
        self.node_count = 0
        self.symbols: dict[Expression, SympyExpression] = {}
        n, k = sympy.symbols("n k", positive=True, integer=True)
        self.shapes = {"X": (n, k), "y": (n, 1), "beta": (k, 1), "beta_hat": (k, 1)}
        self.shapes |= dict.fromkeys((*FREE_VECTORS, "direction"), (k, 1))
        self.shapes["row_direction"] = (n, 1)
        self.default_shape = (k, k)

    def get_symbol(self, node: Expression) -> SympyExpression:
        name = f"s{len(self.symbols)}"
        if node.operator is Operator.ARRAY:
            shape = self.shapes.get(node.label, self.default_shape)
            return self.symbols.setdefault(node, sympy.MatrixSymbol(name, *shape))
        return self.symbols.setdefault(node, sympy.Symbol(name))

    def to_sympy(self, node: Expression) -> SympyExpression:
        has_variable = self.variable.label in node.names
        if not node.args or not (has_variable or node.has_array):
            return self.get_symbol(node)
        self.node_count += len(node.args)
        if self.node_count > MAX_DERIVATIVE_SIZE:
            raise UndecidedError(
                f"It passes the limit of {MAX_DERIVATIVE_SIZE} symbols in a derivative."
            )
        first, *rest = map(self.to_sympy, node.args)
        match node.operator:
            case Operator.ADD:
                return sum(rest, first)
            case Operator.MULTIPLY:
                return sympy.prod(rest, first)
            case Operator.NEGATE:
                return -first
            case Operator.DIVIDE:
                return first / rest[0]
            case Operator.POWER | Operator.SQRT if not (first.is_Matrix and has_variable):
                return first ** sympy.Rational(node.label or "1/2")
            case Operator.TRANSPOSE:
                return first.T
            case Operator.SUM:
                return sympy.Sum(first, (sympy.Symbol(node.index), 1, self.get_symbol(N)))
        raise UndecidedError("The checker cannot differentiate this.")

    def from_sympy(self, value: SympyExpression) -> Expression:
        for node, symbol in self.symbols.items():
            if value == symbol:
                return node
        match value:
            case sympy.Rational():
                return create_number(value.p) / create_number(value.q)
            case sympy.ZeroMatrix():
                return ZERO
            case sympy.Sum():
                summand = self.from_sympy(value.function)
                for index, *_ in value.limits:
                    summand = create_sum(summand, str(index))
                return summand
            case sympy.Add():
                return add_terms([self.from_sympy(arg) for arg in value.args])
            case sympy.Mul():
                return multiply_factors([self.from_sympy(arg) for arg in value.args])
            case sympy.Pow() | sympy.MatPow() if value.exp.is_Rational and value.exp.q <= 2:
                return self.from_sympy(value.base) ** Fraction(value.exp.p, value.exp.q)
            case sympy.Transpose():
                return self.from_sympy(value.arg).to_transpose()
        raise UndecidedError("The derivative is of a kind that the checker cannot read.")
