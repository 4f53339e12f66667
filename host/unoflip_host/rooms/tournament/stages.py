"""How many stages a tournament has, and how far through them it is."""

from unoflip_host.model.schema import SavedRoom
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.tournament.pairing import stages_for
from unoflip_host.rooms.tournament.qualifying import Qualifying
from unoflip_net.engine.rules import MIN_PLAYERS


class Stages:
    def __init__(self, room: SavedRoom, membership: Membership, qualifying: Qualifying) -> None:
        assert room.config.schedule is not None
        self.schedule = room.config.schedule
        self._room = room
        self._membership = membership
        self._qualifying = qualifying

    @property
    def is_knockout(self) -> bool:
        return self.schedule.format == "knockout"

    @property
    def current(self) -> int:
        """The stage that is being played, or was played last. It is 0 before the first."""
        return self._room.stage

    @property
    def total(self) -> int:
        """How many stages there will have been at the end, if nobody else drops out."""
        if self._room.phase == "over":
            return self.current
        players = len(self._membership.with_role("player"))
        if not self.is_knockout:
            return stages_for(players, self.schedule)
        if self._room.phase == "playing":
            players = self._qualifying.how_many_go_on()
            if players < MIN_PLAYERS:
                return self.current
        return self.current + stages_for(players, self.schedule)

    @property
    def has_later_stage(self) -> bool:
        return self.current < self.total

    @property
    def is_last_swiss_stage(self) -> bool:
        """Whether a swiss event ends with this stage. A knockout ends when one player is left."""
        return not self.is_knockout and not self.has_later_stage

    @property
    def entry_open(self) -> bool:
        """Whether a newcomer would still get to play."""
        if self.is_knockout:
            return self.current == 0
        return self.current < self.schedule.stages
