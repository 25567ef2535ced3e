"""The dimensions of a matrix expression, as symbols."""

from functools import lru_cache, reduce

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.syntax.names import (
    COEFFICIENT_COUNT,
    FREE_MATRICES,
    FREE_VECTORS,
    NONZERO_VECTOR,
    SELECTOR_LABELS,
)
from olsedu.algebra.syntax.tree import (
    ONE,
    ZERO,
    Expression,
    Link,
    N,
    Operator,
    Relation,
    create_name,
    create_number,
)

type Dimensions = tuple[Expression, Expression]

SQUARE_SIZE = create_name("m_")  # the row count of A and B
ANY_SIZE = create_name("any_")  # of I, which takes the size of its neighbours
BLOCK_SIZE = create_name("block_")  # the column count of X₁, or of X₂
SCALAR = (ONE, ONE)
ARRAY_DIMENSIONS = {
    "X": (N, COEFFICIENT_COUNT),
    **dict.fromkeys(("I_p_", "H_"), (COEFFICIENT_COUNT, COEFFICIENT_COUNT)),
    **dict.fromkeys(("P_1_", "P_2_", "M_1_", "M_2_"), (N, N)),
    **dict.fromkeys(("X_1_", "X_2_"), (N, BLOCK_SIZE)),
    **dict.fromkeys(("beta_1_", "beta_2_", "beta_hat_1_", "beta_hat_2_"), (BLOCK_SIZE, ONE)),
    **dict.fromkeys(SELECTOR_LABELS, (COEFFICIENT_COUNT, BLOCK_SIZE)),
    "I": (ANY_SIZE, ANY_SIZE),
    **dict.fromkeys(("H", "M", "J"), (N, N)),
    **dict.fromkeys(FREE_MATRICES, (SQUARE_SIZE, SQUARE_SIZE)),
    **dict.fromkeys(("y", "y_hat", "e", "epsilon"), (N, ONE)),
    **dict.fromkeys(("beta", "beta_hat", *FREE_VECTORS), (COEFFICIENT_COUNT, ONE)),
}
SCALAR_OPERATORS = {
    Operator.DETERMINANT,
    Operator.TRACE,
    Operator.NORM,
    Operator.CALL,
    Operator.IMPLICIT_CALL,
}
COVARIANCES = {Operator.VARIANCE, Operator.COVARIANCE, Operator.ESTIMATED_COVARIANCE}


def is_matrix_valued(node: Expression) -> bool:
    return infer_dimensions(node) != SCALAR


def to_quadratic_form(link: Link) -> Link | None:
    """Return v′(A − B)v > 0 for A > B, if the expanded link orders two p × p matrices."""
    if link.relation in (Relation.EQUAL, Relation.NOT_EQUAL):
        return None
    if infer_dimensions(link.difference) != (COEFFICIENT_COUNT, COEFFICIENT_COUNT):
        return None
    relation = Relation.GREATER if link.relation.is_strict else Relation.GREATER_EQUAL
    return Link(NONZERO_VECTOR.to_transpose() * link.difference * NONZERO_VECTOR, relation, ZERO)


def infer_row_count(node: Expression) -> Expression:
    """Return the row count of a square matrix. An identity matrix alone has n rows."""
    row_count, _ = infer_dimensions(node)
    if row_count == ANY_SIZE:
        return N
    if row_count == SQUARE_SIZE and "I" in node.names:
        raise UndecidedError("The size of the identity matrix is not known.")
    return N if row_count == SQUARE_SIZE else row_count


@lru_cache(maxsize=4096)
def infer_dimensions(node: Expression) -> Dimensions:
    """Return the rows and columns of node, assuming that it is defined."""
    match node.operator:
        case Operator.ARRAY:
            return ARRAY_DIMENSIONS.get(node.label, (SQUARE_SIZE, SQUARE_SIZE))
        case Operator.DATA_VECTOR:
            return N, ONE
        case Operator.MATRIX:
            return create_number(len(node.args) // int(node.label)), create_number(node.label)
        case operator if operator in SCALAR_OPERATORS:
            return SCALAR
        case Operator.MULTIPLY:
            return reduce(_multiply_dimensions, map(infer_dimensions, node.args))
    operands = [size for size in map(infer_dimensions, node.args) if size != SCALAR]
    sized = [size for size in operands if ANY_SIZE not in size] or operands
    if not sized:
        return SCALAR
    (rows, columns), (last_rows, _) = sized[0], sized[-1]
    if node.operator in COVARIANCES:
        return rows, last_rows
    return (columns, rows) if node.operator is Operator.TRANSPOSE else (rows, columns)


def _multiply_dimensions(left: Dimensions, right: Dimensions) -> Dimensions:
    if left == SCALAR or (ANY_SIZE in left and right != SCALAR):
        return right
    if right == SCALAR or ANY_SIZE in right:
        return left
    return left[0], right[1]
