"""Placement points, and the order of the entrants."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from unoflip_host.model.schema import Config, Result, SavedMember
from unoflip_protocol.updates import Standing

WIN = 120  # shares out evenly, ties included, at tables of up to seven


@dataclass
class Row:
    member: SavedMember
    points: int = 0
    opponents: float = 0  # their mean points
    wins: int = 0
    tables: int = 0
    byes: int = 0
    card_score: int = 0  # the sum of the match scores
    last_stage: int = 0
    last_points: int = 0
    met: list[int] = field(default_factory=list)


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
    """Counts each result once, because a large event is ranked for every update."""

    def __init__(self, config: Config) -> None:
        assert config.schedule is not None
        self._schedule = config.schedule
        self._sign = 1 if config.rules.scoring == "lowest" else -1
        self._rows: dict[int, Row] = {}
        self._final_places: dict[int, int] = {}
        self._counted = 0

    def of(self, members: Sequence[SavedMember], results: Sequence[Result]) -> list[Row]:
        """Every entrant, best first, with no ties. `results` may only grow between calls."""
        entrants = [member for member in members if member.role != "spectator"]
        self._rows = {member.id: self._rows.get(member.id) or Row(member) for member in entrants}
        if new := results[self._counted :]:
            self._count(new)
        return sorted(self._rows.values(), key=self._key)

    def _count(self, results: Sequence[Result]) -> None:
        rows, schedule = self._rows, self._schedule
        self._counted += len(results)
        for result in sorted(results, key=lambda result: result.stage):
            if schedule.format == "swiss" and result.stage > schedule.stages:
                self._final_places = {placing.member: placing.place for placing in result.placings}
            else:
                _add(rows, result)
        for row in rows.values():
            row.opponents = fmean([rows[other].points for other in row.met] or [0])

    def _key(self, row: Row) -> tuple[float, ...]:
        """docs/tournaments.md lists the tie-breaks."""
        first: tuple[int, ...] = (self._final_places.get(row.member.id, len(self._rows) + 1),)
        if self._schedule.format == "knockout":
            first = (-row.last_stage, -row.last_points)
        first = (row.member.role == "out", *first)
        cards = self._sign * row.card_score / row.tables if row.tables else float("inf")
        return (*first, -row.points, -row.opponents, -row.wins, cards, row.member.lot)


def rank(members: Sequence[SavedMember], results: Sequence[Result], config: Config) -> list[Row]:
    return Ranking(config).of(members, results)


def _add(rows: dict[int, Row], result: Result) -> None:
    for placing in result.placings:
        row = rows[placing.member]
        row.last_stage, row.last_points = result.stage, points(placing, result)
        row.points += row.last_points
        if len(result.placings) == 1:
            row.byes += 1
            continue
        row.met += [other.member for other in result.placings if other is not placing]
        if not placing.absent:
            row.tables += 1
            row.wins += placing.place == 1
            row.card_score += placing.score
