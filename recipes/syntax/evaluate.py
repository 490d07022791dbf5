"""Prints the accuracy figures of docs/features.md: `python -m recipes.syntax.evaluate`."""

from collections.abc import Callable, Iterator

import numpy as np

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.syntax import annotator
from fastsim._native import _core
from recipes.paths import data_file
from recipes.sts_data import Subset, load_year, read_subset
from recipes.syntax import treebanks
from recipes.syntax.examples import CASINGS, Example, examples
from tests.reference.micro import CLASS_OF

Predictions = list[list[int]]
Measure = Callable[[list[Example], Predictions, list[str]], float]
#: A task, the name of a source, its sentences, and what to measure.
Row = tuple[str, str, list[treebanks.Sentence], Measure]


def accuracy(gold: list[Example], predicted: Predictions, _: list[str]) -> float:
    pairs = zip(gold, predicted, strict=True)
    return float(np.mean([e.labels[i] == labels[i] for e, labels in pairs for i in e.firsts]))


def accuracy_of_19(gold: list[Example], predicted: Predictions, names: list[str]) -> float:
    """With the tags merged as Micro merges them, leaving out punctuation."""
    merged = [CLASS_OF.get(name) for name in names]
    tags = [(e.labels[i], p[i]) for e, p in zip(gold, predicted, strict=True) for i in e.firsts]
    return float(np.mean([merged[a] == merged[b] for a, b in tags if merged[a]]))


def attachment(gold: list[Example], predicted: Predictions, _: list[str]) -> float:
    """The share of words with the right head, leaving out punctuation."""
    pairs = zip(gold, predicted, strict=True)
    hits = [e.labels[i] == p[i] for e, p in pairs for i in e.firsts if e.tokens[i][-1].isalnum()]
    return float(np.mean(hits))


def segment_f1(gold: list[Example], predicted: Predictions, names: list[str]) -> float:
    shared = total = 0
    for example, labels in zip(gold, predicted, strict=True):
        wanted, found = (set(_segments(side, names)) for side in (example.labels, labels))
        shared, total = shared + len(wanted & found), total + len(wanted) + len(found)
    return 2 * shared / total


def name_f1(gold: list[Example], predicted: Predictions, names: list[str]) -> float:
    """Of people, organisations and places only."""
    kinds = treebanks.IEER_NAMES.values()
    return segment_f1(gold, predicted, [name if name[2:] in kinds else "O" for name in names])


def _segments(labels: list[int], names: list[str]) -> Iterator[tuple[int, int, str]]:
    for start, label in enumerate(labels):
        if names[label].startswith("B-"):
            kind, end = names[label][2:], start + 1
            while end < len(labels) and names[labels[end]] == f"I-{kind}":
                end += 1
            # The teacher has one type for all quantities.
            yield start, end, "MEASURE" if kind.endswith("_QUANTITY") else kind


def held_out_rows() -> list[Row]:
    """The public test sets; and the teacher's held-out sentences, once it has labelled them."""
    ewt = list(treebanks.ud_ewt("test"))
    rows: list[Row] = [
        ("tagger", "UD EWT test", ewt, accuracy),
        ("tagger", "UD EWT test", ewt, accuracy_of_19),
        ("chunker", "CoNLL-2000 test", list(treebanks.conll2000()), segment_f1),
        ("recogniser", "IE-ER 1999", list(treebanks.ieer()), name_f1),
        ("parser", "UD EWT test", ewt, attachment),
    ]
    if treebanks.teacher_files():
        labelled = list(treebanks.teacher_labelled(held_out=True))
        measures = {"tagger": accuracy, "recogniser": segment_f1, "parser": attachment}
        rows += [(task, "model-labelled", labelled, measure) for task, measure in measures.items()]
    return rows


def print_task_table() -> None:
    rows = held_out_rows()
    print("| Model | Held-out text | Measure |", " | ".join(CASINGS), "|")
    print("|---" * (3 + len(CASINGS)) + "|")
    for task, source, sentences, measure in rows:
        gold, model = examples(sentences, task), annotator(task)
        names = _core.syntax_label_names(task)
        scores = [
            f"{measure(gold, [model.labels(recase(e.text)) for e in gold], names):.1%}"
            for recase in CASINGS.values()
        ]
        print(f"| {task} | {source} | {measure.__name__} |", " | ".join(scores), "|")


def print_reval_table() -> None:
    pipeline = Pipeline(["reval"])

    def pearson(subset: Subset) -> float:
        cosines = pipeline.features(subset.left, subset.right)[:, 0]
        return float(np.corrcoef(cosines, subset.gold)[0, 1])

    print("\n| `REVAL` against | Pearson |\n|---|---|")
    print(f"| SICK test | {pearson(read_subset(data_file('sick/SICK_test_annotated.txt'))):.3f} |")
    for year in (2015, 2016):
        mean = np.mean(list(map(pearson, load_year(year))))
        print(f"| STS {year}, mean of the subsets | {mean:.3f} |")


if __name__ == "__main__":
    print_task_table()
    print_reval_table()
