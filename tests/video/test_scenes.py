"""What is on the screen: its geometry, its numbers and its text."""

import numpy as np
import pytest
from video.scene_inspection import (
    create_fit,
    find_visible,
    inspect_storyboard,
    load_storyboard,
)

import olsedu as ols
from olsedu.video.parts import (
    Figure,
    Lines,
    Plot,
    Scatter,
)


@pytest.fixture
def play_scene(tmp_path):
    """Return a function that plays a scene and returns the stage at its last frame."""
    return lambda scene, fit: inspect_storyboard(
        load_storyboard(scene, fit), lambda stage: None, tmp_path, 0
    )


def list_figures(stage):
    return [figure.text for figure in find_visible(stage, Figure)]


@pytest.mark.parametrize("scene", ["squares", "bowl", "springs", "r-squared"])
@pytest.mark.parametrize("case", ["negative", "outlier", "millions"])
def test_the_line_ends_on_the_fit(scene, case, play_scene):
    fit = create_fit(scene, case)
    stage = play_scene(scene, fit)
    (plot,) = (mobject for mobject in stage.mobjects if isinstance(mobject, Plot))
    (line,) = (mobject for mobject in find_visible(stage, Lines) if mobject.stroke_width == 5.5)
    (x0, y0), (x1, y1) = line.points[[0, -1], :2]
    x, y = plot.at(fit.X[:, 1], fit.fitted).T
    np.testing.assert_allclose(y0 + (x - x0) * (y1 - y0) / (x1 - x0), y, atol=1e-9)


def test_with_no_intercept_the_line_always_passes_through_the_origin():
    scatter = Scatter(ols.lm("y ~ 0 + x", {"x": [1, 2, 3, 4], "y": [5, 6, 5, 7]}))
    assert scatter.beta() == 2
    scatter.put(*scatter.guess(0.2, -0.3))
    assert scatter.beta() < 2
    assert scatter.predict(0) == 0


SMALL_DATA = {"x": [1, 2, 3, 4], "y": [2, 3, 5, 4], "z": [1, 0, 0, 2], "g": list("aabb")}


@pytest.mark.parametrize(
    ("scene", "formula", "expected"),
    [
        ("squares", "y ~ x", ["= 1.5", "= 0.8", "= 1.8", "= 1.8", "= 1.8", "= 3.6"]),
        ("mean", "y ~ x", ["= 3.5", "= 5"]),
        ("bowl", "y ~ x", ["= 3.5", "= 0.8", "= 1.8"]),
        ("springs", "y ~ x", ["= 1.8", "= 0", "= 0", "= 1.5", "= 0.8"]),
        ("zscores", "y ~ x", ["= 2.4", "= 0", "= 2.4", "= 0.8"]),
        ("r-squared", "y ~ x", ["= 5", "= 1.8", "= 3.2", "= 0.64"]),
        ("projection", "y ~ x", ["= 1.8", "= 0.8"]),
        ("matrix", "y ~ x", ["1.5", "−0.5", "−0.5", "0.2", "14", "39", "1.5", "0.8"]),
        ("groups", "y ~ g", ["= 1", "= −2", "= 4.5", "2.5", "4.5"]),
    ],
)
def test_the_final_numbers_match_a_manual_calculation(scene, formula, expected, play_scene):
    displayed = list_figures(play_scene(scene, ols.lm(formula, SMALL_DATA)))
    assert sorted(text.replace("≈", "=") for text in displayed) == sorted(expected)
