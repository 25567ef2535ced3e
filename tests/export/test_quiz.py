"""Quizzes for Moodle and Canvas."""

import math
import re
import shutil
from decimal import Decimal
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

import olsedu as ols
from olsedu.core import content
from olsedu.export.quiz.moodle import escape_cloze_text, export_moodle
from olsedu.practice.calculation import Calculation
from olsedu.practice.catalogue import CALCULATIONS

QTI_NAMESPACES = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
# A cloze field ends at its first }, ~ separates its alternatives, and feedback follows #.
CLOZE_FIELD_PATTERN = re.compile(r"\{1:NUMERICAL:(.*?)\}")
ALTERNATIVE_PATTERN = re.compile(r"(=|%0%)(-?\d+(?:\.\d+)?):(\d+(?:\.\d+)?)(?:#(.+))?")


def fit_displayed_data(page):
    """Fit a line to the data table in the HTML of `page`."""
    rows = BeautifulSoup(page, "html.parser").select("tbody tr")
    return ols.fit_line(
        *zip(*([int(cell.text) for cell in row.select("td")] for row in rows), strict=True)
    )


def write_moodle_quiz(tmp_path, names, *arguments, **options):
    (path,) = ols.worksheet(names, tmp_path / "q.xml", *arguments, **options)
    assert path.read_bytes().startswith(b"<?xml")
    return ElementTree.parse(path).getroot()


def parse_cloze_fields(question):
    fields = CLOZE_FIELD_PATTERN.findall(question.findtext("questiontext/text"))
    return [
        [ALTERNATIVE_PATTERN.fullmatch(alternative).groups() for alternative in field.split("~")]
        for field in fields
    ]


def grade_cloze_answer(field, answer):
    """Grade `answer` as Moodle does: by the first alternative within its tolerance."""
    for grade, value, tolerance, feedback in field:
        if abs(Fraction(answer) - Fraction(value)) <= Fraction(tolerance):
            return grade == "=", unescape(feedback or "")
    return False, ""


def test_moodle_holds_the_engines_answers(tmp_path):
    category, *questions = write_moodle_quiz(tmp_path, "line-by-hand", 4)
    assert category.findtext("category/text") == "$course$/Worksheet/1. line-by-hand"
    assert [question.get("type") for question in questions] == ["cloze"] * 4
    for question in questions:
        fit = fit_displayed_data(question.findtext("questiontext/text"))
        *_, slope, intercept = parse_cloze_fields(question)
        assert (
            grade_cloze_answer(slope, fit.slope)[0]
            and grade_cloze_answer(intercept, fit.intercept)[0]
        )
        assert not grade_cloze_answer(slope, fit.slope + 0.02)[0]
        assert "swapped" in grade_cloze_answer(slope, fit.intercept)[1]
        assert r"\beta" in question.findtext("generalfeedback/text")


@pytest.mark.parametrize("name", CALCULATIONS)
def test_moodle_gives_feedback_for_each_wrong_value(tmp_path, name):
    _, *questions = write_moodle_quiz(tmp_path, name, 5, 1)
    for seed, question in enumerate(questions, start=1):
        exercise = ols.exercise(name, seed)
        for part, field in zip(exercise.parts, parse_cloze_fields(question), strict=True):
            assert grade_cloze_answer(field, f"{float(exercise.answers[part]):.4g}") == (True, "")
            wrong_values = exercise.wrong_values(part)
            for mistake, value in wrong_values:
                is_correct, feedback = grade_cloze_answer(field, value)
                assert not is_correct
                assert feedback in [
                    other.why for other, _ in wrong_values if other.name == mistake.name
                ]


def list_probes(value):
    """Decimals at and around `value`, with 0 to 8 decimal places."""
    for decimal_places in (0, 1, 2, 3, 4, 8):
        lower = math.floor(value * 10**decimal_places)
        for digits in range(lower - 1, lower + 3):
            yield f"{Decimal(digits).scaleb(-decimal_places).normalize():f}"
    yield f"{float(value):.12f}"


