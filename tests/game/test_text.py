import csv
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unoflip_net.storage.spreadsheets import write_csv
from unoflip_net.text import (
    MAX_NAME,
    checked_name,
    clean,
    in_sentence,
    name_key,
    unique_name,
    with_article,
)

JOINERS = {"\u200c", "\u200d"}
JOINED = [
    "علی\u200cرضا",
    "ශ්\u200dරී",
    "۱۲\u200cام",
    "ه\u200d.ش",
    "र्\u200dय",
    "👨\u200d👩\u200d👧",
    "👩🏽\u200d💻",
    "🏳\ufe0f\u200d🌈",
]


@pytest.mark.parametrize(
    "name", ["Zoë", "李小龙", "مريم", "Владимир", "अनुष्का", "น้ำฝน", "O'Neil", *JOINED]
)
def test_names_in_any_script_stay_as_they_are(name):
    assert checked_name(name) == name


@pytest.mark.parametrize("name", ["", " \t", "\u200b", "\u3164", "\u0301", "\x1b\x07", "x" * 25])
def test_blank_and_long_names_are_refused(name):
    with pytest.raises(ValueError, match="A name"):
        checked_name(name)


@given(st.text(st.characters(exclude_categories=())))
def test_clean_text_has_nothing_that_a_terminal_obeys(text):
    result = clean(text)
    assert not any(unicodedata.category(char)[0] == "C" for char in set(result) - JOINERS)
    assert len(result.splitlines()) <= 1


@given(st.text("ab ی्😀\u200c\u200d\ufe0f🏽\u200b"))
def test_cleaning_again_changes_nothing_and_no_modifier_tells_names_apart(text):
    assert clean(clean(text)) == clean(text)
    assert name_key(text) == name_key(
        text.translate(dict.fromkeys(map(ord, "\u200c\u200d\ufe0f🏽")))
    )


@pytest.mark.parametrize("name", ["A\u200dnn", "Ann\u200c", "\u200dAnn", "Ann\ufe0f", "Ann🏽"])
def test_a_modifier_with_nothing_to_modify_is_dropped(name):
    assert clean(name) == "Ann"


def test_modifiers_never_make_a_name_too_long():
    assert checked_name("ی\u200c" * 23 + "ی") == "ی" * 24


@pytest.mark.parametrize(
    "name",
    [
        "Ann",
        "ann 2",
        "Ada Bot",
        "O'Neil",
        "Anne-Marie",
        "李 小龙",
        "علی\u200cرضا",
        "Youssef",
        "O’Brien",
        "J.R.",
    ],
)
def test_a_plain_name_stands_bare_in_a_sentence(name):
    assert in_sentence(name) == name


@pytest.mark.parametrize(
    "name",
    [
        "Organiser: Bo has",
        "ＯＲＧＡＮＩＳＥＲ",
        "<Bo> hi",
        "Bo has",
        "Everybody",
        "The Stand-in",
        "Оrganiser Stop",
        "Stopː Bo",
        "You",
        "Go Home Now",
    ],
)
def test_any_other_is_quoted(name):
    assert in_sentence(name) == f'"{name}"'


def test_a_taken_name_is_numbered_whatever_its_case_or_width():
    assert unique_name("ａｎｎ", ["Ann"]) == "ａｎｎ 2"
    assert unique_name("Ann", ["ann", "Ann 2"]) == "Ann 3"
    assert len(unique_name("x" * MAX_NAME, ["x" * MAX_NAME])) == MAX_NAME


def test_a_name_never_becomes_a_formula(tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1", 'Zoë, "Z"']
    write_csv(tmp_path / "out.csv", [[*names, -5]])
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.reader(file)
    assert row == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'＝1", "a;'=1", 'Zoë, "Z"', "-5"]


@pytest.mark.parametrize("said", ["an 8", "a 1", "an orange draw five", "a wild", "an expert"])
def test_the_article_follows_the_sound(said):
    assert with_article(said.partition(" ")[2]) == said
