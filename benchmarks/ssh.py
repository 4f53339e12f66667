"""32 guests playing at once through the ssh gateway, each with the real OpenSSH client."""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from statistics import median

import psutil

from benchmarks.common import LOOPBACK, Host, headless, percentile
from benchmarks.terminal import PATIENCE_SECONDS, Terminal

GUESTS, SECONDS, THINK_SECONDS = 32, 60, (1.0, 2.0)
OPTIONS = ("UserKnownHostsFile=/dev/null", "StrictHostKeyChecking=no", "PubkeyAuthentication=no")
TITLES = {b"\x1b]2;YOUR TURN": True, b"\x1b]2;UNO Flip": False}


@contextmanager
def seated(host: Host, name: str, waits: list[float]) -> Iterator[Terminal]:
    options = [f"-o{option}" for option in OPTIONS]
    command = ["ssh", "-F", "none", *options, "-p", str(host.ssh_port), f"{name}@{LOOPBACK}"]
    with Terminal(command, dict(os.environ)) as terminal:
        terminal.seconds_until("Who are you?")
        terminal.type(b"\r")
        waits.append(terminal.seconds_until("You are checked in"))
        yield terminal


class Guest:
    """It reads raw bytes, as parsing 32 screens would compete with what is measured."""

    def __init__(self, terminal: Terminal) -> None:
        self.moves = 0
        self._terminal, self._on_turn = terminal, False
        self._awaited: asyncio.Future[float] | None = None
        asyncio.get_running_loop().add_reader(terminal.fileno(), self._read)

    def _read(self) -> None:
        drawn, now = os.read(self._terminal.fileno(), 1 << 16), time.perf_counter()
        if titles := [title for title in TITLES if title in drawn]:
            self._on_turn = TITLES[max(titles, key=drawn.rfind)]
        if self._awaited and not self._awaited.done() and b"Say:" in drawn:
            self._awaited.set_result(now)

    async def play(self, rng: Random, times: list[float]) -> None:
        """Enter makes a move or deals. Out of turn, the timed key opens the chat."""
        while True:
            await asyncio.sleep(rng.uniform(*THINK_SECONDS))
            if self._on_turn or rng.random() < 0.3:
                if self._on_turn:
                    self.moves += 1
                self._terminal.type(b"\r")
                continue
            self._awaited, start = asyncio.get_running_loop().create_future(), time.perf_counter()
            self._terminal.type(b"t")
            times.append(await asyncio.wait_for(self._awaited, PATIENCE_SECONDS) - start)
            await asyncio.sleep(rng.uniform(*THINK_SECONDS))
            self._terminal.type(b"\x1b")


async def play(terminals: list[Terminal]) -> tuple[list[float], int]:
    guests, times = list(map(Guest, terminals)), list[float]()
    await asyncio.sleep(2)  # for the deal
    plays = [asyncio.create_task(guest.play(Random(n), times)) for n, guest in enumerate(guests)]
    done, _ = await asyncio.wait(plays, timeout=SECONDS)
    for task in done:
        task.result()
    return times, sum(guest.moves for guest in guests)


def main() -> None:
    flags = ("--entrants", GUESTS, "--rounds", 100, "--ssh-port", 0)
    waits: list[float] = []
    with headless("tournament", *flags) as host, ExitStack() as stack:
        time.sleep(3)  # for the gateway to start
        (gateway,) = psutil.Process(host.process.pid).children()
        empty = gateway.memory_info().rss
        terminals = [stack.enter_context(seated(host, f"G{n}", waits)) for n in range(GUESTS)]
        before = sum(gateway.cpu_times()[:2])
        times, moves = asyncio.run(play(terminals))
        busy = (sum(gateway.cpu_times()[:2]) - before) / SECONDS
        each = (gateway.memory_info().rss - empty) / GUESTS / 1e6
    p50, p99 = median(times) * 1e3, percentile(times, 0.99) * 1e3
    print(f"a key to its redraw: p50 {p50:.1f} ms, p99 {p99:.1f} ms, of {len(times)} keys")
    print(f"{moves / SECONDS:.1f} moves a second; the gateway used {busy:.0%} of a core")
    print(f"memory: {empty / 1e6:.0f} MB, and {each:.2f} MB a guest")
    print(f"ssh to the lobby: median {median(waits):.2f} s, slowest {max(waits):.2f} s")


if __name__ == "__main__":
    main()
