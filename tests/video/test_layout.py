"""The regions, and the layout and timing of every scene on its example and on awkward data."""

import pytest
from video.layout_check import LONG_LABEL_FONT_SIZE, find_layout_errors
from video.scene_inspection import SCENES, create_fit, load_storyboard

from olsedu.video.layout import MIN_FONT_SIZE, Region
from olsedu.video.parts import Dots, Label
from olsedu.video.render import unsuitable
from olsedu.video.scene_file import SceneFile

# The last combines three kinds of awkward data, which saves time.
CASES = ["example", "five", "duplicates", "perfect", "long", "millions"]
CASES.append("negative outlier thousandths")


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("scene", SCENES)
def test_a_scene_keeps_the_layout_rules(scene, case, tmp_path):
    fit = SceneFile(scene).fit_example() if case == "example" else create_fit(scene, case)
    if unsuitable(scene, fit):
        assert case in {"perfect", "five"}
        return
    min_font_size = LONG_LABEL_FONT_SIZE if case == "long" else MIN_FONT_SIZE
    assert find_layout_errors(load_storyboard(scene, fit), tmp_path, min_font_size) == []


def test_each_kind_of_layout_error_is_detected(tmp_path):
    def break_rules(stage):
        stage.add(Label("one", (0, 0)), Label("two", (0.1, 0.1)), Label("lost", (7, 0)))
        stage.add(Label("tiny", (0, 2)).scale(0.5), Dots([(0, 4)]))
        stage.beat("Nothing moves.")
        stage.wait(100)

    assert set(find_layout_errors(break_rules, tmp_path)) == {
        "beat 1: 'one' overlaps 'two'",
        "beat 1: 'lost' leaves the frame",
        "beat 1: Dots leaves the frame",
        "beat 1: 'tiny' has font size 0.19",
        "beat 1: the picture is still for too long at 'Nothing moves.'",
        "it lasts 102 s",
    }


def test_a_beat_that_changes_only_the_caption_is_detected(tmp_path):
    def play_two_beats(stage):
        stage.beat("A dot appears in the middle of the frame.")
        stage.show(Dots([(0, 0)]))
        stage.beat("It stays where it is.")

    (error,) = find_layout_errors(play_two_beats, tmp_path)
    assert error == "beat 2: the picture is still for too long at 'It stays where it is.'"


def test_a_region_splits_in_proportion():
    region = Region(0, 0, 10, 4)
    assert region.split_columns(1, 2, gap=1) == [(0, 0, 3, 4), (4, 0, 10, 4)]
    assert region.split_rows(2, 1, gap=1) == [(0, 2, 10, 4), (0, 0, 10, 1)]
    assert region.crop_to_square() == (3, 0, 7, 4)
    assert region.locate_point(0.1, 1) == (1, 4)


def test_an_example_has_labels_and_may_select_rows(tmp_path):
    path = tmp_path / "scene.py"
    path.write_text('EXAMPLE = "mtcars", "mpg ~ wt", "am == 1"')
    fit = SceneFile(path).fit_example()
    assert fit.nobs == 13
    assert fit.labels.format_term_axis(1) == "Weight (1,000 lb)"
