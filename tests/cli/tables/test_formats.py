import bz2
import gzip
import io
import json
import lzma
import pickle
import struct
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._reader import Reader

ROW = '{"text1": "A cat naps.", "text2": "2024-01-01"}\n'
TSV = "text1\ttext2\nA cat naps.\tA cat sleeps.\n"


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def zstd_as_pzstd_writes_it(data):
    frame = zstd(data)
    return struct.pack("<3I", 0x184D2A50, 4, len(frame)) + frame


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, zstd, zstd_as_pzstd_writes_it]
)
def test_compression_is_known_by_content_and_a_cut_file_is_refused(read, pack):
    packed = pack("".join(f"Row {n}.\tThat is row {n * n}.\n" for n in range(500)).encode())
    assert len(read("a.tsv", packed + packed).texts) == 1000
    with pytest.raises(FileError, match="a.tsv: damaged or cut-off"):
        read("a.tsv", packed[:-20])


def test_text_is_not_decompressed_for_its_name_or_first_letters(read):
    assert read("a.tsv.gz", "BZh9 is a code.\tIt is.\n").texts == [("BZh9 is a code.", "It is.")]


def zip_of(*parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for part in parts:
            archive.writestr(part, TSV)
    return packed.getvalue()


TAR = tarfile.TarInfo("pairs.tsv").tobuf()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zip_of("pairs.tsv"), "a zip archive"),
        (zip_of("mimetype", "content.xml"), "an OpenDocument file"),
        (zip_of("[Content_Types].xml", "xl/workbook.bin"), "a binary workbook"),
        (TAR, "a tar archive"),
        (gzip.compress(TAR), "a tar archive"),
        (b"SQLite format 3\0" + bytes(84), "an SQLite database"),
        (pickle.dumps([TSV]), "a pickle"),
    ],
    ids=range(7),
)
def test_what_is_not_read_is_called_by_its_name(read, content, cause):
    with pytest.raises(FileError, match=f"data: this is {cause}"):
        read("data", content)


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl"])
def test_the_limit_on_columns_is_stated(read, name):
    keys = [f"k{number}" for number in range(20_001)]
    with pytest.raises(FileError, match="20,001 columns; the limit is 20,000"):
        read(name, "\t".join(keys) if name == "a.tsv" else json.dumps(dict.fromkeys(keys)))


def test_a_third_file_of_lines_is_the_stated_cause(read):
    for name in "abc":
        Path(name).write_text("A cat naps.\n")
    with pytest.raises(FileError, match="side by side, which takes 2 files of texts; got 3"):
        read(["a", "b", "c"])


def test_json_lines_keep_dates_as_text_and_missing_keys_as_null(read):
    found = read("a.jsonl", ROW + '\n{"text2": "x", "text1": null}\n{"text1": "y"}')
    assert found.texts == [("A cat naps.", "2024-01-01"), (None, "x"), ("y", None)]
    assert found.lines == [1, 3, 4]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text1": "cut', "not valid JSON"),
        (ROW.strip() * 2, "not valid JSON"),
        ('["a", "b"]', "not a JSON object"),
        ('{"text1": 7, "text2": "b"}', "not text"),
        (r'{"text1": "\udc00", "text2": "b"}', "surrogate"),
        ('{"text1": ' + "[" * 100_000 + "}", "too deep"),
    ],
    ids=range(6),
)
def test_a_bad_json_line_is_named(read, line, reason):
    with pytest.raises(FileError, match=f"line 2: .*{reason}"):
        read("a.jsonl", f"{ROW}{line}\n{ROW}")
    assert read("a.jsonl", on_error="skip").lines == [1, 3]


def test_whole_gold_scores_may_be_followed_by_fractions(read, small_chunks):
    small_chunks(16)
    lines = [json.dumps({"text1": "a", "text2": "b", "gold": g}) for g in [1] * 9 + [2.5]]
    assert read("a.jsonl", "\n".join(lines), needs_gold=True).batch.gold[-1] == 2.5


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["a.json", "piped"])
def test_a_json_array_is_read_a_chunk_at_a_time(read, small_chunks, name, indent):
    rows = [{"id": n, "text1": f'A "café" ]}},\n{n}', "text2": "猫 " * n} for n in range(30)]
    small_chunks(50)
    found = read(name, json.dumps(rows, indent=indent, ensure_ascii=False))
    assert found.texts == [(row["text1"], row["text2"]) for row in rows]
    assert found.batch.place(29) == f"{name}, item 30"
    assert read("empty.json", " [ ]\n").texts == []


