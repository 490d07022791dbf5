"""Pairs that differ in a value: a quantity, price, date, time, version, code or sign."""

import calendar
import datetime
import random
import string
from collections.abc import Callable

from recipes.matcher.edits.labels import CHANGED, HARMLESS, Label
from recipes.matcher.edits.tagged import Sentence
from recipes.matcher.edits.unknown import nonsense_word

# A value, another spelling of it or one that says less, and another value.
Spellings = tuple[str, str, str]

UNITS = [
    "mg mcg g kg ml lb oz IU",
    "mm cm m km miles feet inches",
    "seconds minutes hours days weeks months years ms",
    "KB MB GB TB Mb Mbps",
    "W kW V mAh Hz GHz mph km/h °C °F %",
]
CONVERSIONS = [
    ("kg", "g", 1000),
    ("hours", "minutes", 60),
    ("km", "m", 1000),
    ("miles", "km", 1.609),
]
COUNTED = "units tablets drops boxes pieces doses items points times people pages".split()
CURRENCIES = [("${}", "{} dollars"), ("£{}", "GBP {}"), ("€{}", "{} euros"), ("¥{}", "{} yen")]
DATE_FORMATS = ["%Y-%m-%d", "%-d %B %Y", "%B %-d, %Y", "%b %-d %Y", "%Y/%m/%d"]
SIGNS = [
    "< > <= >= == != =",
    "+ * / - % ^",
    "&& || & |",
    ":) :( :D ;) :/",
    "👍 👎 😀 😢 ❤ ✅ ❌ ⚠",
    "→ ← ↑ ↓ ≥ ≤ ≠",
    "C C# C++ F# R Go Java",
]
LEADS = {
    "quantity": "of for at by about with over under",
    "money": "for at of under",
    "date": "on by until since from",
    "time": "at by until before",
    "version": "in with on version",
    "code": "for in on with id order model room error",
}
FIELDS = "status retries port user host size count id level code total limit timeout rate".split()


def number(rng: random.Random) -> Spellings:
    value = rng.choice([rng.randint(1, 12), rng.randint(1, 999), rng.randint(1, 99) * 1000])
    other = rng.choice([value + 1, value * 10, value + rng.randint(1, 50), -value, value + 0.5])
    if rng.random() < 0.2:
        return f"{value % 7 + 1}/8", f"{(value % 7 + 1) / 8}", f"{value % 7 + 1}/9"
    return str(value), f"{value:,}", rng.choice([f"{other}", f"{other:,}"])


def quantity(rng: random.Random) -> Spellings:
    value, _, other = number(rng)
    if rng.random() < 0.25:
        (unit, smaller, factor), count = rng.choice(CONVERSIONS), rng.randint(1, 30)
        same, wrong = round(count * factor), round(count * factor * rng.choice([0.1, 2, 10])) + 1
        return f"{count} {unit}", f"{same} {smaller}", f"{wrong} {smaller}"
    unit, other_unit = rng.sample(rng.choice(UNITS).split(), 2)
    if rng.random() < 0.3:  # one that the table lacks
        other_unit = rng.choice([nonsense_word(rng), rng.choice(COUNTED)])
    wrong = rng.choice([f"{other} {unit}", f"{value} {other_unit}"])
    return f"{value} {unit}", f"{value}{unit}", wrong


def money(rng: random.Random) -> Spellings:
    (sign, name), (other_sign, _) = rng.sample(CURRENCIES, 2)
    value, other = (rng.choice([n, n + 0.99, n * 100]) for n in rng.sample(range(1, 300), 2))
    wrong = rng.choice([sign.format(other), sign.format(other), other_sign.format(value)])
    return sign.format(value), name.format(value), wrong


def date(rng: random.Random) -> Spellings:
    day = datetime.date(1990, 1, 1) + datetime.timedelta(rng.randrange(15_000))
    other = day + datetime.timedelta(rng.choice([1, -1, 7, 31, 365, rng.randint(2, 300)]))
    formats = rng.sample(DATE_FORMATS, 2)
    if rng.random() < 0.3:
        formats = [
            rng.choice(["%m/%d/%Y", "%d.%m.%y", "%B %-d", "%B %Y", "%Y-%m-%dT08:15:00Z"])
        ] * 2
    elif rng.random() < 0.1:
        first, second = rng.sample(list(calendar.day_name), 2)
        return first, first, second
    return day.strftime(formats[0]), day.strftime(formats[1]), other.strftime(rng.choice(formats))


def time(rng: random.Random) -> Spellings:
    moment = datetime.datetime(2000, 1, 1, rng.randint(13, 23), rng.choice([0, 0, 15, 30, 47]))
    other = moment + datetime.timedelta(minutes=rng.choice([1, 30, 60, 720, 720]))
    formats = rng.sample(["%H:%M", "%-I:%M %p", "%-I:%M%P", "%H:%M:%S"], 2)
    return *map(moment.strftime, formats), other.strftime(rng.choice(formats))


