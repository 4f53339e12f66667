"""A match: who deals, the scores, and when it ends."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from unoflip_net.engine.cards import KIND_OF, NUMBERS, side_faces
from unoflip_net.engine.events import DrewForDealer
from unoflip_net.engine.rules import Rules


def draw_for_dealer(players: int, rng: Random) -> tuple[int, list[DrewForDealer]]:
    """The highest light number deals. Symbols count as zero, and tied players draw again."""
    events: list[DrewForDealer] = []
    seats = list(range(players))
    while len(seats) > 1:
        faces = rng.sample(side_faces("light"), len(seats))
        events += map(DrewForDealer, seats, faces)
        values = [int(KIND_OF[face]) if KIND_OF[face] in NUMBERS else 0 for face in faces]
        seats = [seat for seat, value in zip(seats, values, strict=True) if value == max(values)]
    return seats[0], events


class Match(Struct):
    rules: Rules
    scores: list[int]  # by seat
    dealer: int
    rounds_played: int = 0
    held: list[int] = []  # the value of each hand at the end of the last round
    gains: list[int] = []  # what each seat scored in the last round

    def score_round(self, held: Sequence[int]) -> None:
        """Score a round. The lowest hand won it: the empty one, unless time ran out."""
        self.held = list(held)
        if self.rules.scoring == "points":
            lowest = min(held)
            prize = sum(points for points in held if points != lowest)
            self.gains = [prize if points == lowest else 0 for points in held]
        else:
            self.gains = list(held) if self.rules.scoring == "lowest" else [0] * len(held)
        self.scores = [sum(pair) for pair in zip(self.scores, self.gains, strict=True)]
        self.rounds_played += 1

    def rank_keys(self) -> list[int]:
        """A number for each seat: lower is better, and equal is a tie."""
        if self.rules.scoring == "single":
            return self.held or self.scores
        return self.scores if self.rules.scoring == "lowest" else [-s for s in self.scores]

    @property
    def over(self) -> bool:
        if self.rules.scoring == "single":
            return self.rounds_played > 0
        if self.rules.rounds is None:
            reached = max(self.scores) >= self.rules.target
        else:
            reached = self.rounds_played >= self.rules.rounds
        keys = self.rank_keys()
        return reached and keys.count(min(keys)) == 1

    def pass_deal(self) -> None:
        self.dealer = (self.dealer + 1) % len(self.scores)

    def add_seat(self) -> None:
        """Seat a latecomer with the score of whoever is last."""
        self.scores.append(max(self.scores) if self.rules.scoring == "lowest" else min(self.scores))
        self.held, self.gains = [], []

    def remove_seat(self, seat: int) -> None:
        del self.scores[seat]
        self.held, self.gains = [], []
        if seat <= self.dealer:
            self.dealer = (self.dealer - 1) % len(self.scores)
