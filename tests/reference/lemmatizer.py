"""Twin of csrc/lexical/lemmatizer.cpp."""

import functools

from fastsim._storage import array_words, bundled_resource

CLOSED, PLURAL, VERB, ADJECTIVE, ADVERB = range(5)
TAGS = {
    CLOSED: "DT MD PRP RB VB VBP WP",
    PLURAL: "NNS NNPS",
    VERB: "VBD VBG VBN VBZ",
    ADJECTIVE: "JJR JJS",
    ADVERB: "RBR RBS",
}
INFLECTION = {tag: inflection for inflection, tags in TAGS.items() for tag in tags.split()}
RULES = {
    PLURAL: "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
    ADJECTIVE: "er: est: er:e est:e",
}
GUESSES = "sses:ss ches:ch shes:sh xes:x ies:y ss:ss us:us s:"
VERB_GUESSES = "ied:y ized:ize ised:ise ated:ate ed: izing:ize ising:ise ating:ate ing:"


@functools.cache
def tables():
    arrays = bundled_resource("lemmas").arrays
    words, forms = array_words(arrays["words"]), array_words(arrays["irregular_forms"])
    irregular = {
        (form, inflection): words[row]
        for form, rows in zip(forms, arrays["irregular_lemmas"].tolist(), strict=True)
        for inflection, row in enumerate(rows)
        if row >= 0
    }
    return dict(zip(words, arrays["classes"].tolist(), strict=True)), irregular


def candidates(word, rules, shortest):
    pairs = [rule.split(":") for rule in rules.split()]
    bases = [word.removesuffix(old) + new for old, new in pairs if word.endswith(old)]
    return [base for base in bases if len(base.encode()) >= shortest]


def lemma(word, tag):
    classes, irregular = tables()
    inflection = INFLECTION.get(tag)
    if (word, inflection) in irregular:
        return irregular[word, inflection]
    if inflection in (None, CLOSED):
        return word
    inflection = min(inflection, ADJECTIVE)
    for base in [*candidates(word, RULES[inflection], 2), word]:
        if classes.get(base, 0) >> inflection & 1:
            return base
    if inflection == ADJECTIVE:
        return word
    guesses = VERB_GUESSES if inflection == VERB and not word.endswith("s") else GUESSES
    return [*candidates(word, guesses, 3), word][0]
