"""The real text and the word lists that the corpus starts from."""

import random
from typing import Any

import wordfreq
from nltk.corpus import wordnet

from recipes.paths import data_dir
from recipes.sts_data import RESEARCH_ONLY, LeakFilter, training_subsets

GENRE_OF_SUBSET = {
    "headlines": "headline",
    "images": "caption",
    "deft-forum": "forum",
    "deft-news": "news",
    "SMTnews": "news",
    "SMTeuroparl": "encyclopedia",
    "tweet-news": "tweet",
    "OnWN": "definition",
    "FNWN": "definition",
}


def common_words(skip: int = 100) -> list[str]:
    """The commonest English words, by falling frequency."""
    words = wordfreq.top_n_list("en", 60_000)[skip:]
    return [word for word in words if word.isascii() and word.isalpha() and len(word) > 2]


def seeds() -> dict[str, Any]:
    """Topic words, and real texts by genre. The texts to be reworded first come last."""
    real: dict[str, list[str]] = {"definition": [], "everyday": [], "forum": []}
    for synset in wordnet.all_synsets():
        if any(wordfreq.zipf_frequency(name, "en") > 3 for name in _single_words(synset)):
            real["definition"].append(synset.definition().split(";")[0].strip())
            real["everyday"] += synset.examples()
    for texts in real.values():
        random.Random(0).shuffle(texts)
    for path in sorted((data_dir() / "ud-ewt").glob("*.conllu")):
        lines = path.read_text("utf-8").splitlines()
        real["forum"] += [line.partition("= ")[2] for line in lines if line.startswith("# text =")]
    for subset in training_subsets(2015, without=RESEARCH_ONLY):
        real.setdefault(GENRE_OF_SUBSET[subset.name], []).extend(subset.left + subset.right)
    leaks = LeakFilter()
    for genre, texts in real.items():
        unique = dict.fromkeys(" ".join(text.split()) for text in texts)
        real[genre] = [
            text for text in unique if 3 <= len(text.split()) <= 45 and leaks.allows(text)
        ]
    return {"common": common_words(), "concrete": _concrete_words(), "real": real}


def _single_words(synset: Any) -> list[str]:
    return [name for name in synset.lemma_names() if name.isalpha()]


def _concrete_words() -> list[str]:
    """Words whose commonest sense is a thing that can be photographed, or a bodily action."""
    visible = {"noun.animal", "noun.artifact", "noun.food", "noun.object", "verb.motion"}
    visible |= {"verb.contact", "verb.body"}
    return [
        word
        for word in common_words()[:20_000]
        if any(synset.lexname() in visible for synset in wordnet.synsets(word)[:1])
    ]
