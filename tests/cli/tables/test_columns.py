import numpy as np
import pytest

from fastsim.cli.tables._options import FileError

LEFT = [
    f"The {thing} is on the table." for thing in ["cup", "pen", "map", "key", "hat", "jar", "bag"]
]
RIGHT = [
    f"Somebody has moved a {thing}."
    for thing in ["mug", "nib", "atlas", "lock", "cap", "pot", "sack"]
]
COLUMNS = {
    "L": LEFT,
    "R": RIGHT,
    "n": [f"Checked again on day {day}" for day in range(7)],
    "i": [str(n) for n in range(10, 17)],
    "c": [f"q-{n}" for n in range(7)],
    "g": ["4.5", "0", "3", "3", "1.25", "5", "2"],
    "t": ["Customer support"] * 7,
    "u": [f"Some Paper (https://example.org/{n})" for n in range(7)],
    "w": ["cup", "pen", "map", "key", "hat", "jar", "bag"],
}


def table(layout, header=None):
    rows = ["\t".join(cells) for cells in zip(*(COLUMNS[key] for key in layout), strict=True)]
    return "\n".join([header.replace(",", "\t")] * bool(header) + rows if header else rows) + "\n"


@pytest.mark.parametrize(
    ("layout", "header"),
    [
        ("LR", None),
        ("gLR", None),
        ("icLRt", None),
        ("LRuu", None),
        ("LR", "a,b"),
        ("LRn", "a,b,remark"),
        ("LR", "0,1"),
        ("LR", "premise,hypothesis"),
        ("LR", "old_wording,new_wording"),
        ("iLR", ",Frage,Antwort"),
        ("nLR", "notes,Sentence A,Sentence B"),
        ("LnR", "text1,comment,text2"),
        ("iccLR", "id,qid1,qid2,question1,question2"),
        ("nnLR", "source1,source2,sentence1,sentence2"),
        ("tLR", "source,query,passage"),
        ("nLR", "remark,title_left,title_right"),
    ],
)
def test_clear_columns_and_headers_are_found(read, layout, header):
    found = read("a.tsv", table(layout, header))
    assert found.texts == list(zip(LEFT, RIGHT, strict=True))
    assert found.batch.has_header == bool(header)


@pytest.mark.parametrize(
    ("layout", "header"),
    [
        ("LRn", None),
        ("LRn", "query,title,description"),
        ("wLR", "query,title,body"),
        ("iL", None),
        ("gL", None),
        ("Lt", "text,label"),
        ("iLt", "id,text1,team"),
    ],
)
def test_doubtful_columns_name_the_flag(read, layout, header):
    with pytest.raises(FileError, match="--columns"):
        read("a.tsv", table(layout, header))


@pytest.mark.parametrize("first", ["Frage,Antwort", "Old Wording,New Wording"])
def test_a_doubtful_header_names_the_flags(read, first):
    with pytest.raises(FileError, match="line 1: .*--header or --no-header"):
        read("a.tsv", table("LR", first))
    assert len(read("a.tsv", header=True).texts) == 7
    assert len(read("a.tsv", header=False).texts) == 8


def test_named_texts_may_look_like_numbers(read):
    assert read("a.csv", "id,left,right\n1,007,007\n2,NA,008\n").texts[1] == ("NA", "008")


@pytest.mark.parametrize(
    "title", ["One, two, three\n", "Report, May\n\n", "A\nlong\nlong\ntitle\n"]
)
def test_titles_over_a_small_table(read, title):
    assert read("a.csv", f"{title}text1,text2\nA b c.,D e f.\n").texts == [("A b c.", "D e f.")]


def test_pairs_of_words_have_no_header(read):
    assert len(read("a.tsv", "cat\tdog\ncar\tbus\nsea\tocean\n").texts) == 3


def test_rows_above_a_header_are_not_dropped_on_a_guess(read):
    with pytest.raises(FileError, match="line 2: .*--skip-lines 1"):
        read("a.tsv", "A first pair here.\tOr is it a title?\n" + table("LR", "text1,text2"))


