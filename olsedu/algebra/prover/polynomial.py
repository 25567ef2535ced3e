"""Polynomials with exact coefficients, whose exponents may be negative or halves.

A root or a reciprocal of a sum is a power of a bracket atom, which is expanded as soon as its
exponent reaches 1. Matrices do not commute, so each term keeps them in order, in a word.
"""

from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from fractions import Fraction
from math import floor
from typing import NamedTuple

from olsedu.algebra.budget import consume_budget, estimate_operation_cost


class AtomKind(StrEnum):
    NUMBER = auto()  # a free number, such as α or n
    MEAN = auto()  # x̄
    CELL = auto()  # the deviation xᵢ − x̄, or the error εᵢ
    INDICATOR = auto()  # an entry of a column of zeros and ones
    SUM = auto()  # Σ of `summand`
    DOT = auto()  # the scalar product `word`, such as y′Xβ
    TRACE = auto()  # the trace of `word`
    DETERMINANT = auto()  # of the square matrix `label`
    DELTA = auto()  # 1 if its two indices are the same row, and otherwise 0
    BRACKET = auto()  # the polynomial `terms`, under a root or in a denominator
    SLACK = auto()  # an unknown quantity that is not negative


class MatrixFactor(NamedTuple):
    """One matrix in a product."""

    label: str
    is_transposed: bool = False
    is_inverted: bool = False


class Atom(NamedTuple):
    """A variable of the polynomials. Atoms are ordered, so equal monomials are equal tuples."""

    kind: AtomKind
    label: str = ""
    summand: Monomial = ()
    word: Word = ()
    terms: Terms = ()
    indices: str = ""  # the free row indices


type Monomial = tuple[tuple[Atom, float], ...]  # each atom with its exponent
type Word = tuple[MatrixFactor, ...]
type Term = tuple[Monomial, Word]
type Terms = tuple[tuple[Term, Fraction], ...]  # each term with its coefficient

ROW_COUNT = Atom(AtomKind.NUMBER, "n")
SIGMA = Atom(AtomKind.NUMBER, "sigma")
ERROR_COLUMN = "epsilon"


