import random

WHO = "nurse pilot farmer child judge singer baker sailor teacher soldier"
DID = "painted sold dropped found cleaned stole measured buried"
WHAT = "piano ladder wallet tractor mirror helmet carpet bottle lantern saddle"
WHERE = "kitchen desert harbour library stadium forest airport cellar"
ENDINGS = ["", ".", "!", " today.", " again.", " last week."]


def sentences(count):
    """Sentences of our own, with copies, near-copies and missing texts among them."""
    rng = random.Random(0)
    stems = [
        "The {} {} a {} in the {}".format(
            *(rng.choice(words.split()) for words in (WHO, DID, WHAT, WHERE))
        )
        for _ in range(count * 11 // 20)
    ]
    found = [rng.choice(stems) + rng.choice(ENDINGS) for _ in range(count)]
    found += [*rng.choices(found, k=count // 8), None, "", "  ", None, "東京は晴れです", "😀 😀"]
    rng.shuffle(found)
    return found
