import json
from pathlib import Path

import numpy as np
import pytest

from fastsim.cli.review_page import open_page
from fastsim.cli.review_page._excerpts import GAP, LONGEST, excerpts
from tests.browser import chromium, console_errors, texts_of, wait_until

FERRY = "A ferry carries 40 cars on each trip across the bay. How many trips do 200 cars need?"
HOSTILE = '</script><img src=x onerror="document.title=1"> &amp; <!-- <script> $style \u2028 ${x}'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def show(browser, path):
    browser.get(Path(path).absolute().as_uri())
    assert console_errors(browser) == []


def write_page(path, kept_rows, kept_texts, texts, scores):
    rows = np.arange(len(texts)) + 1_000_001
    columns = {"row": rows, "kept_row": np.array(kept_rows), "text": texts, "kept_text": kept_texts}
    with open_page(str(path), "Rows dropped", None) as page:
        page.write(None, columns | {"score": np.float32(scores)})


def filter_by(browser, words, count):
    box = browser.find_element("id", "filter")
    box.clear()
    box.send_keys(words)
    wait_until(browser, lambda: texts_of(browser, "#count")[0].startswith(count))


def test_users_text_stays_text(run, browser):
    name = "<b>rows.jsonl"
    rows = [HOSTILE, "The bus is late.", HOSTILE]
    Path(name).write_text("".join(json.dumps({"text": text}) + "\n" for text in rows))
    assert run("dedupe", name, "--dropped", "review.html").status == 0
    show(browser, "review.html")
    assert texts_of(browser, ".text") == [HOSTILE, HOSTILE]
    assert texts_of(browser, ".place") == ["kept row 1", "dropped row 3"]
    assert browser.title == f"Rows dropped from {name}"
    assert texts_of(browser, "img, b, mark") == []


def test_a_leak_shows_its_kind_its_file_and_what_differs(run, browser):
    Path("test.txt").write_text(f"{FERRY}\n")
    Path("train.txt").write_text(f"The bus is late.\n{FERRY.replace('40', '25')}\n")
    run("dedupe", "train.txt", "--against", "test.txt", "--leaks", "--dropped", "review.html")
    show(browser, "review.html")
    assert texts_of(browser, ".place") == ["row 1 of test.txt", "dropped row 2"]
    assert texts_of(browser, ".dropped .score") == ["1.00 renumbered"]
    assert texts_of(browser, "mark") == ["40", "25"]


def test_a_run_with_no_drops_says_so(run, browser):
    Path("rows.txt").write_text("The bus is late.\nCats sleep a lot.\n")
    run("dedupe", "rows.txt", "--dropped", "review.html")
    show(browser, "review.html")
    assert texts_of(browser, "#count") == ["No row was dropped."]


def test_drops_stand_under_their_kept_row_with_the_least_sure_first(tmp_path, browser):
    kept = ["Shut the door", "Feed the cat", "Shut the door"]
    dropped = ["Shut the door now", "Feed my cat", "Please close the door"]
    write_page(tmp_path / "page.html", [1, 2, 1], kept, dropped, [0.9, 0.8, 0.7])
    show(browser, tmp_path / "page.html")
    assert texts_of(browser, ".text") == [kept[0], dropped[2], dropped[0], kept[1], dropped[1]]
    assert texts_of(browser, "mark") == ["Shut", "Please close", "now", "the", "my"]
    filter_by(browser, "CAT feed", "1 of 3")
    assert texts_of(browser, ".text") == [kept[1], dropped[1]]


def test_a_hundred_thousand_drops_are_drawn_a_few_at_a_time(tmp_path, browser):
    kept_rows = np.maximum(np.arange(100_000), 50_000)
    kept = [f"Order n{row} has left the depot" for row in kept_rows]
    dropped = [text.replace("has left", "left") for text in kept]
    write_page(tmp_path / "page.html", kept_rows, kept, dropped, np.linspace(0.5, 1, 100_000))
    show(browser, tmp_path / "page.html")
    assert texts_of(browser, "#count")[0].startswith("100,000 dropped rows, in 50,000 groups")
    assert len(texts_of(browser, ".dropped")) == 5 + 49
    browser.find_element("css selector", "section button").click()
    browser.find_element("id", "more").click()
    assert len(texts_of(browser, ".dropped")) == 105 + 99
    filter_by(browser, "n99999", "1 of 100,000")
    assert texts_of(browser, ".dropped .text") == [dropped[-1]]


def test_long_texts_are_cut_down_to_what_differs():
    filler = [f"Step {at} of the guide is to wait a while. " for at in range(300)]
    kept, dropped = ("".join([*filler[:200], f"Give {dose}. ", *filler[200:]]) for dose in "AB")
    assert excerpts(dropped, kept) == tuple(f"{filler[0]}{GAP}Give {x}. {GAP}" for x in "BA")
    reworded = "On each trip over the bay a ferry carries 40 cars. "
    shown, item = excerpts("".join([*filler[:200], reworded, *filler[200:]]), FERRY)
    assert item == FERRY and reworded in shown and len(shown) == LONGEST + 2 * len(GAP)
