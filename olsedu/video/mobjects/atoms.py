"""Finding the symbols that one formula shares with others, to show what a step changes."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array
from olsedu.video.mobjects.text import TextShape
from olsedu.video.mobjects.typeset import BAR_KEY, Glyph, typeset_markup

# The distance in ems from a symbol's baseline to that of its subscript or its exponent.
MIN_SCRIPT_OFFSET, MAX_SCRIPT_OFFSET = 0.1, 0.6


class Atom(NamedTuple):
    """A symbol with its accent and scripts, such as β̂₁. `points` are positions in the frame."""

    key: tuple[str, ...]
    points: Array


class Match(NamedTuple):
    """Where an atom comes from. It `is_moved` if it changes its order or its line."""

    formula_index: int
    atom_index: int
    is_moved: bool


def split_glyphs(formula: TextShape) -> list[Array]:
    """Return the control points of each glyph, at its current position in the frame."""
    end_indices = np.cumsum([len(glyph.points) for glyph in formula.layout.glyphs])
    return np.split(formula.points[:, :2], end_indices[:-1])


def split_atoms(formula: TextShape) -> list[Atom]:
    """Return the atoms of `formula` in reading order."""
    atoms: list[Atom] = []
    base: Glyph | None = None
    for glyph, points in zip(formula.layout.glyphs, split_glyphs(formula), strict=False):
        if base is not None and _is_attached(glyph, base):
            key, base_points = atoms.pop()
            atoms.append(Atom((*key, glyph.key), np.concatenate([base_points, points])))
        else:
            base = glyph
            atoms.append(Atom((_get_base_keys().get(glyph.key, glyph.key),), points))
    return atoms


@cache
def _get_base_keys() -> dict[str, str]:
    """Map the key of each size of a bracket or a Σ, which is another glyph, to one shared key."""
    sources = ["sum display(sum)"]
    for bracket in "()[]":
        sources.append(" ".join(rf"stretch(\{bracket}, size: #{n / 10}em)" for n in range(9, 30)))
    return {
        glyph.key: source for source in sources for glyph in typeset_markup(f"${source}$").glyphs
    }


def _is_attached(glyph: Glyph, base: Glyph) -> bool:
    offset = abs(glyph.baseline - base.baseline)
    if BAR_KEY in (glyph.key, base.key) or offset > MAX_SCRIPT_OFFSET:
        return False
    is_accent = glyph.points[:, 0].mean() < base.points[:, 0].max()
    return bool(is_accent or offset > MIN_SCRIPT_OFFSET)


def match_atoms(sources: Sequence[Sequence[Atom]], target: Sequence[Atom]) -> dict[int, Match]:
    """Map the index of each atom of `target` that occurs in `sources` to its origin.

    The atoms that keep their order in the first source are matched first. Then the longest
    remaining runs are, in any order and from any source.
    """
    if not sources:
        return {}
    source_keys: list[list[object]] = [[atom.key for atom in atoms] for atoms in sources]
    target_keys: list[object] = [atom.key for atom in target]
    matches: dict[int, Match] = {}

    def add_run(formula_index: int, start: int, target_start: int, size: int, moved: bool) -> None:
        for offset in range(size):
            matches[target_start + offset] = Match(formula_index, start + offset, moved)
            # Each placeholder is unique, so that no atom is matched twice.
            source_keys[formula_index][start + offset] = object()
            target_keys[target_start + offset] = object()

    for run in _create_matcher(source_keys[0], target_keys).get_matching_blocks():
        is_at_start = run.a == run.b == 0
        is_at_end = (run.a + run.size, run.b + run.size) == (len(sources[0]), len(target))
        if run.size > 1 or is_at_start or is_at_end:  # one symbol elsewhere is a coincidence
            add_run(0, run.a, run.b, run.size, moved=False)
    while True:
        runs = [_create_matcher(keys, target_keys).find_longest_match() for keys in source_keys]
        sizes = [run.size for run in runs]
        for index, run in enumerate(runs[1:], 1):
            if run.size == 1 and len(target[run.b].key) == 1:  # a bare sign, unlike ȳ or xᵢ
                sizes[index] = 0
        index = sizes.index(max(sizes))
        if not sizes[index]:
            return matches
        add_run(index, runs[index].a, runs[index].b, runs[index].size, moved=True)


def _create_matcher(
    source_keys: list[object], target_keys: list[object]
) -> SequenceMatcher[object]:
    return SequenceMatcher(None, source_keys, target_keys, autojunk=False)
