"""The latency of feedback (target 200 ms), and the time to write 200 versions (target 10 s).

python benchmarks/practice.py [NAME...]

Each worksheet is written by the command, in a new process, and includes its key.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import olsedu as ols
from olsedu.algebra.syntax.printer import to_text
from olsedu.core import content
from olsedu.practice.catalogue import CALCULATIONS

VERSION_COUNT = 200


def measure_milliseconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    repr(action(*arguments))  # rendering is part of the latency
    return 1000 * (time.process_time() - start)


def measure_feedback(name: str) -> list[float]:
    """Time unknown, mistaken and correct answers to a calculation, or a derivation's lines."""
    if name not in CALCULATIONS:
        exercise = ols.exercise(name)
        return [
            measure_milliseconds(exercise.submit, to_text(line.chain))
            for line in ols.derive(name).lines
        ]
    times = []
    for exercise in (ols.exercise(name, seed) for seed in range(10)):
        for part, expected in exercise.answers.items():
            answers = [
                "77.7",
                *(float(value) for _, value in exercise.wrong_values(part)),
                expected,
            ]
            times += [measure_milliseconds(exercise.submit, answer, part) for answer in answers]
    return times


def measure_worksheet(name: str, suffix: str) -> str:
    def get_child_cpu_time() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with TemporaryDirectory() as output_directory:
        command = [
            sys.executable,
            "-m",
            "olsedu",
            "worksheet",
            name,
            "--versions",
            str(VERSION_COUNT),
        ]
        command += ["-o", str(Path(output_directory, "sheet" + suffix))]
        wall_start, cpu_start = time.perf_counter(), get_child_cpu_time()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall_time = time.perf_counter() - wall_start
    cpu_time = get_child_cpu_time() - cpu_start
    return f"{suffix} {wall_time:4.1f} ({cpu_time:4.1f})"


if __name__ == "__main__":
    print("Feedback, in ms of processor time")
    for name in sys.argv[1:] or [*CALCULATIONS, *content.list_bundled_files("derivation")]:
        times = measure_feedback(name)
        print(f"  {name:22} median {median(times):5.1f}   worst {max(times):6.1f}", flush=True)
    print(f"{VERSION_COUNT} versions, in seconds on the clock (and of processor time)")
    for name in sys.argv[1:] or [*CALCULATIONS, "line"]:
        timings = (
            measure_worksheet(name, suffix) for suffix in (".pdf", ".tex", ".md", ".xml", ".zip")
        )
        print(f"  {name:22}", "   ".join(timings), flush=True)
