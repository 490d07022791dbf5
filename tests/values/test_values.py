"""The reader of typed values: what it reads, what is equal, and how the rest differ."""

from itertools import combinations

import pytest

from fastsim._native._core import read_values

# Each line is one meaning, and no two lines share one.
MEANINGS = """
10k | 10,000 | ten thousand | 10K | 1e4 | 10^4 | 10'000 | 1 × 10⁴ | １００００ | 10 000
1.5M | 1.5 million | 1,500,000 | one and a half million | one million five hundred thousand
1/2 | 0.5 | one half | ½ | .5 | 0.50 | 2/4
1 1/2 | 1½ | 1.5 | one and a half | one point five | 1 and 1/2 | 1-1/2
-5 | −5 | minus five | -5.0
5 | +5 | five | 5.00
0.0015 | 1.5e-3 | 1.5E-03 | 1.5 x 10^-3
24 | two dozen | twenty-four | twenty four
1st | first
21st | twenty-first
1 kg | 1000 g | one kilogram | 1kg | 1,000 grams | a kilogram | 1 KG | 1-kilo
2.50 kg | 2.5 kg | two and a half kilos | 2,5 kg | 2,50kg
50 mg | 50mg | 0.05 g | fifty milligrams
50 mcg | 50 ug | 50 µg | 50μg | 0.05 mg
50 ml | 50 mL | 50cc | 5 cl | 50 cm³ | 50 cubic centimetres
50 mg/kg | 50 milligrams per kilogram
50 mg/day | 50 mg a day | 50 mg daily | 50 mg per day
350 mg per week
90 minutes | 1.5 hours | an hour and a half | 1h30m | 1 hour and 30 minutes | 1½ hrs | 90 min
half an hour | 30 minutes | 1/2 hour | 30-minute
5 miles | 5-mile | 5 mi | 8,800 yards
5'10" | 5 ft 10 in | 70 inches | 5′10″ | 5 feet 10 inches | 70" | 5'10
6 lb 4 oz | 100 ounces | 6.25 lbs
20 m² | 20 m2 | 20 sq. m | 20 square metres
36 km/h | 10 m/s | 36 kph | 36 kilometres an hour
16GB | 16 gb | 16 gigabytes | 16,000 MB
16 Gb | 16 gigabits | 2 GB
16 GiB
100 Mbps | 100 Mb/s | 100 mbps | 12.5 MB/s | 100 megabits per second
5 MW | 5000 kW
5 mW | 5 milliwatts
20 C | 20°C | 68 °F | 20 degrees Celsius | 293.15 K | 20℃
-20 °C | minus twenty degrees celsius
50% | 50 percent | fifty per cent | 50 %
$40 | 40 dollars | USD 40 | US$40 | 40 USD | $40.00 | forty dollars | 40$ | $40 USD | USD40
£40 | GBP 40 | 40 pounds sterling
C$40 | $40 CAD | 40 Canadian dollars
-$40 | $-40 | $(40) | ($40)
€1,234.50 | €1.234,50 | 1 234,50 € | 1234,5 euros
$3.10 | $3.1 | 3 dollars and 10 cents | 310 cents
$3bn | $3 billion | 3 billion dollars | $3B | $3,000m | $3 billion dollars
15:00 | 3 pm | 3pm | 3 p.m. | 3:00 PM | 15:00:00 | three pm | 3 o'clock in the afternoon
3 am | 03:00 | 3.00am | 3 o'clock at night
123456789012 bytes
123456789013 bytes
RS232 | RS-232
Rs. 232 | Rs232 | ₹232 | 232 rupees
2/3 | two thirds | two-thirds
12:00 | noon | 12 pm | 12 noon
00:00 | midnight | 12 am
3:30 | half past three
2025-06-01 | 1 June 2025 | June 1st, 2025 | 1st of June, 2025 | 01-Jun-25 | Jun. 1 2025 | 2025/6/1
13/06/2025 | 6/13/2025 | 13.06.2025 | 13 june 2025 | 13/06/25
04/09/2025 | 4/9/2025
09/04/2025
04.09.2025
4 September 2025
April 9, 2025
June 2025 | 2025-06 | 06/2025
June 1 | first of June | 1 Jun | June the first
2025-06-01T15:00:00 | 2025-06-01 15:00 | 1 June 2025 at 3 pm | 3 pm on 1 June 2025
2025-06-30T23:00:00Z | 2025-07-01T01:00:00+02:00 | June 30, 2025, 7 pm EDT | 2025-06-30 23:00 UTC
1990s | 1990's
3.1 | v3.1 | version 3.1 | 3.1.0
3.10 | v3.10
v2.0.1 | 2.0.1 | version 2.0.1
2.0.1-rc1 | 2.0.1rc1
KDL-40V4100 | kdl40v4100 | KDL_40V4100
covid-19 | COVID19
MB123LL/A | MB123LLA
1920x1080 | 1920 x 1080 | 1920×1080
(555) 123-4567 | 555.123.4567 | 555 123 4567 | 5551234567 | 555-123-4567
+44 20 7946 0958 | +44 (0) 20 7946 0958 | +442079460958
4111 1111 1111 1111 | 4111-1111-1111-1111 | 4111111111111111
4111 1111 1111 1112
007
7
192.168.0.1
192.168.0.10
jo@example.com | Jo@Example.com
https://www.example.com/a | example.com/a | http://EXAMPLE.com/a/
example.com/A
report.pdf
C# | c# | C sharp
C++
F#
.NET
A+
A-
O- | O negative
<
>
<= | ≤
>= | ≥
!= | ≠ | <>
==
:) | :-) | 🙂
:( | :-(
"""


