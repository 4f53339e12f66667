"""What a terminal sends, as the keys that were pressed. prompt_toolkit leaves some in pieces."""

import re
import unicodedata
from typing import NamedTuple

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
# The last letter that a keypad sends in application mode, and the key.
_KEYPAD = dict(zip("pqrstuvwxyjklmnoX ", "0123456789*+,-./= ", strict=True))
# After an Escape: a control sequence or a keypad's, short of its final letter.
_UNFINISHED = re.compile(r"\[[ -?]*|O\d*")


class Stroke(NamedTuple):
    name: str  # as a Key gives it
    text: str = ""  # what it types


class Keyboard:
    def __init__(self) -> None:
        self._escaped: str | None = None  # what has followed an Escape
        self._half = ""  # of a character that Windows sends as two surrogates

    def read(self, presses: list[KeyPress]) -> list[Stroke]:
        """For the presses of one read. An Escape that is a key of its own comes last in one."""
        strokes = [stroke for press in presses for stroke in self._stroke(press)]
        if self._escaped == "":
            strokes.append(Stroke("escape"))
        if self._escaped in ("", "O", "["):  # a longer one goes on in the next read
            self._escaped = None
        return strokes

    def _stroke(self, press: KeyPress) -> list[Stroke]:
        key, escaped, self._escaped = press.key, self._escaped, None
        if key == Keys.Escape:
            self._escaped = ""
            return []
        if key == Keys.BracketedPaste:
            return [Stroke("paste", press.data)]
        if isinstance(key, Keys):
            name = _NAMES.get(key.value, key.value)
            return [Stroke(f"alt-{name}" if escaped == "" and key != Keys.ControlC else name)]
        if escaped is None:
            return self._typed(key)
        if _UNFINISHED.fullmatch(escaped + key):
            self._escaped = escaped + key
        elif not escaped:
            return [Stroke(f"alt-{key.lower()}")]
        elif escaped.startswith("O"):
            return [Stroke("enter")] if key == "M" else self._typed(_KEYPAD.get(key, ""))
        return []

    def _typed(self, char: str) -> list[Stroke]:
        half, self._half = self._half, char if "\ud800" <= char <= "\udbff" else ""
        text = (half + char).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
        name = unicodedata.normalize("NFKC", text).lower()  # an input method's letters are wide
        return [Stroke(_NAMES.get(name, name), text)] if text else []
