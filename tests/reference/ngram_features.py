"""Twin of csrc/features/ngram.cpp."""

from tests.reference import tokenizer
from tests.reference.kernels import NGRAM_MEASURES, ngrams

PUNCTUATION_BLOCKS = [range(0x2070), range(0x3000, 0x3040), range(0xFF00, 0xFF66)]


def is_punctuation(character):
    in_blocks = any(ord(character) in block for block in PUNCTUATION_BLOCKS)
    return in_blocks and tokenizer.character_class(character) in "S'."


def is_word(token):
    return tokenizer.character_class(token[0]) in "LDH" or tokenizer.CLITIC.search(f"x{token}")


def sequences(text):
    """The characters, the tokens, the cognates and the length."""
    tokens, normal = tokenizer.tokenize(text), tokenizer.normalize(text)
    characters = "".join(c for c in tokenizer.lower(normal) if not is_punctuation(c))
    lowered = map(tokenizer.lower, tokens)
    cognates = [t[:4] if is_word(t) else t for t in lowered if len(t) >= 4 or not is_word(t)]
    return characters, tokens, cognates, len(normal)


def ngram_features(first, second, read=sequences):
    (*a, length_a), (*b, length_b) = read(first), read(second)
    cosine, jaccard = NGRAM_MEASURES["cosine"], NGRAM_MEASURES["jaccard"]
    row = {}
    for unit, left, right in zip(("Char", "Tok"), a, b, strict=False):
        for order in range(2, 6):
            counts = ngrams(left, order), ngrams(right, order)
            row[f"NGRAM-cos{unit}{order}ngrams"] = cosine(*counts)
            row[f"NGRAM-jac{unit}{order}ngrams"] = jaccard(*counts)
    row["NGRAM-jacCognates"] = jaccard(ngrams(a[2], 1), ngrams(b[2], 1))
    row["NGRAM-lenratio"] = min(length_a, length_b) / max(length_a, length_b)
    return row
