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
        ("Η γάτα κοιμάται στο σπίτι", "cp1253"),
    ],
)
def test_other_scripts_are_refused_until_named(read, text, encoding):
    with pytest.raises(FileError, match="line 100: not valid UTF-8.*--encoding"):
        read("a.tsv", f"{PLAIN * 99}{text}\tIt is so.\n".encode(encoding))
    assert read("a.tsv", encoding=encoding).texts[99][0] == text


@pytest.mark.parametrize(
    "text",
    ["Það er þoka í dag.", "„Viel Spaß“, sagte er.", "Un «\xa0café\xa0» noir.", "¿Qué? ¡Sí!"],
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be", "utf-32"])
def test_western_text_needs_no_flag(read, text, encoding):
    assert read("a.tsv", f"{text}\tIt is so.\n".encode(encoding)).texts == [(text, "It is so.")]


@pytest.mark.parametrize("text", ["é,è", "a±b c×d", "👍👍 :) !!!", "猫"])
def test_utf8_is_utf8_however_odd_and_wherever_it_is_cut(read, small_chunks, text):
    for size in range(8, 13):
        small_chunks(size)
        assert read("a.txt", f"a line\n{text}\n", text_count=1).texts[1] == (text,)


@pytest.mark.parametrize("junk", [b"\xe9", b"\xff\xfe", b"\xe2\x80", b"\xed\xa0\x80"])
def test_stray_bytes_do_not_turn_utf8_into_mojibake(read, junk):
    content = b"A caf" + junk + b" here.\tA bar.\n" + f"{PLAIN}A café.\tA bar.\n".encode()
    with pytest.raises(FileError, match="line 1: not valid UTF-8"):
        read("a.tsv", content)
    assert read("a.tsv", on_error="nan").texts[::2] == [(None, None), ("A café.", "A bar.")]


def test_named_utf16_needs_no_mark(read):
    for order in ("utf-16-le", "utf-16-be"):
        assert len(read("a.tsv", PLAIN.encode(order), encoding="utf-16").texts) == 1


def test_a_lone_surrogate_in_utf16_spoils_only_its_row(read, small_chunks):
    small_chunks(33)
    content = f"{PLAIN}Half \ud800 of one.\tText.\nA 🙂 face.\tA smile.\n"
    with pytest.raises(FileError, match="line 2: not valid UTF-16"):
        read("a.tsv", content.encode("utf-16", "surrogatepass"))
    assert read("a.tsv", on_error="skip").texts[1] == ("A 🙂 face.", "A smile.")


def test_nul_is_text(read):
    assert read("a.tsv", "A\0B c d\tE f g\0\n").texts == [("A\0B c d", "E f g\0")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("目录", "gbk"), ("小", "gb18030"), ("茅", "gbk"), ("Ні", "cp1251"), ("TĚŠ", "cp1250")],
)
def test_a_named_encoding_holds_where_its_bytes_are_utf8_by_chance(read, text, encoding):
    content = f"{PLAIN}{text}\tIt is so.\n".encode(encoding)
    assert text not in content.decode("utf-8")
    found = read("a.tsv", content, encoding=encoding)
    assert found.texts[1][0] == text
    assert sum("may be UTF-8" in note for note in found.notes) == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("A café.", "cp1252"), ("猫", "gbk"), ("今天下午我们去公园散步吧", "gbk"), ("猫", "utf8")],
)
def test_plain_utf8_overrules_a_named_encoding(read, text, encoding):
    assert read("a.tsv", f"{text}\tIt is so.\n", encoding=encoding).texts[0][0] == text
