"""Time and peak memory of a whole `fastsim score` process as its file grows. Needs 3 GB of disk."""

import os
import subprocess
import sys

import pytest

from benchmarks.pair_files import write_pairs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")

# ru_maxrss would count the memory of the process that forked this one.
MEASURED = """
import re, sys, time
from fastsim.cli import main
status = main(sys.argv[1:])
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(status, peak, time.process_time())
"""


def measure(benchmark, source, *flags):
    """Runs the command once, and removes its large files."""
    output = source.replace("in.", "out.")
    command = [sys.executable, "-c", MEASURED, "score", source, "-o", output, "-q", *flags]
    printed = benchmark.pedantic(subprocess.check_output, (command,), rounds=1)
    for path in filter(os.path.exists, (source, output)):
        os.remove(path)
    status, kilobytes, seconds = printed.split()
    benchmark.extra_info.update(
        peak_mb=int(kilobytes) // 1000, cpu_seconds=round(float(seconds), 2)
    )
    return int(status), benchmark.extra_info["peak_mb"]


@pytest.mark.benchmark(group="file size")
@pytest.mark.parametrize("suffix", ["tsv", "parquet"])
@pytest.mark.parametrize(("millions", "limit_mb"), [(1, 400), (10, 500)])
def test_memory_is_flat(benchmark, tmp_path, suffix, millions, limit_mb):
    source = write_pairs(tmp_path / f"in.{suffix}", millions * 1_000_000)
    status, peak_mb = measure(benchmark, source)
    assert status == 0 and peak_mb < limit_mb


@pytest.mark.benchmark(group="a gigabyte with no line break")
@pytest.mark.parametrize(("on_error", "expected"), [("raise", 1), ("skip", 0)])
def test_an_endless_line(benchmark, tmp_path, on_error, expected):
    with open(tmp_path / "in.tsv", "wb") as file:
        file.write(b"A cat naps.\tA cat sleeps.\n")
        for _ in range(1000):
            file.write(b"word " * 200_000)
    status, peak_mb = measure(benchmark, str(tmp_path / "in.tsv"), "--on-error", on_error)
    assert status == expected and peak_mb < 400