def one_value(spelling, **options):
    values = read_values(spelling, **options)
    assert len(values) == 1, spelling
    return values[0]


def test_spellings_are_equal_exactly_when_they_mean_the_same():
    meanings = []
    for line in MEANINGS.strip().splitlines():
        first, *others = (one_value(spelling) for spelling in line.split(" | "))
        for other in others:
            assert (other.identity, other.like) == (first.identity, first.like), other.spelling
        meanings.append(first)
    for a, b in combinations(meanings, 2):
        assert a.relation(b) == b.relation(a) != "same", (a.spelling, b.spelling)


RELATIONS = {
    "close": """5 miles | 8 km; 21 C | 70 F; 100 miles | 160 km; 2.5 million | 2,480,000; 50% | 0.5;
        3.14 | 3.14159; 1/3 | 0.333; 40 pounds | £40; 5m | 5 million; 365 days | 1 year;
        20250601 | 1 June 2025; MX-500-200 | MX500200""",
    "less_exact": """June 2025 | 1 June 2025; 2025 | June 2025; 50 | 50 mg; 50 mg | 50 mg daily;
        KDL40V4100 | KDL-40V4100BK; SX10B | SX10BK; KDL-40V4100 | 40V4100; 3.1 | v3.1.4; 3 | 3rd;
        3:30 | 3:30 pm; 3 pm | 3 pm EST; 1990s | 1994; 20 degrees | 20 C; 04/09 | 04/09/2025;
        +1 555 123 4567 | 555 123 4567; 020 7946 0958 | +44 20 7946 0958""",
    "other_amount": """50 mg | 51 mg; 1 hour | 45 minutes; 1 mile | 2 km; 3.1 | 3.12; 5 | -5;
        1st | 2nd; 1000 mg | 1.01 g; $1000 | $1001; 20 C | 21 C; 2024 | 2025; 1000 km | 1001 km""",
    "other_unit": """50 mg | 50 mcg; 50 mg | 50 ml; $40 | £40; 5 MB | 5 Mb; 1 GB | 1 GiB;
        5 mW | 5 MW; 20 C | 20 F; 50 mg | 50 mg/kg; $10 a month | $10 a year; 5 miles | 5 mph;
        5% | 5 percentage points""",
    "other_date": """04/09/2025 | 09/04/2025; 04/09/2025 | 9 April 2025; 3 am | 3 pm;
        1 June 2025 | 2 June 2025; June 2025 | 1 July 2025; 3 pm EST | 3 pm PST; 1990s | 1980s;
        10:00:01.120 | 10:00:01.121; 2024 | June 2025""",
    "other_code": """v3.1 | v3.10; 3.1 | 3.10; v2.0 | v2.1; 3.1.0 | 3.1.4; A12 | A123; A12 | B12;
        SX10B | SX10W; A1-23 | A12-3; C# | C++; < | <=; :) | :(; 7 | 007; 555-1234 | 555-1235""",
    "unrelated": "50 mg | June 2025; C# | 3 pm; < | 5",
}


