"""R's .rds and .RData files. rdata parses them into a tree, and no code in them is evaluated."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType, parse_data

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.frames import insert_missing_values
from olsedu.data.literals import is_number
from olsedu.readers.decoding import decode_text
from olsedu.readers.isolation import translate_parser_errors
from olsedu.readers.options import ReadOptions
from olsedu.readers.selection import select_name
from olsedu.readers.signatures import FileFormat, reject_options
from olsedu.readers.typed.columns import (
    SECONDS_PER_DAY,
    TypedColumn,
    build_table,
    create_time_column,
    describe_omitted_columns,
    insert_row_names,
    reject_text_options,
    require_table_size,
)
from olsedu.table import ColumnMetadata, Table, as_array

_VECTOR_TYPES = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)
_SECONDS_PER_UNIT = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_SAVE_ADVICE = 'In R, save the data frame alone: saveRDS(data, "data.rds").'


def read_r_data(data: bytes, options: ReadOptions) -> Table:
    """Read the only data frame or matrix in a decompressed file, or the one that `sheet` names."""
    reject_text_options(options, FileFormat.R_DATA)
    with translate_parser_errors(FileFormat.R_DATA.value):
        root, native_encoding = _parse_file(data)
        converter = _Converter(options.encoding or native_encoding)
        tables = converter.find_tables(root)
        if not tables:
            raise OlseduError(f"It holds no data frame or matrix. {_SAVE_ADVICE}")
        if "" in tables:  # the object in an .rds file has no name
            reject_options(options, FileFormat.R_DATA, "sheet")
        columns = converter.convert_table(tables[select_name(tables, options.sheet)])
    return build_table(columns, options, describe_omitted_columns(converter.omitted_names))


def _parse_file(data: bytes) -> tuple[RObject, str | None]:
    """Return the file's object, and the encoding of its unmarked text if that is a code page."""
    expanded_count = 0

    def expand_sequence(state: RObject, constructor: Any) -> Any:
        """R stores 1:1e9 as three numbers, so check its length before it is expanded."""
        nonlocal expanded_count
        expanded_count += int(state.value[0])
        limits.enforce_limit(int(state.value[0]), limits.MAX_ROWS, "values in a sequence")
        limits.enforce_limit(expanded_count, limits.MAX_CELLS, "values in sequences")
        length, start, step = state.value
        info, _ = constructor(replace(state, value=np.array([1, start, step])))
        return info, start + step * np.arange(length)

    constructors = dict(DEFAULT_ALTREP_MAP)
    for name in b"compact_intseq", b"compact_realseq":
        constructors[name] = partial(expand_sequence, constructor=DEFAULT_ALTREP_MAP[name])
    try:
        parsed = parse_data(data, altrep_constructor_dict=constructors)
    except NotImplementedError, KeyError, RecursionError:
        raise OlseduError(
            f"It holds a type of object, or a depth of nesting, that cannot be read. {_SAVE_ADVICE}"
        ) from None
    encoding = parsed.extra.encoding or ""
    return parsed.object, encoding if encoding.upper().startswith(("CP", "ISO", "EUC")) else None


def _resolve_reference(node: RObject) -> RObject:
    return node.referenced_object or node


def _is_vector(node: RObject) -> bool:
    return node.info.type in _VECTOR_TYPES


