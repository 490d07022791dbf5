"""Builds the tables by which the matcher reads other languages. docs/reproducing.md has the data.

    python -m recipes.multilingual [glossary] [head] [report]

With no step it runs all three. Run `head` again whenever the matcher has changed, and then
recipes.matcher.bundle. The glossary fits any matcher.

`glossary` takes about 13 CPU minutes, and goes on from its cache if stopped. It downloads MiniLM,
and reads NLTK's `wordnet`, `omw-1.4` and `extended_omw`, Debian's `edict`, and the
`dict-freedict-*` packages that dictionaries.py lists; FASTSIM_DICTIONARIES names another place
than /usr/share. The glossary joins those, MiniLM's vector of each common word, and word alignments
of 90% of the parallel text. `head` learns from another 5%, model-labelled by the matcher on the
English sides. The last 5% only measures.
"""

import argparse

from recipes.paths import BUNDLED


def make_glossary() -> None:
    from recipes.multilingual import dictionaries, export, head, identifier, meanings, priors, words
    from recipes.multilingual.refinement import refine
    from recipes.multilingual.stages import stage

    listed = stage("dictionaries", dictionaries.read_dictionaries)
    chosen = stage("words", lambda: words.choose_words(listed))
    languages = stage("identifier", identifier.build_identifier)
    guessed = stage("priors", lambda: priors.build_priors(chosen, listed))
    learned = stage("meanings", lambda: meanings.learn_meanings(chosen, guessed, languages))
    refined = stage("refined", lambda: refine(chosen, learned, languages))
    languages.save(BUNDLED / "languages.fsr")
    export.build_glossary(chosen, refined).save(BUNDLED / "glossary.fsr")
    head.blank_head().save(BUNDLED / "glossary_head.fsr")


def fit_head() -> None:
    from recipes.multilingual import head

    head.fit_head().save(BUNDLED / "glossary_head.fsr")


def report() -> None:
    from recipes.multilingual.report import print_report

    print_report()


STEPS = {"glossary": make_glossary, "head": fit_head, "report": report}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(STEPS))
    steps = parser.parse_args().steps or list(STEPS)
    if unknown := [step for step in steps if step not in STEPS]:
        parser.error(f"no step {unknown[0]!r}")
    for step in steps:
        STEPS[step]()
