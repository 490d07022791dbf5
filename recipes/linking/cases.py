"""The kinds of made-up tables that the linker's starting weights are fitted and checked on."""

from recipes.linking.entities import DOMAINS
from recipes.linking.tables import Case

SHAPES = {
    "one to one": {},
    "clean": {"noise": 0.15, "overlap": 0.9},
    "noisy": {"noise": 0.95, "overlap": 0.9},
    "wrong columns": {"misplaced": 0.4},
    "one to many": {"copies": (1, 4), "overlap": 0.8, "noise": 0.7},
    "a few copies": {"copies": (1, 2), "copied": 0.15},
    "many to many": {"copies": (3, 3)},
    "few matches": {"overlap": 0.08},
    "no matches": {"overlap": 0},
    "two columns": {"columns": 2, "relatives": 0.15},
}


def cases(seed: int, size: int = 300) -> list[tuple[str, Case]]:
    return [
        (shape, Case(domain, size, seed=seed, **settings))
        for shape, settings in SHAPES.items()
        for domain in DOMAINS
    ]
