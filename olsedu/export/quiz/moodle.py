"""Moodle XML: a category for each exercise, and in it a question for each version."""

import re
from collections.abc import Sequence
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element

from olsedu.core.text import escape_controls
from olsedu.export.quiz.markup import (
    create_element,
    format_part_question,
    get_display_name,
    render_html,
    render_prompt,
    serialize_xml,
)
from olsedu.practice.answers import (
    FLOAT_TOLERANCE,
    list_accepted_roundings,
    list_imprecise_roundings,
)
from olsedu.practice.calculation import IMPRECISE_FEEDBACK
from olsedu.practice.exercise import Exercise


def export_moodle(versions: Sequence[Sequence[Exercise]], title: str) -> bytes:
    """Return a question bank from which a quiz can draw one version of each exercise at random."""
    elements = []
    for exercise_number, variants in enumerate(zip(*versions, strict=True), start=1):
        name = get_display_name(variants[0])
        elements.append(_create_category([escape_controls(title), f"{exercise_number}. {name}"]))
        # A derivation may have fewer distinct variants than there are versions.
        distinct_variants = {repr(exercise): exercise for exercise in variants}.values()
        for version_number, exercise in enumerate(distinct_variants, start=1):
            elements.append(_create_question(exercise, f"{name}, version {version_number}"))
    return serialize_xml(create_element("quiz", *elements))


def _create_category(path_segments: list[str]) -> Element:
    """Return the pseudo-question that sets the category of the questions after it."""
    escaped_segments = [segment.replace("/", "//") for segment in path_segments]
    path = "/".join(["$course$", *escaped_segments])
    return create_element("question", _create_text_field("category", path), type="category")


def _create_question(exercise: Exercise, name: str) -> Element:
    solution = render_html(exercise.solution())
    if exercise.parts:
        question_type = "cloze"
        text = _render_cloze_text(exercise)
        extra_fields = []
    else:
        question_type = "essay"
        text = render_html(*exercise.question())
        extra_fields = [
            create_element("responseformat", "plain"),
            _create_text_field("graderinfo", solution, format="html"),
        ]
    return create_element(
        "question",
        _create_text_field("name", name),
        _create_text_field("questiontext", text, format="html"),
        _create_text_field("generalfeedback", solution, format="html"),
        *extra_fields,
        type=question_type,
    )


def _create_text_field(tag: str, text: str, **attributes: str) -> Element:
    return create_element(tag, create_element("text", text), **attributes)


def _render_cloze_text(exercise: Exercise) -> str:
    paragraphs = [render_prompt(exercise)]
    for part in exercise.parts:
        question = escape(format_part_question(exercise, part))
        paragraphs.append(f"<p>{question}: {_format_cloze_field(exercise, part)}</p>")
    return "\n".join(paragraphs)


def _format_cloze_field(exercise: Exercise, part: str) -> str:
    """Return {1:NUMERICAL:=value:tolerance~%0%value:tolerance#feedback}.

    Moodle uses the first alternative that matches, so they are in the order in which `submit`
    tries them. Each rounding is an alternative: a range would also match the wrong digits that
    lie between them, which `submit` neither accepts nor diagnoses.
    """
    expected = exercise.answers[part]
    # A correct value has None as its feedback.
    feedback_by_value: dict[Decimal, str | None] = dict.fromkeys(list_accepted_roundings(expected))
    for mistake, wrong_value in exercise.wrong_values(part):
        mistake_feedback = escape_cloze_text(mistake.why)
        for value in list_accepted_roundings(wrong_value):
            feedback_by_value.setdefault(value, mistake_feedback)
    for value in list_imprecise_roundings(expected):
        feedback_by_value.setdefault(value, escape_cloze_text(IMPRECISE_FEEDBACK))

    alternatives = []
    for value, feedback in feedback_by_value.items():
        interval = f"{value:f}:{FLOAT_TOLERANCE:f}"
        alternatives.append(f"={interval}" if feedback is None else f"%0%{interval}#{feedback}")
    return "{1:NUMERICAL:" + "~".join(alternatives) + "}"


def escape_cloze_text(text: str) -> str:
    """Replace the cloze delimiters in `text` with HTML entities, which Moodle decodes."""
    return re.sub(r"[{}~#\\]", lambda match: f"&#{ord(match[0])};", escape(text, quote=False))
