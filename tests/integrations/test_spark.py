import os

import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim.integrations import _clusters, dedupe, find_leaks, spark_udf
from tests.docs.sections import run_example
from tests.integrations.clusters import kill_this_executor, losing_model, spark_cluster


@pytest.fixture(scope="module")
def spark():
    with spark_cluster() as session:
        session.conf.set("spark.sql.files.minPartitionNum", 6)
        yield session


@pytest.fixture
def to_arrow(tmp_path):
    """Spark 3.5 has no `toArrow`."""

    def through_a_file(rows):
        rows.write.parquet(str(tmp_path / "out"))
        return pq.read_table(tmp_path / "out")

    return through_a_file


def test_scores_equal_a_local_run_and_no_text_gives_null(spark, shards, check_scores, to_arrow):
    result = to_arrow(spark.read.parquet(shards).withColumn("score", spark_udf()("a", "b")))
    check_scores(result)
    assert result["score"].null_count == 2


def test_an_own_model_reaches_the_workers_and_loads_once_in_each(
    spark, shards, own_model, own_model_file, check_scores, to_arrow
):
    from pyspark.sql import functions

    # A UDF runs in the same process as the one before it only if they are of one kind.
    has_arrow = hasattr(functions, "arrow_udf")
    udf = functions.arrow_udf if has_arrow else functions.pandas_udf

    def loads_so_far(scores):
        import pyarrow as pa

        from fastsim.integrations._scorer import _load_once

        seen = pa.array([f"{os.getpid()} {_load_once.cache_info().misses}"] * len(scores))
        return seen if has_arrow else seen.to_pandas()

    similarity = spark_udf(model=own_model_file)
    own_model_file.unlink()
    rows = spark.read.parquet(shards).withColumn("score", similarity("a", "b"))
    result = to_arrow(rows.withColumn("loads", udf(loads_so_far, "string")("score")))
    check_scores(result, own_model)
    seen = [entry.split() for entry in result["loads"].unique().to_pylist()]
    assert len(seen) == len(dict(seen)) < rows.rdd.getNumPartitions()
    assert all(int(loads) >= 1 for _, loads in seen)


def test_the_documented_example(spark):
    scored = run_example("pipelines.md", "Spark")["scored"].first()
    assert scored.score == fastsim.score(scored.a, scored.b)


def test_a_job_survives_the_loss_of_an_executor(spark, shards, check_scores, to_arrow, tmp_path):
    killed = tmp_path / "killed"

    def lose_the_executor_once(batches):
        for batch in batches:
            if 10_000 in batch["id"].to_pylist() and not killed.exists():
                killed.touch()
                kill_this_executor()
            yield batch

    rows = spark.read.parquet(shards).withColumn("score", spark_udf()("a", "b"))
    check_scores(to_arrow(rows.mapInArrow(lose_the_executor_once, rows.schema)))
    assert killed.exists()


def in_partitions(spark, table, count):
    schema = spark.createDataFrame(table.to_pylist()).schema
    return spark.createDataFrame(spark.sparkContext.parallelize(table.to_pylist(), count), schema)


@pytest.mark.parametrize("memory", [1 << 30, 400_000], ids=["one_bucket", "many_buckets"])
def test_dedupe_survives_the_loss_of_an_executor(
    spark, tickets, check_groups, to_arrow, tmp_path, monkeypatch, memory
):
    monkeypatch.setattr(_clusters, "SentModel", losing_model(tmp_path, kill_this_executor))
    found = dedupe(in_partitions(spark, tickets, 3), "text", output="groups", task_memory=memory)
    check_groups(to_arrow(found), memory)
    assert (tmp_path / "killed").exists()


def test_dropped_rows_come_with_their_kept_ones(spark, tickets, check_dropped, to_arrow):
    rows = in_partitions(spark, tickets, 2)
    check_dropped(to_arrow(dedupe(rows, "text", by="team", output="dropped")))
    with pytest.raises(TypeError, match="column 'id' must hold text"):
        dedupe(rows, "id")


def test_kept_rows_have_only_their_own_columns_and_hold_when_the_source_grows(spark, tmp_path):
    def append(*texts):
        rows = spark.createDataFrame([(text, 1) for text in texts], "`a.b` string, Score int")
        rows.coalesce(1).write.mode("append").parquet(str(tmp_path / "rows"))

    append("Hello.", "Hello.", None)
    rows = spark.read.parquet(str(tmp_path / "rows"))
    with pytest.raises(ValueError, match="column 'Score' already"):
        dedupe(rows, "a.b", output="dropped")
    kept = dedupe(rows, "a.b")
    append(*(f"A longer file is read first: {n}" for n in range(50)))
    assert [row.asDict() for row in kept.sort("`a.b`").collect()] == [
        {"a.b": None, "Score": 1},
        {"a.b": "Hello.", "Score": 1},
    ]


def test_leaks(spark, leaks):
    test, train, expected = leaks
    found = find_leaks(test, in_partitions(spark, train, 2), "text").collect()
    assert sorted((row.id, row.item, row.kind) for row in found) == expected
