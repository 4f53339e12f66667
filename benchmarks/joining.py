"""From starting `unoflip join` to being seated, across network namespaces. Linux, as root."""

import os
import subprocess
import sys
import time
from statistics import median

from benchmarks.common import UNOFLIP, own_home, started
from benchmarks.terminal import Terminal
from tests.support.lan import Lan

REPEATS = 9
REST_SECONDS = 1.5  # a host announces itself at first, and repeats no answer within a second
# The flags of each front end, and what it shows once the player is seated.
FRONT_ENDS = {"full screen": ((), "{name} you"), "plain mode": (("--plain",), "{name}")}
WAYS = {"by discovery": (), "by address": ("10.77.0.1",)}


def seconds_to_seat(lan: Lan, name: str, flags: tuple[str, ...], sign: str) -> float:
    time.sleep(REST_SECONDS)
    command = [*lan.prefix(2), *UNOFLIP, "join", *flags, "--name", name]
    with own_home() as home, Terminal(command, home) as terminal:
        return terminal.seconds_until(sign.format(name=name))


def compare(lan: Lan, front_end: str) -> None:
    """Join in both ways by turns, so that a busy machine slows both alike."""
    flags, sign = FRONT_ENDS[front_end]
    times: dict[str, list[float]] = {way: [] for way in WAYS}
    serve = [*lan.prefix(1), *UNOFLIP, "serve", "--json"]
    for _ in range(REPEATS):
        with own_home() as home, started(serve, home):
            for number, (way, address) in enumerate(WAYS.items()):
                name = f"Player{number}"
                times[way].append(seconds_to_seat(lan, name, (*flags, *address), sign))
    for way, samples in times.items():
        print(f"{front_end}, {way}: median {median(samples):.2f} s, slowest {max(samples):.2f} s")
    ratio = median(times["by discovery"]) / median(times["by address"])
    print(f"{front_end}: discovery takes {ratio:.2f} times as long")


def main() -> None:
    lan = Lan()
    try:
        lan.build(2)
        for front_end in FRONT_ENDS:
            compare(lan, front_end)
        print(f"load average: {os.getloadavg()[0]:.1f}")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"This needs Linux, root and iproute2: {error}")
    finally:
        lan.remove()


if __name__ == "__main__":
    main()
