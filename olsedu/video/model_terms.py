"""The terms of a model's formula, each with its columns of X, and their roles in a scene."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array
from olsedu.formula.terms import Term
lazy from olsedu.api.fit import Fit


class ModelTerm(NamedTuple):
    """`nodes` are the factors of the term, and `columns` its indices in X."""

    nodes: Term
    columns: list[int]


class Interaction(NamedTuple):
    """The slope of column `x_column` depends on `moderator`, through the columns of `product`."""

    x_column: int
    moderator: ModelTerm
    product: ModelTerm


def list_terms(fit: Fit) -> list[ModelTerm]:
    """Return the terms other than the intercept. A category is one term with several columns."""
    columns_by_nodes = defaultdict(list)
    for j, parts in enumerate(fit.model.design.column_parts):
        if j != fit.model.constant_column:
            columns_by_nodes[tuple(part.node for part in parts)].append(j)
    return [ModelTerm(nodes, columns) for nodes, columns in columns_by_nodes.items()]


def get_levels(fit: Fit, term: ModelTerm) -> list[str]:
    """Return the levels of `term`, with the baseline first, or [] if it is not a category."""
    if len(term.nodes) > 1:
        return []
    return fit.model.design.levels.get(term.nodes[0], [])


def count_values(fit: Fit, j: int) -> int:
    """Return the number of distinct values in column `j` of X."""
    return len(np.unique(fit.X[:, j]))


def find_interaction(fit: Fit) -> Interaction | None:
    """Return the roles in a model "y ~ x * z", or None if the model has another form.

    x is the first term with one column, unless that has two values and the second has more.
    """
    terms = list_terms(fit)
    if [len(term.nodes) for term in terms] != [1, 1, 2]:
        return None
    first, second, product = terms
    if set(product.nodes) != {*first.nodes, *second.nodes}:
        return None
    if set(first.nodes[0].list_columns()) & set(second.nodes[0].list_columns()):
        return None
    candidates = [
        Interaction(x.columns[0], moderator, product)
        for x, moderator in ((first, second), (second, first))
        if len(x.columns) == 1 and (len(moderator.columns) == 1 or get_levels(fit, moderator))
    ]
    return max(candidates, key=lambda roles: count_values(fit, roles.x_column) > 2, default=None)


def is_binary(values: Array) -> bool:
    """Return whether `values` holds 0 and 1, and nothing else."""
    return np.array_equal(np.unique(values), [0, 1])
