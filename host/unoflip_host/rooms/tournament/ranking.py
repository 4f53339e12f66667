"""Placement points, and the order of the entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from statistics import fmean

from unoflip_host.model.schema import Config, Result, SavedMember
from unoflip_net.engine.scoring import scoring_of
from unoflip_protocol.messages.updates import Standing, TieBreak

# The points for beating everybody at a table. Its shares are whole numbers, even with ties, at
# tables of up to seven.
WIN = 120


@dataclass
class Row:
    """One entrant's record in a tournament."""

    member: SavedMember
    earned: int = 0  # points, before any penalty
    opponents: float = 0  # the mean of the points that their opponents earned
    wins: int = 0  # tables won
    tables: int = 0  # tables played, not counting absences
    byes: int = 0
    card_score: int = 0  # the sum of the match scores
    last_stage: int = 0  # the latest stage in which they have a result
    last_points: int = 0  # what they earned there
    final_place: float = inf  # at the table after a swiss event's stages
    met: list[int] = field(default_factory=list)  # their opponents' ids, once for each meeting

    @property
    def points(self) -> int:
        return max(self.earned - self.member.penalty, 0)


def points(placing: Standing, result: Result) -> int:
    """The points that a placing earns: WIN times the share of its opponents that it beat.

    A tie counts as half, so the mean is the same at every table. A bye counts as a win.
    """
    if placing.absent:
        return 0
    other_places = [other.place for other in result.placings if other is not placing]
    if not other_places:
        return WIN
    beaten = len([place for place in other_places if place > placing.place])
    tied = other_places.count(placing.place)
    return round(WIN * (beaten + tied / 2) / len(other_places))


class Ranking:
    """Ranks the entrants. Every update asks for that, so it is redone only after a change."""

    def __init__(self, config: Config) -> None:
        assert config.schedule is not None
        self._schedule = config.schedule
        self._scoring = scoring_of(config.rules)
        self._rows: dict[int, Row] = {}
        self._counted = 0  # how many results are in the rows
        self._ranked_for: object = None  # all that `_ranked` depends on
        self._ranked: list[Row] = []
        self.tie_breaks: list[TieBreak] = []  # of the latest ranking

    def of(self, members: Sequence[SavedMember], results: Sequence[Result]) -> list[Row]:
        """Every entrant, best first, with no ties. Results may only be added between calls."""
        entrants = [member for member in members if member.role != "spectator"]
        inputs = (len(results), [(member.id, member.role, member.penalty) for member in entrants])
        if inputs != self._ranked_for:
            self._rows = {m.id: self._rows.get(m.id) or Row(m) for m in entrants}
            self._count(results[self._counted :])
            self._ranked_for = inputs
            self._ranked = sorted(self._rows.values(), key=self.merit)
            self._ranked.sort(key=lambda row: row.member.role == "out")  # those who are out go last
            self.tie_breaks = self._tie_breaks(self._ranked)
        return list(self._ranked)

    @property
    def shown_tie_breaks(self) -> list[TieBreak]:
        """The tie-breaks to show people.

        In matches of a single round every score is 0, so the mean scores are left out.
        """
        if self._scoring.keeps_totals:
            return self.tie_breaks
        return [each for each in self.tie_breaks if each.by != "score" or each.value is None]

    def merit(self, row: Row) -> tuple[float, ...]:
        """The key by which entrants are sorted, best first."""
        return tuple(self._criteria(row).values())

    def _tie_breaks(self, ranked: Sequence[Row]) -> list[TieBreak]:
        """What separates each two neighbours whose points don't explain their order."""
        found: dict[tuple[int, str], TieBreak] = {}
        with_criteria = ((row, self._criteria(row)) for row in ranked)
        for (upper, upper_values), (lower, lower_values) in pairwise(with_criteria):
            differing = (name for name in upper_values if upper_values[name] != lower_values[name])
            by = next(differing, "lot")
            if not _needs_explaining(upper, lower, by):
                continue
            for row, value in ((upper, upper_values[by]), (lower, lower_values[by])):
                shown = None if by == "lot" or value == inf else round(abs(value), 2)
                found[row.member.id, by] = TieBreak(row.member.id, by, shown)
        return list(found.values())

    def _count(self, results: Sequence[Result]) -> None:
        """Add new results to the rows."""
        rows = self._rows
        self._counted += len(results)
        for result in sorted(results, key=lambda result: result.stage):
            if self._schedule.is_extra_final(result.stage):
                for placing in result.placings:
                    rows[placing.member].final_place = placing.place
            else:
                _add_result(rows, result)
        for row in rows.values():
            row.opponents = fmean([rows[other].earned for other in row.met] or [0])

    def _criteria(self, row: Row) -> dict[str, float]:
        """The criteria that rank an entrant, in order. For each, a lower value is better.

        docs/reference/tournaments.md explains them.
        """
        is_knockout = self._schedule.format == "knockout"
        mean_score = self._scoring.rank_key(row.card_score) / row.tables if row.tables else inf
        return {
            "final": row.final_place,
            "stage": -row.last_stage if is_knockout else 0,
            "table": -row.last_points if is_knockout else 0,
            "points": -row.points,
            "opponents": -row.opponents,
            "wins": -row.wins,
            "score": mean_score,
            "lot": row.member.lot,
        }


def _needs_explaining(upper: Row, lower: Row, by: str) -> bool:
    """Whether people would wonder why `upper` is above `lower`, which this criterion decides."""
    if upper.points > lower.points or upper.member.role != lower.member.role:
        return False
    if not upper.last_stage:
        return False  # it is too early to say
    lower_is_still_playing = by == "stage" and lower.member.role == "player"
    return not lower_is_still_playing


def _add_result(rows: dict[int, Row], result: Result) -> None:
    for placing in result.placings:
        row = rows[placing.member]
        row.last_stage = result.stage
        row.last_points = points(placing, result)
        row.earned += row.last_points
        if len(result.placings) == 1:
            row.byes += 1
            continue
        row.met += [other.member for other in result.placings if other is not placing]
        if not placing.absent:
            row.tables += 1
            row.card_score += placing.score
            if placing.place == 1:
                row.wins += 1


def rank(members: Sequence[SavedMember], results: Sequence[Result], config: Config) -> list[Row]:
    """Every entrant, best first, ranked from scratch."""
    return Ranking(config).of(members, results)
