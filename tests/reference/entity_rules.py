"""Twin of csrc/syntax/entity_rules.cpp, as regular expressions, for a few units of each kind."""

import re

from tests.reference.tokenizer import character_class, lower

LENGTH = "(km|miles?|foot|feet|metres)"
UNITS = {
    "SPEED_QUANTITY": f"mph|knots|{LENGTH} (per|a|an|/) (hour|h|second)",
    "DISTANCE_QUANTITY": LENGTH,
    "SIZE_QUANTITY": f"acres|litres|gb|(square|cubic) {LENGTH}",
    "TEMPERATURE_QUANTITY": "celsius|(°|degrees) (celsius|c|f)",
    "ANGLE_QUANTITY": "°|degrees|radians",
    "WEIGHT_QUANTITY": "kg|tons|pounds",
    "MEASURE": "volts|watts",
    "PERCENT": "%|percent|per cent",
    "MONEY": "dollars|euros",
}
NAMED = {"algorithm": "METHOD", "program": "PROJECT", "system": "SYSTEM"}


def apply_rules(tokens, tags, labels):
    words, labels = [lower(token) for token in tokens], list(labels)
    classes = [character_class(word[0]) for word in words]
    numeric = [c == "D" or (c in "LH" and t == "CD") for c, t in zip(classes, tags, strict=True)]

    def mark(begin, end, kind):
        labels[begin:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - begin - 1)
        labels[end : end + 1] = [label.replace("I-", "B-") for label in labels[end : end + 1]]
        return end

    def quantity(begin, end):
        if begin and words[begin - 1] in ("$", "£", "€", "¥"):
            return mark(begin - 1, end, "MONEY")
        glued = re.fullmatch(r"\d[0-9.,]*([^0-9.,].*)", words[end - 1])
        rest = " ".join([glued[1], *words[end:]] if glued else words[end:])
        for kind, unit in UNITS.items():
            if found := re.match(f"(- )?({unit})(?= |$)", rest):
                money = kind == "WEIGHT_QUANTITY" and labels[begin].endswith("MONEY")
                end += len(found[0].split()) - bool(glued)
                return mark(begin, end, "MONEY" if money else kind)
        return end

    begin = 0
    while begin < len(words):
        later = range(begin + 1, len(words))
        if numeric[begin]:
            begin = quantity(begin, next((i for i in later if not numeric[i]), len(words)))
        elif tags[begin] == "NNP":
            ends = (i for i in later if tags[i] != "NNP" or numeric[i] or words[i] in NAMED)
            end = next(ends, len(words))
            kind = NAMED.get("".join(words[end : end + 1]))
            begin = mark(begin, end + 1, kind) if kind else end
        else:
            begin += 1
    return labels
