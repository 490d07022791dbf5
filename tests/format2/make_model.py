"""Made model.fsm and model.json, which must never be made again: later releases have to read them.

It is `default` with a few words, and with all that a model of the second release may state: its
tokeniser, values, lexicon, relations, synonyms, ceiling and documents.
"""

import json
from pathlib import Path

import numpy as np

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, array_words, word_array

MODEL = Path(__file__).with_name("model.fsm")
RESULTS = Path(__file__).with_name("model.json")
WORDS = 700
RARE_WORDS = ["transferable", "hyperglycemia", "hypoglycemia", "ferry", "ferries"]
TEXTS = [
    "The ferry to the city costs $40 and goes at 15:00 on 2025-06-01.",
    "The ferries from the city cost 40 dollars and go at 3 pm on 1 June 2025.",
    "The **ｂｉｇ** car &amp; the KDL-40V are nontransferable :)",
    "The large car and the KDL40V are not transferable :(",
    "She has hyperglycemia, so give 50 mg of vitamin D.",
    "She has hypoglycemia, so give 0.05 g of vitamin K.",
    "The govenrment will getUserName before v3.10 if x >= 2",
    "The GOV will get the user name after v3.1 if x <= 2",
    " ".join(f"The school had {n} students in {1950 + n}, and it was open." for n in range(30)),
    " ".join(f"In {1950 + n} the open school had {n + n // 25} students." for n in range(30)),
]


def cut_down(arrays):
    from recipes.default import records  # of that release

    table = records.unpack(arrays["records"][:WORDS])
    outside = np.flatnonzero(table["lemma_and_marker"] & 0xFFFFFF >= WORDS)
    table["lemma_and_marker"][outside] = outside
    is_kept = arrays["related_pairs"].max(1) < WORDS
    return dict(arrays) | {
        "words": word_array(array_words(arrays["words"])[:WORDS]),
        "records": records.pack(table),
        "rare_words": word_array(RARE_WORDS),
        "rare_lemmas": WORDS + np.uint32([0, 1, 2, 3, 3]),
        "rare_parts": np.uint16(
            [[400, 410, 420], [430, 440, 450], [430, 440, 460], [470, 480, 490]]
        ),
        "rare_shares": arrays["rare_shares"][:4],
        "typo_targets": arrays["typo_targets"][arrays["typo_targets"] < WORDS],
        "related_pairs": arrays["related_pairs"][is_kept],
        "related_kinds": arrays["related_kinds"][is_kept],
    }


def main():
    default = fastsim.load()
    aligner = Resource("aligner", cut_down(default._pipeline.resources["aligner"].arrays))
    model = default._with_pipeline(Pipeline(["default"], resources={"aligner": aligner}))
    model = model.with_synonyms([["GOV", "national government"]])
    model.save(MODEL)
    scores = np.float64(model.cdist(TEXTS, TEXTS)).round(6).tolist()
    RESULTS.write_text(json.dumps({"texts": TEXTS, "scores": scores}) + "\n")


if __name__ == "__main__":
    main()
