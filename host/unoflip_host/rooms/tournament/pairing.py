"""Who sits with whom."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from unoflip_host.model.schema import Result, Schedule

REACH = 4  # how many tables up or down a player may move to avoid a repeat
MOST_SWAPS_WEIGHED = 400_000  # for one stage, so that no connection has to wait for the search

Met = dict[int, Counter[int]]  # how often each member has sat with each other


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
    _spare_repeats(tables, _meetings(players, results))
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


def _meetings(players: list[int], results: Sequence[Result]) -> Met:
    met: Met = {player: Counter() for player in players}
    for result in results:
        table = [placing.member for placing in result.placings]
        for member in met.keys() & table:
            met[member].update(table)
    for player in players:
        met[player][player] = 0
    return met


def _spare_repeats(tables: list[list[int]], met: Met) -> None:
    """Swap between nearby tables, the nearest first, while that lowers the repeat meetings."""
    weighed, changed = 0, set(range(len(tables)))
    while changed:
        unsettled, changed = changed, set()
        for distance in range(1, REACH + 1):
            for upper in range(len(tables) - distance):
                both = {upper, upper + distance}
                if both.isdisjoint(unsettled):
                    continue
                here, there = tables[upper], tables[upper + distance]
                if _swap_best(here, there, met):
                    changed |= both
                weighed += len(here) * len(there)
                if weighed >= MOST_SWAPS_WEIGHED:
                    return


def _swap_best(here: list[int], there: list[int], met: Met) -> bool:
    """Of equally good swaps, it makes the one between the closest in rank."""

    def gain(player: int, old: list[int], new: list[int]) -> int:
        times = met[player].get
        return sum(times(other, 0) for other in old) - sum(times(other, 0) for other in new)

    going_up = [(b, gain(b, there, here)) for b in there]
    best, swap = 0, None
    for a in reversed(here):
        going_down, times = gain(a, here, there), met[a].get
        for b, gain_of_b in going_up:
            # Each leaves the other's new table, so their own meetings count on neither.
            if (spared := going_down + gain_of_b + 2 * times(b, 0)) > best:
                best, swap = spared, (a, b)
    if swap:
        a, b = swap
        here[here.index(a)], there[there.index(b)] = b, a
    return swap is not None
