"""Compressed files, Parquet and R's files."""

import bz2
import gzip
import io
import lzma
import struct
import sys
import tarfile
from compression import zstd
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from readers.workbook_files import write_xlsx, write_zip

from olsedu import OlseduError

CSV = "x;y\n1;2,5\n2;3\n4;5\n".encode("utf-16")
TABLE = {"x": [1, 2, 4], "y": [2.5, 3, 5]}
COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": zstd.compress,
    "zip": lambda data: write_zip({"table.csv": data}),
}


@pytest.fixture(params=COMPRESSORS)
def compress(request):
    return COMPRESSORS[request.param]


def test_compressed_text(read, to_lists, compress):
    assert to_lists(read(compress(CSV))) == TABLE
    assert to_lists(read(compress(b"x:y\n1:2\n"), sep=":")) == {"x": [1], "y": [2]}


def test_truncated_and_nested_compression_is_refused(read, compress):
    with pytest.raises(OlseduError, match="damaged or incomplete"):
        read(compress(CSV)[:-9])
    for inner in COMPRESSORS.values():
        with pytest.raises(OlseduError, match="only one layer"):
            read(compress(inner(CSV)))


@pytest.mark.parametrize("kind", COMPRESSORS)
def test_a_decompression_bomb_is_refused(read, kind):
    if kind == "zip":
        data = COMPRESSORS[kind](bytes(60_000_000))
    else:
        data = COMPRESSORS[kind](bytes(5_000_000)) * 200  # these formats allow concatenation
    with pytest.raises(OlseduError, match="Too many bytes once unpacked"):
        read(data)


def test_a_zip_archive_with_clutter(read, to_lists):
    clutter = ["__MACOSX/d/._a.csv", "d/.DS_Store", "d/README.txt", "d/~$a.xlsx", "d/paper.pdf"]
    table = read(write_zip(dict.fromkeys([*clutter, "notes.txt"], "?") | {"d/a.csv": CSV}))
    assert to_lists(table) == TABLE
    assert "Read file 'd/a.csv'. To read 'd/README.txt' or 'notes.txt' instead" in table.notes[0]


def test_sheet_chooses_a_table_in_a_zip_archive(read, to_lists):
    data = write_zip({"d/a.csv": CSV, "d/b.tsv": "z\n7\n"})
    with pytest.raises(OlseduError, match=r"2 tables: 'd/a.csv' and 'd/b.tsv'.*sheet="):
        read(data)
    for sheet in "d/a.csv", "a.csv", "A":
        assert to_lists(read(data, sheet=sheet)) == TABLE
    with pytest.raises(OlseduError, match="no table named 'c'"):
        read(data, sheet="c")


def test_other_formats_in_a_zip_archive(read, to_lists):
    data = write_zip({"a.xlsx": write_xlsx([["z"], [7]])})
    assert to_lists(read(data)) == to_lists(read(data, sheet="Sheet")) == {"z": [7]}
    assert to_lists(read(write_zip({"a.rds": write_rds(pack_frame(z=pack_vector([7])))}))) == {
        "z": [7]
    }


def test_archives_that_cannot_be_read(read):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    encrypted = bytearray(write_zip({"a.csv": CSV}))
    encrypted[encrypted.index(b"PK\1\2") + 8] |= 1
    for data, expected in [
        (file.getvalue(), "tar archive"),
        (bytes(encrypted), "password"),
        (write_zip({}), "no files"),
        (write_zip({"a.pdf": "", "b.png": ""}), "only 'a.pdf' and 'b.png'"),
        (write_zip({"a.csv": ""}), "empty.*in its file 'a.csv'"),
    ]:
        with pytest.raises(OlseduError, match=expected):
            read(data)


@pytest.mark.parametrize("name", ["PAR1", "PARE", "X", "A", "BZh", "PK", "RDX2"])
def test_a_column_name_is_not_a_signature(read, to_lists, name):
    assert to_lists(read(f"{name}\n2\n3\n")) == {name: [2, 3]}


def write_parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def test_parquet_types(read, to_lists):
    columns = {
        "n": [2**60 + 1, None],
        "x": [0.1, None],
        "b": [True, None],
        "s": ["Zürich", None],
        "d": [date(2024, 1, 31), None],
        "t": [datetime(2024, 1, 31, 6), None],
        "dt": [timedelta(hours=25), None],
        "empty": [None, None],
    }
    assert to_lists(read(write_parquet(columns, row_group_size=1))) == columns


def test_parquet_types_that_are_converted(read, to_lists):
    moment = datetime(2024, 1, 31, 6, tzinfo=timezone(timedelta(hours=2)))
    columns = {
        "single": pa.array([0.1], pa.float32()),
        "decimal": [Decimal("1.234")],
        "time": [time(6, 30)],
        "zoned": [moment],
        "list": [[1, 2]],
        "bytes": [b"\xff"],
    }
    table = read(write_parquet(columns))
    assert to_lists(table) == {
        "single": [0.1],
        "decimal": [1.234],
        "time": [timedelta(hours=6.5)],
        "zoned": [moment.astimezone(UTC).replace(tzinfo=None)],
    }
    assert table.metadata["single"].is_single_precision and "'list' and 'bytes'" in table.notes[0]


