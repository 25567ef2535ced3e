"""The registry of mistakes, and the tables of it in the docs."""

import copy
import json
import pickle
import re
from pathlib import Path

import pytest

from olsedu.core.mistakes import MistakeId, MistakeScope

DOCS = Path(__file__).parents[2] / "docs"


def read_mistake_table(filename):
    """Return the cells of each row of the page's table of mistakes."""
    text = (DOCS / filename).read_text(encoding="utf-8")
    body = re.search(r"^\| `\.?mistake` \|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.MULTILINE)[1]
    return [row.strip("| ").split(" | ") for row in body.splitlines()]


@pytest.mark.parametrize("mistake", MistakeId)
def test_an_identifier_behaves_as_its_string(mistake):
    expected = mistake.name.lower().replace("_", "-")
    assert mistake == expected and hash(mistake) == hash(expected)
    for convert in (str, repr, format, json.dumps):
        assert convert(mistake) == convert(expected)
    assert pickle.loads(pickle.dumps(mistake)) == copy.deepcopy(mistake) == expected


def test_the_exercises_page_describes_every_diagnosed_mistake():
    expected = []
    for mistake in MistakeId:
        if MistakeScope.CALCULATION in mistake.scope:
            expected.append([f"`{mistake}`", mistake.description])
        elif MistakeScope.DERIVATION in mistake.scope:
            expected.append([f"`{mistake}`", f"{mistake.description} (derivations only)"])
    assert read_mistake_table("exercises.md") == expected


def test_the_derivations_page_lists_every_mistake_diagnosed_in_algebra():
    first_cells = " ".join(row[0] for row in read_mistake_table("derivations.md"))
    expected = [mistake for mistake in MistakeId if MistakeScope.DERIVATION in mistake.scope]
    assert sorted(re.findall(r"`(.+?)`", first_cells)) == sorted(expected)
