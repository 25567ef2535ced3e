"""Each coefficient in words. It is a difference in predicted y, never a cause."""

import math
import re
from collections.abc import Sequence

from olsedu.core.numerals import format_rounded
from olsedu.core.reals import to_float
from olsedu.core.text import format_list
from olsedu.explain.phrases import Phrasebook, get_direction
from olsedu.explain.units import format_amount
from olsedu.formula.coding import INTERCEPT, ColumnPart, ColumnParts
from olsedu.formula.tree import FormulaNode
from olsedu.regression.model import LinearModel

MAX_NAMED_CONTROLS = 4


class CoefficientDescriber:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.design = model, model.design
        self.coefficients = model.estimates.coefficients
        self.predictors = model.design.spec.formula.predictors
        self.phrases = Phrasebook(model)
        self.labels = self.phrases.labels

    def describe_coefficient(self, j: int) -> str:
        term, parts = self.labels.format_term(j), self.design.column_parts[j]
        if math.isnan(self.coefficients[j]):
            return f"{term} has no coefficient: it only repeats what the earlier columns say."
        if j == self.model.constant_column:
            intercept = to_float(self.model.estimates.intercept)
            return self._describe_prediction("The intercept", parts, intercept)
        if description := self._describe_aliasing(j) or self._describe_shared_variable(parts):
            return description
        # A category that keeps every level in this term defines groups; it compares nothing.
        groups = tuple(part for part in parts if self._has_baseline_column(parts, part.node))
        if groups == parts:
            return self._describe_prediction(term, groups, self.coefficients[j])
        return self._describe_difference(parts, groups, self.coefficients[j])

    def _has_baseline_column(self, parts: ColumnParts, node: FormulaNode) -> bool:
        if node not in self.design.levels:
            return False
        baseline, nodes = ColumnPart(node, self.design.levels[node][0]), _list_nodes(parts)
        siblings = (other for other in self.design.column_parts if _list_nodes(other) == nodes)
        return any(baseline in sibling for sibling in siblings)

    def _describe_prediction(self, heading: str, groups: ColumnParts, value: float) -> str:
        """Describe a coefficient that is itself a prediction, where all other columns are zero."""
        zero_nodes = self._list_zero_nodes(groups)
        conditions = self._describe_groups(groups)
        conditions += dict.fromkeys(map(self.phrases.describe_zero, zero_nodes))
        setting = f"where {format_list(conditions)}" if conditions else "with no predictors"
        outcome = format_amount(self.phrases.invert_logarithm(value), self.phrases.outcome_unit)
        sentences = [f"{heading}: {setting}, {self.phrases.outcome} is {outcome}."]
        if node := next(filter(self._excludes_zero, zero_nodes), None):
            label = self.phrases.format_variable(node)
            sentences.append(f"The data never have {label} at 0, so this only anchors the fit.")
        if self.phrases.is_probability and not 0 <= value <= 1:
            sentences.append("A straight line can predict outside 0 to 1, as here.")
        return " ".join(sentences)

    def _list_zero_nodes(self, groups: ColumnParts) -> list[FormulaNode]:
        """Return the other predictors that have a coefficient. x² is omitted if x is there."""
        kept_parts = (self.design.column_parts[j] for j in self.model.estimates.kept_columns)
        kept_nodes = {part.node for parts in kept_parts for part in parts}
        nodes = [n for n in self.predictors if n in kept_nodes and n not in _list_nodes(groups)]
        labels = {node.label for node in nodes}
        return [node for node in nodes if _get_power_base(node) not in labels]

    def _excludes_zero(self, node: FormulaNode) -> bool:
        if node in self.design.levels or not self.design.has_rows:
            return False
        signs = self.phrases.evaluate_first_column(node).get_signs()
        return bool((signs > 0).all() or (signs < 0).all())

    def _describe_difference(self, parts: ColumnParts, groups: ColumnParts, value: float) -> str:
        compared = sorted((p for p in parts if p not in groups), key=lambda p: p.level is not None)
        if len(compared) == 1:
            first_word, comparison, increase = self.phrases.choose_comparison(compared[0])
            change = self.phrases.describe_change(value * increase)
            clause = f"{comparison}, {self.phrases.outcome} is {change}"
        else:
            first_word, clause = "the", self._describe_interaction(compared, value)
        partners = self._list_partners(parts)
        conditions = [*self._describe_groups(groups), *map(self.phrases.describe_zero, partners)]
        if conditions:
            opening = f"Where {format_list(conditions)}, {first_word}"
        else:
            opening = first_word.capitalize()
        return f"{opening} {clause}{self._describe_controls([*_list_nodes(parts), *partners])}."

    def _describe_interaction(self, parts: Sequence[ColumnPart], value: float) -> str:
        """Say how the last part changes the effect of the others."""
        *others, last = parts
        if len(others) == 1:
            subject = self.phrases.describe_effect(others[0])
        else:
            names = map(self._format_part, others)
            subject = f"interaction of {format_list(names)}"
        if self.phrases.response_logarithm:
            subject += f" (in {self.phrases.response})"
            change = f"{format_rounded(abs(value))} {get_direction(value)}"
        else:
            change = self.phrases.describe_change(value)
        comparison = self.phrases.describe_unit_increase(last)
        return f"{subject} is {change} {comparison.first_word} {comparison.rest}"

    def _format_part(self, part: ColumnPart) -> str:
        label = self.phrases.format_variable(part.node)
        return f"{label} {part.level}" if part.level else label

    def _describe_groups(self, groups: ColumnParts) -> list[str]:
        return [f"{self.phrases.format_variable(p.node)} is {p.level}" for p in groups if p.level]

    def _list_partners(self, parts: ColumnParts) -> list[FormulaNode]:
        """Return the other nodes of the interactions that contain all of these parts."""
        nodes = set(_list_nodes(parts))
        wider_terms = (term for term in self.design.spec.formula.terms if nodes < set(term))
        return list(dict.fromkeys(n for term in wider_terms for n in term if n not in nodes))

    def _describe_controls(self, mentioned: Sequence[FormulaNode]) -> str:
        nodes = [n for n in self.predictors if n not in mentioned and n.label != INTERCEPT]
        names = list(dict.fromkeys(name for node in nodes for name in node.list_columns()))
        if not names:
            return ""
        labels = (self.labels.format_column(name, in_sentence=True) for name in names)
        controls = format_list(labels) if len(names) <= MAX_NAMED_CONTROLS else "the others"
        return f", holding {controls} fixed"

    def _describe_aliasing(self, j: int) -> str | None:
        """Describe column j if a redundant column depends on it."""
        for k, relation in self.model.estimates.solution.relations.items():
            if j < k and relation[j]:
                term, other = (
                    self.labels.format_term(j),
                    self.labels.format_term(k, in_sentence=True),
                )
                return (
                    f"{term} has the coefficient {format_rounded(self.coefficients[j])}, "
                    f"but the data cannot tell it apart from {other}, which was left out."
                )
        return None

    def _describe_shared_variable(self, parts: ColumnParts) -> str | None:
        """Describe a column that cannot change alone, since others come from the same variable."""
        if polynomial := next((part.node for part in parts if part.degree), None):
            name = format_list(map(self.labels.format_column, polynomial.list_columns()))
            return _describe_joint_terms(
                name, [f"the columns of {self.phrases.format_variable(polynomial)}"]
            )
        for name in (name for part in parts for name in part.node.list_columns()):
            nodes = [node for node in self.predictors if name in node.list_columns()]
            if len(nodes) > 1:
                labels = list(map(self.phrases.format_variable, nodes))
                sentences = [_describe_joint_terms(self.labels.format_column(name), labels)]
                return " ".join(sentences + self._describe_parabola(name, [n.label for n in nodes]))
        return None

    def _describe_parabola(self, name: str, labels: Sequence[str]) -> list[str]:
        """Give the slope and the vertex, if the variable enters only as x and x²."""
        terms = self.model.terms
        nodes = (part.node for parts in self.design.column_parts for part in parts)
        use_count = sum(name in node.list_columns() for node in nodes)
        is_parabola = labels[1:] == [f"I({labels[0]}^2)"] and set(labels) <= set(terms)
        if not is_parabola or use_count != 2:
            return []
        linear, quadratic = (self.coefficients[terms.index(label)] for label in labels)
        if quadratic == 0 or math.isnan(linear + quadratic):
            return []
        vertex = -linear / (2 * quadratic)
        sign, extreme = ("+", "lowest") if quadratic > 0 else ("−", "highest")
        label = self.labels.format_column(name, in_sentence=True)
        sentences = [
            f"The slope is {format_rounded(linear)} {sign} {format_rounded(abs(2 * quadratic))} × "
            f"{label}, so the curve is {extreme} where {label} is {format_rounded(vertex)}."
        ]
        values = self.design.X[terms.index(labels[0])].to_floats()
        if not values.min() <= vertex <= values.max():
            sentences.append("That lies outside the data, so they show no such turn.")
        return sentences


def _list_nodes(parts: ColumnParts) -> list[FormulaNode]:
    return [part.node for part in parts]


def _describe_joint_terms(name: str, labels: Sequence[str]) -> str:
    return (
        f"{name} enters through {format_list(labels)}. One cannot change while the others stay "
        "fixed, so read them together: no single coefficient is its slope."
    )


def _get_power_base(node: FormulaNode) -> str | None:
    """Return x if the node is a whole power of x."""
    match = re.fullmatch(r"I\((.+)\^[1-9]\d*\)", node.label)
    return match[1] if match else None
