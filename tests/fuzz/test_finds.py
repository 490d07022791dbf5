"""What the fuzzers have found."""

import pytest

from fastsim import resources

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_signalling_nan_among_binary_vectors_is_named(tmp_path):
    (tmp_path / "vectors").write_bytes(b"1 2\ndog \0\0\0\0\1\0\x80\x7f")
    with pytest.raises(ValueError, match="the vector of 'dog' holds a value that is not finite"):
        resources.import_vectors(tmp_path / "vectors")
