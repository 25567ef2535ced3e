"""How a step, or the working that a line lacks, is put into words."""

from collections.abc import Sequence

from olsedu.algebra.derivation_steps import format_line_numbers
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.moves import Move, MoveKind
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.core.text import format_list

MAX_LISTED_MOVES = 3
MISSING_COMPARISON = (
    "show why one side is the greater, by writing their difference as a square or by applying a "
    "named result"
)


def list_used_lines(steps: Sequence[Step], line_number: int) -> list[int]:
    """Return the numbers of the lines, other than line_number, that steps rest on."""
    numbers = {source.line_number for step in steps for source in step.sources}
    return sorted(numbers - {0, line_number})


def describe_steps(steps: Sequence[Step], line_number: int, symbols: SymbolTable) -> str:
    """Return a sentence such as "It splits the sum, using line 2." for the steps of a line."""
    sources = [source for step in steps for source in step.sources]
    rules = [source.step.rule for source in sources if source.is_implied and source.step]
    moves = _select_moves([move for step in steps for move in step.moves])
    actions = [*rules, *(move.description for move in moves), *(step.rule for step in steps)]
    action = symbols.notation.translate_text(format_list(filter(None, dict.fromkeys(actions))))
    citation = format_sources(steps, line_number, symbols)
    if action:
        return f"It {action}, using {citation}." if citation else f"It {action}."
    if citation:
        return f"It follows from {citation}."
    if any(step.is_comparison for step in steps):
        return "A square is never negative."
    return "It holds by plain algebra and the definitions."


def format_sources(steps: Sequence[Step], line_number: int, symbols: SymbolTable) -> str:
    """Return what steps cite, as in "line 2 and the condition ∂SSR/∂α = 0"."""
    numbers = list_used_lines(steps, line_number)
    given = [source for step in steps for source in step.sources if not source.line_number]
    parts = [format_line_numbers(numbers)] if numbers else []
    parts += dict.fromkeys(_format_given(fact, symbols) for fact in given)
    return format_list(parts)


def format_instructions(moves: Sequence[Move], symbols: SymbolTable) -> str:
    """Return moves as instructions, as in "differentiate and split the sum"; "" for none."""
    instructions = [move.instruction for move in _select_moves(moves)[:MAX_LISTED_MOVES]]
    return symbols.notation.translate_text(format_list(instructions))


def _select_moves(moves: Sequence[Move]) -> list[Move]:
    """Return the distinct moves, definitions first. A free one is named only in a short list."""
    ordered = sorted(dict.fromkeys(moves), key=lambda move: move.kind is not MoveKind.DEFINITION)
    if len(ordered) > 2:
        return [move for move in ordered if move.kind is not MoveKind.FREE] or ordered
    return ordered


def _format_given(fact: Fact, symbols: SymbolTable) -> str:
    noun = "condition" if fact.standing is Standing.CONDITION else "result"
    return f"the {noun} {to_text(fact.claim.to_chain(), symbols)}"
