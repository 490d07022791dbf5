"""Writes csrc/values/unit_tables.inc: names from CLDR (through Babel), and sizes from Pint.

    python -m recipes.unit_tables

Saved models depend on the committed table, so it is not remade when those libraries change.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import babel
import pint

from recipes.paths import ROOT

TARGET = ROOT / "csrc/values/unit_tables.inc"

# What is measured, as a common word: its base unit, and its units by their names in Pint.
# A dimension "a/b" is a rate. Where symbols differ only in case, the first is the default.
DIMENSIONS = {
    "time": (
        "s",
        "nanosecond microsecond millisecond second minute hour day week fortnight month year "
        "decade century",
    ),
    "length": (
        "m",
        "nanometer micrometer millimeter centimeter meter kilometer inch foot yard mile "
        "nautical_mile light_year",
    ),
    "acres": ("m**2", "hectare acre"),
    "liters": (
        "m**3",
        "microliter milliliter centiliter deciliter liter teaspoon tablespoon fluid_ounce cup "
        "pint quart gallon oil_barrel",
    ),
    "mass": (
        "kg",
        "picogram nanogram microgram milligram gram kilogram metric_ton "
        "ounce pound stone ton carat",
    ),
    "temperature": ("K", "degree_Celsius degree_Fahrenheit kelvin"),
    "degrees": ("degree", "degree radian"),
    "percent": ("percent", "percent permille ppm"),
    "memory": (
        "byte",
        "byte kilobyte megabyte gigabyte terabyte petabyte kibibyte mebibyte gibibyte tebibyte "
        "bit kilobit megabit gigabit terabit",
    ),
    "watts": ("W", "watt kilowatt megawatt gigawatt milliwatt horsepower"),
    "energy": (
        "J",
        "joule kilojoule megajoule kilocalorie watt_hour kilowatt_hour megawatt_hour "
        "gigawatt_hour british_thermal_unit electron_volt",
    ),
    "pressure": (
        "Pa",
        "pascal hectopascal kilopascal megapascal bar millibar atmosphere psi mmHg",
    ),
    "frequency": ("Hz", "hertz kilohertz megahertz gigahertz"),
    "volts": ("V", "volt millivolt kilovolt megavolt"),
    "current": ("A", "ampere milliampere microampere"),
    "battery": ("ampere_hour", "ampere_hour milliampere_hour"),
    "resistance": ("ohm", "ohm kiloohm megaohm milliohm"),
    "capacity": ("F", "microfarad nanofarad picofarad"),
    "force": ("N", "newton kilonewton"),
    "concentration": ("mol", "mole millimole micromole nanomole"),
    "radiation": ("Sv", "sievert millisievert"),
    "brightness": ("lumen", "lumen"),
    "pixels": ("pixel", "pixel megapixel"),
    "rotation": ("rpm", "rpm"),
    "length/time": ("m/s", "mile_per_hour kilometer_per_hour knot"),
    "length/liters": ("m/m**3", "mile/gallon"),
    "pixels/length": ("pixel/m", "pixel/inch"),
    "memory/time": (
        "byte/s",
        "bit/s kilobit/s megabit/s gigabit/s kilobyte/s megabyte/s gigabyte/s",
    ),
}
# Units that convert to no other: what they measure, and their names.
UNCONVERTED = {
    "dose": "IU, international unit, international units",
    "points": "percentage point, percentage points",
    "noise": "dB, decibel, decibels",
    "frames": "fps, frames per second",
    "torque": "Nm, newton metres, newton meters",
    "molarity": "mM, millimolar",
    "beats": "bpm, beats per minute",
}
# Spellings in common use that neither source has.
MORE_NAMES = {
    "second": "secs", "minute": "mins", "hour": "hrs", "month": "mo, mos", "millisecond": "msec",
    "microsecond": "usec", "kilometer": "kms", "micrometer": "um, micron, microns",
    "inch": "\", ' ', ′ ′", "foot": "'", "yard": "yds", "milliliter": "cc", "liter": "ltr",
    "microliter": "uL", "tablespoon": "tbs", "fluid_ounce": "floz", "microgram": "mcg, ug",
    "gram": "gm, gms, gramme, grammes", "kilogram": "kgs, kilo, kilos", "pound": "lbs",
    "metric_ton": "tonne, tonnes", "percent": "per cent, pct",
    "degree_Celsius": "C, ℃, ºC, celsius, centigrade, degrees C, deg C, degrees centigrade",
    "degree_Fahrenheit": "F, ℉, ºF, fahrenheit, degrees F, deg F", "kilobyte": "KB",
    "kilobit": "Kb, kbit", "megabit": "Mbit", "gigabit": "Gbit",
    "kilocalorie": "cal, calorie, calories", "ampere": "amp, amps", "microfarad": "uF",
    "milliampere": "milliamp, milliamps", "mmHg": "mm Hg", "lumen": "lumens",
    "kilowatt_hour": "kilowatt hours", "rpm": "revolutions per minute", "micromole": "umol",
    "kilometer_per_hour": "kmh, kph, kmph", "mile/gallon": "mpg", "pixel/inch": "dpi, ppi",
    "bit/s": "bps", "kilobit/s": "kbps", "megabit/s": "Mbps", "gigabit/s": "Gbps",
    "kilobyte/s": "KBps", "megabyte/s": "MBps", "gigabyte/s": "GBps",
}  # fmt: skip
CLDR_NAMES = {
    "degree_Celsius": "celsius", "degree_Fahrenheit": "fahrenheit", "metric_ton": "tonne",
    "oil_barrel": "barrel", "ppm": "part-per-1e6", "electron_volt": "electronvolt",
    "mmHg": "millimeter-ofhg",
}  # fmt: skip
# Names that mean something else more often than they mean the unit.
LEFT_OUT = {
    "month": "m", "minute": "m", "week": "w", "century": "c", "decade": "dec", "year": "a",
    "cup": "c cp", "pound": "#", "stone": "st stones", "ton": "tn", "carat": "CD ct", "byte": "B",
    "millibar": "mb", "degree_Fahrenheit": "°", "kilobit": "kb", "acre": "ac", "pint": "pt",
    "knot": "kn kt", "bar": "bars",
}  # fmt: skip
# After "a", these are seldom a measure: "a second", "a bit".
ORDINARY = "second foot yard cup stone bar bit knot mole degree atmosphere oil_barrel pixel ampere"

# The word for each currency. The first that has it owns the bare word: dollars are US dollars.
CURRENCIES = {
    "dollars": "USD CAD AUD NZD HKD SGD TWD", "euros": "EUR", "pounds": "GBP EGP", "yen": "JPY",
    "yuan": "CNY", "rupees": "INR PKR", "francs": "CHF", "pesos": "MXN ARS CLP", "rubles": "RUB",
    "money": "KRW BRL SEK NOK DKK PLN CZK HUF TRY ILS ZAR NGN KES AED SAR THB VND IDR MYR UAH",
}  # fmt: skip
MORE_CURRENCY_NAMES = {
    "USD": "US $, bucks", "CAD": "C $", "AUD": "AU $", "SGD": "S $", "INR": "Rs", "CNY": "RMB",
    "GBP": "quid, pounds sterling, pound sterling", "RUB": "₽, roubles", "TRY": "₺", "NGN": "₦",
    "THB": "฿, baht", "UAH": "₴", "PLN": "zł",
}  # fmt: skip
HUNDREDTHS = {"USD": "cent, cents, ¢", "GBP": "penny, pence", "EUR": "euro cent, euro cents"}


@dataclass
class Unit:
    dimension: str
    factor: float = 1.0
    offset: float = 0.0
    names: dict[str, str] = field(default_factory=dict)  # each with its flags

    def add(self, names: list[str], flags: str) -> None:
        for name in filter(None, names):
            # Split as the reader splits text, where a hyphen is as good as a space.
            pieces = " ".join(re.findall(r"\w+|[^\w\s-]", name))
            for spelling in (pieces, pieces.replace("μ", "µ"), pieces.replace("µ", "μ")):
                self.names.setdefault(spelling, flags)


def cldr_names(unit: str, lengths: tuple[str, ...]) -> list[str]:
    name = CLDR_NAMES.get(unit, unit.replace("_", "-"))
    names = []
    for locale in ("en", "en_GB"):
        for key, patterns in babel.Locale.parse(locale)._data["unit_patterns"].items():
            if key.split("-", 1)[1] == name:
                forms = [patterns.get(n, {}).get(f, "") for n in lengths for f in ("one", "other")]
                names += [form.replace("{0}", "").strip() for form in forms]
    return names


def physical_units() -> Iterator[Unit]:
    registry = pint.UnitRegistry()
    for dimension, (base, names) in DIMENSIONS.items():
        for name in names.split():
            size = "decayear" if name == "decade" else name  # Pint's decade is a ratio
            zero, one = (registry.Quantity(n, size).to(base).magnitude for n in (0, 1))
            factor = 5 / 9 if name == "degree_Fahrenheit" else float(f"{one - zero:.15g}")
            unit = Unit(dimension, factor, zero)
            symbols = cldr_names(name, ("short", "narrow"))
            left_out = LEFT_OUT.get(name, "").split()
            if "/" not in name:
                plain = [name, f"{name}s"] if name.islower() and len(name) > 3 else []
                words = cldr_names(name, ("long",)) or [word.replace("_", " ") for word in plain]
                words = [word for word in words if word not in left_out]
                unit.add(words, "0" if name in ORDINARY.split() else "kTakesArticle")
                symbols.append(registry.get_symbol(name))
            symbols = [s for s in symbols if s not in left_out and not re.search("[/_]", s)]
            unit.add(symbols + MORE_NAMES.get(name, "").split(", "), "kShort")
            yield unit
    for dimension, names in UNCONVERTED.items():
        unit = Unit(dimension)
        unit.add(names.split(", "), "0")
        yield unit


def currencies() -> Iterator[Unit]:
    english = babel.Locale("en")
    for word, codes in CURRENCIES.items():
        for code in codes.split():
            unit = Unit(code)
            # Only the codes of the best known are read in lower case: "try 5" is no money.
            known = code in ("USD", "EUR", "GBP", "JPY", "CNY", "INR", "CHF", "AUD")
            unit.add([code], "kGoesBefore" if known else "kGoesBefore | kExactCase")
            unit.add([english.currency_symbols.get(code, "")], "kGoesBefore")
            for name in MORE_CURRENCY_NAMES.get(code, "").split(", "):
                unit.add([name], "0" if name.islower() else "kGoesBefore")
            unit.add(list(english._data["currency_names_plural"][code].values()), "0")
            if codes.startswith(code) and word not in ("money", "pounds"):
                unit.add([word, word.removesuffix("s")], "kTakesArticle")
            yield unit
            if code in HUNDREDTHS:
                cents = Unit(code, 0.01)
                cents.add(HUNDREDTHS[code].split(", "), "0")
                yield cents


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def table(declaration: str, rows: list[str]) -> str:
    lines = [""]
    for row in rows:
        if len(lines[-1]) + len(row) > 94:
            lines.append("")
        lines[-1] += f" {row},"
    return f"{declaration} {{\n" + "".join(f"   {line}\n" for line in lines) + "};\n"


def source() -> str:
    units = [*physical_units(), *currencies()]
    words = {name: name for name in [*DIMENSIONS, *UNCONVERTED] if "/" not in name}
    words |= {code: word for word, codes in CURRENCIES.items() for code in codes.split()}
    constant = {name: f"k{name.capitalize()}" for name in words} | {"": "kBare"}
    sizes = []
    for unit in units:
        dimension, _, per = unit.dimension.partition("/")
        sizes.append(
            f"{{{unit.factor!r}, {unit.offset!r}, {constant[dimension]}, {constant[per]}}}"
        )
    names = [(name, i, flags) for i, unit in enumerate(units) for name, flags in unit.names.items()]
    names.sort(key=lambda row: row[0].lower())
    rows = [f"{{{quoted(n.lower())}, {quoted(n)}, {i}, {flags}}}" for n, i, flags in names]
    return "\n".join(
        [
            f"// Written by recipes/unit_tables.py from CLDR {babel.core.get_cldr_version()} and "
            f"Pint {pint.__version__}. Don't edit.\n// clang-format off",
            table("enum Dimension : uint8_t", ["kBare", *(constant[name] for name in words)]),
            table(
                "inline constexpr std::string_view kDimensionWords[] =",
                [quoted(word) for word in ["", *words.values()]],
            ),
            table("inline constexpr UnitSize kUnitSizes[] =", sizes),
            table("inline constexpr UnitName kUnitNames[] =", rows),
        ]
    )


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
