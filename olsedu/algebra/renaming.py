"""New labels for those names of a derivation whose symbols a notation uses for something else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

from olsedu.algebra.syntax.definitions import load_core_definitions
from olsedu.algebra.syntax.spelling import ACCENTS, GREEK
from olsedu.algebra.syntax.symbol_table import NAME_ROLES, SymbolParts, split_label, split_symbol
from olsedu.algebra.syntax.tree import Expression, Operator
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation

RENAMABLE_CORE_LABELS = ("c", "B", "H", "M")  # a notation file may take these, as in y = mx + c
PREFERRED_LETTERS = "vwgmpqkf"
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}


def list_own_labels(vocabulary: Vocabulary) -> list[str]:
    """Return the labels that a derivation has added to the core vocabulary."""
    core = CORE_VOCABULARY
    return [
        *vocabulary.numbers[len(core.numbers) :],
        *vocabulary.columns[len(core.columns) :],
        *vocabulary.arrays[len(core.arrays) :],
    ]


def choose_renames(vocabulary: Vocabulary, tree: Expression, notation: Notation) -> dict[str, str]:
    """Return the new label of each name in tree that cannot keep its symbol in notation."""
    labels = list_own_labels(vocabulary)
    labels += [label for label in RENAMABLE_CORE_LABELS if label in tree.names]
    reserved = _list_reserved_symbols(notation)
    used_stems = {parts.stem for parts in (*reserved, *map(split_label, labels))}
    renames = {}
    for label in filter(tree.names.__contains__, labels):
        new_label = label if tree.has_array else _translate_coefficient_label(label, notation)
        is_column = label in vocabulary.columns
        is_taken = new_label != label and new_label in labels
        if is_taken or any(_has_collision(new_label, is_column, parts) for parts in reserved):
            stem, separator, suffixes = label.partition("_")
            new_stem = next(
                candidate
                for candidate in _iter_candidate_stems(stem)
                if split_label(candidate).stem not in used_stems
                and not vocabulary.lookup_word(candidate)
            )
            used_stems.add(split_label(new_stem).stem)
            new_label = new_stem + separator + suffixes
        if new_label != label:
            renames[label] = new_label
    return renames


def rename_nodes(node: Expression, renames: Mapping[str, str]) -> Expression:
    """Return node with each label in renames replaced."""
    if node.operator in (Operator.NAME, Operator.ARRAY):
        return replace(node, label=renames.get(node.label, node.label))
    renamed = node.map_args(lambda arg: rename_nodes(arg, renames))
    if node.operator is Operator.IMPLICIT_CALL and renamed != node:
        return replace(renamed, operator=Operator.CALL)  # a bare SSR implies only the core names
    return renamed


def rename_vocabulary(vocabulary: Vocabulary, renames: Mapping[str, str]) -> Vocabulary:
    """Return a vocabulary that reads the new labels, with the definitions of the old ones."""

    def rename_labels(labels: Sequence[str], core_labels: Sequence[str]) -> tuple[str, ...]:
        own = [renames.get(label, label) for label in labels[len(core_labels) :]]
        return (*core_labels, *own, *(renames[label] for label in core_labels if label in renames))

    if not renames:
        return vocabulary
    core_definitions = {
        left: right for left, right in load_core_definitions().items() if left.label in renames
    }
    return replace(
        vocabulary,
        numbers=rename_labels(vocabulary.numbers, CORE_VOCABULARY.numbers),
        columns=rename_labels(vocabulary.columns, CORE_VOCABULARY.columns),
        arrays=rename_labels(vocabulary.arrays, CORE_VOCABULARY.arrays),
        settings={
            renames.get(label, label): setting for label, setting in vocabulary.settings.items()
        },
        definitions={
            rename_nodes(left, renames): rename_nodes(right, renames)
            for left, right in (core_definitions | vocabulary.definitions).items()
        },
    )


def _list_reserved_symbols(notation: Notation) -> list[SymbolParts]:
    """Return the symbols of notation other than the default's, which the file's author knew."""
    default = load_notation()
    return [
        split_symbol(symbol.rstrip("()[]{}"))
        for role, symbols in notation.symbols.items()
        for symbol in symbols
        if symbol not in default.symbols[role] and not symbol.startswith("(")
    ]


def _translate_coefficient_label(label: str, notation: Notation) -> str:
    """Name another estimator after the notation's parameter: β̃ is β̃₁ where the slope is β₁."""
    stem, _, accent = label.partition("_")
    if stem not in ("alpha", "beta") or accent not in ACCENTS.values():
        return label
    parameter = split_symbol(notation.get_symbol(NAME_ROLES[stem]))
    if not (parameter.stem.isascii() or parameter.stem in GREEK_NAMES):
        return label
    new_stem = GREEK_NAMES.get(parameter.stem, parameter.stem)
    return "_".join(filter(None, [new_stem, accent, parameter.subscript]))


def _has_collision(label: str, is_column: bool, reserved: SymbolParts) -> bool:
    own = split_label(label)
    if (own.stem, own.mark) != (reserved.stem, reserved.mark):
        return False
    if own.subscript == reserved.subscript:
        return True
    # w₁ is also the first entry of a column wᵢ, or of a vector w.
    return (is_column and reserved.subscript.isdigit()) or (
        own.subscript.isdigit() and not reserved.subscript
    )


def _iter_candidate_stems(stem: str) -> Iterator[str]:
    """Yield replacements for stem, those of the same alphabet and case first."""
    if stem in GREEK:
        yield from ("gamma", "delta", "theta", "lambda", "tau")
    pairs = map("".join, product(ascii_lowercase, repeat=2))
    for letters in (*PREFERRED_LETTERS, *pairs):
        yield letters.upper() if stem[0].isupper() else letters
