"""A match: who deals, the scores, and when it ends."""

from collections.abc import Sequence
from random import Random

from msgspec import Struct

from unoflip_net.engine.cards import KIND_OF, NUMBERS, side_faces
from unoflip_net.engine.events import DrewForDealer
from unoflip_net.engine.rules import Rules, Team
from unoflip_net.engine.scoring import Scoring, scoring_of


def draw_for_dealer(players: int, rng: Random) -> tuple[int, list[DrewForDealer]]:
    """Draw a card each for the deal, and return the dealer's seat and the draws.

    The highest light number deals. Symbols count as zero, and tied players draw again.
    """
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

    @property
    def scoring(self) -> Scoring:
        return scoring_of(self.rules)

    def score_round(self, held: Sequence[int]) -> None:
        """Score a round, given the value of the hand that each seat was left with."""
        self.held = list(held)
        self.gains = self.scoring.gains(held)
        self.scores = [score + gain for score, gain in zip(self.scores, self.gains, strict=True)]
        self.rounds_played += 1

    def figures(self) -> list[int]:
        """The number that ranks each seat."""
        return self.scoring.figures(self.scores, self.held)

    def leader(self) -> Team | None:
        """The seats that lead, or None if first place is tied."""
        return self.scoring.leader(self.figures())

    @property
    def over(self) -> bool:
        if not self.scoring.keeps_totals:
            return self.rounds_played > 0
        if self.rules.rounds is None:
            reached = max(self.scores) >= self.rules.target
        else:
            reached = self.rounds_played >= self.rules.rounds
        return reached and self.leader() is not None

    def pass_deal(self) -> None:
        self.dealer = (self.dealer + 1) % len(self.scores)

    def add_seat(self) -> None:
        """Seat a latecomer with the score of whoever is last."""
        self.scores.append(self.scoring.worst(self.scores))
        self._forget_last_round()

    def remove_seat(self, seat: int) -> None:
        del self.scores[seat]
        self._forget_last_round()
        if seat <= self.dealer:
            self.dealer = (self.dealer - 1) % len(self.scores)

    def _forget_last_round(self) -> None:
        """Drop the last round's figures, which are by seat and no longer fit the seats."""
        self.held = []
        self.gains = []
