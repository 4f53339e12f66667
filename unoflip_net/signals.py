"""Hearing a request to stop, on every system."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def on_signals(handler: Callable[[], object], *names: str) -> Iterator[None]:
    """During the block, call `handler` in the running loop when one of these signals comes.

    A signal that this system doesn't have is passed over.
    """
    loop = asyncio.get_running_loop()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    with ExitStack() as restore:
        for number in numbers:
            if sys.platform == "win32":  # its loop has no add_signal_handler
                before = signal.signal(number, lambda *_: loop.call_soon_threadsafe(handler))
                restore.callback(signal.signal, number, before)
            else:
                loop.add_signal_handler(number, handler)
                restore.callback(loop.remove_signal_handler, number)
        yield
