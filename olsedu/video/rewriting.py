"""The animation that builds a formula from others, with what changes highlighted."""

from collections.abc import Collection, Sequence
from itertools import groupby

from olsedu.core.types import Array
from olsedu.video.mobjects.atoms import Atom, match_atoms, split_atoms
from olsedu.video.mobjects.morphing import GlyphFlight, concatenate_points, create_highlight
from olsedu.video.mobjects.shapes import Shape
from olsedu.video.mobjects.text import GlyphShape, TextShape
from olsedu.video.mobjects.transitions import Fade
from olsedu.video.stage import Stage

HIGHLIGHT_SECONDS, FLIGHT_SECONDS = 0.3, 1.4
BEFORE_COLOUR, AFTER_COLOUR = "residual", "fit"


def play_rewrite(
    stage: Stage, sources: Sequence[TextShape], target: TextShape, decorations: Sequence[Shape]
) -> list[Shape]:
    """Copy the symbols of `sources` to their positions in `target`, and fade in the others.

    `decorations` appear with `target`. Return the highlights, which stay on the stage.
    """
    if not sources:
        stage.show(target, *decorations)
        return []
    source_atoms, atoms = [split_atoms(source) for source in sources], split_atoms(target)
    matches = match_atoms(source_atoms, atoms)
    kept = {index: match for index, match in matches.items() if not match.is_moved}

    changed_indices = set(range(len(source_atoms[0]))) - {m.atom_index for m in kept.values()}
    source_runs = _list_runs(source_atoms[0], changed_indices)
    for formula_index, cited_atoms in enumerate(source_atoms[1:], 1):
        indices = {m.atom_index for m in matches.values() if m.formula_index == formula_index}
        source_runs += _list_runs(cited_atoms, indices)
    before = create_highlight(source_runs, BEFORE_COLOUR)
    after = create_highlight(_list_runs(atoms, set(range(len(atoms))) - set(kept)), AFTER_COLOUR)
    if source_runs:
        stage.show(before, seconds=HIGHLIGHT_SECONDS)

    kept_pairs: list[tuple[Array, Array]] = []
    moved_pairs: list[tuple[Array, Array]] = []
    for index, match in matches.items():
        start = source_atoms[match.formula_index][match.atom_index].points
        pairs = moved_pairs if match.is_moved else kept_pairs
        pairs.append((start, atoms[index].points))
    new_points = (atom.points for index, atom in enumerate(atoms) if index not in matches)
    new_glyphs = GlyphShape(concatenate_points(new_points))
    stage.play(
        GlyphFlight(kept_pairs, "ink", (0, 0.55)),  # first, so that the gaps show
        GlyphFlight(moved_pairs, BEFORE_COLOUR, (0.3, 1)),
        Fade(new_glyphs, after, *decorations, interval=(0.55, 1)),
        run_time=FLIGHT_SECONDS,
    )
    stage.remove(new_glyphs).add(target)
    return [before, after]


def _list_runs(atoms: Sequence[Atom], indices: Collection[int]) -> list[Array]:
    """Return the points of each run of adjacent `atoms` among `indices`."""
    runs: list[list[Array]] = []
    for is_selected, group in groupby(range(len(atoms)), key=lambda index: index in indices):
        if not is_selected:
            continue
        runs.append([])
        for index in group:
            points = atoms[index].points
            # A denominator, or a wrapped line, starts further left: one box would cover too much.
            if runs[-1] and points[:, 0].min() < runs[-1][-1][:, 0].min():
                runs.append([])
            runs[-1].append(points)
    return [concatenate_points(run) for run in runs]
