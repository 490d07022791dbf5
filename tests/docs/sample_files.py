"""Stand-ins for the user's own files that the manual's examples name."""

import itertools
from pathlib import Path

import pandas as pd

import fastsim
from tests.fuzz import samples

_ANIMALS = ["A dog", "The cat", "A puppy", "The old man", "A girl"]
_ACTS = ["runs in the park.", "sleeps on the sofa.", "eats some bread.", "waits for a parcel."]
TEXTS = [" ".join(parts) for parts in itertools.product(_ANIMALS, _ACTS)]
GOLD = pd.DataFrame(
    [
        (1 + 2 * (i % 4 == j % 4) + 1.5 * (i // 4 == j // 4), TEXTS[i], TEXTS[j])
        for i, j in itertools.combinations(range(len(TEXTS)), 2)
    ],
    columns=["gold", "first", "second"],
)
PAIRS = GOLD[["first", "second"]]
ONE_TEXT = pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS})


def lines(values):
    return "".join(f"{value}\n" for value in values)


FILES = {
    "pairs.tsv": PAIRS.assign(id=range(len(PAIRS)))[["id", "first", "second"]],
    "pairs.csv": PAIRS,
    "pairs.parquet": PAIRS,
    "shards/part-1.parquet": PAIRS[:50],
    "shards/part-2.parquet": PAIRS[50:],
    "tickets.xlsx": pd.DataFrame({"title": TEXTS * 2, "reply": TEXTS[::-1] * 2}),
    "gold.tsv": GOLD,
    "train.tsv": GOLD[::2],
    "test.tsv": GOLD[1::2],
    "all.csv": GOLD.rename(columns={"gold": "rating"}).assign(source=["web", "news"] * 95),
    "sts/2016/answer-answer.tsv": GOLD[:90],
    "sts/2016/headlines.tsv": GOLD[90:],
    "STS.input.belief.txt": lines(PAIRS["first"] + "\t" + PAIRS["second"]),
    "STS.gs.belief.txt": lines(GOLD["gold"]),
    "mine.fsm": None,
    "labels.txt": lines(GOLD["gold"]),
    "output.txt": lines(PAIRS["first"]),
    "reference.txt": lines(PAIRS["second"]),
    "old.txt": lines(PAIRS["first"]),
    "new.txt": lines(PAIRS["second"].str.lower()),
    "runs.jsonl": pd.DataFrame({"old": TEXTS[::-1], "new": TEXTS, "answers": [TEXTS[:2]] * 20}),
    "faq.csv": ONE_TEXT,
    "train.jsonl": ONE_TEXT,
    "test.jsonl": ONE_TEXT[:3],
    "questions.txt": lines(TEXTS[:3]),
    "corpus.txt": samples.CORPUS * 10 + lines(TEXTS * 5),
}


def write_samples(folder, page):
    """Only those whose name, or whose top folder, the page mentions."""
    for name, content in FILES.items():
        if name.split("/")[0] not in page:
            continue
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".fsm":
            fastsim.load("default").save(path)
        elif isinstance(content, str):
            path.write_text(content, "utf-8")
        elif path.suffix == ".parquet":
            content.to_parquet(path, index=False)
        elif path.suffix == ".xlsx":
            content.to_excel(path, index=False)
        elif path.suffix == ".jsonl":
            content.to_json(path, orient="records", lines=True)
        else:
            content.to_csv(path, sep="," if path.suffix == ".csv" else "\t", index=False)