def test_parquet_categories_keep_their_order(read):
    values, levels = ["mid", "low", None, "high"], ["low", "mid", "high"]
    frame = pd.DataFrame({"g": pd.Categorical(values, levels)})
    file = io.BytesIO()
    pl.DataFrame({"g": pl.Series(values, dtype=pl.Enum(levels))}).write_parquet(file)
    for data in frame.to_parquet(), frame.to_parquet(row_group_size=1), file.getvalue():
        table = read(data)
        assert (table["g"].tolist(), table.levels["g"]) == (values, levels)


@pytest.mark.parametrize(
    ("index", "is_kept"), [([7, 3, 4], False), ([*"abc"], True), ([1990, 1991, 1995], True)]
)
def test_a_pandas_index_in_parquet(read, to_lists, index, is_kept):
    table = read(pd.DataFrame(TABLE, index=index).to_parquet())
    assert to_lists(table) == ({"rownames": index} | TABLE if is_kept else TABLE)


def test_a_pandas_range_index_in_parquet(read, to_lists):
    for name, expected_name in [("year", "year"), (None, "rownames")]:
        frame = pd.DataFrame(TABLE, index=pd.RangeIndex(1990, 1993, name=name))
        assert to_lists(read(frame.to_parquet())) == {expected_name: [1990, 1991, 1992]} | TABLE
    assert to_lists(read(pd.DataFrame(TABLE).to_parquet())) == TABLE


def test_parquet_errors(read):
    for data, options, expected in [
        (write_parquet(TABLE)[:-20], {}, "damaged or incomplete"),
        (write_parquet({"x": np.zeros(10_000_001, bool)}), {}, "Too many rows"),
        (write_parquet({"x": pa.array([], pa.int8())}), {}, "no rows"),
        (write_parquet(TABLE), {"encoding": "utf-8"}, "does not apply"),
        (write_parquet(TABLE), {"header": True}, "does not apply"),
    ]:
        with pytest.raises(OlseduError, match=expected):
            read(data, **options)


# R's serialisation format: each object is a word of type and flags, its content, its attributes.
def pack_integers(*values):
    return struct.pack(f">{len(values)}i", *values)


def pack_string(text):
    if text is None:
        return pack_integers(9, -1)
    content = text if isinstance(text, bytes) else text.encode()
    return pack_integers(9, len(content)) + content


def pack_pairs(pairs):
    items = (pack_integers(0x402, 1) + pack_string(name) + value for name, value in pairs.items())
    return b"".join(items) + pack_integers(254)


def pack_object(type_code, items, attributes):
    head = pack_integers(type_code | (0x200 if attributes else 0), len(items))
    pairs = {name.rstrip("_"): value for name, value in attributes.items()}
    return head + b"".join(items) + (pack_pairs(pairs) if pairs else b"")


def pack_vector(values, **attributes):
    if isinstance(values[0], str | bytes):
        return pack_object(16, list(map(pack_string, values)), attributes)
    if isinstance(values[0], float):
        missing = bytes.fromhex("7ff00000000007a2")
        items = [missing if value is None else struct.pack(">d", value) for value in values]
        return pack_object(14, items, attributes)
    items = [pack_integers(-(2**31) if value is None else value) for value in values]
    return pack_object(10 if isinstance(values[0], bool) else 13, items, attributes)


def pack_frame(row_names=(None, -2), **columns):
    names = [-(2**31), *row_names[1:]] if row_names[0] is None else row_names
    attributes = {
        "names": pack_vector(list(columns)),
        "class": pack_vector(["tbl_df", "tbl", "data.frame"]),
        "row.names": pack_vector(names),
    }
    return pack_object(19, list(columns.values()), attributes)


def write_rds(content, prefix=b""):
    return gzip.compress(prefix + b"X\n" + pack_integers(2, 0x40202, 0x20300) + content)


def write_rdata(**objects):
    return write_rds(pack_pairs(objects), b"RDX2\n")


def test_r_variable_labels(read):
    def pack_labelled(values, label, **attributes):
        return pack_vector(values, label=pack_vector([label]), **attributes)

    factor = {"class_": pack_vector(["factor"]), "levels": pack_vector(["low", "high"])}
    frame = pack_frame(
        x=pack_labelled([0.1, 0.2], "Größe\n(cm)"),
        s=pack_labelled(["a", "b"], "Town"),
        f=pack_labelled([2, 1], "Dose", **factor),
        d=pack_labelled([19753.0, 19754.0], "Day", class_=pack_vector(["Date"])),
        scaled=pack_labelled([1.5, 2.5], "Score", dim=pack_vector([2, 1])),
        same=pack_labelled([1, 2], "same"),
        numeric_label=pack_labelled([1, 2], 7),
    )
    labels = [metadata.label for metadata in read(write_rds(frame)).metadata.values()]
    assert labels == ["Größe (cm)", "Town", "Dose", "Day", "Score", None, None]


