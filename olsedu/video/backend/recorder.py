"""The Manim renderer that passes each frame directly to the frame writers."""

from collections.abc import Callable, Iterable
from typing import Any, override

from manim import Mobject, Scene
from manim.renderer.cairo_renderer import CairoRenderer

from olsedu.video.backend.camera import CachingCamera
from olsedu.video.backend.writers import FrameWriter


class Recorder(CairoRenderer):
    """Records to `writer`, with none of Manim's caching or partial movie files.

    `create_beat_writer` takes a beat's number and returns an additional writer for that beat.
    Unless `writer` is animated, each animation skips to its last frame.
    """

    camera: CachingCamera

    def __init__(
        self,
        writer: FrameWriter | None = None,
        create_beat_writer: Callable[[int], FrameWriter] | None = None,
    ) -> None:
        is_animated = writer is not None and writer.is_animated
        super().__init__(camera_class=CachingCamera, skip_animations=not is_animated)
        self.writers = [] if writer is None else [writer]
        self.create_beat_writer = create_beat_writer
        self.beat_count = 0
        self.animated_seconds = 0.0  # excludes the pauses
        self.on_progress: Callable[[float], object] = lambda seconds: None

    def start_beat(self, caption: str) -> None:
        self.beat_count += 1
        if self.create_beat_writer:
            if self.beat_count > 1:
                self.writers.pop().close()
            self.writers.append(self.create_beat_writer(self.beat_count))
        for writer in self.writers:
            writer.start_caption(caption)

    @override
    def play(self, scene: Scene, *animations: Any, **options: Any) -> None:
        scene.compile_animation_data(*animations, **options)
        scene.begin_animations()
        if scene.is_current_animation_frozen_frame():
            self.capture_frame(scene, round(scene.duration * self.camera.frame_rate))
        else:
            scene.play_internal(skip_rendering=self.skip_animations)
            if self.skip_animations:
                self.time += scene.duration
            self.animated_seconds += scene.duration
        self.num_plays += 1

    @override
    def render(
        self, scene: Scene, time: float, moving_mobjects: Iterable[Mobject] | None = None
    ) -> None:
        self.capture_frame(scene, repeat_count=1)

    def capture_frame(self, scene: Scene, repeat_count: int) -> None:
        """Draw `scene` once, and write it for `repeat_count` frames."""
        if self.writers:
            self.camera.draw_frame([*scene.mobjects, *scene.foreground_mobjects])
        for writer in self.writers:
            writer.write_frame(self.camera.pixel_array, repeat_count)
        seconds = repeat_count / self.camera.frame_rate
        self.time += seconds
        self.on_progress(seconds)

    def close(self) -> None:
        while self.writers:
            self.writers.pop().close()
