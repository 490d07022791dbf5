import math

import numpy as np
import pytest

from fastsim.kernels import jiang_conrath, lemmatize
from fastsim.resources import import_lemmas, import_wordnet

FILES = {
    "data.noun": """\
  1 A licence.
00000010 03 n 01 thing 0 000 | the root
00000020 05 n 01 beast 0 001 @ 00000010 n 0000 | an animal
00000030 05 n 02 wug 0 big_wug 0 002 @ 00000020 n 0000 ~ 00000040 n 0000 | one kind
00000040 05 n 01 blick 0 001 @i 00000020 n 0000 | another
""",
    "data.verb": "00000010 29 v 01 gorp 0 000 | to move\n00000020 29 v 01 dax 0 000 | to rest\n",
    "index.noun": """\
beast n 1 1 @ 1 0 00000020
big_wug n 1 1 @ 1 0 00000030
blick n 1 1 @ 1 0 00000040
thing n 1 0 1 0 00000010
wug n 1 2 @ ~ 1 0 00000030
""",
    "index.verb": "dax v 1 0 1 0 00000020\ngorp v 1 0 1 0 00000010\n",
    "index.adj": "fep a 1 0 1 0 00000010\n",
    "noun.exc": "wuggen wug\n",
    "verb.exc": "garp gorp\n",
    "adj.exc": "fepper fep\n",
    "adv.exc": "",
    "ic.dat": "wnver::x\n10n 100 ROOT\n20n 50\n30n 10\n40n 5\n10v 3 ROOT\n20v 7 ROOT\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_a_users_wordnet_gives_its_own_similarities(folder):
    import_wordnet(folder, folder / "ic.dat").save(folder / "own.fsr")
    values = jiang_conrath(
        ["wuggen", "garp", "wug", "dog"],
        ["blicks", "daxed", "dax", "cat"],
        wordnet=folder / "own.fsr",
    )
    np.testing.assert_allclose(values, [1 / math.log(50), 1 / math.log(100 / 21), 0, 0], rtol=1e-6)


def test_a_users_wordnet_gives_its_own_lemmas(folder):
    found = lemmatize(
        ["wuggen", "garp", "fepper", "geese"],
        ["NNS", "VBD", "JJR", "NNS"],
        lemmas=import_lemmas(folder),
    )
    assert found == ["wug", "gorp", "fep", "geese"]


@pytest.mark.parametrize(
    "name, line",
    [
        ("data.noun", "00000050 05 n 01 zib 0 002 @ 00000020 n 0000"),
        ("index.verb", "zib v 2 0 1 0 00000020"),
        ("noun.exc", "alone"),
        ("ic.dat", "50n many"),
        ("ic.dat", "50n -1"),
        ("ic.dat", "50a 1"),
    ],
)
def test_a_malformed_line_is_named(folder, name, line):
    (folder / name).write_text(FILES[name] + line)
    number = FILES[name].count("\n") + 1
    with pytest.raises(ValueError, match=f"{name}, line {number}: expected"):
        import_wordnet(folder, folder / "ic.dat")


@pytest.mark.parametrize(
    "name, text, problem",
    [
        ("ic.dat", "11n 100 ROOT\n11v 1 ROOT\n", "same version of WordNet"),
        ("ic.dat", "10n 100\n", "more than all the ROOT lines"),
        ("data.verb", "00000010 29 v 01 gorp 0 000 | to move\n", "data.verb: no synset 00000020"),
    ],
)
def test_files_that_do_not_fit_are_refused(folder, name, text, problem):
    (folder / name).write_text(text)
    with pytest.raises(ValueError, match=problem):
        import_wordnet(folder, folder / "ic.dat")
