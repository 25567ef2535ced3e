"""The invalid rewriting behind each mistake in algebra.

A rewrite takes one node, and yields each result of making the mistake there or of undoing it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from olsedu.algebra.syntax.tree import (
    ALPHA,
    BETA,
    ONE,
    Expression,
    N,
    Operator,
    add_terms,
    create_array,
    create_data_vector,
    create_mean,
    create_name,
    create_sum,
    list_operands,
    multiply_factors,
)

type Rewrite = Callable[[Expression], Iterator[Expression]]

X_I, Y_I, X = create_name("x", "i"), create_name("y", "i"), create_array("X")
SLOPES = (BETA, create_name("beta_hat"))
INTERCEPTS = (ALPHA, create_name("alpha_hat"))
AGGREGATES = (Operator.SUM, Operator.MEAN, Operator.EXPECTATION)


def rewrite_each_node(rewrite: Rewrite, node: Expression) -> Iterator[Expression]:
    """Yield each tree that results from applying rewrite at exactly one node."""
    yield from rewrite(node)
    if node.operator in (Operator.DERIVATIVE, Operator.IMPLICIT_CALL):
        return
    for k, arg in enumerate(node.args):
        for rewritten in rewrite_each_node(rewrite, arg):
            yield replace(node, args=(*node.args[:k], rewritten, *node.args[k + 1 :]))


def rewrite_all_nodes(rewrite: Rewrite, node: Expression) -> Expression:
    """Return node with the first result of rewrite at every outermost node where it applies."""
    return next(rewrite(node), None) or node.map_args(lambda arg: rewrite_all_nodes(rewrite, arg))


def negate_derivative(node: Expression) -> Iterator[Expression]:
    if node.operator is Operator.DERIVATIVE:
        yield -node


def drop_inner_derivative(node: Expression) -> Iterator[Expression]:
    """∂/∂β without its factor xᵢ equals ∂/∂α."""
    if node.operator is Operator.DERIVATIVE and node.args[0] == BETA:
        by_alpha = Expression(Operator.DERIVATIVE, (ALPHA, node.args[1]))
        yield by_alpha
        yield -by_alpha


def replace_n_minus_1(node: Expression) -> Iterator[Expression]:
    if node == N - ONE:
        yield N


def swap_n_and_n_minus_1(node: Expression) -> Iterator[Expression]:
    yield from replace_n_minus_1(node)
    if node == N:
        yield N - ONE
    elif node.operator is Operator.SAMPLE_SD:
        yield node * ((N - ONE) / N).to_sqrt()
    elif node.operator in (Operator.SAMPLE_VARIANCE, Operator.SAMPLE_COVARIANCE):
        yield node * ((N - ONE) / N)


def swap_square_and_sum(node: Expression) -> Iterator[Expression]:
    """Σ(u²) ↔ (Σu)², and likewise for means and expectations."""
    if _is_square(node) and node.args[0].operator in AGGREGATES:
        (aggregate,) = node.args
        (u,) = aggregate.args
        if u.free_indices:
            yield replace(aggregate, args=(u**2,))
    elif node.operator in AGGREGATES and _is_square(node.args[0]):
        (u,) = node.args[0].args
        if u.free_indices:
            yield replace(node, args=(u,)) ** 2


def swap_product_and_sum(node: Expression) -> Iterator[Expression]:
    """Σuv ↔ Σu Σv."""
    if node.operator in AGGREGATES:
        factors = list_operands(node.args[0], Operator.MULTIPLY)
        for k, factor in enumerate(factors):
            cofactor = multiply_factors(_remove_positions(factors, k))
            if factor.free_indices and cofactor.free_indices:
                yield replace(node, args=(factor,)) * replace(node, args=(cofactor,))
    factors = list_operands(node, Operator.MULTIPLY)
    for k, (u, v) in enumerate(pairwise(factors)):
        if u.operator is v.operator and u.operator in AGGREGATES:
            merged = replace(u, args=(u.args[0] * v.args[0],))
            yield multiply_factors([merged, *_remove_positions(factors, k, k + 1)])


def count_constant_once(node: Expression) -> Iterator[Expression]:
    """Σ(u + c) → Σu + c, and Σu + c → Σu + nc."""
    if node.operator is Operator.SUM:
        terms = _list_terms(node.args[0])
        if not all(term.free_indices for term in terms):
            yield add_terms(
                [create_sum(term, node.index) if term.free_indices else term for term in terms]
            )
    if node.operator is Operator.ADD and not node.free_indices:
        terms = _list_terms(node)
        for k, term in enumerate(terms):
            is_constant = (
                term.names
                and not _is_total(term)
                and not term.operators & {Operator.DIVIDE, Operator.ARRAY}
            )
            remainder = add_terms(_remove_positions(terms, k))
            if is_constant and _is_total(remainder):
                yield remainder + N * term


def move_factor_into_sum(node: Expression) -> Iterator[Expression]:
    """xᵢ Σuᵢ → Σxᵢuᵢ."""
    factors = list_operands(node, Operator.MULTIPLY)
    for k, factor in enumerate(factors):
        indexed = [j for j, other in enumerate(factors) if factor.index in other.free_indices]
        if factor.operator is Operator.SUM and indexed:
            summand = multiply_factors([*(factors[j] for j in indexed), factor.args[0]])
            yield multiply_factors(
                [create_sum(summand, factor.index), *_remove_positions(factors, k, *indexed)]
            )


def cancel_across_sums(node: Expression) -> Iterator[Expression]:
    """Σxᵢuᵢ / Σxᵢvᵢ ↔ Σuᵢ / Σvᵢ."""
    if node.operator is not Operator.DIVIDE:
        return
    numerator, denominator = node.args
    if numerator.operator is denominator.operator and numerator.operator in (
        Operator.SUM,
        Operator.MEAN,
    ):
        u, v = numerator.args[0], denominator.args[0]
        for factor in (X_I, X_I - create_mean(X_I)):
            yield create_sum(factor * u) / create_sum(factor * v)
        for factor in list_operands(u, Operator.MULTIPLY):
            if factor.free_indices:
                yield create_sum(u / factor) / create_sum(v / factor)


def negate_residual(node: Expression) -> Iterator[Expression]:
    if node.operator in (Operator.NAME, Operator.ARRAY) and node.label == "e":
        yield -node


def swap_x_and_y(node: Expression) -> Iterator[Expression]:
    """Replace a coefficient by that of the regression of x on y."""
    sxy, syy = (Expression(Operator.CENTERED_SUM, (u, Y_I), index="i") for u in (X_I, Y_I))
    if node in SLOPES:
        yield sxy / syy
    if node in INTERCEPTS:
        for slope in (sxy / syy, create_name("beta_hat")):
            yield create_mean(X_I) - slope * create_mean(Y_I)


def swap_coefficients(node: Expression) -> Iterator[Expression]:
    if node in SLOPES:
        yield INTERCEPTS[SLOPES.index(node)]
    if node in INTERCEPTS:
        yield SLOPES[INTERCEPTS.index(node)]


def drop_column_of_ones(node: Expression) -> Iterator[Expression]:
    if node in SLOPES:
        yield create_sum(X_I * Y_I) / create_sum(X_I**2)
    if "X" in node.names and node.has_array:
        yield node.substitute_nodes(
            {X: create_data_vector("x"), create_array("y"): create_data_vector("y")}
        )


def replace_inverse_of_x(node: Expression) -> Iterator[Expression]:
    """Replace X⁻¹ or X′⁻¹, which do not exist, by the pseudoinverse."""
    transposed = X.to_transpose()
    if node == X**-1:
        yield (transposed * X) ** -1 * transposed
    if node == transposed**-1:
        yield X * (transposed * X) ** -1


def swap_matrix_order(node: Expression) -> Iterator[Expression]:
    """Reverse a product of matrices, rotate it, or swap two adjacent factors."""
    factors = list_operands(node, Operator.MULTIPLY)
    positions = [k for k, factor in enumerate(factors) if factor.has_array]
    if len(positions) > 1:
        yield multiply_factors(factors[::-1])
        for k in positions[1:]:
            yield multiply_factors(factors[k:] + factors[:k])
            yield multiply_factors(
                [*factors[: k - 1], factors[k], factors[k - 1], *factors[k + 1 :]]
            )


def drop_sign(node: Expression) -> Iterator[Expression]:
    if node.operator is Operator.NEGATE:
        yield node.args[0]


def drop_factor(node: Expression) -> Iterator[Expression]:
    if node.operator is Operator.MULTIPLY:
        for k, factor in enumerate(node.args):
            if not factor.args and not factor.has_array:
                yield multiply_factors(_remove_positions(node.args, k))


def drop_exponent(node: Expression) -> Iterator[Expression]:
    if node.operator is Operator.POWER:
        yield node.args[0]


def _is_square(node: Expression) -> bool:
    return node.operator is Operator.POWER and node.label == "2"


def _is_total(node: Expression) -> bool:
    """Whether node contains a sum over the rows, or n."""
    return bool(node.operators & {Operator.SUM, Operator.CENTERED_SUM}) or "n" in node.names


def _list_terms(node: Expression) -> list[Expression]:
    if node.operator is Operator.NEGATE:
        return [-term for term in _list_terms(node.args[0])]
    if node.operator is Operator.ADD:
        return [term for arg in node.args for term in _list_terms(arg)]
    return [node]


def _remove_positions(nodes: Sequence[Expression], *positions: int) -> list[Expression]:
    return [node for k, node in enumerate(nodes) if k not in positions]
