"""Lists of constants, such as c(4, 6) and 1:5: arguments of functions, never columns."""

import math
from fractions import Fraction

from olsedu.core import limits
from olsedu.core.reals import to_float
from olsedu.formula.call import Call, EvaluationContext, bind_arguments
from olsedu.formula.functions.statistics import compute_quantiles
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column

VECTOR_PARAMETERS = {"seq": ["from", "to", "by"], "quantile": ["x", "probs", "na.rm"]}
VECTOR_FUNCTIONS = ("c", *VECTOR_PARAMETERS)
MAX_VECTOR_LENGTH = 1_000
QUARTILES = [Fraction(k, 4) for k in range(5)]


def evaluate_vector(node: FormulaNode, context: EvaluationContext) -> list[Operand]:
    """Return each constant in the vector. NA has no rows."""
    constants = []
    for element in _flatten_elements(node):
        constants += _evaluate_element(element, context)
        limits.enforce_limit(len(constants), MAX_VECTOR_LENGTH, f"values in {node.label}")
    return constants


def evaluate_breaks(node: FormulaNode, context: EvaluationContext) -> list[float]:
    """Return a vector of numbers that may include Inf and -Inf."""
    breaks = []
    for element in _flatten_elements(node):
        if element.kind is NodeKind.INFINITY:
            breaks.append(math.inf)
        elif element.kind is NodeKind.UNARY and element.args[0].kind is NodeKind.INFINITY:
            breaks.append(-math.inf if element.operators[0] == "-" else math.inf)
        else:
            breaks += map(to_float, _evaluate_numbers(element, context))
    limits.enforce_limit(len(breaks), limits.MAX_LEVELS + 1, f"values in {node.label}")
    return breaks


def _flatten_elements(node: FormulaNode) -> list[FormulaNode]:
    if node.is_call("c") or node.kind in (NodeKind.GROUP, NodeKind.KEYWORD):
        return [element for arg in node.args for element in _flatten_elements(arg)]
    return [node]


def _evaluate_element(node: FormulaNode, context: EvaluationContext) -> list[Operand]:
    if node.kind is NodeKind.CHAIN and node.operators == (":",):
        call = Call(node, context, {"from": node.args[0], "to": node.args[1]})
        numbers = _generate_sequence(call)
    elif node.is_call("seq"):
        numbers = _generate_sequence(bind_arguments(node, context, VECTOR_PARAMETERS["seq"], 2))
    elif node.is_call("quantile"):
        numbers = _evaluate_quantiles(bind_arguments(node, context, VECTOR_PARAMETERS["quantile"]))
    else:
        operand = context.evaluate_node(node)
        if operand.rows is not None and node.kind is not NodeKind.MISSING:
            raise node.create_error(
                f"Constants are needed here, such as c(1, 2), but {node.label} varies by row."
            )
        return [operand]
    return [Operand(node, Column.from_constant(number), None) for number in numbers]


def _evaluate_numbers(node: FormulaNode, context: EvaluationContext) -> list[Fraction]:
    constants = evaluate_vector(node, context)
    if any(constant.rows is not None or constant.is_text for constant in constants):
        raise node.create_error(f"Numbers are needed here; got {node.label}.")
    return [constant.to_numbers().get_value(0) for constant in constants]


def _generate_sequence(call: Call) -> list[Fraction]:
    start, end = call.get_number("from"), call.get_number("to")
    step = call.get_number("by", 1 if start <= end else -1)
    if step == 0 or (end - start) / step < 0:
        raise call.create_argument_error("by", "a step that leads from the start to the end")
    length = math.floor((end - start) / step) + 1
    limits.enforce_limit(length, MAX_VECTOR_LENGTH, f"values in {call.node.label}")
    return [start + index * step for index in range(length)]


def _evaluate_quantiles(call: Call) -> list[Fraction]:
    probabilities = QUARTILES
    if "probs" in call.arguments:
        probabilities = _evaluate_numbers(call.arguments["probs"], call.context)
    if not all(0 <= probability <= 1 for probability in probabilities):
        raise call.create_argument_error("probs", "between 0 and 1")
    return call.compute_once(lambda: compute_quantiles(call.evaluate_on_all_rows(), probabilities))
