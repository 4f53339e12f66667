"""How many stages a tournament has, and how far through them it is."""

from unoflip_host.model.schema import SavedRoom
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.tournament.pairing import stages_for


class Stages:
    def __init__(self, room: SavedRoom, membership: Membership) -> None:
        assert room.config.schedule is not None
        self.schedule = room.config.schedule
        self._room = room
        self._membership = membership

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
        needed = stages_for(len(self._membership.with_role("player")), self.schedule)
        if not self.is_knockout:
            return needed
        # `needed` counts the stages for the remaining entrants, including any that is under way.
        finished = self.current - 1 if self._room.phase == "playing" else self.current
        return finished + needed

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
