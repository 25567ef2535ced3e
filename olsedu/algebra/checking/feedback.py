"""The message for a link that is not proved."""

import re
from typing import NamedTuple

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.checking.context import Decision, ProofContext
from olsedu.algebra.checking.diagnosis import diagnose_link
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.numeric.counterexample import describe_counterexample
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable, format_symbol
from olsedu.algebra.syntax.tree import Chain, Setting
from olsedu.core.mistakes import MistakeId
from olsedu.notation.roles import CoefficientUse


class LinkFeedback(NamedTuple):
    message: str
    is_refuted: bool = False  # otherwise the link is undecided
    mistake: MistakeId | None = None


def _translate_message(text: str, chain: Chain, symbols: SymbolTable) -> str:
    """Rewrite text about chain from the default notation, with the symbols that chain has."""
    symbols = symbols.bind_line(chain)
    for label in symbols.estimated_labels:
        letter = format_symbol(label).text
        text = re.sub(f"{letter}(?!\u0302)", f"{letter}\u0302", text)
    use = symbols.use or CoefficientUse.PARAMETER
    return symbols.notation.translate_text(text, use, chain.setting is Setting.MATRIX)


def explain_failure(
    chain: Chain,
    position: int,
    decision: Decision,
    context: ProofContext,
    symbols: SymbolTable | None = None,
) -> LinkFeedback:
    """Explain decision, which is not a proof, on the link of chain at position."""
    link, link_count = chain.links[position], len(chain.relations)
    symbols = (symbols or SymbolTable()).bind_line(chain)

    def add_location(opening: str, message: str) -> str:
        if link_count == 1:
            return message
        return f"{opening} link {position + 1} of {link_count}, {to_text(link, symbols)}. {message}"

    if decision.counterexample is None:
        return LinkFeedback(add_location("The doubt is at", decision.undecided_reason))
    expanded = link.map_sides(context.create_expander(chain.setting))
    try:
        with limit_operations():
            example = describe_counterexample(expanded, decision.counterexample, chain.setting)
    except UndecidedError as error:
        return LinkFeedback(str(error))
    message = add_location("It breaks at", _translate_message(example, chain, symbols))
    if detector := diagnose_link(link, chain.setting, context):
        return LinkFeedback(
            f"{message} {_translate_message(detector.feedback, chain, symbols)}",
            is_refuted=True,
            mistake=detector.mistake,
        )
    return LinkFeedback(message, is_refuted=True)
