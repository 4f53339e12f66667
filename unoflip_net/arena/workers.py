"""A contest on several cores.

Worker k of n plays every nth deal, and the results are read in the order of the deals, so the
number of workers changes nothing. A worker stops, with its bots, as soon as its input closes:
that covers Ctrl-C and a killed arena alike, which a process pool would not.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from itertools import cycle, islice
from typing import BinaryIO

import msgspec

from unoflip_net.arena.contest import Contest, DealResult, play_deals
from unoflip_net.bots.external.process import (
    PYTHON,
    detached,
    kill_all_before_exit,
    take_standard_pipes,
)
from unoflip_net.errors import UnoflipError


def results(contest: Contest, jobs: int) -> Generator[DealResult]:
    """Every deal's result, in order. Closing the generator ends every process."""
    jobs = min(jobs, contest.deals)
    if jobs == 1 and not any(entrant.command for entrant in contest.entrants):
        yield from play_deals(contest)
        return
    with ExitStack() as cleanup:
        workers = []
        for first in range(jobs):
            workers.append(worker := _start_worker(first, jobs))
            cleanup.callback(worker.wait)  # after Ctrl-C, Popen itself waits only a moment
            cleanup.enter_context(worker)
        for worker in workers:
            assert worker.stdin is not None
            worker.stdin.write(msgspec.json.encode(contest) + b"\n")
            worker.stdin.flush()
        for worker in islice(cycle(workers), contest.deals):
            assert worker.stdout is not None
            line = worker.stdout.readline()
            if not line.endswith(b"\n"):
                raise UnoflipError("One of the arena's processes was ended: run the arena again.")
            yield msgspec.json.decode(line, type=DealResult)


def _start_worker(first: int, step: int) -> subprocess.Popen[bytes]:
    command = [*PYTHON, __name__, str(first), str(step)]
    try:
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **detached()
        )
    except OSError as error:
        raise UnoflipError(f"Can't start a process ({error.strerror}): use fewer --jobs.") from None


def _work(first: int, step: int) -> None:
    orders, reports = take_standard_pipes()
    if not (line := orders.readline()):
        return
    contest = msgspec.json.decode(line, type=Contest)
    threading.Thread(target=_exit_when_closed, args=(orders,), daemon=True).start()
    with suppress(OSError), closing(play_deals(contest, first, step)) as deals, reports:
        for result in deals:
            reports.write(msgspec.json.encode(result) + b"\n")
            reports.flush()


def _exit_when_closed(orders: BinaryIO) -> None:
    orders.read()
    kill_all_before_exit()
    os._exit(0)


if __name__ == "__main__":
    _work(*map(int, sys.argv[1:]))
