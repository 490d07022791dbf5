"""`model.encode`, and the libraries that were written for sentence-transformers."""

import importlib.util
import subprocess
import sys

import numpy as np
import pytest

import fastsim
from tests.needs import lacking, library

TEXTS = ["The ferry is late again.", "Bread is baked daily.", "the ferry is late again", ""]


def test_it_is_embed_under_other_keywords():
    model = fastsim.load()
    options = {"batch_size": 2, "show_progress_bar": True, "normalize_embeddings": True}
    np.testing.assert_array_equal(model.encode(TEXTS, **options), model.embed(TEXTS))
    np.testing.assert_array_equal(model.encode(sentences=TEXTS[0]), model.embed(TEXTS[0]))
    short = model.encode(TEXTS, truncate_dim=8)
    assert short.shape == (4, 8) and short.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(short, axis=1), [1, 1, 1, 0], atol=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"precision": "int8"},
        {"output_value": "token_embeddings"},
        {"prompt": "query: "},
        {"sise": 1},
    ],
)
def test_it_refuses_what_it_cannot_give(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        fastsim.load().encode(TEXTS, **options)


def test_tensors():
    torch, model = library("torch", "test-pipelines"), fastsim.load()
    expected = torch.from_numpy(model.embed(TEXTS))
    assert model.encode(TEXTS, convert_to_tensor=True).equal(expected)
    assert torch.stack(model.encode(TEXTS, convert_to_numpy=False)).equal(expected)


def test_semhash():
    semhash = library("semhash", "test-pipelines").SemHash
    found = semhash.from_records(TEXTS[:3], model=fastsim.load()).self_deduplicate(0.9)
    assert found.selected == TEXTS[:2]


BACKENDS = """
import pickle, sys
# Both run without these, which take many seconds to import.
SLOW = "sentence_transformers transformers umap hdbscan model2vec openai langchain cohere"
sys.modules.update(dict.fromkeys(SLOW.split()))
from bertopic import BERTopic
from keybert import KeyBERT
from sklearn.cluster import KMeans
from fastsim.integrations import bertopic, keybert

backend = keybert.FastsimBackend()
finder = KeyBERT(model=backend)
assert finder.model is backend
assert finder.extract_keywords("Ferries, a ferry and one more ferry got here.")[0][0] == "ferry"

texts = [who + what for who in ("I", "We", "He") for what in (" baked bread.", " sailed a boat.")]
backend = bertopic.FastsimBackend()
topics = BERTopic(embedding_model=backend, hdbscan_model=KMeans(2, random_state=0))
labels = topics.fit_transform(texts)[0]
assert topics.embedding_model is backend and labels in ([0, 1] * 3, [1, 0] * 3)
assert (pickle.loads(pickle.dumps(backend)).embed_words(texts) == backend.embed(texts)).all()
"""


def test_keybert_and_bertopic():
    if not all(map(importlib.util.find_spec, ["keybert", "bertopic"])):
        lacking("needs keybert and bertopic, from the 'test-pipelines' extra")
    subprocess.run([sys.executable, "-c", BACKENDS], check=True)
