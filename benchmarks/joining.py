"""From starting `unoflip join` to being seated, across network namespaces. Linux, as root."""

import subprocess
import sys
import time
from statistics import median

from benchmarks.common import UNOFLIP, own_home, started
from benchmarks.terminal import Terminal
from tests.support.lan import Lan

REPEATS = 9  # one fewer than a table holds
REST_SECONDS = 1.5  # an mDNS responder repeats no answer within a second


def seconds_to_seat(lan: Lan, name: str, *address: str) -> float:
    time.sleep(REST_SECONDS)
    command = [*lan.prefix(2), *UNOFLIP, "join", *address, "--name", name]
    with own_home() as home, Terminal(command, home) as terminal:
        return terminal.seconds_until(f"{name} you")


def main() -> None:
    lan = Lan()
    try:
        lan.build(2)
        for label, address in (("by discovery", ()), ("by address", ("10.77.0.1",))):
            with own_home() as home, started([*lan.prefix(1), *UNOFLIP, "serve", "--json"], home):
                times = [seconds_to_seat(lan, f"Guest{n}", *address) for n in range(REPEATS)]
            print(f"{label}: median {median(times):.2f} s, slowest {max(times):.2f} s")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"This needs Linux, root and iproute2: {error}")
    finally:
        lan.remove()


if __name__ == "__main__":
    main()
