"""Scenes in the fit's notation, with its labels and units."""

import re

import pytest
from video.layout_check import find_text_errors
from video.scene_inspection import SCENES, choose_formula, find_visible, inspect_storyboard

import olsedu as ols
from olsedu.maths import to_typst
from olsedu.video.derivation import play_derivation
from olsedu.video.job import RenderJob
from olsedu.video.parts import DisplayNames, Formula, Label
from olsedu.video.scene_file import SceneFile

OWN_NOTATION = """
[symbols]
intercept = "λ_0"
slope = "λ_1"
intercept_trial = "w_0"
slope_trial = "w_1"
intercept_estimate = "w_hat_0"
slope_estimate = "w_hat_1"
coefficients = "λ"
coefficients_trial = "w"
coefficients_estimate = "w_hat"
error = "ω"
residual = "d"
total_squares = "SCT"
explained_squares = "SCM"
residual_squares = "SCE"
objective = "J"
standard_error = "ET"
"""
DEFAULT_SYMBOL = re.compile(r"[αβε]|alpha|beta|\b(S ?S ?R|T ?S ?S|E ?S ?S|S ?E|e)(?![A-Za-z])")
MARKUP_LABEL = 'SSR e β in $ #panic("x") *a* _b_ {c} `d` <i> @f \\u{41} // as reported in 2020 '


@pytest.fixture
def collect_frames(tmp_path):
    """Return a function that lists the texts in each pause of a storyboard, checking the layout."""

    def collect(storyboard):
        frames = []

        def inspect_frame(stage):
            assert not find_text_errors(stage)
            frames.append({text.text for text in find_visible(stage, (Label, Formula))})

        inspect_storyboard(storyboard, inspect_frame, tmp_path, 0)
        return frames

    return collect


def load_scene(scene, data, notation=None):
    formula = choose_formula(scene).format(y="mpg", x="wt", z="hp", g="factor(cyl)")
    fit = ols.lm(formula, data, notation=notation)
    return SceneFile(scene).load_storyboard(fit)


@pytest.mark.parametrize("scene", SCENES)
def test_no_default_symbol_remains_in_a_teachers_notation(scene, collect_frames, tmp_path):
    path = tmp_path / "course.toml"
    path.write_text(OWN_NOTATION, "utf-8")
    texts = set().union(*collect_frames(load_scene(scene, ols.dataset("mtcars"), path)))
    assert [text for text in texts if DEFAULT_SYMBOL.search(text)] == []


@pytest.mark.parametrize(
    ("scene", "notation", "trial", "fitted"),
    [
        ("squares", None, ["α", "β"], ["α̂", "β̂"]),
        ("squares", "kutner", ["β₀", "β₁", "Q"], ["b₀", "b₁", "SSE"]),
        ("bowl", "kutner", ["Q"], ["SSE"]),
        ("plane", "wooldridge", ["b₀", "b₁", "b₂"], ["β̂₀", "β̂₁", "β̂₂"]),
        ("groups", "kutner", ["Q"], ["SSE"]),
        ("projection", "kutner", ["Q"], ["SSE"]),
    ],
)
def test_trial_symbols_become_estimates(scene, notation, trial, fitted, collect_frames):
    frames = collect_frames(load_scene(scene, ols.dataset("mtcars"), notation))
    trial, fitted = set(map(to_typst, trial)), set(map(to_typst, fitted))
    assert any(trial <= frame and fitted.isdisjoint(frame) for frame in frames)
    assert fitted <= frames[-1]
    assert trial.isdisjoint(frames[-1])


@pytest.mark.parametrize("length", [20, 80, 256])
@pytest.mark.parametrize("scene", SCENES)
def test_labels_are_whole_and_fit_in_the_frame(scene, length, collect_frames):
    labels = {name: f"{name} {MARKUP_LABEL * 4}"[: length - 1] + "." for name in ("mpg", "wt")}
    labels |= {"hp": "W" * length, "cyl": "n_" * (length // 2)}
    data = ols.set_labels(ols.dataset("mtcars"), labels, units={"wt": "1,000 lb"})
    text = "\n".join(set().union(*collect_frames(load_scene(scene, data, "kutner"))))
    assert labels["mpg"] in text
    assert (labels["cyl"] if scene == "groups" else f"{labels['wt']} (1,000 lb)") in text


@pytest.mark.parametrize("text", [MARKUP_LABEL * 3, "W" * 256, "weekly_hours_" * 19])
def test_a_wrapped_label_draws_every_character_inside_its_box(text):
    label = Label(text.replace("f", "g"), room=4, max_height=1)  # "f" may form a ligature
    assert len(label.layout.glyphs) == len(text.replace(" ", ""))
    assert label.width <= 4
    assert label.height <= 1.05
    assert label.font_size > 0.1


def test_a_dummy_is_named_by_its_category_and_level(collect_frames):
    fit = ols.lm("body_mass_g ~ sex", ols.dataset("penguins"))
    assert "sex: male" in collect_frames(SceneFile("matrix").load_storyboard(fit))[0]


def test_only_the_backticks_of_a_formula_are_removed():
    data = ols.set_labels({"my x": [1, 2, 4], "y": [2, 3, 7]}, {"y": "`y` score"})
    names = DisplayNames(ols.lm("y ~ `my x`", data))
    assert (names.terms[1].title, names.response.title) == ("my x", "`y` score")


@pytest.mark.parametrize(("notation", "expected"), [(None, "b₁"), ("wooldridge", "β̂₁")])
def test_animate_keeps_a_correlations_labels_and_notation(
    notation, expected, collect_frames, monkeypatch, tmp_path
):
    frames = []
    monkeypatch.setattr(
        RenderJob, "render_storyboard", lambda job, load, _: frames.extend(collect_frames(load()))
    )
    data = ols.set_labels(ols.dataset("mtcars"), {"wt": "Weight"}, {"wt": "1,000 lb"})
    correlation = ols.correlation("wt", "mpg", data, notation="kutner")
    ols.animate("springs", correlation, tmp_path / "a.png", notation=notation)
    assert {"Weight (1,000 lb)", to_typst(expected)} <= frames[-1]


def test_a_derivation_video_follows_its_notation(collect_frames):
    derivation = ols.derive("line", notation="wooldridge")
    frames = collect_frames(lambda stage: play_derivation(stage, derivation))
    text = "\n".join(set().union(*frames))
    assert "α" not in text
    assert "alpha" not in text
