"""A round as a host keeps it: every move numbered and saved, so that it can be rebuilt."""

from functools import partial
from random import Random

from unoflip_host.model.schema import SavedMove, SavedTable
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Face, shuffled
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.round import Round
from unoflip_net.records import Record, record_of
from unoflip_protocol.limits import MAX_MISSED
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.messages.updates import MissedMove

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
        self._table = table
        # For the deal and each move: its events, the top card after it, and whom it was made for.
        self._story: list[tuple[list[Event], Face, int | None]] = [
            (self.round.opening_events, self.round.state.top, None)
        ]
        self.prompt = self._discard_prompt = table.first_prompt
        self.prompt_at = self._discard_at = now
        for move in moves:
            self._note(move, self.round.apply(move.seat, move.action), now)
        self.round = self.round.copy(partial(shuffled, rng=rng))

    def apply(self, seat: int, action: Action, now: float, *, covered: bool) -> list[Event]:
        shuffles = len(self.round.shuffles)
        events = self.round.apply(seat, action)
        self._note(
            SavedMove(seat, action, now, covered, self.round.shuffles[shuffles:]), events, now
        )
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

    def has_own_move(self, seat: int) -> bool:
        """Whether the seat's owner made a move, rather than the stand-in or the clock."""
        return any(move.seat == seat and not move.covered for move in self.moves)

    def record(self, names: list[str]) -> Record:
        record = record_of(self.round, names)
        for action, move in zip(record.actions, self.moves, strict=False):
            action.covered = move.covered
        return record

    @property
    def events(self) -> list[list[Event]]:
        """Of the deal, and of each move."""
        return [events for events, _, _ in self._story]

    @property
    def position(self) -> Seen:
        return Seen(self._table.id, self.prompt, len(self.moves))

    def since(self, seen: Seen, seat: int | None) -> tuple[list[MissedMove], int]:
        """The latest that this seat has missed of the round, and how much more there was."""
        same_deal = seen.table == self._table.id and seen.prompt >= self._table.first_prompt
        story = self._story[1 + seen.moves :] if same_deal else self._story
        missed = [
            MissedMove(visible_to(events, seat), top, seat is not None and made_for == seat)
            for events, top, made_for in story[-MAX_MISSED:]
        ]
        return missed, len(story) - len(missed)

    def _note(self, move: SavedMove, events: list[Event], now: float) -> None:
        self.moves.append(move)
        self._story.append((events, self.round.state.top, move.seat if move.covered else None))
        if move.action.do not in ASIDES:
            self.prompt += 1
            self.prompt_at = now
        if move.action.do == "play":
            self._discard_prompt, self._discard_at = self.prompt, now
