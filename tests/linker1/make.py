"""Made the linker of version 1 that later releases must still open. Don't run it again."""

import json
from pathlib import Path

import fastsim
from recipes.linking.tables import Case, make_tables

LINKER, RESULTS = (Path(__file__).with_name(name) for name in ("linker.fsl", "results.json"))

if __name__ == "__main__":
    # Side by side, these have every kind of field.
    domains = ("people", "products")
    people, products = (make_tables(Case(name, 16, overlap=1, noise=0.9)) for name in domains)
    left, right = people.left | products.left, people.right | products.right
    i, j, _ = fastsim.Linker().fit_compare(left, right).doubtful(12)
    matches = [pair in people.links() for pair in zip(i, j, strict=True)]
    linker = fastsim.Linker().fit(left, right, labelled=(i, j, matches))
    linker.save(LINKER)
    links = [part.tolist() for part in linker.link(left, right, min_chance=0.01)]
    RESULTS.write_text(json.dumps({"left": left, "right": right, "links": links}) + "\n", "utf-8")
