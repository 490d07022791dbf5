"""What each word seems to mean before any parallel text is read: by dictionary and by teacher."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from recipes.multilingual import english, teacher
from recipes.multilingual.dictionaries import Dictionary
from recipes.multilingual.words import Word, is_read_by_teacher

TEACHERS_ENGLISH, NEIGHBOURS, RIDGE = 18_000, 3, 0.05


@dataclass
class Priors:
    meanings: sparse.csr_array  # a word's weight on each English record; a row sums to its sureness
    vectors: NDArray[np.float16]  # the teacher's, in the English space; zeros where it has none


def cosines(
    vectors: NDArray[np.floating], rows: NDArray[np.integer], records: NDArray[np.integer]
) -> NDArray[np.float32]:
    """Of each `vectors[rows[k]]` with the English vector `records[k]`."""
    found = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), 2048):
        part = slice(start, start + 2048)
        own = vectors[rows[part]].astype(np.float32, copy=False)
        found[part] = np.einsum("ij,ij->i", own, english.vectors()[records[part]])
    return found


def scale_rows(matrix: sparse.csr_array, totals: NDArray[np.floating] | float) -> sparse.csr_array:
    factors = (totals / (matrix.sum(1) + 1e-12)).astype(np.float32)
    return sparse.csr_array(sparse.diags_array(factors) @ matrix)


def _dictionary_meanings(
    words: list[Word], dictionaries: dict[str, Dictionary]
) -> sparse.csr_array:
    found = [dictionaries[word.language].get(word.lemma, {}) for word in words]
    starts = np.cumsum([0, *map(len, found)])
    records = np.fromiter((record for meanings in found for record in meanings), np.int32)
    weights = np.fromiter((w for meanings in found for w in meanings.values()), np.float32)
    return sparse.csr_array((weights, records, starts), (len(words), len(english.words())))


def _nearest_english(
    vectors: NDArray[np.float32], known: NDArray[np.float32], records: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The records whose own teacher's vectors are nearest, with their cosines."""
    # A rare English word is a less likely meaning than a common one that is just as near.
    bonus = torch.from_numpy(0.012 * np.log(english.frequencies()[records] / 1e-5).clip(max=3))
    known_columns, places, nearness = torch.from_numpy(known).T.contiguous(), [], []
    for part in torch.from_numpy(vectors).split(256):
        best = torch.addmm(bonus, part, known_columns).topk(NEIGHBOURS)
        places.append(best.indices)
        nearness.append(best.values)
    return records[torch.cat(places).numpy()], torch.cat(nearness).numpy()


def build_priors(words: list[Word], dictionaries: dict[str, Dictionary]) -> Priors:
    listed = _dictionary_meanings(words, dictionaries)
    sureness = listed.sum(1)
    is_headword = np.array([word.lemma == word.key for word in words])
    read = np.flatnonzero([is_read_by_teacher(word) for word in words])
    records = np.flatnonzero([word.isalpha() for word in english.words()[:TEACHERS_ENGLISH]])
    spellings = [words[k].spelling for k in read] + [english.words()[k] for k in records]
    raw = teacher.word_vectors(spellings).astype(np.float32)
    raw = english.unit(raw - raw.mean(0))

    # A linear map into the English space, fitted on English words and on sure headwords.
    sure = is_headword[read] & (sureness[read] > 0.9)
    inputs = raw[np.concatenate([sure, np.ones(len(records), bool)])]
    targets = np.vstack([listed[read[sure]] @ english.vectors(), english.vectors()[records]])
    gram = inputs.T @ inputs
    ridge = RIDGE * np.trace(gram) / len(gram) * np.eye(len(gram), dtype=np.float32)
    mapped = english.unit(raw @ np.linalg.solve(gram + ridge, inputs.T @ english.unit(targets)))
    vectors = np.zeros((len(words), english.vectors().shape[1]), np.float16)
    vectors[read] = mapped[: len(read)]

    # The teacher chooses among a dictionary's senses, and doubts a lemma that only looks right.
    links = listed.tocoo()
    listed.data *= np.exp(3 * cosines(vectors, links.row, links.col))
    agreement = np.einsum("ij,ij->i", english.unit(listed[read] @ english.vectors()), vectors[read])
    trust = np.where(is_headword, 1.0, 0.6)
    trust[read] = np.where(is_headword[read], 1.0, np.clip(0.15 + 2 * agreement, 0.15, 1))
    listed = scale_rows(listed, sureness * trust)

    asked = ~sure
    nearest, nearness = _nearest_english(mapped[: len(read)][asked], mapped[len(read) :], records)
    shares = np.exp(25 * (nearness - nearness[:, :1]))
    shares *= np.clip(2.2 * (nearness[:, :1] - 0.55), 0.02, 0.8) / shares.sum(1, keepdims=True)
    places = (np.repeat(read[asked], NEIGHBOURS), nearest.ravel())
    meanings = listed + sparse.csr_array((shares.ravel(), places), listed.shape)

    place_of = {(word.language, word.key): k for k, word in enumerate(words)}
    lenders = [place_of[word.language, word.stem_of or word.key] for word in words]
    return Priors(sparse.csr_array(meanings[lenders]), vectors[lenders])
