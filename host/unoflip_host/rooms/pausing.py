"""When a room's clock stands still: on somebody's word, or for players who were cut off."""

import logging
from collections.abc import Callable

from unoflip_host.model.context import Context
from unoflip_host.model.members import STAND_IN_SECONDS, Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_protocol.updates import PauseCause

RETURN_SECONDS = 30  # for the rest, once one is back, where no owner can say "go on"
ARRIVAL_SECONDS = 10  # for the players to follow a game to this host
PLAYER_PAUSE_SECONDS = 300  # bots never ask to go on
WORDS = {"owner": "Paused", "waiting": "Paused until the players are back", None: "Play goes on"}

log = logging.getLogger(__name__)


class Pausing:
    def __init__(
        self,
        context: Context,
        policy: Policy,
        seating: Seating,
        cut_off: Callable[[], tuple[list[Member], list[Member]]],
    ) -> None:
        self._context, self._clock = context, context.clock
        self._policy, self._seating, self._cut_off = policy, seating, cut_off
        self._announced: PauseCause | None = None
        self._told_to_go_on = False
        self._seconds_since_return = 0
        self.frozen = False  # for a handover
        self.for_player: Member | None = None  # where nobody runs the table
        self._seconds_for_player = 0
        self.arrival_seconds = 0

    def order(self, *, paused: bool) -> None:
        """Pause; or go on, without whoever is still missing."""
        self._context.saved.paused, self.for_player = paused, None
        self._context.save()
        if not paused and self._clock.paused:
            self._told_to_go_on = True
            self._cover_the_missing()

    def grant(self, player: Member | None) -> None:
        """Begin a player's own pause, or end it."""
        self.for_player, self._seconds_for_player, self._context.changed = player, 0, True
        self.decide()

    def require_unfrozen(self) -> None:
        if self.frozen:
            raise Refusal("not_now", "The table is moving to another laptop: wait a moment.")

    def decide(self) -> None:
        waiting: PauseCause | None = "waiting" if self._must_wait() else None
        asked = self._context.saved.paused or self.frozen or self.for_player
        self._clock.paused = "owner" if asked else waiting

    def take_news(self) -> bool:
        """Whether the pause has changed since this was last asked. A change is logged."""
        if self._clock.paused == self._announced:
            return False
        self._announced = self._clock.paused
        log.info(WORDS[self._announced])
        if self._announced == "waiting":
            log.info(self._policy.how_to_go_on)
        return True

    def every_second(self) -> None:
        if player := self.for_player:
            self._seconds_for_player += 1
            gone = player.saved.left or (
                not player.peer and player.seconds_gone >= STAND_IN_SECONDS
            )
            if gone or self._seconds_for_player >= PLAYER_PAUSE_SECONDS:
                self.grant(None)
        if self.arrival_seconds and self._cut_off()[1]:
            self.arrival_seconds -= 1
            if not self.arrival_seconds:
                self._cover_the_missing()
        if self._clock.paused == "waiting" and not self._policy.owner and self._network_works():
            self._seconds_since_return += 1
            if self._seconds_since_return >= RETURN_SECONDS:
                self.order(paused=False)
        else:
            self._seconds_since_return = 0

    def _cover_the_missing(self) -> None:
        for member in self._cut_off()[0]:
            if member.presence == "away":
                self._seating.hand_to_stand_in(member)

    def _must_wait(self) -> bool:
        """Stand-ins never play out a game that everybody was cut off from."""
        people, connected = self._cut_off()
        if not connected:
            return bool(people) and not self._told_to_go_on
        self._told_to_go_on = False
        missing = any(member.presence == "away" for member in people)
        return missing and (self._clock.paused == "waiting" or not self._network_works())

    def _network_works(self) -> bool:
        """Somebody on the host's own machine says nothing about the Wi-Fi."""
        people, connected = self._cut_off()
        remote_lost = any(member.saved.remote for member in people if member.presence == "away")
        return any(
            not self._policy.is_founder(member) and (member.saved.remote or not remote_lost)
            for member in connected
        )
