"""When a room's clock stands still: on somebody's word, or for players who were cut off."""

import logging
from typing import TYPE_CHECKING

from unoflip_protocol.updates import PauseCause

if TYPE_CHECKING:
    from unoflip_host.rooms.room import Room

RETURN_SECONDS = 30  # for the rest, once one is back, where no owner can say "go on"
WORDS = {"owner": "Paused", "waiting": "Paused until the players are back", None: "Play goes on"}

log = logging.getLogger(__name__)


class Pausing:
    def __init__(self, room: "Room") -> None:
        self._room = room
        self._announced: PauseCause | None = None
        self._told_to_go_on = False
        self._seconds_since_return = 0

    def order(self, *, paused: bool) -> None:
        """Pause; or go on, without whoever is still missing."""
        room = self._room
        room.saved.paused = paused
        room.save()
        if not paused and room.clock.paused:
            self._told_to_go_on = True
            for member in room.cut_off()[0]:
                if member.presence == "away":
                    room.hand_to_stand_in(member)

    def decide(self) -> None:
        waiting: PauseCause | None = "waiting" if self._must_wait() else None
        self._room.clock.paused = "owner" if self._room.saved.paused else waiting

    def announce(self) -> None:
        room = self._room
        if room.clock.paused != self._announced:
            self._announced = room.clock.paused
            log.info(WORDS[self._announced])
            if self._announced == "waiting" and room.saved.founder is None:
                log.info("To go on without them, run: unoflip admin resume")
            room.broadcast.inform(room.members.values())
            for table in room.tables:
                room.tables.try_run(table, table.refresh)

    def every_second(self) -> None:
        room = self._room
        if room.clock.paused == "waiting" and not room.owner and self._network_works():
            self._seconds_since_return += 1
            if self._seconds_since_return >= RETURN_SECONDS:
                self.order(paused=False)
        else:
            self._seconds_since_return = 0

    def _must_wait(self) -> bool:
        """Stand-ins never play out a game that everybody was cut off from."""
        people, connected = self._room.cut_off()
        if not connected:
            return bool(people) and not self._told_to_go_on
        self._told_to_go_on = False
        missing = any(member.presence == "away" for member in people)
        return missing and (self._room.clock.paused == "waiting" or not self._network_works())

    def _network_works(self) -> bool:
        """Somebody on the host's own machine says nothing about the Wi-Fi."""
        people, connected = self._room.cut_off()
        remote_lost = any(member.saved.remote for member in people if member.presence == "away")
        return any(
            member.id != self._room.saved.founder and (member.saved.remote or not remote_lost)
            for member in connected
        )
