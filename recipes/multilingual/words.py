"""Chooses the words and stems that each language gets an entry for."""

import math
import re
from bisect import bisect_left, insort
from collections import Counter
from dataclasses import dataclass
from os.path import commonprefix

import wordfreq
from num2words import CONVERTER_CLASSES, num2words

from recipes.multilingual import english, parallel, teacher
from recipes.multilingual.dictionaries import Dictionary
from recipes.multilingual.spelling import UNSPACED, fold, is_spaced, is_unspaced

LISTED = 60_000  # words of each language that are looked at
ALWAYS, WITHOUT_DICTIONARY = 5_000, 16_000  # the ranks up to which a word is kept
NEVER_ENGLISH, ALWAYS_READ = 400, 5_000
# A stem is at least this long, and no longer ending is cut from the word that lends its meaning.
SHORTEST_STEM, LONGEST_ENDING = 4, 3
LONGEST_UNSPACED = {"ja": 8, "ko": 6, "th": 14, "zh": 5}
THAI_NOT = "ไม่"
SCRIPTS = {"ja": ("\u3041", "\u30ff"), "ko": ("\uac00", "\ud7a3"), "th": ("\u0e01", "\u0e4e")}


@dataclass
class Word:
    language: str
    key: str  # folded
    spelling: str  # as the teacher reads it
    frequency: float
    rank: int
    lemma: str = ""  # the word of the dictionary that it seems to be a form of
    stem_of: str = ""  # for a stem, the word whose meaning it has
    value: float = -1  # for a numeral


def frequencies(language: str) -> dict[str, tuple[str, float]]:
    """The spelling and the frequency of each folded word, the most frequent first."""
    listed: dict[str, float] = {}
    if language != "th":
        size = "best" if language in UNSPACED else "small"
        for centibels, band in enumerate(wordfreq.get_frequency_list(language, size)):
            if len(listed) < LISTED:
                listed |= dict.fromkeys(band, 10 ** (-centibels / 100))
    if language in SCRIPTS:  # wordfreq has no Thai, and cuts the endings from Korean verbs
        first, last = SCRIPTS[language]
        pieces = teacher.pieces()
        found = {
            piece: math.exp(pieces.get_score(number))
            for number in reversed(range(pieces.vocab_size()))
            if first <= (piece := pieces.id_to_piece(number).lstrip("▁"))[-1:] <= last
        }
        scale = (1 if language == "th" else 0.3) / sum(found.values())
        listed = {piece: frequency * scale for piece, frequency in found.items()} | listed
    result: dict[str, tuple[str, float]] = {}
    for spelling, frequency in sorted(listed.items(), key=lambda item: -item[1]):
        key = fold(spelling)
        if is_unspaced(key) if language in UNSPACED else is_spaced(key):
            result.setdefault(key, (spelling, frequency))
    return result


def closest_form(word: str, ordered: list[str]) -> tuple[str, str]:
    """The stem that `word` shares with one of the `ordered` words, and that word; or two blanks."""
    at, best = bisect_left(ordered, word), ("", "")
    shortest = max(SHORTEST_STEM, len(word) - LONGEST_ENDING - 2, math.ceil(0.55 * len(word)))
    for other in ordered[max(at - 3, 0) : at + 2]:
        if not other.startswith(word[:shortest]):
            continue
        stem = commonprefix([word, other])
        fits = len(stem) >= shortest and len(other) - len(stem) <= LONGEST_ENDING
        if fits and (len(stem), -len(other)) > (len(best[0]), -len(best[1])):
            best = stem, other
    return best


def choose_spaced(language: str, dictionary: Dictionary) -> list[Word]:
    listed = frequencies(language)
    lemmas = sorted(key for key in dictionary if is_spaced(key))
    english_frequency = dict(zip(english.words(), english.frequencies().tolist(), strict=True))
    words: dict[str, Word] = {}
    ordered: list[str] = []
    stems: Counter[tuple[str, str]] = Counter()
    for rank, (key, (spelling, frequency)) in enumerate(listed.items()):
        is_english = 2.5 * english_frequency.get(key, 0) > frequency
        if is_english and rank >= NEVER_ENGLISH:
            meanings = dictionary.get(key, {})
            if meanings.get(english.records()[key], 0) >= 0.2 * sum(meanings.values()):
                continue  # a name or a loan, which the English record serves
        lemma = key if key in dictionary else closest_form(key, lemmas)[1]
        if rank >= ALWAYS and key != lemma:
            stem, lender = closest_form(key, ordered)
            if stem and lemma in ("", words[lender].lemma):
                stems[stem, lender] += frequency
                continue
            if not lemma and rank >= WITHOUT_DICTIONARY:
                continue
        words[key] = Word(language, key, spelling, frequency, rank, lemma)
        insort(ordered, key)
    for (stem, lender), frequency in stems.most_common():
        if stem not in words and stem not in listed:
            words[stem] = Word(language, stem, stem, frequency, words[lender].rank, stem_of=lender)
    return list(words.values())


