"""The clock on which a game's deadlines are set."""

from unoflip_protocol.messages.updates import PauseCause


class GameClock:
    """A clock that stands still during a pause, so that no deadline has to be moved.

    `now` is the game's time. `real` is the host's time, which goes on during a pause.
    """

    def __init__(self, now: float, real: float) -> None:
        self.now = now
        self.real = real
        self.paused: PauseCause | None = None

    def advance(self, real: float) -> None:
        if not self.paused:
            self.now += real - self.real
        self.real = real

    def until(self, deadline: float) -> float:
        """The seconds that are left until a deadline, or 0 once it has passed."""
        return max(0.0, deadline - self.now)
