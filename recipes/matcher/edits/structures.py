"""Pairs whose words are all or nearly all the same, where the structure decides."""

import random
from collections.abc import Callable, Iterator, Sequence

from lemminflect import getAllInflections, getAllLemmas

from recipes.matcher.edits.labels import CHANGED, HARMLESS, Label
from recipes.matcher.labels import Pair

COUNT = 35_000
STATES = [
    states.split("/")
    for states in "yes/no true/false on/off up/down 0/1/2 low/high open/closed 10/20/30".split()
]
FIELD_FORMS = [("{}: {}.", " "), ("{}={}", " "), ('"{}": {}', ", "), ("The {} is {}.", " ")]
VERBS = "is|is a|was|lives in|works at|likes|has|bought the|went to|won the|needs|costs|runs on"
# The members of a group set the same bound.
BOUNDS = [
    ["", "", "exactly"],
    ["over", "more than", "above"],
    ["under", "less than", "below"],
    ["up to", "at most", "no more than"],
    ["at least", "no less than"],
]
CHANGES = "reduce raise cut increase lower move extend drop".split()
AMOUNTS = ["{}", "${}", "{}%", "{} kg", "{} days", "{} ml"]
# Verbs whose subject and object can't change places.
ACTIONS = """
    cause bring help follow replace chase beat hire pay call teach feed attack support block create
    prevent reduce increase contain include need use own trust blame control protect produce affect
    attract damage improve require trigger send push drive watch like hate eat kill lead check
""".split()
MUTUAL = ["vs", "versus", "met", "married", "compared with", "is next to", "and"]

Sides = tuple[str, str, Label]


