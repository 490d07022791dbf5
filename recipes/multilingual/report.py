"""Prints the figures of docs/multilingual.md. None of these sets is trained or tuned on."""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import pearsonr, spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer

import fastsim
from recipes import sts_data
from recipes.multilingual import english, parallel
from recipes.multilingual.spelling import LANGUAGES
from recipes.paths import data_dir

Scorer = Callable[[Sequence[str], Sequence[str]], NDArray[np.floating]]
CONTRASTS = Path(__file__).with_name("contrasts.tsv")
CANDIDATES, QUERIES = 1_000, 200


def ours(left: Sequence[str], right: Sequence[str]) -> NDArray[np.floating]:
    return fastsim.score(left, right, workers=1)


def character_tf_idf(left: Sequence[str], right: Sequence[str]) -> NDArray[np.floating]:
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    rows = vectors.fit_transform([*left, *right])
    return np.asarray(rows[: len(left)].multiply(rows[len(left) :]).sum(1)).ravel()


def transformer(left: Sequence[str], right: Sequence[str]) -> NDArray[np.floating]:
    from recipes.multilingual import teacher

    first, second = np.split(english.unit(teacher.embed([*left, *right])), 2)
    return np.einsum("ij,ij->i", first, second)


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]


def print_correlations(scorers: Sequence[Scorer], sample: int | None = None) -> None:
    for kind in ("within", "across"):
        size = f", {sample} pairs of each" if sample else ""
        print(f"Spearman {kind}{size}:", *(scorer.__name__ for scorer in scorers))
        table = []
        for path in sorted(data_dir().glob(f"languages/{kind}/*.tsv")):
            rows = _rows(path)
            if sample:
                rows = random.Random(0).sample(rows, min(sample, len(rows)))
            gold, left, right = zip(*rows, strict=True)
            table.append([spearmanr(np.array(gold, float), f(left, right))[0] for f in scorers])
            print(f"  {path.stem:6}", *(f"{value:.3f}" for value in table[-1]), flush=True)
        print("  mean  ", *(f"{value:.3f}" for value in np.mean(table, 0)))


def found_first(language: str, corpus: str, distractors: list[str]) -> tuple[float, int]:
    """How often a held-out sentence's own English scores above 999 others, and of how many."""
    rng = random.Random(0)
    by_english = dict(parallel.translations(language, "check", (corpus,)))
    own = rng.sample(sorted(by_english), min(QUERIES, len(by_english)))
    others = sorted(set(distractors) - set(own))
    candidates = own + rng.sample(others, CANDIDATES - len(own))
    queries = [by_english[text] for text in own]
    scores = fastsim.cdist(queries, candidates, workers=1)
    right = scores.diagonal().copy()
    np.fill_diagonal(scores, -1)
    return float(np.mean(right > scores.max(1))), len(own)


def print_retrieval() -> None:
    def english_of(language: str, part: parallel.Part, corpus: str) -> set[str]:
        return {text for text, _ in parallel.translations(language, part, (corpus,))}

    print(f"First among {CANDIDATES:,}: training pairs, Tatoeba (queries), news (queries)")
    # Too few news sentences are held out, so the wrong candidates are any of them.
    distractors = {
        "tatoeba": sorted(set().union(*(english_of(c, "check", "tatoeba") for c in LANGUAGES[1:]))),
        "ntrex": sorted(english_of("de", "glossary", "ntrex")),
    }
    table = []
    for language in LANGUAGES[1:]:
        found = [found_first(language, *item) for item in distractors.items()]
        table.append([share for share, _ in found])
        trained = len(parallel.translations(language, "glossary"))
        print(f"  {language} {trained:6,}", *(f"{s:.1%} ({count})" for s, count in found))
    print("  mean     ", *(f"{share:.1%}" for share in np.mean(table, 0)))


def print_levels() -> None:
    """A score should mean the same in each language."""
    print("Median score of a held-out sentence: with its English, with another's")
    for language in LANGUAGES[1:]:
        texts, translated = map(list, zip(*parallel.translations(language, "check"), strict=True))
        others = random.Random(0).sample(texts, len(texts))
        print(f"  {language}", *(f"{np.median(ours(translated, t)):.1f}" for t in (texts, others)))


def print_contrasts() -> None:
    languages, kinds, texts, rewordings, changes = map(
        np.array, zip(*_rows(CONTRASTS), strict=True)
    )
    wins = ours(texts.tolist(), rewordings.tolist()) > ours(texts.tolist(), changes.tolist())
    print(f"A rewording outscores a change in {wins.mean():.1%} of {len(wins)} model-written rows")
    for column in (languages, kinds):
        print(" ", *(f"{name} {wins[column == name].mean():.0%}" for name in np.unique(column)))


def print_report(transformer_pairs: int = 0) -> None:
    print_correlations([ours, character_tf_idf])
    subsets = sts_data.load_year(2016)
    pearsons = [pearsonr(subset.gold, ours(subset.left, subset.right))[0] for subset in subsets]
    print(f"STS 2016, mean Pearson: {np.mean(pearsons):.3f}")
    print_contrasts()
    print_levels()
    print_retrieval()
    if transformer_pairs:
        print_correlations([ours, transformer], transformer_pairs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transformer", type=int, default=0, metavar="PAIRS", help="of each set")
    print_report(parser.parse_args().transformer)
