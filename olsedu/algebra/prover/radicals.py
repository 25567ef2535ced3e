"""The normal form of square roots, and of fractions inside a sum."""

from fractions import Fraction

import sympy

from olsedu.algebra.budget import consume_budget, estimate_operation_cost
from olsedu.algebra.prover.factorization import compute_reciprocal, factor_polynomial
from olsedu.algebra.prover.matrices import require_scalar
from olsedu.algebra.prover.polynomial import (
    AtomKind,
    Monomial,
    Polynomial,
    create_bracket,
    create_constant,
    create_power,
    create_term,
    is_zero,
    to_atom,
)
from olsedu.algebra.prover.signs import SignProver


def simplify_root(radicand: Polynomial, signs: SignProver) -> Polynomial:
    """Return √radicand. A factor leaves the root if its sign is known, or as an absolute value."""
    if is_zero(require_scalar(radicand)):
        return Polynomial()
    constant, factors = factor_polynomial(radicand)
    outside, inside = create_constant(1), create_constant(1)
    for factor, k in factors:
        is_integer_power = k == int(k)  # a root stays under the root, so exponents remain halves
        if is_integer_power and signs.prove_sign(factor):
            outside *= create_power(to_atom(factor), k / 2)
        elif is_integer_power and signs.prove_sign(-factor):
            outside *= create_power(to_atom(-factor), k / 2)
            constant *= Fraction(-1) ** int(k)
        else:  # |u| = √(u²)
            square = create_bracket(factor * factor)._replace(indices=to_atom(factor).indices)
            outside *= create_power(square, k // 2 / 2)
            inside *= create_power(to_atom(factor), k % 2)
    inside *= create_constant(1 if constant > 0 else -1)
    if inside.terms != create_constant(1).terms:
        outside *= create_power(create_bracket(inside), 0.5)
    return outside * _simplify_rational_root(abs(constant))


def _simplify_rational_root(number: Fraction) -> Polynomial:
    """√(8/3) = (2/3) √2 √3."""
    radicand = number.numerator * number.denominator
    cost = estimate_operation_cost(number)
    consume_budget(50 * cost**2)
    primes = {radicand: 1}
    if cost == 1:
        primes = sympy.factorint(radicand, limit=1000, use_rho=False, use_pm1=False, use_ecm=False)
    roots = create_term(
        (to_atom(create_constant(int(prime))), k / 2) for prime, k in primes.items()
    )
    return roots * create_constant(Fraction(1, number.denominator))


def reduce_fractions(polynomial: Polynomial) -> Polynomial:
    """Apply polynomial long division until nothing changes, so that Σ(xᵢ / xᵢ) becomes Σ1."""
    while True:
        reduced = polynomial.map_terms(lambda monomial, _: _divide_once(monomial))
        if reduced.terms == polynomial.terms:
            return polynomial
        polynomial = reduced


def _divide_once(monomial: Monomial) -> Polynomial:
    """If monomial has a deviation d over a bracket b = u + v d, replace one d by (b − u) / v."""
    for bracket, exponent in monomial:
        if bracket.kind is not AtomKind.BRACKET or exponent > -1:
            continue
        divisor = Polynomial(bracket.terms)
        deviations = [atom for atom in divisor.list_atoms() if atom.kind is AtomKind.CELL]
        d = max(deviations, default=bracket)
        coefficients = divisor.collect_powers(d)
        is_linear = set(coefficients) == {0, 1} and not coefficients[1].list_atoms()
        if is_linear and dict(monomial).get(d, 0) >= 1:
            u, v = coefficients[0], coefficients[1]
            cofactor = [*monomial, (d, -1)]
            return (
                create_term([*cofactor, (bracket, 1)]) - create_term(cofactor) * u
            ) * compute_reciprocal(v)
    return create_term(monomial)
