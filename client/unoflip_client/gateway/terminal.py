"""A guest's terminal, as their ssh describes it."""

import re
from collections.abc import Callable, Mapping

from unoflip_client.gateway import limits
from unoflip_client.plain.console import MAX_LINE, Console
from unoflip_client.screens.toolkit.canvas import columns

_ESCAPES = re.compile(r"\x1b(\[[ -?]*[@-~]|O.)?")
BACKSPACES, CTRL_C, CTRL_D = "\x7f\b", "\x03", "\x04"


class GuestTerminal:
    """The size, encoding and environment of a guest's terminal, and a way to write to it."""

    def __init__(
        self, send: Callable[[bytes], None], environment: Mapping[str, str], term: str | None
    ) -> None:
        self.is_raw = term is not None  # ssh gave it a pseudo-terminal, and sends each key
        self.environment = {**environment, "TERM": term or ""}
        self.encoding = _encoding(self.environment)
        self.columns, self.rows = 80, 24
        self._send = send

    @property
    def can_draw(self) -> bool:
        return self.is_raw and self.environment["TERM"] not in ("dumb", "unknown")

    def resize(self, columns: int, rows: int) -> None:
        self.columns = min(columns or 80, limits.MAX_COLUMNS)
        self.rows = min(rows or 24, limits.MAX_ROWS)

    def write(self, text: str) -> None:
        text = text.replace("\n", "\r\n") if self.is_raw else text
        self._send(text.encode(self.encoding, "replace"))


def _encoding(environment: Mapping[str, str]) -> str:
    """UTF-8, unless the terminal or its locale says otherwise. Windows' ssh names no locale."""
    locale = environment.get("LC_ALL") or environment.get("LC_CTYPE") or environment.get("LANG", "")
    if locale in ("C", "POSIX") or environment["TERM"].startswith("vt"):
        return "ascii"
    _, _, charset = locale.partition(".")
    if "." in locale and "utf" not in charset.lower():
        return "ascii"
    return "utf-8"


class LineEditor:
    """Collects keys into lines for plain mode. On a raw terminal it also echoes and erases."""

    def __init__(self, terminal: GuestTerminal, console: Console) -> None:
        self._terminal = terminal
        self._console = console
        self._line = ""
        self._previous_char = ""

    def type(self, text: str) -> None:
        echo = "".join(self._take(char) for char in _ESCAPES.sub("", text))
        if self._terminal.is_raw:
            self._terminal.write(echo)

    def _take(self, char: str) -> str:
        """Handle one character, and return its echo."""
        is_raw = self._terminal.is_raw
        previous = self._previous_char
        self._previous_char = char
        if char == "\r" or (char == "\n" and previous != "\r"):
            self._console.feed(self._line)
            self._line = ""
            return "\n"
        if is_raw and char in BACKSPACES:
            erased = self._line[-1:]
            self._line = self._line[:-1]
            return "\b \b" * columns(erased)
        if is_raw and char == CTRL_C:
            self._console.stop()
        elif is_raw and char == CTRL_D and not self._line:
            self._console.feed(None)
        elif char >= " " and len(self._line) < MAX_LINE:
            self._line += char
            if char.isprintable():
                return char
        return ""

    def drop_typing(self, notice: str) -> None:
        self._line = ""
        self._console.say(notice)

    def end(self) -> None:
        if self._line:
            self._console.feed(self._line)
        self._console.feed(None)
