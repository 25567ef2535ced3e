"""The fast paths of the camera, against Manim's own."""

import numpy as np
import pytest
from manim import Camera, Circle

from olsedu.video.backend.camera import CachingCamera
from olsedu.video.backend.manim_config import configure_manim
from olsedu.video.backend.settings import VideoSettings
from olsedu.video.parts import Boxes, Dots, Label


@pytest.mark.parametrize("shape", [Boxes, Dots])
@pytest.mark.parametrize("n", [5, 300])
def test_a_batch_matches_manim_drawing_each_shape_separately(shape, n, tmp_path):
    centres = np.random.default_rng(0).uniform(-2, 2, (n, 2))
    geometry = np.stack([centres, centres + 0.7], axis=1) if shape is Boxes else centres
    with configure_manim(VideoSettings(640, 360, 15, "light"), tmp_path):
        caching_camera, manim_camera = CachingCamera(), Camera()
        caching_camera.capture_mobjects([shape(geometry, "fit", 0.2)])
        manim_camera.capture_mobjects([shape(item, "fit", 0.2) for item in geometry])
    actual, expected = (
        camera.pixel_array[..., 0].astype(int) for camera in (caching_camera, manim_camera)
    )
    assert expected.min() < 220
    assert np.abs(actual - expected)[expected < 255].mean() < 4
    assert np.abs(actual - expected).max() < 30


def test_redrawing_what_changed_gives_the_same_frame_as_drawing_everything(tmp_path):
    with configure_manim(VideoSettings(320, 180, 15, "dark"), tmp_path):
        box, dots, label = Boxes([0, 0, 2, 2], "fit", 0.5), Dots([(1, 1)]), Label("text", (1, 1))
        circle, mobjects, camera = Circle(), [box, dots, label], CachingCamera()
        changes = [
            lambda: None,
            lambda: dots.shift((-4, 1, 0)),
            lambda: label.set_opacity(0.4),
            lambda: box.set_z_index(9),
            lambda: mobjects.append(circle),
            lambda: mobjects.remove(circle),
            lambda: box.shift((20, 0, 0)),
            lambda: mobjects.remove(label),
        ]
        for change in changes:
            change()
            camera.draw_frame(mobjects)
            fresh_camera = CachingCamera()
            fresh_camera.capture_mobjects(mobjects)
            np.testing.assert_array_equal(camera.pixel_array, fresh_camera.pixel_array)
