import pytest

from fastsim.cli.tables._options import FileError

PLAIN = "The bus is late.\tThe bus has not come.\n"


def test_windows_text_after_much_ascii_is_found_and_reported(read, small_chunks):
    small_chunks(64)
    found = read("a.tsv", (PLAIN * 20 + "A naïve “plan”.\t5 € – déjà vu\n").encode("cp1252"))
    assert found.texts[-1] == ("A naïve “plan”.", "5 € – déjà vu")
    assert any("Windows-1252" in note for note in found.notes)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Кошка спит дома", "cp1251"),
        ("猫が寝ています", "shift_jis"),
        ("the café isn’t open", "mac_roman"),
        ("a résumé in English", "cp850"),
    ],
)
def test_other_encodings_are_refused_until_named(read, text, encoding):
    with pytest.raises(FileError, match="line 2: not valid UTF-8.*--encoding"):
        read("a.tsv", f"{PLAIN}{text}\tIt is so.\n".encode(encoding))
    assert read("a.tsv", encoding=encoding).texts[1][0] == text


@pytest.mark.parametrize("junk", [b"\xff\xfe", b"\xc3\x28", b"\xe2\x80", b"\xed\xa0\x80"])
def test_broken_utf8_is_not_taken_for_windows_text(read, junk):
    with pytest.raises(FileError, match="line 2: not valid UTF-8"):
        read("a.tsv", PLAIN.encode() + b"Some " + junk + b" text.\tMore text.\n")


def test_one_stray_byte_does_not_turn_utf8_into_mojibake(read):
    found = read("a.tsv", "A café.\tA bar.\n".encode() + b"A caf\xe9.\tA bar.\n", on_error="nan")
    assert found.texts == [("A café.", "A bar."), (None, None)]


def test_utf8_after_windows_text_stops_the_run(read, small_chunks):
    small_chunks(64)
    line = "A café is near.\tA bar is near.\n"
    with pytest.raises(FileError, match="line 12: earlier lines are Windows-1252"):
        read("a.tsv", (line + PLAIN * 10).encode("cp1252") + line.encode())


def test_a_lone_surrogate_in_utf16_spoils_only_its_row(read, small_chunks):
    small_chunks(33)
    content = f"{PLAIN}Half \ud800 of one.\tText.\nA 🙂 face.\tA smile.\n"
    with pytest.raises(FileError, match="line 2: not valid UTF-16"):
        read("a.tsv", content.encode("utf-16", "surrogatepass"))
    assert read("a.tsv", on_error="skip").texts[1] == ("A 🙂 face.", "A smile.")


def test_nul_is_text(read):
    assert read("a.tsv", "A\0B c d\tE f g\0\n").texts == [("A\0B c d", "E f g\0")]