class _Converter:
    """Converts the nodes of one file. `omitted_names` collects the columns that it cannot."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.omitted_names: list[str] = []
        self.decode_text = cache(decode_text)

    def decode_string(self, node: RObject) -> str | None:
        data: bytes | None = node.value
        if data is None or data.isascii():
            return None if data is None else data.decode("ascii")
        if node.info.gp & (CharFlags.UTF8 | CharFlags.LATIN1):
            return self.decode_text(data, None)
        return self.decode_text(data, self.encoding)

    def iterate_pairs(self, node: RObject | None) -> Iterator[tuple[str, RObject]]:
        """Yield the names and values of a pairlist: attributes, or an .RData file's objects."""
        while node is not None and node.info.type is RObjectType.LIST:
            value, rest = node.value
            if node.tag is not None:
                yield (
                    self.decode_string(_resolve_reference(node.tag).value) or "",
                    _resolve_reference(value),
                )
            node = rest

    def get_attribute(self, node: RObject, name: str) -> RObject | None:
        return dict(self.iterate_pairs(node.attributes)).get(name)

    def get_items(self, node: RObject, attribute: str) -> list[Any]:
        """Return the elements of an attribute that is a vector, or [] if there is none."""
        vector = self.get_attribute(node, attribute)
        return list(self.convert_vector(vector).tolist()) if vector and _is_vector(vector) else []

    def is_table(self, node: RObject) -> bool:
        if _is_vector(node):
            return len(self.get_items(node, "dim")) == 2
        return node.info.type is RObjectType.VEC and "data.frame" in self.get_items(node, "class")

    def get_elements(self, node: RObject) -> list[tuple[str, RObject]]:
        """Return the names and values in a list or a pairlist. V1, V2, … stand in for no name."""
        if node.info.type is not RObjectType.VEC:
            return list(self.iterate_pairs(node))
        names = self.get_items(node, "names") or [None] * len(node.value)
        elements = enumerate(zip(names, map(_resolve_reference, node.value), strict=True), 1)
        return [(name or f"V{number}", value) for number, (name, value) in elements]

    def find_tables(self, root: RObject) -> dict[str, RObject]:
        """Return the tables by name: data frames and matrices, or else lists of equal vectors."""
        if self.is_table(root):
            return {"": root}
        if self.get_items(root, "class"):  # the parts of a fitted model are not its data
            return {}
        elements = self.get_elements(root)
        if tables := {name: node for name, node in elements if self.is_table(node)}:
            return tables
        for name, node in elements:
            if not self.get_items(node, "class"):
                parts = self.get_elements(node)
                tables |= {f"{name}${key}": part for key, part in parts if self.is_table(part)}
        lists = {name: node for name, node in [("", root), *elements] if self.is_column_list(node)}
        return tables or lists

    def is_column_list(self, node: RObject) -> bool:
        vectors = [vector for _, vector in self.get_elements(node)]
        return all(map(_is_vector, vectors)) and len({len(v.value) for v in vectors}) == 1

    def convert_table(self, node: RObject) -> list[TypedColumn]:
        columns = list(self.convert_columns("", node))
        if _is_vector(node):
            row_names = self.get_dimension_names(node, 0)
        else:
            row_names = self.get_items(node, "row.names")
            if row_names and row_names[0] != row_names[0]:  # R abbreviates 1 to n as (NA, -n)
                row_names = []
        if columns and len(row_names) == len(columns[0].values):
            columns = insert_row_names(columns, as_array(row_names))
        if len({len(column.values) for column in columns}) > 1:
            raise OlseduError(f"Its columns differ in length. {_SAVE_ADVICE}")
        return columns

    def get_dimension_names(self, matrix: RObject, axis: int) -> list[Any]:
        names = self.get_attribute(matrix, "dimnames")
        if names is None or not _is_vector(names.value[axis]):
            return []
        return list(self.convert_vector(names.value[axis]).tolist())

    def convert_columns(self, name: str, node: RObject) -> Iterator[TypedColumn]:
        """Yield the columns of a node. A matrix or a data frame inside another has several."""
        prefix = f"{name}." if name else ""
        shape = self.get_items(node, "dim")
        if _is_vector(node) and len(shape) == 2:
            require_table_size(*shape)
            names = self.get_dimension_names(node, 1) or [None] * shape[1]
            for j, column_name in enumerate(names):
                values = node.value[j * shape[0] : (j + 1) * shape[0]]  # R stores by column
                full_name = (
                    name if name and shape[1] == 1 else prefix + (column_name or f"V{j + 1}")
                )
                column = self.convert_column(full_name, replace(node, value=values))
                yield replace(column, label=self.get_label(node)) if shape[1] == 1 else column
        elif _is_vector(node) and len(shape) < 2:
            yield replace(self.convert_column(name, node), label=self.get_label(node))
        elif not name or self.is_table(node):
            for element_name, element in self.get_elements(node):
                yield from self.convert_columns(prefix + element_name, element)
        else:
            self.omitted_names.append(name)

    def convert_vector(self, node: RObject) -> Array:
        """Return the values of an atomic vector, with None or nan for NA."""
        if node.info.type is RObjectType.STR:
            return np.array([self.decode_string(string) for string in node.value], object)
        present = np.ma.compressed(node.value)
        if present.dtype.kind == "i":
            present = present.astype(np.int64)
        return insert_missing_values(present, np.ma.getmaskarray(node.value))

    def convert_column(self, name: str, node: RObject) -> TypedColumn:
        values, classes = self.convert_vector(node), self.get_items(node, "class")
        if "factor" in classes:
            levels = self.get_items(node, "levels")
            codes = np.nan_to_num(values).astype(np.intp)  # from 1, so NA becomes 0
            distinct_levels = [level for level in dict.fromkeys(levels) if level is not None]
            return TypedColumn(name, np.array([None, *levels], object)[codes], distinct_levels)
        if "Date" in classes:
            return create_time_column(name, values.astype(float) * SECONDS_PER_DAY, is_date=True)
        if "POSIXct" in classes:
            return create_time_column(name, values.astype(float), is_date=True)
        if "difftime" in classes:
            seconds = values.astype(float) * _SECONDS_PER_UNIT[self.get_items(node, "units")[0]]
            return create_time_column(name, seconds, is_date=False)
        if "integer64" in classes:  # bit64 keeps the bits of an integer in each double
            integers = values.view(np.int64)
            is_missing = integers == np.iinfo(np.int64).min
            return TypedColumn(name, insert_missing_values(integers[~is_missing], is_missing))
        if values.dtype.kind == "f":  # R's NA is a signalling nan, on which numpy warns
            values = np.where(np.isnan(values), np.nan, values)
        metadata = ColumnMetadata(value_labels=self.get_value_labels(node))
        return TypedColumn(name, self.apply_declared_missing(node, values), metadata=metadata)

    def get_label(self, node: RObject) -> str | None:
        """Return the variable label that the packages haven, labelled and Hmisc attach."""
        match self.get_items(node, "label"):
            case [str(label)]:
                return label
        return None

    def get_value_labels(self, node: RObject) -> dict[Any, str]:
        """Return the labels that the packages haven and foreign attach, by code."""
        for attribute in "labels", "value.labels":
            if (labels := self.get_attribute(node, attribute)) and _is_vector(labels):
                codes = self.get_items(node, attribute)
                if labels.info.type is RObjectType.STR and node.info.type is not RObjectType.STR:
                    codes = [float(code) if is_number(code or "") else np.nan for code in codes]
                pairs = zip(codes, self.get_items(labels, "names"), strict=False)
                return {code: label for code, label in pairs if code == code and label}
        return {}

    def apply_declared_missing(self, node: RObject, values: Array) -> Array:
        """Apply the missing codes that haven keeps from an SPSS file."""
        is_missing = np.zeros(len(values), bool)
        for code in self.get_items(node, "na_values"):
            is_missing |= values == code
        if bounds := self.get_items(node, "na_range"):
            is_missing |= (values >= bounds[0]) & (values <= bounds[1])
        return insert_missing_values(values[~is_missing], is_missing)
