"""NaCTeM with resources nearer to its own: `python -m recipes.papers.nactem_resources`.

The bundled dense vectors come from large language models, which the authors didn't have. Here the
product's own trainers make CBOW vectors and topic models, so that the method can be told from the
vectors. Each resource is cached, and none is bundled.
"""

import argparse
from collections.abc import Callable

from fastsim._storage import Resource
from fastsim.resources import train_cbow, train_topics
from fastsim.resources._word_regression import fit_alignments
from recipes import corpus
from recipes.papers.models import MODELS, fit
from recipes.papers.nactem_tables import CORRELATIONS
from recipes.papers.report import correlations, figure, print_table
from recipes.paths import cache_dir
from recipes.topics import TERMS, documents
from recipes.word_regression import training_alignments

# With the resources, of those made here, that each reads.
SYSTEMS = {
    "macro": {"dense", "topics"},
    "micro": {"dense", "word_regression"},
    "hybrid": {"dense", "topics", "word_regression"},
}
TOPIC_SOURCES = ("wordnet", "framenet", "masc")


def cached(name: str, train: Callable[[], Resource]) -> Resource:
    path = cache_dir("nactem") / f"{name}.fsr"
    if not path.exists():
        train().save(path)
    return Resource.load(path)


def cbow_resources() -> dict[str, Resource]:
    """The word similarity reads the vectors, so it is fitted again."""
    dense = {"dense": cached("cbow", lambda: train_cbow(corpus.sentences()))}
    return dense | {"word_regression": fit_alignments(training_alignments(), dense)}


def longer_topics(counts: list[int], iterations: int) -> Resource:
    return cached(
        f"topics-{iterations}-{'-'.join(map(str, counts))}",
        lambda: train_topics(
            documents(TOPIC_SOURCES),
            topic_counts=counts,
            iterations=iterations,
            max_words=TERMS,
            stem=True,
        ),
    )


def row(resources: dict[str, Resource]) -> list[str]:
    def mean(name: str, year: int) -> float:
        read = {role: resources[role] for role in SYSTEMS[name] & resources.keys()}
        return correlations(fit(*MODELS[name], year, resources=read), year)["Mean"]

    return [figure(mean(name, year)) for year in CORRELATIONS for name in SYSTEMS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topic-counts", type=int, nargs="+", default=[50, 200, 525, 800])
    parser.add_argument("--iterations", type=int, default=200, help="the paper has 2,000")
    options = parser.parse_args()
    cbow = cbow_resources()
    topics = {"topics": longer_topics(options.topic_counts, options.iterations)}
    print(cbow["dense"].meta["source"], topics["topics"].meta["source"], sep="; ", flush=True)
    rows = [["CBOW", *row(cbow)], ["CBOW, longer topics", *row(cbow | topics)]]
    header = ["Resources", *(f"{year} `{name}`" for year in CORRELATIONS for name in SYSTEMS)]
    print_table("Mean Pearson with other resources", header, rows)


if __name__ == "__main__":
    main()
