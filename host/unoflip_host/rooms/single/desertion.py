"""Noticing that a single table's players have gone, or have stopped playing, for good."""

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_host.table.table import Table

DESERTED_SECONDS = 600


class Desertion:
    """Times three ways in which a table can stand unused, and says what each allows."""

    def __init__(
        self,
        context: Context,
        members: dict[int, Member],
        policy: Policy,
        membership: Membership,
        seating: Seating,
    ) -> None:
        self._context = context
        self._members = members
        self._policy = policy
        self._membership = membership
        self._seating = seating
        self._nobody_connected = Countdown(DESERTED_SECONDS)
        self._players_missing = Countdown(DESERTED_SECONDS)
        self._lingering_on_scores = Countdown(DESERTED_SECONDS)

    @property
    def host_should_stop(self) -> bool:
        return self._policy.exits_when_empty and self._nobody_connected.is_over

    @property
    def table_may_be_freed(self) -> bool:
        """Whether the match has waited so long for its players that a newcomer may end it."""
        return self._policy.frees_a_deserted_table and self._players_missing.is_over

    def is_next_deal_awaited(self) -> bool:
        """Whether a person who is alone at the table may no longer linger over the scores."""
        if self._policy.frees_a_deserted_table and self._lingering_on_scores.is_over:
            return True
        return not self._context.config.rules.partners and bool(self._ready_latecomers())

    def waiting_for_the_table(self) -> list[Member]:
        """The latecomers for whose sake a table goes on without its players."""
        return self._ready_latecomers() if self._policy.frees_a_deserted_table else []

    def every_second(self, table: Table | None) -> None:
        connected = [member for member in self._members.values() if member.peer]
        self._nobody_connected.tick_or_restart(not connected)

        has_locked_seat = table is not None and any(seat.is_locked for seat in table.seats)
        is_waiting = self._context.clock.paused == "waiting" or has_locked_seat
        has_a_player = any(self._seating.playing_at(member) for member in connected)
        self._players_missing.tick_or_restart(is_waiting and not has_a_player)

        shows_scores = table is not None and table.saved.state == "round_over"
        self._lingering_on_scores.tick_or_restart(shows_scores)
        if self._lingering_on_scores.has_just_ended:
            self._context.changed = True

    def _ready_latecomers(self) -> list[Member]:
        """The latecomers who want to play.

        With partners that is all of them: nobody joins a match, so nobody is asked to be ready.
        """
        latecomers = [member for member in self._membership.with_role("waiting") if member.peer]
        if self._context.config.rules.partners:
            return latecomers
        return [member for member in latecomers if member.ready]
