"""Rewordings that move the words too: converse verbs, passives with no agent, and "-able"."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

from lemminflect import getAllInflections, getAllLemmas

from recipes.dictionary import dictionary_words
from recipes.matcher.edits.labels import CHANGED, HARMLESS
from recipes.matcher.edits.word_sets import WORD_SETS, groups
from recipes.matcher.labels import Pair
from recipes.matcher.relations import Relation, thesaurus

REWORDED = HARMLESS._replace(score=4.7)
ENDINGS = ["", "", "", " today", " last week", " again", " in the end", " on Monday"]


def reworded_pairs(
    words: Sequence[str], names: Sequence[str], count: int, rng: random.Random
) -> Iterator[Pair]:
    nouns = [word for word in words[:5000] if word in getAllLemmas(word).get("NOUN", ())]
    alike, unlike = defaultdict(list), defaultdict(list)
    for relation, verb, other in thesaurus():
        if _past(verb) and _past(other) and " to" not in verb + other:
            (alike if relation == Relation.SUBSTITUTE else unlike)[verb].append(other)
    verbs, converses = sorted(alike.keys() & unlike.keys()), groups(WORD_SETS["converses"]["pairs"])
    possible = sorted(_able_forms(words))
    for _ in range(count):
        kind, is_same, end = rng.random(), rng.random() < 0.55, rng.choice(ENDINGS)
        thing = f"the {rng.choice(nouns)}"
        if kind < 0.3:
            a, b = rng.sample(rng.choice([names, [thing, f"the {rng.choice(nouns)}"]]), 2)
            verb, converse = rng.choice(converses)
            other = [f"{a} {converse} {b}", f"{b} {converse} {a}"][is_same]
            sides = f"{a} {verb} {b}{end}", other + end
        elif kind < 0.85:
            verb = rng.choice(verbs)
            other = rng.choice([verb, *alike[verb][:3]] if is_same else unlike[verb])
            verb, other = rng.sample([verb, other], 2)
            agent = rng.choice(["they", "they", "someone", "we"])
            sides = f"{agent} {_past(verb)} {thing}{end}", f"{thing} was {_past(other, 'VBN')}{end}"
        else:
            verb, able = rng.choice(possible)
            is_denied = rng.random() < 0.6
            can = rng.choice(["cannot", "can't"]) if is_denied == is_same else "can"
            prefix = rng.choice(["un", "non", "non-", "not "]) * is_denied
            sides = f"{thing} {can} be {_past(verb, 'VBN')}", f"{thing} is {prefix}{able}"
        left, right = (side[0].upper() + side[1:] + "." for side in sides)
        yield (REWORDED if is_same else CHANGED).of(left, right)


def _past(verb: str, tag: str = "VBD") -> str:
    """Empty if it is no verb."""
    head, space, rest = verb.partition(" ")
    forms = getAllInflections(head, "VERB")
    found = forms.get(tag, forms.get("VBD"))
    return found[0] + space + rest if found and head not in ("be", "have", "do") else ""


def _able_forms(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    for verb in filter(_past, words):
        forms = {verb + "able", verb.removesuffix("e") + "able", verb.removesuffix("e") + "ible"}
        yield from ((verb, form) for form in forms & dictionary_words())
