"""Restating a derivation, which is parsed in the default notation, in the one that is printed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.renaming import choose_renames, list_own_labels, rename_nodes, rename_vocabulary
from olsedu.algebra.syntax.definitions import load_core_definitions
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import (
    EstimatedChain,
    SymbolTable,
    format_symbol,
    infer_coefficient_use,
)
from olsedu.algebra.syntax.tree import (
    Chain,
    Expression,
    Link,
    Operator,
    Relation,
    Setting,
    add_terms,
    create_name,
)
from olsedu.notation.convention import Notation
from olsedu.notation.roles import CoefficientUse, Role

EXPLAINED_SQUARES = create_name("ESS")
COEFFICIENT_LABELS = ("alpha", "beta")
WORD_START = r"(?<![A-Za-z'’])"
# Neither a letter, an accent nor a subscript follows, except for an index.
NAME_END = r"(?![A-Za-z'’\u0302\u0303₀-₉]|_(?![ijk]\b))"
# The ASCII spellings of α and β that are safe to replace in prose, where "a" is also an article.
ASCII_COEFFICIENTS = {
    rf"{WORD_START}alpha_hat\b": "α̂",
    rf"{WORD_START}beta_hat\b": "β̂",
    rf"{WORD_START}(?:alpha\b|a(?=[,:;]|\.(?!\w)| = | and b\b))": "α",
    rf"{WORD_START}(?:beta\b|(?<!\()b{NAME_END})": "β",
}
UNACCENTED_COEFFICIENT = re.compile(r"[αβ](?![\u0302-\u0304₀-₉_])")
INNERMOST_MOMENT = re.compile(rf"{WORD_START}([EV])\[([^][]*)\]")


class DerivationTranslator:
    """Translates the names and the prose of one derivation. Lines keep the default's labels."""

    def __init__(
        self, context: ProofContext, lines: Sequence[DerivationLine], notation: Notation
    ) -> None:
        self._source_context = context
        self._source_lines = lines
        chains = [*context.assumptions, *(line.chain for line in lines)]
        self._tree = add_terms([chain.root for chain in chains])
        self.symbols = SymbolTable(notation, _infer_shared_use(chains))
        self.renames = choose_renames(context.vocabulary, self._tree, notation)
        self.context = replace(
            context,
            vocabulary=rename_vocabulary(context.vocabulary, self.renames),
            assumptions=tuple(map(self._translate_chain, context.assumptions)),
        )
        self._own_spellings = self._map_own_spellings()

    def translate_lines(self) -> list[DerivationLine]:
        """Return a copy of each line, which cites the copies of the other lines."""
        estimated = _find_estimated_labels(self._source_context, self._source_lines)
        copies: dict[DerivationLine, DerivationLine] = {}
        for line in self._source_lines:
            chain = self._translate_chain(line.chain)
            if estimated and line.is_conditional and not chain.root.has_derivative:
                chain = EstimatedChain(chain.sides, chain.relations, chain.setting, estimated)
            copies[line] = replace(
                line,
                reason=self._translate_prose(line.reason, chain),
                goal=self._translate_prose(line.goal, chain),
                chain=chain,
                start=copies[line.start] if line.start else None,
                using=tuple(copies[cited] for cited in line.using),
                previous=copies[line.previous] if line.previous else None,
            )
        return list(copies.values())

    def translate_heading(self, text: str, setting: Setting) -> str:
        """Translate the title or a given. One that `assume` wrote ends with its formula."""
        whole_proof = Chain((self._tree,), (), setting)
        assumptions = zip(self._source_context.assumptions, self.context.assumptions, strict=True)
        for source, translated in assumptions:
            if text.endswith(suffix := f": {to_text(source)}."):
                reason = self._translate_prose(text.removesuffix(suffix), whole_proof)
                return f"{reason}: {to_text(translated, self.symbols)}."
        return self._translate_prose(text, whole_proof)

    def _translate_chain(self, chain: Chain) -> Chain:
        # Where ESS prints as (TSS − RSS), TSS = ESS + SSR would be a tautology.
        definition = load_core_definitions()[EXPLAINED_SQUARES]
        if self._is_explained_sum_a_difference() and definition not in chain.sides:
            chain = chain.map_sides(
                lambda side: side.substitute_nodes({EXPLAINED_SQUARES: definition})
            )
        return chain.map_sides(lambda side: rename_nodes(side, self.renames))

    def _is_explained_sum_a_difference(self) -> bool:
        return self.symbols.notation.get_symbol(Role.EXPLAINED_SQUARES).startswith("(")

    def _translate_prose(self, text: str, chain: Chain) -> str:
        """Translate text, in which the symbols mean what they do in chain."""
        symbols = self.symbols.bind_line(chain)
        notation = self._create_prose_notation(chain)
        estimated_letters = {format_symbol(label).text for label in symbols.estimated_labels}

        def add_hat(match: re.Match[str]) -> str:
            return match[0] + "\u0302" if match[0] in estimated_letters else match[0]

        def translate_fragment(fragment: str) -> str:
            for pattern, symbol in ASCII_COEFFICIENTS.items():
                fragment = re.sub(pattern, symbol, fragment)
            return notation.translate_text(
                UNACCENTED_COEFFICIENT.sub(add_hat, fragment),
                symbols.use or CoefficientUse.PARAMETER,
                is_matrix_form=chain.setting is Setting.MATRIX,
            )

        # The derivation's own names are at the odd indices, and bypass the notation.
        names = "|".join(map(re.escape, sorted(self._own_spellings, key=len, reverse=True)))
        fragments = re.split(f"{WORD_START}({names}){NAME_END}", text) if names else [text]
        fragments[0::2] = map(translate_fragment, fragments[0::2])
        fragments[1::2] = [self._own_spellings[name] for name in fragments[1::2]]
        return unicodedata.normalize("NFC", _translate_moments("".join(fragments), notation))

    def _create_prose_notation(self, chain: Chain) -> Notation:
        """Return the notation with the symbols that SSR and ESS have in the reason for chain."""
        notation = self.symbols.notation
        symbols = dict(notation.symbols)
        slope = self.symbols.bind_line(chain).get_slope_symbol(Role.SLOPE_ESTIMATE)
        symbols[Role.SLOPE_ESTIMATE] = (slope,)
        has_residual_sum = any(
            node.label == "SSR" and node.operator is not Operator.CALL and not _is_objective(node)
            for node in chain.root.iter_nodes()
        )
        if any(map(_is_objective, self._tree.iter_nodes())) and not has_residual_sum:
            symbols[Role.RESIDUAL_SQUARES] = symbols[Role.OBJECTIVE]
        if self._is_explained_sum_a_difference():
            symbols[Role.EXPLAINED_SQUARES] = (to_text(load_core_definitions()[EXPLAINED_SQUARES]),)
        return replace(notation, symbols=symbols)

    def _map_own_spellings(self) -> dict[str, str]:
        """Return the printed form of each way to write one of the derivation's names in prose."""
        vocabulary = self._source_context.vocabulary
        spellings = {}
        for label in (*list_own_labels(vocabulary), *self.renames):
            new_label = self.renames.get(label, label)
            spellings[label] = spellings[format_symbol(label).text] = format_symbol(new_label).text
            if label in vocabulary.columns and len(label) == 1:
                mean = format_symbol(f"{label}_bar").text
                spellings[mean] = format_symbol(f"{new_label}_bar").text
        for node in self._tree.iter_nodes():
            if node.operator is Operator.CENTERED_SUM and node.names & self.renames.keys():
                spellings[to_text(node)] = to_text(rename_nodes(node, self.renames))
        return spellings


