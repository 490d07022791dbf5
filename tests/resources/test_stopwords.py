import numpy as np

from fastsim._storage import array_words
from fastsim.features import MicroFeatures
from fastsim.resources import import_stopwords


def test_contractions_stand_for_their_tokens(tmp_path):
    (tmp_path / "stop.txt").write_text("Don’t\nwe're\n's\ne-mail\n", "utf-8")
    resource = import_stopwords(tmp_path / "stop.txt")
    assert array_words(resource.arrays["words"]) == ["do", "n't", "we", "'re", "'s", "e-mail"]
    features = MicroFeatures(stop_words=True, resources=resource)
    rows = features.transform([("don't swim", "swim"), ("swim", "swim")])
    np.testing.assert_array_equal(rows[0, :3], rows[1, :3])
