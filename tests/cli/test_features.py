from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fastsim.features import HybridFeatures, NgramFeatures


@pytest.fixture
def table(run, labelled):
    frame = pd.DataFrame(labelled[0], columns=["text1", "text2"]).assign(id=range(300))
    frame.to_csv("pairs.csv", index=False)
    return frame


@pytest.mark.parametrize(
    ("name", "read"), [("out.csv", pd.read_csv), ("out.parquet", pd.read_parquet)]
)
def test_adds_the_transformers_columns_exactly(run, table, name, read):
    assert run("features", "pairs.csv", "--stop-words", "-o", name).status == 0
    written, features = read(name), HybridFeatures(stop_words=True)
    assert list(written.columns) == [*table.columns, *features.get_feature_names_out()]
    expected = features.transform(table[["text1", "text2"]])
    assert np.array_equal(written.iloc[:, 3:].to_numpy(np.float32), expected)


def test_features_only_has_a_header_and_a_row_for_each_row(run):
    Path("pairs.tsv").write_text("a red bus\ta red van\n" * 5000 + "no partner\t\n")
    outcome = run("features", "pairs.tsv", "--features", "ngram", "--features-only")
    header, *rows = outcome.out.splitlines()
    assert header.split("\t") == list(NgramFeatures().get_feature_names_out())
    assert len(rows) == 5001 and len(set(rows[:-1])) == 1
    assert "1 NaN row" in outcome.err


def test_a_refused_text_names_its_line_or_is_set_aside(run):
    Path("pairs.tsv").write_text(f"a red bus\ta van\n{'word ' * 5000}\ta van\nan owl\ta van\n")
    command = "features", "pairs.tsv", "--features", "ngram", "-o", "out.tsv"
    assert "line 2: the left text is over the limit" in run(*command).error
    assert not Path("out.tsv").exists()
    assert run(*command, "--on-error", "skip").status == 0
    assert list(pd.read_table("out.tsv").iloc[:, 0]) == ["a red bus", "an owl"]
    assert "shift" in run(*command, "--on-error", "skip", "--features-only").error
