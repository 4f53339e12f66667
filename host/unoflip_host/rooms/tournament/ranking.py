"""Placement points, and the order of the entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from statistics import fmean

from unoflip_host.model.schema import Config, Result, SavedMember
from unoflip_net.engine.scoring import scoring_of
from unoflip_protocol.messages.updates import Standing, TieBreak

WIN = 120  # shares out evenly, ties included, at tables of up to seven


@dataclass
class Row:
    member: SavedMember
    earned: int = 0
    opponents: float = 0  # the mean of what they earned
    wins: int = 0
    tables: int = 0
    byes: int = 0
    card_score: int = 0  # the sum of the match scores
    last_stage: int = 0
    last_points: int = 0
    final_place: float = inf  # at the table after a swiss event's stages
    met: list[int] = field(default_factory=list)

    @property
    def points(self) -> int:
        return max(self.earned - self.member.penalty, 0)


def points(placing: Standing, result: Result) -> int:
    """The share of the opponents beaten, a tie counting half, so every table's mean is equal."""
    others = [other.place for other in result.placings if other is not placing]
    if placing.absent:
        return 0
    if not others:
        return WIN
    beaten = sum((place > placing.place) + (place == placing.place) / 2 for place in others)
    return round(WIN * beaten / len(others))


class Ranking:
    """Works only when something has changed, because every update asks for it."""

    def __init__(self, config: Config) -> None:
        assert config.schedule is not None
        self._schedule = config.schedule
        self._scoring = scoring_of(config.rules)
        self._rows: dict[int, Row] = {}
        self._counted = 0
        self._state: object = None
        self._ranked: list[Row] = []
        self.tie_breaks: list[TieBreak] = []  # of the latest ranking

    def of(self, members: Sequence[SavedMember], results: Sequence[Result]) -> list[Row]:
        """Every entrant, best first, with no ties. Results may only be added between calls."""
        entrants = [member for member in members if member.role != "spectator"]
        state = [len(results), *((member.id, member.role, member.penalty) for member in entrants)]
        if state != self._state:
            self._rows = {m.id: self._rows.get(m.id) or Row(m) for m in entrants}
            self._count(results[self._counted :])
            self._state, self._ranked = state, sorted(self._rows.values(), key=self.merit)
            self._ranked.sort(key=lambda row: row.member.role == "out")
            self.tie_breaks = self._tie_breaks(self._ranked)
        return list(self._ranked)

    def merit(self, row: Row) -> tuple[float, ...]:
        """Lower is better."""
        return tuple(self._criteria(row).values())

    def _tie_breaks(self, ranked: Sequence[Row]) -> list[TieBreak]:
        """For neighbours whose points don't explain their order."""
        found: dict[tuple[int, str], TieBreak] = {}
        for (upper, above), (lower, below) in pairwise((r, self._criteria(r)) for r in ranked):
            by = next((name for name in above if above[name] != below[name]), "lot")
            is_plain = upper.points > lower.points or upper.member.role != lower.member.role
            is_early = not upper.last_stage or (by == "stage" and lower.member.role == "player")
            if is_plain or is_early:
                continue
            for row, value in ((upper, above[by]), (lower, below[by])):
                shown = None if by == "lot" or value == inf else round(abs(value), 2)
                found[row.member.id, by] = TieBreak(row.member.id, by, shown)
        return list(found.values())

    def _count(self, results: Sequence[Result]) -> None:
        rows = self._rows
        self._counted += len(results)
        for result in sorted(results, key=lambda result: result.stage):
            if self._schedule.is_extra_final(result.stage):
                for placing in result.placings:
                    rows[placing.member].final_place = placing.place
            else:
                _add(rows, result)
        for row in rows.values():
            row.opponents = fmean([rows[other].earned for other in row.met] or [0])

    def _criteria(self, row: Row) -> dict[str, float]:
        """In order, and lower is better. docs/reference/tournaments.md explains them."""
        knockout = self._schedule.format == "knockout"
        return {
            "final": row.final_place,
            "stage": -row.last_stage * knockout,
            "table": -row.last_points * knockout,
            "points": -row.points,
            "opponents": -row.opponents,
            "wins": -row.wins,
            "score": self._scoring.rank_key(row.card_score) / row.tables if row.tables else inf,
            "lot": row.member.lot,
        }


def _add(rows: dict[int, Row], result: Result) -> None:
    for placing in result.placings:
        row = rows[placing.member]
        row.last_stage, row.last_points = result.stage, points(placing, result)
        row.earned += row.last_points
        if len(result.placings) == 1:
            row.byes += 1
            continue
        row.met += [other.member for other in result.placings if other is not placing]
        if not placing.absent:
            row.tables += 1
            row.wins += placing.place == 1
            row.card_score += placing.score


def rank(members: Sequence[SavedMember], results: Sequence[Result], config: Config) -> list[Row]:
    return Ranking(config).of(members, results)
