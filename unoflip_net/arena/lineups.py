"""Who sits with whom."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random


def balanced_tables(bots: int, seats: int, rng: Random) -> Iterator[list[int]]:
    """Tables without end. Those who have played least sit next, with those they have met least.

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
            needs = {bot: (played[bot], sum(met[bot, other] for other in table)) for bot in waiting}
            table.append(min(needs, key=needs.__getitem__))
            waiting.remove(table[-1])
            played[table[-1]] += 1
        met.update(permutations(table, 2))
        rng.shuffle(table)
        yield table