def version(rng: random.Random) -> Spellings:
    parts = [rng.randint(1, 20) for _ in range(rng.choice([2, 3]))]
    other = [*parts[:-1], rng.choice([parts[-1] + 1, parts[-1] * 10])]
    first, second = (".".join(map(str, each)) for each in (parts, other))
    mark = rng.choice(["", "v"])
    return mark + first, "v" + first, mark + second


def code(rng: random.Random) -> Spellings:
    if rng.random() < 0.2:
        first, second = rng.sample("AABBCDEKXY", 2)
        noun = rng.choice("plan type grade option group class gate section".split())
        return f"{noun} {first}", f"{noun.title()} {first}", f"{noun} {second}"
    if rng.random() < 0.2:
        frame = rng.choice(["{}.csv", "{}@example.com", "example.org/{}", "/var/{}/log", "--{}"])
        first, second = map(frame.format, rng.sample(FIELDS, 2))
        return first, first, second
    parts = code_parts(rng)
    other = [*parts, "X"] if rng.random() < 0.15 else changed_code(parts, rng)
    mark = rng.choice(["-", ""])
    return mark.join(parts), "".join(parts).lower(), mark.join(other)


def sign(rng: random.Random) -> Spellings:
    first, second = rng.sample(rng.choice(SIGNS).split(), 2)
    return first, first, second


def code_parts(rng: random.Random) -> list[str]:
    def letters(most: int) -> str:
        return "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, most)))

    digits = str(rng.randint(1, 10 ** rng.randint(2, 5)))
    shapes = [
        [letters(3), digits],
        [letters(3), letters(2) + digits],
        [letters(3), digits + letters(2)],
    ]
    return rng.choice([*shapes, [letters(3), digits[:2] + letters(1) + digits]])


def changed_code(parts: list[str], rng: random.Random) -> list[str]:
    last, at = parts[-1], rng.randrange(len(parts[-1]))
    alphabet = string.digits if last[at].isdigit() else string.ascii_uppercase
    return [*parts[:-1], last[:at] + rng.choice(alphabet.replace(last[at], "")) + last[at + 1 :]]


KINDS: dict[str, Callable[[random.Random], Spellings]] = {
    make.__name__: make for make in (number, quantity, money, date, time, version, code, sign)
}


def value_pair(sentence: Sentence, rng: random.Random) -> tuple[str, str, Label]:
    """The sentence with a value put in, and with that value respelt, changed or moved."""
    kind = rng.choice([*KINDS, "quantity", "quantity", "code", "sign"])
    value, same, other = KINDS[kind](rng)
    frame, choice = _frame(sentence, kind, rng), rng.random()
    if choice < 0.18 and same != value:
        return frame.format(value), frame.format(same), HARMLESS
    if choice < 0.26 and kind != "sign":
        links = ["from {} to {}", "{} instead of {}", "{} > {}", "{} per {}", "{} / {}", "{} - {}"]
        link = rng.choice(links[: 3 if kind != "number" else 6] + ["{} and {}", "{} or {}"])
        label = HARMLESS if link[3:-3] in ("and", "or") else CHANGED
        sides = link.format(value, other), link.format(other, value)
        return *map(frame.format, sides), label
    if choice < 0.3 and kind != "sign":
        return frame.format(value), frame.format(""), Label("-", 3.5)
    return frame.format(value), frame.format(other), CHANGED


def _frame(sentence: Sentence, kind: str, rng: random.Random) -> str:
    """A text with a place for a value: in the sentence, in a log line, or in an expression."""
    text, choice = sentence.text.replace("{", "").replace("}", ""), rng.random()
    fields = [f"{name}={rng.randint(0, 999)}" for name in rng.sample(FIELDS, rng.randint(0, 4))]
    if choice < 0.15:
        fields.insert(rng.randint(0, len(fields)), rng.choice(["{}", "[{}]", "value={}"]))
        fields.insert(rng.randint(0, len(fields)), f"{rng.choice(['INFO', 'ERROR'])} {text}")
        return " ".join(fields)
    if kind == "sign" and choice < 0.55:
        left, right = rng.sample([*FIELDS, "x", "y", "a", "b", "n", "0", "1", "10"], 2)
        start = rng.choice(["", "if ", "return ", "while ", "select * where ", text + " "])
        return start + rng.choice([" {} ", " {} ", "{}"]).join([left, right])
    places = sentence.places("NNS?|NNP|JJ")
    if places and choice < 0.65 and "{" not in sentence.text and "}" not in sentence.text:
        place = rng.choice(places)
        word = sentence.item(place).partition("|")[0]
        return sentence.with_words({place: rng.choice(["{}", word + " {}", "{} " + word])})
    lead = rng.choice(LEADS[kind].split()) if kind in LEADS else ""
    return rng.choice([f"{text.rstrip('.?!')} {lead} {{}}{rng.choice(['', '.'])}", "{}: " + text])
