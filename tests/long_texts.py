"""Long texts made of sentences that each state something else."""

import random

_PEOPLE = """baker pilot nurse farmer lawyer painter sailor teacher miner tailor dentist banker
    plumber singer soldier hunter butcher priest student mayor""".split()
_DEEDS = """sold painted repaired carried ordered cleaned borrowed counted burned hid inspected
    delivered""".split()
_THINGS = """bicycles lanterns carpets barrels violins ladders saddles mirrors kettles tents
    helmets blankets clocks shovels candles""".split()
_PLACES = """harbour library station market chapel stadium museum airport bridge factory school
    castle""".split()
_SCIENCE = """enzyme protein membrane neuron receptor molecule genome antibody hormone mutation
    bacterium cell tissue virus catalyst""".split()


def town(count, seed=0):
    """Sentences of 13 words."""
    rng = random.Random(seed)
    return [
        f"The {rng.choice(_PEOPLE)} {rng.choice(_DEEDS)} {rng.randint(2, 99)} "
        f"{rng.choice(_THINGS)} near the {rng.choice(_PLACES)} before the "
        f"{rng.choice(_PEOPLE)} came back."
        for _ in range(count)
    ]


def biology(count, seed=0):
    rng = random.Random(seed)
    return [
        "Each {} binds a {}, which regulates how its {} inhibits that {}.".format(
            *rng.sample(_SCIENCE, 4)
        )
        for _ in range(count)
    ]


def negated(sentence):
    return sentence.replace(" came back", " never came back")
