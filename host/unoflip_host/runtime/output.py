"""Printing that can't block the host."""

import os
import queue
import threading
from contextlib import suppress
from typing import Self, TextIO

from unoflip_net.storage.textfiles import redirect

MAX_BACKLOG = 50_000  # lines; later ones are dropped until the reader catches up


class BackgroundWriter:
    """Writes from a thread, so that an unread pipe or a paused console stops no game."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lines: queue.Queue[str | None] = queue.Queue(MAX_BACKLOG)
        self._thread = threading.Thread(target=self._drain, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.put(None)
        self._thread.join()

    def write(self, text: str) -> None:
        with suppress(queue.Full):
            self._lines.put_nowait(text)

    def _drain(self) -> None:
        while (text := self._lines.get()) is not None:
            try:
                self._stream.write(text)
                self._stream.flush()
            except OSError:  # whoever was reading has gone, which is no reason to end a game
                redirect(self._stream, os.devnull)
