"""The rules for words, which are products of matrices.

X′X is one factor, so that it cancels with its inverse. A row times a column is a scalar, and moves
out of the word. A matrix literal is written in unit vectors: [a, b; c, d] is a u₀u₀′ + b u₀u₁′ + ….
"""

from collections.abc import Callable
from functools import cache
from itertools import batched, permutations, product

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover.factorization import compute_reciprocal
from olsedu.algebra.prover.polynomial import (
    ROW_COUNT,
    Atom,
    AtomKind,
    MatrixFactor,
    Monomial,
    Polynomial,
    Word,
    add_polynomials,
    create_constant,
    create_power,
    create_term,
    is_zero,
)
from olsedu.algebra.syntax.names import COEFFICIENT_COUNT, FREE_MATRICES, SELECTOR_LABELS
from olsedu.algebra.syntax.partition import BLOCK_TRACE_MESSAGE

X, GRAM = MatrixFactor("X"), MatrixFactor("X′X")
COLUMN_COUNT = Atom(AtomKind.NUMBER, COEFFICIENT_COUNT.label)  # of X
# A, W and Γ of a partitioned X; see partition.py.
BASE_BLOCK, RESIDUAL_BLOCK, BLOCK_SLOPES = map(MatrixFactor, ("base", "residuals", "slopes"))
SELECTORS = tuple(map(MatrixFactor, SELECTOR_LABELS))
GRAMS = {X: GRAM, BASE_BLOCK: MatrixFactor("A′A"), RESIDUAL_BLOCK: MatrixFactor("W′W")}
GRAM_LABELS = frozenset(gram.label for gram in GRAMS.values())
SQUARE_LABELS = GRAM_LABELS.union(FREE_MATRICES)
BLOCK_FACTOR_LABELS = frozenset(
    {BASE_BLOCK.label, RESIDUAL_BLOCK.label, BLOCK_SLOPES.label, *SELECTOR_LABELS}
) | (GRAM_LABELS - {GRAM.label})
MATRIX_LABELS = SQUARE_LABELS | BLOCK_FACTOR_LABELS | {X.label}  # any other factor is a vector
# The pairs (U, V) for which U′V = 0.
ORTHOGONAL_PAIRS = {*permutations(SELECTORS), *permutations((BASE_BLOCK, RESIDUAL_BLOCK))}
UNIT_PREFIX = "unit "  # starts the label of a unit vector: "unit 0 of 2"
DATA_PREFIX = "data "  # starts the label of a data vector: "data x"

type Rows = list[tuple[Polynomial, ...]]
type InnerProduct = Callable[[str, str], Polynomial]  # of two data columns, by label


def create_word(*factors: MatrixFactor) -> Polynomial:
    return create_term((), factors)


