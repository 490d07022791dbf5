"""Real Spark and Ray instances with two workers each, on the loopback address only."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import fastsim
from tests.needs import lacking, library

LOOPBACK = "127.0.0.1"


def _environment(**variables):
    """Workers must import the fastsim that is under test."""
    return mock.patch.dict(
        os.environ, PYTHONPATH=str(Path(fastsim.__file__).resolve().parent.parent), **variables
    )


@contextlib.contextmanager
def spark_cluster():
    """A master, and two executors that are processes of their own."""
    pyspark = library("pyspark", "test-pipelines")
    if not shutil.which("java") and not os.environ.get("JAVA_HOME"):
        lacking("Spark needs Java 17 or later")
    home = Path(pyspark.__file__).parent
    scala = next(home.glob("jars/spark-core_*")).name.removeprefix("spark-core_").split("-")[0]
    quick_java = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djava.net.preferIPv4Stack=true"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # The executors' work folder goes under SPARK_HOME.
        for folder in ("bin", "jars", "python"):
            os.symlink(home / folder, Path(scratch, folder))
        settings = {
            "spark.master": "local-cluster[2,1,1024]",
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.driver.extraJavaOptions": quick_java,
            "spark.executor.extraJavaOptions": quick_java,
            "spark.local.dir": scratch,
            "spark.sql.warehouse.dir": f"{scratch}/warehouse",
            "spark.sql.execution.arrow.maxRecordsPerBatch": 2000,
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
        }
        with _environment(
            SPARK_HOME=scratch,
            SPARK_SCALA_VERSION=scala,
            SPARK_LOCAL_IP=LOOPBACK,
            SPARK_LOCAL_HOSTNAME=LOOPBACK,
            PYSPARK_PYTHON=sys.executable,
        ):
            session = pyspark.sql.SparkSession.builder.config(map=settings).getOrCreate()
            try:
                yield session
            finally:
                session.stop()


@contextlib.contextmanager
def ray_cluster():
    """One node with two worker processes."""
    with (
        # Not tmp_path: a socket's path has a short limit.
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        _environment(
            HOME=scratch,  # Ray writes a token there
            RAY_USAGE_STATS_ENABLED="0",
            # On every system: use the loopback address, and don't look for a route to the outside.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
            RAY_DATA_DISABLE_PROGRESS_BARS="1",
        ),
    ):
        ray = library("ray", "test-pipelines")
        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "ray was imported too early"
        # Even with the dashboard and the statistics off, this server asks cloud metadata hosts.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(
                "local",
                num_cpus=2,
                num_gpus=0,
                resources={"TPU": 0},
                include_dashboard=False,
                object_store_memory=500_000_000,
                _node_ip_address=LOOPBACK,
                _temp_dir=scratch,
            )
        try:
            yield ray
        finally:
            ray.shutdown()
