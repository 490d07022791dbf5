import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import fastsim

PAIRS = [
    (4.8, "A man slices a tomato.", "A man cuts a tomato."),
    (0.2, "The bus is late.", "She paints a fence."),
    (3.0, "Two dogs run on the beach.", "A dog runs in the park."),
    (1.0, "He sold the old bike.", "He read the old book."),
    (0.0, "The shop is open.", "The shop is open."),
]
GOLD, LEFT, RIGHT = map(list, zip(*PAIRS, strict=True))


def write(name, rows):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def figures(run, *arguments):
    result = run("evaluate", *arguments, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)["models"]


def pearson(count):
    return stats.pearsonr(fastsim.score(LEFT, RIGHT).astype(float)[:count], GOLD[:count])[0]


def test_a_folder_gives_each_subset_and_both_means(run):
    write("sets/five.tsv", PAIRS)
    write("sets/three.tsv", PAIRS[:3])
    write("sets/LICENSE.txt", [["Free to use."]])
    (model,) = figures(run, "sets")
    assert [(s["name"], s["pairs"]) for s in model["subsets"]] == [("five", 5), ("three", 3)]
    assert model["mean"]["pearson"] == pytest.approx((pearson(5) + pearson(3)) / 2)
    assert model["weighted_mean"]["pearson"] == pytest.approx((5 * pearson(5) + 3 * pearson(3)) / 8)
    table = run("evaluate", "sets").out.splitlines()
    assert table[0].split() == ["subset", "pairs", "Pearson", "Spearman"]
    assert table[1].split()[:3] == ["five", "5", f"{pearson(5):.4f}"]


def test_equal_names_keep_their_folders(run):
    write("sets/2014/news.tsv", PAIRS)
    write("sets/2015/news.tsv", PAIRS)
    assert [s["name"] for s in figures(run, "sets")[0]["subsets"]] == ["2014/news", "2015/news"]


@pytest.mark.parametrize(
    "given",
    [
        "s",
        "s/STS.input.x.txt",
        "s/STS.gs.x.txt",
        "s/STS.gs.x.txt s/STS.input.x.txt",
        "a b",
        "a --gold b",
    ],
)
def test_semeval_files_are_matched_by_line(run, given):
    texts = [("No label here.", "None at all."), (), *(pair[1:] for pair in PAIRS)]
    for name in ("s/STS.input.x.txt", "a"):
        write(name, texts)
    for name in ("s/STS.gs.x.txt", "b"):
        write(name, [(), (), *(pair[:1] for pair in PAIRS)])
    (subset,) = figures(run, *given.split())[0]["subsets"]
    assert (subset["pairs"], subset["pearson"]) == (5, pytest.approx(pearson(5)))


def test_a_skipped_row_does_not_shift_the_labels(run):
    write("STS.input.x.txt", [("ragged",), *(pair[1:] for pair in PAIRS)])
    write("STS.gs.x.txt", [(5,), *(pair[:1] for pair in PAIRS)])
    (model,) = figures(run, "STS.input.x.txt", "--on-error", "skip")
    assert model["mean"]["pearson"] == pytest.approx(pearson(5))


@pytest.mark.parametrize("labels", [4, 6])
def test_too_few_or_too_many_labels(run, labels):
    write("STS.input.x.txt", [pair[1:] for pair in PAIRS])
    write("STS.gs.x.txt", [(1,)] * labels)
    assert f"5 rows, but STS.gs.x.txt has {labels}" in run("evaluate", "STS.input.x.txt").error


def test_a_gs_file_that_was_found_is_not_overwritten(run):
    write("STS.input.x.txt", [pair[1:] for pair in PAIRS])
    write("STS.gs.x.txt", [pair[:1] for pair in PAIRS])
    assert "would replace" in run("evaluate", "STS.input.x.txt", "-o", "STS.gs.x.txt").error


def test_groups_and_rows_without_a_score(run):
    rows = [(*pair, "a") for pair in PAIRS] + [(*pair, "b") for pair in PAIRS[:3]]
    write("g.tsv", [("gold", "s1", "s2", "set"), *rows, (2, "", "x", "a"), ("", "x", "y", "b")])
    subsets = figures(run, "g.tsv", "--group", "set")[0]["subsets"]
    assert [s["pearson"] for s in subsets] == pytest.approx([pearson(5), pearson(3)])
    notes = run("evaluate", "g.tsv").err
    assert "1 NaN row" in notes and "1 of 10 rows with no gold" in notes


def test_a_refused_text_is_named_by_its_line(run):
    write("g.tsv", [*PAIRS, (1, "word " * 200_001, "x")])
    assert "g.tsv, line 6: the left text is over" in run("evaluate", "g.tsv").error


def test_constant_gold_has_no_correlation(run):
    write("g.tsv", [(3, *pair[1:]) for pair in PAIRS])
    assert figures(run, "g.tsv", "--bootstrap", "9")[0]["mean"]["pearson"] is None


