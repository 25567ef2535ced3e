"""Deciding which statements define a name, and removing a student's names from a tree."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache

from olsedu.algebra.budget import require_at_most
from olsedu.algebra.checking.context import create_context
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.lines.connectives import Connective
from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.names import Z_SCORE_NAMES, list_core_spellings
from olsedu.algebra.syntax.notation_names import list_notation_spellings
from olsedu.algebra.syntax.reading import parse_readings
from olsedu.algebra.syntax.spelling import GREEK, normalize_spelling
from olsedu.algebra.syntax.tree import (
    COEFFICIENT_LABELS,
    Expression,
    Link,
    Operator,
    Relation,
    Setting,
)
from olsedu.algebra.syntax.user_definitions import (
    INVALID_DEFINITION,
    Definition,
    DefinitionHead,
    parse_definition,
    parse_definition_head,
)
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary
from olsedu.core import limits
from olsedu.notation.loading import BUNDLED_NAMES, load_notation

MAX_DEFINITION_SIZE = 1_000  # nodes, once the student's other names in it are written out
MAX_DEFINITIONS = 50
# Without "let", only these define a name. Any longer word may be a known name, mistyped.
_SHORT_NAME = re.compile(rf"(?:[A-Za-z]|{'|'.join(GREEK)})(?:_tilde)?(?:_i|_?\d)?|[LR]HS")
_SIDE_NAMES = ("LHS", "RHS")  # each use defines them afresh
CUSTOMARY_NAMES = ("d_i", "w_i")  # built in, but students often give them their own meaning
_Z_SCORE_LABELS = frozenset({"x", "y", "X", "Y", "n", "d_", "mu_", "sigma", "sigma_hat_"})
_INTRODUCTIONS = (Connective.LET, Connective.WHERE, Connective.IF)
_UNKNOWN_LABELS = COEFFICIENT_LABELS | {"c"}
_RANDOM_COMBINATION = re.compile(
    r"(?=.*[XYZ])(?:[-+*/()\s\d.abcXYZ]|alpha|beta"
    r"|E[\[(][XYZ][\])]|(?:mu|sigma)_\{?[XYZ]\}?)+"
)
_REDEFINABLE_LABELS = frozenset({"e", "A", "B", "M"})  # core names that "let" may take over
_DESIGN_PRODUCT = re.compile(r"[^ABC]*X(?:['′ᵀ]|\^\{?(?:T|\\top))[^ABC]*")
_FREE_LETTER = re.compile(r"(?<![A-Za-z_])(?:[kmpqtw]|lambda|gamma|delta|theta)(?![A-Za-z_\d])")


def find_definition(
    formula: str, vocabulary: Vocabulary, setting: Setting, connective: Connective
) -> Definition | None:
    """Return formula as a definition, or None if it is a claim. connective introduces it."""
    head = parse_definition_head(formula)
    if head is None:
        return None
    if _is_named_product(formula, head, vocabulary):
        connective = Connective.LET
    if not _is_definable(head, vocabulary, connective) and not _is_z_score_definition(
        formula, head, vocabulary
    ):
        return None
    if vocabulary.can_define(head.name):
        definition = parse_definition(formula, vocabulary, _choose_setting(formula, head, setting))
    else:
        definition = _redefine_name(formula, vocabulary, setting)
    require_at_most(len(definition.vocabulary.definitions), MAX_DEFINITIONS, "definitions")
    body = inline_definitions(definition.chain.sides[1], vocabulary, CORE_VOCABULARY)
    require_at_most(body.size, MAX_DEFINITION_SIZE, "symbols in the definition, written out")
    require_at_most(body.depth, limits.MAX_NESTING_DEPTH, "levels of nesting in the definition")
    return definition


def is_z_score_formula(link: Link) -> bool:
    """Whether link equates z, otherwise the second predictor, with a quotient like (x − x̄)/s_x."""
    return link.relation is Relation.EQUAL and any(
        name.operator is Operator.NAME and name.label in ("z", "Z") and _is_standardized_value(body)
        for name, body in [(link.left, link.right), (link.right, link.left)]
    )


def uses_defined_name(formula: str, definition: str) -> bool:
    """Whether the right side of formula has the name on the left of definition."""
    head = parse_definition_head(definition)
    right = re.sub(r"[{}]", "", normalize_spelling(formula).partition("=")[2])
    return head is not None and bool(re.search(rf"(?<![A-Za-z_]){head.name}(?![A-Za-z])", right))


def list_free_letters(formulas: Iterable[str]) -> list[str]:
    """Return the letters, such as t, that occur twice and by custom stand for any number."""
    letters = [
        match for text in formulas for match in _FREE_LETTER.findall(normalize_spelling(text))
    ]
    return [letter for letter in dict.fromkeys(letters) if letters.count(letter) > 1]


@lru_cache(maxsize=64)
def declare_letters(vocabulary: Vocabulary, letters: tuple[str, ...]) -> Vocabulary:
    """Return vocabulary with each of letters that it lacks as a free number or column."""
    for letter in letters:
        known = vocabulary.lookup_word(letter)
        if known is None or (_FREE_LETTER.fullmatch(letter) or letter in CUSTOMARY_NAMES):
            with suppress(UnreadableError):  # it is not a name, or is the student's own
                vocabulary = vocabulary.with_name(letter)
    return vocabulary


def inline_definitions(node: Expression, vocabulary: Vocabulary, base: Vocabulary) -> Expression:
    """Replace each name that vocabulary defines, and base does not, by its meaning."""
    labels = {
        left.label
        for left, right in vocabulary.definitions.items()
        if base.definitions.get(left) != right
    }

    @cache
    def inline_node(node: Expression) -> Expression:
        if node.label in labels and (meaning := expand_once(node, vocabulary)):
            return inline_node(meaning)
        return node.map_args(inline_node)

    return inline_node(node) if labels else node


def _is_definable(head: DefinitionHead, vocabulary: Vocabulary, connective: Connective) -> bool:
    """Whether head is a name that a statement after connective would define."""
    known = vocabulary.lookup_word(head.name)
    if known is None:
        if _is_product(head.name, vocabulary):
            return False
        return connective in _INTRODUCTIONS or _is_clearly_new(head)
    if head.name in _SIDE_NAMES:
        return True
    if known.names & _UNKNOWN_LABELS:  # "let c = ȳ" supposes a value
        return False
    if not vocabulary.can_define(head.name):
        defined_labels = {left.label for left in vocabulary.definitions}
        is_redefinable = known.label in _REDEFINABLE_LABELS | defined_labels
        return connective is Connective.LET and is_redefinable
    if connective is Connective.LET:
        return True
    if head.name.replace("_", "") in list_notation_spellings(vocabulary.notation):
        return False
    if connective is Connective.WHERE:
        return bool(_SHORT_NAME.fullmatch(head.name))
    return head.name in CUSTOMARY_NAMES or (bool(head.parameters) and head.name in ("F", "J"))


def _is_named_product(formula: str, head: DefinitionHead, vocabulary: Vocabulary) -> bool:
    """Whether formula is like A = (X′X)⁻¹X′, where A is still free, so it can only be naming it."""
    is_free = head.name in ("A", "B", "C") and all(
        left.label != head.name for left in vocabulary.definitions
    )
    return is_free and bool(_DESIGN_PRODUCT.fullmatch(formula.partition("=")[2]))


def _is_standardized_value(body: Expression) -> bool:
    """Whether body scales x or y, or is a worked example such as (5 − 3)/2."""
    if body.operators.isdisjoint({Operator.DIVIDE, Operator.SAMPLE_SD}):
        return False
    if not body.names:
        return Operator.ADD in body.operators
    return bool(body.free_indices) and body.names <= _Z_SCORE_LABELS


def _is_z_score_definition(formula: str, head: DefinitionHead, vocabulary: Vocabulary) -> bool:
    if head.name not in Z_SCORE_NAMES or not vocabulary.can_define(head.name):
        return False
    links = parse_readings(formula, vocabulary)[0].links
    return is_z_score_formula(links[0])


def _is_clearly_new(head: DefinitionHead) -> bool:
    """Whether the unknown name in head cannot be a slip for one that has a meaning."""
    if not _SHORT_NAME.fullmatch(head.name):
        return False
    if head.parameters or head.name in ("Q", "S", *_SIDE_NAMES):
        return True
    core = list_core_spellings()
    other_case = core.get((head.name[0].swapcase() + head.name[1:]).replace("_", ""))
    if other_case and other_case.operator is not Operator.FUNCTION:
        return False
    books = (create_context(load_notation(name)).vocabulary for name in BUNDLED_NAMES)
    return not any(book.lookup_word(head.name) for book in books)


def _choose_setting(formula: str, head: DefinitionHead, default: Setting) -> Setting:
    """In W = aX + b, the capitals are random variables."""
    body = normalize_spelling(formula).partition("=")[2]
    is_capital = len(head.name) == 1 and head.name.isupper() and not head.parameters
    if is_capital and default is Setting.SAMPLE and _RANDOM_COMBINATION.fullmatch(body):
        return Setting.POPULATION
    return default


def _is_product(word: str, vocabulary: Vocabulary) -> bool:
    """Whether word is known names without a space between them, as 'nxbar' is."""
    with suppress(UnreadableError):
        return bool(vocabulary.split_word(word))
    return False


def _redefine_name(formula: str, vocabulary: Vocabulary, setting: Setting) -> Definition:
    chain = parse_readings(formula, vocabulary, setting)[0]
    left, right, *_ = chain.sides
    if chain.relations[0] is not Relation.EQUAL or not right.free_indices <= left.free_indices:
        raise UnreadableError(INVALID_DEFINITION)
    # The meaning is fixed in the old names, so that no definition can come to refer to itself.
    meaning = inline_definitions(right, vocabulary, CORE_VOCABULARY)
    if any(node.label == left.label for node in _iter_dependencies(meaning)):
        raise UnreadableError(f"The definition of {left.label} uses {left.label} itself.")
    return Definition(vocabulary.with_definition(left, meaning, chain.setting), chain)


def _iter_dependencies(node: Expression) -> Iterable[Expression]:
    """Yield the nodes of node, and of the built-in definition of each name in it."""
    for inner in node.iter_nodes():
        yield inner
        if not inner.args and (meaning := expand_once(inner, CORE_VOCABULARY)):
            yield from _iter_dependencies(meaning)