@pytest.mark.parametrize("ending", ["", ",", ",]", ', {"text1": "cut', "] []", ROW + "]"])
def test_a_broken_json_array_always_stops_the_run(read, ending):
    with pytest.raises(FileError, match="a.json, item 2: not valid JSON"):
        read("a.json", f"[{ROW}{ending}", on_error="skip")


def test_an_item_that_is_no_object_is_a_bad_row(read):
    assert read("a.json", f"[{ROW}, null, 7, {ROW}]", on_error="skip").lines == [1, 4]


@pytest.mark.parametrize("document", [{"data": [json.loads(ROW)]}, ["a b", "c d"]])
def test_other_json_documents_are_told_what_is_expected(read, document):
    with pytest.raises(FileError, match="expected an array of objects, or one whole object"):
        read("a.json", json.dumps(document, indent=1))


@pytest.mark.parametrize("new_writer", [pa.ipc.new_file, pa.ipc.new_stream])
def test_arrow_files_and_streams_in_a_hugging_face_folder(read, new_writer):
    table = pa.table({"n": [1, 2, 3], "x": ["a b", None, "c d"], "y": ["e f", "g h", "i j"]})
    Path("set").mkdir()
    Path("set/dataset_info.json").write_text("{\n}")
    Path("set/state.json").write_text("{\n}")
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    for name in ("data-00000-of-00001.arrow", "cache-0123456789abcdef.arrow"):
        with new_writer(f"set/{name}", table.schema, options=options) as writer:
            writer.write_table(table, max_chunksize=2)
    assert read("set").batch.table.equals(table)
    content = Path("set", name).read_bytes()
    assert read("piped", content).texts == [("a b", "e f"), (None, "g h"), ("c d", "i j")]
    with pytest.raises(FileError, match="cut: not a sound Arrow file"):
        read("cut", content[:-30])


def test_rows_of_feather_from_polars_can_be_picked(read):
    frame = pl.DataFrame({"x": ["a b", "c d"], "tags": [[{"k": "p"}], []], "kind": ["u", "v"]})
    frame.cast({"kind": pl.Categorical}).write_ipc("a.feather")
    if int(pa.__version__.split(".")[0]) < 18:
        with pytest.raises(FileError, match="a newer one may"):
            read("a.feather")
        return
    batch = read("a.feather", text_count=1, columns=("x",)).batch
    assert batch.take(np.array([1, 0])).table.to_pylist() == frame.reverse().to_dicts()


@pytest.mark.parametrize("other_columns", [True, False])
def test_a_big_parquet_column_is_read_in_small_pieces_or_not_at_all(tmp_path, other_columns):
    blobs = pa.DictionaryArray.from_arrays([0] * 300, [b"x" * 200_000])
    table = pa.table({"text1": ["a b"] * 300, "blob": blobs, "text2": ["c d"] * 300})
    pq.write_table(table, path := str(tmp_path / "a.parquet"), store_schema=False)
    before, held = pa.total_allocated_bytes(), []
    with closing(Reader([path], ReadOptions(other_columns=other_columns))) as reader:
        for batch in reader:
            held.append(pa.total_allocated_bytes() - before)
            assert set(batch.texts[1].to_pylist()) <= {"c d"}
            assert batch.table["blob"].null_count == (0 if other_columns else len(batch))
    assert max(held) < (20e6 if other_columns else 1e6)


