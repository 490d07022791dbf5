"""Who may ask and how much, and what becomes of requests that wait."""

import contextlib
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from fastsim._serving.settings import Settings
from tests.servers import Server

PAIR = {"left": "a dog", "right": "a dog"}
KEY = {"Authorization": "Bearer open-sesame"}

# A server whose long batches wait for as long as a file exists, so that no test need be timed.
HELD_BACK = """
import os, sys, time, fastsim, fastsim.cli, fastsim._serving.gate
fastsim._serving.gate.BODY_SECONDS = 2
score = fastsim.Model.score
def held_back(self, left, right, **options):
    if left == "fail":
        raise RuntimeError(right)
    while isinstance(left, list) and len(left) == 100 and os.path.exists({flag!r}):
        time.sleep(0.01)
    return score(self, left, right, **options)
fastsim.Model.score = held_back
sys.exit(fastsim.cli.main())
"""
LONG = {"left": ["a dog " * 50] * 100, "right": "a dog " * 50}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def flag(tmp_path_factory):
    return tmp_path_factory.mktemp("flag") / "wait"


@pytest.fixture(scope="module")
def small(flag):
    limits = "--max-body", 50_000, "--max-batch", 200, "--max-queue", 3
    with Server(*limits, program=("-c", HELD_BACK.format(flag=str(flag)))) as running:
        yield running


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "sim.invalid"])
def test_settings_for_another_address_need_a_key(host):
    with pytest.raises(ValueError, match="FASTSIM_API_KEY"):
        Settings(host)
    assert Settings(host, api_key="a key").host == host and Settings().host == "127.0.0.1"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
        ({"Host": "[::1]:80"}, 200),
        ({"Host": "other.invalid"}, 403),
        ({"Host": "localhost.other.invalid"}, 403),
        ({"Host": "127.0.0.1.other.invalid"}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers, status):
    assert server.ask("/score", PAIR, headers)[0] == server.ask("/", None, headers)[0] == status


def test_the_key_guards_all_but_health_and_the_pages(locked_server):
    ask = locked_server.ask
    for headers in ({}, {"Authorization": "Bearer open"}, {"Authorization": "Bearer é"}):
        assert ask("/score", PAIR, headers)[0] == ask("/metrics", None, headers)[0] == 401
    assert ask("/score", PAIR, KEY | {"Host": "sim.internal"})[0] == 200
    assert [ask(path)[0] for path in ("/health", "/", "/docs")] == [200] * 3
    assert ask("/openapi.json")[1]["security"] and "sesame" not in locked_server.log()
    assert "--index" in ask("/search", {"query": "a"}, KEY)[1]["error"]["message"]


def test_going_over_a_limit_gets_413(small):
    too_much = {
        "50,000 bytes": {"left": "a" * 50_000, "right": "a"},
        "batch of 201": {"left": ["a"] * 201, "right": "a"},
        "characters": {"left": ["a"] * 200, "right": "word " * 2000},
    }
    for words, body in too_much.items():
        status, answer = small.ask("/score", body)
        assert status == 413 and words in answer["error"]["message"]
    assert small.ask("/score", iter([b" " * 30_000] * 2))[0] == 413
    # None of this body is sent, so the answer can't have waited for it.
    assert small.ask("/v2/rerank", b"", {"Content-Length": "999999999"})[1].keys() == {
        "id",
        "message",
    }
    assert small.post("/score", left=["a"] * 200, right="a")["scores"] == [5] * 200


def test_a_body_of_too_many_values_is_refused_unparsed(server):
    status, answer = server.ask("/score", b'{"left": "\\\\", "right": [' + b"0," * 150_000)
    assert status == 413 and "100,000 JSON values" in answer["error"]["message"]
    commas = 'a "' + "," * 150_000
    assert server.post("/score", left=commas, right=commas) == {"scores": [5]}


def test_a_request_that_never_ends_is_let_go(small):
    assert small.ask("/score", b"{", {"Content-Length": "9"})[0] == 408
    with socket.create_connection(("127.0.0.1", small.port), 60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nLong: ")
        with pytest.raises(ConnectionError):
            for _ in range(500):
                connection.sendall(b"a" * 100_000)
    assert small.ask("/health")[0] == 200


def test_a_fault_stops_nothing_and_logs_no_text(small):
    status, answer = small.ask("/score", {"left": "fail", "right": "my diagnosis"})
    assert (status, answer["error"]["type"]) == (500, "server_error")
    wait_for(lambda: "RuntimeError" in small.log())
    assert "diagnosis" not in small.log()
    assert small.post("/score", **PAIR) == {"scores": [5]}


def test_long_requests_fill_only_their_own_queue_and_outlast_sigterm(small, flag):
    def is_closed():
        with contextlib.suppress(ConnectionError):
            return small.ask("/health")[0] != 200
        return True

    flag.touch()
    with ThreadPoolExecutor(3) as clients:
        try:
            waiting = [clients.submit(small.post, "/score", **LONG) for _ in range(3)]
            wait_for(lambda: small.metric("fastsim_requests_held") == 3)
            assert small.ask("/score", LONG)[0] == 429
            assert small.post("/score", **PAIR) == {"scores": [5]}
            assert small.post("/coverage", **PAIR)["scores"][0] > 0.9
            small.process.send_signal(signal.SIGTERM)
            wait_for(is_closed)
        finally:
            flag.unlink()
        assert [answer.result() for answer in waiting] == [{"scores": [5] * 100}] * 3
    assert small.process.wait(60) == 0


@pytest.mark.parametrize(
    ("path", "size", "key", "status"),
    [
        ("/score", 20_000_000, "open-sesame", 413),
        ("/score", 7_000_000, "wrong", 401),
        ("/add", 7_000_000, "open-sesame", 404),
    ],
)
def test_a_client_that_closes_still_hears_the_refusal(locked_server, path, size, key, status):
    headers = {"Connection": "close", "Authorization": f"Bearer {key}"}  # as urllib does
    assert locked_server.ask(path, b" " * size, headers)[0] == status


@pytest.mark.parametrize("text", ["Cut \ud83d", "\ude00 cut", "\ud83d\ud83d"])
def test_a_lone_surrogate_is_named(server, text):
    status, answer = server.ask("/score", {"left": text, "right": "Whole."})
    assert status == 400
    assert "emoji" in answer["error"]["message"]
