"""A Matrix as a value: its construction, entries, conversions and display."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
lazy import sympy

from olsedu.api.matrix_arguments import MatrixIndexError, resolve_selection
from olsedu.api.matrix_results import Traceable
from olsedu.core.errors import OlseduError
from olsedu.core.exact_number import ExactNumber, to_exact_array
from olsedu.core.reals import to_float
from olsedu.core.trace_options import use_trace_options
from olsedu.core.types import Array
from olsedu.data.literals import quote_text
from olsedu.data.matrices import convert_matrix, list_column_names
from olsedu.document.blocks import Block
from olsedu.document.renderable import Document, Renderable
from olsedu.document.steps import Steps
from olsedu.explain.traces.matrices.display import format_matrix_blocks
from olsedu.explain.traces.matrices.history import Computation, Operation
from olsedu.explain.traces.matrices.symbols import format_matrix_name
from olsedu.explain.traces.matrix_format import format_shape
from olsedu.maths import Math

MAX_NAME_LENGTH = 60


class MatrixValue(Traceable, Renderable):
    """The base class of Matrix, which adds the operations."""

    __array_priority__ = __pandas_priority__ = 10_000  # so that `array @ matrix` is a Matrix

    _row_names: tuple[str, ...] = ()
    _column_names: tuple[str, ...] = ()
    _create_steps: Callable[[], Steps] | None = None  # in place of the history's own trace

    def __init__(self, data: Any, name: str | None = None) -> None:
        if isinstance(data, MatrixValue):
            values = data._values
            self._row_names, self._column_names = data._row_names, data._column_names
        else:
            values = convert_matrix(data)
            self._column_names = list_column_names(data)
        symbol = None if name is None else _convert_name(name)
        self._computation = Computation(Operation.GIVEN, values, name=symbol)

    @classmethod
    def _wrap_computation(
        cls,
        computation: Computation,
        row_names: Sequence[str] = (),
        column_names: Sequence[str] = (),
    ) -> Self:
        matrix = cls.__new__(cls)._attach_history(computation)
        matrix._row_names, matrix._column_names = tuple(row_names), tuple(column_names)
        return matrix

    @classmethod
    def _wrap_array(
        cls,
        values: Array,
        symbol: Math | None = None,
        row_names: Sequence[str] = (),
        column_names: Sequence[str] = (),
        create_steps: Callable[[], Steps] | None = None,
    ) -> Self:
        """Return the matrix of an array of Fractions, which is not validated or copied."""
        computation = Computation(Operation.GIVEN, values, name=symbol)
        matrix = cls._wrap_computation(computation, row_names, column_names)
        matrix._create_steps = create_steps
        return matrix

    def _build_trace(self) -> Steps:
        return super()._build_trace() if self._create_steps is None else self._create_steps()

    @property
    def _values(self) -> Array:
        return self._computation.value

    def with_name(self, name: str | Math) -> Self:
        """Return the same matrix, with its history, under the `name` that the steps should use."""
        computation = replace(self._computation, name=_convert_name(name))
        matrix = self._wrap_computation(computation, self._row_names, self._column_names)
        matrix._create_steps = self._create_steps
        return matrix

    # Entries

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and the number of columns."""
        row_count, column_count = self._values.shape
        return row_count, column_count

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, key: object) -> Any:
        """`A[i, j]` is an entry, and slices or lists give a matrix.

        `A[i]` is the list of row i's entries or, if A is one column, entry i.
        """
        if not isinstance(key, tuple):
            selection = self[key, :]
            if isinstance(key, slice) or np.ndim(key) > 0:  # type: ignore[arg-type]
                return selection
            (entries,) = selection.tolist()
            return entries[0] if len(entries) == 1 else entries
        if len(key) != 2:
            raise MatrixIndexError(f"A matrix takes a row and a column index; got {len(key)}.")
        rows = resolve_selection(key[0], self.shape[0], "row", self._row_names)
        columns = resolve_selection(key[1], self.shape[1], "column", self._column_names)
        if isinstance(rows, int) and isinstance(columns, int):
            return ExactNumber(self._values[rows, columns])
        rows = [rows] if isinstance(rows, int) else rows
        columns = [columns] if isinstance(columns, int) else columns
        return self._wrap_array(
            self._values[np.ix_(rows, columns)],
            row_names=_select_names(self._row_names, rows),
            column_names=_select_names(self._column_names, columns),
        )

    def __setitem__(self, key: object, value: object) -> None:
        raise OlseduError(
            "A Matrix cannot be changed, since its steps would no longer lead to it. "
            "Edit A.tolist(), and make a new Matrix from that."
        )

    def __eq__(self, other: object) -> bool:
        """Whether `other`, a Matrix or a list, has the same shape and exactly the same entries."""
        if isinstance(other, MatrixValue):
            return np.array_equal(self._values, other._values)
        if not isinstance(other, list | tuple | np.ndarray):
            return NotImplemented
        try:
            return np.array_equal(self._values, convert_matrix(other))
        except OlseduError:
            return False

    def __hash__(self) -> int:
        return hash((self.shape, *self._values.flat))

    # Conversions

    def tolist(self) -> list[list[ExactNumber]]:
        """Return the rows as lists of exact Fractions."""
        rows: list[list[ExactNumber]] = to_exact_array(self._values).tolist()
        return rows

    def to_numpy(self, dtype: Any = float) -> Array:
        """Return an array of the nearest floats or, with `dtype=object`, of exact Fractions."""
        if np.dtype(dtype) == object:
            return to_exact_array(self._values)
        floats = np.fromiter(map(to_float, self._values.flat), float, self._values.size)
        return floats.reshape(self.shape).astype(dtype)

    # numpy reads `__array_interface__` first, and needs floats. sympy calls `__array__`.

    @property
    def __array_interface__(self) -> dict[str, object]:
        floats = self.to_numpy()
        return {**floats.__array_interface__, "data": floats}  # which keeps the floats alive

    def __array__(self, dtype: Any = object, copy: bool | None = None) -> Array:
        return self.to_numpy(dtype)

    def to_sympy(self) -> Any:
        """Return a sympy Matrix of exact Rationals."""
        return sympy.Matrix(*self.shape, list(self._values.flat))

    def _sympy_(self) -> Any:
        return self.to_sympy().as_immutable()

    def __float__(self) -> float:
        if self.shape != (1, 1):
            shape = format_shape(self._values)
            raise TypeError(f"Only a 1 × 1 matrix is one number, and this one is {shape}.")
        return to_float(self._values[0, 0])

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_create_steps": None}  # a closure cannot be pickled

    # Display

    def to_blocks(self) -> Sequence[Block]:
        """Return every entry as blocks."""
        with use_trace_options(max_rows=None):
            return self.create_preview().body

    def create_preview(self) -> Document:
        """Return the first rows and columns, as displayed. Exports always have the whole matrix."""
        blocks = format_matrix_blocks(self._computation, self._row_names, self._column_names)
        return Document("", blocks)

    def count_cells(self) -> int:
        """Return the number of rows times the number of columns."""
        return self._values.size


def _convert_name(name: object) -> Math:
    if isinstance(name, Math):
        return name
    if not isinstance(name, str) or not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise OlseduError(
            f'name must be text of 1 to {MAX_NAME_LENGTH} characters, such as "A"; '
            f"got {quote_text(str(name))}."
        )
    return format_matrix_name(name.strip())


def _select_names(names: Sequence[str], indexes: Sequence[int]) -> list[str]:
    return [names[index] for index in indexes] if names else []
