"""Turns the teacher's dependency trees into base phrases, in the style of CoNLL-2000.

A word joins the chunk of its head if it stands before the head and is part of the same phrase.
The word that is left at the top of a chunk gives it its type.
"""

from dataclasses import dataclass

NOUNS = {"NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "CD", "WP", "WP$", "WDT", "EX", "DT", "PDT"}
NOUNS |= {"$", "FW", "POS"}
ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "pobj"}
MODIFIERS = {"det", "predet", "amod", "compound", "nummod", "nmod", "quantmod", "poss"}
DEGREE_WORDS = {"advmod", "neg"}
AUXILIARIES = {"aux", "auxpass"}
FIXED_PHRASES = {
    "PP": ["such as", "because of", "instead of", "rather than"],
    "SBAR": ["even though", "even if", "as if", "as though", "so that", "in order", "now that"],
    "CONJP": ["as well as", "not only", "but also"],
}


@dataclass(frozen=True)
class Tree:
    """A root is its own head."""

    words: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]

    def dependents(self, head: int, *relations: str) -> list[int]:
        pairs = enumerate(zip(self.heads, self.relations, strict=True))
        return [i for i, (its, relation) in pairs if its == head != i and relation in relations]

    def is_verb(self, i: int) -> bool:
        return self.tags[i].startswith(("VB", "MD"))


def chunk_labels(tree: Tree) -> list[str]:
    """The IOB label of each word."""
    size = len(tree.words)
    kinds = [_kind(tree, i) for i in range(size)]
    starts = [True] * size

    def join(first: int, last: int, kind: str) -> None:
        kinds[first : last + 1] = [kind] * (last + 1 - first)
        starts[first + 1 : last + 1] = [False] * (last - first)

    own_kinds = list(kinds)
    for head, kind in enumerate(own_kinds):
        join(_first_word(tree, head, kind), head, kind)
    for i in range(size):
        first = tree.heads[i]
        if first < i and own_kinds[i] == kinds[first] and _continues(tree, i, kinds[first], starts):
            join(first, i, kinds[first])
    for i, tag in enumerate(tree.tags):
        if tag == "POS":  # [John] ['s dog]
            kinds[i], starts[i] = "NP", True
        elif tag == "HYPH" and 0 < i < size - 1 and "O" not in (kinds[i - 1], kinds[i + 1]):
            join(i - 1, i + 1, kinds[i + 1] if not starts[i + 1] else kinds[i - 1])
    lower = [word.lower() for word in tree.words]
    for kind, phrases in FIXED_PHRASES.items():
        for phrase in map(str.split, phrases):
            for i in range(size - len(phrase)):
                if lower[i] == phrase[0] and lower[i : i + len(phrase)] == phrase:
                    join(i, i + len(phrase) - 1, kind)
                    starts[i] = starts[i + len(phrase)] = True
    return [
        "O" if kind == "O" else f"{'B' if starts[i] or kinds[i - 1] != kind else 'I'}-{kind}"
        for i, kind in enumerate(kinds)
    ]


def _kind(tree: Tree, i: int) -> str:
    """The type of the chunk that this word would head."""
    tag, relation = tree.tags[i], tree.relations[i]
    if relation in ("cc", "preconj", "punct"):
        return "O"
    if relation == "mark":
        return "SBAR"
    if relation == "prt":
        return "PRT"
    if tag in NOUNS or (relation in ARGUMENTS and not tree.is_verb(i)):
        return "NP"
    if tree.is_verb(i):
        subjects = tree.dependents(tree.heads[i], "nsubj", "nsubjpass")
        if relation == "aux" and subjects and subjects[0] > i:  # as in a question
            return "O"
        return "PP" if relation == "prep" else "ADJP" if relation == "acomp" else "VP"
    if tag in ("IN", "TO"):
        return {"aux": "VP", "advmod": "ADVP"}.get(relation, "PP")
    if tag.startswith("JJ"):
        if tree.dependents(i, "det"):
            return "NP"
        return "ADVP" if relation == "advmod" else "ADJP"
    if tag in ("RB", "RBR", "RBS", "WRB"):
        return "O" if tree.words[i].lower() in ("not", "n't") else "ADVP"
    return {"UH": "INTJ", "LS": "LST", "RP": "PRT"}.get(tag, "O")


def _first_word(tree: Tree, head: int, kind: str) -> int:
    """Where the chunk that ends at `head` begins."""
    if kind == "VP":
        first = head
        for i in range(head - 1, -1, -1):
            if tree.heads[i] == head and tree.relations[i] in AUXILIARIES:
                first = i
            elif tree.relations[i] not in DEGREE_WORDS:
                break
        return first
    if kind not in ("NP", "ADJP", "ADVP"):
        return head
    relations = MODIFIERS if kind == "NP" and tree.tags[head] != "CD" else MODIFIERS | DEGREE_WORDS
    before = [i for i in tree.dependents(head, *relations) if i < head]
    if not before:
        return head
    if tree.relations[before[0]] == "poss" and (marks := tree.dependents(before[0], "case")):
        return min(marks[0], head)
    return _first_word(tree, before[0], "ADJP")


def _continues(tree: Tree, i: int, kind: str, starts: list[bool]) -> bool:
    """Whether word `i` extends the chunk of its head, which stands before it."""
    head, relation = tree.heads[i], tree.relations[i]
    between = tree.relations[head + 1 : i]
    if relation == "xcomp":  # [is expected to rise]
        return kind == "VP" and set(between) <= AUXILIARIES | DEGREE_WORDS
    if relation == "conj":  # [cats and dogs], but [Ann] and [Bob]
        is_name = tree.tags[i] in ("NNP", "PRP", "CD")
        return between == ["cc"] and kind in ("NP", "VP", "ADJP", "ADVP") and not is_name
    return relation == "nummod" and not between and starts[i]  # [June 5]
