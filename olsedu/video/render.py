"""Rendering a scene, a derivation or a trace. A request is validated before Manim is loaded."""

import base64
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from olsedu.core import content, files
from olsedu.core.errors import OlseduError
from olsedu.core.types import PathLike
from olsedu.document.steps import Steps
from olsedu.notation.loading import NotationSource, load_notation
from olsedu.video.backend.settings import (
    DEFAULT_QUALITY,
    DEFAULT_THEME,
    VIDEO_SUFFIXES,
    Captions,
    resolve_settings,
)
from olsedu.video.job import RenderJob
from olsedu.video.requirements import find_unmet_requirement
from olsedu.video.scene_file import SceneFile
lazy from olsedu.algebra.derivation import Derivation
lazy from olsedu.api.correlation import Correlation
lazy from olsedu.api.fit import Fit
lazy from olsedu.regression.model import LinearModel
lazy from olsedu.video.derivation import play_derivation
lazy from olsedu.video.stage import Storyboard
lazy from olsedu.video.trace import play_trace

MAX_STEP_COUNT = 100
HTML_TEMPLATES = {
    ".mp4": '<video controls style="max-width: 100%" src="data:video/mp4;base64,{}"></video>',
    ".gif": '<img alt="An animated scene" src="data:image/gif;base64,{}">',
    ".png": '<img alt="A still of a scene" src="data:image/png;base64,{}">',
}


class MediaPath(Path):
    """A path whose file a notebook displays inline."""

    def _repr_html_(self) -> str | None:
        template = HTML_TEMPLATES.get(self.suffix.lower())
        if template is None or not self.is_file():
            return None
        return template.format(base64.b64encode(self.read_bytes()).decode())


def animate(
    scene: PathLike | Steps,
    fit: Fit | Correlation | PathLike | None = None,
    path: PathLike | None = None,
    quality: str = DEFAULT_QUALITY,
    theme: str = DEFAULT_THEME,
    beats: bool = False,
    progress: bool = True,
    *,
    captions: str = Captions.BURNED,
    speed: float = 1,
    title: str | None = None,
    force: bool = False,
    notation: NotationSource = None,
) -> Path:
    """Render a scene, a derivation or a trace as an .mp4, a .gif or a .png of its last frame.

    Parameters
    ----------
    scene : str, path or Steps
        A bundled scene's name, or a .py file. A derivation or a trace needs no `fit`, so its path
        may come second: animate(fit.steps(), "work.mp4").
    fit : Fit or Correlation, optional
        The default is the scene's example.
    path : str or path, optional
        The default is SCENE.mp4.
    quality : {"low", "medium", "high"}
    theme : {"light", "dark"}
    beats : bool
        Also write NAME-01, NAME-02 and so on, one file for each beat.
    progress : bool
        Show a progress bar.
    captions : {"burned", "track", "none"}
        Draw them in the picture, put them in the MP4's subtitle track, or omit them. Unless they
        are omitted, an MP4 also gets .srt and .vtt files.
    speed : float
        From 0.25 to 4. At 2, the video lasts half as long.
    title : str, optional
        Replaces the heading; "" removes it.
    force : bool
        Also replace a file other than `path` that was edited or is not olsedu's.
    notation : str or path, optional
        A textbook's symbols for a scene. The default is the fit's.
    """
    settings = resolve_settings(quality, theme, captions, speed, title)
    if isinstance(scene, Steps):
        if path is None and isinstance(fit, str | os.PathLike):
            fit, path = None, fit
        _validate_steps(scene, fit, notation)
        name, load_storyboard = "steps", partial(load_steps_storyboard, scene)
    else:
        scene_file = SceneFile(scene)
        scene_fit = _prepare_fit(scene_file, fit, notation)
        name, load_storyboard = scene_file.name, partial(scene_file.load_storyboard, scene_fit)
    is_path_explicit = path is not None
    if path is None:
        path = f"{name}.mp4"
    output_path = files.validate_output_path(path, VIDEO_SUFFIXES)
    if output_path.suffix.lower() == ".gif" and settings.captions is Captions.TRACK:
        raise OlseduError("A GIF has no subtitle track. Write an .mp4, or set captions to none.")
    job = RenderJob(output_path, is_path_explicit, settings, beats, force)
    job.render_storyboard(load_storyboard, progress)
    return MediaPath(output_path)


def unsuitable(scene: PathLike, fit: Fit | Correlation) -> str | None:
    """Return the reason why `scene` cannot show `fit` correctly, or None if it can."""
    scene_file, scene_fit = SceneFile(scene), _convert_to_fit(fit)
    if reason := find_unmet_requirement(scene_fit, scene_file.read_requirements()):
        return f"The {scene_file.name} scene cannot show {scene_fit.formula}: {reason}."
    return None


def list_suitable_scenes(fit: Fit | Correlation) -> list[str]:
    """Return the names of the bundled scenes that can show `fit`."""
    return [scene for scene in content.list_bundled_files("scene") if not unsuitable(scene, fit)]


def load_steps_storyboard(steps: Steps) -> Storyboard:
    """Return the storyboard of a derivation or a trace."""
    if isinstance(steps, Derivation):
        return partial(play_derivation, derivation=steps)
    return partial(play_trace, trace=steps)


def _validate_steps(steps: Steps, fit: object, notation: NotationSource) -> None:
    if fit is not None or notation is not None:
        raise OlseduError(
            "A derivation or a trace already has its data and its notation, so animate takes "
            'neither fit nor notation with it. For example: ols.animate(fit.steps(), "work.mp4")'
        )
    if not 0 < len(steps) <= MAX_STEP_COUNT:
        raise OlseduError(
            f"A video shows from 1 to {MAX_STEP_COUNT} steps; got {len(steps):,}. "
            "In Python, a slice such as steps[:20] selects some."
        )
    if isinstance(steps, Derivation):
        steps.verify()


def _prepare_fit(scene_file: SceneFile, result: object, notation: NotationSource) -> Fit:
    """Return the fit to draw; raise OlseduError if the scene cannot show it."""
    fit = scene_file.fit_example() if result is None else _convert_to_fit(result)
    if notation is not None:
        fit = _replace_notation(fit, notation)
    if reason := unsuitable(scene_file.path, fit):
        if scenes := list_suitable_scenes(fit):
            reason += f"\nScenes that suit this model: {', '.join(scenes)}."
        raise OlseduError(reason)
    return fit


def _convert_to_fit(result: object) -> Fit:
    if isinstance(result, Fit):
        return result
    if isinstance(result, Correlation):
        return Fit(LinearModel(result.model.design, is_closed_form=True))
    raise OlseduError(
        f"A scene needs a fit or a correlation, not a {type(result).__name__}. "
        'For example: ols.animate("squares", ols.lm("y ~ x", data), "squares.mp4")'
    )


def _replace_notation(fit: Fit, notation: NotationSource) -> Fit:
    design = fit.model.design
    design = replace(design, spec=replace(design.spec, notation=load_notation(notation)))
    return Fit(LinearModel(design, fit.model.robust_kind, fit.model.estimates.is_closed_form))
