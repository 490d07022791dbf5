"""Runs each stage whose result is missing from the cache, then writes the labelled pairs."""

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from recipes.default.word_list import common_words
from recipes.paths import cache_dir
from recipes.sts_data import TEST_YEARS
from recipes.teacher import stages
from recipes.teacher.assemble import assemble
from recipes.teacher.blend import report
from recipes.teacher.encoders import DEVICE
from recipes.teacher.files import work
from recipes.teacher.generate import LANGUAGE_MODEL, write_families
from recipes.teacher.gold import FOLDS
from recipes.teacher.sampler import Sampler
from recipes.teacher.sources import seeds

FAMILIES = 390_000
# Needs about 30 GB of GPU memory.
BATCH_SIZE = 8192


def generate() -> None:
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.bfloat16)
    sampler = Sampler(model.to(DEVICE), AutoTokenizer.from_pretrained(LANGUAGE_MODEL))
    batches = write_families(sampler, seeds(), BATCH_SIZE, seed=0)
    rows: list[str] = []
    while len(rows) < FAMILIES:
        rows += ["\t".join(family) + "\n" for family in next(batches)]
    work("families.tsv").write_text("".join(rows), "utf-8")


def main() -> None:
    for year in TEST_YEARS:
        for fold in (None, *range(len(FOLDS))):
            if not work(f"unseen-{year}-{fold}.json").exists():
                stages.train(year, fold)
    for result, stage in (
        (work("gold-cosines.json"), stages.gold_cosines),
        (work("families.tsv"), generate),
        (work("unlabelled.npz"), stages.gather),
        (work("cross2015.npy"), stages.label),
        (cache_dir("teacher") / "word_vectors.npz", lambda: stages.word_vectors(common_words())),
    ):
        if not result.exists():
            stage()
    assemble()
    for year in TEST_YEARS:
        report(year)


if __name__ == "__main__":
    main()
