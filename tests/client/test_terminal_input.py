"""The reader gives the same keys however its input is cut up, and keeps little."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unoflip_client.plain.console import Console
from unoflip_client.terminal_input.reader import PASTE_PART, InputReader, Pasted, Pressed

PARTS = [*"\x1b[]OPMu~;:19a\\\x07\x00\r\udcb6", "\x1b[", "\x1b[M", "\x1b[200~", "\x1b[201~"]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        ("\x1b[1;129A", "\x1b[A"),
        ("\x1b[1;5:1D", "\x1b[1;5D"),
        ("\x1b[5;1:2~", "\x1b[5~"),
        ("\x1b[57406u", "7"),
        ("\x1b[57417u", "\x1b[D"),
        ("\x1b[47:63;2u", "?"),
        ("\x1b[98;3u", "\x1bb"),
        ("\x1b[9;2u", "\x1b[Z"),
        ("\x1b[117;5u", "\x15"),
        ("\x1b[1089::99;5u", "\x03"),  # Ctrl-C on a Russian layout
        ("\x1b[57441;2u", None),  # Shift by itself
        ("\x1b[100;9u", None),  # with the Command key
        ("\x1b[1;1:3A", None),
        ("\x1b[[A", "\x1b[[A"),
    ],
)
def test_each_dialect_is_translated(sent, code):
    assert InputReader().feed(sent, 0) == ([Pressed(code)] if code else [])


@given(st.lists(st.sampled_from(PARTS), max_size=30))
def test_it_makes_no_difference_where_a_read_ends(parts):
    text, reader = "".join(parts), InputReader()
    assert [found for char in text for found in reader.feed(char, 0)] == InputReader().feed(text, 0)


def test_a_long_paste_comes_whole_in_parts():
    text = "x" * (3 * PASTE_PART - 3)
    parts = InputReader().feed(f"\x1b[200~{text}\x1b[201~a", 0)
    assert parts.pop() == Pressed("a") and len(parts) == 3
    assert all(isinstance(part, Pasted) for part in parts)
    assert "".join(part.text for part in parts) == text


def test_half_of_an_emoji_starts_no_reply():
    halves = "\ud83d\udc9d"  # as Windows sends it
    assert InputReader().feed(f"{halves}a", 0) == [Pressed(char) for char in f"{halves}a"]


def test_alt_and_a_bracket_swallows_no_later_key():
    reader = InputReader()
    assert reader.feed("\x1b]", 0) + reader.feed("d", 0.5) == [Pressed("d")]
    assert reader.feed("\x1b]x\rd", 0.6) == [Pressed("\r"), Pressed("d")]


async def test_plain_mode_drops_replies_from_a_line_and_breaks_lines_between_words():
    written = []
    console = Console(written.append, interactive=True, columns=lambda: 12)
    console.feed("dr\x1b]11;rgb:00/00/00\x1b\\aw\x1b[I")
    assert await console.read() == "draw"
    console.say("Min-jun plays 你好你好你 well.", "")
    assert written == ["Min-jun", "plays 你好你", "好你 well.", ""]
