"""Many versions of a list of exercises: on paper with a separate answer key, or as a quiz."""

from collections.abc import Iterable, Sequence
from itertools import batched
from numbers import Integral
from pathlib import Path

from olsedu.core import files, limits, outputs
from olsedu.core.checksums import add_checksum
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import PathLike
from olsedu.document import media
from olsedu.document.blocks import Block, Gap, Grid
from olsedu.document.renderable import Document
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.practice import catalogue
from olsedu.practice.answers import format_answer
from olsedu.practice.calculation import assign_letters
from olsedu.practice.exercise import DEFAULT_FORM, Exercise
lazy from olsedu.export.quiz.canvas import export_canvas
lazy from olsedu.export.quiz.moodle import export_moodle

type Version = Sequence[Exercise]  # the exercises that one student gets

MAX_EXERCISES = 5_000  # in all versions together
MAX_ROWS_PER_TABLE = 25  # so that a table of answers fits on a page
PAGE_BREAK = Gap()


def worksheet(
    names: PathLike | Sequence[PathLike],
    path: PathLike,
    versions: int = 1,
    seed: int = 0,
    form: str = "derive",
    title: str = "Worksheet",
    *,
    force: bool = False,
    notation: NotationSource = None,
    digits: int | None = None,
    max_rows: MaxRows = "auto",
) -> list[Path]:
    """Write a sheet and its answer key, or a Moodle .xml or Canvas .zip. Return the paths.

    The first version uses `seed`, and later versions use the seeds after it. `form` applies to the
    derivations. A key that was edited, or that olsedu did not write, is replaced only with `force`.
    `notation` names a textbook's symbols, or a file of your own. `digits` and `max_rows` are those
    of `Fit.steps`, for the worked solutions.
    """
    output_path = files.validate_output_path(path, [*media.FORMAT_BY_SUFFIX, ".xml", ".zip"])
    suffix = output_path.suffix.lower()
    title = str(title)
    if suffix not in media.FORMAT_BY_SUFFIX:
        export_quiz = export_moodle if suffix == ".xml" else export_canvas
        with use_trace_options(digits, max_rows):
            quiz = export_quiz(generate_versions(names, versions, seed, form, notation), title)
        return [files.write_file(output_path, quiz)]

    key_path = output_path.with_stem(output_path.stem + "-key")
    outputs.require_replaceable([key_path], force)
    generated_versions = generate_versions(names, versions, seed, form, notation)
    sheet = media.render_file(build_question_sheet(generated_versions, title), suffix)
    with use_trace_options(digits, max_rows):
        key = media.render_file(build_answer_key(generated_versions, title), suffix)
    key_with_checksum = add_checksum(key, suffix)
    outputs.require_replaceable([key_path], force)  # it may have been edited during rendering
    files.write_files({output_path: sheet, key_path: key_with_checksum})
    return [output_path, key_path]


def generate_versions(
    names: PathLike | Sequence[PathLike],
    version_count: int,
    seed: int,
    form: str,
    notation: NotationSource = None,
) -> list[Version]:
    """Generate `version_count` versions. A name that is repeated gets new data each time."""
    exercise_names = _resolve_names(names)
    if not isinstance(version_count, Integral) or version_count < 1:
        raise OlseduError(f"versions must be an integer, 1 or more; got {version_count!r}.")
    exercise_count = version_count * len(exercise_names)
    limits.enforce_limit(exercise_count, MAX_EXERCISES, "exercises", "Ask for fewer versions.")
    first_seed = catalogue.validate_seed(seed)
    notation = load_notation(notation)

    has_derivation = any(name not in catalogue.CALCULATIONS for name in exercise_names)
    iterators = {}
    for name in exercise_names:
        # With no derivation to use it, `form` goes to the calculations, which reject any other.
        ignores_form = has_derivation and name in catalogue.CALCULATIONS
        exercise_form = DEFAULT_FORM if ignores_form else form
        iterators[name] = catalogue.iter_versions(name, first_seed, exercise_form, notation)
    return [[next(iterators[name]) for name in exercise_names] for _ in range(version_count)]


def _resolve_names(names: PathLike | Sequence[PathLike]) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [catalogue.resolve_exercise_name(str(names))]
    exercise_names = [catalogue.resolve_exercise_name(str(name)) for name in names]
    if not exercise_names:
        raise OlseduError("names must have at least one exercise, such as line-by-hand.")
    return exercise_names


def build_question_sheet(versions: Sequence[Version], title: str) -> Document:
    """Return a page for each exercise. Seeds are omitted, since a seed gives the solution."""
    pages = []
    for version_number, exercises in enumerate(versions, start=1):
        heading = f"{title}, version {version_number}" if len(versions) > 1 else title
        for exercise_number, exercise in enumerate(exercises, start=1):
            name_field = "Name:" if exercise_number == 1 else ""
            question = Document(_format_heading(exercise_number, exercise), exercise.question())
            pages.append(Document(heading, [name_field, question]))
    return Document("", _join_pages(pages))


def build_answer_key(versions: Sequence[Version], title: str) -> Document:
    """Return a table of answers for each exercise that has parts, then every worked solution."""
    answer_sections = [
        Document(_format_heading(exercise_number, variants[0]), _build_answer_tables(variants))
        for exercise_number, variants in enumerate(zip(*versions, strict=True), start=1)
        if variants[0].parts
    ]
    first_page = Document(f"{title}: answer key", answer_sections)
    solution_pages = _build_solution_pages(versions)
    if answer_sections:
        return Document("", _join_pages([first_page, *solution_pages]))
    return Document("", [first_page, *_join_pages(solution_pages)])  # it is only a heading


def _build_answer_tables(variants: Sequence[Exercise]) -> list[Block]:
    """Return a legend of the parts, and tables with a row for each variant of one exercise."""
    labels_by_letter = assign_letters(map(variants[0].format_part_label, variants[0].parts))
    legend = ", ".join(f"{letter} {label}" for letter, label in labels_by_letter.items())
    header = ["Version", *labels_by_letter]
    rows = [
        [str(version_number), *map(format_answer, exercise.answers.values())]
        for version_number, exercise in enumerate(variants, start=1)
    ]
    batches = batched(rows, MAX_ROWS_PER_TABLE, strict=False)
    return [legend, *(Grid(header, batch) for batch in batches)]


def _build_solution_pages(versions: Sequence[Version]) -> list[Document]:
    """Return a page for each version. A repeated derivation refers to its first occurrence."""
    pages = []
    first_version_numbers: dict[tuple[int, str], int] = {}
    for version_number, exercises in enumerate(versions, start=1):
        sections = []
        for exercise_number, exercise in enumerate(exercises, start=1):
            body: list[Block]
            if exercise.parts:
                body = [f"{exercise.name}, seed {exercise.seed}.", exercise.solution()]
            else:
                identity = (exercise_number, repr(exercise))
                first_number = first_version_numbers.setdefault(identity, version_number)
                if first_number < version_number:
                    body = [f"The same as in version {first_number}."]
                else:
                    body = [exercise.solution()]
            sections.append(Document(_format_heading(exercise_number, exercise), body))
        pages.append(Document(f"Version {version_number}, worked", sections))
    return pages


def _format_heading(exercise_number: int, exercise: Exercise) -> str:
    if exercise.title:
        return f"Exercise {exercise_number}. {exercise.title}"
    return f"Exercise {exercise_number}"


def _join_pages(pages: Sequence[Document]) -> list[Block]:
    blocks: list[Block] = []
    for page in pages:
        if blocks:
            blocks.append(PAGE_BREAK)
        blocks.append(page)
    return blocks
