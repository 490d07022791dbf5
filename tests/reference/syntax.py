"""Twin of csrc/syntax: the decoder, the learner, and the four tasks that they run."""

import functools
from dataclasses import dataclass

import numpy as np

from fastsim._native import _core
from fastsim._storage import array_words, bundled_resource
from tests.reference.tokenizer import character_class, lower, tokenize

PENN = _core.syntax_label_names("tagger")
NO_TAG = 255
MARK, NUMBER, YEAR, ALPHANUMERIC, LOWER, CAPITALISED, FIRST, CAPITALS, CASELESS = range(1, 10)
SHIFT, ATTACH_TO_NEXT, ATTACH_TO_PREVIOUS = range(3)
MASK = 2**64 - 1


def word_hash(word):
    def mix(a, b):
        product = (a ^ 0xA0761D6478BD642F) * (b ^ 0xE7037ED1A0B428DB)
        return (product ^ product >> 64) & MASK

    data, seed = word.encode(), 0
    for start in range(0, len(data), 16):
        block = data[start : start + 16]
        high, low = divmod(int.from_bytes(block, "little"), 2**64)
        seed = mix(mix(low ^ seed, high), len(block))
    return seed


def offsets(features, weight_count):
    for template, values in enumerate(features, 1):
        key = template * 0x9E3779B97F4A7C15 & MASK
        for value in values if isinstance(values, tuple) else [values]:
            key = (key ^ value) * 0xD6E8FEB86659FD93 & MASK
        yield (key >> 32) * (weight_count - 64) >> 32


def classifier(weights):
    """A `choose(features, allowed, position)` that takes the best action, the first on a tie."""

    def choose(features, allowed, position):
        scores = sum(weights[at : at + 64].astype(int) for at in offsets(features, len(weights)))
        return max(allowed, key=lambda action: scores[action])

    return choose


class Perceptron:
    """Averages the weights by adding them up after every decision."""

    def __init__(self, weight_count, margin):
        self.weights, self.total = np.zeros((2, weight_count), int)
        self.margin, self.time = margin, 1

    def chooser(self, gold):
        def choose(features, allowed, position):
            best, right = classifier(self.weights), gold[position]
            choice = best(features, allowed, position)
            wrong = best(features, [action for action in allowed if action != right], position)
            starts = np.array(list(offsets(features, len(self.weights))))
            self.total += self.weights
            self.time += 1
            if (self.weights[starts + right] - self.weights[starts + wrong]).sum() <= self.margin:
                np.add.at(self.weights, starts + right, 1)
                np.add.at(self.weights, starts + wrong, -1)
            return choice

        return choose


def bundled(task):
    return classifier(bundled_resource(task).arrays["weights"])


@dataclass
class Word:
    form: int = 0
    usual: int = 0
    ending: int = 0
    beginning: int = 0
    shape: int = 0
    tag: int = NO_TAG


@functools.cache
def lexicon():
    arrays = bundled_resource("tagger").arrays
    return dict(zip(array_words(arrays["words"]), arrays["lexicon"].tolist(), strict=True))


def starts_with_letter(token):
    return character_class(token[0]) in "LH" or (token[0] == "'" and token[1:].isalpha())


def shape(token, cased, first):
    if character_class(token[0]) == "D":
        if token[-1] not in "0123456789":
            return ALPHANUMERIC
        return YEAR if len(token) == 4 and token[0] in "12" and token.isdigit() else NUMBER
    if not starts_with_letter(token):
        return MARK
    if not cased or not token[0].isupper():
        return LOWER if cased else CASELESS
    data = token.encode()
    if len(data) > 1 and data[-1] != lower(token).encode()[-1]:
        return CAPITALS
    return FIRST if first else CAPITALISED


def look_up(text):
    tokens = tokenize(text)
    long_words = [t for t in tokens if len(t.encode()) >= 4 and starts_with_letter(t)]
    headline = len(long_words) >= 2 and all(t[0].isupper() for t in long_words)
    cased = any(t[0].isupper() for t in tokens) and not headline
    words = []
    for i, token in enumerate(tokens):
        data = lower(token).encode()
        ends = int.from_bytes(data[-4:], "big"), int.from_bytes(data[:2], "little")
        word = Word(1, 0xFFFFFF, *ends, shape(token, cased, i == 0))
        if entry := lexicon().get(lower(token)):
            word.form, word.usual = word_hash(lower(token)) % 2**32, pack(*entry[:3])
            word.tag = entry[0] if entry[3] else NO_TAG
        words.append(word)
    return words


def pack(*tags):
    return int.from_bytes(bytes(tags), "little")


def window(words, i):
    return {k: words[i + k] if 0 <= i + k < len(words) else Word() for k in range(-3, 4)}


def tag(text, choose=None):
    """The words, each with its tag."""
    words, verb, quoted = look_up(text), NO_TAG, False
    for i, word in enumerate(words):
        w = window(words, i)
        following = w[1].usual & 255
        features = [
            *[word.form, (word.usual, word.shape), (word.ending & 0xFFFF, word.usual)],
            *[word.ending & 0xFFFFFF, word.ending, (word.beginning, word.shape)],
            *[(w[-1].shape, word.shape, w[1].shape), w[-1].form, w[-2].form, w[1].form],
            *[w[1].usual, (following, w[2].usual & 255), (word.form, following)],
            *[(word.form, w[1].form), (word.form, w[-1].form), (w[-1].tag, word.form)],
            *[(w[-1].tag, word.usual), (w[-1].tag, w[-2].tag), (w[-1].tag, following)],
            (verb, quoted, word.usual),
        ]
        if word.tag == NO_TAG:
            word.tag = (choose or bundled("tagger"))(features, range(len(PENN)), i)
        verb = word.tag if PENN[word.tag].startswith(("VB", "MD")) else verb
        quoted = {"``": True, "''": False}.get(PENN[word.tag], quoted)
    return words


