"""What a single table does when somebody keeps the others waiting."""

from collections import Counter
from typing import Literal

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.pauses.pausing import Pausing
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.table import Table

PATIENCE_SECONDS = 60
WARNING_SECONDS = 30  # before a match starts without everybody being ready

Cause = Literal["pause", "turn"]


class LobbyHoldup:
    """Somebody is ready, and nobody can start the match for them."""

    def __init__(self, context: Context, membership: Membership) -> None:
        self._context, self._membership = context, membership
        self._seconds = 0

    @property
    def overdue(self) -> bool:
        return self._seconds >= PATIENCE_SECONDS

    def reset(self) -> None:
        self._seconds = 0

    def count_second(self) -> None:
        self._seconds += 1
        self._context.changed |= self.overdue
        if self._seconds == PATIENCE_SECONDS - WARNING_SECONDS:
            self._membership.announce(
                f"The match starts in {WARNING_SECONDS} seconds,"
                " with the stand-in playing for whoever isn't ready."
            )


class MatchHoldup:
    """A pause, or a turn with no clock. The owner may be idle too, so soon anybody can end it."""

    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        seating: Seating,
        pausing: Pausing,
    ) -> None:
        self._context, self._policy, self._membership = context, policy, membership
        self._seating, self._pausing = seating, pausing
        self._prompt = (0, 0)  # with its table
        self._seconds: Counter[Cause] = Counter()  # only a move clears them
        self._overruled = (0, 0)  # the prompt at which a pause was last ended like this

    def every_second(self, table: Table) -> bool:
        """Returns whether the table has news."""
        if self._prompt != _prompt_of(table):
            self._prompt, self._seconds = _prompt_of(table), Counter()
        if cause := self._cause(table):
            self._seconds[cause] += 1
        overdue = cause is not None and self._seconds[cause] >= PATIENCE_SECONDS
        if overdue and cause == "turn" and _on_turn(table) is self._policy.heir:
            self._seating.hand_to_stand_in(_on_turn(table))  # which passes the role on
            overdue = False
        return table.audience.mark_held_up(table.move_log.prompt, overdue)

    def can_end(self, member: Member, table: Table) -> bool:
        held_up = table.audience.is_held_up(table.move_log.prompt)
        return held_up and self._cause(table) is not None and member in self._waiting(table)

    def end(self, member: Member, table: Table) -> None:
        self._membership.announce(f"{member.called} asked for play to go on.")
        if self._context.clock.paused:
            self._overruled = _prompt_of(table)
            self._pausing.order(paused=False)
        else:
            self._seating.hand_to_stand_in(_on_turn(table))

    def check_pause(self, table: Table) -> None:
        """Raises Refusal if it would undo the others' word."""
        if self._overruled == _prompt_of(table) and not self._policy.keeps_a_pause:
            raise Refusal("not_now", "The others want to go on: pause after the next move.")

    def _cause(self, table: Table) -> Cause | None:
        context = self._context
        if not (any(member.peer for member in table.seats) and self._waiting(table)):
            return None
        if context.clock.paused:
            is_the_owners_to_end = self._pausing.holds & {"order", "guests"}
            return None if is_the_owners_to_end and self._policy.keeps_a_pause else "pause"
        timed = context.config.turn_time or table.move_log.round.over or _on_turn(table).automatic
        return None if timed else "turn"

    def _waiting(self, table: Table) -> list[Member]:
        awaited = None if self._context.clock.paused else _on_turn(table)
        members = self._membership.with_role("player", "waiting")
        return [member for member in members if member.peer and member is not awaited]


def _prompt_of(table: Table) -> tuple[int, int]:
    return table.saved.id, table.move_log.prompt


def _on_turn(table: Table) -> Member:
    return table.seats[table.move_log.round.turn]
