import duckdb
import pyarrow as pa
import pytest

from fastsim.integrations import register_duckdb


@pytest.fixture
def connection():
    with duckdb.connect(config={"threads": 2, "autoinstall_known_extensions": False}) as opened:
        register_duckdb(opened)
        yield opened


def test_scores_equal_a_local_run(connection, shards, own_model, own_model_file, check_scores):
    register_duckdb(connection, name="mine", model=own_model_file)
    for name, model in (("fastsim", "default"), ("mine", own_model)):
        query = f"SELECT id, {name}(a, b) AS score FROM '{shards}/*.parquet'"
        check_scores(pa.table(connection.sql(query)), model)


def test_a_filter_drops_rows_with_no_text(connection):
    rows = "VALUES ('A dog barks.'), (NULL), (' ')"
    query = f"SELECT text FROM ({rows}) t(text) WHERE fastsim(text, 'A dog barks.') >= 4"
    assert connection.sql(query).fetchall() == [("A dog barks.",)]


def test_a_text_over_the_limit_is_quoted_or_null(connection):
    with pytest.raises(duckdb.Error, match="'far far .*1,000,000 characters; on_error='nan'"):
        connection.sql("SELECT fastsim('near', repeat('far ', 250_001))").fetchall()
    register_duckdb(connection, name="lenient", on_error="nan")
    assert connection.sql("SELECT lenient('near', repeat('far ', 250_001))").fetchall() == [(None,)]
