"""Comparing operands: numbers, text, dates, and codes with their value labels."""

import operator
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.data.category import Category, format_level
from olsedu.data.cells import parse_column
from olsedu.data.label_lookup import (
    RecodedMetadata,
    find_code,
    find_level,
    parse_decimal,
    translate_file_code,
)
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.linalg.column import Column

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def compute_difference_signs(a: Column, b: Column) -> Array:
    """Return the sign of a − b. Rounded columns are compared as floats, as in R."""
    return np.sign(a.to_floats() - b.to_floats()) if a.noise or b.noise else (a - b).get_signs()


def compare_operands(node: FormulaNode, left: Operand, symbol: str, right: Operand) -> Array:
    """Return where `left symbol right` is true, for aligned operands."""
    if symbol in ("==", "!="):
        (left,), (right,) = translate_file_codes([left], right), translate_file_codes([right], left)
        is_equal = find_equal_entries(node, left, right)
        return is_equal if symbol == "==" else ~is_equal
    left, right = _coerce_constant(left, right), _coerce_constant(right, left)
    for operand, other in ((left, right), (right, left)):
        if operand.node.kind is NodeKind.STRING and operand.is_text and not other.is_text:
            raise _create_quoted_value_error(operand, other)
    signs = compute_difference_signs(left.to_numbers(), right.to_numbers())
    return np.asarray(COMPARISONS[symbol](signs, 0))


def find_equal_entries(node: FormulaNode, left: Operand, right: Operand) -> Array:
    """Return where two aligned operands are equal. A code and its value label are equal."""
    left, right = _coerce_constant(left, right), _coerce_constant(right, left)
    if not (left.is_text and right.is_text):
        left, right = _convert_to_codes(left), _convert_to_codes(right)
        left, right = _parse_quoted_number(left, right), _parse_quoted_number(right, left)
    if not (left.is_text or right.is_text):
        return np.asarray(compute_difference_signs(left.to_numbers(), right.to_numbers()) == 0)
    return np.asarray(_get_text(node, left, right) == _get_text(node, right, left))


def translate_file_codes(constants: list[Operand], column: Operand) -> list[Operand]:
    """If `column` holds its labels' numbers, replace each of the file's codes by its number.

    A constant that is neither a code nor a label shows that all of them are amounts, as in 1:10.
    """
    metadata = column.variable.metadata if column.variable else None
    if not isinstance(metadata, RecodedMetadata) or any(c.rows is not None for c in constants):
        return constants
    texts = [format_constant(constant) for constant in constants]
    translated = [translate_file_code(metadata, text) for text in texts]
    if translated == texts or any(find_code(metadata.value_labels, t) is None for t in translated):
        return constants
    return [_with_text(*pair) for pair in zip(constants, translated, strict=True)]


def _with_text(constant: Operand, text: str) -> Operand:
    return constant.with_value(constant.node, Category(np.zeros(1, int), [text]))


def _coerce_constant(constant: Operand, other: Operand) -> Operand:
    """Convert a constant to the representation that the column `other` is compared in."""
    variable = other.variable
    if constant.rows is not None or variable is None:
        return constant
    if variable.values.dtype.kind == "M" and constant.is_text:
        return _parse_date(constant)
    labels = variable.metadata.value_labels
    if not labels:
        return constant
    text = format_constant(constant)
    if not variable.has_numeric_codes:
        return _with_text(constant, find_level(labels, variable.levels or (), text))
    if not constant.is_text:
        return constant
    code = find_code(labels, text)
    if code is not None:
        return constant.with_value(
            constant.node, Column.from_constant(Fraction(format_level(code)))
        )
    if variable.levels is None and parse_decimal(text) is not None:  # an unlabelled code
        return constant
    raise _create_unknown_level_error(constant.node, text, other.node, list(labels.values()))


def _parse_date(constant: Operand) -> Operand:
    text = format_constant(constant)
    dates, _ = parse_column(constant.node.label, [text])
    if dates.dtype.kind != "M" or not re.match(r"\d{4}[-/]", text):
        raise constant.node.create_error(f'Write a date as in "2024-01-31"; got {text!r}.')
    return constant.with_value(constant.node, Column.from_array(dates))


def _parse_quoted_number(constant: Operand, other: Operand) -> Operand:
    """R compares a number with text by printing the number, so 3 equals "3" but not "3.0"."""
    if constant.rows is not None or not constant.is_text or not isinstance(other.value, Column):
        return constant
    text = format_constant(constant)
    number = parse_decimal(text)
    if number is None or format_level(number) != text:
        raise _create_quoted_value_error(constant, other)
    return constant.with_value(constant.node, Column.from_constant(Fraction(text)))


def _create_quoted_value_error(constant: Operand, other: Operand) -> Exception:
    return constant.node.create_error(
        f"{other.node.label} holds numbers, so compare it with a number without quotes; "
        f"got {constant.node.label}."
    )


def _convert_to_codes(operand: Operand) -> Operand:
    """Equality only identifies a code, so it may be nominal or a non-answer."""
    variable, rows = operand.variable, operand.rows
    if variable is None or rows is None or not variable.has_numeric_codes:
        return operand
    return operand.with_value(operand.node, variable.to_codes().get_values(rows))


def format_constant(constant: Operand) -> str:
    """Return a constant as the name of a level."""
    if isinstance(constant.value, Column):
        return format_level(float(constant.value.to_floats()[0]))
    return str(constant.value.to_labels()[0])


def _get_text(node: FormulaNode, operand: Operand, other: Operand) -> Array:
    """Return the entries of `operand` as level names, to compare with those of `other`."""
    levels = other.value.levels if isinstance(other.value, Category) else []
    if isinstance(operand.value, Column):
        if operand.rows is not None:
            raise node.create_error(
                f"{operand.node.label} holds numbers and {other.node.label} holds text, so they "
                "cannot be compared. Convert one with as.character() or as.numeric()."
            )
        text = format_constant(operand)
        if text not in levels and not other.node.is_call("factor", "as.factor", "relevel"):
            raise _create_unknown_level_error(operand.node, text, other.node, levels)
        return np.array([text], object)
    # A mistyped level would make every row FALSE.
    is_literal = operand.node.kind is NodeKind.STRING
    if is_literal and other.variable and levels and format_constant(operand) not in levels:
        raise _create_unknown_level_error(operand.node, operand.node.text, other.node, levels)
    return operand.value.to_labels()


def _create_unknown_level_error(
    node: FormulaNode, text: str, column: FormulaNode, levels: Sequence[str]
) -> Exception:
    known = format_list(map(repr, levels))
    return node.create_error(f"{column.label} is never {text!r}. Its levels are {known}.")
