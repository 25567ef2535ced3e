"""A function call with its arguments matched to parameters, as R matches them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol, cast

from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.data.variable import ALL_ROWS, Rows
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode, NodeKind

VARIADIC = "..."  # in a list of parameters: any number of unnamed arguments


class EvaluationContext(Protocol):
    """What a function needs of the evaluator."""

    @property
    def row_indexes(self) -> Array: ...
    @property
    def fitted_state(self) -> dict[FormulaNode, object]: ...
    def evaluate_node(self, node: FormulaNode, ignore_parse_error: bool = False) -> Operand: ...
    def with_rows(self, rows: Rows) -> EvaluationContext: ...


@dataclass(frozen=True)
class Call:
    node: FormulaNode
    context: EvaluationContext
    arguments: Mapping[str, FormulaNode]
    variadic_arguments: Sequence[FormulaNode] = ()

    def evaluate_argument(self, parameter: str = "x") -> Operand:
        return self.context.evaluate_node(self.arguments[parameter])

    def evaluate_on_all_rows(self, parameter: str = "x") -> Operand:
        """As in R, statistics use every row that has a value, whether or not the model drops it."""
        return self.context.with_rows(ALL_ROWS).evaluate_node(self.arguments[parameter])

    def compute_once[T](self, compute: Callable[[], T]) -> T:
        """Call `compute` on the fitted data, and return the same result for new data."""
        if self.node not in self.context.fitted_state:
            self.context.fitted_state[self.node] = compute()
        return cast(T, self.context.fitted_state[self.node])

    def get_number(self, parameter: str, default: int = 0) -> Fraction:
        if parameter not in self.arguments:
            return Fraction(default)
        operand = self.evaluate_argument(parameter)
        if operand.rows is not None or operand.is_text:
            raise self.create_argument_error(parameter, "one number")
        return operand.to_numbers().get_value(0)

    def get_integer(self, parameter: str, default: int, low: int, high: int) -> int:
        number = self.get_number(parameter, default)
        if number.denominator > 1 or not low <= number <= high:
            raise self.create_argument_error(parameter, f"a whole number from {low} to {high}")
        return int(number)

    def get_flag(self, parameter: str, default: bool) -> bool:
        if parameter not in self.arguments:
            return default
        if not is_flag(self.arguments[parameter]):
            raise self.create_argument_error(parameter, "TRUE or FALSE")
        return self.arguments[parameter].text == "1"

    def is_true_or_absent(self, parameter: str) -> bool:
        return parameter not in self.arguments or self.arguments[parameter].label in ("TRUE", "T")

    def create_argument_error(self, parameter: str, expected: str) -> Exception:
        argument = self.arguments[parameter]
        return argument.create_error(
            f"{parameter} in {self.node.text}() must be {expected}; got {argument.label}."
        )


def is_flag(node: FormulaNode) -> bool:
    return node.kind is NodeKind.NUMBER and node.label in ("TRUE", "FALSE", "T", "F")


def bind_arguments(
    node: FormulaNode,
    context: EvaluationContext,
    parameters: Sequence[str],
    required_count: int = 1,
) -> Call:
    """Match named arguments first, and then give the remaining parameters the unnamed ones."""
    arguments = bind_keywords(node, parameters)
    unnamed = [arg for arg in node.args if arg.kind is not NodeKind.KEYWORD]
    for parameter in parameters:
        if parameter == VARIADIC:
            break
        if parameter not in arguments and unnamed:
            arguments[parameter] = unnamed.pop(0)
    if unnamed and VARIADIC not in parameters:
        argument_count = format_count(len(parameters), "argument")
        raise unnamed[0].create_error(
            f"{node.text}() takes {argument_count}: {format_list(parameters)}."
        )
    if omitted := [name for name in parameters[:required_count] if name not in arguments]:
        raise node.create_error(f"{node.text}() needs {format_list(omitted)}.")
    return Call(node, context, arguments, unnamed)


def bind_keywords(call: FormulaNode, parameters: Sequence[str]) -> dict[str, FormulaNode]:
    """Return the named arguments by parameter."""
    arguments = {}
    for keyword in call.args:
        if keyword.kind is NodeKind.KEYWORD:
            parameter = _match_keyword(call, keyword, parameters)
            if parameter in arguments:
                raise keyword.create_error(f"{call.text}() is given {parameter} twice.")
            arguments[parameter] = keyword.args[0]
    return arguments


def _match_keyword(call: FormulaNode, keyword: FormulaNode, parameters: Sequence[str]) -> str:
    """R accepts any unambiguous prefix of a parameter's name."""
    if keyword.text in parameters:
        return keyword.text
    candidates = [parameter for parameter in parameters if parameter.startswith(keyword.text)]
    if len(candidates) != 1:
        raise keyword.create_error(
            f"The argument {keyword.text} is not supported in {call.text}(), which takes "
            f"{format_list(parameters)}."
        )
    return candidates[0]
