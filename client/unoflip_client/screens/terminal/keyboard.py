"""Gives keys their names, and notices a paste that the terminal didn't mark."""

import unicodedata

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

from unoflip_client.screens.toolkit.keys import Stroke
from unoflip_client.terminal_input.dialects import ESCAPE, MouseReport, mouse_report
from unoflip_client.terminal_input.reader import KeyOrPaste, Pasted

_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
_BREAKS = ("enter", "tab")


class Keyboard:
    def __init__(self) -> None:
        self._half = ""  # of a character that Windows sends as two surrogates

    def read(self, inputs: list[KeyOrPaste]) -> list[Stroke | MouseReport]:
        """The strokes and clicks in what arrived from the terminal at one time."""
        events: list[Stroke | MouseReport] = []
        run: list[Stroke] = []  # of strokes that may be a paste
        for event in map(self._event, inputs):
            if isinstance(event, Stroke) and (event.text or event.name in _BREAKS):
                run.append(event)
            elif event:
                events += [*_as_paste(run), event]
                run = []
        return [*events, *_as_paste(run)]

    def _event(self, found: KeyOrPaste) -> Stroke | MouseReport | None:
        if isinstance(found, Pasted):
            return Stroke("paste", found.text)
        code = found.code
        if name := _name(code):
            return Stroke(name)
        if not code.startswith(ESCAPE):
            return self._typed(code)
        with_alt = code.removeprefix(ESCAPE)
        if name := _name(with_alt):
            return Stroke(f"alt-{name}")
        if len(with_alt) == 1:
            return Stroke(f"alt-{with_alt.lower()}")
        return mouse_report(code) or mouse_report(with_alt)

    def _typed(self, char: str) -> Stroke | None:
        """The stroke for a character, or None for the first half of one."""
        surrogates = (self._half + char).encode("utf-16-le", "surrogatepass")
        self._half = char if "\ud800" <= char <= "\udbff" else ""
        text = surrogates.decode("utf-16-le", "ignore")
        if not text:
            return None
        name = unicodedata.normalize("NFKC", text).lower()  # an input method's letters are wide
        return Stroke(_NAMES.get(name, name), text)


def _name(code: str) -> str | None:
    """The name of a key that types nothing."""
    key = ANSI_SEQUENCES.get(code, Keys.Ignore)
    if isinstance(key, tuple):  # Escape, and then the key
        return f"alt-{key[-1].value}"
    return None if key == Keys.Ignore else _NAMES.get(key.value, key.value)


def _as_paste(run: list[Stroke]) -> list[Stroke]:
    """Join text and line breaks that came at one time, as no fingers can send them.

    One character stays a key, since a player may press `u` and Enter together.
    """
    typed = [stroke for stroke in run if stroke.text and stroke.name != "paste"]
    if not (len(typed) > 1 and any(stroke.name in _BREAKS for stroke in run)):
        return run
    paste = Stroke("paste", "".join(stroke.text or " " for stroke in run).rstrip(" "))
    return [paste, Stroke("pasted-enter")] if run[-1].name == "enter" else [paste]
