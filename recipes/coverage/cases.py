"""Pairs of a part and a whole, with what is known of them: from labelled sets, and made by rule."""

import os
import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lemminflect import getLemma

from recipes.coverage.aliases import aliases
from recipes.coverage.case import ANSWER_FRAMES, UNKNOWN, Case, data_rows, sentences_of
from recipes.coverage.related import related
from recipes.paths import data_lines
from recipes.sts_data import NOISY, RESEARCH_ONLY, LeakFilter, training_subsets

# A claim with another number or name still says the rest, which a negated one does not.
OTHER_DETAIL = 0.55
# Only a copy is sure: leaving out a few words, or moving them, sometimes changes what is said.
EDITED = (0.9, 0.98)

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}")
_NUMBER = re.compile(r"(?<![\w.:,-])\d{1,4}(?![\w:-]|[.,]\d)")
_AUXILIARY = re.compile(r"\b(is|are|was|were|can|will|may|should|would|could)\b(?! not|n't|')")
_PAST = re.compile(r"(?<=\w )[a-z]{3,}ed(?= (?:the|a|in|to|his|her)\b)")
_NEGATION = re.compile(r"\b(not|no|never|nor|neither|without|cannot)\b|n't", re.IGNORECASE)
_OPPOSITES = [
    pair.split("/")
    for pair in """
    before/after above/below more/less most/least early/late first/last north/south east/west
    increase/decrease increased/decreased open/closed start/stop buy/sell won/lost high/low
    higher/lower large/small long/short new/old common/rare good/bad available/unavailable
    normal/abnormal known/unknown mild/severe often/rarely cheap/expensive arrive/leave
    """.split()
]
_OPPOSITE = {a: b for pair in _OPPOSITES for a, b in (pair, pair[::-1])}
_UNIT = re.compile(r"(?<=\d )(?:years|months|weeks|days|hours|minutes|miles|dollars|mg|inches)\b")
_UNITS = "years months weeks days hours minutes miles km dollars euros mg mcg ml inches".split()
_MONTHS = (
    "January February March April June July August September October November December".split()
)


class Source(NamedTuple):
    """A sentence without its stop, and others on its subject."""

    sentence: str
    neighbours: list[str]


def _sources(rng: random.Random, paws: list[list[str]]) -> list[Source]:
    medical = list(map(sentences_of, data_lines("text/medical.txt.gz")))
    groups = rng.sample(medical, 1200)
    turns = [
        s for turn in data_lines("text/dialogues.txt.gz") for s in re.split(r"(?<=[.?!]) ", turn)
    ]
    for texts in (sorted({row[1] for row in paws}), rng.sample(turns, 16_000)):
        rng.shuffle(texts)
        groups += [texts[at : at + 8] for at in range(0, len(texts), 8)]
    sources = []
    for group in groups:
        kept = list(dict.fromkeys(s.rstrip(" .?!") for s in group if 7 <= len(s.split()) <= 32))[:8]
        if len(kept) >= 3:
            sources += [Source(s, [other for other in kept if other != s]) for s in kept]
    return sources


