"""Scoring and de-duplication inside DuckDB, Spark, Ray Data and Hugging Face `datasets`.

Each of these runs many batches at once, so `workers`, the threads for one batch, defaults to 1.
"""

from fastsim.integrations._batches import BatchScorer
from fastsim.integrations._clusters import dedupe, find_leaks
from fastsim.integrations._sql import register_duckdb, spark_udf

__all__ = ["BatchScorer", "dedupe", "find_leaks", "register_duckdb", "spark_udf"]