def segment(words, describe, choose):
    labels, last, types = [], 0, [0, 0]
    for i in range(len(words)):
        label = choose(describe(window(words, i), last, types), range(23), i)
        kind = (label + 1) // 2
        last = label if kind in (0, (last + 1) // 2) else 2 * kind - 1
        types += [kind] * (last % 2)
        labels.append(last)
    return labels


def chunk_features(w, last, types):
    t = {k: word.tag for k, word in w.items()}
    return [
        *[w[0].form, w[-1].form, w[1].form, (w[0].usual, t[0]), (t[0], w[1].usual)],
        *[(w[0].form, t[1]), (w[-1].form, t[0]), (w[-1].form, w[0].form), (t[-2], t[-1], t[0])],
        *[(t[-1], t[0], t[1]), (t[0], t[1], t[2]), (t[2], t[3], t[0]), (last, t[0])],
        *[(last, w[0].form), (last, t[-1], t[0]), (last, t[0], t[1]), (last, types[-2], t[0])],
    ]


def entity_features(w, last, types):
    t, own = {k: word.tag for k, word in w.items()}, w[0]
    name, number = PENN.index("NNP"), PENN.index("CD")
    if t[1] == number:
        end = 3 if t[2] == number else 2
    else:
        end = next((k for k in range(3) if t[k + 1] != name), 3)
    return [
        *[own.form, (w[-1].form, t[0]), (w[1].form, t[0]), (w[-2].form, own.shape)],
        *[(w[2].form, own.shape), (own.ending & 0xFFFFFF, own.shape), (own.beginning, t[0])],
        *[(own.usual, own.shape), (w[1].usual, t[0]), (w[-1].form, own.form)],
        *[(own.form, w[1].form), (own.form, t[1]), (t[0], t[1], t[2])],
        *[tuple(w[k].shape for k in range(-1, 3)), (w[end].form, t[0]), (last, own.form)],
        *[(last, t[0], own.shape), (last, t[-1], t[0], t[1]), (last, types[-1], t[-1], t[0])],
    ]


def chunk(text):
    return segment(tag(text), chunk_features, bundled("chunker"))


def recognise(text):
    """The learned labels, before the rules."""
    return segment(tag(text), entity_features, bundled("recogniser"))


def parse_features(words, heads, stack, following):
    def word(i):
        return window(words, i)[0]

    def outermost(head, side):
        found = [i for i, its in heads.items() if its == head and (i - head) * side > 0]
        return [*map(word, sorted(found, reverse=side > 0)), Word(), Word()]

    third, second, top = [-1, -1, *stack][-3:]
    s0, s1, s2 = map(word, (top, second, third))
    b0, b1, b2 = (word(following + k) for k in range(3))
    left, left1, left_b = (outermost(i, -1) for i in (top, second, following))
    right, right1 = outermost(top, 1)[0], outermost(second, 1)[0]

    def tags(*these):
        return pack(*(each.tag for each in these))

    return [
        *[(s0.form, s0.tag), (s1.form, s0.tag), (b0.form, b0.tag), (b1.form, s0.tag)],
        *[(s0.form, b0.form), (s0.form, b0.tag), (s0.tag, b0.form), (s1.form, s0.form)],
        *[(s1.tag, s0.form), (s0.tag, b0.tag, min(following - top, 6))],
        *[(s1.tag, s0.tag, min(top - second, 6)), (s0.usual, s0.tag, b0.tag)],
        *[(b0.usual, s0.tag, b0.tag), tags(s1, s0, b0), tags(s2, s1, s0), tags(s0, b0, b1)],
        *[tags(b0, b1, b2), tags(s0, b0, b1, b2), tags(s1, s0, b0, b1), tags(s0, left[0], b0)],
        *[tags(s0, right, b0), tags(s0, *left[:2], s1), tags(s0, b0, left_b[0])],
        *[tags(s0, b0, *left_b[:2]), tags(s1, left1[0], s0, left[0])],
        *[tags(s1, right1, s0, left[0]), tags(s0, left[0], b0, left_b[0])],
        *[(left[0].form, tags(s0, s1)), (left[0].form, tags(s0, b0)), (left[0].form, s1.form)],
        *[(left[0].form, b0.form), (left_b[0].form, tags(s0, b0)), (b0.form, tags(s0, b1, b2))],
        (b0.form, b1.form, s0.tag),
    ]


def parse(text):
    words, heads, stack, following = tag(text), {}, [], 0
    while following < len(words) or len(stack) > 1:
        action = SHIFT
        if stack:
            allowed = [SHIFT, ATTACH_TO_NEXT] * (following < len(words))
            allowed += [ATTACH_TO_PREVIOUS] * (len(stack) > 1)
            action = bundled("parser")(
                parse_features(words, heads, stack, following), allowed, None
            )
        if action == SHIFT:
            stack.append(following)
            following += 1
        else:
            dependent = stack.pop()
            heads[dependent] = following if action == ATTACH_TO_NEXT else stack[-1]
    return [heads.get(i, -1) for i in range(len(words))]
