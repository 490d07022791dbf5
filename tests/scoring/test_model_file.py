import os

import numpy as np
import pytest

import fastsim
from fastsim._scoring.catalog import bundled_path
from fastsim._storage import Resource, atomic_write, read_container, write_container
from tests.format2.make_model import MODEL as FORMAT_2_MODEL


@pytest.fixture
def original():
    with open(bundled_path("default"), "rb") as file:
        return file.read()


def load_bytes(tmp_path, content):
    (tmp_path / "model.fsm").write_bytes(content)
    return fastsim.load(tmp_path / "model.fsm")


def test_any_changed_byte_is_an_error(tmp_path, original):
    for at in [*range(40), *range(40, len(original), 37)]:
        with pytest.raises(fastsim.ModelFileError, match=r"model\.fsm"):
            load_bytes(tmp_path, original[:at] + bytes([original[at] ^ 1]) + original[at + 1 :])


@pytest.mark.parametrize("size", [0, 7, 31, 32, 300, -1])
def test_a_cut_file_is_an_error(tmp_path, original, size):
    with pytest.raises(fastsim.ModelFileError, match="damaged|not a fastsim model"):
        load_bytes(tmp_path, original[:size])


def test_a_newer_format_says_so(tmp_path, original):
    with pytest.raises(fastsim.ModelFileError, match="format 2 .* newer fastsim"):
        load_bytes(tmp_path, original[:8] + b"\2" + original[9:])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.meta.update(tokenizer=9), "tokeniser version 9"),
        (lambda c: c.meta.update(groups=[["matcher", 9]]), "'matcher' version 9"),
        (lambda c: c.meta.update(calibration=[1]), "needs 'calibration', .* upgrade"),
        (lambda c: c.meta.update(groups=7), "manifest"),
        (lambda c: c.meta.update(bundled={}), "'matcher' resource is missing"),
        (lambda c: c.meta.update(written_by="0.0", bundled={"matcher": "0"}), "another 'matcher'"),
        (lambda c: c.meta["regressor"].update(kind="other"), "unknown regressor 'other'"),
        (lambda c: c.arrays.pop("regressor/column"), "'column' is missing"),
        (lambda c: c.arrays.update({"regressor/column": np.uint32([99])}), "'column'"),
        (lambda c: c.arrays.update({"regressor/column": np.zeros(3, "u4")}), "wrong size"),
    ],
)
def test_content_is_checked_even_under_a_right_checksum(tmp_path, change, message):
    container = read_container(bundled_path("default"), "model")
    change(container)
    write_container(tmp_path / "model.fsm", container)
    with pytest.raises(fastsim.ModelFileError, match=message):
        fastsim.load(tmp_path / "model.fsm")


def test_a_weight_that_is_not_finite_is_refused(tmp_path):
    container = read_container(FORMAT_2_MODEL, "model")
    container.arrays["regressor/bias"] = np.float32([np.inf])
    write_container(tmp_path / "model.fsm", container)
    with pytest.raises(fastsim.ModelFileError, match="not finite"):
        fastsim.load(tmp_path / "model.fsm")


def test_a_saved_model_carries_its_resources(tmp_path):
    fastsim.load("default").save(tmp_path / "pinned.fsm")
    manifest = read_container(tmp_path / "pinned.fsm", "model").meta
    assert "matcher" in manifest["resources"] and not manifest["bundled"]


def test_a_model_can_be_saved_over_its_own_file(tmp_path):
    fastsim.load("default").save(tmp_path / "pinned.fsm")
    model = fastsim.load(tmp_path / "pinned.fsm")
    model.save(tmp_path / "pinned.fsm")
    assert model.score("a dog", "a puppy") == fastsim.score("a dog", "a puppy")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "kept").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "kept") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (tmp_path / "kept").read_bytes() == b"old" and os.listdir(tmp_path) == ["kept"]


def test_wrong_names_and_wrong_files_are_told_apart(tmp_path):
    with pytest.raises(ValueError, match="'hybird': expected a file or one of default"):
        fastsim.load("hybird")
    with pytest.raises(FileNotFoundError, match=r"gone\.fsm"):
        fastsim.load(tmp_path / "gone.fsm")
    Resource("dense", {"empty": np.zeros((0, 3), np.int8)}).save(tmp_path / "dense.fsr")
    assert Resource.load(tmp_path / "dense.fsr").arrays["empty"].shape == (0, 3)
    with pytest.raises(fastsim.ModelFileError, match="holds 'resource'"):
        fastsim.load(tmp_path / "dense.fsr")


def test_a_number_is_no_path():
    with pytest.raises(TypeError, match="not int"):
        fastsim.load("default").save(10**6)
    with pytest.raises(TypeError, match="not int"):
        Resource.load(10**6)


def test_a_resource_can_not_change_under_a_model():
    values = np.arange(3)
    view = values.view()
    view.flags.writeable = False
    resource = Resource("mine", {"view": view, "swapped": values.astype(">i4")})
    values[0] = 9
    assert resource.arrays["view"].tolist() == [0, 1, 2]
    assert resource.arrays["swapped"].tobytes() == np.int32([0, 1, 2]).tobytes()
    with pytest.raises(TypeError):
        resource.arrays["view"] = values


@pytest.mark.parametrize("replacement", [bytes(1 << 20), b""], ids=["other bytes", "nothing"])
def test_writing_over_an_open_model_changes_no_score(tmp_path, original, replacement):
    model = load_bytes(tmp_path, original)
    container = read_container(tmp_path / "model.fsm", "model")
    arrays = {name: array.tobytes() for name, array in container.arrays.items()}
    before = model.score("A dog runs.", "A puppy is running.")
    (tmp_path / "model.fsm").write_bytes(replacement)
    assert model.score("A dog runs.", "A puppy is running.") == before
    assert {name: array.tobytes() for name, array in container.arrays.items()} == arrays


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_unfinished_file_has_the_mode_of_the_one_that_it_replaces(tmp_path, mode):
    (path := tmp_path / "rows.csv").touch()
    path.chmod(mode)
    with atomic_write(path) as file:
        assert os.stat(file.name).st_mode & 0o777 == mode
    assert path.stat().st_mode & 0o777 == mode
