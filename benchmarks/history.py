"""Opening a history of 5,000 rounds, against one of ten."""

import os
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import LOOPBACK, UNOFLIP, own_home
from benchmarks.terminal import Terminal
from tests.support.histories import fill_history

REPEATS = 11
SHORT = 10
LONG = 5000
MATCH_ROUNDS = 3
HAND_SIZE = 7
REST_SECONDS = 1.0  # for the home screen to finish what it does after it is drawn

Home = dict[str, str]


def seconds_to_run(*flags: str, home: Home) -> float:
    start = time.perf_counter()
    subprocess.run([*UNOFLIP, "history", *flags], env=home, check=True, capture_output=True)
    return time.perf_counter() - start


def seconds_from_home(*flags: str, ready: str, keys: bytes, shown: str, home: Home) -> float:
    with Terminal([*UNOFLIP, "--bind", LOOPBACK, *flags], home) as terminal:
        terminal.seconds_until(ready)
        terminal.idle(REST_SECONDS)
        return terminal.seconds_to_show(keys, shown)


WAYS: dict[str, Callable[..., float]] = {
    "history": seconds_to_run,
    "history --match 3": partial(seconds_to_run, "--match", "3"),
    "the full screen": partial(seconds_from_home, ready="q quit", keys=b"r", shown="Statistics"),
    "plain mode": partial(
        seconds_from_home, "--plain", ready="repeat, help", keys=b"history\n", shown="Type replay"
    ),
}


def fill(home: Home, rounds: int) -> None:
    folder = Path(home["UNOFLIP_HOME"])
    fill_history(folder, rounds, match_rounds=MATCH_ROUNDS, hand_size=HAND_SIZE)


def main() -> None:
    with own_home() as short, own_home() as long:
        fill(short, SHORT)
        fill(long, LONG)
        print(f"the migration: {seconds_to_run(home=long):.1f} s")
        for way, measure in WAYS.items():
            pairs = [(measure(home=short), measure(home=long)) for _ in range(REPEATS)]
            few, many = map(median, zip(*pairs, strict=True))
            print(
                f"{way}: {many * 1e3:.0f} ms with {LONG} rounds,"
                f" {few * 1e3:.0f} ms with {SHORT}, {many / few:.2f} times"
            )
        after_a_match = []
        for _ in range(REPEATS):
            fill(long, MATCH_ROUNDS)
            after_a_match.append(seconds_to_run(home=long))
        print(f"history, just after another match: {median(after_a_match) * 1e3:.0f} ms")
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
