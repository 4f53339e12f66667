"""Splits what a terminal sends into keys and pastes, and swallows the terminal's own replies.

prompt_toolkit's parser types out whatever it doesn't know, and waits for ever for the end of a
paste. This one goes by the form that ECMA-48 gives to every sequence, known or not.
"""

import re
from typing import Literal, NamedTuple

from unoflip_client.terminal_input.dialects import ESCAPE, standard_form

CTRL_C = "\x03"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
MAX_SEQUENCE = 64  # characters; a longer sequence is no key
PASTE_PART = 4096  # characters of a paste that are kept before they are handed on
ESCAPE_SECONDS = 0.05  # of quiet, after which an Escape is the key and begins no sequence
ALT_SECONDS = 0.3  # of quiet, after which a sequence's first two characters were Alt and a key
GIVE_UP_SECONDS = 1.0  # of quiet, after which a sequence or a paste will never end

_STRING_STARTS = "]P_^X"  # after an Escape, these begin a terminal's reply
_STRING_ENDS = "\x07\x9c\udc9c"  # besides Escape and a backslash
# Some terminals send one 8-bit character for an Escape and such a start. As a lone byte it is no
# UTF-8, and is decoded as a surrogate.
_SHORT_STARTS = {
    chr(offset + ord(start) + 0x40): start
    for start in f"[O{_STRING_STARTS}"
    for offset in (0, 0xDC00)
}
_UNFINISHED = re.compile(
    r"""\x1b+ (
        \[ [ -?]*     # a control sequence, short of its final letter
      | \[ M .{0,2}   # an old-style mouse report, which is three characters of any kind
      | \[ \[         # a function key of the Linux console
      | O [\d;]*      # a key of the keypad
    )""",
    re.VERBOSE | re.DOTALL,
)

_State = Literal["text", "escape", "sequence", "string", "paste"]


class Pressed(NamedTuple):
    """One key or click, as xterm sends it by default. With Alt, an Escape comes first."""

    code: str


class Pasted(NamedTuple):
    """Text that the terminal marked as a paste. A slow paste comes in several parts."""

    text: str


KeyOrPaste = Pressed | Pasted


class InputReader:
    """Feed it text as it arrives, and call `pause` after ESCAPE_SECONDS without any."""

    def __init__(self) -> None:
        self._state: _State = "text"
        self._unfinished = ""  # the characters of that state so far, within limits
        self._previous = ""  # character
        self._fed_at = 0.0
        self._found: list[KeyOrPaste] = []

    @property
    def awaits_pause(self) -> bool:
        """Whether `pause` may have something to give."""
        return self._state in ("escape", "paste") and bool(self._unfinished)

    def feed(self, text: str, now: float) -> list[KeyOrPaste]:
        is_bare = self._state != "paste" and len(self._unfinished) == 2
        if now - self._fed_at > (ALT_SECONDS if is_bare else GIVE_UP_SECONDS):
            self._end_pause()
            self._enter("text")
        self._fed_at = now
        for char in text:
            self._take(char)
            self._previous = char
        return self._hand_over()

    def pause(self) -> list[KeyOrPaste]:
        """Give what only a pause can tell: the Escape key, or the part of a paste that has come."""
        self._end_pause()
        return self._hand_over()

    def _end_pause(self) -> None:
        if self._state == "escape":
            self._found.append(Pressed(ESCAPE))
            self._enter("text")
        elif self._state == "paste" and self._unfinished.endswith(CTRL_C):
            self._end_paste(self._unfinished.rstrip(CTRL_C))
            self._found.append(Pressed(CTRL_C))
        elif self._state == "paste":
            self._give_paste_so_far()

    def _hand_over(self) -> list[KeyOrPaste]:
        found, self._found = self._found, []
        return found

    def _enter(self, state: _State, unfinished: str = "") -> None:
        self._state, self._unfinished = state, unfinished

    def _take(self, char: str) -> None:
        if self._state == "paste":
            self._take_in_paste(char)
        elif char == CTRL_C:  # it gets through whatever is unfinished
            self._enter("text")
            self._found.append(Pressed(char))
        elif self._state == "string":
            self._take_in_string(char)
        elif self._state == "sequence":
            self._take_in_sequence(char)
        elif self._state == "escape":
            self._take_after_escape(char)
        elif char == ESCAPE:
            self._enter("escape", char)
        elif char in _SHORT_STARTS and not "\ud800" <= self._previous <= "\udbff":  # not an emoji
            self._enter("escape", ESCAPE)
            self._take(_SHORT_STARTS[char])
        else:
            self._found.append(Pressed(char))

    def _take_after_escape(self, char: str) -> None:
        if char == ESCAPE:  # some terminals send Alt and an arrow as two Escapes and a sequence
            self._enter("escape", ESCAPE * 2)
        elif char in "[O":
            self._enter("sequence", self._unfinished + char)
        elif char in _STRING_STARTS:
            self._enter("string", ESCAPE + char)
        else:
            self._found.append(Pressed(ESCAPE + char))
            self._enter("text")

    def _take_in_sequence(self, char: str) -> None:
        # A control character cuts a sequence short. A zero is a mouse beyond column 223.
        if "\0" < char < " ":
            self._enter("text")
            self._take(char)
            return
        sequence = self._unfinished + char
        if _UNFINISHED.fullmatch(sequence):
            self._unfinished = sequence[: MAX_SEQUENCE + 1]
        elif sequence.endswith(PASTE_START):
            self._enter("paste")
        else:
            self._enter("text")
            if len(sequence) <= MAX_SEQUENCE and (code := standard_form(sequence)):
                self._found.append(Pressed(code))

    def _take_in_string(self, char: str) -> None:
        follows_escape = self._unfinished.endswith(ESCAPE)
        if char in _STRING_ENDS or (follows_escape and char == "\\"):
            self._enter("text")
        elif follows_escape:  # a new sequence has cut the string short
            self._enter("escape", ESCAPE)
            self._take(char)
        elif char < " " and char != ESCAPE:  # no reply holds one, so this was Alt and a key
            self._enter("text")
            self._take(char)
        else:
            self._unfinished = self._unfinished[:2] + char  # the rest is of no use

    def _take_in_paste(self, char: str) -> None:
        self._unfinished += char
        if self._unfinished.endswith(PASTE_END):
            self._end_paste(self._unfinished.removesuffix(PASTE_END))
        elif len(self._unfinished) >= PASTE_PART:
            self._give_paste_so_far()

    def _end_paste(self, text: str) -> None:
        self._enter("text")
        if text:
            self._found.append(Pasted(text))

    def _give_paste_so_far(self) -> None:
        """Give the paste's text, except for what may be the start of its end mark."""
        text, escape, tail = self._unfinished.rpartition(ESCAPE)
        kept = escape + tail
        if not (escape and PASTE_END.startswith(kept)):
            text, kept = self._unfinished, ""
        self._end_paste(text)
        self._enter("paste", kept)


def typed_text(line: str) -> str:
    """A line without the sequences that a terminal has mixed into it."""
    parts = []
    for found in InputReader().feed(line, 0):
        if isinstance(found, Pasted):
            parts.append(found.text)
        elif not found.code.startswith(ESCAPE):
            parts.append(found.code)
    return "".join(parts)