def turkish_verb_stems(words: dict[str, Word]) -> list[Word]:
    """Each verb has too many forms to list, so list how they start, with and without "not"."""
    stems = []
    for verb in words.values():
        if verb.key == verb.lemma and (found := re.fullmatch("(.{2,})m([ae])k", verb.key)):
            root, vowel = found.groups()
            rounded = re.findall("[aeiouöü]", "a" + root)[-1] in "ouöü"
            high = {"a": "u", "e": "ü"}[vowel] if rounded else "i"
            negated = [f"m{high}yor", *(f"m{vowel}{rest}" for rest in ("di", "z", "miș"))]
            negated += [f"m{vowel}y{vowel}c{vowel}", f"m{vowel}m{vowel}li"]
            keys = [root + ending for ending in ("", f"{high}yor", f"d{high}", *negated)]
            stems += [
                Word("tr", key, key, verb.frequency / 3, verb.rank, stem_of=verb.key)
                for key in keys
                if len(key) >= SHORTEST_STEM and key not in words
            ]
    return stems


def choose_unspaced(language: str, dictionary: Dictionary) -> list[Word]:
    listed = frequencies(language)
    if language == "th":
        rare = min(frequency for _, frequency in listed.values()) / 2
        sure = (key for key, meanings in dictionary.items() if sum(meanings.values()) > 0.6)
        listed |= {key: (key, rare) for key in sure if is_unspaced(key) and key not in listed}
    words = []
    for rank, (key, (spelling, frequency)) in enumerate(listed.items()):
        # Korean dictionaries list a verb with its ending.
        forms = (key, key + "다", key + "하다") if language == "ko" else (key,)
        lemma = next((form for form in forms if form in dictionary), "")
        is_wanted = lemma or len(key) == 1 or rank < WITHOUT_DICTIONARY
        is_negated = key.startswith(THAI_NOT) and key != THAI_NOT  # better read as two words
        if is_wanted and not is_negated and len(key) <= LONGEST_UNSPACED[language]:
            words.append(Word(language, key, spelling, frequency, rank, lemma))
    return words


def choose_vietnamese_phrases(dictionary: Dictionary) -> list[Word]:
    """Vietnamese puts a space between the syllables of a word."""
    texts = [other.lower().split() for _, other in parallel.translations("vi", "glossary")]
    syllables = Counter(syllable for text in texts for syllable in text)
    pairs = Counter(pair for text in texts for pair in zip(text, text[1:], strict=False))
    bound = {
        " ".join(pair): count
        for pair, count in pairs.items()
        if count >= 2 and count * count > 0.01 * syllables[pair[0]] * syllables[pair[1]]
    }
    counts = {key: 1 for key in dictionary if key.count(" ") == 1} | bound
    return [
        Word("vi", key, key, count / syllables.total(), 3_000, key if key in dictionary else "")
        for key, count in counts.items()
        if all(map(is_spaced, key.split()))
    ]


def numerals(language: str) -> dict[str, int]:
    """The numbers that have a word, or two words that don't just add up."""
    code = {"nb": "no", "zh": "ja"}.get(language, language)
    if code not in CONVERTER_CLASSES:
        return {}
    values = [0, *range(2, 100), *range(100, 1000, 100), *range(1000, 10_000, 1000)]
    found = {fold(num2words(value, lang=code)): value for value in values}
    if language in ("ja", "zh"):
        found |= {"万": 10**4, "亿": 10**8}
    phrases = {"quatre-vingt": 80, "quatre-vingts": 80} if language == "fr" else {}
    return {key: value for key, value in found.items() if key.isalpha() or is_spaced(key)} | phrases


def choose_words(dictionaries: dict[str, Dictionary]) -> list[Word]:
    chosen = []
    for language, dictionary in dictionaries.items():
        choose = choose_unspaced if language in UNSPACED else choose_spaced
        words = {word.key: word for word in choose(language, dictionary)}
        if language == "tr":
            words |= {stem.key: stem for stem in turkish_verb_stems(words)}
        for key, value in numerals(language).items():
            word = words.setdefault(key, Word(language, key, key, 1e-5, LISTED))
            word.value, word.stem_of = value, ""
        chosen += words.values()
    return chosen + choose_vietnamese_phrases(dictionaries["vi"])


def is_read_by_teacher(word: Word) -> bool:
    """The teacher is slow, so it is spared the rarer words that a dictionary has."""
    is_unexplained = not word.lemma and word.rank < WITHOUT_DICTIONARY
    return not word.stem_of and (word.rank < ALWAYS_READ or is_unexplained)
