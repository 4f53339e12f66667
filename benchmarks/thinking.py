"""How long `hard` and `expert` think, which is how long they hold up a host's other tables."""

import time
from array import array
from collections.abc import MutableSequence, Sequence
from random import Random
from statistics import mean, quantiles

from unoflip_net.arena.referee import play_round
from unoflip_net.bots import Action, Bot, Event, View, built_in
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS

ROUNDS = 100  # for each preset and size of table


class Timed(Bot):
    def __init__(self, bot: Bot, times: MutableSequence[float]) -> None:
        self.bot, self.times = bot, times

    def observe(self, view: View, events: Sequence[Event]) -> None:
        self.bot.observe(view, events)

    def choose(self, view: View) -> Action | None:
        start = time.perf_counter()
        action = self.bot.choose(view)
        self.times.append(1000 * (time.perf_counter() - start))
        return action


def main() -> None:
    for level in "hard", "expert":
        rng, times = Random(0), array("d")  # a list would slow the garbage collector
        for rules in PRESETS.values():
            for seats in (2, 4, 10) * ROUNDS:
                bots = [Timed(built_in(level, rng), times) for _ in range(seats)]
                play_round(Round.deal(rules, seats, 0, rng), bots)
        print(
            f"{level}: {len(times):,} moves, mean {mean(times):.2f} ms, "
            f"p99 {quantiles(times, n=100)[-1]:.2f} ms, slowest {max(times):.1f} ms"
        )


if __name__ == "__main__":
    main()
