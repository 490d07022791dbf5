"""`fastsim.link` on small tables whose links are plain to see, and on made-up ones."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fastsim
from recipes.linking.tables import Case, f1, make_tables

PEOPLE = {
    "id": [1, 2, 3, 4],
    "first": ["Ann", "Bo", "Célia", "Dev"],
    "last": ["Lee", "Chandler", "Dow", "Patel"],
    "born": ["1980-03-04", "1975-12-25", "1991-07-30", "1968-01-19"],
    "phone": ["020 7946 0018", None, "020 7946 0342", "020 7946 0777"],
}
MEMBERS = {
    "id": [1, 2, 3, 4],
    "name": ["DOW, Celia", "Eve Quinn", "Bo Chandlre", "A. Lee"],
    "dob": ["30/07/1991", "14/02/2001", "25/12/1975", "04/03/1980"],
    "tel": ["+44 20 7946 0342", "+44 20 7946 0901", "", "(020) 7946-0018"],
}
LINKS = {(0, 3), (1, 2), (2, 0)}


def pairs(links):
    return set(zip(links[0].tolist(), links[1].tolist(), strict=True))


def rows_of(table):
    return list(zip(*table.values(), strict=True))


def dicts_of(table):
    return [dict(zip(table, row, strict=True)) for row in rows_of(table)]


@pytest.mark.parametrize("holder", [dict, pd.DataFrame, pl.DataFrame, pa.table, dicts_of, rows_of])
def test_any_table_will_do(holder):
    i, j, chance = links = fastsim.link(holder(PEOPLE), holder(MEMBERS))
    assert pairs(links) == LINKS
    assert (i.dtype, j.dtype, chance.dtype) == (np.int64, np.int64, np.float32)
    assert ((chance > 0.5) & (chance <= 1)).all()


def test_columns_are_paired_by_content_and_row_numbers_are_left_out():
    assert fastsim.Linker().fit(PEOPLE, MEMBERS).fields_ == [
        (("first", "last"), ("name",), "name"),
        (("born",), ("dob",), "date"),
        (("phone",), ("tel",), "phone"),
    ]


@pytest.mark.parametrize("on", [{"phone": "tel"}, [("phone", "tel")]])
def test_on_chooses_the_columns(on):
    assert pairs(fastsim.link(PEOPLE, MEMBERS, on=on)) == {(0, 3), (2, 0)}


@pytest.mark.parametrize(
    ("kind", "left", "right"),
    [
        ("code", ["AB-100", "AB-101", "XY-730"], ["ab102", "ab101"]),
        ("code", ["01234", "02134", "09876"], ["5555", "2134"]),
        ("number", ["$15.00", "$1,299.50", "$7.25"], ["80", "1299.5"]),
        ("number", ["15,5", "1.299,50", "7,25"], [80.0, 1299.5]),
        ("number", ["3 kg", "1.5 kg", "9 kg"], ["200 g", "1500 g"]),
        ("date", ["2001-02-03", "1999-11-30", "1987-05-06"], ["1 May 1950", "30 Nov 1999"]),
        ("date", ["20010203", "19991130", "19870506"], ["05/01/1950", "11/30/1999"]),
        ("date", ["36925", "36494", "31903"], ["1 May 1950", "30 Nov 1999"]),
        ("phone", ["212-555-0100", "415-555-0142"], ["+1 303 555 0177", "(415) 555 0142 x12"]),
        ("address", ["4 Elm Road", "17 North Oak Street"], ["9 Elm Rd", "17 N Oak St."]),
        ("name", ["Globex", "Straße & Söhne"], ["Initech", "STRASSE SOHNE"]),
        ("name", ["Иванов Пётр", "ООО Ромашка"], ["Анна Смирнова", "ромашка ооо"]),
        ("text", ["Lumo KX-200 lamp", "Lumo KX-300 lamp"], ["Vela 7 fan", "lamp lumo kx300"]),
    ],
)
def test_each_kind_is_compared_by_what_it_is(kind, left, right):
    linker = fastsim.Linker()
    assert pairs(linker.fit_compare(left, right).links()) == {(1, 1)}
    assert linker.fields_[0].kind == kind


@pytest.mark.parametrize(
    ("case", "least"),
    [
        (Case("people", 150, seed=7), 0.95),
        (Case("products", 150, noise=0.9, seed=7), 0.95),
        (Case("papers", 150, misplaced=0.4, seed=7), 0.95),
        (Case("places", 100, copies=(1, 4), seed=7), 0.95),
        (Case("companies", 100, copies=(3, 3), seed=7), 0.95),
        (Case("companies", 200, overlap=0.1, seed=7), 0.9),
    ],
)
def test_made_up_tables(case, least):
    tables = make_tables(case)
    assert f1(pairs(fastsim.link(tables.left, tables.right)), tables.links()) >= least


def test_columns_that_only_share_a_name_are_left_out(monkeypatch):
    monkeypatch.setattr("fastsim._linking.unrelated._SAMPLE", 40)
    tables, rng = make_tables(Case("companies", 60, columns=1, seed=7)), np.random.default_rng(0)
    for table in tables[:2]:
        table["seen"] = (np.datetime64("2015-01-01") + rng.integers(3000, size=60)).astype(str)
        table["ref"] = [f"A{number}" for number in rng.integers(10**6, size=60)]
        table["updated_by"] = rng.choice(["ann", "bo"], 60)
    linker = fastsim.Linker()
    assert f1(pairs(linker.fit_compare(*tables[:2]).links()), tables.links()) > 0.9
    assert [field.name for field in linker.fields_] == ["name"]


def test_tables_with_nothing_in_common_get_no_links():
    tables = make_tables(Case("companies", 150, overlap=0, seed=7))
    assert pairs(fastsim.link(tables.left, tables.right)) == set()


def test_one_to_one_gives_no_row_two_partners():
    tables = make_tables(Case("places", 80, copies=(2, 3), noise=0.2, seed=7))
    i, j, _ = links = fastsim.link(tables.left, tables.right, one_to_one=True)
    assert len(set(i)) == len(set(j)) == len(i) and pairs(links) <= tables.links()
    assert len({tables.left_entities[row] for row in i}) >= 0.95 * 48


def test_identical_rows_all_link_or_pair_off():
    left, right = ["Acme Tools", "Globex", "Acme Tools"], ["acme tools"] * 3
    assert pairs(fastsim.link(left, right)) == {(i, j) for i in (0, 2) for j in range(3)}
    assert pairs(fastsim.link(left, right, one_to_one=True)) == {(0, 0), (2, 1)}


def test_one_table_is_grouped():
    names = ["Acme Tools Ltd", "Globex", None, "ACME tools", "Initech", "", "Globex", "Acme Tols"]
    groups, chances = fastsim.Linker().fit_compare(names).groups()
    assert groups.tolist() == [0, 1, 2, 0, 4, 5, 1, 0]
    assert np.flatnonzero(np.isnan(chances)).tolist() == [2, 4, 5]
    assert pairs(fastsim.link(names)) == {(0, 3), (0, 7), (3, 7), (1, 6)}


@pytest.mark.parametrize(
    "tables", [([], []), (["a"], []), ([""], [None]), ([],), ({"a": [], "b": []}, PEOPLE)]
)
def test_empty_and_blank_tables_have_no_links(tables):
    assert pairs(fastsim.link(*tables)) == set()


def test_threads_do_not_change_the_result():
    tables = make_tables(Case("papers", 150, seed=7))[:2]
    for one, several in zip(*(fastsim.link(*tables, workers=n) for n in (1, 3)), strict=True):
        np.testing.assert_array_equal(one, several)


def test_working_in_pieces_does_not_change_the_result(monkeypatch):
    tables = make_tables(Case("products", 60, seed=7))[:2]
    whole = fastsim.link(*tables)
    monkeypatch.setattr("fastsim._linking.records._ROWS_AT_ONCE", 50)
    monkeypatch.setattr("fastsim._linking.comparison._ROWS_AT_ONCE", 50)
    monkeypatch.setattr("fastsim._linking.evidence._WORDS_AT_ONCE", 5000)
    np.testing.assert_allclose(fastsim.link(*tables), whole, atol=1e-4)


def test_the_fields_that_agreed_are_named():
    linkage = fastsim.Linker().fit_compare(PEOPLE, MEMBERS)
    agreed = linkage.agreed([2, 1, 3], [0, 2, 1])
    assert agreed == [["first+last", "born", "phone"], ["first+last", "born"], []]


@pytest.mark.parametrize(
    ("tables", "options", "message"),
    [
        (("a.csv", "b.csv"), {}, "expected a table, got str"),
        (({"a": ["x"], "b": []}, MEMBERS), {}, "equally long"),
        (({"a": ["x"], "b": ["y"]}, {"c": ["z"], "d": ["w"]}), {}, "no columns to compare"),
        ((PEOPLE, MEMBERS), {"on": "born"}, "right table has no column 'born'"),
        ((PEOPLE, MEMBERS), {"on": []}, "on: expected"),
        ((PEOPLE, MEMBERS), {"min_chance": 0}, "min_chance"),
        ((PEOPLE,), {"one_to_one": True}, "two tables"),
        ((["a\ud800"], ["b"]), {}, "not valid text"),
    ],
)
def test_bad_input_is_named(tables, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        fastsim.link(*tables, **options)
