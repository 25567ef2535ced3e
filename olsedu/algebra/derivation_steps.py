"""The Step that displays one line of a derivation."""

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.syntax.printer import to_math, to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.core.text import format_list
from olsedu.document.steps import Step


def create_step(line: DerivationLine, symbols: SymbolTable) -> Step:
    """Return the step for line. It has a value only once it is evaluated on data."""
    return Step(
        line.reason,
        [to_math(line.chain, notation=symbols)],
        reason=describe_unproved(line) or _describe_citations(line),
        kind=line.rule,
        operands={
            "line": to_text(line.chain, symbols),
            "cited_lines": _list_cited_numbers(line),
        },
    )


def describe_unproved(line: DerivationLine) -> str:
    """Return why line needs no proof; "" if it is proved."""
    if line.is_first_order_condition:
        return "The condition for a minimum."
    if line.rule is DerivationRule.SUPPOSE:
        return "Assumed, not proved."
    return "A definition." if line.rule is DerivationRule.LET else ""


def _list_cited_numbers(line: DerivationLine) -> list[int]:
    """Return the numbers of the lines that line cites or continues."""
    return sorted({other.number for other in (*line.citations, line.previous) if other})


def _describe_citations(line: DerivationLine) -> str:
    """Name the cited lines other than the previous one, which is implied."""
    numbers = sorted(other.number for other in line.citations if other.number < line.number - 1)
    if not numbers:
        return ""
    preposition = "With" if len(numbers) < len(line.citations) else "From"
    return f"{preposition} {format_line_numbers(numbers)}."


def format_line_numbers(numbers: list[int]) -> str:
    return f"lines {format_list(numbers)}" if len(numbers) > 1 else f"line {numbers[0]}"
