"""The expectation of one term over the errors, with x fixed.

E[εᵢ] = 0, E[εᵢ²] = σ², and E[εᵢεⱼ] = 0 for two different rows. As a vector, E[εε′] = σ²I.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover import matrices
from olsedu.algebra.prover.matrices import InnerProduct, reduce_word, transpose_word
from olsedu.algebra.prover.polynomial import (
    ERROR_COLUMN,
    ROW_COUNT,
    Atom,
    AtomKind,
    MatrixFactor,
    Monomial,
    Polynomial,
    Word,
    create_power,
    create_term,
    rename_index,
)
from olsedu.algebra.syntax.model import HIGHER_MOMENTS_MESSAGE

NO_RULE_MESSAGE = "The checker has no rule for the expectation of a root or a ratio."


@dataclass(frozen=True)
class ExpectationRules:
    variance: Polynomial  # σ²
    sum_rows: Callable[[Polynomial], Polynomial]
    inner_product: InnerProduct

    def compute_expectation(self, monomial: Monomial, word: Word) -> Polynomial:
        constant = create_term((atom, k) for atom, k in monomial if not _is_random(atom))
        powers = [(atom, k) for atom, k in monomial if _is_random(atom)]
        if any(map(_is_error_vector, word)) or any(atom.word for atom, _ in powers):
            return constant * self._average_vectors(powers, word)
        errors = [error for atom, k in powers for error in _list_errors(atom, k)]
        return constant * self._average_entries(errors) * matrices.create_word(*word)

    def _average_entries(self, errors: list[ErrorOccurrence]) -> Polynomial:
        if not errors:
            return create_term(())
        if len(errors) == 1:
            return Polynomial()
        if len(errors) > 2:
            raise UndecidedError(HIGHER_MOMENTS_MESSAGE)
        first, second = errors
        indices = "".join(sorted({first.free_index, second.free_index}))
        if len(indices) == 2:
            return self.variance * create_power(Atom(AtomKind.DELTA, indices=indices))
        if indices:  # only that row of a sum contributes
            u, v = (create_term(rename_index(error.weight, indices)) for error in errors)
            return self.variance * u * v
        weight = create_term(first.weight)
        if first.source != second.source:
            weight *= create_term(second.weight)
        return self.variance * self.sum_rows(weight)

    def _average_vectors(self, powers: list[tuple[Atom, float]], word: Word) -> Polynomial:
        """Average word times powers of scalar products, in which ε is a vector."""
        if any(atom.kind is not AtomKind.DOT or k not in (1, 2) for atom, k in powers):
            raise UndecidedError(NO_RULE_MESSAGE)
        products = [atom.word for atom, k in powers for _ in range(int(k))]
        error_count = sum(_is_error_vector(factor) for part in (word, *products) for factor in part)
        if error_count == 1:
            return Polynomial()
        if error_count > 2:
            raise UndecidedError(HIGHER_MOMENTS_MESSAGE)
        if not products:  # E[A εε′ B] = σ² AB
            return self.variance * self._reduce_word(_replace_errors(word, ()))
        first, *others = products
        if not _is_error_vector(first[0]):
            first = transpose_word(first)
        if _is_error_vector(first[-1]):  # E[ε′Aε] = σ² tr(A)
            matrix, size = matrices.create_word(*first[1:-1]), create_power(ROW_COUNT)
            trace = matrices.compute_trace(matrix, size, self.inner_product)
            return self.variance * trace * matrices.create_word(*word)
        result = self.variance  # E[ε ε′a] = σ² a
        for part in (*others, word):
            result *= self._reduce_word(_replace_errors(part, first[1:]))
        return result

    def _reduce_word(self, word: Word) -> Polynomial:
        return reduce_word(word, self.inner_product)


def _is_error_vector(factor: MatrixFactor) -> bool:
    return factor.label.removeprefix(matrices.DATA_PREFIX) == ERROR_COLUMN


def _replace_errors(word: Word, replacement: Word) -> Word:
    factors: list[MatrixFactor] = []
    for factor in word:
        if not _is_error_vector(factor):
            factors.append(factor)
        else:
            factors += transpose_word(replacement) if factor.is_transposed else replacement
    return tuple(factors)


class ErrorOccurrence(NamedTuple):
    """One factor ε in a monomial: εᵢ itself, or the ε in Σ weight ε."""

    source: tuple[Atom, int]  # the atom, and which copy of it in a power
    free_index: str  # "" inside a sum
    weight: Monomial


def _is_random(atom: Atom) -> bool:
    if atom.kind is AtomKind.BRACKET:
        return any(map(_is_random, Polynomial(atom.terms).list_atoms()))
    if atom.word:
        return any(map(_is_error_vector, atom.word))
    return atom.label == ERROR_COLUMN or any(_is_random(inner) for inner, _ in atom.summand)


def _list_errors(atom: Atom, exponent: float) -> list[ErrorOccurrence]:
    """Return the occurrences of ε in atom**exponent. Copies past the third are omitted."""
    monomial: Monomial = atom.summand if atom.kind is AtomKind.SUM else ((atom, 1),)
    random_powers = [(inner, k) for inner, k in monomial if _is_random(inner)]
    error, error_exponent = random_powers[0]
    for inner, k in [*random_powers, (error, exponent)]:
        if inner.kind is not AtomKind.CELL or k < 0 or k % 1:
            raise UndecidedError(NO_RULE_MESSAGE)
    weight = tuple((inner, k) for inner, k in monomial if not _is_random(inner))
    return [
        ErrorOccurrence((atom, copy), atom.indices, weight)
        for copy in range(min(int(exponent), 3))
        for _ in range(int(error_exponent))
    ]
