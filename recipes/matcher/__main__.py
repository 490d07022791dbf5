"""Builds fastsim/data/matcher.fsr from nothing: `python -m recipes.matcher`.

Each stage is kept in the cache, so a run that was stopped goes on. After changing the data or a
stage, delete the cache's `matcher/*.pickle`.
"""

import argparse
from dataclasses import replace

import torch

from fastsim._storage import bundled_resource
from recipes.matcher.development import development_figures
from recipes.matcher.export import export, restore
from recipes.matcher.layout import KIND, Reader
from recipes.matcher.lexicon import lexicon
from recipes.matcher.mixture import training_pairs
from recipes.matcher.network import Network
from recipes.matcher.records import ROWS_SIZE, Records, Rows
from recipes.matcher.train import Settings, fit
from recipes.matcher.traits import traits
from recipes.matcher.vectors import first_vectors
from recipes.paths import BUNDLED, cache_dir


def new_network(settings: Settings) -> Network:
    vectors, known = torch.tensor(first_vectors()), torch.tensor(traits())
    rows = torch.zeros(len(vectors), ROWS_SIZE)
    start = Rows(torch.nn.functional.normalize(vectors), vectors.norm(dim=1), rows)
    torch.manual_seed(0)
    return Network(Records(start, known, settings.dropout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--go-on", action="store_true", help="start from the bundled file")
    parser.add_argument(
        "--hold-out", action="store_true", help="leave some pairs out, and measure on them"
    )
    parser.add_argument(
        "--pairs", type=int, default=Settings.pairs, help="how many pairs to learn from"
    )
    parser.add_argument("-o", "--output", default=BUNDLED / f"{KIND}.fsr")
    options = parser.parse_args()

    torch.set_num_threads(1)
    settings = Settings(pairs=options.pairs)
    if options.go_on:
        settings = replace(settings, rate=settings.rate / 4)
        network, unlearnt = restore(bundled_resource(KIND)), bundled_resource(KIND).arrays
    else:
        network, unlearnt = new_network(settings), lexicon()
    progress = cache_dir("matcher") / f"progress{'-held-out' * options.hold_out}.pt"
    reader = Reader(export(network, unlearnt))
    fit(network, reader, training_pairs(hold_out=options.hold_out), settings, progress)
    resource = export(network, unlearnt)
    resource.save(options.output)
    progress.unlink(missing_ok=True)
    if options.hold_out:
        for name, figure in development_figures(resource).items():
            print(f"{name:24}{figure:.3f}")


if __name__ == "__main__":
    main()