@pytest.mark.parametrize("columns", [("3", "2"), ("TEXT B", "text_a")])
def test_columns_by_number_or_name(read, columns):
    found = read("a.tsv", table("nLR", "notes,Text A,Text B"), columns=columns)
    assert found.texts[0] == (RIGHT[0], LEFT[0])
    assert "text from 'Text B' and 'Text A'" in found.notes[0]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("nope", "no column 'nope'; it has 'x', 'x', 'y'"), ("4", "no column '4'"), ("x", "several")],
)
def test_a_wrong_column_is_explained(read, wanted, message):
    with pytest.raises(FileError, match=message):
        read("a.tsv", table("nLR", "x,x,y"), columns=(wanted, "y"))


@pytest.mark.parametrize(
    ("layout", "header"), [("iLRg", None), ("gLR", None), ("iLRg", "year,s1,s2,Gold Score")]
)
def test_gold_is_found(read, layout, header):
    gold = read("a.tsv", table(layout, header), needs_gold=True).batch.gold
    assert gold.tolist() == [4.5, 0, 3, 3, 1.25, 5, 2]


def test_yes_and_no_are_gold_too(read):
    content = "s1\ts2\tsame\na b\tc d\tYes\ne f\tg h\tFALSE\n"
    assert read("a.tsv", content, needs_gold=True).batch.gold.tolist() == [1, 0]


def test_two_likely_gold_columns_name_the_flag(read):
    with pytest.raises(FileError, match="--gold"):
        read("a.tsv", table("LRgg", "s1,s2,score,label"), needs_gold=True)


def test_gold_spellings(read):
    cells = ["3,5", " 4 ", "+.5", "2e0", "", "NA"]
    content = "gold\ts1\ts2\n" + "".join(f"{cell}\ta b\tc d\n" for cell in cells)
    gold = read("a.tsv", content, needs_gold=True).batch.gold
    np.testing.assert_array_equal(gold, [3.5, 4, 0.5, 2, np.nan, np.nan])
    for bad in ("high", "inf", "1e999", "1.234,5"):
        with pytest.raises(FileError, match="line 8: the gold score"):
            read("a.tsv", f"{content}{bad}\ta\tb\n", needs_gold=True)


@pytest.mark.parametrize(
    ("name", "first_line", "columns"),
    [
        ("SICK_trial.txt", 2, (1, 2)),
        ("STS.input.belief.txt", 1, (0, 1)),
        ("STS2016.input.headlines.txt", 1, (0, 1)),
        ("msr-para-val.tsv", 2, (3, 4)),
    ],
)
def test_published_files_are_read_as_they_are(read, data_dir, name, first_line, columns):
    path = data_dir / "as-published" / name
    rows = [line.decode().split("\t") for line in path.read_bytes().splitlines()]
    assert read(str(path)).texts == [tuple(r[c] for c in columns) for r in rows[first_line - 1 :]]


@pytest.mark.parametrize("header", ["word1,word2", "Name A,Name B", "product_1,product_2"])
def test_paired_names_are_a_header_over_short_texts(read, header):
    found = read("a.csv", f"{header}\ncat,dog\nAcme Inc,Acme Corp\n")
    assert found.texts == [("cat", "dog"), ("Acme Inc", "Acme Corp")]


def test_paired_letters_are_a_header_if_one_column_holds_sentences(read):
    assert read("a.csv", "a,b\nIt rains.,It is raining.\n").texts == [
        ("It rains.", "It is raining.")
    ]


def test_unknown_paired_names_are_in_doubt_unless_the_rows_are_like_them(read):
    with pytest.raises(FileError, match="--header or --no-header"):
        read("a.csv", "drug A,drug B\naspirin,ibuprofen\n")
    assert len(read("a.csv", "vitamin A,vitamin B\ntype 1,type 2\n").texts) == 2


@pytest.mark.parametrize("mark", ",;")
def test_csv_under_a_tsv_name_is_told_so(read, mark):
    with pytest.raises(FileError, match="--format csv"):
        read("a.txt", "id,text1,text2\n1,A cat naps here.,A cat sleeps.\n".replace(",", mark))
