"""The bots and stand-ins of one round. They see views and events, like anybody."""

import logging
from random import Random

from unoflip_host.model.members import Member
from unoflip_host.table.move_log import MoveLog
from unoflip_net.bots import DEFAULT_LEVEL, Bot, built_in
from unoflip_net.bots.tactics import reflex
from unoflip_net.engine.actions import Action
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.view import default_action

CATCH_DELAY = (0.3, 0.95)  # seconds after catches begin to count
JUMP_IN_DELAY = (0.6, 1.4)  # as multiples of the pace

log = logging.getLogger(__name__)


class Autoplay:
    def __init__(self, rng: Random) -> None:
        self._rng = Random(rng.getrandbits(64))
        self._bots: dict[int, Bot] = {}
        # By seat: when its bot will consider a catch or a jump-in.
        self.out_of_turn_at: dict[int, float] = {}

    def observe(
        self, seats: list[Member], move_log: MoveLog, events: list[Event], pace: float
    ) -> None:
        """Show the latest events to every bot, and plan when each may act out of turn."""
        self.out_of_turn_at = {}
        for seat, member in enumerate(seats):
            if not member.automatic:
                self._bots.pop(member.id, None)
                continue
            view = move_log.round.view(seat)
            self._bot(member).observe(view, visible_to(events, seat))
            if reflex(view):
                delay = self._rng.uniform(*CATCH_DELAY)
                self.out_of_turn_at[seat] = move_log.allowed_from("catch") + delay
            elif view.actions and not view.my_turn:
                delay = pace * self._rng.uniform(*JUMP_IN_DELAY)
                self.out_of_turn_at[seat] = move_log.prompt_at + delay

    def choose(self, member: Member, seat: int, move_log: MoveLog) -> Action | None:
        """The bot's action, which is legal. Out of turn it may be None, to do nothing."""
        view = move_log.round.view(seat)
        try:
            if action := self._bot(member).choose(view):
                move_log.round.check(seat, action)
                return action
        except Exception:
            log.exception("The bot of %s failed, and makes the default move", member.name)
        return default_action(view) if view.my_turn else None

    def _bot(self, member: Member) -> Bot:
        if member.id not in self._bots:
            self._bots[member.id] = built_in(member.bot or DEFAULT_LEVEL, self._rng)
        return self._bots[member.id]
