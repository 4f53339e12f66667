"""A round as a host keeps it: every move numbered and saved, so that it can be rebuilt."""

from functools import partial
from itertools import chain
from random import Random
from typing import NamedTuple

from unoflip_host.model.schema import SavedMove, SavedTable
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import Face, shuffled
from unoflip_net.engine.events import Event, Passed, Played, visible_to
from unoflip_net.engine.round import Round
from unoflip_net.records import Record, record_of
from unoflip_protocol.limits import MAX_MISSED
from unoflip_protocol.messages.requests import Seen
from unoflip_protocol.messages.updates import MissedMove

# Both are counted from the discard that leaves a player open to a catch.
CATCH_GRACE_SECONDS = 1.0  # the player has this long to call UNO before a catch counts
HOLD_SECONDS = 2.0  # the next move is held for this long, so that there is time for a catch
ASIDES = ("uno", "catch")  # the actions that change neither the turn nor the prompt


class Happening(NamedTuple):
    """The deal or one move, as it is told to somebody who missed it."""

    events: list[Event]
    top: Face  # of the discard pile afterwards
    covered_seat: int | None  # the seat for which the stand-in or the clock made the move


class MoveLog:
    """The engine's round, with its moves and their times.

    A *prompt* is the number of the decision that the table is waiting for. A client names it in
    each move, so that a move which arrives late isn't taken for the answer to a later decision.
    """

    def __init__(self, table: SavedTable, moves: list[SavedMove], rng: Random, now: float) -> None:
        """Deal from the table's deck, and replay any saved moves with their saved shuffles."""
        saved_shuffles = iter([pile for move in moves for pile in move.shuffles])
        match = table.match
        self.round = Round.from_deck(
            match.rules, len(table.seats), match.dealer, table.deck, lambda _: next(saved_shuffles)
        )
        self.moves: list[SavedMove] = []
        self._table = table
        self._story = [Happening(self.round.opening_events, self.round.state.top, None)]
        self.prompt = table.first_prompt
        self.prompt_at = now
        self._discard_prompt = table.first_prompt  # the prompt that followed the latest discard
        self._discard_at = now
        for move in moves:
            self._note(move, self.round.apply(move.seat, move.action), now)
        if table.state != "playing":
            self.round.stop()  # a round may have been scored as it stood
        self.round = self.round.copy(partial(shuffled, rng=rng))  # later shuffles are random

    def apply(self, seat: int, action: Action, now: float, *, covered: bool) -> list[Event]:
        """Make a move. It is `covered` if the stand-in or the clock makes it for a person."""
        shuffles_before = len(self.round.shuffles)
        events = self.round.apply(seat, action)
        new_shuffles = self.round.shuffles[shuffles_before:]
        self._note(SavedMove(seat, action, now, covered, new_shuffles), events, now)
        return events

    def is_current(self, seat: int, prompt: int, action: Action) -> bool:
        """Whether an action that answers this prompt is still in time.

        A move must answer the latest prompt. A call, a catch or a jump-in may answer any prompt
        since the latest discard.
        """
        if prompt == self.prompt:
            return True
        state = self.round.state
        card = None if action.card is None else state.hands[seat].get(action.card)
        jumps_in = state.rules.jump_in and card is not None and card[state.side] == state.top
        return (jumps_in or action.do in ASIDES) and self._discard_prompt <= prompt < self.prompt

    def allowed_from(self, verb: str) -> float:
        """The earliest time for this kind of action. It is 0 unless somebody is open to a catch."""
        if self.round.state.exposed is None or verb in ("uno", "color"):
            return 0
        return self._discard_at + (CATCH_GRACE_SECONDS if verb == "catch" else HOLD_SECONDS)

    def attendance(self, seat: int) -> int:
        """The moves that a seat's player made, less those that were made for them."""
        return sum(-1 if move.covered else 1 for move in self.moves if move.seat == seat)

    def fewest_turns(self) -> int:
        """The turns of whoever has had fewest. A turn ends in its last play, or a pass."""
        turns = [0] * len(self._table.seats)
        for event in chain(*self.events):
            match event:
                case Passed(seat) | Played(seat, jumped_in=False, more=False):
                    turns[seat] += 1
        return min(turns)

    def has_own_move(self, seat: int) -> bool:
        """Whether the seat's player made a move, rather than the stand-in or the clock."""
        return any(move.seat == seat and not move.covered for move in self.moves)

    def record(self, names: list[str]) -> Record:
        record = record_of(self.round, names)
        for action, move in zip(record.actions, self.moves, strict=False):
            action.covered = move.covered
        return record

    @property
    def events(self) -> list[list[Event]]:
        """The events of the deal, and then those of each move."""
        return [happening.events for happening in self._story]

    @property
    def position(self) -> Seen:
        """How far the round has got, in the form that `since` takes."""
        return Seen(self._table.id, self.prompt, len(self.moves))

    def since(self, seen: Seen, seat: int | None) -> tuple[list[MissedMove], int]:
        """The latest moves that a seat has missed, and the number of earlier ones left out."""
        same_deal = seen.table == self._table.id and seen.prompt >= self._table.first_prompt
        story = self._story[1 + seen.moves :] if same_deal else self._story
        missed = [
            MissedMove(visible_to(events, seat), top, seat is not None and covered_seat == seat)
            for events, top, covered_seat in story[-MAX_MISSED:]
        ]
        return missed, len(story) - len(missed)

    def _note(self, move: SavedMove, events: list[Event], now: float) -> None:
        self.moves.append(move)
        covered_seat = move.seat if move.covered else None
        self._story.append(Happening(events, self.round.state.top, covered_seat))
        if move.action.do not in ASIDES:
            self.prompt += 1
            self.prompt_at = now
        if move.action.do == "play":
            self._discard_prompt = self.prompt
            self._discard_at = now
