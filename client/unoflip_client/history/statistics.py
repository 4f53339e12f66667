"""A player's figures. They are worked out from the kept rounds, so old ones count too."""

from collections.abc import Sequence

from msgspec import Struct

from unoflip_net.engine.events import Caught, Challenged, Event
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


class Statistics(Struct):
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

    def against(self, name: str) -> HeadToHead:
        for opponent in self.opponents:
            if name_key(opponent.name) == name_key(name):
                return opponent
        self.opponents.append(HeadToHead(shown_name(name)))
        return self.opponents[-1]

    def count_round(self, record: Record, seat: int, won: int, held: int) -> None:
        winner, events = _course(record)
        self.rounds += 1
        self.rounds_won += won
        self.points_left += held
        for other, name in enumerate(record.players):
            if other != seat:
                opponent = self.against(name)
                opponent.rounds += 1
                opponent.rounds_won += won
                opponent.rounds_lost += winner == other
        for event in events:
            if isinstance(event, Challenged):
                self.challenges += event.seat == seat
                self.challenges_won += event.seat == seat and event.bluff
                self.challenged += event.other == seat
                self.bluffs_exposed += event.other == seat and event.bluff
            elif isinstance(event, Caught):
                self.catches += event.seat == seat
                self.caught += event.other == seat

    def count_match(self, place: int | None, others: Sequence[tuple[str, int]]) -> None:
        """A finished one, with the name and place of everybody else."""
        self.matches += 1
        self.matches_won += place == 1
        for name, theirs in others:
            if place:
                self.against(name).matches_ahead += place < theirs
                self.against(name).matches_behind += place > theirs


def _course(record: Record) -> tuple[int | None, list[Event]]:
    """Its winner, unless time cut it short, and its events."""
    try:
        steps = list(play_back(record))
    except RecordError:  # a later release kept it, with a rule that this one lacks
        return None, []
    return steps[-1][0].state.winner, [event for _, events in steps for event in events]
