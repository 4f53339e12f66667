"""A room's clock stands still for as long as anything holds it."""

import logging
from collections.abc import Callable, Iterable
from typing import Literal

from unoflip_host.model.context import Context
from unoflip_host.model.countdown import Countdown
from unoflip_host.model.members import Member
from unoflip_host.model.missing_guests import MissingGuests
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.pauses.outage import Outage, RollCall
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_net.text import listed
from unoflip_protocol.limits import GUEST_SECONDS
from unoflip_protocol.messages.updates import PauseCause

Hold = Literal[
    "order",  # whoever runs the table, or the organiser, has paused
    "player",  # a player's own pause, where nobody runs the table
    "handover",  # the cards have gone to a successor
    "giving_way",  # this host has announced that it will go
    "outage",  # players were cut off together
    "guests",  # guests have not come back to a new or restarted host
]
MOVING: set[Hold] = {"handover", "giving_way"}
WAITING: set[Hold] = {"outage", "guests"}  # clients see these as "waiting", and others as "owner"

PLAYER_PAUSE_SECONDS = 300  # it needs a limit, because a bot would never ask to go on
LOG_LINES = {
    "owner": "Paused",
    "waiting": "Paused until the players are back",
    None: "Play goes on",
}

log = logging.getLogger(__name__)


class Pausing:
    """Keeps the set of holds, each a reason for play to stop, and runs the clock by it."""

    def __init__(
        self,
        context: Context,
        policy: Policy,
        seating: Seating,
        guests: MissingGuests,
        roll_call: Callable[[], RollCall],
    ) -> None:
        self.holds: set[Hold] = {"order"} if context.saved.paused else set()
        self.for_player: Member | None = None  # whose pause the "player" hold is
        self._context = context
        self._clock = context.clock
        self._policy = policy
        self._seating = seating
        self._guests = guests
        self._roll_call = roll_call
        self._outage = Outage(policy, self._roll_call_without_guests)
        # The pause and the missing guests, as `take_news` last found them.
        self._announced: tuple[PauseCause | None, list[Member]] = (None, [])
        self._players_pause = Countdown(PLAYER_PAUSE_SECONDS)
        self._wait_for_guests = Countdown(GUEST_SECONDS)

    @property
    def is_moving(self) -> bool:
        """Whether the game is on its way to another host, so that nothing may change here."""
        return bool(self.holds & MOVING)

    def refuse_while_moving(self) -> None:
        if self.is_moving:
            raise Refusal("not_now", "The table is moving to another laptop: wait a moment.")

    def hold(self, hold: Hold) -> None:
        self._set(hold, held=True)
        self._context.changed = True

    def release(self, hold: Hold) -> None:
        self._set(hold, held=False)
        self._context.changed = True

    def await_players(self) -> None:
        """Begin to wait for the players of a game that is resumed or taken over."""
        if self._context.state == "inherited" and self._context.saved.phase != "lobby":
            self._outage.allow_time_to_arrive()
        self._guests.expect(can_change_hosts=self._policy.can_change_hosts)

    def note_rival(self) -> None:
        """Give the missing players more time, since they may be at another host of this game."""
        self._outage.extend_time_to_arrive()

    def order(self, *, paused: bool) -> None:
        """Obey the owner or the organiser: pause, or go on without whoever is still missing."""
        self._record_order(paused=paused)
        if not paused and self._clock.paused:
            self._outage.overrule()
            self._guests.stop_waiting()
            self._give_to_stand_ins(self._roll_call().needed)

    def begin_players_pause(self, player: Member) -> None:
        self.for_player = player
        self._players_pause.restart()
        self.hold("player")
        self.decide()

    def end_players_pause(self) -> None:
        self.for_player = None
        self.release("player")
        self.decide()

    def end_pauses(self) -> None:
        """End any pause that somebody asked for, because its match is over."""
        self._record_order(paused=False)
        self.decide()

    def decide(self) -> None:
        """Bring the waits up to date, and stop or start the clock."""
        self._guests.take_stock()
        self._set("outage", held=self._outage.must_wait())
        self._set("guests", held=bool(self._guests_in_play()))
        if self.holds - WAITING:
            self._clock.paused = "owner"
        elif self.holds:
            self._clock.paused = "waiting"
        else:
            self._clock.paused = None

    def take_news(self) -> bool:
        """Whether the pause has changed since this was last asked. A change is logged."""
        cause = self._clock.paused
        guests = self._guests_in_play()
        if (cause, guests) == self._announced:
            return False
        self._announced = (cause, guests)
        log.info(LOG_LINES[cause])
        if guests:
            log.info("Missing guests: %s", listed(guest.called for guest in guests))
        if cause == "waiting":
            log.info(self._policy.how_to_go_on)
        return True

    def every_second(self) -> None:
        if self.for_player:
            self._count_players_pause(self.for_player)
        have_had_their_time = self._outage.count_second(
            is_paused_anyway=self._clock.paused == "owner"
        )
        if have_had_their_time:
            self._give_to_stand_ins(self._roll_call_without_guests().needed)
        if self._guests.keep_others_waiting and not self._a_person_runs_the_table():
            self._count_wait_for_guests()

    def _count_players_pause(self, player: Member) -> None:
        self._players_pause.tick()
        is_gone = player.saved.left or (not player.available and player.absence.is_over)
        if is_gone or self._players_pause.is_over:
            self.end_players_pause()

    def _count_wait_for_guests(self) -> None:
        self._wait_for_guests.tick()
        if self._wait_for_guests.is_over:
            names = listed(guest.called for guest in self._guests.awaited)
            log.info("After %d seconds, the game no longer waits for %s", GUEST_SECONDS, names)
            self._give_to_stand_ins(self._guests_in_play())
            self._guests.stop_waiting()
            self._context.changed = True

    def _set(self, hold: Hold, *, held: bool) -> None:
        if held:
            self.holds.add(hold)
        else:
            self.holds.discard(hold)

    def _record_order(self, *, paused: bool) -> None:
        """Set the `order` hold, which replaces a player's pause and alone outlasts a restart."""
        self.for_player = None
        self._set("player", held=False)
        self._set("order", held=paused)
        self._context.saved.paused = paused
        self._context.save()

    def _give_to_stand_ins(self, people: Iterable[Member]) -> None:
        """Let the stand-in play for each of these people who is away."""
        for member in people:
            if member.presence == "away":
                self._seating.hand_to_stand_in(member)

    def _guests_in_play(self) -> list[Member]:
        """The awaited guests without whom play can't go on. In a lobby there are none."""
        if not self._guests.awaited:
            return []
        people = set(self._roll_call().needed)
        return [guest for guest in self._guests.awaited if guest in people]

    def _roll_call_without_guests(self) -> RollCall:
        """The roll call for an outage.

        It leaves out awaited guests, who have a longer wait. It also leaves out locked phones, but
        only until one misses a turn, or a room of phones would be played out with nobody there.
        """
        needed, connected = self._roll_call()
        left_out = {member for member in needed if member.is_locked and not member.is_played_for}
        left_out.update(self._guests.awaited)
        return RollCall([member for member in needed if member not in left_out], connected)

    def _a_person_runs_the_table(self) -> bool:
        owner = self._policy.owner
        return owner is not None and not owner.saved.program
