"""What a single table does when one idle player keeps the others waiting."""

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.policy import Hosted, Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.table import Table

PATIENCE_SECONDS = 60
WARNING_SECONDS = 30  # before a match starts without everybody being ready


class Holdups:
    def __init__(
        self, context: Context, policy: Policy, membership: Membership, seating: Seating
    ) -> None:
        self._context, self._policy = context, policy
        self._membership, self._seating = membership, seating
        self._awaited: object = None
        self._seconds = 0  # for which it has been awaited

    @property
    def lobby_is_overdue(self) -> bool:
        return self._awaited == "readiness" and self._seconds >= PATIENCE_SECONDS

    def reset(self) -> None:
        self._count(None)

    def lobby_second(self, somebody_waits: bool) -> None:
        self._count("readiness" if somebody_waits else None)
        if self._seconds == PATIENCE_SECONDS - WARNING_SECONDS:
            self._membership.announce(
                f"The match starts in {WARNING_SECONDS} seconds,"
                " with the stand-in playing for whoever isn't ready."
            )
        self._context.changed |= self.lobby_is_overdue

    def match_second(self, table: Table) -> None:
        """Only an owner can end a pause, or a turn with no clock, so an idle one is replaced."""
        policy, owner = self._policy, self._policy.owner
        stuck = owner is not None and self._depends_on(owner, table)
        self._count((table.saved.id, table.move_log.prompt) if stuck else None)
        if self._seconds < PATIENCE_SECONDS:
            return
        assert owner is not None and isinstance(policy, Hosted)
        self._seconds = 0
        policy.pass_over(owner)
        if self._is_on_turn(owner, table) and not policy.is_founder(owner):
            self._seating.hand_to_stand_in(owner)
        if (heir := policy.owner) and heir is not owner:
            self._membership.announce(f"Play is held up, so {heir.called} runs the table for now.")

    def _depends_on(self, owner: Member, table: Table) -> bool:
        if not any(other.peer for other in table.seats if other is not owner):
            return False
        if self._policy.is_founder(owner):  # they may wait as they like, if they are there
            idle = owner.stand_in or self._is_on_turn(owner, table)
            if not idle or self._context.saved.paused:
                return False
        return bool(self._context.clock.paused) or self._has_no_clock(table)

    def _has_no_clock(self, table: Table) -> bool:
        game = table.move_log.round
        return not (game.over or self._context.config.turn_time or table.seats[game.turn].automatic)

    def _is_on_turn(self, member: Member, table: Table) -> bool:
        game = table.move_log.round
        return not (self._context.clock.paused or game.over) and table.seats[game.turn] is member

    def _count(self, awaited: object) -> None:
        before = self._seconds if awaited == self._awaited else 0
        self._awaited, self._seconds = awaited, 0 if awaited is None else before + 1
