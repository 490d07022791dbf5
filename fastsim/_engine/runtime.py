"""What this process may use: cores, memory and SIMD instructions."""

import functools
import math
import operator
import os
from collections.abc import Iterator

from fastsim._errors import ResultTooLargeError
from fastsim._native._core import simd_level

__all__ = ["available_memory", "check_fits", "default_workers", "resolve_workers", "simd_level"]

_CGROUPS = "/sys/fs/cgroup"
_OWN_CGROUPS = "/proc/self/cgroup"
_MOST_WORKERS = 1024


def resolve_workers(workers: int | None) -> int:
    """The number of threads to use; None and -1 mean the default."""
    if workers is None:
        return default_workers()
    if isinstance(workers, bool) or not hasattr(workers, "__index__"):
        raise TypeError(f"workers must be a whole number, got {workers!r}")
    if workers == -1:
        return default_workers()
    if workers < 1:
        raise ValueError(f"workers must be 1 or more, got {workers}")
    return min(operator.index(workers), _MOST_WORKERS)


def default_workers() -> int:
    """`FASTSIM_WORKERS`, else the cores that affinity and the cgroup quota allow."""
    setting = os.environ.get("FASTSIM_WORKERS", "").strip()
    if setting:
        if not setting.isdecimal() or int(setting) < 1:
            raise ValueError(f"FASTSIM_WORKERS must be a whole number from 1, got {setting!r}")
        return min(int(setting), _MOST_WORKERS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(cores or 1, _cpu_quota())))


def check_fits(size: int, what: str, advice: str) -> None:
    """Refuse a result of `size` bytes that this process could not hold."""
    if size < 1 << 26:
        return
    available = available_memory()
    if size > available:
        raise ResultTooLargeError(
            f"{what} would take {size / 1e9:,.1f} GB, and {available / 1e9:,.1f} GB of memory "
            f"is available; {advice}"
        )


def _read_fields(path: str) -> list[str]:
    try:
        with open(path) as file:
            return file.read().split()
    except OSError:
        return []


def _read_count(path: str, key: str) -> int:
    """The number that follows `key` in a file, or 0."""
    fields = _read_fields(path)
    return int(fields[fields.index(key) + 1]) if key in fields else 0


def _cgroup_folders(controller: str) -> Iterator[str]:
    """This process's control group and those above it, under cgroup v2 or v1."""
    for line in _read_fields(_OWN_CGROUPS):
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            parts = [part for part in path.split("/") if part]
            # CentOS 7 lists "cpuacct,cpu" but mounts "cpu,cpuacct", with a link for each name.
            for mount in dict.fromkeys([controllers, controllers and controller]):
                for depth in range(len(parts) + 1):
                    yield os.path.join(_CGROUPS, mount, *parts[:depth])


@functools.cache
def _cpu_quota() -> float:
    """joblib reads only the topmost group, and so misses a systemd or Slurm job's quota."""
    quota = math.inf
    for folder in _cgroup_folders("cpu"):
        fields = _read_fields(f"{folder}/cpu.max") or [
            *_read_fields(f"{folder}/cpu.cfs_quota_us"),
            *_read_fields(f"{folder}/cpu.cfs_period_us"),
        ]
        if len(fields) == 2 and fields[0].isdecimal():
            quota = min(quota, int(fields[0]) / int(fields[1]))
    return quota


def available_memory() -> float:
    import resource

    page = os.sysconf("SC_PAGE_SIZE")
    limits = [page * os.sysconf("SC_PHYS_PAGES")]
    if kilobytes := _read_count("/proc/meminfo", "MemAvailable:"):
        limits.append(kilobytes * 1024)
    for folder in _cgroup_folders("memory"):
        # The page cache can be reclaimed, so only anonymous memory counts as used.
        for name, key in (("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")):
            used = _read_count(f"{folder}/memory.stat", key)
            limits += [int(f) - used for f in _read_fields(f"{folder}/{name}") if f.isdecimal()]
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        mapped = _read_fields("/proc/self/statm") or ["0"]
        limits.append(address_space - int(mapped[0]) * page)
    return max(0, min(limits))
