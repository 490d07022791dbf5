"""The adapters in LangChain's own calls, and under its standard tests."""

import pytest

import fastsim

try:
    from langchain_core.documents import Document
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.language_models import FakeListChatModel, FakeListLLM
    from langchain_tests import integration_tests, unit_tests
except ModuleNotFoundError:
    from tests.needs import lacking

    lacking("needs langchain-tests, from the 'test-pipelines' extra")

from fastsim.integrations.langchain import (
    FastsimCache,
    FastsimEmbeddings,
    FastsimReranker,
    FastsimVectorStore,
)

TEXTS = ["Bread is baked daily.", "The ferry leaves the harbour at nine.", "Reset my password."]


class TestEmbeddingsAlone(unit_tests.EmbeddingsUnitTests):
    embeddings_class = FastsimEmbeddings


class TestEmbeddings(integration_tests.EmbeddingsIntegrationTests):
    embeddings_class = FastsimEmbeddings


class TestVectorStore(integration_tests.VectorStoreIntegrationTests):
    @pytest.fixture(params=["score", "relevance"])
    def vectorstore(self, request):
        return FastsimVectorStore(by=request.param)


class TestCache(integration_tests.SyncCacheTestSuite):
    @pytest.fixture
    def cache(self):
        return FastsimCache()


class TestAsyncCache(integration_tests.AsyncCacheTestSuite):
    @pytest.fixture
    def cache(self):
        return FastsimCache()


def test_embeddings_are_those_of_embed():
    assert FastsimEmbeddings().embed_documents(TEXTS) == fastsim.embed(TEXTS).tolist()


def test_the_store_ranks_with_our_scores_and_filters():
    metadatas = [{"page": page} for page in range(3)]
    store = FastsimVectorStore.from_texts(TEXTS, FastsimEmbeddings("fast"), metadatas)
    [(best, score)] = store.similarity_search_with_score(query := "I forgot my password", k=1)
    assert (best.page_content, score) == (TEXTS[2], fastsim.score(query, TEXTS[2], model="fast"))
    for only in ({"page": 0}, lambda document: document.metadata["page"] == 0):
        assert store.similarity_search(query, k=1, filter=only)[0].page_content == TEXTS[0]
    options = {
        "search_type": "similarity_score_threshold",
        "search_kwargs": {"score_threshold": 0.9},
    }
    assert [d.page_content for d in store.as_retriever(**options).invoke(TEXTS[1])] == [TEXTS[1]]


def test_the_store_refuses_what_it_would_have_to_pass_over():
    with pytest.raises(TypeError, match="FastsimEmbeddings"):
        FastsimVectorStore.from_texts(TEXTS, DeterministicFakeEmbedding(size=3))
    store = FastsimVectorStore.from_texts(TEXTS)
    with pytest.raises(TypeError, match="where"):
        store.delete(where={"page": 0})
    assert len(store.similarity_search("bread")) == 3


def test_the_reranker():
    documents = [Document(text, id=str(at), metadata={"at": at}) for at, text in enumerate(TEXTS)]
    best, second = FastsimReranker(top_n=2).compress_documents(documents, "When is the ferry?")
    assert (best.id, best.metadata["at"], documents[1].metadata) == ("1", 1, {"at": 1})
    assert best.metadata["relevance_score"] > second.metadata["relevance_score"]
    assert FastsimReranker().compress_documents([], "When is the ferry?") == []


def test_the_cache_hits_only_the_same_question_in_the_same_chat():
    chat = FakeListChatModel(responses=list("123456"), cache=FastsimCache())

    def ask(question, system="Be brief."):
        return chat.invoke([("system", system), ("human", question)]).content

    assert ask("Where is order 1234?") == ask("where is order 1234") == "1"
    assert ask("Where is order 1243?") == "2"
    assert ask("Where is order 1234?", "be brief") == "3"
    assert ask("word " * 300_000) == ask("word " * 300_000) == "4"
    assert ask("") == ask("") == "5"


def test_the_cache_keeps_models_apart_and_forgets_the_oldest():
    llm = FakeListLLM(responses=list("123456"), cache=FastsimCache(maxsize=2))
    assert llm.invoke(TEXTS[0]) == llm.invoke(TEXTS[0].lower()) == "1"
    assert llm.invoke(TEXTS[0], stop=["."]) == "2"
    assert [llm.invoke(text) for text in (TEXTS[1], TEXTS[0], TEXTS[1])] == ["3", "4", "3"]