def create_matrix(entries: list[Polynomial], column_count: int) -> Polynomial:
    """Return the matrix literal with these entries, row by row."""
    basis = _list_entry_words(len(entries) // column_count, column_count)
    return add_polynomials(
        entry * create_word(*word) for entry, word in zip(entries, basis, strict=True)
    )


@cache
def _list_entry_words(row_count: int, column_count: int) -> list[Word]:
    """Return the word of each entry of a literal, row by row."""

    def list_unit_vectors(size: int) -> list[Word]:
        if size == 1:
            return [()]
        return [(MatrixFactor(f"{UNIT_PREFIX}{k} of {size}"),) for k in range(size)]

    rows, columns = list_unit_vectors(row_count), list_unit_vectors(column_count)
    return [row + transpose_word(column) for row in rows for column in columns]


def _find_literal_size(polynomial: Polynomial) -> int | None:
    """Return the size of the square literal that polynomial has a term of, if any."""
    for size in (2, 3):
        if any(word in _list_entry_words(size, size) for _, word in polynomial.terms):
            return size
    return None


def require_scalar(polynomial: Polynomial) -> Polynomial:
    if polynomial.has_matrix:
        raise UndecidedError("It has a matrix where a number should be.")
    return polynomial


def transpose_word(word: Word) -> Word:
    """(AB)′ = B′A′, and X′X is its own transpose."""
    return tuple(
        factor
        if factor.label in GRAM_LABELS
        else factor._replace(is_transposed=not factor.is_transposed)
        for factor in reversed(word)
    )


def transpose_polynomial(polynomial: Polynomial) -> Polynomial:
    return polynomial.map_terms(lambda monomial, word: create_term(monomial, transpose_word(word)))


def reduce_word(word: Word, inner_product: InnerProduct) -> Polynomial:
    """Cancel inverses in word, and move its scalar products out of it."""
    scalar = create_constant(1)
    stack: list[MatrixFactor] = []
    for factor in word:
        if stack and stack[-1].is_transposed:  # the pair is U′V
            left = stack[-1]._replace(is_transposed=False)
            if (left, factor) in ORTHOGONAL_PAIRS:
                return Polynomial()
            if left == factor and factor in SELECTORS:  # S′S = I
                stack.pop()
                continue
            if left == factor and factor in GRAMS:
                stack.pop()
                factor = GRAMS[factor]
        row_positions = [
            k for k, other in enumerate(stack) if _is_vector(other) and other.is_transposed
        ]
        if stack and stack[-1] == _invert_factor(factor):
            stack.pop()
        elif _is_vector(factor) and not factor.is_transposed and row_positions:
            start = row_positions[-1]
            scalar *= _compute_dot_product((*stack[start:], factor), inner_product)
            del stack[start:]
        else:
            stack.append(factor)
    return scalar * create_word(*stack)


def expand_identity(polynomial: Polynomial) -> Polynomial:
    """If polynomial is in unit vectors or in selectors, write its multiples of I in them too."""
    if size := _find_literal_size(polynomial):
        diagonal = _list_entry_words(size, size)[:: size + 1]
    elif any(word and word[0] in SELECTORS for _, word in polynomial.terms):
        diagonal = [(selector, *transpose_word((selector,))) for selector in SELECTORS]
    else:
        return polynomial
    identity = add_polynomials(create_word(*word) for word in diagonal)

    def expand_term(monomial: Monomial, word: Word) -> Polynomial:
        return create_term(monomial, word) if word else create_term(monomial) * identity

    return polynomial.map_terms(expand_term)


def compute_determinant(matrix: Polynomial) -> Polynomial:
    """Return the determinant of a literal, or of a product of square matrices."""
    if len(matrix.terms) == 1:
        (((monomial, word), coefficient),) = matrix.terms.items()
        is_product = bool(word) and all(factor.label in SQUARE_LABELS for factor in word)
        if is_product and not monomial and coefficient == 1:
            return create_term(
                (Atom(AtomKind.DETERMINANT, factor.label), -1 if factor.is_inverted else 1)
                for factor in word
            )
    return _expand_first_row(_extract_rows(matrix))


def compute_trace(
    matrix: Polynomial, row_count: Polynomial, inner_product: InnerProduct
) -> Polynomial:
    """Return the trace of a matrix of row_count rows, by tr(AB) = tr(BA) = tr(A′B′)."""

    def compute_word_trace(word: Word, size: Polynomial) -> Polynomial:
        if not word:
            return size
        if any(factor.label in BLOCK_FACTOR_LABELS for factor in word):
            raise UndecidedError(BLOCK_TRACE_MESSAGE)
        rotations = [word[k:] + word[:k] for k in range(len(word))]
        for rotation in rotations:
            if _is_vector(rotation[0]) and rotation[0].is_transposed:  # tr(uv′) = v′u
                return require_scalar(reduce_word(rotation, inner_product))
        for rotation in rotations:
            ((_, reduced),) = reduce_word(rotation, inner_product).terms
            if len(reduced) < len(word):
                return compute_word_trace(reduced, _get_row_count(rotation[0], size))
        smallest = min(*rotations, *map(transpose_word, rotations))
        return create_power(Atom(AtomKind.TRACE, word=smallest))

    return matrix.map_terms(
        lambda monomial, word: create_term(monomial) * compute_word_trace(word, row_count)
    )


def _get_row_count(factor: MatrixFactor, default: Polynomial) -> Polynomial:
    if factor.label in FREE_MATRICES:
        return default
    return create_power(ROW_COUNT if factor == X else COLUMN_COUNT)


def _expand_first_row(rows: Rows) -> Polynomial:
    """Return the determinant, by cofactor expansion."""
    if not rows:
        return create_constant(1)
    return add_polynomials(entry * _compute_cofactor(rows, 0, k) for k, entry in enumerate(rows[0]))


def _compute_cofactor(rows: Rows, row: int, column: int) -> Polynomial:
    minor = [entries[:column] + entries[column + 1 :] for entries in rows[:row] + rows[row + 1 :]]
    return _expand_first_row(minor) * create_constant((-1) ** (row + column))


def compute_inverse(polynomial: Polynomial) -> Polynomial:
    """Invert a scalar, a product of square matrices, or a literal."""
    word, *other_words = {word for _, word in polynomial.terms} or {()}
    if not other_words and all(factor.label in SQUARE_LABELS for factor in word):
        numerator = create_word(*map(_invert_factor, reversed(word)))  # (AB)⁻¹ = B⁻¹A⁻¹
        denominator = _extract_coefficient(polynomial, word)
    else:
        rows = _extract_rows(polynomial)
        positions = product(range(len(rows)), repeat=2)
        adjugate = [_compute_cofactor(rows, column, row) for row, column in positions]
        numerator = create_matrix(adjugate, len(rows))
        denominator = _expand_first_row(rows)
    if is_zero(denominator):
        raise UndecidedError("It divides by something that is always zero.")
    return numerator * compute_reciprocal(denominator)


def _invert_factor(factor: MatrixFactor) -> MatrixFactor:
    return factor._replace(is_inverted=not factor.is_inverted)


def _is_vector(factor: MatrixFactor) -> bool:
    return factor.label not in MATRIX_LABELS


def _compute_dot_product(word: Word, inner_product: InnerProduct) -> Polynomial:
    labels = [factor.label for factor in word]
    if all(label.startswith(UNIT_PREFIX) for label in labels):
        return create_constant(1 if labels[0] == labels[1] else 0)
    if all(label.startswith(DATA_PREFIX) for label in labels):
        return inner_product(*(label.removeprefix(DATA_PREFIX) for label in labels))
    # A scalar is its own transpose, so the smaller of the two words represents both.
    return create_power(Atom(AtomKind.DOT, word=min(word, transpose_word(word))))


def _extract_rows(matrix: Polynomial) -> Rows:
    """Return the entries of a square literal."""
    matrix = expand_identity(matrix)
    size = _find_literal_size(matrix)
    if size is None or any(word not in _list_entry_words(size, size) for _, word in matrix.terms):
        raise UndecidedError(
            "The checker has inverses and determinants only for X′X, square matrices and their "
            "products."
        )
    entries = [_extract_coefficient(matrix, word) for word in _list_entry_words(size, size)]
    return list(batched(entries, size, strict=True))


def _extract_coefficient(polynomial: Polynomial, word: Word) -> Polynomial:
    """Return the scalar that multiplies word."""
    return Polynomial(
        ((monomial, ()), coefficient)
        for (monomial, term_word), coefficient in polynomial.terms.items()
        if term_word == word
    )
