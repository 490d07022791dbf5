"""OpenAI's and Cohere's own clients, given only the server's address."""

import numpy as np
import pytest

import fastsim
from tests.needs import library

TEXTS = ["A dog runs.", "A café in Kyoto", "Prices rose."]
QUERY = "When does the ferry leave?"
DOCUMENTS = ["Bread is baked daily.", "", "The ferry leaves the harbour at nine.", "Cats purr."]


@pytest.fixture(scope="module")
def openai():
    return library("openai", "test-pipelines")


@pytest.fixture(scope="module")
def cohere():
    return library("cohere", "test-pipelines")


@pytest.fixture(scope="module")
def client(openai, server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0) as made:
        yield made


@pytest.fixture(scope="module")
def rerankers(cohere, server):
    return [kind("unused", base_url=server.url) for kind in (cohere.Client, cohere.ClientV2)]


# The client's own default is base64, which it decodes.
@pytest.mark.parametrize("options", [{}, {"encoding_format": "float", "user": "someone"}])
def test_embeddings_are_those_of_python(client, options):
    expected = fastsim.embed(TEXTS)
    answer = client.embeddings.create(model="fastsim", input=TEXTS, **options)
    np.testing.assert_array_equal([row.embedding for row in answer.data], expected)
    assert [row.index for row in answer.data] == [0, 1, 2] and answer.usage.total_tokens == 9
    one = client.embeddings.create(model="default", input=TEXTS[0], dimensions=expected.shape[1])
    assert [row.embedding for row in one.data] == [expected[0].tolist()]


def test_models(openai, client):
    assert [model.id for model in client.models.list()] == ["default", "fastsim", "our/embedder"]
    assert client.models.retrieve("our/embedder").owned_by == "fastsim"
    with pytest.raises(openai.NotFoundError):
        client.models.retrieve("another")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"input": [5, 6]}, "token ids"),
        ({"input": [[5, 6]]}, "token ids"),
        ({"input": ""}, "at least 1"),
        ({"input": []}, "input"),
        ({"input": ["a", ""]}, "input.1"),
        ({"input": ["a"] * 2049}, "2,048"),
        ({"dimensions": 3}, "dimensions"),
        ({"encoding_format": "int8"}, "base64"),
    ],
)
def test_what_embeddings_cannot_honour(openai, client, options, words):
    with pytest.raises(openai.BadRequestError, match=words) as raised:
        client.embeddings.create(**{"model": "fastsim", "input": "a"} | options)
    assert (raised.value.type, raised.value.param) == ("invalid_request_error", *options)


def test_a_request_loads_no_model(openai, client, tmp_path):
    fastsim.load("micro").save(tmp_path / "mine.fsm")
    for name in ("fast", str(tmp_path / "mine.fsm")):
        with pytest.raises(openai.NotFoundError) as raised:
            client.embeddings.create(model=name, input="a")
        assert raised.value.code == "model_not_found"


def test_rerank(rerankers):
    for reranker in rerankers:
        results = reranker.rerank(model="fastsim", query=QUERY, documents=DOCUMENTS).results
        order, scores = [r.index for r in results], [r.relevance_score for r in results]
        assert (order[0], order[-1], sorted(order)) == (2, 1, [0, 1, 2, 3])
        assert scores == sorted(scores, reverse=True) and 1 >= scores[0] > scores[1] >= 0
        assert scores[0] == fastsim.retrieve([QUERY], DOCUMENTS)[1][0, 0]
        best = reranker.rerank(model="fastsim", query=QUERY, documents=DOCUMENTS, top_n=1)
        assert best.results == results[:1]


def test_rerank_of_objects(rerankers):
    documents = [
        {"text": DOCUMENTS[0], "title": "Ferry times"},
        {"text": DOCUMENTS[2], "title": "Bread"},
    ]
    options = {"query": QUERY, "documents": documents, "return_documents": True}
    best = rerankers[0].rerank(**options).results[0]
    assert (best.index, best.document.text, best.document.title) == (1, DOCUMENTS[2], "Bread")
    assert rerankers[0].rerank(**options, rank_fields=["title"]).results[0].index == 0


def test_rerank_reads_only_as_much_as_it_is_told(rerankers):
    documents = [f"Bread is baked daily. {DOCUMENTS[2]}", "A ferry is a boat."]
    cut = rerankers[1].rerank(
        model="fastsim", query=QUERY, documents=documents, max_tokens_per_doc=4
    )
    short = rerankers[1].rerank(
        model="fastsim", query=QUERY, documents=[DOCUMENTS[0], "A ferry is a"]
    )
    assert cut.results == short.results


@pytest.mark.parametrize(
    "options", [{"documents": []}, {"documents": [" "]}, {"query": " "}, {"top_n": 0}]
)
def test_what_rerank_refuses(cohere, rerankers, options):
    for reranker in rerankers:
        with pytest.raises(cohere.BadRequestError) as raised:
            reranker.rerank(**{"model": "fastsim", "query": "a", "documents": ["a"]} | options)
        assert raised.value.body["message"].startswith("invalid request: ")
        assert next(iter(options)) in raised.value.body["message"]


def test_rerank_knows_one_model(cohere, rerankers):
    with pytest.raises(cohere.NotFoundError):
        rerankers[1].rerank(model="another", query="a", documents=["a"])


def test_both_clients_send_the_key(openai, cohere, locked_server):
    def embed(key):
        with openai.OpenAI(base_url=f"{locked_server.url}/v1", api_key=key) as client:
            return client.embeddings.create(model="fastsim", input="a").data

    def rerank(key):
        client = cohere.ClientV2(key, base_url=locked_server.url)
        return client.rerank(model="fastsim", query="a", documents=["a"]).results

    for call, error in {
        embed: openai.AuthenticationError,
        rerank: cohere.UnauthorizedError,
    }.items():
        assert len(call("open-sesame")) == 1
        with pytest.raises(error):
            call("wrong")
