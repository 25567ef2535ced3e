"""Parquet files, through pyarrow."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.category import format_level, sort_levels
from olsedu.data.cell_dates import narrow_to_days
from olsedu.data.frames import insert_missing_values
from olsedu.readers.isolation import translate_parser_errors
from olsedu.readers.options import ReadOptions
from olsedu.readers.signatures import FileFormat, reject_options
from olsedu.readers.typed.columns import (
    TypedColumn,
    build_table,
    describe_omitted_columns,
    insert_row_names,
    reject_text_options,
    require_table_size,
)
from olsedu.table import ColumnMetadata, Table

MAX_UNPACKED_BYTES = 2_000_000_000

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")  # an index that has no name


def read_parquet(data: bytes, options: ReadOptions) -> Table:
    """Read a Parquet file. Columns of lists, structs or bytes are left out with a note."""
    reject_text_options(options, FileFormat.PARQUET)
    reject_options(options, FileFormat.PARQUET, "sheet", "encoding")
    with translate_parser_errors(FileFormat.PARQUET.value):
        header = pq.ParquetFile(pa.BufferReader(data))
        schema = header.schema_arrow
        _require_size(header.metadata, len(schema))
        omitted_names = [field.name for field in schema if not _is_supported(field.type)]
        source = _read_columns(data, [field for field in schema if _is_supported(field.type)])
        types = {field.name: field.type for field in schema}
        # pandas and R store a category's levels in order, whether or not it is ordinal.
        has_level_order = bool({b"pandas", b"r"} & set(schema.metadata or ()))
        columns = [
            _convert_column(name, array, types[name], has_level_order)
            for name, array in zip(source.column_names, source.columns, strict=True)
        ]
        columns = _restore_range_index(schema, source.num_rows) + columns
    notes = describe_omitted_columns(omitted_names)
    return build_table(_convert_unnamed_index(columns), options, notes)


def _require_size(metadata: Any, column_count: int) -> None:
    row_groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    require_table_size(sum(row_group.num_rows for row_group in row_groups), column_count)
    unpacked_size = sum(row_group.total_byte_size for row_group in row_groups)
    limits.enforce_limit(unpacked_size, MAX_UNPACKED_BYTES, "bytes once unpacked")


def _read_columns(data: bytes, fields: list[Any]) -> Any:
    # As a dictionary, each distinct string is held once, however long it is and often it recurs.
    text_names = [field.name for field in fields if _is_text(field.type)]
    file = pq.ParquetFile(
        pa.BufferReader(data), read_dictionary=text_names, page_checksum_verification=True
    )
    try:
        return file.read(list(dict.fromkeys(field.name for field in fields)))
    except pa.ArrowNotImplementedError:
        raise OlseduError(
            "It uses a compression or encoding that pyarrow does not support. Save it as CSV."
        ) from None


def _restore_range_index(schema: Any, row_count: int) -> list[TypedColumn]:
    """Return an evenly spaced pandas index, such as years, which is stored only as metadata."""
    for index in (schema.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["kind"] == "range":
            values = range(index["start"], index["stop"], index["step"])
            if len(values) == row_count and index["name"] not in schema.names:
                return [TypedColumn(str(index["name"] or "__index_level_0__"), np.array(values))]
    return []


def _is_text(data_type: Any) -> bool:
    return data_type in (pa.string(), pa.large_string(), pa.string_view())


def _is_supported(data_type: Any) -> bool:
    if pa.types.is_dictionary(data_type):
        return _is_supported(data_type.value_type)
    is_scalar = pa.types.is_primitive(data_type) or pa.types.is_decimal(data_type)
    return bool(is_scalar or pa.types.is_null(data_type) or _is_text(data_type))


def _convert_column(name: str, array: Any, data_type: Any, has_level_order: bool) -> TypedColumn:
    """Convert a chunked array. `data_type` is its type in the file's schema."""
    array = array.combine_chunks()
    is_missing = array.is_null().to_numpy(zero_copy_only=False)
    present = array.drop_null()
    if not pa.types.is_dictionary(array.type):
        values = _convert_values(present)
        metadata = ColumnMetadata(is_single_precision=values.dtype == np.float32)
        return TypedColumn(name, insert_missing_values(values, is_missing), metadata=metadata)
    levels = [format_level(value) for value in array.dictionary.to_pylist()]
    values = insert_missing_values(np.array(levels, object)[present.indices.to_numpy()], is_missing)
    if _is_text(data_type):
        return TypedColumn(name, values)
    is_ordered = has_level_order or data_type.ordered
    return TypedColumn(name, values, levels if is_ordered else sort_levels(levels))


def _convert_values(array: Any) -> Array:
    """Convert an array that has no nulls."""
    if pa.types.is_decimal(array.type):  # through text, which rounds correctly
        array = array.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_time(array.type):
        array = array.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    values: Array = array.to_numpy(zero_copy_only=False, writable=True)
    match values.dtype.kind:
        case "M":
            return narrow_to_days(values.astype("M8[us]"))
        case "m":
            return values.astype("m8[us]")
        case "i" | "u" if values.dtype != np.uint64:
            return values.astype(np.int64)
        case "f" if values.dtype == np.float16:
            return values.astype(str).astype(np.float32)
    return values


def _convert_unnamed_index(columns: list[TypedColumn]) -> list[TypedColumn]:
    """Treat a pandas index as R's row names are: drop row numbers, and keep anything else."""
    indices = [column for column in columns if _PANDAS_INDEX.fullmatch(column.name)]
    if len(indices) != 1:
        return columns
    return insert_row_names([c for c in columns if c is not indices[0]], indices[0].values)
