"""The full screen on a guest's terminal, among many in one process."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TextIO, cast

from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import Input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.gateway.terminal import GuestTerminal
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import color_depth
from unoflip_net.config.settings import Settings

URGENT_SECONDS = 0.5  # after a key, for its move to come back from the host


class RedrawQueue:
    """One screen in each turn of the loop, so that a key waits for no crowd of others."""

    def __init__(self) -> None:
        self._waiting: dict[Callable[[], None], float] = {}

    def add(self, redraw: Callable[[], None], urgency: float) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(0, self._next)
        self._waiting[redraw] = urgency

    def _next(self) -> None:
        redraw = max(self._waiting, key=self._waiting.__getitem__)
        del self._waiting[redraw]
        if self._waiting:
            asyncio.get_running_loop().call_later(0, self._next)  # timers run after sockets
        redraw()


class GuestShell(Shell):
    owns_process = False

    def __init__(self, terminal: GuestTerminal, settings: Settings, redraws: RedrawQueue) -> None:
        self._keys, output = _Keys(), _Output(terminal)
        super().__init__(
            settings, self._keys, output, depth=color_depth(output, terminal.environment)
        )
        self._redraws, self._typed_at = redraws, 0.0
        self.application.terminal_size_polling_interval = None
        self.application.invalidate = self._queue_redraw  # type: ignore[method-assign]

    def type(self, text: str) -> None:
        self._typed_at = self.clock.time()
        self._keys.feed(text)

    def drop_typing(self, notice: str) -> None:
        self._keys.reset()
        self.notify(notice)

    def end(self) -> None:
        clear_typeahead(self._keys)

    def _queue_redraw(self) -> None:
        urgent = self.clock.time() < self._typed_at + URGENT_SECONDS
        self._redraws.add(self._draw_now, self._typed_at * urgent)  # the latest key first

    def _draw_now(self) -> None:
        with self.guarded():
            self.application._redraw()  # its own way there takes two more turns of the loop


class _Keys(Input):
    """With no pipe between the channel and the screen, nothing can block."""

    def __init__(self) -> None:
        self._on_keys: Callable[[], None] = lambda: None
        self.reset()

    def reset(self) -> None:
        self._keys: list[KeyPress] = []
        self._parser = Vt100Parser(lambda key: self._keys.append(key))

    def feed(self, text: str) -> None:
        self._parser.feed(text)
        self._on_keys()

    def read_keys(self) -> list[KeyPress]:
        keys, self._keys = self._keys, []
        return keys

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    @contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        self._on_keys = input_ready_callback
        try:
            yield
        finally:
            self._on_keys = lambda: None

    def detach(self) -> AbstractContextManager[None]:
        return nullcontext()

    raw_mode = cooked_mode = detach  # ssh has set the guest's terminal

    @property
    def closed(self) -> bool:
        return False

    def fileno(self) -> int:
        raise NotImplementedError

    def typeahead_hash(self) -> str:
        return f"guest-{id(self)}"


class _Output(Vt100_Output):
    def __init__(self, terminal: GuestTerminal) -> None:
        def size() -> Size:
            return Size(terminal.rows, terminal.columns)

        term = terminal.environment.get("TERM")
        super().__init__(cast(TextIO, terminal), size, term, enable_cpr=False)

    def enable_mouse_support(self) -> None:
        super().enable_mouse_support()
        self.write_raw("\x1b[?1003l\x1b[?1000h")  # clicks only: every motion would count as typing
