"""The latency of feedback on a long script (target 200 ms), and the time for a class (target 30 s).

python benchmarks/grading.py

The class's scripts are those of the tests on one exercise, or its model solution with lines left
out. In each, about half the equations are scaled at random, so that they are not all repeated.
"""

import re
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import olsedu as ols

SCRIPT_COUNT = 200
SCRIPT_LINE_COUNT = 20
NAMES = ("line", "r-squared", "gauss-markov", "correlation")
SCRIPTS_PATH = Path(__file__).parents[1] / "tests/practice/scripts.txt"


def list_model_lines(name: str) -> list[str]:
    return [
        step.operands["line"] for step in ols.derive(name) if step.kind not in ("let", "suppose")
    ]


def load_scripts(name: str) -> list[list[str]]:
    blocks = SCRIPTS_PATH.read_text(encoding="utf-8").split("\n## ")
    return [block.splitlines()[1:] for block in blocks if block.startswith(f"{name}--none")]


def vary_line(line: str, generator: Random) -> str:
    """Return line as it is, or with the same meaning and another tree."""
    sides = line.split(" = ")
    if len(sides) != 2 or re.search(r"[∂<>≤≥]|d\w+/d|[A-Za-z]{2,} [A-Za-z]{2,}", line):
        return line
    factor = generator.randint(2, 99)
    return generator.choice([line, " = ".join(f"{factor} ({side})" for side in sides)])


def measure_feedback(name: str) -> list[float]:
    """Time each line of a script that wanders through others' lines before the model solution."""
    model = list_model_lines(name)
    others = [line for script in load_scripts(name) for line in script]
    exercise, times = ols.exercise(name), []
    for line in [*others[: max(0, SCRIPT_LINE_COUNT - len(model))], *model]:
        start = time.perf_counter()
        repr(exercise.submit(line))
        times.append(1000 * (time.perf_counter() - start))
    return times


def measure_class(name: str) -> tuple[float, int]:
    """Return the seconds that the command takes, and the number of lines that it marks."""
    generator, model, scripts = Random(name), list_model_lines(name), load_scripts(name)
    line_count = 0
    with TemporaryDirectory() as directory:
        paths = [Path(directory, f"{number}.txt") for number in range(SCRIPT_COUNT)]
        for path in paths:
            shortened = [line for line in model if generator.random() < 0.8]
            lines = generator.choice([shortened, generator.choice(scripts)])
            path.write_text(
                "\n".join(vary_line(line, generator) for line in lines), encoding="utf-8"
            )
            line_count += len(lines)
        command = [sys.executable, "-m", "olsedu", "check", name, *map(str, paths)]
        start = time.perf_counter()
        subprocess.run(
            [*command, "-o", f"{directory}/marks.csv"], check=True, stdout=subprocess.DEVNULL
        )
        return time.perf_counter() - start, line_count


if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        times = measure_feedback(name)
        seconds, line_count = measure_class(name)
        print(
            f"{name:14} feedback on {len(times)} lines: median {median(times):4.0f} ms, "
            f"worst {max(times):4.0f} ms   "
            f"{SCRIPT_COUNT} scripts, {line_count:,} lines: {seconds:4.1f} s",
            flush=True,
        )
