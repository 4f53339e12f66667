"""From sending a move until four clients have its update, against a bare asyncio TLS fan-out.

The bare server sends the very bytes that the host sent. The clock stops before any decoding.
"""

import asyncio
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import cast

import msgspec

from benchmarks.common import LOOPBACK, headless, own_home, percentile, started
from benchmarks.players import PING, Player, decode
from unoflip_protocol.network.certificate import server_context
from unoflip_protocol.wire.framing import HEADER

SEATS = 4
MOVES = 3000
REPEATS = 5

Step = tuple[int, bytes, list[bytes]]  # who moved, the request, and what each client received


class Four:
    def __init__(self) -> None:
        self.players: list[Player] = []
        self.frames: dict[Player, list[bytes]] = {}
        self._all_heard: asyncio.Future[float] | None = None

    async def join(self, port: int) -> None:
        for seat in range(SEATS):
            self.players.append(await Player.join(port, f"Player {seat}", self._on_frames))

    async def time(self, mover: int, request: bytes) -> float:
        self.frames = {}
        self._all_heard = asyncio.get_running_loop().create_future()
        start = time.perf_counter()
        self.players[mover].send(request)
        return await self._all_heard - start

    def next_move(self) -> tuple[int, bytes] | None:
        for seat, player in enumerate(self.players):
            heard = [decode(frame[HEADER:]) for frame in self.frames.get(player, [])]
            tables = [message for message in heard if message.type == "table"]
            if tables and (move := tables[-1].move()):
                return seat, move
        return None

    def close(self) -> None:
        for player in self.players:
            player.transport.abort()

    def _on_frames(self, player: Player, frames: list[bytes]) -> None:
        self.frames.setdefault(player, []).extend(frames)
        if len(self.frames) == SEATS and self._all_heard and not self._all_heard.done():
            self._all_heard.set_result(time.perf_counter())


async def play(port: int) -> tuple[list[float], list[Step]]:
    four, times, steps = Four(), [], []
    await four.join(port)
    while len(times) < MOVES:
        while not (move := four.next_move()):  # noqa: ASYNC110 - a deal is on its way
            await asyncio.sleep(0.02)
        times.append(await four.time(*move))
        steps.append((*move, [b"".join(four.frames[player]) for player in four.players]))
    four.close()
    return times, steps


async def repeat(port: int, steps: list[Step]) -> list[float]:
    four, times = Four(), []
    await four.join(port)
    await asyncio.sleep(0.1)
    for mover, request, _ in steps:
        times.append(await four.time(mover, request))
        four.next_move()  # the same work between moves as with the host
    four.close()
    return times


async def bare_server(steps: Iterator[Step], certificate: Path) -> None:
    transports: list[asyncio.Transport] = []

    class FanOut(asyncio.Protocol):
        greeted = False

        def connection_made(self, transport: asyncio.BaseTransport) -> None:
            transports.append(cast(asyncio.Transport, transport))

        def data_received(self, data: bytes) -> None:
            if self.greeted and data != PING:
                for transport, parcel in zip(transports, next(steps)[2], strict=True):
                    transport.write(parcel)
            self.greeted = True

    context, _ = server_context(certificate)
    server = await asyncio.get_running_loop().create_server(FanOut, LOOPBACK, 0, ssl=context)
    print(json.dumps({"port": server.sockets[0].getsockname()[1]}), flush=True)
    await asyncio.sleep(120)


def main() -> None:
    ours: list[float] = []
    bare: list[float] = []
    for _ in range(REPEATS):
        with headless("serve", "--seats", SEATS, "--pace", 0, "--rounds", 100_000) as host:
            times, steps = asyncio.run(asyncio.wait_for(play(host.port), 120))
        ours += times
        with own_home() as home:
            script = Path(home["UNOFLIP_HOME"], "script")
            script.write_bytes(msgspec.msgpack.encode(steps))
            with started([sys.executable, "-m", "benchmarks.latency", str(script)], home) as server:
                bare += asyncio.run(asyncio.wait_for(repeat(server.port, steps), 120))
    for name, times in (("host", ours), ("bare", bare)):
        print(
            f"{name}: p50 {median(times) * 1e3:.3f} ms, p99 {percentile(times, 0.99) * 1e3:.3f} ms"
        )
    print(f"p50: {median(ours) / median(bare):.2f} times")


if __name__ == "__main__":
    if sys.argv[1:]:
        path = Path(sys.argv[1])
        recorded = msgspec.msgpack.decode(path.read_bytes(), type=list[Step])
        asyncio.run(bare_server(iter(recorded), path.with_name("host.pem")))
    else:
        main()
