"""Trains the whole model on the teacher's labels."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch.nn import functional

from recipes.default.batches import Arrays, Corpus
from recipes.default.export import quantise_words
from recipes.default.lexicon import Lexicon
from recipes.default.network import CONFLICTS, Aligner
from recipes.default.student import Student
from recipes.default.train import Examples, Settings, train

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def taught_examples(data: Arrays, year: int, rows: NDArray[Any], device: torch.device) -> Examples:
    def column(name: str) -> torch.Tensor:
        return torch.from_numpy(data[name][rows]).to(device)

    conflict, score = column("conflict").long(), column(f"score{year}").float()
    # A mined pair may hold a conflict that no rule put there, unless it scores high.
    sure = torch.where(column("by_rule"), 1.0, torch.where(score > 4.2, 0.5, 0.03))
    return Examples(
        torch.stack([column("left"), column("right")], 1).long(),
        score,
        torch.ones_like(score),
        functional.one_hot(conflict.relu(), len(CONFLICTS) + 1)[:, 1:].float(),
        sure * (conflict >= 0),
    )


def new_model(data: Arrays, settings: Settings) -> tuple[Lexicon, Aligner]:
    torch.manual_seed(0)
    sources = torch.from_numpy(data["sources"] * data["source_scale"]).to(DEVICE)
    log_weight = torch.from_numpy(data["log_weight"]).to(DEVICE)
    lexicon = Lexicon(sources, log_weight, settings.dimensions)
    return lexicon.to(DEVICE), Aligner(settings.hidden).to(DEVICE)


def distil(data: Arrays, year: int, settings: Settings) -> Student:
    """The model for one test year, from labels that know nothing of that year."""
    torch.set_float32_matmul_precision("high")
    lexicon, aligner = new_model(data, settings)
    corpus = Corpus(data, settings.dimensions, DEVICE)
    train(lexicon, aligner, corpus, taught_examples(data, year, ~data["dev"], DEVICE), settings)
    return Student(quantise_words(lexicon(), data["word_signatures"]), aligner.cpu())
