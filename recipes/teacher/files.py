"""Where the stages keep their results."""

from pathlib import Path

from recipes.paths import cache_dir


def work(name: str) -> Path:
    return cache_dir("teacher", "work") / name


def read_lines(name: str) -> list[str]:
    return work(name).read_text("utf-8").split("\n")[:-1]
