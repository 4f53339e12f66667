"""Who sits with whom in a tournament's next stage. Players are given by their member ids.

A swiss event seats players of like points together, and a knockout keeps the strong apart. Both
then swap players between tables, to lower a cost that grows when people meet again.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from itertools import combinations, islice, starmap
from math import ceil, inf

from unoflip_host.model.schema import Result, Schedule
from unoflip_host.rooms.tournament import foresight
from unoflip_host.rooms.tournament.ranking import WIN
from unoflip_net.engine.rules import MAX_PLAYERS
from unoflip_protocol.limits import MAX_STAGES

REPEAT = WIN**2  # the cost of meeting again in a swiss event: that of a whole win's gap in points
REACH = 4  # how many tables up or down a player may be swapped
MOST_SWAPS_WEIGHED = 60_000  # for one stage, so that no connection has to wait for the search
EXACT_PAIRS = 12  # of tables of two, at least the lowest this many are paired in the best way
MOST_PLANNED = 2 * MAX_STAGES  # players; a larger field has opponents to spare at every stage
PLANS_TRIED = 3
BYE = -1  # as an opponent
NEVER = 10**12  # a cost that outweighs any sum of lesser ones

Met = dict[int, Counter[int]]  # how often each member has sat with each other
Cost = Callable[[int, int], int]  # the cost of seating these two members at one table
Tables = list[list[int]]


def table_sizes(players: int, table_size: int) -> list[int]:
    """The sizes of a stage's tables, which differ by one at most.

    Only tables of two can leave a player over.
    """
    if table_size == 2:
        return [2] * (players // 2)
    tables = ceil(players / table_size)
    size, larger = divmod(players, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def advancing(size: int, schedule: Schedule) -> int:
    """How many go on from a knockout table of this size."""
    return max(1, min(schedule.advance, size - 1))


def stages_for(players: int, schedule: Schedule) -> int:
    """How many stages an event of this many players has, if nobody drops out."""
    if schedule.format == "swiss":
        return schedule.stages + 1 if schedule.final else schedule.stages
    stages = 1
    while players > schedule.table_size:
        sizes = table_sizes(players, schedule.table_size)
        byes = players - sum(sizes)
        players = sum(advancing(size, schedule) for size in sizes) + byes
        stages += 1
    return stages


def prepare_to_pair(schedule: Schedule) -> None:
    """Import what pairing will need, before anybody is connected.

    On a slow laptop that takes so long that the players would take the host for lost.
    """
    if schedule.format == "swiss" and schedule.table_size == 2:
        import_module("networkx")


def pair(
    points: Mapping[int, int], results: Sequence[Result], schedule: Schedule
) -> tuple[Tables, int | None]:
    """The next stage's tables, and who has the bye. `points` lists the members best first."""
    players = list(points)
    met = _meetings(points, results)
    sizes = table_sizes(len(players), schedule.table_size)
    may_have_bye = _with_fewest_byes(players, results) if sum(sizes) < len(players) else []

    if schedule.format == "swiss" and results:
        if schedule.table_size == 2:
            stage = 1 + max(result.stage for result in results)
            best = _match_up(points, met, may_have_bye, stage)
            return _with_foresight(best, points, met, may_have_bye, schedule.stages - stage + 1)
        return _seat_by_points(points, met, sizes), None

    bye = None
    if may_have_bye:
        # A swiss event gives it to the weakest player, and a knockout to the strongest.
        bye = may_have_bye[-1] if schedule.format == "swiss" else may_have_bye[0]
    seated = [player for player in players if player != bye]
    return _seat_the_strong_apart(seated, met, results, len(sizes)), bye


def _seat_by_points(points: Mapping[int, int], met: Met, sizes: list[int]) -> Tables:
    """Fill the tables from the top of the ranking, and then part those who have met."""

    def cost(one: int, other: int) -> int:
        return REPEAT * met[one][other] + _gap_cost(points, one, other)

    in_order = iter(points)
    tables = [list(islice(in_order, size)) for size in sizes]
    _improve(tables, clash=lambda one, other: met[one][other], cost=cost)
    return tables


def _seat_the_strong_apart(
    players: list[int], met: Met, results: Sequence[Result], table_count: int
) -> Tables:
    """Spread the players evenly, and then part those who have met, above all if just now."""
    last_table = {placing.member: result.id for result in results for placing in result.placings}

    def just_met(one: int, other: int) -> int:
        return 1 if met[one][other] and last_table[one] == last_table[other] else 0

    def cost(one: int, other: int) -> int:
        meetings = met[one][other]
        if just_met(one, other):
            return NEVER + meetings
        return meetings

    tables = _deal_out(players, table_count)
    # Fewer than MAX_PLAYERS come from one table, so a table with none of them is within this reach.
    _improve(tables, clash=just_met, cost=just_met, reach=MAX_PLAYERS - 1, most_swaps=inf)
    _improve(tables, clash=lambda one, other: met[one][other], cost=cost)
    return tables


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


def _gap_cost(points: Mapping[int, int], one: int, other: int) -> int:
    return (points[one] - points[other]) ** 2


def _deal_out(players: list[int], table_count: int) -> Tables:
    """Deal the players out best first, to and fro, so that the tables are about as strong."""
    tables: Tables = [[] for _ in range(table_count)]
    for lap, first in enumerate(range(0, len(players), table_count)):
        dealt = players[first : first + table_count]
        if lap % 2 == 1:
            dealt.reverse()
        # A short last lap goes to the last tables, so that the best players get the small ones.
        for table, player in zip(tables[-len(dealt) :], dealt, strict=True):
            table.append(player)
    return tables


