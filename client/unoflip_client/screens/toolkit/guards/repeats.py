"""Tells a key that is held down from one that is pressed again. Terminals don't mark repeats.

A held key comes once, again after a delay, and then in a quick stream. Its first repeat looks just
like a second press, so a second press waits a moment, and is dropped if the stream follows.
"""

from collections.abc import Callable

from unoflip_client.model.clock import Clock, Timer

LONGEST_DELAY_SECONDS = 1.1  # before a held key's first repeat; Windows allows one second
STREAM_SECONDS = 0.125  # repeats come quicker than this, and a finger seldom does


class RepeatGuard:
    def __init__(self, clock: Clock, later: Callable[[float, Callable[[], None]], Timer]) -> None:
        self._clock = clock
        self._later = later
        self._last_name = ""
        self._last_at = 0.0
        self._count = 0  # how often that key has come in a row, without a long pause
        self._waiting: tuple[Callable[[], object], Timer] | None = None  # a second press

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def press(
        self, name: str, handle: Callable[[], object], may_repeat: Callable[[], bool]
    ) -> None:
        """Handle a key now, in a moment, or not at all."""
        now = self._clock.time()
        gap = now - self._last_at
        if name != self._last_name or gap > LONGEST_DELAY_SECONDS:
            self._count = 0
        self._last_name, self._last_at = name, now
        self._count += 1
        is_stream = self._count > 2 and gap <= STREAM_SECONDS
        if is_stream:
            self._take_waiting()
        else:
            self.release()
        if self._count == 1 or may_repeat():
            handle()
        elif not is_stream:
            self._waiting = handle, self._later(STREAM_SECONDS, self.release)

    def release(self) -> None:
        """Handle the press that waits, since no stream has followed it."""
        if handle := self._take_waiting():
            handle()

    def _take_waiting(self) -> Callable[[], object] | None:
        if self._waiting is None:
            return None
        (handle, timer), self._waiting = self._waiting, None
        timer.cancel()
        return handle
