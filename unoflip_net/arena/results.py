"""What comes of trying and playing bots, as workers report it."""

from msgspec import Struct

from unoflip_net.bots import View
from unoflip_net.records import Record


class Trial(Struct):
    """How an entrant's first start went. `failure` is None if it started."""

    entrant: int
    failure: str | None
    printed: str


class RoundId(Struct, frozen=True):
    """Which round of a contest this is. Both numbers count from 1."""

    match: int | None
    round: int

    def __str__(self) -> str:
        if self.match:
            return f"match {self.match:,}, round {self.round}"
        return f"round {self.round:,}"

    def stem(self, digits: int = 1) -> str:
        """The round's name in a file's name, with its first number padded to `digits`."""
        if self.match:
            return f"match-{self.match:0{digits}}-round-{self.round:02}"
        return f"round-{self.round:0{digits}}"


class RoundResult(Struct):
    """How one round went. The winners, and the keys of each dict, are entrants, not seats."""

    id: RoundId
    winners: tuple[int, ...] = ()  # one entrant or a pair, or none if the round was stopped
    held: dict[int, int] = {}  # the points left in each hand
    faults: dict[int, dict[str, int]] = {}  # how often each reason came up
    printed: dict[int, str] = {}
    record: Record | None = None


class Incident(Struct):
    """The fault that stops a strict contest."""

    entrant: int
    reason: str
    view: View
    round: RoundResult  # as far as it got


class DealResult(Struct):
    table: list[int]  # entrants
    winners: list[tuple[int, ...]] = []  # of each rotation's game, as in a RoundResult
    rounds: list[RoundResult] = []
    decisions: int = 0
    incident: Incident | None = None
