import gzip

import numpy as np
import pytest

from fastsim import ModelFileError
from fastsim._storage import Resource, bundled_resource
from fastsim.metrics import meteor
from fastsim.resources import import_meteor_table
from fastsim.resources._meteor import dictionary, with_table

TABLE = "0.5\nzorp\nblip blop\n0.25\nblip blop blup\nquux\n"


@pytest.mark.parametrize(
    "content",
    [TABLE.encode(), gzip.compress(TABLE.encode()), TABLE.replace("\n", "\r\n").encode()],
    ids=["plain", "gzip", "crlf"],
)
def test_a_users_table_replaces_the_bundled_one(tmp_path, content):
    (tmp_path / "table").write_bytes(content)
    resource = import_meteor_table(tmp_path / "table")
    resource.save(tmp_path / "mine.fsr")
    left = ["zorp", "blip blop", "quux", "quux", "sofa", "a lot of money"]
    right = ["blip blop", "zorp", "blip blop blup", "blip blop", "couch", "much money"]
    without_table = meteor(left[-1], right[-1], modules="exact")
    for given in (resource, tmp_path / "mine.fsr"):
        scores = meteor(left, right, resource=given)
        assert scores == pytest.approx([0.6, 0.6, 0.6, 0, 0.8, without_table])


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "table: holds no paraphrases"),
        (TABLE + "zorp\n0.5\nblip\n", "table, line 7: expected a probability, got 'zorp'"),
        (TABLE + "0.5\nzorp\n", "table, line 7: expected two phrases"),
        ("0.5\nzorp\na b c d e f g h\n", "table, line 3: a phrase may have 7 words"),
    ],
)
def test_a_malformed_table_names_its_line(tmp_path, content, problem):
    (tmp_path / "table").write_text(content)
    with pytest.raises(ValueError, match=problem):
        import_meteor_table(tmp_path / "table")


def test_a_resource_of_another_kind_is_refused():
    with pytest.raises(ValueError, match="expected a 'meteor' resource"):
        meteor("a", "a", resource=bundled_resource("beer"))


def test_damaged_arrays_give_an_error_or_a_score():
    base = dictionary(["a", "b", "c"], ["a"], {"b": [0, 200], "c": [200]}, {"a": ["b"]})
    sound = with_table(base, {"a b": ["c", "d e"], "c": ["a"]}, source="toy").arrays
    rng, refused = np.random.default_rng(0), 0
    for name in list(sound) * 100:
        array = sound[name].copy()
        array[rng.integers(len(array))] = rng.choice([0, 1, 7, 10, 127, 128, 255])
        damaged = Resource("meteor", {**sound, name: array[: len(array) - rng.integers(2)]})
        try:
            assert 0 <= meteor("a b c d e", "c d e a b bs", resource=damaged) <= 1
        except ModelFileError:
            refused += 1
    assert 0 < refused < 100 * len(sound)
