"""The speed of reading CSV files, in processor time.

python benchmarks/reading.py [ROWS] [KIND...]

The first table compares ols.read with pandas.read_csv, each in a new process with its imports.
The second compares olsedu's tokeniser and float parser with the libraries that could replace them.
"""

import csv
import io
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow.csv

from olsedu.core.types import Array
from olsedu.readers.text.numerals import parse_simple_numerals
from olsedu.readers.text.sheet import Sheet, iterate_blocks

REPEAT_COUNT = 3
TIMED_SOURCE = """
import sys, time
import numpy
start = time.process_time()
{}
print(time.process_time() - start)
"""
READERS = {
    "olsedu": "import olsedu; olsedu.read(sys.argv[1])",
    "pandas": "import pandas; pandas.read_csv(sys.argv[1], **{options})",
}


def create_floats(row_count: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).normal(size=(row_count, 11))).add_prefix("x")


def create_survey(row_count: int) -> pd.DataFrame:
    """Return integer answers with some missing, an amount, and two categories."""
    random = np.random.default_rng(0)
    answers = pd.DataFrame(random.integers(0, 101, (row_count, 12))).add_prefix("q").astype("Int64")
    return answers.mask(random.random(answers.shape) < 0.05).assign(
        income=random.lognormal(10, 1, row_count).round(2),
        state=random.choice(["Ohio", "New Hampshire", "Texas", "District of Columbia"], row_count),
        education=random.choice(["High school", "Some college", "Bachelor's degree"], row_count),
    )


EUROPEAN = {"sep": ";", "decimal": ","}
# For each kind of file: its generator, then the arguments of to_csv and of read_csv.
KINDS = {
    "full-floats": (create_floats, {}, {}),
    "four-decimals": (create_floats, {"float_format": "%.4f"}, {}),
    "exponents": (create_floats, {"float_format": "%.18e"}, {}),
    "decimal-commas": (create_floats, {"float_format": "%.4f", **EUROPEAN}, EUROPEAN),
    "integers": (lambda row_count: (create_floats(row_count).abs() * 30).astype(int), {}, {}),
    "survey": (create_survey, {"na_rep": "NA"}, {}),
    "survey-quoted": (
        create_survey,
        {"quoting": csv.QUOTE_NONNUMERIC, "lineterminator": "\r\n"},
        {},
    ),
    "survey-with-ids": (
        lambda row_count: create_survey(row_count).assign(
            id="P" + pd.RangeIndex(row_count).astype(str)
        ),
        {},
        {},
    ),
}
NUMERIC_KINDS = ("full-floats", "four-decimals", "exponents", "integers")


def tokenize_with_csv(text: bytes) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text.decode())))


def convert_with_olsedu(sheet: Sheet) -> Array:
    """Convert every cell. float() takes those that the bulk parser leaves, as in ols.read."""
    rows = np.arange(1, len(sheet.widths))
    values = np.empty((sheet.widths[0], len(rows)))
    for block in iterate_blocks(len(rows)):
        for j, column in enumerate(values):
            starts, lengths = sheet.get_cell_spans(rows[block], j)
            numbers, is_simple = parse_simple_numerals(sheet, starts, lengths, ".")
            for i in np.flatnonzero(~is_simple):
                numbers[i] = float(sheet.text[starts[i] : starts[i] + lengths[i]])
            column[block] = numbers
    return values.T


def convert_with_cast(sheet: Sheet) -> Array:
    """Convert every cell by numpy's cast from bytes to float."""
    rows = np.arange(1, len(sheet.widths))
    values = np.empty((sheet.widths[0], len(rows)))
    for block in iterate_blocks(len(rows)):
        for j, column in enumerate(values):
            starts, lengths = sheet.get_cell_spans(rows[block], j)
            width = int(lengths.max())
            characters = sheet.get_characters(starts, width)
            characters *= np.tri(width + 1, width, -1, np.uint8).take(lengths, axis=0)
            column[block] = characters.view(f"S{width}").ravel().astype(float)
    return values.T


def read_with_pyarrow(text: bytes) -> object:
    return pyarrow.csv.read_csv(io.BytesIO(text), pyarrow.csv.ReadOptions(use_threads=False))


def print_comparison(task: str, functions: dict[str, Callable[[], object]]) -> None:
    """Time functions, interleaved, and print each minimum as a multiple of the first's."""
    seconds = dict.fromkeys(functions, np.inf)
    for _ in range(REPEAT_COUNT):
        for name, function in functions.items():
            start = time.process_time()
            function()
            seconds[name] = min(seconds[name], time.process_time() - start)
    baseline = seconds.pop("olsedu")
    ratios = "   ".join(f"{name} {value / baseline:.1f}×" for name, value in seconds.items())
    print(f"  {task:10} olsedu {baseline:5.2f} s   {ratios}")


def compare_parsers(kind: str, text: bytes) -> None:
    """Time the tokeniser and, for a file of numbers only, the float parser and both together."""
    print(kind)
    tokenize = partial(Sheet, text, ",")
    print_comparison("tokenise", {"olsedu": tokenize, "csv": partial(tokenize_with_csv, text)})
    if kind not in NUMERIC_KINDS:
        return

    def read_with_loadtxt() -> Array:
        return np.loadtxt(io.BytesIO(text), delimiter=",", skiprows=1, quotechar='"')

    sheet = tokenize()
    assert np.array_equal(convert_with_olsedu(sheet), read_with_loadtxt())
    print_comparison(
        "convert",
        {
            "olsedu": partial(convert_with_olsedu, sheet),
            "astype": partial(convert_with_cast, sheet),
        },
    )
    print_comparison(
        "both",
        {
            "olsedu": lambda: convert_with_olsedu(tokenize()),
            "csv": lambda: np.array(tokenize_with_csv(text)[1:], float),
            "loadtxt": read_with_loadtxt,
            "pyarrow": partial(read_with_pyarrow, text),
        },
    )


def measure_process(code: str, path: Path) -> float:
    """Return seconds of processor time, without the import of numpy, which both readers need."""
    return float(subprocess.check_output([sys.executable, "-c", TIMED_SOURCE.format(code), path]))


def main(row_count: int, kinds: list[str]) -> None:
    with TemporaryDirectory() as directory:
        paths = {kind: Path(directory) / f"{kind}.csv" for kind in kinds}
        for kind, path in paths.items():
            create_frame, write_options, read_options = KINDS[kind]
            create_frame(row_count).to_csv(path, index=False, **write_options)
            codes = [code.format(options=read_options) for code in READERS.values()]
            runs = [[measure_process(code, path) for code in codes] for _ in range(REPEAT_COUNT)]
            olsedu_time, pandas_time = np.min(runs, axis=0)
            print(
                f"{kind:16} olsedu {olsedu_time:5.2f} s   pandas {pandas_time:5.2f} s   "
                f"{pandas_time / olsedu_time:.1f}×"
            )
        for kind, path in paths.items():
            if kind != "decimal-commas":  # numpy and float() take only a decimal point
                compare_parsers(kind, path.read_bytes().replace(b"\r\n", b"\n"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, sys.argv[2:] or list(KINDS))
