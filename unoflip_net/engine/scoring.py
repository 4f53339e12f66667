"""The three ways to keep score: what a round earns, who leads, and what the figures are called.

Code that needs to know asks `scoring_of(rules)`, and never tests `Rules.scoring` itself.

A *figure* is the number that ranks a seat: its total, or in a single round the value of its hand.
A *team* is the seats that score and win as one: a pair of partners, or else a seat by itself.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from unoflip_net.engine.rules import Rules, Team
from unoflip_net.text import counted


class Scoring(ABC):
    """One way to keep score. Every list that goes in or comes out is by seat."""

    keeps_totals = True  # the rounds add up, until a target or a number of rounds is reached
    winner_collects = False  # only a round's winner scores, and so a higher figure is better
    figure_heading = "Total"
    # The rule in a sentence, for players by themselves and for partners.
    _explanation_alone: str
    _explanation_in_pairs: str

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    @property
    def explanation(self) -> str:
        return self._explanation_in_pairs if self._rules.partners else self._explanation_alone

    def gains(self, held: Sequence[int]) -> list[int]:
        """What each seat scores for a round that ended with hands of these values."""
        teams = self._rules.teams(len(held))
        team_gains = self._team_gains([_team_hand(team, held) for team in teams])
        return _by_seat(team_gains, teams)

    @abstractmethod
    def _team_gains(self, hands: list[int]) -> list[int]:
        """What each team scores, given the value of each team's cards."""

    def figures(self, totals: Sequence[int], held: Sequence[int]) -> list[int]:
        """The figure of each seat, given its total and the hand that it was last left with."""
        return list(totals)

    def rank_key(self, figure: int) -> int:
        """A figure as a key to sort by: a lower key is better, and equal keys are a tie."""
        return -figure if self.winner_collects else figure

    def places(self, figures: Sequence[int]) -> list[int]:
        """The place of each seat, from 1. Partners share a place, and so do tied teams."""
        teams = self._rules.teams(len(figures))
        keys = [self.rank_key(figures[team[0]]) for team in teams]
        ranked = sorted(keys)
        return _by_seat([1 + ranked.index(key) for key in keys], teams)

    def leader(self, figures: Sequence[int]) -> Team | None:
        """The team that is ahead of all the others, or None if first place is tied."""
        teams = self._rules.teams(len(figures))
        places = self.places(figures)
        first = [team for team in teams if places[team[0]] == 1]
        return first[0] if len(first) == 1 else None

    def lead(self, figures: Sequence[int]) -> int:
        """How many points first place is ahead of second place."""
        teams = self._rules.teams(len(figures))
        first, second, *_ = sorted(self.rank_key(figures[team[0]]) for team in teams)
        return second - first

    def deficit(self, figure: int, figures: Sequence[int]) -> int:
        """How many points a figure is behind the best of `figures`."""
        return self.rank_key(figure) - min(map(self.rank_key, figures))

    def worst(self, figures: Sequence[int]) -> int:
        return max(figures, key=self.rank_key)

    def are_worth_showing(self, totals: Iterable[int]) -> bool:
        """Whether these totals mean anything. In a match of a single round, they are all 0.

        A table's rules can change between matches, so totals other than 0 are always shown.
        """
        return self.keeps_totals or any(totals)

    def figure_text(self, figure: int) -> str:
        return counted(figure, "point")


class WinnerScores(Scoring):
    winner_collects = True
    _explanation_alone = (
        "The winner of a round scores all the other hands, and the highest total wins."
    )
    _explanation_in_pairs = (
        "The pair that wins a round scores the other pairs' hands, and the highest total wins."
    )

    def _team_gains(self, hands: list[int]) -> list[int]:
        # The lowest hand is the empty one, unless time ran out.
        lowest = min(hands)
        prize = sum(hand for hand in hands if hand != lowest)
        return [prize if hand == lowest else 0 for hand in hands]


class LowestTotal(Scoring):
    _explanation_alone = "Everybody scores their own hand, and the lowest total wins."
    _explanation_in_pairs = (
        "Each pair that loses a round scores its two hands, and the lowest total wins."
    )

    def _team_gains(self, hands: list[int]) -> list[int]:
        return hands


class SingleRound(Scoring):
    """Nobody scores, so every total stays 0, and the hands that are left give the places."""

    keeps_totals = False
    figure_heading = "Hand"
    _explanation_alone = "There is one round, and the first player out wins."
    _explanation_in_pairs = "There is one round, and the pair of the first player out wins."

    def _team_gains(self, hands: list[int]) -> list[int]:
        return [0] * len(hands)

    def figures(self, totals: Sequence[int], held: Sequence[int]) -> list[int]:
        if not held:
            return list(totals)  # the round isn't over, so everybody is level
        teams = self._rules.teams(len(held))
        return _by_seat([_team_hand(team, held) for team in teams], teams)

    def figure_text(self, figure: int) -> str:
        if figure == 0:
            return "no cards left"
        return f"{counted(figure, 'point')} left in hand"


_SCORINGS: dict[str, type[Scoring]] = {
    "points": WinnerScores,
    "lowest": LowestTotal,
    "single": SingleRound,
}


def scoring_of(rules: Rules) -> Scoring:
    return _SCORINGS[rules.scoring](rules)


def _team_hand(team: Team, held: Sequence[int]) -> int:
    """The value of a team's cards. Once one partner is out, the other's cards don't count."""
    values = [held[seat] for seat in team]
    return 0 if 0 in values else sum(values)


def _by_seat(by_team: Sequence[int], teams: Sequence[Team]) -> list[int]:
    of_seat = {seat: value for team, value in zip(teams, by_team, strict=True) for seat in team}
    return [of_seat[seat] for seat in range(len(of_seat))]
