import json

import numpy as np
import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.syntax import annotate, annotator
from fastsim._native import _core
from recipes.syntax import evaluate, treebanks
from recipes.syntax.content_heads import content_heads
from recipes.syntax.examples import examples
from tests.needs import library
from tests.reference.tokenizer import tokenize


def test_prepositions_copulas_and_conjunctions_become_dependents():
    words = ["tea", "is", "hot", "in", "cups", "and", "pots"]
    relations = ["nsubj", "ROOT", "acomp", "prep", "pobj", "cc", "conj"]
    assert content_heads(words, [1, 1, 1, 1, 3, 4, 4], relations) == [2, 2, -1, 4, 2, 6, 4]


def test_later_sentences_hang_from_the_first():
    assert content_heads(["Stop", "Go"], [0, 1], ["ROOT", "ROOT"]) == [-1, 0]


def test_labels_carry_over_to_smaller_tokens():
    labels = {"chunker": ["B-NP", "B-VP", "I-VP", "I-VP"], "parser": [3, 3, 3, -1]}
    sentence = treebanks.Sentence(["E-mail", "did", "n't", "work"], labels)
    [chunks], [tree] = examples([sentence], "chunker"), examples([sentence], "parser")
    names = [_core.syntax_label_names("chunker")[label] for label in chunks.labels]
    assert chunks.text == "E-mail didn't work"
    assert names == ["B-NP", "I-NP", "I-NP", "B-VP", "I-VP", "I-VP"]
    assert (tree.labels, tree.firsts) == ([5, 0, 0, 5, 5, -1], [0, 3, 4, 5])


def test_the_compiled_tree_lstm_equals_the_one_that_is_trained():
    torch = library("torch", "test-pipelines")
    from recipes.syntax.tree_lstm import TreeLstm, make_tree

    texts = ["the old dog sat on a mat", "a cat sat", "dog", "the mat was old and the cat left"]
    words = sorted({word for text in texts for word in tokenize(text)})
    torch.manual_seed(0)
    model = TreeLstm(torch.randn(len(words), 80))
    with torch.no_grad():
        for matrix in (model.from_word.weight, model.from_child.weight):
            matrix.normal_(std=0.15)
        ids = [[words.index(word) for word in tokenize(text)] for text in texts]
        vectors = model(list(map(make_tree, ids, annotate(texts, "parser"))))
    compiled = Pipeline(["reval"], resources={"reval": model.export(words)})
    np.testing.assert_allclose(
        compiled.features(texts, texts[0])[:, 0], vectors @ vectors[0], atol=0.01
    )


@pytest.mark.parametrize(
    ("task", "measure", "least"),
    [("tagger", evaluate.accuracy, 0.92), ("parser", evaluate.attachment, 0.78)],
)
def test_accuracy_on_ud_ewt(data_dir, task, measure, least):
    gold, model = examples(treebanks.ud_ewt("test"), task), annotator(task)
    assert measure(gold, [model.labels(example.text) for example in gold], []) > least


def test_the_teachers_rows_are_evaluated_only_once_it_has_run(monkeypatch, tmp_path):
    monkeypatch.setenv("FASTSIM_RECIPE_CACHE", str(tmp_path))
    for corpus in ("ud_ewt", "conll2000", "ieer"):
        monkeypatch.setattr(treebanks, corpus, lambda *_: [])
    public = evaluate.held_out_rows()
    assert {row[1] for row in public} == {"UD EWT test", "CoNLL-2000 test", "IE-ER 1999"}

    record = {"words": ["Go"], "tags": ["VB"], "heads": [0], "relations": ["ROOT"], "entities": []}
    (tmp_path / "syntax" / "labelled" / "000.jsonl").write_text(json.dumps(record))
    added = evaluate.held_out_rows()[len(public) :]
    assert [row[0] for row in added] == ["tagger", "recogniser", "parser"]
    assert all(row[2][0].words == ["Go"] for row in added)
