"""Every exercise by name: the calculations, and one for each derivation."""

from collections.abc import Iterator
from itertools import count
from numbers import Integral

from olsedu.core import content, limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.types import PathLike
from olsedu.document.blocks import Grid
from olsedu.document.renderable import Document
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice.calculation import Calculation
from olsedu.practice.exercise import DEFAULT_FORM, Exercise, validate_form
from olsedu.practice.recipe import Dice
from olsedu.practice.recipes.correlation import CORRELATION
from olsedu.practice.recipes.dummies import DUMMIES
from olsedu.practice.recipes.line import LINE
from olsedu.practice.recipes.matrix import MATRIX
from olsedu.practice.recipes.prediction import PREDICTION
from olsedu.practice.recipes.r_squared import R_SQUARED
lazy from olsedu.practice.proof_forms import create_proof_exercise

CALCULATIONS = {
    "correlation-by-hand": CORRELATION,
    "line-by-hand": LINE,
    "matrix-by-hand": MATRIX,
    "r-squared-by-hand": R_SQUARED,
    "predict": PREDICTION,
    "dummies": DUMMIES,
}


def exercise(
    name: PathLike, seed: int = 0, form: str = DEFAULT_FORM, notation: NotationSource = None
) -> Exercise:
    """Create the calculation or derivation `name`, which may be the path of a derivation file.

    The same `seed` always gives the same exercise. A derivation has three easier values of `form`:
    "fill" asks for one missing line, "error" for the line that is false, and "order" for the order
    of shuffled lines. `notation` names a textbook's symbols, or a file of your own; it changes
    neither the numbers nor the parts' names.
    """
    name = resolve_exercise_name(name)
    seed = validate_seed(seed)
    notation = load_notation(notation)
    validate_form(form)
    if name not in CALCULATIONS:
        return create_proof_exercise(name, seed, form, notation)
    if form != DEFAULT_FORM:
        raise OlseduError(f"{name} is a calculation, and only a derivation has the form {form!r}.")
    recipe = CALCULATIONS[name]
    return Calculation(name, seed, recipe, recipe.fair_data(Dice(name, seed)), notation)


def iter_versions(name: str, first_seed: int, form: str, notation: Notation) -> Iterator[Exercise]:
    """Return an infinite iterator over the exercise `name`, for seeds from `first_seed` up."""
    versions = map(exercise(name, first_seed, form, notation).with_seed, count(first_seed))
    return _skip_duplicate_data(versions) if name in CALCULATIONS else versions


def _skip_duplicate_data(versions: Iterator[Exercise]) -> Iterator[Exercise]:
    """Omit a version whose data equal an earlier one's, as two seeds rarely but possibly give."""
    seen_data = set()
    for version in versions:
        data = repr(version.data)
        if data not in seen_data:
            seen_data.add(data)
            yield version


def resolve_exercise_name(name: PathLike) -> str:
    """Return `name` as the catalogue spells it, or unchanged if it is the path of a .py file."""
    if str(name).endswith(".py"):
        return str(name)
    known_names = [*CALCULATIONS, *content.list_bundled_files("derivation")]
    normalized_name = str(name).replace("_", "-")
    if normalized_name not in known_names:
        raise create_unknown_name_error("exercise", name, known_names)
    return normalized_name


def validate_seed(seed: object) -> int:
    """Return `seed` as an int, or raise OlseduError if it is not an integer or is too long."""
    if not isinstance(seed, Integral) or abs(int(seed)) >= 10**limits.MAX_DIGITS:
        raise OlseduError(
            f"seed must be a whole number, such as 7, of at most {limits.MAX_DIGITS} digits."
        )
    return int(seed)


def describe_exercises() -> Document:
    """Return a table of the calculations and a table of the derivations."""
    summaries_by_heading = {
        "Calculations": {name: recipe.title for name, recipe in CALCULATIONS.items()},
        "Derivations": content.list_summaries("derivation"),
    }
    sections = [
        Document(heading, [Grid((), list(summaries.items()), align="ll")])
        for heading, summaries in summaries_by_heading.items()
    ]
    return Document("", sections)
