"""A room's clock stands still for as long as anything holds it."""

import logging
from collections.abc import Iterable
from typing import Literal

from unoflip_host.model.context import Context
from unoflip_host.model.members import STAND_IN_SECONDS, Member
from unoflip_host.model.missing_guests import MissingGuests
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.pauses.outage import CutOff, Outage
from unoflip_host.rooms.policy import Policy
from unoflip_host.rooms.seating import Seating
from unoflip_net.text import listed
from unoflip_protocol.limits import GUEST_SECONDS
from unoflip_protocol.messages.updates import PauseCause

Hold = Literal[
    "order",  # of whoever runs the table, or of the organiser
    "player",  # a player's own pause, where nobody runs the table
    "handover",  # the cards have gone to a successor
    "giving_way",  # this host has announced that it will go
    "outage",  # players were cut off together
    "guests",  # guests over ssh have not come back to a new or restarted host
]
MOVING: set[Hold] = {"handover", "giving_way"}
WAITING: set[Hold] = {"outage", "guests"}

PLAYER_PAUSE_SECONDS = 300  # bots never ask to go on
WORDS = {"owner": "Paused", "waiting": "Paused until the players are back", None: "Play goes on"}

log = logging.getLogger(__name__)


class Pausing:
    def __init__(
        self,
        context: Context,
        policy: Policy,
        seating: Seating,
        guests: MissingGuests,
        cut_off: CutOff,
    ) -> None:
        self.holds: set[Hold] = {"order"} if context.saved.paused else set()
        self.for_player: Member | None = None  # whose pause the "player" hold is
        self._context, self._clock = context, context.clock
        self._policy, self._seating, self._guests, self._cut_off = policy, seating, guests, cut_off
        self._outage = Outage(policy, self._cut_off_but_for_guests)
        self._announced: tuple[PauseCause | None, list[Member]] = (None, [])
        self._seconds_for_player = self._seconds_for_guests = 0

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
        """Once, as the host starts."""
        if self._context.state == "inherited" and self._context.saved.phase != "lobby":
            self._outage.allow_time_to_arrive()
        if self._context.config.ssh:
            self._guests.expect()

    def note_other_host(self) -> None:
        """The missing players may be at another host of this game, so they need more time."""
        self._outage.extend_time_to_arrive()

    def order(self, *, paused: bool) -> None:
        """Pause; or go on, without whoever is still missing."""
        self._record_order(paused=paused)
        if not paused and self._clock.paused:
            self._outage.overrule()
            self._guests.stop_waiting()
            self._cover(self._cut_off()[0])

    def grant(self, player: Member | None) -> None:
        """Begin a player's own pause, or end it."""
        self.for_player, self._seconds_for_player, self._context.changed = player, 0, True
        self._set("player", held=player is not None)
        self.decide()

    def end_pauses(self) -> None:
        """A pause that somebody asked for doesn't outlast its match."""
        self._record_order(paused=False)
        self.decide()

    def decide(self) -> None:
        """Bring the waits up to date, and stop or start the clock."""
        self._guests.take_stock()
        if not self._context.config.ssh:
            self._guests.stop_waiting()
        self._set("outage", held=self._outage.must_wait())
        self._set("guests", held=bool(self._guests_in_play()))
        if self.holds - WAITING:
            self._clock.paused = "owner"
        else:
            self._clock.paused = "waiting" if self.holds else None

    def take_news(self) -> bool:
        """Whether the pause has changed since this was last asked. A change is logged."""
        cause, guests = self._clock.paused, self._guests_in_play()
        if (cause, guests) == self._announced:
            return False
        self._announced = (cause, guests)
        log.info(WORDS[cause])
        if guests:
            log.info("Missing over ssh: %s", listed(guest.called for guest in guests))
        if cause == "waiting":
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
        if self._outage.count_second(is_paused_anyway=self._clock.paused == "owner"):
            self._cover(self._cut_off_but_for_guests()[0])
        if self._guests.keep_others_waiting and not self._a_person_runs_the_table():
            self._seconds_for_guests += 1
            if self._seconds_for_guests >= GUEST_SECONDS:
                names = listed(guest.called for guest in self._guests.awaited)
                log.info("After %d seconds, the game no longer waits for %s", GUEST_SECONDS, names)
                self._cover(self._guests_in_play())
                self._guests.stop_waiting()
                self._context.changed = True

    def _set(self, hold: Hold, *, held: bool) -> None:
        if held:
            self.holds.add(hold)
        else:
            self.holds.discard(hold)

    def _record_order(self, *, paused: bool) -> None:
        """An order replaces any player's pause, and is the only hold that outlasts a restart."""
        self.for_player = None
        self._set("player", held=False)
        self._set("order", held=paused)
        self._context.saved.paused = paused
        self._context.save()

    def _cover(self, people: Iterable[Member]) -> None:
        for member in people:
            if member.presence == "away":
                self._seating.hand_to_stand_in(member)

    def _guests_in_play(self) -> list[Member]:
        """The awaited guests without whom play can't go on. In a lobby there are none."""
        if not self._guests.awaited:
            return []
        people = set(self._cut_off()[0])
        return [guest for guest in self._guests.awaited if guest in people]

    def _cut_off_but_for_guests(self) -> tuple[list[Member], list[Member]]:
        people, connected = self._cut_off()
        awaited = set(self._guests.awaited)
        return [member for member in people if member not in awaited], connected

    def _a_person_runs_the_table(self) -> bool:
        owner = self._policy.owner
        return owner is not None and not owner.saved.program
