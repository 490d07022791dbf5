"""A target for each resource reader. A file is refused with a ValueError, or gives a resource
that the core accepts."""

import bz2
import gzip
import lzma
from functools import partial

import numpy as np

from fastsim import resources
from fastsim._engine.pipeline import Pipeline
from fastsim._reading.stream import FileError
from fastsim.resources._chunk_alignments import read_chunk_alignments
from fastsim.resources._meteor import dictionary, read_table, with_table
from tests.format1 import small_model
from tests.fuzz import samples
from tests.fuzz.target import Target

# Cuts one input into the several files that some readers take.
NEXT_FILE = b"\n--\n"
LEFT = ["The men ran after a big dog.", "café couch cat"]
RIGHT = ["A puppy chases the cat", "The animal cuts a sofa"]


def reader(files, read, use):
    """`read` takes the folder that holds `files`; `use` takes what it returns."""

    def run(data, folder):
        contents = data.split(NEXT_FILE, len(files) - 1) + [b""] * len(files)
        for name, content in zip(files, contents, strict=False):
            (folder / name).write_bytes(content)
        try:
            result = read(folder)
        except ValueError as error:
            assert type(error) in (ValueError, FileError) and "\n" not in str(error)
            return False
        use(result)
        return True

    def seeds():
        plain = [text.encode() for text in files.values()]
        packed = [pack(plain[0]) for pack in (gzip.compress, bz2.compress, lzma.compress)]
        return [NEXT_FILE.join([first, *plain[1:]]) for first in [plain[0], *packed]]

    return Target(run, seeds)


def one_file(text, read, use):
    return reader({"input": text}, lambda folder: read(folder / "input"), use)


def features(group, resource, **options):
    pipeline = Pipeline([group], options, {resource.kind: resource}, fallback=small_resource)
    assert np.isfinite(pipeline.features(LEFT, RIGHT, workers=1)).all()


def small_resource(kind):
    """The bundled ones take a hundred times as long to load."""
    return small_model()._pipeline.resources[kind]


def read_meteor_table(path):
    table = {}
    for _, phrase, paraphrase in read_table(path):
        table.setdefault(phrase, []).append(paraphrase)
    return with_table(dictionary(["a", "cat"], ["a"], {}, {}), table, source="fuzz")


def read_wordnet(folder):
    return resources.import_wordnet(folder, folder / "ic.dat"), resources.import_lemmas(folder)


def use_wordnet(wordnet_and_lemmas):
    for resource in wordnet_and_lemmas:
        features("micro", resource)


def use_alignments(alignments):
    assert all(0 <= score <= 5 for each in alignments for _, _, score in each.cases())


TARGETS = {
    "chunk-alignments": one_file(samples.CHUNK_ALIGNMENTS, read_chunk_alignments, use_alignments),
    "corpus": one_file(
        samples.CORPUS,
        partial(resources.train_count_vectors, min_count=1),
        partial(features, "count"),
    ),
    "meteor": one_file(samples.METEOR, read_meteor_table, partial(features, "meteor")),
    "mrc": one_file(samples.MRC, resources.import_mrc, partial(features, "micro")),
    "ppdb": one_file(samples.PPDB, resources.import_ppdb, partial(features, "paraphrase")),
    "stopwords": one_file(
        samples.STOPWORDS, resources.import_stopwords, partial(features, "dense", stop_words=1)
    ),
    "vectors": one_file(samples.VECTORS, resources.import_vectors, partial(features, "dense")),
    "web1t": reader(
        samples.WEB1T,
        lambda folder: resources.import_web1t(folder / "unigrams", folder / "bigrams", max_words=5),
        partial(features, "micro"),
    ),
    "wordnet": reader(samples.WORDNET, read_wordnet, use_wordnet),
}
