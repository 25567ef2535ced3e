"""`check`, which gives the verdict on one line of algebra."""

import re
from dataclasses import replace
from functools import lru_cache

from olsedu.algebra.checking.context import create_context
from olsedu.algebra.lines.chain_grader import ChainGrader, add_hats
from olsedu.algebra.lines.line_checker import CheckedLine, LineScope, check_line
from olsedu.algebra.lines.other_notations import recheck_line
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.verdict import Verdict
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.notation.roles import CoefficientUse, Role

# A name that other books use differently, olsedu's name for their meaning, and the advice.
NOTATION_CONFLICTS = [
    (r"\bSSR\b", "ESS", "Here SSR sums the squared residuals. For the explained sum, write ESS."),
    (r"\bz(?=\b|_)", "zx", "Here z is a second predictor. For the Z-score of x, write zx."),
]


def check(line: str, notation: NotationSource = None) -> Verdict:
    """Check one line of algebra, with any words around it.

    Parameters
    ----------
    line : str
        Equations or inequalities in plain text, Unicode or LaTeX, such as 'sum(x_i - xbar) = 0'.
    notation : str or path, optional
        The textbook notation that the line is in. With none, it is read in the default, and the
        other bundled notations are tried if it is false or unreadable there.

    Returns
    -------
    Verdict
        Its status is 'correct' if the line is proved, and 'wrong' if there are data on which it
        fails. Otherwise it is 'undecided' or 'unreadable', or 'prose' if the line is only words.
    """
    grader = _create_grader(load_notation(notation))
    scope = LineScope(grader.context.vocabulary)
    checked = check_line(line, grader, scope)
    if checked.verdict.status == "wrong":
        message = _find_advice(line, checked, grader) + checked.verdict.message
        checked = replace(checked, verdict=replace(checked.verdict, message=message))
    if notation is None:
        checked = recheck_line(line, checked, grader, scope)
    return checked.verdict


@lru_cache(maxsize=32)
def _create_grader(notation: Notation) -> ChainGrader:
    return ChainGrader(create_context(notation), SymbolTable(notation))


def _find_advice(line: str, checked: CheckedLine, grader: ChainGrader) -> str:
    """Return advice and a space if the wrong line would be correct with other names, or else ""."""
    statement, *others = checked.statements
    chain, notation = statement.chain, grader.symbols.notation
    with_hats = add_hats(chain)
    can_add_hats = (
        with_hats != chain and not chain.root.has_derivative and not chain.setting.is_model
    )
    is_true_at_estimates = (
        can_add_hats
        and not others
        and not checked.verdict.mistake
        and grader.grade_chain(with_hats, statement.vocabulary)
    )
    if is_true_at_estimates:
        has_hats = "\u0302" in notation.get_symbol(Role.SLOPE_ESTIMATE)
        advice = f"It needs {'hats' if has_hats else 'the estimates'}: it holds for α̂ and β̂, "
        return notation.translate_text(
            f"{advice}but α and β are any numbers. ", CoefficientUse.TRIAL
        )
    for pattern, replacement, advice in NOTATION_CONFLICTS:
        respelled = re.sub(pattern, notation.translate_text(replacement), line)
        if respelled != line and check_line(respelled, grader).verdict:
            return f"{notation.translate_text(advice)} "
    return ""
