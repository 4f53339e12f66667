"""Translates the other ways in which terminals send keys and clicks into xterm's default way.

A program that crashes can leave a terminal in any of these modes.
"""

import re
import sys
from typing import NamedTuple

ESCAPE = "\x1b"
_SHIFT, _ALT, _CTRL, _CAPS_LOCK, _NUM_LOCK = 1, 2, 4, 64, 128
_RELEASED = "3"

# The last letter that a keypad sends in application mode, and the key.
_KEYPAD = dict(zip("pqrstuvwxyjklmnoXM ", "0123456789*+,-./=\r ", strict=True))
# The kitty protocol numbers the keys that type nothing within Unicode's private use area.
_PRIVATE_USE = range(0xE000, 0xF900)
_KITTY_NAVIGATION = [
    f"\x1b[{end}" for end in ("D", "C", "A", "B", "5~", "6~", "H", "F", "2~", "3~")
]
_KITTY_KEYPAD = dict(enumerate([*"0123456789./*-+\r=,", *_KITTY_NAVIGATION], start=57399))

_MODIFIERS = r"(?:;(?P<modifiers>\d*)(?::(?P<event>\d))?)?"
_OTHER_NUMBERS = r"(?::(?P<shifted>\d*)(?::(?P<latin>\d*))?)?"  # of the same key
_KITTY_KEY = re.compile(rf"\x1b\[(?P<key>\d+){_OTHER_NUMBERS}{_MODIFIERS}(?:;[:\d]*)?u")
_XTERM_OTHER_KEY = re.compile(r"\x1b\[27;(?P<modifiers>\d+);(?P<key>\d+)~")
_FUNCTION_KEY = re.compile(rf"\x1b\[(?P<key>\d+){_MODIFIERS}(?P<end>[~A-DFHP])")
_OLD_MOUSE = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)
_RXVT_MOUSE = re.compile(r"\x1b\[(\d+);(\d+);(\d+)M")
_MOUSE = re.compile(r"\x1b\[<(\d+);(\d+);(\d+)M")
_MOUSE_OFFSET = 32  # that the older reports add to their numbers
_MOUSE_MODIFIERS = 4 | 8 | 16  # Shift, Alt and Ctrl


class MouseReport(NamedTuple):
    button: int
    x: int
    y: int


LEFT_BUTTON, WHEEL_UP, WHEEL_DOWN = 0, 64, 65


def mouse_report(code: str) -> MouseReport | None:
    """The pressed button and its cell, counted from 0, if the code is such a report."""
    if match := _MOUSE.fullmatch(code):
        button, column, row = map(int, match.groups())
        return MouseReport(button & ~_MOUSE_MODIFIERS, column - 1, row - 1)
    return None


def standard_form(sequence: str) -> str:
    """What xterm would have sent for a whole sequence. That is nothing for a key's release."""
    if sequence.startswith(ESCAPE * 2):
        code = standard_form(sequence[1:])
        return ESCAPE + code if code else ""
    if match := _OLD_MOUSE.fullmatch(sequence):
        return _mouse(*(_byte(char) - _MOUSE_OFFSET for char in match.groups()))
    if match := _RXVT_MOUSE.fullmatch(sequence):
        button, column, row = map(int, match.groups())
        return _mouse(button - _MOUSE_OFFSET, column, row)
    if match := _KITTY_KEY.fullmatch(sequence) or _XTERM_OTHER_KEY.fullmatch(sequence):
        return _numbered_key(match.groupdict(""))
    if match := _FUNCTION_KEY.fullmatch(sequence):
        return _function_key(match.groupdict(""))
    if sequence.startswith("\x1bO"):
        return _KEYPAD.get(sequence[-1], sequence)
    return sequence


def _mouse(button: int, column: int, row: int) -> str:
    return f"\x1b[<{button};{column};{row}M"


def _byte(char: str) -> int:
    """The byte behind a character. Beyond 127 it is no UTF-8, so it was decoded as a surrogate."""
    return ord(char) - 0xDC00 if "\udc80" <= char <= "\udcff" else ord(char)


def _held(parts: dict[str, str]) -> int:
    """The bits of the modifiers that were held. They are sent as one more than that."""
    return max(int(parts["modifiers"] or 1) - 1, 0) & ~(_CAPS_LOCK | _NUM_LOCK)


def _numbered_key(parts: dict[str, str]) -> str:
    """Translate a key that is sent as the number of its character."""
    number, held = int(parts.get("shifted") or parts["key"]), _held(parts)
    if held & _CTRL and parts.get("latin"):
        number = int(parts["latin"])
    if parts.get("event") == _RELEASED or number > sys.maxunicode or held > _SHIFT | _ALT | _CTRL:
        return ""
    code = _KITTY_KEYPAD.get(number, "") if number in _PRIVATE_USE else chr(number)
    if len(code) != 1:
        return code
    if held & _SHIFT:
        code = "\x1b[Z" if code == "\t" else code.upper()[0]
    if held & _CTRL and code.isascii() and (code.isalpha() or code == "["):
        code = chr(ord(code.upper()) - ord("@"))
    return ESCAPE + code if held & _ALT else code


def _function_key(parts: dict[str, str]) -> str:
    """Translate an arrow or the like, to which the kitty protocol adds locks and releases."""
    key, end, held = parts["key"], parts["end"], _held(parts)
    if parts["event"] == _RELEASED:
        return ""
    if held:
        return f"\x1b[{key};{held + 1}{end}"
    if key == "1" and end != "~":
        return "\x1bOP" if end == "P" else f"\x1b[{end}"
    return f"\x1b[{key}{end}"
