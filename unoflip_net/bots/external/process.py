"""Somebody else's program, asked one line at a time and never waited on without a limit.

Threads do the reading and writing, because Windows can't poll a pipe.
"""

import io
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import BinaryIO, cast

from unoflip_net.bots.external.prints import Prints
from unoflip_net.processes import detached

MAX_ANSWER_BYTES = 64 * 1024
EXIT_SECONDS = 0.5  # for a program to end by itself once its input or output is closed
# -P keeps the working folder's files from hiding modules, and -B leaves no __pycache__ there.
PYTHON = (sys.executable, "-P", "-B", "-X", "utf8", "-m")

_running: set["Program"] = set()
_starting = threading.Lock()


class Breakdown(Exception):
    """The program can't be asked again. The text is a sentence that says why."""

    at_start_up = False


class Timeout(Breakdown):
    """The program didn't answer in time."""


def take_standard_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In a child, the pipes to its parent. From now on, prints go to stderr and input is empty."""
    stdin, stdout, stderr = 0, 1, 2
    from_parent = os.fdopen(os.dup(stdin), "rb")
    to_parent = os.fdopen(os.dup(stdout), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), stdin)
    os.dup2(stderr, stdout)
    sys.stdout = sys.stderr
    return from_parent, to_parent


def kill_all_before_exit() -> None:
    """End every program, from any thread. No other can start afterwards."""
    _starting.acquire()
    for program in list(_running):
        program.kill()


class Program:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        with _starting, ExitStack() as undo:
            try:
                self._prints = Prints()
                undo.callback(self._prints.close)
                self._process = subprocess.Popen(
                    command,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=self._prints.sink,
                    **detached(outlives_terminal=False),
                )
            except OSError as error:
                raise Breakdown(f"The bot could not start: {error.strerror}.") from None
            undo.pop_all()
            _running.add(self)
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._converse, daemon=True).start()

    def take_prints(self) -> bytes:
        """What the program wrote to standard error since the last call."""
        return self._prints.take()

    def ask(self, line: bytes, seconds: float) -> bytes:
        self._questions.put(line + b"\n")
        try:
            data = self._answers.get(timeout=seconds)
        except Empty:
            raise Timeout(
                f"The bot gave no answer in {seconds:g} s (too slow, or not flushed)."
            ) from None
        answer, newline, more = data.partition(b"\n")
        if len(data) > MAX_ANSWER_BYTES:
            raise Breakdown("The bot flooded its output.")
        if more.strip():
            raise Breakdown("The bot wrote more than one line for one message.")
        if not newline:
            raise Breakdown(self._how_it_ended())
        return answer

    def close(self) -> None:
        """Close the program's input, and give it a moment to finish."""
        try:
            self._questions.put(b"")
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
        finally:
            self.kill()

    def kill(self) -> None:
        """End the program, and whatever it started."""
        if self not in _running:
            return
        if sys.platform == "win32":
            if self._process.poll() is None:
                tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
                subprocess.run(tree, capture_output=True, check=False)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        _running.discard(self)
        self._questions.put(b"")
        self._prints.close()

    def _how_it_ended(self) -> str:
        try:
            code = self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return "The bot closed its output."
        if code < 0:
            return f"The bot was ended by signal {-code}."
        return f"The bot exited with status {code}."

    def _converse(self) -> None:
        """In a thread, write each question and read its answer. An empty question ends it."""
        stdin = self._process.stdin
        stdout = cast(io.BufferedReader, self._process.stdout)
        assert stdin is not None
        with suppress(OSError), stdout, stdin:
            while question := self._questions.get():
                # If the program has exited, still read what it wrote, which may say why.
                with suppress(OSError):
                    stdin.write(question)
                    stdin.flush()
                data = b""
                while b"\n" not in data and len(data) <= MAX_ANSWER_BYTES:
                    chunk = stdout.read1(MAX_ANSWER_BYTES)
                    if not chunk:
                        break
                    data += chunk
                self._answers.put(data)
