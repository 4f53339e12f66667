"""Plain mode in a browser: a log that a screen reader follows, and a line to type."""

import asyncio
from collections import deque

from unoflip_client.gateway import limits
from unoflip_client.gateway.web.messages import Bell, Command, Enter, FromPage, Lines, Send
from unoflip_client.model.news import News
from unoflip_client.plain.console import Console
from unoflip_client.visit import Visit


class BrowserLines:
    def __init__(self, visit: Visit) -> None:
        self.console = Console(self._write, interactive=True)
        self._situation = visit.situation
        self._send: Send | None = None
        self._kept: deque[str] = deque(maxlen=limits.REMEMBERED_LINES)
        self._unsent: list[str] = []
        self._total = 0
        self._was_my_turn = False
        visit.listeners.append(self._follow_turn)

    def attach(self, send: Send, enter: Enter) -> None:
        self._send = send
        self._unsent = []
        send(Lines(list(self._kept), self._situation.title, self._total))

    def detach(self) -> None:
        self._send = None

    def handle(self, message: FromPage) -> None:
        if isinstance(message, Command):
            self._write(f"> {message.text}")
            self.console.feed(message.text)

    def _write(self, line: str) -> None:
        self._kept.append(line)
        self._total += 1
        if not self._unsent:  # lines that are said together go together, and are read as one
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(line)

    def _flush(self) -> None:
        lines, self._unsent = self._unsent, []
        if self._send:
            self._send(Lines(lines, self._situation.title, self._total))

    def _follow_turn(self, news: News) -> None:
        is_my_turn = self._situation.is_my_turn
        if self._send and is_my_turn != self._was_my_turn:
            self._flush()  # for its title
            if is_my_turn:
                self._send(Bell())
        self._was_my_turn = is_my_turn
