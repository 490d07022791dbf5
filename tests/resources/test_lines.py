import bz2
import gzip
import lzma

import pyarrow as pa
import pytest

from fastsim.resources import _lines
from fastsim.resources._lines import parse_lines, read_lines


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_encodings_are_found_as_for_tables(tmp_path, encoding):
    (tmp_path / "file").write_bytes("the\r\ndéjà vu\r\n".encode(encoding))
    assert list(read_lines(tmp_path / "file")) == [(1, "the"), (2, "déjà vu")]


def test_a_code_page_is_not_guessed(tmp_path):
    (tmp_path / "file").write_bytes("the\nvčera\n".encode("cp1250"))
    with pytest.raises(ValueError, match="line 2: is not UTF-8"):
        list(read_lines(tmp_path / "file"))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd])
def test_lines_keep_their_numbers(tmp_path, pack):
    (tmp_path / "file").write_bytes(pack("\ufeffone\r\n \r\ndéjà\u2028vu\nlast".encode()))
    assert list(read_lines(tmp_path / "file")) == [(1, "one"), (3, "déjà\u2028vu"), (4, "last")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1\nb x\n", "line 2: invalid literal"),
        (b"a 1\n\nb\n", "line 3: has too few fields"),
        (b"\xc3\xa9 1\n\xe9 2\n", "line 2: is not UTF-8"),
        (b"word 1\n\0\1 2\n", "line 2: holds binary data"),
        (gzip.compress(b"a 1\n")[:-9], "damaged or cut-off gzip"),
        (b"a 1\n" + b"b" * 200, "line 2: is over 100 characters"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(_lines, "_MAX_LINE", 100)
    (tmp_path / "counts.txt").write_bytes(content)
    with pytest.raises(ValueError, match=f"counts.txt. {message}"):
        list(parse_lines(tmp_path / "counts.txt", lambda line: int(line.split()[1])))
