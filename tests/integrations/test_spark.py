import os
import signal
import subprocess

import pyarrow.parquet as pq
import pytest

import fastsim
from fastsim.integrations import spark_udf
from tests.docs.sections import run_example
from tests.integrations.clusters import spark_cluster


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
                # This worker's parent is Spark's Python daemon, whose parent is the executor.
                executor = subprocess.check_output(["ps", "-o", "ppid=", "-p", str(os.getppid())])
                command = ["ps", "-ww", "-o", "args=", "-p", executor.strip()]
                assert b"CoarseGrainedExecutorBackend" in subprocess.check_output(command)
                killed.touch()
                os.kill(int(executor), signal.SIGKILL)
                os._exit(1)
            yield batch

    rows = spark.read.parquet(shards).withColumn("score", spark_udf()("a", "b"))
    check_scores(to_arrow(rows.mapInArrow(lose_the_executor_once, rows.schema)))
    assert killed.exists()
