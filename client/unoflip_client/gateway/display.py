"""The full screen on a guest's terminal. One process draws the screens of all the guests."""

import asyncio
from collections.abc import Callable
from typing import TextIO, cast

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import DummyInput
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.gateway.terminal import GuestTerminal
from unoflip_client.screens.terminal.display import TerminalDisplay, color_depth
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.terminal_input.reader import InputReader

# How long a redraw may wait for those of other guests.
KEY_SECONDS = 0  # after a key
MOVE_SECONDS = 0.2  # if it may show the move that the key made
NEWS_SECONDS = 0.4  # otherwise
ANSWER_SECONDS = 0.5  # for a move to come back from the host
COST_FACTOR = 5  # a screen waits this many times as long as its last redraw took


class RedrawQueue:
    """Draws one screen in each turn of the event loop, the one that is due first."""

    def __init__(self) -> None:
        self._due: dict[Callable[[], None], float] = {}

    def add(self, redraw: Callable[[], None], due: float) -> None:
        if not self._due:
            asyncio.get_running_loop().call_later(0, self._draw_next)
        self._due[redraw] = min(due, self._due.get(redraw, due))

    def _draw_next(self) -> None:
        redraw = min(self._due, key=lambda each: self._due[each])
        del self._due[redraw]
        if self._due:
            asyncio.get_running_loop().call_later(0, self._draw_next)  # timers run after sockets
        redraw()


class GuestDisplay(TerminalDisplay):
    """A terminal display that takes its keys from an ssh channel, and queues its redraws."""

    owns_process = False
    unused_columns = 0

    def __init__(self, terminal: GuestTerminal, redraws: RedrawQueue) -> None:
        output = _Output(terminal)
        super().__init__(_NoInput(), output, color_depth(output, terminal.environment))
        self.application.terminal_size_polling_interval = None
        self._loop = asyncio.get_running_loop()
        self._redraws = redraws
        self._typed_at = 0.0
        self._extra_wait = 0.0  # for a screen that is slow to draw
        self._early_notice = ""  # about typing that was dropped before the shell ran

    async def run(self, shell: Shell, on_open: Callable[[], None]) -> None:
        if self._early_notice:
            shell.notify(self._early_notice)
        with create_app_session(self.application.input, self.application.output):
            await super().run(shell, on_open)

    def type(self, text: str) -> None:
        if not self.application.is_running:
            return  # there is no page yet that the keys could be meant for
        self._typed_at = self._loop.time()
        with self._shell.guarded():
            super().type(text)
        self._redraws.add(self._draw_now, self._typed_at + KEY_SECONDS + self._extra_wait)

    def drop_typing(self, notice: str) -> None:
        self._reader = InputReader()
        if self.application.is_running:
            self._shell.notify(notice)
        else:
            self._early_notice = notice

    def resized(self) -> None:
        self.invalidate()

    def invalidate(self) -> None:
        now = self._loop.time()
        may_show_own_move = now < self._typed_at + ANSWER_SECONDS
        patience = MOVE_SECONDS if may_show_own_move else NEWS_SECONDS
        self._redraws.add(self._draw_now, now + patience + self._extra_wait)

    def _draw_now(self) -> None:
        """Render at once. Asking the application would take two more turns of the loop."""
        app = self.application
        if not (app.is_running and app.context):
            return
        began = self._loop.time()
        with self._shell.guarded():
            app.context.copy().run(app.renderer.render, app, app.layout)
        self._extra_wait = COST_FACTOR * (self._loop.time() - began)


class _NoInput(DummyInput):
    """The application's input, which never gives a key or ends: keys come from the channel."""

    @property
    def closed(self) -> bool:
        return False


class _UnwrappedFile:
    """A file that turns line wrapping off only for the length of each write."""

    def __init__(self, terminal: GuestTerminal) -> None:
        self._terminal = terminal
        self.encoding = terminal.encoding

    def write(self, text: str) -> None:
        self._terminal.write(f"\x1b[?7l{text}\x1b[?7h")

    def flush(self) -> None:
        pass


class _Output(Vt100_Output):
    """prompt_toolkit's output, with as few terminal modes as possible.

    If this laptop dies, every mode stays set on the guest's terminal.
    """

    def __init__(self, terminal: GuestTerminal) -> None:
        def size() -> Size:
            return Size(terminal.rows, terminal.columns)

        term = terminal.environment.get("TERM")
        super().__init__(cast(TextIO, _UnwrappedFile(terminal)), size, term, enable_cpr=False)

    def disable_autowrap(self) -> None:
        pass  # `_UnwrappedFile` does it

    def enable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000h\x1b[?1006h")  # clicks only: every motion would count as typing

    def disable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000l\x1b[?1006l")
