"""The earlier lines of a derivation that each line is obtained from."""

from collections.abc import Sequence

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.syntax.tree import Expression, Operator

CALL_OPERATORS = (Operator.CALL, Operator.IMPLICIT_CALL)


def find_sources(line: DerivationLine, lines: Sequence[DerivationLine]) -> list[DerivationLine]:
    """Return the lines that `line` uses. The first is the one that it transforms.

    A derivation's file cites only what the prover needs, so those that a reader needs are added.
    """
    earlier_lines = [
        other
        for other in lines[: line.number - 1]
        if other.chain.is_equation and (line.is_conditional or not other.is_conditional)
    ]
    origin = line.previous or line.start or _find_uncited_origin(line, earlier_lines)
    if origin is None:
        return list(line.using)
    sources = [origin, *line.using]
    left = origin.chain.sides[0]
    if origin.rule is DerivationRule.SUPPOSE and left.has_derivative:
        # A condition such as ∂SSR/∂α = 0 is rearranged through the value of its derivative.
        values = [other for other in earlier_lines if not other.is_conditional]
        sources = [*_find_last_values({left}, values), *sources]
    elif line.rule is DerivationRule.REWRITE and line.chain.sides[0] == left:
        sources += _find_substitutions(line, origin, earlier_lines)
    return list(dict.fromkeys(sources))


def _find_uncited_origin(
    line: DerivationLine, earlier_lines: Sequence[DerivationLine]
) -> DerivationLine | None:
    """Return the last line with the same left side, or a cited one, or one about a part of it."""
    left = line.chain.sides[0]
    if line.rule is DerivationRule.DIFFERENTIATE:
        functions = {node.label for node in left.iter_nodes() if node.operator in CALL_OPERATORS}
        for other in reversed(earlier_lines):
            side = other.chain.sides[0]
            if side.operator in CALL_OPERATORS and side.label in functions:
                return other
    if line.rule is not DerivationRule.REWRITE and not left.has_derivative:
        return None
    candidates = _find_last_values({left}, earlier_lines) or list(line.using)
    if not candidates and line.chain.is_equation:
        candidates = _find_last_values(_collect_nodes([left]), earlier_lines)
    elif not candidates:  # an inequality is read off the equation that precedes it
        candidates = [other for other in earlier_lines if other.number == line.number - 1]
    return candidates[-1] if candidates else None


def _find_substitutions(
    line: DerivationLine, origin: DerivationLine, earlier_lines: Sequence[DerivationLine]
) -> list[DerivationLine]:
    """Return the results that evaluate a part of `origin` which is not in `line`."""
    if not line.chain.is_equation:
        return []
    eliminated = _collect_nodes(origin.chain.sides[-1:]) - _collect_nodes(line.chain.sides)
    results = [other for other in earlier_lines if other.rule is not DerivationRule.LET]
    return _find_last_values(eliminated, results)


def _collect_nodes(sides: Sequence[Expression]) -> set[Expression]:
    return {node for side in sides for node in side.iter_nodes()}


def _find_last_values(
    expressions: set[Expression], lines: Sequence[DerivationLine]
) -> list[DerivationLine]:
    """Return, for each of `expressions`, the last of `lines` that gives its value."""
    line_by_side = {side: line for line in lines for side in line.chain.sides[:-1]}
    found = {line_by_side[side] for side in expressions if side in line_by_side}
    return sorted(found, key=lambda line: line.number)


def list_definitions(line: DerivationLine, lines: Sequence[DerivationLine]) -> list[DerivationLine]:
    """Return the earlier lines that define a name that occurs in `line`."""
    names = {name for side in line.chain.sides for name in side.names}
    return [
        other
        for other in lines[: line.number - 1]
        if other.rule is DerivationRule.LET and other.chain.sides[0].names & names
    ]
