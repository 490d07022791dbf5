import subprocess
import sys

import pytest

from fastsim._engine import runtime


def test_scoring_imports_only_numpy_and_the_extension():
    program = """import sys, numpy; before = {name.split(".")[0] for name in sys.modules}
import fastsim; fastsim.score(["a dog"], ["a cat"])
print(*{name.split(".")[0] for name in sys.modules} - before - sys.stdlib_module_names)"""
    added = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in added if "cython" not in name] == ["fastsim"]


def test_the_environment_forces_the_portable_path(monkeypatch):
    monkeypatch.setenv("FASTSIM_SIMD", "portable")
    program = "from fastsim._engine.runtime import simd_level; print(simd_level())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "portable\n"


def test_the_environment_sets_the_workers(monkeypatch):
    monkeypatch.setenv("FASTSIM_WORKERS", "3")
    assert (runtime.resolve_workers(None), runtime.resolve_workers(5)) == (3, 5)
    monkeypatch.setenv("FASTSIM_WORKERS", "many")
    with pytest.raises(ValueError, match="FASTSIM_WORKERS"):
        runtime.default_workers()


@pytest.mark.parametrize(
    ("files", "workers"),
    [
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.cfs_quota_us": "-1", "cpu.cfs_period_us": "100000"}, 8),
        ({"cpu.cfs_quota_us": "50000", "cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_workers_follow_affinity_and_the_cgroup_quota(monkeypatch, tmp_path, files, workers):
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.delenv("FASTSIM_WORKERS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(runtime, "_cgroup_folders", lambda _: [tmp_path])
    monkeypatch.setattr(runtime, "_cpu_quota", runtime._cpu_quota.__wrapped__)
    assert runtime.default_workers() == workers


@pytest.mark.parametrize(
    ("listed", "folder"),
    [
        ("0::/system.slice/job.service", "system.slice"),
        ("4:cpu,cpuacct:/docker/abc", "cpu,cpuacct"),
        ("4:cpuacct,cpu:/docker/abc", "cpu"),
        ("4:cpuacct,cpu:/slurm/job_7", "cpu/slurm/job_7"),
    ],
)
def test_the_quota_is_found_wherever_its_group_is_mounted(monkeypatch, tmp_path, listed, folder):
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "cpu.cfs_quota_us").write_text("200000\n")
    (tmp_path / folder / "cpu.cfs_period_us").write_text("100000\n")
    (tmp_path / "own").write_text(f"9:memory:/other\n{listed}\n")
    monkeypatch.setattr(runtime, "_CGROUPS", str(tmp_path))
    monkeypatch.setattr(runtime, "_OWN_CGROUPS", str(tmp_path / "own"))
    assert runtime._cpu_quota.__wrapped__() == 2


@pytest.mark.parametrize(
    ("limit", "used"), [("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")]
)
def test_a_result_must_fit_in_what_the_cgroup_has_left(monkeypatch, tmp_path, limit, used):
    (tmp_path / limit).write_text("1000000000\n")
    (tmp_path / "memory.stat").write_text(f"file 50000000\n{used} 900000000\n")
    monkeypatch.setattr(runtime, "_cgroup_folders", lambda _: [tmp_path])
    runtime.check_fits(100_000_000, "this", "try less")
    with pytest.raises(MemoryError, match=r"take 0\.2 GB, and 0\.1 GB of memory is available"):
        runtime.check_fits(200_000_000, "this", "try less")
