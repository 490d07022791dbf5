import shutil

import pytest

from fastsim._scoring.accurate.files import SHA256, encoder_file
from tests.needs import accurate_model


@pytest.fixture(scope="session")
def model():
    return accurate_model()


@pytest.fixture
def folder(model, tmp_path):
    """A user's own copy of the encoder."""
    (tmp_path / "encoder" / "onnx").mkdir(parents=True)
    for name in SHA256:
        shutil.copyfile(encoder_file(name, None), tmp_path / "encoder" / name)
    return tmp_path / "encoder"
