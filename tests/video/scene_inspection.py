"""Edge-case data for every scene, and inspection of a storyboard's frames without recording."""

from functools import cache

import numpy as np

import olsedu as ols
from olsedu.core import content
from olsedu.video.backend.manim_config import configure_manim
from olsedu.video.backend.recorder import Recorder
from olsedu.video.backend.settings import VideoSettings
from olsedu.video.recording import play_storyboard
from olsedu.video.render import unsuitable

SCENES = list(content.list_bundled_files("scene"))
CASES = ["five", "duplicates", "negative", "outlier", "perfect", "millions", "thousandths", "long"]
FORMULAS = [
    "{y} ~ {x}",
    "{y} ~ {x} + {z}",
    "{y} ~ {g}",
    "{y} ~ {x} + {g}",
    "{y} ~ {x} * {z}",
]


def create_fit(scene, case):
    """Return a fit that meets the requirements of `scene`, on the data of `case`."""
    return fit_case(choose_formula(scene), case)


@cache
def choose_formula(scene):
    """Return the first of FORMULAS that suits `scene` on ordinary data."""
    formulas = FORMULAS[1:] if scene == "matrix" else FORMULAS  # three columns fill more of it
    for formula in formulas:
        if not unsuitable(scene, fit_case(formula, "ordinary")):
            return formula
    raise AssertionError(f"None of FORMULAS suits {scene}")


def fit_case(formula, case):
    """Fit `formula`, a template like those of FORMULAS, to the data of `case`."""
    generator = np.random.default_rng(3)
    n = {"five": 5, "duplicates": 7190}.get(case, 40)
    x = generator.uniform(1, 9, n).round(1)
    z = (0.4 * x + generator.uniform(0, 6, n)).round(1)
    group = np.arange(n) % 3
    noise = generator.normal(0, 1.3, n).round(1)
    y = (3 + 0.8 * x + 0.5 * z + noise + group).round(2)
    levels = ["north", "south", "west"]
    names = {"x": "x", "z": "z", "y": "y", "g": "region"}
    if case == "duplicates":
        x, z, y = (np.clip(10 * np.rint(v), 0, 100) for v in (1.3 * x, z, 1.2 * y - 7 + 2 * noise))
    elif case == "negative":
        y = -y
    elif case == "outlier":
        y[7] = 140
    elif case == "perfect" and "{x}" not in formula:
        y = 2.0 + group
    elif case == "perfect":
        y = (2 + 0.5 * x + z if "{z}" in formula else 2 + 0.5 * x).round(2)
    elif case == "millions":
        x, z, y = (np.rint(v) for v in (x * 1_234_567, z * 3e6, y * 7_654_321))
    elif case == "negative outlier thousandths":
        y[7] = 140
        x, z, y = ((v / 1000).round(6) for v in (x, z, -y))
    elif case == "thousandths":
        x, z, y = ((v / 1000).round(6) for v in (x, z, y))
    elif case == "long":
        names = {
            "x": "average_weekly_hours_of_independent_study_in_first_term",
            "z": "Household income before tax (thousands of dollars, 2020)",
            "y": "WEIGHTED_MEAN_SCORE_ON_THE_FINAL_EXAMINATION_OUT_OF_TWENTY",
            "g": "highest_qualification_obtained_by_either_parent_or_guardian",
        }
        levels = ["Less than a high school credential", "Some college, no degree", "Postgraduate"]
    columns = {"x": x, "z": z, "y": y, "g": [levels[i] for i in group]}
    formula = formula.format(**{k: f"`{v}`" for k, v in names.items()})
    return ols.lm(formula, {names[key]: column for key, column in columns.items()})


class InspectingRecorder(Recorder):
    """Calls `inspect_frame(stage)` on every frame, and draws none."""

    def __init__(self, inspect_frame, is_animated):
        super().__init__()
        self.inspect_frame, self.skip_animations = inspect_frame, not is_animated

    def capture_frame(self, scene, repeat_count):
        self.inspect_frame(scene)
        super().capture_frame(scene, repeat_count)


def inspect_storyboard(storyboard, inspect_frame, scratch_directory, frame_rate):
    """Inspect `frame_rate` frames a second. If it is 0, inspect only the pauses."""
    with configure_manim(VideoSettings(160, 90, frame_rate or 30, "light"), scratch_directory):
        return play_storyboard(
            storyboard, InspectingRecorder(inspect_frame, is_animated=frame_rate > 0)
        )


def load_storyboard(scene, fit):
    storyboard = content.load_script("scene", scene)["storyboard"]
    return lambda stage: storyboard(stage, fit)


def find_visible(stage, mobject_class):
    members = [
        member
        for member in stage.get_mobject_family_members()
        if isinstance(member, mobject_class) and len(member.points)
    ]
    return [
        member
        for member in members
        if max(member.fill_rgbas[0, 3], member.stroke_rgbas[0, 3]) > 0.1 * member.full_opacity
    ]
