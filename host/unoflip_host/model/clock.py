from unoflip_protocol.messages.updates import PauseCause


class GameClock:
    """Stands still during a pause, so that every deadline on it keeps its time."""

    def __init__(self, now: float, real: float) -> None:
        self.now = now
        self.real = real
        self.paused: PauseCause | None = None

    def advance(self, real: float) -> None:
        if not self.paused:
            self.now += real - self.real
        self.real = real

    def until(self, deadline: float) -> float:
        return max(0.0, deadline - self.now)
