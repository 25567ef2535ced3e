"""The levels of each category in a model, and its baseline."""

from collections.abc import Mapping

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_list
from olsedu.data.category import Category, format_level
from olsedu.data.label_lookup import find_level, translate_file_code
from olsedu.data.variable import Variable
from olsedu.formula.functions.factors import unwrap_factor
from olsedu.formula.tree import FormulaNode, NodeKind

MAX_LEVELS_PER_ROW = 0.8  # text with more distinct values than this is an identifier


def list_levels(
    node: FormulaNode, category: Category, variables: Mapping[str, Variable]
) -> list[str]:
    """Return the levels that occur, if they suit a model."""
    levels = list(category.levels) if category.is_logical else category.list_present_levels()
    is_undeclared_text = node.kind is NodeKind.NAME and not variables[node.text].is_declared
    if is_undeclared_text and len(levels) > max(3, MAX_LEVELS_PER_ROW * len(category)):
        raise node.create_error(
            f"{node.label} has {len(levels):,} different values in {len(category):,} rows, like an "
            f"ID or a name. Leave it out (after a dot: . - {node.label}), or write "
            f"factor({node.label}) if each value really should have a coefficient."
        )
    limits.enforce_limit(len(levels), limits.MAX_LEVELS, f"levels in {node.label}")
    if len(levels) < 2:
        raise node.create_error(
            f"{node.label} is {levels[0]!r} in every complete row, so it has nothing to compare. "
            "Remove it from the formula."
        )
    return levels


def set_baselines(
    levels: dict[FormulaNode, list[str]],
    reference: Mapping[str, object],
    variables: Mapping[str, Variable],
) -> None:
    """Move each chosen baseline to the front. Both cyl and factor(cyl) name factor(cyl)."""
    nodes_by_name: dict[str, list[FormulaNode]] = {}
    for node in levels:
        inner = unwrap_factor(node)
        for name in {node.label, inner.text if inner.kind is NodeKind.NAME else inner.label}:
            nodes_by_name.setdefault(name, []).append(node)
    for name, choice in reference.items():
        if name not in nodes_by_name:
            raise create_unknown_name_error("category in the formula", name, nodes_by_name)
        for node in nodes_by_name[name]:
            baseline, inner = format_level(choice), unwrap_factor(node)
            if inner.kind is NodeKind.NAME:
                metadata = variables[inner.text].metadata
                baseline = translate_file_code(metadata, baseline)
                baseline = find_level(metadata.value_labels, levels[node], baseline)
            if baseline not in levels[node]:
                raise create_unknown_name_error(f"level of {node.label}", baseline, levels[node])
            levels[node].remove(baseline)
            levels[node].insert(0, baseline)


def require_known_levels(node: FormulaNode, category: Category, known: list[str]) -> None:
    if unknown := [level for level in category.list_present_levels() if level not in known]:
        raise OlseduError(
            f"{node.label} is {format_list(map(repr, unknown))} in the new data, but the fit knows "
            f"only {format_list(map(repr, known))}. Use one of those, or fit on data that "
            "include it."
        )
