"""How long a Matrix takes, in CPU time: with its steps, beside sympy, and to refuse a large input.

python benchmarks/matrices.py
"""

import random
import statistics
import time
from contextlib import suppress
from fractions import Fraction

import sympy
from sympy.external.gmpy import GROUND_TYPES

import olsedu as ols

RUN_COUNT = 5
generator = random.Random(1)


def create_rows(size, create_entry):
    return [[create_entry() for _ in range(size)] for _ in range(size)]


def create_integer():
    return generator.randint(-9, 9)


def create_decimal():
    return Fraction(generator.randint(-999, 999), 100)


def measure_milliseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return (time.process_time() - start) * 1e3


def print_inverse_with_steps(rows):
    return repr(ols.Matrix(rows).inv().steps())


def refuse_inverse(data):
    with suppress(ols.OlseduError):
        ols.Matrix(data).inv()
        raise AssertionError("the matrix was not refused")


print_inverse_with_steps([[0, 1], [2, 3]])  # imports are not counted
sympy.Matrix([[0, 1], [2, 3]]).inv()
ENTRY_KINDS = {"integers": create_integer, "decimals": create_decimal}

for kind, create_entry in ENTRY_KINDS.items():
    inputs = [create_rows(10, create_entry) for _ in range(RUN_COUNT)]
    median = statistics.median(measure_milliseconds(print_inverse_with_steps, r) for r in inputs)
    print(f"10 × 10 {kind}: inverse with its steps printed {median:5.0f} ms   (under 100 ms)")

print(f"\nsympy {sympy.__version__}, with {GROUND_TYPES} integers; the ratio is olsedu / sympy")
for kind, create_entry in ENTRY_KINDS.items():
    for method in ("inv", "det", "rref"):
        ours, theirs = [], []
        for rows in (create_rows(30, create_entry) for _ in range(RUN_COUNT)):
            ours.append(measure_milliseconds(getattr(ols.Matrix(rows), method)))
            theirs.append(measure_milliseconds(getattr(sympy.Matrix(rows), method)))
        our_time, their_time = statistics.median(ours), statistics.median(theirs)
        print(
            f"30 × 30 {kind}: {method:4}   olsedu {our_time:5.0f} ms   "
            f"sympy {their_time:5.0f} ms   ratio {our_time / their_time:5.2f}"
        )

print()
OVERSIZED = {
    "an entry of 1e999999": [["1e999999"]],
    "2,000 × 2,000": [[1] * 2000] * 2000,
    "150 × 150 integers": create_rows(150, create_integer),
    "100 × 100 floats": create_rows(100, generator.random),
}
for label, data in OVERSIZED.items():
    print(f"refuse to invert {label:22} {measure_milliseconds(refuse_inverse, data):5.0f} ms")
