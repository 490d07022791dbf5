"""Turns the teacher's trees into ones headed by content words, as in Universal Dependencies.

A Tree-LSTM then has the words that carry the meaning near its root.
"""

FORMS_OF_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"}


def content_heads(words: list[str], heads: list[int], relations: list[str]) -> list[int]:
    """The teacher's roots are their own heads. The result has one root, whose head is -1."""
    root = next(i for i, head in enumerate(heads) if head == i)
    heads = [-1 if i == root else root if head == i else head for i, head in enumerate(heads)]
    relations = list(relations)

    def dependents(head: int, *wanted: str) -> list[int]:
        return [i for i, its in enumerate(heads) if its == head and relations[i] in wanted]

    def promote(word: int) -> None:
        """`word` takes over the place and the other dependents of its head."""
        former = heads[word]
        heads[:] = [word if head == former else head for head in heads]
        heads[word], heads[former] = heads[former], word
        relations[word], relations[former] = relations[former], "demoted"

    for i in reversed(range(len(words))):
        if relations[i] in ("pobj", "pcomp") and heads[i] >= 0:
            promote(i)
    for i, word in enumerate(words):
        if word.lower() in FORMS_OF_BE and not dependents(i, "expl"):
            predicates = dependents(i, "attr", "acomp") or dependents(i, "prep")
            if predicates and predicates[-1] > i:
                promote(next(predicate for predicate in predicates if predicate > i))
    for i, relation in enumerate(relations):
        if relation == "cc":
            heads[i] = next((j for j in dependents(heads[i], "conj") if j > i), heads[i])
        elif relation == "conj" and heads[i] >= 0 and relations[heads[i]] == "conj":
            heads[i] = heads[heads[i]]
    return heads