@pytest.mark.parametrize("kind", [pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
def test_parquet_text_types_and_row_numbers(read, kind):
    texts = pa.array(["a b", None, "c d"]).cast(kind)
    pq.write_table(pa.table({"n": [1, 2, 3], "x": texts, "y": texts}), "a.pq", row_group_size=2)
    found = read("a.pq")
    assert found.texts == [("a b", "a b"), (None, None), ("c d", "c d")]
    assert found.batch.place(2) == "a.pq, row 3"
    with pytest.raises(FileError, match="'n' holds int64, not text"):
        read("a.pq", columns=("n", "x"))


def test_invalid_utf8_in_parquet_is_a_bad_row(read):
    texts = pa.array([b"fine", b"\xff", b"good"]).view(pa.string())
    pq.write_table(pa.table({"x": texts, "y": texts}), "a.parquet")
    with pytest.raises(FileError, match="row 2: not valid UTF-8"):
        read("a.parquet")


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.arrow"])
def test_a_damaged_binary_file_is_named(read, name):
    with pytest.raises(FileError, match=f"{name}: not a sound"):
        read(name, TSV)


def test_shards_come_in_natural_order_with_their_columns_matched_by_name(read):
    Path("set").mkdir()
    Path("set/part-10.csv").write_text("Text 2,Text 1\nright,left\n")
    Path("set/part-2.tsv.gz").write_bytes(gzip.compress(TSV.encode()))
    for name in ("part-0.tsv", "part-3.tsv", "_SUCCESS", ".part-2.crc"):
        Path("set", name).touch()
    Path("set/README.txt").write_text("Pairs.")
    for given in ("set", "set/part-*"):
        found = read(given)
        assert found.texts == [("A cat naps.", "A cat sleeps."), ("left", "right")]
        assert found.batch.place(1) == "set/part-10.csv, line 2"


def test_a_shard_without_the_header_loses_no_row(read):
    Path("2.tsv").write_text("A dog barks.\tA dog howls.\n")
    Path("1.tsv").write_text(TSV)
    with pytest.raises(FileError, match="shards need the same columns"):
        read(["1.tsv", "2.tsv"])


def test_json_shards_may_differ_in_optional_keys(read):
    Path("1.jsonl").write_text(ROW)
    Path("2.jsonl").write_text(ROW.replace("{", '{"tag": 1, '))
    assert len(read("*.jsonl").texts) == 2


def test_parallel_files_stay_in_step(read, small_chunks):
    small_chunks(50)
    left, right = [f"line {n}" * (n % 3) for n in range(99)], [f'"{n}' * 9 for n in range(99)]
    Path("a.txt").write_text("\n".join(left) + "\n")
    Path("b.txt").write_text("\r\n".join(right), encoding="utf-16", newline="")
    assert read(["a.txt", "b.txt"]).texts == list(zip(left, right, strict=True))
    Path("b.txt").write_text("\n".join(right[1:]))
    with pytest.raises(FileError, match="a.txt has 99, b.txt has 98"):
        read(["a.txt", "b.txt"])


@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.jsonl"])
def test_an_empty_file_has_no_rows(read, name):
    assert read(name, "", needs_gold=True).texts == []


def test_columns_choose_the_sides_of_parallel_files(read):
    Path("a.txt").write_text("A cat naps.\n")
    Path("b.txt").write_text("A dog barks.\n")
    assert read(["a.txt", "b.txt"], columns=("2", "1")).texts == [("A dog barks.", "A cat naps.")]
    with pytest.raises(FileError, match="no column 'title'"):
        read(["a.txt", "b.txt"], columns=("title", "1"))


@pytest.mark.parametrize("given", ["run=7", "run=7/*/*.parquet"])
def test_partition_folders_give_their_column_back(read, given):
    table = pa.table({"text1": ["A b."] * 3, "text2": ["C d."] * 3, "lang": ["en", "pt/BR", None]})
    pq.write_to_dataset(table, "run=7", partition_cols=["lang"])
    found = read(given)
    assert found.names == ["text1", "text2", "lang"]
    assert found.batch.table["lang"].to_pylist() == [None, "en", "pt/BR"]
    assert read("run=7/lang=en").names == ["text1", "text2"]


def test_a_delta_table_is_refused(read):
    Path("table/_delta_log").mkdir(parents=True)
    with pytest.raises(FileError, match="table: a Delta table"):
        read("table")


def test_invalid_utf8_under_a_path_is_a_bad_row(read):
    texts = pa.array([b'{"k": "a"}', b'{"k": "\xff"}']).view(pa.string())
    pq.write_table(pa.table({"x": texts}), "a.parquet")
    assert read("a.parquet", columns=("x.k", "x.k"), on_error="skip").lines == [1]
