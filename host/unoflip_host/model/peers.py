"""Connections, as far as a room knows them, and how much each may send."""

from dataclasses import dataclass, field

from unoflip_protocol import limits
from unoflip_protocol.requests import Seen


class Allowance:
    """A token bucket."""

    def __init__(self, rate: tuple[int, float]) -> None:
        self._burst, self._per_second = rate
        self._tokens = float(self._burst)
        self._at = 0.0

    def left(self, now: float) -> float:
        self._tokens = min(self._burst, self._tokens + (now - self._at) * self._per_second)
        self._at = now
        return self._tokens

    def spend(self, now: float) -> bool:
        if self.left(now) < 1:
            return False
        self._tokens -= 1
        return True

    def grant(self, tokens: int) -> None:
        self._tokens += tokens


@dataclass(eq=False)
class Peer:
    address: str
    local: bool = False  # from the host's own machine
    member: int | None = None
    features: frozenset[str] = frozenset()  # from its hello
    missed_from: Seen | None = None  # until it has been told what it missed
    dismissed: bool = False
    allowance: Allowance = field(default_factory=lambda: Allowance(limits.MESSAGE_RATE))
