"""How long the checker, the derivations and their exercises take, in CPU time.

python benchmarks/algebra.py
"""

import statistics
import time
from pathlib import Path

import olsedu as ols
from olsedu.algebra.syntax.printer import to_text
from olsedu.core import content
from olsedu.practice.proof_forms import create_proof_exercise

LINES_PATH = Path(__file__).parents[1] / "tests" / "algebra" / "more_lines.tsv"
OVERSIZED_LINES = [
    "9^9^9^9 = 1",
    "(" * 400 + "1" + ")" * 400 + " = 1",
    "(x + y + z + a + b + c)^50 = (a + b + c + x + y + z)^50",
    "=".join(["(x + y + a + b + c)^12"] * 12),
    "(A + B)^50 = (B + A)^50",
    "sum_i sum_j sum_k (x_i + x_j + y_k)^50 >= 0",
    "R^2 < sigma epsilon_i - epsilon_i / x_j",
]


def measure_seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def print_timings(label, times, target):
    median, worst = statistics.median(times) * 1e3, max(times) * 1e3
    print(
        f"{label:28} {len(times):4}   median {median:5.0f} ms   worst {worst:5.0f} ms   ({target})"
    )


ols.check("n = n")  # imports are not counted
names = list(content.list_bundled_files("derivation"))
total = sum(measure_seconds(lambda name: ols.derive(name).verify(), name) for name in names)
print(f"{len(names)} derivations load and verify in {total:.1f} s (under 15 s)")

lines = [row.split("\t")[1] for row in LINES_PATH.read_text(encoding="utf-8").splitlines()[1:]]
print_timings(
    "check a line", [measure_seconds(ols.check, line) for line in lines], "typically under 100 ms"
)
print_timings(
    "reject an oversized line",
    [measure_seconds(ols.check, line) for line in OVERSIZED_LINES],
    "under 1,000 ms",
)

correct_times, changed_times = [], []
for exercise in map(create_proof_exercise, names):
    for line in (to_text(line.chain) for line in exercise.solution().lines):
        changed_times.append(measure_seconds(exercise.submit, line + " + 100"))
        correct_times.append(measure_seconds(exercise.submit, line))
print_timings("feedback on a correct line", correct_times, "under 200 ms")
print_timings("feedback on a changed line", changed_times, "under 200 ms")
