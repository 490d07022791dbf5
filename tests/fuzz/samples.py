"""A small valid file of each kind that fastsim.resources reads."""

STOPWORDS = "the\na\nis\nof\nAnd\nn’t\n"

VECTORS = "4 3\ndog 1 0.5 -2e-1\nPuppy 1 0.4 0\nNew_York 0 1 0\ncafé 0 0 1\n"

CORPUS = """\
A dog runs in the park, and a puppy runs after the dog.
The cat sleeps on the sofa; the kitten sleeps on the couch.
A man cuts bread. A woman slices bread in the café.
The man's dog doesn't like the cat in the park.
"""

PPDB = "".join(
    f"[NN] ||| {first} ||| {second} ||| RarityPenalty={rarity} p(LHS|e)=1 p(LHS|f)=2 "
    "p(e|f)=1.5 p(e|f,LHS)=1 p(f|e)=2.5 -logp(e2|e1,LHS)=2 ||| 0-0\n"
    for first, second, rarity in [
        ("couch", "Sofa", 0.05),
        ("dog", "puppy", 0),
        ("cuts", "slices", 0.01),
        ("man", "old man", 0.2),
    ]
)

METEOR = "0.5\ncouch\nsofa\n0.25\nruns after\nchases\n0.1\na loaf of bread\nbread\n"

WEB1T = {
    "unigrams": "<S>\t200\nthe\t500\nThe\t100\na\t400\ncat\t150\ndog\t49\nman\t70\n",
    "bigrams": "<S> The\t100\nthe cat\t200\nThe cat\t50\na dog\t150\n",
}

MRC = "".join(
    f"{'0' * 25}{ratings}{'0' * 9} NN S   {word}|||\n"
    for word, ratings in [("CAT", "580610000"), ("DOG", "598610636"), ("MAN", "500260370")]
)

WORDNET = {
    "data.noun": """\
  1 A licence.
00000010 03 n 01 thing 0 000 | the root
00000020 05 n 01 animal 0 001 @ 00000010 n 0000 | a beast
00000030 05 n 02 dog 0 big_dog 0 002 @ 00000020 n 0000 ~ 00000040 n 0000 | one kind
00000040 05 n 01 cat 0 001 @i 00000020 n 0000 | another
00000050 05 n 01 man 0 001 @ 00000020 n 0000 | a third
""",
    "data.verb": "00000010 29 v 01 run 0 000 | to move\n00000020 29 v 01 cut 0 000 | to part\n",
    "index.noun": """\
animal n 1 1 @ 1 0 00000020
big_dog n 1 1 @ 1 0 00000030
cat n 1 1 @ 1 0 00000040
dog n 1 2 @ ~ 1 0 00000030
man n 2 1 @ 2 0 00000050 00000010
""",
    "index.verb": "cut v 1 0 1 0 00000020\nrun v 1 0 1 0 00000010\n",
    "index.adj": "big a 1 0 1 0 00000010\n",
    "noun.exc": "men man\n",
    "verb.exc": "ran run\n",
    "adj.exc": "bigger big\n",
    "adv.exc": "better well\n",
    "ic.dat": "wnver::x\n10n 100 ROOT\n20n 50\n30n 10\n40n 5\n50n 9\n10v 3 ROOT\n20v 7 ROOT\n",
}

CHUNK_ALIGNMENTS = """\
<sentence id="1" status="">
// A small dog sleeps .
// The puppy is sleeping
<source>
1 A :
</source>
<alignment>
1 2 3 <==> 1 2 // SIMI // 4 // A small dog <==> The puppy
4 <==> 3 4 // EQUI // 5 // sleeps <==> is sleeping
5 <==> 0 // NOALI // NIL // . <==> -not aligned-
</alignment>
</sentence>
"""
