"""The full screen on a guest's terminal, among many in one process."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TextIO, cast

from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import Input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.input.vt100_parser import _IS_PREFIX_OF_LONGER_MATCH_CACHE, Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output.vt100 import Vt100_Output

from unoflip_client.gateway import limits
from unoflip_client.gateway.terminal import GuestTerminal
from unoflip_client.screens.toolkit.shell import Shell
from unoflip_client.screens.toolkit.theme import color_depth
from unoflip_net.config.settings import Settings

# How long a redraw may wait for others: a key's, one that may show that key's move, and the rest.
KEY_SECONDS, MOVE_SECONDS, NEWS_SECONDS = 0, 0.2, 0.4
ANSWER_SECONDS = 0.5  # for a move to come back from the host
COST_FACTOR = 5
PASTE = "\x1b[200~"


class RedrawQueue:
    """One screen in each turn of the loop, the one that is due first."""

    def __init__(self) -> None:
        self._due: dict[Callable[[], None], float] = {}

    def add(self, redraw: Callable[[], None], due: float) -> None:
        if not self._due:
            asyncio.get_running_loop().call_later(0, self._next)
        self._due[redraw] = min(due, self._due.get(redraw, due))

    def _next(self) -> None:
        redraw = min(self._due, key=self._due.__getitem__)
        del self._due[redraw]
        if self._due:
            asyncio.get_running_loop().call_later(0, self._next)  # timers run after sockets
        redraw()


class GuestShell(Shell):
    owns_process = False

    def __init__(self, terminal: GuestTerminal, settings: Settings, redraws: RedrawQueue) -> None:
        self._keys, output = _Keys(), _Output(terminal)
        super().__init__(
            settings, self._keys, output, depth=color_depth(output, terminal.environment)
        )
        self._redraws, self._typed_at, self._cost = redraws, 0.0, 0.0
        self.application.terminal_size_polling_interval = None
        self.application.invalidate = self._queue_redraw  # type: ignore[method-assign]

    def type(self, text: str) -> None:
        self._typed_at = self.clock.time()
        with self.guarded():
            self._keys.feed(text)
        self._redraws.add(self._draw_now, self._typed_at + KEY_SECONDS + self._cost)

    def drop_typing(self, notice: str) -> None:
        self._keys.reset()
        self.notify(notice)

    def end(self) -> None:
        clear_typeahead(self._keys)

    def _queue_redraw(self) -> None:
        now = self.clock.time()
        patience = MOVE_SECONDS if now < self._typed_at + ANSWER_SECONDS else NEWS_SECONDS
        self._redraws.add(self._draw_now, now + patience + self._cost)

    def _draw_now(self) -> None:
        """A screen that is slow to draw waits longer for its next turn."""
        began = self.clock.time()
        with self.guarded():
            self.application._redraw()  # its own way there takes two more turns of the loop
        self._cost = COST_FACTOR * (self.clock.time() - began)


class _Keys(Input):
    """With no pipe between the channel and the screen, nothing can block."""

    def __init__(self) -> None:
        self._on_keys: Callable[[], None] = lambda: None
        self._keys: list[KeyPress] = []
        self.reset()

    def reset(self) -> None:
        self._unfinished = ""
        self._parser = Vt100Parser(self._take)

    def _take(self, key: KeyPress) -> None:
        self._unfinished = ""
        self._keys.append(key)

    def feed(self, text: str) -> None:
        """The parser has no limits: it is slow on an endless sequence, and caches every one."""
        for char in text:
            self._unfinished += char
            self._parser.feed(char)
            pasting = self._unfinished.startswith(PASTE)
            if len(self._unfinished) > (limits.MAX_PASTE if pasting else limits.MAX_SEQUENCE):
                self.reset()
        if len(_IS_PREFIX_OF_LONGER_MATCH_CACHE) > limits.MAX_CACHED_SEQUENCES:
            _IS_PREFIX_OF_LONGER_MATCH_CACHE.clear()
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


class _Frames:
    """A file that turns line wrapping off only for the length of each write."""

    def __init__(self, terminal: GuestTerminal) -> None:
        self._terminal, self.encoding = terminal, terminal.encoding

    def write(self, text: str) -> None:
        self._terminal.write(f"\x1b[?7l{text}\x1b[?7h")

    def flush(self) -> None:
        pass


class _Output(Vt100_Output):
    """It sets few modes, because they all stay set on a guest's terminal if this laptop dies."""

    def __init__(self, terminal: GuestTerminal) -> None:
        def size() -> Size:
            return Size(terminal.rows, terminal.columns)

        term = terminal.environment.get("TERM")
        super().__init__(cast(TextIO, _Frames(terminal)), size, term, enable_cpr=False)

    def disable_autowrap(self) -> None:
        pass  # `_Frames` does it

    def enable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000h\x1b[?1006h")  # clicks only: every motion would count as typing

    def disable_mouse_support(self) -> None:
        self.write_raw("\x1b[?1000l\x1b[?1006l")
