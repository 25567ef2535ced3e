"""Converting lists, arrays and data frames to numpy arrays and tables."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import Any

import numpy as np
lazy import narwhals as nw

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_count, format_list
from olsedu.core.types import Array
from olsedu.data.category import format_level, sort_levels
from olsedu.linalg.precision import EXACT_INTEGER_LIMIT
from olsedu.table import Table, as_array

# These are recognized without importing narwhals.
CORE_TYPES = (list, tuple, dict, range, str, int, float, type(None), np.ndarray, np.generic, Table)
MISSING_VALUE_BY_KIND = {"f": np.nan, "M": "NaT", "m": "NaT"}


def is_library_object(data: object) -> bool:
    """Whether `data` is a frame or a column from a library such as pandas, polars or pyarrow."""
    return _is_library_frame(data) or _is_library_series(data)


def _to_native(data: Any) -> Any:
    """Return the library's own object if `data` is a narwhals wrapper, or else `data`."""
    return data if isinstance(data, CORE_TYPES) else nw.to_native(data, pass_through=True)


def _is_library_frame(data: object) -> bool:
    if isinstance(data, CORE_TYPES):
        return False
    data = _to_native(data)
    return (
        nw.dependencies.is_into_dataframe(data)
        or nw.dependencies.is_polars_lazyframe(data)
        or _is_record_batch(data)
    )


def _is_record_batch(data: object) -> bool:
    pyarrow = nw.dependencies.get_pyarrow()
    return pyarrow is not None and isinstance(data, pyarrow.RecordBatch)


def _is_library_series(values: object) -> bool:
    if isinstance(values, CORE_TYPES):
        return False
    is_native_series = nw.dependencies.is_into_series(values)
    return is_native_series or _is_pandas_array(values) or _is_arrow_array(values)


def _is_arrow_array(values: object) -> bool:
    pyarrow = nw.dependencies.get_pyarrow()
    return pyarrow is not None and isinstance(values, pyarrow.Array)


def _is_pandas_array(values: object) -> bool:
    """Whether `values` is an Index or an array such as Categorical, which narwhals cannot wrap."""
    pandas = nw.dependencies.get_pandas()
    if pandas is None or isinstance(values, pandas.MultiIndex):
        return False
    return isinstance(values, pandas.Index | pandas.api.extensions.ExtensionArray)


def is_frame(data: object) -> bool:
    """Whether `data` has named columns."""
    if isinstance(data, list | tuple):
        return bool(data) and isinstance(data[0], Mapping)
    if isinstance(data, np.ndarray):
        return bool(data.dtype.names)
    return isinstance(data, Table | Mapping) or _is_library_frame(data)


def get_raw_columns(data: Any) -> Mapping[str, Any]:
    """Return each column by name, not yet converted."""
    if not is_frame(data):
        raise OlseduError(
            f"The data must be a table, a data frame or a dict of columns, not a "
            f"{type(data).__name__}. For a file use ols.read(path); for bundled data, ols.dataset."
        )
    if isinstance(data, list | tuple):
        data = _transpose_records(data)
    if isinstance(data, np.ndarray):
        return {name: data[name] for name in data.dtype.names or ()}
    if isinstance(data, Table | Mapping):
        return {str(name): data[name] for name in data}
    return _FrameColumns(_to_native(data))


def _transpose_records(records: Sequence[Any]) -> dict[object, list[object]]:
    if not all(isinstance(record, Mapping) for record in records):
        raise OlseduError("The data mix dicts with other values. Give a dict for every row.")
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


