"""One tournament host with a move a second at each table of four: 1,000 clients against 100."""

import asyncio
import time
from dataclasses import dataclass
from random import Random

from benchmarks.common import Host, headless, percentile
from benchmarks.players import Player, decode
from unoflip_host.runtime.hosting import OPEN_FILES
from unoflip_net.processes import raise_file_limit
from unoflip_protocol.wire.framing import HEADER

WARM_UP_SECONDS = 15
SECONDS = 60
SEATS = 4


@dataclass
class Table:
    move: tuple[Player, bytes, int] | None = None  # with its prompt
    sent_at: float = 0
    prompt: int = -1  # the one that was answered
    unheard: int = 0


class Crowd:
    def __init__(self) -> None:
        self.tables: dict[int, Table] = {}
        self.times: list[float] = []
        self._rng = Random(0)

    def on_frames(self, player: Player, frames: list[bytes]) -> None:
        now = time.perf_counter()
        for heard in (decode(frame[HEADER:]) for frame in frames):
            if heard.type != "table":
                continue
            if heard.table not in self.tables:
                self.tables[heard.table] = Table()
                self._schedule(self.tables[heard.table], self._rng.random())
            table = self.tables[heard.table]
            if heard.prompt == table.prompt + 1 and table.unheard:
                table.unheard -= 1
                if not table.unheard:
                    self.times.append(now - table.sent_at)
            if move := heard.move():
                table.move = (player, move, heard.prompt)

    def _schedule(self, table: Table, delay: float) -> None:
        asyncio.get_running_loop().call_later(delay, self._move, table)

    def _move(self, table: Table) -> None:
        self._schedule(table, 1)
        if table.move and not table.unheard:
            (player, request, table.prompt), table.move = table.move, None
            table.unheard, table.sent_at = SEATS, time.perf_counter()
            player.send(request)


async def measure(host: Host, clients: int) -> float:
    crowd = Crowd()
    players = [await Player.join(host.port, f"Player {n}", crowd.on_frames) for n in range(clients)]
    await asyncio.sleep(WARM_UP_SECONDS)
    crowd.times.clear()
    cpu = host.cpu_seconds()
    await asyncio.sleep(SECONDS)
    times = crowd.times
    cost = (host.cpu_seconds() - cpu) / len(times)
    print(
        f"{clients} clients, {len(crowd.tables)} tables, {len(times) / SECONDS:.0f} moves/s:"
        f" p50 {percentile(times, 0.5) * 1e3:.2f} ms, p99 {percentile(times, 0.99) * 1e3:.2f} ms,"
        f" {host.megabytes():.0f} MB, {cost * 1e3:.2f} ms of CPU a move,"
        f" {sum(player.lost for player in players)} connections lost"
    )
    for player in players:
        player.transport.abort()
    return cost


def main() -> None:
    raise_file_limit(OPEN_FILES)
    costs = []
    for clients in (100, 1000):
        flags = ("--entrants", clients, "--pace", 0, "--rounds", 100_000)
        with headless("tournament", *flags) as host:
            costs.append(asyncio.run(measure(host, clients)))
    print(f"cost a move: {costs[1] / costs[0]:.2f} times")


if __name__ == "__main__":
    main()
