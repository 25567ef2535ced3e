"""Outputs whose names olsedu chooses. They replace only olsedu's own unedited files."""

import os
from collections.abc import Iterable
from pathlib import Path

from olsedu.core import files
from olsedu.core.checksums import add_checksum, has_valid_checksum
from olsedu.core.errors import OlseduError

MAX_OUTPUT_BYTES = 1 << 30  # a larger file is not read to look for a checksum


def is_protected(path: Path) -> bool:
    """Return whether `path` exists and is anything but an unedited output of olsedu."""
    if not os.path.exists(path):
        return False
    try:
        if not path.is_file() or path.stat().st_size > MAX_OUTPUT_BYTES:
            return True
        return not has_valid_checksum(path.read_bytes(), path.suffix)
    except OSError:
        return True


def require_replaceable(paths: Iterable[Path], force: bool) -> None:
    """Raise OlseduError if any of `paths` is not writable, or is protected and `force` is off."""
    protected_names = []
    for path in paths:
        files.require_writable(path)
        if not force and is_protected(path):
            protected_names.append(str(path))
    if protected_names:
        pronoun = "it" if len(protected_names) == 1 else "them"
        raise OlseduError(
            f"Refusing to replace {', '.join(protected_names)}: edited, or not written by this "
            f"version of olsedu. Nothing was changed. Move {pronoun}, choose another output, or "
            f"replace {pronoun} with --force (force=True in Python)."
        )


def publish_files(
    scratch_directory: Path, output_directory: Path, force: bool, named_path: Path | None = None
) -> None:
    """Write each file of `scratch_directory`, with a checksum, into `output_directory`.

    `named_path` is the path that the user specified, which is replaced even if it is protected.
    """
    contents = {
        output_directory / file.name: add_checksum(file.read_bytes(), file.suffix)
        for file in sorted(scratch_directory.iterdir())
        if file.is_file()
    }
    # Callers check before they start, but a file can be edited during a long render.
    require_replaceable((path for path in contents if path != named_path), force)
    files.write_files(contents)
