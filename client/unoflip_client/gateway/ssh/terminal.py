"""A guest's terminal, as their ssh describes it."""

from collections.abc import Callable, Mapping

from unoflip_client.gateway import limits
from unoflip_client.screens.terminal.display import is_dec_terminal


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
        self.write_raw(text.replace("\n", "\r\n") if self.is_raw else text)

    def write_raw(self, text: str) -> None:
        self._send(text.encode(self.encoding, "replace"))


def _encoding(environment: Mapping[str, str]) -> str:
    """UTF-8, unless the terminal or its locale says otherwise. Windows' ssh names no locale."""
    locale = environment.get("LC_ALL") or environment.get("LC_CTYPE") or environment.get("LANG", "")
    if locale in ("C", "POSIX") or is_dec_terminal(environment["TERM"]):
        return "ascii"
    _, _, charset = locale.partition(".")
    if "." in locale and "utf" not in charset.lower():
        return "ascii"
    return "utf-8"
