"""Plain mode's console: it writes lines, and queues the lines that are typed."""

import asyncio
import io
import os
import shutil
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, cast

from unoflip_client.terminal_input.reader import typed_text
from unoflip_net.storage.textfiles import redirect
from unoflip_net.text import clean

MAX_LINE = 1000
MAX_REPEATED = 100  # lines
MAX_WAITING_LINES = 100  # so that an endless pipe can't fill the memory


class Console:
    def __init__(
        self,
        write: Callable[[str], None],
        *,
        interactive: bool,
        columns: Callable[[], int] | None = None,
    ) -> None:
        """`columns` gives the width of the terminal, if the lines go to one."""
        self.interactive = interactive  # a person types, so questions can be asked
        self.stopped = asyncio.Event()
        self._write = write
        self._columns = columns
        self._lines: deque[str] = deque()
        self._said: deque[str] = deque(maxlen=MAX_REPEATED)  # since the last line was taken
        self._said_before: list[str] = []
        self._ended = False
        self._arrived = asyncio.Event()
        self._asking = asyncio.Lock()
        self._free_places = threading.Semaphore(MAX_WAITING_LINES)  # in the queue of lines

    def say(self, *lines: str) -> None:
        self._said += lines
        try:
            for line in lines:
                for row in rows_of(line, self._columns() if self._columns else None):
                    self._write(row)
        except OSError:
            self.stop()  # nobody reads any more

    def say_last(self, line: str) -> None:
        """End the answer to the latest command with this line, unless it does already."""
        if not self._said or self._said[-1] != line:
            self.say(line)

    def repeat(self) -> None:
        """Say again whatever was said between the command before and this one."""
        self.say(*self._said_before)

    def feed(self, line: str | None) -> None:
        """Add a typed line, or with None, the end of input."""
        if line is None:
            self._ended = True
        elif not self._ended:
            self._lines.append(clean(typed_text(line)))
        self._arrived.set()

    def stop(self) -> None:
        """End the input now, dropping the lines that wait."""
        self._lines.clear()
        self.feed(None)
        self.stopped.set()

    async def wait_for_input(self) -> None:
        """Wait until `read` can return. Cancelling this loses no line."""
        await asyncio.sleep(0)  # a full pipe must not starve the connection
        while not self._lines and not self._ended:
            self._arrived.clear()
            await self._arrived.wait()

    async def read(self) -> str | None:
        """The next line that answers no question, or None at the end of input."""
        await self.wait_for_input()
        while self._asking.locked():
            async with self._asking:
                pass
            await self.wait_for_input()
        return self._take()

    async def ask(self, question: str) -> str | None:
        """Ask a question, and return the answer, or None at the end of input.

        If the console is stopped meanwhile, this never returns.
        """
        async with self._asking:
            self.say(question)
            await self.wait_for_input()
            answer = self._take()
        if self.stopped.is_set():
            await asyncio.Future()  # whoever heeds `stopped` cancels this
        return answer

    def _take(self) -> str | None:
        if not self._lines:
            return None
        self._said_before = list(self._said) or self._said_before
        self._said.clear()
        self._free_places.release()
        return self._lines.popleft()

    def listen(self, source: BinaryIO, encoding: str) -> None:
        """Feed the lines of a stream from a thread, because Windows can't poll a console."""
        loop = asyncio.get_running_loop()

        def pump() -> None:
            with suppress(RuntimeError):  # the loop has closed
                for line in read_lines(source, encoding):
                    self._free_places.acquire()
                    loop.call_soon_threadsafe(self.feed, line)
                loop.call_soon_threadsafe(self.feed, None)

        threading.Thread(target=pump, daemon=True).start()


def rows_of(line: str, columns: int | None) -> list[str]:
    """A line broken between its words, where a terminal would break it anywhere."""
    if columns is None or not line:
        return [line]
    from wcwidth import wrap  # a pipe has no columns, and is spared the import

    return wrap(line, columns, break_long_words=False, break_on_hyphens=False)


def read_lines(source: BinaryIO, encoding: str) -> Iterator[str]:
    """The lines of a stream, each cut to MAX_LINE characters."""
    text = io.TextIOWrapper(source, encoding, errors="replace")
    with suppress(OSError, ValueError):  # a terminal that has gone is the end of input
        while line := text.readline(MAX_LINE):
            part = line
            while part and not part.endswith("\n"):  # the rest of a long line is no command
                part = text.readline(MAX_LINE)
            yield line.removesuffix("\n")


def open_console() -> Console:
    """The console on standard input and output."""
    console = Console(
        _print,
        interactive=bool(sys.stdin and sys.stdin.isatty()),
        columns=_terminal_columns if sys.stdout and sys.stdout.isatty() else None,
    )
    if isinstance(sys.stdin, io.TextIOWrapper) and isinstance(sys.stdin.buffer, io.BufferedReader):
        # Unbuffered: Python aborts at exit if a daemon thread holds the buffer's lock.
        console.listen(cast(BinaryIO, sys.stdin.buffer.raw), sys.stdin.encoding)
    else:
        console.feed(None)
    return console


def _terminal_columns() -> int:
    return shutil.get_terminal_size().columns


def _print(line: str) -> None:
    try:
        print(line, flush=True)
    except OSError:
        # Python would complain again when it flushes at exit.
        redirect(sys.stdout, os.devnull)
        raise
