"""Giving the organiser's orders, and asking what they need to say first. The host judges each."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

from unoflip_client.model.desk import DeskView
from unoflip_client.screens.toolkit.choices import Item
from unoflip_client.screens.toolkit.dialogs import Menu, Question, confirm
from unoflip_client.screens.toolkit.field import Field
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_net.errors import UnoflipError
from unoflip_net.text import checked
from unoflip_protocol.limits import MAX_CHAT


class Line(Protocol):
    """The way to the tournament. Each method may raise UnoflipError."""

    async def look(self) -> DeskView: ...
    async def order(self, command: str, *words: str) -> str: ...
    async def write_files(self, command: str, path: str) -> str: ...


class Orders:
    def __init__(self, shell: Shell, line: Line, on_reply: Callable[[str], object]) -> None:
        self._shell = shell
        self._line = line
        self._on_reply = on_reply

    def give(self, command: str, *words: object) -> None:
        self._send(partial(self._line.order, command, *map(str, words)))

    def write_files(self, command: str, path: str) -> None:
        self._send(partial(self._line.write_files, command, path))

    def confirm(self, question: str, text: str, yes: str, command: str, *words: object) -> None:
        confirm(self._shell, question, text, yes, partial(self.give, command, *words))

    def tell(self, heading: str, text: str) -> None:
        """Show a text that must be read, so it stays until it is dismissed."""
        self._shell.open(Menu(self._shell, heading, [Item("OK", lambda: None)], text))

    def ask_text(
        self,
        heading: str,
        text: str,
        then: Callable[[str], object],
        *,
        longest: int = MAX_CHAT,
        suggestion: str = "",
        may_be_empty: bool = False,
    ) -> None:
        def answer(typed: str) -> None:
            is_left_empty = may_be_empty and not typed.strip()
            then("" if is_left_empty else checked(typed, "answer", longest))

        self._shell.open(Question(self._shell, heading, text, Field(longest, suggestion), answer))

    def ask_number(
        self, heading: str, text: str, span: range, then: Callable[[int], object]
    ) -> None:
        def answer(typed: str) -> None:
            if not (typed.isdecimal() and int(typed) in span):
                raise ValueError(f"Type a whole number from {span.start} to {span[-1]:,}.")
            then(int(typed))

        self.ask_text(heading, text, answer)

    def _send(self, call: Callable[[], Awaitable[str]]) -> None:
        async def send() -> None:
            try:
                self._on_reply(await call())
            except UnoflipError as refusal:
                self._on_reply("")
                self.tell("Not done", str(refusal))

        # A menu's letter may be the start of a name that was meant for the search.
        self._shell.prose.commit(lambda: self._shell.spawn(send()))
