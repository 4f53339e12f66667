"""How well a swiss event is seated, and how long the largest takes to pair."""

import time
from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple

from unoflip_host.model.schema import Config, Result, SavedMember, Schedule
from unoflip_host.rooms.tournament.pairing import pair
from unoflip_host.rooms.tournament.ranking import rank
from unoflip_net.engine.rules import STANDARD
from unoflip_protocol.limits import MAX_ENTRANTS
from unoflip_protocol.messages.updates import Standing


class Evening(NamedTuple):
    spread: float  # of the points at a table in the last stage
    by_chance: float  # and at a table drawn at random
    repeats: float  # as a share of all meetings
    slowest: float  # seconds, for one stage


def evening(entrants: int, table_size: int, stages: int, rng: Random) -> Evening:
    """Every table ends in a random order."""
    schedule = Schedule(stages=stages, table_size=table_size)
    config = Config(title="", rules=STANDARD, schedule=schedule)
    members = [SavedMember(id=n, name="", lot=rng.random()) for n in range(entrants)]
    results, met, slowest = list[Result](), Counter[tuple[int, int]](), 0.0
    for stage in range(1, stages + 1):
        points = {row.member.id: row.points for row in rank(members, results, config)}
        began = time.process_time()
        tables, _ = pair(points, results, schedule)
        slowest = max(slowest, time.process_time() - began)
        for table in tables:
            met.update(combinations(sorted(table), 2))
            order = enumerate(rng.sample(table, len(table)), start=1)
            placings = [Standing(member, "", 0, place) for place, member in order]
            results.append(
                Result(id=len(results), stage=stage, number=1, rounds=1, placings=placings)
            )

    def spread(groups: list[list[int]]) -> float:
        return fmean(
            max(map(points.__getitem__, g)) - min(map(points.__getitem__, g)) for g in groups
        )

    drawn = [rng.sample(list(points), table_size) for _ in range(50)]
    return Evening(spread(tables), spread(drawn), 1 - len(met) / met.total(), slowest)


def main() -> None:
    rng = Random(0)
    spread, by_chance, repeats, _ = map(
        fmean, zip(*(evening(16, 4, 4, rng) for _ in range(1000)), strict=True)
    )
    print(
        f"16 entrants: {spread / by_chance:.2f} of a random table's spread, {repeats:.1%} repeats"
    )
    for size in (2, 4, 10):
        slowest = evening(MAX_ENTRANTS, size, 10, rng).slowest
        print(f"{MAX_ENTRANTS} entrants at tables of {size}: {slowest * 1000:.0f} ms at most")


if __name__ == "__main__":
    main()