class Polynomial:
    """A sum of terms with nonzero coefficients. The zero polynomial has no terms."""

    def __init__(self, terms: Iterable[tuple[Term, Fraction]] = ()) -> None:
        collected: dict[Term, Fraction] = {}
        for term, coefficient in terms:
            collected[term] = collected[term] + coefficient if term in collected else coefficient
        self.terms = {term: coefficient for term, coefficient in collected.items() if coefficient}

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Polynomial) -> Polynomial:
        consume_budget((len(self.terms) + len(other.terms)) // 8)
        return Polynomial([*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Polynomial:
        return Polynomial((term, -coefficient) for term, coefficient in self.terms.items())

    def __sub__(self, other: Polynomial) -> Polynomial:
        return self + -other

    def __mul__(self, other: Polynomial) -> Polynomial:
        coefficients = (*self.terms.values(), *other.terms.values())
        cost = max(map(estimate_operation_cost, coefficients), default=0)
        atom_count = max((len(monomial) for monomial, _ in (*self.terms, *other.terms)), default=0)
        consume_budget(len(self.terms) * len(other.terms) * (cost + atom_count // 6))
        products = []
        for (left_monomial, left_word), a in self.terms.items():
            for (right_monomial, right_word), b in other.terms.items():
                monomial = multiply_monomials(left_monomial, right_monomial)
                products += _expand_brackets(monomial, left_word + right_word, a * b)
        return Polynomial(products)

    def __pow__(self, exponent: int) -> Polynomial:
        result = create_constant(1)
        for _ in range(exponent):
            result *= self
        return result

    @property
    def has_matrix(self) -> bool:
        return any(word for _, word in self.terms)

    def to_tuple(self) -> Terms:
        """Return the sorted terms, which can be hashed and compared."""
        return tuple(sorted(self.terms.items()))

    def list_atoms(self) -> list[Atom]:
        return sorted({atom for monomial, _ in self.terms for atom, _ in monomial})

    def collect_powers(self, atom: Atom) -> dict[float, Polynomial]:
        """Return the coefficient of each power of atom, by exponent."""
        consume_budget(len(self.terms) // 4)
        groups: dict[float, list[tuple[Term, Fraction]]] = {}
        for (monomial, word), coefficient in self.terms.items():
            powers = dict(monomial)
            group = groups.setdefault(powers.pop(atom, 0), [])
            group.append(((tuple(powers.items()), word), coefficient))
        return {exponent: Polynomial(terms) for exponent, terms in groups.items()}

    def substitute_atom(self, atom: Atom, value: Polynomial) -> Polynomial:
        """Replace atom by value wherever its exponent is a positive integer."""
        return add_polynomials(
            coefficient * (value ** int(k) if k > 0 and k == int(k) else create_power(atom, k))
            for k, coefficient in self.collect_powers(atom).items()
        )

    def map_terms(self, transform: Callable[[Monomial, Word], Polynomial]) -> Polynomial:
        """Apply the linear map that transform defines on single terms."""
        consume_budget(len(self.terms))
        return Polynomial(
            (new_term, coefficient * multiple)
            for term, coefficient in self.terms.items()
            for new_term, multiple in transform(*term).terms.items()
        )


def create_constant(value: int | Fraction) -> Polynomial:
    return Polynomial([(((), ()), Fraction(value))])


def create_term(powers: Iterable[tuple[Atom, float]], word: Word = ()) -> Polynomial:
    return Polynomial(_expand_brackets(multiply_monomials((), tuple(powers)), word, Fraction(1)))


def create_power(atom: Atom, exponent: float = 1) -> Polynomial:
    return create_term([(atom, exponent)])


def add_polynomials(polynomials: Iterable[Polynomial]) -> Polynomial:
    return Polynomial(item for polynomial in polynomials for item in polynomial.terms.items())


def to_atom(polynomial: Polynomial) -> Atom:
    """Return a nonzero polynomial as one atom: a bracket, unless it already is an atom."""
    (monomial, _), coefficient = next(iter(polynomial.terms.items()))
    if len(polynomial.terms) == len(monomial) == 1 and coefficient == 1:
        ((atom, exponent),) = monomial
        if exponent == 1:
            return atom
    return create_bracket(polynomial)


def create_bracket(polynomial: Polynomial) -> Atom:
    indices = {index for atom in polynomial.list_atoms() for index in atom.indices}
    return Atom(AtomKind.BRACKET, terms=polynomial.to_tuple(), indices="".join(sorted(indices)))


def multiply_monomials(left: Monomial, right: Monomial) -> Monomial:
    powers = dict(left)
    for atom, exponent in right:
        exponent += powers.get(atom, 0)
        is_idempotent = exponent > 1 and atom.kind is AtomKind.INDICATOR  # 0² = 0 and 1² = 1
        powers[atom] = 1 if is_idempotent else exponent
    return tuple(sorted(power for power in powers.items() if power[1]))


def invert_monomial(monomial: Iterable[tuple[Atom, float]]) -> Monomial:
    return tuple((atom, -exponent) for atom, exponent in monomial)


def rename_index(monomial: Iterable[tuple[Atom, float]], index: str) -> Monomial:
    """Return monomial with its one free index renamed to index."""

    def rename_in_atom(atom: Atom) -> Atom:
        if not atom.indices:
            return atom
        terms = sorted(((rename_index(inner, index), word), c) for (inner, word), c in atom.terms)
        return atom._replace(terms=tuple(terms), indices=index)

    return tuple(sorted((rename_in_atom(atom), exponent) for atom, exponent in monomial))


def clear_denominators(polynomial: Polynomial) -> tuple[Polynomial, Monomial]:
    """Return polynomial as a numerator with no negative exponents, and a denominator."""
    min_exponents: dict[Atom, float] = {}
    for monomial, _ in polynomial.terms:
        for atom, exponent in monomial:
            if exponent < min_exponents.get(atom, 0):
                min_exponents[atom] = exponent
    if not min_exponents:
        return polynomial, ()
    denominator = invert_monomial(sorted(min_exponents.items()))
    return polynomial * Polynomial([((denominator, ()), Fraction(1))]), denominator


def is_zero(polynomial: Polynomial) -> bool:
    """Whether polynomial is identically zero, once it is put over a common denominator."""
    numerator, _ = clear_denominators(polynomial)
    return not numerator


def _expand_brackets(
    monomial: Monomial, word: Word, coefficient: Fraction
) -> list[tuple[Term, Fraction]]:
    """Return one term as a list of terms in which every bracket's exponent is below 1."""
    for atom, exponent in monomial:
        if exponent >= 1 and atom.kind is AtomKind.BRACKET:
            remainder = multiply_monomials(monomial, ((atom, -floor(exponent)),))
            cofactor = Polynomial([((remainder, word), coefficient)])
            return list((cofactor * Polynomial(atom.terms) ** floor(exponent)).terms.items())
    return [((monomial, word), coefficient)]
