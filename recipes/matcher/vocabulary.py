"""Which words, phrases and pieces have a record, and which are forms of one another."""

import re
import string
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import lemminflect
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from fastsim._native import _core
from fastsim._scoring.accurate.files import REPOSITORY
from fastsim.kernels import tokenize
from recipes.dictionary import (
    british_to_american,
    dictionary_words,
    frequencies,
    lemma,
    meant_word,
    wordnet,
)
from recipes.matcher.cache import checkpointed
from recipes.matcher.labels import written_families
from recipes.matcher.layout import SPECIAL
from recipes.matcher.texts import all_texts, rows

# With the phrases and the pieces, they must fit in 16 bits.
COMMON_WORDS, MOST_WORDS = 34_000, 49_000
LEAST_WORD_COUNT, LEAST_PHRASE_COUNT, MOST_PHRASE_WORDS = 4, 2, 4
SILENT_MARKS = ".,:;!?\"'()[]{}*_`-|\\~"
CLITICS = ("'s", "'re", "'ve", "'ll", "'d", "'m")
# What the tokeniser leaves of contractions.
CONTRACTED = {"n't": "not", "wo": "will", "sha": "shall", "can't": "cannot", "can not": "cannot"}


@dataclass(frozen=True)
class Vocabulary:
    names: list[str]
    #: The usual spelling of each name that has another, and the lemma of each inflected one.
    usual: dict[str, str]
    stems: dict[str, str]
    #: What an acronym stands for, where its lower case is an ordinary word.
    acronyms: dict[str, str]


def name_tokens(name: str) -> list[str]:
    is_phrase = name[0].isalpha() and not name.isalpha() and name != "n't"
    return tokenize([name])[0]["text"].tolist() if is_phrase else [name]


@checkpointed
def vocabulary() -> Vocabulary:
    texts = [text.lower() for text in _corpus()]
    words = _words(texts)
    phrases = dict(_phrases(texts, set(words)))
    usual = {**dict(_spellings(texts, set(words))), **CONTRACTED}
    acronyms = dict(_acronyms())
    names = [*SPECIAL, *string.punctuation, *CLITICS, *words, *usual, *phrases, *acronyms]
    names = list(dict.fromkeys([*names, *_pieces()]))
    known = set(names)
    stems = {**{word: lemma(word) for word in words}, **phrases}
    stems = {name: usual.get(stem, stem) for name, stem in stems.items() if stem in known}
    return Vocabulary(names, usual, stems, acronyms)


def _corpus() -> Iterator[str]:
    for texts in all_texts().values():
        yield from texts
    for families in written_families().values():
        yield from (pair.right for family in families for pair in family)


def _words(texts: list[str]) -> list[str]:
    """Typos get no record, so that they are matched by their spelling."""
    counts = Counter(word for text in texts for word in re.findall(r"\b[a-z]+\b", text))
    common = [word for word in frequencies() if word.isascii() and word.isalpha()][:COMMON_WORDS]
    seen = [
        word
        for word, count in counts.most_common()
        if count >= (2 if word in dictionary_words() else 2 * LEAST_WORD_COUNT)
        and (count >= LEAST_WORD_COUNT or word in frequencies())
    ]
    triggers = [word for word in _core.value_trigger_words() if word.isalpha()]
    kept = [word for word in dict.fromkeys(common + seen) if not meant_word(word)][:MOST_WORDS]
    return list(dict.fromkeys(kept + [word for word in triggers if not meant_word(word)]))


def _phrases(texts: list[str], words: set[str]) -> Iterator[tuple[str, str]]:
    """Each form in use, with its lemma."""
    forms, named = {}, {expansion for _, expansion in _short_names()}
    for phrase, part in _listed_phrases(named):
        first, *rest = phrase.split()
        if len(rest) < MOST_PHRASE_WORDS and words.issuperset([first, *rest]):
            inflected = lemminflect.getAllInflections(first, "VERB") if part == "v" else {}
            for form in {first, *(form for forms in inflected.values() for form in forms)} & words:
                forms.setdefault(" ".join([form, *rest]), phrase)
    counts: Counter[str] = Counter()
    for tokens in (re.findall(r"[a-z']+|[^a-z'\s]+", text) for text in texts):
        for size in range(2, MOST_PHRASE_WORDS + 1):
            runs = (" ".join(tokens[at : at + size]) for at in range(len(tokens) - size + 1))
            counts.update(forms[run] for run in runs if run in forms)
    for form, phrase in forms.items():
        if counts[phrase] >= LEAST_PHRASE_COUNT or phrase in named:
            yield form, phrase


def _listed_phrases(named: set[str]) -> Iterator[tuple[str, str]]:
    """WordNet's phrases whose meaning is not their words', with their parts of speech."""
    for sense in wordnet().all_synsets():
        names = [name.replace("_", " ") for name in sense.lemma_names()]
        for name in (name for name in names if " " in name):
            parts = name.lower().split()
            others = [other.lower() for other in names if " " not in other]
            # "credit card" must still meet "card", so a noun needs an unlike synonym.
            has_own_word = others and not any(part in other for other in others for part in parts)
            if (
                sense.pos() != "n"
                or has_own_word
                or _is_place(sense, name)
                or name.lower() in named
            ):
                yield name.lower(), sense.pos()
    for kind, phrase, _ in rows("training/phrases/wiktionary-glosses.tsv.gz"):
        parts = phrase.split()
        is_verb = len(parts) > 1 and parts[0] == lemma(parts[0]) and wordnet().morphy(parts[0], "v")
        if kind == "phrase-gloss" and is_verb and phrase.islower() and _is_particle(parts[-1]):
            yield phrase, "v"


def _is_place(sense: Any, name: str) -> bool:
    return name.istitle() and sense.lexname() == "noun.location"


def _is_particle(word: str) -> bool:
    return bool(wordnet().synsets(word, "r")) and frequencies().get(word, 0) > 2e-4


def _spellings(texts: list[str], words: set[str]) -> Iterator[tuple[str, str]]:
    hyphenated = {form for text in texts for form in re.findall(r"\b[a-z]+-[a-z]{3,}\b", text)}
    hyphenated |= {f"non-{word[3:]}" for word in words if word.startswith("non")}
    for form in sorted(hyphenated):
        if words.issuperset([*form.split("-"), form.replace("-", "")]):
            yield form, form.replace("-", "")
    by_american: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: (-frequencies().get(word, 0), word)):
        by_american.setdefault(british_to_american(word), []).append(word)
    for commonest, *others in by_american.values():
        senses = set(wordnet().synsets(commonest)[:2]) if others else set()
        yield from (
            (word, commonest) for word in others if senses & set(wordnet().synsets(word)[:2])
        )


def _short_names() -> Iterator[tuple[str, str]]:
    """WordNet's acronyms of proper names, such as WHO."""
    for sense in wordnet().all_synsets("n"):
        names = [name.replace("_", " ") for name in sense.lemma_names()]
        for short in (name for name in names if name.isupper() and name.isalpha()):
            for name in (name for name in names if " " in name):
                if "".join(word[0] for word in name.split() if word[0].isupper()) == short:
                    yield short, name.lower()


def _acronyms() -> Iterator[tuple[str, str]]:
    for short, name in _short_names():
        rarest = min(frequencies().get(word, 0) for word in name.split())
        if len(short) > 1 and frequencies().get(short.lower(), 0) > 3e-4 and rarest > 5e-5:
            yield short, name


def _pieces() -> list[str]:
    listed = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).get_vocab()
    return sorted(piece for piece in listed if re.fullmatch(r"##[a-z]+", piece))
