"""The data sets that ship with olsedu."""

from pathlib import Path

from olsedu.core.errors import create_unknown_name_error
from olsedu.readers.read import read
from olsedu.table import Table

CREDITS = {
    "anscombe": "Four data sets with one line. Anscombe (1973).",
    "galton": "Heights of 928 children and their parents, in inches. Galton (1886).",
    "mtcars": "32 cars. Henderson and Velleman (1981), from Motor Trend (1974).",
    "penguins": "344 penguins. Gorman, Williams and Fraser (2014), Palmer Station LTER; CC0.",
}


def dataset(name: str) -> Table:
    """Return a bundled table: anscombe, galton, mtcars or penguins. Its title credits it."""
    if not isinstance(name, str) or name not in CREDITS:
        raise create_unknown_name_error("bundled data set", name, CREDITS)
    table = read(get_dataset_path(name))
    table.title = f"{name}: {CREDITS[name]}"
    return table


def get_dataset_path(name: str) -> Path:
    """Return the path of a bundled data set's CSV file."""
    return Path(__file__).parent / "bundled" / f"{name}.csv"
