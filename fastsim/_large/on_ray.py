"""Ray Data as the engine."""

import contextlib
import functools
import logging
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from fastsim._extras import require
from fastsim._large.engine import Step, for_each_part

LOOPBACK = "127.0.0.1"


class RayEngine:
    """It shuffles by sorting, whose tasks are run again after a worker's loss. Ray's hash shuffle
    holds its rows in actors, and would lose them."""

    def __init__(self, announce: Callable[[str], None] = lambda name: None) -> None:
        self._announce = announce

    def map(self, data: Any, step: Step, schema: pa.Schema) -> Any:
        def fastsim(table: pa.Table) -> Iterator[pa.Table]:
            yield from filter(len, step(table) if len(table) else ())
            yield schema.empty_table()  # so that a dataset of no rows still has its columns

        return data.map_batches(
            fastsim, batch_size=None, batch_format="pyarrow", zero_copy_batch=True
        )

    def store(self, name: str, data: Any) -> Any:
        self._announce(name)
        return data.materialize()

    def shuffle(
        self, name: str, inputs: Sequence[Any], parts: int, step: Step, schema: pa.Schema
    ) -> Any:
        rows = inputs[0].union(*inputs[1:]) if inputs[1:] else inputs[0]
        in_parts = rows.sort("part", boundaries=[part - 0.5 for part in range(1, max(parts, 2))])
        return self.store(name, self.map(in_parts, functools.partial(_on_block, step), schema))

    def read(self, data: Any) -> Iterator[pa.Table]:
        return filter(len, data.iter_batches(batch_size=None, batch_format="pyarrow"))


@contextlib.contextmanager
def ray_session(cores: int) -> Iterator[Any]:
    """Ray, joined to the cluster that RAY_ADDRESS names, or else to one on this machine alone."""
    from unittest import mock

    is_local = os.environ.get("RAY_ADDRESS", "local") in ("", "local")
    variables = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_DATA_DISABLE_PROGRESS_BARS": "1"}
    if is_local:
        # On every system: use the loopback address, and don't look for a route to the outside.
        variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    with mock.patch.dict(os.environ, variables), contextlib.ExitStack() as stack:
        ray = require("ray", extra="ray")
        require("ray.data", extra="ray")
        if not ray.is_initialized():
            options = {"logging_level": logging.ERROR, "log_to_driver": False}
            if is_local:
                folder = stack.enter_context(
                    tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                )
                _start_here(ray, num_cpus=cores, _temp_dir=folder, **options)
            else:
                ray.init(**options)
            stack.callback(ray.shutdown)
            logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield ray


def _start_here(ray: Any, **options: Any) -> None:
    from unittest import mock

    if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
        raise ValueError("Ray was imported too early to keep it on loopback; call ray.init first")
    # Even with the dashboard and the statistics off, Ray's API server asks cloud metadata hosts
    # where it runs, as does its search for TPUs.
    with mock.patch("ray._private.node.Node.start_api_server"):
        hardware = {"num_gpus": 0, "resources": {"TPU": 0}}
        ray.init("local", include_dashboard=False, _node_ip_address=LOOPBACK, **hardware, **options)


def in_order(dataset: Any) -> Any:
    """A copy whose blocks, and those of all that is made from it, stay in their order."""
    copy = type(dataset).copy(dataset, _deep_copy=True)
    copy.context.execution_options.preserve_order = True
    # Ray's newer shuffle starts new workers for each stage, and each would load the model again.
    if (strategy := getattr(copy.context, "shuffle_strategy", None)) == "shuffle_v2":
        copy.context.shuffle_strategy = type(strategy)("sort_shuffle_pull_based")
    return copy


def _on_block(step: Step, table: pa.Table) -> Iterator[pa.Table]:
    return for_each_part(step, [table])
