"""Phrases for a model's variables: where one is zero, what one unit is, and what y does."""

import math
from functools import cached_property
from typing import NamedTuple

from olsedu.core.numerals import format_rounded
from olsedu.explain.units import format_amount, format_one_unit
from olsedu.formula.coding import ColumnPart
from olsedu.formula.labels import DesignLabels
from olsedu.formula.transforms import get_centred_variable, get_logarithm
from olsedu.formula.tree import FormulaNode
from olsedu.linalg.column import Column
from olsedu.regression.model import LinearModel
from olsedu.regression.prediction import is_zero_one

MAX_EXPONENT = 700  # exp overflows a little above this


class CaseComparison(NamedTuple):
    """A phrase such as "when" + "x is one unit higher", and how far that moves the column."""

    first_word: str
    rest: str
    increase: float = 1.0


class Phrasebook:
    def __init__(self, model: LinearModel) -> None:
        design = model.design
        self.levels, self.evaluator = design.levels, design.evaluator
        self.predictors = design.spec.formula.predictors
        self.response_logarithm = get_logarithm(design.spec.formula.response, design.evaluator)
        self.has_rows = design.has_rows
        self.is_probability = design.has_rows and is_zero_one(design.y)
        self.labels = DesignLabels(design)
        self.response = self.labels.format_response(in_sentence=True)
        outcome = (
            self.response_logarithm.argument
            if self.response_logarithm
            else design.spec.formula.response
        )
        self.outcome_unit = None if self.is_probability else self.labels.get_node_unit(outcome)
        if self.is_probability:
            self.outcome = f"the predicted probability that {self.response} is 1"
        else:
            self.outcome = f"predicted {self.format_variable(outcome)}"

    def format_variable(self, node: FormulaNode) -> str:
        if node in self.levels:
            return self.labels.format_category(node, in_sentence=True)
        return self.labels.format_node(node, in_sentence=True)

    @cached_property
    def indicators(self) -> set[FormulaNode]:
        """The numeric predictors that are only ever 0 or 1."""
        if not self.has_rows:
            return set()
        numeric = (node for node in self.predictors if node not in self.levels)
        return {node for node in numeric if is_zero_one(self.evaluate_first_column(node))}

    def evaluate_first_column(self, node: FormulaNode) -> Column:
        return self.evaluator.require_all_rows(self.evaluator.evaluate_term(node)[0]).to_numbers()

    def describe_zero(self, node: FormulaNode) -> str:
        """Return the condition under which the node's columns are zero."""
        if node in self.levels:
            return f"{self.format_variable(node)} is {self.levels[node][0]}"
        if logarithm := get_logarithm(node, self.evaluator):
            return f"{self.format_variable(logarithm.argument)} is 1"
        if centred := get_centred_variable(node, self.evaluator):
            return f"{self.format_variable(centred.argument)} is at its mean"
        if node.is_call("poly"):
            return f"each column of {self.format_variable(node)} is 0"
        return f"{self.format_variable(node)} is 0"

    def describe_unit_increase(self, part: ColumnPart) -> CaseComparison:
        """Describe the difference between two cases in which the part's column differs by 1."""
        node, label = part.node, self.format_variable(part.node)
        if part.level is not None:
            return CaseComparison(
                "when", f"{label} is {part.level} rather than {self.levels[node][0]}"
            )
        if node in self.indicators:
            return CaseComparison("when", f"{label} is 1 rather than 0")
        if centred := get_centred_variable(node, self.evaluator):
            node, label = centred.argument, self.format_variable(centred.argument)
            if centred.is_standardized:
                return CaseComparison("when", f"{label} is one standard deviation higher")
        if unit := self.labels.get_node_unit(node):
            return CaseComparison("for", f"each extra {format_one_unit(unit)} of {label}")
        return CaseComparison("when", f"{label} is one unit higher")

    def choose_comparison(self, part: ColumnPart) -> CaseComparison:
        """Describe the most natural increase in a variable: 1% if it is logged, or else a unit."""
        if logarithm := get_logarithm(part.node, self.evaluator):
            label = self.format_variable(logarithm.argument)
            return CaseComparison("when", f"{label} is 1% higher", math.log(1.01, logarithm.base))
        return self.describe_unit_increase(part)

    def describe_effect(self, part: ColumnPart) -> str:
        """Name the part's own coefficient, without an article."""
        label = self.format_variable(part.node)
        if part.level is not None:
            baseline = self.levels[part.node][0]
            return f"gap in {self.outcome} between {label} {part.level} and {baseline}"
        if part.node in self.indicators:
            return f"gap in {self.outcome} between {label} 1 and 0"
        return f"slope of {label}"

    def describe_change(self, difference: float) -> str:
        """Say how the outcome differs when the response is `difference` higher."""
        direction = get_direction(difference)
        if self.response_logarithm:
            percentage = abs(self.invert_logarithm(difference) - 1) * 100
            return f"{format_rounded(percentage, 3)}% {direction}"
        if self.is_probability:
            return f"{format_rounded(abs(difference) * 100, 3)} percentage points {direction}"
        return (
            f"{format_amount(abs(difference), self.outcome_unit, is_difference=True)} {direction}"
        )

    def invert_logarithm(self, value: float) -> float:
        """Convert a value of the response to the outcome's own scale."""
        if not self.response_logarithm:
            return value
        exponent = value * math.log(self.response_logarithm.base)
        return math.exp(exponent) if exponent < MAX_EXPONENT else math.inf


def get_direction(difference: float) -> str:
    return "higher" if difference >= 0 else "lower"
