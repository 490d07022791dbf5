import warnings

import pytest

import fastsim
from fastsim.cli import main

# A model that reads only English.
MICRO = {"model": "micro"}
GERMAN = [f"Der Zug nach Halle fährt heute erst um {hour} Uhr ab." for hour in range(20)]
TAMIL = [f"ரயில் இன்று {hour} மணிக்கு புறப்படும்." for hour in range(20)]
SWAHILI = [f"Gari la moshi litaondoka kituoni saa {hour} jioni." for hour in range(20)]
ENGLISH = [f"The train to Leeds leaves at {hour} today." for hour in range(20)]


def warnings_of(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call()
    return [warning for warning in caught if warning.category is fastsim.LanguageWarning]


@pytest.mark.parametrize(
    "call",
    [
        lambda: fastsim.score(TAMIL, TAMIL[::-1]),
        lambda: fastsim.score(ENGLISH, TAMIL),
        lambda: fastsim.score(TAMIL[0], TAMIL[1]),
        lambda: fastsim.score(TAMIL, ENGLISH, model="fast"),
        lambda: fastsim.score(SWAHILI, SWAHILI[::-1]),
        lambda: fastsim.cdist(TAMIL, ENGLISH),
        lambda: fastsim.embed(TAMIL),
        lambda: fastsim.top_k(TAMIL, TAMIL, k=2),
        lambda: fastsim.duplicate_groups(TAMIL),
    ],
)
def test_each_call_warns_once_at_the_users_line_of_an_unknown_language(call):
    for _ in range(2):
        (warning,) = warnings_of(call)
        assert warning.filename == __file__ and "none of the 31" in str(warning.message)


@pytest.mark.parametrize(
    "text",
    [
        "Il treno per Roma non parte oggi.",
        "Kereta itu tidak berangkat hari ini.",
        "Поезд сегодня не отправляется.",
        "電車は今日は出発しません。",
        "รถไฟไม่ออกวันนี้",
        "القطار لا يغادر اليوم",
    ],
)
def test_only_an_english_model_warns_of_a_listed_language_in_half_of_the_rows(text):
    texts = [ENGLISH[0], text] * 128
    (warning,) = warnings_of(lambda: fastsim.score(texts, texts, **MICRO))
    assert '"default"' in str(warning.message)
    assert not warnings_of(lambda: fastsim.score(texts, texts))


@pytest.mark.parametrize(
    "texts",
    [
        ENGLISH,
        ["Ann pays $10. Bob pays $20. Carl pays $20."],
        ENGLISH * 5 + GERMAN[:2],
        GERMAN[:1] + ENGLISH,
        ["Sony KDL-40V4100 40in LCD HDTV", "for i in range(n): x[i] += 1", "qzxv 0x7f", "👍🏽"],
        [
            "Flights from Los Angeles to Rio de Janeiro",
            "Ludwig van Beethoven",
            "A café au lait, please",
        ],
        ["α = 0.05", "μ and σ are unknown", None, ""],
    ],
)
def test_english_names_and_codes_bring_no_warning(texts):
    assert not warnings_of(lambda: fastsim.score(texts, texts, on_error="nan"))
    assert not warnings_of(lambda: fastsim.score(texts, texts, on_error="nan", **MICRO))


@pytest.mark.filterwarnings("always::fastsim.LanguageWarning")
def test_a_command_warns_on_one_line(tmp_path, capsys):
    path = tmp_path / "pairs.tsv"
    path.write_text("a\tb\n" + f"{GERMAN[0]}\t{GERMAN[1]}\n" * 3_000, "utf-8")
    assert main(["score", str(path), "--model", "micro", "-o", str(tmp_path / "scores.tsv")]) == 0
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "warning" in line]
    assert line.startswith("fastsim: warning: ") and "--model default" in line