class Structures:
    """Each public method draws one pair."""

    def __init__(self, words: Sequence[str], names: Sequence[str], rng: random.Random) -> None:
        self._words, self._names, self._rng = words[:5000], names, rng
        self._nouns = [w for w in self._words if w in getAllLemmas(w).get("NOUN", ())]

    def fields(self) -> Sides:
        """A value that also stands elsewhere in the text is a changed value all the same."""
        rng, (form, mark) = self._rng, self._rng.choice(FIELD_FORMS)
        states = rng.choice([*STATES, self._things(2), self._things(3)])
        before = [(name, rng.choice(states)) for name in self._things(rng.randint(2, 6))]
        after, at, label = list(before), rng.randrange(len(before)), CHANGED
        if rng.random() < 0.25:
            rng.shuffle(after)
            label = HARMLESS
        else:
            after[at] = after[at][0], rng.choice([s for s in states if s != after[at][1]])
        return *(mark.join(form.format(*f) for f in side) for side in (before, after)), label

    def clauses(self) -> Sides:
        rng, (a, b, x, y) = self._rng, self._things(4)
        first, second = (rng.choice(VERBS.split("|")) for _ in "ab")
        second = rng.choice([first, first, second])
        if rng.random() < 0.15:
            first = second = ""
        link = rng.choice([" and ", " and ", ", and ", ", ", " but ", "; ", ". ", " while "])

        def text(*parts: str) -> str:
            return " ".join(link.join(["{} {} {}"] * 2).format(*parts).split())

        if rng.random() < 0.4:
            other, label = text(b, second, y, a, first, x), HARMLESS
        else:
            swaps = text(a, first, y, b, second, x), text(b, first, x, a, second, y)
            other, label = rng.choice(swaps), CHANGED
        return text(a, first, x, b, second, y), other, label

    def inverted(self) -> Sides:
        rng, (a, b, c), noun = self._rng, self._things(3), self._rng.choice(self._words)
        if rng.random() < 0.3:
            link, end = rng.choice(MUTUAL), rng.choice(["", f" in {c}"])
            return f"{a} {link} {b}{end}", f"{b} {link} {a}{end}", HARMLESS
        be, place = rng.choice(["is", "is", "was", "are"]), rng.choice(["of", "of", "in", "for"])
        role = f"the {rng.choice(['', '', 'best ', 'main ', 'largest '])}{noun} {place}"
        if rng.random() < 0.3:
            return f"{a} {be} {role} {b}", f"{b} {be} {role} {a}", CHANGED
        return f"{a} {be} {role} {b}", f"{role} {b} {be} {a}", HARMLESS

    def acting(self) -> Sides:
        """The verb's form follows its subject, so a swap may change that word too."""
        rng, verb = self._rng, getAllInflections(self._rng.choice(ACTIONS), "VERB")
        (a, a_is_plural), (b, b_is_plural) = self._noun_phrase(), self._noun_phrase()
        end = rng.choice(["", "", "", f" in {rng.choice(self._names)}", " at night", " every day"])
        adverb = rng.choice(["", "", "", "often ", "usually "])
        a_does, b_does = (verb["VBP" if p else "VBZ"][0] for p in (a_is_plural, b_is_plural))
        sentence = f"{a} {adverb}{a_does} {b}{end}"
        if rng.random() < 0.7:
            return sentence, f"{b} {adverb}{b_does} {a}{end}", CHANGED
        be, done = "are" if b_is_plural else "is", verb.get("VBN", verb["VBD"])[0]
        return sentence, f"{b} {be} {adverb}{done} by {a}{end}", HARMLESS

    def _noun_phrase(self) -> tuple[str, bool]:
        noun, is_plural = self._rng.choice(self._nouns), self._rng.random() < 0.5
        if is_plural:
            noun = getAllInflections(noun, "NOUN").get("NNS", [noun])[0]
        return self._rng.choice(["", "", "the "]) + noun, is_plural

    def bounded(self) -> Sides:
        rng, (a, b) = self._rng, self._things(2)
        amount = rng.choice(AMOUNTS).format(rng.randint(2, 200))
        if rng.random() < 0.3:
            start = f"{rng.choice(CHANGES)} the {a}"
            first, second = rng.sample(["by", "to", "from"], 2)
            return f"{start} {first} {amount}", f"{start} {second} {amount}", CHANGED
        groups = rng.choices(BOUNDS, [2, 1, 1, 1, 1], k=2)
        verb = rng.choice([*VERBS.split("|")[5:], "take", "of", ""])
        frame = f"{a} {verb} {{}} {amount} {rng.choice(['', b, 'for the ' + b])}"
        first, second = (" ".join(frame.format(rng.choice(group)).split()) for group in groups)
        return first, second, HARMLESS if groups[0] == groups[1] else CHANGED

    def sequence(self) -> Sides:
        """Unlike the items of a list in prose, those of a sequence of numbers have an order."""
        rng, (a, b) = self._rng, self._things(2)
        numbers = [str(n) for n in rng.sample(range(rng.choice([10, 100])), rng.randint(2, 6))]
        frame = rng.choice(
            ["[{}]", "({})", f"{a} [{{}}]", f"{a} the {b} [{{}}]", f"{a} ({{}}) {b}"]
        )
        sides = (", ".join(side) for side in (numbers, rng.sample(numbers, len(numbers))))
        return *map(frame.format, sides), CHANGED

    def denied(self) -> Sides:
        rng, (a, b) = self._rng, self._things(2)
        if rng.random() < 0.5:
            frame = rng.choice(["if ({}%s) %s;", "while ({}%s) { %s }", "%s = {}%s"]) % (a, b)
            return frame.replace("{}", ""), frame.replace("{}", "!"), CHANGED
        end = f"{rng.choice(['won', 'missed', 'lost', 'broke', 'hit', 'finished'])} the {b}"
        return f"{a} {end}", f"{a} {rng.choice(['almost', 'nearly'])} {end}", CHANGED

    def _things(self, count: int) -> list[str]:
        return self._rng.sample(self._rng.choice([self._words, self._words, self._names]), count)


def structure_pairs(
    words: Sequence[str], names: Sequence[str], rng: random.Random
) -> Iterator[Pair]:
    made = Structures(words, [name.title() for name in names], rng)
    shares: dict[Callable[[], Sides], float] = {
        made.fields: 3,
        made.clauses: 3,
        made.inverted: 2,
        made.acting: 3,
        made.bounded: 3,
        made.sequence: 1,
        made.denied: 0.7,
    }
    for draw in rng.choices(list(shares), shares.values(), k=COUNT):
        *sides, label = draw()
        if rng.random() < 0.6:
            sides = [side[0].upper() + side[1:].rstrip(".") + "." for side in sides]
        if sides[0] != sides[1]:
            yield label.of(*sides)