@pytest.mark.parametrize("relation", RELATIONS)
def test_relations(relation):
    for pair in RELATIONS[relation].split(";"):
        a, b = (one_value(spelling.strip()) for spelling in pair.split(" | "))
        assert a.relation(b) == b.relation(a) == relation, pair


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("You may march in a well-known band.No one minds, e.g. the one who won", []),
        ("Wait a second. It is a bit odd, twice a week", []),
        ("<b>Bold</b> ===== and/or the U.S. X-ray of John F. Kennedy", []),
        ("All 5 may go, but 5 in 10 won't", ["5", "5", "10"]),
        ('We saw "Apollo 13" on a 27" screen.', ["13", '27"']),
        ("3 t-shirts and a $5 bill", ["3", "$5"]),
        ("A 10-year-old in a 3-bedroom flat in the mid-1990s", ["10-year", "3", "1990s"]),
        (
            "See example.com/a. Then v2.0.1, covid-19-related.",
            ["example.com/a", "v2.0.1", "covid-19"],
        ),
        ("From 1990-1995 they won 3-1", ["1990", "1995", "3", "1"]),
        ("A third man left in the first half", ["third", "first"]),
        ("Vitamin D, written in C.", ["D", "C"]),
        ("Take 2 500 mg tablets", ["2", "500 mg"]),
        ("Protein $25 500 g", ["$25", "500 g"]),
        ("Rent;-250.00;EUR", ["-250.00"]),
        ("Both 5- and 10-year plans (tea + cake)!", ["5", "10-year"]),
        ("The fee ($20) is (3) below", ["$20", "3"]),
        ("Give IV fluids, and open it in vi", []),
    ],
)
def test_prose_is_left_alone(text, spellings):
    assert [value.spelling for value in read_values(text)] == spellings


@pytest.mark.parametrize(
    ("text", "spelled_out"),
    [
        ("5-10 mg", "5 mg to 10 mg"),
        ("5mg-10mg", "between 5 and 10 mg"),
        ("$5-10", "$5 to $10"),
        ("2 to 3 million", "2,000,000 or 3,000,000"),
        ("3-5 pm", "15:00-17:00"),
        ("9-5pm", "9am-5pm"),
        ("it costs 40 pounds", "£40"),
        ("it weighs 40 pounds", "40 lb"),
        ("the mean is 2.10", "2.1"),
        ("income was (1,200), a change of (3.5%)", "-1200, -3.5%"),
        ("$(1.2) million", "-$1,200,000"),
        ("World War II, chapter IV", "2, 4"),
    ],
)
def test_values_take_their_meaning_from_what_is_near(text, spelled_out):
    identities = [value.identity for value in read_values(text)]
    assert identities == [value.identity for value in read_values(spelled_out)] != []


@pytest.mark.parametrize(
    ("spelling", "amount"),
    [
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("3,5", 3.5),
        ("3.5", 3.5),
        ("1.234", 1234),
        ("1,234", 1234),
        ("1,234 kg", 1.234),
        ("0,125", 0.125),
        ("1.234.567", 1234567),
        ("10 000", 10000),
        ("3,5 kg", 3.5),
    ],
)
def test_decimal_comma(spelling, amount):
    assert one_value(spelling, decimal_comma=True).amount == amount
