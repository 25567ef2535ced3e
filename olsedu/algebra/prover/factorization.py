"""Factoring, inverting and solving polynomials, through sympy."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from olsedu.algebra.budget import consume_budget, estimate_operation_cost
from olsedu.algebra.prover.polynomial import (
    Atom,
    Polynomial,
    Terms,
    add_polynomials,
    clear_denominators,
    create_constant,
    create_power,
    create_term,
    invert_monomial,
    multiply_monomials,
    to_atom,
)

# sympy can be slow on a larger polynomial, so that is treated as irreducible.
MAX_FACTORED_TERMS = 24
MAX_FACTORED_DEGREE = 10

type Factors = list[tuple[Polynomial, float]]  # each factor with its exponent


def factor_polynomial(polynomial: Polynomial) -> tuple[Fraction, Factors]:
    """Return a nonzero polynomial as a constant and a list of factors."""
    numerator, denominator = clear_denominators(polynomial)
    common = tuple((atom, min(numerator.collect_powers(atom))) for atom in numerator.list_atoms())
    # Divide term by term: a polynomial product would expand the brackets again.
    divisor = invert_monomial(power for power in common if power[1])
    quotient = Polynomial(
        ((multiply_monomials(monomial, divisor), word), coefficient)
        for (monomial, word), coefficient in numerator.terms.items()
    )
    atom_powers = multiply_monomials(multiply_monomials((), common), invert_monomial(denominator))
    if len(quotient.terms) <= MAX_FACTORED_TERMS:
        consume_budget(4 * len(quotient.terms) ** 2)
    constant, factors = _factor_terms(quotient.to_tuple())
    return constant, [*((create_power(atom), k) for atom, k in atom_powers), *factors]


def compute_reciprocal(polynomial: Polynomial) -> Polynomial:
    """Return 1 / polynomial, which must be a nonzero scalar."""
    constant, factors = factor_polynomial(polynomial)
    return create_constant(1 / constant) * create_term(
        (to_atom(factor), -k) for factor, k in factors
    )


def solve_linear(polynomial: Polynomial, unknown: Atom) -> Polynomial:
    """Return the value of unknown at which polynomial, which must be linear in it, is zero."""
    equation, _ = clear_denominators(polynomial)
    converter = SympyPolynomialConverter(equation)
    expression = converter.to_sympy(equation).as_expr()
    (root,) = sympy.solve(expression, converter.symbols[unknown], check=False, simplify=False)
    numerator, denominator = root.as_numer_denom()
    return converter.from_sympy(numerator) * compute_reciprocal(converter.from_sympy(denominator))


@lru_cache(maxsize=1024)
def _factor_terms(terms: Terms) -> tuple[Fraction, Factors]:
    """Factor a polynomial whose terms have no common atom."""
    if len(terms) == 1:
        return terms[0][1], []
    polynomial = Polynomial(terms)
    constant, factors = Fraction(1), [(polynomial, 1)]
    if not _is_too_large(polynomial) and not _is_trivially_irreducible(polynomial):
        converter = SympyPolynomialConverter(polynomial)
        content, sympy_factors = converter.to_sympy(polynomial).factor_list()
        constant = Fraction(content.p, content.q)
        factors = [(converter.from_sympy(factor), k) for factor, k in sympy_factors]
    # Monic factors, so that proportional factors become the same bracket.
    monic_factors: Factors = []
    for factor, k in factors:
        _, leading_coefficient = factor.to_tuple()[-1]
        constant *= leading_coefficient**k
        monic_factors.append((factor * create_constant(1 / leading_coefficient), k))
    return constant, monic_factors


def _is_too_large(polynomial: Polynomial) -> bool:
    degree = max(sum(k for _, k in monomial) for monomial, _ in polynomial.terms)
    return (
        len(polynomial.terms) > MAX_FACTORED_TERMS
        or degree > MAX_FACTORED_DEGREE
        or any(estimate_operation_cost(value) > 1 for value in polynomial.terms.values())
    )


def _is_trivially_irreducible(polynomial: Polynomial) -> bool:
    """With no common factor, au + b is irreducible if a or b is a single term."""
    for atom in polynomial.list_atoms():
        coefficients = polynomial.collect_powers(atom)
        if set(coefficients) == {0, 1} and any(len(c.terms) == 1 for c in coefficients.values()):
            return True
    return False


class SympyPolynomialConverter:
    """Converts to sympy and back, with a symbol for each atom, or for its root if that occurs."""

    def __init__(self, polynomial: Polynomial) -> None:
        self.unit_exponents = {
            atom: 0.5 if any(k % 1 for k in polynomial.collect_powers(atom)) else 1
            for atom in polynomial.list_atoms()
        }
        self.symbols = {atom: sympy.Symbol(f"s{k}") for k, atom in enumerate(self.unit_exponents)}

    def to_sympy(self, polynomial: Polynomial) -> Any:
        terms = {}
        for (monomial, _), coefficient in polynomial.terms.items():
            powers = dict(monomial)
            degrees = (
                int(powers.get(atom, 0) / unit) for atom, unit in self.unit_exponents.items()
            )
            terms[tuple(degrees)] = sympy.QQ(coefficient.numerator, coefficient.denominator)
        return sympy.Poly.from_dict(terms, *self.symbols.values(), domain=sympy.QQ)

    def from_sympy(self, expression: Any) -> Polynomial:
        terms = []
        for degrees, coefficient in sympy.Poly(expression, *self.symbols.values()).terms():
            pairs = zip(self.unit_exponents.items(), degrees, strict=True)
            term = create_term((atom, degree * unit) for (atom, unit), degree in pairs)
            terms.append(create_constant(Fraction(coefficient.p, coefficient.q)) * term)
        return add_polynomials(terms)
