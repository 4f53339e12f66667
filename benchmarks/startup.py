"""From launch to the first screen, against a Python that imports asyncio and prompt_toolkit."""

import sys
from statistics import median

from benchmarks.common import LOOPBACK, UNOFLIP, own_home
from benchmarks.terminal import Terminal

REPEATS = 21
SIGN = "q quit"  # the footer, which is drawn last
COMMANDS = {
    "baseline": [sys.executable, "-c", f"import asyncio, prompt_toolkit; print({SIGN!r})"],
    "unoflip": [*UNOFLIP, "--bind", LOOPBACK],
    "unoflip join": [*UNOFLIP, "join", "No such game", "--bind", LOOPBACK],
}


def main() -> None:
    times: dict[str, list[float]] = {name: [] for name in COMMANDS}
    for _ in range(REPEATS):
        for name, command in COMMANDS.items():
            with own_home() as home, Terminal(command, home) as terminal:
                times[name].append(terminal.seconds_until(SIGN))
    for name, samples in times.items():
        ratio = median(samples) / median(times["baseline"])
        print(f"{name}: {median(samples) * 1e3:.0f} ms, {ratio:.2f} times")


if __name__ == "__main__":
    main()
