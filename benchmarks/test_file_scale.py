"""Time and peak memory of a whole `fastsim score` process as its file grows. Needs 3 GB of disk."""

import sys

import pytest

from benchmarks.pair_files import write_pairs
from benchmarks.processes import cost_of_command, in_new_process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")


def score_file(source, *flags):
    """Removes its large files afterwards."""
    output = source.with_stem("out")
    cost = in_new_process(cost_of_command, "score", source, "-o", output, "-q", *flags)
    source.unlink()
    output.unlink(missing_ok=True)
    return cost


@pytest.mark.benchmark(group="fastsim score on 10 million pairs")
@pytest.mark.parametrize("suffix", ["tsv", "parquet"])
def test_ten_times_the_pairs(benchmark, tmp_path, suffix):
    source = tmp_path / f"in.{suffix}"
    write_pairs(source, 1_000_000)
    small = score_file(source)
    write_pairs(source, 10_000_000)
    large = benchmark.pedantic(score_file, (source,), rounds=1)
    benchmark.extra_info.update(
        peak_mb=round(large.peak_mb),
        peak_mb_on_1_million=round(small.peak_mb),
        cpu_time_against_1_million=round(large.cpu_seconds / small.cpu_seconds, 1),
    )
    assert small.status == large.status == 0 and small.peak_mb < 400 and large.peak_mb < 500


@pytest.mark.benchmark(group="a gigabyte with no line break")
@pytest.mark.parametrize(("on_error", "expected"), [("raise", 1), ("skip", 0)])
def test_an_endless_line(benchmark, tmp_path, on_error, expected):
    with open(tmp_path / "in.tsv", "wb") as file:
        file.write(b"A cat naps.\tA cat sleeps.\n")
        for _ in range(1000):
            file.write(b"word " * 200_000)
    cost = benchmark.pedantic(score_file, (tmp_path / "in.tsv", "--on-error", on_error), rounds=1)
    benchmark.extra_info["peak_mb"] = round(cost.peak_mb)
    assert cost.status == expected and cost.peak_mb < 400
