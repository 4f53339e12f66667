"""Adding up a contest's results: wins, faults and confidence intervals."""

import math
from collections import Counter
from dataclasses import dataclass, field

from unoflip_net.arena.contest import Contest
from unoflip_net.arena.results import DealResult, RoundResult

Z_95 = 1.959964  # the standard deviations on each side that cover 95%
# Until many deals show otherwise, games count as independent.
PRIOR_VARIANCE = 2.0
MAX_REASONS = 100  # for one bot, whose error messages may all differ


@dataclass
class WinRate:
    """A bot's share of its rounds, or of its matches."""

    # How many deals ended with each pair of (games won, games played).
    deals: Counter[tuple[int, int]] = field(default_factory=Counter)

    @property
    def wins(self) -> int:
        return sum(wins * deals for (wins, _), deals in self.deals.items())

    @property
    def played(self) -> int:
        return sum(played * deals for (_, played), deals in self.deals.items())

    @property
    def rate(self) -> float:
        return self.wins / (self.played or 1)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, for as many independent games as the deals are worth.

        The rotations of a deal share their cards, so the spread is measured between whole deals.
        """
        if not self.played:
            return 0.0, 1.0
        rate = self.rate
        measured_variance = sum(
            deals * (wins - rate * played) ** 2 for (wins, played), deals in self.deals.items()
        )
        variance_if_independent = self.played * rate * (1 - rate)
        effective_games = (
            self.played
            * (variance_if_independent + PRIOR_VARIANCE)
            / (measured_variance + PRIOR_VARIANCE)
        )
        pull = Z_95**2 / effective_games  # how strongly the middle is drawn towards one half
        middle = (rate + pull / 2) / (1 + pull)
        half_width = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
        # Rounding must not leave the rate itself outside.
        low = min(middle - half_width, rate)
        high = max(middle + half_width, rate)
        return max(0.0, low), min(1.0, high)


@dataclass
class BotTally:
    index: int
    name: str
    left_out: str | None
    rounds: WinRate = field(default_factory=WinRate)
    games: WinRate = field(default_factory=WinRate)  # its matches, or else its rounds again
    held: int = 0  # the points left in its hand, summed over its rounds
    met: Counter[int] = field(default_factory=Counter)  # games against each other entrant
    beat: Counter[int] = field(default_factory=Counter)  # those of them that this bot won
    faults: int = 0
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def points_left(self) -> float | None:
        """The mean value of the hand that it was left with, which is 0 when it went out."""
        return self.held / self.rounds.played if self.rounds.played else None


class Tally:
    def __init__(self, contest: Contest) -> None:
        self.contest = contest
        self.bots = [
            BotTally(index, entrant.name, entrant.left_out, faults=1 if entrant.left_out else 0)
            for index, entrant in enumerate(contest.entrants)
        ]
        self.games = 0
        self.undecided = 0  # games that nobody won
        self.rounds = 0
        self.unfinished = 0  # rounds that nobody won
        self.all_forfeited = 0  # the unfinished rounds in which every bot or pair forfeited
        self.decisions = 0

    def ranking(self) -> list[BotTally]:
        """The bots that played, best first."""
        played = [bot for bot in self.bots if bot.rounds.played]
        return sorted(played, key=lambda bot: (-bot.games.rate, bot.points_left))

    def add(self, deal: DealResult) -> None:
        seats_by_team = self.contest.rules.teams(len(deal.table))
        teams = [{deal.table[seat] for seat in team} for team in seats_by_team]
        winners = [result.winners for result in deal.rounds]
        self.games += len(deal.winners)
        self.undecided += deal.winners.count(())
        self.rounds += len(winners)
        self.unfinished += winners.count(())
        self.decisions += deal.decisions
        for entrant in deal.table:
            bot = self.bots[entrant]
            wins = sum(1 for team in deal.winners if entrant in team)
            round_wins = sum(1 for team in winners if entrant in team)
            bot.games.deals[wins, len(deal.winners)] += 1
            bot.rounds.deals[round_wins, len(winners)] += 1
            bot.held += sum(result.held[entrant] for result in deal.rounds)
            own_team = next(team for team in teams if entrant in team)
            for other in set(deal.table) - own_team:
                bot.met[other] += len(deal.winners)
                bot.beat[other] += wins
        for result in deal.rounds:
            if self.contest.forfeit and all(team & result.faults.keys() for team in teams):
                self.all_forfeited += 1
            self._add_faults(result)
        if deal.incident:
            self._add_faults(deal.incident.round)

    def _add_faults(self, result: RoundResult) -> None:
        for entrant, reasons in result.faults.items():
            bot = self.bots[entrant]
            for reason, count in reasons.items():
                bot.faults += count
                if reason in bot.reasons or len(bot.reasons) < MAX_REASONS:
                    bot.reasons[reason] += count
