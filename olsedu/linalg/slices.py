"""Splitting float arrays into slices whose dot products are exact in floating point.

A slice is one digit of every value, in base 2²². In base 100, 31.4159 would be split as follows:
round it to 31; multiply the remainder by 100 and round it to 42; repeat to get −41; and then
nothing remains. Rounding to the nearest keeps each digit within ±2²¹, so over a block of 2¹¹ rows
a dot product of two slices is at most 2²¹ × 2²¹ × 2¹¹ = 2⁵³, which a float holds exactly.
"""

import math
import os
from collections.abc import Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from olsedu.core.types import Array
from olsedu.linalg.column import Column

SLICE_BITS = 21  # of a digit's magnitude
BASE_BITS = SLICE_BITS + 1  # with its sign
BLOCK_SIZE = 2**11  # rows whose products add up exactly in a float
MAX_BATCH_SIZE = 1_000 * BLOCK_SIZE  # rows whose products add up in an int64
STANDARD_DEPTH = 3  # slices that hold a float, unless it is far smaller than its array's maximum
MAX_DEFERRED_SHARE = 1 / 8  # of a block's rows
MIN_VALUES_PER_THREAD = 400_000
MAX_THREADS = 8


class SliceProducts(NamedTuple):
    """Source k is the sum of slice i × 2^exponents[i], over all i with source_indexes[i] == k."""

    sums: Array  # entry (i, j) is slice i · slice j, as a Python integer
    source_indexes: Array
    exponents: Array


def compute_slice_products(sources: Sequence[Column]) -> SliceProducts:
    """Split the `values` of each source into slices, and return every dot product of two."""
    layout = _SliceLayout(sources)
    sums = _sum_batches(layout, [sources[index].values for index in layout.source_order])
    return SliceProducts(sums, *layout.locate_slices(len(sums)))


class _SliceLayout:
    """The order of the slices: layer 0 has each source's first slice, layer 1 its second, etc.

    The sources that need more slices come first, so each layer is a prefix of the previous one.
    """

    def __init__(self, sources: Sequence[Column]) -> None:
        depths = [_count_max_slices(source) for source in sources]
        self.source_order = sorted(range(len(sources)), key=lambda index: -depths[index])
        self.layer_sizes = [
            sum(depth > layer for depth in depths) for layer in range(STANDARD_DEPTH + 1)
        ]
        # Dividing by 2^exponent is exact, and brings a source within ±2²¹. One that fits in a
        # single slice is not divided.
        self.exponents = np.zeros(len(sources), int)
        for position, index in enumerate(self.source_order[: self.layer_sizes[1]]):
            self.exponents[position] = _count_integer_bits(sources[index]) - SLICE_BITS
        self.multipliers = np.ldexp(1.0, -self.exponents[: self.layer_sizes[1], None])

    def get_layer_size(self, layer: int) -> int:
        return self.layer_sizes[min(layer, STANDARD_DEPTH)]

    def locate_slices(self, slice_count: int) -> tuple[Array, Array]:
        """Return the source index and the exponent of each slice."""
        source_indexes: list[int] = []
        exponents: list[int] = []
        layer = 0
        while len(source_indexes) < slice_count:
            layer_size = self.get_layer_size(layer)
            source_indexes += self.source_order[:layer_size]
            exponents += (self.exponents[:layer_size] - layer * BASE_BITS).tolist()
            layer += 1
        return np.array(source_indexes), np.array(exponents)


def _count_integer_bits(source: Column) -> int:
    return math.frexp(source.max_value)[1]


def _count_max_slices(source: Column) -> float:
    """Return the number of slices that always suffices, which is known only for integers."""
    return _count_integer_bits(source) // BASE_BITS + 1 if source.is_integer else math.inf