def check_moodle_against_practice(name, seed):
    exercise = ols.exercise(name, seed)
    question = ElementTree.fromstring(export_moodle([[exercise]], "Quiz"))[-1]
    for part, field in zip(exercise.parts, parse_cloze_fields(question), strict=True):
        field = [(grade, Fraction(key), Fraction(error), text) for grade, key, error, text in field]
        values = {exercise.answers[part], *(value for _, value in exercise.wrong_values(part))}
        for answer in {probe for value in values for probe in list_probes(value)}:
            fresh = Calculation(name, seed, CALCULATIONS[name], exercise.given)
            verdict = fresh.submit(answer, part)
            expected = bool(verdict), verdict.message if verdict.mistake else ""
            assert grade_cloze_answer(field, Fraction(answer)) == expected, (seed, part, answer)


@pytest.mark.parametrize("name", CALCULATIONS)
def test_moodle_gives_the_verdict_and_feedback_of_practice(name):
    check_moodle_against_practice(name, seed=0)


def test_cloze_punctuation_stays_text():
    escaped = escape_cloze_text(text := r"a}b~c<d\e&")
    assert not set(escaped) & set("}~<\\")
    assert unescape(escaped) == text


def write_canvas_quizzes(tmp_path, names, *arguments, **options):
    (path,) = ols.worksheet(names, tmp_path / "q.zip", *arguments, **options)
    with ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        resources = manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        return [ElementTree.fromstring(archive.read(file.get("href"))) for file in resources]


def test_canvas_holds_the_engines_answers(tmp_path):
    quizzes = write_canvas_quizzes(tmp_path, "line-by-hand", 3)
    items = [item for root in quizzes for item in root.iterfind(".//item", QTI_NAMESPACES)]
    assert (len(quizzes), len({item.get("ident") for item in items})) == (3, 18)
    for item in items:
        assert item.findtext(".//fieldentry", namespaces=QTI_NAMESPACES) == "numerical_question"
        assert (
            len(item.findall(".//vargte", QTI_NAMESPACES)) == 1
        )  # Canvas would reward any other range
        assert item.find(".//displayfeedback", QTI_NAMESPACES).get("linkrefid") == item[-1].get(
            "ident"
        )
        fit = fit_displayed_data(item.findtext("presentation//mattext", namespaces=QTI_NAMESPACES))
        sums, (alpha, beta) = fit.model.estimates.get_pair_sums(), fit.exact.values()
        part = item.get("title").split()[-1]
        expected = {"slope": beta, "intercept": alpha}.get(part, getattr(sums, part, None))
        low, exact, high = (
            Fraction(item.findtext(f".//{tag}", namespaces=QTI_NAMESPACES))
            for tag in ("vargte", "varequal", "varlte")
        )
        assert low <= exact == expected <= high <= low + Fraction(1, 10)


def test_a_derivation_is_an_essay(tmp_path):
    derivation_path = shutil.copy(content.locate_file("derivation", "mean"), tmp_path / "a&<b>.py")
    _, essay = write_moodle_quiz(tmp_path, derivation_path, 3)
    assert essay.get("type") == "essay" and r"\sum" in essay.findtext("graderinfo/text")
    (root,) = write_canvas_quizzes(tmp_path, derivation_path)
    assert root.findtext(".//fieldentry", namespaces=QTI_NAMESPACES) == "essay_question"


def test_a_title_stays_text(tmp_path):
    title = 'A/B & <i>"1"</i> #x $y$ \x00'
    expected = title.replace("\x00", r"\x00")
    assert write_canvas_quizzes(tmp_path, "dummies", title=title)[0][0].get("title") == expected
    assert "A//B" in write_moodle_quiz(tmp_path, "dummies", title=title).findtext(
        ".//category/text"
    )
