import json
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

import fastsim
from tests.long_texts import town

REFERENCES = ["The café opens at nine.", "She turned the offer down.", "It rained all day long."]
OTHERS = ["At nine the café opens.", "She said no.", "All day it rained."]
OLD = ["The café opens at ten.", 'She said "no" to the offer.', "It rained, all day."]
NEW = ["The café opens at nine.", "", "It was dry."]


def write(**files):
    for name, lines in files.items():
        Path(f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")


@pytest.fixture
def compare(run):
    write(old=OLD, new=NEW, ref=REFERENCES, other=OTHERS)

    def report(arguments):
        result = run("compare", *arguments.split(), "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return report


def values(report):
    return [{k: v["value"] for k, v in s["metrics"].items()} for s in report["systems"]]


def test_figures_equal_the_reference_tools_and_a_blank_counts_as_zero(compare):
    metrics = "bleu,chrf,chrF++,TER,rouge-1,score,coverage"
    report = compare(f"old.txt new.txt -r ref.txt -r other.txt --metrics {metrics}")
    streams, rows = [REFERENCES, OTHERS], list(map(list, zip(REFERENCES, OTHERS, strict=True)))
    rouges = map(RougeScorer(["rouge1"]).score_multi, rows, NEW)
    assert values(report)[1] == pytest.approx(
        {
            "bleu": sacrebleu.corpus_bleu(NEW, streams).score / 100,
            "chrf": sacrebleu.corpus_chrf(NEW, streams).score / 100,
            "chrf++": sacrebleu.corpus_chrf(NEW, streams, word_order=2).score / 100,
            "ter": sacrebleu.corpus_ter(NEW, streams).score / 100,
            "rouge1": np.mean([found["rouge1"].fmeasure for found in rouges]),
            "score": np.nansum(fastsim.score(NEW, rows)) / 3,
            "coverage": np.nansum(fastsim.coverage(rows, NEW)) / 3,
        }
    )
    assert [system["blank"] for system in report["systems"]] == [0, 1]
    signatures = report["signatures"]
    assert signatures["bleu"].startswith("nrefs:2|bs:1000|seed:0|case:mixed|eff:no|tok:13a")
    assert signatures["score"].endswith(fastsim.load().signature)
    assert "model:coverage of default" in signatures["coverage"]


def test_columns_give_the_figures_of_files(compare):
    expected = values(compare("old.txt new.txt -r ref.txt -r other.txt"))
    table = pd.DataFrame({"old": OLD, "new": NEW, "a": REFERENCES, "b": OTHERS})
    table.to_csv("all.csv", sep=";", index=False, encoding="utf-8-sig")
    table.assign(both=table[["a", "b"]].values.tolist()).to_parquet("all.parquet")
    for name in ("old", "new"):
        table[["a", "b"]].assign(output=table[name]).to_json(
            f"{name}.jsonl", orient="records", lines=True
        )
    for arguments in (
        "all.csv --system old --system new -r a -r b",
        "all.parquet --system old --system new -r both",
        "old.jsonl new.jsonl --system output -r a -r b",
        "old.txt new.txt -r all.parquet --reference-column both",
    ):
        assert values(compare(arguments)) == expected, arguments


def test_a_row_may_have_a_list_of_references_or_just_one(compare):
    both = [list(pair) for pair in zip(REFERENCES, OTHERS, strict=True)]
    for name, first in (("lists", REFERENCES[:1]), ("mixed", REFERENCES[0])):
        table = pd.DataFrame({"new": NEW, "ref": [first, *both[1:]]})
        table.to_json(f"{name}.jsonl", orient="records", lines=True)
    expected = values(compare("lists.jsonl --system new -r ref"))
    assert values(compare("mixed.jsonl --system new -r ref")) == expected


def test_files_as_windows_saves_them(compare):
    expected = values(compare("new.txt -r ref.txt"))
    Path("new.txt").write_bytes("\r\n".join([*NEW, "", ""]).encode("utf-16"))
    Path("ref.txt").write_bytes("\r\n".join(REFERENCES).encode("utf-8-sig"))
    assert values(compare("new.txt -r ref.txt")) == expected


def test_the_paired_bootstrap_finds_a_small_steady_gain_and_none_between_equals(compare):
    references = town(60)
    old = [" ".join(text.split()[: 3 + at % 9]) for at, text in enumerate(references)]
    new = [text + " back." * (at % 4 == 0) for at, text in enumerate(old)]
    write(old=old, new=new, same=old, ref=references)
    arguments = "old.txt new.txt same.txt -r ref.txt --metrics chrf"
    first, better, same = (s["metrics"]["chrf"] for s in compare(arguments)["systems"])
    assert first["interval"][0] < first["value"] < better["value"] < first["interval"][1]
    assert better["difference_interval"][0] > 0 and better["p"] < 0.01
    assert (same["difference"], same["p"]) == (0, 1)
    assert compare(arguments) == compare(arguments)
    assert compare(f"{arguments} --seed 1")["systems"] != compare(arguments)["systems"]
    assert "p" not in compare(f"{arguments} --bootstrap 0")["systems"][1]["metrics"]["chrf"]


def test_the_table_lists_the_rows_that_differ_most(compare, run):
    write(new=[OLD[0], OLD[1] + "!", "\x1b[31mSnow."])
    flags = "--metrics", "chrf", "--differences", "1"
    out = run("compare", "old.txt", "new.txt", "-r", "ref.txt", *flags).out
    chrf = sacrebleu.corpus_chrf(OLD, [REFERENCES]).score / 100
    assert out.splitlines()[1].split()[:3] == ["chrf", "old.txt", f"{chrf:.4f}"]
    assert "new.txt, line 3" in out and "line 2" not in out
    assert "Snow." in out and "\x1b" not in out


def test_a_row_with_no_reference_or_past_a_limit_is_left_out_for_all(compare, run):
    arguments = "old.txt new.txt -r ref.txt --metrics score,bleu"
    expected = values(compare(arguments))
    write(old=["a", "b", *OLD], new=["c", "x" * 70_000, *NEW], ref=["", "d", *REFERENCES])
    assert "new.txt, line 2: for bleu" in run("compare", *arguments.split()).error
    report = compare(f"{arguments} --on-error nan")
    assert report["rows"] == 3 and values(report) == expected


def test_decomposed_accents_on_one_side_are_pointed_out(compare, run):
    assert "NFC" not in run("compare", "new.txt", "-r", "ref.txt").err
    write(new=[unicodedata.normalize("NFD", text) for text in NEW])
    assert "is in only new.txt" in run("compare", "new.txt", "-r", "ref.txt").err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("old.txt short.txt -r ref.txt", 1, "old.txt has 3, short.txt has 2"),
        ("old.txt -r gone.txt", 2, "gone.txt: no such file"),
        ("old.txt -r blank.txt", 1, "no row is left"),
        ("old.txt -r ref.txt --metrics blue", 2, "expected some of"),
        ("old.txt -r ref.txt --metrics bleu --model fast", 2, "neither is chosen"),
        ("old.txt -r ref.txt -o ref.txt", 1, "would replace a file in use"),
        ("a.csv b.csv --system output -r answer", 1, "same rows in the same order"),
    ],
)
def test_bad_input_is_named(compare, run, arguments, status, message):
    write(short=OLD[:2], blank=[""] * 3)
    table = pd.DataFrame({"output": OLD, "answer": REFERENCES})
    table.to_csv("a.csv")
    table[::-1].to_csv("b.csv")
    result = run("compare", *arguments.split())
    assert result.status == status and message in result.err
    assert Path("ref.txt").read_text("utf-8").splitlines() == REFERENCES
