"""A QTI 1.2 package for Canvas: a quiz for each version, and in it a question for each part."""

import io
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import sha256
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from olsedu.core.numerals import round_to_digits
from olsedu.core.text import escape_controls
from olsedu.export.quiz.markup import (
    create_element,
    format_part_question,
    get_display_name,
    render_html,
    render_prompt,
    serialize_xml,
)
from olsedu.practice.answers import compute_tolerance
from olsedu.practice.exercise import Exercise

QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST_NAMESPACE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
RESPONSE_ID = "response1"
FEEDBACK_ID = "general_fb"
SIGNIFICANT_DIGITS = 10


def export_canvas(versions: Sequence[Sequence[Exercise]], title: str) -> bytes:
    """Return a .zip with a quiz for each version: a random draw would mix parts across data."""
    quizzes = {}
    resources = []
    for version_number, exercises in enumerate(versions, start=1):
        quiz_title = escape_controls(title)
        if len(versions) > 1:
            quiz_title += f", version {version_number}"
        identifier = _compute_identifier(quiz_title, exercises)
        path = f"{identifier}/{identifier}.xml"
        quizzes[path] = _create_quiz(identifier, quiz_title, exercises)
        resources.append(_create_resource(identifier, path))
    manifest = _create_manifest(f"{identifier}_manifest", resources)
    return _create_archive({"imsmanifest.xml": manifest, **quizzes})


def _compute_identifier(title: str, exercises: Sequence[Exercise]) -> str:
    """Hash the content, because Canvas overwrites a quiz or question with the same identifier."""
    content = repr((title, list(exercises)))
    return "olsedu_" + sha256(content.encode()).hexdigest()[:16]


def _create_archive(roots_by_path: Mapping[str, Element]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, root in roots_by_path.items():
            # A ZipInfo has a fixed date, so the archive is reproducible.
            archive.writestr(ZipInfo(path), serialize_xml(root), ZIP_DEFLATED)
    return buffer.getvalue()


def _create_manifest(identifier: str, resources: list[Element]) -> Element:
    return create_element(
        "manifest",
        create_element(
            "metadata",
            create_element("schema", "IMS Content"),
            create_element("schemaversion", "1.1.3"),
        ),
        create_element("organizations"),
        create_element("resources", *resources),
        identifier=identifier,
        xmlns=MANIFEST_NAMESPACE,
    )


def _create_resource(identifier: str, path: str) -> Element:
    file = create_element("file", href=path)
    return create_element("resource", file, identifier=identifier, type="imsqti_xmlv1p2")


def _create_quiz(identifier: str, title: str, exercises: Sequence[Exercise]) -> Element:
    section = create_element("section", ident="root_section")
    for exercise_number, exercise in enumerate(exercises, start=1):
        section.extend(_iter_items(exercise, f"{identifier}_{exercise_number}"))
    assessment = create_element("assessment", section, ident=identifier, title=title)
    return create_element("questestinterop", assessment, xmlns=QTI_NAMESPACE)


def _iter_items(exercise: Exercise, identifier: str) -> Iterator[Element]:
    """Yield a numerical question for each part of `exercise`, or one essay if it has none."""
    solution = render_html(exercise.solution())
    if not exercise.parts:
        text = render_html(*exercise.question())
        yield _create_item(identifier, get_display_name(exercise), text, solution, expected=None)
        return
    prompt = render_prompt(exercise)
    for part, expected in exercise.answers.items():
        text = prompt + render_html(format_part_question(exercise, part) + ".")
        if part == exercise.parts[-1]:
            feedback = solution
        else:
            feedback = render_html(exercise.format_part_solution(part))
        title = f"{exercise.name}: {part}"
        yield _create_item(f"{identifier}_{part}", title, text, feedback, expected)


def _create_item(
    identifier: str, title: str, text: str, feedback: str, expected: Fraction | None
) -> Element:
    """Return a numerical question, or an essay if `expected` is None."""
    is_essay = expected is None
    input_field = create_element(
        "render_fib",
        create_element("response_label", ident="answer1"),
        fibtype="String" if is_essay else "Decimal",
    )
    response = create_element("response_str", input_field, ident=RESPONSE_ID, rcardinality="Single")
    feedback_body = create_element("flow_mat", _create_material(feedback))
    return create_element(
        "item",
        _create_item_metadata("essay_question" if is_essay else "numerical_question"),
        create_element("presentation", _create_material(text), response),
        _create_response_processing(expected),
        create_element("itemfeedback", feedback_body, ident=FEEDBACK_ID),
        ident=identifier,
        title=title,
    )


def _create_item_metadata(question_type: str) -> Element:
    fields = [
        create_element(
            "qtimetadatafield",
            create_element("fieldlabel", label),
            create_element("fieldentry", entry),
        )
        for label, entry in [("question_type", question_type), ("points_possible", "1")]
    ]
    return create_element("itemmetadata", create_element("qtimetadata", *fields))


def _create_material(html: str) -> Element:
    return create_element("material", create_element("mattext", html, texttype="text/html"))


def _create_response_processing(expected: Fraction | None) -> Element:
    """Return the rules that always show the feedback, and score an answer near `expected`.

    Canvas gives full marks to every range in these rules, so wrong values cannot have feedback.
    """
    score = create_element(
        "decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100"
    )
    show_feedback = create_element(
        "displayfeedback", feedbacktype="Response", linkrefid=FEEDBACK_ID
    )
    rules = [
        create_element("outcomes", score),
        _create_condition(create_element("other"), show_feedback, is_final=False),
    ]
    if expected is not None:
        set_score = create_element("setvar", "100", varname="SCORE", action="Set")
        rules.append(_create_condition(_create_range_test(expected), set_score, is_final=True))
    return create_element("resprocessing", *rules)


def _create_condition(test: Element, action: Element, is_final: bool) -> Element:
    condition = create_element("respcondition", create_element("conditionvar", test), action)
    condition.set("continue", "No" if is_final else "Yes")
    return condition


def _create_range_test(expected: Fraction) -> Element:
    """Return the test for `expected` up to rounding. An integer must be exact."""
    margin = Fraction(0) if expected.is_integer() else compute_tolerance(expected)
    in_range = create_element(
        "and",
        _create_comparison("vargte", expected - margin),
        _create_comparison("varlte", expected + margin),
    )
    return create_element("or", _create_comparison("varequal", expected), in_range)


def _create_comparison(tag: str, value: Fraction) -> Element:
    decimal = round_to_digits(value, SIGNIFICANT_DIGITS)
    return create_element(tag, f"{decimal:f}", respident=RESPONSE_ID)
