"""When a single table's next match starts without anybody giving the word."""

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.model.missing_guests import MissingGuests
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.single.seat_order import SeatOrder
from unoflip_host.table.scheduler import Scheduler
from unoflip_host.table.table import SCORES_SECONDS
from unoflip_net.engine.rules import MIN_PLAYERS

PATIENCE_SECONDS = 60  # for which somebody who is ready waits for the others
WARNING_SECONDS = 30  # before a match starts without everybody being ready


def require_lobby(tables: Scheduler) -> None:
    if tables.first():
        raise Refusal("not_now", "That has to wait until this match is over.")


class Lobby:
    def __init__(
        self,
        context: Context,
        policy: Policy,
        membership: Membership,
        guests: MissingGuests,
        seat_order: SeatOrder,
    ) -> None:
        self._context = context
        self._policy = policy
        self._membership = membership
        self._guests = guests
        self._seat_order = seat_order
        self._look_at_result = Countdown(0)  # before a full table starts again by itself
        self._patience = Countdown(PATIENCE_SECONDS)

    def note_match_begun(self) -> None:
        self._patience.restart()

    def note_match_over(self) -> None:
        if self._context.config.pace:
            self._look_at_result = Countdown(SCORES_SECONDS)
        else:
            self._look_at_result = Countdown(0)  # a table of programs plays straight on

    def is_time_to_start(self) -> bool:
        """Whether the table is full or everybody is ready, whichever it is waiting for."""
        if not self._can_start():
            return False
        people = self._people_here()
        all_ready = bool(people) and all(member.ready for member in people)
        if self._seats_to_fill:
            return all_ready or self._look_at_result.is_over
        return all_ready and self._policy.starts_when_ready

    def has_waited_too_long(self) -> bool:
        """Whether the match should start although some players aren't ready."""
        return self._patience.is_over and self._is_somebody_kept_waiting()

    def every_second(self, *, is_playing: bool) -> None:
        self._look_at_result.tick()
        if self._look_at_result.has_just_ended:
            self._context.changed = True
        if is_playing:
            return
        self._patience.tick_or_restart(self._is_somebody_kept_waiting())
        if self._patience.is_over:
            self._context.changed = True
        elif self._patience.seconds_left == WARNING_SECONDS:
            self._membership.announce(
                f"The match starts in {WARNING_SECONDS} seconds,"
                " with the stand-in playing for whoever isn't ready."
            )

    @property
    def _seats_to_fill(self) -> int:
        """How many players make a match start, or 0 if it starts when they are all ready."""
        start_at = self._context.config.start_at
        return start_at if start_at and self._policy.starts_when_full else 0

    def _can_start(self) -> bool:
        has_pairs = self._context.config.rules.can_seat(len(self._seat_order.seats))
        if not (has_pairs or self._policy.completes_pairs):
            return False
        players = [member for member in self._membership.with_role("player") if member.available]
        return len(players) >= max(MIN_PLAYERS, self._seats_to_fill) and not self._guests.awaited

    def _people_here(self) -> list[Member]:
        players = self._membership.with_role("player")
        return [member for member in players if member.available and not member.bot]

    def _is_somebody_kept_waiting(self) -> bool:
        """Whether somebody is ready, in a lobby where no founder can start the match for them."""
        if self._policy.waits_for_the_unready or self._seats_to_fill or not self._can_start():
            return False
        return any(member.ready for member in self._people_here())
