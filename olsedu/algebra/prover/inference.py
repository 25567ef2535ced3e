"""Assuming, solving and proving expanded links, on top of the normal form."""

from contextlib import suppress
from fractions import Fraction

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover import matrices
from olsedu.algebra.prover.factorization import solve_linear
from olsedu.algebra.prover.normal_form import Normalizer, Unknown
from olsedu.algebra.prover.partition import BlockNormalizer
from olsedu.algebra.prover.polynomial import (
    ROW_COUNT,
    Atom,
    AtomKind,
    MatrixFactor,
    Polynomial,
    clear_denominators,
    is_zero,
)
from olsedu.algebra.prover.signs import MAX_SEARCH_DEPTH, Sign
from olsedu.algebra.syntax.names import DATA_COLUMNS
from olsedu.algebra.syntax.tree import Expression, Link, N, Operator, Relation

BETA_VECTOR = MatrixFactor("beta")
SOLVABLE_KINDS = (AtomKind.NUMBER, AtomKind.MEAN, AtomKind.SUM)


def prove_link(link: Link, normalize: Normalizer) -> bool:
    """Whether link is provably true wherever it is defined."""
    difference = matrices.expand_identity(normalize(link.difference))
    if link.assumes_distinct_rows:
        for delta in difference.list_atoms():
            if delta.kind is AtomKind.DELTA:
                difference = difference.substitute_atom(delta, Polynomial())
    if link.is_equation:
        return is_zero(difference)
    if link.relation is Relation.NOT_EQUAL:
        return not difference.has_matrix and normalize.signs.is_nonzero(difference)
    # Subtracting a sum of squares gives a lower bound, whose sign may be easier to prove.
    lower_bounds = [difference]
    for node in filter(_is_sum_of_squares, dict.fromkeys(link.difference.iter_nodes())):
        squares = normalize(node)
        if not squares.has_matrix:
            lower_bounds.append(difference - squares)
    target = Sign.from_relation(link.relation)
    return any(
        normalize.signs.prove_sign(bound, depth, target) >= target
        for depth in (1, MAX_SEARCH_DEPTH // 2, MAX_SEARCH_DEPTH)
        for bound in lower_bounds
    )


def prove_block_link(link: Link) -> bool:
    """Whether link, which is about X = [X₁, X₂], is provable with either block as the base."""
    with suppress(UndecidedError):  # it may invert the second block's X₂′X₂
        return prove_link(link, BlockNormalizer(base_index=0))
    return prove_link(link, BlockNormalizer(base_index=1))


def add_assumption(link: Link, normalize: Normalizer) -> None:
    """Record link as true in normalize. An equation is solved for one of its unknowns."""
    difference = normalize(link.difference)
    if not link.is_equation:
        normalize.signs.add_assumption(difference, link.relation)
    elif column := _find_indicator_column(difference, normalize):
        normalize.indicator_columns.add(column)
    elif not is_zero(matrices.expand_identity(difference)):
        unknown, value = solve_equation(difference, normalize)
        if isinstance(unknown, Atom):
            for other, solution in normalize.solutions.items():
                normalize.solutions[other] = solution.substitute_atom(unknown, value)
        normalize.solutions[unknown] = value
    normalize.clear_cache()


def solve_equation(
    difference: Polynomial, normalize: Normalizer, label: str = ""
) -> tuple[Unknown, Polynomial]:
    """Solve difference = 0, and return the unknown and its value. label selects the unknown."""
    if difference.has_matrix:
        beta = _solve_for_beta(difference, normalize)
        if beta is not None:
            return BETA_VECTOR, beta
    elif not any(atom.indices for atom in difference.list_atoms()):
        numerator, _ = clear_denominators(difference)
        for atom in sorted(numerator.list_atoms(), key=_get_solving_priority):
            coefficients = numerator.collect_powers(atom)
            is_unknown = (
                atom.kind in SOLVABLE_KINDS and atom != ROW_COUNT and label in ("", atom.label)
            )
            is_linear = set(coefficients) - {0} == {1}
            if is_unknown and is_linear and normalize.signs.is_nonzero(coefficients[1]):
                return atom, solve_linear(numerator, atom)
    raise UndecidedError("The equation is not linear in an unknown whose multiplier is never zero.")


def choose_adjustable_column(atom: Atom) -> str:
    """Return the column to vary to set a mean or a sum. A declared column is preferred to data."""
    labels = (
        [atom.label] if atom.kind is AtomKind.MEAN else [inner.label for inner, _ in atom.summand]
    )
    return max(labels, key=lambda label: (label not in DATA_COLUMNS, label))


def _solve_for_beta(difference: Polynomial, normalize: Normalizer) -> Polynomial | None:
    """Solve Aβ + b = 0, if A is a nonzero multiple of a power of X′X."""
    a = Polynomial(
        ((monomial, word[:-1]), coefficient)
        for (monomial, word), coefficient in difference.terms.items()
        if word[-1:] == (BETA_VECTOR,)
    )
    b = difference - a * matrices.create_word(BETA_VECTOR)
    if any(factor.label != matrices.GRAM.label for _, word in a.terms for factor in word):
        return None
    scale = Polynomial(
        ((monomial, ()), coefficient) for (monomial, _), coefficient in a.terms.items()
    )
    if not normalize.signs.is_nonzero(scale):
        return None
    return -normalize.multiply_polynomials(matrices.compute_inverse(a), b)


def _find_indicator_column(difference: Polynomial, normalize: Normalizer) -> str | None:
    """Return the column x, if difference = 0 is the equation xᵢ² = xᵢ."""
    for column in {atom.label for atom in difference.list_atoms() if atom.kind is AtomKind.CELL}:
        x = normalize.normalize_entry(column, "i")
        if not difference - (x * x - x) or not difference + (x * x - x):
            return column
    return None


def _get_solving_priority(atom: Atom) -> tuple[int, str]:
    """Return a sort key: free numbers first, then declared columns, and the data last."""
    if atom.kind not in (AtomKind.MEAN, AtomKind.SUM):
        return 0, atom.label
    return 2 if choose_adjustable_column(atom) in DATA_COLUMNS else 1, atom.kind


def _is_sum_of_squares(node: Expression) -> bool:
    """Whether node is Σu², Σu² / n or u′u, which its normal form may not show."""
    match node.operator, node.args:
        case Operator.DIVIDE, (numerator, denominator) if denominator == N:
            return _is_sum_of_squares(numerator)
        case Operator.SUM, (summand,):
            return summand.operator is Operator.POWER and Fraction(summand.label) % 2 == 0
        case Operator.MULTIPLY, (left, right):
            return left == right.to_transpose()
    return False
