"""Ends a run with each result in plain words: its ratio to its peers, and any other figures."""

from collections import defaultdict

import pytest

from benchmarks.ratios import Result

_results = defaultdict(list)


@pytest.fixture(autouse=True)
def _collect(benchmark):
    yield
    if benchmark.stats and benchmark.stats.stats.data:
        facts = benchmark.name, benchmark.params, benchmark.extra_info, benchmark.stats.stats.min
        _results[benchmark.group].append(Result(*facts))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    yield
    terminalreporter.section("ratios and figures, by the best round")
    for group, results in _results.items():
        terminalreporter.line(str(group), bold=True)
        for result in results:
            terminalreporter.line("  " + result.describe([r for r in results if r.is_peer]))