def test_r_types(read, to_lists):
    def pack_classed(values, name, **attributes):
        return pack_vector(values, class_=pack_vector([name]), **attributes)

    frame = pack_frame(
        n=pack_vector([7, None]),
        x=pack_vector([0.1, None]),
        b=pack_vector([False, None]),
        s=pack_vector(["Zürich", None]),
        f=pack_classed([2, None], "factor", levels=pack_vector(["low", "high"])),
        d=pack_classed([19753.0, None], "Date"),
        t=pack_classed([21600.25, None], "POSIXct"),
        dt=pack_classed([25.0, None], "difftime", units=pack_vector(["hours"])),
        scaled=pack_vector([1.5, 2.5], dim=pack_vector([2, 1])),
        nested=pack_object(19, [pack_vector([1]), pack_vector([2])], {}),
    )
    table = read(write_rds(frame))
    assert to_lists(table) == {
        "n": [7, None],
        "x": [0.1, None],
        "b": [False, None],
        "s": ["Zürich", None],
        "f": ["high", None],
        "d": [date(2024, 1, 31), None],
        "t": [datetime(1970, 1, 1, 6, 0, 0, 250_000), None],
        "dt": [timedelta(hours=25), None],
        "scaled": [1.5, 2.5],
    }
    assert table.levels["f"] == ["low", "high"] and "'nested'" in table.notes[0]


def test_haven_labels_and_missing_codes(read, to_lists):
    labels = pack_vector([1.0, None], names=pack_vector(["Poor", "Tagged"]))
    missing = {"na_values": pack_vector([9.0]), "na_range": pack_vector([90.0, 99.0])}
    column = pack_vector([1.0, 2, 3, 9, 98], labels=labels, **missing)
    table = read(write_rds(pack_frame(x=column)))
    assert to_lists(table) == {"x": [1, 2, 3, None, None]}
    assert table.metadata["x"].value_labels == {1: "Poor"}


@pytest.mark.parametrize(
    ("row_names", "expected"),
    [([3, 9], None), (["3", "9"], None), (["a", "b"], ["a", "b"]), ([1947, 1948], [1947, 1948])],
)
def test_r_row_names(read, to_lists, row_names, expected):
    table = read(write_rds(pack_frame(row_names, x=pack_vector([1, 2]))))
    assert to_lists(table).get("rownames") == expected


def test_an_r_matrix(read, to_lists):
    shape = pack_vector([3, 2])
    names = pack_object(19, [pack_integers(254), pack_vector(["x", "y"])], {})
    values = [1.0, 2, 4, 2.5, 3, 5]
    assert to_lists(read(write_rds(pack_vector(values, dim=shape, dimnames=names)))) == TABLE
    assert read(write_rds(pack_vector(values, dim=shape))).columns == ["V1", "V2"]


def test_the_objects_in_an_rdata_file(read, to_lists):
    vectors = {name: pack_vector(values) for name, values in TABLE.items()}
    first, second = pack_frame(**vectors), pack_frame(z=pack_vector([7]))
    assert to_lists(read(write_rdata(**vectors))) == TABLE
    assert to_lists(read(write_rdata(n=pack_vector([1]), first=first))) == TABLE
    assert to_lists(read(write_rdata(first=first, second=second), sheet="second")) == {"z": [7]}
    with pytest.raises(OlseduError, match=r"2 tables: 'first' and 'second'.*sheet="):
        read(write_rdata(first=first, second=second))


def test_r_text_in_another_encoding(read):
    data = write_rds(pack_frame(s=pack_vector(["рост".encode("cp1251"), "a"])))
    assert read(data, encoding="cp1251")["s"].tolist() == ["рост", "a"]


def pack_sequence(length, start, step):
    description = pack_integers(2, 1) + pack_string("compact_intseq") + pack_integers(254)
    state = pack_vector([float(length), start, step])
    return pack_integers(238) + description + state + pack_integers(254)


def test_r_sequences(read):
    assert read(write_rds(pack_frame(x=pack_sequence(3, 3, -1))))["x"].tolist() == [3, 2, 1]
    with pytest.raises(OlseduError, match="Too many values"):
        read(write_rds(pack_frame(x=pack_sequence(2e9, 1, 1))))


def test_r_errors(read):
    frame = pack_frame(x=pack_vector([1, 2]))
    for data, options, expected in [
        (write_rds(pack_vector([1, 2])), {}, "no data frame"),
        (write_rds(frame[:-30]), {}, "damaged or incomplete"),
        (write_rds(pack_integers(19, 1) * 5000), {}, "nesting"),
        (write_rds(frame), {"sheet": "a"}, "no sheet"),
        (write_rds(frame), {"skip_rows": 1}, "does not apply"),
    ]:
        with pytest.raises(OlseduError, match=expected):
            read(data, **options)


def test_a_missing_extra_is_named(read, monkeypatch):
    contents = write_parquet(TABLE), write_rds(pack_vector([1]))
    for library, data in zip(("pyarrow", "rdata"), contents, strict=True):
        monkeypatch.setitem(sys.modules, library, None)
        with pytest.raises(OlseduError, match=r'pip install "\.\[formats\]"'):
            read(data)
