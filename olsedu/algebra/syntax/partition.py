"""A partitioned design matrix, X = [X₁, X₂], whose blocks have any number of columns.

The selector S₁ holds the first columns of the identity matrix and S₂ the others, so X₁ = XS₁ and
β₁ = S₁′β. A line about blocks is thus a line about X and β.
"""

from functools import cache
from itertools import batched, pairwise

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.syntax.names import BLOCK_LABELS, SELECTOR_LABELS
from olsedu.algebra.syntax.tree import (
    COEFFICIENT_LABELS,
    ROW_SUMS,
    ZERO,
    Chain,
    Expression,
    Operator,
    add_terms,
    create_array,
    multiply_factors,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary

SELECTORS = tuple(map(create_array, SELECTOR_LABELS))
BLOCK_NUMBERS = {"x": 1, "z": 2, "beta": 1, "beta_hat": 1, "beta_2": 2, "beta_hat_2": 2}
BLOCK_TRACE_MESSAGE = "The checker has no rule for a trace of the blocks of X."
SPELLING_MARKERS = (Operator.PARAMETER, Operator.TRIAL, Operator.ESTIMATE, Operator.SLOPE)


@cache
def build_block_definitions() -> dict[Expression, Expression]:
    definitions = {}
    for number, selector in enumerate(SELECTORS, start=1):
        block, projection = create_array(f"X_{number}_"), create_array(f"P_{number}_")
        gram = block.to_transpose() * block
        definitions[block] = create_array("X") * selector
        definitions[projection] = multiply_factors([block, gram**-1, block.to_transpose()])
        definitions[create_array(f"M_{number}_")] = create_array("I") - projection
        for label in ("beta", "beta_hat"):
            coefficients = selector.to_transpose() * create_array(label)
            definitions[create_array(f"{label}_{number}_")] = coefficients
    return definitions


def has_selectors(node: Expression) -> bool:
    """Whether an expanded tree is about the blocks of X."""
    return not node.names.isdisjoint(SELECTOR_LABELS)


def resolve_blocks(chain: Chain, vocabulary: Vocabulary) -> Chain:
    """Read X₁, X₂, β₁ and β₂ as blocks, if the line uses them as matrices."""
    if not _is_partitioned(chain.root, vocabulary):
        return chain
    return chain.map_sides(_to_blocks)


def expand_block_matrix(matrix: Expression) -> Expression:
    """Write a matrix of blocks with selectors: [A, B; C, D] is S₁AS₁′ + S₁BS₂′ + …."""
    rows = list(batched(matrix.args, int(matrix.label), strict=True))
    if max(len(rows), len(rows[0])) > len(SELECTORS):
        raise UndecidedError("The checker partitions X into two blocks only.")
    terms = []
    for row, row_selector in zip(rows, SELECTORS, strict=False):
        for entry, column_selector in zip(row, SELECTORS, strict=False):
            if entry == ZERO:  # it has no size of its own
                continue
            term = row_selector * entry if len(rows) > 1 else entry
            terms.append(term * column_selector.to_transpose() if len(row) > 1 else term)
    return add_terms(terms)


def _is_partitioned(line: Expression, vocabulary: Vocabulary) -> bool:
    block_labels = set(BLOCK_LABELS)
    for head, body in vocabulary.definitions.items():  # each uses only earlier ones
        if body.names & block_labels:
            block_labels.add(head.label)
    if line.names & block_labels:
        return True
    if Operator.NUMBERED_X not in line.operators or line.operators & ROW_SUMS:
        return False
    if line.names & {"alpha", "alpha_hat"}:  # the intercept would be inside a block
        return False
    return any(map(_is_block_operation, line.iter_nodes()))


def _is_block_operation(node: Expression) -> bool:
    """Whether node is like X₁′, X₁β₁ or [X₁, X₂]. For numbers, books write β₁X₁."""
    if node.operator in (Operator.TRANSPOSE, Operator.MATRIX):
        return all(map(_is_capital_x, node.args))
    return node.operator is Operator.MULTIPLY and any(
        _is_capital_x(left) and right.names & COEFFICIENT_LABELS
        for left, right in pairwise(node.args)
    )


def _is_capital_x(node: Expression) -> bool:
    return node.operator is Operator.NUMBERED_X and node.label == "X"


def _to_blocks(node: Expression) -> Expression:
    if _is_capital_x(node):
        return create_array(f"X_{BLOCK_NUMBERS[node.args[0].label]}_")
    name = node
    while name.operator in SPELLING_MARKERS:
        (name,) = name.args
    if name.operator is not Operator.NAME or not name.label.startswith("beta"):
        return node.map_args(_to_blocks)
    # Books that partition X write b for the estimate.
    vector = "beta" if node.operator is Operator.PARAMETER else "beta_hat"
    if name.label in ("beta", "beta_hat") and Operator.SLOPE not in node.operators:
        return create_array(vector)
    if name.label in BLOCK_NUMBERS:
        return create_array(f"{vector}_{BLOCK_NUMBERS[name.label]}_")
    return node
