"""What the fuzzers have found."""

from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim import resources
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._reader import Reader
from tests.format1 import MODEL
from tests.fuzz.loaders import edited
from tests.needs import library

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_signalling_nan_among_binary_vectors_is_named(tmp_path):
    library("gensim", "resources")
    (tmp_path / "vectors").write_bytes(b"1 2\ndog \0\0\0\0\1\0\x80\x7f")
    with pytest.raises(ValueError, match="the vector of 'dog' holds a value that is not finite"):
        resources.import_vectors(tmp_path / "vectors")


@pytest.mark.parametrize(
    "edit", [[["meta", "meta", "name"], float("nan")], [["meta", "options", "tag_weights"], "nan"]]
)
def test_a_model_that_could_not_be_saved_again_is_refused(tmp_path, edit):
    (tmp_path / "model.fsm").write_bytes(edited(MODEL, [edit]))
    with pytest.raises(fastsim.ModelFileError, match="manifest is not valid"):
        fastsim.load(tmp_path / "model.fsm")


def test_a_long_file_may_repeat_a_columns_name(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,note,note\n" + "It is late.,It is due.,x,y\n" * 200_000)
    with closing(Reader([str(tmp_path / "in.csv")], ReadOptions(columns=("a", "b")))) as reader:
        assert reader.read_all().table.shape == (200_000, 4)


def test_a_parquet_file_with_no_columns_is_refused(tmp_path):
    pq.write_table(pa.table({}), tmp_path / "in.parquet")
    with pytest.raises(FileError, match="in.parquet: it has no columns"):
        Reader([str(tmp_path / "in.parquet")], ReadOptions())
