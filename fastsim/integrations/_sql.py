"""Functions for SQL engines.

They give NULL where `fastsim.score` gives NaN: to Spark and DuckDB, NaN is above every number,
so `score >= 4` would keep the rows that have no text.
"""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from fastsim._engine.pipeline import OnError
from fastsim._extras import require
from fastsim._scoring.catalog import ModelLike
from fastsim.integrations._scorer import Scorer


def register_duckdb(
    connection: Any,
    *,
    name: str = "fastsim",
    model: ModelLike = "default",
    workers: int = 1,
    on_error: OnError = "raise",
) -> None:
    """Add the function `name(VARCHAR, VARCHAR) -> FLOAT` to a DuckDB connection.

    A NULL or blank text scores NULL, as does one that is refused under `on_error="nan"`.
    """
    function = _arrow_function(Scorer(model, workers, on_error))
    connection.create_function(
        name, function, ["VARCHAR", "VARCHAR"], "FLOAT", type="arrow", null_handling="special"
    )


def spark_udf(
    *, model: ModelLike = "default", workers: int = 1, on_error: OnError = "raise"
) -> Callable[..., Any]:
    """A UDF from two string columns to a float column, for Spark 3.5 or later.

    A null or blank text scores null, as does one that is refused under `on_error="nan"`.
    """
    functions = require("pyspark.sql.functions", extra="spark")
    float_type = require("pyspark.sql.types", extra="spark").FloatType()
    scorer = Scorer(model, workers, on_error)
    if hasattr(functions, "arrow_udf"):  # from Spark 4.1; it makes no Python strings
        return functions.arrow_udf(_arrow_function(scorer), float_type)
    return functions.pandas_udf(_pandas_function(scorer), float_type)


def _arrow_function(scorer: Scorer) -> Callable[[pa.Array, pa.Array], pa.Array]:
    # Spark reads the kind of UDF from these annotations, and its column's name from this name.
    def fastsim(left: pa.Array, right: pa.Array) -> pa.Array:
        return pa.array(scorer(left, right), from_pandas=True)

    return fastsim


def _pandas_function(scorer: Scorer) -> Callable[[Any, Any], Any]:
    series: Any = require("pandas", extra="spark").Series

    def fastsim(left: series, right: series) -> series:
        return series(scorer(left, right))  # Spark turns NaN into null

    return fastsim
