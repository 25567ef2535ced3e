"""poly(): the one function that gives several columns."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olsedu.core import limits
from olsedu.core.types import Array
from olsedu.formula.call import EvaluationContext, bind_arguments, bind_keywords
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column
from olsedu.linalg.precision import DOUBLE

POLY_PARAMETERS = ("x", "degree", "raw")


@dataclass(frozen=True)
class Recurrence:
    """Orthonormal polynomials in t = (x − origin) / unit, from p₀ = 1 / norms[0] and

    norms[k + 1] pₖ₊₁ = (t − centres[k]) pₖ − norms[k] pₖ₋₁.
    """

    origin: Fraction
    unit: Fraction
    centres: list[float]
    norms: list[float]

    def rescale_column(self, column: Column) -> Array:
        return ((column - self.origin) * (1 / self.unit)).to_floats()

    def compute_unnormalized(self, t: Array, polynomials: list[Array]) -> Array:
        """Return the polynomial that follows `polynomials`, before it is divided by its norm."""
        k = len(polynomials) - 1
        following = (t - self.centres[k]) * polynomials[k]
        if k > 0:
            following -= self.norms[k] * polynomials[k - 1]
        return np.asarray(following)


def evaluate_poly(node: FormulaNode, context: EvaluationContext) -> list[Operand]:
    """Return one operand for each degree from 1."""
    _reject_second_variable(node, context)
    call = bind_arguments(node, context, POLY_PARAMETERS)
    degree = call.get_integer("degree", 1, 1, limits.MAX_POWER)
    operand = call.evaluate_argument()
    x = operand.to_numbers()
    if call.get_flag("raw", default=False):
        return [operand.with_value(node, x**power) for power in range(1, degree + 1)]

    recurrence = call.compute_once(lambda: _fit_recurrence(call.evaluate_on_all_rows(), degree))
    t = recurrence.rescale_column(x)
    polynomials = [np.full(len(t), 1 / recurrence.norms[0])]
    with np.errstate(all="ignore"):
        for norm in recurrence.norms[1:]:
            polynomials.append(recurrence.compute_unnormalized(t, polynomials) / norm)
    operand.require_entries(np.isfinite(polynomials[-1]), f"{node.label} has no finite value")
    noise = max(x.noise, DOUBLE.noise)
    return [
        operand.with_value(node, Column(p, noise=noise, is_integer=False)) for p in polynomials[1:]
    ]


def _reject_second_variable(node: FormulaNode, context: EvaluationContext) -> None:
    """In R, poly(x, z, degree = 2) is a polynomial in two variables."""
    unnamed = [arg for arg in node.args if arg.kind is not NodeKind.KEYWORD]
    for arg in unnamed if "x" in bind_keywords(node, POLY_PARAMETERS) else unnamed[1:]:
        if arg.list_columns() and context.evaluate_node(arg).rows is not None:
            raise arg.create_error(
                f"poly() takes one column, and a degree that is one number; got {arg.label} too. "
                "For two variables write the terms, as in x * z + I(x^2) + I(z^2)."
            )


def _fit_recurrence(sample: Operand, degree: int) -> Recurrence:
    """Choose each centre and norm so that the columns are orthonormal on the sample."""
    x = sample.to_numbers()
    # An exact shift keeps the digits of a column such as timestamps, which varies little.
    origin = x.get_value(0) if len(x) else Fraction(0)
    recurrence = Recurrence(origin, (x - origin).max_magnitude or Fraction(1), [], [len(x) ** 0.5])
    t = recurrence.rescale_column(x)
    distinct_count = len(np.unique(t))
    if degree >= distinct_count:
        raise sample.node.create_error(
            f"degree in poly() must be less than the number of distinct values of "
            f"{sample.node.label}, which is {distinct_count}; got {degree}."
        )
    polynomials = [np.full(len(t), 1 / recurrence.norms[0])]
    for _ in range(degree):
        recurrence.centres.append(float(np.sum(t * polynomials[-1] ** 2)))
        following = recurrence.compute_unnormalized(t, polynomials)
        recurrence.norms.append(float(np.sum(following**2)) ** 0.5)
        polynomials.append(following / recurrence.norms[-1])
    return recurrence
