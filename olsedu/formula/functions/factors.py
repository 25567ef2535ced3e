"""Functions that make categories, reorder their levels, or convert them to numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import create_unknown_name_error
from olsedu.data.category import Category, format_level, sort_levels
from olsedu.data.cells import parse_column
from olsedu.data.label_lookup import find_level, translate_file_code
from olsedu.data.variable import ALL_ROWS, describe_text_column
from olsedu.formula.call import Call
from olsedu.formula.comparisons import format_constant
from olsedu.formula.functions.numeric import apply_rounding
from olsedu.formula.functions.vectors import evaluate_vector
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column

# These keep the distinct values of their first argument apart.
FACTOR_FUNCTIONS = ("factor", "as.factor", "as_factor", "relevel", "as.character")


def unwrap_factor(node: FormulaNode) -> FormulaNode:
    """Return cyl for relevel(factor(cyl), "6")."""
    while node.is_call(*FACTOR_FUNCTIONS) or node.kind in (NodeKind.KEYWORD, NodeKind.GROUP):
        named_x = [arg for arg in node.args if arg.kind is NodeKind.KEYWORD and arg.text == "x"]
        unnamed = [arg for arg in node.args if arg.kind is not NodeKind.KEYWORD]
        node = (named_x or unnamed or node.args)[0]
    return node


def convert_to_category(operand: Operand) -> Category:
    """Make each distinct value a level, with numbers in numerical order."""
    if isinstance(operand.value, Category):
        return operand.value
    variable, rows = operand.variable, operand.rows
    values = variable.values[rows] if variable and rows is not None else operand.value.to_floats()
    distinct, codes = np.unique(values, return_inverse=True)
    limits.enforce_limit(len(distinct), limits.MAX_LEVELS, f"levels in {operand.node.label}")
    names = [format_level(float(str(v)) if isinstance(v, np.floating) else v) for v in distinct]
    if variable and variable.metadata.is_mostly_labelled:
        value_labels = variable.metadata.value_labels
        names = [value_labels.get(v, name) for v, name in zip(distinct, names, strict=True)]
    return _rename_levels(Category(codes, names), names)  # 0.3 and 0.1 + 0.2 are one level


def _rename_levels(category: Category, names: Sequence[str]) -> Category:
    """Give level i the name names[i]. Levels with one name merge."""
    levels = list(dict.fromkeys(names))
    return Category(category.codes, names).with_levels(levels)


def _evaluate_verbatim(call: Call, on_all_rows: bool = False) -> Operand:
    """Evaluate x. A column's parse error does not apply, since each spelling is a level."""
    context = call.context.with_rows(ALL_ROWS) if on_all_rows else call.context
    return context.evaluate_node(call.arguments["x"], ignore_parse_error=True)


def _get_fitted_levels(call: Call) -> list[str]:
    """Return the levels of x on the fitted data, for functions that depend on their positions."""
    return call.compute_once(
        lambda: list(convert_to_category(_evaluate_verbatim(call, on_all_rows=True)).levels)
    )


def _reject_new_levels(call: Call, category: Category, levels: Sequence[str]) -> None:
    for level in category.list_present_levels():
        if level not in levels:
            name = call.arguments["x"].label
            raise call.node.create_error(
                create_unknown_name_error(f"level of {name}", level, levels)
            )


def _evaluate_names(call: Call, parameter: str) -> list[str]:
    constants = evaluate_vector(call.arguments[parameter], call.context)
    return [format_constant(constant) for constant in constants if constant.rows is None]


def _find_level(operand: Operand, levels: Sequence[str], name: str) -> str:
    """Return the level that `name` stands for: itself, or that of a code or a value label."""
    if operand.is_logical and name in ("0", "1"):
        return levels[int(name)]
    if operand.variable is None:
        return name
    metadata = operand.variable.metadata
    return find_level(metadata.value_labels, levels, translate_file_code(metadata, name))


