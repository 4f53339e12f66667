"""What a program prints: read as it comes, so that it never blocks, and kept within bounds."""

import os
import secrets
import threading
import time
from queue import SimpleQueue

KEPT_BYTES = 64 * 1024
GAP = b"\n[... too much was printed, and the middle is left out ...]\n"


def shortened(printed: bytes) -> bytes:
    """The output, with its middle left out if it is longer than KEPT_BYTES."""
    if len(printed) <= KEPT_BYTES:
        return printed
    return printed[: KEPT_BYTES // 2] + GAP + printed[-KEPT_BYTES // 2 :]


class Prints:
    """A pipe for a program's standard error."""

    def __init__(self) -> None:
        source, self.sink = os.pipe()
        self._mark = secrets.token_bytes(16)
        self._taken: SimpleQueue[bytes] = SimpleQueue()
        self._lock = threading.Lock()
        self._rest: bytes | None = None  # None until closed, and then what is still to be taken
        threading.Thread(target=self._read, args=(source,), daemon=True).start()

    def take(self) -> bytes:
        """All that was printed since the last call."""
        with self._lock:
            if self._rest is None:
                return self._drain()
            rest = self._rest
            self._rest = b""
            return rest

    def close(self) -> None:
        """Close the pipe. What was printed until now can still be taken."""
        with self._lock:
            if self._rest is None:
                self._rest = self._drain()
                os.close(self.sink)

    def _drain(self) -> bytes:
        """Collect what has been printed, by sending a mark down the pipe and waiting for it."""
        while True:
            try:
                os.write(self.sink, self._mark)
            except BlockingIOError:  # the program shares the pipe, and may change its mode
                time.sleep(0.001)
            else:
                return self._taken.get()

    def _read(self, source: int) -> None:
        """Read the pipe in a thread, and hand over what came before each mark."""
        pending = b""
        with os.fdopen(source, "rb", buffering=0) as pipe:
            while chunk := pipe.read(KEPT_BYTES):
                *marked, pending = map(shortened, (pending + chunk).split(self._mark))
                for printed in marked:
                    self._taken.put(printed)
