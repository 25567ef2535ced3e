"""Searching for a counterexample to an expanded link, and describing it to a student."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial

import numpy as np

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError, UndefinedValueError
from olsedu.algebra.numeric.sample import Sample
from olsedu.algebra.numeric.values import (
    IDENTITY_NDIM,
    MATRIX_NDIM,
    SCALAR_NDIM,
    Entry,
    Value,
    create_scalar,
    to_fraction,
)
from olsedu.algebra.syntax.names import DATA_COLUMNS, SELECTOR_LABELS
from olsedu.algebra.syntax.partition import has_selectors
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import format_symbol
from olsedu.algebra.syntax.tree import INDICES, VARIABLES, Expression, Link, Operator, Setting
from olsedu.core.numerals import DEFAULT_DIGITS, MINUS, to_numeral
from olsedu.core.text import format_list

MAX_DIGITS = 96


class CounterexampleSearch:
    """Evaluates link on successive samples, and records the outcomes that do not refute it."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.has_held = False  # whether link has been true on any sample
        self.undefined_samples: list[Sample] = []
        self.undecided_reason = ""

    def find_counterexample(self, samples: Iterable[Sample]) -> Sample | None:
        with limit_operations():
            for sample in samples:
                if sample.row_count == 2 and self.link.difference.has_array:
                    continue  # X would be square, which it is not in general
                try:
                    self._require_comparable(sample)
                    if sample.find_violations(self.link):
                        return sample
                    self.has_held = True
                except UndefinedValueError:
                    self.undefined_samples.append(sample)
                except UndecidedError as error:
                    self.undecided_reason = self.undecided_reason or str(error)
        return None

    def _require_comparable(self, sample: Sample) -> None:
        if self.link.is_equation:
            return
        if any(sample.evaluate_node(side).ndim != SCALAR_NDIM for side in self.link.sides):
            raise UndecidedError("The checker compares matrices only for equality.")


def describe_counterexample(link: Link, sample: Sample, setting: Setting) -> str:
    """Describe sample, on which link fails: its data, and the value of each side."""
    data = _describe_data(link.difference, sample, setting)
    opening = f"With {data}, the" if data else "The"
    left_error, right_error = (_find_evaluation_error(side, sample) for side in link.sides)
    if left_error and right_error:
        raise UndecidedError(f"Neither side has a value: the left {left_error}.")
    if left_error:
        return f"{opening} left side has no value: it {left_error}."
    if right_error:
        return f"{opening} right side has no value: it {right_error}."
    left, right, location = _select_violation(link, sample)
    left_text, right_text = _format_distinctly(left, right)
    if link.relation.is_strict and left_text == right_text:
        return f"{opening} two sides are both {_format_value(left, DEFAULT_DIGITS)}{location}."
    return f"{opening} left side is {left_text} and the right side is {right_text}{location}."


def list_columns(node: Expression) -> set[str]:
    """Return the labels of the columns in an expanded tree, other than the column of ones."""
    return {
        leaf.label
        for leaf in node.iter_nodes()
        if leaf.operator is Operator.DATA_VECTOR or (leaf.operator is Operator.NAME and leaf.index)
    } - {"1"}


def _describe_data(line: Expression, sample: Sample, setting: Setting) -> str:
    """List the values of the variables that occur in line."""
    is_population = setting is Setting.POPULATION
    columns = list_columns(line)
    facts = []
    for column in sorted(columns, key=lambda label: (label not in DATA_COLUMNS, label)):
        if column != "epsilon" or line.is_random:
            symbol = column.upper() if is_population else format_symbol(column).text
            facts.append(f"{symbol} = ({_format_entries(sample.get_array(f'{column}_i'))})")
    variables = {node for node in line.iter_nodes() if node.operator in VARIABLES}
    for node in sorted(variables, key=lambda node: node.label):
        is_implied = node.label == "n" and columns  # by the length of a column
        if node.operator is Operator.ARRAY and node.label not in ("I", *SELECTOR_LABELS):
            facts.append(f"{to_text(node)} = {_format_entries(sample.evaluate_node(node))}")
        elif node.operator is Operator.NAME and not node.index and not is_implied:
            facts.append(f"{to_text(node)} = {_format_exact(sample.evaluate_node(node).item())}")
    if has_selectors(line):
        facts.append("two columns in each block")
    if not columns and Operator.SUM in line.operators and "n" not in line.names:
        facts.append(f"n = {sample.row_count}")
    if Operator.ERROR_EXPECTATION in line.operators:
        sigma = _format_exact(sample.variables["sigma"][0])
        facts.append(f"uncorrelated errors of ±σ, where σ = {sigma}")
    if is_population and columns:
        return f"{format_list(facts)}, each case equally likely"
    return format_list(facts)


def _find_evaluation_error(side: Expression, sample: Sample) -> str:
    """Return why side has no value on sample, or "" if it has one."""
    try:
        sample.evaluate_node(side)
    except UndefinedValueError as error:
        return str(error)
    return ""


def _select_violation(link: Link, sample: Sample) -> tuple[Value, Value, str]:
    """Return both sides at the first row where link fails, and a phrase such as ' at i = 2'."""
    left, right = map(sample.evaluate_node, link.sides)
    if not left.ndim == right.ndim == SCALAR_NDIM:
        return left, right, ""
    left, right = np.broadcast_arrays(left, right)
    position = np.unravel_index(sample.find_violations(link)[0], left.shape)
    axes = zip(INDICES, position, left.shape, strict=True)
    rows = [f"{index} = {row + 1}" for index, row, size in axes if size > 1]
    location = f" at {format_list(rows)}" if rows else ""
    return create_scalar(left[position]), create_scalar(right[position]), location


def _format_distinctly(left: Value, right: Value) -> tuple[str, str]:
    """Format both values, doubling the digits until they differ or MAX_DIGITS is reached."""
    digits = DEFAULT_DIGITS
    while digits < MAX_DIGITS and _format_value(left, digits) == _format_value(right, digits):
        digits *= 2
    return _format_value(left, digits), _format_value(right, digits)


def _format_value(value: Value, digits: int) -> str:
    format_entry = partial(_format_approximate, digits=digits)
    if value.ndim == IDENTITY_NDIM:
        return "I" if value.item() == 1 else f"{format_entry(value.item())} I"
    if value.ndim == MATRIX_NDIM:
        return _format_entries(value, format_entry)
    if value.size > 1:
        return f"({_format_entries(value.ravel(), format_entry)})"
    return format_entry(value.item())


def _format_approximate(entry: Entry, digits: int) -> str:
    numeral = to_numeral(to_fraction(entry), digits)
    return numeral.text if numeral.is_exact else f"about {numeral.text}"


def _format_exact(number: Fraction) -> str:
    numeral = to_numeral(number)
    return numeral.text if numeral.is_exact else str(number).replace("-", MINUS)


def _format_entries(value: Value, format_entry: Callable[[Entry], str] = _format_exact) -> str:
    rows = [", ".join(map(format_entry, row)) for row in np.atleast_2d(value)]
    return f"[{'; '.join(rows)}]" if value.ndim == MATRIX_NDIM else rows[0]
