"""Both methods for the Gram matrix give the sums of products that Fractions give."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olsedu.linalg import fast_gram, slices
from olsedu.linalg.column import Column
from olsedu.linalg.fast_gram import compute_gram_matrix_by_slices
from olsedu.linalg.gram import compute_gram_matrix, compute_gram_matrix_directly

ELEMENTS = [
    (st.booleans(), bool),
    (st.integers(-(2**63), 2**63 - 1), np.int64),
    (st.integers(-(10**40), 10**40), object),
    (st.fractions(-1000, 1000, max_denominator=50), object),
    (st.integers(-9999, 9999).map(lambda k: k / 100), float),
    (st.floats(-1e3, 1e3), float),
    (st.floats(allow_nan=False, allow_infinity=False), float),
]


@st.composite
def generate_columns(draw):
    row_count = draw(st.integers(1, 8))
    columns = []
    for elements, dtype in draw(st.lists(st.sampled_from(ELEMENTS), min_size=2, max_size=5)):
        values = draw(st.lists(elements, min_size=row_count, max_size=row_count))
        columns.append(Column.from_array(np.array(values, dtype)))
    return columns


@pytest.mark.parametrize("method", [compute_gram_matrix_directly, compute_gram_matrix_by_slices])
@given(generate_columns())
def test_entries_match_the_definition(method, columns):
    X = np.array([column.to_fractions() for column in columns], object).T
    assert (method(columns) == X.T @ X).all()
    assert (method(columns, weights=columns[0]) == X.T @ (X[:, :1] * X)).all()


def test_decimals_are_summed_as_decimals():
    x = Column.from_array(np.array([0.1, 0.2, 0.3]))
    ones = Column.from_constant(Fraction(1), 3)
    expected = [[3, Fraction("0.6")], [Fraction("0.6"), Fraction("0.14")]]
    assert compute_gram_matrix([ones, x]).tolist() == expected


@pytest.mark.parametrize("value", [2**21 - 1, 2**21, 2**22 - 1, 2**43 - 1, 2**43 + 1, 2**53 - 1])
def test_a_full_block_of_the_largest_digits_is_exact(value):
    row_count = 2 * slices.BLOCK_SIZE + 1
    columns = [Column.from_array(np.full(row_count, sign * value)) for sign in (1, -1)]
    total = row_count * value**2
    assert compute_gram_matrix(columns).tolist() == [[total, -total], [-total, total]]


@pytest.mark.parametrize("tiny_share", [0, 0.01, 0.5])
@pytest.mark.parametrize("is_parallel", [False, True])
def test_blocks_batches_and_deferred_rows_are_exact(monkeypatch, tiny_share, is_parallel):
    if is_parallel:
        monkeypatch.setattr(slices, "MIN_VALUES_PER_THREAD", 1000)
        monkeypatch.setattr(slices, "MAX_BATCH_SIZE", 2500)
        monkeypatch.setattr(fast_gram, "WEIGHTED_CHUNK_SIZE", 3000)
    rng, row_count = np.random.default_rng(0), 5000
    x = rng.normal(size=row_count) * np.where(rng.random(row_count) < tiny_share, 1e-40, 1)
    arrays = [x, rng.integers(0, 10**12, row_count), x > 0, rng.random(row_count)]
    *columns, weights = map(Column.from_array, arrays)
    columns.append(columns[0] * columns[1])
    for w in (None, weights):
        expected = compute_gram_matrix_directly(columns, w)
        assert (compute_gram_matrix_by_slices(columns, w) == expected).all()
