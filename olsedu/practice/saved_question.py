"""The question on a derivation, as a progress file stores it. No Python file is run to read it."""

import json
from pathlib import Path

from olsedu.algebra.derivation_data import deserialize_derivation, serialize_derivation
from olsedu.core.errors import OlseduError
from olsedu.core.types import JsonObject
from olsedu.notation.convention import Notation
from olsedu.practice.exercise import Exercise
from olsedu.practice.proof import DerivationExercise
from olsedu.practice.proof_forms import create_form
from olsedu.practice.proof_grader import LineGrader
from olsedu.practice.seeded_proof import SeededProofExercise

# For each version of the format, the derivations as they stood when files had only a seed.
EARLIER_DERIVATIONS_DIRECTORY = Path(__file__).parent / "bundled"


def serialize_question(exercise: Exercise) -> JsonObject:
    assert isinstance(exercise, DerivationExercise | SeededProofExercise)
    question: JsonObject = {"derivation": serialize_derivation(exercise.grader.derivation)}
    if isinstance(exercise, SeededProofExercise):
        question["selection"] = exercise.serialize_selection()
    return question


def deserialize_question(
    question: object, name: str, seed: int, form: str, notation: Notation
) -> Exercise:
    """Return the exercise in question, once every line has been proved again."""
    if not isinstance(question, dict):
        raise OlseduError(f"question must be a JSON object; got {type(question).__name__}.")
    grader = _create_grader(question.get("derivation"), name, notation)
    # With a selection of None, the seed would select again.
    return create_form(grader, name, seed, form, question.get("selection") or {})


def create_earlier_exercise(
    version: int, name: str, seed: int, form: str, notation: Notation
) -> Exercise | None:
    """Return the exercise of a file that stores no question; None if it is the current one."""
    path = EARLIER_DERIVATIONS_DIRECTORY / f"derivations-v{int(version)}.json"
    fields = json.loads(path.read_bytes()).get(name)
    if fields is None:
        return None
    return create_form(_create_grader(fields, name, notation), name, seed, form)


def _create_grader(fields: object, name: str, notation: Notation) -> LineGrader:
    derivation = deserialize_derivation(fields).with_notation(notation)
    return LineGrader(derivation, trusts_model=name.endswith(".py"))
