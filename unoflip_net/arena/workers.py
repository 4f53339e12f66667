"""A contest on several cores.

Worker k of n plays every nth deal, and the results are read in the order of the deals, so the
number of workers changes nothing. A worker stops, with its bots, as soon as its input closes:
that covers Ctrl-C and a killed arena alike, which a process pool would not.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing, suppress
from itertools import cycle, islice
from typing import BinaryIO, TypeVar

import msgspec

from unoflip_net.arena.contest import Contest, play_deals, try_programs
from unoflip_net.arena.entrants import MAX_ENTRANTS
from unoflip_net.arena.results import DealResult, Trial
from unoflip_net.bots.external.process import (
    PYTHON,
    kill_all_before_exit,
    take_standard_pipes,
)
from unoflip_net.errors import UnoflipError
from unoflip_net.processes import detached, raise_file_limit

Result = TypeVar("Result")
Task = Callable[[Contest, int, int], Generator[Result]]

# Each bot's program takes four open files, and macOS allows only 256 unless it is asked for more.
OPEN_FILES = 8 * MAX_ENTRANTS


def trials(contest: Contest, jobs: int | None) -> Generator[Trial]:
    """Every program's trial, in order. Closing the generator ends every process."""
    return _shared_out(try_programs, Trial, len(contest.programs), contest, jobs or _cores())


def results(contest: Contest, jobs: int | None) -> Generator[DealResult]:
    """Every deal's result, in order. Closing the generator ends every process."""
    # Each worker runs every program, so a large class on many cores would fill the memory.
    jobs = jobs or min(_cores(), MAX_ENTRANTS // (len(contest.programs) or 1))
    return _shared_out(play_deals, DealResult, contest.deals, contest, jobs)


def _cores() -> int:
    usable_cores = getattr(os, "sched_getaffinity", None)  # macOS and Windows lack it
    if usable_cores:
        return len(usable_cores(0))
    return os.cpu_count() or 1


def _shared_out(
    task: Task[Result], kind: type[Result], count: int, contest: Contest, jobs: int
) -> Generator[Result]:
    """Share a task out among `jobs` workers, and yield its `count` results in order."""
    jobs = min(jobs, count)
    if contest.debug or (jobs <= 1 and not contest.programs):
        yield from task(contest, 0, 1)
        return
    with ExitStack() as cleanup:
        workers = []
        for first in range(jobs):
            worker = _start_worker(task.__name__, first, jobs)
            workers.append(worker)
            cleanup.callback(worker.wait)  # after Ctrl-C, Popen itself waits only a moment
            cleanup.enter_context(worker)
        for worker in workers:
            assert worker.stdin is not None
            worker.stdin.write(msgspec.json.encode(contest) + b"\n")
            worker.stdin.flush()
        for worker in islice(cycle(workers), count):
            assert worker.stdout is not None
            line = worker.stdout.readline()
            if not line.endswith(b"\n"):
                raise UnoflipError("One of the arena's processes was ended: run the arena again.")
            yield msgspec.json.decode(line, type=kind)


def _start_worker(task: str, first: int, step: int) -> subprocess.Popen[bytes]:
    command = [*PYTHON, __name__, task, str(first), str(step)]
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **detached(outlives_terminal=False),
        )
    except OSError as error:
        raise UnoflipError(f"Can't start a process ({error.strerror}): use fewer --jobs.") from None


def _work(task: str, first: int, step: int) -> None:
    """A worker's whole life: read the contest, and print a line of JSON for each result."""
    orders, reports = take_standard_pipes()
    line = orders.readline()
    if not line:
        return
    contest = msgspec.json.decode(line, type=Contest)
    threading.Thread(target=_exit_when_closed, args=(orders,), daemon=True).start()
    raise_file_limit(OPEN_FILES)
    perform = try_programs if task == try_programs.__name__ else play_deals
    with suppress(OSError), closing(perform(contest, first, step)) as outcomes, reports:
        for outcome in outcomes:
            reports.write(msgspec.json.encode(outcome) + b"\n")
            reports.flush()


def _exit_when_closed(orders: BinaryIO) -> None:
    orders.read()
    kill_all_before_exit()
    os._exit(0)


if __name__ == "__main__":
    _work(task=sys.argv[1], first=int(sys.argv[2]), step=int(sys.argv[3]))
