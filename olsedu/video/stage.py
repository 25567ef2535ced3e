"""The Manim scene on which a storyboard plays."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, override

from manim import LEFT, RIGHT, Animation, Mobject, Scene, config

from olsedu.core.numerals import Number
from olsedu.maths import Math
from olsedu.video.backend.recorder import Recorder
from olsedu.video.layout import (
    CAPTION,
    CAPTION_FONT_SIZE,
    FORMULA_FONT_SIZE,
    HEADING,
    HEADING_FONT_SIZE,
    LEGEND,
    NOTE_FONT_SIZE,
    PANEL,
    locate_panel_row,
)
from olsedu.video.mobjects.shapes import Live
from olsedu.video.mobjects.text import Formula, Label, Readout
from olsedu.video.mobjects.transitions import Fade

type Storyboard = Callable[[Stage], None]

WORDS_PER_SECOND = 3.3  # the reading speed that captions allow for
MIN_PAUSE_SECONDS = 0.8  # after a beat's last animation
CAPTION_FADE_SECONDS = 0.5


class LegendSource(Protocol):
    def format_legend(self) -> str: ...


def estimate_reading_time(caption: str) -> float:
    """Return the seconds that a viewer needs to notice `caption` and read it."""
    return 0.8 + len(caption.split()) / WORDS_PER_SECOND


class Stage(Scene):
    """A Manim scene with a heading at the top, a caption at the bottom and a panel on the right.

    A storyboard is a sequence of beats. Each has one caption and the animations that follow it.
    """

    def __init__(
        self, recorder: Recorder, draws_captions: bool = True, title: str | None = None
    ) -> None:
        """`title` replaces the storyboard's heading."""
        super().__init__(renderer=recorder)
        self.recorder, self._draws_captions = recorder, draws_captions
        self._heading_labels: list[Label] = []
        self.caption_labels: list[Label] = []
        self._caption_end_time = 0.0  # when a viewer will have read the caption
        self._has_title = title is not None
        if title:
            self._set_heading(title, HEADING.width)

    @classmethod
    @override
    def validate_run_time(cls, run_time: float, *arguments: Any, **options: Any) -> float:
        """Lengthen a positive `run_time` to one frame, which Manim would do with a warning."""
        if run_time > 0:
            return max(run_time, 1 / config.frame_rate)
        return super().validate_run_time(run_time, *arguments, **options)

    @override
    def get_moving_and_static_mobjects(
        self, animations: Iterable[Animation]
    ) -> tuple[list[Mobject], list[Mobject]]:
        """Skip Manim's search for what moves: the camera finds what changed in each frame."""
        return [], []

    def claim(self, text: str, room: float = HEADING.width) -> None:
        """Set the heading to `text`, at most `room` wide."""
        if not self._has_title:
            self._set_heading(text, room)

    def _set_heading(self, text: str, room: float) -> None:
        position, size = HEADING.locate_point(0, 0.5), HEADING_FONT_SIZE
        label = Label(
            text, position, LEFT, size=size, room=room, bold=True, max_height=HEADING.height
        )
        self.remove(*self._heading_labels).add(label)
        self._heading_labels = [label]

    def beat(self, caption: str) -> None:
        """Wait until the previous caption can have been read, then start a beat with `caption`."""
        if self.recorder.beat_count:
            self.wait_for_caption()
        self.start_beat(caption)

    def start_beat(self, caption: str, *animations: Animation) -> None:
        """Start a beat immediately. `animations` play while the caption changes."""
        self.recorder.start_beat(caption)
        self._caption_end_time = self.time + estimate_reading_time(caption)
        old_labels, self.caption_labels = self.caption_labels, []
        if self._draws_captions:
            label = Label(caption, CAPTION.centre, size=CAPTION_FONT_SIZE, lines=2)
            self.caption_labels.append(label)
        if self.time or animations:
            self.swap(old_labels, self.caption_labels, *animations, seconds=CAPTION_FADE_SECONDS)
        else:  # no fade, since a slide shows the first frame until the video is played
            self.add(*self.caption_labels)

    def wait_for_caption(self, min_seconds: float = MIN_PAUSE_SECONDS) -> None:
        """Hold the frame until the caption can have been read, and for at least `min_seconds`."""
        self.update_mobjects(0)
        self.wait(max(min_seconds, self._caption_end_time - self.time), frozen_frame=True)

    def show(self, *parts: Mobject | Animation, seconds: float = 0.7) -> None:
        """Fade `parts` in. Any animations among them play at the same time."""
        self._fade_parts(parts, seconds, out=False)

    def hide(self, *parts: Mobject | Animation, seconds: float = 0.4) -> None:
        """Fade `parts` out. Any animations among them play at the same time."""
        self._fade_parts(parts, seconds, out=True)

    def _fade_parts(self, parts: Sequence[Mobject | Animation], seconds: float, out: bool) -> None:
        mobjects = [part for part in parts if not isinstance(part, Animation)]
        animations = [part for part in parts if isinstance(part, Animation)]
        self.play(Fade(*mobjects, out=out, seconds=seconds), *animations)

    def wipe(self) -> None:
        """Fade out everything but the heading and the caption."""
        retained = [*self._heading_labels, *self.caption_labels]
        parts = [part for root in self.mobjects for part in root.family_members_with_points()]
        self.hide(*(part for part in parts if part not in retained))

    def swap(
        self,
        old: Sequence[Mobject],
        new: Sequence[Mobject],
        *animations: Animation,
        seconds: float = 1,
    ) -> None:
        """Fade `old` out and then `new` in, while `animations` play."""
        seconds = max([seconds, *(animation.run_time for animation in animations)])
        self.play(
            Fade(*old, out=True, seconds=seconds, interval=(0, 0.45)),
            Fade(*new, seconds=seconds, interval=(0.45 if old else 0, 1)),
            *animations,
        )

    def legend(self, cloud: LegendSource) -> Label:
        """Return the legend of `cloud`, for the top right corner."""
        text, position = cloud.format_legend(), LEGEND.locate_point(1, 0.5)
        return Label(text, position, RIGHT, "faint", size=0.33, room=LEGEND.width, lines=2)

    def readout(
        self, row: float, name: str | Math, value: Live[Number], colour: str = "ink"
    ) -> Readout:
        """Return `name = value` for `row` of the panel, which runs from 0 at the top to 7."""
        return Readout(name, value, locate_panel_row(row), colour, room=PANEL.width)

    def formula(
        self, row: float, source: str | Math, *values: Number | str, colour: str = "ink"
    ) -> Formula:
        """Return Typst mathematics for `row` of the panel. Each {} takes one of `values`."""
        position = locate_panel_row(row)
        return Formula(
            source, position, LEFT, colour, size=FORMULA_FONT_SIZE, room=PANEL.width, values=values
        )

    def note(self, row: float, text: str, colour: str = "faint", lines: int = 1) -> Label:
        """Return `text` in a small font, in a box `lines` high that is centred on `row`."""
        position = locate_panel_row(row)
        return Label(
            text, position, LEFT, colour, size=NOTE_FONT_SIZE, room=PANEL.width, lines=lines
        )
