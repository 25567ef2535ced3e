"""R's rules for the columns of X: which levels get dummies, and in what order."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from olsedu.core import limits
from olsedu.formula.terms import ModelFormula, Term
from olsedu.formula.tree import FormulaNode

INTERCEPT = "(Intercept)"


class ColumnPart(NamedTuple):
    """One factor of a column of X: a variable's numbers, one level's dummy, or one of poly()'s."""

    node: FormulaNode
    level: str | None = None
    degree: int | None = None

    @property
    def name(self) -> str:
        if self.degree is not None:
            return f"{self.node.label}{self.degree}"
        return self.node.label + (self.level or "")


ColumnParts = tuple[ColumnPart, ...]  # the parts to multiply; none for the column of ones


def format_column_name(parts: ColumnParts) -> str:
    return ":".join(part.name for part in parts) or INTERCEPT


def list_column_parts(
    formula: ModelFormula,
    levels: Mapping[FormulaNode, Sequence[str]],
    degrees: Mapping[FormulaNode, int],
) -> list[ColumnParts]:
    """R's rule: a category drops its baseline when the rest of its term is already in the model."""
    columns: list[ColumnParts] = [()] if formula.intercept else []
    earlier_terms: list[Term] = [()]
    spans_intercept = formula.intercept
    for term in formula.terms:
        choices = []
        for node in term:
            if node in degrees:
                choices.append([ColumnPart(node, degree=k + 1) for k in range(degrees[node])])
            elif node in levels:
                drops_baseline = any(set(term) - {node} <= set(other) for other in earlier_terms)
                if not spans_intercept:  # the first category stands in for the intercept
                    drops_baseline, spans_intercept = False, True
                kept_levels = levels[node][1:] if drops_baseline else levels[node]
                choices.append([ColumnPart(node, level) for level in kept_levels])
            else:
                choices.append([ColumnPart(node)])
        column_count = len(columns) + math.prod(map(len, choices))
        limits.enforce_limit(column_count, limits.MAX_COEFFICIENTS, "coefficients")
        columns += [parts[::-1] for parts in product(*choices[::-1])]  # the first varies fastest
        earlier_terms.append(term)
    return columns
