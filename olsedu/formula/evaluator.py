"""Evaluating a syntax tree on the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.category import Category
from olsedu.data.variable import Rows, Variable
from olsedu.formula.call import bind_arguments, is_flag
from olsedu.formula.functions.conditions import evaluate_logic, evaluate_membership
from olsedu.formula.functions.polynomials import evaluate_poly
from olsedu.formula.functions.registry import FUNCTIONS
from olsedu.formula.functions.vectors import VECTOR_FUNCTIONS, evaluate_vector
from olsedu.formula.operand import Operand
from olsedu.formula.operators import apply_operator
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column


@dataclass(frozen=True)
class Evaluator:
    """Evaluates nodes on `rows`, caching each fitted mean, level order and so on for new data."""

    variables: Mapping[str, Variable]
    row_count: int  # of the table
    rows: Rows
    fitted_state: dict[FormulaNode, object] = field(default_factory=dict)

    @property
    def row_indexes(self) -> Array:
        return self.rows if isinstance(self.rows, np.ndarray) else np.arange(self.row_count)

    @property
    def selected_row_count(self) -> int:
        return len(self.rows) if isinstance(self.rows, np.ndarray) else self.row_count

    def with_rows(self, rows: Rows) -> Evaluator:
        return replace(self, rows=rows)

    def allow_non_answers(self) -> Evaluator:
        """Return an evaluator for finding the rows to drop, whose non-answers do not matter."""
        variables = {name: v.allow_non_answers() for name, v in self.variables.items()}
        return Evaluator(variables, self.row_count, self.rows, dict(self.fitted_state))

    def require_all_rows(self, operand: Operand) -> Operand:
        """Return the operand with an entry for each of the evaluator's rows."""
        if operand.rows is None:
            return operand.select_rows(self.row_indexes)
        if len(operand.value) < self.selected_row_count:
            row = np.setdiff1d(self.row_indexes, operand.row_indexes)[0] + 1
            raise operand.node.create_error(
                f"{operand.node.label} is missing in row {row}, and a refit keeps every row. "
                "Fit this model with lm."
            )
        return operand

    def evaluate_numbers(self, node: FormulaNode) -> Column:
        return self.require_all_rows(self.evaluate_node(node)).to_numbers()

    def evaluate_term(self, node: FormulaNode) -> list[Operand]:
        """Return the columns of a variable in a formula: one, or several for poly()."""
        return evaluate_poly(node, self) if node.is_call("poly") else [self.evaluate_node(node)]

    def evaluate_node(self, node: FormulaNode, ignore_parse_error: bool = False) -> Operand:
        match node.kind:
            case NodeKind.NAME:
                return self._evaluate_name(node, ignore_parse_error)
            case NodeKind.NUMBER if is_flag(node):
                return Operand(node, Category(np.array([node.text == "1"])), None)
            case NodeKind.NUMBER:
                return Operand(node, Column.from_constant(Fraction(node.text)), None)
            case NodeKind.STRING:
                return Operand(node, Category(np.zeros(1, int), [node.text]), None)
            case NodeKind.MISSING:
                return Operand(node, Category(np.zeros(0, bool)), np.zeros(0, int))
            case NodeKind.INFINITY:
                raise node.create_error("Inf can only be one of the breaks of cut().")
            case NodeKind.GROUP:
                return self.evaluate_node(node.args[0])
            case NodeKind.CALL:
                return self._evaluate_call(node)
            case NodeKind.UNARY:
                return self._evaluate_unary(node)
            case NodeKind.CHAIN if node.operators[0] in ("&", "|"):
                return evaluate_logic(node, self)
            case NodeKind.CHAIN if ":" not in node.operators:
                return self._evaluate_chain(node)
        raise node.create_error(
            f"{node.text} has a meaning only among the terms, not inside a function."
        )

    def _evaluate_name(self, node: FormulaNode, ignore_parse_error: bool) -> Operand:
        variable, rows = self.variables[node.text], self.rows
        if variable.parse_error and not ignore_parse_error:
            raise OlseduError(variable.parse_error)
        if variable.has_missing and (is_missing := variable.missing[rows]).any():
            rows = self.row_indexes[~is_missing]
        return Operand(node, variable.get_values(rows), rows, variable)

    def _evaluate_call(self, node: FormulaNode) -> Operand:
        if node.text == "poly":
            raise node.create_error("poly() gives several columns, so it must be a whole term.")
        if node.text in VECTOR_FUNCTIONS:
            constants = evaluate_vector(node, self)
            if len(constants) == 1:
                return constants[0]
            raise node.create_error(
                f"{node.label} has {len(constants)} values, but one is needed here. "
                "To compare with several values, use %in%."
            )
        function = FUNCTIONS[node.text]
        call = bind_arguments(node, self, function.parameters, function.required_count)
        return function.evaluate(call)

    def _evaluate_unary(self, node: FormulaNode) -> Operand:
        operand = self.evaluate_node(node.args[0])
        if node.operators[0] == "!":
            return operand.with_value(node, Category(~operand.to_booleans()))
        column = operand.to_numbers()
        return operand.with_value(node, -column if node.operators[0] == "-" else column)

    def _evaluate_chain(self, node: FormulaNode) -> Operand:
        result = self.evaluate_node(node.args[0])
        for operator, arg in zip(node.operators, node.args[1:], strict=True):
            if operator == "%in%":
                result = evaluate_membership(node, result, arg, self)
            else:
                result = apply_operator(node, result, operator, self.evaluate_node(arg))
        return result
