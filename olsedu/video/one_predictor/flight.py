"""Moving a number from the picture to its position in the panel."""

import numpy as np
from manim import Mobject
from numpy.typing import ArrayLike

from olsedu.video.layout import BODY, MAIN
from olsedu.video.mobjects.transitions import Dial
lazy from olsedu.video.stage import Stage


def fly_from(stage: Stage, start: ArrayLike, part: Mobject, seconds: float = 1.2) -> None:
    """Fade `part` in at the frame position `start`, and move it to where it was created."""
    end = part.get_center()[:2]
    half_size = np.array([part.width, part.height]) / 2
    # It starts just above `start`, and clear of the axes' ticks.
    start_position = np.asarray(start) + np.array([0, part.height])
    position = Dial(np.clip(start_position, MAIN[:2] + half_size, BODY[2:] - half_size))

    def move_part(mobject: Mobject) -> None:
        mobject.move_to(np.append(position(), 0))

    part.add_updater(move_part, call_updater=True)
    stage.show(part, seconds=0.4)
    stage.play(position.to(end, seconds))
    move_part(part)
    part.remove_updater(move_part)
