"""Ends a run with each result in plain words: its ratio to its peers, and any other figures.

Benchmarks of one group are compared. A peer is one whose `who` is in `PEERS`, or that sets
`extra_info["is_peer"]`. `extra_info["pairs"]` is for groups whose members do unequal work.
"""

from collections import defaultdict

import pytest

PEERS = {
    *("wordllama", "minilm", "rapidfuzz", "numpy", "numba", "scipy", "scikit-learn", "counter"),
    *("nltk", "library", "peer"),
}
_results = defaultdict(list)


class Result:
    def __init__(self, benchmark):
        self.figures = dict(benchmark.extra_info)
        params = benchmark.params or {}
        self.name = params.get("who", benchmark.name.removeprefix("test_"))
        self.is_peer = self.figures.pop("is_peer", self.name.lower() in PEERS)
        self.pairs = self.figures.pop("pairs", None)
        self.seconds = benchmark.stats.stats.min
        self.rate = (self.pairs or 1) / self.seconds

    def describe(self, peers):
        parts = [f"{self.rate:,.0f} pairs a second" if self.pairs else f"{self.seconds:.3g} s"]
        if not self.is_peer:
            parts += [f"{_times(self.rate / peer.rate)} the speed of {peer.name}" for peer in peers]
        parts += [f"{name.replace('_', ' ')} {value}" for name, value in self.figures.items()]
        return f"  {self.name}: {'; '.join(parts)}"


def _times(ratio):
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"


@pytest.fixture(autouse=True)
def _collect(benchmark):
    yield
    if benchmark.stats and benchmark.stats.stats.data:
        _results[benchmark.group].append(Result(benchmark))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    yield
    terminalreporter.section("ratios and figures, by the best round")
    for group, results in _results.items():
        terminalreporter.line(str(group), bold=True)
        for result in results:
            terminalreporter.line(result.describe([peer for peer in results if peer.is_peer]))
