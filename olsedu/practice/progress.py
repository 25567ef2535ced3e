"""The progress file: the question of an attempt, and its moves in order, as JSON.

Verdicts are not stored. Loading replays the moves, so a file cannot claim unearned progress.
Saving appends to the moves on disk under a lock, so several processes can share one file.
"""

import json
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from olsedu.core import files, limits
from olsedu.core.errors import OlseduError
from olsedu.core.locking import lock_file
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation
from olsedu.practice.attempt import Attempt, Move
from olsedu.practice.catalogue import CALCULATIONS
from olsedu.practice.exercise import DEFAULT_FORM
from olsedu.practice.saved_notation import (
    deserialize_notation,
    is_same_notation,
    serialize_notation,
)
lazy from olsedu.algebra.lines.markup import RELATION
lazy from olsedu.algebra.syntax.reading import is_continuation
lazy from olsedu.practice.saved_question import (
    create_earlier_exercise,
    deserialize_question,
    serialize_question,
)

FORMAT_NAME = "olsedu-practice"
FORMAT_VERSION = 2
SEED_ONLY_VERSION = 1  # which is read, but not written
VERSION_2_KEYS = ("notation", "question")
MAX_FILE_BYTES = 1_000_000
REQUIRED_FIELD_TYPES = {"name": str, "seed": int, "form": str, "moves": list}

type ProgressFields = dict[str, Any]  # parsed JSON, which may have fields that a user added


class ProgressFile:
    """The file at `path` in which `attempt` is saved. Nothing is written until `save_moves`."""

    def __init__(self, path: Path, attempt: Attempt) -> None:
        self.path = path
        self.attempt = attempt
        self._saved_move_count = 0
        self._superseded_content: bytes | None = None  # set between a restart and the next save
        self._loaded_question: object = None  # which is saved again exactly as it was read
        self._is_question_from_seed = False  # whether it was loaded from a file that lacked it

    def load_question(self) -> ProgressFields:
        """Give `attempt`, which must be new, the file's derivation. Return the file's fields."""
        fields = read_progress(self.path)
        self._require_same_exercise(fields)
        attempt = self.attempt
        if attempt.name in CALCULATIONS:
            return fields
        self._loaded_question = get_saved_question(fields)
        self._is_question_from_seed = self._loaded_question is None
        arguments = attempt.name, attempt.seed, attempt.form, attempt.notation
        with _report_damage(self.path):
            if not self._is_question_from_seed:
                attempt.exercise = deserialize_question(self._loaded_question, *arguments)
            elif earlier := create_earlier_exercise(fields["version"], *arguments):
                attempt.exercise = earlier
        return fields

    def load_moves(self) -> None:
        """Restore `attempt`, which must be new, from the file."""
        fields = self.load_question()
        _ = self.attempt.exercise  # an error in a teacher's file is not damage to this one
        with _report_damage(self.path):
            self.attempt.restore_state(fields.get("given"), fields["moves"])
        self._saved_move_count = len(self.attempt.moves)

    def mark_superseded(self) -> None:
        """Make the next save discard what the file holds now, but nothing that is added later."""
        self._superseded_content = _read_content(self.path)

    def has_unsaved_moves(self) -> bool:
        return len(self.attempt.moves) > self._saved_move_count

    def save_moves(self) -> None:
        """Append the unsaved moves to those in the file, which other processes may have changed."""
        files.require_writable(self.path)
        with lock_file(self.path):
            if self.path.exists() and _read_content(self.path) != self._superseded_content:
                fields = self._merge_fields()
            else:
                fields = self._create_fields()
            content = json.dumps(fields, indent=1) + "\n"  # ASCII, so a character is a byte
            _enforce_size_limit(len(content), self.path)
            files.write_file(self.path, content)
        self._saved_move_count = len(self.attempt.moves)
        self._superseded_content = None

    def _create_fields(self) -> ProgressFields:
        """Return the fields for `attempt` alone, keeping any that a user added to the file."""
        try:
            existing_fields = read_progress(self.path)
        except OlseduError:
            existing_fields = {}
        return self._update_fields(existing_fields, self.attempt.moves)

    def _merge_fields(self) -> ProgressFields:
        """Return the fields of the file with the unsaved moves appended."""
        fields = read_progress(self.path)
        self._require_same_exercise(fields)
        self._require_same_question(fields)
        moves = fields["moves"]
        if self._superseded_content:
            moves = _remove_superseded_moves(moves, self._superseded_content)
        return self._update_fields(fields, moves + self._list_moves_to_append(moves))

    def _update_fields(self, fields: ProgressFields, moves: list[Move]) -> ProgressFields:
        """Return `fields` in the current version, with the question of `attempt` and `moves`."""
        if fields.get("version") == SEED_ONLY_VERSION:  # so a user added any key of version 2
            fields |= {
                f"{key}_in_version_1": fields[key] for key in VERSION_2_KEYS if key in fields
            }
        return fields | {
            "format": FORMAT_NAME,
            "version": FORMAT_VERSION,
            "name": self.attempt.name,
            "seed": self.attempt.seed,
            "form": self.attempt.form,
            "notation": serialize_notation(self.attempt.notation),
            "question": self._serialize_question(),
            "given": self.attempt.exercise.given,
            "moves": moves,
        }

    def _serialize_question(self) -> object:
        if self.attempt.name in CALCULATIONS:  # `given` is the whole of its question
            return None
        return self._loaded_question or serialize_question(self.attempt.exercise)

    def _list_moves_to_append(self, saved_moves: list[Move]) -> list[Move]:
        """List the unsaved moves, after any earlier ones that they need and `saved_moves` lacks.

        A line such as "= 0" continues the line above it. If another process has written in
        between, the lines that it continues are repeated.
        """
        moves = self.attempt.moves
        unsaved_moves = moves[self._saved_move_count :]
        if self.attempt.exercise.parts or self.attempt.form != DEFAULT_FORM:
            return unsaved_moves  # each answer is complete in itself
        start = self._saved_move_count
        if any(map(_is_dependent_move, unsaved_moves[:1])):
            while start > 0 and not _is_whole_line(moves[start]):
                start -= 1
        context = moves[start : self._saved_move_count]
        if saved_moves[len(saved_moves) - len(context) :] == context:
            return unsaved_moves
        return context + unsaved_moves

    def _require_same_exercise(self, fields: ProgressFields) -> None:
        name, seed, form = fields["name"], fields["seed"], fields["form"]
        if (name, seed, form) != (self.attempt.name, self.attempt.seed, self.attempt.form):
            raise OlseduError(
                f"{self.path} holds another exercise: {name} --seed {seed} --form {form}. "
                "Choose another file with --save."
            )
        notation = parse_saved_notation(fields, self.path)
        if not is_same_notation(notation, self.attempt.notation):
            raise OlseduError(
                f"{self.path} holds this exercise in another notation: {notation.name}. "
                "Choose another file with --save."
            )

    def _require_same_question(self, fields: ProgressFields) -> None:
        if fields.get("given") != self.attempt.exercise.given:
            raise OlseduError(f"{self.path} now holds this exercise with other numbers.")
        question = get_saved_question(fields)
        if question is None and self._is_question_from_seed:
            return
        if question != self._serialize_question():
            raise OlseduError(f"{self.path} now holds another version of this derivation.")


