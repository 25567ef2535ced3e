"""R's notation to a syntax tree. No part of it is run as Python."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from lark import Lark, Token, Tree, UnexpectedInput

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_list
from olsedu.formula.functions.registry import validate_call
from olsedu.formula.tree import FormulaNode, NodeKind, create_syntax_error, quote_name

StartRule = Literal["formula", "either"]

UNSPACED_OPERATORS = ("/", "^", ":", "%%", "%/%")  # R prints all others between spaces

# A column with one of these names takes precedence over the constant.
CONSTANTS = {
    "T": (NodeKind.NUMBER, "1"),
    "F": (NodeKind.NUMBER, "0"),
    "pi": (NodeKind.NUMBER, repr(math.pi)),
    "NA": (NodeKind.MISSING, "NA"),
    "NA_real_": (NodeKind.MISSING, "NA"),
    "NA_character_": (NodeKind.MISSING, "NA"),
    "Inf": (NodeKind.INFINITY, "Inf"),
}


def parse_source(source: str, columns: Collection[str], start: StartRule = "either") -> FormulaNode:
    """Parse one expression, or a whole formula, whose names must be among `columns`."""
    if not isinstance(source, str):
        raise OlseduError(f'A formula is text, such as "y ~ x", not a {type(source).__name__}.')
    limits.enforce_limit(len(source), limits.MAX_FORMULA_LENGTH, "characters in the formula")
    try:
        tree = _parse_text(source, start)
    except OlseduError:
        _reject_unquoted_names(source, columns)
        raise
    _require_one_frame(tree)
    return _resolve_names(tree, columns)


@cache
def _load_parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", start=["formula", "either"])


@lru_cache(maxsize=256)
def _parse_text(source: str, start: StartRule) -> FormulaNode:
    try:
        return _build_node(_load_parser().parse(source, start=start), source, depth=0)
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        is_at_end = token is not None and token.type == "$END"
        position = len(source.rstrip()) if is_at_end else error.pos_in_stream or 0
        message = _diagnose_syntax(source, position, start)
        raise create_syntax_error(source, position, message) from None


def _reject_unquoted_names(source: str, columns: Collection[str]) -> None:
    """Attribute a syntax error to a column whose name needs backticks, if there is one."""
    if "`" in source:
        return
    unquoted = [name for name in columns if name in source and set(name) & set(" [%$")]
    if name := max(unquoted, key=len, default=""):
        advice = f"Put this name in backticks: {quote_name(name)}."
        raise create_syntax_error(source, source.index(name), advice) from None


def _diagnose_syntax(source: str, position: int, start: StartRule) -> str:
    before, after = source[:position], source[position:]
    is_in_brackets = before.count("(") > before.count(")")
    if after.startswith("~") and is_in_brackets:
        return _diagnose_nested_tilde(before)
    if start == "formula" and source.count("~") != 1:
        return 'A formula needs one ~ between the response and the predictors, as in "y ~ x".'
    if not after.strip():
        if source.count("(") > source.count(")"):
            return "A bracket is not closed. Add a ) at the end."
        return "The formula stops too soon: a name or a number must follow."
    match after[0]:
        case "~" if not before.strip():
            return 'Put the response before the ~, as in "y ~ x".'
        case "`" | '"' | "'":
            return f"This {after[0]} is not closed, or an operator such as + is missing before it."
        case "=":
            return "Use == to compare. A single = only names an argument of a function."
        case ")" if not is_in_brackets:
            return "This ) closes nothing. Remove it."
        case ")" | "," if is_in_brackets:
            return f"A name or a number is missing before this {after[0]}"
        case ",":
            return "Join terms with +. Data and weights are separate arguments of lm."
        case "[":
            return "Indexing with [ ] is not supported. Name the column; pick rows with subset()."
        case "&" | "|" if before.endswith(after[0]):
            return f"Write a single {after[0]}, which compares row by row."
        case "%" if operator := re.match(r"%[^%\s]*%", after):
            return f"The operator {operator[0]} is not supported; %in%, %% and %/% are."
    left, right = re.search(r"[\w.]+\s*$", before[-100:]), re.match(r"[\w.][\w. ]*", after)
    if left and right:
        name = (left[0] + right[0]).strip()
        return f"Put a name like this in backticks, as `{name}`, or put + between two terms."
    return f"{after[0]!r} cannot stand here. If it is part of a name, put the name in backticks."


def _diagnose_nested_tilde(before: str) -> str:
    if re.search(r"\bcase_(when|match)\s*\(", before):
        return "case_when() and case_match() are not supported. Use nested ifelse() calls."
    if "~" in before:
        return "A formula has one ~, outside any brackets. Remove this one."
    return 'Give the formula alone, as in "y ~ x", with no call or brackets around it.'


def _build_node(tree: Tree[Token], source: str, depth: int) -> FormulaNode:
    limits.enforce_limit(depth, limits.MAX_NESTING_DEPTH, "levels of nesting in the formula")
    tokens = [child for child in tree.children if isinstance(child, Token)]
    args = tuple(_build_node(c, source, depth + 1) for c in tree.children if isinstance(c, Tree))
    text = str(tokens[-1])
    operators = tuple(token.replace("**", "^").replace("−", "-") for token in tokens)
    match str(tree.data):
        case "name" if tokens in (["TRUE"], ["FALSE"]):
            kind, label = NodeKind.NUMBER, text
            text = "1" if text == "TRUE" else "0"
        case "name":
            text = text[1:-1].replace(r"\`", "`") if text[0] == "`" else text
            kind, label = NodeKind.NAME, "$".join([*tokens[:-1], quote_name(text)])
        case "number":
            text = text.removesuffix("L")  # R's suffix for an integer
            kind, label = NodeKind.NUMBER, _format_number(text)
        case "string":
            kind, label, text = NodeKind.STRING, f'"{text[1:-1]}"', text[1:-1]
        case "dot":
            kind, label = NodeKind.DOT, text
        case "call":
            arguments = ", ".join(arg.label for arg in args)
            kind, label = NodeKind.CALL, f"{'::'.join(tokens)}({arguments})"
        case "keyword":
            kind, label = NodeKind.KEYWORD, f"{text} = {args[0].label}"
        case "group":
            kind, label = NodeKind.GROUP, f"({args[0].label})"
        case "unary":
            kind, label = NodeKind.UNARY, operators[0] + args[0].label
        case _:
            kind, label = NodeKind.CHAIN, args[0].label
            for operator, arg in zip(operators, args[1:], strict=True):
                separator = operator if operator in UNSPACED_OPERATORS else f" {operator} "
                label += separator + arg.label
    return FormulaNode(label, kind, text, args, operators, source, tokens[0].start_pos or 0)


def validate_number(text: str) -> None:
    """Raise OlseduError if the numeral `text` has too many digits or too large an exponent."""
    limits.enforce_limit(len(text), limits.MAX_DIGITS, "digits in a number")
    digits, _, exponent = text.lower().partition("e")
    magnitude = abs(Decimal(digits).adjusted() + int(exponent or 0))
    limits.enforce_limit(magnitude, limits.MAX_EXPONENT, "powers of ten in a number")


def _format_number(text: str) -> str:
    """As R prints a number: in plain digits unless a power of ten is shorter."""
    validate_number(text)
    value = Decimal(f"{float(text):.15g}").normalize()
    return min(f"{value:f}", re.sub(r"(e[-+])(\d)$", r"\g<1>0\2", f"{value:e}"), key=len)


def _require_one_frame(tree: FormulaNode) -> None:
    """df$x is column x of the data, so two different prefixes cannot both be right."""
    members = [n for n in tree.iter_nodes() if n.kind is NodeKind.NAME and len(n.operators) == 2]
    frames = list(dict.fromkeys(node.operators[0] for node in members))
    if len(frames) > 1:
        raise members[-1].create_error(
            f"This takes columns from {format_list(frames)}, but there is one table. "
            "Join them first."
        )


def _resolve_names(node: FormulaNode, columns: Collection[str]) -> FormulaNode:
    """Replace the names of constants, and reject the first unknown function or column."""
    if node.kind is NodeKind.CALL:  # its arguments need not be columns, so it is checked first
        validate_call(node)
    if node.args:
        return replace(node, args=tuple(_resolve_names(arg, columns) for arg in node.args))
    if node.kind is not NodeKind.NAME:
        return node
    is_split_at_dollar = node.label != node.text and node.label in columns and "`" not in node.label
    if node.text in columns and not is_split_at_dollar:
        return node
    # In "y ~ per-capita" the fault is the missing backticks, not the name "per".
    unquoted = [name for name in columns if node.source.startswith(name, node.position)]
    longest = max(unquoted, key=len, default="")
    if len(longest) > len(node.text):
        raise node.create_error(f"Put this name in backticks: `{longest}`.")
    if node.label in CONSTANTS:
        kind, text = CONSTANTS[node.label]
        return replace(node, kind=kind, text=text)
    if node.label == "NULL":
        raise node.create_error("NULL is not supported. Omit the argument; a missing value is NA.")
    raise node.create_error(create_unknown_name_error("column", node.text, columns))
