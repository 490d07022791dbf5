"""One function for each measured part of the report. Each returns Markdown."""

import functools
import json
import os
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np

import fastsim
from benchmarks import processes
from benchmarks.rates import bulk_rates, path_and_rates, seconds_of
from benchmarks.ratios import Result, times
from benchmarks.report.plot import draw
from benchmarks.report.stages import microseconds_by_stage
from benchmarks.scorers import OURS, PEERS, pairs_a_round, scorer
from benchmarks.workload import fresh_pairs, with_a_few_long_texts
from fastsim._engine.runtime import default_workers, simd_level
from recipes.sts_data import load_year

#: One of each family.
EXAMPLES = [name for name in ("default", "hybrid", "saarsheff-xgboost") if name in OURS]
KERNELS = [
    "benchmarks/test_kernels.py",
    "benchmarks/test_predictor.py",
]
SPEEDS = [
    "Sentences: pairs a second",
    "against RapidFuzz",
    "against WordLlama",
    "50-100 words: pairs a second",
    "against RapidFuzz",
]
_wall_seconds = functools.partial(seconds_of, clock=time.perf_counter)


def _table(header, rows):
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _about(value):
    """Three significant digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def _quoted(name):
    return name if name in PEERS else f"`{name}`"


def _speeds(name, short, long):
    return [
        _about(short[name]),
        times(short[name] / short["RapidFuzz"]),
        times(short[name] / short["WordLlama"]),
        _about(long[name]),
        times(long[name] / long["RapidFuzz"]),
    ]


def machine():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    peers = ", ".join(
        f"{name} {version(name)}" for name in ("WordLlama", "onnxruntime", "RapidFuzz")
    )
    busy = " Other work was running, so the figures for threads mean little."
    return (
        f"Measured on {default_workers()} cores of {cpu[1] if cpu else platform.machine()} "
        f"({simd_level()}), with Python {platform.python_version()}, {peers}."
        + busy
        * (os.getloadavg()[0] > default_workers())
    )


def models(plot):
    def pearson(name):
        each = [np.corrcoef(scorer(name)(s.left, s.right), s.gold)[0, 1] for s in load_year(2016)]
        return np.mean(each)

    def row(name):
        batch = fresh_pairs(pairs_a_round(name))
        return [
            _quoted(name),
            f"{pearsons[name]:.3f}".lstrip("0"),
            *_speeds(name, short, long),
            f"{processes.in_new_process(processes.peak_of_scoring, name, *batch):.0f}",
        ]

    names = [*OURS, *PEERS]
    short, long = bulk_rates(names)
    pearsons = {name: pearson(name) for name in names}
    draw(plot, short, pearsons)
    return _table(["", "STS 2016", *SPEEDS, "Peak MB"], map(row, names))


def best_path():
    names = [name for name in ("default", "fast", "hybrid", "saarsheff-xgboost") if name in OURS]
    path, short, long = processes.in_new_process(
        path_and_rates,
        [*names, "RapidFuzz", "WordLlama"],
        environment={name: value for name, value in os.environ.items() if name != "FASTSIM_SIMD"},
    )
    return _table([path, *SPEEDS], [[_quoted(n), *_speeds(n, short, long)] for n in names])


def calls():
    def speed_ratio(ours, peer, make_arguments, seconds=_wall_seconds):
        rounds = [[seconds(run, *make_arguments()) for run in (ours, peer)] for _ in range(15)]
        return np.median([theirs / own for own, theirs in rounds])

    def one_by_one(left, right):
        return list(map(fastsim.score, left, right))

    def on_two_threads(name, make_pairs):
        one, two = (functools.partial(fastsim.load(name).score, workers=n) for n in (1, 2))
        return speed_ratio(two, one, make_pairs)

    def busy_cores():
        pairs, two = fresh_pairs(200_000), functools.partial(fastsim.score, workers=2)
        start = time.process_time()
        wall = _wall_seconds(two, *pairs)
        return (time.process_time() - start) / wall

    one = functools.partial(fastsim.score, workers=1)
    start, numpy = (
        functools.partial(processes.run_python, code)
        for code in (processes.FIRST_SCORE, "import numpy")
    )
    ratios = {
        "One pair a call: speed against one batch": speed_ratio(
            one_by_one, one, lambda: fresh_pairs(8000), seconds_of
        ),
        "Two threads: speed against one": on_two_threads("default", lambda: fresh_pairs(50_000)),
        "The same, on 50-100 words": on_two_threads(
            "default", lambda: fresh_pairs(5000, (50, 100))
        ),
        "The same, when the batch ends in 20 pairs of 2,000 words": on_two_threads(
            "default", lambda: with_a_few_long_texts(50_000)
        ),
        **{
            f"The same, for `{name}`": on_two_threads(name, functools.partial(fresh_pairs, count))
            for name, count in (("fast", 100_000), ("hybrid", 10_000), ("saarsheff-xgboost", 8000))
        },
        "Two threads: CPU time against time by the clock": busy_cores(),
        "`import fastsim` and a first score: time against `import numpy`": speed_ratio(
            numpy, start, tuple
        ),
    }
    return _table(["`default`", "Ratio"], [[name, times(ratio)] for name, ratio in ratios.items()])


def stages():
    found = [microseconds_by_stage(name) for name in EXAMPLES]
    rows = [[stage, *(f"{each[stage]:.2f}" for each in found)] for stage in found[0]]
    return _table(["Microseconds a pair", *map(_quoted, EXAMPLES)], rows)


def lengths():
    def row(words):
        batch, cells = fresh_pairs(30_000 // words, (words, words)), [f"{words:,}"]
        for name in EXAMPLES:
            seconds, mb = processes.in_new_process(processes.cost_of_calls, name, [batch])
            cells += [_about(seconds / len(batch[0]) * 1e6), f"{mb:.1f}"]
        return cells

    header = [cell for name in EXAMPLES for cell in (f"`{name}`: microseconds a pair", "MB")]
    return _table(["Words a text", *header], map(row, (3, 30, 300, 3000)))


def batches():
    def row(size):
        count = max(size, 10_000)
        parts = [(left[at : at + size], right[at : at + size]) for at in range(0, count, size)]
        seconds, mb = processes.in_new_process(processes.cost_of_calls, "default", parts)
        return [
            f"{size:,}",
            _about(seconds / len(parts) * 1e3),
            _about(count / seconds),
            f"{mb:.1f}",
        ]

    # Every row gets the same mix of texts. The first pairs of the workload are its cheapest.
    pairs = random.Random(0).sample(list(zip(*fresh_pairs(1_000_000), strict=True)), 1_000_000)
    left, right = map(list, zip(*pairs, strict=True))
    header = ["Pairs a call", "Milliseconds a call", "Pairs a second", "MB"]
    return _table(header, [row(10**power) for power in range(7)])


def kernels():
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "results.json")
        command = [sys.executable, "-m", "pytest", "-q", *KERNELS, f"--benchmark-json={path}"]
        subprocess.run(command, check=True, cwd=processes.ROOT, stdout=subprocess.DEVNULL)
        entries = json.loads(path.read_text())["benchmarks"]
    groups = {}
    for entry in entries:
        result = Result(entry["name"], entry["params"], entry["extra_info"], entry["stats"]["min"])
        groups.setdefault(entry["group"], []).append(result)
    rows = [
        [group, peer.name, times(ours.rate / peer.rate)]
        for group, results in groups.items()
        for peer in results
        for ours in results
        if peer.is_peer and not ours.is_peer
    ]
    return _table(["", "Peer", "Speed against it"], rows)
