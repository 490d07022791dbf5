import re

import pytest

from recipes import sts_data

NAMES = sts_data.SUBSETS["2013"]
PAIRS = [('He said "stop.', "He told us to stop."), ("A cat naps.", "Rain fell.")]
UNSCORED = "Nobody scored this.\tOr this."


def as_semeval(folder, name):
    texts = ["\t".join(PAIRS[0]), UNSCORED, "\t".join(PAIRS[1])]
    lines = "".join(f"{line}\tsource one\tsource two\r\n" for line in texts)
    (folder / f"STS.input.surprise.{name}.txt").write_bytes(lines.encode())
    (folder / f"STS.gs.surprise.{name}.txt").write_bytes(b"4.5\r\n\r\n0.2\r\n")


def as_a_table(folder, name):
    rows = ["\t".join(["4.5", *PAIRS[0]]), f"\t{UNSCORED}", "\t".join(["0.2", *PAIRS[1]])]
    (folder / f"{name}.test.tsv").write_text("\n".join(rows) + "\n")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTSIM_DATA", str(tmp_path))
    (tmp_path / "sts/2013").mkdir(parents=True)
    (tmp_path / "sts/2013/00-readme.txt").write_text("About these files.\n")
    return tmp_path / "sts/2013"


@pytest.mark.parametrize("write", [as_semeval, as_a_table])
def test_reads_the_files_as_they_were_published(folder, write):
    for name in NAMES:
        write(folder, name)
    subsets = sts_data.load_year(2013)
    assert tuple(subset.name for subset in subsets) == NAMES
    assert all(s.pairs == PAIRS and s.gold.tolist() == [4.5, 0.2] for s in subsets)
    leaks = sts_data.LeakFilter([2013])
    assert leaks.allows("A dog naps.")
    assert not leaks.allows("a cat naps") and not leaks.allows("Nobody scored this.")


def test_a_missing_subset_is_named(folder):
    as_a_table(folder, NAMES[0])
    missing = re.escape(str(folder / f"{NAMES[1]}.tsv"))
    with pytest.raises(FileNotFoundError, match=f"{missing} is missing. docs/reproducing.md"):
        sts_data.load_year(2013)
