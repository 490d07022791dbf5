"""The readers of Web1T counts and of MRC norms."""

import gzip
import itertools
import math

import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim.resources import bundled, import_mrc, import_web1t
from tests.reference.micro import NORMS, joint_log_probability, log_probability, rows_of

UNIGRAMS = "<S>\t200\nthe\t500\nThe\t100\ncat\t150\ndog\t49\n"
BIGRAMS = "<S> The\t100\nthe cat\t200\nThe cat\t50\nthe dog\t150\n"


def unaligned(resource, text, what):
    pipeline = Pipeline(["micro"], resources={resource.kind: resource})
    rows = pipeline.features([f"{text} ", "東"], "京")
    column = pipeline.columns.index(f"unaligned_{what}")
    return rows[0, column] - rows[1, column] / 2


@pytest.fixture
def counts(tmp_path):
    (tmp_path / "vocab").write_text(UNIGRAMS)
    (tmp_path / "2gm.gz").write_bytes(gzip.compress(BIGRAMS.encode()))
    return tmp_path / "vocab", tmp_path / "2gm.gz"


def test_counts_reach_the_features_smoothed(counts):
    start, the, cat, new = (count / 1004 for count in (201, 601, 151, 1))
    expected = (0.8 * 0.2 + 0.2 * start * the) * the
    expected *= (0.8 * 0.5 + 0.2 * the * cat) * cat
    expected *= (0.2 * cat * new) * new
    found = unaligned(import_web1t(*counts), "The cat purrs", "log_probability")
    assert found == pytest.approx(math.log(expected), abs=0.005)


def test_probabilities_add_up_to_one(counts):
    resource, words = import_web1t(*counts), ["<s>", "the", "cat", "dog", "unknown"]
    singles = [log_probability(resource, word) for word in words]
    pairs = [joint_log_probability(resource, *two) for two in itertools.product(words, repeat=2)]
    assert sum(map(math.exp, singles)) == pytest.approx(1, abs=0.002)
    assert sum(map(math.exp, pairs)) == pytest.approx(1, abs=0.002)


def test_the_most_frequent_are_kept(counts):
    resource = import_web1t(counts[0], [counts[1]], max_words=3, max_bigrams=1)
    assert [*rows_of(resource)] == ["the", "<s>", "cat"]
    assert resource.arrays["bigram_words"].tolist() == [2]


def test_words_are_spelled_as_scoring_looks_them_up(tmp_path):
    (tmp_path / "vocab").write_text("Cafe\u0301\t9\ncafé 5\nn’t\t8\n\xa0!\t7\n", "utf-8")
    assert [*rows_of(import_web1t(tmp_path / "vocab"))][:2] == ["café", "n't"]


def test_bigrams_are_optional(counts):
    found = unaligned(import_web1t(counts[0]), "cat", "log_probability")
    assert found == pytest.approx(math.log(201 * 151 * 151 / 1004**3), abs=0.005)


@pytest.mark.parametrize("line", ["cat", "the cat\t3", "cat\t-3", "cat\t1.5", "cat\t" + "9" * 400])
def test_a_malformed_count_is_named(tmp_path, line):
    (tmp_path / "vocab").write_text(UNIGRAMS + line)
    with pytest.raises(ValueError, match="vocab, line 6: expected a word and a whole count"):
        import_web1t(tmp_path / "vocab")


def mrc_line(word, familiarity, concreteness, imagery):
    return f"{'0' * 25}{familiarity:03}{concreteness:03}{imagery:03}{'0' * 9} NN S   {word}|||\n"


def test_mrc_ratings_reach_the_features(tmp_path):
    lines = [("CAT", 580, 610, 0), ("CAT", 560, 0, 0), ("TRUTH", 500, 260, 370), ("OF", 0, 0, 0)]
    (tmp_path / "mrc2.dct").write_text("".join(mrc_line(*line) for line in lines))
    norms = import_mrc(tmp_path / "mrc2.dct")
    assert [unaligned(norms, "truth of cat", norm) for norm in NORMS] == [1070, 870, 370]


@pytest.mark.parametrize(
    "line", ["CAT 580 610", mrc_line("CAT", 1, 2, 3)[1:], mrc_line("", 1, 2, 3)]
)
def test_a_malformed_mrc_line_is_named(tmp_path, line):
    (tmp_path / "mrc2.dct").write_text(mrc_line("DOG", 598, 610, 636) + line)
    with pytest.raises(ValueError, match="mrc2.dct, line 2: expected"):
        import_mrc(tmp_path / "mrc2.dct")


@pytest.mark.parametrize("reader", [import_mrc, import_web1t])
def test_an_empty_file_is_refused(tmp_path, reader):
    (tmp_path / "empty").touch()
    with pytest.raises(ValueError, match="empty: no word has"):
        reader(tmp_path / "empty")


def test_the_bundled_tables_make_sense():
    norms, probabilities = bundled("norms"), bundled("probabilities")
    rating = lambda word, i: norms.arrays["ratings"][rows_of(norms)[word], i]  # noqa: E731
    assert rating("cat", 0) > rating("feline", 0)
    assert rating("helmets", 1) > 500 > 400 > rating("fairness", 1)
    order = [log_probability(probabilities, word) for word in ("the", "n't", "walrus", "zzqxv")]
    assert order == sorted(order, reverse=True)
    forward = joint_log_probability(probabilities, "united", "states")
    assert forward > joint_log_probability(probabilities, "states", "united") + 3
