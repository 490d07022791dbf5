import pickle
import sys

import pytest

import fastsim
from fastsim._scoring.catalog import bundled_path
from fastsim._storage import read_container, write_container
from tests.needs import library

PAIR = "The dog ran off.", "The hound fled."
#: By its path, so that no model that was loaded before is handed back.
ACCURATE = bundled_path("accurate")


@pytest.fixture
def no_hub(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("FASTSIM_ENCODER", raising=False)
    monkeypatch.setattr(library("huggingface_hub", "accurate"), "hf_hub_download", refuse)


def test_a_folder_needs_no_hub(model, folder, no_hub, monkeypatch):
    by_argument = pickle.loads(pickle.dumps(fastsim.load("accurate", encoder=folder)))
    (folder / "onnx" / "model.onnx").rename(folder / "model.onnx")
    monkeypatch.setenv("FASTSIM_ENCODER", str(folder))
    assert by_argument.score(*PAIR) == fastsim.load(ACCURATE).score(*PAIR) == model.score(*PAIR)


def test_another_encoder_or_an_empty_folder_is_refused(folder):
    with open(folder / "onnx" / "model.onnx", "ab") as file:
        file.write(b"\0")
    with pytest.raises(ValueError, match="model.onnx is damaged, or is not"):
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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sha256": {}}, "upgrade fastsim"),
        ({"blend": None}, "damaged"),
        ({"blend": {"levels": [1], "weight": 0, "veto": 0}}, "damaged"),
        ({"blend": {"levels": [1] * 5, "weight": "nan", "veto": 0}}, "damaged"),
    ],
)
def test_a_bad_entry_in_the_model_file_is_an_error(tmp_path, change, message):
    container = read_container(ACCURATE, "model")
    container.meta["encoder"].update(change)
    write_container(tmp_path / "bad.fsm", container)
    with pytest.raises(fastsim.ModelFileError, match=f"bad.fsm: .*{message}"):
        fastsim.load(tmp_path / "bad.fsm")
