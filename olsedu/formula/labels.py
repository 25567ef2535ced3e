"""What a reader sees for a model's columns and terms: labels and units in place of names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from olsedu.formula.coding import INTERCEPT, ColumnPart
from olsedu.formula.design import Design
from olsedu.formula.functions.factors import unwrap_factor
from olsedu.formula.parser import UNSPACED_OPERATORS
from olsedu.formula.tree import FormulaNode, NodeKind
from olsedu.table import ColumnMetadata

# A label that starts with one of these loses its capital inside a sentence. Any other first word
# may be a proper noun, as in "Trump thermometer", so it is left as typed.
COMMON_NOUNS = frozenset(
    """age amount annual area attendance average bill blood body cost count daily density depth
    displacement distance dose duration earnings education engine exam experience expenditure family
    feeling final flipper fuel gender grade gross growth happiness heart height highest horsepower
    hourly hours house household income inflation length level life mark marks mass mean median
    midterm mileage minutes monthly number party pay percent percentage population power pressure
    price profit proportion quantity race rainfall rate rating reaction region respondent revenue
    salary sales score sex share size sleep species speed spending study temperature tenure test
    time total transmission treatment unemployment value volume wage wages weekly weight width year
    years yield""".split()  # noqa: SIM905
)


class ColumnLabels:
    """The label of each column, which is its name unless its metadata gives another."""

    def __init__(self, metadata: Mapping[str, ColumnMetadata]) -> None:
        self._metadata = metadata
        self._use_counts = Counter(entry.label or name for name, entry in metadata.items())

    def has_label(self, name: str) -> bool:
        return name in self._metadata and self._metadata[name].label is not None

    def get_unit(self, name: str) -> str | None:
        return self._metadata[name].unit if name in self._metadata else None

    def format_column(self, name: str, in_sentence: bool = False) -> str:
        """Return 'Weight', or 'weight' in a sentence. A label that recurs gets the name too."""
        if not self.has_label(name):
            return name
        label = str(self._metadata[name].label)
        if self._use_counts[label] > 1:
            label = f"{label} [{name}]"
        return _lower_common_noun(label) if in_sentence else label

    def format_column_axis(self, name: str) -> str:
        """Return 'Weight (1,000 lb)'."""
        return append_unit(self.format_column(name), self.get_unit(name))


class DesignLabels(ColumnLabels):
    """The labels of a design's response and terms. `j` is the index of a column of X."""

    def __init__(self, design: Design) -> None:
        variables = design.evaluator.variables
        super().__init__({name: variable.metadata for name, variable in variables.items()})
        self._design, self._response = design, design.spec.formula.response

    def format_response(self, in_sentence: bool = False) -> str:
        return self.format_node(self._response, in_sentence)

    def format_response_axis(self) -> str:
        return append_unit(self.format_response(), self.get_node_unit(self._response))

    def format_term(self, j: int, in_sentence: bool = False) -> str:
        """Return 'Weight', 'log(Weight)', 'race: Native American' or 'Weight × Horsepower'."""
        parts = self._design.column_parts[j]
        if not any(part.level is not None or self._is_labelled(part.node) for part in parts):
            return self._design.names[j] if parts else INTERCEPT
        return " × ".join(self._format_part(part, in_sentence) for part in parts)

    def format_interaction(self, term: Sequence[FormulaNode]) -> str:
        """Name a whole term of the formula, with all the levels of its categories."""
        if not any(map(self._is_labelled, term)):
            return ":".join(node.label for node in term)
        return " × ".join(map(self.format_category, term))

    def format_term_axis(self, j: int) -> str:
        parts = self._design.column_parts[j]
        is_number = len(parts) == 1 and parts[0].level is None
        return append_unit(
            self.format_term(j), self.get_node_unit(parts[0].node) if is_number else None
        )

    def get_node_unit(self, node: FormulaNode) -> str | None:
        """Return the unit of a bare column. A transform changes the unit, so it has none."""
        return self.get_unit(node.text) if node.kind is NodeKind.NAME else None

    def format_category(self, node: FormulaNode, in_sentence: bool = False) -> str:
        """Name a category without factor() or relevel(), if that leaves it unambiguous."""
        inner = unwrap_factor(node)
        is_unique = self._unwrapped_counts[inner] == 1 and self._is_labelled(inner)
        return self.format_node(inner if is_unique else node, in_sentence)

    def format_node(self, node: FormulaNode, in_sentence: bool = False) -> str:
        """Return an expression as R prints it, with each column's label for its name."""
        if not self._is_labelled(node):
            return node.label
        if node.kind is NodeKind.NAME:
            return self.format_column(node.text, in_sentence)
        args = [self.format_node(arg, in_sentence) for arg in node.args]
        match node.kind:
            case NodeKind.CALL if node.text == "I":
                return args[0] if node.args[0].kind is NodeKind.NAME else f"({args[0]})"
            case NodeKind.CALL:
                return f"{node.text}({', '.join(args)})"
            case NodeKind.KEYWORD:
                return f"{node.text} = {args[0]}"
            case NodeKind.GROUP:
                return f"({args[0]})"
            case NodeKind.UNARY:
                return node.operators[0] + args[0]
        text = args[0]
        for operator, arg in zip(node.operators, args[1:], strict=True):
            text += (operator if operator in UNSPACED_OPERATORS else f" {operator} ") + arg
        return text

    @cached_property
    def _unwrapped_counts(self) -> Counter[FormulaNode]:
        return Counter(map(unwrap_factor, self._design.spec.formula.predictors))

    def _is_labelled(self, node: FormulaNode) -> bool:
        return any(map(self.has_label, node.list_columns()))

    def _format_part(self, part: ColumnPart, in_sentence: bool) -> str:
        if part.level is not None:
            return f"{self.format_category(part.node, in_sentence)}: {part.level}"
        name = self.format_node(part.node, in_sentence)
        return name if part.degree is None else f"{name}: degree {part.degree}"


def append_unit(label: str, unit: str | None) -> str:
    return f"{label} ({unit})" if unit and f"({unit})" not in label else label


def _lower_common_noun(label: str) -> str:
    """Lower the first letter, unless the label has other capitals, as "Body Mass Index" has."""
    first_word = re.match(r"[A-Za-z]*", label)
    is_common = first_word is not None and first_word[0].lower() in COMMON_NOUNS
    return label.lower() if is_common and label[1:] == label[1:].lower() else label