def evaluate_factor(call: Call) -> Operand:
    if call.get_flag("ordered", default=False):
        raise call.arguments["ordered"].create_error(
            "Ordered factors, which R codes by polynomial contrasts, are not supported. "
            "Without ordered = TRUE the levels keep their order and become dummies."
        )
    operand = _evaluate_verbatim(call)
    category = convert_to_category(operand)
    levels = list(category.levels)
    if "levels" in call.arguments:
        levels = [_find_level(operand, levels, name) for name in _evaluate_names(call, "levels")]
        if len(set(levels)) < len(levels):
            raise call.create_argument_error("levels", "distinct")
    elif "labels" in call.arguments:
        levels = _get_fitted_levels(call)
        _reject_new_levels(call, category, levels)

    category = category.with_levels(levels)
    is_listed = category.codes >= 0
    result = operand.with_value(call.node, category).filter_entries(is_listed)
    if "labels" in call.arguments:
        category = _rename_levels(
            category.select_rows(is_listed), evaluate_labels(call, len(levels))
        )
        result = replace(result, value=category)
    return result


def evaluate_labels(call: Call, level_count: int) -> list[str]:
    names = _evaluate_names(call, "labels")
    if len(names) != level_count:
        raise call.create_argument_error("labels", f"{level_count} names, one for each level")
    return names


def evaluate_relevel(call: Call) -> Operand:
    operand = _evaluate_verbatim(call)
    category, fitted_levels = convert_to_category(operand), _get_fitted_levels(call)
    reference = call.evaluate_argument("ref")
    if reference.rows is not None:
        raise call.create_argument_error("ref", "one level")
    baseline = _find_level(operand, fitted_levels, format_constant(reference))
    is_labelled = operand.variable is not None and bool(operand.variable.metadata.value_labels)
    if isinstance(reference.value, Column) and not (is_labelled or operand.is_logical):
        baseline = _get_level_at_position(call, fitted_levels)
    if baseline not in fitted_levels:
        error = create_unknown_name_error(f"level of {operand.node.label}", baseline, fitted_levels)
        raise reference.node.create_error(error)
    levels = list(dict.fromkeys([baseline, *fitted_levels, *category.levels]))
    return operand.with_value(call.node, category.with_levels(levels))


def _get_level_at_position(call: Call, levels: Sequence[str]) -> str:
    """In R, a `ref` that is a number counts the levels from 1."""
    position = call.get_number("ref")
    if position.denominator > 1 or not 1 <= position <= len(levels):
        expected = f"a level in quotes, or a position from 1 to {len(levels)}"
        raise call.create_argument_error("ref", expected)
    return levels[int(position) - 1]


def evaluate_as_character(call: Call) -> Operand:
    operand = _evaluate_verbatim(call)
    category = convert_to_category(operand)
    text = replace(category.with_levels(sort_levels(category.levels)), is_factor=False)
    return operand.with_value(call.node, text)


def evaluate_as_numeric(call: Call) -> Operand:
    """A labelled column gives its codes, a factor the positions of its levels, and TRUE 1."""
    operand = call.evaluate_argument()
    variable, value = operand.variable, operand.value
    _reject_non_answer_levels(call, operand)
    if variable and variable.has_numeric_codes and operand.rows is not None:
        column = variable.to_codes().to_column(operand.rows)
    elif isinstance(value, Column) or value.is_logical:
        column = operand.to_numbers()
    elif value.is_factor:
        levels = _get_fitted_levels(call)
        _reject_new_levels(call, value, levels)
        column = Column.from_array(value.with_levels(levels).codes + 1)
    else:
        column = _parse_numerals(operand.node, value)
    result = operand.with_value(call.node, column)
    return apply_rounding(call, result, np.trunc) if call.node.text == "as.integer" else result


def _reject_non_answer_levels(call: Call, operand: Operand) -> None:
    """A non-answer may be a level of factor(x), but that level must not become a number."""
    source = unwrap_factor(call.arguments["x"])
    if operand.is_text and operand.variable is None and operand.rows is not None:
        context = call.context.with_rows(operand.rows)
        variable = context.evaluate_node(source, ignore_parse_error=True).variable
        if variable is not None:
            variable.reject_non_answers(operand.rows)


def _parse_numerals(node: FormulaNode, text: Category) -> Column:
    numbers, _ = parse_column(node.label, text.levels)
    if numbers.dtype.kind not in "if" or np.isnan(numbers).any():
        raise node.create_error(describe_text_column(node.label, text.levels))
    return Column.from_array(numbers).select_rows(text.codes)
