"""The one elimination works in any kind of number."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from olsedu.linalg.elimination import append_identity, eliminate_columns
from olsedu.linalg.systems import reduce_system

ROWS = [[0, 2, 1], [4, 1, 0], [3, 7, 5]]


@pytest.mark.parametrize("number_type", [Fraction, Decimal, float, np.float32])
def test_elimination_inverts_in_the_matrixs_own_numbers(number_type):
    M = append_identity(np.array([list(map(number_type, row)) for row in ROWS]))
    kinds = [operation.kind for operation in eliminate_columns(M, 3)]
    assert kinds[:2] == ["swap", "scale"]
    assert all(isinstance(entry, number_type) for entry in M.flat)
    assert M[:, 3:].astype(float) == pytest.approx(np.linalg.inv(ROWS), rel=1e-5)


def test_the_caller_can_choose_the_pivots():
    def find_largest_pivot(M, row, column):
        return row + int(np.argmax(abs(M[row:, column])))

    M = np.array([[1e-20, 1, 1], [1, 1, 2]])
    list(eliminate_columns(M, 2, find_largest_pivot))
    assert M[:, 2].tolist() == [1, 1]


def test_scaled_rows_end_as_an_array_of_fractions_does(monkeypatch):
    monkeypatch.setattr("olsedu.linalg.systems.MIN_SCALED_SIZE", 1)
    generator = random.Random(0)
    for _ in range(200):
        shape = generator.randint(1, 5), generator.randint(2, 6)
        entries = [0, 0, 0, 1, -1, 2, Fraction(-3, 7), Fraction(5, 4), Fraction(1, 10**700)]
        weights = [*[20] * 8, 1]  # the last has no common denominator that is short enough
        values = generator.choices(entries, weights, k=math.prod(shape))
        M = np.array(list(map(Fraction, values)), object).reshape(shape)
        system = reduce_system(M[:, :-1], M[:, -1:])
        list(eliminate_columns(M, shape[1] - 1))
        assert np.hstack([system.left, system.right]).tolist() == M.tolist()
