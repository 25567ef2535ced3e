"""Recognizing the transforms that change how a coefficient is read."""

import math
from typing import NamedTuple

from olsedu.formula.call import Call, EvaluationContext, bind_arguments
from olsedu.formula.functions.registry import FUNCTIONS
from olsedu.formula.tree import FormulaNode

LOGARITHM_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}


class Logarithm(NamedTuple):
    argument: FormulaNode
    base: float


class CentredVariable(NamedTuple):
    argument: FormulaNode
    is_standardized: bool


def get_logarithm(node: FormulaNode, context: EvaluationContext) -> Logarithm | None:
    if not node.is_call(*LOGARITHM_BASES):
        return None
    call = _bind_call(node, context)
    base = call.get_number("base") if "base" in call.arguments else LOGARITHM_BASES[node.text]
    return Logarithm(call.arguments["x"], float(base))


def get_centred_variable(node: FormulaNode, context: EvaluationContext) -> CentredVariable | None:
    """Recognize scale(x) and scale(x, scale = FALSE), which are zero at the mean of x."""
    if not node.is_call("scale"):
        return None
    call = _bind_call(node, context)
    if call.is_true_or_absent("center"):
        if call.is_true_or_absent("scale"):
            return CentredVariable(call.arguments["x"], is_standardized=True)
        if call.get_number("scale") == 0:
            return CentredVariable(call.arguments["x"], is_standardized=False)
    return None


def _bind_call(node: FormulaNode, context: EvaluationContext) -> Call:
    return bind_arguments(node, context, FUNCTIONS[node.text].parameters)
