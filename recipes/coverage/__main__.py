"""Rebuilds coverage.fsr for the bundled aligner, in about a minute: `python -m recipes.coverage`.

It prints the coverage of held-out cases by kind. `python -m recipes.coverage.report` measures it
against people's judgements.
"""

import zlib

import numpy as np

import fastsim
from recipes.coverage.case import Case
from recipes.coverage.cases import make_cases
from recipes.coverage.networks import train
from recipes.paths import BUNDLED


def is_held_out(case: Case) -> bool:
    return zlib.crc32(case.part.lower().encode()) % 10 == 0


def main() -> None:
    cases = make_cases()
    train([case for case in cases if not is_held_out(case)]).save(BUNDLED / "coverage.fsr")
    held_out = list(filter(is_held_out, cases))
    values = fastsim.coverage([c.part for c in held_out], [c.whole for c in held_out])
    kinds = np.array([case.kind for case in held_out])
    print(f"{'kind':20}{'cases':>6}{'10%':>6}{'50%':>6}{'90%':>6}")
    for kind in dict.fromkeys(kinds):
        own = values[kinds == kind]
        print(f"{kind:20}{len(own):6}", *(f"{q:5.2f}" for q in np.quantile(own, [0.1, 0.5, 0.9])))


if __name__ == "__main__":
    main()
