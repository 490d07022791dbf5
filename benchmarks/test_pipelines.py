"""Each engine with two workers, from Parquet to scores, beside a local run on two threads."""

import contextlib

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchmarks.pair_files import pair_tables
from fastsim.integrations import BatchScorer, register_duckdb, spark_udf
from tests.integrations.clusters import ray_cluster, spark_cluster
from tests.needs import library

PAIRS, SHARDS = 1_000_000, 8


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path, table = (
        tmp_path_factory.mktemp("shards"),
        pa.concat_tables(map(pa.table, pair_tables(PAIRS))),
    )
    for shard in range(SHARDS):
        pq.write_table(
            table.slice(shard * PAIRS // SHARDS, PAIRS // SHARDS), path / f"{shard}.parquet"
        )
    return str(path)


def locally(folder):
    return BatchScorer("text1", "text2", workers=2)(pq.read_table(folder))


@contextlib.contextmanager
def in_duckdb():
    with library("duckdb", "test").connect(config={"threads": 2}) as connection:
        register_duckdb(connection)
        query = "SELECT id, fastsim(text1, text2) AS score FROM '{}/*.parquet'"
        yield lambda folder: pa.table(connection.sql(query.format(folder)))


@contextlib.contextmanager
def in_datasets():
    datasets = library("datasets", "test-pipelines")

    def run(folder):
        rows = datasets.Dataset(pq.read_table(folder)).with_format("arrow")
        return rows.map(BatchScorer("text1", "text2"), batched=True, num_proc=2).data.table

    yield run


@contextlib.contextmanager
def in_spark():
    with spark_cluster() as spark:
        score = spark_udf()("text1", "text2").alias("score")
        yield lambda folder: spark.read.parquet(folder).select("id", score).toArrow()


@contextlib.contextmanager
def in_ray():
    def run(folder):
        scorer = BatchScorer("text1", "text2")
        rows = ray.data.read_parquet(folder).map_batches(scorer, batch_format="pyarrow")
        return pa.concat_tables(rows.iter_batches(batch_size=None, batch_format="pyarrow"))

    with ray_cluster() as ray:
        yield run


ENGINES = {
    "a local run": lambda: contextlib.nullcontext(locally),
    "DuckDB": in_duckdb,
    "datasets": in_datasets,
    "Spark": in_spark,
    "Ray Data": in_ray,
}


@pytest.mark.benchmark(group="inside other engines")
@pytest.mark.parametrize("who", ENGINES)
def test_engine(benchmark, folder, who):
    with ENGINES[who]() as run:
        result = benchmark.pedantic(run, (folder,), rounds=2).sort_by("id")
    np.testing.assert_array_equal(result["id"], np.arange(PAIRS))
    np.testing.assert_array_equal(result["score"], locally(folder).sort_by("id")["score"])
    benchmark.extra_info.update(pairs=PAIRS, is_peer=who == "a local run", same_scores=True)
