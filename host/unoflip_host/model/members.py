"""The people and bots in a room, and their connections."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from unoflip_host.model.schema import SavedMember
from unoflip_protocol import limits
from unoflip_protocol.updates import MemberView, Presence

if TYPE_CHECKING:
    from unoflip_host.table.table import Table


class Refusal(Exception):
    """A request or a hello that is turned down, with no effect."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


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
    """A connection, as far as a room knows it."""

    address: str
    local: bool = False  # from the host's own machine
    member: "Member | None" = None
    dismissed: bool = False
    allowance: Allowance = field(default_factory=lambda: Allowance(limits.MESSAGE_RATE))


class Member:
    def __init__(self, saved: SavedMember) -> None:
        self.saved = saved
        self.id = saved.id
        self.peer: Peer | None = None
        self.table: Table | None = None  # where they sit or look on
        self.ready = saved.role == "waiting" and saved.wants_seat
        self.stand_in = saved.left or saved.role == "out"
        self.timeouts = 0  # in a row
        self.seconds_gone = 0
        self.chat = Allowance(limits.CHAT_RATE)

    @property
    def name(self) -> str:
        return self.saved.name

    @property
    def presence(self) -> Presence:
        if self.saved.bot:
            return "bot"
        if self.stand_in:
            return "stand_in"
        return "here" if self.peer else "away"

    @property
    def automatic(self) -> bool:
        return self.stand_in or self.saved.bot is not None

    @property
    def available(self) -> bool:
        return self.peer is not None or self.saved.bot is not None

    @property
    def is_playing(self) -> bool:
        return self.table is not None and not self.table.over and self in self.table.seats

    def view(self) -> MemberView:
        ready = self.ready or self.saved.bot is not None
        return MemberView(
            self.id, self.name, self.saved.role, self.available, ready, self.saved.bot
        )
