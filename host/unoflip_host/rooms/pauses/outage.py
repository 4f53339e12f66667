"""Whether to wait for players who were cut off together, and whose clients come back unaided."""

from collections.abc import Callable
from typing import Literal

from unoflip_host.model.members import Member
from unoflip_host.rooms.policy import Policy

RETURN_SECONDS = 30  # for the rest, once one is back, where no owner can say "go on"
ARRIVAL_SECONDS = 10  # for the players to follow a game to this host

# The people whom play would wait for, and the players who are connected.
CutOff = Callable[[], tuple[list[Member], list[Member]]]


class Outage:
    """Stand-ins never play out a game that everybody was cut off from."""

    def __init__(self, policy: Policy, cut_off: CutOff) -> None:
        self._policy, self._cut_off = policy, cut_off
        self._state: Literal["none", "waiting", "overruled"] = "none"
        self._seconds_since_return = 0
        self._seconds_to_arrive = 0

    def allow_time_to_arrive(self) -> None:
        """After a change of host, whose old host's player may never come."""
        self._seconds_to_arrive = ARRIVAL_SECONDS

    def extend_time_to_arrive(self) -> None:
        if self._seconds_to_arrive:
            self.allow_time_to_arrive()

    def overrule(self) -> None:
        """Let play go on even while nobody is connected."""
        self._state = "overruled"

    def must_wait(self) -> bool:
        people, connected = self._cut_off()
        if connected:
            missing = any(member.presence == "away" for member in people)
            waits = missing and (self._state == "waiting" or not self._network_works())
        elif self._state == "overruled":
            return False
        else:
            waits = bool(people)
        self._state = "waiting" if waits else "none"
        return waits

    def count_second(self, *, is_paused_anyway: bool) -> bool:
        """Returns whether those who are still away have had their time."""
        holds_play = self._state == "waiting" and not is_paused_anyway
        if holds_play and not self._policy.owner and self._network_works():
            self._seconds_since_return += 1
        else:
            self._seconds_since_return = 0
        if self._seconds_to_arrive and self._is_anybody_connected():
            self._seconds_to_arrive -= 1
            if not self._seconds_to_arrive:
                return True
        return self._seconds_since_return >= RETURN_SECONDS

    def _is_anybody_connected(self) -> bool:
        _, connected = self._cut_off()
        return bool(connected)

    def _network_works(self) -> bool:
        """Somebody on the host's own machine says nothing about the Wi-Fi."""
        people, connected = self._cut_off()
        remote_lost = any(member.saved.remote for member in people if member.presence == "away")
        return any(
            not self._policy.is_founder(member) and (member.saved.remote or not remote_lost)
            for member in connected
        )
