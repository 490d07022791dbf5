"""Has a small language model write families: a text, a rewording, and a look-alike."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomllib

from recipes.teacher.sampler import Sampler

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GENRES: dict[str, Any] = tomllib.loads(Path(__file__).with_name("genres.toml").read_text("utf-8"))
RECORD = "Word: {}\nText: {}\nParaphrase: {}\nDifferent: {}\n"
FINISHED = re.compile(r"Word: .*\nText: (.+)\nParaphrase: (.+)\n(?:Different: (.+)\n)?")
TEMPERATURES = [1.0, 1.05, 0.8, 0.95]
SHOTS = 5


class Family(NamedTuple):
    """Texts that belong together. Those that a source lacks are empty."""

    genre: str
    text: str
    rewording: str = ""
    look_alike: str = ""


def write_families(
    sampler: Sampler, seeds: dict[str, Any], batch_size: int, seed: int
) -> Iterator[list[Family]]:
    """Endless batches. `seeds` holds `common` and `concrete` words, and `real` texts by genre."""
    rng = random.Random(seed)
    # Flatter than real frequencies, so that the rarest word is still drawn a few times.
    weights = [(rank + 300) ** -0.75 for rank in range(len(seeds["common"]))]
    unused = {genre: list(texts) for genre, texts in seeds["real"].items()}
    batches = dict.fromkeys(GENRES, 0)
    while True:
        name = min(GENRES, key=lambda genre: (batches[genre] + 0.5) / GENRES[genre]["share"])
        batches[name] += 1
        genre = GENRES[name]
        max_tokens = genre.get("max_tokens", 120)
        size = batch_size if max_tokens <= 120 else batch_size // 4
        words = rng.choices(seeds["common"], weights, k=size)
        if genre.get("concrete"):
            words[: size * 2 // 3] = rng.choices(seeds["concrete"], k=size * 2 // 3)
        starts = [_start(word, genre, rng) for word in words]
        for row in range(min(size // 6, len(unused.get(name, [])))):
            text = unused[name].pop()
            starts[row] = f"Word: {max(text.split(), key=len)}\nText: {text}\nParaphrase:"
        records = sampler.complete(_prompt(genre, rng), starts, TEMPERATURES, max_tokens)
        matches = filter(None, map(FINISHED.match, records))
        yield [Family(name, *(" ".join(t.split()) for t in match.groups(""))) for match in matches]


def _prompt(genre: dict[str, Any], rng: random.Random) -> str:
    examples = rng.sample(genre["examples"], min(SHOTS, len(genre["examples"])))
    return (
        f"These are {genre['about']}. Each text is about the given word. The paraphrase says the"
        " same thing in other words. The different one looks alike but means something else.\n\n"
    ) + "".join(RECORD.format(*example) for example in examples)


def _start(word: str, genre: dict[str, Any], rng: random.Random) -> str:
    opened = "openers" in genre and rng.random() < 0.5
    return f"Word: {word}\nText:" + (f" {rng.choice(genre['openers'])}" if opened else "")