def read_progress(path: Path) -> ProgressFields:
    """Return the fields of the progress file at `path`. Raise OlseduError for any other file."""
    content = _read_content(path)
    with files.translate_os_errors(f"Cannot read {path}"):
        byte_count = path.stat().st_size
    _enforce_size_limit(byte_count, path)
    try:
        fields = json.loads(content)
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT_NAME:
        raise OlseduError(
            f"{path} is not saved practice, or is damaged. It has been left as it is. "
            "Move it away, choose another file with --save, or replace it with --force."
        )
    if fields.get("version") not in (SEED_ONLY_VERSION, FORMAT_VERSION):
        raise OlseduError(
            f"{path} is in version {fields.get('version')} of the saved format, and this olsedu "
            f"reads up to version {FORMAT_VERSION}. Upgrade olsedu to open it."
        )
    for key, expected_type in REQUIRED_FIELD_TYPES.items():
        if not isinstance(fields.get(key), expected_type):
            raise _create_damage_error(path)
    return fields


def parse_saved_notation(fields: ProgressFields, path: Path) -> Notation:
    """Return the notation in `fields`, which were read from `path`."""
    if fields["version"] == SEED_ONLY_VERSION:
        return load_notation()
    with _report_damage(path):
        return deserialize_notation(fields.get("notation"))


def get_saved_question(fields: ProgressFields) -> object:
    """Return the derivation's question in `fields`, unvalidated; None if they have only a seed."""
    return None if fields["version"] == SEED_ONLY_VERSION else fields.get("question")


def _enforce_size_limit(byte_count: int, path: Path) -> None:
    limits.enforce_limit(byte_count, MAX_FILE_BYTES, f"bytes in {path} for saved practice")


def _read_content(path: Path) -> bytes:
    """Read `path` up to one byte past MAX_FILE_BYTES. A pipe or a device is read as empty."""
    with files.translate_os_errors(f"Cannot read {path}"):
        if not stat.S_ISREG(path.stat().st_mode):
            return b""
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)


def _is_dependent_move(move: Move) -> bool:
    """Return whether the meaning of `move` depends on the move before it."""
    return move["move"] == "hint" or bool(is_continuation(str(move["answer"])))


def _is_whole_line(move: Move) -> bool:
    """Return whether `move` is a line with a left side, and so neither a hint nor prose."""
    if move["move"] == "hint" or _is_dependent_move(move):
        return False
    return bool(re.search(RELATION, str(move["answer"])))


def _remove_superseded_moves(moves: list[Move], superseded_content: bytes) -> list[Move]:
    """Return `moves` without the prefix that the file held when it had `superseded_content`."""
    try:
        old_moves = json.loads(superseded_content)["moves"]
        if moves[: len(old_moves)] == old_moves:
            return moves[len(old_moves) :]
    except ValueError, LookupError, TypeError, RecursionError:
        pass  # it was not a progress file, so it had no moves
    return moves


@contextmanager
def _report_damage(path: Path) -> Iterator[None]:
    """Turn any error that the contents of `path` cause into one that calls it damaged."""
    try:
        yield
    except OlseduError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError:
        raise _create_damage_error(path) from None


def _create_damage_error(path: Path) -> OlseduError:
    return OlseduError(
        f"{path} is damaged, and has been left as it is. Move it away, choose another file with "
        "--save, or replace it with --force."
    )
