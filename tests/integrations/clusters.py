"""Real Spark and Ray instances with two workers each, on the loopback address only."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from unittest import mock

import fastsim
from fastsim._large.on_ray import LOOPBACK, ray_session
from tests.needs import lacking, library


def _environment(**variables):
    """Workers must import the fastsim that is under test."""
    return mock.patch.dict(
        os.environ, PYTHONPATH=str(Path(fastsim.__file__).resolve().parent.parent), **variables
    )


@contextlib.contextmanager
def spark_cluster(partitions=2):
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
            "spark.sql.shuffle.partitions": partitions,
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
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        # Ray writes a token in the home folder. The last is needed before the import.
        _environment(HOME=scratch, RAY_ADDRESS="local", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0"),
    ):
        library("ray", "test-pipelines")
        with ray_session(2) as ray:
            yield ray


def kill_this_process():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_this_executor():
    # This worker's parent is Spark's Python daemon, whose parent is the executor.
    executor = subprocess.check_output(["ps", "-o", "ppid=", "-p", str(os.getppid())])
    command = ["ps", "-ww", "-o", "args=", "-p", executor.strip()]
    assert b"CoarseGrainedExecutorBackend" in subprocess.check_output(command)
    os.kill(int(executor), signal.SIGKILL)
    os._exit(1)


def losing_model(folder, kill):
    """Stands for `SentModel`. The first worker that groups a bucket calls `kill`."""

    def model():
        if any(frame.name == "group_bucket" for frame in traceback.extract_stack()):
            with contextlib.suppress(FileExistsError):
                (folder / "killed").touch(exist_ok=False)
                kill()
        return fastsim.load()

    return lambda name: model
