"""Logic, where missing values need care: is.na(), ifelse(), &, | and %in%."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olsedu.core.types import Array
from olsedu.data.category import Category, sort_levels
from olsedu.formula.call import Call, EvaluationContext
from olsedu.formula.comparisons import find_equal_entries, translate_file_codes
from olsedu.formula.functions.vectors import evaluate_vector
from olsedu.formula.operand import Operand, Value, align_operands
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column


def evaluate_is_na(call: Call) -> Operand:
    operand = call.context.evaluate_node(call.arguments["x"], ignore_parse_error=True)
    indexes = call.context.row_indexes
    is_missing = ~np.isin(indexes, _broadcast_constant(operand, call.context).row_indexes)
    return Operand(call.node, Category(is_missing), indexes)


def _broadcast_constant(operand: Operand, context: EvaluationContext) -> Operand:
    return operand.select_rows(context.row_indexes) if operand.rows is None else operand


def evaluate_membership(
    node: FormulaNode, operand: Operand, vector: FormulaNode, context: EvaluationContext
) -> Operand:
    """x %in% c(…), which is missing where x is."""
    is_member = np.zeros(len(operand.value), bool)
    for constant in translate_file_codes(evaluate_vector(vector, context), operand):
        if constant.rows is not None:
            raise constant.node.create_error("Use is.na() to test for a missing value.")
        is_member |= find_equal_entries(node, operand, constant)
    return operand.with_value(node, Category(is_member))


def evaluate_logic(node: FormulaNode, context: EvaluationContext) -> Operand:
    """a & b or a | b. It is missing where an operand is, unless it deals with that by is.na()."""
    operands = [context.evaluate_node(arg) for arg in node.args]
    is_or = node.operators[0] == "|"
    if node.contains_call("is.na"):
        return _apply_three_valued_logic(node, operands, is_or, context)
    operands, rows = align_operands(operands)
    result = operands[0].to_booleans()
    for operand in operands[1:]:
        result = result | operand.to_booleans() if is_or else result & operand.to_booleans()
    return Operand(node, Category(result), rows)


def _apply_three_valued_logic(
    node: FormulaNode, operands: Sequence[Operand], is_or: bool, context: EvaluationContext
) -> Operand:
    """One TRUE decides an "or", and one FALSE an "and", even if other operands are missing."""
    indexes = context.row_indexes
    is_decided, is_complete = np.zeros(len(indexes), bool), np.ones(len(indexes), bool)
    for operand in (_broadcast_constant(operand, context) for operand in operands):
        is_decided |= np.isin(indexes, operand.row_indexes[operand.to_booleans() == is_or])
        is_complete &= np.isin(indexes, operand.row_indexes)
    result = Operand(node, Category(is_decided == is_or), indexes)
    return result.filter_entries(is_decided | is_complete)


def evaluate_ifelse(call: Call) -> Operand:
    """Each branch is evaluated only on its own rows, so ifelse(x > 0, log(x), 0) is defined."""
    test, *branch_nodes = (call.arguments[parameter] for parameter in ("test", "yes", "no"))
    condition = _broadcast_constant(call.context.evaluate_node(test), call.context)
    is_true = condition.to_booleans()
    branches = []
    for node, is_chosen in zip(branch_nodes, (is_true, ~is_true), strict=True):
        context = call.context.with_rows(condition.row_indexes[is_chosen])
        branches.append(_broadcast_constant(context.evaluate_node(node), context))
    yes, no = branches
    if yes.node.kind is NodeKind.MISSING or no.node.kind is NodeKind.MISSING:
        return replace(no if yes.node.kind is NodeKind.MISSING else yes, node=call.node)

    indexes = np.concatenate([yes.row_indexes, no.row_indexes])
    order = np.argsort(indexes, kind="stable")
    return Operand(call.node, _concatenate_branches(yes, no).select_rows(order), indexes[order])


def _concatenate_branches(yes: Operand, no: Operand) -> Value:
    first, second = yes.value, no.value
    if isinstance(first, Column) or isinstance(second, Column) or yes.is_text != no.is_text:
        return yes.to_numbers().append_rows(no.to_numbers())
    if first.is_logical:
        return Category(np.concatenate([first.codes, second.codes]))
    levels = sort_levels({*first.levels, *second.levels})
    codes: Array = np.concatenate([part.with_levels(levels).codes for part in (first, second)])
    return Category(codes, levels)
