"""What can only be measured in a new process: start-up time and peak memory."""

import contextlib
import os
import pickle
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.scorers import scorer

FIRST_SCORE = "import fastsim; fastsim.score('A man cuts a box.', 'A man is opening a box.')"
ROOT = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    status: int
    cpu_seconds: float
    peak_mb: float


def run_python(code):
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def peak_mb():
    """Linux only. `ru_maxrss` would count the memory of the process that forked this one."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def cpu_seconds_of_the_tree():
    """Of this process and all that it started, on Linux."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            fields, pid = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            parents[pid], ticks[pid] = int(fields[1]), sum(map(int, fields[11:15]))
    tree = [os.getpid()]
    for member in tree:
        tree += [pid for pid, parent in parents.items() if parent == member]
    return sum(ticks[pid] for pid in tree) / os.sysconf("SC_CLK_TCK")


def in_new_process(function, *arguments, environment=None):
    """The new process imports the module of `function`, which counts towards its peak."""
    code = (
        "import pickle, sys; function, arguments = pickle.load(sys.stdin.buffer);"
        "pickle.dump(function(*arguments), sys.stdout.buffer)"
    )
    call, command = pickle.dumps((function, arguments)), [sys.executable, "-c", code]
    return pickle.loads(subprocess.check_output(command, input=call, cwd=ROOT, env=environment))


def peak_of_scoring(name, left, right):
    scorer(name)(left, right)
    return peak_mb()


def cost_of_calls(name, batches):
    """CPU seconds, and the MB taken beyond the loaded model and the texts."""
    score = scorer(name)
    score(["A first call"], ["loads what it needs."])
    Path("/proc/self/clear_refs").write_text("5")  # sets the peak to the present size
    before, start = peak_mb(), time.process_time()
    for left, right in batches:
        score(left, right)
    return time.process_time() - start, peak_mb() - before


def cost_of_command(*arguments):
    from fastsim.cli import main

    return Cost(main(list(map(str, arguments))), time.process_time(), peak_mb())


def memory_over_new_words(name, count):
    """The peaks after a tenth of `count` pairs and after all. Every text has a new word."""
    from benchmarks.pair_files import pair_tables

    peaks = []
    for table in pair_tables(count):
        scorer(name)(table["text1"], table["text2"])
        peaks.append(peak_mb())
    return peaks[len(peaks) // 10], peaks[-1]
