"""A guest's terminal, as their ssh describes it."""

import re
from collections.abc import Callable, Mapping

from unoflip_client.gateway import limits
from unoflip_client.plain.console import MAX_LINE, Console
from unoflip_client.screens.toolkit.canvas import columns

_ESCAPES = re.compile(r"\x1b(\[[ -?]*[@-~]|O.)?")


class GuestTerminal:
    """A file to write to, and a size. Without a pseudo-terminal, it has no TERM."""

    def __init__(
        self, send: Callable[[bytes], None], environment: Mapping[str, str], term: str | None
    ) -> None:
        self.is_raw = term is not None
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
    """Windows' ssh names no locale, and speaks UTF-8."""
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    charset = locale.partition(".")[2]
    legacy = locale in ("C", "POSIX") or ("." in locale and "utf" not in charset.lower())
    return "ascii" if legacy or environment["TERM"].startswith("vt") else "utf-8"


class LineEditor:
    """Makes lines for plain mode. A raw terminal also needs its echo and its Backspace."""

    def __init__(self, terminal: GuestTerminal, console: Console) -> None:
        self._terminal, self._console = terminal, console
        self._line = self._last = ""

    def type(self, text: str) -> None:
        raw, echo = self._terminal.is_raw, ""
        for char in _ESCAPES.sub("", text):
            last, self._last = self._last, char
            if char == "\r" or (char == "\n" and last != "\r"):
                self._console.feed(self._line)
                self._line, echo = "", echo + "\n"
            elif raw and char in "\x7f\b":
                self._line, echo = self._line[:-1], echo + "\b \b" * columns(self._line[-1:])
            elif raw and char == "\x03":
                self._console.stop()
            elif raw and char == "\x04" and not self._line:
                self._console.feed(None)
            elif char >= " " and len(self._line) < MAX_LINE:
                self._line, echo = self._line + char, echo + char * char.isprintable()
        if raw:
            self._terminal.write(echo)

    def drop_typing(self, notice: str) -> None:
        self._line = ""
        self._console.say(notice)

    def end(self) -> None:
        if self._line:
            self._console.feed(self._line)
        self._console.feed(None)