def _improve(
    tables: Tables,
    clash: Cost,
    cost: Cost,
    reach: int = REACH,
    most_swaps: float = MOST_SWAPS_WEIGHED,
) -> None:
    """Swap players between tables up to `reach` apart, for as long as that lowers the cost.

    It starts from the tables where two players `clash`, and stops once it has weighed `most_swaps`.
    """
    weighed = 0
    changed = {
        index for index, table in enumerate(tables) if any(starmap(clash, combinations(table, 2)))
    }
    while changed:
        unsettled = changed
        changed = set()
        for distance in range(1, reach + 1):
            for upper in range(len(tables) - distance):
                lower = upper + distance
                if upper not in unsettled and lower not in unsettled:
                    continue
                if _swap_best(tables[upper], tables[lower], cost):
                    changed |= {upper, lower}
                weighed += len(tables[upper]) * len(tables[lower])
                if weighed >= most_swaps:
                    return


def _swap_best(upper: list[int], lower: list[int], cost: Cost) -> bool:
    """Make the swap between two tables that saves the most. Returns False if none saves any."""

    def costs_at(table: list[int]) -> list[int]:
        return [sum([cost(player, other) for other in table]) for player in table]

    # across[i][j] is the cost of seating upper[i] with lower[j].
    across = [[cost(one, other) for other in lower] for one in upper]
    # What each player would save by moving to the other table, if nobody left it.
    saved_going_down = [own - sum(across[i]) for i, own in enumerate(costs_at(upper))]
    saved_going_up = [own - sum(row[j] for row in across) for j, own in enumerate(costs_at(lower))]
    # The two who swap don't meet, so the cost between them is given back to each. Of equally good
    # swaps, the one between the closest seats is the greatest.
    saving, _, i, j = max(
        (saved_going_down[i] + saved_going_up[j] + 2 * between, -abs(i - j), i, j)
        for i, row in enumerate(across)
        for j, between in enumerate(row)
    )
    if saving <= 0:
        return False
    upper[i], lower[j] = lower[j], upper[i]
    return True


def _match_up(
    points: Mapping[int, int], met: Met, may_have_bye: list[int], stage: int
) -> tuple[Tables, int | None]:
    """Tables of two with the fewest rematches that there can be, and who has the bye.

    Any 2 * `stage` players can be paired with no rematch, as each has met fewer than half of them
    (Dirac's theorem). So those above them can simply take the nearest whom they haven't met.
    """
    waiting = list(points)
    tables = []
    while len(waiting) > 2 * max(stage, EXACT_PAIRS):
        first = waiting.pop(0)
        second = next(other for other in waiting if not met[first][other])
        waiting.remove(second)
        tables.append([first, second])
    last_tables, bye = _match_exactly(waiting, points, met, may_have_bye)
    return tables + last_tables, bye


def _with_foresight(
    best: tuple[Tables, int | None],
    points: Mapping[int, int],
    met: Met,
    may_have_bye: list[int],
    stages_left: int,
) -> tuple[Tables, int | None]:
    """The `best` pairing for this stage, unless it would force a rematch that another avoids."""
    if len(points) > MOST_PLANNED:
        return best
    unmet = _unmet(points, met, may_have_bye)
    stages = min(stages_left, *map(len, unmet.values()))
    if stages < 2 or foresight.is_safe_anyway(unmet, stages):
        return best

    def leaves_a_way(stage: foresight.Partners) -> bool:
        return foresight.plan(foresight.after(unmet, stage), stages - 1) is not None

    def cost(stage: foresight.Partners) -> int:
        return sum(_gap_cost(points, *pair) for pair in stage.items() if BYE not in pair)

    tables, bye = best
    pairs = tables if bye is None else [*tables, [bye, BYE]]
    if leaves_a_way({one: other for pair in pairs for one, other in (pair, pair[::-1])}):
        return best
    planned = sorted(foresight.plan(unmet, stages) or [], key=cost)
    if not planned:
        return best
    chosen = next(filter(leaves_a_way, planned[:PLANS_TRIED]), planned[0])
    ranks = {player: rank for rank, player in enumerate(points)}
    tables = [[one, chosen[one]] for one in points if ranks[one] < ranks.get(chosen[one], -1)]
    return tables, chosen.get(BYE)


def _unmet(points: Mapping[int, int], met: Met, may_have_bye: list[int]) -> foresight.Unmet:
    players = sorted(points)
    unmet = {
        one: [other for other in players if other != one and not met[one][other]] for one in players
    }
    if may_have_bye:
        unmet[BYE] = sorted(may_have_bye)
        for player in may_have_bye:
            unmet[player].append(BYE)
    return unmet


def _match_exactly(
    players: list[int], points: Mapping[int, int], met: Met, may_have_bye: list[int]
) -> tuple[Tables, int | None]:
    """The cheapest way to pair these players, who are listed best first, and who has the bye."""
    # This is slow to import, and only tables of two need it.
    from networkx import Graph, min_weight_matching

    # The nodes are the players' ranks. Whoever is matched with one more node has the bye.
    graph = Graph()
    bye_node = len(players)
    for (upper, one), (lower, other) in combinations(enumerate(players), 2):
        cost = NEVER * met[one][other] + _gap_cost(points, one, other) + (lower - upper) ** 2
        graph.add_edge(upper, lower, weight=cost)
    for rank, player in enumerate(players):
        if player in may_have_bye:
            graph.add_edge(rank, bye_node, weight=REPEAT * (bye_node - rank))

    tables = []
    bye = None
    for upper, lower in sorted(sorted(edge) for edge in min_weight_matching(graph)):
        if lower == bye_node:
            bye = players[upper]
        else:
            tables.append([players[upper], players[lower]])
    return tables, bye
