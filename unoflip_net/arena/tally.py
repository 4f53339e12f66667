"""Wins, faults and intervals."""

import math
from collections import Counter
from dataclasses import dataclass, field

from unoflip_net.arena.contest import Contest, DealResult

Z_95 = 1.959964
# Until many deals show otherwise, rounds count as independent.
PRIOR_VARIANCE = 2.0
MAX_REASONS = 100  # for one bot, whose error messages may all differ


@dataclass
class BotTally:
    name: str
    deals: Counter[tuple[int, int]] = field(default_factory=Counter)  # of (wins, rounds)
    faults: int = 0
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def wins(self) -> int:
        return sum(wins * deals for (wins, _), deals in self.deals.items())

    @property
    def rounds(self) -> int:
        return sum(rounds * deals for (_, rounds), deals in self.deals.items())

    @property
    def win_rate(self) -> float:
        return self.wins / (self.rounds or 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, for as many independent rounds as the deals are worth.

        The rotations of a deal share their cards, so the spread is measured between whole deals.
        """
        if not self.rounds:
            return 0.0, 1.0
        rate = self.win_rate
        measured = sum(n * (wins - rate * rounds) ** 2 for (wins, rounds), n in self.deals.items())
        independent = self.rounds * rate * (1 - rate)
        worth = self.rounds * (independent + PRIOR_VARIANCE) / (measured + PRIOR_VARIANCE)
        pull = Z_95**2 / worth
        middle = (rate + pull / 2) / (1 + pull)
        half = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
        return max(0.0, min(middle - half, rate)), min(1.0, max(middle + half, rate))


class Tally:
    def __init__(self, contest: Contest) -> None:
        self.bots = [BotTally(entrant.name) for entrant in contest.entrants]
        self.rounds = 0
        self.unfinished = 0
        self.decisions = 0

    def add(self, result: DealResult) -> None:
        self.rounds += len(result.winners)
        self.unfinished += result.winners.count(None)
        self.decisions += result.decisions
        for entrant in result.table:
            self.bots[entrant].deals[result.winners.count(entrant), len(result.winners)] += 1
        for entrant, reasons in result.faults.items():
            bot = self.bots[entrant]
            for reason, count in reasons.items():
                bot.faults += count
                if reason in bot.reasons or len(bot.reasons) < MAX_REASONS:
                    bot.reasons[reason] += count
