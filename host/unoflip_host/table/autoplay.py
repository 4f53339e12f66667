"""The bots and stand-ins of one round. They see views and events, like anybody."""

import logging
from random import Random

from unoflip_host.model.members import Member
from unoflip_host.table.move_log import MoveLog
from unoflip_net.bots import DEFAULT_LEVEL, Bot, built_in
from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.view import default_action

CATCH_DELAY = (0.3, 0.95)  # seconds after catches begin to count
JUMP_IN_DELAY = (0.6, 1.4)  # times the pace

log = logging.getLogger(__name__)


class Autoplay:
    def __init__(self, rng: Random) -> None:
        self._rng = Random(rng.getrandbits(64))
        self._bots: dict[int, Bot] = {}
        self.asides: dict[int, float] = {}  # when each seat thinks about acting out of turn

    def observe(
        self, seats: list[Member], move_log: MoveLog, events: list[Event], pace: float
    ) -> None:
        self.asides = {}
        for seat, member in enumerate(seats):
            if not member.automatic:
                self._bots.pop(member.id, None)
                continue
            view = move_log.round.view(seat)
            self._bot(member).observe(view, visible_to(events, seat))
            if view.actions and view.exposed is not None:
                self.asides[seat] = move_log.allowed_from("catch") + self._rng.uniform(*CATCH_DELAY)
            elif view.actions and not view.my_turn:
                self.asides[seat] = move_log.prompt_at + pace * self._rng.uniform(*JUMP_IN_DELAY)

    def choose(self, member: Member, seat: int, move_log: MoveLog) -> Action | None:
        """A legal action; or None, but only out of turn."""
        view = move_log.round.view(seat)
        action = None
        try:
            if chosen := self._bot(member).choose(view):
                move_log.round.check(seat, chosen)
                action = chosen
        except Exception:
            log.exception("The bot of %s failed, and makes the default move", member.name)
        return action or (default_action(view) if view.my_turn else None)

    def _bot(self, member: Member) -> Bot:
        if member.id not in self._bots:
            self._bots[member.id] = built_in(member.bot or DEFAULT_LEVEL, self._rng)
        return self._bots[member.id]
