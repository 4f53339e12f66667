"""What a single table does when somebody keeps the others waiting during a match."""

from typing import Literal, NamedTuple

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.table import Table

PATIENCE_SECONDS = 60  # before a wait counts as a hold-up

Cause = Literal["pause", "turn"]


class _Moment(NamedTuple):
    """The point that play has reached. It changes with every move."""

    table: int
    prompt: int


class Holdup:
    """A long wait: in a pause, on a turn that has no clock, or for a locked phone.

    The owner could end it, but may be idle too. So after a while, anybody who waits can.
    """

    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        seating: Seating,
        pausing: Pausing,
    ) -> None:
        self._context = context
        self._policy = policy
        self._membership = membership
        self._seating = seating
        self._pausing = pausing
        self._moment: _Moment | None = None
        self._patience = _fresh_patience()  # only a move restores it
        self._overruled_at: _Moment | None = None  # when a player last ended a pause

    def every_second(self, table: Table) -> bool:
        """Count the wait. Returns whether the table has become held up, or is so no longer."""
        if self._moment != _moment_of(table):
            self._moment = _moment_of(table)
            self._patience = _fresh_patience()
        cause = self._cause(table)
        is_held_up = False
        if cause:
            self._patience[cause].tick()
            is_held_up = self._patience[cause].is_over
        if cause == "turn" and _on_turn(table).locked_turn.is_over:
            is_held_up = True
        if is_held_up and cause == "turn" and _on_turn(table) is self._policy.next_owner:
            # The table passes on from an idle player, so somebody else gets to run it.
            self._seating.hand_to_stand_in(_on_turn(table))
            is_held_up = False
        return table.audience.mark_held_up(table.move_log.prompt, is_held_up)

    def can_end(self, member: Member, table: Table) -> bool:
        held_up = table.audience.is_held_up(table.move_log.prompt)
        return held_up and self._cause(table) is not None and member in self._kept_waiting(table)

    def end(self, member: Member, table: Table) -> None:
        """Make play go on: end the pause, or give the turn's seat to the stand-in."""
        self._membership.announce(
            f"{member.called} asked for play to go on.", {member: "You asked for play to go on."}
        )
        if self._context.clock.paused:
            self._overruled_at = _moment_of(table)
            self._pausing.order(paused=False)
        else:
            self._seating.hand_to_stand_in(_on_turn(table))

    def check_pause(self, table: Table) -> None:
        """Raise Refusal if the owner may not pause again so soon after a player ended a pause."""
        if self._overruled_at == _moment_of(table) and not self._policy.keeps_a_pause:
            raise Refusal("not_now", "The others want to go on: pause after the next move.")

    def _cause(self, table: Table) -> Cause | None:
        """What the players are waiting for, if it is something that they may come to end."""
        has_connected_player = any(member.peer or member.is_locked for member in table.seats)
        if not has_connected_player or not self._kept_waiting(table):
            return None
        if self._context.clock.paused:
            is_the_owners_to_end = self._pausing.holds & {"order", "guests"}
            if is_the_owners_to_end and self._policy.keeps_a_pause:
                return None
            return "pause"
        if _on_turn(table).locked_turn.is_over:
            return "turn"
        if self._context.config.turn_time or table.move_log.round.over or _on_turn(table).automatic:
            return None  # play will go on by itself
        return "turn"

    def _kept_waiting(self, table: Table) -> list[Member]:
        awaited = None if self._context.clock.paused else _on_turn(table)
        members = self._membership.with_role("player", "waiting")
        return [member for member in members if member.peer and member is not awaited]


def _fresh_patience() -> dict[Cause, Countdown]:
    return {"pause": Countdown(PATIENCE_SECONDS), "turn": Countdown(PATIENCE_SECONDS)}


def _moment_of(table: Table) -> _Moment:
    return _Moment(table.saved.id, table.move_log.prompt)


def _on_turn(table: Table) -> Member:
    return table.seats[table.move_log.round.turn]
