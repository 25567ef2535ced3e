"""The normal form of a line about a partitioned matrix, X = [X₁, X₂].

One block is the base A. The other is AΓ + W, where Γ holds its coefficients on A, and W its
residuals. Then A′W = 0, and (X′X)⁻¹ can be written with (A′A)⁻¹ and (W′W)⁻¹ alone.
"""

from fractions import Fraction

from olsedu.algebra.prover.matrices import (
    BASE_BLOCK,
    BLOCK_SLOPES,
    GRAMS,
    RESIDUAL_BLOCK,
    SELECTORS,
    X,
    compute_inverse,
    create_word,
    transpose_polynomial,
    transpose_word,
)
from olsedu.algebra.prover.normal_form import Normalizer
from olsedu.algebra.prover.polynomial import MatrixFactor, Polynomial, add_polynomials
from olsedu.algebra.syntax.tree import Expression, create_array


class BlockNormalizer(Normalizer):
    """A Normalizer that writes X in blocks. base_index is 0 if the base is X₁, and 1 if X₂."""

    def __init__(self, base_index: int) -> None:
        super().__init__()
        base_selector, other_selector = SELECTORS[base_index], SELECTORS[1 - base_index]
        base, residuals = create_word(BASE_BLOCK), create_word(RESIDUAL_BLOCK)
        other = create_word(BASE_BLOCK, BLOCK_SLOPES) + residuals
        design = base * _to_row(base_selector) + other * _to_row(other_selector)
        beta = add_polynomials(
            create_word(selector, MatrixFactor(f"beta {selector.label}")) for selector in SELECTORS
        )
        self.arrays = {create_array(X.label): design, create_array("beta"): beta}
        self.gram = self.multiply_polynomials(transpose_polynomial(design), design)

        # X maps these two sets of columns to A and to W, which are orthogonal.
        to_base = create_word(base_selector)
        to_residuals = create_word(other_selector) - create_word(base_selector, BLOCK_SLOPES)
        self.inverse_gram = add_polynomials(
            columns * compute_inverse(create_word(GRAMS[block])) * transpose_polynomial(columns)
            for columns, block in [(to_base, BASE_BLOCK), (to_residuals, RESIDUAL_BLOCK)]
        )

    def _normalize_node(self, node: Expression) -> Polynomial:
        return self.arrays.get(node) or super()._normalize_node(node)

    def _compute_power(self, base: Polynomial, exponent: Fraction) -> Polynomial:
        if exponent == -1 and base.terms == self.gram.terms:
            return self.inverse_gram
        return super()._compute_power(base, exponent)


def _to_row(selector: MatrixFactor) -> Polynomial:
    return create_word(*transpose_word((selector,)))