class _BlockSlicer:
    """Splits blocks of rows into slices, reusing one buffer that stays in the processor's cache."""

    def __init__(self, layout: _SliceLayout, row_count: int) -> None:
        self.layout = layout
        self.buffer = np.empty((sum(layout.layer_sizes), min(row_count, BLOCK_SIZE)))
        self.max_deferred_share = MAX_DEFERRED_SHARE if row_count > BLOCK_SIZE else 0

    def split_block(self, block: list[Array]) -> tuple[Array, Array]:
        """Return a matrix with one slice in each row, and the indexes of the deferred data rows.

        A few tiny values would add layers to the whole block. Their data rows are deferred
        instead: they are zero in every slice, and the caller must process them separately.
        """
        self.buffer = self.buffer[:, : len(block[0])]
        np.stack(block, out=self.buffer[: len(block)])
        first_layer = self.buffer[: self.layout.get_layer_size(1)]
        remainders = first_layer * self.layout.multipliers
        remainders -= np.rint(remainders, out=first_layer)

        slice_count, deferred_rows = len(block), np.zeros(0, int)
        for layer in count(1):
            remainders = remainders[: self.layout.get_layer_size(layer)]
            if len(remainders) == 0:
                break
            if layer >= STANDARD_DEPTH:
                deferred_rows = np.flatnonzero((remainders != 0).any(axis=0))
                if len(deferred_rows) <= self.max_deferred_share * len(block[0]):
                    break
            self._append_layer(remainders, slice_count)
            slice_count += len(remainders)

        slices = self.buffer[:slice_count]
        slices[:, deferred_rows] = 0
        return slices, deferred_rows

    def _append_layer(self, remainders: Array, start: int) -> None:
        """Move the next digit of `remainders`, in place, to the buffer's rows from `start`."""
        stop = start + len(remainders)
        if stop > len(self.buffer):
            self.buffer = np.vstack([self.buffer, self.buffer])
        remainders *= 2.0**BASE_BITS
        remainders -= np.rint(remainders, out=self.buffer[start:stop])


def _sum_blocks(layout: _SliceLayout, arrays: list[Array]) -> Array:
    """Return the slices' dot products over one batch of rows, as int64."""
    row_count = len(arrays[0])
    slicer = _BlockSlicer(layout, row_count)
    sums = np.zeros((0, 0), np.int64)
    deferred = []
    for start in range(0, row_count, BLOCK_SIZE):
        block = [array[start : start + BLOCK_SIZE] for array in arrays]
        slices, deferred_rows = slicer.split_block(block)
        sums = _add_padded(sums, (slices @ slices.T).astype(np.int64))
        if len(deferred_rows):
            deferred.append(start + deferred_rows)
    if deferred:
        rows = np.concatenate(deferred)
        sums = _add_padded(sums, _sum_blocks(layout, [array[rows] for array in arrays]))
    return sums


def _sum_batches(layout: _SliceLayout, arrays: list[Array]) -> Array:
    """Return the slices' dot products over all rows, as Python integers."""
    row_count = len(arrays[0])
    useful_thread_count = max(1, row_count * len(arrays) // MIN_VALUES_PER_THREAD)
    thread_count = min(useful_thread_count, os.cpu_count() or 1, MAX_THREADS)
    batch_size = min(MAX_BATCH_SIZE, math.ceil(row_count / thread_count))
    batches = [
        [array[start : start + batch_size] for array in arrays]
        for start in range(0, row_count, batch_size)
    ]
    if thread_count == 1:
        batch_sums = [_sum_blocks(layout, batch) for batch in batches]
    else:
        single_threaded_blas = _get_thread_controller().limit(limits=1, user_api="blas")
        with single_threaded_blas, ThreadPoolExecutor(thread_count) as pool:
            batch_sums = list(pool.map(partial(_sum_blocks, layout), batches))

    dtype = np.int64 if row_count <= MAX_BATCH_SIZE else object
    sums = np.zeros((0, 0), dtype)
    for batch_sum in batch_sums:
        sums = _add_padded(sums, batch_sum.astype(dtype, copy=False))
    return sums.astype(object)


@cache
def _get_thread_controller() -> ThreadpoolController:
    return ThreadpoolController()


def _add_padded(a: Array, b: Array) -> Array:
    """Add two square matrices, as if the smaller had trailing zeros. The larger is overwritten."""
    larger, smaller = (a, b) if len(a) >= len(b) else (b, a)
    larger[: len(smaller), : len(smaller)] += smaller
    return larger
