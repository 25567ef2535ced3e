"""The state of an attempt, with no terminal and no file."""

import pytest

from olsedu.practice.attempt import Attempt


def test_a_skipped_part_is_asked_last():
    attempt = Attempt("r-squared-by-hand", 0, "derive")
    attempt.skip_part()
    asked_parts = []
    while part := attempt.get_current_part():
        asked_parts.append(part)
        assert attempt.hint().startswith(f"For {part}:")
        assert attempt.submit(str(attempt.exercise.answers[part]))
    assert asked_parts == ["residual", "ssr", "r_squared", "tss"]


@pytest.mark.parametrize(
    ("name", "answer"), [("dummies", "2"), ("deviations", "sum(x_i) = n*xbar")]
)
def test_replaying_the_moves_restores_the_state(name, answer):
    attempt, restored = Attempt(name, 0, "derive"), Attempt(name, 0, "derive")
    assert attempt.submit(answer)
    attempt.hint()
    restored.restore_state(attempt.exercise.given, attempt.moves)
    assert repr(restored.exercise) == repr(attempt.exercise)
    assert restored.hint() == attempt.hint()
