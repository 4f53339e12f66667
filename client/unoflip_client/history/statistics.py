"""A player's figures. They are worked out from the kept rounds, so old ones count too."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from unoflip_net.engine.events import Caught, Challenged, Event
from unoflip_net.engine.state import State
from unoflip_net.records import Record, RecordError, play_back
from unoflip_net.text import name_key, shown_name


class HeadToHead(Struct):
    """The rounds and the finished matches shared with one opponent."""

    name: str
    rounds: int = 0
    rounds_won: int = 0
    rounds_lost: int = 0  # to this opponent
    matches_ahead: int = 0
    matches_behind: int = 0


class Partnership(Struct):
    """The rounds played with one partner."""

    name: str
    rounds: int = 0
    rounds_won: int = 0


class Statistics(Struct, dict=True):
    name: str
    matches: int = 0  # finished ones
    matches_won: int = 0
    rounds: int = 0
    rounds_won: int = 0
    points_left: int = 0  # in the hand, summed over all rounds
    challenges: int = 0
    challenges_won: int = 0
    challenged: int = 0  # by others
    bluffs_exposed: int = 0  # by those challenges
    catches: int = 0
    caught: int = 0
    opponents: list[HeadToHead] = []
    partners: list[Partnership] = []

    @cached_property
    def _opponents_by_key(self) -> dict[str, HeadToHead]:
        return {name_key(opponent.name): opponent for opponent in reversed(self.opponents)}

    def against(self, name: str) -> HeadToHead:
        """The tally against the opponent of this name. A new opponent gets an empty one."""
        if known := self._opponents_by_key.get(name_key(name)):
            return known
        opponent = HeadToHead(shown_name(name))
        self.opponents.append(opponent)
        self._opponents_by_key.setdefault(name_key(opponent.name), opponent)
        return opponent

    def count_round(self, record: Record, seat: int, won: bool, points_left: int) -> None:
        state, events = _end_and_events(record)
        winners = state.winners if state else ()
        partner = state.partner_of(seat) if state else None
        if partner is not None:
            self._count_partnership(record.players[partner], won)
        self.rounds += 1
        if won:
            self.rounds_won += 1
        self.points_left += points_left
        for other_seat, name in enumerate(record.players):
            if other_seat in (seat, partner):
                continue
            opponent = self.against(name)
            opponent.rounds += 1
            if won:
                opponent.rounds_won += 1
            if other_seat in winners:
                opponent.rounds_lost += 1
        for event in events:
            if isinstance(event, Challenged):
                self._count_challenge(event, seat)
            elif isinstance(event, Caught):
                self._count_catch(event, seat)

    def _count_partnership(self, name: str, won: bool) -> None:
        pair = next((each for each in self.partners if name_key(each.name) == name_key(name)), None)
        if pair is None:
            pair = Partnership(shown_name(name))
            self.partners.append(pair)
        pair.rounds += 1
        if won:
            pair.rounds_won += 1

    def _count_challenge(self, challenge: Challenged, seat: int) -> None:
        if challenge.seat == seat:
            self.challenges += 1
            if challenge.bluff:
                self.challenges_won += 1
        if challenge.other == seat:
            self.challenged += 1
            if challenge.bluff:
                self.bluffs_exposed += 1

    def _count_catch(self, catch: Caught, seat: int) -> None:
        if catch.seat == seat:
            self.catches += 1
        if catch.other == seat:
            self.caught += 1

    def count_match(self, place: int | None, opponents: Sequence[tuple[str, int]]) -> None:
        """Count a finished match, given this player's place and each opponent's name and place."""
        self.matches += 1
        if not place:
            return
        if place == 1:
            self.matches_won += 1
        for name, their_place in opponents:
            opponent = self.against(name)
            if place < their_place:
                opponent.matches_ahead += 1
            elif place > their_place:
                opponent.matches_behind += 1


def _end_and_events(record: Record) -> tuple[State | None, list[Event]]:
    """A round's last state, or None if it can't be replayed, and all of its events."""
    try:
        steps = list(play_back(record))
    except RecordError:  # a later release kept it, with a rule that this one lacks
        return None, []
    finished_round, _ = steps[-1]
    return finished_round.state, [event for _, events in steps for event in events]
