"""Rows that differ only in one detail are all kept, with no threshold given."""

import pytest

import fastsim

DATES = ["3 March 2024", "4 March 2024", "3 April 2024", "3 March 2025"]
DOSES = ["5 mg", "50 mg", "0.5 mg", "5 g", "5 ml"]
CODES = ["E1042", "E1043", "AB-7731", "AB-7713", "0x80070005", "0x80070057"]
CASES = [
    ("Your appointment is on {}.", DATES),
    ("The invoice is due on {}.", ["2024-03-04", "2024-04-03", "2023-03-04"]),
    ("Take {} of warfarin daily.", DOSES),
    ("The printer shows error {}.", CODES),
]
AROUND = (
    "Thank you for writing to us, and sorry for the long wait. {} If anything is unclear, please "
    "answer this message or call the front desk, and one of us will gladly help."
)


@pytest.mark.parametrize("around", ["{}", AROUND], ids=["alone", "in a paragraph"])
@pytest.mark.parametrize(("sentence", "values"), CASES)
def test_another_date_dose_or_code_is_no_duplicate(sentence, values, around):
    rows = [around.format(sentence.format(value)) for value in values]
    groups = fastsim.duplicate_groups([*rows, rows[1].rstrip(".")])
    assert groups.tolist() == [*range(len(rows)), 1]
