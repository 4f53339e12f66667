"""A program on a pseudo-terminal."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Self

import pyte

if sys.platform == "win32":
    sys.exit("This benchmark needs a pseudo-terminal: run it on macOS or Linux.")

import pty
import termios

PATIENCE_SECONDS = 30
QUIET_SECONDS = 0.05


class Terminal:
    def __init__(
        self, command: Sequence[str], environment: dict[str, str], size: tuple[int, int] = (80, 24)
    ) -> None:
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = pty.openpty()
        termios.tcsetwinsize(slave, size[::-1])
        looks = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        self._started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=slave, stdout=slave, stderr=slave, env=environment | looks
        )
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def fileno(self) -> int:
        return self._master

    def type(self, keys: bytes) -> None:
        os.write(self._master, keys)

    def seconds_until(self, text: str) -> float:
        """From the start of the program to the output that shows this text."""
        while time.perf_counter() - self._started < PATIENCE_SECONDS:
            if output := self._read(1):
                arrived = time.perf_counter()
                self._stream.feed(output)
                if text in "\n".join(self.screen.display):
                    return arrived - self._started
        raise TimeoutError(f"{text!r} never showed:\n" + "\n".join(self.screen.display))

    def seconds_to_show(self, keys: bytes, text: str) -> float:
        """From writing the keys to the output that has this text, in one style and on one line."""
        start = time.perf_counter()
        drawn = b""
        self.type(keys)
        while text.encode() not in drawn:
            if not (output := self._read(PATIENCE_SECONDS)):
                raise TimeoutError(f"{text!r} never showed")
            drawn += output
        seconds = time.perf_counter() - start
        self._stream.feed(drawn)
        return seconds

    def seconds_to_redraw(self, keys: bytes) -> float:
        """From writing the keys to the last byte of what they draw."""
        start, drawn = time.perf_counter(), b""
        self.type(keys)
        while output := self._read(QUIET_SECONDS if drawn else PATIENCE_SECONDS):
            drawn, end = drawn + output, time.perf_counter()
        if not drawn:
            raise TimeoutError("the keys drew nothing")
        self._stream.feed(drawn)
        return end - start

    def idle(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._stream.feed(self._read(left))

    def _read(self, seconds: float) -> bytes:
        ready, _, _ = select.select([self._master], [], [], seconds)
        return os.read(self._master, 1 << 16) if ready else b""
