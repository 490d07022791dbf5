"""Twin of csrc/features/micro.cpp and csrc/lexical/word_aligner.cpp: every pair, no shortcuts.

Tags, cosines, paraphrase scores and Jiang-Conrath come from the core; each has its own twin.
"""

import functools
import itertools
from collections import namedtuple

import numpy as np

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.syntax import annotate
from fastsim._storage import array_words, bundled_resource
from fastsim.kernels import jiang_conrath
from tests.reference import kernels
from tests.reference.lemmatizer import lemma
from tests.reference.macro import is_punctuation
from tests.reference.tokenizer import lower, tokenize

PENN_TAGS = {
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS",
    "CNJ": "CC",
    "DET": "DT PDT",
    "EX": "EX",
    "FW": "FW",
    "MOD": "MD",
    "N": "NN NNS",
    "NP": "NNP NNPS",
    "NUM": "CD LS",
    "PRO": "PRP PRP$",
    "P": "IN POS RP",
    "TO": "TO",
    "UH": "UH",
    "V": "VB VBP VBZ",
    "VD": "VBD",
    "VG": "VBG",
    "VN": "VBN",
    "WH": "WDT WP WP$ WRB",
}
CLASS_OF = {tag: name for name, tags in PENN_TAGS.items() for tag in tags.split()}
TAG_WEIGHTS = dict.fromkeys(["N", "NP", "NUM", "FW", "V", "VD", "VG", "VN"], 1)
TAG_WEIGHTS |= {"ADJ": 0.5, "ADV": 0.5}
NORMS = ("familiarity", "concreteness", "imagery")

Word = namedtuple("Word", "written text lemma word_class")


@functools.cache
def rows_of(resource):
    return {word: row for row, word in enumerate(array_words(resource.arrays["words"]))}


def log_probability(resource, word):
    return -int(resource.arrays["unigram_costs"][rows_of(resource).get(word, -1)]) / 1024


def joint_log_probability(resource, first, second):
    arrays, rows = resource.arrays, rows_of(resource)
    if first in rows and second in rows:
        begin, end = arrays["bigram_offsets"][rows[first] : rows[first] + 2]
        for at in np.flatnonzero(arrays["bigram_words"][begin:end] == rows[second]):
            return -int(arrays["bigram_costs"][begin + at]) / 1024
    unseen = -int(arrays["unseen_bigram_cost"][0]) / 1024
    return unseen + log_probability(resource, first) + log_probability(resource, second)


def words_of(text, stop_words):
    tokens = [
        Word(token, lower(token), lemma(lower(token), tag), CLASS_OF.get(tag, "FW"))
        for token, tag in zip(tokenize(text), annotate([text])[0], strict=True)
    ]
    words = [word for word in tokens if not is_punctuation(word.text)]
    skipped = rows_of(bundled_resource("stopwords")) if stop_words else ()
    return [word for word in words if word.text not in skipped] or words or tokens


@functools.cache
def sentence_measures():
    return Pipeline(["dense", "paraphrase"])


@functools.cache
def measures(a, b):
    if a.text == b.text:
        return 1, 1, 1, 1
    pipeline = sentence_measures()
    row = dict(zip(pipeline.columns, pipeline.features([a.written], [b.written])[0], strict=True))
    return (
        kernels.levenshtein_similarity(a.text, b.text),
        max(row["dense_max_cosine"], 0),
        jiang_conrath([a.lemma], [b.lemma])[0],
        row["paraphrase_score"],
    )


def micro_features(
    left, right, regression, stop_words=0, importance_weights=0, tag_weights=0, measure=None
):
    probabilities, norms = bundled_resource("probabilities"), bundled_resource("norms")
    intercept, *weights = regression.arrays["coefficients"].tolist()

    def similarity(a, b):
        own = np.clip(measure(a.text, b.text), -5, 5) if measure else 0
        return intercept + np.dot(weights, measures(a, b)) + own

    def weight(word):
        information = 1 - 1024 * log_probability(probabilities, word.text)
        by_tag = TAG_WEIGHTS.get(word.word_class, 0.25) if tag_weights else 1
        return by_tag * (information if importance_weights else 1)

    first, second = words_of(left, stop_words), words_of(right, stop_words)
    matrix = [[similarity(a, b) for b in second] for a in first]
    links = kernels.greedy_alignment(matrix, 1)
    link_weights = [weight(first[i]) + weight(second[j]) for i, j in links]
    mean = np.average([matrix[i][j] for i, j in links], weights=link_weights) if links else 0
    row = {"mean_similarity": mean, "aligned_ratio": 0}
    row["crossings"] = kernels.crossings([j for _, j in links])
    for what, state in itertools.product(
        [*PENN_TAGS, "log_probability", *NORMS], ["aligned", "unaligned"]
    ):
        row[f"{state}_{what}"] = 0

    for side, words in enumerate([first, second]):
        aligned = {link[side] for link in links}
        lengths = [weight(word) * len(word.text) for word in words]
        row["aligned_ratio"] += sum(lengths[i] for i in aligned) / sum(lengths) / 2
        for i, word in enumerate(words):
            state = "aligned" if i in aligned else "unaligned"
            before = words[i - 1].text if i else "<s>"
            row[f"{state}_{word.word_class}"] += len(word.text)
            row[f"{state}_log_probability"] += log_probability(probabilities, word.text)
            row[f"{state}_log_probability"] += joint_log_probability(
                probabilities, before, word.text
            )
            ratings = norms.arrays["ratings"][rows_of(norms).get(word.text, -1)]
            for norm, rating in zip(NORMS, ratings.tolist(), strict=True):
                row[f"{state}_{norm}"] += rating
    return row
