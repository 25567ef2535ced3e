"""Content that is laid out again at each beat, and slides from its old position to its new one."""

from collections.abc import Hashable, Mapping, Sequence

from manim import Animation

from olsedu.video.mobjects.morphing import Slide
from olsedu.video.mobjects.shapes import Shape
from olsedu.video.mobjects.transitions import Fade
from olsedu.video.stage import Stage

SLIDE_SECONDS = 0.8

type Content = Mapping[Hashable, Sequence[Shape]]


class Board:
    """`content` holds the shapes on `stage`. A key identifies an item from beat to beat."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.content: dict[Hashable, Sequence[Shape]] = {}

    def start_beat(self, caption: str, content: Content) -> None:
        """Start a beat in which `content` replaces everything on the board."""
        if self.stage.recorder.beat_count:
            self.stage.wait_for_caption()
            self.stage.start_beat(caption, *self._create_transitions(content))
        else:
            self.stage.start_beat(caption)
            self.stage.add(*(shape for shapes in content.values() for shape in shapes))
        self.content = dict(content)

    def add_shapes(self, key: Hashable, *shapes: Shape) -> None:
        """Record `shapes`, which are already on the stage, so that the next beat replaces them."""
        self.content[key] = [*self.content.get(key, ()), *shapes]

    def _create_transitions(self, content: Content) -> list[Animation]:
        slides: list[Animation] = []
        incoming: list[Shape] = []
        for key, shapes in content.items():
            old_shapes = self.content.get(key, ())
            if [len(old.points) for old in old_shapes] != [len(new.points) for new in shapes]:
                incoming += shapes
                continue
            self.stage.remove(*self.content.pop(key, ()))
            for old, new in zip(old_shapes, shapes, strict=True):
                slides.append(Slide(new, old.points).set_run_time(SLIDE_SECONDS))
        outgoing = [shape for shapes in self.content.values() for shape in shapes]
        return [
            Fade(*outgoing, out=True, seconds=SLIDE_SECONDS, interval=(0, 0.35)),
            Fade(*incoming, seconds=SLIDE_SECONDS, interval=(0.6, 1)),
            *slides,
        ]