class Maker:
    """Each rule makes a case from a source, or None where it doesn't apply."""

    def __init__(self, rng: random.Random, sources: list[Source]) -> None:
        self.rng, self.sources = rng, sources
        self.names = sorted({name for source in sources for name in _NAME.findall(source.sentence)})
        text = " ".join(source.sentence for source in sources)
        self.nouns = sorted(set(re.findall(r"\bthe ([a-z]{4,}) (?:of|is|was)\b", text)))
        self.verbs = sorted(set(re.findall(r"\b([a-z]{3,}ed) by\b", text)))

    def other(self) -> str:
        return self.rng.choice(self.sources).sentence

    def among(self, sentence: str, others: list[str]) -> str:
        """The sentence, alone or with others around it."""
        count = min(self.rng.choice([0, 0, 1, 3, 7]), len(others))
        sentences = self.rng.sample(others, count)
        sentences.insert(self.rng.randint(0, count), sentence)
        return " ".join(f"{s.rstrip(' .')}." for s in sentences)

    def shortened(self, sentence: str) -> str:
        """Without a few runs of words, none of which negates."""
        words = sentence.split()
        for _ in range(self.rng.randint(1, 2)):
            size = self.rng.randint(1, max(len(words) // 3, 1))
            at = self.rng.choice([0, len(words) - size, self.rng.randint(0, len(words) - size)])
            if not _NEGATION.search(" ".join(words[at : at + size])):
                del words[at : at + size]
        return " ".join(words)

    def padded(self, sentence: str) -> str:
        """The sentence with another clause at an end or in its middle, or as it is."""
        extra, words = self.other(), sentence.split()
        at = self.rng.randint(1, len(words))
        aside = f"{' '.join(words[:at])}, {' '.join(extra.split()[:6])}, {' '.join(words[at:])}"
        return self.rng.choice(
            [sentence, sentence, f"{extra}, and {sentence}", f"{sentence}, but {extra}", aside]
        )

    def replaced(self, pattern: re.Pattern[str], text: str, new: Callable[[str], str]) -> str:
        matches = list(pattern.finditer(text))
        if not matches:
            return text
        match = self.rng.choice(matches)
        return text[: match.start()] + new(match[0]) + text[match.end() :]

    def negated(self, sentence: str) -> str:
        if self.rng.random() < 0.05:
            return f"it is not true that {sentence}"
        if not _AUXILIARY.search(sentence):
            return self.replaced(
                _PAST, sentence, lambda verb: f"did not {getLemma(verb, 'VERB')[0]}"
            )
        word = self.rng.choice(["not", "not", "never", "no longer"])
        return self.replaced(_AUXILIARY, sentence, lambda verb: f"{verb} {word}")

    def other_detail(self, old: str) -> str:
        if not old.isdigit():
            return self.rng.choice(_UNITS if old in _UNITS else self.names)
        return str(abs(int(old) + self.rng.choice([-1, 1]) * self.rng.choice([1, 1, 2, 5, 17])))

    def around_the_change(self, part: str, other: str) -> str:
        """A claim of a few words."""
        words, others = part.split(), other.split()
        at = len(os.path.commonprefix([words, others]))
        return " ".join(words[max(at - self.rng.randint(1, 3), 0) : at + self.rng.randint(2, 3)])

    def contradiction(self, source: Source, changed: str, degree: float) -> Case | None:
        if changed == source.sentence:
            return None
        part, whole = self.rng.sample([source.sentence, changed], 2)
        if self.rng.random() < 0.3:
            part = self.around_the_change(part, whole)
        return Case(part, self.among(self.padded(whole), source.neighbours), (0, 1), degree)

    def summary(self, source: Source) -> Case:
        whole = self.among(self.padded(source.sentence), source.neighbours)
        return Case(self.shortened(source.sentence), whole, EDITED, 0)

    def short_claim(self, source: Source) -> Case | None:
        """A few words, less one that doesn't negate."""
        words = source.sentence.split()
        at = self.rng.randrange(len(words) - 5)
        kept = words[at : at + self.rng.randint(4, 6)]
        del kept[self.rng.randint(1, len(kept) - 2)]
        if _NEGATION.search(source.sentence):
            return None
        return Case(" ".join(kept), self.among(source.sentence, source.neighbours), (0.85, 1), 0)

    def reordered(self, source: Source) -> Case | None:
        phrase = re.search(r"(.{15,}) ((?:in|on|at|for|when|if|after) [^,]+)$", source.sentence)
        whole = self.among(source.sentence, source.neighbours)
        return phrase and Case(f"{phrase[2]}, {phrase[1]}", whole, EDITED, 0)

    def joined(self, source: Source) -> Case:
        second, *between = source.neighbours[: self.rng.choice([1, 4])]
        part = f"{self.shortened(source.sentence)} and {self.shortened(second)}"
        whole = ". ".join([source.sentence, *between, second])
        return Case(part, whole, (0.8, 0.9) if between else (0.85, 0.95), 0)

    def fused(self, source: Source) -> Case:
        """The start of one sentence with the end of a distant one, which neither says."""
        first, second = source.sentence.split(), source.neighbours[-1].split()
        part = (
            first[: self.rng.randint(2, len(first) - 3)]
            + second[self.rng.randint(3, len(second) - 3) :]
        )
        return Case(" ".join(part), ". ".join([source.sentence, *source.neighbours]), (0.3, 0.7))

    def half_said(self, source: Source) -> Case:
        said = self.shortened(source.sentence)
        added = " ".join(self.other().split()[-self.rng.randint(2, 12) :])
        part = " and ".join(self.rng.sample([said, added], 2))
        share = len(said) / (len(said) + len(added))
        whole = self.among(source.sentence, source.neighbours)
        return Case(part, whole, (share - 0.08, share + 0.05), 0)

    def unrelated(self, source: Source) -> Case:
        return Case(self.other(), self.among(source.sentence, source.neighbours), (0, 0.02))

    def scattered(self, source: Source) -> Case:
        """Every word of the part, each among other words. If close, they share its subject."""
        words = self.shortened(source.sentence).split()
        spacing, stop = self.rng.choice([5, 12, 30, 60]), self.rng.choice([" ", ". ", ". "])
        pieces = []
        for word in self.rng.sample(words, len(words)):
            piece = stop.join(self.other() for _ in range(1 + spacing // 8)).split()[:spacing]
            piece.insert(self.rng.randint(0, len(piece)), word)
            pieces.append(" ".join(piece))
        return Case(" ".join(words), stop.join(pieces), (0, 0.35 if spacing <= 12 else 0.15))

    def negation(self, source: Source) -> Case | None:
        if _NEGATION.search(source.sentence):
            return None
        return self.contradiction(source, self.negated(source.sentence), 1)

    def negation_elsewhere(self, source: Source) -> Case:
        clauses = self.rng.sample([source.sentence, self.negated(self.other())], 2)
        whole = self.rng.choice([", but ", " and ", "; ", " because "]).join(clauses)
        return Case(self.shortened(source.sentence), whole, EDITED, 0)

    def negation_in_both(self, source: Source) -> Case:
        part, whole = self.negated(source.sentence), self.negated(source.sentence)
        is_alike = part[: part.find(" n")] == whole[: whole.find(" n")]
        return Case(part, self.padded(whole), (0.95, 1), 0 if is_alike else UNKNOWN)

    def opposite(self, source: Source) -> Case | None:
        words = re.compile(rf"\b({'|'.join(_OPPOSITE)})\b")
        return self.contradiction(
            source, self.replaced(words, source.sentence, _OPPOSITE.__getitem__), 1
        )

    def detail(self, source: Source) -> Case | None:
        pattern = self.rng.choice([_NAME, _NAME, _NUMBER, _NUMBER, _UNIT])
        changed = self.replaced(pattern, source.sentence, self.other_detail)
        return self.contradiction(source, changed, OTHER_DETAIL)

    def all_details(self, source: Source) -> Case | None:
        changed = source.sentence
        for pattern in (_NAME, _NUMBER):
            changed = pattern.sub(lambda old: self.other_detail(old[0]), changed)
        return self.contradiction(source, changed, OTHER_DETAIL)

    def swapped_roles(self, source: Source) -> Case:
        """Two names or things trade places; in a list or a passive, that changes nothing."""
        if self.rng.random() < 0.5:
            a, b = self.rng.sample(self.names, 2)
        else:
            a, b = (f"the {noun}" for noun in self.rng.sample(self.nouns, 2))
        verb, end = self.rng.choice(self.verbs), self.rng.choice(["", " last week", " in the end"])
        part, same, swapped = self.rng.choice(
            [
                ("{a} {verb} {b}", "{b} was {verb} by {a}", "{b} {verb} {a}"),
                ("{a} was {verb} by {b}", "{b} {verb} {a}", "{a} {verb} {b}"),
                (
                    "it was {verb} from {a} to {b}",
                    "it was {verb} to {b} from {a}",
                    "it was {verb} from {b} to {a}",
                ),
                ("they {verb} {a} and {b}", "they {verb} {b} and {a}", "{a} and {b} {verb} them"),
            ]
        )
        is_same = self.rng.random() < 0.5
        part, whole = (
            form.format(a=a, b=b, verb=verb) + end for form in (part, same if is_same else swapped)
        )
        whole = self.among(self.padded(whole), source.neighbours)
        return Case(part, whole, (0.97 * is_same, 1), 0 if is_same else 0.9)

    def exactness(self, source: Source) -> Case:
        """A date or an amount, against one that says more, less, or something else."""
        year, day, month = (
            self.rng.randint(1500, 2030),
            self.rng.randint(2, 27),
            self.rng.choice(_MONTHS),
        )
        date, unit = (
            self.rng.choice([f"{month} {day}, {year}", f"{day} {month} {year}"]),
            self.rng.choice(_UNITS),
        )
        more, less, other = self.rng.choice(
            [
                (date, f"{year}", date.replace(f"{year}", f"{year + 1}")),
                (date, f"{month} {year}", date.replace(f"{day}", f"{day + 1}", 1)),
                (date, f"{month} {day}", f"{year - 3}"),
                (f"{day} {unit}", f"{day}", f"{day + 2} {unit}"),
            ]
        )
        part, written, said, contradicted = self.rng.choice(
            [
                (less, more, (1, 1), 0),
                (more, less, (0.6, 0.75), 0),
                (more, other, (0, 0.05), UNKNOWN),
            ]
        )
        if self.rng.random() < 0.3 and said[0]:
            return Case(
                f"{source.sentence} in {part}", f"{source.sentence} in {written}", (0.9, 1), 0
            )
        return Case(part, self.rng.choice(ANSWER_FRAMES).format(written), said, contradicted)

    def detail_elsewhere(self, source: Source) -> Case | None:
        """The right number or name stands in another sentence."""
        details = self.rng.choice([_NAME, _NUMBER]).findall(source.sentence)
        if not details:
            return None
        old = self.rng.choice(details)
        changed = source.sentence.replace(old, self.other_detail(old))
        whole = self.among(changed, source.neighbours) + f" {self.other()} with {old}."
        return Case(source.sentence, whole, (0, 1), OTHER_DETAIL)

    def short_answer(self, source: Source) -> Case | None:
        """A name, number or term, against a sentence with it, with some of it, or with another."""
        terms = re.findall(r"(?<=the )[a-z]{5,}(?: [a-z]{5,})?", source.sentence)
        answers = self.rng.choice(
            [_NAME.findall(source.sentence), _NUMBER.findall(source.sentence), terms]
        )
        if not answers:
            return None
        answer = self.rng.choice(answers)
        words, at = answer.split(), self.rng.randrange(len(answer))
        rival = self.other().split()[-1] if answer in terms else self.other_detail(answer)
        ways = [(rival, (0, 0.05), UNKNOWN)] * 2
        if len(words) > 1:
            ways += [
                (words[-1], (0.5, 0.75), 0),
                (
                    f"{words[0]} {self.rng.choice(self.names).split()[0]} {' '.join(words[1:])}",
                    (0.9, 1),
                    0,
                ),
                (", ".join(words[::-1]), (0.9, 1), 0),
                (f"{' '.join(words[:-1])} {rival.split()[-1]}", (0, 0.5), OTHER_DETAIL),
                (f"{rival.split()[0]} {' '.join(words[1:])}", (0, 0.6), OTHER_DETAIL),
            ]
        if len(answer) > 6 and answer[at].islower():
            ways.append((answer[:at] + answer[at] + answer[at:], (0.8, 1), 0))
        if answer in terms:
            ways.append((answer[:-1] if answer[-1] == "s" else f"{answer}s", (0.95, 1), 0))
        written, said, contradicted = self.rng.choice(ways)
        frame = self.rng.choice(ANSWER_FRAMES)
        whole = self.rng.choice([source.sentence.replace(answer, written), frame.format(written)])
        if self.rng.random() < 0.12:
            return Case(answer, frame.format(f"not {answer}"), (0, 1), 1)
        return Case(self.rng.choice([answer, answer, f"the {answer}"]), whole, said, contradicted)

    def by_rule(self) -> Iterator[Case]:
        tries: dict[Callable[[Source], Case | None], int] = {
            self.summary: 5000,
            self.short_claim: 2000,
            self.reordered: 2000,
            self.joined: 1000,
            self.fused: 3000,
            self.half_said: 3000,
            self.unrelated: 3000,
            self.scattered: 2500,
            self.negation: 4000,
            self.negation_elsewhere: 1500,
            self.negation_in_both: 1000,
            self.opposite: 7000,
            self.detail: 8000,
            self.all_details: 4000,
            self.detail_elsewhere: 3000,
            self.swapped_roles: 2000,
            self.exactness: 1500,
            self.short_answer: 16_000,
        }
        for rule, count in tries.items():
            for source in self.rng.choices(self.sources, k=count):
                if case := rule(source):
                    yield case._replace(kind=rule.__name__)

    def labelled(self, paws: list[list[str]]) -> Iterator[Case]:
        # A neutral hypothesis adds something. SNLI's contradictions are often just another scene.
        known = {
            "entailment": ((0.9, 1), 0),
            "neutral": ((0, 0.75), 0),
            "contradiction": ((0, 0.75), 0.7),
            "1": ((0.9, 1), 0),
            "0": ((0, 1), 0.6),
        }
        for label, whole, part in data_rows("english/snli-train.tsv.gz") + paws:
            others = self.rng.choice(self.sources).neighbours[:3]
            kind = {"1": "paraphrase", "0": "swapped_words"}.get(label, label)
            yield Case(part, self.among(whole, others), *known[label], kind)

    def rated(self) -> Iterator[Case]:
        """Free rewordings. Two texts that people rate alike say most of each other."""
        for subset in training_subsets(2015, without=RESEARCH_ONLY + NOISY):
            for pair, gold in zip(subset.pairs, subset.gold / 5, strict=True):
                said, contradicted = (gold - 0.15, gold + 0.3), 0 if gold >= 0.6 else UNKNOWN
                for part, whole in (pair, pair[::-1]):
                    whole = self.among(whole, self.rng.choice(self.sources).neighbours[:3])
                    yield Case(part, whole, said, contradicted, f"rated_{round(5 * gold)}")


def make_cases() -> list[Case]:
    rng, leaks = random.Random(0), LeakFilter()
    paws = data_rows("english/paws-train.tsv")
    maker = Maker(rng, _sources(rng, paws))
    cases = [
        case
        for case in (
            *maker.labelled(paws),
            *maker.rated(),
            *related(),
            *aliases(rng),
            *maker.by_rule(),
        )
        if leaks.allows(case.part, case.whole)
    ]
    # Much text comes in lower case, where no capital marks a name.
    return [
        case._replace(part=case.part.lower(), whole=case.whole.lower())
        if rng.random() < 0.3
        else case
        for case in cases
    ]
