from pathlib import Path

from fastsim._storage import BUNDLED


def test_every_bundled_file_is_accounted_for():
    notice = (Path(__file__).parents[1] / "NOTICE").read_text("utf-8")
    assert [path.name for path in Path(BUNDLED).iterdir() if path.name not in notice] == []
