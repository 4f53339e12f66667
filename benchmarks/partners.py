"""How often a pair of bots beats a pair of the same level that takes everybody for an opponent.

python -m benchmarks.partners [LEVEL [ROUNDS]]
"""

import sys
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from unoflip_net.arena.referee import play_round
from unoflip_net.arena.tally import WinRate
from unoflip_net.bots import Action, Bot, Event, View, built_in
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import STANDARD, Rules

SEATS = 4
ROUNDS = 10_000


class IgnoringTeams(Bot):
    """A built-in bot that is shown the standard rules, whatever the table's are."""

    def __init__(self, level: str, rng: Random) -> None:
        self._bot = built_in(level, rng)

    def observe(self, view: View, events: Sequence[Event]) -> None:
        self._bot.observe(replace(view, rules=STANDARD), events)

    def choose(self, view: View) -> Action | None:
        return self._bot.choose(replace(view, rules=STANDARD))


def win_rate(level: str, rounds: int) -> WinRate:
    """Play each deal twice, with the two pairs changing seats."""
    rate = WinRate()
    for deal in range(rounds // 2):
        wins = 0
        for pair in ((0, 2), (1, 3)):
            rng = Random(f"partners {deal}")
            game = Round.deal(Rules(partners=True), SEATS, 0, rng)
            bots = [
                built_in(level, rng) if seat in pair else IgnoringTeams(level, rng)
                for seat in range(SEATS)
            ]
            play_round(game, bots)
            if game.state.winner in pair:
                wins += 1
        rate.deals[wins, 2] += 1
    return rate


def main() -> None:
    levels = sys.argv[1:2] or ["normal", "hard", "expert"]
    rounds = int(sys.argv[2]) if sys.argv[2:] else ROUNDS
    for level in levels:
        rate = win_rate(level, rounds)
        low, high = rate.interval
        print(f"{level}: {rate.rate:.1%} ({low:.1%} to {high:.1%}) of {rate.played:,} rounds")


if __name__ == "__main__":
    main()
