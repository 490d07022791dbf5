"""Text that many rows share neither hides what differs, nor makes the search quadratic."""

import random

import numpy as np
import pytest

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._native import _core

NOTICE = (
    "This message and its attachments are meant only for the person named above. If it reached you "
    "by accident, tell the sender and destroy every copy. We scan outgoing mail for viruses, but "
    "accept no blame for any harm that it causes. Opinions are those of the writer alone. Our "
    "office is shut on public holidays, and calls may be recorded for training."
)
PROMPT = (
    "You are a patient assistant who answers in plain words. Think before you reply, give one "
    "example where it helps, and admit it when you do not know. Never invent a source."
)
FRAMES = {
    "footer": lambda text: f"{text} {NOTICE}",
    "both": lambda text: f"{PROMPT}\nQuestion: {text}\n{NOTICE} {NOTICE}",
    "unpunctuated": lambda text: f"{text} {NOTICE.replace('.', '').lower()}",
}
QUESTIONS = [
    "How do I reset my password?",
    "Why is the invoice higher than the quote?",
    "Which river runs through Vienna?",
    "Can cats eat chocolate?",
    "When does the swimming pool open?",
    "Who painted the ceiling of the chapel?",
]


def groups(rows, **options):
    return fastsim.duplicate_groups(rows, **options).tolist()


@pytest.mark.parametrize("frame", FRAMES)
def test_different_questions_are_kept_and_a_repeated_one_is_not(frame, method):
    rows = list(map(FRAMES[frame], [*QUESTIONS, "how do I reset my password"]))
    assert groups(rows, method=method) == [0, 1, 2, 3, 4, 5, 0]
    i, j, scores = fastsim.near_duplicates(rows, method=method)
    assert (i.tolist(), j.tolist()) == ([0], [6]) and scores == fastsim.score(rows[0], rows[6])


def test_a_frame_merges_no_more_rows_and_hardly_fewer(texts, method, small_blocks):
    rows = [text.rstrip(".!") + "." for text in texts[:200] if text and text.strip()]
    plain = np.array(groups(rows, method="exact"))
    framed = np.array(groups(list(map(FRAMES["footer"], rows)), method=method))
    assert len(set(plain)) < 0.9 * len(rows)
    assert (fastsim.score([rows[group] for group in framed], rows) >= 4).all()
    assert (framed == plain).mean() >= 0.93


def test_whole_texts_go_by_the_score_alone():
    rows = list(map(FRAMES["both"], QUESTIONS))
    threshold = float(fastsim.cdist(rows, rows).min())
    assert groups(rows, threshold=threshold, whole_texts=True) == [0] * 6
    assert groups(rows, threshold=threshold) == list(range(6))


def test_rows_with_other_frames_are_judged_by_all_that_differs(method):
    rows = [f"{start}{text} {NOTICE}" for start in ("", f"{PROMPT} ") for text in QUESTIONS]
    assert groups([NOTICE, *rows], method=method) == list(range(13))


def test_edited_copies_of_one_text_still_merge(method):
    words = NOTICE.split()
    edited = [[*words[:at], f"{words[at]},", *words[at + 1 :]] for at in (1, 9, 17, 30, 41, 50)]
    assert groups([NOTICE, *map(" ".join, edited)], method=method) == [0] * 7


@pytest.mark.parametrize("corpus", [list, fastsim.Index])
def test_a_frame_that_is_common_on_one_side_is_cut_from_both(corpus, method):
    many = list(map(FRAMES["both"], QUESTIONS))
    few = list(map(FRAMES["both"], ["Is the moon made of rock?", "can cats eat chocolate"]))
    assert fastsim.near_duplicates(few, against=corpus(many), method=method)[1].tolist() == [3]
    assert fastsim.near_duplicates(many, against=corpus(few), method=method)[0].tolist() == [3]


def test_log_lines_cost_few_scores_and_their_repeats_are_found(method, pairs_scored):
    if method == "exact":
        method = "auto"
    rng = random.Random(0)
    values = [[rng.randrange(10**5) for _ in range(3)] for _ in range(2500)]
    lines = ["ERROR job {} failed after {} ms with code {}".format(*three) for three in values]
    found = groups([*lines, *(line.lower() + "." for line in lines[::50])], method=method)
    assert found == [*range(2500), *range(0, 2500, 50)]
    assert sum(pairs_scored) < 4 * len(lines)


@pytest.mark.parametrize(
    ("text", "other", "left"),
    [
        (f"Why me? {PROMPT}", f"Why not? {PROMPT}", "Why me?"),
        (
            PROMPT.replace("one", "NO"),
            PROMPT,
            "Think before you reply, give NO example where it helps,",
        ),
        (
            PROMPT.replace("one ", ""),
            PROMPT,
            "Think before you reply, give example where it helps, and",
        ),
        (PROMPT.upper(), PROMPT, ""),
        ("今天下雨。请勿回复此邮件谢谢合作", "明天晴。请勿回复此邮件谢谢合作", "今天下雨。"),
    ],
)
def test_what_differs_keeps_some_of_its_sentence(text, other, left):
    assert _core.differing_texts(as_batch([text]), as_batch([other]), 1)[0] == left


def test_a_phrase_is_common_by_its_texts_and_not_its_repeats():
    def count(texts):
        return len(_core.common_phrases(as_batch(texts)))

    short = [f"{n} one two three four five six seven eight {n} {n} {n}" for n in range(12)]
    assert (count(short[:11]), count(short), count([NOTICE * 20])) == (0, 1, 0)
    long = list(map(FRAMES["both"], QUESTIONS))
    assert count(long[:3]) == 0 < count(long[:4])
