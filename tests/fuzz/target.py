from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Target(NamedTuple):
    #: Takes an input and a scratch folder, and says whether the input was accepted.
    run: Callable[[bytes, Path], bool]
    #: Valid inputs to start from.
    seeds: Callable[[], list[bytes]]
    #: Makes a new input from an old one and a seed, where changing bytes would get nowhere.
    mutate: Callable[[bytes, int], bytes] | None = None
