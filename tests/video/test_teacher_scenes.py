"""A teacher's scene with an image, a manim.cfg nearby, or characters that no font has."""

import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

import olsedu as ols
from olsedu.document.glyphs import MissingGlyphWarning

IMAGE_SCENE = """
import numpy as np
from manim import LEFT, RIGHT, ImageMobject

EXAMPLE = "mtcars", "mpg ~ wt"

def storyboard(stage, fit):
    image = ImageMobject(np.full((8, 8, 3), (255, 0, 0), np.uint8))
    image.scale_to_fit_height(2).move_to(4 * LEFT)
    stage.show(image, seconds=0.6)
    stage.play(image.animate.shift(8 * RIGHT), run_time=0.6)
"""
SHAPE_SCENE = """
from manim import Circle, Create, FullScreenRectangle
from olsedu.video.parts import Scatter

EXAMPLE = "mtcars", "mpg ~ wt"

def storyboard(stage, fit):
    data = Scatter(fit)
    stage.add(data.plot, data.dots, FullScreenRectangle(color="red").scale(0.9))
    stage.play(Create(Circle()))
"""
CUSTOM_CONFIG = """[CLI]
renderer = opengl
background_color = GREEN
frame_height = 3
quality = k
transparent = True
dry_run = True
upto_animation_number = 0
log_to_file = True
media_dir = clutter
verbosity = DEBUG
"""
INVALID_CONFIGS = ["no section header", "[CLI]\npixel_width = wide\n", "[CLI]\nplugins = absent\n"]
ANIMATE = "import olsedu; olsedu.animate('scene.py', path='scene.png', quality='low')"


def get_red_centre(pixels):
    """Return the mean column of the pure red pixels."""
    is_red = (pixels[..., 0] > 230) & (pixels[..., 1] < 30)
    assert is_red.sum() == pytest.approx(120**2, rel=0.05)
    return np.nonzero(is_red)[1].mean()


def test_an_image_fades_in_moves_and_stays(tmp_path):
    scene = tmp_path / "scene.py"
    scene.write_text(IMAGE_SCENE)
    still = ols.animate(scene, path=tmp_path / "a.png", quality="low")
    assert get_red_centre(np.asarray(Image.open(still))) == pytest.approx(667, abs=2)
    with av.open(ols.animate(scene, path=tmp_path / "a.mp4", quality="low")) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    greens = [frame[240, 187, 1] for frame in frames[:9]]
    assert greens[0] > 240 and 60 < greens[4] < 200
    centres = [get_red_centre(frame) for frame in frames[9:]]
    assert (centres[0], centres[-1]) == pytest.approx((187, 667), abs=3)
    assert 300 < centres[4] < 550


def test_an_image_renders_with_manims_own_camera():
    from manim import Camera, ImageMobject

    camera = Camera(pixel_width=854, pixel_height=480, frame_width=8 * 854 / 480, frame_height=8)
    image = ImageMobject(np.full((8, 8, 3), (255, 0, 0), np.uint8)).scale_to_fit_height(2)
    camera.capture_mobjects([image])
    assert get_red_centre(camera.pixel_array) == pytest.approx(427, abs=2)


def render_in_directory(directory, program=ANIMATE):
    (directory / "scene.py").write_text(SHAPE_SCENE)
    process = subprocess.run(
        [sys.executable, "-c", program], cwd=directory, capture_output=True, encoding="utf-8"
    )
    assert process.returncode == 0, process.stderr
    return process.stdout + process.stderr, (directory / "scene.png").read_bytes()


@pytest.fixture(scope="module")
def expected_still(tmp_path_factory):
    return render_in_directory(tmp_path_factory.mktemp("plain"))[1]


@pytest.mark.parametrize("config", [CUSTOM_CONFIG, *INVALID_CONFIGS])
def test_manim_cfg_is_ignored(tmp_path, monkeypatch, expected_still, config):
    user_directory = tmp_path / "home/.config/manim"
    user_directory.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for directory in (tmp_path, user_directory):
        (directory / "manim.cfg").write_text(config)
    assert render_in_directory(tmp_path) == ("", expected_still)
    assert {p.name for p in tmp_path.iterdir()} == {"home", "manim.cfg", "scene.png", "scene.py"}


def test_manim_cfg_that_was_already_read_is_undone_and_restored(tmp_path, expected_still):
    (tmp_path / "manim.cfg").write_text(CUSTOM_CONFIG)
    check = "assert manim.config.renderer.value == 'opengl' and manim.config.frame_height == 3"
    assert render_in_directory(tmp_path, f"import manim; {ANIMATE}; {check}")[1] == expected_still


def test_missing_glyphs_get_one_warning_in_each_video(tmp_path):
    x, y = "x\U00050001\U00050002", "y\U00050003"  # unassigned, and so in no font
    fit = ols.fit_line(x, y, {x: [1, 2, 3, 4], y: [2, 3, 5, 4]})
    for _ in range(2):
        with pytest.warns(MissingGlyphWarning, match="50001.*50002.*50003") as caught:
            ols.animate("squares", fit, tmp_path / "a.png", quality="low")
        assert len(caught) == 1
