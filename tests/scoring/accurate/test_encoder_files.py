import functools
import pickle
import sys

import pytest

import fastsim
from fastsim._scoring.accurate import transformers
from fastsim._scoring.accurate.files import CROSS_ENCODER, ENCODER, checked_file
from fastsim._scoring.catalog import bundled_path
from fastsim._storage import read_container, write_container
from tests.format1 import ACCURATE as RELEASED
from tests.needs import library

PAIR = "The dog ran off.", "The hound fled from the yard."
#: By its path, so that no model that was loaded before is handed back.
ACCURATE = bundled_path("accurate")


@pytest.fixture(autouse=True)
def nothing_is_open(monkeypatch):
    monkeypatch.setattr(transformers, "_opened", functools.cache(transformers.Transformers))


@pytest.fixture
def folder(model, tmp_path):
    """A user's own folder, as docs/accurate.md lays it out."""
    for source in (ENCODER, CROSS_ENCODER):
        for name in source.sha256:
            path = tmp_path / "encoder" / source.subfolder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(checked_file(source, name, None))
    return tmp_path / "encoder"


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("FASTSIM_ENCODER", raising=False)
    monkeypatch.setattr(library("huggingface_hub", "accurate"), "hf_hub_download", refuse)


def test_a_folder_needs_no_hub(model, folder, no_hub, monkeypatch):
    (folder / "onnx" / "model.onnx").rename(folder / "model.onnx")
    by_argument = pickle.loads(pickle.dumps(fastsim.load("accurate", encoder=folder)))
    monkeypatch.setenv("FASTSIM_ENCODER", str(folder))
    assert by_argument.score(*PAIR) == fastsim.load(ACCURATE).score(*PAIR) == model.score(*PAIR)


def test_other_weights_or_a_folder_that_lacks_some_are_refused(folder):
    weights = folder / "cross-encoder" / "model.safetensors"
    weights.unlink()
    with pytest.raises(FileNotFoundError, match="no cross-encoder/model.safe.*hf download cross"):
        fastsim.load("accurate", encoder=folder)
    weights.write_bytes(b"\0")
    with pytest.raises(ValueError, match="model.safetensors is damaged, or is not"):
        fastsim.load("accurate", encoder=folder)
    with pytest.raises(FileNotFoundError, match="no tokenizer.json in .*hf download"):
        fastsim.load("accurate", encoder=folder.parent)
    with pytest.raises(ValueError, match="only the 'accurate' model"):
        fastsim.load("default", encoder=folder)


def test_without_the_network_it_says_what_to_do(no_hub):
    library("onnxruntime", "accurate")
    with pytest.raises(OSError, match="could not download .*hf download .*FASTSIM_ENCODER"):
        fastsim.load(ACCURATE)


def test_without_the_extra_it_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[accurate\]"'):
        fastsim.load(ACCURATE)


SAME = {"low": 0, "high": 1, "merging_from": 0, "radius": 0.5, "weights": {"constant": 1}}


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (ACCURATE, {"sha256": {}}, "upgrade fastsim"),
        (ACCURATE, {"score": None}, "damaged"),
        (ACCURATE, {"same": SAME | {"low": "0"}}, "damaged"),
        (ACCURATE, {"same": SAME | {"weights": {"constant": 1e9}}}, "damaged"),
        (ACCURATE, {"same": SAME | {"weights": {"colour": 1}}}, "damaged"),
        (RELEASED, {"sha256": {}}, "upgrade fastsim"),
        (RELEASED, {"blend": None}, "damaged"),
        (RELEASED, {"blend": {"levels": [1], "weight": 0, "veto": 0}}, "damaged"),
        (RELEASED, {"blend": {"levels": [1] * 5, "weight": "nan", "veto": 0}}, "damaged"),
    ],
)
def test_a_bad_entry_in_the_model_file_is_an_error(tmp_path, path, change, message):
    container = read_container(path, "model")
    container.meta["encoder"].update(change)
    write_container(tmp_path / "bad.fsm", container)
    with pytest.raises(fastsim.ModelFileError, match=f"bad.fsm: .*{message}"):
        fastsim.load(tmp_path / "bad.fsm")