class _FrameColumns(Mapping[str, Any]):
    """Fetches only the columns that are asked for, since a frame may have thousands."""

    def __init__(self, frame: Any) -> None:
        if nw.dependencies.is_polars_lazyframe(frame):
            frame = frame.collect()
        self.frame: Any = frame
        # narwhals would reject duplicate names with its own error, so the frame is not wrapped.
        is_arrow = nw.dependencies.is_pyarrow_table(frame) or _is_record_batch(frame)
        labels = list(self.frame.column_names if is_arrow else self.frame.columns)
        self.labels = {str(label): label for label in labels}
        if len(self.labels) < len(labels):
            duplicate = min(name for name, count in Counter(map(str, labels)).items() if count > 1)
            raise OlseduError(f"Two columns are named {duplicate!r}. Rename one of them.")

    def __getitem__(self, name: str) -> Any:
        return self.frame[self.labels[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)


def as_table(data: Any, names: Iterable[str] | None = None) -> Table:
    """Return a table of the columns in `names`, or of all. It may share memory with `data`."""
    raw_columns = get_raw_columns(data)
    available = dict.fromkeys(raw_columns)
    limits.enforce_limit(len(available), limits.MAX_COLUMNS, "columns")
    selected = list(available if names is None else dict.fromkeys(names))
    for name in selected:
        if name not in available:
            raise create_unknown_name_error("column", name, available)
    table = create_table({name: raw_columns[name] for name in selected})
    if isinstance(data, Table):
        _copy_attributes(data, table)
    return table


def _copy_attributes(source: Table, target: Table) -> None:
    target.title, target.notes = source.title, list(source.notes)
    for name in target:
        if name in source.levels:
            target.levels[name] = source.levels[name]
        if name in source.doubts:
            target.doubts[name] = source.doubts[name]
        if name in source.metadata:
            target.metadata[name] = source.metadata[name]


def create_table(columns: Mapping[str, Any]) -> Table:
    """Join separate sequences into a table, after checking that their rows correspond."""
    columns = {name: _to_native(values) for name, values in columns.items()}
    _require_equal_indexes(columns)
    arrays, levels = {}, {}
    for name, values in columns.items():
        arrays[name], declared_levels = _convert_column(name, values)
        if declared_levels is not None:
            levels[name] = declared_levels
    for left, right in pairwise(arrays):
        if len(arrays[left]) != len(arrays[right]):
            raise OlseduError(
                f"{left} has {format_count(len(arrays[left]), 'value')} but {right} has "
                f"{len(arrays[right]):,}. Each row needs one of each."
            )
    return Table(arrays, levels=levels)


def _require_equal_indexes(columns: Mapping[str, Any]) -> None:
    indexes = {name: values.index for name, values in columns.items() if _has_index(values)}
    for left, right in pairwise(indexes):
        if len(indexes[left]) == len(indexes[right]) and not indexes[left].equals(indexes[right]):
            raise OlseduError(
                f"{format_list([left, right])} are pandas objects with different indexes, so it is "
                "unclear which rows go together. Join them into one frame to pair by index, or "
                "pass .to_numpy() of each to pair by position."
            )


def _has_index(data: object) -> bool:
    if isinstance(data, CORE_TYPES):
        return False
    is_series = nw.dependencies.is_pandas_like_series(data)
    return is_series or nw.dependencies.is_pandas_like_dataframe(data)


def _convert_column(name: str, values: Any) -> tuple[Array, Sequence[str] | None]:
    """Return one column as an array, and its levels if it is categorical."""
    if isinstance(values, Set | Mapping):
        raise OlseduError(f"{name} is a {type(values).__name__}, which has no rows. Use a list.")
    if hasattr(values, "__len__") and getattr(values, "shape", None) != ():
        limits.enforce_limit(len(values), limits.MAX_ROWS, "rows")
    if _is_library_series(values):
        return _convert_series(values)
    array = as_array(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim > 1:
        raise OlseduError(f"{name} must be one column, but its shape is {array.shape}.")
    array = np.atleast_1d(array)  # a single value is one row
    if isinstance(array, np.ma.MaskedArray):
        return insert_missing_values(array.compressed(), np.ma.getmaskarray(array)), None
    return np.asarray(array), None


def _convert_series(native: Any) -> tuple[Array, Sequence[str] | None]:
    if isinstance(getattr(native, "dtype", None), np.dtype) and native.dtype != object:
        return native.to_numpy(), None  # missing values are already nan or NaT
    series = _wrap_series(native)
    missing = series.is_null().to_numpy()
    present = series.drop_nulls() if missing.any() else series
    if series.dtype not in (nw.Categorical, nw.Enum):
        return insert_missing_values(present.to_numpy(), missing), None
    labels = [format_level(value) for value in present.to_list()]
    return insert_missing_values(np.array(labels, object), missing), _list_levels(series, labels)


def _wrap_series(native: Any) -> nw.Series[Any]:
    if _is_pandas_array(native):
        native = nw.dependencies.get_pandas().Series(native)
    elif _is_arrow_array(native):
        native = nw.dependencies.get_pyarrow().chunked_array([native])
    series: nw.Series[Any] = nw.from_native(native, series_only=True)
    return series


def _list_levels(series: nw.Series[Any], labels: list[str]) -> Sequence[str]:
    """Return the levels in the order that the library declares, or else sorted."""
    native = series.to_native()
    if series.implementation.is_pandas_like():
        return [format_level(level) for level in native.cat.categories]
    if isinstance(series.dtype, nw.Enum):
        return series.dtype.categories
    if series.implementation.is_pyarrow() and native.type.ordered:
        return [format_level(level) for level in native.combine_chunks().dictionary.to_pylist()]
    return sort_levels(set(labels))


def insert_missing_values(present: Array, missing: Array) -> Array:
    """Return an array with `present` wherever `missing` is false, in a dtype that is lossless."""
    present = as_array(present)
    if not missing.any():
        return present
    is_integer = present.dtype.kind in "iu"
    if is_integer and np.abs(present.astype(float)).max(initial=0) < EXACT_INTEGER_LIMIT:
        present = present.astype(float)
    missing_value = MISSING_VALUE_BY_KIND.get(present.dtype.kind)
    values = np.full(len(missing), missing_value, present.dtype if missing_value else object)
    values[~missing] = present
    return values
