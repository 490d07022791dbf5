"""Puts the bundled cascade on the bundled `default`: `python -m recipes.accurate.bundle`."""

from typing import Any

from fastsim._storage import Container, read_container, write_container
from recipes.paths import BUNDLED

PATH = BUNDLED / "accurate.fsm"


def bundle(entry: dict[str, Any] | None = None) -> None:
    """`entry` is a new cascade."""
    holds, manifest, arrays = read_container(BUNDLED / "default.fsm", "model")
    entry = entry or read_container(PATH, "model").meta["encoder"]
    own = {"meta": {"name": "accurate"}, "encoder": entry}
    write_container(PATH, Container(holds, manifest | own, arrays))


if __name__ == "__main__":
    bundle()
