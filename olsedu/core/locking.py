"""A lock between processes that read, change and rewrite one file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import filelock

from olsedu.core import files
from olsedu.core.errors import OlseduError

LOCK_TIMEOUT = 10  # seconds


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    """Hold an exclusive lock on `path`, or on its target if it is a symlink."""
    target = files.resolve_symlink(path)
    lock_path = target.with_name(f".{target.name}.lock")
    with files.translate_os_errors(f"Cannot write {path}"):
        try:
            held_lock = filelock.FileLock(lock_path).acquire(timeout=LOCK_TIMEOUT)
        except filelock.Timeout:
            raise OlseduError(
                f"Cannot write {path}: another process has held its lock for {LOCK_TIMEOUT} s."
            ) from None
    with held_lock:
        try:
            yield
        finally:
            # Safe while it is held: a waiter that locks an unlinked file tries again. On Windows
            # the unlink fails, and filelock removes the file.
            with suppress(OSError):
                lock_path.unlink()
