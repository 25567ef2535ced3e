"""The forms of exercise that a derivation gives."""

from olsedu.core.types import PathLike
from olsedu.notation.loading import NotationSource
from olsedu.practice.exercise import DEFAULT_FORM, Exercise, validate_form
from olsedu.practice.proof import DerivationExercise
from olsedu.practice.proof_gaps import FillInExercise, FindErrorExercise
from olsedu.practice.proof_grader import LineGrader, load_grader
from olsedu.practice.proof_order import OrderExercise
from olsedu.practice.seeded_proof import SeededProofExercise

SEEDED_FORMS: dict[str, type[SeededProofExercise]] = {
    "fill": FillInExercise,
    "error": FindErrorExercise,
    "order": OrderExercise,
}


def create_proof_exercise(
    name_or_path: PathLike,
    seed: int = 0,
    form: str = DEFAULT_FORM,
    notation: NotationSource = None,
) -> Exercise:
    """Create an exercise. seed selects the lines that are asked for; "derive" does not use it."""
    validate_form(form)
    return create_form(load_grader(name_or_path, notation), str(name_or_path), seed, form)


def create_form(
    grader: LineGrader, name: str, seed: int, form: str, selection: object = None
) -> Exercise:
    """Create the exercise on the derivation of grader. See SeededProofExercise for selection."""
    if form == DEFAULT_FORM:
        return DerivationExercise(grader, name, seed)
    return SEEDED_FORMS[form](grader, name, seed, selection)
