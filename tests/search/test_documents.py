"""Long texts in search and de-duplication."""

import random

import numpy as np
import pytest

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._search import run

SUBJECTS = [
    "bakery flour oven dough bread crust yeast butter baker pastry",
    "glacier summit rope climber avalanche ridge snow tent oxygen guide",
    "court judge jury lawyer verdict witness appeal statute fraud prison",
    "orchestra violin conductor rehearsal symphony cello concert piano chorus tempo",
    "harbour trawler net tide captain herring anchor mast storm cargo",
]
SHAPES = [
    "The {} was near the {} when the {} met the {}.",
    "Nobody knew why a {} needs a {}, a {} or a {}.",
    "After the {}, one {} took the {} to the {}.",
]


def document(subject, sentences, rng):
    words = subject.split()
    return " ".join(rng.choice(SHAPES).format(*rng.sample(words, 4)) for _ in range(sentences))


@pytest.fixture(scope="module")
def documents():
    """One on each subject, the first over the limits of a sentence model; then edited copies."""
    rng, lengths = random.Random(0), [500, 50, 50, 50, 50]
    originals = [document(*pair, rng) for pair in zip(SUBJECTS, lengths, strict=True)]
    return originals + [
        f"From our own reporter. {text[: text.rindex('. ')]}." for text in originals
    ]


def test_edited_copies_are_merged_by_a_threshold(documents, method):
    options = {"method": method, "threshold": 4}
    assert fastsim.duplicate_groups(documents, **options).tolist() == [0, 1, 2, 3, 4] * 2
    i, j, scores = fastsim.near_duplicates(documents[5:], against=documents[:5], **options)
    assert i.tolist() == j.tolist() == [0, 1, 2, 3, 4]
    assert np.array_equal(scores, fastsim.score(documents[5:], documents[:5]))


def test_with_no_threshold_only_another_layout_is_merged(documents, method):
    rows = [*documents, *(text.replace(". ", ".\n") for text in documents[:5])]
    assert fastsim.duplicate_groups(rows, method=method).tolist() == [*range(10), *range(5)]


def test_a_saved_index_of_documents_answers_short_and_long_queries(documents, tmp_path):
    fastsim.Index(documents[:5]).save(tmp_path / "long.fsi")
    queries = [*documents[5:], "a lawyer before the jury"]
    rows, scores = fastsim.top_k(queries, fastsim.Index.load(tmp_path / "long.fsi"), k=1)
    assert rows[:, 0].tolist() == [0, 1, 2, 3, 4, 2]
    assert np.array_equal(scores[:, 0], fastsim.cdist(queries, documents[:5]).max(axis=1))


def test_documents_are_ranked_from_few_scores(pairs_scored):
    rng = random.Random(1)
    corpus = [document(SUBJECTS[0], 45, rng) for _ in range(150)]
    rows, _ = fastsim.top_k([f"Hello. {corpus[77]}"], corpus, k=1, method="index")
    assert rows.tolist() == [[77]] and sum(pairs_scored) < 30


def test_only_a_tile_of_texts_is_analysed_at_a_time(documents, monkeypatch):
    texts, model, tiles = documents[1:5] + documents[6:], fastsim.load(), []
    i, j = np.divmod(np.random.default_rng(0).permutation(64), 8)
    score_indexed = fastsim.Model.score_indexed

    def measured(self, batch, *arguments, **options):
        tiles.append(len(batch))
        return score_indexed(self, batch, *arguments, **options)

    monkeypatch.setattr(fastsim.Model, "score_indexed", measured)
    monkeypatch.setattr(run, "TILE_BYTES", 5 * max(map(len, texts)))
    scores = run.SearchRun(model, 1).score(as_batch(texts), i, as_batch(texts), j)
    assert np.array_equal(scores, model.cdist(texts, texts)[i, j]) and tiles == [4] * 16
