"""Proving that a polynomial is positive or nonnegative, by the arguments used by hand."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from math import ceil

from olsedu.algebra.budget import consume_budget
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover.factorization import Factors, compute_reciprocal, factor_polynomial
from olsedu.algebra.prover.matrices import GRAM, transpose_word
from olsedu.algebra.prover.polynomial import (
    ERROR_COLUMN,
    ROW_COUNT,
    SIGMA,
    Atom,
    AtomKind,
    Polynomial,
    add_polynomials,
    clear_denominators,
    create_constant,
    create_power,
    is_zero,
    to_atom,
)
from olsedu.algebra.syntax.names import DATA_COLUMNS, NONZERO_VECTOR
from olsedu.algebra.syntax.tree import Relation

MAX_SEARCH_DEPTH = 6


class Sign(IntEnum):
    """What is proved of a polynomial. A greater value is a stronger claim; UNKNOWN is falsy."""

    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2

    @classmethod
    def from_relation(cls, relation: Relation) -> Sign:
        """Return the sign that an inequality claims for its difference."""
        return cls.POSITIVE if relation.is_strict else cls.NONNEGATIVE


class SignProver:
    """A depth-limited search for a proof of a sign. centered_sum(u, v) must return Suv."""

    def __init__(self, centered_sum: Callable[[str, str], Polynomial]) -> None:
        self.centered_sum = centered_sum
        self.known_signs: dict[Atom, Sign] = {ROW_COUNT: Sign.POSITIVE}
        self.nonzero_atoms: set[Atom] = set()

    def add_assumption(self, difference: Polynomial, relation: Relation) -> None:
        """Assume difference > 0, ≥ 0 or ≠ 0. At most one factor's sign may be unknown."""
        if is_zero(difference) or difference.has_matrix:
            raise UndecidedError("That cannot be assumed.")
        constant, factors = factor_polynomial(difference)
        if relation.is_strict:
            self.nonzero_atoms |= {to_atom(factor) for factor, _ in factors}
        if relation is Relation.NOT_EQUAL:
            return
        unknown_factors = []
        for factor, k in factors:
            if self.prove_sign(-factor) is Sign.POSITIVE:
                constant *= (-1) ** int(k)
            elif self.prove_sign(factor) is not Sign.POSITIVE:
                unknown_factors.append((factor, k))
        if len(unknown_factors) > 1 or any(k % 2 != 1 for _, k in unknown_factors):
            raise UndecidedError("Assume the sign of one thing at a time.")
        for factor, _ in unknown_factors:
            self.known_signs[to_atom(factor if constant > 0 else -factor)] = Sign.from_relation(
                relation
            )

    def is_nonzero(self, polynomial: Polynomial) -> bool:
        """Whether polynomial is provably nonzero wherever it is defined."""
        if is_zero(polynomial):
            return False
        _, factors = factor_polynomial(polynomial)
        return all(
            k < 0
            or to_atom(factor) in self.nonzero_atoms
            or Sign.POSITIVE in (self.prove_sign(factor), self.prove_sign(-factor))
            for factor, k in factors
        )

    def prove_sign(
        self, polynomial: Polynomial, depth: int = 2, target: Sign = Sign.POSITIVE
    ) -> Sign:
        """Return the strongest sign provable within depth. The search stops on reaching target."""
        if polynomial.has_matrix:
            return Sign.UNKNOWN
        strongest = Sign.UNKNOWN
        for sign in self._try_strategies(polynomial, depth, target):
            strongest = max(strongest, sign)
            if strongest >= target:
                break
        return strongest

    def _try_strategies(self, polynomial: Polynomial, depth: int, target: Sign) -> Iterator[Sign]:
        """Yield the sign that each strategy proves, cheapest first."""
        consume_budget(10 + len(polynomial.terms))
        yield self._prove_termwise(polynomial)
        if not polynomial or depth == 0:
            return
        numerator, denominator = clear_denominators(polynomial)
        if denominator:  # multiply by it, or by its square where its sign is unknown
            for atom, k in denominator:
                if not self._prove_power(atom, k):
                    numerator *= create_power(atom)
            yield self.prove_sign(numerator, 0 if depth == 1 else depth, target)
            return
        yield self.known_signs.get(to_atom(polynomial), Sign.UNKNOWN)

        depth -= 1
        expansions = {atom: polynomial.collect_powers(atom) for atom in polynomial.list_atoms()}
        for atom, coefficients in expansions.items():
            if any(k % 1 for k in coefficients):
                yield from self._try_squaring(atom, coefficients, depth, target)
                return
        decomposed = self._apply_cauchy_schwarz(polynomial)
        if decomposed.terms != polynomial.terms:
            yield self.prove_sign(decomposed, depth, target)
        for bound in _apply_samuelson(polynomial):
            yield self.prove_sign(bound, depth, target)
        constant, factors = factor_polynomial(polynomial)
        if abs(constant) != 1 or [k for _, k in factors] != [1]:
            yield self._prove_product(constant > 0, factors, depth, target)
        for coefficients in expansions.values():
            if max(coefficients) == 2:
                yield self._prove_quadratic(coefficients, depth, target)
        if ROW_COUNT in expansions:  # a column that is not constant has at least two rows
            row_count = create_constant(2) + create_power(Atom(AtomKind.SLACK, "n"))
            yield self.prove_sign(polynomial.substitute_atom(ROW_COUNT, row_count), depth, target)

    def _prove_termwise(self, polynomial: Polynomial) -> Sign:
        signs = []
        for (monomial, _), coefficient in polynomial.terms.items():
            sign = min((self._prove_power(*power) for power in monomial), default=Sign.POSITIVE)
            signs.append(sign if coefficient > 0 else Sign.UNKNOWN)
        return max(signs, default=Sign.NONNEGATIVE) if all(signs) else Sign.UNKNOWN

    def _prove_power(self, atom: Atom, exponent: float) -> Sign:
        sign = self._prove_atom(atom)
        if not sign and exponent % 2 == 1:
            return Sign.UNKNOWN
        is_nonzero = exponent < 0 or atom in self.nonzero_atoms
        return Sign.POSITIVE if is_nonzero else max(sign, Sign.NONNEGATIVE)

    def _prove_atom(self, atom: Atom) -> Sign:
        if atom in self.known_signs:
            return self.known_signs[atom]
        match atom.kind:
            case AtomKind.BRACKET:
                return self.prove_sign(Polynomial(atom.terms), depth=1)
            case AtomKind.SUM:
                if any(atom == _create_sum_of_squares(column) for column in DATA_COLUMNS):
                    return Sign.POSITIVE
                return min(Sign.NONNEGATIVE, *(self._prove_power(*power) for power in atom.summand))
            case AtomKind.DOT if atom.word == transpose_word(atom.word):  # u′u, u′X′Xu, u′(X′X)⁻¹u
                first, *middle, _ = (factor.label for factor in atom.word)
                is_definite = first == NONZERO_VECTOR.label and set(middle) <= {GRAM.label}
                return Sign.POSITIVE if is_definite else Sign.NONNEGATIVE
            case AtomKind.SLACK | AtomKind.INDICATOR:
                return Sign.NONNEGATIVE
        return Sign.NONNEGATIVE if atom == SIGMA else Sign.UNKNOWN

    def _prove_product(self, is_positive: bool, factors: Factors, depth: int, target: Sign) -> Sign:
        """is_positive is the sign of the constant that multiplies the factors."""
        weakest = Sign.POSITIVE
        for factor, k in factors:
            is_odd_power = k % 2 == 1
            sign = self.prove_sign(factor, depth, target)
            if not sign:
                sign = self.prove_sign(-factor, depth, target)
                if is_odd_power:
                    if not sign:
                        return Sign.UNKNOWN
                    is_positive = not is_positive
            weakest = min(weakest, max(sign, Sign.NONNEGATIVE))
        return weakest if is_positive else Sign.UNKNOWN

    def _prove_quadratic(
        self, coefficients: dict[float, Polynomial], depth: int, target: Sign
    ) -> Sign:
        """Complete the square: 4a(au² + bu + c) = (2au + b)² + 4ac − b²."""
        c, b, a = (coefficients.get(k, Polynomial()) for k in range(3))
        leading_sign = self.prove_sign(a, depth)
        if leading_sign is Sign.POSITIVE or (leading_sign and self.prove_sign(c, depth, target)):
            return min(
                leading_sign, self.prove_sign(create_constant(4) * a * c - b * b, depth, target)
            )
        return Sign.UNKNOWN

    def _try_squaring(
        self, w: Atom, coefficients: dict[float, Polynomial], depth: int, target: Sign
    ) -> Iterator[Sign]:
        """u + v√w is nonnegative if the part with the greater square is, or if both parts are."""
        u = add_polynomials(c * create_power(w, k) for k, c in coefficients.items() if k % 1 == 0)
        v = add_polynomials(
            c * create_power(w, ceil(k) - 1) for k, c in coefficients.items() if k % 1
        )
        difference = u * u - v * v * create_power(w)
        for part, margin in ((u, difference), (v, -difference)):
            if self.prove_sign(part, depth, Sign.NONNEGATIVE):
                yield self.prove_sign(margin, depth, target)
        if self.prove_sign(v, depth, Sign.NONNEGATIVE):
            yield self.prove_sign(u, depth, target)

    def _apply_cauchy_schwarz(self, polynomial: Polynomial) -> Polynomial:
        """Replace Syy by Sxy² / Sxx plus a nonnegative slack, the sum of squared residuals."""
        sxx = self.centered_sum("x", "x")
        for atom in polynomial.list_atoms():
            if atom.kind is not AtomKind.SUM or not sxx:
                continue
            column = atom.summand[0][0].label
            if column not in ("x", ERROR_COLUMN) and atom == _create_sum_of_squares(column):
                explained = self.centered_sum("x", column) ** 2 * compute_reciprocal(sxx)
                slack = create_power(Atom(AtomKind.SLACK, column))
                polynomial = polynomial.substitute_atom(atom, explained + slack)
        return polynomial


def _apply_samuelson(polynomial: Polynomial) -> Iterator[Polynomial]:
    """Replace Sxx by n dᵢ² / (n − 1) plus a slack. The other deviations sum to −dᵢ."""
    atoms = polynomial.list_atoms()
    for atom in atoms:
        is_deviation = atom.kind is AtomKind.CELL and atom.label != ERROR_COLUMN
        if is_deviation and _create_sum_of_squares(atom.label) in atoms:
            n = create_power(ROW_COUNT)
            least = n * create_power(atom, 2) * compute_reciprocal(n - create_constant(1))
            slack = create_power(Atom(AtomKind.SLACK, f"{atom.label} beside row {atom.indices}"))
            yield polynomial.substitute_atom(_create_sum_of_squares(atom.label), least + slack)


def _create_sum_of_squares(column: str) -> Atom:
    return Atom(AtomKind.SUM, summand=((Atom(AtomKind.CELL, column, indices="i"), 2),))