def test_models_side_by_side(run):
    write("g.tsv", PAIRS * 4)
    fastsim.load().save("copy.fsm")
    first, second = figures(run, "g.tsv", "--model", "default,copy.fsm")
    low, high = first["mean"]["interval"]
    assert low < first["mean"]["pearson"] < high
    assert second["mean"]["gain_interval"] == [0, 0]
    table = run("evaluate", "g.tsv", "--model", "default", "--model", "copy.fsm").out
    assert "Gain in Pearson over default" in table and f"[{low:.3f}, {high:.3f}]" in table


def test_plot_and_worst_pairs(run):
    pytest.importorskip("matplotlib")
    write("g.tsv", PAIRS)
    out = run("evaluate", "g.tsv", "--plot", "errors.png").out
    assert Path("errors.png").read_bytes().startswith(b"\x89PNG")
    assert "default:\n  gold 0.00  predicted 5.00  g.tsv, line 5\n      The shop is open." in out
    assert ".png, .svg or .pdf" in run("evaluate", "--plot", "g.tsv").error


@pytest.mark.parametrize("words", [("1", "0"), ("Yes", "no"), ("TRUE", "FALSE")])
def test_yes_and_no_give_precision_recall_and_thresholds(run, words):
    rows = zip(words[:1] + words[1:] * 4, LEFT, RIGHT, strict=True)
    write("g.tsv", [("same", "ticket", "other"), *rows])
    (model,) = figures(run, "g.tsv", "--threshold", "0", "--threshold", "5")
    best, *_, lowest, highest = (list(row.values()) for row in model["thresholds"])
    assert model["subsets"][0]["average_precision"] == 0.5
    assert best[2:] == [2, 0.5, 1, 2 / 3]
    assert np.count_nonzero(fastsim.score(LEFT, RIGHT) >= best[1]) == 2
    assert (lowest, highest) == (["at 0", 0, 5, 0.2, 1, 1 / 3], ["at 5", 5, 1, 0, 0, 0])


def test_the_curve_is_plotted_and_a_subset_of_one_label_is_left_out(run):
    pytest.importorskip("matplotlib")
    write("sets/both.tsv", zip("10000", LEFT, RIGHT, strict=True))
    write("sets/none.tsv", zip("00", LEFT[1:3], RIGHT[1:3], strict=True))
    lines = run("evaluate", "sets", "--plot", "curve.svg").out.splitlines()
    assert [line.split()[-1] for line in lines[:5]] == [
        "precision",
        "0.5000",
        "nan",
        *["0.5000"] * 2,
    ]
    assert any(line.startswith("at 4 ") for line in lines)
    assert "average precision 0.500" in Path("curve.svg").read_text()


def test_graded_gold_has_no_thresholds(run):
    write("g.tsv", PAIRS)
    assert "thresholds" not in figures(run, "g.tsv")[0]
    assert "needs gold of yes and no" in run("evaluate", "g.tsv", "--threshold", "4").error
    assert "a score from 0 to 5" in run("evaluate", "g.tsv", "--threshold", "80").error


def test_published_files(run, data_dir):
    subsets = figures(run, data_dir / "as-published")[0]["subsets"]
    sizes = {subset["name"]: subset["pairs"] for subset in subsets}
    assert sizes == {"SICK_trial": 500, "belief": 375, "msr-para-val": 500}
    (tidy,) = figures(run, data_dir / "sts/2015/belief.tsv")[0]["subsets"]
    assert np.isclose(subsets[1]["pearson"], tidy["pearson"], atol=2e-3)


@pytest.mark.parametrize(
    "rest", [["gold.txt"], ["--gold", "gold.txt"], ["--parallel", "--gold", "gold.txt"]]
)
def test_two_files_of_texts_and_one_of_gold(run, rest):
    for name, lines in (("left.txt", LEFT), ("right.txt", RIGHT), ("gold.txt", GOLD)):
        write(name, zip(lines))
    (model,) = figures(run, "left.txt", "right.txt", *rest)
    assert model["mean"]["pearson"] == pytest.approx(pearson(5))


def test_a_file_of_labels_may_have_a_header(run):
    write("pairs.tsv", zip(LEFT, RIGHT, strict=True))
    write("gold.txt", zip(["Score", *GOLD]))
    (model,) = figures(run, "pairs.tsv", "--gold", "gold.txt")
    assert model["mean"]["pearson"] == pytest.approx(pearson(5))
    write("gold.txt", zip(["high", *GOLD[1:]]))
    assert "gold.txt, line 1" in run("evaluate", "pairs.tsv", "--gold", "gold.txt").error


@pytest.mark.parametrize("name", ["figures.xlsx", "figures.csv", "figures.json.gz"])
def test_figures_are_not_written_under_another_formats_name(run, name):
    write("gold.tsv", PAIRS)
    assert run("evaluate", "gold.tsv", "-o", name).status == 2
    assert not Path(name).exists()
