"""The checker proves every printed line of every derivation, in the notation it is printed in."""

import pytest

import olsedu as ols
from olsedu.core import content
from olsedu.notation.loading import BUNDLED_NAMES


@pytest.mark.parametrize("notation", BUNDLED_NAMES)
@pytest.mark.parametrize("name", content.list_bundled_files("derivation"))
def test_every_printed_line_is_correct_in_its_exercise(name, notation):
    exercise = ols.exercise(name, notation=notation)
    failures = []
    for step in ols.derive(name, notation=notation):
        for line in (step.work[0].text, step.work[0].latex):
            if not (verdict := exercise.submit(line)):
                failures.append((line, verdict.status, verdict.message))
    assert failures == []
    assert exercise.done
