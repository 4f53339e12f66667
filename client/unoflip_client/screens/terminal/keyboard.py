"""Turns what a terminal sends into the keys that were pressed.

prompt_toolkit leaves some of them in pieces: Alt with a key, the keypad, and unknown sequences.
"""

import re
import unicodedata

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from unoflip_client.screens.toolkit.keys import Stroke

_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
# The last letter that a keypad sends in application mode, and the key.
_KEYPAD = dict(zip("pqrstuvwxyjklmnoX ", "0123456789*+,-./= ", strict=True))
# After an Escape: a control sequence or a keypad's, short of its final letter.
_UNFINISHED = re.compile(r"\[[ -?]*|O\d*")


class Keyboard:
    def __init__(self) -> None:
        self._escaped: str | None = None  # what has followed an Escape
        self._half = ""  # of a character that Windows sends as two surrogates

    def read(self, presses: list[KeyPress]) -> list[Stroke]:
        """The strokes for all the presses of one read from the terminal.

        An Escape is a key of its own only if it comes last. Otherwise it begins a sequence.
        """
        strokes = [stroke for press in presses if (stroke := self._stroke(press))]
        if self._escaped == "":
            strokes.append(Stroke("escape"))
        if self._escaped in ("", "O", "["):  # a longer one goes on in the next read
            self._escaped = None
        return strokes

    def _stroke(self, press: KeyPress) -> Stroke | None:
        key = press.key
        escaped, self._escaped = self._escaped, None
        if key == Keys.Escape:
            self._escaped = ""
            return None
        if key == Keys.BracketedPaste:
            return Stroke("paste", press.data)
        if isinstance(key, Keys):
            name = _NAMES.get(key.value, key.value)
            with_alt = escaped == "" and key != Keys.ControlC
            return Stroke(f"alt-{name}" if with_alt else name)
        if escaped is None:
            return self._typed(key)
        if _UNFINISHED.fullmatch(escaped + key):
            self._escaped = escaped + key
            return None
        if escaped == "":
            return Stroke(f"alt-{key.lower()}")
        if escaped.startswith("O"):
            return Stroke("enter") if key == "M" else self._typed(_KEYPAD.get(key, ""))
        return None  # a control sequence that means nothing here

    def _typed(self, char: str) -> Stroke | None:
        """The stroke for a character, or None for the first half of one."""
        surrogates = (self._half + char).encode("utf-16-le", "surrogatepass")
        self._half = char if "\ud800" <= char <= "\udbff" else ""
        text = surrogates.decode("utf-16-le", "ignore")
        if not text:
            return None
        name = unicodedata.normalize("NFKC", text).lower()  # an input method's letters are wide
        return Stroke(_NAMES.get(name, name), text)
