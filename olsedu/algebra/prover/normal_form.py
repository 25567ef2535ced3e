"""The normal form: two expressions are equal for every n if they give the same polynomial.

Write each xᵢ as x̄ + dᵢ, multiply out, and take each sum term by term. Then Σ1 = n and Σdᵢ = 0,
and any other sum, such as Σdᵢ², is an atom. What remains is polynomial algebra.
"""

from fractions import Fraction
from functools import reduce

from olsedu.algebra.budget import consume_budget
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover import matrices
from olsedu.algebra.prover.expectation import ExpectationRules
from olsedu.algebra.prover.matrices import require_scalar
from olsedu.algebra.prover.polynomial import (
    ERROR_COLUMN,
    ROW_COUNT,
    SIGMA,
    Atom,
    AtomKind,
    MatrixFactor,
    Monomial,
    Polynomial,
    add_polynomials,
    create_constant,
    create_power,
    create_term,
    rename_index,
)
from olsedu.algebra.prover.radicals import reduce_fractions, simplify_root
from olsedu.algebra.prover.signs import SignProver
from olsedu.algebra.syntax.tree import Expression, Operator, create_name

type Unknown = Atom | MatrixFactor


class Normalizer:
    """Converts expanded trees to polynomials, under the assumptions that are recorded in it."""

    def __init__(self) -> None:
        self.solutions: dict[Unknown, Polynomial] = {}  # from the assumed equations
        self.indicator_columns: set[str] = set()  # assumed to hold only 0 and 1
        self.signs = SignProver(self._compute_centered_sum)
        self._cache: dict[Expression, Polynomial] = {}

    def __call__(self, node: Expression) -> Polynomial:
        if node not in self._cache:
            consume_budget(1)
            self._cache[node] = self._normalize_node(node)
        return self._cache[node]

    def clear_cache(self) -> None:
        self._cache = {}

    def _normalize_node(self, node: Expression) -> Polynomial:
        args = [self(arg) for arg in node.args]
        match node.operator:
            case Operator.NUMBER:
                return create_constant(Fraction(node.label))
            case Operator.NAME if node.index:
                return self.normalize_entry(node.label, node.index)
            case Operator.NAME:
                return self._resolve_atom(Atom(AtomKind.NUMBER, node.label))
            case Operator.ARRAY if node.label == "I":
                return create_constant(1)  # dimensions are checked on data, so I can be 1
            case Operator.ARRAY:
                factor = MatrixFactor(node.label)
                return self.solutions.get(factor, matrices.create_word(factor))
            case Operator.DATA_VECTOR:
                return matrices.create_word(MatrixFactor(matrices.DATA_PREFIX + node.label))
            case Operator.MATRIX:
                return matrices.create_matrix(list(map(require_scalar, args)), int(node.label))
            case Operator.ADD:
                return add_polynomials(args)
            case Operator.NEGATE:
                return -args[0]
            case Operator.MULTIPLY:
                return reduce(self.multiply_polynomials, args)
            case Operator.DIVIDE:
                return args[0] * matrices.compute_inverse(require_scalar(args[1]))
            case Operator.POWER:
                return self._compute_power(args[0], Fraction(node.label))
            case Operator.SQRT:
                return simplify_root(args[0], self.signs)
            case Operator.TRANSPOSE:
                return matrices.transpose_polynomial(args[0])
            case Operator.DETERMINANT:
                return matrices.compute_determinant(args[0])
            case Operator.TRACE:
                return matrices.compute_trace(args[0], args[1], self._compute_inner_product)
            case Operator.SUM:
                return self._sum_polynomial(args[0], node.index)
        # The only other operator in an expanded tree is ERROR_EXPECTATION.
        rules = ExpectationRules(
            self._resolve_atom(SIGMA) ** 2, self._sum_polynomial, self._compute_inner_product
        )
        return args[0].map_terms(rules.compute_expectation)

    def _resolve_atom(self, atom: Atom) -> Polynomial:
        return self.solutions.get(atom, create_power(atom))

    def normalize_entry(self, column: str, index: str) -> Polynomial:
        """Return xᵢ as x̄ + dᵢ. Errors and indicators have simpler rules uncentred."""
        if column in self.indicator_columns:
            return create_power(Atom(AtomKind.INDICATOR, column, indices=index))
        deviation = create_power(Atom(AtomKind.CELL, column, indices=index))
        if column == ERROR_COLUMN:
            return deviation
        return self._resolve_atom(Atom(AtomKind.MEAN, column)) + deviation

    def multiply_polynomials(self, left: Polynomial, right: Polynomial) -> Polynomial:
        """Return the product, with each of its words reduced."""
        product = left * right
        if not product.has_matrix:
            return product
        return product.map_terms(
            lambda monomial, word: (
                create_term(monomial) * matrices.reduce_word(word, self._compute_inner_product)
            )
        )

    def _compute_inner_product(self, first: str, second: str) -> Polynomial:
        u, v = (
            create_constant(1) if column == "1" else self(create_name(column, "i"))
            for column in (first, second)
        )
        return self._sum_polynomial(u * v)

    def _compute_centered_sum(self, first: str, second: str) -> Polynomial:
        """Return Suv = Σuv − Σu Σv / n for two columns."""
        u, v = self.normalize_entry(first, "i"), self.normalize_entry(second, "i")
        sum_uv, sum_u, sum_v = map(self._sum_polynomial, (u * v, u, v))
        return sum_uv - sum_u * sum_v * create_power(ROW_COUNT, -1)

    def _compute_power(self, base: Polynomial, exponent: Fraction) -> Polynomial:
        if exponent.denominator == 2:
            base = simplify_root(base, self.signs)
        if exponent < 0:
            base = matrices.compute_inverse(base)
        return reduce(
            self.multiply_polynomials, [base] * abs(exponent.numerator), create_constant(1)
        )

    def _sum_polynomial(self, summand: Polynomial, index: str = "i") -> Polynomial:
        require_scalar(summand)
        if any(
            atom.kind is AtomKind.BRACKET and index in atom.indices for atom in summand.list_atoms()
        ):
            summand = reduce_fractions(summand)
        return summand.map_terms(lambda monomial, _: self._sum_monomial(monomial, index))

    def _sum_monomial(self, monomial: Monomial, index: str) -> Polynomial:
        """Return Σ monomial over index, with its constant factors outside the sum."""
        varying = [(atom, k) for atom, k in monomial if index in atom.indices]
        constant = create_term((atom, k) for atom, k in monomial if index not in atom.indices)
        if not varying:
            return constant * create_power(ROW_COUNT)
        deltas = [atom for atom, _ in varying if atom.kind is AtomKind.DELTA]
        others = [(atom, k) for atom, k in varying if atom.kind is not AtomKind.DELTA]
        if len(deltas) == 1 and all(atom.indices == index for atom, _ in others):
            row = deltas[0].indices.replace(index, "")  # the only row that contributes
            return constant * create_term(rename_index(others, row))
        if any(atom.indices != index for atom, _ in varying):
            raise UndecidedError(
                "The checker cannot take apart a root or a fraction with two indices."
            )
        match varying:
            case [(Atom(AtomKind.CELL, column), 1)] if column != ERROR_COLUMN:
                return Polynomial()  # deviations sum to zero
        return constant * self._resolve_atom(Atom(AtomKind.SUM, summand=rename_index(varying, "i")))
