"""A round as a host keeps it: every move numbered and saved, so that it can be rebuilt."""

from functools import partial
from random import Random

from unoflip_host.model.schema import SavedMove, SavedTable
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import shuffled
from unoflip_net.engine.events import Event
from unoflip_net.engine.round import Round

CATCH_GRACE_SECONDS = 1.0  # for a late call, before a catch counts
HOLD_SECONDS = 2.0  # for a catch, before the next move ends the opening
ASIDES = ("uno", "catch")  # they change neither the turn nor the prompt


class MoveLog:
    def __init__(self, table: SavedTable, moves: list[SavedMove], rng: Random, now: float) -> None:
        piles = iter([pile for move in moves for pile in move.shuffles])
        match = table.match
        self.round = Round.from_deck(
            match.rules, len(table.seats), match.dealer, table.deck, lambda _: next(piles)
        )
        self.moves: list[SavedMove] = []
        self.prompt = self._discard_prompt = table.first_prompt
        self.prompt_at = self._discard_at = now
        for move in moves:
            self.round.apply(move.seat, move.action)
            self._note(move, now)
        self.round = self.round.copy(partial(shuffled, rng=rng))

    def apply(self, seat: int, action: Action, now: float, *, covered: bool) -> list[Event]:
        shuffles = len(self.round.shuffles)
        events = self.round.apply(seat, action)
        self._note(SavedMove(seat, action, now, covered, self.round.shuffles[shuffles:]), now)
        return events

    def is_current(self, seat: int, prompt: int, action: Action) -> bool:
        """A move answers one prompt; a call, catch or jump-in lasts as long as its discard."""
        if prompt == self.prompt:
            return True
        state = self.round.state
        card = None if action.card is None else state.hands[seat].get(action.card)
        jumps_in = state.rules.jump_in and card is not None and card[state.side] == state.top
        return (jumps_in or action.do in ASIDES) and self._discard_prompt <= prompt < self.prompt

    def allowed_from(self, verb: str) -> float:
        """When this kind of action may happen, given who is open to a catch."""
        if self.round.state.exposed is None or verb in ("uno", "color"):
            return 0
        return self._discard_at + (CATCH_GRACE_SECONDS if verb == "catch" else HOLD_SECONDS)

    def attendance(self, seat: int) -> int:
        """The moves that a seat's owner made, less those made for them."""
        return sum(-1 if move.covered else 1 for move in self.moves if move.seat == seat)

    def _note(self, move: SavedMove, now: float) -> None:
        self.moves.append(move)
        if move.action.do not in ASIDES:
            self.prompt += 1
            self.prompt_at = now
        if move.action.do == "play":
            self._discard_prompt, self._discard_at = self.prompt, now
