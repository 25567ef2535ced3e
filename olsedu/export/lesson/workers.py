"""Rendering a lesson's videos in parallel, each in its own process.

The workers are plain subprocesses, so the calling program needs no `if __name__ == "__main__"`.
A worker reads its pickled job from stdin, and prints its missing glyphs as a line of JSON.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from olsedu.core.errors import OlseduError
from olsedu.export.lesson.blocks import VideoBlock
from olsedu.video.backend.subtitles import SUBTITLE_SUFFIXES
from olsedu.video.missing_glyphs import collect_missing_glyphs, report_missing_glyphs
from olsedu.video.render import animate

RENDERED_SUFFIXES = (".mp4", ".png")  # each video, and its still
IO_ERROR_STATUS = 74  # a worker's exit status after an OSError, as in sysexits.h


def list_video_files(videos: Sequence[VideoBlock], directory: Path) -> list[Path]:
    """Return every path that rendering `videos` into `directory` writes."""
    suffixes = (*RENDERED_SUFFIXES, *SUBTITLE_SUFFIXES)
    return [directory / f"{video.scene}{suffix}" for video in videos for suffix in suffixes]


@contextmanager
def render_videos(
    videos: Sequence[VideoBlock], directory: Path, quality: str, show_progress: bool
) -> Iterator[Callable[[VideoBlock], Path | None]]:
    """Start rendering `videos`, and yield a function that waits for one and returns its path.

    That function returns None for a video that is not in `videos`. Leaving the block kills any
    running workers, and gives one warning for the glyphs that the videos lack.
    """
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    progress = Progress(
        *columns, console=Console(stderr=True), disable=not (show_progress and videos)
    )
    workers = WorkerGroup(directory, quality, progress)
    with progress, ThreadPoolExecutor(os.cpu_count()) as executor:
        futures = {video.scene: executor.submit(workers.render_video, video) for video in videos}

        def wait_for_video(video: VideoBlock) -> Path | None:
            return futures[video.scene].result() if video.scene in futures else None

        try:
            yield wait_for_video
        finally:
            workers.kill_processes()
    report_missing_glyphs(workers.missing_characters)


class WorkerGroup:
    """The worker processes of one lesson. Its methods may be called from several threads."""

    def __init__(self, directory: Path, quality: str, progress: Progress) -> None:
        self.directory, self.quality, self.progress = directory, quality, progress
        self.missing_characters: set[str] = set()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._is_stopped = False
        self._lock = threading.Lock()

    def render_video(self, video: VideoBlock) -> Path | None:
        """Run a worker for `video` and return its path, or None if `kill_processes` came first."""
        task = self.progress.add_task(f"Rendering {video.scene}", total=None)
        with self._lock:
            if self._is_stopped:
                return None
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
            self._processes.append(process)
        path = self.directory / f"{video.scene}.mp4"
        stdout, stderr = process.communicate(pickle.dumps((video, path, self.quality)))
        if process.returncode:
            raise _create_worker_error(video, process.returncode, stderr)
        with self._lock:
            self.missing_characters.update(json.loads(_get_last_line(stdout)))
        self.progress.update(task, description=f"Rendered {video.scene}", total=1, completed=1)
        return path

    def kill_processes(self) -> None:
        """Kill the running workers, and start no more."""
        with self._lock:
            self._is_stopped = True
            for process in self._processes:
                process.kill()


def _create_worker_error(
    video: VideoBlock, exit_status: int, stderr: bytes
) -> OSError | OlseduError:
    cause = _get_last_line(stderr)
    if exit_status == IO_ERROR_STATUS:
        return OSError(cause)
    cause = cause or f"its process ended with status {exit_status}."
    return OlseduError(f"The {video.scene} video failed: {cause} Try --no-video.")


def _get_last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def run_worker() -> None:
    """Render the video that stdin describes, and its still."""
    video, path, quality = pickle.load(sys.stdin.buffer)
    try:
        with collect_missing_glyphs() as missing_characters:
            for suffix in RENDERED_SUFFIXES:
                animate(video.scene, video.fit, path.with_suffix(suffix), quality, progress=False)
    except OlseduError as error:
        if isinstance(error.__cause__, OSError):
            # Only the reason: the parent names the user's directory, not this scratch one.
            print(error.__cause__.strerror or error.__cause__, file=sys.stderr)
            sys.exit(IO_ERROR_STATUS)
        sys.exit(str(error))
    print(json.dumps(sorted(missing_characters)))


if __name__ == "__main__":
    run_worker()
