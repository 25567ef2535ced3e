"""The rows that a model can use, and the warnings that account for the others."""

from collections.abc import Sequence

import numpy as np

from olsedu.data.variable import Rows, find_complete_rows
from olsedu.formula.evaluator import Evaluator
from olsedu.formula.operand import intersect_rows
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.formula.warnings import DroppedRows, ResultWarning, ZeroWeightRows


def select_defined_rows(
    evaluator: Evaluator,
    nodes: Sequence[FormulaNode],
    warning_type: type[DroppedRows] = DroppedRows,
) -> tuple[Rows, list[ResultWarning]]:
    """Return the rows on which no node is missing, and a warning about any others."""
    conditional = [node for node in nodes if _has_own_missing_values(node)]
    plain = [node for node in nodes if not _has_own_missing_values(node)]
    names = dict.fromkeys(name for node in plain for name in node.list_columns())
    variables = [evaluator.variables[name] for name in names]
    rows = find_complete_rows(variables)
    missing_counts = {v.name: int(v.missing.sum()) for v in variables if v.has_missing}

    candidates = evaluator.with_rows(rows)
    candidate_count = candidates.selected_row_count
    for node in conditional:
        operand = candidates.allow_non_answers().evaluate_term(node)[0]
        if operand.rows is not None and len(operand.value) < candidate_count:
            missing_counts[node.label] = candidate_count - len(operand.value)
            rows = intersect_rows(np.arange(evaluator.row_count)[rows], operand.row_indexes)
    if isinstance(rows, slice):
        return rows, []
    return rows, [
        warning_type(evaluator.row_count - len(rows), evaluator.row_count, missing_counts)
    ]


def _has_own_missing_values(node: FormulaNode) -> bool:
    """Whether the node may be missing where its columns are not, or the reverse."""
    return any(
        part.kind is NodeKind.MISSING
        or part.is_call("is.na", "ifelse", "if_else", "cut")
        or (part.is_call("factor") and len(part.args) > 1)
        for part in node.iter_nodes()
    )


def select_weighted_rows(
    evaluator: Evaluator, weights: FormulaNode
) -> tuple[Rows, list[ResultWarning]]:
    """Return the evaluator's rows whose weight is not zero, and a warning about any others."""
    signs = evaluator.evaluate_numbers(weights).get_signs()
    if (signs < 0).any():
        row = evaluator.row_indexes[signs < 0][0] + 1
        raise weights.create_error(
            f"The weight {weights.label} is negative in row {row}. Use 0 or more."
        )
    zero_count = int((signs == 0).sum())
    if not zero_count:
        return evaluator.rows, []
    return evaluator.row_indexes[signs > 0], [ZeroWeightRows(zero_count, weights.label)]
