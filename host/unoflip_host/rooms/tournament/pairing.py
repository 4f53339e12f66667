"""Who sits with whom."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, starmap
from math import ceil

from unoflip_host.model.schema import Result, Schedule
from unoflip_host.rooms.tournament.ranking import WIN
from unoflip_net.engine.rules import MAX_PLAYERS

REPEAT = WIN**2  # swiss: meeting again is as bad as meeting somebody a whole win away
REACH = 4  # how many tables up or down a player may be swapped
MOST_SWAPS_WEIGHED = 60_000  # for one stage, so that no connection has to wait for the search
EXACT_PAIRS = 12  # the last tables of two are solved exactly, and at least this many
NEVER = 10**12  # outweighs any sum of lesser costs

Met = dict[int, Counter[int]]  # how often each member has sat with each other
Cost = Callable[[int, int], int]  # of two members at one table
Tables = list[list[int]]


def table_sizes(players: int, table_size: int) -> list[int]:
    """Sizes that differ by one at most. Only tables of two can leave a player over."""
    if table_size == 2:
        return [2] * (players // 2)
    tables = ceil(players / table_size)
    return [players // tables + (table < players % tables) for table in range(tables)]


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


def pair(
    points: Mapping[int, int], results: Sequence[Result], schedule: Schedule
) -> tuple[Tables, int | None]:
    """The next stage's tables, and who has the bye. `points` lists the members best first."""
    players, met = list(points), _meetings(points, results)
    sizes = table_sizes(len(players), schedule.table_size)

    def repeats(a: int, b: int) -> int:
        return met[a][b]

    may_rest = _with_fewest_byes(players, results) if sum(sizes) < len(players) else []
    if schedule.format == "swiss" and results:
        if schedule.table_size == 2:
            return _match_up(points, met, may_rest, 1 + max(result.stage for result in results))
        seats = iter(players)
        tables = [[next(seats) for _ in range(size)] for size in sizes]
        _improve(tables, repeats, lambda a, b: REPEAT * met[a][b] + _gap(points, a, b))
        return tables, None
    bye = may_rest[-1 if schedule.format == "swiss" else 0] if may_rest else None
    tables = _deal_out([player for player in players if player != bye], len(sizes))
    came_from = {placing.member: result.id for result in results for placing in result.placings}

    def together(a: int, b: int) -> int:
        return met[a][b] and came_from[a] == came_from[b]

    # Fewer than MAX_PLAYERS come from one table, so one without them is within that reach.
    _improve(tables, together, together, MAX_PLAYERS - 1, NEVER)
    _improve(tables, repeats, lambda a, b: NEVER * together(a, b) + met[a][b])
    return tables, bye


def _meetings(players: Mapping[int, int], results: Sequence[Result]) -> Met:
    met: Met = {player: Counter() for player in players}
    for result in results:
        table = [placing.member for placing in result.placings]
        for member in met.keys() & table:
            met[member].update(table)
    for player in players:
        del met[player][player]
    return met


def _with_fewest_byes(players: list[int], results: Sequence[Result]) -> list[int]:
    byes = Counter(result.placings[0].member for result in results if len(result.placings) == 1)
    fewest = min(byes[player] for player in players)
    return [player for player in players if byes[player] == fewest]


def _gap(points: Mapping[int, int], a: int, b: int) -> int:
    return (points[a] - points[b]) ** 2


def _deal_out(players: list[int], count: int) -> Tables:
    """To and fro, so that the strong are kept apart and every table is about as strong."""
    tables: Tables = [[] for _ in range(count)]
    for row, first in enumerate(range(0, len(players), count)):
        dealt = players[first : first + count]
        for table, player in zip(
            tables[-len(dealt) :], dealt[:: -1 if row % 2 else 1], strict=True
        ):
            table.append(player)
    return tables


def _improve(
    tables: Tables, clash: Cost, cost: Cost, reach: int = REACH, most: int = MOST_SWAPS_WEIGHED
) -> None:
    """Swap between nearby tables, starting from those with a clash, while the cost falls."""
    weighed = 0
    changed = {n for n, table in enumerate(tables) if any(starmap(clash, combinations(table, 2)))}
    while changed:
        unsettled, changed = changed, set()
        for distance in range(1, reach + 1):
            for upper in range(len(tables) - distance):
                both = {upper, upper + distance}
                if both.isdisjoint(unsettled):
                    continue
                here, there = tables[upper], tables[upper + distance]
                if _swap_best(here, there, cost):
                    changed |= both
                weighed += len(here) * len(there)
                if weighed >= most:
                    return


def _swap_best(here: list[int], there: list[int], cost: Cost) -> bool:
    """Of equally good swaps, it makes the one between the closest seats."""

    def at_home(table: list[int]) -> list[int]:
        return [sum([cost(player, other) for other in table]) for player in table]

    across = [[cost(a, b) for b in there] for a in here]
    going_down = [home - sum(row) for home, row in zip(at_home(here), across, strict=True)]
    going_up = [home - sum(row[j] for row in across) for j, home in enumerate(at_home(there))]
    # Each leaves the other's new table, so their own cost counts on neither.
    gain, _, i, j = max(
        (going_down[i] + going_up[j] + 2 * both, -abs(i - j), i, j)
        for i, row in enumerate(across)
        for j, both in enumerate(row)
    )
    if gain > 0:
        here[i], there[j] = there[j], here[i]
    return gain > 0


def _match_up(
    points: Mapping[int, int], met: Met, may_rest: list[int], stage: int
) -> tuple[Tables, int | None]:
    """Tables of two, with the fewest rematches that there can be.

    Any 2 * `stage` players can be paired with none, as each has met fewer than half of them
    (Dirac's theorem). So those above them can simply take the nearest whom they haven't met.
    """
    from networkx import Graph, min_weight_matching  # slow, and only tables of two need it

    waiting, tables = list(points), []
    while len(waiting) > 2 * max(stage, EXACT_PAIRS):
        first = waiting.pop(0)
        second = next(place for place, other in enumerate(waiting) if not met[first][other])
        tables.append([first, waiting.pop(second)])
    graph, nobody = Graph(), len(waiting)
    for (i, a), (j, b) in combinations(enumerate(waiting), 2):
        graph.add_edge(i, j, weight=NEVER * met[a][b] + _gap(points, a, b) + (j - i) ** 2)
    for i, player in enumerate(waiting):
        if player in may_rest:
            graph.add_edge(i, nobody, weight=REPEAT * (nobody - i))
    pairs = sorted(map(sorted, min_weight_matching(graph)))
    tables += [[waiting[i], waiting[j]] for i, j in pairs if j != nobody]
    return tables, next((waiting[i] for i, j in pairs if j == nobody), None)
