"""Importing and configuring Manim, so that no manim.cfg affects a recording."""

import configparser
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
lazy from unittest.mock import patch

lazy import manim

from olsedu.core.errors import OlseduError
from olsedu.video.backend.settings import VideoSettings
from olsedu.video.theme import THEMES

FRAME_HEIGHT = 8.0  # in Manim's units


def is_manim_installed() -> bool:
    return find_spec("manim") is not None


def import_manim() -> None:
    """Import Manim, preventing it from reading any manim.cfg or configuring the root logger.

    Manim has no option for either. It reads its defaults with `read_file` and the optional files
    with `read`, and it does not configure a root logger that has a handler.
    """
    if not is_manim_installed():
        raise OlseduError(
            'Videos need Manim. In the olsedu checkout, run: pip install ".[video]"\n'
            "On Linux, first install a compiler, pkg-config and Pango's headers (libpango1.0-dev)."
        )
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        with patch.object(configparser.ConfigParser, "read", return_value=[]):
            import manim  # noqa: F401
    finally:
        logging.root.removeHandler(placeholder)


@contextmanager
def configure_manim(settings: VideoSettings, scratch_directory: Path) -> Iterator[None]:
    """Apply `settings` within the block. Manim's own files go in `scratch_directory`."""
    options = {
        "renderer": "cairo",
        "pixel_width": settings.width,
        "pixel_height": settings.height,
        "frame_rate": settings.frame_rate / settings.speed,  # per second of the storyboard
        "frame_height": FRAME_HEIGHT,
        "frame_width": FRAME_HEIGHT * settings.width / settings.height,
        "background_color": THEMES[settings.theme]["paper"],
        "background_opacity": 1.0,
        "media_dir": str(scratch_directory / "media"),
        "log_to_file": False,
        "progress_bar": "none",
    }
    log_level = manim.logger.level
    try:
        with manim.tempconfig({}):
            _restore_default_config()
            manim.config.update(options)
            yield
    finally:
        manim.logger.setLevel(log_level)  # which tempconfig does not restore


def _restore_default_config() -> None:
    """Undo any manim.cfg that was read when the user's program imported Manim itself."""
    defaults = configparser.ConfigParser()
    defaults.read(manim._config.utils.config_file_paths()[0])
    if defaults.items("CLI", raw=True) != manim._config.parser.items("CLI", raw=True):
        manim.config.update(manim._config.utils.ManimConfig().digest_parser(defaults))
