"""The videos of derivations and of traces."""

import numpy as np
import pytest
from video.layout_check import find_layout_errors
from video.scene_inspection import find_visible, inspect_storyboard

import olsedu as ols
from olsedu.core import content
from olsedu.maths import parse_notation
from olsedu.video.line_sources import find_sources
from olsedu.video.mobjects.atoms import match_atoms, split_atoms
from olsedu.video.mobjects.tagged_matrix import TaggedMatrix
from olsedu.video.mobjects.text import TextShape
from olsedu.video.parts import Boxes, Formula, Lines, colour_of
from olsedu.video.render import load_steps_storyboard

DERIVATIONS = list(content.list_bundled_files("derivation"))
DATA = {"x": [1, 2, 3, 4], "y": [2, 3, 5, 4], "z": [1, 0, 0, 2]}


@pytest.fixture
def inspect_beats(tmp_path):
    """Return a function that lists `inspect_frame(stage)` at the end of each beat."""

    def inspect(steps, inspect_frame):
        results = {}

        def record_frame(stage):
            results[stage.recorder.beat_count] = inspect_frame(stage)

        inspect_storyboard(load_steps_storyboard(steps), record_frame, tmp_path, 0)
        return list(results.values())

    return inspect


def collect_texts(stage):
    return {text.text for text in find_visible(stage, TextShape)}


@pytest.mark.parametrize("name", DERIVATIONS)
def test_each_line_is_shown_with_its_reason_and_its_citations(name, inspect_beats, tmp_path):
    derivation = ols.derive(name)
    formulas = [step.work[0].typst for step in derivation]
    _, *beats, last_beat = inspect_beats(derivation, collect_texts)
    for step, texts in zip(derivation, beats, strict=True):
        cited = [formulas[number - 1] for number in step.operands["cited_lines"]]
        assert {step.title, step.work[0].typst, *cited} <= texts
    assert {formulas[line.number - 1] for line in derivation.lines if line.goal} <= last_beat
    storyboard, max_seconds = load_steps_storyboard(derivation), 10 + 5 * len(derivation)
    assert find_layout_errors(storyboard, tmp_path, max_seconds=max_seconds) == []


def test_the_first_normal_equation_comes_from_the_derivative_by_the_intercept():
    derivation = ols.derive("line")
    texts = [step.operands["line"] for step in derivation]
    line = derivation.lines[texts.index("Σ(yᵢ − α̂ − β̂ xᵢ) = 0")]
    sources = [texts[source.number - 1] for source in find_sources(line, derivation.lines)]
    assert [text.split(" = ")[0][-2:].strip("∂̂") for text in sources] == ["α", "α"]
    assert "−2 Σ" in sources[0]
    assert sources[1].endswith(" = 0")


def test_a_goal_is_boxed_and_stays_in_view(inspect_beats):
    def count_boxes(stage):
        return sum(line.color == colour_of("fit") for line in find_visible(stage, Lines))

    derivation = ols.derive("line")
    goal_counts = np.cumsum([bool(line.goal) for line in derivation.lines]).tolist()
    assert inspect_beats(derivation, count_boxes) == [0, *goal_counts, goal_counts[-1]]


def test_with_data_each_line_shows_its_numbers(inspect_beats, tmp_path):
    derivation = ols.derive("line", ols.dataset("mtcars"), x="wt", y="mpg")
    for step, texts in zip(derivation, inspect_beats(derivation, collect_texts)[1:], strict=False):
        assert step.work[1].typst in texts
    assert find_layout_errors(load_steps_storyboard(derivation), tmp_path) == []


def test_a_symbol_moves_with_its_accent_and_subscript():
    old, new = (
        split_atoms(Formula(parse_notation(text))) for text in ("yᵢ − α̂ − β̂₁x̄ = 0", "α̂ = yᵢ − β̂₁x̄")
    )
    origins = {index: match[1:] for index, match in match_atoms([old], new).items()}
    assert (len(old), len(new)) == (8, 6)
    assert origins[0] == (2, True)  # α̂ crosses the equals sign
    assert [origins[index] for index in (3, 4, 5)] == [(3, False), (4, False), (5, False)]


def test_a_row_operation_highlights_the_row_that_it_changes(inspect_beats):
    def list_highlighted_rows(stage):
        matrices = find_visible(stage, TaggedMatrix)
        centres = [boxes.get_center() for boxes in find_visible(stage, Boxes)]
        return [
            [
                i
                for i in range(len(matrix.cells))
                if any(np.allclose(matrix.measure_row(i).centre, c[:2]) for c in centres)
            ]
            for matrix in matrices
        ]

    trace = ols.lm("y ~ x + z", DATA).steps()
    beats = [rows for rows in inspect_beats(trace, list_highlighted_rows) if rows]
    operands = [step.operands for step in trace if step.kind.endswith("_row")]
    assert len(beats) == len(operands) > 5
    for (before, after), operation in zip(beats, operands, strict=True):
        assert after == [operation["row"]]
        assert set(before) == {operation["row"], operation.get("pivot_row", operation["row"])}


@pytest.mark.parametrize("figure", ["line", "matrix", "r_squared"])
def test_a_trace_shows_every_step_and_fits_in_the_frame(figure, inspect_beats, tmp_path):
    labels = {"wt": 'Weight of the car, #panic("x") as $ stated; by its maker, & so on'}
    data = ols.set_labels(ols.dataset("mtcars"), labels)
    trace = ols.lm("mpg ~ wt", data, notation="kutner").steps(figure)
    assert {step.title for step in trace} <= set().union(*inspect_beats(trace, collect_texts))
    assert find_layout_errors(load_steps_storyboard(trace), tmp_path) == []


def test_a_tall_matrix_is_abridged_to_stay_legible(tmp_path):
    cars = ols.dataset("mtcars")
    X, y = ols.Matrix({"one": [1] * 32, "wt": cars["wt"]}), ols.Matrix(cars["mpg"])
    storyboard = load_steps_storyboard(((X.T @ X).inv() @ (X.T @ y)).steps())
    assert find_layout_errors(storyboard, tmp_path) == []


def test_commands_write_videos_of_their_steps(cli, tmp_path):
    options = "--quality", "low", "--captions", "none", "--title", "Week 5"
    assert "beside it" in cli("derive", "mean", "-o", "d.png", "--beats", *options).stdout
    assert len(list(tmp_path.glob("d-*.png"))) == len(ols.derive("mean")) + 2
    assert "Wrote f.png" in cli("fit", "mtcars", "mpg ~ wt", "--steps", "-o", "f.png").stdout
    assert "add --steps" in cli("fit", "mtcars", "mpg ~ wt", "-o", "f.mp4").stderr
    assert "--speed cannot be used without a video" in cli("derive", "mean", "--speed", "2").stderr
