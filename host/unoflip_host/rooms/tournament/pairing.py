"""Who sits with whom."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from math import ceil

from unoflip_host.model.schema import Result, Schedule

REACH = 4  # how many tables up or down a player may move to avoid a repeat


def table_sizes(players: int, table_size: int) -> list[int]:
    """Sizes that differ by one at most. Only tables of two can leave a player over."""
    if table_size == 2:
        return [2] * (players // 2)
    tables = ceil(players / table_size)
    return [players // tables + (table < players % tables) for table in range(tables)]


def pair(
    ranked: Sequence[int], results: Sequence[Result], schedule: Schedule
) -> tuple[list[list[int]], int | None]:
    """The next stage's tables for members ranked best first, and who has the bye."""
    players = list(ranked)
    sizes = table_sizes(len(players), schedule.table_size)
    swiss = schedule.format == "swiss"
    bye = None
    if sum(sizes) < len(players):
        byes = Counter(r.placings[0].member for r in results if len(r.placings) == 1)
        bye = min(reversed(players) if swiss else players, key=byes.__getitem__)
        players.remove(bye)
    if not swiss:  # dealt round the tables, so that the strong meet late
        return [players[table :: len(sizes)] for table in range(len(sizes))], bye
    seats = iter(players)
    tables = [[next(seats) for _ in range(size)] for size in sizes]
    met = Counter(
        pairing for r in results for pairing in permutations([p.member for p in r.placings], 2)
    )
    while any([_spare_a_repeat(tables, index, met) for index in range(len(tables))]):  # noqa: C419
        pass
    return tables, bye


def advancing(size: int, schedule: Schedule) -> int:
    """How many go on from a knockout table of this size."""
    return max(1, min(schedule.advance, size - 1))


def stages_for(players: int, schedule: Schedule) -> int:
    """How many stages an event of this many players has, if nobody drops out."""
    if schedule.format == "swiss":
        return schedule.stages + schedule.final
    stages = 1
    while players > schedule.table_size:
        sizes = table_sizes(players, schedule.table_size)
        players = sum(advancing(size, schedule) for size in sizes) + players - sum(sizes)
        stages += 1
    return stages


def _spare_a_repeat(tables: list[list[int]], index: int, met: Counter[tuple[int, int]]) -> bool:
    """Make one swap with the nearest table that lowers the number of repeat meetings."""

    def repeats(player: int, table: list[int], without: int) -> int:
        return sum(met[player, other] for other in table if other != without)

    here = tables[index]
    movers = [player for player in reversed(here) if repeats(player, here, player)]
    nearby = range(max(0, index - REACH), min(len(tables), index + REACH + 1))
    for other_index in sorted(nearby, key=lambda other: abs(other - index))[1:]:
        there = tables[other_index]
        for a in movers:
            for b in there:
                before = repeats(a, here, a) + repeats(b, there, b)
                if repeats(a, there, b) + repeats(b, here, a) < before:
                    here[here.index(a)], there[there.index(b)] = b, a
                    return True
    return False
