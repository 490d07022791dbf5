"""The rewrites that a template can't express. Each takes a sentence and its pattern's groups."""

import re

from num2words import num2words

from recipes.matcher.edits.tagged import Rewrite, Sentence, plain

NUMBER_WORDS = {num2words(value): value for value in range(2, 100)} | {"dozen": 12}
OBJECT_FORM = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
SUBJECT_FORM = {form: subject for subject, form in OBJECT_FORM.items()}
DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
STEMS = {"ca": "can", "wo": "will", "sha": "shall", "'m": "am", "'re": "are", "'ll": "will"}
STEMS |= {"'ve": "have", "'s": "is"}


def from_table(table: str) -> Rewrite:
    return lambda sentence, item: sentence.substitute(table, item)


def from_sets(sets: list[list[str]]) -> tuple[str, Rewrite]:
    """The pattern and the rewrite that replace a member of a set by another."""
    others: dict[str, list[str]] = {}
    for members in sets:
        for member in members:
            others.setdefault(member, []).extend(other for other in members if other != member)
    words = "|".join(re.escape(member) for member in others if " " not in member)
    phrases = ["{" + member.replace(" ", "}{") + "}" for member in others if " " in member]
    pattern = "(" + "|".join([*phrases, "{" + words + "}"]) + ")"
    return pattern, lambda sentence, item: sentence.rng.choice(others[plain(item)])


def tag_of(item: str) -> str:
    return item.strip().rpartition("|")[2]


def full_form(_: Sentence, auxiliary: str) -> str:
    return STEMS.get(plain(auxiliary), plain(auxiliary))


def negate_auxiliary(sentence: Sentence, auxiliary: str) -> str:
    word = full_form(sentence, auxiliary)
    short = {"can": "can't", "will": "won't", "am": "am not", "might": "might not"}
    long = "cannot" if word == "can" else f"{word} not"
    forms = [short.get(word, f"{word}n't"), long, f"{word} never", f"{word} no longer"]
    return sentence.rng.choices(forms, [5, 5, 1, 1])[0]


def negate_verb(sentence: Sentence, subject: str, verb: str) -> str | None:
    tag, base = tag_of(verb), sentence.verb_form(verb, "VB")
    if base in (None, "be", "do", "have"):
        return None
    fail = sentence.verb_form(sentence.rng.choice(["fail", "fail", "refuse"]), tag)
    forms = [f"{DO[tag]} not {base}", f"{DO[tag]}n't {base}", f"never {verb}", f"{fail} to {base}"]
    return subject + sentence.rng.choices([*forms, f"no longer {verb}"], [4, 4, 2, 2, 1])[0]


def affirm_verb(sentence: Sentence, do: str, verb: str) -> str | None:
    return sentence.verb_form(verb, {word: tag for tag, word in DO.items()}[plain(do)])


def negate_by_failing(sentence: Sentence, do: str, verb: str) -> str:
    forms = [f"{affirm_verb(sentence, do, 'fail')} to {verb}"]
    if inflected := affirm_verb(sentence, do, verb):
        forms.append(f"never {inflected}")
    return sentence.rng.choice(forms)


def antonym_for_negation(sentence: Sentence, be: str, adjective: str) -> str | None:
    antonym = sentence.substitute("antonym", adjective)
    return antonym and be + antonym


def spell(sentence: Sentence, value: int) -> str:
    forms = [str(value), f"{value:,}"]
    if value < 100 or len(str(value).rstrip("0")) <= 2:
        words = num2words(value).replace(",", "")
        forms += [words, words.replace("-", " ").replace("one hundred", "a hundred")]
    return sentence.rng.choice(forms)


def value_of(item: str) -> int | None:
    word = plain(item).replace(",", "")
    return int(word) if word.isdecimal() and len(word) < 10 else NUMBER_WORDS.get(word.lower())


def respell_number(sentence: Sentence, item: str) -> str | None:
    value = value_of(item)
    if value is None or (1500 < value < 2100 and "," not in item):
        return None
    return next((s for _ in range(6) if (s := spell(sentence, value)) != plain(item)), None)


def change_number(sentence: Sentence, item: str) -> str | None:
    rng, value, word = sentence.rng, value_of(item), plain(item)
    if value is None or (1500 < value < 2100 and "," not in item):
        places = [place for place, character in enumerate(word) if character.isdecimal()]
        if not places:
            return None
        place = rng.choice(places[-2:])
        return f"{word[:place]}{(int(word[place]) + rng.randint(1, 9)) % 10}{word[place + 1 :]}"
    step = 10 ** (len(str(value)) - len(str(value).rstrip("0") or "0"))
    changes = [value * 10, value * 2, value // 2, value // 10, value + step * rng.randint(1, 6)]
    new = rng.choice([change for change in changes if change > 1 and change != value] or [7])
    if rng.random() < 0.3:
        return spell(sentence, new)
    return f"{new:,}" if word[0].isdecimal() else num2words(new).replace(",", "")


def as_subject(phrase: str) -> str:
    return SUBJECT_FORM.get(plain(phrase), plain(phrase))


def as_object(phrase: str) -> str:
    return OBJECT_FORM.get(plain(phrase), plain(phrase))


def is_plural(phrase: str) -> bool:
    return tag_of(phrase) in ("NNS", "NNPS") or as_subject(phrase) in ("we", "they")


def swap_roles(_: Sentence, first: str, middle: str, second: str) -> str | None:
    agrees = is_plural(first) == is_plural(second) or not re.search(r"VB[ZP]|\bw(as|ere)\|", middle)
    return f"{as_subject(second)} {middle} {as_object(first)}" if agrees else None


def passive(sentence: Sentence, agent: str, verb: str, patient: str) -> str | None:
    main = verb.split()[-1]
    participle = sentence.verb_form(main, "VBN")
    if participle in (None, "been", "had", "done", "become", "got", "gotten"):
        return None
    was_past = "|VBD" in verb
    be = [["is", "are"], ["was", "were"]][was_past][is_plural(patient)]
    be = {"VBG": f"{be} being", "VB": f"{verb.split()[0]} be"}.get(tag_of(main), be)
    return f"{as_subject(patient)} {be} {participle} by {as_object(agent)}"


def reversed_passive(sentence: Sentence, agent: str, verb: str, patient: str) -> str | None:
    """Keeps the order of the words and swaps their roles."""
    return passive(sentence, patient, verb, agent)


def active(sentence: Sentence, patient: str, be: str, verb: str, agent: str) -> str | None:
    present = "VBP" if is_plural(agent) else "VBZ"
    form = sentence.verb_form(verb, "VBD" if be.startswith("w") else present)
    return form and f"{as_subject(agent)} {form} {as_object(patient)}"


def converse_comparison(
    sentence: Sentence, first: str, verb: str, comparative: str, second: str
) -> str | None:
    word, _, rest = comparative.partition(" ")
    opposite = {"more": "less", "less": "more"}.get(plain(word))
    opposite = opposite or sentence.substitute("antonym", f"{plain(word)}|JJR")
    return opposite and swap_roles(sentence, first, f"{verb}{opposite} {rest} than", second)
