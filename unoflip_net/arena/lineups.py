"""Who sits with whom."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random


def balanced_tables(bots: int, seats: int, rng: Random) -> Iterator[list[int]]:
    """Yield tables without end, seating those who have played least with those they met least.

    The order round each table is shuffled, because rotating it never changes who follows whom.
    """
    played = [0] * bots
    met: Counter[tuple[int, int]] = Counter()
    while True:
        waiting = rng.sample(range(bots), bots)
        if bots == seats:
            yield waiting
            continue
        table: list[int] = []
        for _ in range(seats):
            meetings = {bot: sum(met[bot, other] for other in table) for bot in waiting}
            chosen = min(waiting, key=lambda bot: (played[bot], meetings[bot]))
            table.append(chosen)
            waiting.remove(chosen)
            played[chosen] += 1
        met.update(permutations(table, 2))
        rng.shuffle(table)
        yield table


def tables_of_pairs(bots: int, rng: Random) -> Iterator[list[int]]:
    """Yield tables of all the bots without end, at which each sits opposite the same partner."""
    half = bots // 2
    while True:
        pairs = [rng.sample([first, first + half], 2) for first in rng.sample(range(half), half)]
        yield [one for one, _ in pairs] + [other for _, other in pairs]
