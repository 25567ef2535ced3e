"""Atomic file writes, and validation of an output path before the output is computed."""

import os
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
lazy import shutil
lazy from tempfile import TemporaryDirectory

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.core.types import PathLike


def validate_output_path(path: PathLike, suffixes: Collection[str], *inputs: PathLike) -> Path:
    """Return `path`, expanded, if it is writable, has one of `suffixes` and is not in `inputs`."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes:
        raise OlseduError(
            f"Cannot write {path}: its name must end in {format_list(suffixes, 'or')}."
        )
    if any(_is_same_file(path, input_path) for input_path in inputs):
        raise OlseduError(f"Cannot write {path}: it is also the input. Choose another name.")
    require_writable(path)
    return path


def _is_same_file(first: PathLike, second: PathLike) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def require_writable(path: Path) -> None:
    """Raise OlseduError unless `path` can be created or replaced."""
    parent = resolve_symlink(path).parent
    if not os.path.exists(path) and not os.path.isdir(parent):
        raise OlseduError(f"Cannot write {path}: there is no directory {parent}.")
    with translate_os_errors(f"Cannot write {path}"), suppress(FileNotFoundError):
        path.stat()  # fails on a symlink loop, or a name that is too long
    if path.is_dir():
        raise OlseduError(f"Cannot write {path}: it is a directory.")
    if path.exists() and not os.access(path, os.W_OK):  # a rename would ignore its permissions
        raise OlseduError(f"Cannot write {path}: it is read-only. Make it writable, or move it.")
    if not _is_special_file(path) and not os.access(parent, os.W_OK):
        raise OlseduError(f"Cannot write {path}: the directory {parent.absolute()} is read-only.")


def _is_special_file(path: Path) -> bool:
    return path.exists() and not path.is_file()


def resolve_symlink(path: Path) -> Path:
    """Return the file that a write to `path` changes, whether or not it exists yet."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


@contextmanager
def translate_os_errors(context: str) -> Iterator[None]:
    """Raise an OSError from the block as an OlseduError whose message starts with `context`."""
    try:
        yield
    except OSError as error:
        raise OlseduError(f"{context}: {error.strerror or error}.") from error


@contextmanager
def create_scratch_directory(parent: Path) -> Iterator[Path]:
    """Yield a hidden temporary directory inside `parent`, and delete it afterwards."""
    with (
        translate_os_errors(f"Cannot write in {parent.absolute()}"),
        TemporaryDirectory(dir=parent, prefix=".olsedu-", ignore_cleanup_errors=True) as name,
    ):
        yield Path(name)


@contextmanager
def create_output_directory(directory: Path) -> Iterator[None]:
    """Create `directory` if it is missing, and remove it again if the block raises."""
    directory = resolve_symlink(directory)
    missing = [path for path in (directory, *directory.parents) if not os.path.lexists(path)]
    try:
        with translate_os_errors(f"Cannot create the directory {directory}"):
            directory.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
        raise


def write_file(path: Path, content: str | bytes) -> Path:
    """Replace `path` with `content` atomically, keeping its mode and following a symlink."""
    write_files({path: content.encode() if isinstance(content, str) else content})
    return path


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file in `contents` as `write_file` does or, on an error, change none of them."""
    for path in contents:
        require_writable(path)
    # A pipe or a device is written in place: a rename would put a regular file there.
    special_paths = [path for path in contents if _is_special_file(path)]
    with ExitStack() as cleanup, ExitStack() as rollback:
        staged_files = {}
        for path, content in contents.items():
            if path not in special_paths:
                # Beside the symlink's target, since a rename cannot cross file systems.
                scratch = create_scratch_directory(resolve_symlink(path).parent)
                staged_files[path] = cleanup.enter_context(scratch) / "staged"
                with translate_os_errors(f"Cannot write {path}"):
                    _write_staged_file(staged_files[path], content, path)
        for path in special_paths:
            with translate_os_errors(f"Cannot write {path}"):
                path.write_bytes(contents[path])
        for index, (path, staged_file) in enumerate(staged_files.items(), start=1):
            with translate_os_errors(f"Cannot write {path}"):
                target = resolve_symlink(path)
                if index < len(staged_files):  # a later rename can still fail
                    _register_rollback(rollback, target, staged_file.with_name("backup"))
                staged_file.replace(target)
        rollback.pop_all()


def _write_staged_file(staged_file: Path, content: bytes, target: Path) -> None:
    staged_file.write_bytes(content)
    if target.exists():
        _copy_permissions(target, staged_file)


def _copy_permissions(source: Path, target: Path) -> None:
    """Copy the group, the owner and the mode, as far as the user and the file system may."""
    status = source.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    with suppress(PermissionError):  # FAT has no modes
        target.chmod(stat.S_IMODE(status.st_mode))


def _register_rollback(rollback: ExitStack, target: Path, backup: Path) -> None:
    """Arrange for `target` to return to its present state when `rollback` unwinds."""
    if target.exists():
        shutil.copy2(target, backup)
        _copy_permissions(target, backup)
        rollback.callback(backup.replace, target)
    else:
        rollback.callback(target.unlink, missing_ok=True)