def _is_objective(node: Expression) -> bool:
    """Whether node is the sum of squared residuals of any line, and not of the fitted one."""
    return node.label == "SSR" and bool(node.names - {"alpha_hat", "beta_hat"})


def _infer_shared_use(chains: Sequence[Chain]) -> CoefficientUse | None:
    """α and β are parameters in every line if they are in one, unless an objective varies them."""
    uses = {infer_coefficient_use(chain.root, chain.setting) for chain in chains}
    has_objective = any(_is_objective(node) for chain in chains for node in chain.root.iter_nodes())
    if CoefficientUse.PARAMETER in uses and not has_objective:
        return CoefficientUse.PARAMETER
    return None


def _find_estimated_labels(
    context: ProofContext, lines: Sequence[DerivationLine]
) -> frozenset[str]:
    """Return those of α and β that the suppositions provably make equal to α̂ and β̂."""
    conditions = [line.chain for line in lines if line.rule is DerivationRule.SUPPOSE]
    conditional_context = context.with_assumptions(*conditions)
    coefficients = {
        node: chain.setting
        for chain in conditions
        if infer_coefficient_use(chain.root, chain.setting) is CoefficientUse.TRIAL
        for node in chain.root.iter_nodes()
        if node.label in COEFFICIENT_LABELS
    }
    labels = set()
    for coefficient, setting in coefficients.items():
        estimate = replace(coefficient, label=f"{coefficient.label}_hat")
        link = Link(estimate, Relation.EQUAL, coefficient)
        try:
            # Both sides have one size and a value, so no test on data is needed beside the proof.
            with limit_operations():
                if conditional_context.prove_link(link.map_sides(context.create_expander(setting))):
                    labels.add(coefficient.label)
        except UndecidedError, UnreadableError:  # verification reports the faulty condition
            return frozenset()
    return frozenset(labels)


def _translate_moments(text: str, notation: Notation) -> str:
    """Give each E[…] and V[…] in text the notation's operator and brackets."""

    def replace_moment(match: re.Match[str]) -> str:
        symbol = notation.get_symbol(Role.EXPECTATION if match[1] == "E" else Role.VARIANCE)
        return symbol[:-1] + match[2] + symbol[-1]

    for _ in range(text.count("[")):  # each pass translates one level of nesting
        text = INNERMOST_MOMENT.sub(replace_moment, text)
    return text
