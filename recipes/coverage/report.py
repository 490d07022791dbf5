"""Measures coverage against people's judgements: `python -m recipes.coverage.report`."""

import gzip
import json
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

import fastsim
from fastsim.metrics import rouge
from recipes.paths import data_dir

Measure: TypeAlias = Callable[[Sequence[str], Sequence[str]], Any]

THRESHOLDS = (0.15, 0.5)
MEASURES: dict[str, Measure] = {
    "coverage": fastsim.coverage,
    "ROUGE-1 recall": lambda part, whole: rouge(whole, part, variant="rouge1", measure="recall"),
    "ROUGE-2 recall": lambda part, whole: rouge(whole, part, variant="rouge2", measure="recall"),
    "score": fastsim.score,
}


def by_reference(measure: Measure, references: list[list[str]], outputs: list[str]) -> list[Any]:
    """For each output, how much it says of each of its references."""
    counts = [len(own) for own in references]
    parts = [text for own in references for text in own]
    wholes = [text for text, count in zip(outputs, counts, strict=True) for _ in range(count)]
    return np.split(np.nan_to_num(measure(parts, wholes)), np.cumsum(counts)[:-1])


def main() -> None:
    folder = data_dir() / "generated"
    answers = list(map(json.loads, (folder / "answers.jsonl").read_bytes().splitlines()))
    accepted = np.array([row["accepted"] for row in answers])
    articles = map(
        json.loads, gzip.decompress((folder / "summeval.jsonl.gz").read_bytes()).splitlines()
    )
    rows = [article | system for article in articles for system in article["systems"].values()]

    def column(name: str, table: list[Any] = rows) -> list[Any]:
        return [row[name] for row in table]

    print("| | Answers | Consistency | Relevance, best | Relevance, mean |\n|---|---|---|---|---|")
    of_answers = {}
    for name, measure in MEASURES.items():
        found = by_reference(measure, column("references", answers), column("answer", answers))
        of_answers[name] = np.array([own.max() for own in found])
        recalls = by_reference(measure, column("references"), column("summary"))
        figures = [
            average_precision_score(accepted, of_answers[name]),
            spearmanr(measure(column("summary"), column("source")), column("consistency"))[0],
            spearmanr([own.max() for own in recalls], column("relevance"))[0],
            spearmanr([own.mean() for own in recalls], column("relevance"))[0],
        ]
        print(f"| {name} |", " | ".join(f"{figure:.3f}" for figure in figures), "|")
    for threshold in THRESHOLDS:
        passes = of_answers["coverage"] >= threshold
        print(
            f"at {threshold}: {passes[accepted].mean():.1%} of accepted answers pass, "
            f"and {passes[~accepted].mean():.1%} of rejected ones"
        )


if __name__ == "__main__":
    main()
