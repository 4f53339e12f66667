"""The one way in which a room counts a long wait."""


class Countdown:
    """A wait of whole seconds, which its user ticks once a second.

    It counts ticks rather than reading a clock, so a second that gets no tick is no part of the
    wait. A countdown of 0 seconds is over from the start.
    """

    def __init__(self, seconds: int) -> None:
        self._seconds = seconds
        self._elapsed = 0

    @property
    def elapsed(self) -> int:
        """The seconds that have been counted. They go on rising after the countdown is over."""
        return self._elapsed

    @property
    def seconds_left(self) -> int:
        return max(0, self._seconds - self._elapsed)

    @property
    def is_over(self) -> bool:
        return self._elapsed >= self._seconds

    @property
    def has_just_ended(self) -> bool:
        """Whether the latest tick was the one that ended the countdown."""
        return self._seconds > 0 and self._elapsed == self._seconds

    def tick(self) -> None:
        self._elapsed += 1

    def tick_or_restart(self, still_waiting: bool) -> None:
        """Count a second of a wait that must be unbroken, or start again if it was broken."""
        if still_waiting:
            self.tick()
        else:
            self.restart()

    def restart(self) -> None:
        self._elapsed = 0
