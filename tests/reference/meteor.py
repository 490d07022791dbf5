"""Twin of csrc/metrics/meteor/: METEOR 1.5 on lists of words, without the limits for long texts."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from nltk.stem.snowball import EnglishStemmer

WEIGHTS = {"exact": 1.0, "stem": 0.6, "synonym": 0.8, "paraphrase": 0.6}
ALPHA, BETA, GAMMA, DELTA = 0.85, 0.2, 0.6, 0.75
BEAM_WIDTH = 40
RULES = """s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y es>e es> ed>e ed> ing>e ing> er> est>
er>e est>e"""
ENDINGS = [rule.split(">") for rule in RULES.split()]
stem = EnglishStemmer().stem


@dataclass
class Lexicon:
    function_words: set
    synsets: dict  # word -> numbers
    bases: dict  # irregular form -> words
    table: dict  # phrase -> phrases

    def synsets_of(self, word):
        bases = self.bases.get(word, [])
        if not bases and len(word) > 2 and not word.endswith("ss"):
            regular = [word.removesuffix(old) + new for old, new in ENDINGS if word.endswith(old)]
            bases = [base for base in regular if base in self.synsets][:1]
        return {number for form in [word, *bases] for number in self.synsets.get(form, [])}

    def words_match(self, module, a, b):
        if module == "exact" or a == b:
            return module == "exact" and a == b
        return stem(a) == stem(b) if module == "stem" else self.synsets_of(a) & self.synsets_of(b)

    def paraphrases(self, source, target):
        """Places in `source`, and the places of their paraphrases in `target`."""
        targets = sorted(phrases(target), key=lambda item: item[0])
        for phrase, here in phrases(source):
            if phrase in self.table:
                yield from (
                    (here, there) for other, there in targets if other in self.table[phrase]
                )


class Match(NamedTuple):
    reference: range
    hypothesis: range
    module: str


class Path(NamedTuple):
    uncovered: int = 0
    chunks: int = 0
    distance: int = 0
    matches: tuple = ()


def phrases(words):
    return [
        (" ".join(words[start:end]), range(start, end))
        for start in range(len(words))
        for end in range(start + 1, min(start + 7, len(words)) + 1)
    ]


def find_matches(hypothesis, reference, lexicon, module):
    if module == "paraphrase":
        forward = [Match(r, h, module) for r, h in lexicon.paraphrases(reference, hypothesis)]
        return forward + [
            Match(r, h, module) for h, r in lexicon.paraphrases(hypothesis, reference)
        ]
    return [
        Match(range(j, j + 1), range(i, i + 1), module)
        for j, b in enumerate(reference)
        for i, a in enumerate(hypothesis)
        if lexicon.words_match(module, a, b)
    ]


def continuations(path, position, options, may_skip):
    last = path.matches[-1] if path.matches else None
    if last and position in last.reference:
        yield path
        return
    chunk_is_open = bool(last) and last.reference.stop == position
    used = {i for match in path.matches for i in match.hypothesis}
    distance = path.distance
    for match in options:
        if used.isdisjoint(match.hypothesis):
            halves = len(match.reference) // 2 + len(match.hypothesis) // 2
            yield Path(
                path.uncovered - (2 if match.module == "exact" else halves),
                path.chunks + (chunk_is_open and last.hypothesis.stop != match.hypothesis.start),
                distance,
                (*path.matches, match),
            )
            distance += abs(position - match.hypothesis.start)
    if may_skip:
        yield Path(path.uncovered, path.chunks + chunk_is_open, distance, path.matches)


def align(matches, reference_size):
    in_reference = Counter(j for match in matches for j in match.reference)
    in_hypothesis = Counter(i for match in matches for i in match.hypothesis)

    def has_rival(match):
        covers = [in_reference[j] for j in match.reference]
        return max(covers + [in_hypothesis[i] for i in match.hypothesis]) > 1

    beam = [Path()]
    for position in range(reference_size + 1):
        options = [match for match in matches if match.reference.start == position]
        may_skip = all(map(has_rival, options))
        grown = [new for path in beam for new in continuations(path, position, options, may_skip)]
        beam = sorted(grown, key=lambda path: path[:3])[:BEAM_WIDTH]
    return beam[0].matches


def meteor(hypothesis, reference, lexicon, modules=tuple(WEIGHTS)):
    searched = modules[:1] if hypothesis == reference else modules
    found = [m for module in searched for m in find_matches(hypothesis, reference, lexicon, module)]
    matches = align(found, len(reference))
    if not matches:
        return 0.0
    module_weights = {**WEIGHTS, modules[0]: 1.0}

    def matched_share(words, side):
        weights = [1 - DELTA if word in lexicon.function_words else DELTA for word in words]
        matched = (module_weights[m.module] * weights[i] for m in matches for i in getattr(m, side))
        return sum(matched) / sum(weights)

    precision = matched_share(hypothesis, "hypothesis")
    recall = matched_share(reference, "reference")
    f_mean = precision * recall / (ALPHA * precision + (1 - ALPHA) * recall)
    ends = {(m.reference.stop, m.hypothesis.stop) for m in matches}
    chunks = sum((m.reference.start, m.hypothesis.start) not in ends for m in matches)
    covered = sum(len(m.reference) + len(m.hypothesis) for m in matches)
    if chunks == 1 and covered == len(hypothesis) + len(reference):
        return f_mean
    return f_mean * (1 - GAMMA * (chunks / (covered / 2)) ** BETA)
