"""fastsim's own routes give what the Python calls give, and refuse the rest clearly."""

import json
import math

import pytest

import fastsim
from tests.needs import library

LEFT = ["A dog runs.", "Take 50 mg at night.", None, " ", "A café in Tokyo 👍🏽", "a\0b"]
RIGHT = ["A puppy is running.", "Take 50 mcg at night.", "Rain.", "Rain.", "A cafe in Tokyo", "a"]


def with_nulls(scores):
    return [None if math.isnan(score) else score for score in scores.tolist()]


@pytest.mark.parametrize("name", ["score", "same", "coverage"])
@pytest.mark.parametrize("copies", [0, 1, 200])
def test_scores_are_those_of_python(server, name, copies):
    left, right, call = LEFT * copies, RIGHT * copies, getattr(fastsim, name)
    assert server.post(f"/{name}", left=left, right=right)["scores"] == with_nulls(
        call(left, right)
    )
    one_with_many = server.post(f"/{name}", left=LEFT[0], right=right)
    assert one_with_many["scores"] == with_nulls(call(LEFT[0], right))
    pair = server.post(f"/{name}", left=LEFT[1], right=RIGHT[1])
    assert pair == {"scores": [call(LEFT[1], RIGHT[1])]}


def test_a_cutoff_and_on_error_are_passed_on(server):
    assert server.post("/score", left="A dog.", right="Tax law.", score_cutoff=4)["scores"] == [0]
    body = {"left": ["fine", "word " * 300_000], "right": "fine"}
    status, answer = server.ask("/score", body)
    assert status == 413 and "left text at position 1" in answer["error"]["message"]
    assert server.post("/score", **body, on_error="nan")["scores"] == [5, None]


@pytest.mark.parametrize("left", ["We planted 12 trees.", None])
@pytest.mark.parametrize("coverage", [False, True])
def test_explain(server, left, coverage):
    why = fastsim.explain(left, "We planted 40 trees.", coverage=coverage)
    answer = server.post("/explain", left=left, right="We planted 40 trees.", coverage=coverage)
    assert answer == json.loads(why.to_json())
    described = server.ask("/openapi.json")[1]["components"]["schemas"]["Explanation"]
    assert set(described["required"]) == set(answer)


def test_dedupe(server):
    texts = ["My parcel is late.", "Reset my password.", None, "My parcel is  late."]
    assert server.post("/dedupe", texts=texts) == {"groups": [0, 1, 2, 0], "kept": [0, 1, 2]}
    loose = server.post("/dedupe", texts=texts, threshold=0)["groups"]
    assert loose == fastsim.duplicate_groups(texts, threshold=0).tolist()
    assert server.post("/dedupe", texts=[]) == {"groups": [], "kept": []}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "JSON object"),
        (b"[1]", "JSON object"),
        (b'{"left": "caf\xe9", "right": "a"}', "UTF-8"),
        (b'{"left": "\\ud800", "right": "a"}', "lone surrogate"),
        (b"[" * 100_000, "JSON object"),
        (b'{"left": "a"}', "right: Field required"),
        (b'{"left": ["a", 7], "right": "a"}', "left.1: "),
        (b'{"left": ["a", "b"], "right": ["a"]}', "left has 2 texts and right has 1"),
        (b'{"left": "a", "right": "a", "score_cutoff": NaN}', "score_cutoff"),
        (b'{"left": "a", "right": "a", "model": "fast"}', "model: Extra"),
    ],
)
def test_a_bad_body_is_told_its_fault(server, body, words):
    status, answer = server.ask("/score", body)
    assert status == 400 and words in answer["error"]["message"]


def test_a_body_may_have_a_byte_order_mark_or_come_in_chunks(server):
    chunks = [b'\xef\xbb\xbf{"left": "a dog",\r\n', b'"right": "a dog"}']
    assert server.ask("/score", iter(chunks)) == (200, {"scores": [5]})


def test_health_and_metrics(server):
    assert server.ask("/health") == (200, {"status": "ok", "model": fastsim.load().signature})
    server.post("/same", left="a", right="b")
    before = server.metric(name := 'fastsim_requests_total{route="/same",status="200"}')
    server.post("/same", left="a", right="b")
    assert server.metric(name) == before + 1
    parser = library("prometheus_client.parser", "serve")
    families = parser.text_string_to_metric_families(server.ask("/metrics")[1])
    assert {"fastsim_request_seconds", "fastsim_stored_texts"} <= {f.name for f in families}


def test_texts_reach_neither_the_log_nor_the_metrics(server):
    server.post("/score", left="my diagnosis", right="my diagnosis")
    assert server.ask("/diagnosis?q=diagnosis")[0] == 404
    status, answer = server.ask("/score", {"left": {"a": "my diagnosis"}, "right": "a"})
    assert status == 400
    assert "diagnosis" not in server.log() + server.ask("/metrics")[1] + str(answer)
