"""The layout and timing rules that every storyboard must keep, checked without drawing a frame."""

import numpy as np
from video.scene_inspection import find_visible

from olsedu.video.backend.manim_config import configure_manim
from olsedu.video.backend.recorder import Recorder
from olsedu.video.backend.settings import VideoSettings
from olsedu.video.layout import FRAME, MIN_FONT_SIZE
from olsedu.video.mobjects.shapes import Shape
from olsedu.video.mobjects.text import TextShape
from olsedu.video.mobjects.transitions import Fade
from olsedu.video.recording import FINAL_PAUSE_SECONDS, play_storyboard
from olsedu.video.stage import CAPTION_FADE_SECONDS, estimate_reading_time

MAX_SECONDS = 90
LONG_LABEL_FONT_SIZE = 0.2  # the minimum where labels have about 60 characters


def compute_bounds(shapes):
    """Return a row (left, bottom, right, top) for each shape."""
    columns = [(shape.points[:, 0], shape.points[:, 1]) for shape in shapes]
    return np.reshape([(x.min(), y.min(), x.max(), y.max()) for x, y in columns], (-1, 4))


def describe_shape(shape):
    return repr(shape.text) if isinstance(shape, TextShape) else type(shape).__name__


def find_clipped_shapes(shapes):
    bounds = compute_bounds(shapes)
    is_inside = (bounds[:, :2] >= FRAME[:2]).all(axis=1) & (bounds[:, 2:] <= FRAME[2:]).all(axis=1)
    return {f"{describe_shape(shapes[i])} leaves the frame" for i in np.flatnonzero(~is_inside)}


def find_overlaps(texts):
    bounds = compute_bounds(texts)
    starts_before_end = (bounds[:, None, :2] < bounds[None, :, 2:]).all(axis=2)
    pairs = np.argwhere(np.triu(starts_before_end & starts_before_end.T, 1))
    return {f"{texts[i].text!r} overlaps {texts[j].text!r}" for i, j in pairs}


def find_text_errors(stage):
    """Return a message for each text that leaves the frame or overlaps another."""
    texts = find_visible(stage, TextShape)
    return find_clipped_shapes(texts) | find_overlaps(texts)


class LayoutRecorder(Recorder):
    """Skips to the end of each animation, and collects `errors`, each with its first beat."""

    def __init__(self, min_font_size=MIN_FONT_SIZE):
        super().__init__()
        self.min_font_size, self.errors = min_font_size, {}
        self.caption, self.caption_labels = "", []
        self.still_seconds, self.max_still_seconds = 0, FINAL_PAUSE_SECONDS

    def start_beat(self, caption):
        super().start_beat(caption)
        self.caption = caption

    def play(self, scene, *animations, **options):
        super().play(scene, *animations, **options)
        if scene.is_current_animation_frozen_frame():
            self.check_frame(scene)
            self.add_still_time(scene.duration)
        elif self.changes_only_caption(scene):
            self.add_still_time(scene.duration)
        else:
            self.still_seconds, self.max_still_seconds = 0, FINAL_PAUSE_SECONDS
        self.caption_labels = scene.caption_labels

    def changes_only_caption(self, stage):
        labels = [*self.caption_labels, *stage.caption_labels]
        return all(
            isinstance(animation, Fade) and all(part in labels for part in animation.group)
            for animation in stage.animations
        )

    def add_still_time(self, seconds):
        self.still_seconds += seconds
        self.max_still_seconds = max(self.max_still_seconds, estimate_reading_time(self.caption))
        if self.still_seconds > self.max_still_seconds + CAPTION_FADE_SECONDS + 0.01:
            self.report_errors([f"the picture is still for too long at {self.caption!r}"])

    def check_frame(self, stage):
        shapes = find_visible(stage, Shape)
        texts = [shape for shape in shapes if isinstance(shape, TextShape)]
        self.report_errors(find_clipped_shapes(shapes) | find_overlaps(texts))
        for text in texts:
            if (size := text.measure_font_size()) < self.min_font_size - 0.005:
                self.report_errors([f"{text.text!r} has font size {size:.2f}"])

    def report_errors(self, messages):
        for message in messages:
            self.errors.setdefault(message, self.beat_count)

    def list_errors(self, max_seconds=MAX_SECONDS):
        errors = [f"beat {beat}: {message}" for message, beat in self.errors.items()]
        if self.time > max_seconds:
            errors.append(f"it lasts {self.time:.0f} s")
        return errors


def find_layout_errors(
    storyboard, scratch_directory, min_font_size=MIN_FONT_SIZE, max_seconds=MAX_SECONDS
):
    """Play `storyboard`, check the frame at each pause, and return a message for each error."""
    with configure_manim(VideoSettings(160, 90, 30, "light"), scratch_directory):
        recorder = LayoutRecorder(min_font_size)
        play_storyboard(storyboard, recorder)
    return recorder.list_errors(max_seconds)
