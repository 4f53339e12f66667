"""Whether to wait for players who were cut off together, as when the Wi-Fi fails."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.rooms.policy import Policy

RETURN_SECONDS = 30  # for the others to return once one is back, if no owner can say "go on"
ARRIVAL_SECONDS = 10  # for the players to follow a game to this host


class RollCall(NamedTuple):
    needed: list[Member]  # the people whom play would wait for
    connected: list[Member]  # the people for whom it would be worth going on


class Outage:
    """Keeps the stand-ins from playing out a game that everybody was cut off from."""

    def __init__(self, policy: Policy, roll_call: Callable[[], RollCall]) -> None:
        self._policy = policy
        self._roll_call = roll_call
        self._state: Literal["none", "waiting", "overruled"] = "none"
        self._time_to_return = Countdown(RETURN_SECONDS)
        self._time_to_arrive = Countdown(0)

    def allow_time_to_arrive(self) -> None:
        """Limit the wait after a change of host, since the old host's player may never come."""
        self._time_to_arrive = Countdown(ARRIVAL_SECONDS)

    def extend_time_to_arrive(self) -> None:
        if not self._time_to_arrive.is_over:
            self._time_to_arrive.restart()

    def overrule(self) -> None:
        """Let play go on even while nobody is connected."""
        self._state = "overruled"

    def must_wait(self) -> bool:
        """Whether play must wait now. A wait that has begun lasts until nobody is away."""
        needed, connected = self._roll_call()
        if connected:
            is_anybody_away = any(member.presence == "away" for member in needed)
            waits = is_anybody_away and (self._state == "waiting" or not self._network_works())
        elif self._state == "overruled":
            return False
        else:
            waits = bool(needed)
        self._state = "waiting" if waits else "none"
        return waits

    def count_second(self, *, is_paused_anyway: bool) -> bool:
        """Count a second, and return whether those who are still away have had their time."""
        holds_play = self._state == "waiting" and not is_paused_anyway
        could_return = holds_play and not self._policy.owner and self._network_works()
        self._time_to_return.tick_or_restart(could_return)
        if not self._time_to_arrive.is_over and self._roll_call().connected:
            self._time_to_arrive.tick()
            if self._time_to_arrive.is_over:
                return True
        return self._time_to_return.is_over

    def _network_works(self) -> bool:
        """Whether somebody's connection shows that the missing players could come back too."""
        needed, connected = self._roll_call()
        witnesses = [member for member in connected if not self._policy.is_founder(member)]
        if any(member.saved.remote for member in needed if member.presence == "away"):
            # Somebody on the host's own machine says nothing about the Wi-Fi.
            witnesses = [member for member in witnesses if member.saved.remote]
        return bool(witnesses)
