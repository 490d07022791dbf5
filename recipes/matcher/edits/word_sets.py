"""The word lists of word_sets.toml."""

from pathlib import Path

import tomllib

WORD_SETS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def groups(listing: str) -> list[list[str]]:
    """ "a/b c_d/e" is [["a", "b"], ["c d", "e"]]."""
    return [item.replace("_", " ").split("/") for item in listing.split()]
