"""The algorithm of `_large/` on the disk engine, with tasks so small that a few rows need many."""

import random

import numpy as np
import pyarrow as pa
import pytest

import fastsim
from fastsim._large import dedupe, records
from fastsim._large.disk import DiskEngine
from tests.search.corpus import sentences

TASK_BYTES = 300_000


@pytest.fixture
def run(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(dedupe, "RUN_ROWS", 256)

    def verdicts(*columns, keys=None, batch=500, **options):
        job = records.Job(fastsim.load, len(columns), TASK_BYTES, keys is not None, **options)
        cells = dict(zip(job.names(), columns, strict=True)) | ({"key": keys} if keys else {})
        table = pa.table({"row": np.arange(len(columns[0])), **cells})
        table = records.shaped(job.schema(dedupe.INPUT), table)
        engine = DiskEngine(tmp_path_factory.mktemp("work"), 100_000)
        found = dedupe.find_duplicates(
            engine, job, lambda: (table[at : at + batch] for at in range(0, len(table), batch))
        )
        result = pa.concat_tables([job.schema(dedupe.VERDICT).empty_table(), *engine.read(found)])
        assert result["row"].to_pylist() == list(range(len(table)))
        return result

    return verdicts


@pytest.fixture
def task_sizes(monkeypatch):
    sizes, group_bucket = [], dedupe.group_bucket

    def measured(job, framed_from, table):
        sizes.append(int(records.weights(job, table).sum()))
        return group_bucket(job, framed_from, table)

    monkeypatch.setattr(dedupe, "group_bucket", measured)
    return sizes


def groups_of(verdicts):
    kept = verdicts["kept_row"].to_numpy()
    return np.where(kept < 0, np.arange(len(kept)), kept)


@pytest.mark.parametrize("threshold", [None, 4])
def test_it_finds_the_drops_of_the_exact_method_and_no_chain(run, threshold, task_sizes):
    texts = sentences(1200)
    found = run(texts, threshold=threshold)
    groups, every = groups_of(found), np.arange(len(texts))
    exact = fastsim.duplicate_groups(texts, threshold=threshold, method="exact")
    assert len(task_sizes) > 10 and max(task_sizes) <= TASK_BYTES
    assert (groups != every)[exact != every].mean() >= 0.97
    assert (groups <= every).all() and (groups[groups] == groups).all()

    dropped = np.flatnonzero(groups != every)
    pairs = [texts[row] for row in groups[dropped]], [texts[row] for row in dropped]
    scores = fastsim.score(*pairs)
    assert (scores >= threshold if threshold else fastsim.same(*pairs) >= 0.5).all()
    assert np.array_equal(found["score"].to_numpy()[dropped], scores)
    kept_texts = found["kept_text0"].take(dropped).to_pylist()
    assert [kept or own for kept, own in zip(kept_texts, pairs[1], strict=True)] == pairs[0]


def test_partitions_and_threads_change_nothing(run):
    texts = sentences(600)
    first, second = run(texts, batch=700), run(texts, batch=97, workers=3)
    assert first.drop_columns("score") == second.drop_columns("score")


def test_rows_that_fit_one_task_get_the_groups_of_memory(run, texts):
    assert groups_of(run(texts[:300])).tolist() == fastsim.duplicate_groups(texts[:300]).tolist()


@pytest.mark.parametrize("few", [[], [None], ["", " ", "", None], ["one", "one"]])
def test_nothing_to_compare(run, few):
    groups = groups_of(run(pa.array(few, pa.string())))
    assert groups.tolist() == fastsim.duplicate_groups(few).tolist()


def test_every_column_must_match_and_keys_must_be_equal(run):
    texts, rng = sentences(600), random.Random(0)
    notes = rng.choices(["Paid.", "paid", "Sent back.", None], k=len(texts))
    keys = rng.choices(["en", "EN", *map(str, range(20))], [20, 10, *[1] * 20], k=len(texts))
    groups = groups_of(run(texts, notes, keys=keys))
    expected = np.arange(len(texts))
    for key in set(keys):
        rows = np.flatnonzero(np.equal(keys, key))
        expected[rows] = rows[fastsim.duplicate_groups([(texts[r], notes[r]) for r in rows])]
    assert [keys[group] for group in groups] == keys
    assert (expected != np.arange(len(texts))).sum() > 10 and (groups == expected).mean() > 0.99


def test_skew_makes_no_task_too_large(run, task_sizes):
    lines = [f"Job {n} failed after {n * 7 % 1000} ms." for n in range(600)]
    crowd = [f"Out{' ' * a}of{' ' * b}office" for a in range(1, 26) for b in range(1, 21)]
    texts = [*lines, *(line.lower() for line in lines[::40]), *crowd, *["Thanks."] * 5000]
    groups = groups_of(run(texts))
    assert max(task_sizes) <= TASK_BYTES and sum(task_sizes) < 4 * 1100 * 900
    assert groups.tolist() == [*range(600), *range(0, 600, 40), *[615] * 500, *[1115] * 5000]


def test_rows_of_one_wording_or_numbers_meet_whatever_their_buckets(run, monkeypatch):
    def by_their_position(self, job, table):
        return np.arange(len(table)), records.ints(table, "row") % 2, records.ints(table, "kind")

    monkeypatch.setattr(dedupe.Buckets, "tasks_of", by_their_position)
    pairs = [
        "Open the note book.",
        "Open the notebook.",
        "Order 4711 was sent.",
        "The order 4711 was sent.",
    ]
    texts = [*pairs, "Order 4711 was lost.", *sentences(600)]
    assert groups_of(run(texts))[:5].tolist() == [0, 0, 2, 2, 4]


def test_a_shared_prompt_hides_no_difference_and_no_duplicate(run):
    prompt = "Read the message below with care, and reply to it in a polite and concise way. " * 2
    texts = [prompt + text for text in sentences(400) if text]
    groups, expected = groups_of(run(texts)), fastsim.duplicate_groups(texts)
    assert len(set(expected)) < 380 and (groups == expected).mean() > 0.99


def test_a_template_that_keys_part_hides_no_difference(run):
    rng, others = random.Random(0), [text for text in sentences(1500) if text]
    endings = ["Cancel my order.", "It is damaged.", "Send an invoice.", "I moved to Leeds."]
    words = " ".join(others).split()
    bodies = [". ".join(" ".join(rng.sample(words, 12)) for _ in range(15)) for _ in range(8)]
    letters = [f"{body}. {ending}" for body in bodies for ending in endings]
    keys = [str(at // 2) for at in range(32 + len(others))]
    assert fastsim.duplicate_groups(letters, threshold=4).tolist() == [*range(32)]
    assert groups_of(run([*letters, *others], keys=keys, threshold=4))[:32].tolist() == [*range(32)]


def test_near_copies_of_long_texts_make_no_task_too_large(run, monkeypatch):
    sizes, shuffle = {}, DiskEngine.shuffle

    def measured(self, name, inputs, parts, step, schema):
        def task(table):
            sizes[name] = max(sizes.get(name, 0), table.nbytes)
            return step(table)

        return shuffle(self, name, inputs, parts, task, schema)

    monkeypatch.setattr(DiskEngine, "shuffle", measured)
    words = " ".join(filter(None, sentences(60))).split()[:300]
    texts = [" ".join([*words[:at], "", *words[at:]]) for at in range(1, 251)]
    found = run([*texts, "Thanks.", texts[7], "Thanks.", None, None])
    assert groups_of(found).tolist() == [*[0] * 250, 250, 0, 250, 253, 254]
    assert found["kept_text0"][251].as_py() == texts[0]
    assert "copies in runs" in sizes and max(sizes.values()) <= TASK_BYTES


def test_a_refused_text_is_named_by_its_row(run):
    texts = ["one", "one", "x" * 1_000_001, "x" * 1_000_001]
    with pytest.raises(fastsim.TextError, match="position 2"):
        run(texts)


def test_more_rows_than_a_sample_can_part_are_refused():
    with pytest.raises(MemoryError, match="give the job more memory"):
        dedupe.Buckets(records.Job(fastsim.load, 1, TASK_BYTES), 10**12)
