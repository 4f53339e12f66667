from codecs import BOM_UTF8
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import decode_text, write_text

# Short and odd, which is where guessing by statistics goes wrong.
NAMES = [
    "Ann",
    "Zoë",
    "éééé",
    "Ñ",
    "Åsa",
    "¡Olé!",
    "€5",
    "x_X~*",
    "李",
    "김",
    "علی\u200cرضا",
    "♠♥♦♣",
]
FORMS = ['name = "{}"\n', "name={}", "name\xa0=\xa0“{}”", "# coding: cp1252\nname = '{}'"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_short_files_are_read_as_they_were_written(encoding):
    for name, form in product(NAMES, FORMS):
        data = form.format(name).encode(encoding, errors="replace")
        assert decode_text(data) == data.decode(encoding)


@pytest.mark.parametrize("mark", [b"", BOM_UTF8])
@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("Правила", "cp1251"), ("家のルール、", "cp932"), ("我们家的", "gbk"), ("Grüße", "cp850")],
)
def test_a_comment_in_another_code_page_leaves_the_rest_alone(mark, comment, encoding):
    for end in ("", "\n"):
        text = decode_text(mark + f"# {comment}\nstacking = true{end}".encode(encoding))
        assert text.startswith("# ") and text.endswith(f"\nstacking = true{end}")


def test_a_byte_that_windows_1252_lacks_spoils_only_itself():
    assert decode_text(b"# \x9d\nname = \x93\x8aimon\x94") == "# \ufffd\nname = “Šimon”"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")))
def test_what_the_game_writes_comes_back(name):
    text = f'name = "{name}"\n'
    assert decode_text(text.encode()) == text


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", BOM_UTF8]), st.binary())
def test_any_bytes_give_text_with_plain_newlines(start, rest):
    assert "\r" not in decode_text(start + rest)


def test_a_file_that_excel_holds_is_to_be_closed_and_stays_whole(tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    write_text(path := tmp_path / "results.csv", "old")
    monkeypatch.setattr(type(path), "replace", held)
    with pytest.raises(UnoflipError, match=r"Excel.*close it"):
        write_text(path, "new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
