"""`fastsim serve` on loopback. This process is the client.

The soak lasts five minutes, or FASTSIM_SOAK_SECONDS.
"""

import json
import os
import time

import pytest

import fastsim
from benchmarks.soak import soak
from benchmarks.workload import fresh_pairs
from tests.servers import Server

ROUNDS = 10


@pytest.fixture(scope="module")
def server():
    with Server("--workers", 1) as running:
        yield running


def asker(server):
    connection = server.connect()

    def ask(path, body=None):
        connection.request("POST" if body else "GET", path, body and json.dumps(body).encode())
        response = connection.getresponse()
        assert response.status == 200
        return json.load(response)

    return ask


def compare(benchmark, server, ours, peer, make_work, pairs):
    """Runs them by turns, and notes our rate as a share of the peer's, by each clock."""

    def clocks():
        used = server.metric("process_cpu_seconds_total")
        return time.perf_counter(), time.process_time() + used, used

    spent = {ours: [0, 0, 0], peer: [0, 0, 0]}
    for _ in range(ROUNDS):
        for call, totals in spent.items():
            work, start = make_work(), clocks()
            call(work)
            totals[:] = [sum_ + b - a for sum_, a, b in zip(totals, start, clocks(), strict=True)]
    shares = [round(b / a, 2) for a, b in zip(spent[ours], spent[peer], strict=True)]
    benchmark.extra_info.update(pairs=pairs, share_by_wall=shares[0], share_by_cpu=shares[1])
    benchmark.pedantic(ours, setup=lambda: ((make_work(),), {}), rounds=3)
    return shares[2]


@pytest.mark.benchmark(group="serving: batches of 1,000 pairs, against score in the process")
def test_batches(benchmark, server):
    ask = asker(server)

    def served(batches):
        for left, right in batches:
            ask("/score", {"left": left, "right": right})

    def local(batches):
        for left, right in batches:
            fastsim.score(left, right, workers=1)

    local([fresh_pairs(10)])
    compare(benchmark, server, served, local, lambda: [fresh_pairs(1000) for _ in range(8)], 8000)


@pytest.mark.benchmark(group="serving: one pair a request, against /health")
def test_single_pairs(benchmark, server):
    ask = asker(server)

    def served(pairs):
        for left, right in zip(*pairs, strict=True):
            ask("/score", {"left": [left], "right": [right]})

    def empty(pairs):
        for _ in pairs[0]:
            ask("/health")

    share = compare(benchmark, server, served, empty, lambda: fresh_pairs(500), 500)
    benchmark.extra_info["share_by_the_servers_cpu"] = share


@pytest.mark.benchmark(group="serving: one request to a store of 100,000 texts")
def test_a_large_store(benchmark, tmp_path):
    texts = [text for side in fresh_pairs(50_000) for text in side]
    with Server("--index", tmp_path / "texts.db", "--workers", 1) as server:
        ask = asker(server)
        for start in range(0, len(texts), 10_000):
            ask("/add", {"items": [{"text": text} for text in texts[start : start + 10_000]]})

        def add(text):
            ask("/add", {"items": [{"id": "one", "text": f"{text} And more."}]})

        def search(by):
            return lambda text: ask("/search", {"query": text, "by": by})

        calls = {"add": add} | {by: search(by) for by in ("score", "same", "relevance")}
        calls["add_and_relevance"] = lambda text: (add(text), search("relevance")(text))
        for name, call in calls.items():
            call(texts[0])
            start, count = server.metric("process_cpu_seconds_total"), 3 if "_" in name else 50
            for text in texts[1 : count + 1]:
                call(text)
            spent = server.metric("process_cpu_seconds_total") - start
            benchmark.extra_info[f"cpu_ms_for_{name}"] = round(1000 * spent / count, 1)
        benchmark.pedantic(add, (texts[0],), rounds=20)


@pytest.mark.benchmark(group="serving: 64 clients that read, write and err")
def test_soak(benchmark, tmp_path):
    seconds = float(os.environ.get("FASTSIM_SOAK_SECONDS", 300))
    figures = benchmark.pedantic(soak, (tmp_path / "texts.db", 64, seconds), rounds=1)
    benchmark.extra_info.update(figures)
    assert (figures["server_errors"], figures["wrong_answers"], figures["lost_writes"]) == (0, 0, 0)
    assert figures["mb_by_tenths"][-1] < 1.1 * figures["mb_by_tenths"][2]
