"""The syntax tree of a formula, and errors that point into its source text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from olsedu.core.errors import OlseduError
from olsedu.core.text import escape_controls, measure_width

CONTEXT_LENGTH = 40  # characters shown on each side of an error


class NodeKind(Enum):
    NAME = auto()  # a column
    NUMBER = auto()
    STRING = auto()
    MISSING = auto()  # NA
    INFINITY = auto()  # Inf
    DOT = auto()
    CALL = auto()
    KEYWORD = auto()  # a named argument
    GROUP = auto()  # parentheses
    UNARY = auto()
    CHAIN = auto()  # operands joined by operators of equal precedence


@dataclass(frozen=True)
class FormulaNode:
    """Part of a formula. `label` is how R prints it, and two nodes with one label are equal."""

    label: str
    kind: NodeKind = field(compare=False)
    text: str = field(default="", compare=False)  # the name, the digits or the function
    args: tuple[FormulaNode, ...] = field(default=(), compare=False)
    operators: tuple[str, ...] = field(default=(), compare=False)  # between a chain's args
    source: str = field(default="", compare=False)
    position: int = field(default=0, compare=False)

    def iter_nodes(self) -> Iterator[FormulaNode]:
        """Yield this node and all its descendants."""
        yield self
        for arg in self.args:
            yield from arg.iter_nodes()

    def list_columns(self) -> list[str]:
        """Return the names of the columns that this node reads."""
        names = (node.text for node in self.iter_nodes() if node.kind is NodeKind.NAME)
        return list(dict.fromkeys(names))

    def is_call(self, *functions: str) -> bool:
        return self.kind is NodeKind.CALL and self.text in functions

    def contains_call(self, *functions: str) -> bool:
        return any(node.is_call(*functions) for node in self.iter_nodes())

    def create_error(self, message: object) -> OlseduError:
        """Return an error with a caret under this node."""
        return create_syntax_error(self.source, self.position, str(message))


def create_column_node(name: str, label: str | None = None) -> FormulaNode:
    return FormulaNode(label or quote_name(name), NodeKind.NAME, name)


def quote_name(name: str) -> str:
    """Return a column's name as a formula must give it."""
    if re.fullmatch(r"([^\W\d_]|\.[^\W\d])[\w.]*", name) and name not in ("TRUE", "FALSE"):
        return name
    return "`" + name.replace("`", r"\`") + "`"


def create_syntax_error(source: str, position: int, message: str) -> OlseduError:
    """Return an error that shows `source` with a caret under `position`."""
    if not source:
        return OlseduError(message)
    before = escape_controls(source[max(position - CONTEXT_LENGTH, 0) : position])
    after = escape_controls(source[position : position + CONTEXT_LENGTH])
    if position > CONTEXT_LENGTH:
        before = "…" + before
    if len(source) > position + CONTEXT_LENGTH:
        after += "…"
    return OlseduError(f"{message}\n  {before}{after}\n  {' ' * measure_width(before)}^")
